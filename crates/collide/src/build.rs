//! Builds a hierarchy from the top down, by halving items along the axis on which their centres spread most.
//!
//! Halving by count bounds the depth whatever the boxes are, and is not thrown by a body that has flown far away. Its
//! weakness is a huge box, such as the ground, which would swell every node above it; so oversized boxes get a subtree
//! of their own. Ties go to the lower index, so the tree depends on nothing but its input.

use glam::Vec3A;
use kerf_geometry::Aabb;

use crate::node::{ITEM, Node, Slot};

/// A box is oversized when its longest side is this many times the median. Lower, and ordinary mixes of sizes are
/// searched twice; higher, and walls end up among the bodies that they hold.
const OVERSIZED: f32 = 8.0;

/// About how many boxes the median side is taken from.
const SIZE_SAMPLES: usize = 63;

#[derive(Clone, Copy)]
struct Entry {
    center: [f32; 3],
    item: u32,
}

/// The nodes, each after its parent and with no boxes set yet, and the slot of each item.
pub fn build(boxes: &[Aabb]) -> (Vec<Node>, Vec<Slot>) {
    assert!(boxes.len() < ITEM as usize / 2, "too many boxes for a hierarchy");
    let mut builder = Builder { nodes: Vec::with_capacity(boxes.len() / 2 + 1), slots: vec![Slot::NONE; boxes.len()] };
    let mut classes = size_classes(boxes);
    let mut groups: Vec<&mut [Entry]> =
        classes.iter_mut().filter(|class| !class.is_empty()).map(|class| &mut class[..]).collect();
    match &mut groups[..] {
        [] => {}
        [only] => builder.subtree(only, Slot::NONE),
        several => builder.node(several, Slot::NONE),
    }
    (builder.nodes, builder.slots)
}

/// The ordinary, the oversized and the empty boxes.
fn size_classes(boxes: &[Aabb]) -> [Vec<Entry>; 3] {
    let samples = boxes.iter().step_by(boxes.len() / SIZE_SAMPLES + 1).filter(|bounds| !bounds.is_empty());
    let mut sides: Vec<f32> = samples.map(|bounds| bounds.size().max_element()).collect();
    sides.sort_unstable_by(f32::total_cmp);
    let longest_ordinary = sides.get(sides.len() / 2).map_or(f32::INFINITY, |median| OVERSIZED * median);

    let mut classes = [Vec::with_capacity(boxes.len()), Vec::new(), Vec::new()];
    for (bounds, item) in boxes.iter().zip(0..) {
        let class = if bounds.is_empty() { 2 } else { usize::from(bounds.size().max_element() > longest_ordinary) };
        let center = bounds.center();
        classes[class].push(Entry { center: if center.is_finite() { center.into() } else { [0.0; 3] }, item });
    }
    classes
}

struct Builder {
    nodes: Vec<Node>,
    slots: Vec<Slot>,
}

impl Builder {
    fn subtree(&mut self, entries: &mut [Entry], parent: Slot) {
        if entries.len() <= 4 {
            entries.sort_unstable_by_key(|entry| entry.item);
            let mut singles = entries.chunks_mut(1);
            return self.node(&mut [(); 4].map(|()| singles.next().unwrap_or_default()), parent);
        }
        let [[a, b], [c, d]] = halve(entries).map(halve);
        self.node(&mut [a, b, c, d], parent);
    }

    /// Adds a node with a group in each lane.
    fn node(&mut self, groups: &mut [&mut [Entry]], parent: Slot) {
        let node = self.nodes.len();
        self.nodes.push(Node::new(parent));
        for (lane, group) in groups.iter_mut().enumerate() {
            match group {
                [] => {}
                [only] => {
                    self.nodes[node].children[lane] = ITEM | only.item;
                    self.slots[only.item as usize] = Slot::new(node, lane);
                }
                _ => {
                    self.nodes[node].children[lane] = self.nodes.len() as u32;
                    self.subtree(group, Slot::new(node, lane));
                }
            }
        }
    }
}

/// Two near halves, the first of a size that fills whole nodes. What fits one node best is left together.
fn halve(entries: &mut [Entry]) -> [&mut [Entry]; 2] {
    let first = match entries.len() {
        2 => 1,
        count @ 0..=4 => count,
        count @ 5..=32 => 4 * count.div_ceil(8),
        count => 16 * count.div_ceil(32),
    };
    if first < entries.len() {
        let centers = entries.iter().map(|entry| Vec3A::from(entry.center));
        let (low, high) = centers.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let axis = (high - low).max_position();
        let key = |entry: &Entry| u64::from(ordered_bits(entry.center[axis])) << 32 | u64::from(entry.item);
        entries.select_nth_unstable_by_key(first, key);
    }
    entries.split_at_mut(first).into()
}

/// An integer that sorts as the number does.
fn ordered_bits(number: f32) -> u32 {
    let bits = number.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}
