//! A leaf's faces, and the edges and vertices that they speak for, laid out for lanes.
//!
//! Blocks are made only for the leaves that a search reaches, and each thread keeps those that it used last.

use kerf_lanes::{Lanes, Mask};

use super::{MeshPair, Query};
use crate::bounds::{MovingBounds, Path, points};
use crate::mesh::Mesh;
use crate::tree::{Face, LEAF};
use crate::{MeshId, Moment};

/// Blocks in a cache. A task's two subtrees have about this many nodes.
const CACHED: usize = 160;

/// Up to `N` features of `K` vertices each. Lanes past `count` hold leftovers.
#[repr(align(64))]
pub struct Row<const K: usize, const N: usize> {
    /// The boxes, by the end of the step and then by axis. A query at one moment uses only the second.
    min: [[[f32; N]; 3]; 2],
    max: [[[f32; N]; 3]; 2],
    /// See [`label`].
    labels: [[f32; N]; K],
    pub vertices: [[u32; K]; N],
    count: usize,
}

/// A different number for each vertex, so that lanes can compare indices.
#[inline(always)]
fn label(vertex: u32) -> f32 {
    f32::from_bits(vertex + 1.0_f32.to_bits())
}

impl<const K: usize, const N: usize> Row<K, N> {
    const EMPTY: Self = Self {
        min: [[[0.0; N]; 3]; 2],
        max: [[[0.0; N]; 3]; 2],
        labels: [[0.0; N]; K],
        vertices: [[0; K]; N],
        count: 0,
    };

    /// Writes without a branch, since ownership follows no pattern.
    #[inline(always)]
    fn push_if(&mut self, is_owned: bool, vertices: [u32; K]) {
        self.vertices[self.count] = vertices;
        self.count += usize::from(is_owned);
    }

    /// Sets the boxes and labels from the vertices.
    #[inline(always)]
    fn fill<L: Lanes>(&mut self, paths: &[Path], query: Query) {
        let (count, margin) = (self.count, L::splat(query.margin()));
        for start in (0..count).step_by(L::WIDTH) {
            let vertices = &mut self.vertices[start..][..L::WIDTH];
            // Leftovers may be from a larger mesh.
            let first = vertices[0];
            vertices[(count - start).min(L::WIDTH)..].fill(first);
            for (corner, labels) in self.labels.iter_mut().enumerate() {
                labels[start..][..L::WIDTH].iter_mut().zip(&*vertices).for_each(|(to, from)| *to = label(from[corner]));
            }
            for end in usize::from(!query.is_swept())..2 {
                let moment = if end == 0 { Moment::Start } else { query.last_moment() };
                let (mut min, mut max) = ([L::splat(f32::INFINITY); 3], [L::splat(f32::NEG_INFINITY); 3]);
                for corner in 0..K {
                    let at = points::<L>(
                        #[inline(always)]
                        |lane| paths[vertices[lane][corner] as usize].at(moment),
                    );
                    min = [min[0].lesser(at.x), min[1].lesser(at.y), min[2].lesser(at.z)];
                    max = [max[0].greater(at.x), max[1].greater(at.y), max[2].greater(at.z)];
                }
                for axis in 0..3 {
                    (min[axis] - margin).store(&mut self.min[end][axis][start..]);
                    (max[axis] + margin).store(&mut self.max[end][axis][start..]);
                }
            }
        }
    }

    /// One bit for each feature whose box may meet `bounds`.
    #[inline(always)]
    pub fn within<L: Lanes>(&self, bounds: &MovingBounds, is_swept: bool) -> u64 {
        let ends = [&bounds.start, &bounds.end];
        self.meeting::<L>(
            #[inline(always)]
            |end, axis| (ends[end].min[axis], ends[end].max[axis]),
            is_swept,
        )
    }

    /// One bit for each feature whose box may meet that of a feature of `other`, and which, in the same mesh, shares no
    /// vertex with it.
    #[inline(always)]
    pub fn near<L: Lanes, const J: usize, const M: usize>(
        &self,
        other: &Row<J, M>,
        index: usize,
        same_mesh: bool,
        is_swept: bool,
    ) -> u64 {
        let mut bits = self.meeting::<L>(
            #[inline(always)]
            |end, axis| (other.min[end][axis][index], other.max[end][axis][index]),
            is_swept,
        );
        if same_mesh && bits != 0 {
            for start in self.starts::<L>() {
                let mut least = L::splat(1.0);
                for ours in &self.labels {
                    for theirs in &other.labels {
                        least = least.lesser((L::load(&ours[start..]) - L::splat(theirs[index])).abs());
                    }
                }
                bits &= !(u64::from(least.at_most(L::zero()).bits()) << start);
            }
        }
        bits
    }

