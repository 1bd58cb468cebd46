//! What the hammer and the blast do.

use bevy::prelude::*;
use kerf_scene::Explosion;
use kerf_sim::{Command, Strike};

use super::stock::EARTH_GRAVITY;
use crate::app::view::{Hit, Ray};

/// Of a scene's typical body: the hammer's reach at first.
const REACH_PER_SIZE: f32 = 0.7;

/// How much further a blast reaches than the hammer, and how many more pieces it makes.
const BLAST_SCALE: u8 = 2;

/// In speeds of a fall through the reach, so that a blow looks alike at any scale.
const HAMMER_SPEED: f32 = 1.0;
const BLAST_SPEED: f32 = 2.0;

/// How hard both hit.
#[derive(Clone, Copy, Debug)]
pub struct Blows {
    /// The hammer's, in metres.
    pub reach: f32,
    pub pieces: usize,
}

impl Blows {
    pub fn suited_to(body_size: f32) -> Self {
        Self { reach: REACH_PER_SIZE * body_size, pieces: 25 }
    }

    /// The blast's reach and pieces.
    pub fn of_blast(self) -> Self {
        Self { reach: self.reach * f32::from(BLAST_SCALE), pieces: self.pieces * usize::from(BLAST_SCALE) }
    }

    fn falling_speed(self) -> f32 {
        (2.0 * EARTH_GRAVITY * self.reach).sqrt()
    }

    pub fn strike(self, ray: Ray, hit: &Hit) -> Command {
        let (velocity, Self { reach: radius, pieces }) = (ray.direction * HAMMER_SPEED * self.falling_speed(), self);
        Command::Strike(Strike { body: hit.body, local_point: hit.local_point, velocity, radius, pieces })
    }

    pub fn blast(self, point: Vec3) -> Command {
        let blast @ Self { reach: radius, pieces } = self.of_blast();
        Command::Explode(Explosion { point, radius, speed: BLAST_SPEED * blast.falling_speed(), pieces })
    }
}
