//! Boxes over a closed mesh's triangles, split at the median, to tell how far a point is from it and on which side.

use glam::{DVec3, Vec3};

use crate::triangle::{ODD_RAY, distance_squared, exit_count};
use crate::{Aabb, TriangleMesh};

const LEAF_TRIANGLES: usize = 4;

pub struct Tree {
    triangles: Vec<[Vec3; 3]>,
    /// Node `n` has children `2n + 1` and `2n + 2`, which halve its triangles.
    boxes: Vec<Aabb>,
}

#[derive(Clone, Copy)]
struct Node {
    index: usize,
    start: usize,
    end: usize,
}

impl Node {
    fn children(self) -> Option<[Self; 2]> {
        let Self { index, start, end } = self;
        let middle = start.midpoint(end);
        (end - start > LEAF_TRIANGLES).then_some([
            Self { index: 2 * index + 1, start, end: middle },
            Self { index: 2 * index + 2, start: middle, end },
        ])
    }
}

impl Tree {
    pub fn new(mesh: &TriangleMesh) -> Self {
        let triangles: Vec<_> = (0..mesh.triangles.len()).map(|index| mesh.corners(index)).collect();
        let leaves = triangles.len().div_ceil(LEAF_TRIANGLES).next_power_of_two();
        let mut tree = Self { triangles, boxes: vec![Aabb::EMPTY; 2 * leaves] };
        tree.build(tree.root());
        tree
    }

    fn root(&self) -> Node {
        Node { index: 0, start: 0, end: self.triangles.len() }
    }

    fn build(&mut self, node: Node) {
        let triangles = &mut self.triangles[node.start..node.end];
        self.boxes[node.index] = Aabb::from_points(triangles.as_flattened().iter().copied());
        if let Some([low, high]) = node.children() {
            let middle = |[a, b, c]: &[Vec3; 3]| *a + *b + *c;
            let axis = Aabb::from_points(triangles.iter().map(middle)).size().max_position();
            triangles.select_nth_unstable_by(low.end - low.start, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            self.build(low);
            self.build(high);
        }
    }

    /// The distance to the nearest triangle, and its corners.
    pub fn nearest(&self, point: DVec3) -> (f64, [DVec3; 3]) {
        let mut nearest = (f64::INFINITY, 0);
        self.find_nearer(self.root(), point, &mut nearest);
        (nearest.0.sqrt(), self.corners(nearest.1))
    }

    /// `nearest` is a squared distance and a triangle.
    fn find_nearer(&self, node: Node, point: DVec3, nearest: &mut (f64, usize)) {
        let Some([low, high]) = node.children() else {
            for triangle in node.start..node.end {
                let distance = distance_squared(point, self.corners(triangle));
                if distance < nearest.0 {
                    *nearest = (distance, triangle);
                }
            }
            return;
        };
        let with_distance = |child: Node| {
            let Aabb { min, max } = self.boxes[child.index];
            (point.max(min.as_dvec3()).min(max.as_dvec3()).distance_squared(point), child)
        };
        let (low, high) = (with_distance(low), with_distance(high));
        for (to_box, child) in if low.0 <= high.0 { [low, high] } else { [high, low] } {
            if to_box < nearest.0 {
                self.find_nearer(child, point, nearest);
            }
        }
    }

    /// Whether the mesh winds round the point.
    pub fn contains(&self, point: DVec3) -> bool {
        self.exits(self.root(), point) > 0
    }

    /// How much more often the ray from `point` leaves the solid than enters it.
    fn exits(&self, node: Node, point: DVec3) -> i32 {
        let Aabb { min, max } = self.boxes[node.index];
        let [near, far] = [min, max].map(|corner| (corner.as_dvec3() - point) * ODD_RAY.recip());
        if near.max_element().max(0.0) > far.min_element() {
            return 0;
        }
        if let Some([low, high]) = node.children() {
            return self.exits(low, point) + self.exits(high, point);
        }
        (node.start..node.end).map(|triangle| exit_count(point, self.corners(triangle))).sum()
    }

    #[inline]
    fn corners(&self, triangle: usize) -> [DVec3; 3] {
        let [a, b, c] = self.triangles[triangle];
        [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()]
    }
}
