//! Shells against solids.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use kerf_geometry::{Convex, Part, Pose, Random, Solid};
use kerf_rigid::{BodyDefinition, BodyId, Mobility, Settings};

use crate::rig::*;
use crate::shell_shapes::*;

/// Each with the height of its origin over its base.
fn cups() -> [(Solid, f32); 4] {
    let open_box = carton(Vec3::splat(0.2), &[Vec3::Y]);
    [(cup(0.08, 0.2), 0.1), (shell_of(&cup(0.08, 0.2)), 0.1), (open_box, 0.1), (beaker(24, 3), 0.0)]
}

fn place_in(rig: &Rig, holder: BodyId, body: BodyId) -> Vec3 {
    rig.state(holder).pose.inverse_transform_point(rig.state(body).center_of_mass)
}

#[test]
fn a_dropped_cup_holds_what_is_dropped_in_it_and_sleeps() {
    let mut random = Random::new(1);
    for (floor_index, floor) in floors().into_iter().enumerate() {
        for (index, (solid, base)) in cups().iter().enumerate() {
            for (kind, load) in assortment(&mut random, 0.08).iter().enumerate() {
                let mut rig = floor.clone();
                let cup = rig.add_body(dynamic(solid, at(0.0, base + 0.3, 0.0)));
                let load = rig.add_body(dynamic(load, at(0.005, 0.8, 0.0)));
                rig.run(5.0);
                let (case, place) = ((floor_index, index, kind), place_in(&rig, cup, load) + Vec3::Y * *base);
                assert!(place.y > 0.01 && place.y < 0.05 && place.with_y(0.0).length() < 0.11, "{case:?}: {place}");
                assert_near(rig.state(cup).pose.position.y, base + SKIN, SKIN);
                assert!(rig.state(cup).asleep || (1..=3).contains(&kind), "{case:?}: {:?}", rig.state(load));
            }
        }
    }
}

#[test]
fn a_cup_keeps_a_ball_when_shaken_and_tilted_and_pours_it_when_upturned() {
    for mobility in [Mobility::Kinematic, Mobility::Dynamic] {
        for (index, (solid, base)) in cups().iter().enumerate() {
            let mut rig = Rig::new();
            let cup = rig.add_body(BodyDefinition { mobility, ..dynamic(solid, Pose::IDENTITY) });
            let ball = BodyDefinition { density: 200.0, ..dynamic(&sphere(0.02), at(0.0, 0.03 - base, 0.0)) };
            let ball = rig.add_body(ball);
            for step in 0..480 {
                let time = step as f32 / 60.0;
                let shake = vec3(0.05 * (20.0 * time).sin(), 0.01 * (15.0 * time).sin(), 0.05 * (13.0 * time).sin());
                let tilt = 55.0 * (time - 2.0).clamp(0.0, 1.0) + 125.0 * (time - 5.0).clamp(0.0, 1.0);
                let pose = turned(Pose::from_position(shake * (2.0 - time).clamp(0.0, 1.0)), 0.0, 0.0, tilt);
                rig.steer(cup, &pose, 1.0 / 60.0);
                rig.step();
                let place = place_in(&rig, cup, ball) + Vec3::Y * *base;
                let is_in = (0.01..0.2).contains(&place.y) && place.x.abs().max(place.z.abs()) < 0.1;
                assert!(is_in || time > 5.0, "{mobility:?} cup {index} at {time} s: {place}");
            }
            assert!(rig.state(ball).pose.position.y < -5.0, "{mobility:?} cup {index}");
        }
    }
}

