//! Static triangle meshes.

use glam::{Vec3, vec3};
use kerf_geometry::{Pose, Random, Solid};
use kerf_rigid::{BodyDefinition, Mobility};

use crate::rig::*;

#[test]
fn nothing_catches_on_the_inner_edges_of_a_flat_floor() {
    let lying = |height| turned(at(0.0, height, 0.0), 0.0, 0.0, 90.0);
    let sliders = [
        (cube(0.5), at(0.0, 0.25, 0.0)),
        (cuboid(0.1, 0.01, 0.1), turned(at(0.0, 0.005, 0.0), 0.0, 30.0, 0.0)),
        (sphere(0.2), at(0.0, 0.2, 0.0)),
        (capsule(0.1, 0.8), lying(0.1)),
        (cylinder(0.2, 0.3), at(0.0, 0.15, 0.0)),
        (cylinder(0.2, 0.6), lying(0.2)),
        (table(1.0), Pose::IDENTITY),
    ];
    let floor = terrain(24.0, 96, |_, _| 0.0);
    for (index, (solid, pose)) in sliders.iter().enumerate() {
        for velocity in [vec3(5.0, 0.0, 0.0), vec3(0.3, 0.0, 0.3), vec3(-3.0, 0.0, 4.0)] {
            let mut rig = Rig::new();
            rig.add_body(BodyDefinition { friction: 0.0, ..fixed(&floor, Pose::IDENTITY) });
            let body = rig.add_body(thrown(solid, *pose, velocity));
            for state in &rig.follow(body, 2.0)[10..] {
                assert!(
                    state.velocity.distance(velocity) < 0.01 && state.angular_velocity.length() < 0.05,
                    "{index}: {state:?}"
                );
                assert_near(state.pose.position.y, pose.position.y, 1.0e-3);
            }
        }
    }
}

#[test]
fn a_ball_rolls_in_a_bowl_with_the_period_of_its_curvature() {
    let mut rig = Rig::new();
    rig.add_body(fixed(&terrain(2.0, 100, |x, z| 2.0 - (4.0 - x * x - z * z).sqrt()), Pose::IDENTITY));
    let ball = rig.add_body(dynamic(&sphere(0.1), at(0.4, 2.0 - (1.9_f32 * 1.9 - 0.16).sqrt() + 1.0e-4, 0.0)));
    let period = std::f32::consts::TAU * (1.4 * 1.9 / G).sqrt();
    let path = rig.follow(ball, period);
    assert_near(path[path.len() / 2].pose.position.x, -0.4, 0.02);
    assert_near(path[path.len() - 1].pose.position.x, 0.4, 0.03);
}

#[test]
fn outer_edges_and_corners_still_push() {
    let ridge = terrain(4.0, 2, |x, _| -x.abs());
    let spike = terrain(4.0, 2, |x, z| -x.abs().max(z.abs()));
    for mesh in [ridge, spike] {
        for (solid, half_height) in [(cuboid(1.0, 0.2, 1.0), 0.1), (sphere(0.3), 0.3), (cylinder(0.5, 0.2), 0.1)] {
            let mut rig = Rig::new();
            rig.add_body(fixed(&mesh, Pose::IDENTITY));
            let body = rig.add_body(dynamic(&solid, at(0.0, half_height + 0.05, 0.0)));
            rig.run(0.4);
            assert_near(rig.state(body).pose.position.y, half_height, 2.0e-3);
        }
    }
}

#[test]
fn a_box_slides_along_the_rim_of_a_mesh_block_that_it_overhangs() {
    let mut rig = Rig::new();
    let block = terrain(20.0, 40, |_, z| if z > 0.0 { -8.0 * z } else { 0.0 });
    rig.add_body(BodyDefinition { friction: 0.0, ..fixed(&block, Pose::IDENTITY) });
    let body = rig.add_body(thrown(&cube(0.6), at(-4.0, 0.3, -0.2), Vec3::X * 3.0));
    rig.run(2.0);
    assert_near(rig.state(body).pose.position.distance(vec3(2.0, 0.3, -0.2)), 0.0, 0.01);
}

#[test]
fn everything_dropped_on_rough_ground_stays_above_it_whichever_way_it_is_wound() {
    let height = |x: f32, z: f32| 0.15 * (2.0 * x).sin() * (3.0 * z).cos() + 0.05 * (x * x + z * z);
    let mut random = Random::new(9);
    let mut mesh = terrain(16.0, 64, height).surface;
    mesh.triangles.iter_mut().filter(|_| random.below(2) == 0).for_each(|triangle| triangle.swap(0, 1));
    let mut rig = Rig::new();
    rig.add_body(fixed(&Solid::from_surface(mesh), Pose::IDENTITY));
    let solids = assortment(&mut random, 0.8);
    for index in 0..36 {
        let position = vec3((index % 6) as f32 * 1.2 - 3.0, random.range(2.0, 8.0), (index / 6) as f32 * 1.2 - 3.0);
        rig.add_body(dynamic(&solids[random.below(solids.len())], Pose::new(position, random.rotation())));
    }
    rig.run(12.0);
    for (_, state) in rig.bodies().skip(1) {
        let center = state.center_of_mass;
        assert!(center.y > height(center.x, center.z) && center.y < 3.0, "{state:?}");
    }
    assert!(rig.contact_points().all(|point| point.separation > -0.005));
    assert!(rig.counts().asleep > 18, "{:?}", rig.counts());
}

#[test]
fn thin_plates_and_discs_stay_on_top_of_humps() {
    let mut random = Random::new(14);
    let grounds: [fn(f32, f32) -> f32; 2] =
        [|x, z| -0.1 * (x * x + z * z), |x, z| 0.2 * (2.0 * x).cos() * (2.0 * z).cos()];
    for height in grounds {
        let ground = fixed(&terrain(12.0, 24, height), Pose::IDENTITY);
        for solid in [cuboid(0.5, 0.004, 0.5), cuboid(1.0, 0.02, 1.0), cylinder(0.3, 0.004), cuboid(1.0, 0.005, 0.005)]
        {
            for case in 0..25 {
                let mut rig = Rig::new();
                rig.add_body(ground.clone());
                let pose = Pose::new(random.in_box(vec3(0.7, 0.0, 0.7)) + Vec3::Y, random.rotation());
                let body = rig.add_body(dynamic(&solid, if case == 0 { at(0.0, 0.25, 0.0) } else { pose }));
                let center = rig.follow(body, 3.0)[179].center_of_mass;
                // The mesh's chords lie up to 5 cm under the formula.
                assert!(center.y > height(center.x, center.z) - 0.06, "case {case} of {:?}: {center}", solid.mass);
            }
        }
    }
}

#[test]
fn thin_plates_stay_inside_a_turning_drum() {
    let mut random = Random::new(15);
    for turning in [0.35, 6.0] {
        let mut rig = Rig::new();
        let drum = dynamic(&Solid::from_surface(cube(2.0).surface), Pose::IDENTITY);
        let drum =
            rig.add_body(BodyDefinition { mobility: Mobility::Kinematic, angular_velocity: Vec3::Z * turning, ..drum });
        for index in 0..27 {
            let position = (vec3((index % 3) as f32, (index / 3 % 3) as f32, (index / 9) as f32) - 1.0) * 0.5;
            rig.add_body(dynamic(&cuboid(0.3, 0.002, 0.3), Pose::new(position, random.rotation())));
        }
        rig.run(10.0);
        let drum = rig.state(drum).pose;
        assert!(
            rig.bodies().all(|(_, state)| drum.inverse_transform_point(state.center_of_mass).abs().max_element() < 1.0)
        );
    }
}
