//! A hierarchy of boxes, split at the median, to search once and throw away.

use crate::Aabb;

const LEAF_ITEMS: usize = 8;

/// Node n has children 2n + 1 and 2n + 2, which hold the halves of its run of `items`.
pub struct Boxes {
    nodes: Vec<Aabb>,
    items: Vec<(Aabb, usize)>,
}

impl Boxes {
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut items: Vec<_> = boxes.zip(0..).collect();
        let mut nodes = vec![Aabb::EMPTY; 2 * items.len().div_ceil(LEAF_ITEMS).next_power_of_two()];
        build(&mut nodes, 0, &mut items);
        Self { nodes, items }
    }

    /// The index of each box that `is_wanted`, in rising order. Whatever holds a wanted box must be wanted too.
    pub fn find(&self, is_wanted: impl Fn(&Aabb) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        self.search(0, &self.items, &is_wanted, &mut found);
        found.sort_unstable();
        found
    }

    fn search(&self, node: usize, items: &[(Aabb, usize)], is_wanted: &impl Fn(&Aabb) -> bool, found: &mut Vec<usize>) {
        if items.is_empty() || !is_wanted(&self.nodes[node]) {
            return;
        }
        if items.len() <= LEAF_ITEMS {
            found.extend(items.iter().filter(|(bounds, _)| is_wanted(bounds)).map(|&(_, index)| index));
        } else {
            let (low, high) = items.split_at(items.len() / 2);
            self.search(2 * node + 1, low, is_wanted, found);
            self.search(2 * node + 2, high, is_wanted, found);
        }
    }
}

fn build(nodes: &mut [Aabb], node: usize, items: &mut [(Aabb, usize)]) {
    nodes[node] = items.iter().fold(Aabb::EMPTY, |all, (bounds, _)| all.union(bounds));
    if items.len() > LEAF_ITEMS {
        let axis = Aabb::from_points(items.iter().map(|(bounds, _)| bounds.center())).size().max_position();
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
        let (low, high) = items.split_at_mut(middle);
        build(nodes, 2 * node + 1, low);
        build(nodes, 2 * node + 2, high);
    }
}
