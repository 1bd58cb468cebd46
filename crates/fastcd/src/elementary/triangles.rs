//! Whether two triangles meet, decided exactly by Shewchuk's orientation predicates.

use glam::{DVec3, Vec3, Vec3Swizzles};
use robust::{Coord, Coord3D};

use crate::tolerance::SIDE_ROUNDING;

/// Whether two triangles have a point in common. Touching counts, and triangles of no area are fine.
pub fn triangles_intersect(first: [Vec3; 3], second: [Vec3; 3]) -> bool {
    if !first.iter().chain(&second).fold(true, |all, corner| all & corner.is_finite()) {
        return false;
    }
    let sides = |[p, q, r]: [Vec3; 3], [a, b, c]: [Vec3; 3]| {
        let plane = Plane::new(a, b, c);
        [plane.side(p), plane.side(q), plane.side(r)]
    };
    let is_clear = |[a, b, c]: [i8; 3]| (a + b + c).abs() == 3;
    let first_sides = sides(first, second);
    if is_clear(first_sides) {
        return false;
    }
    let second_sides = sides(second, first);
    // Where two triangles meet, an edge of one meets the other.
    !is_clear(second_sides) && (an_edge_meets(first, first_sides, second) || an_edge_meets(second, second_sides, first))
}

/// `sides` tells where each of `corners` is against the plane of `triangle`.
fn an_edge_meets(corners: [Vec3; 3], sides: [i8; 3], triangle: [Vec3; 3]) -> bool {
    let [a, b, c] = triangle;
    [(0, 1), (1, 2), (2, 0)].into_iter().any(|(from, to)| {
        let (p, q) = (corners[from], corners[to]);
        if sides[from] != sides[to] {
            return agree([side_of_plane(p, q, a, b), side_of_plane(p, q, b, c), side_of_plane(p, q, c, a)]);
        }
        // A triangle of no area has every point in its "plane", so the edge may yet be skew to it. Within one plane, one
        // of the three views along the axes loses nothing.
        sides[from] == 0
            && side_of_plane(p, q, a, b) == 0
            && side_of_plane(p, q, a, c) == 0
            && (0..3).all(|axis| meets_in_view([p, q].map(|end| view(end, axis)), triangle.map(|at| view(at, axis))))
    })
}

fn meets_in_view(edge: [Coord<f32>; 2], [a, b, c]: [Coord<f32>; 3]) -> bool {
    let sides = [[a, b], [b, c], [c, a]];
    let holds_an_end = side_of_line(a, b, c) != 0 && agree(sides.map(|[from, to]| side_of_line(from, to, edge[0])));
    holds_an_end || sides.into_iter().any(|side| segments_meet(edge, side))
}

fn segments_meet([p, q]: [Coord<f32>; 2], [a, b]: [Coord<f32>; 2]) -> bool {
    let overlap = |p: f32, q: f32, a: f32, b: f32| p.min(q) <= a.max(b) && a.min(b) <= p.max(q);
    overlap(p.x, q.x, a.x, b.x)
        && overlap(p.y, q.y, a.y, b.y)
        && side_of_line(p, q, a) * side_of_line(p, q, b) <= 0
        && side_of_line(a, b, p) * side_of_line(a, b, q) <= 0
}

/// Whether no two signs are opposed.
fn agree(signs: [i8; 3]) -> bool {
    let [a, b, c] = signs;
    (a + b + c).abs() == a.abs() + b.abs() + c.abs()
}

fn view(point: Vec3, axis: usize) -> Coord<f32> {
    Coord { x: point[(axis + 1) % 3], y: point[(axis + 2) % 3] }
}

#[inline(always)]
fn side_of_plane(a: Vec3, b: Vec3, c: Vec3, point: Vec3) -> i8 {
    Plane::new(a, b, c).side(point)
}

/// Through three points. Most sides are plain in `f64`, and a call to the exact predicate costs several times as much.
struct Plane {
    points: [Vec3; 3],
    normal: DVec3,
    /// The normal with all its terms taken as positive, which its rounding is a share of.
    terms: DVec3,
}

impl Plane {
    #[inline(always)]
    fn new(a: Vec3, b: Vec3, c: Vec3) -> Self {
        let (first, second) = (b.as_dvec3() - a.as_dvec3(), c.as_dvec3() - a.as_dvec3());
        let (plus, minus) = (first.yzx() * second.zxy(), first.zxy() * second.yzx());
        Self { points: [a, b, c], normal: plus - minus, terms: plus.abs() + minus.abs() }
    }

    #[inline(always)]
    fn side(&self, point: Vec3) -> i8 {
        let [a, b, c] = self.points;
        let offset = point.as_dvec3() - a.as_dvec3();
        let height = self.normal.dot(offset);
        // Products of three `f32` cannot underflow here, so no error means that every term is zero.
        if height.abs() >= SIDE_ROUNDING * self.terms.dot(offset.abs()) {
            return sign(height);
        }
        let at = |Vec3 { x, y, z }| Coord3D { x, y, z };
        -sign(robust::orient3d(at(a), at(b), at(c), at(point)))
    }
}

fn side_of_line(a: Coord<f32>, b: Coord<f32>, point: Coord<f32>) -> i8 {
    sign(robust::orient2d(a, b, point))
}

fn sign(value: f64) -> i8 {
    i8::from(value > 0.0) - i8::from(value < 0.0)
}
