//! What bears on breaking: a body's `anchor` and `grain`, and the `[[fracture]]` and `[[explosion]]` tables.

use std::sync::Arc;

use glam::Vec3;
use kerf_formats::excerpt;
use kerf_geometry::Aabb;

use super::bodies::Originals;
use super::copies::Grid;
use crate::diagnostics::Diagnostics;
use crate::events::{Action, Event, Explosion, Fracture};
use crate::keys::REGION;
use crate::model::{Body, Motion};
use crate::text::{Fields, Node};

/// Empty after an error.
pub(super) fn read_anchors(body: Fields, motion: Option<Motion>, diagnostics: &mut Diagnostics) -> Arc<[Aabb]> {
    let Some(given) = body.given("anchor").filter(|given| !given.is_refused()) else { return Arc::default() };
    if let Some(motion @ (Motion::Static | Motion::Kinematic)) = motion {
        let message = format!("a {} body cannot have an `anchor`", motion.name());
        diagnostics.error(given.key_place, message).help("remove `motion`: an anchor holds a dynamic body still");
        return Arc::default();
    }
    let regions: Vec<Option<Aabb>> = each_region(given).map(|region| read_region(region?, diagnostics)).collect();
    regions.into_iter().collect::<Option<_>>().unwrap_or_default()
}

/// For a key that takes one region or a list of them.
pub(super) fn each_region(given: &Node) -> impl Iterator<Item = Option<Fields<'_>>> {
    let nodes = if given.entries().is_some() { std::slice::from_ref(given) } else { given.items() };
    nodes.iter().map(|node| Fields::new(node, &REGION))
}

pub(super) fn read_region(region: Fields, diagnostics: &mut Diagnostics) -> Option<Aabb> {
    let (min, max) = (region.vector("min")?, region.vector("max")?);
    if let Some(axis) = (0..3).find(|&axis| min[axis] > max[axis]) {
        diagnostics.error(region.place("max"), format!("`max` is less than `min` along {}", ["X", "Y", "Z"][axis]));
        return None;
    }
    Some(Aabb { min, max })
}

pub(super) fn warn_of_idle_anchors(fields: Fields, body: &Body, grid: &Grid, diagnostics: &mut Diagnostics) {
    for (index, region) in body.anchors.iter().enumerate() {
        let bounds = body.solid.surface.bounds().transformed(&body.pose);
        let holds = |copy: usize| {
            let region = region.translated(-grid.offset(copy));
            bounds.overlaps(&region) && body.solid.reaches_into(&body.pose, &region)
        };
        if !(0..grid.copies()).any(holds) {
            let item = fields.given("anchor").and_then(|anchor| anchor.items().get(index));
            let message = "the body does not reach into this anchor, so it holds nothing; a region is in world space";
            diagnostics.warn(item.map_or(fields.place("anchor"), |item| item.place), message);
        }
    }
}

pub(super) fn read_grain(body: Fields, diagnostics: &mut Diagnostics) -> Option<Vec3> {
    // In f64, so that a tiny one has a length.
    let grain = body.vector("grain")?.as_dvec3().try_normalize();
    if grain.is_none() {
        diagnostics.error(body.place("grain"), "`grain` is zero, so it has no direction");
    }
    grain.map(|grain| grain.as_vec3())
}

/// In order of time. At one time, fractures come first, in the order of the files.
pub(super) fn read_events(top: Fields, originals: &Originals, diagnostics: &mut Diagnostics) -> Vec<Event> {
    let event = |table: Fields, action: Option<Action>| Some(Event { action: action?, time: table.number("time")? });
    let fractures = top.tables("fracture").into_iter().flatten();
    let mut events: Vec<Event> =
        fractures.filter_map(|table| event(table, read_fracture(table, originals, diagnostics))).collect();
    events
        .extend(top.tables("explosion").into_iter().flatten().filter_map(|table| event(table, read_explosion(table))));
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    events
}

fn read_fracture(table: Fields, originals: &Originals, diagnostics: &mut Diagnostics) -> Option<Action> {
    let node = table.given("body")?;
    let (original, copies) = originals.find(node, "use the `name` of a `[[body]]`", diagnostics)?;
    let ((body, _), name) = (original.body.as_ref()?, excerpt(node.text()?));
    if body.motion != Motion::Dynamic {
        let message = format!("`{name}` is {}, and only a dynamic body can break", body.motion.name());
        diagnostics.error(node.place, message).help("to hold it still until it breaks, give it an `anchor` instead");
        return None;
    }
    if body.solid.parts.is_empty() {
        let help = "remove `shell`, or use a mesh whose walls have some thickness";
        diagnostics.error(node.place, format!("`{name}` is a shell, and only a solid can break")).help(help);
        return None;
    }
    Some(Action::Fracture(Fracture {
        bodies: original.first + copies.start..original.first + copies.end,
        point: table.vector("point"),
        pieces: table.whole("pieces")? as usize,
        impulse: table.number("impulse")? as f32,
        radius: table.number("radius").map(|radius| radius as f32),
    }))
}

fn read_explosion(table: Fields) -> Option<Action> {
    Some(Action::Explosion(Explosion {
        point: table.vector("point")?,
        radius: table.number("radius")? as f32,
        speed: table.number("speed")? as f32,
        pieces: table.whole("pieces")? as usize,
    }))
}
