//! The contacts of every pair of convex shapes, against a search over all directions on their support functions.

use glam::{Vec3, vec3};
use kerf_geometry::{Convex, Pose, Random, Solid, TriangleMesh};
use kerf_lanes::Simd;

use crate::rig::*;

/// The greatest `direction · point` of a solid at `pose`.
fn support(solid: &Solid, pose: &Pose, direction: Vec3) -> f32 {
    let local = pose.rotation.inverse() * direction;
    let reach = match solid.parts.first().map(|part| &part.convex) {
        Some(&Convex::Sphere { radius }) => radius,
        Some(&Convex::Capsule { radius, height }) => radius + (0.5 * height - radius) * local.y.abs(),
        Some(&Convex::Cylinder { radius, height }) => {
            radius * local.with_y(0.0).length() + 0.5 * height * local.y.abs()
        }
        _ => solid.surface.positions.iter().map(|point| point.dot(local)).fold(f32::MIN, f32::max),
    };
    reach + direction.dot(pose.position)
}

/// The direction of greatest separation, by a random search that narrows.
fn search(separation: impl Fn(Vec3) -> f32, random: &mut Random) -> (Vec3, f32) {
    let mut best = (Vec3::X, f32::MIN);
    for attempt in 0..4000 {
        let spread = 20.0 * 0.997_f32.powi(attempt);
        let direction = (best.0 + random.unit_vector() * spread * random.range(0.0, 1.0)).normalize();
        if separation(direction) > best.1 {
            best = (direction, separation(direction));
        }
    }
    best
}

#[test]
fn the_deepest_point_of_every_pair_has_the_true_depth_and_normal() {
    let mut random = Random::new(13);
    let mut movers = assortment(&mut random, 1.0);
    movers.retain(|solid| solid.parts.len() == 1);
    let corners = vec![vec3(-0.6, 0.0, -0.4), vec3(0.7, 0.0, -0.3), vec3(0.0, 0.0, 0.6)];
    let triangle = Solid::from_surface(TriangleMesh { positions: corners, triangles: vec![[0, 1, 2]] });
    for (first_index, first) in movers.iter().chain([&triangle]).enumerate() {
        for (second_index, second) in movers.iter().enumerate() {
            for _ in 0..40 {
                let mut pose = Pose::new(random.unit_vector() * 2.0, random.rotation());
                let along =
                    |pose: &Pose, axis: Vec3| -support(first, &Pose::IDENTITY, axis) - support(second, pose, -axis);
                let (normal, distance) = search(|axis| along(&pose, axis), &mut random);
                pose.position -= normal * (distance + random.range(0.004, 0.012));
                let (_, found) = search(|axis| along(&pose, axis), &mut random);

                let mut rig = Rig::weightless();
                rig.add_body(fixed(first, Pose::IDENTITY));
                rig.add_body(dynamic(second, pose));
                rig.find_contacts(1.0 / 60.0, Simd::best());
                let deepest = rig.contact_points().min_by(|a, b| a.separation.total_cmp(&b.separation));
                let on_normal =
                    deepest.map_or(f32::MIN, |point| along(&pose, point.normal).max(along(&pose, -point.normal)));
                let depth = found.max(along(&pose, normal)).max(on_normal);
                // A cylinder's rim is a polygon that falls short by up to half a percent of its radius.
                let tolerance = if first_index == 3 || second_index == 3 { 3.0e-3 } else { 1.0e-3 };
                let context = format!("{first_index} and {second_index} at {pose:?}: {deepest:?}, not {depth}");
                if depth < -tolerance {
                    let point = deepest.expect(&context);
                    assert!((point.separation - depth).abs() < tolerance, "{context}");
                    assert!(on_normal > depth - 0.07, "{context}: {on_normal} along its normal");
                }
            }
        }
    }
}
