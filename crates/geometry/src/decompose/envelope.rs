//! The convex hull of a piece, in the rough form that is measured and merged many times before one is kept.

use glam::{DVec3, Vec3};

use crate::hull::ExactHull;
use crate::tolerances::ENVELOPE_VERTICES;
use crate::{Aabb, HalfSpace};

pub struct Envelope {
    hull: ExactHull,
    /// Points just outside `hull`, which had no room for them.
    left_out: Vec<Vec3>,
    /// One for each triangle.
    pub sides: Vec<HalfSpace>,
    pub bounds: Aabb,
    pub volume: f64,
}

impl Envelope {
    /// `None` if the points span no volume.
    pub fn new(points: &[Vec3]) -> Option<Self> {
        let (hull, left_out) = ExactHull::capped(points, ENVELOPE_VERTICES)?;
        let (mut sides, mut volume, apex) = (Vec::new(), 0.0, hull.vertices[0].as_dvec3());
        for triangle in 0..hull.triangles.len() {
            let (area, [corner, ..]) = (hull.area_vector(triangle), hull.corners(triangle));
            volume += area.dot(corner - apex) / 6.0;
            sides.push(HalfSpace::through(corner, area.normalize_or_zero()));
        }
        let bounds = Aabb::from_points(hull.vertices.iter().chain(&left_out).copied());
        Some(Self { hull, left_out, sides, bounds, volume })
    }

    /// The hull of both hulls' vertices, which is quick, and good enough to measure.
    pub fn round_both(&self, other: &Self) -> Option<Self> {
        Self::new(&[self.vertices(), other.vertices()].concat())
    }

    /// Takes on what those that it replaces had left out.
    pub fn inherit(&mut self, replaced: [Self; 2]) {
        for other in replaced {
            self.bounds = self.bounds.union(&other.bounds);
            self.left_out.extend(other.left_out);
        }
    }

    pub fn vertices(&self) -> &[Vec3] {
        &self.hull.vertices
    }

    /// Points whose hull holds the whole piece.
    pub fn points(&self) -> Vec<Vec3> {
        [self.vertices(), &self.left_out].concat()
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        (0..self.hull.triangles.len()).map(|triangle| self.hull.corners(triangle))
    }

    /// A plane along each edge that is sharper than a right angle, square to the middle of its faces.
    pub fn bevels(&self) -> impl Iterator<Item = HalfSpace> {
        let edges = (0..self.sides.len()).flat_map(|triangle| (0..3).map(move |corner| (triangle, corner)));
        edges.filter_map(|(triangle, corner)| {
            let beyond = self.hull.neighbors[triangle][corner];
            let (first, second) = (self.sides[triangle].normal, self.sides[beyond].normal);
            let normal = (first + second).try_normalize().filter(|_| triangle < beyond && first.dot(second) < 0.0)?;
            Some(HalfSpace::through(self.hull.corners(triangle)[corner], normal))
        })
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.bounds.contains(&Aabb { min: point.as_vec3(), max: point.as_vec3() })
            && self.sides.iter().all(|side| side.height(point) <= 0.0)
    }
}
