//! Between the items of the files and what the view shows of them.

use std::ops::Range;

use bevy::prelude::*;
use kerf_edit::Item;
use kerf_geometry::Aabb;
use kerf_scene::Scene;
use kerf_sim::BodyInfo;

use super::Editor;
use crate::app::session::Session;
use crate::app::view::{Bodies, Orbit, pick};

/// In logical pixels: how near a click must be to the dot of a thing that has no shape.
const DOT_REACH: f32 = 8.0;

/// An item's bodies in the scene.
pub fn places_of(item: &Item, scene: &Scene) -> Range<usize> {
    let copies = &scene.written.copies;
    match copies.last().map_or(0, |last| last.end) + item.ordinal {
        tool if item.is("tool") => tool..tool + 1,
        _ => copies.get(item.ordinal).filter(|_| item.is("body")).cloned().unwrap_or_default(),
    }
}

/// Whether a body is one of an item's copies, or a piece of one.
pub fn is_of(item: &Item, scene: &Scene, body: &BodyInfo) -> bool {
    body.index_in_scene.is_some_and(|index| places_of(item, scene).contains(&index))
}

/// Round a cloth, a fill, a source or a drain.
pub fn volume_of(item: &Item, session: &Session) -> Option<Aabb> {
    let fluid = session.status.scene.fluid.as_ref();
    match *item.thing.path.last()? {
        "cloth" => Some(Aabb::from_points(session.status.frame.cloths.get(item.ordinal)?.positions.iter().copied())),
        "fill" => Some(fluid?.fills.get(item.ordinal)?.mesh.bounds()),
        "source" => Some(fluid?.sources.get(item.ordinal)?.mesh.bounds()),
        "drain" => Some(fluid?.drains.get(item.ordinal)?.mesh.bounds()),
        _ => None,
    }
}

impl Editor {
    /// The things that are drawn only as a dot, each with where.
    pub fn dots<'a>(&'a self, session: &'a Session) -> impl Iterator<Item = (&'a Item, Vec3)> {
        let shapeless = self
            .marked(session)
            .filter(|(item, _)| !["body", "tool", "cloth", "camera"].iter().any(|key| item.is(key)));
        shapeless.filter_map(|(item, marks)| Some((item, marks.pivot?)))
    }

    pub(super) fn item_at<'a>(
        &'a self,
        pixel: Vec2,
        session: &'a Session,
        orbit: &Orbit,
        bodies: &Bodies,
    ) -> Option<&'a Item> {
        let dots = self.dots(session).filter_map(|(item, at)| Some((orbit.pixel_of(at)?.distance(pixel), item)));
        if let Some((_, item)) = dots.filter(|(distance, _)| *distance <= DOT_REACH).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            return Some(item);
        }
        let (frame, ray) = (&session.status.frame, orbit.ray_through(pixel));
        let (body, cloth) = pick(bodies, frame, ray);
        let to_solid = body.as_ref().map(|hit| hit.point.distance(ray.origin)).or(cloth.map(|cloth| cloth.distance));
        let crowd = frame.crowd.as_ref().and_then(|people| {
            let (person, _) = people.figures.pick(ray.origin, ray.direction, to_solid.unwrap_or(f32::MAX))?;
            people.crowds.iter().position(|crowd| crowd.people.contains(&person))
        });
        session.document.draft.items().iter().find(|item| match (crowd, cloth, &body) {
            (Some(crowd), ..) => item.is("crowd") && item.ordinal == crowd,
            (_, Some(cloth), _) => item.is("cloth") && item.ordinal == cloth.cloth,
            (.., body) => body.as_ref().is_some_and(|hit| is_of(item, &session.status.scene, &hit.info)),
        })
    }
}
