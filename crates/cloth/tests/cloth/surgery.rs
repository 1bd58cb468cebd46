//! Tears and cuts.

use glam::Vec3;
use kerf_cloth::{Fabric, Stroke, Weather, World};
use kerf_geometry::{DisjointSets, Random};

use crate::rig::*;

/// The area of each connected piece of a unit square, from its texture coordinates, least first.
fn piece_areas(world: &World) -> Vec<f32> {
    let topology = world.topology(0);
    let mut sets = DisjointSets::new(topology.uvs.len());
    topology.triangles.iter().for_each(|&triangle| sets.join_corners(triangle));
    let (labels, count) = sets.into_labels();
    let mut areas = vec![0.0; count];
    for triangle in &topology.triangles {
        let [a, b, c] = triangle.map(|vertex| topology.uvs[vertex as usize]);
        assert!((b - a).perp_dot(c - a) > 0.0, "a triangle is inside out");
        areas[labels[triangle[0] as usize]] += 0.5 * (b - a).perp_dot(c - a);
    }
    areas.sort_by(f32::total_cmp);
    areas
}

fn square(cells: u32) -> World {
    World::new(&[sheet([Vec3::X, Vec3::Z], [cells; 2], Fabric::default(), |_| false)])
}

fn upright(at: Vec3) -> [Vec3; 2] {
    [at - Vec3::Y, at + Vec3::Y]
}

#[test]
fn a_strip_tears_only_under_more_than_its_strength_and_keeps_its_area_and_mass() {
    let fabric =
        Fabric { stretch_stiffness: 200.0, tear_strain: Some(0.1), damping: 30.0, drag: 0.0, ..Fabric::default() };
    for (load, tears) in [(0.8, false), (1.3, true)] {
        let mut world = World::new(&[sheet([Vec3::X, -Vec3::Y], [16, 16], fabric, |at| at.y == 0.0)]);
        // The load comes on slowly, or its jerk would double it.
        for step in 1..=90 {
            let gravity = Vec3::NEG_Y * (load * 200.0 * 0.1 / fabric.mass_per_area) * (step as f32 / 60.0).min(1.0);
            run(&mut world, 1, Weather { gravity, wind: Vec3::ZERO }, &[]);
        }
        let areas = piece_areas(&world);
        assert_eq!((areas.len() > 1, world.positions(0).len() > 17 * 17), (tears, tears), "at {load} of its strength");
        assert_eq!(areas.len(), world.topology(0).pieces);
        assert_within(areas.iter().sum(), 1.0, 1e-5);
        assert_within(world.masses(0).sum(), fabric.mass_per_area, 1e-5);
    }
}

#[test]
fn a_straight_cut_leaves_two_pieces_of_the_areas_on_its_two_sides() {
    let mut random = Random::new(5);
    let seeded = (0..40).map(|_| [0; 2].map(|_| random.range(0.1, 0.9)));
    // Along a row of vertices, and along the diagonals.
    for (case, [near, far]) in [[0.5, 0.5], [0.0, 1.0], [0.25, 0.75]].into_iter().chain(seeded).enumerate() {
        for strokes in [1, 7, 150] {
            let mut world = square(20);
            let at = |stroke: usize| {
                Vec3::X * near + Vec3::new(far - near, 0.0, 1.0) * (1.2 * stroke as f32 / strokes as f32 - 0.1)
            };
            for stroke in 0..strokes {
                world.cut(&Stroke { edges: [upright(at(stroke)), upright(at(stroke + 1))], fractions: [1.0; 2] });
            }
            let (areas, left) = (piece_areas(&world), 0.5 * (near + far));
            assert!(areas.len() == 2 && (areas[0] - left.min(1.0 - left)).abs() < 0.01, "{case}, {strokes}: {areas:?}");
            assert_within(areas[0] + areas[1], 1.0, 1e-5);
            assert_within(world.masses(0).sum(), 0.2, 1e-5);
        }
    }
}

#[test]
fn a_blade_that_comes_down_flat_cuts_only_as_far_as_it_reaches() {
    for (tip, pieces) in [(0.6, 1), (1.1, 2)] {
        let mut world = square(20);
        let edge = |y: f32| [Vec3::new(0.33, y, -0.1), Vec3::new(0.33, y, tip)];
        world.cut(&Stroke { edges: [edge(0.1), edge(-0.1)], fractions: [1.0; 2] });
        assert_eq!(piece_areas(&world).len(), pieces);
        let added = &world.topology(0).uvs[21 * 21..];
        assert!(added.len() > 20 && added.iter().all(|uv| (uv.x - 0.33).abs() < 0.011 && uv.y <= tip));
    }
}

#[test]
fn a_blade_that_misses_changes_nothing() {
    let mut world = square(10);
    let before = world.topology(0).clone();
    world.cut(&Stroke {
        edges: [upright(Vec3::new(1.1, 0.0, -1.0)), upright(Vec3::new(1.1, 0.0, 2.0))],
        fractions: [1.0; 2],
    });
    assert!(std::sync::Arc::ptr_eq(&before, world.topology(0)));
}
