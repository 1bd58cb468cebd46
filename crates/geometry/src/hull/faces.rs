//! Joins the coplanar triangles of an exact hull into convex polygons.
//!
//! A face starts as the largest free triangle, and takes in a neighbour whenever that adds one corner and leaves it
//! flat and convex. So a face is valid at every stage, and a triangle that fits nowhere is a face by itself. A face's
//! normal is the sum of its triangles' area vectors: a positive mix of supporting planes, which no vertex of the hull
//! can be in front of by more than the face's own roughness.

use glam::DVec3;

use super::exact::ExactHull;
use crate::tolerances::MERGE_COSINE;

/// The loop of each face, counter-clockwise from outside.
pub fn merge_triangles(hull: &ExactHull, tolerance: f64) -> Vec<Vec<usize>> {
    let areas: Vec<DVec3> = (0..hull.triangles.len()).map(|triangle| hull.area_vector(triangle)).collect();
    let mut largest_first: Vec<usize> = (0..areas.len()).collect();
    largest_first.sort_by(|&a, &b| areas[b].length_squared().total_cmp(&areas[a].length_squared()));

    // The edges left at each vertex. With fewer than three it would be a mere kink in an edge.
    let mut degrees = vec![0; hull.vertices.len()];
    hull.triangles.as_flattened().iter().for_each(|&vertex| degrees[vertex] += 1);
    let mut taken = vec![false; areas.len()];
    let mut loops = Vec::new();
    for seed in largest_first {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let mut face =
            Face { corners: hull.triangles[seed].into(), beyond: hull.neighbors[seed].into(), area: areas[seed] };
        let mut side = 0;
        while side < face.corners.len() {
            let triangle = face.beyond[side];
            let ends = [side, (side + 1) % face.corners.len()].map(|corner| face.corners[corner]);
            if !taken[triangle] && ends.iter().all(|&end| degrees[end] > 3) && face.take_in(hull, side, tolerance) {
                taken[triangle] = true;
                ends.iter().for_each(|&end| degrees[end] -= 1);
            } else {
                side += 1;
            }
        }
        loops.push(face.corners);
    }
    loops
}

struct Face {
    corners: Vec<usize>,
    /// The triangle across the side that starts at each corner.
    beyond: Vec<usize>,
    area: DVec3,
}

impl Face {
    /// Adds the triangle across `side` if it fits.
    fn take_in(&mut self, hull: &ExactHull, side: usize, tolerance: f64) -> bool {
        let triangle = self.beyond[side];
        let added = hull.area_vector(triangle);
        if added.dot(self.area) <= MERGE_COSINE * added.length() * self.area.length() {
            return false;
        }
        let shared = hull.triangles[triangle].iter().position(|&corner| corner == self.corners[side]);
        let shared = shared.expect("neighbours share a side");
        let apex = (shared + 1) % 3;
        // Most neighbours are plainly out of the plane.
        let [base, top] = [shared, apex].map(|corner| hull.vertices[hull.triangles[triangle][corner]].as_dvec3());
        let normal = (self.area + added).normalize();
        if normal.dot(top - base).abs() > 2.0 * tolerance || self.corners.contains(&hull.triangles[triangle][apex]) {
            return false;
        }

        self.corners.insert(side + 1, hull.triangles[triangle][apex]);
        let points: Vec<DVec3> = self.corners.iter().map(|&corner| hull.vertices[corner].as_dvec3()).collect();
        if !is_flat_and_convex(&points, normal, tolerance) {
            self.corners.remove(side + 1);
            return false;
        }
        self.beyond[side] = hull.neighbors[triangle][shared];
        self.beyond.insert(side + 1, hull.neighbors[triangle][apex]);
        self.area += added;
        true
    }
}

fn is_flat_and_convex(points: &[DVec3], normal: DVec3, tolerance: f64) -> bool {
    let heights = points.iter().map(|&point| normal.dot(point - points[0]));
    let (low, high) = heights.fold((0.0_f64, 0.0_f64), |(low, high), height| (low.min(height), high.max(height)));
    let turns_left = |corner: usize| {
        let [a, b, c] = [0, 1, 2].map(|step| points[(corner + step) % points.len()]);
        (b - a).cross(c - b).dot(normal) > 0.0
    };
    high - low <= tolerance && (0..points.len()).all(turns_left)
}
