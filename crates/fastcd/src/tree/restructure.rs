//! Selective restructuring: the highest subtrees whose wear has paid for it are built again.
//!
//! A subtree's wear is the part of its cost that the tree's shape decides, against what that was when it was built.
//! Growth that the pairs of triangles share is left out: those surfaces have really come together, and a rebuild would
//! only mix their layers and spoil the culling. Each search adds the rest to the subtree's waste, in pairs of leaves, and
//! the subtree is rebuilt once its waste equals the price. So rebuilding never takes much longer than the work that it
//! is meant to save.

use glam::{Vec2, Vec3A};
use rayon::prelude::*;

use super::{Builder, Node, Tree};
use crate::bounds::{Bounds, Path};

/// The time of a careful build for each triangle and level, in pairs of leaves.
const PRICE: f32 = 0.02;

/// The time to put rebuilt subtrees in their places, for each node of the whole tree, in pairs of leaves.
const SPLICE_PRICE: f32 = 0.1;

/// A subtree with more of its triangles than this in culled patches follows its surface. Boxes know nothing of that, so
/// a rebuild would mix the layers of a fold, and cull less.
const COHERENT_SHARE: f32 = 0.25;

/// Cost may grow by this factor for free: it rises and falls this much as a surface turns or speeds up.
const TOLERATED_GROWTH: f32 = 1.5;

/// A careful build costs about this share of what a fast one does, so a fast one is wasteful from the start.
const CAREFUL_SHARE: f32 = 0.98;

/// One update rebuilds at most this share of a mesh, or `LEAST_BUDGET` triangles, so that no step stands out...
const BUDGET_SHARE: f32 = 0.125;
const LEAST_BUDGET: f32 = 2048.0;

/// ...except for a subtree that has wasted this many times its price.
const OVERDUE: f32 = 4.0;

/// For the comparison method: how much more of a node's volume its children must share than when it was built.
const OVERLAP_GROWTH: f32 = 0.25;

/// What a tree's wear is measured by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gauge {
    None,
    /// The pairs of nodes in the cost metric.
    SelfTests,
    /// For a rigid mesh: the area of its leaves, to which the tests against other meshes are proportional.
    Area,
    /// The share of a node's volume that both its children fill.
    SiblingOverlap,
}

/// In each measure, `x` is the gauge, and `y` the pairs of triangles that excuse its growth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wear {
    now: Vec2,
    when_built: Vec2,
    /// The node's own part of `when_built`. `None` until its first refit.
    own_when_built: Option<Vec2>,
    is_from_fast_build: bool,
    waste: f32,
}

impl Wear {
    pub fn new(builder: Builder) -> Self {
        Self { is_from_fast_build: builder == Builder::Fast, ..Self::default() }
    }

    /// Takes the node's own term, and adds its children's.
    #[inline]
    pub fn measure(&mut self, own: Vec2, children: Option<[&Self; 2]>) {
        let share = if self.is_from_fast_build { Vec2::new(CAREFUL_SHARE / TOLERATED_GROWTH, 1.0) } else { Vec2::ONE };
        let (now, when_built) =
            children.map_or((Vec2::ZERO, Vec2::ZERO), |[a, b]| (a.now + b.now, a.when_built + b.when_built));
        (self.now, self.when_built) = (now + own, when_built + *self.own_when_built.get_or_insert(share * own));
    }

    fn excess(&self) -> f32 {
        // `max` turns the NaN of no pairs at all into 1.
        let crowding = (self.now.y / self.when_built.y).max(1.0);
        (self.now.x - TOLERATED_GROWTH * crowding * self.when_built.x).max(0.0)
    }
}

/// Boxes get a little depth, since those round flat cloth have no volume.
pub fn overlap_share(first: &Node, second: &Node) -> f32 {
    let (first, second) = (first.bounds.end, second.bounds.end);
    let (whole, shared) =
        (first.union(second).size(), Bounds { min: first.min.max(second.min), max: first.max.min(second.max) });
    let depth = 0.01 * whole.max_element();
    ((shared.size() + depth).max(Vec3A::ZERO) / (whole + depth)).element_product()
}

