//! Bodies that start inside each other.

use std::collections::{BTreeMap, BTreeSet};

use kerf_lanes::Simd;
use kerf_rigid::World;

use super::{Cast, is_free, rough};
use crate::diagnostics::Diagnostics;
use crate::limits::NOTABLE_OVERLAP;
use crate::model::Joint;
use crate::tool::ToolKind;

/// One warning for each two tables, with the deepest of their copies.
pub(super) fn warn(cast: &Cast, world: &mut World, diagnostics: &mut Diagnostics) {
    let (scene, in_order) = (cast.scene, |[a, b]: [usize; 2]| [a.min(b), a.max(b)]);
    let let_through = |joint: &Joint| Some(in_order([joint.bodies.0, joint.bodies.1.filter(|_| !joint.collide)?]));
    let joined: BTreeSet<[usize; 2]> = scene.joints.iter().filter_map(let_through).collect();
    let is_vice = |body: usize| scene.bodies[body].tool.is_some_and(|tool| tool.kind == ToolKind::Vice);
    let (mut found, mut thicknesses) = (BTreeMap::<_, (BTreeSet<_>, f32, _)>::new(), BTreeMap::new());
    let mut thickness = |body: usize| {
        *thicknesses.entry(cast.table_of(body)).or_insert_with(|| {
            let size = cast.boxes[body].size();
            if is_free(&scene.bodies[body]) { size.min_element().max(0.1 * size.max_element()) } else { f32::INFINITY }
        })
    };
    world.find_contacts((1.0 / scene.world.step_hz) as f32, Simd::best());
    for (ids, depth) in world.penetrations() {
        let pair = in_order(ids.map(|id| id.index()));
        if depth > NOTABLE_OVERLAP * thickness(pair[0]).min(thickness(pair[1]))
            && !joined.contains(&pair)
            && !pair.into_iter().any(is_vice)
            // Nobody placed the pieces of a saved state: they were caught as they struck.
            && pair.iter().all(|&body| scene.bodies[body].piece.is_none())
        {
            let (pairs, deepest, worst) = found.entry(pair.map(|body| cast.table_of(body))).or_default();
            pairs.insert(pair);
            if depth > *deepest || depth == *deepest && pair < *worst {
                (*deepest, *worst) = (depth, pair);
            }
        }
    }
    for (pairs, depth, [first, second]) in found.into_values() {
        let moved = if is_free(&scene.bodies[second]) { second } else { first };
        let (names, fields) = ([first, second].map(|body| cast.name(body)), cast.fields_of(moved));
        let others = if pairs.len() > 1 { format!(" (the deepest of {} pairs)", pairs.len()) } else { String::new() };
        let key = if cast.table_of(first) == cast.table_of(second) { "repeat" } else { "position" };
        let fault = format!("`{}` and `{}` start overlapping by {} m{others}", names[0], names[1], rough(depth));
        diagnostics.warn(fields.place(key), format!("{fault}, so they will be pushed apart"));
    }
}
