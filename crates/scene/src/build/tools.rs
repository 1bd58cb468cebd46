//! The `[[tool]]` tables, each of which adds a body.

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Pose, Solid, rotation_from_degrees};

use super::read_pose;
use crate::diagnostics::Diagnostics;
use crate::limits::MAX_BODIES;
use crate::model::{Body, Motion};
use crate::names::Names;
use crate::text::Fields;
use crate::tool::{Tool, ToolKind};

/// From being held to lying on its side, with its tip towards +X and its teeth towards +Z.
const LAID_DOWN: Vec3 = Vec3::new(0.0, -90.0, 0.0);
const ON_ITS_SIDE: Vec3 = Vec3::new(0.0, 0.0, 90.0);

pub(super) fn add(top: Fields, bodies: &mut Vec<Body>, diagnostics: &mut Diagnostics) {
    let tables = top.tables("tool");
    let mut names = Names::default();
    bodies.iter().filter(|_| !tables.is_empty()).for_each(|body| names.reserve(&body.name));
    for fields in tables.into_iter().flatten() {
        if bodies.len() >= MAX_BODIES {
            diagnostics.error(fields.start(), format!("this tool passes the limit of {MAX_BODIES} bodies in a scene"));
            return;
        }
        bodies.extend(read(fields, &mut names, diagnostics));
    }
}

fn read(fields: Fields, names: &mut Names, diagnostics: &mut Diagnostics) -> Option<Body> {
    let kind = ToolKind::ALL.into_iter().find(|kind| Some(kind.name()) == fields.text("kind"))?;
    let mut tool = Tool::new(kind);
    if fields.given("kerf").is_some() {
        if !matches!(kind, ToolKind::HandSaw | ToolKind::PoweredSaw) {
            diagnostics
                .error(fields.place("kerf"), format!("only a saw has a `kerf`, and this is a `{}`", kind.name()));
        }
        tool.kerf = fields.number("kerf")? as f32;
    }
    let (mut pose, (solid, material)) = (read_pose(fields)?, tool.build());
    if kind != ToolKind::Vice {
        pose.rotation = pose.rotation * rotation_from_degrees(LAID_DOWN) * rotation_from_degrees(ON_ITS_SIDE);
        pose.position.y -= lowest(&solid, &pose);
    }
    let source = fields.text("name").unwrap_or(kind.name());
    Some(Body {
        name: names.claim(source),
        source: source.into(),
        motion: if kind == ToolKind::Vice { Motion::Static } else { Motion::Dynamic },
        material,
        solid,
        pose: Pose::new(pose.position, pose.rotation.normalize()),
        velocity: Vec3::ZERO,
        angular_velocity: Vec3::ZERO,
        path: None,
        anchors: Arc::default(),
        grain: None,
        tool: Some(tool),
        piece: None,
    })
}

fn lowest(solid: &Solid, pose: &Pose) -> f32 {
    solid.surface.positions.iter().map(|&at| (pose.rotation * at).y).fold(0.0, f32::min)
}

impl Tool {
    /// The `position` and rotation that a `[[tool]]` needs for its `solid` to start at `pose`.
    pub fn written_pose(self, solid: &Solid, pose: Pose) -> Pose {
        if self.kind == ToolKind::Vice {
            return pose;
        }
        let lying = rotation_from_degrees(LAID_DOWN) * rotation_from_degrees(ON_ITS_SIDE);
        Pose::new(pose.position + Vec3::Y * lowest(solid, &pose), pose.rotation * lying.inverse())
    }
}
