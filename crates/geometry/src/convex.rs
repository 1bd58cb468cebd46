//! The convex shapes that bodies are made of.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, Vec3};

use crate::tolerances::ROUND_SIDES;
use crate::{Hull, MassProperties, TriangleMesh};

/// A convex shape. The round ones are centred on the origin.
#[derive(Clone, Debug, PartialEq)]
pub enum Convex {
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// A cylinder along Y with half a ball on each end.
    Capsule {
        /// In metres.
        radius: f32,
        /// From tip to tip, so at least twice the radius.
        height: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// In metres.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// A convex polyhedron.
    Hull(Hull),
}

impl Convex {
    /// Of the true shape, not of its mesh.
    pub fn mass_properties(&self) -> MassProperties {
        match *self {
            Self::Sphere { radius } => round_mass(radius, 0.0, true),
            Self::Capsule { radius, height } => round_mass(radius, barrel_length(radius, height), true),
            Self::Cylinder { radius, height } => round_mass(radius, height, false),
            Self::Hull(ref hull) => hull.mass_properties(),
        }
    }

    /// A closed mesh with shared indices, whose vertices are on the surface.
    pub fn to_mesh(&self) -> TriangleMesh {
        match *self {
            Self::Sphere { radius } => capsule_mesh(radius, 0.0),
            Self::Capsule { radius, height } => capsule_mesh(radius, barrel_length(radius, height)),
            Self::Cylinder { radius, height } => {
                let (radius, top) = (f64::from(radius), 0.5 * f64::from(height));
                revolve(top, &[DVec2::new(radius, top), DVec2::new(radius, -top)])
            }
            Self::Hull(ref hull) => hull.to_mesh(),
        }
    }
}

fn barrel_length(radius: f32, height: f32) -> f32 {
    (height - 2.0 * radius).max(0.0)
}

/// A cylinder of this length, with or without half a ball on each end.
fn round_mass(radius: f32, length: f32, capped: bool) -> MassProperties {
    let (radius, length) = (f64::from(radius), f64::from(length));
    let square = radius * radius;
    let barrel = PI * square * length;
    let caps = if capped { 4.0 / 3.0 * PI * square * radius } else { 0.0 };
    let along = (0.5 * barrel + 0.4 * caps) * square;
    let across = barrel * (square / 4.0 + length * length / 12.0)
        + caps * (0.4 * square + length * length / 4.0 + 0.375 * length * radius);
    MassProperties {
        volume: (barrel + caps) as f32,
        center: Vec3::ZERO,
        inertia: glam::Mat3::from_diagonal(DVec3::new(across, along, across).as_vec3()),
    }
}

fn capsule_mesh(radius: f32, length: f32) -> TriangleMesh {
    let (radius, half) = (f64::from(radius), 0.5 * f64::from(length));
    let mut rings: Vec<DVec2> =
        (0..ROUND_SIDES / 4).rev().map(|ring| radius * on_circle(ring, ROUND_SIDES) + DVec2::new(0.0, half)).collect();
    // A ball has one equator, where a capsule has two.
    let lower = rings.iter().rev().skip(usize::from(half == 0.0));
    rings.extend(lower.map(|ring| DVec2::new(ring.x, -ring.y)).collect::<Vec<_>>());
    revolve(half + radius, &rings)
}

/// The cosine and sine of `step` out of `steps` of a full turn, exact on the axes.
pub(crate) fn on_circle(step: usize, steps: usize) -> DVec2 {
    let (sine, cosine) = libm::sincos(TAU * step as f64 / steps as f64);
    let point = DVec2::new(cosine, sine);
    if (4 * step).is_multiple_of(steps) { point.round() + 0.0 } else { point }
}

/// The surface round Y through rings of (radius, height), from the top down, closed by poles at ±`pole`.
fn revolve(pole: f64, rings: &[DVec2]) -> TriangleMesh {
    let mut positions = vec![Vec3::Y * pole as f32, Vec3::NEG_Y * pole as f32];
    for ring in rings {
        let circle = (0..ROUND_SIDES).map(|side| ring.x * on_circle(side, ROUND_SIDES));
        positions.extend(circle.map(|point| DVec3::new(point.x, ring.y, point.y).as_vec3()));
    }
    let at = |ring: usize, side: usize| (2 + ring * ROUND_SIDES + side % ROUND_SIDES) as u32;
    let last = rings.len() - 1;
    let mut triangles = Vec::new();
    for side in 0..ROUND_SIDES {
        triangles.push([0, at(0, side + 1), at(0, side)]);
        for ring in 0..last {
            triangles.push([at(ring, side), at(ring, side + 1), at(ring + 1, side + 1)]);
            triangles.push([at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)]);
        }
        triangles.push([1, at(last, side), at(last, side + 1)]);
    }
    TriangleMesh { positions, triangles }
}
