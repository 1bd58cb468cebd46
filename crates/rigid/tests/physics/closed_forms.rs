//! Motion against the textbook.

use glam::{Vec3, vec3};
use kerf_geometry::{Pose, Random, Solid};
use kerf_rigid::{BodyDefinition, BodyState, Mobility};

use crate::rig::*;

#[test]
fn free_fall_follows_the_parabola() {
    let mut rig = Rig::new();
    let ball = rig.add_body(thrown(&sphere(0.1), at(0.0, 100.0, 0.0), vec3(3.0, 5.0, 0.0)));
    rig.run(2.0);
    let state = rig.state(ball);
    assert_near(state.velocity.y, 5.0 - 2.0 * G, 1.0e-3);
    assert_near(state.pose.position.x, 6.0, 1.0e-3);
    // Semi-implicit Euler is ahead by half a sub-step of the speed gained.
    assert_near(state.pose.position.y, 110.0 - 2.0 * G, 1.01 * G / 240.0);
}

fn apexes(path: &[BodyState]) -> Vec<f32> {
    let turns = path.windows(2).filter(|pair| pair[0].velocity.y > 0.0 && pair[1].velocity.y <= 0.0);
    turns.map(|pair| pair[0].pose.position.y.max(pair[1].pose.position.y)).collect()
}

#[test]
fn a_bounce_reaches_restitution_squared_of_the_height() {
    for solid in [sphere(0.1), cube(0.2)] {
        for restitution in [0.5, 0.8, 1.0] {
            for height in [1.0, 1.03, 1.06, 5.0] {
                let mut rig = Rig::new().on_ground();
                let body = rig.add_body(BodyDefinition { restitution, ..dynamic(&solid, at(0.0, 0.1 + height, 0.0)) });
                let expected = restitution * restitution * height;
                assert_near(apexes(&rig.follow(body, 2.5))[0] - 0.1, expected, 0.015 * expected);
            }
        }
    }
}

#[test]
fn a_perfect_bounce_keeps_its_height_and_no_restitution_does_not_bounce() {
    let mut rig = Rig::new().on_ground();
    let lively = rig.add_body(BodyDefinition { restitution: 1.0, ..dynamic(&sphere(0.1), at(0.0, 1.1, 0.0)) });
    assert_near(apexes(&rig.follow(lively, 20.0))[19], 1.1, 0.02);

    let dead = rig.add_body(dynamic(&sphere(0.1), at(1.0, 1.1, 0.0)));
    let path = rig.follow(dead, 1.5);
    assert!(path[30..].iter().all(|state| (state.pose.position.y - 0.1).abs() < 5.0e-4));
}

/// How a body is moving down a slope after a second. The slope falls towards `heading` degrees about Y.
fn on_slope(solid: &Solid, seat: Pose, slope_deg: f32, heading_deg: f32, friction: f32) -> BodyState {
    let mut rig = Rig::new();
    let slope = turned(Pose::IDENTITY, 0.0, heading_deg, 0.0) * turned(Pose::IDENTITY, 0.0, 0.0, -slope_deg);
    rig.add_body(BodyDefinition { friction, ..fixed(&cuboid(40.0, 1.0, 40.0), slope * at(0.0, -0.5, 0.0)) });
    let body = rig.add_body(BodyDefinition { friction, ..dynamic(solid, slope * seat) });
    rig.run(1.0);
    rig.state(body)
}

#[test]
fn a_box_starts_to_slide_at_the_friction_angle() {
    let (block, seat) = (cuboid(1.0, 0.3, 0.6), turned(at(0.0, 0.15, 0.0), 0.0, 20.0, 0.0));
    for friction in [0.2_f32, 0.6, 1.0] {
        for heading in [0.0, 37.0] {
            let critical = friction.atan().to_degrees();
            let held = on_slope(&block, seat, critical - 0.5, heading, friction);
            assert!(held.asleep && held.pose.position.length() < 0.152, "{friction}: {held:?}");
            for slope in [critical + 0.5, critical + 10.0] {
                let (sine, cosine) = slope.to_radians().sin_cos();
                let expected = G * (sine - friction * cosine);
                assert_near(
                    on_slope(&block, seat, slope, heading, friction).velocity.length(),
                    expected,
                    0.01 + 0.01 * expected,
                );
            }
        }
    }
}

#[test]
fn round_bodies_roll_down_a_slope_as_their_inertia_says() {
    let lying = turned(at(0.0, 0.2, 0.0), 90.0, 0.0, 0.0);
    for (solid, share) in [(sphere(0.2), 5.0 / 7.0), (cylinder(0.2, 1.0), 2.0 / 3.0), (cylinder(0.2, 0.05), 2.0 / 3.0)]
    {
        let state = on_slope(&solid, lying, 15.0, 25.0, 0.6);
        let expected = share * G * 15.0_f32.to_radians().sin();
        assert_near(state.velocity.length(), expected, 0.005 * expected);
        assert_near(0.2 * state.angular_velocity.length(), expected, 0.005 * expected);
    }
}

#[test]
fn a_skidding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    let mut rig = Rig::new().on_ground();
    let ball = rig.add_body(thrown(&sphere(0.03), at(-20.0, 0.03, 0.0), vec3(7.0, 0.0, 0.0)));
    rig.run(3.0);
    assert_near(rig.state(ball).velocity.x, 5.0, 0.02);
}

