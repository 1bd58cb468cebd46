//! Poses, rotations, boxes and random numbers against `glam` and published values.

use glam::{Quat, Vec3};
use kerf_geometry::{Aabb, Hull, Pose, Random, rotation_from_degrees, rotation_from_vector, rotation_to_vector};

fn random_pose(random: &mut Random) -> Pose {
    Pose::new(random.in_box(Vec3::splat(3.0)), random.rotation())
}

fn same_rotation(a: Quat, b: Quat) -> bool {
    a.abs_diff_eq(b, 1e-5) || a.abs_diff_eq(-b, 1e-5)
}

#[test]
fn poses_compose_invert_and_interpolate() {
    let mut random = Random::new(1);
    for _ in 0..200 {
        let (a, b, point) = (random_pose(&mut random), random_pose(&mut random), random.in_box(Vec3::ONE));
        assert!((a * b).transform_point(point).abs_diff_eq(a.transform_point(b.transform_point(point)), 1e-5));
        assert!(a.inverse_transform_point(a.transform_point(point)).abs_diff_eq(point, 1e-5));
        assert!((a.inverse() * a).transform_point(point).abs_diff_eq(point, 1e-5));

        assert_eq!((a.interpolate(b, 0.0), a.interpolate(b, 1.0)), (a, b));
        let between = a.interpolate(b, 0.3);
        assert!(between.position.abs_diff_eq(a.position.lerp(b.position, 0.3), 1e-5));
        assert!(same_rotation(between.rotation, a.rotation.slerp(b.rotation, 0.3)));
    }
}

#[test]
fn rotations_agree_with_glam() {
    let mut random = Random::new(2);
    for _ in 0..200 {
        let vector = random.unit_vector() * random.range(0.0, 3.1);
        let rotation = rotation_from_vector(vector);
        assert!(same_rotation(rotation, Quat::from_scaled_axis(vector)));
        assert!(rotation_to_vector(-rotation).abs_diff_eq(vector, 1e-5));

        let degrees = random.in_box(Vec3::splat(400.0));
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        let expected = Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x);
        assert!(same_rotation(rotation_from_degrees(degrees), expected));
    }
    assert_eq!(rotation_from_degrees(Vec3::ZERO), Quat::IDENTITY);
    assert_eq!(rotation_to_vector(Quat::IDENTITY), Vec3::ZERO);
}

#[test]
fn a_moved_box_is_the_box_round_its_moved_corners() {
    let mut random = Random::new(3);
    for _ in 0..100 {
        let hull = Hull::cuboid(Vec3::new(1.0, 2.0, 3.0)).transformed(&Pose::from_position(random.unit_vector()));
        let pose = random_pose(&mut random);
        let (found, expected) = (hull.bounds().transformed(&pose), hull.transformed(&pose).bounds());
        assert!(found.expanded(1e-5).contains(&expected) && expected.expanded(1e-5).contains(&found));
        assert!(!Aabb::EMPTY.transformed(&pose).overlaps(&found));
    }
}

#[test]
fn the_generator_is_splitmix64_and_has_no_favourite_direction() {
    let mut random = Random::new(0);
    assert_eq!([random.next_u64(), random.next_u64()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    let sum: Vec3 = (0..10_000).map(|_| random.unit_vector() + random.rotation() * Vec3::X).sum();
    assert!(sum.length() < 400.0);
}
