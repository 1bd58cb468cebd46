//! From the pairs' manifolds to the lanes of batches. Only their colours affect the result.

use rayon::prelude::*;

use super::batch::Constraint;
use super::coloring::{CountingSort, Palette, UNCOLORED};
use super::mirror::{UNMOVED, ZONES};
use crate::manifold::MAX_POINTS;
use crate::pairs::{Pairs, Run};

/// Zones are joined until they have about this many manifolds each.
const MANIFOLDS_PER_ZONE: usize = 512;

/// For each run, one for each manifold that has a body to move.
pub fn constraints_of<'a>(pairs: &'a mut Pairs, zones: &[u8]) -> Vec<Vec<Constraint<'a>>> {
    let of_run = |run: &'a mut Run| {
        run.prefetch_contacts();
        let mut constraints = Vec::with_capacity(run.manifold_count());
        for (bodies, manifolds) in run.manifolds_mut() {
            let zones = bodies.map(|end| zones[end as usize]);
            for manifold in manifolds.iter_mut().filter(|_| zones != [UNMOVED; 2]) {
                constraints.push(Constraint { bodies, zones, color: 0, points: manifold.len, manifold });
            }
        }
        constraints
    };
    pairs.runs_mut().par_iter_mut().map(of_run).collect()
}

/// In order of colour; within a colour, of the number of points; and then of zone.
pub fn color_contacts<'a>(
    palette: &mut Palette,
    awake: &[u32],
    capacity: usize,
    mut runs: Vec<Vec<Constraint<'a>>>,
) -> Vec<Constraint<'a>> {
    palette.reset(capacity, awake);
    let zones = (runs.iter().map(Vec::len).sum::<usize>() / MANIFOLDS_PER_ZONE).clamp(1, ZONES);
    let key = |constraint: &Constraint| {
        let kind = usize::from(constraint.color) * MAX_POINTS + usize::from(constraint.points) - 1;
        kind * zones + constraint.zone() * zones / ZONES
    };
    let mut sort = CountingSort::new((usize::from(UNCOLORED) + 1) * MAX_POINTS * zones);
    for constraint in runs.iter_mut().flatten() {
        let moved = [0, 1].map(|end| (constraint.zones[end] != UNMOVED).then_some(constraint.bodies[end]));
        constraint.color = palette.pick(moved);
        sort.count(key(constraint));
    }
    sort.sorted(runs.into_iter().flatten(), key)
}

/// The constraints of each batch. Those of a colour are put in the order of their zones, so that a thread's share of
/// one colour has much the same bodies as its share of the next.
pub fn into_lanes<'a, 'b>(constraints: &'a mut [Constraint<'b>], width: usize) -> Vec<&'a mut [Constraint<'b>]> {
    let alike = constraints.chunk_by_mut(|a, b| (a.color, a.points) == (b.color, b.points));
    let mut lanes: Vec<_> = alike.flat_map(|alike| alike.chunks_mut(width)).collect();
    lanes.sort_by_cached_key(|lanes| (lanes[0].color, lanes[lanes.len() / 2].zone()));
    lanes
}

pub fn bodies_by_zone(awake: &[u32], zones: &[u8]) -> Vec<u32> {
    let (mut sort, zone) = (CountingSort::new(ZONES + 1), |&index: &u32| usize::from(zones[index as usize]));
    awake.iter().for_each(|index| sort.count(zone(index)));
    sort.sorted(awake.iter().copied(), zone)
}
