//! Sorts constraints so that lanes and threads can solve them in an order that depends on neither.
//!
//! The vertices are cut into blocks of consecutive indices, each of which one thread owns. Constraints that reach into
//! two blocks form the seam, which is solved afterwards. Within each, colouring gives batches that share no vertex.

use glam::Vec4;
use kerf_lanes::{Lanes, MAX_WIDTH, Vectors};

/// Vertices in a block. Their sub-step takes some tens of microseconds, which is worth handing to a thread.
pub const BLOCK: usize = 4096;

/// One number for each constraint of a batch.
pub type Column = [f32; MAX_WIDTH];

/// Up to [`MAX_WIDTH`] constraints of `N` vertices and `C` numbers. Spare lanes hold zeros.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Batch<const N: usize, const C: usize> {
    /// From the start of the block.
    pub vertices: [[u32; MAX_WIDTH]; N],
    pub columns: [Column; C],
    /// Each constraint's place in the list that it came from.
    pub sources: [u32; MAX_WIDTH],
    pub count: usize,
}

impl<const N: usize, const C: usize> Batch<N, C> {
    const EMPTY: Self =
        Self { vertices: [[0; MAX_WIDTH]; N], columns: [[0.0; MAX_WIDTH]; C], sources: [0; MAX_WIDTH], count: 0 };

    #[inline(always)]
    pub fn column<L: Lanes>(&self, column: usize, first: usize) -> L {
        L::load(&self.columns[column][first..])
    }

    /// One corner's vector and fourth number, for the lanes from `first`.
    #[inline(always)]
    pub fn gather<L: Lanes>(&self, corner: usize, first: usize, from: &[Vec4]) -> (Vectors<L>, L) {
        let vertices = &self.vertices[corner][first..first + L::WIDTH];
        Vectors::split(L::gather(
            #[inline(always)]
            |lane| from[vertices[lane] as usize].to_array(),
        ))
    }

    #[inline(always)]
    pub fn scatter<L: Lanes>(&self, corner: usize, first: usize, columns: [L; 4], to: &mut [Vec4]) {
        let (vertices, live) = (&self.vertices[corner][first..first + L::WIDTH], self.count - first);
        if live >= L::WIDTH {
            return L::scatter(
                columns,
                #[inline(always)]
                |lane, quad| to[vertices[lane] as usize] = Vec4::from_array(quad),
            );
        }
        L::scatter(
            columns,
            #[inline(always)]
            |lane, quad| {
                if lane < live {
                    to[vertices[lane] as usize] = Vec4::from_array(quad);
                }
            },
        );
    }
}

/// The batches of each block, and last those of the seam.
pub fn sort<const N: usize, const C: usize>(
    vertex_count: usize,
    constraints: impl Iterator<Item = ([u32; N], [f32; C])>,
) -> Vec<Vec<Batch<N, C>>> {
    let seam = vertex_count.div_ceil(BLOCK);
    let mut colors: Vec<Vec<Vec<Batch<N, C>>>> = vec![Vec::new(); seam + 1];
    let mut taken = vec![[0_u64; 2]; vertex_count];
    for (source, (vertices, numbers)) in constraints.enumerate() {
        let block = vertices[0] as usize / BLOCK;
        let is_seam = vertices.iter().any(|&vertex| vertex as usize / BLOCK != block);
        let (group, first) = if is_seam { (seam, 0) } else { (block, block * BLOCK) };
        let used = vertices.iter().fold(0, |used, &vertex| used | taken[vertex as usize][usize::from(is_seam)]);
        let color = used.trailing_ones();
        // Round a vertex that has used every colour, each constraint has a batch to itself.
        let bit = 1_u64.checked_shl(color).unwrap_or(0);
        vertices.iter().for_each(|&vertex| taken[vertex as usize][usize::from(is_seam)] |= bit);
        let group = &mut colors[group];
        group.resize_with(group.len().max(color as usize + 1), Vec::new);
        let batches = &mut group[color as usize];
        if bit == 0 || batches.last().is_none_or(|batch| batch.count == MAX_WIDTH) {
            batches.push(Batch::EMPTY);
        }
        let last = batches.len() - 1;
        let (lane, batch) = (batches[last].count, &mut batches[last]);
        batch.vertices.iter_mut().zip(vertices).for_each(|(row, vertex)| row[lane] = vertex - first as u32);
        batch.columns.iter_mut().zip(numbers).for_each(|(column, number)| column[lane] = number);
        (batch.sources[lane], batch.count) = (source as u32, lane + 1);
    }
    colors.into_iter().map(|group| group.concat()).collect()
}

/// The first vertex of a group that [`sort`] made, of this many.
pub fn first_vertex(group: usize, groups: usize) -> usize {
    if group + 1 == groups { 0 } else { group * BLOCK }
}

#[inline(always)]
pub fn load_vectors<L: Lanes>(columns: &[Column], first: usize) -> Vectors<L> {
    Vectors { x: L::load(&columns[0][first..]), y: L::load(&columns[1][first..]), z: L::load(&columns[2][first..]) }
}

#[inline(always)]
pub fn store_vectors<L: Lanes>(vectors: Vectors<L>, columns: &mut [Column], first: usize) {
    vectors.x.store(&mut columns[0][first..]);
    vectors.y.store(&mut columns[1][first..]);
    vectors.z.store(&mut columns[2][first..]);
}
