//! Faces that lie on the same three vertices.
//!
//! Such a pair may be a slip, a double-sided surface, or a face each of two solids. What tells them apart is the rim
//! of the region that is doubled: it counts once or twice, whichever leaves fewer edges with an odd number of faces.

use super::surface::{Surface, sorted};
use super::tally::Tally;
use crate::DisjointSets;

/// The later faces on the vertices of a first one.
#[derive(Clone, Copy, Default)]
struct Copies {
    same_way: usize,
    opposite: usize,
}

impl Copies {
    fn any(&self) -> bool {
        self.same_way + self.opposite > 0
    }
}

pub fn drop_duplicates(surface: &mut Surface, tally: &mut Tally) {
    let copies = keep_first_of_each(surface);
    if !copies.iter().any(Copies::any) {
        return;
    }
    let counts_twice = doubled_regions_that_count_twice(surface, &copies);
    let mut faces = Vec::with_capacity(copies.len());
    for ((mut face, copies), counts_twice) in surface.faces.drain(..).zip(copies).zip(counts_twice) {
        if !counts_twice {
            face.is_two_sided |= copies.opposite > 0;
            faces.push(face);
            tally.back_sides += copies.opposite.min(1);
            tally.duplicates += copies.same_way + copies.opposite.saturating_sub(1);
        } else if copies.opposite > 0 {
            tally.inner_walls += 1 + copies.same_way + copies.opposite;
        } else {
            faces.extend([face; 2]);
            tally.duplicates += copies.same_way - 1;
        }
    }
    surface.faces = faces;
}

/// Removes faces in opposite pairs, which leaves a closed surface closed.
pub fn cancel_opposites(surface: &mut Surface) {
    let mut is_kept = vec![true; surface.faces.len()];
    for group in by_vertices(surface).chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        let wound = |way: bool| group.iter().filter(move |entry| entry.2 == way).map(|entry| entry.1);
        for (front, back) in wound(true).zip(wound(false)) {
            (is_kept[front], is_kept[back]) = (false, false);
        }
    }
    surface.retain(|face| is_kept[face]);
}

/// Each face's sorted vertices, its index, and whether it runs through them in that order.
fn by_vertices(surface: &Surface) -> Vec<([u32; 3], usize, bool)> {
    let is_rising = |[a, b, c]: [u32; 3]| u8::from(a < b) + u8::from(b < c) + u8::from(c < a) == 2;
    let mut entries: Vec<_> = (surface.faces.iter().enumerate())
        .map(|(index, face)| (sorted(face.vertices), index, is_rising(face.vertices)))
        .collect();
    entries.sort_unstable();
    entries
}

/// Gives the copies that each face that is left had.
fn keep_first_of_each(surface: &mut Surface) -> Vec<Copies> {
    let mut copies = vec![None; surface.faces.len()];
    for group in by_vertices(surface).chunk_by(|a, b| a.0 == b.0) {
        let opposite = group.iter().filter(|entry| entry.2 != group[0].2).count();
        copies[group[0].1] = Some(Copies { same_way: group.len() - 1 - opposite, opposite });
    }
    surface.retain(|face| copies[face].is_some());
    copies.into_iter().flatten().collect()
}

fn doubled_regions_that_count_twice(surface: &Surface, copies: &[Copies]) -> Vec<bool> {
    let mut regions = DisjointSets::new(copies.len());
    let mut votes = vec![0_i64; copies.len()];
    for sides in surface.edges().iter() {
        let doubled: Vec<usize> = sides.iter().map(|side| side.face()).filter(|&face| copies[face].any()).collect();
        doubled.windows(2).for_each(|pair| regions.join(pair[0], pair[1]));
        let single = sides.len() - doubled.len();
        if single > 0 && !doubled.len().is_multiple_of(2) {
            votes[doubled[0]] += if single.is_multiple_of(2) { 1 } else { -1 };
        }
    }
    let (region_of, count) = regions.into_labels();
    let mut totals = vec![0; count];
    region_of.iter().zip(votes).for_each(|(&region, votes)| totals[region] += votes);
    region_of.iter().map(|&region| totals[region] > 0).collect()
}
