//! One run of Rapier, on a thread pool of its own.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use kerf_scene::{Body, Motion};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, Rotation, SharedShape, Vector};

use crate::Result;
use crate::outcome::{BodyState, Outcome, time_steps};
use crate::workload::{Shape, Workload, shape};

pub fn run(workload: &Workload, threads: u32) -> Result<Outcome> {
    let settings = &workload.world;
    let mut world = PhysicsWorld::new();
    world.gravity = vector(settings.gravity);
    world.integration_parameters.dt = (1.0 / settings.step_hz) as f32;
    // Each of Rapier's solver iterations is a sub-step.
    world.integration_parameters.num_solver_iterations = settings.substeps as usize;
    world.configure_thread_pool(threads as usize)?;

    // Copies share one shape, as they do in the other engines.
    let mut shapes = BTreeMap::new();
    let mut handles = Vec::new();
    for body in &workload.bodies {
        let shape = match shapes.entry(Arc::as_ptr(&body.solid)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(shared_shape(body)?),
        };
        let collider = ColliderBuilder::new(shape.clone())
            .density(body.material.density)
            .friction(body.material.friction)
            .restitution(body.material.restitution);
        handles.push(world.insert(rigid_body(body).can_sleep(settings.sleep), collider).0);
    }

    let step_ms = time_steps(workload.benchmark.steps(), || world.step());

    let bodies = workload.bodies.iter().zip(handles).map(|(body, handle)| BodyState {
        motion: body.motion.name().into(),
        center_of_mass: world.bodies[handle].center_of_mass().into(),
        velocity: world.bodies[handle].linvel().into(),
    });
    Ok(Outcome { step_ms, bodies: bodies.collect() })
}

fn rigid_body(body: &Body) -> RigidBodyBuilder {
    let builder = if body.motion == Motion::Dynamic { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
    let pose = Pose::from_parts(vector(body.pose.position), Rotation::from_array(body.pose.rotation.into()));
    builder.pose(pose).linvel(vector(body.velocity)).angvel(vector(body.angular_velocity))
}

fn shared_shape(body: &Body) -> Result<SharedShape> {
    match shape(body)? {
        Shape::Box { half: [x, y, z] } => Ok(SharedShape::cuboid(x, y, z)),
        Shape::Hull { points } => SharedShape::convex_hull(&points.into_iter().map(vector).collect::<Vec<_>>())
            .ok_or_else(|| format!("Rapier cannot make the hull of `{}`", body.name).into()),
    }
}

/// Rapier has another version of `glam`.
fn vector(vector: impl Into<[f32; 3]>) -> Vector {
    Vector::from_array(vector.into())
}
