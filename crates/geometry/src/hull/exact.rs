//! The triangulated convex hull, by Quickhull (Barber, Dobkin and Huhdanpaa).
//!
//! Each point waits on one triangle that it is strictly above. Adding it removes every triangle that it sees and
//! joins it to their outline. Departures: "above" is Shewchuk's exact predicate, so there is no tolerance and no
//! repair; and the farthest point of all goes next, so stopping early leaves a good approximation. Coplanar
//! triangles stay apart, and a vertex may lie on an edge or in a face.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3};

use super::extent::spanning_points;

/// A closed, exactly convex surface of triangles that all have some area.
pub struct ExactHull {
    pub vertices: Vec<Vec3>,
    /// Counter-clockwise from outside.
    pub triangles: Vec<[usize; 3]>,
    /// For each triangle, the one across the side that starts at each corner.
    pub neighbors: Vec<[usize; 3]>,
}

impl ExactHull {
    /// `None` if the points span no volume.
    pub fn new(points: &[Vec3]) -> Option<Self> {
        Self::capped(points, usize::MAX).map(|(hull, _)| hull)
    }

    /// The hull after adding at most `limit` points, and the points that are still outside it.
    pub fn capped(points: &[Vec3], limit: usize) -> Option<(Self, Vec<Vec3>)> {
        let mut builder = Builder::from_tetrahedron(points)?;
        let mut added = 4;
        while added < limit
            && let Some((_, Reverse(triangle), point)) = builder.queue.pop()
        {
            if !builder.triangles[triangle].removed {
                builder.add(point, triangle);
                added += 1;
            }
        }
        Some(builder.finish())
    }

    pub fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex].as_dvec3())
    }

    /// The triangle's outward normal, times twice its area.
    pub fn area_vector(&self, triangle: usize) -> DVec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a)
    }
}

struct Triangle {
    corners: [usize; 3],
    neighbors: [usize; 3],
    /// Points strictly above it that wait on no other triangle.
    waiting: Vec<usize>,
    removed: bool,
}

struct Builder<'a> {
    points: &'a [Vec3],
    triangles: Vec<Triangle>,
    /// For each triangle with points waiting: the bits of the greatest height, the triangle, and that point.
    queue: BinaryHeap<(u64, Reverse<usize>, usize)>,
}

impl<'a> Builder<'a> {
    fn from_tetrahedron(points: &'a [Vec3]) -> Option<Self> {
        if points.len() < 4 {
            return None;
        }
        let mut builder = Self { points, triangles: Vec::new(), queue: BinaryHeap::new() };
        let [a, mut b, mut c, d] = spanning_points(points);
        if builder.is_above([a, b, c], d) {
            (b, c) = (c, b);
        } else if !builder.is_above([a, c, b], d) {
            return None;
        }
        builder.push([a, b, c], [1, 2, 3]);
        builder.push([b, a, d], [0, 3, 2]);
        builder.push([c, b, d], [0, 1, 3]);
        builder.push([a, c, d], [0, 2, 1]);
        builder.share_out((0..points.len()).collect(), 0);
        Some(builder)
    }

    fn push(&mut self, corners: [usize; 3], neighbors: [usize; 3]) {
        self.triangles.push(Triangle { corners, neighbors, waiting: Vec::new(), removed: false });
    }

    fn is_above(&self, corners: [usize; 3], point: usize) -> bool {
        let at = |index: usize| {
            let Vec3 { x, y, z } = self.points[index];
            robust::Coord3D { x, y, z }
        };
        robust::orient3d(at(corners[0]), at(corners[1]), at(corners[2]), at(point)) < 0.0
    }

    /// Puts each point on a triangle from `first` on that it is above. The rest are inside for good.
    fn share_out(&mut self, mut points: Vec<usize>, first: usize) {
        for triangle in first..self.triangles.len() {
            let corners = self.triangles[triangle].corners;
            let waiting: Vec<usize> = points.extract_if(.., |point| self.is_above(corners, *point)).collect();
            let [a, b, c] = corners.map(|corner| self.points[corner].as_dvec3());
            let normal = (b - a).cross(c - a).normalize_or_zero();
            // Numbers that are not negative are ordered as their bits are.
            let height = |point: usize| normal.dot(self.points[point].as_dvec3() - a).abs().to_bits();
            if let Some((height, Reverse(point))) = waiting.iter().map(|&point| (height(point), Reverse(point))).max() {
                self.queue.push((height, Reverse(triangle), point));
            }
            self.triangles[triangle].waiting = waiting;
        }
    }

    fn add(&mut self, point: usize, seen: usize) {
        let mut orphans = Vec::new();
        // The sides of the hole, as (from, to, the triangle beyond).
        let mut outline = Vec::new();
        let mut pending = vec![seen];
        self.triangles[seen].removed = true;
        while let Some(triangle) = pending.pop() {
            orphans.extend(std::mem::take(&mut self.triangles[triangle].waiting));
            let Triangle { corners, neighbors, .. } = self.triangles[triangle];
            for (side, neighbor) in neighbors.into_iter().enumerate() {
                if self.triangles[neighbor].removed {
                    continue;
                }
                if self.is_above(self.triangles[neighbor].corners, point) {
                    self.triangles[neighbor].removed = true;
                    pending.push(neighbor);
                } else {
                    outline.push((corners[side], corners[(side + 1) % 3], neighbor));
                }
            }
        }

        outline.sort_unstable();
        let first = self.triangles.len();
        for &(from, to, beyond) in &outline {
            let side = self.triangles[beyond].corners.iter().position(|&corner| corner == to);
            let triangle = self.triangles.len();
            self.triangles[beyond].neighbors[side.expect("neighbours share a side")] = triangle;
            self.push([from, to, point], [beyond; 3]);
        }
        for (triangle, &(_, to, _)) in (first..).zip(&outline) {
            let next = first + outline.partition_point(|&(from, ..)| from < to);
            self.triangles[triangle].neighbors[1] = next;
            self.triangles[next].neighbors[2] = triangle;
        }
        self.share_out(orphans, first);
    }

    fn finish(self) -> (ExactHull, Vec<Vec3>) {
        let kept: Vec<usize> = (0..self.triangles.len()).filter(|&index| !self.triangles[index].removed).collect();
        let triangles = || kept.iter().map(|&index| &self.triangles[index]);
        let mut used: Vec<usize> = triangles().flat_map(|triangle| triangle.corners).collect();
        used.sort_unstable();
        used.dedup();
        let rank = |sorted: &[usize], index: usize| sorted.partition_point(|&other| other < index);
        let hull = ExactHull {
            vertices: used.iter().map(|&index| self.points[index]).collect(),
            triangles: triangles().map(|triangle| triangle.corners.map(|index| rank(&used, index))).collect(),
            neighbors: triangles().map(|triangle| triangle.neighbors.map(|index| rank(&kept, index))).collect(),
        };
        (hull, triangles().flat_map(|triangle| &triangle.waiting).map(|&index| self.points[index]).collect())
    }
}
