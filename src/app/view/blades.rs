//! The line of a slice, and the blades of the scene's saws: the edge, its teeth, and the outline of the plate behind it.

use std::time::Instant;

use bevy::prelude::*;
use kerf_scene::Saw;

use super::Orbit;
use super::links::Links;
use crate::app::input::Hand;
use crate::app::session::Session;

const STEEL: Color = Color::srgb(0.85, 0.88, 0.92);
const EDGE: Color = Color::srgb(0.9, 0.25, 0.15);

/// The plate's depth and a tooth's, as shares of the edge's length.
const PLATE_DEPTH: f32 = 0.08;
const TOOTH_DEPTH: f32 = 0.015;

/// Of the distance to the focus: where a slice's line is drawn, in front of what it will cut.
const LINE_DISTANCE: f32 = 0.1;

const TEETH: u8 = 40;

pub fn draw(mut lines: Gizmos<Links>, session: Res<Session>, hand: Res<Hand>, orbit: Res<Orbit>) {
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

/// The way that the middle of the edge is going.
fn heading(saw: &Saw, time: f64) -> Vec3 {
    let next = saw.stroke.partition_point(|key| key.0 < time).clamp(1, saw.stroke.len() - 1);
    let [from, to] = [next - 1, next].map(|key| saw.stroke[key].1[0].midpoint(saw.stroke[key].1[1]));
    (to - from).as_vec3()
}
