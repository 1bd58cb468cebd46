//! Entities for the bodies of the latest frame, and picking among them as they are drawn.

use std::mem::discriminant;
use std::sync::Arc;
use std::time::Instant;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use kerf_geometry::Pose;
use kerf_rigid::BodyId;
use kerf_sim::{BodyFrame, BodyInfo, Frame, OpenCut};

use super::model::{Model, Models};
use super::paint::{Activity, Look, Paint, PaintAssets, Paints, seed};
use super::{Extent, Prepared, Ray};
use crate::app::session::{SceneOpened, Session};
use crate::app::settings::{Overlay, Settings};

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
    is_being_cut: bool,
    /// One for each of the model's patches.
    entities: Vec<(Entity, Paint)>,
}

impl Drawn {
    fn shows(&self, body: &BodyFrame) -> bool {
        self.id == body.id && Arc::ptr_eq(&self.info, &body.info)
    }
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

    pub fn get(&self, body: BodyId) -> Option<&Drawn> {
        self.drawn.binary_search_by_key(&body, |drawn| drawn.id).ok().map(|index| &self.drawn[index])
    }

    /// Merges a frame's bodies, which are in order of id, with those on screen.
    fn follow<'a>(
        &mut self,
        bodies: impl Iterator<Item = (&'a BodyFrame, Pose)>,
        studio: &mut Studio,
        setting: &mut Setting,
    ) {
        let Self { drawn, models } = self;
        // In most frames they are all the bodies of the last, and nothing needs to be moved.
        let (mut bodies, mut same) = (bodies.peekable(), 0);
        for kept in drawn.iter_mut() {
            let Some((body, pose)) = bodies.next_if(|(body, _)| kept.shows(body)) else { break };
            studio.update(kept, body, pose, setting);
            same += 1;
        }
        let mut old = drawn.split_off(same).into_iter().peekable();
        let (mut gone, mut has_changed) = (Vec::new(), false);
        for (body, pose) in bodies {
            // Another scene, or a reset, can give an old id to a new body.
            let is_stale = |drawn: &Drawn| {
                drawn.id < body.id || drawn.id == body.id && !Arc::ptr_eq(&drawn.info.uncut, &body.info.uncut)
            };
            gone.extend(std::iter::from_fn(|| old.next_if(is_stale)));
            let mut next = match old.next_if(|drawn| drawn.id == body.id) {
                Some(kept) if kept.shows(body) => kept,
                before => {
                    let meshes = &mut studio.meshes;
                    let model = match setting.cut(body.id).and_then(|cut| cut.surface.as_ref()) {
                        Some(surface) => {
                            Arc::new(Model::sawn(&body.info, surface, before.as_ref().map(|own| &*own.model), meshes))
                        }
                        None => models.get(&body.info, setting.prepared, meshes),
                    };
                    has_changed |= before.is_some();
                    studio.dress(before, body, model, pose, setting)
                }
            };
            studio.update(&mut next, body, pose, setting);
            drawn.push(next);
        }
        gone.extend(old);
        if has_changed || !gone.is_empty() {
            let entities = gone.into_iter().flat_map(|drawn| drawn.entities);
            entities.for_each(|(entity, _)| studio.commands.entity(entity).despawn());
            models.forget_unused();
        }
    }

    /// Draws a body somewhere else for this frame.
    pub fn draw_at(&mut self, body: BodyId, pose: Pose, transforms: &mut Query<&mut Transform>) {
        let Ok(index) = self.drawn.binary_search_by_key(&body, |drawn| drawn.id) else { return };
        let drawn = &mut self.drawn[index];
        drawn.pose = pose;
        let mut transforms = transforms.iter_many_mut(drawn.entities.iter().map(|(entity, _)| entity));
        while let Some(mut transform) = transforms.fetch_next() {
            *transform = transform_of(pose, &drawn.model);
        }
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
            if let Some(hit) = drawn
                .model
                .shape(drawn.is_being_cut)
                .cast_ray(origin, direction, nearest)
                .filter(|hit| hit.distance > 0.0)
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

/// What it takes to make and change a body's entities.
#[derive(SystemParam)]
pub struct Studio<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    paint_assets: PaintAssets<'w>,
    paints: ResMut<'w, Paints>,
    transforms: Query<'w, 's, &'static mut Transform>,
}

/// The scene that the bodies are in, and how they are to be shown.
struct Setting<'a> {
    cuts: &'a [(BodyId, Arc<OpenCut>)],
    extent: &'a Extent,
    prepared: &'a mut Prepared,
    shows_sleep: bool,
}

