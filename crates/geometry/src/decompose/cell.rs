//! Convex regions, made by clipping a box with planes.

use glam::DVec3;

use super::samples::area_vector;

/// The points where `normal · point ≤ offset`.
#[derive(Clone, Copy)]
pub struct HalfSpace {
    pub normal: DVec3,
    pub offset: f64,
}

impl HalfSpace {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// Positive outside.
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn opposite(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    pub fn shrunk(self, distance: f64) -> Self {
        Self { offset: self.offset - distance, ..self }
    }
}

/// A convex polyhedron, which may be empty.
pub struct Cell {
    pub corners: Vec<DVec3>,
    /// Loops of corners, counter-clockwise from outside.
    faces: Vec<Vec<usize>>,
}

impl Cell {
    pub fn cuboid(min: DVec3, max: DVec3) -> Self {
        let corner = |bits: usize| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
        let faces = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
        Self { corners: (0..8).map(corner).collect(), faces: faces.map(Vec::from).into() }
    }

    /// What is inside `side`. A new corner is named by its edge, so the faces always fit together.
    pub fn clipped(&self, side: HalfSpace) -> Self {
        let heights: Vec<f64> = self.corners.iter().map(|&corner| side.height(corner)).collect();
        let (mut corners, mut renumbered) = (Vec::new(), vec![0; heights.len()]);
        for kept in (0..heights.len()).filter(|&corner| heights[corner] <= 0.0) {
            renumbered[kept] = corners.len();
            corners.push(self.corners[kept]);
        }
        let (first_new, mut cut_edges) = (corners.len(), Vec::new());
        let mut crossing = |inner: usize, outer: usize| {
            let known = cut_edges.iter().position(|&edge| edge == (inner, outer));
            first_new
                + known.unwrap_or_else(|| {
                    let share = heights[inner] / (heights[inner] - heights[outer]);
                    corners.push(self.corners[inner].lerp(self.corners[outer], share));
                    cut_edges.push((inner, outer));
                    cut_edges.len() - 1
                })
        };

        let (mut faces, mut rim) = (Vec::new(), Vec::new());
        for face in &self.faces {
            let mut kept = Vec::new();
            for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
                match (heights[from] <= 0.0, heights[to] <= 0.0) {
                    (true, true) => kept.push(renumbered[from]),
                    (true, false) => kept.extend([renumbered[from], crossing(from, to)]),
                    (false, true) => kept.push(crossing(to, from)),
                    (false, false) => {}
                }
            }
            let sides = kept.iter().zip(kept.iter().cycle().skip(1));
            rim.extend(sides.filter(|&(from, to)| *from.min(to) >= first_new).map(|(&from, &to)| (to, from)));
            if !kept.is_empty() {
                faces.push(kept);
            }
        }
        while let Some((start, mut next)) = rim.pop() {
            let mut cap = vec![start];
            while let Some(side) = rim.iter().position(|&(from, _)| from == next) {
                cap.push(next);
                next = rim.swap_remove(side).1;
            }
            faces.push(cap);
        }
        Self { corners, faces }
    }

    pub fn face_count(&self) -> usize {
        self.faces.len()
    }

    pub fn volume(&self) -> f64 {
        let fans = self.faces.iter().flat_map(|face| face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]));
        let corners = fans.map(|triangle| triangle.map(|corner| self.corners[corner] - self.corners[0]));
        corners.map(|corners| area_vector(corners).dot(corners[0])).sum::<f64>() / 3.0
    }
}
