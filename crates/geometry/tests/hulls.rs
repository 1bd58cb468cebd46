//! Hulls against brute force and closed forms, on seeded random and degenerate points.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec3};
use kerf_geometry::{Hull, HullError, Pose, Random};

/// Holds a hull to everything that the Separating Axis Test relies on.
fn check(hull: &Hull) {
    let (vertices, planes, edges) = (hull.vertices(), hull.planes(), hull.edges());
    assert!(edges.len() <= Hull::MAX_EDGES);
    assert_eq!(vertices.len() + planes.len(), edges.len() + 2, "Euler's formula");
    let tolerance = hull.tolerance();
    for (index, plane) in planes.iter().enumerate() {
        assert!((plane.normal.length() - 1.0).abs() < 1e-6);
        assert!(vertices.iter().all(|&vertex| plane.distance(vertex) <= tolerance), "a vertex is in front of a face");
        let face = hull.face(index);
        assert!(face.len() >= 3);
        for corner in 0..face.len() {
            let [a, b, c] = [0, 1, 2].map(|step| vertices[usize::from(face[(corner + step) % face.len()])]);
            assert!(plane.distance(a).abs() <= tolerance, "a vertex is off its face");
            let [a, b, c] = [a, b, c].map(|point| point.as_dvec3());
            assert!((b - a).cross(c - b).dot(plane.normal.as_dvec3()) > 0.0, "a loop is not convex");
        }
    }
    let runs = |face: u8, from: u8, to: u8| {
        let corners = hull.face(face.into());
        (0..corners.len()).any(|corner| corners[corner] == from && corners[(corner + 1) % corners.len()] == to)
    };
    for edge in edges {
        let [from, to] = edge.vertices;
        assert!(runs(edge.faces[0], from, to) && runs(edge.faces[1], to, from));
        assert_ne!(edge.faces[0], edge.faces[1]);
    }
    let degree = |vertex: u8| edges.iter().filter(|edge| edge.vertices.contains(&vertex)).count();
    assert!((0..vertices.len() as u8).all(|vertex| degree(vertex) >= 3), "a vertex is not a corner");
    assert!(hull.to_mesh().is_closed());
    assert!(hull.mass_properties().volume > 0.0);
}

/// The checked hull, which reaches as far as the points do in every direction unless it says that it is reduced.
fn hull_of(points: &[Vec3]) -> Hull {
    let hull = Hull::from_points(points).unwrap();
    check(&hull);
    if !hull.was_reduced() {
        let mut random = Random::new(0);
        let directions = (0..20).map(|_| random.unit_vector()).chain(hull.planes().iter().map(|plane| plane.normal));
        for direction in directions {
            let reach = |points: &[Vec3]| points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
            assert!(reach(points) <= reach(hull.vertices()) + 2.0 * hull.tolerance(), "a point is left outside");
        }
    }
    hull
}

fn counts(hull: &Hull) -> [usize; 3] {
    [hull.vertices().len(), hull.edges().len(), hull.planes().len()]
}

fn shuffled(mut points: Vec<Vec3>, random: &mut Random) -> Vec<Vec3> {
    for last in 1..points.len() {
        points.swap(last, random.below(last + 1));
    }
    points
}

fn placed(points: &[Vec3], pose: Pose) -> Vec<Vec3> {
    points.iter().map(|&point| pose.transform_point(point)).collect()
}

/// A lattice of `side`³ points that fills the unit cube round the origin.
fn lattice(side: usize) -> Vec<Vec3> {
    let at = |index: usize| (index % side) as f32 / (side - 1) as f32 - 0.5;
    (0..side.pow(3)).map(|index| Vec3::new(at(index), at(index / side), at(index / side / side))).collect()
}

fn ring(sides: usize, y: f32) -> impl Iterator<Item = Vec3> {
    (0..sides)
        .map(move |side| TAU * side as f32 / sides as f32)
        .map(move |angle| Vec3::new(angle.cos(), y, angle.sin()))
}

/// Tries every triple of points as a face. Only for points in general position.
fn brute_force_volume(points: &[Vec3]) -> f64 {
    let points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
    let mut volume = 0.0;
    for (i, &a) in points.iter().enumerate() {
        for (j, &b) in points.iter().enumerate().skip(i + 1) {
            for &c in points[i + 1..].iter().filter(|&&c| c != points[j]) {
                let normal = (b - a).cross(c - a);
                if points.iter().all(|&point| [b, c].contains(&point) || normal.dot(point - a) <= 0.0) {
                    volume += a.dot(normal) / 6.0;
                }
            }
        }
    }
    volume
}

