//! A binary hierarchy of boxes over one mesh, whose leaves hold as many triangles as the widest lanes.
//!
//! A subtree is one run of nodes, its root first, and its triangles are one run of faces. So threads take subtrees as
//! plain slices, and restructuring swaps one run for another.

mod build;
mod grid;
mod refit;

use std::ops::Range;

pub use build::Builder;

use crate::bounds::{Bounds, Path};

/// The most triangles in a leaf.
pub const LEAF: usize = kerf_lanes::MAX_WIDTH;

/// Subtrees with fewer triangles are not worth handing to another thread.
pub const THREAD_GRAIN: usize = 2048;

/// A triangle, in the tree's order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Face {
    pub corners: [u32; 3],
    /// Its index in the mesh.
    pub triangle: u32,
}

#[derive(Clone, Debug)]
#[repr(C)]
pub struct Node {
    /// Round its triangles over the whole step.
    pub bounds: Bounds,
    /// Its first face.
    pub first: u32,
    /// How many faces it has.
    pub count: u32,
    /// How far on its second child is; the first comes next. Zero in a leaf.
    pub second: u32,
    /// Whether it is a highest patch that is known not to collide with itself.
    pub culled: bool,
    /// Whether it is the root of a subtree that was built in this step.
    pub restructured: bool,
    /// Whether it has a marked vertex.
    pub marked: bool,
}

impl Node {
    fn new(first: usize, count: usize) -> Self {
        let (first, count) = (first as u32, count as u32);
        Self { bounds: Bounds::EMPTY, first, count, second: 0, culled: false, restructured: false, marked: false }
    }

    #[inline(always)]
    pub fn is_leaf(&self) -> bool {
        self.second == 0
    }

    #[inline(always)]
    pub fn faces(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

/// A subtree's root, and the subtrees of its children, which are empty for a leaf.
pub fn split(subtree: &mut [Node]) -> (&mut Node, &mut [Node], &mut [Node]) {
    let (root, rest) = subtree.split_first_mut().expect("a subtree has a root");
    let (first, second) = rest.split_at_mut(root.second.saturating_sub(1) as usize);
    (root, first, second)
}

/// Runs both, in two threads if `triangles` makes that worth while.
pub fn fork<A: Send, B: Send>(triangles: usize, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    if triangles >= THREAD_GRAIN { rayon::join(a, b) } else { (a(), b()) }
}

/// It has no nodes if it has no faces.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub faces: Vec<Face>,
}

impl Tree {
    /// A tree that is yet to be refitted.
    pub fn new(builder: Builder, triangles: &[[u32; 3]], paths: &[Path]) -> Self {
        let mut faces: Vec<Face> =
            triangles.iter().zip(0..).map(|(&corners, triangle)| Face { corners, triangle }).collect();
        let nodes = if faces.is_empty() { Vec::new() } else { builder.build(&mut faces, 0, paths) };
        Self { nodes, faces }
    }

    /// Marks exactly the nodes that have a vertex of which `is_marked` holds.
    pub fn mark(&mut self, is_marked: impl Fn(u32) -> bool) {
        for index in (0..self.nodes.len()).rev() {
            let node = &self.nodes[index];
            self.nodes[index].marked = if node.is_leaf() {
                self.faces[node.faces()].iter().any(|face| face.corners.into_iter().any(&is_marked))
            } else {
                self.nodes[index + 1].marked || self.nodes[index + node.second as usize].marked
            };
        }
    }
}
