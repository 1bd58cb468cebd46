//! The pruned, wide test against trying every axis on every vertex in `f64`.

use glam::{DVec3, Quat, Vec3, vec3};
use kerf_geometry::{Hull, Pose, Random, rotation_from_degrees, rotation_from_vector};
use kerf_lanes::Simd;
use kerf_rigid::kernels::HullPair;

use crate::rig::random_hull;

struct Placed {
    points: Vec<DVec3>,
    normals: Vec<DVec3>,
    edges: Vec<DVec3>,
}

fn place(hull: &Hull, pose: &Pose) -> Placed {
    let rotation = pose.rotation.as_dquat().normalize();
    let points: Vec<DVec3> =
        hull.vertices().iter().map(|point| rotation * point.as_dvec3() + pose.position.as_dvec3()).collect();
    let edges =
        hull.edges().iter().map(|edge| points[edge.vertices[1] as usize] - points[edge.vertices[0] as usize]).collect();
    Placed { normals: hull.planes().iter().map(|plane| rotation * plane.normal.as_dvec3()).collect(), points, edges }
}

fn separation_along(first: &Placed, second: &Placed, axis: DVec3) -> f64 {
    let least = |hull: &Placed, axis: DVec3| hull.points.iter().map(|point| point.dot(axis)).fold(f64::MAX, f64::min);
    least(first, -axis) + least(second, axis)
}

/// The best over the faces alone, and over every axis.
fn brute_force(first: &Placed, second: &Placed) -> (f64, f64) {
    let along = |axis| separation_along(first, second, axis);
    let normals = first.normals.iter().copied().chain(second.normals.iter().map(|normal| -*normal));
    let faces = normals.map(along).fold(f64::MIN, f64::max);
    let crosses = first.edges.iter().flat_map(|a| second.edges.iter().filter_map(|b| a.cross(*b).try_normalize()));
    (faces, crosses.map(|axis| along(axis).max(along(-axis))).fold(faces, f64::max))
}

/// Returns whether the hulls overlap least along an edge pair's axis.
fn check(first: &Hull, second: &Hull, pose: &Pose, size: f32) -> bool {
    let mut pair = HullPair::new(first.clone(), second.clone());
    let (normal, separation) = pair.separation(pose, Simd::Scalar);
    let unpruned = pair.best_edge_axis(pose, Simd::Scalar);
    for level in Simd::supported() {
        assert_eq!(pair.separation(pose, level), (normal, separation), "{level} at {pose:?}");
        assert_eq!(pair.best_edge_axis(pose, level), unpruned, "{level} at {pose:?}");
    }

    let (first, second) = (place(first, &Pose::IDENTITY), place(second, pose));
    let (faces, best) = brute_force(&first, &second);
    let (separation, tolerance) = (f64::from(separation), 1.0e-5 * f64::from(size));
    let measured = separation_along(&first, &second, normal.as_dvec3());
    assert!(
        (measured - separation).abs() < tolerance,
        "the axis separates by {measured}, not {separation}, at {pose:?}"
    );
    // Apart, a cross product that is no face of the Minkowski difference can separate further than any that is.
    if best > 0.0 {
        assert!(
            separation > faces.max(0.0) - tolerance && separation < best + tolerance,
            "{separation} for {best} at {pose:?}"
        );
    } else {
        assert!((separation - best).abs() < tolerance, "{separation} is not {best} at {pose:?}");
    }
    let by_all_edges = unpruned.map_or(f64::MIN, |axis| separation_along(&first, &second, axis.as_dvec3()));
    assert!(by_all_edges < separation + tolerance, "pruning lost an axis at {pose:?}");
    best < 0.0 && best > faces + tolerance
}

/// Slides the second hull until it overlaps the first by about `depth`.
fn touching(first: &Hull, second: &Hull, mut pose: Pose, depth: f32) -> Pose {
    let mut pair = HullPair::new(first.clone(), second.clone());
    for _ in 0..4 {
        let (normal, separation) = pair.separation(&pose, Simd::Scalar);
        pose.position -= normal * (separation + depth);
    }
    pose
}

