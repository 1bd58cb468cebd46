//! Splits a face into triangles with the face's own corners and winding.
//!
//! The face is projected along its mean normal. A convex one becomes a fan, and any other has its ears clipped.
//! A face of n corners always gives n − 2 triangles, even if it crosses itself or has no area, so that a closed mesh
//! stays closed.

use glam::{DVec2, DVec3, Vec3};

use crate::limits::MAX_CONCAVE_CORNERS;

/// The face is concave and past [`MAX_CONCAVE_CORNERS`].
pub(crate) struct TooManyCorners;

/// Emits the triangles of `face`, which has three or more indices into `positions`, as places in `face`.
pub(crate) fn triangulate(
    positions: &[Vec3],
    face: &[u32],
    mut emit: impl FnMut([usize; 3]),
) -> Result<(), TooManyCorners> {
    if face.len() == 3 {
        emit([0, 1, 2]);
        return Ok(());
    }
    let outline = project(positions, face);
    let turns_left = |corner: usize| {
        let [a, b, c] = [0, 1, 2].map(|step| outline[(corner + step) % outline.len()]);
        (b - a).perp_dot(c - a) > 0.0
    };
    if (0..face.len()).all(turns_left) {
        (2..face.len()).for_each(|corner| emit([0, corner - 1, corner]));
    } else if face.len() <= MAX_CONCAVE_CORNERS {
        let triangles = kerf_geometry::triangulate(&outline, std::slice::from_ref(&(0..face.len())));
        triangles.into_iter().for_each(|corners| emit(corners.map(|corner| corner as usize)));
    } else {
        return Err(TooManyCorners);
    }
    Ok(())
}

/// Drops the axis nearest to the normal, which is exact, and leaves the outline counter-clockwise.
fn project(positions: &[Vec3], face: &[u32]) -> Vec<DVec2> {
    let from_first = |index: u32| positions[index as usize].as_dvec3() - positions[face[0] as usize].as_dvec3();
    let normal: DVec3 = face.windows(2).map(|side| from_first(side[0]).cross(from_first(side[1]))).sum();
    let axis = normal.abs().max_position();
    let flatten = |point: DVec3| DVec2::new(point[(axis + 1) % 3] * normal[axis].signum(), point[(axis + 2) % 3]);
    face.iter().map(|&index| flatten(from_first(index))).collect()
}
