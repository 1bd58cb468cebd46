//! The fast build: triangles are hashed into a grid by their centres, and one pass emits as many levels as it has bits.
//!
//! The hash interleaves the bits of a cell's coordinates, so each node of the tree is one run of the table. Cells that
//! hold more than a few leaves get a grid of their own. No split is weighed, so the tree is looser than a careful one.

use glam::{UVec3, Vec3A};

use super::build::DEEPEST_CHOSEN_SPLIT;
use super::{Builder, Face, LEAF, Node};
use crate::bounds::{Bounds, MovingBounds, Path};

/// The table then fits the first-level cache.
const MOST_BITS: u32 = 12;

/// This few triangles are divided by count, since a grid would leave their leaves a third empty. Fewer
/// make a looser tree, and more a slower build.
const FEW: usize = 16 * LEAF;

#[derive(Clone, Copy)]
struct Item {
    center: Vec3A,
    face: Face,
}

pub fn build(faces: &mut [Face], first: usize, paths: &[Path], nodes: &mut Vec<Node>) {
    let item = |&face: &Face| Item { center: MovingBounds::triangle(paths, face.corners).end.center(), face };
    let mut items: Vec<Item> = faces.iter().map(item).collect();
    let mut spare = items.clone();
    Emitter { faces, offset: first, nodes }.grid(&mut items, &mut spare, 0, 0);
}

struct Emitter<'a> {
    faces: &'a mut [Face],
    /// Where `faces` start in their tree.
    offset: usize,
    nodes: &'a mut Vec<Node>,
}

impl Emitter<'_> {
    /// Emits the subtree of `items`, which become the faces from `first` on. `spare` is as long, and is overwritten.
    fn grid(&mut self, items: &mut [Item], spare: &mut [Item], first: usize, depth: usize) {
        let count = items.len();
        if count <= FEW {
            return self.few(items, first);
        }
        let grid = Grid::new(items, (count.ilog2() - 3).min(MOST_BITS));
        let mut cells: Vec<u16> = items.iter().map(|item| grid.cell(item.center)).collect();
        if depth >= DEEPEST_CHOSEN_SPLIT || cells.iter().all(|&cell| cell == cells[0]) {
            cells.iter_mut().enumerate().for_each(|(index, cell)| *cell = u16::from(index >= count / 2));
        }
        // Entry `cell + 1` is the cell's cursor, and so ends as the next cell's start.
        let mut starts = vec![0_u32; (1 << grid.bits) + 1];
        cells.iter().for_each(|&cell| starts[cell as usize + 1] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        for (item, cell) in items.iter().zip(cells) {
            let cursor = &mut starts[cell as usize + 1];
            spare[*cursor as usize] = *item;
            *cursor += 1;
        }
        self.levels(&starts, spare, items, first, depth);
    }

    /// Emits a subtree with as few leaves as will hold `items`.
    fn few(&mut self, items: &mut [Item], first: usize) {
        let (root, count) = (self.nodes.len(), items.len());
        self.nodes.push(Node::new(Builder::Fast, self.offset + first, count));
        if count <= LEAF {
            return self.faces[first..].iter_mut().zip(items).for_each(|(face, item)| *face = item.face);
        }
        let (leaves, centers) = (count.div_ceil(LEAF), centers(items));
        let (below, axis) = (count * (leaves / 2) / leaves, centers.size().max_position());
        // Bits order the numbers that are not negative.
        let key = |item: &Item| {
            u64::from((item.center[axis] - centers.min[axis]).to_bits()) << 32 | u64::from(item.face.triangle)
        };
        items.select_nth_unstable_by_key(below, key);
        self.few(&mut items[..below], first);
        self.nodes[root].second = (self.nodes.len() - root) as u32;
        self.few(&mut items[below..], first + below);
    }

    /// Emits the subtree of a run of cells, given where each starts and where the last ends.
    fn levels(&mut self, starts: &[u32], items: &mut [Item], spare: &mut [Item], first: usize, depth: usize) {
        if items.len() <= FEW || starts.len() == 2 {
            return self.grid(items, spare, first, depth);
        }
        let half = starts.len() / 2;
        let (low, high, below) = (&starts[..=half], &starts[half..], (starts[half] - starts[0]) as usize);
        if below == 0 || below == items.len() {
            return self.levels(if below == 0 { high } else { low }, items, spare, first, depth);
        }
        let root = self.nodes.len();
        self.nodes.push(Node::new(Builder::Fast, self.offset + first, items.len()));
        self.levels(low, &mut items[..below], &mut spare[..below], first, depth + 1);
        self.nodes[root].second = (self.nodes.len() - root) as u32;
        self.levels(high, &mut items[below..], &mut spare[below..], first + below, depth + 1);
    }
}

fn centers(items: &[Item]) -> Bounds {
    items.iter().fold(Bounds::EMPTY, |all, item| all.union(Bounds::point(item.center)))
}

struct Grid {
    bits: u32,
    origin: Vec3A,
    cells_per_length: Vec3A,
    last: Vec3A,
    /// By axis and coordinate, the bits that it gives the hash.
    spread: [Vec<u16>; 3],
}

impl Grid {
    /// Each bit, from the highest down, halves the cells' longest side.
    fn new(items: &[Item], bits: u32) -> Self {
        let centers = centers(items);
        let (mut side, mut spread) = (centers.size(), [vec![0_u16], vec![0], vec![0]]);
        for bit in (0..bits).rev() {
            let axis = side.max_position();
            side[axis] *= 0.5;
            spread[axis] = spread[axis].iter().flat_map(|&hash| [hash, hash | 1 << bit]).collect();
        }
        let cells = Vec3A::from(spread.each_ref().map(|axis| axis.len() as f32));
        Self {
            bits,
            origin: centers.min,
            cells_per_length: cells / centers.size().max(Vec3A::splat(1e-30)),
            last: cells - 1.0,
            spread,
        }
    }

    #[inline(always)]
    fn cell(&self, center: Vec3A) -> u16 {
        let UVec3 { x, y, z } = ((center - self.origin) * self.cells_per_length).min(self.last).as_uvec3();
        self.spread[0][x as usize] | self.spread[1][y as usize] | self.spread[2][z as usize]
    }
}
