use glam::{DVec3, Vec3};
use kerf_geometry::{Convex, Hull, Random, Solid, repair};

use crate::job::Job;
use crate::shapes::*;

/// Strokes that go part of the way or right through, with long blades and short ones, and every fourth through a vertex.
fn saw_at_random(solid: &Solid, strokes: usize, steps: usize, seed: u64) {
    let (mut job, mut random) = (Job::beside_manifold(solid), Random::new(seed));
    let bounds = solid.surface.bounds();
    let size = f64::from(bounds.size().length());
    for stroke in 0..strokes {
        let vertex = solid.surface.positions[random.below(solid.surface.positions.len())];
        let through = if stroke % 4 == 3 { vertex } else { bounds.center() + random.in_box(0.3 * bounds.size()) };
        let rotation = random.rotation().as_dquat();
        let (along, forwards) = (rotation * DVec3::X * size, rotation * DVec3::Y * size);
        let (length, depth) = ([1.1, 0.15][random.below(2)], [1.1, 1.1, 0.03][random.below(3)]);
        let at = |depth: f64, slide: f64| {
            [-length, length].map(|end| through.as_dvec3() + along * (end + slide) + forwards * depth)
        };
        let kerf = size as f32 * [0.002, 0.01, 0.0005][random.below(3)];
        job.stroke(at(-1.1, 0.05), at(depth, 0.0), kerf, steps);
    }
}

#[test]
fn made_solids_agree_with_manifold() {
    let mut random = Random::new(1);
    let boulder: Vec<Vec3> = (0..30).map(|_| random.unit_vector() + 5.0).collect();
    let solids = [
        cuboid(1.0, 1.0, 1.0),
        cuboid(0.002, 0.001, 0.001),
        cuboid(60.0, 3.0, 10.0),
        Solid::from_convex(Convex::Hull(Hull::from_points(&boulder).unwrap())),
        concave(ring(0.35, 0.4)),
    ];
    for solid in &solids {
        (0..6).for_each(|seed| saw_at_random(solid, 6, 9, seed));
    }
}

fn public_mesh_agrees(name: &str) {
    let path = format!("{}/../../../shared/data/meshes/{name}", env!("CARGO_MANIFEST_DIR"));
    let mesh = kerf_formats::read_mesh(name, &std::fs::read(&path).expect(&path)).unwrap();
    saw_at_random(&concave(repair(&mesh).unwrap().mesh), 4, 6, 7);
}

#[test]
#[ignore = "needs ../shared/data"]
fn small_public_meshes_agree_with_manifold() {
    ["spot.obj", "bunny.ply", "torus.STL", "featuretype.STL", "Duck.glb"].into_iter().for_each(public_mesh_agrees);
}

#[test]
#[ignore = "needs ../shared/data"]
fn large_public_meshes_agree_with_manifold() {
    ["armadillo.obj", "mengerSponge3.glb"].into_iter().for_each(public_mesh_agrees);
}
