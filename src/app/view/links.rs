//! Lines that are always drawn: ropes, the cords of cloth, and the pull of the hand.

use std::time::Instant;

use bevy::prelude::*;

use crate::app::session::Session;

const ROPE: Color = Color::srgb(0.25, 0.19, 0.13);
const PULL: Color = Color::srgb(1.0, 0.75, 0.25);

/// Straight pieces in a rope.
const PIECES: u8 = 16;

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
pub struct Links;

pub fn plugin(app: &mut App) {
    app.insert_gizmo_config(Links, GizmoConfig { line: GizmoLineConfig { width: 2.5, ..default() }, ..default() });
}

pub fn draw(mut lines: Gizmos<Links>, session: Res<Session>) {
    let status = &session.status;
    let blend = status.blend(Instant::now());
    let down = status.scene.world.gravity.normalize_or(Vec3::NEG_Y);
    // Joints have no ids, so they can be matched between frames only while none has gone.
    let matched = status.previous.joints.len() == status.frame.joints.len();
    let earlier = if matched { &status.previous.joints } else { &status.frame.joints };
    for (before, joint) in earlier.iter().zip(&status.frame.joints) {
        let Some(length) = joint.rope_length else { continue };
        let [start, end] = [0, 1].map(|side| before.anchors[side].lerp(joint.anchors[side], blend));
        // The depth of a parabola whose length is about the rope's, whether it is nearly taut or folded in two.
        let sag = 0.45 * (length * length - start.distance_squared(end)).max(0.0).sqrt();
        let along = (0..=PIECES).map(|piece| f32::from(piece) / f32::from(PIECES));
        lines.linestrip(along.map(|t| start.lerp(end, t) + down * (4.0 * sag * t * (1.0 - t))), ROPE);
    }
    status.frame.cords.iter().for_each(|&[from, to]| lines.line(from, to, ROPE));
    status.frame.held_cloths.iter().for_each(|held| lines.line(held.point, held.target, PULL));
    if let Some(held) = status.frame.held {
        lines.line(held.point, held.target, PULL);
    }
}
