//! Gives a hull few edges without uncovering anything.
//!
//! Dropping vertices, as [`Hull::from_points`] does past its limit, shrinks a hull. This drops faces, which grows it:
//! the bounding box is clipped by the hull's broad faces, which so stay flat, and then always by the face that it
//! stands furthest out of, until it is close.

use std::collections::BinaryHeap;

use glam::{DVec3, Vec3};

use super::body::Body;
use super::envelope::Envelope;
use crate::tolerances::{BROAD_FACE, EXACT_VERTICES, PARALLEL_COSINE, WRAP_EXCESS, WRAP_FACES, WRAP_REACH};
use crate::triangle::area_vector;
use crate::{HalfSpace, Hull, Polyhedron};

/// For a convex part, which is kept exactly if a hull can hold it, and otherwise as closely as one can.
pub fn alone(envelope: &Envelope, body: &Body) -> Option<Hull> {
    let exact = Hull::from_points(&envelope.points()).ok()?;
    if exact.was_reduced() { wrapped(envelope, body.on_cut, 0.0) } else { Some(exact) }
}

/// For one of many, where edges cost time. `None` for a sliver as thin as a line.
pub fn among_others(envelope: &Envelope, body: &Body) -> Option<Hull> {
    let simple = (envelope.vertices().len() <= 3 * EXACT_VERTICES).then(|| Hull::from_points(&envelope.points()).ok());
    let simple = simple.flatten().filter(|hull| hull.vertices().len() <= EXACT_VERTICES);
    simple.or_else(|| wrapped(envelope, WRAP_REACH * body.size, WRAP_EXCESS))
}

fn wrapped(envelope: &Envelope, allowed_reach: f64, allowed_excess: f64) -> Option<Hull> {
    let points: Vec<DVec3> = envelope.points().iter().map(|point| point.as_dvec3()).collect();
    let furthest = |side: &HalfSpace, points: &[DVec3]| points.iter().map(|&at| side.height(at)).fold(0.0, f64::max);
    // Beside a sharp edge, a corner can be near every face's plane and still far from the hull.
    let sides = envelope.sides.iter().copied().chain(envelope.bevels());
    let sides: Vec<HalfSpace> = sides.map(|side| side.shrunk(-furthest(&side, &points))).collect();

    let mut cell = Polyhedron::cuboid(envelope.bounds.min.as_dvec3(), envelope.bounds.max.as_dvec3());
    let noise = crate::hull::flatness(envelope.vertices());
    for side in broad_faces(envelope) {
        if furthest(&sides[side], &cell.corners) > noise {
            cell = cell.clipped(sides[side]);
        }
    }
    // Clipping never puts the cell further out of a side, so a height in the queue is a bound until it is renewed.
    // Numbers that are not negative are ordered as their bits are.
    let mut queue: BinaryHeap<(u64, usize)> = (0..sides.len()).map(|side| (u64::MAX, side)).collect();
    while let Some((_, side)) = queue.pop().filter(|_| cell.face_count() < WRAP_FACES) {
        let height = furthest(&sides[side], &cell.corners).abs();
        if queue.peek().is_some_and(|&(bound, _)| bound > height.to_bits()) {
            queue.push((height.to_bits(), side));
        } else if height > allowed_reach || height > noise && cell.volume() > (1.0 + allowed_excess) * envelope.volume {
            cell = cell.clipped(sides[side]);
        } else {
            break;
        }
    }
    Hull::from_points(&cell.corners.iter().map(|corner| corner.as_vec3()).collect::<Vec<Vec3>>()).ok()
}

/// The largest triangle of each face that is a good share of the surface.
fn broad_faces(envelope: &Envelope) -> Vec<usize> {
    let mut areas: Vec<(usize, f64)> = envelope.triangles().map(|at| area_vector(at).length()).enumerate().collect();
    areas.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = BROAD_FACE * areas.iter().map(|(_, area)| area).sum::<f64>();
    let mut faces: Vec<(usize, f64)> = Vec::new();
    for (side, area) in areas {
        let normal = envelope.sides[side].normal;
        match faces.iter_mut().find(|(first, _)| envelope.sides[*first].normal.dot(normal) > PARALLEL_COSINE) {
            Some((_, sum)) => *sum += area,
            None => faces.push((side, area)),
        }
    }
    faces.into_iter().filter(|&(_, area)| area >= least).map(|(side, _)| side).collect()
}
