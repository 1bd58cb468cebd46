//! Convex decomposition of generated shapes, against winding numbers and the shapes' own formulas.

mod fit;
mod shapes;

use std::sync::Mutex;

use fit::Fit;
use glam::{IVec3, Vec3};
use kerf_geometry::{Hull, HullError, Pose, Random, TriangleMesh, decompose};
use shapes::{ball, blocks, cup, inside_out, moved, ring, together};

fn hulls_of(mesh: &TriangleMesh) -> Vec<Hull> {
    decompose(mesh, &|_| ()).unwrap()
}

fn fit(mesh: &TriangleMesh, hulls: &[Hull]) -> Fit {
    Fit::measure(mesh, &hulls.iter().map(Hull::to_mesh).collect::<Vec<_>>(), 80_000)
}

fn holds(hulls: &[Hull], point: Vec3, margin: f32) -> bool {
    hulls.iter().any(|hull| hull.planes().iter().all(|plane| plane.distance(point) <= margin))
}

/// The hulls, which must hold every vertex, cover the mesh, and keep within these bounds.
#[track_caller]
fn checked(mesh: &TriangleMesh, most_hulls: usize, most_excess: f64) -> Vec<Hull> {
    let hulls = hulls_of(mesh);
    let (fit, margin) = (fit(mesh, &hulls), 2e-4 * mesh.bounds().size().length());
    println!("{} hulls, {fit:?}", hulls.len());
    assert!(hulls.len() <= most_hulls && fit.coverage > 0.999 && fit.excess <= most_excess, "{}, {fit:?}", hulls.len());
    assert!(mesh.positions.iter().all(|&vertex| holds(&hulls, vertex, margin)));
    hulls
}

/// Upright, and then turned and moved at random.
fn poses(count: usize) -> impl Iterator<Item = Pose> {
    let mut random = Random::new(5);
    [Pose::IDENTITY].into_iter().chain((1..count).map(move |_| Pose::new(random.in_box(Vec3::ONE), random.rotation())))
}

#[test]
fn a_convex_mesh_is_one_hull() {
    let prism = Hull::prism(1.0, 3.0, 60);
    assert_eq!(checked(&prism.to_mesh(), 1, 1e-4)[0].edges().len(), 180);
    assert_eq!(checked(&blocks(IVec3::new(3, 4, 5), |_| true), 1, 1e-4)[0].edges().len(), 12);
    // Too round for one hull to hold exactly, and still covered.
    checked(&ball(1.0), 1, 0.05);
}

#[test]
fn shapes_made_of_boxes_give_those_boxes() {
    let ell = blocks(IVec3::new(7, 5, 2), |cell| cell.x < 2 || cell.y < 1);
    let table = blocks(IVec3::new(13, 9, 9), |cell| cell.y == 8 || cell.x % 10 == 1 && cell.z % 6 == 1);
    let channel = blocks(IVec3::new(7, 5, 11), |cell| cell.y == 0 || cell.x % 6 == 0);
    let frame = blocks(IVec3::new(9, 1, 7), |cell| cell.x % 8 == 0 || cell.z % 6 == 0);
    for (mesh, boxes) in [(ell, 2), (table, 5), (channel, 3), (frame, 4)] {
        for pose in poses(4) {
            let hulls = checked(&moved(&mesh, |at| pose.transform_point(at)), boxes, 1e-3);
            let faces: Vec<usize> = hulls.iter().map(|hull| hull.planes().len()).collect();
            assert_eq!(faces, vec![6; boxes], "{pose:?}");
        }
    }
}

#[test]
fn a_thin_cup_stays_empty() {
    for (wall, pose) in [0.05, 0.1, 0.02].into_iter().zip(poses(3)) {
        let hulls = checked(&moved(&cup(wall), |at| pose.transform_point(at)), 64, 0.15);
        let mut random = Random::new(2);
        for _ in 0..2000 {
            let across = random.unit_vector().with_y(0.0) * (0.95 - wall);
            assert!(!holds(&hulls, pose.transform_point(across.with_y(random.range(wall + 0.05, 2.0))), 0.0));
        }
    }
}

#[test]
fn linked_rings_stay_clear_of_each_other_and_of_the_air() {
    let upright = |at: Vec3| Vec3::new(at.x + 1.0, -at.z, at.y);
    let hulls = checked(&together([ring(0.15), moved(&ring(0.15), upright)]), 40, 0.15);
    let from_ring = |at: Vec3| glam::Vec2::new(at.with_y(0.0).length() - 1.0, at.y).length() - 0.15;
    let mut random = Random::new(3);
    for point in (0..20_000).map(|_| random.in_box(Vec3::new(2.2, 1.2, 1.2))) {
        let distance = from_ring(point).min(from_ring(Vec3::new(point.x - 1.0, point.z, point.y)));
        assert!(distance < 0.05 || !holds(&hulls, point, 0.0), "{point}");
    }
}

#[test]
fn a_sealed_hollow_stays_hollow() {
    // The first is a mere 0.8% of the volume.
    for radius in [0.2, 0.8] {
        let hulls = checked(&together([ball(1.0), inside_out(ball(radius))]), 128, 0.15);
        let mut random = Random::new(4);
        assert!((0..2000).all(|_| !holds(&hulls, random.unit_vector() * (radius - 0.06), 0.0)), "{radius}");
    }
}

#[test]
fn a_narrow_hole_through_a_large_block_stays_open() {
    let block = blocks(IVec3::new(15, 15, 15), |cell| (cell.x, cell.z) != (4, 9));
    let hulls = checked(&block, 4, 1e-3);
    assert!((0..15).all(|y| !holds(&hulls, Vec3::new(4.5, y as f32, 9.5), 0.4)));
}

