//! What a step's detection took, in counts that are the same at any thread count and SIMD level.

use crate::search::Counts;

/// Sums over every update and query since [`Detector::begin_step`](crate::Detector::begin_step).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    /// The triangles in all meshes, at the last query.
    pub triangles: u64,
    /// Pairs of nodes whose boxes were compared; for the spatial hash, pairs of triangles.
    pub box_tests: u64,
    /// Pairs of leaves whose features' boxes were compared.
    pub leaf_pairs: u64,
    /// Vertex-face, edge-edge and triangle pairs whose boxes overlapped, and that were tested in lanes.
    pub elementary_tests: u64,
    /// Those that the lanes could not rule out.
    pub exact_tests: u64,
    /// What the cost metric expected [`Self::tests_made`] to be. Zero with the methods that do not use it.
    pub tests_estimated: f64,
    /// Triangles of deforming meshes, summed over the queries that may cull.
    pub cullable_triangles: u64,
    /// Those that lay in culled patches.
    pub culled_triangles: u64,
    /// Collisions that approximate culling lost.
    pub misses: u64,
    /// Subtrees that were built again.
    pub subtrees_rebuilt: u64,
    /// The triangles in them.
    pub triangles_rebuilt: u64,
    /// Whether a mesh was added, replaced or removed.
    pub topology_changed: bool,
}

impl Statistics {
    pub(crate) fn add_search(&mut self, counts: &Counts) {
        self.box_tests += counts.box_tests;
        self.leaf_pairs += counts.leaf_pairs;
        self.elementary_tests += counts.elementary_tests;
        self.exact_tests += counts.exact_tests;
    }

    /// Box tests and elementary tests together.
    pub fn tests_made(&self) -> u64 {
        self.box_tests + self.elementary_tests
    }

    /// The share of deforming triangles that lay in culled patches, from 0 to 1.
    pub fn culling_ratio(&self) -> f64 {
        self.culled_triangles as f64 / self.cullable_triangles.max(1) as f64
    }
}