#[test]
fn a_sliding_box_stops_where_friction_says() {
    let mut rig = Rig::new().on_ground();
    let block = rig.add_body(thrown(&cuboid(0.5, 0.2, 0.5), at(0.0, 0.1, 0.0), vec3(3.0, 0.0, 4.0)));
    rig.run(2.0);
    let expected = vec3(0.6, 0.0, 0.8) * 25.0 / (2.0 * 0.6 * G);
    assert_near(rig.state(block).pose.position.with_y(0.0).distance(expected), 0.0, 0.02);
}

#[test]
fn a_head_on_collision_gives_the_textbook_velocities() {
    for solid in [sphere(0.5), cube(1.0)] {
        for restitution in [0.0, 0.5, 1.0] {
            let mut rig = Rig::weightless();
            let light =
                rig.add_body(BodyDefinition { restitution, ..thrown(&solid, at(-2.0, 0.0, 0.0), Vec3::X * 4.0) });
            let heavy = rig.add_body(BodyDefinition { density: 3000.0, ..thrown(&solid, at(1.0, 0.0, 0.0), -Vec3::X) });
            rig.run(1.0);
            assert_near(rig.state(light).velocity.x, 0.25 - 3.75 * restitution, 0.01);
            assert_near(rig.state(heavy).velocity.x, 0.25 + 1.25 * restitution, 0.01);
        }
    }
}

#[test]
fn any_collision_keeps_momentum_and_gains_no_energy() {
    let mut random = Random::new(4);
    let solids = assortment(&mut random, 1.0);
    for first in &solids {
        for second in &solids {
            let mut rig = Rig::weightless();
            // Levers are fixed for a step, so angular momentum is off by the impulse times the sliding in one.
            rig.step_hz = 240.0;
            let bodies = [(first, -1.0), (second, 1.0)].map(|(solid, side)| {
                let rotation = random.rotation();
                let center = Vec3::X * side + random.in_box(Vec3::splat(0.05));
                let pose = Pose::new(center - rotation * solid.mass.center, rotation);
                let angular_velocity = random.in_box(Vec3::ONE);
                let body =
                    BodyDefinition { angular_velocity, restitution: 0.3, ..thrown(solid, pose, Vec3::X * -3.0 * side) };
                (solid, rig.add_body(body))
            });
            let totals = |rig: &Rig| {
                let each = bodies.map(|(solid, body)| (solid, rig.state(body)));
                let linear: Vec3 = each.iter().map(|(solid, state)| 1000.0 * solid.mass.volume * state.velocity).sum();
                let angular: Vec3 = each.iter().map(|(solid, state)| angular_momentum(solid, state)).sum();
                (linear, angular, each.iter().map(|(solid, state)| kinetic_energy(solid, state)).sum::<f32>())
            };
            let (linear, angular, energy) = totals(&rig);
            rig.run(1.0);
            let (linear_after, angular_after, energy_after) = totals(&rig);
            let scale = 3000.0 * (first.mass.volume + second.mass.volume);
            assert_near(linear_after.distance(linear), 0.0, 1.0e-5 * scale);
            assert_near(angular_after.distance(angular), 0.0, 0.005 * scale);
            assert!(energy_after < 0.99 * energy, "{energy} became {energy_after}");
        }
    }
}

#[test]
fn a_tumbling_body_flips_and_keeps_its_angular_momentum_and_energy() {
    let (mut rig, book) = (Rig::weightless(), cuboid(0.3, 0.2, 0.04));
    let body =
        rig.add_body(BodyDefinition { angular_velocity: vec3(0.1, 10.0, 0.0), ..dynamic(&book, Pose::IDENTITY) });
    let start = rig.state(body);
    let path = rig.follow(body, 10.0);
    assert!(path.iter().any(|state| (state.pose.rotation * Vec3::Y).y < -0.99), "the middle axis is unstable");
    for state in &path {
        let momentum = angular_momentum(&book, &start);
        assert_near(angular_momentum(&book, state).distance(momentum), 0.0, 0.005 * momentum.length());
        assert_near(kinetic_energy(&book, state) / kinetic_energy(&book, &start), 1.0, 1.0e-3);
    }
}

#[test]
fn a_kinematic_platform_arrives_exactly_and_carries_its_load() {
    let mut rig = Rig::new();
    let platform =
        rig.add_body(BodyDefinition { mobility: Mobility::Kinematic, ..dynamic(&table(4.0), Pose::IDENTITY) });
    let load = rig.add_body(dynamic(&cube(0.4), at(1.0, 2.2, 0.0)));
    rig.run(1.0);
    assert!(rig.state(load).asleep);

    let pose_at = |time: f32| {
        let eased = 1.0 - time.cos();
        turned(at(eased, 0.5 * eased, 0.0), 0.0, 30.0 * eased, 0.0)
    };
    for step in 1..=180 {
        rig.steer(platform, &pose_at(step as f32 / 60.0), 1.0 / 60.0);
        rig.step();
    }
    assert_near(rig.state(platform).pose.position.distance(pose_at(3.0).position), 0.0, 1.0e-4);
    assert_near(rig.state(load).pose.position.distance(pose_at(3.0).transform_point(vec3(1.0, 2.2, 0.0))), 0.0, 0.02);
}

#[test]
fn a_load_on_a_turntable_keeps_its_place() {
    let mut rig = Rig::new();
    let disc = dynamic(&cylinder(0.5, 0.1), at(0.0, -0.05, 0.0));
    rig.add_body(BodyDefinition { mobility: Mobility::Kinematic, angular_velocity: Vec3::Y * 3.5, ..disc });
    let load = rig.add_body(dynamic(&cube(0.05), at(0.1, 0.025, 0.0)));
    let path = rig.follow(load, 11.0);
    assert_near(path[659].pose.position.length(), path[59].pose.position.length(), 0.002);
}
