//! What each piece collides as. Nothing is decomposed again.
//!
//! A shard that is nearly convex gets a hull of its own. Any other piece inherits the parent's hulls, clipped to its
//! cells. Either way it stays within its cells, so the pieces of different cells never start out overlapping.

use std::borrow::Cow;

use glam::DVec3;
use kerf_geometry::{Aabb, HalfSpace, Part};

use super::Cells;
use crate::chunk::Chunk;
use crate::inherit::{Share, deal_out, has_material, is_stout, join_touching};
use crate::stock::{Region, Stock};
use crate::tolerance::{CONVEX_EXCESS, HULL_PLAY, TOUCHING};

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
        deal_out(&shares_left_whole(stock, cells, bounds), &mut chunks);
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
    let mut shares: Vec<Region> = near.filter_map(|region| region.shape.within(&sides)).map(Region::from).collect();
    shares.retain(|share| is_stout(&share.shape, chunk) && (is_alone || has_material(share, chunk)));
    if shares.is_empty()
        || volume <= (1.0 + CONVEX_EXCESS) * shares.iter().map(|share| share.shape.volume()).sum::<f64>()
    {
        return vec![hull.into()];
    }
    let parts: Vec<Part> =
        shares.iter().filter_map(|share| chunk.hull_of(&share.shape.corners)).map(Part::from).collect();
    if parts.is_empty() { vec![hull.into()] } else { parts }
}

/// A part that no shard came out of stays as it is, so hulls multiply only round each blow.
fn shares_left_whole<'a>(stock: &'a Stock, cells: &Cells, bounds: &[Vec<Aabb>]) -> Vec<Share<'a>> {
    let sides: Vec<Vec<HalfSpace>> = (0..cells.count()).map(|cell| cells.sides(cell)).collect();
    let (loose, whole) = sides.split_at(cells.loose);
    let mut shares = Vec::new();
    for (region, part) in stock.hulls.iter().zip(&stock.solid.parts) {
        let is_struck = loose.iter().zip(bounds).any(|(sides, chunks)| {
            chunks.iter().any(|chunk| chunk.overlaps(&region.bounds)) && region.shape.within(sides).is_some()
        });
        if is_struck {
            let left = whole.iter().filter_map(|sides| region.shape.within(sides));
            shares.extend(left.map(|shape| Share { region: Cow::Owned(shape.into()), part: None }));
        } else {
            shares.push(Share { region: Cow::Borrowed(region), part: Some(part.clone()) });
        }
    }
    shares
}
