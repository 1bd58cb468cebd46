//! The last guard against tunnelling, for pairs with a shell.
//!
//! A sheet has no inside to push anything back out of, so it must never be crossed. Each fast or deeply pressed pair
//! that would cross is shifted apart, and then whatever that has moved into something else. Shifts cannot free a body
//! that is pinched. A pair that they fail goes back to how it lay before the step, and moves as one from then on: a
//! rigid impact zone (Provot 1997). Zones only grow, so this ends, and it ends with nothing crossed unless two
//! immovable bodies do the pinching.

mod remedy;

use std::cmp::Ordering;
use std::collections::BTreeMap;

use glam::Vec3;
use kerf_geometry::Pose;
use kerf_lanes::Simd;

use crate::body::Body;
use crate::guard::start_of;
use crate::narrow::sheets::Touches;
use crate::tolerance::{SHELL_TRIES, ZONE_DAMPING};
use crate::world::World;
use remedy::{Remedy, remedy};

/// What the guard knows within one step.
#[derive(Default)]
struct Guard {
    /// For each body of a zone but its leader.
    leaders: BTreeMap<u32, u32>,
    /// How many bodies lie between one that was moved and something immovable. The one that is further gives way, so
    /// that a stack is put right from the bottom up.
    levels: BTreeMap<u32, u32>,
    tries: BTreeMap<[u32; 2], usize>,
    moved: Vec<u32>,
}

impl Guard {
    fn leader(&self, index: u32) -> u32 {
        *self.leaders.get(&index).unwrap_or(&index)
    }

    fn followers(&self, leader: u32) -> Vec<u32> {
        self.leaders.iter().filter(|(_, led_by)| **led_by == leader).map(|(&index, _)| index).collect()
    }
}

impl World {
    pub(crate) fn hold_shells_apart(&mut self, mut pairs: Vec<[u32; 2]>, simd: Simd) {
        let (mut guard, mut touches) = (Guard::default(), Touches::default());
        while !pairs.is_empty() {
            pairs.iter_mut().for_each(|pair| pair.sort_unstable());
            pairs.sort_unstable();
            pairs.dedup();
            for [low, high] in pairs.drain(..) {
                let outranks = self.bodies[low].shape.outranks(&self.bodies[high].shape);
                let pair = if outranks { [low, high] } else { [high, low] };
                let leaders = pair.map(|end| guard.leader(end));
                if leaders[0] != leaders[1]
                    && leaders.iter().any(|&leader| self.bodies[leader].is_dynamic())
                    && let Some(remedy) = remedy(&self.bodies[pair[0]], &self.bodies[pair[1]], &mut touches, simd)
                {
                    self.apply(pair, remedy, &mut guard);
                }
            }
            guard.moved.sort_unstable();
            guard.moved.dedup();
            for index in guard.moved.drain(..) {
                pairs.extend(self.neighbors_on_path(index).into_iter().map(|other| [index, other]));
            }
        }
        self.calm_zones(&guard);
    }

    fn apply(&mut self, pair: [u32; 2], remedy: Remedy, guard: &mut Guard) {
        let leaders = pair.map(|end| guard.leader(end));
        let [first, second] = leaders.map(|leader| &self.bodies[leader]);
        let level_of =
            |end: u32| if self.bodies[end].is_dynamic() { *guard.levels.get(&end).unwrap_or(&u32::MAX) } else { 0 };
        let levels = leaders.map(level_of);
        let share = match levels[0].cmp(&levels[1]) {
            Ordering::Equal => second.inverse_mass / (first.inverse_mass + second.inverse_mass),
            order => f32::from(order.is_lt()),
        };
        let (yielding, holding) = if share < 0.5 { (0, 1) } else { (1, 0) };
        if levels[0] != levels[1] {
            guard.levels.insert(leaders[yielding], levels[holding] + 1);
        }

        let tries = guard.tries.entry(pair).or_default();
        *tries += 1;
        match if *tries > SHELL_TRIES { Remedy::Undo } else { remedy } {
            Remedy::Shift(shift) => {
                for (leader, share) in [(leaders[0], share - 1.0), (leaders[1], share)] {
                    if share != 0.0 {
                        self.move_zone(leader, Pose::from_position(shift * share) * self.bodies[leader].pose, guard);
                    }
                }
            }
            Remedy::Return(pose) => {
                let placed = self.bodies[pair[holding]].pose * if yielding == 1 { pose } else { pose.inverse() };
                let pose = placed * offset(&self.bodies[pair[yielding]], &self.bodies[leaders[yielding]]);
                self.move_zone(leaders[yielding], pose, guard);
            }
            Remedy::Undo => {
                let (leader, joining) = (leaders[holding], leaders[yielding]);
                let pose = self.bodies[leader].pose * offset(&self.bodies[leader], &self.bodies[joining]);
                self.move_zone(joining, pose, guard);
                for index in guard.followers(joining).into_iter().chain([joining]) {
                    guard.leaders.insert(index, leader);
                }
            }
        }
    }

    fn move_zone(&mut self, leader: u32, pose: Pose, guard: &mut Guard) {
        for index in guard.followers(leader).into_iter().chain([leader]) {
            self.wake(index);
            let pose = if index == leader { pose } else { pose * offset(&self.bodies[leader], &self.bodies[index]) };
            self.bodies[index].pose = Pose::new(pose.position, pose.rotation.normalize());
            guard.moved.push(index);
        }
    }

    /// Takes away some of the motion that each zone was denied, or the next step could be denied too. Linear momentum
    /// is kept.
    fn calm_zones(&mut self, guard: &Guard) {
        for (&index, &leader) in &guard.leaders {
            let (body, other) = (&self.bodies[index], &self.bodies[leader]);
            let carried = other.angular_velocity.cross(body.pose.position - other.pose.position);
            let carried = if other.is_dynamic() { Vec3::ZERO } else { carried };
            let impulse =
                (other.velocity + carried - body.velocity) * (ZONE_DAMPING / (body.inverse_mass + other.inverse_mass));
            let spin = body.angular_velocity.lerp(other.angular_velocity, ZONE_DAMPING);
            self.wake(leader);
            self.bodies[index].angular_velocity = spin;
            for (end, impulse) in [(index, impulse), (leader, -impulse)] {
                let body = &mut self.bodies[end];
                body.velocity += impulse * body.inverse_mass;
            }
        }
    }
}

/// Where `body` was in the frame of `base` before the step.
fn offset(base: &Body, body: &Body) -> Pose {
    start_of(base).inverse() * start_of(body)
}