    /// As [`MovingBounds::may_meet`], given the other box's sides at each end of the step and on each axis.
    #[inline(always)]
    fn meeting<L: Lanes>(&self, sides: impl Fn(usize, usize) -> (f32, f32), is_swept: bool) -> u64 {
        let mut bits = 0;
        for start in self.starts::<L>() {
            // The widest gap that lasts. A difference has the sign of the true one, and two equal numbers give zero.
            let mut gap = L::zero();
            for axis in 0..3 {
                let (mut above, mut below) = self.gaps::<L>(1, axis, start, sides(1, axis));
                if is_swept {
                    let (was_above, was_below) = self.gaps::<L>(0, axis, start, sides(0, axis));
                    (above, below) = (above.lesser(was_above), below.lesser(was_below));
                }
                gap = gap.greater(above.greater(below));
            }
            bits |= u64::from(gap.at_most(L::zero()).bits()) << start;
        }
        bits & ((1 << self.count) - 1)
    }

    /// How far each box is above `max`, and how far below `min`.
    #[inline(always)]
    fn gaps<L: Lanes>(&self, end: usize, axis: usize, start: usize, (min, max): (f32, f32)) -> (L, L) {
        (L::load(&self.min[end][axis][start..]) - L::splat(max), L::splat(min) - L::load(&self.max[end][axis][start..]))
    }

    /// Where each run of lanes starts. The constant bound lets the loop unroll.
    #[inline(always)]
    fn starts<L: Lanes>(&self) -> impl Iterator<Item = usize> {
        (0..N / L::WIDTH).map(|run| run * L::WIDTH).take_while(|&start| start < self.count)
    }
}

pub struct Block {
    leaf: Option<(MeshId, u32)>,
    pub bounds: MovingBounds,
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
        bounds: MovingBounds::EMPTY,
        faces: Row::EMPTY,
        triangles: [0; LEAF],
        edges: Row::EMPTY,
        vertices: Row::EMPTY,
    };

    #[inline(never)]
    fn load<L: Lanes>(&mut self, (id, mesh): (MeshId, &Mesh), leaf: u32, query: Query) {
        let node = &mesh.tree.nodes[leaf as usize];
        (self.leaf, self.bounds) = (Some((id, leaf)), query.view(node.bounds));
        (self.faces.count, self.edges.count, self.vertices.count) = (0, 0, 0);
        let owned = (query != Query::Discrete).then(|| &mesh.surface.topology().owned);
        for (&Face { corners, triangle }, index) in mesh.tree.faces[node.faces()].iter().zip(&mut self.triangles) {
            self.faces.push_if(true, corners);
            *index = triangle;
            let Some(owned) = owned.map(|owned| owned[triangle as usize]) else { continue };
            for corner in 0..3 {
                let (from, to) = (corners[corner], corners[(corner + 1) % 3]);
                self.vertices.push_if(owned.vertices() >> corner & 1 == 1, [from]);
                self.edges.push_if(owned.edges() >> corner & 1 == 1, [from.min(to), from.max(to)]);
            }
        }
        L::enable(
            #[inline(always)]
            || {
                self.faces.fill::<L>(&mesh.paths, query);
                self.edges.fill::<L>(&mesh.paths, query);
                self.vertices.fill::<L>(&mesh.paths, query);
            },
        );
    }
}

/// For one query. Each leaf has one place, and the last place is for the second of two that want the same.
pub struct Cache([Option<Box<Block>>; CACHED + 1]);

impl Cache {
    pub fn new() -> Self {
        Self([const { None }; CACHED + 1])
    }

    #[inline(always)]
    pub fn blocks<L: Lanes>(&mut self, pair: &MeshPair, leaves: [u32; 2], query: Query) -> [&Block; 2] {
        let place = |side: usize| (leaves[side] as usize + 71 * pair[side].0.index()) % CACHED;
        let clashes = place(0) == place(1) && (pair[0].0, leaves[0]) != (pair[1].0, leaves[1]);
        let places = [place(0), if clashes { CACHED } else { place(1) }];
        for side in 0..2 {
            let block = self.0[places[side]].get_or_insert_with(|| Box::new(Block::EMPTY));
            if block.leaf != Some((pair[side].0, leaves[side])) {
                block.load::<L>(pair[side], leaves[side], query);
            }
        }
        let loaded = |side: usize| self.0[places[side]].as_deref().expect("it has just been loaded");
        [loaded(0), loaded(1)]
    }
}
