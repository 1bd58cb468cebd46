//! Finds where an open surface is folded back over its own outside, as the cuff of a boot is.
//!
//! Modellers wind a cuff against the rest so that it shows, and to turn it would make it a part of negative volume. The
//! generalised winding number, which is the solid angle that a surface fills, tells it from a slip: on a surface that faces
//! out of its solid it is about ½, and on one that faces in, about −½.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::DVec3;

use super::surface::Surface;
use crate::tolerances::{CLEAR_WINDING, CUFF_SAMPLES, CUFF_SHARE};

/// Makes each cuff a surface of its own, wound as in the file, and gives their number. `patches` is a stretch that has
/// been wound alike, in the connected sets of faces that the file winds alike.
pub fn detach(surface: &mut Surface, patches: &[Vec<usize>]) -> usize {
    let area = |faces: &[usize]| faces.iter().map(|&face| surface.area(face)).sum::<f64>();
    let stretch = patches.concat();
    let least_area = CUFF_SHARE * area(&stretch);
    let mut cuffs: Vec<&Vec<usize>> =
        patches.iter().filter(|patch| surface.faces[patch[0]].is_turned && area(patch) >= least_area).collect();
    if cuffs.is_empty() {
        return 0;
    }
    let unturned: Vec<usize> = stretch.iter().copied().filter(|&face| !surface.faces[face].is_turned).collect();
    let usual = mean_winding(surface, &stretch, &unturned);
    let is_reversed = |patch: &[usize]| mean_winding(surface, &stretch, patch) * usual.signum() < -CLEAR_WINDING;
    cuffs.retain(|patch| usual.abs() > CLEAR_WINDING && is_reversed(patch));

    for cuff in &cuffs {
        let mut copies = BTreeMap::new();
        for &face in *cuff {
            let vertices = surface.faces[face].vertices;
            let copy_of = |vertex: u32| {
                *copies.entry(vertex).or_insert_with(|| surface.add_vertex(surface.positions[vertex as usize]))
            };
            let copied = vertices.map(copy_of);
            surface.faces[face].vertices = copied;
            surface.faces[face].turn();
        }
    }
    cuffs.len()
}

/// Of the faces `of`, in the middles of some of the faces `on`.
fn mean_winding(surface: &Surface, of: &[usize], on: &[usize]) -> f64 {
    let winding_on = |&sample: &usize| {
        let middle = surface.corners(sample).iter().sum::<DVec3>() / 3.0;
        let half_angle = |&face: &usize| {
            let [a, b, c] = surface.corners(face).map(|corner| (corner - middle).normalize_or_zero());
            libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        of.iter().filter(|&&face| face != sample).map(half_angle).sum::<f64>() / TAU
    };
    let samples = on.iter().step_by(on.len().div_ceil(CUFF_SAMPLES).max(1));
    samples.clone().map(winding_on).sum::<f64>() / samples.len() as f64
}
