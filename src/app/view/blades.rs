//! Lines for cutting: a slice, the cut that the saw is aimed at, clamps, and the blades of the scene's saws.

use std::time::Instant;

use bevy::prelude::*;
use kerf_scene::{Blade, Saw, ToolKind};
use kerf_sim::Frame;

use super::Orbit;
use super::links::Links;
use super::overlays::Marks;
use crate::app::input::{Aim, Hand};
use crate::app::session::Session;

const STEEL: Color = Color::srgb(0.85, 0.88, 0.92);
const EDGE: Color = Color::srgb(0.9, 0.25, 0.15);

/// The plate's depth and a tooth's, as shares of the edge's length.
const PLATE_DEPTH: f32 = 0.08;
const TOOTH_DEPTH: f32 = 0.015;

/// Of the distance to the focus: where a slice's line is drawn, in front of what it will cut.
const LINE_DISTANCE: f32 = 0.1;

const TEETH: u8 = 40;

const CLAMP: Color = Color::srgb(0.1, 0.35, 0.9);

/// In logical pixels.
const CLAMP_SIZE: f32 = 9.0;

/// In metres: a clamp this near to a vice is the vice, which shows for itself.
const VICE_REACH: f32 = 0.1;

pub fn draw(
    (mut lines, mut marks): (Gizmos<Links>, Gizmos<Marks>),
    session: Res<Session>,
    hand: Res<Hand>,
    orbit: Res<Orbit>,
) {
    if let Some(Aim { blade: Blade { ends: [heel, tip], edge, depths }, pose, outline, .. }) = &hand.aim {
        let corners = [(heel, 0.0), (tip, 0.0), (tip, depths[1]), (heel, depths[0]), (heel, 0.0)];
        lines.linestrip(corners.map(|(ahead, up)| pose.transform_point(Vec3::new(0.0, edge + up, -ahead))), STEEL);
        outline.iter().for_each(|&[from, to]| marks.line(from, to, EDGE));
    }
    for point in clamps(&session.status.frame) {
        let size = CLAMP_SIZE * orbit.pixel_size() * point.distance(orbit.eye());
        let at = |[x, y]: [f32; 2]| point + orbit.rotation() * Vec3::new(x, y, 0.0) * size;
        marks.linestrip([[0.0, -0.3], [0.0, -1.0], [-1.0, -1.0], [-1.0, 1.0], [0.3, 1.0]].map(at), CLAMP);
        marks.linestrip([[0.0, 0.3], [0.0, 1.6], [-0.5, 1.6], [0.5, 1.6]].map(at), CLAMP);
    }
    if let Some([eye, from, to]) = hand.slice() {
        let near = |far: Vec3| eye + (far - eye).normalize() * (LINE_DISTANCE * orbit.distance);
        lines.line(near(from), near(to), EDGE);
    }
    let status = &session.status;
    let time = status.previous.time.lerp(status.frame.time, status.blend(Instant::now()).into());
    for saw in &status.scene.saws {
        let Some([heel, tip]) = saw.edge_at(time).map(|edge| edge.map(|end| end.as_vec3())) else { continue };
        let back = -heading(saw, time).reject_from(tip - heel).normalize_or(Vec3::NEG_Y) * heel.distance(tip);
        lines.linestrip([heel, heel + back * PLATE_DEPTH, tip + back * PLATE_DEPTH, tip], STEEL);
        let depth = if saw.kerf > 0.0 { TOOTH_DEPTH } else { 0.0 };
        let point = |at: u8| heel.lerp(tip, f32::from(at) / f32::from(2 * TEETH)) + back * (depth * f32::from(at % 2));
        lines.linestrip((0..=2 * TEETH).map(point), EDGE);
    }
}

fn clamps(frame: &Frame) -> impl Iterator<Item = Vec3> {
    let vices = || frame.bodies.iter().filter(|body| body.info.tool.is_some_and(|tool| tool.kind == ToolKind::Vice));
    let regions = frame.bodies.iter().filter(|body| body.info.clamped).flat_map(|body| body.info.anchors.iter());
    let points = regions.map(|region| region.center());
    points.filter(move |&point| vices().all(|vice| vice.pose.position.distance(point) > VICE_REACH))
}

/// The way that the middle of the edge is going.
fn heading(saw: &Saw, time: f64) -> Vec3 {
    let next = saw.stroke.partition_point(|key| key.0 < time).clamp(1, saw.stroke.len() - 1);
    let [from, to] = [next - 1, next].map(|key| saw.stroke[key].1[0].midpoint(saw.stroke[key].1[1]));
    (to - from).as_vec3()
}
