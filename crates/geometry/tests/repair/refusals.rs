//! What cannot be made a solid, and the reason given.

use std::f32::consts::PI;

use glam::Vec3;
use kerf_geometry::{RepairError, TriangleMesh, repair};

use crate::check::for_seeds;
use crate::shapes::*;

#[test]
fn sheets_are_not_solids() {
    for_seeds(12, |random| {
        let turn = random.rotation();
        for height in [0.0, random.range(0.01, 0.5)] {
            let point = |x: usize, z: usize| Vec3::new(x as f32, height * (x as f32 + 2.0 * z as f32).sin(), z as f32);
            let terrain = moved(grid(9, 7, point), |point| turn * point);
            assert_eq!(repair(&terrain), Err(RepairError::Sheet));
            assert_eq!(repair(&joined([inside_out(terrain.clone()), terrain.clone()])), Err(RepairError::Sheet));
            let rock = cuboid(Vec3::splat(20.0), Vec3::splat(21.0));
            assert_eq!(repair(&joined([terrain, rock])), Err(RepairError::MostlySheets));
        }
    });
}

#[test]
fn a_mobius_strip_has_no_inside() {
    let strip = grid(20, 1, |step, side| {
        let (half_angle, across) = (PI * (step % 20) as f32 / 20.0, (side ^ (step / 20)) as f32 - 0.5);
        let radius = 2.0 + across * half_angle.cos();
        Vec3::new(radius * (2.0 * half_angle).cos(), across * half_angle.sin(), radius * (2.0 * half_angle).sin())
    });
    assert_eq!(repair(&strip), Err(RepairError::OneSided));
}

#[test]
fn points_and_lines_are_nothing() {
    assert_eq!(repair(&TriangleMesh::default()), Err(RepairError::NoArea));
    assert_eq!(repair(&from_corners([[Vec3::ZERO, Vec3::X, Vec3::X * 3.0], [Vec3::Y; 3]])), Err(RepairError::NoArea));
    assert_eq!(repair(&from_corners([[Vec3::ZERO, Vec3::X, Vec3::NAN]])), Err(RepairError::NotFinite));
}
