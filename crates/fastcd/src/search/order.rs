//! Sorts results by their pairs. A heap of cloth has so many that comparing whole pairs took a fifth of its search.

use crate::{Intersection, Pair};

/// Bits for each vertex in a key, which leaves 32 for the item's place.
const VERTEX_BITS: u32 = 24;

pub fn sort_by_pair<T: Copy>(items: &mut Vec<T>, pair: impl Fn(&T) -> &Pair) {
    let highest = items.iter().flat_map(|item| pair(item).vertices).max().unwrap_or(0);
    if items.len() < 64 || highest >> VERTEX_BITS != 0 {
        return items.sort_unstable_by_key(|item| *pair(item));
    }
    // A counting sort by the first vertex, or by its high bits if the items are few, leaves only short runs to compare.
    let shift = (highest as usize / items.len() + 1).ilog2();
    let bucket = |item: &T| (pair(item).vertices[0] >> shift) as usize;
    let mut cursors = vec![0; (highest >> shift) as usize + 1];
    items.iter().for_each(|item| cursors[bucket(item)] += 1);
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    let mut keys = vec![0_u128; items.len()];
    for (item, place) in items.iter().zip(0..) {
        let cursor = &mut cursors[bucket(item)];
        keys[*cursor] =
            pair(item).vertices.iter().fold(0, |key, &vertex| key << VERTEX_BITS | u128::from(vertex)) << 32 | place;
        *cursor += 1;
    }
    let mut start = 0;
    for end in cursors {
        keys[start..end].sort_unstable();
        start = end;
    }
    let item = |key: u128| items[key as u32 as usize];
    for tie in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tie| tie.len() > 1) {
        tie.sort_unstable_by_key(|&key| *pair(&item(key)));
    }
    *items = keys.into_iter().map(item).collect();
}

/// In the order of [`Intersection`], since no two meshes have one index at a time.
#[inline]
pub fn intersection_key(&Intersection { meshes: [a, b], triangles: [first, second] }: &Intersection) -> u128 {
    (a.index() as u128) << 96 | (b.index() as u128) << 64 | u128::from(first) << 32 | u128::from(second)
}
