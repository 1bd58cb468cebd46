//! The edge-pair kernel: one edge of the first hull against a register of the second's at a time.
//!
//! Two edges give a face of the Minkowski difference only if their arcs cross on the Gauss map, the first's negated:
//! each must straddle the other's great circle, on the same half of the sphere. That test runs in lanes, and passes
//! about one pair in fifty.
//!
//! An arc from normal `c` to normal `d` meets the great circle of an edge along `e` at `c |d·e| + d |c·e|`. That point is
//! used as the axis in place of the usual cross product. It needs no test for parallel edges, because rounding moves it
//! along the arc and never off it.

use glam::{Affine3A, Vec3, Vec3A};
use kerf_lanes::{Lanes, Mask, Vectors};

use crate::shape::polytope::{Edge, Polytope, arc};
use crate::shape::table::Table;

/// The [bulge](arc::BULGE) of an edge whose faces meet at 60°.
const KNIFE_BULGE: f32 = 2.0;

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
    pub fn best<L: Lanes>(&self, first: &Polytope, to_second: &Affine3A, mut to_beat: f32) -> Option<EdgePair> {
        let mut best = None;
        for &index in &self.first {
            let edge = first.edges[index].transformed(to_second);
            let direction = Vectors::<L>::splat(edge.direction);
            let (first_normal, second_normal) =
                (Vectors::<L>::splat(edge.normals[0]), Vectors::<L>::splat(edge.normals[1]));

            for arcs in self.second_arcs.groups::<L>() {
                let from_along = arcs.vectors(arc::FIRST_NORMAL).dot(direction);
                let straddling = from_along * arcs.vectors(arc::SECOND_NORMAL).dot(direction);
                // Skipping ahead pays for one lane. In several, some lane nearly always straddles.
                if L::WIDTH == 1 && !straddling.below(L::zero()).any() {
                    continue;
                }
                let other_direction = arcs.vectors(arc::DIRECTION);
                let second_along = second_normal.dot(other_direction);
                let straddled = first_normal.dot(other_direction) * second_along;
                for lane in straddling.greater(straddled).greater(from_along * second_along).below(L::zero()).lanes() {
                    let other = arcs.first + lane;
                    if let Some((normal, separation)) = crossing(&edge, &self.second_arcs.record(other), to_beat) {
                        to_beat = separation;
                        best = Some(EdgePair { first: index, second: self.second[other], normal: normal.into() });
                    }
                }
            }
        }
        best
    }
}

/// For arcs that seem to cross: the axis out of the second edge, and its separation if that is more than `to_beat`.
#[inline(always)]
fn crossing(edge: &Edge, other: &[f32; arc::COLUMNS], to_beat: f32) -> Option<(Vec3A, f32)> {
    let vector = |column: usize| Vec3A::from_slice(&other[column..]);
    let (from, to) = (vector(arc::FIRST_NORMAL), vector(arc::SECOND_NORMAL));
    let mut normal = from * to.dot(edge.direction).abs() + to * from.dot(edge.direction).abs();
    // The normals of a knife edge all but cancel, and take the axis's precision with them. Its direction does not.
    if other[arc::BULGE] > KNIFE_BULGE {
        let across = edge.direction.cross(vector(arc::DIRECTION));
        if across.length() * other[arc::BULGE] > KNIFE_BULGE {
            normal = across * across.dot(normal).signum();
        }
    }
    let length = normal.length();
    let separation = normal.dot(edge.tail - vector(arc::TAIL)) / length;
    (separation > to_beat && length > 0.0 && edge.supports(-normal)).then(|| (normal / length, separation))
}