#[test]
fn random_hulls_agree_with_brute_force_at_every_level() {
    let mut random = Random::new(1);
    let mut won_by_edges = 0;
    for case in 0..400 {
        let size = [0.002, 1.0, 40.0][case % 3];
        let [first, second] = [(); 2].map(|()| {
            let (points, half_size) = (4 + random.below(21), (random.in_box(Vec3::splat(0.4)) + 0.6) * size);
            random_hull(&mut random, points, half_size)
        });
        let pose = Pose::new(random.in_box(Vec3::splat(size)), random.rotation());
        let pose = if case % 2 == 0 { pose } else { touching(&first, &second, pose, random.range(-0.01, 0.05) * size) };
        won_by_edges += usize::from(check(&first, &second, &pose, size));
    }
    assert!(won_by_edges > 100, "only {won_by_edges} cases tested the edge pairs");
}

#[test]
fn a_test_that_starts_from_the_last_features_finds_what_a_fresh_one_does() {
    let mut random = Random::new(4);
    for case in 0..300 {
        let [first, second] = [(); 2].map(|()| {
            let (points, flatness) = (4 + random.below(37), [1.0, 0.3, 0.02][random.below(3)]);
            random_hull(&mut random, points, vec3(1.0, flatness, 0.7))
        });
        let pose = Pose::new(random.unit_vector(), random.rotation());
        let mut pose = touching(&first, &second, pose, [-0.01, 0.001, 0.02, 0.2][case % 4]);
        let [mut following, mut fresh] = [(); 2].map(|()| HullPair::new(first.clone(), second.clone()));
        for _ in 0..60 {
            let jostle =
                Pose::new(random.in_box(Vec3::splat(0.01)), rotation_from_vector(random.in_box(Vec3::splat(0.03))));
            pose = Pose::new(pose.position + jostle.position, (jostle.rotation * pose.rotation).normalize());
            let (found, expected) =
                (following.next_separation(&pose, Simd::best()), fresh.separation(&pose, Simd::Scalar));
            assert!((found.1 - expected.1).abs() < 1.0e-5, "case {case}: {found:?} is not {expected:?}");
        }
    }
}

#[test]
fn hulls_at_the_edge_limit_agree_with_brute_force() {
    let mut random = Random::new(2);
    let (first, second) = (random_hull(&mut random, 400, Vec3::ONE), Hull::prism(0.8, 1.0, Hull::MAX_EDGES / 3));
    assert!(first.was_reduced());
    let pose = touching(&first, &second, Pose::new(random.unit_vector(), random.rotation()), 0.01);
    check(&first, &second, &pose, 1.0);
}

#[test]
fn degenerate_pairs_agree_with_brute_force_at_every_level() {
    let mut random = Random::new(3);
    let wedge = [
        vec3(-1.0, 0.0, -1.0),
        vec3(-1.0, 0.0, 1.0),
        vec3(1.0, 0.01, -1.0),
        vec3(1.0, 0.01, 1.0),
        vec3(1.0, -0.01, 0.0),
    ];
    let roof = Hull::cuboid(Vec3::ONE).vertices().iter().copied().chain([vec3(0.0, 0.5005, 0.0)]).collect::<Vec<_>>();
    let hulls = [
        Hull::cuboid(Vec3::ONE),
        Hull::cuboid(vec3(1.0, 0.002, 1.0)),
        Hull::cuboid(vec3(2.0, 0.002, 0.002)),
        Hull::prism(0.5, 1.0, 12),
        Hull::from_points(&wedge).unwrap(),
        Hull::from_points(&roof).unwrap(),
        random_hull(&mut random, 12, vec3(1.0, 0.001, 1.0)),
    ];
    for first in &hulls {
        for second in &hulls {
            check(first, second, &Pose::IDENTITY, 2.0);
            for case in 0..24 {
                // Parallel faces and edges, exactly and to within rounding, at offsets that make features coincide.
                let square = rotation_from_degrees(Vec3::from([(); 3].map(|()| 45.0 * random.below(8) as f32)));
                let error = rotation_from_vector(random.unit_vector() * [0.0, 1.0e-7, 1.0e-5, 1.0e-3][case % 4]);
                let rotation = error * if case % 3 == 0 { Quat::IDENTITY } else { square };
                let pose =
                    Pose::new(Vec3::from([(); 3].map(|()| 0.5 * random.below(5) as f32 - 1.0)), rotation.normalize());
                check(first, second, &if case < 12 { pose } else { touching(first, second, pose, 0.0) }, 2.0);
            }
        }
    }
}
