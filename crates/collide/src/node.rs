//! Four boxes side by side, so that one comparison tests them all.

use glam::{Vec3, Vec4};
use kerf_geometry::Aabb;

/// Set in a child that is an item rather than a node.
pub const ITEM: u32 = 1 << 31;

/// One of a node's four places: the node's index times four, plus the lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot(u32);

impl Slot {
    /// The parent of the root.
    pub const NONE: Self = Self(u32::MAX);

    pub fn new(node: usize, lane: usize) -> Self {
        Self((4 * node + lane) as u32)
    }

    pub fn node(self) -> usize {
        self.0 as usize / 4
    }

    pub fn lane(self) -> usize {
        self.0 as usize % 4
    }
}

/// An unused lane has an empty box, which no query reaches. Aligned so that a node takes two cache lines, not three.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Node {
    /// By axis, then by lane.
    pub min: [Vec4; 3],
    pub max: [Vec4; 3],
    pub children: [u32; 4],
    pub parent: Slot,
}

impl Node {
    pub fn new(parent: Slot) -> Self {
        Self { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3], children: [0; 4], parent }
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Aabb {
        Aabb { min: Vec3::from(self.min.map(|axis| axis[lane])), max: Vec3::from(self.max.map(|axis| axis[lane])) }
    }

    /// Stores a box that is inside out, or has a NaN, as empty, so that it cannot hide its siblings.
    #[inline]
    pub fn set_lane(&mut self, lane: usize, bounds: &Aabb) {
        let bounds = if bounds.is_empty() { &Aabb::EMPTY } else { bounds };
        for axis in 0..3 {
            self.min[axis][lane] = bounds.min[axis];
            self.max[axis][lane] = bounds.max[axis];
        }
    }

    /// The box round all four.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb { min: Vec3::from(self.min.map(Vec4::min_element)), max: Vec3::from(self.max.map(Vec4::max_element)) }
    }
}