#[test]
fn a_closed_shell_keeps_a_fast_ball_inside() {
    let mut random = Random::new(2);
    let globe = Solid::convex_shell(Convex::Sphere { radius: 0.25 }, &[], 2.0).unwrap();
    for (solid, reach) in [(carton(Vec3::splat(0.5), &[]), Vec3::max_element as fn(Vec3) -> f32), (globe, Vec3::length)]
    {
        let shell = dynamic(&solid, Pose::IDENTITY);
        for case in 0..36 {
            let mut rig = Rig::weightless();
            let mobility = [Mobility::Dynamic, Mobility::Dynamic, Mobility::Static][case % 3];
            let holder = rig.add_body(BodyDefinition { mobility, ..shell.clone() });
            let velocity = random.unit_vector() * [10.0, 50.0, 200.0][case / 3 % 3];
            let start = Pose::from_position(random.in_box(Vec3::splat(0.1)));
            let ball = thrown(&sphere([0.005, 0.05][case / 9 % 2]), start, velocity);
            let ball = rig.add_body(BodyDefinition { restitution: [0.0, 0.9][case / 18], density: 8000.0, ..ball });
            for step in 0..60 {
                rig.step();
                assert!(reach(place_in(&rig, holder, ball).abs()) < 0.25, "case {case}, step {step}");
            }
        }
    }
}

#[test]
fn a_hemispherical_bowl_rocks_with_the_period_of_its_closed_form() {
    for mut rig in floors() {
        let body = rig.add_body(dynamic(&bowl(0.3), turned(at(0.0, 0.3 + SKIN, 0.0), 0.0, 0.0, 5.0)));
        let leans: Vec<f32> = rig.follow(body, 8.0).iter().map(|state| (state.pose.rotation * Vec3::Y).x).collect();
        let rises = leans.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
        let times: Vec<f32> = rises.map(|(step, pair)| (step as f32 + pair[0] / (pair[0] - pair[1])) / 60.0).collect();
        let period = TAU * (4.0 * 0.3 / (3.0 * G)).sqrt();
        assert_near((times[5] - times[0]) / 5.0, period, 0.01 * period);
    }
}

#[test]
fn round_shells_roll_down_a_slope_at_the_speeds_of_their_closed_forms() {
    let can = Convex::Cylinder { radius: 0.2, height: 0.4 };
    let rollers = [
        (can.clone(), &[Vec3::Y, Vec3::NEG_Y][..], 1.0),
        (can, &[], 5.0 / 6.0),
        (Convex::Sphere { radius: 0.2 }, &[], 2.0 / 3.0),
    ];
    let (sine, cosine) = 15.0_f32.to_radians().sin_cos();
    for (convex, open, moment) in rollers {
        for (floor, depth) in [(cuboid(20.0, 1.0, 20.0), 0.5), (terrain(20.0, 30, |_, _| 0.0), 0.0)] {
            let mut rig = Rig::with(Settings { gravity: vec3(sine, -cosine, 0.0) * G, ..Settings::default() });
            rig.add_body(fixed(&floor, at(0.0, -depth, 0.0)));
            let solid = Solid::convex_shell(convex.clone(), open, 2.0).unwrap();
            let body = rig.add_body(dynamic(&solid, turned(at(0.0, 0.2 + SKIN, 0.1), 90.0, 0.0, 0.0)));
            rig.run(2.0);
            let speed = 2.0 * G * sine / (1.0 + moment);
            assert_near(rig.state(body).velocity.x, speed, 0.01 * speed);
        }
    }
}

#[test]
fn nothing_catches_on_the_inner_edges_of_a_loose_sheet() {
    let mut random = Random::new(3);
    for (index, solid) in assortment(&mut random, 0.3).iter().enumerate().filter(|(index, _)| *index != 4) {
        let mut rig = Rig::new().on_ground();
        rig.add_body(dynamic(&sheet(6.0, 30), at(0.0, SKIN, 0.0)));
        let start = at(-2.0, 2.0 * SKIN - solid.surface.bounds().min.y, -1.0);
        let velocity = vec3(2.0, 0.0, 1.3);
        let body = rig.add_body(BodyDefinition { friction: 0.0, ..thrown(solid, start, velocity) });
        for state in &rig.follow(body, if index == 2 { 0.5 } else { 2.0 })[10..] {
            assert!(state.velocity.distance(velocity) < 0.02, "{index}: {state:?}");
        }
    }
}

