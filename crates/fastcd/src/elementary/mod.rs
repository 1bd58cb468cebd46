//! The tests on one pair of features.
//!
//! Points come as a vertex and then a face's three corners, or as one edge's ends and then the other's.

mod continuous;
mod cubic;
pub(crate) mod filters;
pub(crate) mod gap;
mod triangles;

use glam::{DVec3, Vec3};
use kerf_lanes::Vectors;

pub(crate) use continuous::first_touch;
use gap::{Gap, Shape};
pub use triangles::triangles_intersect;

/// The first time at which two moving features touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// From 0 to 1, and never late.
    pub time: f64,
    /// As in [`Impact`](crate::Impact).
    pub weights: [f32; 4],
    /// As in [`Impact`](crate::Impact).
    pub normal: Vec3,
}

/// Where two features are nearest. The fields are those of a [`Proximity`](crate::Proximity).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// Between the nearest points.
    pub distance: f32,
    /// Of the four points.
    pub weights: [f32; 4],
    /// From the second feature to the first.
    pub normal: Vec3,
}

/// When a vertex first touches a face, as all four points move on straight lines. It never misses.
pub fn vertex_face_impact(start: [DVec3; 4], end: [DVec3; 4]) -> Option<Touch> {
    first_touch(Shape::VertexFace, start, end)
}

/// When two edges first touch, as all four points move on straight lines. It never misses.
pub fn edge_edge_impact(start: [DVec3; 4], end: [DVec3; 4]) -> Option<Touch> {
    first_touch(Shape::EdgeEdge, start, end)
}

/// Where a face is nearest to a vertex.
pub fn vertex_face_nearest(points: [Vec3; 4]) -> Nearest {
    nearest(Shape::VertexFace, points)
}

/// Where two edges are nearest to each other.
pub fn edge_edge_nearest(points: [Vec3; 4]) -> Nearest {
    nearest(Shape::EdgeEdge, points)
}

#[inline]
pub(crate) fn nearest(shape: Shape, points: [Vec3; 4]) -> Nearest {
    let gap = Gap::<f32>::new(shape, points.map(Vectors::splat));
    let (u, v) = gap.nearest(shape);
    let plain = |vector: Vectors<f32>| Vec3::new(vector.x, vector.y, vector.z);
    let between = gap.at(u, v);
    let normal =
        plain(between).try_normalize().unwrap_or_else(|| plain(gap.first.cross(gap.second)).normalize_or_zero());
    Nearest { distance: between.dot(between).sqrt(), weights: shape.weights(u, v), normal }
}
