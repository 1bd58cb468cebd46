//! The Separating Axis Test on its own, for benchmarks and for tests against brute force.

use glam::{Affine3A, Vec3};
use kerf_geometry::{Hull, Pose};
use kerf_lanes::{Kernel, Lanes, Simd};

use crate::narrow::edge_pairs::EdgePairs;
use crate::narrow::sat::{Feature, HullQuery, Search};
use crate::shape::polytope::Polytope;

/// Two hulls, laid out as the engine keeps them.
pub struct HullPair {
    first: Polytope,
    second: Polytope,
    search: Search,
    edge_pairs: EdgePairs,
    feature: Option<Feature>,
}

/// Every index that an edge can have.
const EDGES: [u8; Hull::MAX_EDGES] = {
    let (mut edges, mut edge) = ([0; _], 0);
    while edge < Hull::MAX_EDGES {
        edges[edge] = edge as u8;
        edge += 1;
    }
    edges
};

impl HullPair {
    /// Lays out both hulls.
    pub fn new(first: Hull, second: Hull) -> Self {
        let (search, edge_pairs, feature) = Default::default();
        Self { first: Polytope::new(first), second: Polytope::new(second), search, edge_pairs, feature }
    }

    /// The whole test, pruned as in a step: the axis of greatest separation in the first hull's frame, and that separation.
    pub fn separation(&mut self, second_in_first: &Pose, simd: Simd) -> (Vec3, f32) {
        self.feature = None;
        self.next_separation(second_in_first, simd)
    }

    /// The same, but it first tries the features that the last test found.
    pub fn next_separation(&mut self, second_in_first: &Pose, simd: Simd) -> (Vec3, f32) {
        let Self { ref first, ref second, ref mut search, feature: hint, .. } = *self;
        let (axis, feature) =
            HullQuery { first, second, second_in_first, cutoff: f32::MAX, slop: 0.0, hint, search }.solve(simd);
        self.feature = Some(feature);
        (axis.normal, axis.separation)
    }

    /// The edge-pair kernel over every pair of edges, with none pruned: the best axis in the first hull's frame.
    pub fn best_edge_axis(&mut self, second_in_first: &Pose, simd: Simd) -> Option<Vec3> {
        struct AllPairs<'a>(&'a mut HullPair, Affine3A);
        impl Kernel for AllPairs<'_> {
            type Output = Option<Vec3>;

            fn run<L: Lanes>(self) -> Option<Vec3> {
                let Self(HullPair { first, second, edge_pairs, .. }, to_second) = self;
                let edges = [&*first, second].map(|hull| (hull, &EDGES[..hull.edges.len()]));
                L::enable(
                    #[inline(always)]
                    || edge_pairs.best::<L>(edges, &to_second, f32::MIN).map(|pair| pair.normal),
                )
            }
        }
        let Pose { position, rotation } = second_in_first.inverse();
        let normal = simd.run(AllPairs(self, Affine3A::from_rotation_translation(rotation, position)))?;
        Some(second_in_first.rotation * -normal)
    }
}
