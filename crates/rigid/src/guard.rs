//! The last guard against tunnelling.
//!
//! Contacts are found for the velocities that a step starts with. The solver can then launch a body at something that
//! it had no contact with, or spin a plate past the points that it had. A load can press a thin body through a soft
//! contact. So after the solve, the centre of each fast or deeply pressed body is followed through its neighbours. The
//! centre of a convex piece never belongs inside another shape: where it would enter one, the pair is moved apart until
//! the piece is back on the side that it came from. Velocities are left for the next step's contact.

use std::collections::BTreeSet;

use glam::Vec3;
use kerf_geometry::{Pose, rotation_to_vector};
use kerf_lanes::Simd;
use rayon::prelude::*;

use crate::body::{Activity, Body};
use crate::broad::pair_key;
use crate::shape::Piece;
use crate::solver::Solution;
use crate::tolerance::{GUARDED_TRAVEL, MAX_PIECES, TURN_PER_PIECE};
use crate::world::World;

/// With the first pass, enough to settle into a corner of three walls.
const ROUNDS: usize = 2;

const CHECKS_PER_TASK: usize = 32;

impl World {
    pub(crate) fn hold_back(&mut self, solution: &Solution, simd: Simd) {
        // Few need anything done, so all are first looked at side by side.
        let neighbors = |&index: &u32| {
            let is_clear = |other: u32| (other, self.is_clear([index, other], GUARDED_TRAVEL, simd));
            self.neighbors_on_path(index).into_iter().map(is_clear).collect::<Vec<_>>()
        };
        let neighbors: Vec<_> = solution.fast_bodies.par_iter().with_min_len(CHECKS_PER_TASK).map(neighbors).collect();
        let pressed = solution.pressed_pairs.par_iter().with_min_len(CHECKS_PER_TASK);
        let is_present = |pair: &&[u32; 2]| pair.iter().all(|&end| self.bodies[end].activity != Activity::SetAside);
        let pressed: Vec<_> = pressed.filter(is_present).map(|&pair| (pair, self.is_clear(pair, 0.0, simd))).collect();

        let (mut moved, mut with_shells) = (BTreeSet::new(), Vec::new());
        for (&index, mut neighbors) in solution.fast_bodies.iter().zip(neighbors) {
            if moved.contains(&index) {
                neighbors = self.neighbors_on_path(index).into_iter().map(|other| (other, false)).collect();
            }
            for (other, was_clear) in neighbors {
                if !was_clear || moved.contains(&index) || moved.contains(&other) {
                    self.hold_apart([index, other], GUARDED_TRAVEL, simd, &mut moved, &mut with_shells);
                }
            }
        }
        for (pair, was_clear) in pressed {
            if !was_clear || pair.iter().any(|end| moved.contains(end)) {
                self.hold_apart(pair, 0.0, simd, &mut moved, &mut with_shells);
            }
        }
        // Bodies that cannot be moved have the last word.
        for _ in 0..ROUNDS {
            for index in std::mem::take(&mut moved) {
                for other in self.neighbors_on_path(index) {
                    if !self.bodies[other].is_dynamic() || self.bodies[other].shape.is_shell() {
                        self.hold_apart([index, other], 0.0, simd, &mut moved, &mut with_shells);
                    }
                }
            }
        }
        self.hold_shells_apart(with_shells, simd);
    }

    pub(crate) fn neighbors_on_path(&self, index: u32) -> Vec<u32> {
        let body = &self.bodies[index];
        if !body.is_simulated() {
            return Vec::new();
        }
        let path = body.shape.bounds_at(&body.previous_pose).union(&body.shape.bounds_at(&body.pose));
        let mut neighbors = self.broad.overlapping(&path);
        neighbors.retain(|&other| other != index && !self.filtered.contains_key(&pair_key(index, other)));
        neighbors
    }

    /// `None` if either is a shell.
    fn wall_and_mover(&self, [index, other]: [u32; 2]) -> Option<[u32; 2]> {
        let (own, its) = (&self.bodies[index].shape, &self.bodies[other].shape);
        (!own.is_shell() && !its.is_shell()).then(|| if its.outranks(own) { [other, index] } else { [index, other] })
    }

