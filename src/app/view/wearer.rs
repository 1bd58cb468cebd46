//! The headset and the hands of whoever made a recording in VR.

use bevy::prelude::*;
use kerf_geometry::{Aabb, Pose};

use super::box_edges;
use super::links::Links;
use crate::app::session::Session;

const COLOR: Color = Color::srgb(0.15, 0.55, 0.95);

/// In metres, and in their own frames, which look along −Z.
const VISOR: Aabb = Aabb { min: Vec3::new(-0.09, -0.045, -0.1), max: Vec3::new(0.09, 0.045, 0.0) };
const FIST: Aabb = Aabb { min: Vec3::new(-0.03, -0.03, -0.05), max: Vec3::new(0.03, 0.03, 0.05) };
const GAZE: f32 = 0.3;

pub fn draw(mut lines: Gizmos<Links>, session: Res<Session>) {
    let Some(head) = session.status.head else { return };
    let hands = session.status.frame.hands.iter().filter_map(|hand| Some((hand.pose?, FIST)));
    for (pose, bounds) in hands.chain([(head, VISOR)]) {
        box_edges(&bounds)
            .for_each(|[from, to]| lines.line(pose.transform_point(from), pose.transform_point(to), COLOR));
    }
    let Pose { position, rotation } = head;
    lines.ray(position, rotation * Vec3::NEG_Z * GAZE, COLOR);
}
