//! How large a set of points is, and whether it spans a line, a plane or a volume.

use glam::Vec3;

use super::HullError;
use crate::Aabb;
use crate::tolerances::{FLATNESS_PER_DISTANCE, FLATNESS_PER_SIZE, THICKNESS_PER_FLATNESS, THICKNESS_PER_SIZE};

/// The height in metres below which a bump on these points is noise.
pub fn flatness(points: &[Vec3]) -> f64 {
    let bounds = Aabb::from_points(points.iter().copied());
    let distance = bounds.min.abs().max(bounds.max.abs()).as_dvec3().length();
    FLATNESS_PER_SIZE * diagonal(&bounds) + FLATNESS_PER_DISTANCE * distance
}

fn diagonal(bounds: &Aabb) -> f64 {
    bounds.max.as_dvec3().distance(bounds.min.as_dvec3())
}

/// The indices of four points that are far apart: two that span much of the set, the farthest from their line, and
/// the farthest from the plane of those three.
pub fn spanning_points(points: &[Vec3]) -> [usize; 4] {
    let at = |index: usize| points[index].as_dvec3();
    let farthest = |measure: &dyn Fn(usize) -> f64| {
        let scores = (0..points.len()).map(|index| (index, measure(index)));
        scores.fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best }).0
    };
    let a = farthest(&|index| at(index).distance_squared(at(0)));
    let b = farthest(&|index| at(index).distance_squared(at(a)));
    let c = farthest(&|index| (at(b) - at(a)).cross(at(index) - at(a)).length_squared());
    let normal = (at(b) - at(a)).cross(at(c) - at(a));
    [a, b, c, farthest(&|index| normal.dot(at(index) - at(a)).abs())]
}

/// If the points are thinner than a hull may be, each of them on both sides of a slab that is just thick enough.
pub fn slab_if_flat(points: &[Vec3], flatness: f64) -> Result<Option<Vec<Vec3>>, HullError> {
    let size = diagonal(&Aabb::from_points(points.iter().copied()));
    let thickness = (THICKNESS_PER_SIZE * size).max(THICKNESS_PER_FLATNESS * flatness);
    let [a, b, c, _] = spanning_points(points).map(|index| points[index].as_dvec3());
    let area = (b - a).cross(c - a);
    if area.length() <= thickness * a.distance(b) {
        return Err(HullError::Collinear);
    }

    let normal = area / area.length();
    let height = |point: &Vec3| normal.dot(point.as_dvec3() - a);
    let (low, high) = points.iter().map(height).fold((0.0_f64, 0.0_f64), |(low, high), at| (low.min(at), high.max(at)));
    if high - low >= thickness {
        return Ok(None);
    }
    let sides = [0.5 * (low + high - thickness), 0.5 * (low + high + thickness)];
    let on_both_sides = |point: &Vec3| sides.map(|side| (point.as_dvec3() + normal * (side - height(point))).as_vec3());
    let slab: Vec<Vec3> = points.iter().flat_map(on_both_sides).collect();
    match slab.iter().position(|point| !point.is_finite()) {
        Some(overflowed) => Err(HullError::NotFinite(overflowed / 2)),
        None => Ok(Some(slab)),
    }
}
