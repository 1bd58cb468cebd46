//! Brings a tree up to date with its vertices, from the leaves up.

use super::{Face, Node, Tree, fork, split};
use crate::bounds::{Bounds, Path};

impl Tree {
    pub fn refit(&mut self, paths: &[Path]) {
        if !self.nodes.is_empty() {
            refit(&mut self.nodes, &self.faces, paths);
        }
    }
}

fn refit(subtree: &mut [Node], faces: &[Face], paths: &[Path]) {
    let (node, first, second) = split(subtree);
    if node.is_leaf() {
        let boxes = faces[node.faces()].iter().map(|face| Bounds::swept(paths, face.corners));
        node.bounds = boxes.fold(Bounds::EMPTY, Bounds::union);
    } else {
        fork(node.count as usize, || refit(first, faces, paths), || refit(second, faces, paths));
        node.bounds = first[0].bounds.union(second[0].bounds);
    }
}
