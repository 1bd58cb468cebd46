//! One convex piece of a shape, in the frame of the body's centre of mass and principal axes.

use glam::Vec3;
use kerf_geometry::{Aabb, Convex, Hull, Pose};
use kerf_lanes::Simd;

use super::polytope::Polytope;
use crate::tolerance::{OUTLINE_GAP, PRISM_SIDES};

/// All points within `radius` of a segment: a capsule, or a sphere when the ends are equal.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Round {
    pub fn transformed(&self, pose: &Pose) -> Self {
        Self { ends: self.ends.map(|end| pose.transform_point(end)), radius: self.radius }
    }
}

#[derive(Clone, Debug)]
pub struct Cylinder {
    /// Takes the Y axis to the cylinder's.
    pub pose: Pose,
    /// The capsule that shares its curved side.
    pub side: Round,
    /// Inscribed, and before `pose`.
    pub prism: Polytope,
}

impl Cylinder {
    pub fn axis(&self) -> Vec3 {
        self.pose.rotation * Vec3::Y
    }
}

#[derive(Clone, Debug)]
pub enum Geometry {
    Hull(Polytope),
    Round(Round),
    Cylinder(Cylinder),
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub geometry: Geometry,
    pub center: Vec3,
    /// The radii of the largest ball inside and the smallest around, both about `center`.
    pub inner_radius: f32,
    pub outer_radius: f32,
    pub bounds: Aabb,
}

impl Piece {
    pub fn new(convex: &Convex, pose: &Pose) -> Self {
        let along_y = |half: f32, radius| Round { ends: [Vec3::Y * -half, Vec3::Y * half], radius }.transformed(pose);
        let (geometry, center, inner_radius, outer_radius) = match *convex {
            Convex::Sphere { radius } => (Geometry::Round(along_y(0.0, radius)), pose.position, radius, radius),
            Convex::Capsule { radius, height } => {
                let half = (0.5 * height - radius).max(0.0);
                (Geometry::Round(along_y(half, radius)), pose.position, radius, half + radius)
            }
            Convex::Cylinder { radius, height } => {
                let half = 0.5 * height;
                let prism = Polytope::new(Hull::prism(radius, height, PRISM_SIDES));
                let cylinder = Cylinder { pose: *pose, side: along_y(half, radius), prism };
                (Geometry::Cylinder(cylinder), pose.position, radius.min(half), (radius * radius + half * half).sqrt())
            }
            Convex::Hull(ref hull) => {
                let polytope = Polytope::new(hull.transformed(pose));
                let (center, inner_radius) = (polytope.center, polytope.inner_radius);
                let outer_radius = farthest(polytope.hull.vertices(), center);
                (Geometry::Hull(polytope), center, inner_radius, outer_radius)
            }
        };
        let mut piece = Self { geometry, center, inner_radius, outer_radius, bounds: Aabb::EMPTY };
        let extents =
            |sign: f32| Vec3::from(Vec3::AXES.map(|axis| sign * piece.least_along(sign * axis, Simd::Scalar)));
        piece.bounds = Aabb { min: extents(1.0), max: extents(-1.0) };
        piece
    }

    /// The least of `direction · point` over the piece, for a unit `direction`.
    pub fn least_along(&self, direction: Vec3, simd: Simd) -> f32 {
        let lower_end = |round: &Round| direction.dot(round.ends[0]).min(direction.dot(round.ends[1]));
        match &self.geometry {
            Geometry::Hull(polytope) => polytope.lowest_vertex(direction, simd).1,
            Geometry::Round(round) => lower_end(round) - round.radius,
            Geometry::Cylinder(cylinder) => {
                lower_end(&cylinder.side) - cylinder.side.radius * direction.cross(cylinder.axis()).length()
            }
        }
    }

    /// How far it may stand out from the mesh that is made of it.
    pub fn bulge(&self) -> f32 {
        match &self.geometry {
            Geometry::Hull(_) => 0.0,
            Geometry::Round(round) | Geometry::Cylinder(Cylinder { side: round, .. }) => OUTLINE_GAP * round.radius,
        }
    }

    pub fn is_curved(&self) -> bool {
        !matches!(self.geometry, Geometry::Hull(_))
    }
}

pub fn farthest(points: &[Vec3], from: Vec3) -> f32 {
    points.iter().map(|point| point.distance_squared(from)).fold(0.0, f32::max).sqrt()
}
