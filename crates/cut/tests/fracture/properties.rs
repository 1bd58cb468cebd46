use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use kerf_cut::{Blow, Piece, fracture};
use kerf_geometry::{Aabb, Convex, Corner, Polyhedron, Pose, Random, Solid, rotation_from_degrees};

use crate::checks::*;
use crate::shapes::*;

#[test]
fn pieces_are_closed_and_fill_their_parent() {
    let mut random = Random::new(1);
    for solid in assorted(&mut random) {
        for pieces in [2, 5, 20, 20, 20, 60, 200] {
            let fragments = checked_fracture(&solid, &random_blow(&solid, pieces, &mut random));
            // The mesh of a round shape grows to its true volume.
            if solid.parts.iter().all(|part| matches!(part.convex, Convex::Hull(_))) {
                assert_partition(&solid, &fragments, 40, &mut random);
            }
        }
    }
}

#[test]
fn five_generations_keep_the_volume() {
    let mut random = Random::new(2);
    for solid in assorted(&mut random) {
        let volume = volume_after_generations(&solid, 5, 12, &mut random);
        assert!((volume / f64::from(solid.mass.volume) - 1.0).abs() < 1e-5, "{volume} for {:?}", solid.mass);
    }
}

#[test]
fn cut_faces_do_not_fold_over() {
    // Folded triangles would cancel in the volume, so this compares areas. A flat cap's is the size of its vector area.
    let (mut random, solid) = (Random::new(3), concave(ring(0.45, 0.5)));
    for seed in 0..20 {
        for Piece { solid, .. } in checked_fracture(&solid, &blow(random.unit_vector(), 12, seed)).pieces {
            let count = solid.surface.triangles.len();
            let vectors: Vec<Vec3> = (count - solid.appearance.inside..count)
                .map(|triangle| solid.surface.corners(triangle))
                .map(|[a, b, c]| (b - a).cross(c - a))
                .filter(|vector| vector.length() > 1e-5)
                .collect();
            let opposed = |a: &Vec3| vectors.iter().any(|b| a.normalize().dot(b.normalize()) < -0.999_999);
            assert!(!vectors.iter().any(opposed), "seed {seed}");
        }
    }
}

#[test]
fn the_outside_keeps_its_texture_through_generations() {
    let mut solid = concave(ring(0.35, 0.2));
    let uv_at = |point: Vec3| Vec2::new(point.x + 0.5 * point.y, point.z - point.y);
    let corners = |triangle| solid.surface.corners(triangle).map(|at| Corner { uv: uv_at(at), ..Corner::default() });
    solid.appearance.corners = (0..solid.surface.triangles.len()).map(corners).collect();

    let (mut random, mut pieces) = (Random::new(4), vec![(Arc::new(solid.clone()), Vec3::ZERO)]);
    for _ in 0..2 {
        let children = |(parent, origin): (Arc<Solid>, Vec3)| {
            let fragments = checked_fracture(&parent, &blow(parent.mass.center, 6, random.next_u64()));
            fragments.pieces.into_iter().map(move |piece| (piece.solid, origin + piece.origin))
        };
        pieces = pieces.into_iter().flat_map(children).collect();
    }
    for (piece, origin) in &pieces {
        assert_eq!(piece.appearance.corners.len() + piece.appearance.inside, piece.surface.triangles.len());
        for (triangle, corners) in piece.appearance.corners.iter().enumerate() {
            for (corner, at) in corners.iter().zip(piece.surface.corners(triangle)) {
                assert!(corner.uv.distance(uv_at(at + origin)) < 1e-5);
            }
        }
    }
    let outside: f64 = pieces.iter().map(|(piece, _)| outer_area(piece)).sum();
    assert!((outside / outer_area(&solid) - 1.0).abs() < 2e-3, "{outside}");
}

