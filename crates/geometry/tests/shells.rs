//! The mass of shells against closed forms.

use std::f32::consts::PI;

use glam::{Mat3, Vec3, vec3};
use kerf_geometry::{Convex, Hull, Pose, Random, Solid, TriangleMesh};

/// `moments` are about the centre, for each kilogram.
#[track_caller]
fn assert_mass(solid: &Solid, area: f32, center: Vec3, moments: Mat3, share: f32) {
    let scale = moments.to_cols_array().into_iter().fold(0.0, f32::max);
    let found_area = solid.shell.as_ref().unwrap().area;
    assert!((solid.mass_at(1000.0) / (2.0 * area) - 1.0).abs() < share, "{found_area} is not {area}");
    assert!(solid.mass.center.distance(center) < share * area.sqrt(), "{} is not {center}", solid.mass.center);
    assert!((solid.mass.inertia / found_area).abs_diff_eq(moments, share * scale), "{:?}", solid.mass);
    assert_eq!(solid.mass.volume, 0.0);
}

fn shell(convex: &Convex, open: &[Vec3]) -> Solid {
    Solid::convex_shell(convex.clone(), open, 2.0).unwrap()
}

fn diagonal(x: f32, y: f32, z: f32) -> Mat3 {
    Mat3::from_diagonal(vec3(x, y, z))
}

#[test]
fn a_rectangle_anywhere_weighs_the_same_however_it_is_wound_or_doubled() {
    let mut random = Random::new(1);
    for _ in 0..50 {
        let (x, z) = (random.range(0.1, 2.0), random.range(0.1, 2.0));
        let pose = Pose::new(random.in_box(Vec3::splat(5.0)), random.rotation());
        let corners = [(-x, -z), (x, -z), (x, z), (-x, z)].map(|(x, z)| pose.transform_point(0.5 * vec3(x, 0.0, z)));
        let turn = Mat3::from_quat(pose.rotation);
        let moments = turn * diagonal(z * z, x * x + z * z, x * x) * turn.transpose() / 12.0;
        for triangles in [vec![[0, 1, 2], [0, 2, 3]], vec![[0, 1, 2], [3, 2, 0], [2, 1, 0], [1, 1, 3]]] {
            let solid = Solid::shell(&TriangleMesh { positions: corners.into(), triangles }, 2.0).unwrap();
            assert_mass(&solid, x * z, pose.position, moments, 2.0e-5);
        }
    }
}

#[test]
fn boxes_match_exactly() {
    let cube = Convex::Hull(Hull::cuboid(Vec3::splat(2.0)));
    assert_mass(&shell(&cube, &[]), 24.0, Vec3::ZERO, Mat3::IDENTITY * (10.0 / 9.0), 1.0e-6);
    // The whole cube's 80/3 less the lid's, and then moved to the new centre.
    let across = (80.0 / 3.0 - 16.0 / 3.0) / 20.0 - 0.04;
    assert_mass(&shell(&cube, &[Vec3::Y]), 20.0, Vec3::Y * -0.2, diagonal(across, 1.2, across), 1.0e-6);
}

/// The facets of a ball lie 0.27% of its radius inside it on average, and a moment goes with the square of that radius.
#[test]
fn round_shells_match_to_the_fineness_of_their_meshes() {
    let ball = Convex::Sphere { radius: 1.0 };
    assert_mass(&shell(&ball, &[]), 4.0 * PI, Vec3::ZERO, Mat3::IDENTITY * (2.0 / 3.0), 0.006);
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let moments = Mat3::from_diagonal(Vec3::splat(5.0 / 12.0) + 0.25 * side.abs());
        assert_mass(&shell(&ball, &[side]), 2.0 * PI, -0.5 * side, moments, 0.006);
    }
    let can = Convex::Cylinder { radius: 1.0, height: 3.0 };
    assert_mass(&shell(&can, &[Vec3::Y, Vec3::NEG_Y]), 6.0 * PI, Vec3::ZERO, diagonal(1.25, 1.0, 1.25), 0.005);
    let (drop, across) = (1.5 / 7.0, (6.0 * 1.25 + 0.25 + 2.25) / 7.0);
    let moments = diagonal(across - drop * drop, 6.5 / 7.0, across - drop * drop);
    assert_mass(&shell(&can, &[Vec3::Y]), 7.0 * PI, Vec3::Y * -drop, moments, 0.005);
}

#[test]
fn what_has_no_area_is_no_shell() {
    assert!(Solid::convex_shell(Convex::Sphere { radius: 1.0 }, &[Vec3::X, Vec3::NEG_X], 2.0).is_none());
    assert!(Solid::shell(&TriangleMesh::default(), 2.0).is_none());
    let line = TriangleMesh { positions: vec![Vec3::ZERO, Vec3::X, 2.0 * Vec3::X], triangles: vec![[0, 1, 2]] };
    assert!(Solid::shell(&line, 2.0).is_none());
}
