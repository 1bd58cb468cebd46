//! A bounding volume hierarchy with four children a node, for the broad phase and for triangle meshes.
//!
//! Each item has a lane of its own, so a query reports exactly the boxes that it touches. Changing boxes keeps the
//! tree correct but not tight: build it again once they have moved far.

use glam::{Vec3, Vec4};
use kerf_geometry::Aabb;

use crate::build::build;
use crate::node::{ITEM, Node, Slot};

/// Entries in a query's stack. Each level leaves at most three, and the largest tree allowed has 18 levels.
const STACK: usize = 64;

/// A ray leaves a box this much later than computed, so that rounding cannot make it miss a flat box or an edge.
const EXIT_SLACK: f32 = 1.0 + 4.0 * f32::EPSILON;

/// A tree over boxes. An item is an index into the slice that it was built from. Empty boxes are never found.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    /// The root is first, and each node comes after its parent.
    nodes: Vec<Node>,
    /// Where each item is.
    slots: Vec<Slot>,
}

impl Hierarchy {
    /// The tree over these boxes.
    pub fn build(boxes: &[Aabb]) -> Self {
        let (nodes, slots) = build(boxes);
        let mut hierarchy = Self { nodes, slots };
        hierarchy.refit(boxes);
        hierarchy
    }

    /// The number of items, empty ones too.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether it has no items.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The box round every item.
    pub fn bounds(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, Node::bounds)
    }

    /// Which of so many zones an item was in when the tree was built. They hold about equal numbers, and those with near
    /// numbers lie together.
    #[inline]
    pub fn zone_of(&self, item: u32, zones: usize) -> usize {
        self.slots.get(item as usize).map_or(0, |slot| (slot.node() * zones) as u32 / self.nodes.len() as u32) as usize
    }

    /// Changes the box of one item, and refits the nodes above it.
    pub fn update(&mut self, item: u32, mut bounds: Aabb) {
        let mut slot = self.slots[item as usize];
        while slot != Slot::NONE {
            let node = &mut self.nodes[slot.node()];
            if node.lane(slot.lane()) == bounds {
                return;
            }
            node.set_lane(slot.lane(), &bounds);
            (slot, bounds) = (node.parent, node.bounds());
        }
    }

    /// Changes every box. There must be one for each item.
    pub fn refit(&mut self, boxes: &[Aabb]) {
        assert_eq!(boxes.len(), self.len(), "a refit needs one box for each item");
        for (slot, bounds) in self.slots.iter().zip(boxes) {
            self.nodes[slot.node()].set_lane(slot.lane(), bounds);
        }
        for index in (1..self.nodes.len()).rev() {
            let (parent, bounds) = (self.nodes[index].parent, self.nodes[index].bounds());
            self.nodes[parent.node()].set_lane(parent.lane(), &bounds);
        }
    }

    /// Visits each item whose box overlaps or touches `bounds`, once, in an order that depends only on the tree.
    #[inline]
    pub fn for_each_overlap(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        self.any_overlap(bounds, |item| {
            visit(item);
            false
        });
    }

    /// Whether `is_wanted` holds for any of the items that [`Self::for_each_overlap`] visits. Stops at the first.
    #[inline]
    pub fn any_overlap(&self, bounds: &Aabb, mut is_wanted: impl FnMut(u32) -> bool) -> bool {
        if self.nodes.is_empty() || bounds.is_empty() {
            return false;
        }
        // An infinite query would touch the infinite corners of empty lanes.
        let min = bounds.min.max(Vec3::MIN).to_array().map(Vec4::splat);
        let max = bounds.max.min(Vec3::MAX).to_array().map(Vec4::splat);
        let (mut stack, mut depth) = ([0_u32; STACK], 1);
        while depth > 0 {
            depth -= 1;
            let node = &self.nodes[stack[depth] as usize];
            let on_axis = |axis: usize| node.min[axis].cmple(max[axis]) & min[axis].cmple(node.max[axis]);
            for lane in lanes((on_axis(0) & on_axis(1) & on_axis(2)).bitmask()) {
                let child = node.children[lane];
                if child & ITEM == 0 {
                    stack[depth] = child;
                    depth += 1;
                } else if is_wanted(child & !ITEM) {
                    return true;
                }
            }
        }
        false
    }

    /// Visits each item for which `may_hold` accepts the boxes of all the nodes above it. Its own box is not offered.
    pub fn for_each_under(&self, mut may_hold: impl FnMut(&Aabb) -> bool, mut visit: impl FnMut(u32)) {
        let bounds = self.bounds();
        let (mut stack, mut depth) = ([0_u32; STACK], usize::from(!bounds.is_empty() && may_hold(&bounds)));
        while depth > 0 {
            depth -= 1;
            let node = &self.nodes[stack[depth] as usize];
            for lane in lanes(node.min[0].cmple(node.max[0]).bitmask()) {
                let child = node.children[lane];
                if child & ITEM != 0 {
                    visit(child & !ITEM);
                } else if may_hold(&node.lane(lane)) {
                    stack[depth] = child;
                    depth += 1;
                }
            }
        }
    }

    /// Visits the items whose boxes `origin + t * direction` meets for t from 0 to `max_t`, roughly nearest first.
    /// `visit` gets the item and the current `max_t`, and returns the new one: lower it to skip what lies beyond a hit.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, mut max_t: f32, mut visit: impl FnMut(u32, f32) -> f32) {
        if self.nodes.is_empty() || !origin.is_finite() || !direction.is_finite() {
            return;
        }
        let inverse = direction.recip();
        let (mut stack, mut depth) = ([(0.0, 0_u32); STACK], 1);
        while depth > 0 {
            depth -= 1;
            let (entry, child) = stack[depth];
            if entry > max_t * EXIT_SLACK {
                continue;
            }
            if child & ITEM != 0 {
                max_t = visit(child & !ITEM, max_t);
                continue;
            }
            let node = &self.nodes[child as usize];
            let (entries, exits) = ray_spans(node, origin, inverse, max_t);
            let first = depth;
            for lane in lanes((entries.cmple(exits * EXIT_SLACK) & entries.cmplt(Vec4::INFINITY)).bitmask()) {
                stack[depth] = (entries[lane], node.children[lane]);
                depth += 1;
            }
            stack[first..depth].sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        }
    }
}

/// When a ray enters and leaves each of a node's boxes.
#[inline]
fn ray_spans(node: &Node, origin: Vec3, inverse: Vec3, max_t: f32) -> (Vec4, Vec4) {
    let (mut entries, mut exits) = (Vec4::ZERO, Vec4::splat(max_t));
    for axis in 0..3 {
        let sides =
            if inverse[axis] < 0.0 { [node.max[axis], node.min[axis]] } else { [node.min[axis], node.max[axis]] };
        let [near, far] = sides.map(|side| (side - origin[axis]) * inverse[axis]);
        // A ray that runs within a side gives NaN, which these comparisons pass over.
        entries = Vec4::select(near.cmpgt(entries), near, entries);
        exits = Vec4::select(far.cmplt(exits), far, exits);
    }
    (entries, exits)
}

/// The lanes whose bits are set.
#[inline]
fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 4);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
