//! The tests on one pair, against geometry whose answer is known by construction.

use glam::{DVec3, I64Vec3, Vec3};
use kerf_fastcd::elementary::{
    edge_edge_impact, edge_edge_nearest, triangles_intersect, vertex_face_impact, vertex_face_nearest,
};
use kerf_fastcd::{Detector, Kind};
use kerf_geometry::Random;

/// Small whole numbers, so that all the arithmetic is exact, and parallel, coplanar and coincident points are common.
fn lattice_point(random: &mut Random, reach: usize) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.below(2 * reach + 1) as f32 - reach as f32))
}

#[test]
fn a_touch_that_is_planted_is_never_missed_or_late() {
    let mut random = Random::new(1);
    for case in 0..20_000 {
        let (reach, is_edges) = ([1, 2, 40][case % 3], case % 2 == 0);
        let [time, u, v] = [(); 3].map(|()| random.below(9) as f32 / 8.0);
        let mut at = [(); 4].map(|()| lattice_point(&mut random, reach));
        if is_edges {
            let shift = at[2].lerp(at[3], v) - at[0].lerp(at[1], u);
            (at[0], at[1]) = (at[0] + shift, at[1] + shift);
        } else {
            at[0] = at[1].lerp(at[2], u).lerp(at[3], v);
        }
        let velocities = [(); 4].map(|()| lattice_point(&mut random, reach));
        let [start, end] = [-time, 1.0 - time].map(|by| std::array::from_fn::<_, 4, _>(|k| at[k] + velocities[k] * by));
        let test = if is_edges { edge_edge_impact } else { vertex_face_impact };
        let touch = test(start.map(Vec3::as_dvec3), end.map(Vec3::as_dvec3));
        assert!(touch.is_some_and(|touch| touch.time <= f64::from(time)), "{start:?} {end:?}: {touch:?}");

        // The detector's lanes must let it through too.
        let triangles = if is_edges { [[0, 1, 1], [2, 3, 3]] } else { [[0, 0, 0], [1, 2, 3]] };
        let mut detector = Detector::default();
        let id = detector.add(Kind::Deforming, &start, &triangles);
        detector.set_positions(id, &start, &end);
        assert!(detector.impacts().iter().any(|impact| impact.pair.vertices == [0, 1, 2, 3] && impact.time <= time));
    }
}

#[test]
fn a_falling_vertex_gives_its_time_place_and_side() {
    let points = |height: f64| [DVec3::new(0.25, height, 0.5), DVec3::ZERO, DVec3::X, DVec3::Z];
    for side in [1.0, -1.0] {
        let touch = vertex_face_impact(points(side), points(-3.0 * side)).unwrap();
        assert!((0.0..1e-9).contains(&(0.25 - touch.time)));
        assert_eq!((touch.weights, touch.normal), ([1.0, -0.25, -0.25, -0.5], Vec3::Y * side as f32));
        assert_eq!(vertex_face_impact(points(side), points(1e-8 * side)), None);
    }
}

#[test]
fn features_in_one_plane_touch_only_where_they_meet() {
    let points = |x: f64, z: f64| [DVec3::new(x, 0.0, z), DVec3::ZERO, DVec3::X, DVec3::Z];
    let touch = vertex_face_impact(points(-1.0, 0.5), points(3.0, 0.5)).unwrap();
    assert!((touch.time - 0.25).abs() < 1e-8 && touch.normal == Vec3::NEG_X);
    assert_eq!(vertex_face_impact(points(-1.0, -1e-7), points(3.0, -1e-7)), None);

    let parallel = |z: f64| [DVec3::new(0.0, 0.0, z), DVec3::new(1.0, 0.0, z), DVec3::X * 0.5, DVec3::X * 2.0];
    assert!((edge_edge_impact(parallel(1.0), parallel(-1.0)).unwrap().time - 0.5).abs() < 1e-8);
    assert_eq!(edge_edge_impact(parallel(1.0), parallel(1e-7)), None);
}

#[test]
fn no_sampled_point_is_nearer_than_the_nearest() {
    let mut random = Random::new(2);
    for case in 0..1000 {
        let points =
            [(); 4].map(|()| if case % 4 < 2 { lattice_point(&mut random, 1) } else { random.in_box(Vec3::ONE) });
        let ([a, b, c, d], is_edges) = (points, case % 2 == 0);
        let nearest = if is_edges { edge_edge_nearest(points) } else { vertex_face_nearest(points) };
        let between: Vec3 = points.iter().zip(nearest.weights).map(|(&point, weight)| point * weight).sum();
        assert!(between.distance(nearest.normal * nearest.distance) < 1e-5);
        let (first, second) = nearest.weights.split_at(if is_edges { 2 } else { 1 });
        assert!(first.iter().all(|&weight| weight >= 0.0) && second.iter().all(|&weight| weight <= 1e-6));
        assert!((first.iter().sum::<f32>() - 1.0).abs() < 1e-6 && (second.iter().sum::<f32>() + 1.0).abs() < 1e-6);
        for (u, v) in (0..169).map(|sample| ((sample / 13) as f32 / 12.0, (sample % 13) as f32 / 12.0)) {
            let sampled = if is_edges { a.lerp(b, u) - c.lerp(d, v) } else { a - b.lerp(c, u).lerp(d, v) };
            assert!(nearest.distance <= sampled.length() + 1e-5, "{points:?}");
        }
    }
}

/// In whole numbers: convex sets are apart if and only if some direction parts them, and the shortest vector between
/// them is a difference of corners, or square to an edge and such a difference, or square to two edges.
fn some_direction_parts(first: [I64Vec3; 3], second: [I64Vec3; 3]) -> bool {
    let edges: Vec<I64Vec3> = [first, second].iter().flat_map(|&[a, b, c]| [b - a, c - b, a - c]).collect();
    let gaps: Vec<I64Vec3> = first.iter().flat_map(|&a| second.map(|b| a - b)).collect();
    let parts = |direction: I64Vec3| gaps.iter().map(|gap| gap.dot(direction).signum()).sum::<i64>().abs() == 9;
    gaps.iter().any(|&gap| parts(gap) || edges.iter().any(|&edge| parts(edge.cross(gap.cross(edge)))))
        || edges.iter().any(|a| edges.iter().any(|&b| parts(a.cross(b))))
}

#[test]
fn triangles_intersect_unless_a_direction_parts_them() {
    let (mut random, mut meeting) = (Random::new(3), 0);
    for case in 0..9000 {
        let flatten = [Vec3::ONE, Vec3::new(1.0, 0.0, 1.0), Vec3::ONE][case % 3];
        let [first, second] =
            [(); 2].map(|()| [(); 3].map(|()| lattice_point(&mut random, [1, 2, 3][case % 3]) * flatten));
        let expected = !some_direction_parts(first.map(Vec3::as_i64vec3), second.map(Vec3::as_i64vec3));
        assert_eq!(triangles_intersect(first, second), expected, "{first:?} {second:?}");
        let mut detector = Detector::default();
        detector.add(Kind::Deforming, [first, second].as_flattened(), &[[0, 1, 2], [3, 4, 5]]);
        assert_eq!(detector.intersections().len(), usize::from(expected));
        meeting += usize::from(expected);
    }
    assert!((2000..7000).contains(&meeting));
}
