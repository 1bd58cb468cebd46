//! The boundary of the space that some closed shells wind round, whichever way and however often.
//!
//! `manifold-rust` cuts the triangles by each other in exact arithmetic and labels the cells between them. Its stages
//! are called one by one, since only the pieces that they give say exactly which triangle each came from.

use glam::{DVec3, Vec3};
use manifold_rust::linalg;
use manifold_rust::robust::{cells, intersection_graph};
use manifold_rust::types::{OpType, WindingRule};

use super::RepairError;
use super::duplicates::cancel_opposites;
use super::separate::separate;
use super::shells::{Shell, Shells};
use super::surface::{Face, Surface, repeats};
use crate::tolerances::CRUMB_SHARE;

pub fn union(surface: &Surface, faces: &[usize]) -> Result<Surface, RepairError> {
    let corners = |&face: &usize| surface.corners(face).map(|DVec3 { x, y, z }| linalg::Vec3::new(x, y, z));
    let triangles: Vec<_> = faces.iter().map(corners).collect();
    let graph = intersection_graph::build_graph(&triangles, &[]);
    let complex = cells::build_cells(&graph);
    let windings = cells::windings(&graph, &complex, [&triangles, &[]]).ok_or(RepairError::NoUnion)?;

    let points: Vec<DVec3> = graph.verts_f64.iter().map(|point| DVec3::new(point.x, point.y, point.z)).collect();
    let face_of = |piece: &intersection_graph::Piece| -> Face {
        let whole = faces[piece.tri];
        surface.faces[whole]
            .piece(piece.vi.map(|vertex| (vertex, weights(surface.corners(whole), points[vertex as usize]))))
    };
    let pieces = cells::extract(&graph, &complex, &windings, OpType::Add, WindingRule::Nonzero);
    let mut merged = Surface {
        positions: points.iter().map(|point| point.as_vec3()).collect(),
        faces: pieces.iter().map(face_of).collect(),
    };

    // Rounding to `f32` brings some new vertices together, and flattens the thinnest gaps.
    merged.weld_equal();
    merged.faces.retain(|face| !repeats(face.vertices));
    cancel_opposites(&mut merged);
    let is_closed = separate(&mut merged).borders.is_empty();
    let shells = Shells::of(&merged);
    let is_crumb = crumbs(&shells.list);
    merged.retain(|face| !is_crumb[shells.of_face[face]]);
    if is_closed && !merged.faces.is_empty() { Ok(merged) } else { Err(RepairError::NoUnion) }
}

/// For each shell, whether it is flat, or only the sliver between the surface and a patch that passes through it.
fn crumbs(shells: &[Shell]) -> Vec<bool> {
    let most_volume = CRUMB_SHARE * shells.iter().map(|shell| shell.volume).sum::<f64>();
    let is_crumb = |shell: &Shell| shell.is_flat() || shell.is_sheet() && shell.volume.abs() < most_volume;
    let hollows: Vec<&Shell> = shells.iter().filter(|shell| shell.volume < 0.0 && !is_crumb(shell)).collect();
    let holds_hollow = |shell: &Shell| hollows.iter().any(|hollow| shell.bounds.contains(&hollow.bounds));
    shells.iter().map(|shell| is_crumb(shell) && !holds_hollow(shell)).collect()
}

/// The barycentric weights of a point in a triangle.
fn weights(corners: [DVec3; 3], point: DVec3) -> Vec3 {
    if let Some(corner) = corners.iter().position(|&corner| corner == point) {
        return Vec3::AXES[corner];
    }
    let [a, b, c] = corners.map(|corner| corner - point);
    let areas = DVec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length());
    (areas / areas.element_sum().max(f64::MIN_POSITIVE)).as_vec3()
}
