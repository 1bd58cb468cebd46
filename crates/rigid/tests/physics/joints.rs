//! Joints against pendulums and their own limits.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use kerf_geometry::{Pose, Random, rotation_to_vector};
use kerf_rigid::{BodyDefinition, BodyId, BodyState, JointDefinition, JointKind};

use crate::rig::*;

const FREE_BALL: JointKind = JointKind::Ball { swing_limit: None, twist_limits: None };

fn joint(kind: JointKind, body: BodyId, base: Option<BodyId>, point: Vec3, axis: Vec3) -> JointDefinition {
    JointDefinition { body, base, kind, points: [point; 2], axis, collide: false }
}

/// The mean time between crossings of x = 0 in the same direction.
fn period(path: &[BodyState]) -> f32 {
    let crossing = |(step, pair): (usize, &[BodyState])| {
        let (before, after) = (pair[0].pose.position.x, pair[1].pose.position.x);
        (before > 0.0 && after <= 0.0).then(|| (step as f32 + before / (before - after)) / 60.0)
    };
    let times: Vec<f32> = path.windows(2).enumerate().filter_map(crossing).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32
}

#[test]
fn a_pendulum_has_the_textbook_period() {
    let amplitude = 10.0_f32;
    let stretch = 1.0 + amplitude.to_radians().powi(2) / 16.0;
    let hung = turned(Pose::IDENTITY, 0.0, 0.0, amplitude) * at(0.0, -1.0, 0.0);
    // Each with its moment of inertia over its mass.
    for (bob, gyration) in [(sphere(0.01), 0.4e-4), (sphere(0.3), 0.036), (cuboid(0.02, 2.0, 0.02), 4.0004 / 12.0)] {
        for kind in [FREE_BALL, JointKind::Hinge { limits: None }, JointKind::Rope { length: 1.0 }] {
            let mut rig = Rig::new();
            let body = rig.add_body(dynamic(&bob, hung));
            let is_rope = matches!(kind, JointKind::Rope { .. });
            let points = [if is_rope { hung.position } else { Vec3::ZERO }, Vec3::ZERO];
            rig.add_joint(&JointDefinition { points, ..joint(kind, body, None, Vec3::ZERO, Vec3::Z) });
            let path = rig.follow(body, 10.0);
            let expected = stretch * TAU * (if is_rope { 1.0 } else { 1.0 + gyration } / G).sqrt();
            assert_near(period(&path), expected, 0.002 * expected);
            let last_swing = path[450..].iter().map(|state| state.pose.position.x).fold(0.0, f32::max);
            assert_near(last_swing, hung.position.x, 0.01 * hung.position.x);
            assert!(path.iter().all(|state| (state.pose.position.length() - 1.0).abs() < 1.0e-3));
        }
    }
}

#[test]
fn a_hinge_turns_only_about_its_axis_and_stops_at_each_limit() {
    let mut random = Random::new(10);
    for (spin, stop) in [(3.0, 1.0), (-3.0, -0.5), (40.0, 1.0)] {
        let (mut rig, axis) = (Rig::weightless(), random.unit_vector());
        let arm = axis.any_orthonormal_vector();
        let start = BodyDefinition {
            angular_velocity: axis * spin,
            ..thrown(&cuboid(0.3, 0.1, 0.2), Pose::from_position(arm), axis.cross(arm) * spin + axis)
        };
        let body = rig.add_body(start);
        rig.add_joint(&joint(JointKind::Hinge { limits: Some([-0.5, 1.0]) }, body, None, Vec3::ZERO, axis));
        let turns: Vec<Vec3> =
            rig.follow(body, 1.0).iter().map(|state| rotation_to_vector(state.pose.rotation)).collect();
        assert!(
            turns.iter().all(|turn| turn.reject_from(axis).length() < 0.01 && (-0.51..1.01).contains(&turn.dot(axis)))
        );
        assert_near(turns[59].dot(axis), stop, 0.05);
    }
}

