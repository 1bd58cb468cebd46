//! Spatial hashing, to compare with, after Teschner, Heidelberger, Müller, Pomeranets and Gross, 2003.
//!
//! It gets every advantage that the hierarchies have: threads, one owner for each feature, and the same sieve. Cells
//! follow the mean triangle, the table is filled by counting sort, and a pair is taken only in the cell that holds the
//! lowest corner of its overlap.

use glam::{UVec3, Vec3A};
use rayon::prelude::*;

use super::sieve::Sieve;
use super::{Found, MeshPair, Query, Search, share_out};
use crate::bounds::{Bits, Bounds};
use crate::mesh::Mesh;
use crate::{Kind, MeshId};

/// A cell's side over the mean longest side of the boxes: the fastest on the benchmarks.
const CELL_SIDES: f32 = 4.0;

/// The table is cut into this many parts, each of which one thread fills and searches within its cache.
const PART_BITS: u32 = 6;

/// Triangles that one thread hashes at a time.
const CHUNK: usize = 8192;

/// Bits for each of a cell's coordinates.
const AXIS_BITS: u32 = 21;

#[derive(Clone, Copy)]
struct Item {
    bounds: Bounds,
    corners: [u32; 3],
    triangle: u32,
    /// Among the meshes being searched.
    mesh: u32,
    /// Items of one group are not tested against each other.
    group: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    cell: u64,
    item: u32,
}

enum Task {
    Part(usize),
    /// An item that covers so many cells that it is sooner tested against every other.
    Giant(u32),
}

impl Search {
    /// `meshes` are in the order of their ids.
    pub fn in_hash(self, meshes: &[(MeshId, &Mesh)], rigid_pairs: bool) -> Found {
        let items = self.items(meshes, rigid_pairs);
        let grid = Grid::new(&items);
        let hashed: Vec<_> =
            items.par_chunks(CHUNK).enumerate().map(|(chunk, items)| grid.hash(items, chunk * CHUNK)).collect();
        let giants: Vec<u32> = hashed.iter().flat_map(|(_, giants)| giants).copied().collect();
        let tasks: Vec<Task> =
            (0..1 << PART_BITS).map(Task::Part).chain(giants.iter().copied().map(Task::Giant)).collect();
        let found = share_out(&tasks, |tasks| {
            let (mut sieve, mut near) = (Sieve::new(self), Vec::new());
            for task in tasks {
                sieve.found.counts.box_tests += match *task {
                    Task::Part(part) => {
                        grid.search(hashed.iter().flat_map(|(parts, _)| &parts[part]), &items, &mut near)
                    }
                    Task::Giant(giant) => search_giant(giant, &giants, &items, &mut near),
                };
                let meshes_of = |pair: &[u32; 2]| pair.map(|item| items[item as usize].mesh as usize);
                near.sort_by_cached_key(meshes_of);
                for run in near.chunk_by(|a, b| meshes_of(a) == meshes_of(b)) {
                    let pair = meshes_of(&run[0]).map(|mesh| meshes[mesh]);
                    for &[a, b] in run {
                        self.add_features(&pair, [&items[a as usize], &items[b as usize]], &mut sieve);
                        if sieve.is_full() {
                            sieve.drain(&pair);
                        }
                    }
                    sieve.drain(&pair);
                }
                near.clear();
            }
            sieve.found
        });
        found.sorted()
    }

    fn items(self, meshes: &[(MeshId, &Mesh)], rigid_pairs: bool) -> Vec<Item> {
        let mut items = Vec::with_capacity(meshes.iter().map(|(_, mesh)| mesh.surface.triangles.len()).sum());
        for (&(_, mesh), index) in meshes.iter().zip(0..) {
            let group = (mesh.kind == Kind::Rigid).then_some(if rigid_pairs { index } else { 0 });
            items.par_extend(mesh.surface.triangles.par_iter().enumerate().with_min_len(CHUNK / 8).map(
                |(triangle, &corners)| {
                    let [a, b, c] = self.query.corners(&mesh.paths, corners);
                    Item { bounds: a.union(b).union(c).swept(), corners, triangle: triangle as u32, mesh: index, group }
                },
            ));
        }
        items
    }

    fn add_features(self, pair: &MeshPair, items: [&Item; 2], sieve: &mut Sieve) {
        let same_mesh = items[0].mesh == items[1].mesh;
        // For each triangle, a bit for each corner that the other has too.
        let shared = [0, 1].map(|side| {
            let is_shared = |corner: usize| same_mesh & items[1 - side].corners.contains(&items[side].corners[corner]);
            u32::from(is_shared(0)) | u32::from(is_shared(1)) << 1 | u32::from(is_shared(2)) << 2
        });
        if self.query == Query::Discrete {
            if shared[0] == 0 {
                sieve.add_triangles(items[0].triangle, items[1].triangle);
            }
            return;
        }
        let owned = [0, 1].map(|side| pair[side].1.surface.topology().owned[items[side].triangle as usize]);
        let boxes = [
            self.query.corners(&pair[0].1.paths, items[0].corners),
            self.query.corners(&pair[1].1.paths, items[1].corners),
        ];
        let faces =
            [boxes[0][0].union(boxes[0][1]).union(boxes[0][2]), boxes[1][0].union(boxes[1][1]).union(boxes[1][2])];
        if !faces[0].may_meet(faces[1]) {
            return;
        }
        for (side, face) in [(0, items[1]), (1, items[0])] {
            for corner in Bits((owned[side].vertices() & !shared[side]).into()) {
                if boxes[side][corner].may_meet(faces[1 - side]) {
                    sieve.add_vertex_face(side, items[side].corners[corner], face.corners, face.triangle);
                }
            }
        }
        let edge = |side: usize, from: usize| {
            let (to, corners) = ((from + 1) % 3, items[side].corners);
            ([corners[from].min(corners[to]), corners[from].max(corners[to])], boxes[side][from].union(boxes[side][to]))
        };
        for (first, first_box) in Bits(owned[0].edges().into()).map(|from| edge(0, from)) {
            for (second, second_box) in Bits(owned[1].edges().into()).map(|from| edge(1, from)) {
                let are_joined = same_mesh & (second.contains(&first[0]) | second.contains(&first[1]));
                if !are_joined & first_box.may_meet(second_box) {
                    sieve.add_edges(first, second, same_mesh);
                }
            }
        }
    }
}

