//! The overlays of collision detection: the boxes and cones of one level, culled patches, and rebuilt subtrees.

use std::f32::consts::TAU;

use bevy::prelude::*;
use kerf_geometry::Aabb;
use kerf_sim::{ConeView, NodeFrame};

use super::Orbit;
use super::outline::box_edges;
use super::overlays::{Budget, Coverage, Edges, Marks};
use crate::app::session::Session;
use crate::app::settings::{Overlay, Settings};

pub const CLOTH_BOX: Srgba = Srgba::rgb(0.0, 0.45, 0.95);
pub const BODY_BOX: Srgba = Srgba::rgb(0.85, 0.30, 0.95);
pub const NORMAL_CONE: Srgba = Srgba::rgb(0.0, 0.85, 0.95);
pub const BINORMAL_CONE: Srgba = Srgba::rgb(1.0, 0.86, 0.25);
const CULLED: Srgba = Srgba::rgb(0.0, 0.9, 0.45);
const RESTRUCTURED: Srgba = Srgba::WHITE;

/// In simulated seconds. A subtree is rebuilt in one step, which is too short to see.
const AFTERGLOW: f64 = 0.3;

/// A cone's side, as a share of its box's diagonal, and the sides that it is drawn with.
const CONE_LENGTH: f32 = 0.3;
const CONE_SIDES: u8 = 8;

/// The boxes of subtrees that were rebuilt lately, each with its time, and the run and step of the latest.
#[derive(Default)]
pub struct Rebuilt(Vec<(f64, Aabb)>, (u64, u64));

pub fn draw(
    (mut edges, mut marks): (Gizmos<Edges>, Gizmos<Marks>),
    mut session: ResMut<Session>,
    settings: Res<Settings>,
    orbit: Res<Orbit>,
    mut coverage: ResMut<Coverage>,
    mut rebuilt: Local<Rebuilt>,
) {
    session.want_nodes(Overlay::OF_CLOTH.into_iter().any(|overlay| settings.shows(overlay)));
    let (run, frame) = (session.status.run, &session.status.frame);
    let nodes = frame.detection.as_ref().map_or(&[][..], |detection| &detection.nodes);
    let level: Vec<&NodeFrame> = nodes.iter().filter(|node| is_on_level(node, settings.level)).collect();
    let mut budget = Budget::new(settings.quality, &orbit);

    if settings.shows(Overlay::Hierarchy) {
        for node in budget.nearest(&level, |node| node.bounds.center(), |_| 12) {
            let color = if node.is_cloth { CLOTH_BOX } else { BODY_BOX };
            box_edges(&node.bounds).for_each(|[from, to]| edges.line(from, to, color));
        }
    }
    if settings.shows(Overlay::Cones) {
        let lines = |node: &&NodeFrame| 2 * usize::from(CONE_SIDES) * cones(node).count();
        for node in budget.nearest(&level, |node| node.bounds.center(), lines) {
            for (cone, color) in cones(node) {
                cone_edges(cone, &node.bounds).for_each(|[from, to]| marks.line(from, to, color));
            }
        }
    }
    if settings.shows(Overlay::Culled) {
        let triangles: Vec<[Vec3; 3]> = nodes.iter().flat_map(|node| &node.culled).copied().collect();
        for &[a, b, c] in budget.nearest(&triangles, |corners| corners[0], |_| 3) {
            [[a, b], [b, c], [c, a]].into_iter().for_each(|[from, to]| edges.line(from, to, CULLED));
        }
    }

    let Rebuilt(boxes, seen) = &mut *rebuilt;
    boxes.retain(|(time, _)| seen.0 == run && frame.time < time + AFTERGLOW);
    if !nodes.is_empty() && std::mem::replace(seen, (run, frame.step)) != *seen {
        boxes.extend(nodes.iter().filter(|node| node.restructured).map(|node| (frame.time, node.bounds)));
    }
    if settings.shows(Overlay::Restructured) {
        for (_, bounds) in budget.nearest(boxes, |(_, bounds)| bounds.center(), |_| 12) {
            box_edges(bounds).for_each(|[from, to]| marks.line(from, to, RESTRUCTURED));
        }
    }
    coverage.partial |= budget.exceeded;
}

fn cones(node: &NodeFrame) -> impl Iterator<Item = (ConeView, Srgba)> + use<> {
    let both = [(node.normals, NORMAL_CONE), (node.binormals, BINORMAL_CONE)];
    both.into_iter().filter_map(|(cone, color)| Some((cone?, color)))
}

/// A leaf stands in for the levels below it, so that every level covers every triangle.
fn is_on_level(node: &NodeFrame, level: u32) -> bool {
    node.level == level || (node.is_leaf && node.level < level)
}

/// With its tip in the middle of a box.
fn cone_edges(cone: ConeView, bounds: &Aabb) -> impl Iterator<Item = [Vec3; 2]> + use<> {
    let (tip, length) = (bounds.center(), CONE_LENGTH * bounds.size().length());
    let side = Quat::from_axis_angle(cone.axis.any_orthonormal_vector(), cone.half_angle) * cone.axis * length;
    let rim = move |at: u8| tip + Quat::from_axis_angle(cone.axis, TAU * f32::from(at) / f32::from(CONE_SIDES)) * side;
    (0..CONE_SIDES).flat_map(move |at| [[tip, rim(at)], [rim(at), rim(at + 1)]])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cone_opens_by_its_half_angle_about_its_axis() {
        let (axis, bounds) = (Vec3::new(0.6, 0.0, 0.8), Aabb { min: Vec3::ZERO, max: Vec3::splat(2.0) });
        let ends: Vec<Vec3> = cone_edges(ConeView { axis, half_angle: 0.4 }, &bounds).map(|[_, end]| end).collect();
        assert!(ends.iter().all(|end| ((*end - Vec3::ONE).angle_between(axis) - 0.4).abs() < 1e-4));
        assert!((ends.iter().sum::<Vec3>() / ends.len() as f32 - Vec3::ONE).angle_between(axis) < 1e-3);
    }
}
