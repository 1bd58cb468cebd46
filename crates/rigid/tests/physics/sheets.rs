//! Shells against meshes and each other.

use glam::{Vec3, vec3};
use kerf_geometry::{Pose, Random, Solid};
use kerf_lanes::Simd;
use kerf_rigid::{BodyDefinition, BodyId, Settings};

use crate::rig::*;
use crate::shell_shapes::*;

#[test]
fn sheets_lie_on_a_floor_and_on_each_other_and_sleep() {
    for floor in floors() {
        for (cells, tilt) in [(1, 0.0), (1, 10.0), (8, 0.0), (8, 10.0)] {
            let mut rig = floor.clone();
            let add = |layer: u8| {
                let layer = f32::from(layer);
                let pose = turned(at(0.01 * layer, 0.1 + 0.2 * layer, 0.0), tilt, 25.0 * layer, 0.0);
                rig.add_body(dynamic(&sheet(0.5, cells), pose))
            };
            let sheets: Vec<_> = (0..4).map(add).collect();
            rig.run(3.0);
            let mut top = 0.0;
            for sheet in sheets {
                assert!(rig.state(sheet).asleep, "{cells} cells at {tilt}°: {:?}", rig.state(sheet));
                let height = rig.state(sheet).pose.position.y;
                assert_near(height, top + SKIN, 0.5 * SKIN);
                top = height + SKIN;
            }
        }
    }
}

#[test]
fn shells_that_start_in_the_floor_come_out_on_top() {
    for floor in floors() {
        let starts = [(sheet(0.5, 2), 0.0, 0.0), (cup(0.1, 0.2), 0.1, 0.1), (beaker(16, 2), 0.0, 0.0)];
        let sunk = [(beaker(16, 2), -0.01, 0.0), (shell_of(&bowl(0.2)), 0.18, 0.2)];
        for (solid, start, end) in starts.into_iter().chain(sunk) {
            let mut rig = floor.clone();
            let body = rig.add_body(dynamic(&solid, at(0.0, start, 0.0)));
            rig.run(2.0);
            assert_near(rig.state(body).pose.position.y, end + SKIN, SKIN);
        }
    }
}

#[test]
fn a_heavy_blow_does_not_drive_sheets_through_each_other() {
    for floor in floors() {
        for speed in [0.0, 5.0, 40.0] {
            let mut rig = floor.clone();
            let layer =
                |index: u8| turned(at(0.0, f32::from(2 * index + 1) * SKIN, 0.0), 0.0, 20.0 * f32::from(index), 0.0);
            let mut stack: Vec<_> = (0..3).map(|index| rig.add_body(dynamic(&sheet(0.5, 1), layer(index)))).collect();
            stack.push(rig.add_body(thrown(&cube(0.3), at(0.0, 0.5, 0.0), Vec3::NEG_Y * speed)));
            rig.run(4.0);
            let heights: Vec<f32> = stack.iter().map(|&body| rig.state(body).pose.position.y).collect();
            assert!(heights.is_sorted() && heights[0] > 0.0, "at {speed} m/s: {heights:?}");
            // The cube weighs as much as 54 sheets, and may squeeze their skins flat.
            assert!((0.15..0.15 + 6.0 * SKIN).contains(&heights[3]), "at {speed} m/s: {heights:?}");
            assert_eq!(rig.counts().awake, 0, "at {speed} m/s");
        }
    }
}