#[test]
fn random_clouds_match_brute_force() {
    let mut random = Random::new(1);
    for _ in 0..300 {
        let half = Vec3::ONE + random.in_box(Vec3::splat(0.9));
        let points: Vec<Vec3> = (0..4 + random.below(30)).map(|_| random.in_box(half)).collect();
        let hull = hull_of(&points);
        assert!(!hull.was_reduced() && !hull.was_thickened());
        assert!(hull.vertices().iter().all(|vertex| points.contains(vertex)));
        let ratio = f64::from(hull.mass_properties().volume) / brute_force_volume(&points);
        assert!((ratio - 1.0).abs() < 1e-4, "{ratio}");
    }
}

#[test]
fn a_box_has_six_faces_however_it_is_sampled_and_placed() {
    let mut random = Random::new(2);
    for case in 0..600 {
        let size = (Vec3::ONE + random.in_box(Vec3::splat(0.9))) * [1e-3, 1.0, 300.0][case % 3];
        let distance = size.min_element() * [0.0, 1.0, 30.0, 1000.0][case % 4];
        let mut points: Vec<Vec3> = lattice(2 + random.below(5)).iter().map(|&point| point * size).collect();
        points.extend_from_within(..random.below(points.len()));
        let rotation = if case % 5 == 0 { Default::default() } else { random.rotation() };
        let points = placed(&points, Pose::new(random.unit_vector() * distance, rotation));
        assert_eq!(counts(&hull_of(&shuffled(points, &mut random))), [8, 12, 6], "case {case}");
    }
}

#[test]
fn a_box_written_with_six_decimals_has_six_faces() {
    let mut random = Random::new(3);
    for _ in 0..100 {
        let points = placed(&lattice(3), Pose::new(Vec3::ZERO, random.rotation()));
        let rounded: Vec<Vec3> =
            points.iter().map(|point| ((point.as_dvec3() * 1e6).round() / 1e6).as_vec3()).collect();
        assert_eq!(counts(&hull_of(&rounded)), [8, 12, 6]);
    }
}

#[test]
fn noise_of_any_height_leaves_a_valid_hull() {
    let mut random = Random::new(4);
    for case in 0..600 {
        let noise = Vec3::splat(10_f32.powf(random.range(-7.5, -3.0)));
        let shape = match case % 3 {
            0 => lattice(2 + random.below(5)),
            1 => ring(24, 0.5).chain(ring(24, 0.0)).chain(ring(24, -0.5)).collect(),
            _ => ring(12, 0.0).chain([Vec3::Y; 9]).chain([Vec3::ZERO]).collect(),
        };
        let noisy: Vec<Vec3> = shape.iter().map(|&point| point + random.in_box(noise)).collect();
        hull_of(&placed(&noisy, Pose::new(Vec3::ZERO, random.rotation())));
    }
}

#[test]
fn points_on_a_small_lattice_give_a_hull_or_are_collinear() {
    let mut random = Random::new(5);
    let choices = lattice(3);
    for _ in 0..2000 {
        let points: Vec<Vec3> = (0..3 + random.below(8)).map(|_| choices[random.below(choices.len())]).collect();
        let offsets = || points.iter().map(|&point| point - points[0]);
        let normals = || offsets().flat_map(|a| offsets().map(move |b| a.cross(b)));
        if normals().all(|normal| normal == Vec3::ZERO) {
            assert_eq!(Hull::from_points(&points), Err(HullError::Collinear));
        } else {
            let flat = normals().all(|normal| offsets().all(|offset| normal.dot(offset) == 0.0));
            assert_eq!(hull_of(&points).was_thickened(), flat);
        }
    }
}

#[test]
fn clouds_of_any_thinness_give_a_hull_or_are_collinear() {
    let mut random = Random::new(6);
    for _ in 0..1500 {
        let half = Vec3::new(1.0, 10_f32.powf(random.range(-5.0, 0.0)), 10_f32.powf(random.range(-8.0, -1.0)));
        let points: Vec<Vec3> = (0..3 + random.below(60)).map(|_| random.in_box(half)).collect();
        let points = placed(&points, Pose::new(random.in_box(Vec3::splat(3.0)), random.rotation()));
        match Hull::from_points(&points) {
            Ok(_) => drop(hull_of(&points)),
            Err(error) => assert!(error == HullError::Collinear && (half.y.max(half.z) < 2e-3 || points.len() < 6)),
        }
    }
}

