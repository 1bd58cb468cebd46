//! The triangulated convex hull, by Quickhull (Barber, Dobkin and Huhdanpaa).
//!
//! Each point waits on one triangle that it is strictly above. Adding it removes every triangle that it sees and
//! joins it to their outline. Departures: "above" is Shewchuk's exact predicate, so there is no tolerance and no
//! repair; and the farthest point of all goes next, so stopping early leaves a good approximation. Coplanar
//! triangles stay apart, and a vertex may lie on an edge or in a face.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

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
        Self::within(points, limit, 0.0)
    }

    /// The same, but a point counts as inside unless it is more than `slack` above a triangle.
    pub fn within(points: &[Vec3], limit: usize, slack: f64) -> Option<(Self, Vec<Vec3>)> {
        let mut builder = Builder::from_tetrahedron(points, slack)?;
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
    /// Where [`Builder::waiting`] has the points strictly above it that wait on no other triangle.
    waiting: Range<usize>,
    removed: bool,
}

struct Builder<'a> {
    points: &'a [Vec3],
    slack: f64,
    triangles: Vec<Triangle>,
    waiting: Vec<usize>,
    /// Scratch: points with no triangle to wait on, and the sides of a hole as (from, to, the triangle beyond).
    orphans: Vec<usize>,
    outline: Vec<(usize, usize, usize)>,
    /// For each triangle with points waiting: the bits of the greatest height, the triangle, and that point.
    queue: BinaryHeap<(u64, Reverse<usize>, usize)>,
}

impl<'a> Builder<'a> {
    fn from_tetrahedron(points: &'a [Vec3], slack: f64) -> Option<Self> {
        if points.len() < 4 {
            return None;
        }
        let (triangles, waiting) = (Vec::with_capacity(128), Vec::with_capacity(4 * points.len()));
        let (orphans, outline, queue) =
            ((0..points.len()).collect(), Vec::with_capacity(16), BinaryHeap::with_capacity(64));
        let mut builder = Self { points, slack, triangles, waiting, orphans, outline, queue };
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
        builder.share_out(0);
        Some(builder)
    }

    fn push(&mut self, corners: [usize; 3], neighbors: [usize; 3]) {
        self.triangles.push(Triangle { corners, neighbors, waiting: 0..0, removed: false });
    }

    fn is_above(&self, corners: [usize; 3], point: usize) -> bool {
        let at = |index: usize| {
            let Vec3 { x, y, z } = self.points[index];
            robust::Coord3D { x, y, z }
        };
        robust::orient3d(at(corners[0]), at(corners[1]), at(corners[2]), at(point)) < 0.0
    }

    /// Puts each orphan on a triangle from `first` on that it is above. The rest are inside for good.
    fn share_out(&mut self, first: usize) {
        let mut orphans = std::mem::take(&mut self.orphans);
        let mut waiting = std::mem::take(&mut self.waiting);
        for triangle in first..self.triangles.len() {
            if orphans.is_empty() {
                break;
            }
            let corners = self.triangles[triangle].corners;
            let [a, b, c] = corners.map(|corner| self.points[corner].as_dvec3());
            let (normal, start, mut farthest) = ((b - a).cross(c - a).normalize_or_zero(), waiting.len(), None);
            orphans.retain(|&point| {
                let height = normal.dot(self.points[point].as_dvec3() - a);
                let is_above = if self.slack > 0.0 { height > self.slack } else { self.is_above(corners, point) };
                if is_above {
                    waiting.push(point);
                    // Numbers that are not negative are ordered as their bits are.
                    farthest = farthest.max(Some((height.abs().to_bits(), Reverse(point))));
                }
                !is_above
            });
            self.queue.extend(farthest.map(|(height, Reverse(point))| (height, Reverse(triangle), point)));
            self.triangles[triangle].waiting = start..waiting.len();
        }
        orphans.clear();
        (self.orphans, self.waiting) = (orphans, waiting);
    }

    fn add(&mut self, point: usize, seen: usize) {
        let (mut outline, mut pending) = (std::mem::take(&mut self.outline), Vec::with_capacity(16));
        outline.clear();
        pending.push(seen);
        self.triangles[seen].removed = true;
        while let Some(triangle) = pending.pop() {
            self.orphans.extend(&self.waiting[self.triangles[triangle].waiting.clone()]);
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
        self.outline = outline;
        self.share_out(first);
    }

    fn finish(self) -> (ExactHull, Vec<Vec3>) {
        let triangles = || self.triangles.iter().filter(|triangle| !triangle.removed);
        let mut is_used = vec![false; self.points.len()];
        triangles().flat_map(|triangle| triangle.corners).for_each(|point| is_used[point] = true);
        let vertex_of = ranks(is_used.iter().copied());
        let triangle_of = ranks(self.triangles.iter().map(|triangle| !triangle.removed));
        let hull = ExactHull {
            vertices: self
                .points
                .iter()
                .zip(is_used)
                .filter_map(|(&point, is_used)| is_used.then_some(point))
                .collect(),
            triangles: triangles().map(|triangle| triangle.corners.map(|point| vertex_of[point])).collect(),
            neighbors: triangles().map(|triangle| triangle.neighbors.map(|other| triangle_of[other])).collect(),
        };
        let left_out = triangles().flat_map(|triangle| &self.waiting[triangle.waiting.clone()]);
        (hull, left_out.map(|&point| self.points[point]).collect())
    }
}

/// For each item, how many before it are kept.
fn ranks(is_kept: impl Iterator<Item = bool>) -> Vec<usize> {
    let mut count = 0;
    let rank = |is_kept: bool| {
        count += usize::from(is_kept);
        count - usize::from(is_kept)
    };
    is_kept.map(rank).collect()
}
