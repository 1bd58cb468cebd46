//! Which triangle speaks for each vertex and edge, and which triangles are neighbours.
//!
//! Giving every feature to one triangle means that no pair of features is tested twice (Curtis, Tamstorf and Manocha's
//! representative triangles). It takes one linear pass, owes nothing to the hierarchy, and accepts any triangle soup.

/// In place of the neighbour across an edge of the boundary.
pub const NO_NEIGHBOR: u32 = u32::MAX;

/// The features that one triangle speaks for. Edge `k` runs from corner `k` to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Owned(u8);

impl Owned {
    /// Bit `k` is corner `k`.
    #[inline(always)]
    pub fn vertices(self) -> u32 {
        u32::from(self.0 & 7)
    }

    /// Bit `k` is edge `k`.
    #[inline(always)]
    pub fn edges(self) -> u32 {
        u32::from(self.0 >> 3)
    }
}

/// By triangle.
#[derive(Clone, Debug, Default)]
pub struct Topology {
    pub owned: Vec<Owned>,
    /// The triangle that runs along each edge the other way. The relation is mutual, even where many share an edge.
    pub neighbors: Vec<[u32; 3]>,
}

/// An edge of a triangle, filed under its lower vertex.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    higher: u32,
    /// The triangle times eight, plus the edge times two, plus one if it runs downwards.
    place: u32,
}

impl Side {
    fn triangle(self) -> usize {
        self.place as usize >> 3
    }

    fn edge(self) -> usize {
        self.place as usize >> 1 & 3
    }
}

impl Topology {
    pub fn new(vertices: usize, triangles: &[[u32; 3]]) -> Self {
        let mut owned = vec![Owned::default(); triangles.len()];
        let mut neighbors = vec![[NO_NEIGHBOR; 3]; triangles.len()];
        let mut unclaimed = vec![1_u8; vertices];
        for (corners, owned) in triangles.iter().zip(&mut owned) {
            for (corner, &vertex) in corners.iter().enumerate() {
                owned.0 |= std::mem::take(&mut unclaimed[vertex as usize]) << corner;
            }
        }

        let (mut sides, ends) = sides_by_lower_vertex(vertices, triangles);
        let mut start = 0;
        for (lower, &end) in (0..).zip(&ends) {
            let fan = &mut sides[start..end as usize];
            start = end as usize;
            fan.sort_unstable_by_key(|side| u64::from(side.higher) << 32 | u64::from(side.place));
            for edge in fan.chunk_by(|a, b| a.higher == b.higher).filter(|edge| edge[0].higher != lower) {
                owned[edge[0].triangle()].0 |= 8 << edge[0].edge();
                if let &[first, second] = edge
                    && (first.place ^ second.place) & 1 == 1
                {
                    neighbors[first.triangle()][first.edge()] = second.triangle() as u32;
                    neighbors[second.triangle()][second.edge()] = first.triangle() as u32;
                }
            }
        }
        Self { owned, neighbors }
    }
}

/// A counting sort. Also gives where each vertex's sides end.
fn sides_by_lower_vertex(vertices: usize, triangles: &[[u32; 3]]) -> (Vec<Side>, Vec<u32>) {
    let mut cursors = vec![0_u32; vertices];
    for &[a, b, c] in triangles {
        for lower in [a.min(b), b.min(c), c.min(a)] {
            cursors[lower as usize] += 1;
        }
    }
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    let mut sides = vec![Side::default(); total as usize];
    for (triangle, &[a, b, c]) in (0_u32..).zip(triangles) {
        for (edge, from, to) in [(0, a, b), (1, b, c), (2, c, a)] {
            let cursor = &mut cursors[from.min(to) as usize];
            sides[*cursor as usize] =
                Side { higher: from.max(to), place: triangle << 3 | edge << 1 | u32::from(from > to) };
            *cursor += 1;
        }
    }
    (sides, cursors)
}
