//! Prints `scenes/meshes/bowl.obj`: a closed, fluted bowl of radius 1 and height 0.5 that stands on y = 0.
//!
//! `cargo run -p kerf-formats --example bowl > scenes/meshes/bowl.obj`

use std::f64::consts::TAU;

use glam::DVec3;
use kerf_geometry::{Pose, TriangleMesh};

const SECTORS: u32 = 60;
const FLUTES: f64 = 10.0;

/// The radius and height of each ring, from the middle of the inside, over the rim, to the edge of the foot.
fn profile() -> Vec<(f64, f64)> {
    let inside = (1..=12).map(|ring| f64::from(ring) / 12.0).map(|t| (0.94 * t, 0.04 + 0.44 * t * t * t));
    let rim = [(0.96, 0.5), (0.99, 0.495), (1.0, 0.47)];
    let outside =
        (3..8).rev().map(|ring| f64::from(ring) / 8.0).map(|t| (t, 0.47 * (t * t * t - 0.375 * 0.375 * 0.375)));
    inside.chain(rim).chain(outside).collect()
}

/// The bowl.
pub fn bowl() -> TriangleMesh {
    let rings = profile();
    let mut points = Vec::new();
    for &(radius, height) in &rings {
        for sector in 0..SECTORS {
            let angle = TAU * f64::from(sector) / f64::from(SECTORS);
            let fluted = radius * (1.0 - 0.02 * radius * radius * (1.0 - (FLUTES * angle).cos()));
            points.push(DVec3::new(fluted * angle.cos(), height, fluted * angle.sin()));
        }
    }
    let (inner_middle, last_ring) = (points.len() as u32, rings.len() as u32 - 1);
    points.extend([DVec3::Y * 0.04, DVec3::ZERO]);

    let at = |ring: u32, sector: u32| ring * SECTORS + sector % SECTORS;
    let mut triangles = Vec::new();
    for sector in 0..SECTORS {
        triangles.push([inner_middle, at(0, sector + 1), at(0, sector)]);
        for ring in 0..last_ring {
            triangles.push([at(ring, sector), at(ring, sector + 1), at(ring + 1, sector + 1)]);
            triangles.push([at(ring, sector), at(ring + 1, sector + 1), at(ring + 1, sector)]);
        }
        triangles.push([inner_middle + 1, at(last_ring, sector), at(last_ring, sector + 1)]);
    }
    // Five decimals keep the file small.
    let positions = points.into_iter().map(|point| ((point * 1e5).round() / 1e5 + 0.0).as_vec3()).collect();
    TriangleMesh { positions, triangles }
}

fn main() -> std::io::Result<()> {
    kerf_formats::write_obj(std::io::stdout().lock(), "bowl", &bowl(), &Pose::IDENTITY)
}