#[test]
fn shells_come_to_rest_on_every_kind_of_solid() {
    let mut random = Random::new(4);
    let log = |z: f32| Part {
        pose: turned(at(0.0, -0.1, z), 0.0, 0.0, 90.0),
        convex: Convex::Capsule { radius: 0.1, height: 1.0 },
    };
    let supports = [
        (cuboid(0.1, 0.5, 0.1), -0.25),
        (cuboid(2.0, 0.002, 0.09), -0.001),
        (cylinder(0.5, 0.2), -0.1),
        (table(0.3), -0.15),
        (Solid::from_parts(vec![log(-0.04), log(0.04)]), 0.0),
    ];
    for (index, (support, height)) in supports.iter().enumerate() {
        for (kind, (solid, base)) in cups().into_iter().chain([(sheet(0.4, 1), 0.0), (sheet(0.4, 9), 0.0)]).enumerate()
        {
            let mut rig = Rig::new();
            rig.add_body(fixed(support, at(0.0, *height, 0.0)));
            let body =
                rig.add_body(dynamic(&solid, turned(at(0.0, base + 0.05, 0.0), 2.0, random.range(0.0, 90.0), 0.0)));
            rig.run(3.0);
            let state = rig.state(body);
            assert!(state.asleep && (state.pose.position.y - base - SKIN).abs() < SKIN, "{kind} on {index}: {state:?}");
        }
    }
}

#[test]
fn an_upturned_cup_covers_a_ball_and_hangs_on_a_post() {
    for (solid, base) in cups() {
        let mut rig = Rig::new().on_ground();
        let ball = rig.add_body(dynamic(&sphere(0.04), at(0.0, 0.04, 0.0)));
        let cover = rig.add_body(dynamic(&solid, turned(at(0.0, 0.6, 0.0), 180.0, 0.0, 0.0)));
        rig.add_body(fixed(&cylinder(0.03, 1.0), at(1.0, 0.5, 0.0)));
        let hat = rig.add_body(dynamic(&solid, turned(at(1.0, 2.0, 0.0), 180.0, 0.0, 0.0)));
        rig.run(3.0);
        assert_near(rig.state(ball).pose.position.distance(Vec3::Y * 0.04), 0.0, 0.001);
        assert_near(rig.state(cover).pose.position.y, 0.2 - base + SKIN, SKIN);
        assert_near(rig.state(hat).pose.position.y, 1.0 - base + SKIN, SKIN);
    }
}

#[test]
fn no_shell_thrown_at_a_thin_wall_passes_it() {
    let mut random = Random::new(5);
    for (wall_index, wall) in [cuboid(400.0, 0.002, 400.0), terrain(400.0, 6, |_, _| 0.0)].iter().enumerate() {
        for (index, solid) in [sheet(0.2, 1), cup(0.05, 0.1), bowl(0.1), beaker(12, 1)].iter().enumerate() {
            let missile = dynamic(solid, Pose::IDENTITY);
            for case in 0..40 {
                let mut rig = Rig::weightless();
                rig.add_body(fixed(wall, Pose::IDENTITY));
                let body = rig.add_body(BodyDefinition {
                    pose: Pose::new(Vec3::Y * random.range(0.5, 2.0), random.rotation()),
                    velocity: (random.in_box(vec3(1.0, 0.0, 1.0)) - Vec3::Y).normalize() * [5.0, 50.0, 300.0][case % 3],
                    angular_velocity: random.unit_vector() * [0.0, 30.0][case % 2],
                    ..missile.clone()
                });
                let path = rig.follow(body, 0.5);
                assert!(
                    path.iter().all(|state| state.center_of_mass.y > 0.0),
                    "case {case} of {index} at {wall_index}"
                );
            }
        }
    }
}
