//! Public meshes after repair, against trimesh's volumes, their published genus, and solid angles.

use std::collections::BTreeSet;

use glam::Vec3;
use kerf_formats::read_mesh;
use kerf_geometry::{Random, Repaired, TriangleMesh, repair};

fn read_and_repair(name: &str) -> (TriangleMesh, Repaired) {
    let path = format!("{}/../../../shared/data/meshes/{name}", env!("CARGO_MANIFEST_DIR"));
    let mesh = read_mesh(name, &std::fs::read(&path).expect(&path)).unwrap();
    let repaired = repair(&mesh).unwrap();
    let triangles = &repaired.mesh.triangles;
    let sides: BTreeSet<_> = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert!(sides.len() == 3 * triangles.len() && repaired.mesh.is_closed(), "{name}");
    (mesh, repaired)
}

fn genus(solid: &Repaired) -> usize {
    (2 * solid.parts + solid.mesh.triangles.len() / 2 - solid.mesh.positions.len()) / 2
}

/// The solid angle that the mesh fills, in whole spheres. It is near 1 inside even an open mesh.
fn winding_number(mesh: &TriangleMesh, point: Vec3) -> f64 {
    let half_angle = |triangle| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| (corner.as_dvec3() - point.as_dvec3()).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    (0..mesh.triangles.len()).map(half_angle).sum::<f64>() / std::f64::consts::TAU
}

#[test]
#[ignore = "needs ../shared/data"]
fn closed_meshes_keep_their_triangles_volume_and_genus() {
    for (name, triangles, volume, handles, repairs) in [
        ("spot.obj", 5_856, 0.718258788, 0, 0),
        ("armadillo.obj", 86_482, 0.0686186938, 0, 0),
        ("bunny.ply", 5_002, 0.123008032, 0, 0),
        ("torus.STL", 8_700, 4.91754732, 1, 0),
        ("featuretype.STL", 3_476, 11.6277334, 9, 1),
        ("mengerSponge3.glb", 21_598, 0.406442101, 1_409, 0),
        ("Duck.glb", 4_212, 1.19579918, 0, 0),
    ] {
        let (_, solid) = read_and_repair(name);
        assert_eq!(
            (solid.mesh.triangles.len(), genus(&solid), solid.repairs.len()),
            (triangles, handles, repairs),
            "{name}"
        );
        assert!((solid.mesh.signed_volume() / volume - 1.0).abs() < 1e-6, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn open_meshes_hold_what_their_triangles_surround_and_hold_it_once() {
    for (name, triangles, points) in
        [("stanford-bunny.obj", 69_451, 100), ("CesiumMilkTruck.glb", 3_624, 600), ("pirate.obj", 5_010, 1_500)]
    {
        let (mesh, solid) = read_and_repair(name);
        assert_eq!(mesh.triangles.len(), triangles, "{name}");
        let (bounds, mut random) = (mesh.bounds(), Random::new(1));
        let (mut inside, mut disputed) = (0, 0);
        for _ in 0..points {
            let point = bounds.center() + random.in_box(bounds.size() / 2.0);
            let (before, after) = (winding_number(&mesh, point), winding_number(&solid.mesh, point));
            assert!(after.abs().min((after - 1.0).abs()) < 1e-6, "{name}: {after} at {point}");
            inside += usize::from(after > 0.5);
            // In the mouth of a wide opening, such as the hem of a coat, it is near ½ and says neither.
            disputed += usize::from(if after > 0.5 { before.abs() < 0.25 } else { before.abs() > 0.75 });
        }
        assert!(inside > points / 20 && disputed <= inside / 25, "{name}: {disputed} of {inside}");
    }
    assert_eq!(genus(&read_and_repair("stanford-bunny.obj").1), 0);
}