    /// Whether [`Self::hold_apart`] would do nothing.
    fn is_clear(&self, pair: [u32; 2], least_travel: f32, simd: Simd) -> bool {
        self.wall_and_mover(pair).is_some_and(|[wall, mover]| {
            shift_of_centers(&self.bodies[wall], &self.bodies[mover], least_travel, simd).is_none()
        })
    }

    /// Skips a piece whose centre moved by less than `least_travel` of its half-thickness. Leaves shells for later.
    fn hold_apart(
        &mut self,
        [index, other]: [u32; 2],
        least_travel: f32,
        simd: Simd,
        moved: &mut BTreeSet<u32>,
        with_shells: &mut Vec<[u32; 2]>,
    ) {
        let Some([wall_index, mover_index]) = self.wall_and_mover([index, other]) else {
            return with_shells.push([index, other]);
        };
        let (wall, mover) = (&self.bodies[wall_index], &self.bodies[mover_index]);
        let Some(shift) = shift_of_centers(wall, mover, least_travel, simd) else { return };

        let per_inverse_mass = shift / (wall.inverse_mass + mover.inverse_mass);
        for (index, shift) in [(mover_index, per_inverse_mass), (wall_index, -per_inverse_mass)] {
            if self.bodies[index].is_dynamic() {
                self.wake(index);
                let body = &mut self.bodies[index];
                body.pose.position += shift * body.inverse_mass;
                moved.insert(index);
            }
        }
    }
}

/// The shift in world space that takes the centres of all of `mover`'s pieces back out of `wall`, if any went in.
pub fn shift_of_centers(wall: &Body, mover: &Body, least_travel: f32, simd: Simd) -> Option<Vec3> {
    longest(mover.shape.pieces().iter().filter_map(|piece| shift_out(wall, mover, piece, least_travel, simd)))
}

pub fn longest(shifts: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    shifts.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}

/// Where a body was before the last step.
pub fn start_of(body: &Body) -> Pose {
    if body.is_awake() { body.previous_pose } else { body.pose }
}

fn pose_at(body: &Body, fraction: f32) -> Pose {
    if body.is_awake() { body.previous_pose.interpolate(body.pose, fraction) } else { body.pose }
}

/// If the centre of `piece` passed into `wall` in the last step, the shift in world space that takes it back out.
fn shift_out(wall: &Body, mover: &Body, piece: &Piece, least_travel: f32, simd: Simd) -> Option<Vec3> {
    let relative_at = |fraction: f32| pose_at(wall, fraction).inverse() * pose_at(mover, fraction);
    let center_in = |wall: &Pose, mover: &Pose| wall.inverse_transform_point(mover.transform_point(piece.center));
    let (mut from, last) = (center_in(&start_of(wall), &start_of(mover)), center_in(&wall.pose, &mover.pose));
    let travel = from.distance(last);
    if travel <= least_travel * piece.inner_radius {
        return None;
    }

    // In the frame of a wall that turns, the path is a curve.
    let turn = start_of(wall).rotation.inverse() * wall.pose.rotation;
    let is_straight = 2.0 * turn.xyz().length() < TURN_PER_PIECE;
    if is_straight && from.length() + last.length() - travel > 2.0 * wall.shape.radius {
        return None;
    }
    let count = if is_straight {
        1
    } else {
        ((rotation_to_vector(turn).length() / TURN_PER_PIECE) as usize + 1).min(MAX_PIECES)
    };
    let (entry, normal) = (1..=count).find_map(|part| {
        let to =
            if part == count { last } else { relative_at(part as f32 / count as f32).transform_point(piece.center) };
        let origin = std::mem::replace(&mut from, to);
        let hit = wall.shape.cast_ray_at(&Pose::IDENTITY, origin, to - origin, 1.0)?;
        Some((origin.lerp(to, hit.distance), hit.normal))
    })?;

    let (start, end) = (start_of(wall).inverse() * start_of(mover), wall.pose.inverse() * mover.pose);
    let lowest =
        |pose: &Pose| piece.least_along(pose.rotation.inverse() * normal, simd) + normal.dot(pose.position - entry);
    let to_be_clear = lowest(&start).min(0.0) - lowest(&end);
    let to_be_outside = GUARDED_TRAVEL * piece.inner_radius - normal.dot(last - entry);
    Some(wall.pose.rotation * normal * to_be_clear.max(to_be_outside).max(0.0))
}
