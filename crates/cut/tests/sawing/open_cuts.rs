//! What a workpiece tells of its slot, against its own solid and the stroke.

use std::sync::Arc;

use glam::{Vec3, dvec3, vec3};
use kerf_cut::{HullRole, PatchedSurface};
use kerf_geometry::{Convex, Solid};

use crate::job::*;
use crate::shapes::*;

fn sorted(triangles: impl Iterator<Item = [Vec3; 3]>) -> Vec<[[u32; 3]; 3]> {
    let mut bits: Vec<_> = triangles.map(|corners| corners.map(|at| at.to_array().map(f32::to_bits))).collect();
    bits.sort_unstable();
    bits
}

#[test]
fn the_fixed_triangles_and_the_patch_are_the_surface() {
    let solids = [
        concave(ring(0.35, 0.2)),
        Solid::from_convex(Convex::Sphere { radius: 1.0 }),
        hollow_cube(&[Vec3::ZERO], 0.5),
        boxes(&[(Vec3::ZERO, Vec3::ONE), (Vec3::Z, Vec3::ONE)]),
    ];
    for solid in &solids {
        let (mut job, mut first) = (Job::alone(solid), None);
        for (from, to) in [(2.0, 0.1), (0.1, 0.0), (0.0, -0.1)] {
            job.step(along_z(0.1, from), along_z(0.1, to), 0.01);
            let workpiece = job.workpiece();
            let PatchedSurface { split, patch } = workpiece.open_cut().unwrap().surface.as_ref().unwrap();
            assert!(Arc::ptr_eq(split, first.get_or_insert(split.clone())));
            let (before, now) = (&split.solid.surface, &workpiece.solid().surface);
            let fixed = (0..before.triangles.len()).filter(|&at| !split.band.contains(&(at as u32)));
            let told = fixed.map(|at| before.corners(at)).chain(patch.iter().map(|triangle| triangle.corners));
            assert_eq!(sorted(told), sorted((0..now.triangles.len()).map(|at| now.corners(at))));
        }
    }
}

#[test]
fn the_box_the_hulls_and_the_front_are_where_the_blade_has_cut() {
    let mut job = Job::alone(&cuboid(2.0, 1.0, 1.0));
    job.stroke(along_z(0.25, 5.0), along_z(0.25, 0.1), 0.02, 1);
    let cut = job.workpiece().open_cut().unwrap().clone();
    let bounds = cut.bounds.transformed(&cut.frame);
    assert!(bounds.min.distance(vec3(0.24, 0.1, -0.5)) + bounds.max.distance(vec3(0.26, 0.5, 0.5)) < 1e-5);

    assert_eq!((cut.hulls.len(), (cut.frame.rotation * Vec3::Z).x.round()), (3, 1.0));
    for (role, volume) in [(HullRole::Left, 0.74), (HullRole::Right, 1.24), (HullRole::Bridge, 0.02 * 0.6)] {
        let (_, part) = cut.hulls.iter().find(|hull| hull.0 == role).unwrap();
        assert!((part.convex.mass_properties().volume - volume).abs() < 1e-5, "{role:?}");
    }

    let front = job.workpiece().take_front();
    let is_across = |[heel, tip]: &[Vec3; 2]| {
        heel.distance(vec3(0.25, 0.1, -0.5)) < 1e-5 && tip.distance(vec3(0.25, 0.1, 0.5)) < 1e-5
    };
    assert!(!front.is_empty() && front.iter().all(is_across), "{front:?}");
    // Back up the slot, it meets nothing.
    job.step(along_z(0.25, 0.1), [dvec3(0.25, 0.3, -9.0), dvec3(0.25, 0.2, 9.0)], 0.02);
    assert!(job.workpiece().take_front().is_empty());
}
