//! Sleeping, waking, and setting aside.

use glam::{Vec3, vec3};
use kerf_rigid::{BodyDefinition, BodyId, Settings};

use crate::rig::*;

/// Two sleeping stacks of three, at x = 0 and x = 5.
fn two_stacks() -> (Rig, [[BodyId; 3]; 2]) {
    let mut rig = Rig::new().on_ground();
    let stacks = [0.0, 5.0].map(|x| [0.5, 1.5, 2.5].map(|y| rig.add_body(dynamic(&cube(1.0), at(x, y, 0.0)))));
    rig.run(1.5);
    assert_eq!((rig.counts().asleep, rig.counts().awake, rig.counts().pairs), (6, 0, 0));
    (rig, stacks)
}

#[test]
fn a_blow_wakes_its_own_island_only() {
    let (mut rig, [struck, other]) = two_stacks();
    rig.add_body(thrown(&sphere(0.2), at(-2.0, 2.8, 0.0), Vec3::X * 10.0));
    rig.run(0.3);
    assert!(struck.iter().all(|&body| !rig.state(body).asleep));
    assert!(other.iter().all(|&body| rig.state(body).asleep));
}

#[test]
fn what_loses_its_support_falls_and_a_stale_id_names_nothing() {
    let (mut rig, [[bottom, _, top], _]) = two_stacks();
    rig.remove_body(bottom);
    let newcomer = rig.add_body(dynamic(&cube(1.0), at(-5.0, 0.5, 0.0)));
    assert_eq!(newcomer.index(), bottom.index());
    rig.remove_body(bottom);
    rig.run(2.5);
    assert!(rig.body(bottom).is_none() && rig.state(newcomer).asleep);
    assert_near(rig.state(top).pose.position.y, 1.5, 0.01);

    let (ground, _) = rig.bodies().next().unwrap();
    rig.remove_body(ground);
    rig.run(1.0);
    assert_near(rig.state(top).velocity.y, -G, 0.01);
}

#[test]
fn a_slow_drift_through_space_never_stops() {
    let mut rig = Rig::weightless();
    let drifting = rig.add_body(thrown(&cube(1.0), at(0.0, 0.0, 0.0), Vec3::X * 0.001));
    let still = rig.add_body(dynamic(&cube(1.0), at(0.0, 5.0, 0.0)));
    rig.run(10.0);
    assert_near(rig.state(drifting).pose.position.x, 0.01, 1.0e-5);
    assert!(rig.state(still).asleep);
}

#[test]
fn a_body_that_goes_non_finite_is_set_aside_and_the_rest_runs_on() {
    for poison in [f32::NAN, f32::INFINITY, 3.0e38] {
        let (mut rig, [[bottom, middle, top], other]) = two_stacks();
        let last_good = rig.state(middle).pose;
        rig.apply_impulse(middle, Vec3::splat(poison), Some(vec3(0.3, 1.2, 0.0)));
        let born_bad = rig.add_body(BodyDefinition {
            angular_velocity: Vec3::splat(poison),
            ..dynamic(&cube(1.0), at(5.0, 3.5, 0.0))
        });
        rig.run(3.0);
        assert_eq!(rig.take_set_aside(), [born_bad, middle]);
        assert!(rig.state(middle).set_aside && rig.state(middle).pose == last_good);
        assert_near(rig.state(top).pose.position.y, 1.5, 0.01);
        assert!([bottom, top].iter().chain(&other).all(|&body| rig.state(body).asleep));
        assert!(rig.bodies().all(|(_, state)| state.pose.is_finite() && state.velocity.is_finite()));
    }
}

#[test]
fn what_is_slow_to_start_does_not_sleep_first() {
    for (radius, gravity) in [(50.0, G), (0.5, 0.1)] {
        let mut rig =
            Rig::with(Settings { gravity: vec3(0.02, -1.0, 0.0) * gravity, ..Settings::default() }).on_ground();
        let ball = rig.add_body(dynamic(&sphere(radius), at(0.0, radius, 0.0)));
        rig.run(10.0);
        assert_near(rig.state(ball).velocity.x / (0.2 * gravity), 5.0 / 7.0, 0.01);
    }
}
