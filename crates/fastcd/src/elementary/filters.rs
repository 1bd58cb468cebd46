//! Proofs, in lanes of `f32`, that pairs are apart. Each allows for its own rounding, and proves nothing on overflow.

use kerf_lanes::{Lanes, Vectors};

use super::gap::{Gap, Shape};
use crate::tolerance::{DOT_ROUNDING, TRIPLE_ROUNDING};

/// Covers what underflow can lose.
const LEAST_ERROR: f32 = 1e-30;

/// Whether the four points are never in one plane: the Bernstein coefficients of their volume all have one sign.
#[inline(always)]
pub fn never_coplanar<L: Lanes>(start: &Gap<L>, end: &Gap<L>) -> L::Mask {
    let early = start.first.cross(start.second);
    let middle = start.first.cross(end.second) + end.first.cross(start.second);
    let late = end.first.cross(end.second);
    let third = L::splat(1.0 / 3.0);
    let a = start.offset.dot(early);
    let b = (start.offset.dot(middle) + end.offset.dot(early)) * third;
    let c = (start.offset.dot(late) + end.offset.dot(middle)) * third;
    let d = end.offset.dot(late);

    let area = reach(start.first).greater(reach(end.first)) * reach(start.second).greater(reach(end.second));
    let size = (area + L::splat(LEAST_ERROR)) * reach(start.offset).greater(reach(end.offset));
    // The sum overflows before any term can, and then so does the error.
    let error = size * L::splat(32.0) * L::splat(TRIPLE_ROUNDING * f32::EPSILON / 32.0) + L::splat(LEAST_ERROR);
    let above = error.below(a) & error.below(b) & error.below(c) & error.below(d);
    above | (a.below(-error) & b.below(-error) & c.below(-error) & d.below(-error))
}

/// Whether, in each of `PARTS` parts of the step, the direction in which the features are nearest halfway through it
/// parts them by more than `clearance`.
#[inline(always)]
pub fn always_parted<L: Lanes, const PARTS: u8>(shape: Shape, start: &Gap<L>, end: &Gap<L>, clearance: f32) -> L::Mask {
    let size = reach(start.offset).greater(reach(end.offset))
        + reach(start.first).greater(reach(end.first))
        + reach(start.second).greater(reach(end.second));
    let (mut from, mut least) = (*start, L::splat(1.0));
    for part in 1..=PARTS {
        let to = if part == PARTS { *end } else { mixed(start, end, f32::from(part) / f32::from(PARTS)) };
        let halfway = mixed(&from, &to, 0.5);
        let (u, v) = halfway.nearest(shape);
        let direction = halfway.at(u, v);
        let needed =
            direction.dot(direction).sqrt() * L::splat(clearance * (1.0 + DOT_ROUNDING)) + dot_error(direction, size);
        let is_parted = needed.below(height(shape, &from, direction)) & needed.below(height(shape, &to, direction));
        (from, least) = (to, L::select(is_parted, least, L::zero()));
    }
    L::zero().below(least)
}

#[inline(always)]
fn mixed<L: Lanes>(a: &Gap<L>, b: &Gap<L>, share: f32) -> Gap<L> {
    let (of_a, of_b) = (L::splat(1.0 - share), L::splat(share));
    Gap {
        offset: a.offset * of_a + b.offset * of_b,
        first: a.first * of_a + b.first * of_b,
        second: a.second * of_a + b.second * of_b,
    }
}

/// The least dot product of `direction` with any vector of the gap.
#[inline(always)]
fn height<L: Lanes>(shape: Shape, gap: &Gap<L>, direction: Vectors<L>) -> L {
    let (first, second) = (gap.first.dot(direction).greater(L::zero()), gap.second.dot(direction).greater(L::zero()));
    gap.offset.dot(direction) - if shape == Shape::EdgeEdge { first + second } else { first.greater(second) }
}

/// Two triangles in each lane, measured from the first corner of the first.
pub struct Triangles<L> {
    corners: [[Vectors<L>; 3]; 2],
    reach: L,
}

impl<L: Lanes> Triangles<L> {
    #[inline(always)]
    pub fn new([a, b, c]: [Vectors<L>; 3], [p, q, r]: [Vectors<L>; 3]) -> Self {
        let (b, c, p, q, r) = (b - a, c - a, p - a, q - a, r - a);
        let reach = reach(b).greater(reach(c)) + reach(p).greater(reach(q)).greater(reach(r));
        Self { corners: [[Vectors::zero(), b, c], [p, q, r]], reach }
    }

    /// Whether either's normal parts them.
    #[inline(always)]
    pub fn are_parted_by_a_plane(&self) -> L::Mask {
        self.are_parted_along(self.normal(0)) | self.are_parted_along(self.normal(1))
    }

    /// Whether a direction square to a side, and within its triangle's plane, parts them.
    #[inline(always)]
    pub fn are_parted_by_a_side(&self) -> L::Mask {
        self.are_parted_by_a_side_of(0) | self.are_parted_by_a_side_of(1)
    }

    #[inline(always)]
    fn are_parted_by_a_side_of(&self, triangle: usize) -> L::Mask {
        let ([a, b, c], normal) = (self.corners[triangle], self.normal(triangle));
        self.are_parted_along(normal.cross(b - a))
            | self.are_parted_along(normal.cross(c - b))
            | self.are_parted_along(normal.cross(a - c))
    }

    #[inline(always)]
    fn normal(&self, triangle: usize) -> Vectors<L> {
        let [a, b, c] = self.corners[triangle];
        (b - a).cross(c - a)
    }

    #[inline(always)]
    fn are_parted_along(&self, direction: Vectors<L>) -> L::Mask {
        let [[_, b, c], [p, q, r]] = self.corners;
        let (b, c) = (b.dot(direction), c.dot(direction));
        let (p, q, r) = (p.dot(direction), q.dot(direction), r.dot(direction));
        let error = dot_error(direction, self.reach);
        (b.greater(c).greater(L::zero()) + error).below(p.lesser(q).lesser(r))
            | (p.greater(q).greater(r) + error).below(b.lesser(c).lesser(L::zero()))
    }
}

#[inline(always)]
fn dot_error<L: Lanes>(direction: Vectors<L>, reach: L) -> L {
    (direction.x.abs() + direction.y.abs() + direction.z.abs()) * reach * L::splat(DOT_ROUNDING) + L::splat(LEAST_ERROR)
}

/// The largest component.
#[inline(always)]
fn reach<L: Lanes>(vector: Vectors<L>) -> L {
    vector.x.abs().greater(vector.y.abs()).greater(vector.z.abs())
}
