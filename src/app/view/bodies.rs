//! One entity for each body of the latest frame, and picking among them as they are drawn.

use std::sync::Arc;
use std::time::Instant;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use kerf_geometry::Pose;
use kerf_rigid::BodyId;
use kerf_sim::{BodyFrame, BodyInfo, Frame};

use super::model::{Model, Models};
use super::paint::{Activity, Paints};
use super::{Extent, Ray};
use crate::app::runner::Status;
use crate::app::session::Session;
use crate::app::settings::{Overlay, Settings};

/// A body that lets through more light than it stops casts no shadow, since a shadow can only be whole.
const LEAST_OPACITY_FOR_SHADOW: f32 = 0.5;

/// The bodies on screen, in the order of the frame's.
#[derive(Resource, Default)]
pub struct Bodies {
    drawn: Vec<Drawn>,
    models: Models,
}

pub struct Drawn {
    id: BodyId,
    info: Arc<BodyInfo>,
    pub model: Arc<Model>,
    /// Between its poses in the last two frames.
    pub pose: Pose,
    activity: Option<Activity>,
    entity: Entity,
}

/// Where a ray meets a body.
#[derive(Clone)]
pub struct Hit {
    pub body: BodyId,
    pub info: Arc<BodyInfo>,
    pub point: Vec3,
    pub normal: Vec3,
    /// The same point in the body's own frame.
    pub local_point: Vec3,
}

impl Bodies {
    pub fn drawn(&self) -> &[Drawn] {
        &self.drawn
    }

    /// The nearest body along a ray.
    pub fn pick(&self, ray: Ray) -> Option<Hit> {
        let (mut nearest, mut found) = (f32::MAX, None);
        for drawn in &self.drawn {
            let to_center = drawn.pose.transform_point(drawn.model.bounds.center()) - ray.origin;
            if to_center.cross(ray.direction).length() > drawn.model.bounds.size().length() / 2.0 {
                continue;
            }
            let origin = drawn.pose.inverse_transform_point(ray.origin);
            let direction = drawn.pose.rotation.inverse() * ray.direction;
            // A body that the eye is inside is not drawn, so it must not be picked.
            if let Some(hit) = drawn.model.shape().cast_ray(origin, direction, nearest).filter(|hit| hit.distance > 0.0)
            {
                nearest = hit.distance;
                found = Some((drawn, origin + direction * hit.distance, hit.normal));
            }
        }
        found.map(|(drawn, local_point, normal)| Hit {
            body: drawn.id,
            info: drawn.info.clone(),
            point: ray.at(nearest),
            normal: drawn.pose.rotation * normal,
            local_point,
        })
    }
}

/// What it takes to make and change a body's entity.
#[derive(SystemParam)]
pub struct Studio<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    paints: ResMut<'w, Paints>,
    transforms: Query<'w, 's, &'static mut Transform>,
}

impl Studio<'_, '_> {
    fn add(
        &mut self,
        body: &BodyFrame,
        model: Arc<Model>,
        pose: Pose,
        activity: Option<Activity>,
        extent: &Extent,
    ) -> Drawn {
        let paint = self.paints.get((&body.info, &model), activity, extent, &mut self.materials);
        let mut entity = self.commands.spawn((Mesh3d(model.mesh.clone()), MeshMaterial3d(paint), transform_of(pose)));
        if body.info.material.opacity < LEAST_OPACITY_FOR_SHADOW {
            entity.insert(NotShadowCaster);
        }
        Drawn { id: body.id, info: body.info.clone(), model, pose, activity, entity: entity.id() }
    }

    /// Touches only what differs, since Bevy uploads whatever is touched.
    fn update(&mut self, drawn: &mut Drawn, pose: Pose, activity: Option<Activity>, extent: &Extent) {
        if std::mem::replace(&mut drawn.pose, pose) != pose
            && let Ok(mut transform) = self.transforms.get_mut(drawn.entity)
        {
            *transform = transform_of(pose);
        }
        if std::mem::replace(&mut drawn.activity, activity) != activity {
            let paint = self.paints.get((&drawn.info, &drawn.model), activity, extent, &mut self.materials);
            self.commands.entity(drawn.entity).insert(MeshMaterial3d(paint));
        }
    }
}

