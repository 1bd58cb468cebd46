//! Warnings about a scene that is valid, and will not do what its author expects.

mod gaps;
mod overlaps;
mod scales;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use kerf_formats::excerpt;
use kerf_geometry::Aabb;
use kerf_rigid::{BodyDefinition, BodyId, Mobility, Settings, Shape, World};

use crate::diagnostics::Diagnostics;
use crate::limits::{MAX_CHECKED_BODIES, MAX_CHECKED_PAIRS};
use crate::model::{Body, Motion, Scene};
use crate::text::Fields;

/// A scene's bodies, with the tables that they are written in.
struct Cast<'a> {
    scene: &'a Scene,
    /// Each `[[body]]` and then each `[[tool]]`, with its places in the scene.
    tables: Vec<(Fields<'a>, Range<usize>)>,
    /// Round each body, in its own frame.
    boxes: Vec<Aabb>,
}

impl<'a> Cast<'a> {
    fn table_of(&self, body: usize) -> usize {
        self.tables.partition_point(|(_, copies)| copies.end <= body)
    }

    fn fields_of(&self, body: usize) -> Fields<'a> {
        self.tables[self.table_of(body)].0
    }

    fn name(&self, body: usize) -> String {
        excerpt(&self.scene.bodies[body].name)
    }
}

/// For a scene with no errors. `copies` are the places of each `[[body]]` in it.
pub(super) fn warn(top: Fields, scene: &Scene, copies: &[Range<usize>], diagnostics: &mut Diagnostics) {
    let tools = (copies.last().map_or(0, |last| last.end)..).map(|tool| tool..tool + 1);
    let tables = top.tables("body").into_iter().chain(top.tables("tool")).flatten();
    let mut known = HashMap::new();
    let box_of = |body: &Body| *known.entry(Arc::as_ptr(&body.solid)).or_insert_with(|| body.solid.surface.bounds());
    let boxes = scene.bodies.iter().map(box_of).collect();
    let cast = Cast { scene, tables: tables.zip(copies.iter().cloned().chain(tools)).collect(), boxes };
    scales::warn(top, &cast, diagnostics);
    if scene.bodies.len() > 1 || scene.fluid.is_some() {
        let (mut world, ids) = at_rest(&cast);
        gaps::warn(&cast, &world, &ids, diagnostics);
        overlaps::warn(&cast, &mut world, diagnostics);
    }
}

/// The first of the bodies, as many as can be checked quickly. Each one's index is its place in the scene.
fn at_rest(cast: &Cast) -> (World, Vec<BodyId>) {
    let mut world = World::new(Settings { gravity: glam::Vec3::ZERO, substeps: 1, sleep: false });
    let (mut shapes, mut ids, mut pairs) = (HashMap::new(), Vec::new(), 0);
    for (body, bounds) in cast.scene.bodies.iter().zip(&cast.boxes).take(MAX_CHECKED_BODIES) {
        pairs += world.bodies_near(bounds.transformed(&body.pose)).count();
        if pairs > MAX_CHECKED_PAIRS {
            break;
        }
        let shape = shapes.entry(Arc::as_ptr(&body.solid)).or_insert_with(|| Arc::new(Shape::new(&body.solid)));
        let mobility = if is_free(body) { Mobility::Dynamic } else { Mobility::Static };
        ids.push(world.add_body(BodyDefinition::new(shape.clone(), mobility, body.pose)));
    }
    (world, ids)
}

fn is_free(body: &Body) -> bool {
    body.motion == Motion::Dynamic && !body.is_anchored()
}

/// To two digits.
fn rough(number: f32) -> f32 {
    format!("{number:.1e}").parse().expect("a printed number reads back")
}
