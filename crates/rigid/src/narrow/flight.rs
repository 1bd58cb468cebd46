//! How one shape moves past another in a step, turning included.

use glam::Vec3;
use kerf_geometry::{Pose, rotation_from_vector};

use crate::body::drift;
use crate::shape::Shape;
use crate::tolerance::{MAX_PIECES, STRETCH_SIDES, STRETCH_TRAVEL, TURN_PER_PIECE};

/// All in the frame that the first shape starts with.
#[derive(Clone, Copy)]
pub struct Flight {
    /// Of the second shape, at the start.
    pub pose: Pose,
    /// The second's translation, less the first's.
    pub travel: Vec3,
    /// Each one's rotation vector.
    pub turns: [Vec3; 2],
    /// The way that the second goes if both lie in one plane, and nothing else tells which side it is on.
    pub lift: Vec3,
}

/// A part of a flight that is short enough for every point's path to count as straight.
pub struct Stretch {
    pub fractions: [f32; 2],
    pub poses: [Pose; 2],
}

impl Flight {
    /// The second shape in the first's frame.
    pub fn at(&self, fraction: f32) -> Pose {
        if fraction == 0.0 {
            return self.pose;
        }
        let [first, second] = self.turns.map(|turn| rotation_from_vector(turn * fraction));
        let back = first.inverse();
        Pose::new(back * (self.pose.position + self.travel * fraction), back * second * self.pose.rotation)
    }

    /// The number of equal pieces in which turning bends no path by much.
    pub fn turning_pieces(&self) -> usize {
        ((self.turning() / TURN_PER_PIECE) as usize).min(MAX_PIECES - 1) + 1
    }

    fn turning(&self) -> f32 {
        self.turns[0].length().max(self.turns[0].distance(self.turns[1]))
    }

    /// The stretches, in order, in which the shapes' origins are near enough for them to come within `margin`.
    pub fn stretches(&self, shapes: [&Shape; 2], margin: f32) -> impl Iterator<Item = Stretch> {
        let (reach, radius) = (shapes[0].radius + shapes[1].radius + margin, shapes[1].radius);
        let speed_squared = self.travel.length_squared().max(f32::MIN_POSITIVE);
        let middle = -self.pose.position.dot(self.travel) / speed_squared;
        let room = reach * reach - (self.pose.position + self.travel * middle).length_squared();
        let half = (room.max(0.0) / speed_squared).sqrt();
        let (start, end) = ((middle - half).max(0.0), (middle + half).min(1.0));

        let mut from = (start, self.at(start.min(1.0)));
        let count = if start < end {
            let turned = self.turning() * (end - start);
            let moved = drift(&from.1, &self.at(end), radius);
            ((turned / TURN_PER_PIECE).max(moved / stretch_length(shapes)) as usize).min(MAX_PIECES - 1) + 1
        } else {
            0
        };
        (1..=count).map(move |index| {
            let fraction = start + (end - start) * (index as f32 / count as f32);
            let to = (fraction, self.at(fraction));
            let from = std::mem::replace(&mut from, to);
            Stretch { fractions: [from.0, to.0], poses: [from.1, to.1] }
        })
    }
}

/// How far two meshes move past each other in one stretch.
pub fn stretch_length(shapes: [&Shape; 2]) -> f32 {
    let side = shapes.iter().filter_map(|shape| shape.surface()).map(|surface| surface.mean_side).fold(0.0, f32::max);
    (STRETCH_TRAVEL * shapes[0].radius.min(shapes[1].radius)).min(STRETCH_SIDES * side)
}
