//! Compares the boxes of the features in pairs of leaves, one feature against a row of lanes.

use kerf_lanes::{Kernel, Lanes};

use super::block::{Block, Cache};
use super::sieve::Sieve;
use super::{MeshPair, Query, Search};
use crate::bounds::Bits;

/// What one thread keeps through a search.
pub struct Worker {
    search: Search,
    cache: Cache,
    pub sieve: Sieve,
}

impl Worker {
    pub fn new(search: Search) -> Self {
        Self { search, cache: Cache::new(), sieve: Sieve::new(search) }
    }

    pub fn compare(&mut self, pair: &MeshPair, leaves: &[[u32; 2]]) {
        self.sieve.found.work.push((pair.map(|(id, _)| id), leaves.len() as u64));
        self.sieve.found.counts.leaf_pairs += leaves.len() as u64;
        self.search.simd.run(Comparison { worker: self, pair, leaves });
        self.sieve.drain(pair);
    }
}

struct Comparison<'a> {
    worker: &'a mut Worker,
    pair: &'a MeshPair<'a>,
    leaves: &'a [[u32; 2]],
}

impl Kernel for Comparison<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Worker { search: Search { query, .. }, cache, sieve } = self.worker;
        let same_mesh = self.pair[0].0 == self.pair[1].0;
        L::enable(
            #[inline(always)]
            || {
                for &[first, second] in self.leaves {
                    let same_leaf = same_mesh && first == second;
                    let [a, b] = cache.blocks::<L>(self.pair, [first, second], *query);
                    match query {
                        Query::Discrete => Blocks::<false> { a, b, same_mesh, same_leaf }.triangles::<L>(sieve),
                        Query::Proximity { .. } => Blocks::<false> { a, b, same_mesh, same_leaf }.features::<L>(sieve),
                        _ => Blocks::<true> { a, b, same_mesh, same_leaf }.features::<L>(sieve),
                    }
                    if sieve.is_full() {
                        sieve.drain(self.pair);
                    }
                }
            },
        );
    }
}

/// `SWEPT` is whether the query covers the whole step.
struct Blocks<'a, const SWEPT: bool> {
    a: &'a Block,
    b: &'a Block,
    same_mesh: bool,
    same_leaf: bool,
}

impl<const SWEPT: bool> Blocks<'_, SWEPT> {
    #[inline(always)]
    fn triangles<L: Lanes>(&self, sieve: &mut Sieve) {
        let Self { a, b, same_mesh, .. } = *self;
        for first in Bits(a.faces.within::<L>(&b.bounds, SWEPT)) {
            for second in Bits(b.faces.near::<L, _, _>(&a.faces, first, same_mesh, SWEPT) & self.partners(first)) {
                sieve.add_triangles(a.triangles[first], b.triangles[second]);
            }
        }
    }

    #[inline(always)]
    fn features<L: Lanes>(&self, sieve: &mut Sieve) {
        let Self { a, b, same_mesh, same_leaf } = *self;
        for first in Bits(a.edges.within::<L>(&b.bounds, SWEPT)) {
            for second in Bits(b.edges.near::<L, _, _>(&a.edges, first, same_mesh, SWEPT) & self.partners(first)) {
                sieve.add_edges(a.edges.vertices[first], b.edges.vertices[second], same_mesh);
            }
        }
        self.vertices_against_faces::<L>(a, b, 0, sieve);
        if !same_leaf {
            self.vertices_against_faces::<L>(b, a, usize::from(!same_mesh), sieve);
        }
    }

    #[inline(always)]
    fn vertices_against_faces<L: Lanes>(&self, points: &Block, faces: &Block, side: usize, sieve: &mut Sieve) {
        for vertex in Bits(points.vertices.within::<L>(&faces.bounds, SWEPT)) {
            for face in Bits(faces.faces.near::<L, _, _>(&points.vertices, vertex, self.same_mesh, SWEPT)) {
                let [vertex] = points.vertices.vertices[vertex];
                sieve.add_vertex_face(side, vertex, faces.faces.vertices[face], faces.triangles[face]);
            }
        }
    }

    /// Within one leaf, a feature is paired only with those after it.
    #[inline(always)]
    fn partners(&self, index: usize) -> u64 {
        if self.same_leaf { !1 << index } else { !0 }
    }
}