impl Tree {
    /// The subtrees to rebuild, in order, after searches that compared `leaf_pairs` pairs of this tree's leaves.
    pub fn worn_subtrees(&mut self, gauge: Gauge, leaf_pairs: u64) -> Vec<usize> {
        if gauge == Gauge::SiblingOverlap {
            return self.highest(|node| node.wear.now.x > node.wear.when_built.x + OVERLAP_GROWTH);
        }
        if gauge == Gauge::None || leaf_pairs == 0 {
            return Vec::new();
        }
        // The counted work sets the scale, so a tree that is seldom searched is seldom rebuilt.
        let scale = leaf_pairs as f32 / self.nodes[0].wear.now.x.max(f32::MIN_POSITIVE);
        let mut budget = (BUDGET_SHARE * self.faces.len() as f32).max(LEAST_BUDGET);
        let mut gain = -SPLICE_PRICE * self.nodes.len() as f32;
        let worn = self.highest(|node| {
            let triangles = node.count as f32;
            if node.culled_triangles as f32 > COHERENT_SHARE * triangles {
                return false;
            }
            node.wear.waste += scale * node.wear.excess();
            let price = PRICE * triangles * node.count.ilog2() as f32;
            let paid = node.wear.waste / price;
            let is_due = (paid >= 1.0 && triangles <= budget) || (paid >= OVERDUE && budget > 0.0);
            if is_due {
                (budget, gain) = (budget - triangles, gain + node.wear.waste - price);
            }
            is_due
        });
        if gain >= 0.0 { worn } else { Vec::new() }
    }

    fn highest(&mut self, mut is_chosen: impl FnMut(&mut Node) -> bool) -> Vec<usize> {
        let (mut chosen, mut index) = (Vec::new(), 0);
        while let Some(node) = self.nodes.get_mut(index) {
            if !node.is_leaf() && is_chosen(node) {
                chosen.push(index);
                index += node.cost.nodes as usize;
            } else {
                index += 1;
            }
        }
        chosen
    }

    /// Leaves the new nodes, and those above them, stale.
    pub fn rebuild(&mut self, roots: &[usize], paths: &[Path]) {
        let (mut rest, mut runs) = (&mut self.faces[..], Vec::with_capacity(roots.len()));
        for &root in roots.iter().rev() {
            let (before, run) = rest.split_at_mut(self.nodes[root].first as usize);
            runs.push((root, before.len(), &mut run[..self.nodes[root].count as usize]));
            rest = before;
        }
        let build = |(root, first, faces)| (root, Builder::Careful.build(faces, first, paths));
        let mut subtrees: Vec<(usize, Vec<Node>)> = runs.into_par_iter().map(build).collect();
        let mut nodes = Vec::with_capacity(self.nodes.len() + self.nodes.len() / 8);
        splice(&mut self.nodes, 0, &mut subtrees, &mut nodes);
        self.nodes = nodes;
        self.places.clear();
    }
}

/// Moves the subtree at `index` to `nodes`, with `subtrees`, last first, in the places that they name. Returns the waste
/// that this has cured, if any was replaced.
fn splice(
    old: &mut [Node],
    index: usize,
    subtrees: &mut Vec<(usize, Vec<Node>)>,
    nodes: &mut Vec<Node>,
) -> Option<f32> {
    let (root, contour) = (nodes.len(), old[index].contour.take());
    if let Some((_, subtree)) = subtrees.pop_if(|(place, _)| *place == index) {
        nodes.extend(subtree);
        nodes[root].restructured = true;
        return Some(old[index].wear.waste);
    }
    nodes.push(Node { contour, ..old[index].clone() });
    if old[index].is_leaf() {
        return None;
    }
    let first = splice(old, index + 1, subtrees, nodes);
    nodes[root].second = (nodes.len() - root) as u32;
    let second = splice(old, index + old[index].second as usize, subtrees, nodes);
    let cured = first.into_iter().chain(second).reduce(|a, b| a + b)?;
    nodes[root].is_stale = true;
    nodes[root].wear.waste = (nodes[root].wear.waste - cured).max(0.0);
    Some(cured)
}