#[test]
fn cups_nest_and_sleep() {
    let sized = |make: fn(f32) -> Solid| [0.2, 0.18, 0.16, 0.14].map(make);
    // Equal beakers wedge where their walls are two skins apart, which is 1 cm up a taper of 1 in 5.
    let sets = [
        ([(); 4].map(|()| beaker(24, 2)), [0.0, 0.01, 0.02, 0.03], 0.012),
        (sized(|size| cup(size, 0.2)), [0.1; 4], 0.008),
        (sized(|size| carton(vec3(size, 0.2, size), &[Vec3::Y])), [0.1; 4], 0.008),
        (sized(bowl), [0.2, 0.18, 0.16, 0.14], 0.012),
    ];
    for floor in floors() {
        for (index, (solids, heights, tolerance)) in sets.iter().enumerate() {
            let mut rig = floor.clone();
            let pose = |layer: usize| at(0.002 * (layer % 2) as f32, 0.25 * (layer + 1) as f32, 0.0);
            let cups: Vec<_> = (0..4).map(|layer| rig.add_body(dynamic(&solids[layer], pose(layer)))).collect();
            rig.run(if index == 3 { 2.0 } else { 5.0 });
            for (&cup, height) in cups.iter().zip(heights) {
                let state = rig.state(cup);
                assert!((state.pose.position.y - height - SKIN).abs() < *tolerance, "set {index}: {state:?}");
                // Nothing stops a true bowl from rocking.
                assert!(state.asleep || index == 3, "set {index}: {state:?}");
            }
        }
    }
}

#[test]
fn shells_slide_over_the_inner_edges_of_a_mesh_and_of_a_sheet() {
    let [mut on_sheet, on_mesh] = floors();
    on_sheet.add_body(dynamic(&sheet(12.0, 50), at(0.0, SKIN, 0.0)));
    for (floor, top) in [(on_mesh, 0.0), (on_sheet, 2.0 * SKIN)] {
        for (index, (solid, base)) in
            [(sheet(0.3, 2), 0.0), (cup(0.1, 0.2), 0.1), (beaker(16, 1), 0.0)].iter().enumerate()
        {
            let (mut rig, velocity) = (floor.clone(), vec3(-3.0, 0.0, 4.0));
            let body = thrown(solid, at(0.0, top + base + SKIN, 0.0), velocity);
            let body = rig.add_body(BodyDefinition { friction: 0.0, ..body });
            for state in &rig.follow(body, 1.0)[10..] {
                assert!(
                    state.velocity.distance(velocity) < 0.01 && state.angular_velocity.length() < 0.05,
                    "{index}: {state:?}"
                );
            }
        }
    }
}

#[test]
fn sheets_that_meet_edge_on_push_each_other() {
    let mut rig = Rig::weightless();
    let struck = rig.add_body(dynamic(&sheet(0.5, 3), Pose::IDENTITY));
    let striker = rig.add_body(thrown(&sheet(0.5, 2), at(-1.0, 0.0, 0.0), Vec3::X * 2.0));
    rig.run(1.0);
    assert_near(rig.state(struck).velocity.x, 1.0, 0.02);
    assert_near(rig.state(striker).velocity.x, 1.0, 0.02);
}

#[test]
fn shells_thrown_at_each_other_never_cross_and_keep_their_momentum() {
    let mut random = Random::new(6);
    let solids = [sheet(0.3, 1), sheet(0.4, 4), cup(0.08, 0.2), beaker(10, 1), carton(Vec3::splat(0.2), &[Vec3::Y])];
    let kinds = solids.each_ref().map(|solid| dynamic(solid, Pose::IDENTITY));
    let mut deflected = 0;
    for case in 0..300 {
        let mut rig = Rig::weightless();
        let (picks, speed) = ([random.below(5), random.below(5)], [1.0, 5.0, 30.0, 100.0][case % 4]);
        let pair = [(picks[0], 1.0), (picks[1], -1.0)].map(|(pick, side)| {
            let rotation = random.rotation();
            let center = Vec3::X * side * 0.3 + random.in_box(Vec3::splat(0.02));
            let body = rig.add_body(BodyDefinition {
                pose: Pose::new(center - rotation * solids[pick].mass.center, rotation),
                velocity: Vec3::X * -side * speed,
                angular_velocity: random.unit_vector() * [0.0, 3.0, 20.0][case % 3],
                ..kinds[pick].clone()
            });
            (body, &solids[pick], &*kinds[pick].shape)
        });
        let momentum =
            |rig: &Rig| pair.iter().map(|(body, solid, _)| rig.state(*body).velocity * solid.mass_at(0.0)).sum();
        let before: Vec3 = momentum(&rig);
        for step in 0..40 {
            rig.step();
            assert!(!are_crossed(&rig, pair), "case {case} of {picks:?}, step {step}");
        }
        assert_near(before.distance(momentum(&rig)), 0.0, 1.0e-4 * speed);
        deflected += usize::from(rig.state(pair[0].0).velocity.x > -0.99 * speed);
    }
    assert!(deflected >= 290, "{deflected}");
}

