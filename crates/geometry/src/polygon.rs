//! Triangulates polygons with holes, by joining each hole to what surrounds it and clipping ears (Eberly,
//! "Triangulation by Ear Clipping").
//!
//! Every side of the input is a side of one triangle, and every other side is shared by two, even where an outline
//! crosses itself or has no area. So a cap made from the triangles always closes its mesh.

use std::collections::VecDeque;
use std::ops::Range;

use glam::DVec2;

use crate::tolerances::LEAST_EAR_HEIGHT;

/// Triangles, as indices into `points`. Each of `outlines` is a range of the points: counter-clockwise round material,
/// and clockwise round a hole.
pub fn triangulate(points: &[DVec2], outlines: &[Range<usize>]) -> Vec<[u32; 3]> {
    let mut rings = Rings { nodes: Vec::with_capacity(points.len() + 2 * outlines.len()), joined: Vec::new() };
    rings.nodes.extend((0..points.len()).map(|point| Node { at: points[point], point, previous: point, next: point }));
    let (mut starts, mut holes) = (Vec::new(), Vec::new());
    for outline in outlines.iter().filter(|outline| outline.len() >= 3) {
        let mut area = 0.0;
        for (from, to) in outline.clone().zip(outline.clone().skip(1).chain([outline.start])) {
            rings.link(from, to);
            area += turn(points[outline.start], points[from], points[to]);
        }
        if area >= 0.0 {
            starts.push(outline.start);
            rings.joined.extend(outline.clone());
        } else {
            let rightmost = outline.clone().max_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
            holes.push((rightmost.unwrap_or(outline.start), outline.clone()));
        }
    }

    holes.sort_by(|a, b| points[b.0].x.total_cmp(&points[a.0].x));
    for (rightmost, outline) in holes {
        match rings.visible_from(points[rightmost]) {
            Some(outer) => {
                rings.bridge(outer, rightmost);
                rings.joined.extend(outline);
            }
            // With nothing round it, it is an outline so thin that rounding has turned it over.
            None => starts.push(rightmost),
        }
    }

    let mut triangles = Vec::with_capacity(rings.nodes.len());
    starts.into_iter().for_each(|start| rings.clip_ears(start, &mut triangles));
    triangles
}

/// Positive if `a`, `b`, `c` turn left.
#[inline]
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// One visit to a point. The ends of a bridge are visited twice.
#[derive(Clone, Copy)]
struct Node {
    at: DVec2,
    point: usize,
    previous: usize,
    /// Itself, once it is clipped.
    next: usize,
}

struct Rings {
    nodes: Vec<Node>,
    /// The nodes of outer rings, and of the holes that are joined to them so far.
    joined: Vec<usize>,
}

impl Rings {
    fn link(&mut self, from: usize, to: usize) {
        (self.nodes[from].next, self.nodes[to].previous) = (to, from);
    }

    fn corner(&self, node: usize) -> [DVec2; 3] {
        let Node { at, previous, next, .. } = self.nodes[node];
        [self.nodes[previous].at, at, self.nodes[next].at]
    }