#[test]
fn a_flat_square_becomes_a_slab_and_a_thin_plate_stays_as_it_is() {
    let mut random = Random::new(7);
    let plate =
        |thickness: f32| lattice(4).iter().map(|&point| point * Vec3::new(1.0, thickness, 1.0)).collect::<Vec<_>>();
    for thickness in [0.0, 1e-7, 1e-5] {
        let slab = hull_of(&plate(thickness));
        assert!(slab.was_thickened());
        assert_eq!(counts(&slab), [8, 12, 6]);
        assert!((slab.mass_properties().volume / (Hull::MIN_THICKNESS * 2_f32.sqrt()) - 1.0).abs() < 0.01);
        let tilted = hull_of(&placed(&plate(thickness), Pose::new(Vec3::ONE, random.rotation())));
        assert!(tilted.was_thickened());
        assert_eq!(counts(&tilted), [8, 12, 6]);
    }
    let thin = hull_of(&plate(0.002));
    assert!(!thin.was_thickened());
    assert!((thin.mass_properties().volume - 0.002).abs() < 1e-8);
}

#[test]
fn points_with_no_hull_are_refused() {
    assert_eq!(Hull::from_points(&[]), Err(HullError::TooFewPoints(0)));
    assert_eq!(Hull::from_points(&[Vec3::X, Vec3::Y]), Err(HullError::TooFewPoints(2)));
    for place in [Vec3::ZERO, Vec3::ONE] {
        assert_eq!(Hull::from_points(&[place; 9]), Err(HullError::Collinear));
    }
    let line: Vec<Vec3> = (0..50).map(|step| Vec3::new(0.1, 0.7, 0.3) * step as f32).collect();
    assert_eq!(Hull::from_points(&line), Err(HullError::Collinear));
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(Hull::from_points(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(bad)]), Err(HullError::NotFinite(3)));
    }
}

#[test]
fn a_dense_sphere_is_reduced_to_the_limit_and_keeps_its_volume() {
    let mut random = Random::new(8);
    for count in [100, 10_000, 500_000] {
        let points: Vec<Vec3> = (0..count).map(|_| random.unit_vector()).collect();
        let hull = hull_of(&points);
        assert!(hull.was_reduced());
        assert!(hull.edges().len() >= Hull::MAX_EDGES - 3);
        // Fejes Tóth's bound for 87 vertices on a sphere is 93.8%.
        let kept = hull.mass_properties().volume / (4.0 / 3.0 * PI);
        assert!(kept > if count == 100 { 0.85 } else { 0.92 }, "{count} points keep {kept}");
    }
}

#[test]
fn round_rims_are_kept_up_to_the_limit_and_reduced_past_it() {
    let drum = |sides: usize| ring(sides, 0.5).chain(ring(sides, -0.5)).collect::<Vec<_>>();
    let fits = hull_of(&drum(85));
    assert!(!fits.was_reduced());
    assert_eq!(counts(&fits), [170, 255, 87]);
    for sides in [86, 400, 5000] {
        let hull = hull_of(&drum(sides));
        assert!(hull.was_reduced() && hull.mass_properties().volume > 0.995 * PI);
        let disc = hull_of(&ring(sides, 0.0).collect::<Vec<_>>());
        assert!(disc.was_thickened());
        assert!(disc.mass_properties().volume > 0.99 * PI * disc.bounds().size().y);
    }
}

#[test]
fn cuboids_and_prisms_match_closed_forms_wherever_they_are_moved() {
    let mut random = Random::new(9);
    let cuboid = Hull::cuboid(Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(counts(&cuboid), [8, 12, 6]);
    let normals: Vec<Vec3> = cuboid.planes().iter().map(|plane| plane.normal).collect();
    assert_eq!(normals, [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]);
    let prisms = (3..=85).map(|sides| (Hull::prism(2.0, 3.0, sides), 6.0 * sides as f32 * (TAU / sides as f32).sin()));
    for (hull, volume) in prisms.chain([(cuboid, 6.0)]) {
        let moved = hull.transformed(&Pose::new(random.in_box(Vec3::splat(5.0)), random.rotation()));
        for hull in [hull, moved] {
            check(&hull);
            assert!((hull.mass_properties().volume / volume - 1.0).abs() < 1e-5);
        }
    }
    assert!(Hull::prism(2.0, 3.0, 7).vertices().contains(&Vec3::new(2.0, 1.5, 0.0)));
}
