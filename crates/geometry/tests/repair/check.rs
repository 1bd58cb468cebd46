//! What must hold of every repaired mesh, worked out the slow way.

use std::collections::BTreeMap;

use glam::Vec3;
use kerf_geometry::{Random, Repaired, TriangleMesh, repair};

use crate::shapes::{moved, shuffled};

pub fn for_seeds(count: u64, mut test: impl FnMut(&mut Random)) {
    for seed in 0..count {
        println!("seed {seed}");
        test(&mut Random::new(seed));
    }
}

/// Each edge is run once each way, and the triangles at each vertex are one fan.
#[track_caller]
pub fn assert_manifold(mesh: &TriangleMesh) {
    let mut apex_of = BTreeMap::new();
    let mut fans = vec![Vec::new(); mesh.positions.len()];
    for [a, b, c] in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        assert!(a != b && apex_of.insert((a, b), c).is_none(), "edge {a} {b} repeats");
        fans[a as usize].push(b);
    }
    for (vertex, fan) in (0..).zip(fans) {
        let round = std::iter::successors(Some(fan[0]), |&at| Some(apex_of[&(vertex, at)]).filter(|&to| to != fan[0]));
        assert_eq!(round.count(), fan.len(), "vertex {vertex} is pinched");
    }
}

/// Repairs `mesh`, which must give a manifold whose triangles are where their sources say.
#[track_caller]
pub fn checked(mesh: &TriangleMesh) -> Repaired {
    let repaired = repair(mesh).unwrap();
    assert_manifold(&repaired.mesh);
    assert_eq!(repaired.sources.len(), repaired.mesh.triangles.len());
    let slack = 2e-3 * mesh.bounds().size().length();
    for (triangle, source) in repaired.sources.iter().enumerate().filter_map(|(at, source)| Some((at, (*source)?))) {
        let [a, b, c] = mesh.corners(source.triangle as usize);
        for (corner, weights) in repaired.mesh.corners(triangle).into_iter().zip(source.corners) {
            assert!(corner.distance(a * weights.x + b * weights.y + c * weights.z) < slack);
        }
    }
    repaired
}

/// Repair must give `volume` within a share `within`, and say `words`: as the mesh is, and at another size and pose.
#[track_caller]
pub fn assert_repaired(mesh: TriangleMesh, volume: f32, within: f32, words: &str, random: &mut Random) -> Repaired {
    let mesh = shuffled(mesh, random);
    let (scale, turn, shift) =
        (10_f32.powf(random.range(-3.0, 3.0)), random.rotation(), random.in_box(Vec3::splat(5.0)));
    let placed = moved(mesh.clone(), |point| (turn * point + shift) * scale);
    let [_, plain] = [(placed, scale), (mesh, 1.0)].map(|(mesh, scale)| {
        let repaired = checked(&mesh);
        let found = repaired.mesh.signed_volume() as f32 / scale.powi(3);
        assert!((found / volume - 1.0).abs() < within, "{found} for {volume} at {scale}: {:?}", repaired.repairs);
        assert!(repaired.repairs.join("; ").contains(words), "no `{words}` in {:?}", repaired.repairs);
        repaired
    });
    plain
}
