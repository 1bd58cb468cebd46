//! Brings a tree up to date with its vertices in one pass from the leaves up: boxes, cones, cost and wear.

use glam::{Vec2, Vec3A};
use kerf_lanes::Simd;

use super::cost::{Cost, Overlaps};
use super::restructure::{Gauge, overlap_share};
use super::{Face, Node, Tree, fork, split};
use crate::bounds::{MovingBounds, Path};
use crate::cones::DualCone;

/// What a refit computes besides boxes.
#[derive(Clone, Copy)]
pub struct Refit<'a> {
    pub paths: &'a [Path],
    /// Cones are computed if these are given.
    pub neighbors: Option<&'a [[u32; 3]]>,
    /// Whether the last cones and culled patches stay, for the overlays, through a query that has no use for them.
    pub keeps_cones: bool,
    pub gauge: Gauge,
    /// Of the query, for the cost.
    pub margin: f32,
    pub simd: Simd,
}

impl Tree {
    pub fn refit(&mut self, refit: &Refit) {
        refit.subtree(&mut self.nodes, &self.faces, false);
    }

    /// Refits only what restructuring has changed.
    pub fn refit_stale(&mut self, refit: &Refit) {
        refit.subtree(&mut self.nodes, &self.faces, true);
    }
}

impl Refit<'_> {
    fn subtree(&self, subtree: &mut [Node], faces: &[Face], only_stale: bool) {
        let (node, first, second) = split(subtree);
        if !std::mem::take(&mut node.is_stale) && only_stale {
            return;
        }
        if !self.keeps_cones {
            (node.culled, node.cones) = (false, DualCone::WIDE);
            node.culled_triangles = if self.neighbors.is_some() { node.culled_triangles } else { 0 };
        }
        if node.is_leaf() {
            self.leaf(node, &faces[node.faces()]);
        } else {
            fork(
                node.count as usize,
                || self.subtree(first, faces, only_stale),
                || self.subtree(second, faces, only_stale),
            );
            self.branch(node, &first[0], &second[0]);
        }
    }

    fn leaf(&self, node: &mut Node, faces: &[Face]) {
        let (mut bounds, mut triangle_sizes) = (MovingBounds::EMPTY, Vec3A::ZERO);
        for face in faces {
            let triangle = MovingBounds::triangle(self.paths, face.corners);
            (bounds, triangle_sizes) = (bounds.union(triangle), triangle_sizes + triangle.end.size());
        }
        node.bounds = bounds;
        if let Some(neighbors) = self.neighbors {
            node.cones = DualCone::of_leaf(faces, self.paths, neighbors, self.simd);
        }
        node.cost = Cost { triangle_sizes, node_sizes: bounds.end.size(), nodes: 1, ..Cost::default() };
        match self.gauge {
            Gauge::SelfTests => {
                let tests = Overlaps::within_leaf(node, self.margin).tests();
                (node.cost.tests, node.cost.tests_after_culling) = (tests, tests);
            }
            Gauge::Area => node.wear.measure(Vec2::new(bounds.end.area(), 0.0), None),
            Gauge::None | Gauge::SiblingOverlap => {}
        }
    }

    fn branch(&self, node: &mut Node, first: &Node, second: &Node) {
        node.bounds = first.bounds.union(second.bounds);
        if self.neighbors.is_some() {
            node.cones = first.cones.merged(&second.cones);
        }
        let (a, b, children) = (&first.cost, &second.cost, Some([&first.wear, &second.wear]));
        let triangle_sizes = a.triangle_sizes + b.triangle_sizes;
        let node_sizes = a.node_sizes + b.node_sizes + node.bounds.end.size();
        node.cost = Cost { triangle_sizes, node_sizes, nodes: a.nodes + b.nodes + 1, ..Cost::default() };
        match self.gauge {
            Gauge::SelfTests => {
                let overlaps = Overlaps::between(first, second, self.margin);
                node.cost.tests = a.tests + b.tests + overlaps.tests();
                if !node.cones.culls() {
                    node.cost.tests_after_culling = a.tests_after_culling + b.tests_after_culling + overlaps.tests();
                }
                let bare = if self.margin == 0.0 { overlaps } else { Overlaps::between(first, second, 0.0) };
                node.wear.measure(Vec2::new(bare.node_pairs, bare.triangle_pairs), children);
            }
            Gauge::Area => node.wear.measure(Vec2::ZERO, children),
            Gauge::SiblingOverlap => node.wear.measure(Vec2::new(overlap_share(first, second), 0.0), None),
            Gauge::None => {}
        }
    }
}
