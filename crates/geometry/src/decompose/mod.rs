//! Approximate convex decomposition: a closed mesh as a few hulls that cover it and little else.
//!
//! Each connected part (`shells`) is cut by planes (`cut`, `piece`) until no piece's hull reaches far into the air
//! (`body`) and the hulls add little volume. Neighbours are then joined while that stays true (`merge`), and each hull
//! is given few edges from the outside (`wrap`), so that none of the mesh is left uncovered.
//!
//! Cutting the mesh itself by planes, and judging hulls by how they collide, follow CoACD (SIGGRAPH 2022).
//! Departures: no tree search, since `cut` prices planes without building hulls, and no caps on the pieces.
//! It runs on one thread. Limits: hollows shallower than `HULL_REACH` may be filled, and at `MAX_HULLS` it stops
//! wherever it has got to, still covering the mesh.

mod body;
mod cut;
mod envelope;
mod merge;
mod piece;
mod samples;
mod shells;
mod tree;
mod wrap;

use crate::tolerances::{HULL_EXCESS, MAX_HULLS, OVERCUT};
use crate::{Hull, HullError, TriangleMesh};
use body::Body;
use envelope::Envelope;
use piece::Piece;

/// Goes up whenever [`decompose`] gives other hulls for some mesh, so that stored ones are not used.
pub const DECOMPOSITION_VERSION: u32 = 2;

/// The share of a part's progress that cutting stands for. Merging and wrapping are the rest.
const CUTTING_SHARE: f32 = 0.7;

/// Hulls that together cover a closed mesh, which is wound outwards. They may overlap. `progress` rises from 0 to 1.
pub fn decompose(closed: &TriangleMesh, progress: &(dyn Fn(f32) + Sync)) -> Result<Vec<Hull>, HullError> {
    if let Some(index) = closed.positions.iter().position(|position| !position.is_finite()) {
        return Err(HullError::NotFinite(index));
    }
    progress(0.0);
    let (mut hulls, mut concave) = (Vec::new(), Vec::new());
    for mesh in shells::separate(closed) {
        let body = Body::new(&mesh);
        match Piece::whole(&mesh, &body) {
            Some(whole) if whole.reach > body.allowed_reach || body.excess([&whole.envelope]) > HULL_EXCESS => {
                concave.push((body, whole));
            }
            Some(whole) => hulls.extend(wrap::alone(&whole.envelope, &body)),
            None => hulls.extend(Hull::from_points(&mesh.positions).ok()),
        }
    }

    // The smallest go first, and leave the hulls that they do not need to the others.
    concave.sort_by(|(a, _), (b, _)| a.volume.total_cmp(&b.volume));
    let count = concave.len();
    for (index, (body, whole)) in concave.into_iter().enumerate() {
        let report = |share: f32| progress((index as f32 + share) / count as f32);
        let budget = (MAX_HULLS - hulls.len()) / (count - index);
        let envelopes = cut_up(whole, &body, budget, &|share| report(CUTTING_SHARE * share));
        let envelopes = merge::merge(envelopes, &body);
        report(0.5 * (1.0 + CUTTING_SHARE));
        hulls.extend(envelopes.iter().filter_map(|envelope| wrap::among_others(envelope, &body)));
    }
    if hulls.is_empty() {
        hulls.push(Hull::from_points(&closed.positions)?);
    }
    progress(1.0);
    Ok(hulls)
}

/// Cuts the worst piece again and again, into at most `budget` pieces.
fn cut_up(whole: Piece, body: &Body, budget: usize, progress: &dyn Fn(f32)) -> Vec<Envelope> {
    let (mut open, mut finished, mut done) = (vec![whole], Vec::new(), 0.0_f64);
    // A cut may only trim a piece, so the count of pieces alone would not bound the loop.
    for _ in 0..2 * budget {
        let worst_by = |measure: fn(&Piece) -> f64| {
            (0..open.len()).max_by(|&a, &b| measure(&open[a]).total_cmp(&measure(&open[b])))
        };
        let (Some(deepest), Some(most_concave)) = (worst_by(|piece| piece.reach), worst_by(|piece| piece.concavity))
        else {
            break;
        };
        // Each of these is 1 at its limit.
        let reach = open[deepest].reach / (OVERCUT * body.allowed_reach);
        let excess = body.excess(open.iter().map(|piece| &piece.envelope).chain(&finished)) / (OVERCUT * HULL_EXCESS);
        let spent = (open.len() + finished.len()) as f64 / budget as f64;
        if reach.max(excess) <= 1.0 || spent >= 1.0 {
            break;
        }
        done = done.max(spent).max(reach.max(excess).recip());
        progress(done as f32);

        let piece = open.swap_remove(if reach > 1.0 { deepest } else { most_concave });
        let plane = cut::best_plane(&piece, body).or_else(|| (reach > 1.0).then(|| cut::middle_plane(&piece)));
        match plane.map(|plane| piece.split(plane, body)) {
            Some(halves) if !halves.is_empty() => open.extend(halves),
            _ => finished.push(piece.envelope),
        }
    }
    finished.extend(open.into_iter().map(|piece| piece.envelope));
    finished
}
