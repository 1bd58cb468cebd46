//! Walks two trees, or one against itself, down to the pairs of nodes whose boxes overlap.

use super::{MeshPair, Query, Search};
use crate::tree::Node;

/// A task for a thread is a pair of nodes with no more triangles than this in either.
pub const TASK_GRAIN: u32 = 512;

impl Search {
    /// Visits the highest near pairs under `nodes` that are leaves or within `grain`, and returns the number of box
    /// tests. A node paired with itself stands for the collisions within it.
    pub(super) fn descend(self, pair: &MeshPair, nodes: [u32; 2], grain: u32, visit: &mut impl FnMut([u32; 2])) -> u64 {
        let trees = pair.map(|(_, mesh)| &mesh.tree.nodes[..]);
        let mut descent = Descent {
            trees,
            query: self.query,
            cull: self.cull,
            marked_only: self.marked_only,
            grain,
            visit,
            box_tests: 0,
        };
        if pair[0].0 == pair[1].0 && nodes[0] == nodes[1] {
            descent.within(nodes[0]);
        } else {
            descent.between(nodes[0], nodes[1]);
        }
        descent.box_tests
    }
}

struct Descent<'a, V> {
    trees: [&'a [Node]; 2],
    query: Query,
    cull: bool,
    marked_only: bool,
    grain: u32,
    visit: V,
    box_tests: u64,
}

impl<V: FnMut([u32; 2])> Descent<'_, V> {
    fn within(&mut self, index: u32) {
        let node = &self.trees[0][index as usize];
        if (self.cull && node.culled) || (self.marked_only && !node.marked) {
            return;
        }
        if self.is_small(node) {
            return (self.visit)([index; 2]);
        }
        self.within(index + 1);
        self.between(index + 1, index + node.second);
        self.within(index + node.second);
    }

    #[inline(always)]
    fn between(&mut self, first: u32, second: u32) {
        let (a, b) = (&self.trees[0][first as usize], &self.trees[1][second as usize]);
        if self.marked_only && !a.marked && !b.marked {
            return;
        }
        self.box_tests += 1;
        if self.query.view(a.bounds).may_meet(self.query.view(b.bounds)) {
            self.open(first, second);
        }
    }

    /// Opens the larger of two nodes that overlap.
    fn open(&mut self, first: u32, second: u32) {
        let (a, b) = (&self.trees[0][first as usize], &self.trees[1][second as usize]);
        let girth = |node: &Node| node.bounds.end.size().element_sum();
        match (self.is_small(a), self.is_small(b)) {
            (true, true) => (self.visit)([first, second]),
            (a_is_small, b_is_small) if b_is_small || (!a_is_small && girth(a) >= girth(b)) => {
                self.between(first + 1, second);
                self.between(first + a.second, second);
            }
            _ => {
                self.between(first, second + 1);
                self.between(first, second + b.second);
            }
        }
    }

    #[inline(always)]
    fn is_small(&self, node: &Node) -> bool {
        node.is_leaf() || node.count <= self.grain
    }
}
