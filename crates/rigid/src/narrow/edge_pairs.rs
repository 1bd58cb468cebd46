//! The edge-pair kernel: one edge of the first hull against a register of the second's at a time.
//!
//! Two edges give a face of the Minkowski difference only if their arcs cross on the Gauss map, the first's negated.
//! The second's arc, from normal `c` to normal `d`, crosses the great circle of an edge along `e` when `c·e` and `d·e`
//! differ in sign, and does so at `c |d·e| + d |c·e|`. That point is used as the axis in place of the usual cross
//! product: it needs no test for parallel edges, because rounding moves it along the arc and never off it.

use glam::{Affine3A, Vec3};
use kerf_lanes::{Lanes, Mask, Vectors};

use crate::shape::polytope::{Polytope, arc};
use crate::shape::table::Table;

/// The edges of two hulls that are left to be tested against each other.
pub struct EdgePairs {
    first: Vec<usize>,
    second: Vec<usize>,
    second_arcs: Table<{ arc::COLUMNS }>,
}

pub struct EdgePair {
    pub first: usize,
    pub second: usize,
    /// Of unit length, out of the second hull and in its frame.
    pub normal: Vec3,
}

impl Default for EdgePairs {
    fn default() -> Self {
        Self { first: Vec::new(), second: Vec::new(), second_arcs: Table::new([0.0; arc::COLUMNS], []) }
    }
}

impl EdgePairs {
    pub fn clear(&mut self) {
        self.first.clear();
        self.second.clear();
        self.second_arcs.clear();
    }

    /// Ignores an index that is in a table's padding.
    #[inline(always)]
    pub fn add_first(&mut self, hull: &Polytope, edge: usize) {
        if edge < hull.edges.len() {
            self.first.push(edge);
        }
    }

    /// Ignores an index that is in a table's padding.
    #[inline(always)]
    pub fn add_second(&mut self, hull: &Polytope, edge: usize) {
        if edge < hull.edges.len() {
            self.second.push(edge);
            self.second_arcs.push(hull.arcs.record(edge));
        }
    }

    pub fn has_first(&self) -> bool {
        !self.first.is_empty()
    }

    /// The pair that separates most, if that is by more than `to_beat`. Of equals, the first in order.
    #[inline(always)]
    pub fn best<L: Lanes>(
        &self,
        first: &Polytope,
        second: &Polytope,
        to_second: &Affine3A,
        mut to_beat: f32,
    ) -> Option<EdgePair> {
        let mut best = None;
        for &index in &self.first {
            let edge = &first.edges[index];
            let tail = Vectors::<L>::splat(to_second.transform_point3a(edge.tail));
            let direction = Vectors::<L>::splat(to_second.matrix3 * edge.direction);
            let first_side = Vectors::<L>::splat(to_second.matrix3 * edge.sides[0]);
            let second_side = Vectors::<L>::splat(to_second.matrix3 * edge.sides[1]);

            for arcs in self.second_arcs.groups::<L>() {
                let (from, to) = (arcs.vectors(arc::FIRST_NORMAL), arcs.vectors(arc::SECOND_NORMAL));
                let (from_along, to_along) = (from.dot(direction), to.dot(direction));
                let straddles = (from_along * to_along).below(L::zero());
                // Skipping ahead pays for one lane. In several, some lane nearly always straddles.
                if L::WIDTH == 1 && !straddles.any() {
                    continue;
                }
                let normal = from * to_along.abs() + to * from_along.abs();
                let crosses = straddles & normal.dot(first_side).greater(normal.dot(second_side)).at_most(L::zero());
                if !crosses.any() {
                    continue;
                }
                let length = normal.dot(normal).sqrt();
                let separation = normal.dot(tail - arcs.vectors(arc::TAIL)) / length;
                for lane in (crosses & L::splat(to_beat).below(separation)).lanes() {
                    let found = Vec3::from(normal.lane(lane));
                    let (separation, length) = (separation.to_array()[lane], length.to_array()[lane]);
                    if separation > to_beat && length > 0.0 && opposes(first, index, to_second, found) {
                        to_beat = separation;
                        best = Some(EdgePair {
                            first: index,
                            second: self.second[arcs.first + lane],
                            normal: found / length,
                        });
                    }
                }
            }
        }
        best.map(|pair| pair.sharpened(first, second, to_second))
    }
}

impl EdgePair {
    /// The normals of a knife edge all but cancel, and take the axis's precision with them. Its direction does not.
    fn sharpened(self, first: &Polytope, second: &Polytope, to_second: &Affine3A) -> Self {
        let across = (to_second.matrix3 * first.edges[self.first].direction).cross(second.edges[self.second].direction);
        if across.length() * second.arcs.record(self.second)[arc::BULGE] < 2.0 {
            return self;
        }
        let normal = Vec3::from(across.normalize());
        Self { normal: normal * normal.dot(self.normal).signum(), ..self }
    }
}

/// Whether `normal` points into the hull at this edge. The two sides of a nearly flat edge cannot tell it from its
/// opposite.
#[inline(always)]
fn opposes(hull: &Polytope, edge: usize, to_second: &Affine3A, normal: Vec3) -> bool {
    let [first_side, second_side] = hull.edges[edge].sides;
    let normals = hull.arcs.vector(edge, arc::FIRST_NORMAL) + hull.arcs.vector(edge, arc::SECOND_NORMAL);
    to_second.transform_vector3(normals + Vec3::from(first_side + second_side)).dot(normal) < 0.0
}
