//! What the saws throw out, for the view to draw. No later step depends on it.

use std::sync::Arc;

use glam::Vec3;
use kerf_cut::Sweep;
use kerf_geometry::Pose;

/// The most sprays that are remembered. A wide blade through a pile makes one for each body in each step.
const MOST_SPRAYS: usize = 2048;

/// What one move of a blade took out of one body.
#[derive(Clone, Debug)]
pub struct Spray {
    /// The simulated seconds at the start and the end of the step.
    pub times: [f64; 2],
    /// Where the edge was in the material, in world space, each from heel to tip.
    pub stretches: Vec<[Vec3; 2]>,
    /// The share of the edge's move that was along itself: 1 if all of it was towards its tip, and −1 towards its heel.
    pub slide: f32,
    /// Of the body, in m/s.
    pub velocity: Vec3,
    /// In m³.
    pub volume: f32,
    /// The blade's width, in metres.
    pub kerf: f32,
    /// The material's, in sRGB.
    pub color: [f32; 3],
}

impl Spray {
    /// The seconds for which a frame lists it.
    pub const LIFE: f64 = 0.8;
}

/// The part of a spray that is known in the body's own frame.
pub struct Chips {
    pub sweep: Sweep,
    pub stretches: Vec<[Vec3; 2]>,
    pub volume: f64,
}

impl Chips {
    pub fn thrown(self, times: [f64; 2], pose: &Pose, velocity: Vec3, color: [f32; 3]) -> Spray {
        let Self { sweep: Sweep { from, to, kerf }, stretches, volume } = self;
        let travel = (to[0] + to[1] - from[0] - from[1]).normalize_or_zero();
        let slide = travel.dot((to[1] - to[0]).normalize_or_zero()) as f32;
        let stretches = stretches.iter().map(|ends| ends.map(|end| pose.transform_point(end))).collect();
        Spray { times, stretches, slide, velocity, volume: volume as f32, kerf, color }
    }
}

/// Keeps those that are still in the air at `time`.
pub fn forget_settled(sprays: &mut Vec<Arc<Spray>>, time: f64) {
    let settled = sprays.partition_point(|spray| spray.times[1] + Spray::LIFE < time);
    sprays.drain(..settled.max(sprays.len().saturating_sub(MOST_SPRAYS)));
}
