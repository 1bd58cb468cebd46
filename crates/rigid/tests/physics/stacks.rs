//! What is piled up stays up.

use glam::{Vec3, vec3};
use kerf_geometry::{Pose, Random};
use kerf_rigid::{BodyDefinition, BodyId, BodyState, Settings};

use crate::rig::*;

/// Twenty cubes, each up to `untidiness` of a side off centre and turned a little.
fn tower(rig: &mut Rig, side: f32, untidiness: f32) -> Vec<(BodyId, Vec3)> {
    let mut random = Random::new(5);
    let level = |level: u32| {
        let position = (Vec3::Y * (level as f32 + 0.5) + random.in_box(vec3(1.0, 0.0, 1.0)) * untidiness) * side;
        let pose = turned(Pose::from_position(position), 0.0, random.range(-200.0, 200.0) * untidiness, 0.0);
        (rig.add_body(dynamic(&cube(side), pose)), position)
    };
    (0..20).map(level).collect()
}

/// The step rates are the ones that the docs state.
const TOWERS: [(f32, f32); 2] = [(1.0, 60.0), (0.01, 600.0)];

#[test]
fn twenty_cubes_stand_and_sleep() {
    for (side, step_hz) in TOWERS {
        for untidiness in [0.0, 0.02] {
            let mut rig = Rig::new().on_ground();
            rig.step_hz = step_hz;
            let cubes = tower(&mut rig, side, untidiness);
            rig.run(10.0 * side.sqrt() + 1.0);
            for (cube, start) in cubes {
                let state = rig.state(cube);
                assert!(
                    state.asleep && state.pose.position.distance(start) < 0.1 * side,
                    "{side}, {untidiness}: {state:?}"
                );
            }
        }
    }
}

#[test]
fn twenty_cubes_stand_without_the_help_of_sleep() {
    for (side, step_hz) in TOWERS {
        let mut rig = Rig::with(Settings { sleep: false, ..Settings::default() }).on_ground();
        rig.step_hz = step_hz;
        let (top, start) = tower(&mut rig, side, 0.02)[19];
        let path = rig.follow(top, 60.0 * side.sqrt());
        assert!(path.iter().all(|state| state.pose.position.with_y(start.y).distance(start) < 0.1 * side));
        assert_near(path[3599].pose.position.y, start.y, 0.1 * side);
        let fastest = |path: &[BodyState]| path.iter().map(|state| state.velocity.length()).fold(0.0, f32::max);
        assert!(fastest(&path[2400..]) < fastest(&path[1200..2400]), "the sway of {side} m cubes must die down");
    }
}

#[test]
fn every_shape_rests_on_every_other_at_the_right_height() {
    let lying = turned(Pose::IDENTITY, 0.0, 0.0, 90.0);
    let upright = Pose::IDENTITY;
    // Each with how it is placed, and how far it then reaches below and above its origin.
    let shapes = [
        (cube(0.5), upright, 0.25, 0.25),
        (sphere(0.3), upright, 0.3, 0.3),
        (capsule(0.2, 1.0), lying, 0.2, 0.2),
        (cylinder(0.3, 0.4), upright, 0.2, 0.2),
        (cylinder(0.2, 0.8), lying, 0.2, 0.2),
    ];
    for (lower, lower_pose, _, above) in shapes.iter().chain(&[(table(1.5), upright, 0.0, 0.75)]) {
        for (upper, upper_pose, below, _) in &shapes {
            for heading in [0.0, 90.0] {
                let mut rig = Rig::new();
                rig.add_body(fixed(lower, *lower_pose));
                let pose = turned(at(0.0, above + below + 0.02, 0.0), 0.0, heading, 0.0) * *upper_pose;
                let body = rig.add_body(dynamic(upper, pose));
                rig.run(0.4);
                assert_near(rig.state(body).pose.position.distance(Vec3::Y * (above + below)), 0.0, 1.0e-3);
            }
        }
    }
}

#[test]
fn a_jumble_of_every_shape_settles_in_a_bin_without_sinking() {
    let mut random = Random::new(6);
    let mut rig = Rig::new().on_ground();
    for heading in [0.0, 90.0, 180.0, 270.0] {
        rig.add_body(fixed(&cuboid(0.02, 20.0, 3.0), turned(Pose::IDENTITY, 0.0, heading, 0.0) * at(1.2, 10.0, 0.0)));
    }
    let solids = assortment(&mut random, 0.7);
    for index in 0..72 {
        let position = vec3((index % 2) as f32 - 0.5, 1.0 + (index / 4) as f32, (index / 2 % 2) as f32 - 0.5);
        rig.add_body(dynamic(&solids[index % solids.len()], Pose::new(position, random.rotation())));
    }
    rig.run(3.0);
    let mut depths: Vec<f32> =
        rig.contact_points().filter(|point| point.impulse > 0.0).map(|point| -point.separation).collect();
    depths.sort_by(f32::total_cmp);
    // A contact is a spring, and a table's leg here can carry a hundred times its table. It must not give by half its width.
    assert!(depths.len() > 100 && depths[depths.len() / 2] < 0.001 && depths[depths.len() - 1] < 0.021, "{depths:?}");
    rig.run(10.0);
    // The lowest that a centre can be is 36 mm, for a table on its top.
    for (_, state) in rig.bodies().skip(5) {
        let center = state.center_of_mass;
        assert!(
            center.y > 0.03 && center.x.abs() < 1.2 && center.z.abs() < 1.2 && state.velocity.length() < 0.05,
            "{state:?}"
        );
    }
}

#[test]
fn a_tray_carries_more_boxes_than_there_are_colours() {
    let mut rig = Rig::new().on_ground();
    rig.add_body(dynamic(&cuboid(6.0, 0.2, 6.0), at(0.0, 0.1, 0.0)));
    let place = |index: usize| at((index % 10) as f32 * 0.5 - 2.25, 0.36, (index / 10) as f32 * 0.5 - 2.25);
    let boxes: Vec<BodyId> = (0..100).map(|index| rig.add_body(dynamic(&cube(0.3), place(index)))).collect();
    rig.run(0.3);
    assert!(rig.contact_points().any(|point| point.color.is_none()));
    rig.run(1.5);
    assert!(boxes.iter().all(|&body| rig.state(body).asleep && (rig.state(body).pose.position.y - 0.35).abs() < 0.002));
}

#[test]
fn a_box_bears_one_a_hundred_times_its_mass() {
    let mut rig = Rig::new().on_ground();
    rig.add_body(dynamic(&cube(1.0), at(0.0, 0.5, 0.0)));
    let heavy = rig.add_body(BodyDefinition { density: 100_000.0, ..dynamic(&cube(1.0), at(0.0, 1.5, 0.0)) });
    rig.run(5.0);
    assert!(rig.state(heavy).asleep);
    assert_near(rig.state(heavy).pose.position.distance(Vec3::Y * 1.5), 0.0, 0.03);
}

#[test]
fn ten_thin_boards_keep_their_thickness() {
    for thickness in [0.002, 0.01, 0.02] {
        let mut rig = Rig::new().on_ground();
        let board = cuboid(1.0, thickness, 0.3);
        let boards: Vec<_> = (0..10)
            .map(|level| rig.add_body(dynamic(&board, at(0.0, (level as f32 + 0.5) * thickness, 0.0))))
            .collect();
        rig.run(4.0);
        assert_near(rig.state(boards[9]).pose.position.y / thickness, 9.5, 0.5);
        assert!(rig.state(boards[9]).asleep, "{thickness}");
    }
}