#[test]
fn a_slider_runs_down_its_rail_to_the_limit() {
    let (mut rig, axis) = (Rig::new(), vec3(-0.8, -0.6, 0.0));
    let body = rig.add_body(BodyDefinition { angular_velocity: Vec3::ONE, ..dynamic(&cube(0.2), Pose::IDENTITY) });
    rig.add_joint(&joint(JointKind::Slider { limits: Some([-1.0, 4.0]) }, body, None, Vec3::Z, axis));
    rig.run(1.0);
    assert_near(rig.state(body).velocity.distance(axis * 0.6 * G), 0.0, 0.01);
    rig.run(1.5);
    assert_near(rig.state(body).pose.position.distance(axis * 4.0), 0.0, 1.0e-3);
    assert_near(rotation_to_vector(rig.state(body).pose.rotation).length(), 0.0, 1.0e-3);
}

#[test]
fn a_ball_joint_keeps_within_its_swing_and_twist() {
    let mut rig = Rig::new();
    let body = rig.add_body(BodyDefinition {
        angular_velocity: Vec3::X * 5.0,
        ..dynamic(&cuboid(1.0, 0.1, 0.1), at(0.5, 0.0, 0.0))
    });
    rig.add_joint(&joint(
        JointKind::Ball { swing_limit: Some(0.5), twist_limits: Some([-0.2, 0.3]) },
        body,
        None,
        Vec3::ZERO,
        Vec3::X,
    ));
    for state in rig.follow(body, 2.0) {
        let rotation = state.pose.rotation;
        assert!((rotation * Vec3::X).angle_between(Vec3::X) < 0.505);
        assert!((-0.205..0.305).contains(&(2.0 * rotation.x.atan2(rotation.w))));
    }
    assert_near(rig.state(body).pose.position.y, -0.5 * 0.5_f32.sin(), 0.005);
}

#[test]
fn a_rope_is_slack_until_its_length() {
    let mut rig = Rig::new();
    let body = rig.add_body(dynamic(&sphere(0.1), Pose::IDENTITY));
    rig.add_joint(&joint(JointKind::Rope { length: 2.0 }, body, None, Vec3::ZERO, Vec3::X));
    rig.run(0.5);
    assert_near(rig.state(body).velocity.y, -0.5 * G, 1.0e-3);
    assert!(rig.follow(body, 1.5).iter().all(|state| state.pose.position.y > -2.002));
    assert_near(rig.state(body).pose.position.y, -2.0, 1.0e-3);
    assert!(rig.state(body).asleep);
}

#[test]
fn welded_bodies_move_as_one_and_do_not_push_each_other_until_parted() {
    let mut rig = Rig::weightless();
    let [left, right] = [-0.4, 0.4].map(|x| rig.add_body(dynamic(&cube(1.0), at(x, 0.0, 0.0))));
    let weld = rig.add_joint(&joint(JointKind::Weld, left, Some(right), Vec3::ZERO, Vec3::X)).unwrap();
    rig.apply_impulse(right, Vec3::Y * 1000.0, None);
    rig.run(2.0);
    let (a, b) = (rig.state(left), rig.state(right));
    assert_near((a.pose.inverse() * b.pose).position.distance(Vec3::X * 0.8), 0.0, 1.0e-3);
    assert_near((a.velocity + b.velocity).distance(Vec3::Y), 0.0, 1.0e-4);
    assert_near(a.angular_velocity.z, 0.4 / (2.0 * (1.0 / 6.0 + 0.16)), 0.005);

    rig.remove_joint(weld);
    rig.step();
    assert!(rig.counts().points > 0);
}

#[test]
fn a_swinging_chain_holds_together_and_gains_no_energy() {
    let (mut rig, link) = (Rig::new(), cuboid(0.2, 0.04, 0.04));
    let mut links = Vec::new();
    for index in 0..20 {
        let body = rig.add_body(dynamic(&link, at(0.2 * index as f32 + 0.1, 0.0, 0.0)));
        rig.add_joint(&joint(FREE_BALL, body, links.last().copied(), Vec3::X * 0.2 * index as f32, Vec3::X));
        links.push(body);
    }
    for _ in 0..600 {
        rig.step();
        assert!(rig.joints().all(|joint| joint.points[0].distance(joint.points[1]) < 0.03));
        let energy =
            |state: BodyState| kinetic_energy(&link, &state) + 1000.0 * link.mass.volume * G * state.pose.position.y;
        assert!(links.iter().map(|&body| energy(rig.state(body))).sum::<f32>() < 0.5);
    }
}

