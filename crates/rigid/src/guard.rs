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
use kerf_lanes::{Simd, in_shares, in_shares_with};

use crate::body::{Activity, Body};
use crate::broad::pair_key;
use crate::shape::Piece;
use crate::solver::Solution;
use crate::tolerance::{GUARDED_TRAVEL, MAX_PIECES, TURN_PER_PIECE};
use crate::world::World;

/// With the first pass, enough to settle into a corner of three walls.
const ROUNDS: usize = 2;

const CHECKS_PER_TASK: usize = 64;

/// Two bodies, and whether they were clear of each other before the guard moved anything.
type Check = ([u32; 2], bool);

impl World {
    pub(crate) fn hold_back(&mut self, solution: &Solution, simd: Simd) {
        let [fast, pressed] = self.check(solution, simd);
        let (mut moved, mut with_shells) = (BTreeSet::new(), Vec::new());
        let mut rest = &fast[..];
        for &index in &solution.fast_bodies {
            let (mut checks, anew);
            (checks, rest) = rest.split_at(rest.iter().take_while(|(pair, _)| pair[0] == index).count());
            if moved.contains(&index) {
                anew = Vec::from_iter(self.neighbors_on_path(index).into_iter().map(|other| ([index, other], false)));
                checks = &anew;
            }
            for &(pair, was_clear) in checks {
                if !was_clear || pair.iter().any(|end| moved.contains(end)) {
                    self.hold_apart(pair, GUARDED_TRAVEL, simd, &mut moved, &mut with_shells);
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

    /// Of each fast body with its neighbours, and of the pressed pairs. Few need anything done, so all are first looked
    /// at side by side.
    fn check(&self, solution: &Solution, simd: Simd) -> [Vec<Check>; 2] {
        let fast = in_shares_with(solution.fast_bodies.chunks(CHECKS_PER_TASK), Vec::new, |neighbors, bodies| {
            let mut checks = Vec::with_capacity(4 * bodies.len());
            for &index in bodies {
                self.find_neighbors_on_path(index, neighbors);
                let pairs = neighbors.iter().map(|&other| [index, other]);
                checks.extend(pairs.map(|pair| (pair, self.is_clear(pair, GUARDED_TRAVEL, simd))));
            }
            checks
        });
        let is_present = |pair: &&[u32; 2]| pair.iter().all(|&end| self.bodies[end].activity != Activity::SetAside);
        let pressed = in_shares(solution.pressed_pairs.chunks(CHECKS_PER_TASK), |pairs| {
            Vec::from_iter(pairs.iter().filter(is_present).map(|&pair| (pair, self.is_clear(pair, 0.0, simd))))
        });
        [fast.concat(), pressed.concat()]
    }

    pub(crate) fn neighbors_on_path(&self, index: u32) -> Vec<u32> {
        let mut neighbors = Vec::new();
        self.find_neighbors_on_path(index, &mut neighbors);
        neighbors
    }

    fn find_neighbors_on_path(&self, index: u32, neighbors: &mut Vec<u32>) {
        let body = &self.bodies[index];
        if !body.is_simulated() {
            return neighbors.clear();
        }
        let path = body.shape.bounds_at(&body.previous_pose).union(&body.shape.bounds_at(&body.pose));
        self.broad.find_overlapping(&path, neighbors);
        neighbors.retain(|&other| other != index && !self.filtered.contains_key(&pair_key(index, other)));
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
