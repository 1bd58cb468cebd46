//! Straight lines over the ground.

use glam::Vec2;

use super::{Footing, Ground, Spot, cell_at, span};
use crate::tuning::{CELL, ESCAPE_CELLS, OUTLINE_SLACK, WALL_CLEARANCE};

impl Ground {
    /// The share of a straight line that can be walked.
    pub fn clear_share(&self, from: Vec2, floor: f32, to: Vec2) -> f32 {
        self.trace(from, floor, to, |spot, from, to| {
            spot.is_open() && spot.walls().iter().all(|wall| wall.lets_by(from, to, WALL_CLEARANCE - OUTLINE_SLACK))
        })
    }

    pub fn is_clear(&self, from: Vec2, floor: f32, to: Vec2) -> bool {
        self.clear_share(from, floor, to) == 1.0
    }

    /// Whether there is floor all the way, and nothing across it. Unlike a clear line, it may graze a wall.
    pub fn is_unbroken(&self, from: Vec2, floor: f32, to: Vec2) -> bool {
        self.trace(from, floor, to, |spot, from, to| !spot.walls().iter().any(|wall| wall.crosses(from, to))) == 1.0
    }

    /// The nearest open place for someone who has no room where they are. The way there leads through no fixed wall,
    /// unless they are inside one.
    pub fn way_out(&self, place: Vec2, here: &Spot) -> Option<Vec2> {
        let floor = here.node.height;
        let cells = span(here.cell - ESCAPE_CELLS, here.cell + ESCAPE_CELLS);
        let roomy = cells.filter_map(|cell| self.find(cell, floor)).filter(|spot| spot.node.is_roomy);
        let mut places: Vec<Vec2> = roomy.map(|spot| spot.center()).collect();
        places.sort_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place)));
        let passes = |spot: &Spot, from, to| spot.walls().iter().all(|wall| wall.is_rubble || !wall.crosses(from, to));
        let nearest = places.first().filter(|_| here.node.footing == Footing::Walled);
        places.iter().find(|&&to| self.trace(place, floor, to, passes) == 1.0).or(nearest).copied()
    }

    fn trace(&self, from: Vec2, mut floor: f32, to: Vec2, passes: impl Fn(&Spot, Vec2, Vec2) -> bool) -> f32 {
        let strides = (from.distance(to) / CELL) as usize + 1;
        let mut last = from;
        for stride in 0..strides {
            let next = from.lerp(to, (stride + 1) as f32 / strides as f32);
            match self.find(cell_at(next), floor) {
                Some(spot) if passes(&spot, last, next) => (last, floor) = (next, spot.node.height),
                _ => return stride as f32 / strides as f32,
            }
        }
        1.0
    }
}
