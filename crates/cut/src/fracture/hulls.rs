//! What each piece collides as. Nothing is decomposed again.
//!
//! A shard that is nearly convex gets a hull of its own. Any other piece inherits the parent's hulls, clipped to its
//! cells. Either way it stays within its cells, so the pieces of different cells never start out overlapping.

use glam::DVec3;
use kerf_geometry::triangle::girth;
use kerf_geometry::{Aabb, Convex, DisjointSets, HalfSpace, Part, Polyhedron};

use super::Cells;
use crate::chunk::{Chunk, shifted};
use crate::stock::{Region, Stock, polyhedron_of};
use crate::tolerance::{CONVEX_EXCESS, HULL_PLAY, LEAST_PART_GIRTH, TOUCHING};

/// What is left in a group of one of the parent's parts.
struct Share {
    region: Region,
    /// The index of that part, if all of it is left.
    whole: Option<usize>,
}

/// Gives hulls to the chunks of one group, which are listed by lump. `bounds` has those of every group's chunks. A chunk
/// with no extent gets none.
pub fn fit(stock: &Stock, cells: &Cells, bounds: &[Vec<Aabb>], group: usize, lumps: Vec<Vec<Chunk>>) -> Vec<Chunk> {
    let lump_of: Vec<usize> = (0..).zip(&lumps).flat_map(|(lump, chunks)| vec![lump; chunks.len()]).collect();
    let mut chunks: Vec<Chunk> = lumps.into_iter().flatten().collect();
    let is_alone = chunks.len() == 1;
    if group < cells.loose {
        let sides = cells.sides(group);
        chunks.iter_mut().for_each(|chunk| chunk.parts = shard_parts(stock, &sides, chunk, is_alone));
    } else if !chunks.is_empty() {
        let shares = shares_left_whole(stock, cells, bounds);
        chunks.iter_mut().for_each(|chunk| chunk.parts = remainder_parts(stock, &shares, chunk, is_alone));
    }
    join_touching(chunks, &lump_of, TOUCHING * f64::from(stock.bounds.size().length()))
}

fn shard_parts(stock: &Stock, cell: &[HalfSpace], chunk: &Chunk, is_alone: bool) -> Vec<Part> {
    let middle = chunk.positions.iter().sum::<DVec3>() / chunk.positions.len() as f64;
    let shrunk: Vec<DVec3> = chunk.positions.iter().map(|position| position.lerp(middle, HULL_PLAY)).collect();
    let Some(hull) = chunk.hull_of(&shrunk) else { return Vec::new() };
    let (volume, _) = hull.volume_and_center();
    if volume <= (1.0 + CONVEX_EXCESS) * chunk.volume {
        return vec![hull.into()];
    }
    // Among others, it must also keep to its own place in the cell.
    let sides = if is_alone { cell.to_vec() } else { [cell, &chunk.sides_of(&hull)].concat() };
    let near = stock.hulls.iter().filter(|region| region.bounds.overlaps(&chunk.bounds));
    let mut shares: Vec<Polyhedron> = near.filter_map(|region| region.shape.within(&sides)).collect();
    shares.retain(|share| is_stout(share, chunk) && (is_alone || has_material(share, chunk)));
    if shares.is_empty() || volume <= (1.0 + CONVEX_EXCESS) * shares.iter().map(Polyhedron::volume).sum::<f64>() {
        return vec![hull.into()];
    }
    let parts: Vec<Part> = shares.iter().filter_map(|share| chunk.hull_of(&share.corners)).map(Part::from).collect();
    if parts.is_empty() { vec![hull.into()] } else { parts }
}

