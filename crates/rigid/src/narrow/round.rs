//! Contact points of spheres and capsules: the nearest points of their core, grown by their radius.

use glam::Vec3;
use kerf_geometry::Plane;

use super::patch::{is_over, nearest_points};
use super::simplex::SimplexAxes;
use super::{Axis, Collider};
use crate::shape::polytope::Polytope;
use crate::shape::{Round, Triangle};
use crate::tolerance::FACE_ALIGNMENT;

impl Round {
    /// One point for a sphere, two for a capsule.
    pub(super) fn core(&self) -> &[Vec3] {
        if self.ends[0] == self.ends[1] { &self.ends[..1] } else { &self.ends }
    }

    fn lower_end(&self, normal: Vec3) -> Vec3 {
        if normal.dot(self.ends[1] - self.ends[0]) < 0.0 { self.ends[1] } else { self.ends[0] }
    }
}

impl Collider {
    pub(super) fn round_and_round(&mut self, first: &Round, second: &Round) -> Axis {
        let (along, other) = (first.ends[1] - first.ends[0], second.ends[1] - second.ends[0]);
        let crossed = || {
            let square_to_either = || (along + other).try_normalize().map_or(Vec3::Y, |v| v.any_orthonormal_vector());
            along.cross(other).try_normalize().unwrap_or_else(square_to_either)
        };
        let axis = axis_between(first.ends, second.ends).unwrap_or_else(|| Axis { normal: crossed(), separation: 0.0 });
        self.patch.set_segments(axis.normal, first.ends, second.ends);
        self.inflated(axis, first.radius, second.radius)
    }

    pub(super) fn hull_and_round(&mut self, hull: &Polytope, round: &Round) -> Axis {
        let edges = &[round.ends][..round.core().len() - 1];
        let axes = SimplexAxes::find(hull, round.core(), edges, self.cutoff + round.radius, self.simd);
        let mut axis = axes.best();
        if axis.separation - round.radius > self.cutoff {
            return self.inflated(axis, 0.0, round.radius);
        }

        let plane = hull.plane(axes.face);
        let mut edge = axes.edges.map(|edges| edges.hull_edge);
        if axis.separation > 0.0 {
            // Apart, the axes give only a bound. The true distance is to this face's inside or to some edge.
            if is_over(plane.normal, hull.corners(axes.face), round.lower_end(plane.normal)) {
                (axis, edge) = (axes.face_axis, None);
            } else {
                let is_seen = |&face: &u8| round.core().iter().any(|&end| hull.plane(face.into()).distance(end) > 0.0);
                let seen = (0..hull.edges.len()).filter(|&edge| hull.faces_at_edge(edge).iter().any(is_seen));
                if let Some((nearest, to_edge)) = nearest_edge(seen.map(|edge| (edge, hull.edge_ends(edge))), round) {
                    (axis, edge) = (to_edge, Some(nearest));
                }
            }
        }

        let (face, cosine) =
            edge.map_or((axes.face, 1.0), |edge| hull.most_facing(hull.faces_near_edge(edge), axis.normal));
        if cosine > FACE_ALIGNMENT {
            self.patch.set_clipped(hull.plane(face), hull.corners(face), round.core().iter().copied());
        }
        self.complete(axis, edge.map(|edge| hull.edge_ends(edge)), round)
    }

    pub(super) fn triangle_and_round(&mut self, triangle: &Triangle, round: &Round) -> Axis {
        let normal = triangle.normal();
        let plane = Plane { normal, offset: normal.dot(triangle.corners[0]) };
        let mut axis = Axis { normal, separation: plane.distance(round.lower_end(normal)) };
        if axis.separation - round.radius > self.cutoff {
            return self.inflated(axis, 0.0, round.radius);
        }

        // The core's nearest point to the plane: its lower end, or where it passes through.
        let (lower, upper) = (round.lower_end(normal), round.lower_end(-normal));
        let rise = normal.dot(upper - lower);
        let nearest =
            if axis.separation < 0.0 && rise > 0.0 { lower.lerp(upper, -axis.separation / rise) } else { lower };
        let mut edge = None;
        if !is_over(normal, triangle.corners.into_iter(), nearest)
            && let Some((index, to_edge)) = nearest_edge(triangle.edges().into_iter().enumerate(), round)
        {
            (axis, edge) = (to_edge, Some(triangle.edges()[index]));
        }
        if axis.normal.dot(normal) > FACE_ALIGNMENT {
            self.clip_to_triangle(triangle, round.core().iter().copied());
        }
        self.complete(axis, edge, round)
    }

    /// Finishes a patch that clipping to a face may have left empty.
    fn complete(&mut self, axis: Axis, edge: Option<[Vec3; 2]>, round: &Round) -> Axis {
        match edge {
            Some(_) if self.patch.reaches(axis.separation, self.slop) => {}
            None if !self.patch.points.is_empty() => {}
            Some(edge) => self.patch.set_segments(axis.normal, edge, round.ends),
            None => self.patch.set_point(axis.normal, round.lower_end(axis.normal) - axis.offset(), axis.separation),
        }
        self.inflated(axis, 0.0, round.radius)
    }

    pub(super) fn inflated(&mut self, axis: Axis, first_radius: f32, second_radius: f32) -> Axis {
        self.patch.inflate(first_radius, second_radius);
        Axis { normal: axis.normal, separation: axis.separation - first_radius - second_radius }
    }
}

/// The line of least distance between two segments, unless they meet.
fn axis_between(first: [Vec3; 2], second: [Vec3; 2]) -> Option<Axis> {
    let [from, to] = nearest_points(first, second);
    (to - from).try_normalize().map(|normal| Axis { normal, separation: from.distance(to) })
}

/// The edge that is nearest to the core, unless the core meets it.
fn nearest_edge(edges: impl Iterator<Item = (usize, [Vec3; 2])>, round: &Round) -> Option<(usize, Axis)> {
    let distances = edges.map(|(index, ends)| {
        let [from, to] = nearest_points(ends, round.ends);
        (index, ends, from.distance_squared(to))
    });
    let (index, ends, _) = distances.min_by(|a, b| a.2.total_cmp(&b.2))?;
    Some((index, axis_between(ends, round.ends)?))
}
