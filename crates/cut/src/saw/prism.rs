//! What a slot removes: the swept area, as thick as the kerf. Its coordinates are x and y in the blade's plane, and z
//! across it.

use glam::{DVec2, DVec3};
use robust::{Coord, orient2d};

/// Its faces are numbered: a wall for each corner, from that corner to the next, and then the two caps.
pub struct Prism {
    pub half_width: f64,
    pub corners: Vec<DVec2>,
    pub next: Vec<usize>,
    pub previous: Vec<usize>,
    pub min: DVec2,
    pub max: DVec2,
}

/// Where a mesh's edge goes through one of the faces.
pub struct Crossing {
    /// From 0 to 1 along the edge.
    pub share: f64,
    pub face: usize,
    pub enters: bool,
}

/// Twice the area of the triangle, with the sign exact.
#[inline]
pub fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let exact = |at: DVec2| Coord { x: at.x, y: at.y };
    orient2d(exact(a), exact(b), exact(c))
}

/// 1 if the side rises past the ray from `point` towards +x, −1 if it falls past it, and otherwise 0.
#[inline]
pub fn winding_step(point: DVec2, [from, to]: [DVec2; 2]) -> i32 {
    let rises = to.y > point.y;
    let is_crossed = (from.y > point.y) != rises && (turn(from, to, point) > 0.0) == rises;
    if !is_crossed {
        0
    } else if rises {
        1
    } else {
        -1
    }
}

impl Prism {
    pub fn new(outlines: impl Iterator<Item = Vec<DVec2>>, half_width: f64) -> Self {
        let (mut corners, mut next, mut previous) = (Vec::new(), Vec::new(), Vec::new());
        for outline in outlines {
            let (first, count) = (corners.len(), outline.len());
            next.extend((0..count).map(|corner| first + (corner + 1) % count));
            previous.extend((0..count).map(|corner| first + (corner + count - 1) % count));
            corners.extend(outline);
        }
        let (min, max) = corners.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        Self { half_width, corners, next, previous, min, max }
    }

    /// `side` is 0 for the lower cap, and 1 for the upper.
    pub fn cap(&self, side: usize) -> usize {
        self.corners.len() + side
    }

    pub fn level(&self, side: usize) -> f64 {
        [-self.half_width, self.half_width][side]
    }

    pub fn wall(&self, wall: usize) -> [DVec2; 2] {
        [self.corners[wall], self.corners[self.next[wall]]]
    }

    pub fn covers(&self, point: DVec2) -> bool {
        (0..self.corners.len()).map(|wall| winding_step(point, self.wall(wall))).sum::<i32>() > 0
    }

    pub fn is_level_with(&self, z: f64) -> bool {
        z > -self.half_width && z <= self.half_width
    }

    /// How far along an edge it passes the plane of a cap, if it does.
    pub fn share_to_level(&self, [from, to]: [DVec3; 2], side: usize) -> Option<f64> {
        let level = self.level(side);
        ((from.z > level) != (to.z > level)).then(|| (level - from.z) / (to.z - from.z))
    }

    /// Where a line in the plane crosses a wall: how far along the line, how far along the wall, and whether it enters.
    pub fn wall_crossing(&self, wall: usize, [from, to]: [DVec2; 2]) -> Option<(f64, f64, bool)> {
        let [start, end] = self.wall(wall);
        let [before, after] = [from, to].map(|at| turn(start, end, at));
        if (before > 0.0) == (after > 0.0) {
            return None;
        }
        let [first, last] = [start, end].map(|at| turn(from, to, at));
        ((first > 0.0) != (last > 0.0)).then(|| (before / (before - after), first / (first - last), after > 0.0))
    }

    /// Adds an edge's crossings with the caps and with `walls`, in no order.
    pub fn cross(&self, edge @ [from, to]: [DVec3; 2], walls: &[usize], crossings: &mut Vec<Crossing>) {
        for side in 0..2 {
            if let Some(share) = self.share_to_level(edge, side)
                && self.covers(from.lerp(to, share).truncate())
            {
                crossings.push(Crossing { share, face: self.cap(side), enters: (side == 1) == (from.z > to.z) });
            }
        }
        for &wall in walls {
            if let Some((share, _, enters)) = self.wall_crossing(wall, edge.map(DVec3::truncate))
                && self.is_level_with(from.z + (to.z - from.z) * share)
            {
                crossings.push(Crossing { share, face: wall, enters });
            }
        }
    }
}
