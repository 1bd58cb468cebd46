//! Fracture round a point of impact, after Müller, Chentanez and Kim, "Real Time Dynamic Fracture with Volumetric
//! Approximate Convex Decompositions": a pattern of convex cells is laid over the solid, and what is out of the blow's
//! reach stays in one piece. Departures: the pattern is drawn anew for each blow, to fit the solid, and the mesh is cut
//! by itself, apart from the hulls.

mod hulls;
mod pattern;
mod samples;

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Random, Solid};
use rayon::prelude::*;

use crate::chunk::Chunk;
use crate::facets::Cut;
use crate::stock::Stock;
use crate::tolerance::{ATTEMPTS, CRATER_BLOCKS, DUST_SHARE, SLIVER_GIRTH, SLIVER_VOLUME};
pub use crate::voronoi::Cells;

/// The shape of the shards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    /// Blocks, as of stone.
    Cells,
    /// Wedges between spokes and rings, as of a pane of glass.
    Radial,
    /// Long pieces, as of wood.
    Splinters {
        /// Of unit length.
        grain: Vec3,
    },
}

/// What breaks a solid.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    /// In or on the solid. Shards are smallest here.
    pub point: Vec3,
    /// Which way it goes, or zero. A hole through a wall widens that way, so that its shards can leave.
    pub direction: Vec3,
    /// About how many loose pieces it makes. At least half as many come out.
    pub pieces: usize,
    /// How far from `point` the solid breaks, in metres. What is further stays whole.
    pub radius: f32,
    /// The shape of the shards.
    pub pattern: Pattern,
    /// Where its random choices start from.
    pub seed: u64,
}

/// One of the solids that a fracture leaves.
#[derive(Clone, Debug)]
pub struct Piece {
    /// About an origin of its own, with the parent's axes.
    pub solid: Arc<Solid>,
    /// Where that origin is in the parent's frame.
    pub origin: Vec3,
    /// Whether it is a shard, and not what the blow left whole.
    pub is_shard: bool,
}

/// A sliver that was too small to keep.
#[derive(Clone, Copy, Debug)]
pub struct Dust {
    /// In m³.
    pub volume: f64,
    /// The middle of its box.
    pub position: Vec3,
}

/// What a solid broke into.
#[derive(Clone, Debug)]
pub struct Fragments {
    /// At least two.
    pub pieces: Vec<Piece>,
    /// With the pieces, it adds up to the parent.
    pub dust: Vec<Dust>,
    /// What the solid was first cut along.
    pub cells: Cells,
}

/// Breaks a closed solid that has convex parts. `None` if the blow misses it, or it is too thin to have an inside.
pub fn fracture(solid: &Arc<Solid>, blow: &Blow) -> Option<Fragments> {
    let stock = Stock::new(solid);
    let is_wood = matches!(blow.pattern, Pattern::Splinters { .. });
    if !is_wood || blow.pieces <= CRATER_BLOCKS || f64::from(blow.radius) >= stock.farthest_from(blow.point.into()) {
        return cut_up(&stock, blow);
    }
    let blocks = cut_up(&stock, &Blow { pieces: CRATER_BLOCKS, ..*blow })?;
    let pieces = blow.pieces.div_ceil(blocks.pieces.iter().filter(|block| block.is_shard).count().max(1));
    let splintered = blocks.pieces.into_par_iter().enumerate().map(|(index, block)| {
        let (point, seed) =
            (block.solid.nearest_point(blow.point - block.origin), blow.seed.wrapping_add(1 + index as u64));
        let blow = Blow { point, pieces, radius: f32::INFINITY, seed, ..*blow };
        match (block.is_shard && pieces >= 2).then(|| fracture(&block.solid, &blow)).flatten() {
            Some(mut splinters) => {
                splinters.pieces.iter_mut().for_each(|piece| piece.origin += block.origin);
                splinters.dust.iter_mut().for_each(|dust| dust.position += block.origin);
                (splinters.pieces, splinters.dust)
            }
            None => (vec![block], Vec::new()),
        }
    });
    let (pieces, dust): (Vec<_>, Vec<_>) = splintered.unzip();
    Some(Fragments { pieces: pieces.concat(), dust: [blocks.dust, dust.concat()].concat(), cells: blocks.cells })
}

