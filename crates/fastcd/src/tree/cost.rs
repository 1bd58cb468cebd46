//! The cost metric: how many tests the search for self-collisions under a node is expected to make.
//!
//! The recurrence is the paper's: nothing if the node's cones cull it, and otherwise the costs of its two children plus
//! the tests between them. That last term is a reconstruction. It supposes that each child's nodes, and its triangles,
//! have the mean size and are spread evenly through its box, and counts the pairs that would then overlap.

use glam::Vec3A;

use super::Node;
use crate::bounds::Bounds;

/// Tests for each pair of nodes and of triangles that the model expects. `kerf bench cloth-on-ball` sets their scale.
const TESTS_PER_NODE_PAIR: f32 = 0.9;
const TESTS_PER_TRIANGLE_PAIR: f32 = 0.45;

/// Sums over a subtree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Of the sizes of the triangles' boxes.
    pub triangle_sizes: Vec3A,
    /// Of the sizes of the nodes' boxes.
    pub node_sizes: Vec3A,
    pub nodes: u32,
    /// Expected of a search that culls nothing.
    pub tests: f32,
    /// Expected of one that does.
    pub tests_after_culling: f32,
}

/// What is expected to overlap at the end of the step.
#[derive(Clone, Copy)]
pub struct Overlaps {
    /// These depend on the tree's shape.
    pub node_pairs: f32,
    /// These do not.
    pub triangle_pairs: f32,
}

impl Overlaps {
    pub fn between(a: &Node, b: &Node, margin: f32) -> Self {
        let nodes = |node: &Node| (node.bounds.end, node.cost.node_sizes, node.cost.nodes as f32);
        Self { node_pairs: expected_pairs(nodes(a), nodes(b), margin), triangle_pairs: triangle_pairs(a, b, margin) }
    }

    pub fn within_leaf(leaf: &Node, margin: f32) -> Self {
        Self { node_pairs: 0.0, triangle_pairs: 0.5 * triangle_pairs(leaf, leaf, margin) }
    }

    pub fn tests(self) -> f32 {
        TESTS_PER_NODE_PAIR * self.node_pairs + TESTS_PER_TRIANGLE_PAIR * self.triangle_pairs
    }
}

#[inline]
fn triangle_pairs(a: &Node, b: &Node, margin: f32) -> f32 {
    let triangles = |node: &Node| (node.bounds.end, node.cost.triangle_sizes, node.count as f32);
    expected_pairs(triangles(a), triangles(b), margin)
}

/// Each set of boxes is given as the box round them, the sum of their sizes, and their number. All grow by `margin`.
#[inline]
fn expected_pairs(a: (Bounds, Vec3A, f32), b: (Bounds, Vec3A, f32), margin: f32) -> f32 {
    let (a_size, b_size) = (a.1 / a.2, b.1 / b.2);
    // On each axis, two boxes overlap if their centres are within `reach`. Flat boxes get some depth, to divide by.
    let reach = 0.5 * (a_size + b_size) + 2.0 * margin;
    let reach = reach + 0.01 * reach.max_element();
    let spread = |bounds: Bounds, size: Vec3A| (0.5 * (bounds.size() - size)).max(0.1 * reach);
    let (a_spread, b_spread) = (spread(a.0, a_size), spread(b.0, b_size));
    // The difference of two even spreads has a trapezium for its density, and four parabolas for its distribution.
    let (outer, inner) = (a_spread + b_spread, a_spread - b_spread);
    let parabola = |x: Vec3A| x.max(Vec3A::ZERO) * x.max(Vec3A::ZERO);
    let below = |x: Vec3A| {
        let x = x.min(outer);
        parabola(x + outer) - parabola(x + inner) - parabola(x - inner)
    };
    let apart = (a.0.center() - b.0.center()).abs();
    let chance = (below(reach - apart) - below(-reach - apart)) / (8.0 * a_spread * b_spread);
    // `max` also turns NaN, from boxes of no size, into zero.
    (a.2 * b.2 * chance.min(Vec3A::ONE).element_product()).max(0.0)
}
