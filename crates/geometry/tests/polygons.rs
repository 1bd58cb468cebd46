//! Triangulation, held to the shoelace formula and to a count of edges.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec2;
use kerf_geometry::{Random, triangulate};

fn flatten(loops: &[Vec<DVec2>]) -> (Vec<DVec2>, Vec<Range<usize>>) {
    let mut end = 0;
    let range = |outline: &Vec<DVec2>| {
        end += outline.len();
        end - outline.len()..end
    };
    (loops.concat(), loops.iter().map(range).collect())
}

/// Checks that the triangles are bounded by just the outlines, and gives the outlines' area and the triangles'.
fn areas(loops: &[Vec<DVec2>]) -> (f64, f64) {
    let (points, outlines) = flatten(loops);
    let (mut runs, mut enclosed, mut covered) = (BTreeMap::new(), 0.0, 0.0);
    let mut run = |from: usize, to: usize| {
        *runs.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 }
    };
    for outline in &outlines {
        for (from, to) in outline.clone().zip(outline.clone().skip(1).chain([outline.start])) {
            enclosed += 0.5 * points[from].perp_dot(points[to]);
            run(to, from);
        }
    }
    for [a, b, c] in triangulate(&points, &outlines).into_iter().map(|corners| corners.map(|corner| corner as usize)) {
        covered += 0.5 * (points[b] - points[a]).perp_dot(points[c] - points[a]).abs();
        [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| run(from, to));
    }
    assert!(runs.values().all(|&count| count == 0), "{loops:?}");
    (enclosed, covered)
}

/// Between half of `radius` and all of it. A negative radius makes a hole.
fn star(center: DVec2, radius: f64, random: &mut Random) -> Vec<DVec2> {
    let count = 8 + random.below(40);
    let corner = |step: usize| {
        DVec2::from_angle(radius.signum() * TAU * step as f64 / count as f64) * (0.5 + 0.5 * random.fraction())
    };
    (0..count).map(corner).map(|corner| center + corner * radius.abs()).collect()
}

/// With a point in the middle of each side.
fn square(center: DVec2, half: f64) -> Vec<DVec2> {
    let ring = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    ring.map(|(x, y)| center + DVec2::new(f64::from(x) * half.abs(), f64::from(y) * half)).into()
}

#[test]
fn outlines_with_holes_and_islands_are_covered_once() {
    let mut random = Random::new(1);
    for case in 0..300 {
        let is_square = case % 2 == 0;
        let mut shape = |center: DVec2, radius: f64| {
            if is_square { square(center, radius) } else { star(center, radius, &mut random) }
        };
        let mut loops = vec![shape(DVec2::ZERO, 12.0), shape(DVec2::X * 30.0, 3.0)];
        for cell in (0..25).filter(|cell| (case >> (cell % 7)) & 1 == 1 || cell % 4 == 0) {
            let center = DVec2::new(f64::from(cell % 5) - 2.0, f64::from(cell / 5) - 2.0) * 1.5;
            loops.push(shape(center, -0.7));
            loops.extend((cell % 3 == 0).then(|| shape(center, 0.3)));
        }
        let (enclosed, covered) = areas(&loops);
        assert!((covered - enclosed).abs() < 1e-9, "case {case}: {covered} for {enclosed}");
    }
}

#[test]
fn outlines_that_cross_or_have_no_area_are_still_closed() {
    let mut random = Random::new(2);
    for case in 0..500 {
        let point = |random: &mut Random| DVec2::new(random.below(4) as f64, (random.below(4) * (case % 3)) as f64);
        let outline = |_| (0..3 + random.below(12)).map(|_| point(&mut random)).collect();
        let (enclosed, covered) = areas(&(0..1 + case % 4).map(outline).collect::<Vec<_>>());
        assert!(covered >= enclosed.abs() - 1e-9);
    }
}