fn transform_of(pose: Pose) -> Transform {
    Transform::from_translation(pose.position).with_rotation(pose.rotation)
}

/// Merges the frame's bodies, which are in order of id, with those on screen.
pub fn follow_frames(mut bodies: ResMut<Bodies>, mut studio: Studio, session: Res<Session>, settings: Res<Settings>) {
    let Bodies { drawn, models } = &mut *bodies;
    let Status { frame, previous, .. } = &session.status;
    let poses = blended_poses(previous, frame, session.status.blend(Instant::now()));

    let mut old = std::mem::replace(drawn, Vec::with_capacity(frame.bodies.len())).into_iter().peekable();
    let mut gone = Vec::new();
    for (body, pose) in frame.bodies.iter().zip(poses) {
        // Another scene, or a reset, can give an old id to a new body.
        let stale = |drawn: &Drawn| drawn.id <= body.id && !Arc::ptr_eq(&drawn.info, &body.info);
        gone.extend(std::iter::from_fn(|| old.next_if(stale)));
        let activity = settings.shows(Overlay::Sleep).then(|| Activity::of(body));
        drawn.push(match old.next_if(|drawn| drawn.id == body.id) {
            Some(mut kept) => {
                studio.update(&mut kept, pose, activity, &session.extent);
                kept
            }
            None => {
                let model = models.get(&body.info.solid, &mut studio.meshes);
                studio.add(body, model, pose, activity, &session.extent)
            }
        });
    }
    gone.extend(old);
    if !gone.is_empty() {
        gone.into_iter().for_each(|drawn| studio.commands.entity(drawn.entity).despawn());
        models.forget_unused();
    }
}

/// Where to draw each body of `frame`. The held one is at its newest pose, so that it does not trail the hand.
fn blended_poses<'a>(previous: &'a Frame, frame: &'a Frame, blend: f32) -> impl Iterator<Item = Pose> + 'a {
    let held = frame.held.map(|held| held.body);
    let mut earlier = previous.bodies.iter().peekable();
    frame.bodies.iter().map(move |body| {
        while earlier.next_if(|before| before.id < body.id).is_some() {}
        match earlier.peek() {
            Some(before)
                if before.id == body.id && before.pose != body.pose && blend < 1.0 && held != Some(body.id) =>
            {
                before.pose.interpolate(body.pose, blend)
            }
            _ => body.pose,
        }
    })
}

#[cfg(test)]
mod tests {
    use kerf_lanes::Simd;
    use kerf_sim::{Command, Simulation};

    use super::*;
    use crate::app::test_scene;

    #[test]
    fn bodies_are_drawn_between_frames_except_for_the_held_one() {
        let row = "[[body]]\nshape.sphere.radius = 0.5\nrepeat = { count = [3, 1, 1], spacing = [4, 4, 4] }";
        let mut simulation = Simulation::new(&test_scene(row), 1, Simd::Scalar).unwrap();
        let before = simulation.frame();
        simulation.send(Command::Remove { body: before.bodies[0].id });
        simulation.send(Command::Grab { body: before.bodies[2].id, local_point: Vec3::ZERO });
        simulation.send(Command::Drag { target: Vec3::new(8.0, 5.0, 0.0) });
        simulation.step();
        let after = simulation.frame();

        let poses: Vec<Pose> = blended_poses(&before, &after, 0.25).collect();
        let fallen = after.bodies[0].pose.position.y;
        assert!(fallen < 0.0 && poses[0].position.distance(Vec3::new(4.0, fallen / 4.0, 0.0)) < 1e-6);
        assert!(poses[1] == after.bodies[1].pose && poses[1] != before.bodies[2].pose);
    }
}
