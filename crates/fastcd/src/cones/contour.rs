//! A patch's contour, as closed loops of vertices.

use std::ops::Range;

use super::patch::Rim;

/// A compact patch of n triangles has about 4√n edges round it. One with this many times √n is in shreds, and checking
/// its contour, which is quadratic, would cost more than searching it.
const RAGGED: usize = 24;

/// It has no loops if it could never pass the check.
#[derive(Debug, Default)]
pub struct Contour {
    /// Loop after loop, each with the patch on its left.
    pub vertices: Vec<u32>,
    pub loops: Vec<Range<usize>>,
}

impl Contour {
    pub(super) fn trace(rims: &mut [Rim], triangles: usize) -> Self {
        if rims.len() > RAGGED * triangles.isqrt() {
            return Self::default();
        }
        rims.sort_unstable_by_key(|rim| rim.from);
        // A contour that passes through a vertex twice is not simple.
        if rims.windows(2).any(|pair| pair[0].from == pair[1].from) {
            return Self::default();
        }
        let mut contour = Self { vertices: Vec::with_capacity(rims.len()), loops: Vec::new() };
        let mut is_traced = vec![false; rims.len()];
        for mut index in 0..rims.len() {
            let start = contour.vertices.len();
            while !std::mem::replace(&mut is_traced[index], true) {
                contour.vertices.push(rims[index].from);
                let next = rims.binary_search_by_key(&rims[index].to, |rim| rim.from);
                index = next.expect("as many edges of a contour leave a vertex as reach it");
            }
            contour.loops.extend(Some(start..contour.vertices.len()).filter(|found| !found.is_empty()));
        }
        // A hole of three edges could turn over unseen, since each is a neighbour of both others.
        if contour.loops.len() > 1 && contour.loops.iter().any(|found| found.len() < 4) {
            Self::default()
        } else {
            contour
        }
    }
}