fn search_giant(giant: u32, giants: &[u32], items: &[Item], near: &mut Vec<[u32; 2]>) -> u64 {
    let Item { bounds, group, .. } = items[giant as usize];
    for (other, index) in items.iter().zip(0..) {
        let is_wanted = other.bounds.overlaps(bounds) && (group.is_none() || group != other.group);
        if is_wanted && (index > giant || giants.binary_search(&index).is_err()) {
            near.push([giant.min(index), giant.max(index)]);
        }
    }
    items.len() as u64
}

struct Grid {
    origin: Vec3A,
    cells_per_length: f32,
    /// More cells than this make an item a giant.
    most_cells: u64,
}

impl Grid {
    fn new(items: &[Item]) -> Self {
        let mut sides: Vec<f32> =
            items.iter().step_by(items.len() / 1024 + 1).map(|item| item.bounds.size().max_element()).collect();
        sides.sort_unstable_by(f32::total_cmp);
        // The largest few are left out of the mean, so that a floor does not swell the cells.
        sides.truncate(sides.len() - sides.len() / 16);
        let mean = sides.iter().sum::<f32>() / sides.len() as f32;
        let cells_per_length = (CELL_SIDES * mean).recip();
        let middle = items.get(items.len() / 2).map_or(Vec3A::ZERO, |item| item.bounds.min);
        Self {
            origin: middle * cells_per_length - (1 << (AXIS_BITS - 1)) as f32,
            cells_per_length,
            most_cells: 64 + items.len() as u64 / 32,
        }
    }

    #[inline(always)]
    fn cell(&self, point: Vec3A) -> UVec3 {
        let last = Vec3A::splat(((1 << AXIS_BITS) - 1) as f32);
        (point * self.cells_per_length - self.origin).min(last).as_uvec3()
    }

    /// The entries of each part, and the giants.
    fn hash(&self, items: &[Item], first: usize) -> (Vec<Vec<Entry>>, Vec<u32>) {
        let mut parts: Vec<Vec<Entry>> =
            (0..1 << PART_BITS).map(|_| Vec::with_capacity((4 * items.len()) >> PART_BITS)).collect();
        let mut giants = Vec::new();
        for (Item { bounds, .. }, item) in items.iter().zip(first as u32..) {
            let (low, high) = (self.cell(bounds.min), self.cell(bounds.max) + 1);
            if high.saturating_sub(low).as_u64vec3().element_product() > self.most_cells {
                giants.push(item);
                continue;
            }
            for z in low.z..high.z {
                for y in low.y..high.y {
                    for x in low.x..high.x {
                        let cell = key(UVec3::new(x, y, z));
                        parts[(cell >> (64 - PART_BITS)) as usize].push(Entry { cell, item });
                    }
                }
            }
        }
        (parts, giants)
    }

    /// Finds the items that meet in the cells of one part, and returns the number of box tests.
    fn search<'a>(
        &self,
        entries: impl Iterator<Item = &'a Entry> + Clone,
        items: &[Item],
        near: &mut Vec<[u32; 2]>,
    ) -> u64 {
        let count = entries.clone().count();
        let bits = count.max(2).ilog2();
        let bucket = |entry: &Entry| (entry.cell << PART_BITS >> (64 - bits)) as usize;
        let mut cursors = vec![0_u32; 1 << bits];
        entries.clone().for_each(|entry| cursors[bucket(entry)] += 1);
        let mut total = 0;
        for cursor in &mut cursors {
            total += std::mem::replace(cursor, total);
        }
        let mut table = vec![Entry::default(); count];
        for entry in entries {
            let cursor = &mut cursors[bucket(entry)];
            table[*cursor as usize] = *entry;
            *cursor += 1;
        }

        let (mut box_tests, mut gathered) = (0, Vec::new());
        for entries in table.chunk_by(|a, b| bucket(a) == bucket(b)) {
            gathered.clear();
            gathered.extend(
                entries
                    .iter()
                    .map(|entry| (*entry, items[entry.item as usize].bounds, items[entry.item as usize].group)),
            );
            // Items keep their order, so a mesh's are together, and a rigid one's are passed over at once.
            let mut end_of_run = 0;
            for run in gathered.chunk_by(|a, b| a.2.is_some() && a.2 == b.2) {
                end_of_run += run.len();
                box_tests += (run.len() * (gathered.len() - end_of_run)) as u64;
                for (a, a_box, group) in run {
                    for (b, b_box, other_group) in &gathered[end_of_run..] {
                        if a_box.overlaps(*b_box)
                            && (a.cell == b.cell) & (group.is_none() | (group != other_group))
                            && key(self.cell(a_box.min.max(b_box.min))) == a.cell
                        {
                            near.push([a.item, b.item]);
                        }
                    }
                }
            }
        }
        box_tests
    }
}

/// A different number for each cell, with well mixed high bits.
#[inline(always)]
fn key(cell: UVec3) -> u64 {
    let packed = u64::from(cell.x) | u64::from(cell.y) << AXIS_BITS | u64::from(cell.z) << (2 * AXIS_BITS);
    packed.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
