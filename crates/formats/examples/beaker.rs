//! Prints the mesh of the scene `cups`, in metres: a tapered cup of no thickness that stands on y = 0.
//!
//! `cargo run -p kerf-formats --example beaker > scenes/meshes/beaker.obj`

use std::f64::consts::TAU;
use std::io;

use glam::{DVec2, DVec3, Vec3};
use kerf_geometry::{Pose, TriangleMesh};

const SECTORS: u32 = 32;

/// The radius and height of its foot and its rim, in millimetres.
const PROFILE: [(f64, f64); 2] = [(28.0, 0.0), (45.0, 110.0)];

/// Open at the top.
pub fn beaker() -> TriangleMesh {
    let mut mesh = TriangleMesh { positions: vec![Vec3::ZERO], triangles: Vec::new() };
    for sector in 0..SECTORS {
        let turn = DVec2::from_angle(TAU * f64::from(sector) / f64::from(SECTORS));
        let points = PROFILE.map(|(radius, height)| DVec3::new(radius * turn.x, height, radius * turn.y));
        mesh.positions.extend(points.map(|point| ((point * 1e3).round() / 1e6 + 0.0).as_vec3()));
        let [foot, next] = [sector, (sector + 1) % SECTORS].map(|sector| 1 + 2 * sector);
        mesh.triangles.extend([[0, foot, next], [foot, foot + 1, next + 1], [foot, next + 1, next]]);
    }
    mesh
}

fn main() -> io::Result<()> {
    kerf_formats::write_obj(io::stdout().lock(), "beaker", &beaker(), &Pose::IDENTITY)
}
