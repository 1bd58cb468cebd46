//! One form for both kinds of pair.
//!
//! The vectors from the points of the second feature to those of the first are `offset - u * first - v * second`. For a
//! vertex and a face, (u, v) ranges over a triangle; for two edges, over a square. The features touch when one is zero.

use std::ops::Sub;

use kerf_lanes::{Lanes, Vectors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    VertexFace,
    EdgeEdge,
}

impl Shape {
    /// `offset`, `first` and `second`, each a single difference and so rounded only once.
    #[inline(always)]
    pub fn spans<P: Copy + Sub<Output = P>>(self, [a, b, c, d]: [P; 4]) -> [P; 3] {
        match self {
            Self::VertexFace => [a - b, c - b, d - b],
            Self::EdgeEdge => [a - c, a - b, d - c],
        }
    }

    /// The weights of the four points that give the vector at (u, v).
    pub fn weights(self, u: f32, v: f32) -> [f32; 4] {
        match self {
            Self::VertexFace => [1.0, u + v - 1.0, -u, -v],
            Self::EdgeEdge => [1.0 - u, u, v - 1.0, -v],
        }
    }
}

/// A pair of features in each lane.
#[derive(Clone, Copy)]
pub struct Gap<L> {
    pub offset: Vectors<L>,
    pub first: Vectors<L>,
    pub second: Vectors<L>,
}

impl<L: Lanes> Gap<L> {
    #[inline(always)]
    pub fn new(shape: Shape, [a, b, c, d]: [Vectors<L>; 4]) -> Self {
        let [offset, first, second] = shape.spans([a, b, c, d]);
        Self { offset, first, second }
    }

    #[inline(always)]
    pub fn at(&self, u: L, v: L) -> Vectors<L> {
        self.offset - self.first * u - self.second * v
    }

    /// The (u, v) of the shortest vector. Features of no length or area are fine.
    #[inline(always)]
    pub fn nearest(&self, shape: Shape) -> (L, L) {
        let Self { offset, first, second } = *self;
        let normal = first.cross(second);
        let area_squared = normal.dot(normal);
        let free_u = offset.cross(second).dot(normal) / area_squared;
        if shape == Shape::EdgeEdge {
            let v = along(offset - first * clamped(free_u), second);
            return (along(offset - second * v, first), v);
        }

        let (zero, one) = (L::zero(), L::splat(1.0));
        let free_v = first.cross(offset).dot(normal) / area_squared;
        let inside = zero.at_most(free_u) & zero.at_most(free_v) & (free_u + free_v).at_most(one);
        let across = along(offset - first, second - first);
        let (mut u, mut v) = (L::select(inside, free_u, zero), L::select(inside, free_v, zero));
        let mut least = self.length_squared(u, v);
        for (side_u, side_v) in [(along(offset, first), zero), (zero, along(offset, second)), (one - across, across)] {
            let length = self.length_squared(side_u, side_v);
            let nearer = length.below(least);
            (u, v, least) = (L::select(nearer, side_u, u), L::select(nearer, side_v, v), length.lesser(least));
        }
        (u, v)
    }

    #[inline(always)]
    pub fn length_squared(&self, u: L, v: L) -> L {
        let between = self.at(u, v);
        between.dot(between)
    }
}

/// The share of `edge` at which it is nearest to `point`.
#[inline(always)]
fn along<L: Lanes>(point: Vectors<L>, edge: Vectors<L>) -> L {
    clamped(point.dot(edge) / edge.dot(edge))
}

/// From 0 to 1. NaN gives 0.
#[inline(always)]
fn clamped<L: Lanes>(share: L) -> L {
    share.greater(L::zero()).lesser(L::splat(1.0))
}
