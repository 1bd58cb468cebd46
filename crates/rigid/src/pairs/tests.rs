//! The caches and the runs, against testing every pair of bodies afresh.

use std::sync::Arc;

use glam::{Vec3, vec3};
use kerf_geometry::{Convex, Hull, Pose, Random, Solid};

use super::*;
use crate::broad::pair_key;
use crate::kernels::HullPair;
use crate::{BodyDefinition, Mobility, Settings, Shape, World};

const DT: f32 = 1.0 / 60.0;

#[test]
fn no_overlap_is_missed_in_a_heap_that_is_stirred_and_sleeps() {
    let mut random = Random::new(1);
    let mut hulls = vec![Hull::cuboid(vec3(60.0, 1.0, 60.0)), Hull::cuboid(vec3(1.6, 0.1, 0.1))];
    hulls.extend([8, 14, 30].map(|count| {
        let points: Vec<Vec3> = (0..count).map(|_| random.unit_vector() * vec3(0.5, 0.2, 0.4)).collect();
        Hull::from_points(&points).unwrap()
    }));
    let shapes: Vec<_> =
        hulls.iter().map(|hull| Arc::new(Shape::new(&Solid::from_convex(Convex::Hull(hull.clone()))))).collect();
    let with_each = |first: &Hull| hulls.iter().map(|second| HullPair::new(first.clone(), second.clone())).collect();
    let mut tests: Vec<Vec<HullPair>> = hulls.iter().map(with_each).collect();

    let mut world = World::new(Settings::default());
    let ground = BodyDefinition::new(shapes[0].clone(), Mobility::Static, Pose::from_position(-0.5 * Vec3::Y));
    let mut bodies = vec![(world.add_body(ground), 0)];
    let (mut overlaps, mut most_runs, mut most_asleep) = (0, 0, 0);
    for step in 0..500 {
        if step < 250 {
            let (kind, place) = (1 + random.below(4), random.in_box(vec3(2.5, 1.0, 2.5)) + 4.0 * Vec3::Y);
            let body =
                BodyDefinition::new(shapes[kind].clone(), Mobility::Dynamic, Pose::new(place, random.rotation()));
            bodies
                .push((world.add_body(BodyDefinition { angular_velocity: 9.0 * random.unit_vector(), ..body }), kind));
        }
        let any = 1 + random.below(bodies.len() - 1);
        match random.below(30) {
            0 if step > 9 => world.remove_body(bodies.swap_remove(any).0),
            1 | 2 => world.set_velocity(bodies[any].0, 5.0 * random.unit_vector(), 30.0 * random.unit_vector()),
            _ => {}
        }
        let states: Vec<_> = bodies.iter().map(|&(id, kind)| (id.0.index, kind, world.body(id).unwrap())).collect();
        world.find_contacts(DT, Simd::best());

        let pairs: Vec<&Pair> = world.pairs.runs.iter().flat_map(|run| &run.pairs).collect();
        assert!(pairs.is_sorted_by(|a, b| a.key() < b.key()));
        let touching: Vec<u64> = pairs.iter().filter(|pair| pair.contact.is_some()).map(|pair| pair.key()).collect();
        assert!(world.pairs.touching().map(Pair::key).eq(touching.iter().copied()));
        for (number, (index, kind, state)) in states.iter().enumerate() {
            for (other, other_kind, other_state) in &states[..number] {
                let is_near = *other == 0 || state.pose.position.distance(other_state.pose.position) < 1.7;
                if is_near && (!state.asleep || (!other_state.asleep && *other != 0)) {
                    let pose = state.pose.inverse() * other_state.pose;
                    if tests[*kind][*other_kind].separation(&pose, Simd::best()).1 < -1.0e-3 {
                        assert!(
                            touching.binary_search(&pair_key(*index, *other)).is_ok(),
                            "{index}, {other} at {step}"
                        );
                        overlaps += 1;
                    }
                }
            }
        }

        world.solve(DT, Simd::best());
        assert_eq!(world.counts().asleep, world.bodies().filter(|(_, body)| body.asleep).count());
        (most_runs, most_asleep) = (world.pairs.runs.len().max(most_runs), world.counts().asleep.max(most_asleep));
    }
    assert!(overlaps > 5000 && most_runs > 3 && most_asleep > 0, "{overlaps}, {most_runs}, {most_asleep}");
}
