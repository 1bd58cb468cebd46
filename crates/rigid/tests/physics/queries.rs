//! Rays and overlaps against distance functions.

use glam::{Vec3, vec2, vec3};
use kerf_geometry::{Pose, Random, Solid};
use kerf_rigid::Shape;

use crate::rig::*;

type SignedDistance = fn(Vec3) -> f32;

fn measured_shapes() -> [(Solid, SignedDistance); 4] {
    [
        (sphere(0.5), |point| point.length() - 0.5),
        (capsule(0.3, 1.4), |point| point.with_y((point.y.abs() - 0.4).max(0.0)).length() - 0.3),
        (cylinder(0.4, 1.0), |point| {
            let past = vec2(point.with_y(0.0).length() - 0.4, point.y.abs() - 0.5);
            past.max(vec2(0.0, 0.0)).length() + past.max_element().min(0.0)
        }),
        (cuboid(1.0, 0.6, 0.4), |point| {
            let past = point.abs() - vec3(0.5, 0.3, 0.2);
            past.max(Vec3::ZERO).length() + past.max_element().min(0.0)
        }),
    ]
}

#[test]
fn rays_and_overlaps_agree_with_distance_functions() {
    let mut random = Random::new(11);
    let shapes = measured_shapes();
    let mut rig = Rig::weightless();
    let place = |index: usize| {
        let position = vec3((index % 4) as f32, (index / 4 % 4) as f32, (index / 16) as f32) * 1.6;
        let (solid, distance) = &shapes[random.below(4)];
        (rig.add_body(thrown(solid, Pose::new(position, random.rotation()), Vec3::X)), distance)
    };
    let bodies: Vec<_> = (0..64).map(place).collect();

    let (mut hits, mut overlaps) = (0, 0);
    // Before any step, and then while the bodies move.
    for _ in 0..10 {
        let distances = |point: Vec3| {
            bodies
                .iter()
                .map(|(id, distance)| (*id, distance(rig.state(*id).pose.inverse_transform_point(point))))
                .collect::<Vec<_>>()
        };
        let nearest = |point: Vec3| distances(point).into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        for _ in 0..30 {
            let (origin, direction) = (random.in_box(Vec3::splat(3.0)) + 2.4, random.unit_vector());
            let radius = random.range(0.05, 0.8);
            let found = rig.overlapping(&Shape::new(&sphere(radius)), &Pose::from_position(origin));
            for (id, distance) in
                distances(origin).into_iter().filter(|(_, distance)| (distance - radius).abs() > 0.005)
            {
                assert_eq!(found.contains(&id), distance < radius);
            }
            overlaps += found.len();

            if nearest(origin).1 < 0.0 {
                continue;
            }
            let mut marched = 0.0;
            while marched < 6.0 && nearest(origin + direction * marched).1 > 1.0e-5 {
                marched += nearest(origin + direction * marched).1;
            }
            let Some((id, hit)) = rig.cast_ray(origin, direction, 6.0) else {
                assert!(marched >= 6.0);
                continue;
            };
            let point = origin + direction * hit.distance;
            assert_near(hit.distance, marched, 1.0e-3);
            assert_eq!(id, nearest(point).0);
            assert_near(nearest(point + hit.normal * 0.01).1, 0.01, 1.0e-4);
            hits += 1;
        }
        rig.run(0.1);
    }
    assert!(hits > 50 && overlaps > 50);
}

#[test]
fn rays_hit_compounds_and_meshes_and_slip_through_no_seam() {
    let mut rig = Rig::new();
    let floor = rig.add_body(fixed(&terrain(8.0, 8, |x, _| 0.5 * x), at(0.0, -3.0, 0.0)));
    let desk = rig.add_body(fixed(&table(1.0), at(0.0, 1.0, 0.0)));
    let cast = |origin, direction| {
        rig.cast_ray(origin, direction, 20.0).map(|(id, hit)| (id, (hit.distance * 1000.0).round()))
    };
    assert_eq!(cast(Vec3::Y * 5.0, -Vec3::Y), Some((desk, 3500.0)));
    assert_eq!(cast(vec3(-2.0, 1.2, 0.4), Vec3::X), Some((desk, 1550.0)));
    assert_eq!(cast(vec3(-2.0, 1.2, 0.0), Vec3::X), None);
    for index in 0..169 {
        let (x, z) = ((index % 13) as f32 * 0.5 - 3.0, (index / 13) as f32 * 0.5 - 3.0);
        assert_eq!(cast(vec3(x, 0.0, z), -Vec3::Y), Some((floor, 3000.0 - 500.0 * x)));
        assert_eq!(cast(vec3(x, -9.0, z), Vec3::Y), Some((floor, 6000.0 + 500.0 * x)));
    }

    let probe = Shape::new(&cube(0.3));
    assert_eq!(rig.overlapping(&probe, &at(0.0, 1.2, 0.0)), []);
    assert_eq!(rig.overlapping(&probe, &at(0.0, 1.3, 0.0)), [desk]);
    assert_eq!(rig.overlapping(&probe, &at(2.0, -2.1, 0.0)), [floor]);
}