#[test]
fn a_hole_with_little_area_stays_open_wherever_it_is() {
    let mut random = Random::new(6);
    for pose in poses(6) {
        let hole = (1 + random.below(18) as i32, 1 + random.below(18) as i32);
        let plate = blocks(IVec3::new(20, 1, 20), |cell| (cell.x, cell.z) != hole);
        let hulls = checked(&moved(&plate, |at| pose.transform_point(at * Vec3::new(1.0, 0.2, 1.0))), 16, 0.01);
        let middle = Vec3::new(hole.0 as f32 + 0.5, 0.1, hole.1 as f32 + 0.5);
        assert!(!holds(&hulls, pose.transform_point(middle), 0.0), "{hole:?}");
    }
}

#[test]
fn size_place_and_winding_do_not_matter() {
    for (scale, offset) in [(1e-4, 0.0), (1e4, 0.0), (1.0, 300.0)] {
        checked(&moved(&ring(0.3), |at| at * scale + offset), 20, 0.15);
    }
    assert_eq!(hulls_of(&inside_out(ring(0.3))).len(), hulls_of(&ring(0.3)).len());
}

#[test]
fn a_small_part_is_fitted_as_closely_as_a_large_one() {
    let beside = moved(&ring(0.2), |at| 0.01 * at + Vec3::X * 2.0);
    let hulls = checked(&together([ball(1.0), beside]), 20, 0.15);
    assert!(!holds(&hulls, Vec3::X * 2.0, 0.0) && !holds(&hulls, Vec3::X * 1.5, 0.0));
}

#[test]
fn overlapping_parts_are_all_covered() {
    checked(&together([ring(0.2), moved(&ring(0.2), |at| at + 0.1), moved(&ball(0.5), |at| at + Vec3::X)]), 40, 0.15);
}

#[test]
fn random_heaps_of_cubes_are_covered() {
    for (seed, pose) in poses(8).enumerate() {
        let mut random = Random::new(seed as u64);
        let filled: Vec<bool> = (0..64).map(|_| random.below(2) == 0).collect();
        let heap = blocks(IVec3::splat(4), |cell| filled[cell.dot(IVec3::new(1, 4, 16)) as usize]);
        checked(&moved(&heap, |at| pose.transform_point(at)), 32, 0.15);
    }
}

#[test]
fn random_lumps_are_covered() {
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let waves = [(); 3].map(|()| random.in_box(Vec3::splat(5.0)));
        let swell = |at: Vec3| 1.0 + 0.2 * waves.iter().map(|wave| libm::sinf(wave.dot(at))).sum::<f32>();
        checked(&moved(&ball(1.0), |at| at * swell(at)), 128, 0.15);
    }
}

#[test]
fn more_parts_than_hulls_are_still_covered() {
    checked(&blocks(IVec3::splat(13), |cell| cell % 2 == IVec3::ZERO), 256, 1.0);
}

#[test]
fn progress_rises_to_one_and_changes_nothing() {
    let (mesh, shares) = (together([ring(0.2), moved(&ring(0.3), |at| at + 3.0)]), Mutex::new(Vec::new()));
    assert_eq!(decompose(&mesh, &|share| shares.lock().unwrap().push(share)).unwrap(), hulls_of(&mesh));
    let shares = shares.into_inner().unwrap();
    assert!(shares.len() > 10 && shares.is_sorted() && shares[0] == 0.0 && shares.last() == Some(&1.0));
}

#[test]
fn meshes_with_no_volume_give_a_slab_or_an_error() {
    let sheet =
        |apex| TriangleMesh { positions: vec![Vec3::ZERO, Vec3::X, apex], triangles: vec![[0, 1, 2], [2, 1, 0]] };
    assert!(matches!(&hulls_of(&sheet(Vec3::Y))[..], [slab] if slab.was_thickened()));
    assert_eq!(decompose(&sheet(2.0 * Vec3::X), &|_| ()), Err(HullError::Collinear));
    assert_eq!(decompose(&sheet(Vec3::NAN), &|_| ()), Err(HullError::NotFinite(2)));
    assert_eq!(decompose(&TriangleMesh::default(), &|_| ()), Err(HullError::TooFewPoints(0)));
}

#[test]
fn the_measure_of_fit_agrees_with_a_closed_form() {
    let cube = Hull::cuboid(Vec3::ONE);
    let Fit { coverage, excess } =
        fit(&cube.to_mesh(), &[cube.transformed(&Pose::new(0.25 * Vec3::Y, glam::Quat::IDENTITY))]);
    assert!((coverage - 0.75).abs() < 0.01 && (excess - 0.25).abs() < 0.01, "{coverage}, {excess}");
}

/// Cached hulls are trusted for as long as the version stays, so a change to the method has to raise it.
#[test]
#[cfg(target_arch = "x86_64")]
fn the_version_goes_with_the_hulls() {
    let hulls = [ring(0.3), cup(0.1), ball(1.0)].map(|mesh| hulls_of(&mesh)).concat();
    let numbers = hulls.iter().flat_map(|hull| hull.vertices()).flat_map(Vec3::to_array);
    let fingerprint = numbers.fold(0, |hash, number| Random::new(hash ^ u64::from(number.to_bits())).next_u64());
    assert_eq!(
        (kerf_geometry::DECOMPOSITION_VERSION, fingerprint),
        (2, 16_088_661_410_013_724_271),
        "change both together"
    );
}
