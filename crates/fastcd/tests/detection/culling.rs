//! What the cones cull, and what they must not.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use kerf_fastcd::{Culling, Detector, Method, Settings};
use kerf_geometry::Random;

use crate::world::{Body, swell};

fn detector(method: Method, culling: Culling, body: &Body) -> Detector {
    let mut detector = Detector::new(Settings { method, culling, ..Settings::default() });
    body.add_to(&mut detector);
    detector
}

#[test]
fn a_gently_waving_sheet_is_hardly_searched() {
    let mut sheet = Body::sheet(60, 60, |point| Quat::from_rotation_x(0.6) * point);
    sheet.advance(swell(&mut Random::new(1), 0.05, 4.0));
    let statistics = |method, culling| {
        let mut detector = detector(method, culling, &sheet);
        assert_eq!(detector.impacts(), []);
        let culled: usize = detector.nodes().filter(|node| node.culled).map(|node| node.triangles().len()).sum();
        assert_eq!(culled as u64, detector.statistics().culled_triangles);
        detector.statistics()
    };
    let off = statistics(Method::Fastcd, Culling::Off);
    assert_eq!(off.culling_ratio(), 0.0);
    for (method, culling) in [
        (Method::Fastcd, Culling::Conservative),
        (Method::Fastcd, Culling::Approximate),
        (Method::ContourTest, Culling::Off),
    ] {
        let on = statistics(method, culling);
        assert!(on.culling_ratio() > 0.9 && 4 * on.tests_made() < off.tests_made(), "{method:?}, {culling:?}: {on:?}");
        assert!(on.tests_estimated < 0.25 * off.tests_estimated);
    }
}

#[test]
fn culled_patches_stay_on_view_until_culling_is_switched_off() {
    let (sheet, mut detector) = (Body::sheet(20, 20, |point| point), Detector::default());
    let id = sheet.add_to(&mut detector);
    detector.impacts();
    for culling in [Culling::Conservative, Culling::Off] {
        detector.settings.culling = culling;
        detector.set_positions(id, &sheet.start, &sheet.end);
        detector.near_pairs(0.01);
        assert_eq!(detector.nodes().any(|node| node.culled), culling == Culling::Conservative);
    }
}

#[test]
fn every_normal_stays_in_its_nodes_cone_all_through_the_step() {
    let (mut sheet, mut random) = (Body::sheet(24, 24, |point| point), Random::new(2));
    (0..2).for_each(|_| sheet.advance(swell(&mut random, 0.2, 6.0)));
    let mut detector = detector(Method::Fastcd, Culling::Conservative, &sheet);
    detector.update();
    let mut checked = 0;
    for (node, cone) in detector.nodes().filter_map(|node| node.normals.map(|cone| (node, cone))) {
        for (triangle, time) in
            node.triangles().flat_map(|triangle| [0.0, 0.2, 0.5, 0.9, 1.0].map(|time| (triangle, time)))
        {
            let [a, b, c] = sheet.triangles[triangle as usize]
                .map(|vertex| sheet.start[vertex as usize].lerp(sheet.end[vertex as usize], time));
            assert!((b - a).cross(c - a).angle_between(cone.axis) <= cone.half_angle + 2e-3);
            checked += 1;
        }
    }
    assert!(checked > 10_000);
}

/// A ramp that winds round more than once, so that every normal points up and yet its ends can pass through each other.
fn ramp(turns: f32, rise: f32, inner_radius: f32, columns: u32) -> Body {
    Body::sheet(columns, 5, |point| {
        let (angle, radius) = (turns * TAU * point.x, inner_radius + point.z);
        Vec3::new(radius * angle.cos(), rise * point.x, radius * angle.sin())
    })
}

#[test]
fn flat_patches_that_overlap_themselves_are_not_culled() {
    let mut random = Random::new(3);
    for _ in 0..40 {
        let (turns, inner_radius, columns) =
            (random.range(1.05, 2.5), random.range(0.05, 1.0), 20 + random.below(60) as u32);
        let body =
            Body { end: ramp(turns, -0.03, inner_radius, columns).end, ..ramp(turns, 0.02, inner_radius, columns) };
        let all = detector(Method::RefitOnly, Culling::Off, &body).impacts();
        assert!(!all.is_empty());
        for method in [Method::Fastcd, Method::ContourTest] {
            assert!(detector(method, Culling::Conservative, &body).impacts() == all);
        }
    }
}

#[test]
fn a_scrap_that_falls_through_a_flat_sheet_of_the_same_mesh_is_found() {
    let (mut body, scrap) =
        (Body::sheet(12, 12, |point| point), Body::sheet(2, 2, |point| 0.03 * point + Vec3::new(0.31, 0.001, 0.27)));
    let first = body.start.len() as u32;
    body.triangles.extend(scrap.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
    body.start.extend(&scrap.start);
    body.end.extend(scrap.start.iter().map(|&point| point - 0.002 * Vec3::Y));
    let all = detector(Method::RefitOnly, Culling::Off, &body).impacts();
    assert!(all.len() >= scrap.start.len());
    for method in [Method::Fastcd, Method::ContourTest] {
        assert!(detector(method, Culling::Conservative, &body).impacts() == all);
    }
}

#[test]
fn the_approximate_mode_misses_what_only_a_splits_contour_shows_and_counts_it() {
    // A flat fan that winds twice round one vertex, and whose rim is hemmed by triangles that hang far below it.
    let fan = |rise: f32| {
        let rim = (0..32).map(move |spoke| {
            let angle = 2.0 * TAU * spoke as f32 / 32.0;
            Vec3::new(angle.cos(), rise * (0.5 * angle + 0.3).sin(), angle.sin()) * (1.0 + 0.01 * spoke as f32)
        });
        rim.chain([Vec3::ZERO, Vec3::NEG_Y * 100.0]).collect::<Vec<_>>()
    };
    let triangles = (0..32).flat_map(|spoke| [[32, (spoke + 1) % 32, spoke], [33, spoke, (spoke + 1) % 32]]).collect();
    let body = Body { triangles, start: fan(0.01), end: fan(-0.01), ..Body::sheet(1, 1, |point| point) };

    let all = detector(Method::Fastcd, Culling::Off, &body).impacts();
    assert!(detector(Method::Fastcd, Culling::Conservative, &body).impacts() == all);
    let mut approximate = detector(Method::Fastcd, Culling::Approximate, &body);
    let missed = all.len() - approximate.impacts().len();
    assert!(missed > 0);
    assert_eq!(approximate.statistics().misses, missed as u64);
}
