//! A binary hierarchy of boxes over one mesh, whose leaves hold as many triangles as the widest lanes.
//!
//! A subtree is one run of nodes, its root first, and its triangles are one run of faces. So threads take subtrees as
//! plain slices, and restructuring swaps one run for another.

mod build;
mod cost;
mod grid;
mod refit;
mod restructure;

use std::ops::Range;
use std::sync::Arc;

pub use build::Builder;
use cost::Cost;
pub use cost::Overlaps;
pub use refit::Refit;
pub use restructure::Gauge;
use restructure::Wear;

use crate::bounds::{MovingBounds, Path};
use crate::cones::{Contour, DualCone};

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

/// What a search reads comes first.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Node {
    pub bounds: MovingBounds,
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
    /// Its triangles that were in culled patches when it was last looked at.
    pub culled_triangles: u32,
    pub cost: Cost,
    pub cones: DualCone,
    /// Found on demand, as `is_connected` is.
    pub contour: Option<Arc<Contour>>,
    pub is_connected: Option<bool>,
    wear: Wear,
    /// Whether it has changed since its last refit.
    is_stale: bool,
}

impl Node {
    fn new(builder: Builder, first: usize, count: usize) -> Self {
        let (first, count) = (first as u32, count as u32);
        Self {
            bounds: MovingBounds::EMPTY,
            first,
            count,
            second: 0,
            culled: false,
            restructured: false,
            marked: false,
            culled_triangles: 0,
            cost: Cost::default(),
            cones: DualCone::WIDE,
            contour: None,
            is_connected: None,
            wear: Wear::new(builder),
            is_stale: true,
        }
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
    /// Where each triangle is among `faces`, or empty until that is next needed.
    pub places: Vec<u32>,
}

impl Tree {
    /// A tree that is yet to be refitted.
    pub fn new(builder: Builder, triangles: &[[u32; 3]], paths: &[Path]) -> Self {
        let mut faces: Vec<Face> =
            triangles.iter().zip(0..).map(|(&corners, triangle)| Face { corners, triangle }).collect();
        let nodes = if faces.is_empty() { Vec::new() } else { builder.build(&mut faces, 0, paths) };
        Self { nodes, faces, places: Vec::new() }
    }

    /// Takes the new corners if they look like a tear: as many triangles, of which most are as they were.
    pub fn follow_tear(&mut self, triangles: &[[u32; 3]]) -> bool {
        let kept = || self.faces.iter().filter(|face| face.corners == triangles[face.triangle as usize]).count();
        let is_tear = triangles.len() == self.faces.len() && 2 * kept() > triangles.len();
        if is_tear {
            self.faces.iter_mut().for_each(|face| face.corners = triangles[face.triangle as usize]);
            self.nodes.iter_mut().for_each(|node| (node.contour, node.is_connected) = (None, None));
        }
        is_tear
    }

    /// The share of the triangles that are in marked leaves.
    pub fn marked_share(&self) -> f32 {
        let marked: u32 = self.nodes.iter().filter(|node| node.is_leaf() && node.marked).map(|node| node.count).sum();
        marked as f32 / self.faces.len().max(1) as f32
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