#[test]
fn each_piece_is_connected() {
    let (mut random, solid) = (Random::new(5), concave(ring(0.1, 0.0)));
    let mut more_than_cells = false;
    for _ in 0..30 {
        let fragments = checked_fracture(&solid, &random_blow(&solid, 3, &mut random));
        more_than_cells |= fragments.pieces.len() > fragments.cells.count();
        for Piece { solid, .. } in &fragments.pieces {
            // Euler's formula: one surface with at most the ring's one hole.
            let characteristic = solid.surface.positions.len() as i64 - solid.surface.triangles.len() as i64 / 2;
            assert!(characteristic == 2 || characteristic == 0, "{characteristic}");
        }
    }
    assert!(more_than_cells, "some cell must cross the ring twice");
}

#[test]
fn a_table_struck_on_one_leg_keeps_its_others() {
    let leg = |x: f32| (vec3(x, 0.5, 0.0), vec3(0.2, 1.0, 0.2));
    let table = boxes(&[(Vec3::Y * 1.05, vec3(2.4, 0.1, 1.0)), leg(-1.0), leg(0.0), leg(1.0)]);
    for seed in 0..10 {
        let fragments = checked_fracture(&table, &Blow { radius: 0.3, ..blow(vec3(1.0, 0.5, 0.0), 10, seed) });
        let mut whole: Vec<f32> =
            fragments.pieces.iter().filter(|piece| !piece.is_shard).map(|piece| piece.solid.mass.volume).collect();
        whole.sort_by(f32::total_cmp);
        // The foot, and the top with two legs. The top alone is 0.24, and a leg 0.04.
        assert!(whole.len() == 2 && whole[0] < 0.02 && whole[1] > 0.3, "seed {seed}: {whole:?}");
    }
}

#[test]
fn hulls_fit_their_pieces_and_leave_a_cavity_open() {
    let mut random = Random::new(6);
    for solid in [cuboid(4.0, 2.0, 0.2), hollow_cube(&[Vec3::ZERO], 0.8), concave(ring(0.3, 0.0))] {
        for _ in 0..8 {
            let fragments = checked_fracture(&solid, &random_blow(&solid, 15, &mut random));
            let parts = fragments.pieces.iter().flat_map(|piece| &piece.solid.parts);
            let volume: f64 = parts.map(|part| Polyhedron::from_convex_mesh(&part.convex.to_mesh()).volume()).sum();
            let ratio = volume / f64::from(solid.mass.volume);
            assert!((0.88..1.3).contains(&ratio), "{ratio} for {:?}", solid.mass);
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_pieces() {
    let solid = concave(ring(0.35, 0.4));
    let with = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let fragments = pool.install(|| fracture(&solid.clone().into(), &blow(Vec3::X, 80, 7))).unwrap();
        fragments.pieces.into_iter().map(|piece| (piece.solid, piece.origin)).collect::<Vec<_>>()
    };
    assert!(with(1) == with(2) && with(1) == with(5));
}

#[test]
fn a_blow_that_misses_breaks_nothing() {
    assert!(fracture(&cuboid(1.0, 1.0, 1.0).into(), &Blow { radius: 0.5, ..blow(Vec3::X * 3.0, 10, 0) }).is_none());
}

#[test]
fn reach_is_measured_on_the_mesh() {
    let solid = concave(ring(0.3, 0.0));
    let around = |center: Vec3, half: f32| Aabb { min: center - half, max: center + half };
    let upright = Pose::new(Vec3::Y * 5.0, rotation_from_degrees(Vec3::X * 90.0));
    for (center, half, reaches) in [
        (Vec3::ZERO, 0.4, false),
        (Vec3::ZERO, 0.6, true),
        (Vec3::Y, 0.01, true),
        (Vec3::Z, 0.3, false),
        (Vec3::ZERO, 1e30, true),
    ] {
        assert_eq!(solid.reaches_into(&upright, &around(upright.position + center, half)), reaches, "{center} {half}");
    }
    assert_eq!(solid.nearest_point(Vec3::X), Vec3::X);
    assert!(solid.nearest_point(Vec3::X * 3.0).distance(Vec3::X * 1.3) < 1e-6);
}
