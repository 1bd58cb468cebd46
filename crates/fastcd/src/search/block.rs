//! A leaf's faces, and the edges and vertices that they speak for, laid out for lanes.
//!
//! Blocks are made only for the leaves that a search reaches, and each thread keeps those that it used last.

use kerf_lanes::{Lanes, Mask};

use super::Query;
use crate::MeshId;
use crate::bounds::{Bits, Bounds};
use crate::mesh::Mesh;
use crate::tree::LEAF;

/// Blocks in a cache. A task's nodes have about this many leaves.
const CACHED: usize = 128;

/// Up to `N` features of `K` vertices each. Lanes past `count` hold leftovers.
#[repr(align(64))]
pub struct Row<const K: usize, const N: usize> {
    min: [[f32; N]; 3],
    max: [[f32; N]; 3],
    /// See [`label`].
    labels: [[f32; N]; K],
    pub vertices: [[u32; K]; N],
    count: usize,
}

/// A different number for each vertex, so that lanes can compare indices.
#[inline(always)]
fn label(vertex: u32) -> f32 {
    f32::from_bits(vertex + f32::MIN_POSITIVE.to_bits())
}

impl<const K: usize, const N: usize> Row<K, N> {
    const EMPTY: Self =
        Self { min: [[0.0; N]; 3], max: [[0.0; N]; 3], labels: [[0.0; N]; K], vertices: [[0; K]; N], count: 0 };

    #[inline(always)]
    fn push(&mut self, vertices: [u32; K], bounds: Bounds) {
        let index = self.count;
        for axis in 0..3 {
            self.min[axis][index] = bounds.min[axis];
            self.max[axis][index] = bounds.max[axis];
        }
        for (labels, vertex) in self.labels.iter_mut().zip(vertices) {
            labels[index] = label(vertex);
        }
        self.vertices[index] = vertices;
        self.count += 1;
    }

    /// One bit for each feature whose box overlaps `bounds`.
    #[inline(always)]
    pub fn within<L: Lanes>(&self, bounds: &Bounds) -> u64 {
        let mut bits = 0;
        for start in (0..self.count).step_by(L::WIDTH) {
            bits |= u64::from(self.overlap::<L>(start, bounds.min.into(), bounds.max.into()).bits()) << start;
        }
        bits & ((1 << self.count) - 1)
    }

    /// One bit for each feature whose box overlaps that of a feature of `other`, and which, in the same mesh, shares no
    /// vertex with it.
    #[inline(always)]
    pub fn near<L: Lanes, const J: usize, const M: usize>(
        &self,
        other: &Row<J, M>,
        index: usize,
        same_mesh: bool,
    ) -> u64 {
        let min = [other.min[0][index], other.min[1][index], other.min[2][index]];
        let max = [other.max[0][index], other.max[1][index], other.max[2][index]];
        let mut bits = 0;
        for start in (0..self.count).step_by(L::WIDTH) {
            let mut near = self.overlap::<L>(start, min, max);
            if same_mesh {
                for ours in &self.labels {
                    let ours = L::load(&ours[start..]);
                    for theirs in &other.labels {
                        let theirs = L::splat(theirs[index]);
                        near = near & (ours.below(theirs) | theirs.below(ours));
                    }
                }
            }
            bits |= u64::from(near.bits()) << start;
        }
        bits & ((1 << self.count) - 1)
    }

    #[inline(always)]
    fn overlap<L: Lanes>(&self, start: usize, min: [f32; 3], max: [f32; 3]) -> L::Mask {
        self.overlap_on::<L>(0, start, min, max)
            & self.overlap_on::<L>(1, start, min, max)
            & self.overlap_on::<L>(2, start, min, max)
    }

    #[inline(always)]
    fn overlap_on<L: Lanes>(&self, axis: usize, start: usize, min: [f32; 3], max: [f32; 3]) -> L::Mask {
        L::load(&self.min[axis][start..]).at_most(L::splat(max[axis]))
            & L::splat(min[axis]).at_most(L::load(&self.max[axis][start..]))
    }
}

pub struct Block {
    leaf: Option<(MeshId, u32)>,
    pub bounds: Bounds,
    pub faces: Row<3, LEAF>,
    /// The index of each face in its mesh.
    pub triangles: [u32; LEAF],
    /// Each with its lower vertex first. Empty in a discrete query, as `vertices` is.
    pub edges: Row<2, { 3 * LEAF }>,
    pub vertices: Row<1, { 3 * LEAF }>,
}

impl Block {
    const EMPTY: Self = Self {
        leaf: None,
        bounds: Bounds::EMPTY,
        faces: Row::EMPTY,
        triangles: [0; LEAF],
        edges: Row::EMPTY,
        vertices: Row::EMPTY,
    };

    fn load(&mut self, mesh: &Mesh, leaf: u32, query: Query) {
        (self.faces.count, self.edges.count, self.vertices.count, self.bounds) = (0, 0, 0, Bounds::EMPTY);
        let owned = (query != Query::Discrete).then(|| &mesh.surface.topology().owned);
        for (index, face) in mesh.tree.faces[mesh.tree.nodes[leaf as usize].faces()].iter().enumerate() {
            let boxes = face.corners.map(|vertex| query.bounds(&mesh.paths[vertex as usize]));
            let bounds = boxes[0].union(boxes[1]).union(boxes[2]);
            self.bounds = self.bounds.union(bounds);
            self.faces.push(face.corners, bounds);
            self.triangles[index] = face.triangle;
            let Some(owned) = owned.map(|owned| owned[face.triangle as usize]) else { continue };
            for corner in Bits(owned.vertices().into()) {
                self.vertices.push([face.corners[corner]], boxes[corner]);
            }
            for edge in Bits(owned.edges().into()) {
                let next = (edge + 1) % 3;
                let (from, to) = (face.corners[edge], face.corners[next]);
                self.edges.push([from.min(to), from.max(to)], boxes[edge].union(boxes[next]));
            }
        }
    }
}

/// For one query.
pub struct Cache([Option<Box<Block>>; CACHED]);

impl Cache {
    pub fn new() -> Self {
        Self([const { None }; CACHED])
    }

    #[inline]
    pub fn block(&mut self, (id, mesh): (MeshId, &Mesh), leaf: u32, query: Query) -> &Block {
        let block = self.0[(leaf as usize + 37 * id.index()) % CACHED].get_or_insert_with(|| Box::new(Block::EMPTY));
        if block.leaf.replace((id, leaf)) != Some((id, leaf)) {
            block.load(mesh, leaf, query);
        }
        block
    }
}