impl<'a> Setting<'a> {
    fn activity(&self, body: &BodyFrame) -> Option<Activity> {
        self.shows_sleep.then(|| Activity::of(body))
    }

    fn cut(&self, body: BodyId) -> Option<&'a OpenCut> {
        self.cuts.binary_search_by_key(&body, |cut| cut.0).ok().map(|index| &*self.cuts[index].1)
    }
}

impl Studio<'_, '_> {
    /// Gives a body a model. It keeps the entities that it had `before`, and their paint if it keeps their meshes too.
    fn dress(
        &mut self,
        before: Option<Drawn>,
        body: &BodyFrame,
        model: Arc<Model>,
        pose: Pose,
        setting: &mut Setting,
    ) -> Drawn {
        let info = body.info.clone();
        let mut drawn = match before {
            Some(before)
                if before.activity.is_none()
                    && before.model.patches == model.patches
                    && Arc::ptr_eq(&before.info.material, &info.material) =>
            {
                return Drawn { info, model, ..before };
            }
            before => {
                let (entities, activity) =
                    (before.map(|before| before.entities).unwrap_or_default(), setting.activity(body));
                Drawn { id: body.id, info, model, pose, activity, is_being_cut: false, entities }
            }
        };
        self.paint(&mut drawn, setting);
        drawn
    }

    /// Touches only what differs, since Bevy uploads whatever is touched.
    fn update(&mut self, drawn: &mut Drawn, body: &BodyFrame, pose: Pose, setting: &mut Setting) {
        drawn.is_being_cut = setting.cut(body.id).is_some();
        if std::mem::replace(&mut drawn.pose, pose) != pose {
            for &(entity, _) in &drawn.entities {
                if let Ok(mut transform) = self.transforms.get_mut(entity) {
                    *transform = transform_of(pose, &drawn.model);
                }
            }
        }
        if std::mem::replace(&mut drawn.activity, setting.activity(body)) != drawn.activity {
            self.paint(drawn, setting);
        }
    }

    fn paint(&mut self, drawn: &mut Drawn, setting: &mut Setting) {
        let Drawn { info, model, pose, activity, entities, .. } = drawn;
        let patches = if activity.is_some() { model.uncolored(&mut self.meshes) } else { &model.patches };
        let mut spare = std::mem::take(entities);
        for (coat, mesh) in patches {
            let look = Look::of((info, model), *coat, *activity, setting.extent, &mut self.paints.figures);
            let paint = self.paints.get(&look, setting.prepared, &mut self.paint_assets);
            let mut entity = match spare.iter().position(|(_, old)| discriminant(old) == discriminant(&paint)) {
                Some(index) => self.commands.entity(spare.remove(index).0),
                None => self.commands.spawn_empty(),
            };
            let placed = (Mesh3d(mesh.clone()), transform_of(*pose, model));
            match paint.clone() {
                Paint::Even(paint) => entity.insert((placed, MeshMaterial3d(paint))),
                Paint::Figured(paint) => entity.insert((placed, MeshMaterial3d(paint), MeshTag(seed(info) as u32))),
            };
            if look.casts_shadow() {
                entity.remove::<NotShadowCaster>();
            } else {
                entity.insert(NotShadowCaster);
            }
            entities.push((entity.id(), paint));
        }
        spare.into_iter().for_each(|(entity, _)| self.commands.entity(entity).despawn());
    }
}

fn transform_of(pose: Pose, model: &Model) -> Transform {
    Transform::from_translation(pose.transform_point(-model.origin)).with_rotation(pose.rotation)
}

pub fn follow_frames(
    mut bodies: ResMut<Bodies>,
    mut studio: Studio,
    mut session: ResMut<Session>,
    settings: Res<Settings>,
    mut opened: MessageReader<SceneOpened>,
) {
    if opened.read().count() > 0 {
        studio.paints.forget();
    }
    let Session { status, extent, prepared, .. } = &mut *session;
    let poses = blended_poses(&status.previous, &status.frame, status.blend(Instant::now()));
    let mut setting =
        Setting { cuts: &status.frame.cuts, extent, prepared, shows_sleep: settings.shows(Overlay::Sleep) };
    bodies.follow(status.frame.bodies.iter().zip(poses), &mut studio, &mut setting);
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
mod sawing_tests;
#[cfg(test)]
mod tests;
