//! Hands what is left of a solid's hulls to the chunks that are left of its mesh.

use std::borrow::Cow;

use glam::DVec3;
use kerf_geometry::triangle::girth;
use kerf_geometry::{Aabb, DisjointSets, HalfSpace, Part, Polyhedron};
use rayon::prelude::*;

use crate::chunk::{Chunk, shifted};
use crate::stock::{Region, polyhedron_of};
use crate::tolerance::{LEAST_PART_GIRTH, TOUCHING};

/// Triangles of a chunk that are tried first, to see whether a hull is its.
const SPOT_CHECKS: usize = 512;

/// What is left of one of the parent's parts, in the parent's frame.
pub struct Share<'a> {
    pub region: Cow<'a, Region>,
    /// What it collides as, if that is known already.
    pub part: Option<Part>,
}

/// A share that several chunks have material in is cut down to the box of each. A chunk that gets none has its own hull.
pub fn deal_out(shares: &[Share], chunks: &mut [Chunk]) {
    let dealt: Vec<Vec<(usize, Part)>> = shares.par_iter().map(|share| parts_of(share, chunks)).collect();
    dealt.into_iter().flatten().for_each(|(owner, part)| chunks[owner].parts.push(part));
    for chunk in chunks.iter_mut().filter(|chunk| chunk.parts.is_empty()) {
        chunk.parts.extend(chunk.hull_of(&chunk.positions).map(Part::from));
    }
}

/// Each chunk that has material in a share, with what it gets of it.
fn parts_of(Share { region, part }: &Share, chunks: &[Chunk]) -> Vec<(usize, Part)> {
    let mut owners: Vec<usize> = (0..chunks.len()).filter(|&at| may_meet(region, &chunks[at])).collect();
    if chunks.len() > 1 {
        let sides = region.shape.sides();
        let is_plainly_in = |&at: &usize| pokes_into(&chunks[at], SPOT_CHECKS, region, &sides);
        match owners.iter().copied().filter(is_plainly_in).collect::<Vec<_>>() {
            plain if plain.is_empty() => owners.retain(|&at| has_material(region, &chunks[at])),
            plain => owners = plain,
        }
    }
    let own = |chunk: &Chunk| match part {
        Some(part) if owners.len() == 1 => Some(shifted(part, -chunk.origin)),
        _ => {
            let sides = [sides_of_box(&chunk.bounds), chunk.walls.clone()].concat();
            let own = region.shape.within(&sides).filter(|own| is_stout(own, chunk));
            own.and_then(|own| chunk.hull_of(&own.corners)).map(Part::from)
        }
    };
    owners.iter().filter_map(|&owner| Some((owner, own(&chunks[owner])?))).collect()
}

fn may_meet(region: &Region, chunk: &Chunk) -> bool {
    let is_behind =
        |wall: &HalfSpace| region.shape.corners.iter().any(|&corner| wall.height(corner) < -margin_of(region));
    chunk.bounds.overlaps(&region.bounds) && chunk.walls.iter().all(is_behind)
}

/// How deep something must be in a region to count.
fn margin_of(region: &Region) -> f64 {
    TOUCHING * f64::from(region.bounds.size().length())
}

pub fn sides_of_box(bounds: &Aabb) -> Vec<HalfSpace> {
    let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
    DVec3::AXES.into_iter().flat_map(|axis| [HalfSpace::through(max, axis), HalfSpace::through(min, -axis)]).collect()
}

pub fn is_stout(share: &Polyhedron, chunk: &Chunk) -> bool {
    girth(share.volume(), share.triangles()) >= LEAST_PART_GIRTH * chunk.girth
}

/// Whether the chunk holds the middle of `region`, or has a triangle in it.
pub fn has_material(region: &Region, chunk: &Chunk) -> bool {
    pokes_into(chunk, usize::MAX, region, &region.shape.sides()) || chunk.holds(region.shape.middle())
}

/// Whether any of about `count` of its triangles has its middle well inside.
fn pokes_into(chunk: &Chunk, count: usize, region: &Region, sides: &[HalfSpace]) -> bool {
    let margin = margin_of(region);
    let (min, max) = (region.bounds.min.as_dvec3(), region.bounds.max.as_dvec3());
    chunk.spread_triangles(count).map(|[a, b, c]| (a + b + c) * (1.0 / 3.0)).any(|point| {
        (point.cmpge(min) & point.cmple(max)).all() && sides.iter().all(|side| side.height(point) < -margin)
    })
}

/// The parts of a compound are separate shells. Chunks of different lumps that are within `reach` are one piece.
pub fn join_touching(chunks: Vec<Chunk>, lump_of: &[usize], reach: f64) -> Vec<Chunk> {
    if lump_of.first() == lump_of.last() {
        return chunks;
    }
    let mut sets = DisjointSets::new(chunks.len());
    for (second, later) in chunks.iter().enumerate() {
        for (first, earlier) in chunks[..second].iter().enumerate() {
            if lump_of[first] != lump_of[second]
                && earlier.bounds.expanded(reach as f32).overlaps(&later.bounds)
                && touches(earlier, later, reach)
            {
                sets.join(first, second);
            }
        }
    }
    let mut joined: Vec<Chunk> = Vec::new();
    for (label, chunk) in sets.into_labels().0.into_iter().zip(chunks) {
        match joined.get_mut(label) {
            Some(earlier) => earlier.absorb(chunk),
            None => joined.push(chunk),
        }
    }
    joined
}

fn touches(first: &Chunk, second: &Chunk, reach: f64) -> bool {
    let placed = |chunk: &Chunk, part: &Part| Region::from(polyhedron_of(&shifted(part, chunk.origin)));
    let others: Vec<Region> = second.parts.iter().map(|part| placed(second, part)).collect();
    first.parts.iter().map(|part| placed(first, part)).any(|own| {
        let sides: Vec<HalfSpace> = own.shape.sides().into_iter().map(|side| side.shrunk(-reach)).collect();
        let bounds = own.bounds.expanded(reach as f32);
        others.iter().any(|other| bounds.overlaps(&other.bounds) && other.shape.within(&sides).is_some())
    })
}