/// A part that no shard came out of stays as it is, so hulls multiply only round each blow.
fn shares_left_whole(stock: &Stock, cells: &Cells, bounds: &[Vec<Aabb>]) -> Vec<Share> {
    let sides: Vec<Vec<HalfSpace>> = (0..cells.count()).map(|cell| cells.sides(cell)).collect();
    let (loose, whole) = sides.split_at(cells.loose);
    let mut shares = Vec::new();
    for (index, region) in stock.hulls.iter().enumerate() {
        let is_struck = loose.iter().zip(bounds).any(|(sides, chunks)| {
            chunks.iter().any(|chunk| chunk.overlaps(&region.bounds)) && region.shape.within(sides).is_some()
        });
        if is_struck {
            let left = whole.iter().filter_map(|sides| region.shape.within(sides));
            shares.extend(left.map(|shape| Share { region: shape.into(), whole: None }));
        } else {
            shares.push(Share { region: region.clone(), whole: Some(index) });
        }
    }
    shares
}

fn remainder_parts(stock: &Stock, shares: &[Share], chunk: &Chunk, is_alone: bool) -> Vec<Part> {
    let margin = TOUCHING as f32 * stock.bounds.size().length();
    let part = |Share { region, whole }: &Share| {
        let is_own = region.bounds.overlaps(&chunk.bounds) && (is_alone || has_material(&region.shape, chunk));
        match whole {
            _ if !is_own => None,
            Some(index) if is_alone || chunk.bounds.expanded(margin).contains(&region.bounds) => {
                Some(shifted(&stock.solid.parts[*index], -chunk.origin()))
            }
            _ => {
                let own = region.shape.within(&sides_of_box(&chunk.bounds)).filter(|own| is_stout(own, chunk))?;
                chunk.hull_of(&own.corners).map(Part::from)
            }
        }
    };
    let parts: Vec<Part> = shares.iter().filter_map(part).collect();
    if parts.is_empty() { chunk.hull_of(&chunk.positions).map(Part::from).into_iter().collect() } else { parts }
}

pub fn sides_of_box(bounds: &Aabb) -> Vec<HalfSpace> {
    let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
    DVec3::AXES.into_iter().flat_map(|axis| [HalfSpace::through(max, axis), HalfSpace::through(min, -axis)]).collect()
}

fn is_stout(share: &Polyhedron, chunk: &Chunk) -> bool {
    girth(share.volume(), share.triangles()) >= LEAST_PART_GIRTH * chunk.girth
}

/// Whether the chunk holds the middle of `share`, or has a triangle whose middle is well inside it.
fn has_material(share: &Polyhedron, chunk: &Chunk) -> bool {
    let middle = share.corners.iter().sum::<DVec3>() / share.corners.len() as f64;
    if chunk.holds(middle) {
        return true;
    }
    let (bounds, sides) = (Aabb::from_points(share.corners.iter().map(|corner| corner.as_vec3())), share.sides());
    let margin = TOUCHING * f64::from(bounds.size().length());
    chunk.triangles().map(|[a, b, c]| (a + b + c) / 3.0).any(|point| {
        bounds.contains(&Aabb::from_points([point.as_vec3()])) && sides.iter().all(|side| side.height(point) < -margin)
    })
}

/// The parts of a compound are separate shells. Those that still touch within a group are one piece.
fn join_touching(chunks: Vec<Chunk>, lump_of: &[usize], reach: f64) -> Vec<Chunk> {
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
    let placed = |chunk: &Chunk, part: &Part| Region::from(polyhedron_of(&shifted(part, chunk.origin())));
    let others: Vec<Region> = second.parts.iter().map(|part| placed(second, part)).collect();
    first.parts.iter().any(|part| {
        let own = placed(first, part);
        let sides = match &part.convex {
            Convex::Hull(hull) => first.sides_of(hull),
            _ => own.shape.sides(),
        };
        let sides: Vec<HalfSpace> = sides.into_iter().map(|side| side.shrunk(-reach)).collect();
        let bounds = own.bounds.expanded(reach as f32);
        others.iter().any(|other| bounds.overlaps(&other.bounds) && other.shape.within(&sides).is_some())
    })
}
