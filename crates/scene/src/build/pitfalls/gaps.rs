//! Gaps that are narrower than a cell of the fluid. The grid sees one only if a row of cells' centres happens to lie in it.
//!
//! Rays a cell long leave points on every face in the fluid's box. One that meets a parallel face is across a gap.

use std::collections::BTreeMap;

use glam::Vec3;
use kerf_geometry::Aabb;
use kerf_rigid::{BodyId, World};

use super::{Cast, is_free, rough};
use crate::diagnostics::Diagnostics;
use crate::limits::{GAP_ALIGNMENT, MAX_GAP_RAYS, NARROWEST_GAP};

/// One warning for each two tables between which there is more than a cell's face of gap.
pub(super) fn warn(cast: &Cast, world: &World, ids: &[BodyId], diagnostics: &mut Diagnostics) {
    let Some(fluid) = &cast.scene.fluid else { return };
    let (room, cell, down) = (fluid.bounds(), fluid.cell, cast.scene.world.gravity.normalize_or_zero());
    let faces = || {
        let bodies = cast.scene.bodies.iter().zip(&cast.boxes).take(ids.len()).enumerate();
        bodies.filter(|(_, (body, bounds))| bounds.transformed(&body.pose).overlaps(&room)).flat_map(
            |(index, (body, _))| {
                let surface = &body.solid.surface;
                (0..surface.triangles.len())
                    .map(move |face| (index, surface.corners(face).map(|at| body.pose.transform_point(at))))
            },
        )
    };
    let area: f32 = faces().map(|(_, corners)| area_within(corners, &room)).sum();
    let (share, mut owed) = ((0.25 * cell * cell).max(area / MAX_GAP_RAYS), 0.0);
    let (mut gaps, free) = (BTreeMap::<_, (f32, f32, _, Vec3)>::new(), |body: usize| is_free(&cast.scene.bodies[body]));
    for (body, corners @ [a, b, c]) in faces() {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        each_sample(corners, &room, share, &mut owed, &mut |point| {
            // From just inside, so that a face which touches this one is met first.
            let inset = NARROWEST_GAP * cell;
            let is_beyond = |other: BodyId| other.index() != body;
            let touching = world.cast_ray_among(point - normal * inset, normal, 2.0 * inset, is_beyond);
            let hit =
                world.cast_ray(point + normal * inset, normal, 0.99 * cell - inset).filter(|_| touching.is_none());
            let Some((other, hit)) = hit.filter(|(_, hit)| hit.normal.dot(normal) < -GAP_ALIGNMENT) else { return };
            // What hangs just above something else is about to land on it.
            if normal.dot(down).abs() < 0.7 || !(free(body) || free(other.index())) {
                let pair = [body.min(other.index()), body.max(other.index())];
                gaps.entry(pair.map(|body| cast.table_of(body)))
                    .or_insert((0.0, hit.distance + inset, pair, point))
                    .0 += share;
            }
        });
    }
    // Each side of a gap counts it.
    for (_, width, [first, second], at) in gaps.into_values().filter(|gap| gap.0 > 2.0 * cell * cell) {
        let sides = match first == second {
            true => format!("in `{}`", cast.name(first)),
            false => format!("between `{}` and `{}`", cast.name(first), cast.name(second)),
        };
        let gap = format!(
            "the gap of {} m {sides}, near {}",
            rough(width),
            super::super::written(at.map(|along| rough(along) + 0.0))
        );
        let message = format!("{gap}, is narrower than a cell of {cell} m, so the {} may not pass", fluid.kind.name());
        diagnostics.warn(cast.fields_of(second).place("position"), message);
    }
}

/// At least that of the part which is in the box.
fn area_within([a, b, c]: [Vec3; 3], room: &Aabb) -> f32 {
    let is_near = Aabb::from_points([a, b, c]).overlaps(room);
    if is_near { (0.5 * (b - a).cross(c - a).length()).min(room.size().length_squared()) } else { 0.0 }
}

/// Visits a point for each `share` of a triangle's area that is in the box. `owed` carries over from small triangles.
fn each_sample(corners: [Vec3; 3], room: &Aabb, share: f32, owed: &mut f32, visit: &mut impl FnMut(Vec3)) {
    if !Aabb::from_points(corners).overlaps(room) {
        return;
    }
    let longest =
        (0..3).max_by_key(|&side| corners[side].distance_squared(corners[(side + 1) % 3]).to_bits()).unwrap_or(0);
    let [a, b, c] = [0, 1, 2].map(|step| corners[(longest + step) % 3]);
    let (area, middle) = (0.5 * (b - a).cross(c - a).length(), a.midpoint(b));
    if area > share && middle != a && middle != b {
        [[a, middle, c], [middle, b, c]].into_iter().for_each(|half| each_sample(half, room, share, owed, visit));
    } else if let center = (a + b + c) / 3.0
        && room.contains(&Aabb::from_points([center]))
    {
        *owed += area.min(share);
        if *owed >= share {
            *owed -= share;
            visit(center);
        }
    }
}
