//! Fast and thin things stay on their own side.

use glam::{Vec3, vec3};
use kerf_geometry::{Pose, Random, Solid};
use kerf_rigid::{BodyDefinition, Mobility};

use crate::rig::*;

fn plate() -> Solid {
    cuboid(0.2, 0.002, 0.2)
}

/// A slab and a bare mesh, each across the Y axis.
fn walls() -> [Solid; 2] {
    [cuboid(400.0, 0.002, 400.0), terrain(400.0, 6, |_, _| 0.0)]
}

#[test]
fn nothing_thrown_at_a_thin_wall_passes_it() {
    let mut random = Random::new(7);
    let missiles =
        [plate(), cuboid(0.5, 0.002, 0.002), sphere(0.002), capsule(0.002, 0.2), cylinder(0.05, 0.002), table(0.1)];
    for wall in walls() {
        for missile in &missiles {
            for case in 0..280 {
                let mut rig = Rig::weightless();
                rig.add_body(fixed(&wall, Pose::IDENTITY));
                let start = at(0.0, random.range(0.5, 2.0), 0.0);
                let squarely = [start, turned(start, 90.0, 0.0, 0.0), turned(start, 0.0, 0.0, 90.0)];
                let pose = squarely.get(case).copied().unwrap_or(Pose::new(start.position, random.rotation()));
                let aim = (random.in_box(vec3(1.0, 0.0, 1.0)) * (case % 3) as f32 - Vec3::Y).normalize();
                let angular_velocity = random.unit_vector() * [0.0, 0.0, 0.0, 30.0][case % 4];
                let speed = if case % 40 < 30 { 50.0 } else { 300.0 };
                let restitution = [0.0, 0.5][case / 5 % 2];
                let body = rig.add_body(BodyDefinition {
                    angular_velocity,
                    restitution,
                    ..thrown(missile, pose, aim * speed)
                });
                let energy = kinetic_energy(missile, &rig.state(body));
                let path = rig.follow(body, 0.5);
                assert!(path.iter().all(|state| state.center_of_mass.y > 0.0), "case {case} of {:?}", missile.mass);
                assert!(path.iter().all(|state| kinetic_energy(missile, state) < 1.01 * energy), "case {case} gained");
            }
        }
    }
}

#[test]
fn a_plate_that_hits_flat_stops_at_the_wall() {
    let mut rig = Rig::weightless();
    rig.add_body(fixed(&walls()[0], Pose::IDENTITY));
    let body = rig.add_body(thrown(&plate(), at(0.0, 2.0, 0.0), Vec3::Y * -50.0));
    rig.run(0.1);
    assert_near(rig.state(body).pose.position.y, 0.002, 0.002);
    assert_near(rig.state(body).velocity.length(), 0.0, 0.5);
}

#[test]
fn two_fast_plates_meet_and_share_their_momentum() {
    let mut random = Random::new(8);
    for _ in 0..20 {
        let mut rig = Rig::weightless();
        let upper = rig.add_body(thrown(&plate(), at(0.0, random.range(1.0, 2.0), 0.0), Vec3::Y * -50.0));
        let lower = rig.add_body(thrown(
            &plate(),
            turned(at(0.0, -1.0, 0.0), 0.0, random.range(0.0, 90.0), 0.0),
            Vec3::Y * 30.0,
        ));
        rig.run(0.1);
        assert!(rig.state(upper).pose.position.y > rig.state(lower).pose.position.y);
        assert_near(rig.state(upper).velocity.y, -10.0, 0.5);
        assert_near(rig.state(lower).velocity.y, -10.0, 0.5);
    }
}

#[test]
fn a_body_that_is_struck_is_not_driven_through_the_wall_behind_it() {
    for wall in walls() {
        for struck in [sphere(0.02), plate()] {
            let mut rig = Rig::weightless();
            rig.add_body(fixed(&wall, Pose::IDENTITY));
            let body = rig.add_body(dynamic(&struck, at(0.0, 0.2, 0.0)));
            let hammer = BodyDefinition {
                density: 8000.0,
                restitution: 0.5,
                ..thrown(&cube(0.1), at(0.0, 1.2, 0.0), Vec3::Y * -50.0)
            };
            let hammer = rig.add_body(hammer);
            assert!(rig.follow(body, 0.5).iter().all(|state| state.pose.position.y > 0.0));
            assert!(rig.state(hammer).pose.position.y > 0.0);
        }
    }
}

#[test]
fn a_fast_kinematic_paddle_hits_a_small_ball() {
    let mut rig = Rig::weightless();
    let ball = rig.add_body(dynamic(&sphere(0.005), at(0.0, 2.0, 0.0)));
    rig.run(1.0);
    let paddle = BodyDefinition { mobility: Mobility::Kinematic, ..thrown(&plate(), Pose::IDENTITY, Vec3::Y * 50.0) };
    rig.add_body(paddle);
    rig.run(0.2);
    assert_near(rig.state(ball).velocity.y, 50.0, 0.5);
}

#[test]
fn a_near_miss_is_not_deflected() {
    for missile in [sphere(0.05), cube(0.1)] {
        for start in [-3.0, -3.2, -3.4, -3.6] {
            let mut rig = Rig::weightless();
            rig.add_body(fixed(&cube(1.0), Pose::IDENTITY));
            let body = rig.add_body(thrown(&missile, at(start, 0.555, 0.0), Vec3::X * 50.0));
            rig.run(0.2);
            assert_eq!(rig.state(body).velocity, Vec3::X * 50.0);
        }
    }
}
