//! The cuts overlay: the box round what each open slot has removed, and the hulls that it has made.

use bevy::prelude::*;
use kerf_sim::{HullRole, OpenCut};

use super::outline::{box_edges, part_edges};

pub const CUT_BOX: Srgba = Srgba::WHITE;

/// In the order of drawing. They are from a set that colour-blind readers can tell apart.
pub const HULL_ROLES: [(HullRole, Srgba, &str); 3] = [
    (HullRole::Left, Srgba::rgb(0.0, 0.45, 0.95), "Left"),
    (HullRole::Right, Srgba::rgb(0.0, 0.75, 0.45), "Right"),
    (HullRole::Bridge, Srgba::rgb(0.95, 0.25, 0.05), "Bridge"),
];

/// In the body's own frame.
pub fn lines(cut: &OpenCut) -> Vec<([Vec3; 2], Srgba)> {
    let hulls = HULL_ROLES.into_iter().flat_map(|(role, color, _)| {
        let parts = cut.hulls.iter().filter(move |hull| hull.0 == role);
        parts.flat_map(|(_, part)| part_edges(part)).map(move |ends| (ends, color))
    });
    let sides = box_edges(&cut.bounds).filter(|_| !cut.bounds.is_empty());
    hulls.chain(sides.map(|ends| (ends.map(|end| cut.frame.transform_point(end)), CUT_BOX))).collect()
}
