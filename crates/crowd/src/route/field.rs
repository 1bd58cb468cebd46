//! The way to the nearest of some goals from everywhere, by the fast marching method.
//!
//! It solves |∇u| = c to first order, where u is the length of route that is left and c is the cost of a metre, which
//! is more near walls and on slopes. Unlike a search along the grid's edges, it gives straight lines at any angle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use kerf_geometry::Aabb;

use crate::ground::{Ground, SIDES, Spot, cell_at, center_of, span};
use crate::outline::clearance;
use crate::tuning::{CELL, NOOK_CELLS, OUTLINE_SLACK, WALL_CLEARANCE};

#[derive(Clone, Copy)]
struct Sign {
    remaining: f32,
    /// Down the gradient, at any scale. Zero in a goal.
    direction: [i8; 2],
    is_settled: bool,
}

/// It can be read while it is being made: what the front has passed is final.
#[derive(Clone)]
pub struct Field {
    /// What it was made for, which may since have changed.
    pub ground: Arc<Ground>,
    /// Of the goals' standing room, in m².
    pub goal_area: f32,
    signs: Vec<Sign>,
    /// The bits of a node's `remaining`, which sort as it does, then its name.
    front: BinaryHeap<Reverse<u64>>,
}

/// What a route tells someone.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub direction: Vec2,
    /// In metres of open ground.
    pub remaining: f32,
}

/// The last sign that someone read. It spares them a cache miss in each step until they leave its cell.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    version: u64,
    cell: IVec2,
    onward: Vec2,
    /// From the cell's centre.
    remaining: f32,
}

impl Reading {
    fn bearing(&self, place: Vec2) -> Bearing {
        let remaining = (self.remaining + self.onward.dot(center_of(self.cell) - place)).max(0.0);
        Bearing { direction: self.onward, remaining }
    }
}

impl Field {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.signs[..]) + size_of::<u64>() * self.front.capacity()
    }

    pub fn begin(ground: &Arc<Ground>, goals: &[Aabb]) -> Self {
        let unknown = Sign { remaining: f32::INFINITY, direction: [0; 2], is_settled: false };
        let (mut signs, mut front) = (vec![unknown; ground.node_count], BinaryHeap::new());
        for spot in goals.iter().flat_map(|&goal| ground.roomy_in(goal)) {
            if std::mem::replace(&mut signs[spot.index].remaining, 0.0) != 0.0 {
                front.push(Reverse(u64::from(ground.name(&spot))));
            }
        }
        Self { ground: Arc::clone(ground), goal_area: front.len() as f32 * CELL * CELL, signs, front }
    }

    pub fn is_complete(&self) -> bool {
        self.front.is_empty()
    }

    /// Settles up to `budget` nodes.
    pub fn march(&mut self, mut budget: usize) {
        let Self { ground, signs, front, .. } = self;
        while budget > 0
            && let Some(Reverse(entry)) = front.pop()
        {
            let Some(spot) = ground.named(entry as u32) else { continue };
            if std::mem::replace(&mut signs[spot.index].is_settled, true) {
                continue;
            }
            budget -= 1;
            for side in 0..SIDES.len() {
                let Some(next) = ground.linked(&spot, side).filter(|next| !signs[next.index].is_settled) else {
                    continue;
                };
                let sign = solve(ground, signs, &next, side ^ 1, signs[spot.index].remaining);
                if sign.remaining < signs[next.index].remaining {
                    signs[next.index] = sign;
                    front.push(Reverse(u64::from(sign.remaining.to_bits()) << 32 | u64::from(ground.name(&next))));
                }
            }
        }
    }

    /// `None` if no way is known from there. `last` must be cleared on a change of goals or a jump in height.
    pub fn bearing(&self, place: Vec2, floor: f32, last: &mut Option<Reading>) -> Option<Bearing> {
        let (version, cell) = (self.ground.version, cell_at(place));
        if let Some(reading) = last.filter(|last| (last.version, last.cell) == (version, cell)) {
            return Some(reading.bearing(place));
        }
        *last = None;
        let here = self.ground.find(cell, floor)?;
        let near = if self.signs[here.index].is_settled { Some(here) } else { self.nearest_settled(place, &here) };
        let Some(spot) = near else { return self.way_out_of_nook(place, &here) };
        let Sign { remaining, direction: [x, y], .. } = self.signs[spot.index];
        let onward = Vec2::new(x.into(), y.into()).normalize_or_zero();
        let reading = Reading { version, cell: spot.cell, onward, remaining };
        if spot.index == here.index && remaining > 0.0 {
            return Some(last.insert(reading).bearing(place));
        }
        let direction = (spot.center() - place + 2.0 * CELL * onward).normalize_or_zero();
        Some(Bearing { direction, ..reading.bearing(place) })
    }

    /// For someone who fits where they stand, though not at the centre of their cell.
    fn nearest_settled(&self, place: Vec2, here: &Spot) -> Option<Spot<'_>> {
        let room = clearance(here.walls(), place, WALL_CLEARANCE) - OUTLINE_SLACK;
        let mut nearest = (f32::INFINITY, None);
        for reach in 1..=2 {
            for spot in
                span(here.cell - reach, here.cell + reach).filter_map(|cell| self.ground.find(cell, here.node.height))
            {
                let distance = spot.center().distance_squared(place);
                if distance < nearest.0
                    && self.signs[spot.index].is_settled
                    && here.walls().iter().all(|wall| wall.lets_by(place, spot.center(), room))
                {
                    nearest = (distance, Some(spot));
                }
            }
            if nearest.1.is_some() {
                break;
            }
        }
        nearest.1
    }

    /// A crowd can push someone through a gap that is too narrow for the grid.
    fn way_out_of_nook(&self, place: Vec2, here: &Spot) -> Option<Bearing> {
        let (floor, cells) = (here.node.height, span(here.cell - NOOK_CELLS, here.cell + NOOK_CELLS));
        let spots = cells.filter_map(|cell| self.ground.find(cell, floor));
        let exits =
            spots.filter(|spot| self.signs[spot.index].is_settled && self.ground.is_clear(place, floor, spot.center()));
        let exit = exits.min_by(|a, b| a.center().distance(place).total_cmp(&b.center().distance(place)))?;
        let (direction, distance) = (exit.center() - place).normalize_and_length();
        Some(Bearing { direction, remaining: self.signs[exit.index].remaining + distance })
    }
}

/// The upwind value of a node whose neighbour on `side` has just been settled at `along`.
#[inline]
fn solve(ground: &Ground, signs: &[Sign], spot: &Spot, side: usize, along: f32) -> Sign {
    let mut across = (f32::INFINITY, side);
    for other in [side ^ 2, side ^ 3] {
        if let Some(sign) = ground.linked(spot, other).map(|next| signs[next.index])
            && sign.is_settled
            && sign.remaining < across.0
        {
            across = (sign.remaining, other);
        }
    }
    let (cost, difference) = (spot.node.cost, along - across.0);
    let (remaining, direction) = if difference.abs() < cost {
        let remaining = 0.5 * (along + across.0 + (2.0 * cost * cost - difference * difference).sqrt());
        (
            remaining,
            (SIDES[side].as_vec2() * (remaining - along) + SIDES[across.1].as_vec2() * (remaining - across.0)) / cost,
        )
    } else {
        (along + cost, SIDES[side].as_vec2())
    };
    Sign { remaining, direction: (direction * f32::from(i8::MAX)).to_array().map(|part| part as i8), is_settled: false }
}