/// Shells of every kind, and some solids, above a rough hollow.
fn heap(random: &mut Random, sleep: bool) -> (Rig, Vec<(BodyId, Solid, BodyDefinition)>) {
    let mut rig = Rig::with(Settings { sleep, ..Settings::default() });
    let ground = terrain(6.0, 24, |x, z| 0.4 * (x * x + z * z) + 0.03 * (9.0 * x).sin() * (7.0 * z).cos());
    let shells = [sheet(0.3, 2), cup(0.08, 0.2), beaker(12, 1), bowl(0.13), carton(Vec3::splat(0.2), &[Vec3::Y])];
    let definition = fixed(&ground, Pose::IDENTITY);
    let mut meshes = vec![(rig.add_body(definition.clone()), ground, definition)];
    for index in 0..15 {
        let position = random.in_box(vec3(0.1, 0.0, 0.1)) + Vec3::Y * (0.4 + 0.45 * index as f32);
        let definition = dynamic(&shells[index % 5], Pose::new(position, random.rotation()));
        meshes.push((rig.add_body(definition.clone()), shells[index % 5].clone(), definition));
    }
    for (index, solid) in assortment(random, 0.1).iter().enumerate() {
        rig.add_body(dynamic(solid, at(0.0, 7.5 + 0.2 * index as f32, 0.0)));
    }
    (rig, meshes)
}

#[test]
fn a_heap_of_shells_settles_with_none_crossed() {
    for seed in 0..3 {
        let (mut rig, meshes) = heap(&mut Random::new(seed), true);
        let parts: Vec<_> = meshes.iter().map(|(body, solid, definition)| (*body, solid, &*definition.shape)).collect();
        for round in 0..12 {
            rig.run(0.5);
            for (index, &part) in parts.iter().enumerate() {
                let crossed = parts[..index].iter().position(|&other| are_crossed(&rig, [part, other]));
                assert_eq!(crossed, None, "seed {seed}, round {round}: body {index}");
            }
        }
        assert!(
            rig.bodies().all(|(_, state)| state.center_of_mass.y > -0.03 && state.velocity.length() < 0.5),
            "seed {seed}"
        );
    }
}

#[test]
fn threads_lanes_and_snapshots_change_nothing_for_shells() {
    let bits_after = |mut rig: Rig, seconds: f32, threads: usize, simd: Simd| {
        rig.simd = simd;
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| rig.run(seconds));
        assert!(rig.counts().manifolds > 30, "{:?}", rig.counts());
        format!("{:?}", rig.bodies().collect::<Vec<_>>())
    };
    let (mut rig, _) = heap(&mut Random::new(7), false);
    let expected = bits_after(rig.clone(), 2.0, 1, Simd::Scalar);
    for (level, threads) in Simd::supported().into_iter().zip([5, 2, 3, 5]) {
        assert!(bits_after(rig.clone(), 2.0, threads, level) == expected, "{level} on {threads} threads");
    }
    rig.run(1.0);
    assert!(bits_after(rig, 1.0, 2, Simd::best()) == expected);
}

#[test]
fn shells_of_thousands_of_triangles_nest_and_hold_a_ball() {
    let solid = beaker(100, 20);
    assert!(solid.surface.triangles.len() > 4000);
    let [_, mut rig] = floors();
    let cups = [0.05, 0.3].map(|height| rig.add_body(dynamic(&solid, at(0.0, height, 0.0))));
    let ball = rig.add_body(dynamic(&sphere(0.03), at(0.0, 0.7, 0.0)));
    rig.run(2.0);
    assert_near(rig.state(cups[1]).pose.position.y, 0.01 + SKIN, 0.003);
    assert_near(rig.state(ball).pose.position.y - rig.state(cups[1]).pose.position.y, 0.03 + SKIN, SKIN);
}
