//! Sorts a sawn mesh into its pieces. For one lump, that follows from which sheets the patch joins. A compound, a shell,
//! and a hollow solid that comes apart take a visit to every triangle.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use kerf_geometry::{Aabb, DisjointSets, MassProperties, Shell, Solid, TriangleMesh};
use rayon::prelude::*;

use super::bite::Bite;
use super::fixed::Closure;
use super::open_cut::OpenCut;
use super::prism::Prism;
use super::subtract::Patch;
use crate::chunk::Chunk;
use crate::facets::{Cut, Facet, Sorted};
use crate::fracture::Piece;
use crate::inherit::{Share, deal_out, join_touching};
use crate::stock::Stock;
use crate::tolerance::{LEAST_CAVITY, OFFCUT_SHARE, SAWN_SLIVER, TOUCHING};

/// What is left of a solid once a slot is out of it.
pub struct Remains {
    /// Those that are more than slivers. A lone piece keeps the solid's origin.
    pub pieces: Vec<Piece>,
    /// Their volume, or for a shell, their area.
    pub amount: f64,
    /// For a lone piece.
    pub open_cut: Option<OpenCut>,
}

impl Remains {
    pub fn of(bite: &Bite, patch: &Patch, prism: &Prism) -> Self {
        let (solid, positions) = (bite.solid(), bite.positions(&patch.points));
        let every_facet = || patch.facets.concat();
        let ((pieces, amount), facets, hulls) = if let Some(shell) = &solid.shell {
            let pieces = of_shell(bite.stock(), shell, &bite.whole_cut(patch));
            let shells = pieces.iter().filter_map(|piece| piece.solid.shell.as_ref());
            let area = shells.map(|own| f64::from(own.area)).sum();
            ((pieces, area), every_facet(), Vec::new())
        } else {
            let (meshes, shares) =
                rayon::join(|| meshes_of_lump(bite, patch, &positions), || bite.hulls.shares(&solid.parts, prism));
            let hulls = shares.iter().filter_map(|(share, role)| Some(((*role)?, share.part.clone()?))).collect();
            let shares: Vec<Share> = shares.into_iter().map(|(share, _)| share).collect();
            match meshes {
                Some(mut meshes) => {
                    let facets = meshes.solids.first_mut().map(|own| std::mem::take(&mut own.facets));
                    (of_meshes(meshes, shares, bite), facets.unwrap_or_default(), hulls)
                }
                None => {
                    let cut = bite.whole_cut(patch);
                    (of_solid(bite.stock(), &cut, &shares, 2.0 * bite.half_width), every_facet(), hulls)
                }
            }
        };
        let open_cut = match &pieces[..] {
            [only] => Some(OpenCut::new(bite, patch, (&facets, &positions), hulls, &only.solid)),
            _ => None,
        };
        Self { pieces, amount, open_cut }
    }
}

/// The pieces of one lump, before they have hulls.
struct Meshes {
    solids: Vec<Bare>,
    /// Whether there is one, and no sliver has come off it.
    is_whole: bool,
}

struct Bare {
    solid: Solid,
    volume: f64,
    /// Its share of the patch's.
    facets: Vec<Facet>,
}

/// `None` if there are several lumps, or cavities to share among several pieces.
fn meshes_of_lump(bite: &Bite, patch: &Patch, positions: &[DVec3]) -> Option<Meshes> {
    let ([facets], interior) = (patch.facets.as_slice(), bite.interior()) else { return None };
    let mut closures = interior.fixed.closures(facets.iter().copied(), positions);
    let outer = closures.iter().filter(|own| own.moments.volume > -LEAST_CAVITY * interior.volume).count();
    if outer == 1 {
        closures = closures.into_iter().reduce(Closure::absorb).into_iter().collect();
    } else if outer < closures.len() {
        return None;
    }
    closures.retain(|own| own.moments.volume > SAWN_SLIVER * interior.volume);
    let bare = |closure: Closure| {
        let (surface, appearance) = interior.fixed.mesh_of(&closure, positions, &patch.parts, bite.solid());
        let mass = closure.moments.mass_properties();
        let solid = Solid { parts: Vec::new(), surface, appearance, mass, shell: None };
        Bare { solid, volume: closure.moments.volume, facets: closure.facets }
    };
    Some(Meshes { is_whole: outer == 1 && closures.len() == 1, solids: closures.into_par_iter().map(bare).collect() })
}

/// Gives them their hulls.
fn of_meshes(Meshes { mut solids, is_whole }: Meshes, shares: Vec<Share>, bite: &Bite) -> (Vec<Piece>, f64) {
    if let Some(Bare { solid, volume, .. }) = solids.pop_if(|_| is_whole && !shares.is_empty()) {
        let solid = Solid { parts: shares.into_iter().filter_map(|share| share.part).collect(), ..solid };
        return (vec![Piece { solid: Arc::new(solid), origin: Vec3::ZERO, is_shard: false }], volume);
    }
    let chunk =
        |own: &mut Bare| Chunk::of_mesh(std::mem::take(&mut own.solid.surface), own.volume, bite.frame.axes.z_axis);
    let mut chunks: Vec<Chunk> = solids.par_iter_mut().map(chunk).collect();
    deal_out(&shares, &mut chunks);
    let mut kept: Vec<(Chunk, Bare)> = chunks.into_iter().zip(solids).filter(|own| !own.0.parts.is_empty()).collect();
    if let [(only, _)] = kept.as_mut_slice() {
        only.move_origin(Vec3::ZERO);
    }
    let volume = kept.iter().map(|(chunk, _)| chunk.volume).sum();
    let piece = |(chunk, Bare { solid, volume, .. }): (Chunk, Bare)| {
        let (origin, (surface, parts)) = (chunk.origin, chunk.into_mesh());
        let mass = MassProperties { center: solid.mass.center - origin, ..solid.mass };
        Piece {
            solid: Arc::new(Solid { parts, surface, mass, ..solid }),
            origin,
            is_shard: volume < OFFCUT_SHARE * bite.interior().volume,
        }
    };
    (kept.into_par_iter().map(piece).collect(), volume)
}

/// The pieces of any solid, and their volume.
fn of_solid(stock: &Stock, cut: &Cut, shares: &[Share], kerf: f64) -> (Vec<Piece>, f64) {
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
fn of_shell(stock: &Stock, shell: &Shell, cut: &Cut) -> Vec<Piece> {
    let sheets_of = |triangles: &mut dyn Iterator<Item = [u32; 3]>| {
        let mut sets = DisjointSets::new(cut.positions.len());
        triangles.for_each(|corners| sets.join_corners(corners));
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