    fn ring(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), move |&node| Some(self.nodes[node].next).filter(|&next| next != start))
    }

    /// A joined node that a straight line from `from` reaches, found from the first side to its right.
    fn visible_from(&self, from: DVec2) -> Option<usize> {
        let crossing = |&node: &usize| {
            let [_, low, high] = self.corner(node);
            (low.y <= from.y && from.y < high.y && turn(low, high, from) >= 0.0).then(|| {
                let x = low.x + (high.x - low.x) * (from.y - low.y) / (high.y - low.y);
                (x, if low.x > high.x { node } else { self.nodes[node].next })
            })
        };
        let (x, end) = self.joined.iter().filter_map(crossing).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (hit, end_at) = (DVec2::new(x, from.y), self.nodes[end].at);

        // Of the nodes that could hide that end, the one nearest in angle to the ray is hidden by none.
        let side = if end_at.y < from.y { -1.0 } else { 1.0 };
        let could_hide = |at: DVec2| {
            let turns = [turn(from, hit, at), turn(hit, end_at, at), turn(end_at, from, at)];
            at == end_at || (from.x..=end_at.x).contains(&at.x) && turns.iter().all(|turn| turn * side >= 0.0)
        };
        let faces_hole = |node: usize| {
            let [a, b, c] = self.corner(node);
            let sides = [turn(a, b, from) >= 0.0, turn(b, c, from) >= 0.0];
            if turn(a, b, c) > 0.0 { sides == [true; 2] } else { sides != [false; 2] }
        };
        let rank = |node: usize| {
            let offset = self.nodes[node].at - from;
            [offset.y.abs() / offset.x.max(f64::MIN_POSITIVE), offset.x]
        };
        let candidates =
            self.joined.iter().copied().filter(|&node| could_hide(self.nodes[node].at) && faces_hole(node));
        Some(candidates.reduce(|best, node| if rank(node) < rank(best) { node } else { best }).unwrap_or(end))
    }

    fn bridge(&mut self, outer: usize, inner: usize) {
        let (inner_again, outer_again) = (self.nodes.len(), self.nodes.len() + 1);
        self.nodes.extend([self.nodes[inner], self.nodes[outer]]);
        let (before_inner, after_outer) = (self.nodes[inner].previous, self.nodes[outer].next);
        for (from, to) in
            [(outer, inner), (before_inner, inner_again), (inner_again, outer_again), (outer_again, after_outer)]
        {
            self.link(from, to);
        }
        self.joined.extend([inner_again, outer_again]);
    }

    /// Takes ears with some height first, then any true ear, and only then the corner that covers least.
    fn clip_ears(&mut self, mut start: usize, triangles: &mut Vec<[u32; 3]>) {
        let mut waiting: VecDeque<usize> = self.ring(start).collect();
        let first = self.nodes[start].at;
        let size = waiting.iter().map(|&node| (self.nodes[node].at - first).abs().max_element()).fold(0.0, f64::max);
        let (mut left, mut margin) = (waiting.len(), LEAST_EAR_HEIGHT * size);
        let mut blockers: Vec<usize> = self.ring(start).filter(|&node| !self.is_convex(node, margin)).collect();
        blockers.sort_unstable_by(|&a, &b| self.nodes[a].at.x.total_cmp(&self.nodes[b].at.x));

        while left >= 3 {
            let ear = match waiting.pop_front() {
                Some(node) if self.nodes[node].next == node => continue,
                Some(node) if left == 3 || self.is_ear(node, &blockers, margin) => node,
                Some(_) => continue,
                None if margin > 0.0 => {
                    margin = 0.0;
                    waiting.extend(self.ring(start));
                    continue;
                }
                None => {
                    let area = |node: usize| {
                        let [a, b, c] = self.corner(node);
                        turn(a, b, c).abs()
                    };
                    self.ring(start).min_by(|&a, &b| area(a).total_cmp(&area(b))).unwrap_or(start)
                }
            };
            let Node { previous, next, .. } = self.nodes[ear];
            let [a, b, c] = [previous, ear, next].map(|node| self.nodes[node].point as u32);
            if a != b && b != c && c != a {
                triangles.push([a, b, c]);
            }
            self.link(previous, next);
            (self.nodes[ear].next, start, left) = (ear, next, left - 1);
            // Its neighbours go last, which gives fatter triangles than a fan would.
            waiting.pop_front_if(|&mut node| node == next);
            waiting.extend([previous, next]);
        }
    }

    fn is_convex(&self, node: usize, margin: f64) -> bool {
        let [a, b, c] = self.corner(node);
        turn(a, b, c) > margin * (c - a).abs().max_element()
    }

    fn is_ear(&self, node: usize, blockers: &[usize], margin: f64) -> bool {
        if !self.is_convex(node, margin) {
            return false;
        }
        let [a, b, c] = self.corner(node);
        let (low, high) = (a.min(b).min(c) - margin, a.max(b).max(c) + margin);
        let clearance = -margin * (c - a).abs().max_element();
        let blocks = |&other: &usize| {
            let Node { at, next, .. } = self.nodes[other];
            (low.y..=high.y).contains(&at.y)
                && next != other
                && turn(c, a, at) >= clearance
                && turn(a, b, at) >= 0.0
                && turn(b, c, at) >= 0.0
                && ![a, b, c].contains(&at)
        };
        let from = blockers.partition_point(|&other| self.nodes[other].at.x < low.x);
        !blockers[from..].iter().take_while(|&&other| self.nodes[other].at.x <= high.x).any(blocks)
    }
}
