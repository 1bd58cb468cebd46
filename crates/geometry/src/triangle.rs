//! Questions about triangles, which may have no area.

use glam::{DVec3, DVec4};

/// A direction that no mesh is lined up with, so that a ray along it meets no edge.
pub(crate) const ODD_RAY: DVec3 = DVec3::new(0.291_547_594_742_265, 0.834_865_259_787_470, 0.466_904_701_196_471);

/// What `of` gives for each of three. Unlike an array's `map`, it is always inlined, which matters in a loop over a mesh.
#[inline(always)]
pub fn each_corner<T, U>([a, b, c]: [T; 3], mut of: impl FnMut(T) -> U) -> [U; 3] {
    [of(a), of(b), of(c)]
}

/// Its normal, times its area.
#[inline]
pub fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    0.5 * (b - a).cross(c - a)
}

/// Six times a volume over the area of its surface: the side of a cube, the diameter of a ball, and three times the
/// thickness of a plate.
pub fn girth(volume: f64, surface: impl Iterator<Item = [DVec3; 3]>) -> f64 {
    6.0 * volume / surface.map(|corners| area_vector(corners).length()).sum::<f64>().max(f64::MIN_POSITIVE)
}

/// Its point that is nearest to `point`.
#[inline]
pub fn nearest_point(point: DVec3, [a, b, c]: [DVec3; 3]) -> DVec3 {
    let (normal, mut nearest) = ((b - a).cross(c - a), (f64::INFINITY, a));
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (side, offset) = (to - from, point - from);
        if side.cross(offset).dot(normal) <= 0.0 {
            let along = side * (offset.dot(side) / side.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            if offset.distance_squared(along) < nearest.0 {
                nearest = (offset.distance_squared(along), from + along);
            }
        }
    }
    if nearest.0.is_finite() { nearest.1 } else { point - normal * (normal.dot(point - a) / normal.length_squared()) }
}

/// From a point to it.
#[inline]
pub(crate) fn distance_squared(point: DVec3, corners: [DVec3; 3]) -> f64 {
    nearest_point(point, corners).distance_squared(point)
}

/// 1 if a fixed ray from `point` leaves through it, −1 if it enters, and 0 if it misses. Over a closed surface, these
/// add up to how often the surface winds round the point.
#[inline]
pub fn exit_count(point: DVec3, corners: [DVec3; 3]) -> i32 {
    let [a, b, c] = each_corner(corners, |corner| corner - point);
    let sides =
        DVec4::new(a.cross(b).dot(ODD_RAY), b.cross(c).dot(ODD_RAY), c.cross(a).dot(ODD_RAY), a.cross(b).dot(c));
    i32::from(sides.min_element() > 0.0) - i32::from(sides.max_element() < 0.0)
}
