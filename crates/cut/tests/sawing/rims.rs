//! Cutting again and again leaves no more triangles than the shape and its texture need.

use glam::{Vec2, Vec3, dvec3};
use kerf_cut::Piece;
use kerf_geometry::{Convex, Corner, Random, Solid};

use crate::job::*;
use crate::shapes::*;

fn triangles(job: &Job) -> Vec<usize> {
    job.pieces().iter().map(|piece| piece.solid.surface.triangles.len()).collect()
}

#[test]
fn every_slice_of_a_log_is_a_prism_like_the_log() {
    let log = concave(Convex::Cylinder { radius: 0.1, height: 1.0 }.to_mesh());
    let (mut job, mut random) = (Job::beside_manifold(&log), Random::new(1));
    for slice in 0..30 {
        let (y, tilt) = (0.47 - 0.03 * f64::from(slice), 0.02 * random.fraction());
        job.stroke(along_z(0.2, y + tilt), along_z(-0.2, y - tilt), 0.002, 2);
    }
    // By Euler, a prism of 48 sides has 188. The two ends keep the vertex in the middle of the log's own face.
    let mut counts = triangles(&job);
    counts.sort();
    assert_eq!(counts, [[188; 29].as_slice(), &[190; 2]].concat());
}

#[test]
fn slots_in_one_plank_each_add_about_as_much_as_the_first() {
    let mut job = Job::beside_manifold(&cuboid(2.0, 0.1, 0.2));
    for slot in 0..40 {
        let x = 0.95 - 0.045 * f64::from(slot);
        job.stroke(along_z(x, 0.1), along_z(x, 0.0), 0.002, 2);
    }
    // A slot has 8 corners, and each vertex makes two triangles. The latest is still open, and so untrimmed.
    assert!(matches!(triangles(&job)[..], [count] if count <= 12 + 16 * 40 + 2 * 16 * 4), "{:?}", triangles(&job));
}

/// A unit cube whose corners have these UVs, sawn across four times.
fn textured(uv_at: fn(Vec3) -> Vec2) -> (Solid, Job) {
    let mut solid = cuboid(1.0, 1.0, 1.0);
    let corners = |triangle| solid.surface.corners(triangle).map(|at| Corner { uv: uv_at(at), ..Corner::default() });
    solid.appearance.corners = (0..12).map(corners).collect();
    let mut job = Job::alone(&solid);
    for x in [0.3, 0.1, -0.05, -0.35] {
        job.stroke(along_z(x, 1.0), [dvec3(x + 0.02, -1.0, -9.0), dvec3(x + 0.02, -1.0, 9.0)], 0.004, 2);
    }
    (solid, job)
}

/// Holds the UV in the middle of each outer triangle to that of the same point on the uncut solid.
fn assert_same_texture(whole: &Solid, job: &Job) {
    let uv_before = |point: Vec3| {
        (0..12).find_map(|triangle| {
            let [a, b, c] = whole.surface.corners(triangle).map(|corner| corner - point);
            let weights = Vec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length());
            (weights.element_sum() < 1.0 + 1e-5)
                .then(|| Corner::between(&whole.appearance.corners[triangle], weights).uv)
        })
    };
    for Piece { solid, origin, .. } in job.pieces() {
        assert_eq!(solid.appearance.corners.len() + solid.appearance.inside, solid.surface.triangles.len());
        for (triangle, corners) in solid.appearance.corners.iter().enumerate() {
            let middle = solid.surface.corners(triangle).into_iter().sum::<Vec3>() / 3.0 + origin;
            let uv = Corner::between(corners, Vec3::splat(1.0 / 3.0)).uv;
            assert!(uv.distance(uv_before(middle).unwrap()) < 2e-4, "{uv} at {middle}");
        }
    }
}

#[test]
fn a_vertex_goes_where_the_texture_runs_evenly_and_stays_where_it_bends() {
    let (whole, even) = textured(|at| Vec2::new(at.x + 0.5 * at.y, at.z - at.y));
    assert_same_texture(&whole, &even);
    assert_eq!(triangles(&even), [12; 5]);

    let (whole, bent) = textured(|at| Vec2::new(at.x * at.y, at.x * at.z));
    assert_same_texture(&whole, &bent);
    assert!(triangles(&bent).iter().all(|&count| count > 12));
}
