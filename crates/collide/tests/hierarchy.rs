//! The hierarchy against testing every box.

use glam::Vec3;
use kerf_collide::Hierarchy;
use kerf_geometry::{Aabb, Random};

/// Mostly small boxes, with some empty, flat and huge. Corners are on a grid, so that many boxes just touch.
fn random_box(random: &mut Random) -> Aabb {
    let min = (random.in_box(Vec3::splat(8.0)) * 2.0).round() / 2.0;
    let size = (random.in_box(Vec3::splat(4.0)).abs()).round() / 2.0;
    match random.below(30) {
        0 => Aabb::EMPTY,
        1 => Aabb { min: min - Vec3::new(500.0, 0.0, 500.0), max: min + Vec3::new(500.0, 1.0, 500.0) },
        _ => Aabb { min, max: min + size },
    }
}

fn overlaps(hierarchy: &Hierarchy, query: &Aabb) -> Vec<u32> {
    let mut found = Vec::new();
    hierarchy.for_each_overlap(query, |item| found.push(item));
    found.sort_unstable();
    found
}

/// When a ray enters a box, in `f64`.
fn entry(bounds: &Aabb, origin: Vec3, direction: Vec3) -> Option<f64> {
    let (mut enter, mut leave) = (0.0, f64::INFINITY);
    for axis in 0..3 {
        let [low, high] = [bounds.min, bounds.max].map(|side| f64::from(side[axis]) - f64::from(origin[axis]));
        let speed = f64::from(direction[axis]);
        if speed != 0.0 {
            enter = (low / speed).min(high / speed).max(enter);
            leave = (low / speed).max(high / speed).min(leave);
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (!bounds.is_empty() && enter <= leave).then_some(enter)
}

fn check(hierarchy: &Hierarchy, boxes: &[Aabb], random: &mut Random) {
    assert_eq!(hierarchy.len(), boxes.len());
    let items = || 0..boxes.len() as u32;
    for case in 0..30 {
        let query = random_box(random);
        assert_eq!(
            overlaps(hierarchy, &query),
            Vec::from_iter(items().filter(|&item| boxes[item as usize].overlaps(&query)))
        );

        let is_wanted = |item: u32| item.is_multiple_of(7) && boxes[item as usize].overlaps(&query);
        assert_eq!(hierarchy.any_overlap(&query, |item| item.is_multiple_of(7)), items().any(is_wanted));
        let mut under = Vec::new();
        hierarchy.for_each_under(|bounds| bounds.overlaps(&query), |item| under.push(item));
        under.retain(|&item| boxes[item as usize].overlaps(&query));
        under.sort_unstable();
        assert_eq!(under, overlaps(hierarchy, &query));

        // Half of the rays run along grid lines, and so within the sides of boxes.
        let (origin, direction) = (random.in_box(Vec3::splat(9.0)), random.unit_vector());
        let (origin, direction) = if case % 2 == 0 { (origin.round(), direction.round()) } else { (origin, direction) };
        let limit = if case % 3 == 0 { f32::INFINITY } else { random.range(0.0, 20.0) };
        let hit = |item: u32| entry(&boxes[item as usize], origin, direction).filter(|&t| t <= f64::from(limit));
        let mut visited = Vec::new();
        hierarchy.cast_ray(origin, direction, limit, |item, max_t| {
            visited.push(item);
            max_t
        });
        visited.sort_unstable();
        assert_eq!(visited, Vec::from_iter(items().filter(|&item| hit(item).is_some())));

        let mut nearest = None;
        hierarchy.cast_ray(origin, direction, limit, |item, max_t| {
            let t = max_t.min(hit(item).unwrap() as f32);
            nearest = Some(t);
            t
        });
        assert_eq!(nearest, items().filter_map(hit).map(|t| t as f32).reduce(f32::min));
    }
}

#[test]
fn queries_match_brute_force_after_building_updating_and_refitting() {
    let mut random = Random::new(1);
    for count in (0..70).chain([255, 256, 257, 3000]) {
        let mut boxes: Vec<Aabb> = (0..count).map(|_| random_box(&mut random)).collect();
        let mut hierarchy = Hierarchy::build(&boxes);
        check(&hierarchy, &boxes, &mut random);

        for _ in 0..count {
            let item = random.below(count);
            boxes[item] = random_box(&mut random);
            hierarchy.update(item as u32, boxes[item]);
        }
        check(&hierarchy, &boxes, &mut random);

        boxes.fill_with(|| random_box(&mut random));
        hierarchy.refit(&boxes);
        check(&hierarchy, &boxes, &mut random);
        assert_eq!(hierarchy.bounds(), boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds)));
    }
    check(&Hierarchy::default(), &[], &mut random);
}

#[test]
fn many_identical_boxes_are_all_found() {
    let unit = Aabb { min: Vec3::ZERO, max: Vec3::ONE };
    let hierarchy = Hierarchy::build(&vec![unit; 100_000]);
    assert_eq!(overlaps(&hierarchy, &unit), Vec::from_iter(0..100_000));
    let mut visits = 0;
    hierarchy.cast_ray(Vec3::NEG_ONE, Vec3::ONE, 5.0, |_, max_t| {
        visits += 1;
        max_t
    });
    assert_eq!(visits, 100_000);
}

#[test]
fn boxes_that_are_not_finite_hide_no_others() {
    let everything = Aabb { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };
    let (unit, broken) = (Aabb { min: Vec3::ZERO, max: Vec3::ONE }, Aabb { min: Vec3::NAN, max: Vec3::NAN });
    let mut hierarchy = Hierarchy::build(&[broken, unit, Aabb::EMPTY, everything, unit, unit, unit]);
    hierarchy.update(5, broken);
    assert_eq!(overlaps(&hierarchy, &everything), [1, 3, 4, 6]);
    assert_eq!(overlaps(&hierarchy, &unit.translated(Vec3::splat(9.0))), [3]);
    assert_eq!(overlaps(&hierarchy, &broken), [0_u32; 0]);
}
