//! The Separating Axis Test on its own, for benchmarks and for tests against brute force.

use glam::{Affine3A, Vec3};
use kerf_geometry::{Hull, Pose};
use kerf_lanes::{Kernel, Lanes, Simd};

use crate::narrow::edge_pairs::EdgePairs;
use crate::narrow::sat::HullQuery;
use crate::shape::polytope::Polytope;

/// Two hulls, laid out as the engine keeps them.
pub struct HullPair {
    first: Polytope,
    second: Polytope,
    promising_edges: EdgePairs,
    all_edges: EdgePairs,
}

impl HullPair {
    /// Lays out both hulls.
    pub fn new(first: Hull, second: Hull) -> Self {
        let (first, second) = (Polytope::new(first), Polytope::new(second));
        let mut all_edges = EdgePairs::default();
        (0..first.edges.len()).for_each(|edge| all_edges.add_first(&first, edge));
        (0..second.edges.len()).for_each(|edge| all_edges.add_second(&second, edge));
        Self { first, second, promising_edges: EdgePairs::default(), all_edges }
    }

    /// The whole test, pruned as in a step: the axis of greatest separation in the first hull's frame, and that separation.
    pub fn separation(&mut self, second_in_first: &Pose, simd: Simd) -> (Vec3, f32) {
        let (first, second, edge_pairs) = (&self.first, &self.second, &mut self.promising_edges);
        let (axis, _) =
            HullQuery { first, second, second_in_first, cutoff: f32::MAX, slop: 0.0, edge_pairs }.solve(simd);
        (axis.normal, axis.separation)
    }

    /// The edge-pair kernel over every pair of edges, with none pruned: the best axis in the first hull's frame.
    pub fn best_edge_axis(&self, second_in_first: &Pose, simd: Simd) -> Option<Vec3> {
        struct AllPairs<'a>(&'a HullPair, Affine3A);
        impl Kernel for AllPairs<'_> {
            type Output = Option<Vec3>;

            fn run<L: Lanes>(self) -> Option<Vec3> {
                L::enable(
                    #[inline(always)]
                    || self.0.all_edges.best::<L>(&self.0.first, &self.1, f32::MIN).map(|pair| pair.normal),
                )
            }
        }
        let Pose { position, rotation } = second_in_first.inverse();
        let normal = simd.run(AllPairs(self, Affine3A::from_rotation_translation(rotation, position)))?;
        Some(second_in_first.rotation * -normal)
    }
}
