//! One run of Box3D, on its built-in scheduler.

use boxddd_sys::ffi::*;
use kerf_scene::{Body, Motion};

use crate::Result;
use crate::outcome::{BodyState, Outcome, time_steps};
use crate::workload::{Shape, Workload, shape};

pub fn run(workload: &Workload, threads: u32) -> Result<Outcome> {
    let settings = &workload.world;
    // SAFETY: the definition starts from Box3D's default, and the world is used on this thread and never destroyed.
    let (world, workers) = unsafe {
        let mut definition = b3DefaultWorldDef();
        definition.gravity = vector(settings.gravity);
        definition.enableSleep = settings.sleep;
        definition.workerCount = threads;
        let world = b3CreateWorld(&definition);
        (world, b3World_GetWorkerCount(world))
    };
    if workers != threads as i32 {
        return Err(format!("Box3D has {workers} workers, not {threads}").into());
    }
    let ids = workload.bodies.iter().map(|body| add_body(world, body)).collect::<Result<Vec<_>>>()?;

    let (dt, substeps) = ((1.0 / settings.step_hz) as f32, settings.substeps as i32);
    // SAFETY: the world is alive.
    let step_ms = time_steps(workload.benchmark.steps(), || unsafe { b3World_Step(world, dt, substeps) });

    let state = |(body, id): (&Body, b3BodyId)| {
        // SAFETY: no body has been destroyed.
        let vectors = unsafe { [b3Body_GetWorldCenter(id), b3Body_GetLinearVelocity(id)] };
        let [center_of_mass, velocity] = vectors.map(|b3Vec3 { x, y, z }| [x, y, z]);
        BodyState { motion: body.motion.name().into(), center_of_mass, velocity }
    };
    Ok(Outcome { step_ms, bodies: workload.bodies.iter().zip(ids).map(state).collect() })
}

fn add_body(world: b3WorldId, body: &Body) -> Result<b3BodyId> {
    // SAFETY: the world is alive, the definitions start from Box3D's defaults, and a shape copies its hull.
    unsafe {
        let mut definition = b3DefaultBodyDef();
        if body.motion == Motion::Dynamic {
            definition.type_ = b3BodyType_b3_dynamicBody;
        }
        definition.position = vector(body.pose.position);
        definition.rotation = b3Quat { v: vector(body.pose.rotation.xyz()), s: body.pose.rotation.w };
        definition.linearVelocity = vector(body.velocity);
        definition.angularVelocity = vector(body.angular_velocity);
        let id = b3CreateBody(world, &definition);

        let mut surface = b3DefaultShapeDef();
        surface.density = body.material.density;
        surface.baseMaterial.friction = body.material.friction;
        surface.baseMaterial.restitution = body.material.restitution;
        match shape(body)? {
            Shape::Box { half: [x, y, z] } => {
                // The hull's arrays follow its header, so the pointer must cover all of it.
                let hull = b3MakeBoxHull(x, y, z);
                b3CreateHullShape(id, &surface, (&raw const hull).cast());
            }
            Shape::Hull { points } => {
                let points: Vec<b3Vec3> = points.into_iter().map(vector).collect();
                let hull = b3CreateHull(points.as_ptr(), points.len() as i32, points.len() as i32);
                if hull.is_null() {
                    return Err(format!("Box3D cannot make the hull of `{}`", body.name).into());
                }
                b3CreateHullShape(id, &surface, hull);
                b3DestroyHull(hull);
            }
        }
        Ok(id)
    }
}

fn vector(vector: impl Into<[f32; 3]>) -> b3Vec3 {
    let [x, y, z] = vector.into();
    b3Vec3 { x, y, z }
}
