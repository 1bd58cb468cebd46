//! How the hierarchies keep up with their meshes, judged by counted work.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use kerf_fastcd::{Culling, Detector, Kind, Method, Settings, Statistics};
use kerf_geometry::{Pose, Random};

use crate::world::{Body, swell};

/// The statistics of each step, as a sheet is stirred within its own plane and then left still.
fn stirred(method: Method) -> Vec<Statistics> {
    let mut detector = Detector::new(Settings { method, culling: Culling::Off, ..Settings::default() });
    let mut random = Random::new(1);
    // Loose triangles, so that stirring mixes them without stretching them.
    let mut centers: Vec<Vec3> = (0..6000).map(|_| random.in_box(Vec3::new(1.0, 0.0, 1.0))).collect();
    let triangles: Vec<[u32; 3]> =
        (0..centers.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    let corners =
        |centers: &[Vec3]| centers.iter().flat_map(|&at| Vec3::AXES.map(|axis| at + 0.002 * axis)).collect::<Vec<_>>();
    let id = detector.add(Kind::Deforming, &corners(&centers), &triangles);
    let step = |step: usize| {
        let turn = if step < 30 { 0.3 } else { 0.0 };
        centers.iter_mut().for_each(|at| *at = Quat::from_rotation_y(turn * at.length()) * *at);
        let positions = corners(&centers);
        detector.begin_step();
        detector.set_positions(id, &positions, &positions);
        detector.intersections();
        let marked = detector.nodes().filter(|node| node.restructured).count();
        assert_eq!(marked as u64, detector.statistics().subtrees_rebuilt);
        detector.statistics()
    };
    (0..60).map(step).collect()
}

#[test]
fn restructuring_keeps_a_stirred_tree_tight_and_stops_when_it_is_still() {
    let [ours, overlap, refit, rebuild] =
        [Method::Fastcd, Method::OverlapVolume, Method::RefitOnly, Method::FullRebuild].map(stirred);
    for restructured in [&ours, &overlap] {
        assert!(2 * restructured[29].leaf_pairs < refit[29].leaf_pairs, "{:?} {:?}", restructured[29], refit[29]);
        assert_eq!(restructured[59].subtrees_rebuilt, 0);
    }
    let rebuilt = |steps: &[Statistics]| steps.iter().map(|step| step.triangles_rebuilt).sum::<u64>();
    assert!(2 * rebuilt(&ours) < rebuilt(&rebuild));
    assert!(ours.iter().all(|step| !step.topology_changed));
}

/// The statistics of the last step of a sheet that is rolled up by each of these numbers of turns.
fn rolled(method: Method, turns: impl Iterator<Item = f32>) -> Statistics {
    let sheet = Body::sheet(160, 40, |point| point);
    let mut detector = Detector::new(Settings { method, ..Settings::default() });
    let mut id = None;
    for turns in turns {
        let curvature = TAU * turns.max(1e-3);
        let roll = |point: &Vec3| {
            let (radius, angle) = (curvature.recip() + 0.01 * point.x, curvature * point.x);
            Vec3::new(radius * angle.sin(), curvature.recip() - radius * angle.cos(), 0.25 * point.z)
        };
        let positions: Vec<Vec3> = sheet.end.iter().map(roll).collect();
        let id = *id.get_or_insert_with(|| detector.add(Kind::Deforming, &positions, &sheet.triangles));
        detector.begin_step();
        detector.set_positions(id, &positions, &positions);
        detector.intersections();
    }
    detector.statistics()
}

#[test]
fn a_sheet_whose_tree_was_built_in_a_roll_is_culled_again_once_it_is_spread_out() {
    let spreading = || (0..60).map(|step| (3.0 - 0.3 * step as f32).max(0.0));
    let [ours, refit] = [Method::Fastcd, Method::RefitOnly].map(|method| rolled(method, spreading()));
    assert!(4 * ours.leaf_pairs < refit.leaf_pairs && ours.culling_ratio() > 0.9, "{ours:?} {refit:?}");
}

#[test]
fn a_sheet_that_is_rolled_up_keeps_its_layers_apart_in_its_tree() {
    let rolling = || (0..60).map(|step| (0.3 * step as f32).min(3.0));
    let [ours, rebuild] = [Method::Fastcd, Method::FullRebuild].map(|method| rolled(method, rolling()));
    assert!(ours.culling_ratio() > 0.9 && rebuild.culling_ratio() < 0.5, "{ours:?} {rebuild:?}");
}

#[test]
fn a_tear_keeps_the_tree_and_other_changes_build_it_again() {
    let (mut detector, mut sheet) = (Detector::default(), Body::sheet(20, 20, |point| point));
    let id = sheet.add_to(&mut detector);
    detector.update();
    let mut rebuilt_after = |sheet: &Body| {
        detector.begin_step();
        detector.replace(id, &sheet.end, &sheet.triangles);
        detector.update();
        assert!(detector.statistics().topology_changed);
        detector.statistics().triangles_rebuilt
    };
    sheet.tear(Vec3::Y, |center| center.x > 0.9);
    assert_eq!(rebuilt_after(&sheet), 0);
    sheet.subdivide(0);
    assert_eq!(rebuilt_after(&sheet), 802);
}

#[test]
fn a_rigid_mesh_costs_nothing_until_it_comes_near() {
    let (mut detector, plate) = (Detector::default(), Body::sheet(30, 30, |point| 0.5 * point));
    let sheet = Body::sheet(4, 4, |point| point).add_to(&mut detector);
    let rigid = detector.add(Kind::Rigid, &plate.start, &plate.triangles);
    let at = |height: f32| Pose::from_position(Vec3::new(0.21, height, 0.23));
    detector.set_poses(rigid, &at(2.0), &at(1.0));
    assert_eq!(detector.impacts(), []);
    assert!(detector.nodes().all(|node| node.mesh == sheet));
    assert_eq!(detector.path(rigid, 0), [at(2.0).position, at(1.0).position]);

    detector.set_poses(rigid, &at(1.0), &at(-3.0));
    let impacts = detector.impacts();
    assert!(impacts.len() > plate.start.len() && impacts.iter().all(|impact| (impact.time - 0.25).abs() < 1e-6));
    detector.remove(rigid);
    assert!(!detector.contains(rigid) && detector.impacts().is_empty());
    assert_ne!(detector.add(Kind::Rigid, &plate.start, &plate.triangles), rigid);
}

#[test]
fn a_clone_goes_on_as_the_original_does() {
    let (mut detector, mut sheet, mut random) =
        (Detector::default(), Body::sheet(30, 30, |point| point), Random::new(4));
    let id = sheet.add_to(&mut detector);
    for _ in 0..8 {
        sheet.advance(swell(&mut random, 0.2, 8.0));
        let [copy, original] = [&mut detector.clone(), &mut detector].map(|detector| {
            detector.set_positions(id, &sheet.start, &sheet.end);
            (detector.impacts(), detector.statistics())
        });
        assert!(copy == original);
    }
}

#[test]
fn a_vertex_that_is_not_finite_hides_no_other_collision() {
    let mut sheet = Body::sheet(16, 16, |point| point);
    sheet.advance(swell(&mut Random::new(5), 0.9, 11.0));
    let without_it = |method, position: Vec3| {
        let (mut detector, mut sheet) = (Detector::new(Settings { method, ..Settings::default() }), sheet.clone());
        sheet.end[100] = position;
        sheet.add_to(&mut detector);
        Vec::from_iter(detector.impacts().into_iter().filter(|impact| !impact.pair.vertices.contains(&100)))
    };
    let expected = without_it(Method::Fastcd, sheet.end[100]);
    assert!(!expected.is_empty());
    for (method, position) in Method::ALL.into_iter().flat_map(|method| [(method, Vec3::NAN), (method, Vec3::INFINITY)])
    {
        assert!(without_it(method, position) == expected, "{method:?}");
    }
}
