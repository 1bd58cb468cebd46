//! Splits a face into triangles with the face's own corners and winding.
//!
//! The face is projected along its mean normal. A convex one becomes a fan, and any other has its ears clipped.
//! A face of n corners always gives n − 2 triangles, even if it crosses itself or has no area, so that a closed mesh
//! stays closed.

use glam::{DVec2, DVec3, Vec3};

use crate::limits::MAX_CONCAVE_CORNERS;

/// The face is concave and past [`MAX_CONCAVE_CORNERS`].
pub(crate) struct TooManyCorners;

/// Emits the triangles of `face`, which has three or more indices into `positions`, as places in `face`.
pub(crate) fn triangulate(
    positions: &[Vec3],
    face: &[u32],
    mut emit: impl FnMut([usize; 3]),
) -> Result<(), TooManyCorners> {
    if face.len() == 3 {
        emit([0, 1, 2]);
        return Ok(());
    }
    let mut outline = Outline::new(project(positions, face));
    if (0..face.len()).all(|corner| outline.is_convex(corner)) {
        (2..face.len()).for_each(|corner| emit([0, corner - 1, corner]));
    } else if face.len() <= MAX_CONCAVE_CORNERS {
        outline.clip_ears(emit);
    } else {
        return Err(TooManyCorners);
    }
    Ok(())
}

/// Drops the axis nearest to the normal, which is exact, and leaves the outline counter-clockwise.
fn project(positions: &[Vec3], face: &[u32]) -> Vec<DVec2> {
    let from_first = |index: u32| positions[index as usize].as_dvec3() - positions[face[0] as usize].as_dvec3();
    let normal: DVec3 = face.windows(2).map(|side| from_first(side[0]).cross(from_first(side[1]))).sum();
    let axis = normal.abs().max_position();
    let flatten = |point: DVec3| DVec2::new(point[(axis + 1) % 3] * normal[axis].signum(), point[(axis + 2) % 3]);
    face.iter().map(|&index| flatten(from_first(index))).collect()
}

/// Positive if `a`, `b`, `c` turn left.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// The corners that remain, as a ring.
struct Outline {
    points: Vec<DVec2>,
    previous: Vec<usize>,
    next: Vec<usize>,
}

impl Outline {
    fn new(points: Vec<DVec2>) -> Self {
        let count = points.len();
        let shifted = |by: usize| (0..count).map(|corner| (corner + by) % count).collect();
        Self { points, previous: shifted(count - 1), next: shifted(1) }
    }

    fn triangle(&self, corner: usize) -> [usize; 3] {
        [self.previous[corner], corner, self.next[corner]]
    }

    fn is_convex(&self, corner: usize) -> bool {
        let [a, b, c] = self.triangle(corner).map(|corner| self.points[corner]);
        turn(a, b, c) > 0.0
    }

    fn is_ear(&self, corner: usize) -> bool {
        if !self.is_convex(corner) {
            return false;
        }
        let [before, _, after] = self.triangle(corner);
        let [a, b, c] = self.triangle(corner).map(|corner| self.points[corner]);
        let others = std::iter::successors(Some(self.next[after]), |&other| Some(self.next[other]));
        // A face with a hole visits the ends of its bridge twice, and the second visit blocks nothing.
        let blocks =
            |p: DVec2| turn(c, a, p) >= 0.0 && turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && ![a, b, c].contains(&p);
        !others.take_while(|&other| other != before).any(|other| blocks(self.points[other]))
    }

    fn clip_ears(&mut self, mut emit: impl FnMut([usize; 3])) {
        let mut is_ear: Vec<bool> = (0..self.points.len()).map(|corner| self.is_ear(corner)).collect();
        let mut corner = 0;
        for remaining in (3..=self.points.len()).rev() {
            let ring = || std::iter::successors(Some(corner), |&corner| Some(self.next[corner])).take(remaining);
            // An outline with no ear is degenerate. Its smallest corner covers the least that it should not.
            let area = |corner: usize| {
                let [a, b, c] = self.triangle(corner).map(|corner| self.points[corner]);
                turn(a, b, c).abs()
            };
            let smallest = || ring().min_by(|&a, &b| area(a).total_cmp(&area(b)));
            let ear = ring().find(|&corner| is_ear[corner]).or_else(smallest).unwrap_or(corner);
            let [before, _, after] = self.triangle(ear);
            emit([before, ear, after]);
            (self.next[before], self.previous[after]) = (after, before);
            if remaining > 3 {
                (is_ear[before], is_ear[after]) = (self.is_ear(before), self.is_ear(after));
            }
            // Skipping a corner gives fatter triangles than a fan would.
            corner = self.next[after];
        }
    }
}
