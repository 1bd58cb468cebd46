//! Whether a contour, seen along an axis, bounds one layer of surface all through the step.
//!
//! It does if just one loop runs anticlockwise and no two edges ever meet, neighbours apart. Neighbours cannot fold
//! onto each other without bringing a third edge along.

use glam::{Vec3, Vec3A, Vec4, Vec4Swizzles};
use kerf_lanes::{Kernel, Lanes, MAX_WIDTH, Mask, Simd, Vectors};

use super::Contour;
use crate::bounds::{Bits, Path};
use crate::elementary::filters::always_parted;
use crate::elementary::gap::{Gap, Shape};
use crate::tolerance::CONTOUR_CLEARANCE;

impl Contour {
    pub fn stays_simple(&self, paths: &[Path], axis: Vec3, simd: Simd) -> bool {
        let Some(&first) = self.vertices.first() else { return false };
        // Measuring from a vertex takes out the motion that the whole patch shares.
        let (origin, (across, up)) = (paths[first as usize], Vec3A::from(axis).any_orthonormal_pair());
        let mut reach = Vec3A::ZERO;
        let mut project = |&vertex: &u32| {
            let (start, end) = (paths[vertex as usize].start - origin.start, paths[vertex as usize].end - origin.end);
            reach = reach.max(start.abs()).max(end.abs());
            Vec4::new(start.dot(across), start.dot(up), end.dot(across), end.dot(up))
        };
        let points: Vec<Vec4> = self.vertices.iter().map(&mut project).collect();
        let mut next: Vec<usize> = (1..=points.len()).collect();
        self.loops.iter().for_each(|found| next[found.end - 1] = found.start);

        let area = |index: usize| points[index].xy().as_dvec2().perp_dot(points[next[index]].xy().as_dvec2());
        let outer_loops = || self.loops.iter().filter(|&found| found.clone().map(area).sum::<f64>() >= 0.0).count();
        let clearance = CONTOUR_CLEARANCE * reach.max_element();
        (self.loops.len() == 1 || outer_loops() == 1)
            && simd.run(EdgesKeepApart { points: &points, next: &next, clearance })
    }
}

/// Edge `i` runs from point `i` to point `next[i]`.
struct EdgesKeepApart<'a> {
    /// In the plane, at the start and then at the end.
    points: &'a [Vec4],
    next: &'a [usize],
    clearance: f32,
}

impl Kernel for EdgesKeepApart<'_> {
    type Output = bool;

    fn run<L: Lanes>(self) -> bool {
        L::enable(
            #[inline(always)]
            || {
                for batch in self.near_edges::<L>().chunks(L::WIDTH) {
                    let (mut start, mut end) = ([Vectors::<L>::zero(); 4], [Vectors::<L>::zero(); 4]);
                    for corner in 0..4 {
                        [start[corner].x, start[corner].y, end[corner].x, end[corner].y] = L::gather(
                            #[inline(always)]
                            |lane| self.points[batch[lane.min(batch.len() - 1)][corner] as usize].into(),
                        );
                    }
                    let (start, end) = (Gap::new(Shape::EdgeEdge, start), Gap::new(Shape::EdgeEdge, end));
                    if always_parted::<L, 1>(Shape::EdgeEdge, &start, &end, self.clearance).bits()
                        != (1 << L::WIDTH) - 1
                    {
                        return false;
                    }
                }
                true
            },
        )
    }
}

impl EdgesKeepApart<'_> {
    /// The ends of the edges that are not neighbours and whose boxes overlap.
    #[inline(always)]
    fn near_edges<L: Lanes>(&self) -> Vec<[u32; 4]> {
        let (count, stride) = (self.points.len(), self.points.len() + MAX_WIDTH);
        // The lowest x and y of each edge's box, then its highest, negated. The padding overlaps nothing.
        let mut sides = vec![f32::INFINITY; 4 * stride];
        for (index, (&from, &to)) in self.points.iter().zip(self.next).enumerate() {
            let (low, high) = (from.min(self.points[to]), from.max(self.points[to]));
            let (low, high) = (low.xy().min(low.zw()) - self.clearance, high.xy().max(high.zw()) + self.clearance);
            for (side, value) in [low.x, low.y, -high.x, -high.y].into_iter().enumerate() {
                sides[side * stride + index] = value;
            }
        }
        let mut near = Vec::with_capacity(2 * count);
        for first in 0..count {
            // The edge after it is either its neighbour or the first of another loop.
            let after = first + 1 + usize::from(self.next[first] == first + 1);
            for start in (after..count).step_by(L::WIDTH) {
                let mut overlaps = u32::MAX;
                for side in 0..4 {
                    let limit = L::splat(-sides[(side ^ 2) * stride + first]);
                    overlaps &= L::load(&sides[side * stride + start..]).at_most(limit).bits();
                }
                for second in Bits(overlaps.into()).map(|lane| start + lane) {
                    if second < count && self.next[second] != first {
                        near.push([first, self.next[first], second, self.next[second]].map(|point| point as u32));
                    }
                }
            }
        }
        near
    }
}
