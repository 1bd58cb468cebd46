//! Marks the highest patches of a tree that need not be searched.
//!
//! A node's contour and connectedness are found when it is first asked, and go with the node. So a change of topology
//! pays only for the few nodes that the next search reaches.

use std::sync::Arc;

use kerf_lanes::Simd;

use super::Contour;
use super::patch::{Patches, Rim};
use crate::bounds::Path;
use crate::tree::{Node, Tree, fork, split};
use crate::{Culling, Method, Settings};

/// What a patch must pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// Both cones, and the check of its contour.
    Conservative,
    /// Both cones, and being in one piece.
    Approximate,
    /// The normal cone, and the check of its contour.
    ContourTest,
}

impl Criterion {
    pub fn of(settings: &Settings) -> Option<Self> {
        match (settings.method, settings.culling) {
            (Method::ContourTest, _) => Some(Self::ContourTest),
            (Method::SpatialHash, _) | (_, Culling::Off) => None,
            (_, Culling::Conservative) => Some(Self::Conservative),
            (_, Culling::Approximate) => Some(Self::Approximate),
        }
    }
}

impl Tree {
    /// Needs the cones. Returns the number of triangles in culled patches.
    pub fn cull(&mut self, criterion: Criterion, paths: &[Path], neighbors: &[[u32; 3]], simd: Simd) -> u32 {
        self.find_places();
        let patches = Patches { faces: &self.faces, neighbors, places: &self.places };
        Culler { criterion, patches, paths, simd }.cull(&mut self.nodes)
    }

    /// Traces the contour of every node, from the leaves up, as the contour test does beforehand.
    pub fn store_contours(&mut self, neighbors: &[[u32; 3]]) {
        self.find_places();
        store_contours(&mut self.nodes, &Patches { faces: &self.faces, neighbors, places: &self.places });
    }

    fn find_places(&mut self) {
        if self.places.is_empty() {
            self.places.resize(self.faces.len(), 0);
            self.faces.iter().zip(0..).for_each(|(face, place)| self.places[face.triangle as usize] = place);
        }
    }
}

struct Culler<'a> {
    criterion: Criterion,
    patches: Patches<'a>,
    paths: &'a [Path],
    simd: Simd,
}

impl Culler<'_> {
    fn cull(&self, subtree: &mut [Node]) -> u32 {
        let (node, first, second) = split(subtree);
        node.culled = self.passes(node);
        node.culled_triangles = if node.culled || node.is_leaf() {
            if node.culled { node.count } else { 0 }
        } else {
            let (first, second) = fork(node.count as usize, || self.cull(first), || self.cull(second));
            first + second
        };
        node.culled_triangles
    }

    fn passes(&self, node: &mut Node) -> bool {
        let patch = node.faces();
        if self.criterion == Criterion::Approximate {
            return node.cones.culls() && *node.is_connected.get_or_insert_with(|| self.patches.is_connected(patch));
        }
        let is_flat =
            if self.criterion == Criterion::ContourTest { node.cones.normals.is_narrow() } else { node.cones.culls() };
        let trace = || Arc::new(Contour::trace(&mut self.patches.rims(patch.clone()), patch.len()));
        // A leaf is searched in less time than its contour is checked.
        is_flat
            && !node.is_leaf()
            && node.contour.get_or_insert_with(trace).stays_simple(self.paths, node.cones.normals.axis, self.simd)
    }
}

fn store_contours(subtree: &mut [Node], patches: &Patches) -> Vec<Rim> {
    let (node, first, second) = split(subtree);
    let patch = node.faces();
    if node.is_leaf() {
        return patches.rims(patch);
    }
    let (mut rims, more) = fork(patch.len(), || store_contours(first, patches), || store_contours(second, patches));
    rims.extend(more);
    rims.retain(|rim| !patch.contains(&rim.beyond));
    node.contour = Some(Arc::new(Contour::trace(&mut rims, patch.len())));
    rims
}
