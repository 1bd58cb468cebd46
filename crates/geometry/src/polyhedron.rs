//! Convex polyhedra in `f64`, made by clipping with planes. Unlike a [`Hull`], one may be empty or a mere sliver.

use glam::DVec3;

use crate::triangle::area_vector;
use crate::{Hull, Plane, TriangleMesh};

/// The points where `normal · point ≤ offset`.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace {
    /// Of unit length.
    pub normal: DVec3,
    /// How far the plane is from the origin, along the normal.
    pub offset: f64,
}

impl HalfSpace {
    /// With `point` on its plane.
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// Positive outside.
    #[inline]
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The other side of the same plane.
    pub fn opposite(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// With its plane moved inwards.
    pub fn shrunk(self, distance: f64) -> Self {
        Self { offset: self.offset - distance, ..self }
    }
}

impl From<&Plane> for HalfSpace {
    fn from(plane: &Plane) -> Self {
        Self { normal: plane.normal.as_dvec3(), offset: plane.offset.into() }
    }
}

/// A convex polyhedron, which may be empty.
#[derive(Clone, Debug, Default)]
pub struct Polyhedron {
    /// Its vertices.
    pub corners: Vec<DVec3>,
    /// The loops of all faces, end to end, each counter-clockwise from outside.
    loops: Vec<u32>,
    loop_ends: Vec<u32>,
}

impl Polyhedron {
    fn new(corners: Vec<DVec3>, faces: impl Iterator<Item = impl IntoIterator<Item = u32>>) -> Self {
        let mut polyhedron = Self { corners, ..Self::default() };
        for face in faces {
            polyhedron.loops.extend(face);
            polyhedron.end_face();
        }
        polyhedron
    }

    /// A box between two corners.
    pub fn cuboid(min: DVec3, max: DVec3) -> Self {
        let corner = |bits: usize| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
        let faces = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
        Self::new((0..8).map(corner).collect(), faces.into_iter())
    }

    /// The same shape as `hull`.
    pub fn from_hull(hull: &Hull) -> Self {
        let faces = (0..hull.planes().len()).map(|face| hull.face(face).iter().map(|&corner| u32::from(corner)));
        Self::new(hull.vertices().iter().map(|vertex| vertex.as_dvec3()).collect(), faces)
    }

    /// The same shape as a mesh that is closed and convex.
    pub fn from_convex_mesh(mesh: &TriangleMesh) -> Self {
        Self::new(mesh.positions.iter().map(|position| position.as_dvec3()).collect(), mesh.triangles.iter().copied())
    }

    fn end_face(&mut self) {
        if self.loop_ends.last().copied().unwrap_or(0) < self.loops.len() as u32 {
            self.loop_ends.push(self.loops.len() as u32);
        }
    }

    fn faces(&self) -> impl Iterator<Item = &[u32]> {
        let mut start = 0;
        self.loop_ends.iter().map(move |&end| &self.loops[std::mem::replace(&mut start, end) as usize..end as usize])
    }

    /// What is inside `side`. A new corner is named by its edge, so the faces always fit together.
    pub fn clipped(&self, side: HalfSpace) -> Self {
        let heights: Vec<f64> = self.corners.iter().map(|&corner| side.height(corner)).collect();
        let mut corners = Vec::with_capacity(heights.len() + 8);
        let mut renumbered = vec![0; heights.len()];
        for kept in (0..heights.len()).filter(|&corner| heights[corner] <= 0.0) {
            renumbered[kept] = corners.len() as u32;
            corners.push(self.corners[kept]);
        }
        let (first_new, mut cut_edges) = (corners.len() as u32, Vec::with_capacity(16));
        let mut crossing = |inner: usize, outer: usize| {
            let known = cut_edges.iter().position(|&edge| edge == (inner, outer));
            let index = known.unwrap_or_else(|| {
                let share = heights[inner] / (heights[inner] - heights[outer]);
                corners.push(self.corners[inner].lerp(self.corners[outer], share));
                cut_edges.push((inner, outer));
                cut_edges.len() - 1
            });
            first_new + index as u32
        };

        let (loops, loop_ends) = (Vec::with_capacity(self.loops.len() + 32), Vec::with_capacity(self.face_count() + 1));
        let (mut clipped, mut rim) = (Self { corners: Vec::new(), loops, loop_ends }, Vec::with_capacity(16));
        for face in self.faces() {
            let start = clipped.loops.len();
            for (from, to) in sides(face).map(|(from, to)| (from as usize, to as usize)) {
                match (heights[from] <= 0.0, heights[to] <= 0.0) {
                    (true, true) => clipped.loops.push(renumbered[from]),
                    (true, false) => clipped.loops.extend([renumbered[from], crossing(from, to)]),
                    (false, true) => clipped.loops.push(crossing(to, from)),
                    (false, false) => {}
                }
            }
            let on_plane = sides(&clipped.loops[start..]).filter(|&(from, to)| from.min(to) >= first_new);
            rim.extend(on_plane.map(|(from, to)| (to, from)));
            clipped.end_face();
        }
        while let Some((start, mut next)) = rim.pop() {
            clipped.loops.push(start);
            while let Some(side) = rim.iter().position(|&(from, _)| from == next) {
                clipped.loops.push(next);
                next = rim.swap_remove(side).1;
            }
            clipped.end_face();
        }
        Self { corners, ..clipped }
    }

    /// What is inside every one of `sides`, or `None` if nothing is.
    pub fn within(&self, sides: &[HalfSpace]) -> Option<Self> {
        if sides.iter().any(|side| self.corners.iter().all(|&corner| side.height(corner) >= 0.0)) {
            return None;
        }
        let mut rest: Option<Self> = None;
        for &side in sides {
            let current = rest.as_ref().unwrap_or(self);
            if current.corners.iter().any(|&corner| side.height(corner) > 0.0) {
                rest = Some(current.clipped(side));
            }
        }
        Some(rest.unwrap_or_else(|| self.clone())).filter(|rest| !rest.corners.is_empty())
    }

    /// The mean of its corners.
    pub fn middle(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    /// How many faces it has.
    pub fn face_count(&self) -> usize {
        self.loop_ends.len()
    }

    /// The plane of each face that has some area.
    pub fn sides(&self) -> Vec<HalfSpace> {
        let side = |face: &[u32]| {
            let at = |corner: u32| self.corners[corner as usize];
            let area: DVec3 = face[1..].windows(2).map(|pair| area_vector([face[0], pair[0], pair[1]].map(at))).sum();
            Some(HalfSpace::through(at(face[0]), area.try_normalize()?))
        };
        self.faces().filter_map(side).collect()
    }

    /// Its surface, counter-clockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let fans = self.faces().flat_map(|face| face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]));
        fans.map(|triangle| triangle.map(|corner| self.corners[corner as usize]))
    }

    /// In m³.
    pub fn volume(&self) -> f64 {
        let from_first = self.triangles().map(|corners| corners.map(|corner| corner - self.corners[0]));
        from_first.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0
    }
}

fn sides(face: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    (0..face.len()).map(|corner| (face[corner], face[if corner + 1 == face.len() { 0 } else { corner + 1 }]))
}