#[test]
fn a_grip_lifts_a_body_of_any_size_and_cannot_press_it_through_the_floor() {
    for side in [0.02, 1.0, 4.0] {
        let mut rig = Rig::new().on_ground();
        let body = rig.add_body(dynamic(&cube(side), at(0.0, 0.5 * side, 0.0)));
        rig.run(1.0);
        let grip = rig.add_joint(&joint(JointKind::Grip, body, None, vec3(0.3, 1.0, 0.2) * side, Vec3::X)).unwrap();
        let target = vec3(2.0, 5.0, 0.0) * side;
        rig.move_joint(grip, target);
        rig.run(3.0);
        assert_near(rig.joint(grip).unwrap().points[0].distance(target), 0.0, 0.02);
        assert!(!rig.state(body).asleep);
        rig.move_joint(grip, Vec3::Y * -100.0);
        assert!(rig.follow(body, 2.0).iter().all(|state| state.pose.position.y > 0.3 * side));
    }
}

#[test]
fn a_light_chain_swings_a_load_of_a_thousand_links() {
    for kind in [FREE_BALL, JointKind::Hinge { limits: None }] {
        for (start_deg, count) in [(1.0, 3), (60.0, 10)] {
            let (mut rig, lean) = (Rig::new(), turned(Pose::IDENTITY, 0.0, 0.0, start_deg));
            let mut last = None;
            for index in 0..=count {
                let density = if index == count { 1.0e6 } else { 1000.0 };
                let link = dynamic(&cuboid(0.04, 0.2, 0.04), lean * at(0.0, -0.1 - 0.2 * index as f32, 0.0));
                let body = rig.add_body(BodyDefinition { density, ..link });
                rig.add_joint(&joint(kind, body, last, lean.transform_point(Vec3::Y * -0.2 * index as f32), Vec3::Z));
                last = Some(body);
            }
            let length = 0.1 + 0.2 * count as f32;
            for state in rig.follow(last.unwrap(), 6.0) {
                assert_near(state.pose.position.length(), length, 0.005 * length);
            }
        }
    }
}

#[test]
fn a_welded_beam_holds_itself_level() {
    let mut rig = Rig::new();
    let mut last = None;
    for index in 0..10 {
        let body = rig.add_body(dynamic(&cuboid(0.5, 0.1, 0.1), at(0.25 + 0.5 * index as f32, 0.0, 0.0)));
        rig.add_joint(&joint(JointKind::Weld, body, last, Vec3::X * 0.5 * index as f32, Vec3::X));
        last = Some(body);
    }
    assert!(rig.follow(last.unwrap(), 2.0).iter().all(|state| state.pose.position.y.abs() < 0.001));
}

#[test]
fn a_loop_of_hinges_swings_as_a_parallelogram() {
    let mut rig = Rig::new();
    let hinge = JointKind::Hinge { limits: None };
    let bar = rig.add_body(thrown(&cuboid(1.0, 0.05, 0.05), at(0.0, -1.0, 0.0), Vec3::X * 2.0));
    for x in [-0.5, 0.5] {
        let arm = rig.add_body(dynamic(&cuboid(0.05, 1.0, 0.05), at(x, -0.5, 0.0)));
        rig.add_joint(&joint(hinge, arm, None, Vec3::X * x, Vec3::Z));
        rig.add_joint(&joint(hinge, bar, Some(arm), vec3(x, -1.0, 0.0), Vec3::Z));
    }
    let path = rig.follow(bar, 8.0);
    assert!(
        path.iter()
            .all(|state| state.pose.rotation.z.abs() < 0.002 && (state.pose.position.length() - 1.0).abs() < 0.002)
    );
    // Three equal bars: an inertia of 5/3 against a moment of 2, at an amplitude of about 0.35 rad.
    assert_near(period(&path), TAU * (5.0 / 6.0 / G).sqrt() * (1.0 + 0.35 * 0.35 / 16.0), 0.01);
}
