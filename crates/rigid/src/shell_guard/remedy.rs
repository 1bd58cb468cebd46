//! Follows the step that a pair has just taken, and finds what would keep each on its own side of the other.

use glam::Vec3;
use kerf_geometry::{Aabb, Pose, rotation_from_vector, rotation_to_vector};
use kerf_lanes::Simd;

use crate::body::{Body, drift};
use crate::guard::{longest, shift_of_centers, start_of};
use crate::narrow::Flight;
use crate::narrow::sheets::{SheetQuery, Touches, are_crossed};
use crate::shape::{Piece, Shape, Surface};
use crate::tolerance::{CLEARANCE, CLEARING_SHIFTS, GUARDED_TRAVEL, STRETCH_TRAVEL};

pub enum Remedy {
    /// Of the second body, in world space.
    Shift(Vec3),
    /// To where the second body last was clear, in the first's frame.
    Return(Pose),
    /// The two go back to how they lay to each other before the step.
    Undo,
}

/// For a pair in order of rank. `None` if the step that it took is clear.
pub fn remedy(first: &Body, second: &Body, touches: &mut Touches, simd: Simd) -> Option<Remedy> {
    let by_centers = shift_of_centers(first, second, 0.0, simd);
    let Some(surface) = first.shape.surface().filter(|_| first.shape.is_shell() || second.shape.is_shell()) else {
        return by_centers.map(Remedy::Shift);
    };
    let (start, other_start) = (start_of(first), start_of(second));
    let to_first = start.rotation.inverse();
    let turn = |body: &Body, start: &Pose| to_first * rotation_to_vector(body.pose.rotation * start.rotation.inverse());
    let flight = Flight {
        pose: Pose::new(to_first * (other_start.position - start.position), to_first * other_start.rotation),
        travel: to_first * ((second.pose.position - other_start.position) - (first.pose.position - start.position)),
        turns: [turn(first, &start), turn(second, &other_start)],
        lift: to_first * second.lift(),
    };
    if let Some(other) = second.shape.surface() {
        let shapes = [&*first.shape, &*second.shape];
        return match part_sheets(shapes, [surface, other], &flight, touches)? {
            Remedy::Shift(shift) => Some(Remedy::Shift(first.pose.rotation * shift)),
            other => Some(other),
        };
    }
    let shifts = second.shape.pieces().iter().filter_map(|piece| shift_off(&first.shape, surface, piece, &flight));
    longest(shifts.map(|shift| second.pose.rotation * shift).chain(by_centers)).map(Remedy::Shift)
}

/// A shift is in the first's frame.
fn part_sheets(shapes: [&Shape; 2], surfaces: [&Surface; 2], flight: &Flight, touches: &mut Touches) -> Option<Remedy> {
    let [first, second] = surfaces;
    let thickness = CLEARANCE * (shapes[0].skin + shapes[1].skin);
    let first_turn = rotation_from_vector(flight.turns[0]);
    let (mut shift, mut last_clear) = (Vec3::ZERO, None);
    let mut needs: Vec<(Vec3, f32)> = Vec::new();
    for _ in 0..=CLEARING_SHIFTS {
        let flight = Flight { travel: flight.travel + first_turn * shift, ..*flight };
        let (end, known) = (flight.at(1.0), needs.len());
        let mut came_near = false;
        for stretch in flight.stretches(shapes, thickness) {
            SheetQuery { first, second, poses: stretch.poses, thickness, margin: 0.0, lift: flight.lift }.find(touches);
            came_near |= touches.came_near;
            for touch in &touches.near {
                let [before, after] = stretch.poses.map(|pose| touch.distance(&pose));
                let wanted = before.clamp(1.25 * thickness, 2.0 * thickness);
                if after < (0.9 * before).clamp(0.5 * thickness, thickness) {
                    // Only a part of a shift has been made by the end of the stretch.
                    let lack = ((wanted - after) / stretch.fractions[1].max(0.5)).max(wanted - touch.distance(&end));
                    needs.push((touch.normal, lack + touch.normal.dot(shift)));
                }
            }
            if needs.len() > known {
                last_clear.get_or_insert(stretch.poses[0]);
            }
            if needs.len() > known || !touches.pierced.is_empty() {
                break;
            }
        }
        if needs.len() == known {
            // The search above passes over edges that do not lead. This makes sure that none of them mattered.
            if came_near && are_crossed(first, second, &end) && !are_crossed(first, second, &flight.pose) {
                return Some(Remedy::Undo);
            }
            return last_clear.map(|_| Remedy::Shift(shift));
        }
        needs.sort_by(|a, b| b.1.total_cmp(&a.1));
        for &(normal, need) in needs.iter().cycle().take(4 * needs.len()) {
            shift += normal * (need - normal.dot(shift)).max(0.0);
        }
        // In a wedge, shifts feed on each other. None should undo more than the step did.
        if shift.length() > 2.0 * drift(&flight.pose, &end, shapes[1].radius) + 8.0 * thickness {
            break;
        }
    }
    Some(last_clear.filter(|pose| *pose != flight.pose).map_or(Remedy::Undo, Remedy::Return))
}

/// If a vertex of the shell went deep into the second body's `piece`, the shift of that body, in its own frame, that
/// takes it back. A piece that is much smaller than the shell is caught by its centre instead.
fn shift_off(shell: &Shape, surface: &Surface, piece: &Piece, flight: &Flight) -> Option<Vec3> {
    if piece.outer_radius < STRETCH_TRAVEL * shell.radius {
        return None;
    }
    let depth = (GUARDED_TRAVEL * piece.inner_radius).min(STRETCH_TRAVEL * shell.radius);
    let (core, end) = (piece.bounds.expanded(-depth), flight.at(1.0).inverse());
    let facets = surface.facets();
    let count = flight.turning_pieces();
    let mut from = flight.pose.inverse();
    // A vertex that swings through a thin piece and back again does not enter it from the far side.
    let mut near_side = None;
    (1..=count).find_map(|part| {
        let to = if part == count { end } else { flight.at(part as f32 / count as f32).inverse() };
        let from = std::mem::replace(&mut from, to);
        let mut shifts = Vec::new();
        let is_near = |bounds: &Aabb| bounds.transformed(&from).union(&bounds.transformed(&to)).overlaps(&core);
        surface.hierarchy.for_each_under(is_near, |index| {
            let corners = surface.triangle(index).corners.into_iter().zip(facets[index as usize].owns_vertex);
            for (corner, _) in corners.filter(|(_, is_owned)| *is_owned) {
                let path = [from, to].map(|pose| pose.transform_point(corner));
                if let Some(hit) = piece.enter_core(path, depth)
                    && hit.normal.dot(*near_side.get_or_insert(hit.normal)) > -0.5
                {
                    let past = hit.normal.dot(path[0].lerp(path[1], hit.distance) - end.transform_point(corner));
                    shifts.extend((past > 0.0).then(|| -hit.normal * (past + 0.5 * depth)));
                }
            }
        });
        longest(shifts.into_iter())
    })
}
