//! One person's step. It reads the others only as they were when the step began, so any thread may take it.

use glam::{Vec2, Vec3};

use crate::crowd::Crowd;
use crate::ground::{Ground, Spot, cell_at};
use crate::group::Party;
use crate::neighbours::Neighbours;
use crate::outline::Wall;
use crate::person::{Condition, News, Person, Task};
use crate::route::Routes;
use crate::steer::Steering;
use crate::tuning::*;

/// All that a person can know.
pub struct Surroundings<'a> {
    pub ground: &'a Ground,
    pub routes: &'a Routes,
    pub crowds: &'a [Crowd],
    pub parties: &'a [Party],
    pub neighbours: &'a Neighbours,
    /// Below this height there is no ground.
    pub lowest: f32,
    pub gravity: f32,
    pub time: f64,
    pub dt: f32,
}

impl Surroundings<'_> {
    pub fn advance(&self, index: usize, person: &mut Person, steering: &mut Steering) {
        match person.condition {
            Condition::Upright => match self.ground.find(cell_at(person.place()), person.floor) {
                Some(here) if here.is_open() && !self.is_caught(person.place(), &here) => {
                    self.walk(index, person, &here, steering);
                }
                Some(here) => self.climb_out(person, &here),
                None => person.halt(Condition::Falling(0.0)),
            },
            Condition::Falling(speed) => self.fall(person, speed),
            Condition::Rising(_) if self.ground.find(cell_at(person.place()), person.floor).is_none() => {
                person.halt(Condition::Falling(0.0));
            }
            Condition::Rising(left) if left > self.dt => person.condition = Condition::Rising(left - self.dt),
            Condition::Rising(_) => {
                person.condition = Condition::Upright;
                person.recover();
            }
            Condition::Down | Condition::Gone => {}
        }
    }

    fn walk(&self, index: usize, person: &mut Person, here: &Spot, steering: &mut Steering) {
        person.wish = (self.wish(index, person) * here.node.pace).clamp_length_max(TOP_SPEED);
        steering.others.look(index, person, self.neighbours);
        let stride = steering.stride(person, here.walls(), self.dt);
        // Walls are already heeded. This is for a ledge too ragged to have given one.
        let cell = cell_at(person.place() + stride);
        let there = if cell == here.cell { Some(*here) } else { self.ground.find(cell, here.node.height) };
        match there.filter(Spot::is_open) {
            Some(there) => self.carry(person, stride, &there),
            None => self.carry(person, Vec2::ZERO, here),
        }

        let (way, wished) = person.wish.normalize_and_length();
        let is_held_up = wished > 0.0 && person.velocity.dot(way) < STALL_SPEED.min(0.5 * wished);
        person.stalled = (person.stalled + if is_held_up { self.dt } else { -self.dt }).clamp(0.0, JOINING_TIMES[1]);
        if matches!(person.task, Task::Go | Task::Obey(_))
            && let Some(route) = self.crowds[person.crowd as usize].route_for(person.task)
            && person.stalled >= JOINING_TIMES[usize::from(!self.routes.get(route).is_full())]
            && (person.task != Task::Go || self.crowds[person.crowd as usize].stays())
            && steering.others.meets_gathering(person, route, self.neighbours)
        {
            person.news = Some(News::Arrived);
        }
    }

    /// Rubble can come to rest on someone, and yet leave the centre of their cell open.
    fn is_caught(&self, place: Vec2, here: &Spot) -> bool {
        let is_too_near = |wall: &Wall| wall.is_rubble && wall.offset(place).length() < WALL_CLEARANCE - OUTLINE_SLACK;
        here.walls().iter().any(is_too_near) && self.ground.way_out(place, here).is_some()
    }

    /// Takes someone on whom a solid has come to rest to the nearest open ground.
    fn climb_out(&self, person: &mut Person, here: &Spot) {
        let place = person.place();
        let stride = self
            .ground
            .way_out(place, here)
            .map_or(Vec2::ZERO, |to| (to - place).clamp_length_max(YIELD_SPEED * self.dt));
        (person.wish, person.is_stranded) = (Vec2::ZERO, stride == Vec2::ZERO);
        match self.ground.find(cell_at(place + stride), here.node.height) {
            Some(there) => self.carry(person, stride, &there),
            None => self.carry(person, Vec2::ZERO, here),
        }
    }

    fn carry(&self, person: &mut Person, stride: Vec2, onto: &Spot) {
        let place = person.place() + stride;
        // A slope is followed exactly, and a step smoothly.
        let height = person.position.y + onto.node.slope.dot(stride);
        let height = height + (onto.height_at(place) - height) * (self.dt / RISE_TIME).min(1.0);
        (person.position, person.floor) = (Vec3::new(place.x, height, place.y), onto.node.height);
        person.velocity = stride / self.dt;
        person.walked += stride.length();

        let look = person.velocity + SHUFFLE_SPEED * person.wish.try_normalize().unwrap_or(person.facing);
        if let Some(look) = look.try_normalize() {
            let sine = person.facing.perp_dot(look);
            let angle = if person.facing.dot(look) > 0.0 { sine } else { sine.signum() };
            let turn = (angle / FACING_TIME).clamp(-TURN_RATE, TURN_RATE) * self.dt;
            person.facing = (person.facing + turn * person.facing.perp()).normalize();
        }
    }

    /// Straight down, so that no wall is met.
    fn fall(&self, person: &mut Person, speed: f32) {
        let (place, speed) = (person.place(), speed + self.gravity * self.dt);
        let below = self.ground.below(place, person.position.y);
        person.position.y -= speed * self.dt;
        person.condition = Condition::Falling(speed);
        if let Some(spot) = below.filter(|spot| spot.height_at(place) >= person.position.y) {
            (person.position.y, person.floor) = (spot.height_at(place), spot.node.height);
            if speed > HARD_LANDING {
                person.news = Some(News::LandedHard);
            } else {
                person.condition = Condition::Upright;
            }
        } else if person.position.y < self.lowest - ABYSS {
            person.halt(Condition::Gone);
        }
    }
}
