//! Sorts a sawn mesh into its pieces. This visits every triangle, so it is done only when a solid may have come apart.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Aabb, DisjointSets, Shell, Solid, TriangleMesh};
use rayon::prelude::*;

use crate::chunk::Chunk;
use crate::facets::{Cut, Facet, Sorted};
use crate::fracture::Piece;
use crate::inherit::{Share, deal_out, join_touching};
use crate::stock::Stock;
use crate::tolerance::{OFFCUT_SHARE, SAWN_SLIVER, TOUCHING};

/// The pieces that are more than slivers, and their volume. A lone piece keeps the stock's origin.
pub fn of_solid(stock: &Stock, cut: &Cut, shares: &[Share], kerf: f64) -> (Vec<Piece>, f64) {
    let mut lumps: Vec<Vec<Chunk>> =
        cut.surfaces.iter().map(|surface| Chunk::all_of(&surface.facets, &cut.positions)).collect();
    lumps.iter_mut().for_each(|chunks| chunks.retain(|chunk| chunk.volume > SAWN_SLIVER * stock.volume));
    let lump_of: Vec<usize> = (0..).zip(&lumps).flat_map(|(lump, chunks)| vec![lump; chunks.len()]).collect();
    let mut chunks: Vec<Chunk> = lumps.into_iter().flatten().collect();
    deal_out(shares, &mut chunks);
    // Parts that faced each other across the slot are no longer stuck together.
    let mut chunks =
        join_touching(chunks, &lump_of, (TOUCHING * f64::from(stock.bounds.size().length())).min(0.25 * kerf));
    chunks.retain(|chunk| !chunk.parts.is_empty());
    if let [only] = chunks.as_mut_slice() {
        only.move_origin(Vec3::ZERO);
    }
    let volume = chunks.iter().map(|chunk| chunk.volume).sum();
    let piece = |chunk: Chunk| Piece {
        origin: chunk.origin,
        is_shard: chunk.volume < OFFCUT_SHARE * stock.volume,
        solid: Arc::new(chunk.into_solid(stock, cut)),
    };
    (chunks.into_par_iter().map(piece).collect(), volume)
}

/// The same for a shell, whose pieces all keep its origin. Its separate sheets go with what their boxes meet.
pub fn of_shell(stock: &Stock, shell: &Shell, cut: &Cut) -> Vec<Piece> {
    let sheets_of = |triangles: &mut dyn Iterator<Item = [u32; 3]>| {
        let mut sets = DisjointSets::new(cut.positions.len());
        triangles.for_each(|[a, b, c]| [b, c].into_iter().for_each(|other| sets.join(a as usize, other as usize)));
        sets
    };
    let facets: Vec<Facet> = cut.surfaces.iter().flat_map(|surface| surface.facets.iter().copied()).collect();
    let (mut before, mut after) =
        (sheets_of(&mut stock.triangles().iter().copied()), sheets_of(&mut facets.iter().map(|facet| facet.vertices)));

    // For each sheet that there is now: its root, the root of the sheet that it was part of, and its box.
    let mut sheets = BTreeMap::<usize, (usize, Aabb)>::new();
    for facet in &facets {
        let source = facet.origin.source(&cut.parts).map_or(0, |source| source.triangle as usize);
        let was = before.find(stock.triangles()[source][0] as usize);
        let (_, bounds) = sheets.entry(after.find(facet.vertices[0] as usize)).or_insert((was, Aabb::EMPTY));
        *bounds =
            bounds.union(&Aabb::from_points(facet.vertices.map(|vertex| cut.positions[vertex as usize].as_vec3())));
    }
    let reach = TOUCHING as f32 * stock.bounds.size().length();
    for (&root, (was, bounds)) in &sheets {
        let meets = |(_, (other_was, other)): &(&usize, &(usize, Aabb))| {
            other_was != was && other.expanded(reach).overlaps(bounds)
        };
        sheets.range(..root).find(meets).into_iter().for_each(|(&other, _)| after.join(root, other));
    }

    let mut rooted: Vec<(usize, Facet)> =
        facets.into_iter().map(|facet| (after.find(facet.vertices[0] as usize), facet)).collect();
    rooted.sort_by_key(|(root, _)| *root);
    let positions: Vec<Vec3> = cut.positions.iter().map(|position| position.as_vec3()).collect();
    let piece = |facets: &[(usize, Facet)]| {
        let sorted =
            Sorted::new(facets.iter().map(|own| own.1), &cut.parts, &stock.solid.appearance, stock.triangles().len());
        let mesh = TriangleMesh { positions: positions.clone(), triangles: sorted.outer };
        let mut solid = Solid::shell(&mesh, shell.mass_per_area)?;
        solid.appearance = sorted.looks.remapped(&mesh.welded_sources());
        let own = solid.shell.as_mut().filter(|own| f64::from(own.area / shell.area) > SAWN_SLIVER)?;
        own.outline.clone_from(&shell.outline);
        Some(Piece { solid: Arc::new(solid), origin: Vec3::ZERO, is_shard: false })
    };
    rooted.chunk_by(|a, b| a.0 == b.0).filter_map(piece).collect()
}
