//! The careful build: from the top down, each split chosen among a few planes by the surface area heuristic.

use super::{Face, LEAF, Node, THREAD_GRAIN, grid};
use crate::bounds::{Bounds, MovingBounds, Path};

/// Slabs along the longest axis. More gain little and slow the small nodes.
const BINS: usize = 16;

/// Below this depth nodes are halved by count, so that no spread of sizes can exhaust the stack.
pub const DEEPEST_CHOSEN_SPLIT: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builder {
    Careful,
    /// See `grid`.
    Fast,
}

impl Builder {
    /// Orders `faces`, which start at `first` in their tree, and returns their subtree with no boxes set.
    pub fn build(self, faces: &mut [Face], first: usize, paths: &[Path]) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(faces.len() / 5 + 1);
        match self {
            Self::Fast => grid::build(faces, first, paths, &mut nodes),
            Self::Careful => {
                let mut items: Vec<Item> = faces
                    .iter()
                    .map(|&face| Item { bounds: MovingBounds::triangle(paths, face.corners).end, face })
                    .collect();
                subtree(&mut items, first, 0, &mut nodes);
                faces.iter_mut().zip(items).for_each(|(face, item)| *face = item.face);
            }
        }
        nodes
    }
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Bounds,
    face: Face,
}

fn subtree(items: &mut [Item], first: usize, depth: usize, nodes: &mut Vec<Node>) {
    let (root, count) = (nodes.len(), items.len());
    nodes.push(Node::new(Builder::Careful, first, count));
    if count <= LEAF {
        return;
    }
    let chosen = if depth < DEEPEST_CHOSEN_SPLIT { partition(items) } else { None };
    let (low, high) = items.split_at_mut(chosen.unwrap_or(count / 2));
    let (middle, mut later) = (first + low.len(), Vec::new());
    if count >= THREAD_GRAIN {
        rayon::join(|| subtree(low, first, depth + 1, nodes), || subtree(high, middle, depth + 1, &mut later));
        nodes[root].second = (nodes.len() - root) as u32;
        nodes.append(&mut later);
    } else {
        subtree(low, first, depth + 1, nodes);
        nodes[root].second = (nodes.len() - root) as u32;
        subtree(high, middle, depth + 1, nodes);
    }
}

/// Moves the items below the best plane to the front, and counts them. `None` if no plane parts them.
fn partition(items: &mut [Item]) -> Option<usize> {
    let centers = items.iter().fold(Bounds::EMPTY, |all, item| all.union(Bounds::point(item.bounds.center())));
    let axis = centers.size().max_position();
    let (low, scale) = (centers.min[axis], BINS as f32 / centers.size()[axis]);
    let bin_of = |item: &Item| (((item.bounds.center()[axis] - low) * scale) as u32 as usize).min(BINS - 1);

    let mut bins = [(Bounds::EMPTY, 0_usize); BINS];
    for item in &*items {
        let bin = &mut bins[bin_of(item)];
        *bin = (bin.0.union(item.bounds), bin.1 + 1);
    }
    let joined = |a: (Bounds, usize), b: (Bounds, usize)| (a.0.union(b.0), a.1 + b.1);
    // A leaf costs the same however full it is.
    let cost = |(bounds, count): (Bounds, usize)| bounds.area() * count.div_ceil(LEAF) as f32;
    let mut above = bins;
    for bin in (0..BINS - 1).rev() {
        above[bin] = joined(above[bin], above[bin + 1]);
    }
    let (mut below, mut best) = (bins[0], None);
    for plane in 1..BINS {
        let total = cost(below) + cost(above[plane]);
        if below.1 > 0 && above[plane].1 > 0 && best.is_none_or(|(least, _)| total < least) {
            best = Some((total, plane));
        }
        below = joined(below, bins[plane]);
    }

    let (_, plane) = best?;
    let mut front = 0;
    for index in 0..items.len() {
        let is_below = bin_of(&items[index]) < plane;
        items.swap(front, index);
        front += usize::from(is_below);
    }
    Some(front)
}
