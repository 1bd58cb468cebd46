//! Shells to test with, and a check for crossed sheets that shares no code with their contacts.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use kerf_geometry::{Convex, Hull, Solid, TriangleMesh};
use kerf_rigid::{BodyId, Shape};

use crate::rig::*;

/// In metres, for any shell of more than 10 cm in radius.
pub const SKIN: f32 = 0.001;

pub fn cup(radius: f32, height: f32) -> Solid {
    Solid::convex_shell(Convex::Cylinder { radius, height }, &[Vec3::Y], 2.0).unwrap()
}

pub fn bowl(radius: f32) -> Solid {
    Solid::convex_shell(Convex::Sphere { radius }, &[Vec3::Y], 2.0).unwrap()
}

pub fn carton(size: Vec3, open: &[Vec3]) -> Solid {
    Solid::convex_shell(Convex::Hull(Hull::cuboid(size)), open, 2.0).unwrap()
}

/// As a mesh file would give it, with no outline.
pub fn shell_of(solid: &Solid) -> Solid {
    Solid::shell(&solid.surface, 2.0).unwrap()
}

pub fn sheet(size: f32, cells: u32) -> Solid {
    shell_of(&terrain(size, cells, |_, _| 0.0))
}

/// A tapered cup, 20 cm high and 20 cm across its rim, with its origin in its base. Its winding is mixed.
pub fn beaker(sides: u32, rings: u32) -> Solid {
    let mut mesh = TriangleMesh { positions: vec![Vec3::ZERO], triangles: Vec::new() };
    let vertex = |ring: u32, side: u32| 1 + ring * sides + side % sides;
    for ring in 0..=rings {
        let up = ring as f32 / rings as f32;
        for side in 0..sides {
            let (sine, cosine) = libm::sincosf(TAU * side as f32 / sides as f32);
            mesh.positions.push(vec3(cosine, 0.0, sine) * (0.06 + 0.04 * up) + Vec3::Y * 0.2 * up);
            let (here, next) = (vertex(ring, side), vertex(ring, side + 1));
            match ring {
                0 => mesh.triangles.push([0, here, next]),
                _ => mesh.triangles.extend([[here, next, next - sides], [here, here - sides, next - sides]]),
            }
        }
    }
    Solid::shell(&mesh, 2.0).unwrap()
}

/// A slab and a bare mesh, each with its top at y = 0.
pub fn floors() -> [Rig; 2] {
    let mut on_mesh = Rig::new();
    on_mesh.add_body(fixed(&terrain(20.0, 60, |_, _| 0.0), at(0.0, 0.0, 0.0)));
    [Rig::new().on_ground(), on_mesh]
}

/// Whether an edge of either body passes through a triangle of the other.
pub fn are_crossed(rig: &Rig, pair: [(BodyId, &Solid, &Shape); 2]) -> bool {
    [[pair[0], pair[1]], [pair[1], pair[0]]].into_iter().any(|[(body, solid, _), (other, _, shape)]| {
        let pose = rig.state(other).pose.inverse() * rig.state(body).pose;
        (0..solid.surface.triangles.len()).any(|triangle| {
            let [a, b, c] = solid.surface.corners(triangle).map(|corner| pose.transform_point(corner));
            [(a, b), (b, c), (c, a)].into_iter().any(|(from, to)| shape.cast_ray(from, to - from, 1.0).is_some())
        })
    })
}
