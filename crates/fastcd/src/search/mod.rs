//! From pairs of meshes down to the pairs of features that touch.
//!
//! `descent` finds near leaves, `leaves` compares the boxes of their features in lanes, and the `sieve` tests the
//! pairs that are left. Threads take tasks as they come free, and sorting the results hides which took which.

mod block;
mod descent;
mod hash;
mod leaves;
mod order;
mod sieve;

use std::sync::atomic::{AtomicUsize, Ordering};

use kerf_lanes::Simd;
use rayon::prelude::*;

use crate::bounds::{Bounds, MovingBounds, Path};
use crate::mesh::Mesh;
use crate::tolerance::BOX_SHARE_OF_THICKNESS;
use crate::{Impact, Intersection, MeshId, Moment, Pair, Proximity};

/// Two meshes, the lower first, or one mesh twice.
pub type MeshPair<'a> = [(MeshId, &'a Mesh); 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query {
    Proximity { thickness: f32, moment: Moment },
    Near { distance: f32 },
    Continuous,
    Discrete,
}

impl Query {
    /// How far every box grows.
    #[inline(always)]
    pub fn margin(self) -> f32 {
        match self {
            Self::Proximity { thickness: reach, .. } | Self::Near { distance: reach } => {
                BOX_SHARE_OF_THICKNESS * reach.max(0.0)
            }
            _ => 0.0,
        }
    }

    /// Whether culling leaves its answer as it is. Features of a flat patch may be near, though they never touch.
    pub fn may_cull(self) -> bool {
        matches!(self, Self::Continuous | Self::Discrete)
    }

    /// Whether it covers the whole step, and not one end.
    #[inline(always)]
    fn is_swept(self) -> bool {
        matches!(self, Self::Continuous | Self::Near { .. })
    }

    /// The one moment that it looks at, or the end if it covers the step.
    #[inline(always)]
    fn last_moment(self) -> Moment {
        if let Self::Proximity { moment, .. } = self { moment } else { Moment::End }
    }

    /// What it takes a box to be.
    #[inline(always)]
    fn view(self, bounds: MovingBounds) -> MovingBounds {
        let grown = |bounds: Bounds| bounds.expanded(self.margin());
        match self {
            Self::Continuous => bounds,
            Self::Near { .. } => MovingBounds { start: grown(bounds.start), end: grown(bounds.end) },
            Self::Discrete => MovingBounds::still(bounds.end),
            Self::Proximity { moment: Moment::Start, .. } => MovingBounds::still(grown(bounds.start)),
            Self::Proximity { moment: Moment::End, .. } => MovingBounds::still(grown(bounds.end)),
        }
    }

    /// The boxes of a triangle's corners.
    #[inline(always)]
    fn corners(self, paths: &[Path], [a, b, c]: [u32; 3]) -> [MovingBounds; 3] {
        let vertex = |index: u32| MovingBounds::vertex(&paths[index as usize]);
        [self.view(vertex(a)), self.view(vertex(b)), self.view(vertex(c))]
    }
}

/// As in [`Statistics`](crate::Statistics).
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub box_tests: u64,
    pub leaf_pairs: u64,
    pub elementary_tests: u64,
    pub exact_tests: u64,
}

/// A query fills one of the lists.
#[derive(Debug, Default)]
pub struct Found {
    pub proximities: Vec<Proximity>,
    pub near: Vec<Pair>,
    pub impacts: Vec<Impact>,
    pub intersections: Vec<Intersection>,
    pub counts: Counts,
    /// Pairs of leaves that were compared, by their meshes, in no order.
    pub work: Vec<([MeshId; 2], u64)>,
}

impl Found {
    pub fn collisions(&self) -> usize {
        self.impacts.len() + self.intersections.len()
    }

    fn joined(mut self, mut other: Self) -> Self {
        self.proximities.append(&mut other.proximities);
        self.work.append(&mut other.work);
        self.near.append(&mut other.near);
        self.impacts.append(&mut other.impacts);
        self.intersections.append(&mut other.intersections);
        self.counts.box_tests += other.counts.box_tests;
        self.counts.leaf_pairs += other.counts.leaf_pairs;
        self.counts.elementary_tests += other.counts.elementary_tests;
        self.counts.exact_tests += other.counts.exact_tests;
        self
    }

    fn sorted(mut self) -> Self {
        order::sort_by_pair(&mut self.proximities, |proximity| &proximity.pair);
        order::sort_by_pair(&mut self.near, |pair| pair);
        order::sort_by_pair(&mut self.impacts, |impact| &impact.pair);
        self.intersections.par_sort_unstable_by_key(order::intersection_key);
        self
    }
}

#[derive(Clone, Copy)]
pub struct Search {
    pub query: Query,
    pub simd: Simd,
    /// Whether to pass over the patches that are marked as culled.
    pub cull: bool,
    /// Whether only pairs with a marked vertex are wanted.
    pub marked_only: bool,
}

impl Search {
    pub fn in_trees(self, pairs: &[MeshPair]) -> Found {
        let (mut tasks, mut top) = (Vec::new(), Found::default());
        for pair in pairs {
            top.counts.box_tests +=
                self.descend(pair, [0, 0], descent::TASK_GRAIN, &mut |nodes| tasks.push((pair, nodes)));
        }
        let found = share_out(&tasks, |tasks| {
            let (mut worker, mut leaves) = (leaves::Worker::new(self), Vec::new());
            for &(pair, nodes) in tasks {
                leaves.clear();
                worker.sieve.found.counts.box_tests += self.descend(pair, nodes, 0, &mut |nodes| leaves.push(nodes));
                worker.compare(pair, &leaves);
            }
            worker.sieve.found
        });
        found.joined(top).sorted()
    }
}

/// Calls `work` once in each thread, with an iterator that takes the tasks that no other has taken.
fn share_out<T: Sync>(tasks: &[T], work: impl Fn(&mut dyn Iterator<Item = &T>) -> Found + Sync) -> Found {
    let next = AtomicUsize::new(0);
    let take = || tasks.get(next.fetch_add(1, Ordering::Relaxed));
    let threads = rayon::current_num_threads().min(tasks.len());
    (0..threads)
        .into_par_iter()
        .map(|_| work(&mut std::iter::from_fn(take)))
        .reduce_with(Found::joined)
        .unwrap_or_default()
}