fn cut_up(stock: &Stock, blow: &Blow) -> Option<Fragments> {
    let (mut random, mut sites) = (Random::new(blow.seed), blow.pieces.max(2));
    let mut best: Option<Fragments> = None;
    for _ in 0..if stock.volume > 0.0 { ATTEMPTS } else { 0 } {
        let Some(cells) = pattern::cells(stock, blow, sites, &mut random) else { continue };
        let Some(cut) = cells.cut(stock) else { continue };
        let fragments = gather(stock, cells, &cut);
        let count = fragments.pieces.len();
        if count >= 2 && 2 * count >= blow.pieces {
            return Some(fragments);
        }
        if count > best.as_ref().map_or(1, |best| best.pieces.len()) {
            best = Some(fragments);
        }
        sites += sites / 2;
    }
    best
}

fn gather(stock: &Stock, cells: Cells, cut: &Cut) -> Fragments {
    let in_each: Vec<_> =
        cut.surfaces.par_iter().map(|surface| Chunk::all_of(&surface.facets, &cut.positions)).collect();
    // For each group, the chunks of each lump.
    let mut groups: Vec<Vec<Vec<Chunk>>> = (0..=cells.loose).map(|_| Vec::new()).collect();
    cut.surfaces.iter().zip(in_each).for_each(|(surface, chunks)| groups[surface.group].push(chunks));
    let mean = mean_volume(&groups[..cells.loose]);
    let mut dust = sweep_slivers(stock, &mut groups, mean);

    let bounds: Vec<Vec<_>> =
        groups.iter().map(|lumps| lumps.iter().flatten().map(|chunk| chunk.bounds).collect()).collect();
    let finished = groups.into_par_iter().enumerate().with_max_len(1).map(|(group, lumps)| {
        let (fitted, flat): (Vec<_>, Vec<_>) =
            hulls::fit(stock, &cells, &bounds, group, lumps).into_iter().partition(|chunk| !chunk.parts.is_empty());
        let piece = |chunk: Chunk| Piece {
            origin: chunk.origin,
            is_shard: group < cells.loose || chunk.volume < mean,
            solid: Arc::new(chunk.into_solid(stock, cut)),
        };
        (fitted.into_iter().map(piece).collect::<Vec<_>>(), flat)
    });
    let (pieces, flat): (Vec<_>, Vec<_>) = finished.unzip();
    dust.extend(flat.iter().flatten().map(Dust::from));
    Fragments { pieces: pieces.into_iter().flatten().collect(), dust, cells }
}

impl From<&Chunk> for Dust {
    fn from(chunk: &Chunk) -> Self {
        Self { volume: chunk.volume, position: chunk.origin }
    }
}

/// Of the cells that have anything in them.
fn mean_volume(groups: &[Vec<Vec<Chunk>>]) -> f64 {
    let volume: f64 = groups.iter().flatten().flatten().map(|chunk| chunk.volume).sum();
    volume / groups.iter().filter(|lumps| !lumps.is_empty()).count().max(1) as f64
}

/// Takes out the slivers, smallest first, for as long as they stay within their share of the parent.
fn sweep_slivers(stock: &Stock, groups: &mut [Vec<Vec<Chunk>>], mean: f64) -> Vec<Dust> {
    let least_girth = SLIVER_GIRTH * f64::from(stock.solid.girth()).min(libm::cbrt(mean));
    let is_sliver = |chunk: &Chunk| chunk.volume <= SLIVER_VOLUME * mean || chunk.girth < least_girth;

    let slivers = groups.iter().flatten().flatten().filter(|chunk| is_sliver(chunk));
    let mut volumes: Vec<f64> = slivers.map(|chunk| chunk.volume).collect();
    volumes.sort_by(f64::total_cmp);
    let mut allowed = DUST_SHARE * stock.volume;
    let past_share = |volume: &f64| {
        allowed -= volume.max(0.0);
        allowed < 0.0
    };
    let least_kept = volumes.into_iter().find(past_share).unwrap_or(f64::INFINITY);

    let mut dust = Vec::new();
    for chunks in groups.iter_mut().flatten() {
        let swept = chunks.extract_if(.., |chunk| is_sliver(chunk) && chunk.volume < least_kept);
        dust.extend(swept.map(|chunk| Dust::from(&chunk)));
    }
    dust
}
