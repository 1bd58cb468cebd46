//! The keys of `shape.mesh` that take a file's coordinates to a body's.

use glam::{DMat3, DVec3, Vec3};
use kerf_geometry::{Aabb, Appearance, TriangleMesh};

use crate::text::Fields;

/// The values of `units`, in metres.
const UNITS: [(&str, f64); 5] = [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("in", 0.0254), ("ft", 0.3048)];

/// A point has `origin` taken from it, and is then turned and scaled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    origin: DVec3,
    turn: DMat3,
    scale: DVec3,
}

impl Placement {
    /// For a file whose triangles have these bounds.
    pub(super) fn read(fields: Fields, bounds: &Aabb) -> Option<Self> {
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        let per_axis = |key| fields.vector(key).or_else(|| Some(Vec3::splat(fields.number(key)? as f32)));
        let (_, unit) = UNITS.into_iter().find(|(name, _)| Some(*name) == fields.text("units"))?;
        let (turn, mut scale) = (upright(fields.text("up")?), per_axis("scale")?.as_dvec3() * unit);
        if fields.given("fit").is_some() {
            scale *= (per_axis("fit")?.as_dvec3() / ((turn * (max - min)).abs() * scale)).min_element();
        }
        let origin = if fields.flag("center")? { min.midpoint(max) } else { DVec3::ZERO };
        Some(Self { origin, turn, scale })
    }

    /// Whether the scene says nothing of the file's units.
    pub(super) fn assumes_metres(&self, fields: Fields) -> bool {
        self.scale == DVec3::ONE && fields.given("units").is_none() && fields.given("fit").is_none()
    }

    /// The same but for its size, which makes the longest side of `bounds` one; and how many times larger this is.
    pub(super) fn at_unit_size(&self, bounds: &Aabb) -> (Self, f32) {
        let proportions = self.scale / self.scale.max_element();
        let size = (self.turn * (bounds.max.as_dvec3() - bounds.min.as_dvec3())).abs();
        let longest = (size * proportions).max_element();
        (Self { scale: proportions / longest, ..*self }, (longest * self.scale.max_element()) as f32)
    }

    pub(super) fn point(&self, point: Vec3) -> Vec3 {
        (self.turn * (point.as_dvec3() - self.origin) * self.scale).as_vec3()
    }

    pub(super) fn mesh(&self, mesh: &TriangleMesh) -> TriangleMesh {
        let positions = mesh.positions.iter().map(|&position| self.point(position)).collect();
        TriangleMesh { positions, triangles: mesh.triangles.clone() }
    }

    pub(super) fn appearance(&self, appearance: &Appearance) -> Appearance {
        appearance.transformed((DMat3::from_diagonal(self.scale / self.scale.max_element()) * self.turn).as_mat3())
    }
}

/// The shortest turn that takes the axis named `up` to +Y.
fn upright(up: &str) -> DMat3 {
    let [x, y, z] = DVec3::AXES;
    match up {
        "z" => DMat3::from_cols(x, -z, y),
        "-z" => DMat3::from_cols(x, z, -y),
        "x" => DMat3::from_cols(y, -x, z),
        "-x" => DMat3::from_cols(-y, x, z),
        "-y" => DMat3::from_cols(x, -y, -z),
        _ => DMat3::IDENTITY,
    }
}
