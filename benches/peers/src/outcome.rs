//! What one run leaves behind: the part of Kerf's report that the comparison needs, which the peers write too.

use std::time::Instant;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub step_ms: Vec<f64>,
    pub bodies: Vec<BodyState>,
}

#[derive(Serialize, Deserialize)]
pub struct BodyState {
    pub motion: String,
    pub center_of_mass: [f32; 3],
    pub velocity: [f32; 3],
}

/// Of the dynamic bodies' centres of mass, in m and m/s.
#[derive(Clone, Copy)]
pub struct EndState {
    pub mean_height: f32,
    pub lowest: f32,
    pub highest: f32,
    pub mean_speed: f32,
}

impl Outcome {
    pub fn end_state(&self) -> EndState {
        let moving = || self.bodies.iter().filter(|body| body.motion == "dynamic");
        let heights = || moving().map(|body| body.center_of_mass[1]);
        let speeds = moving().map(|body| body.velocity.iter().map(|part| part * part).sum::<f32>().sqrt());
        let count = moving().count() as f32;
        EndState {
            mean_height: heights().sum::<f32>() / count,
            lowest: heights().fold(f32::MAX, f32::min),
            highest: heights().fold(f32::MIN, f32::max),
            mean_speed: speeds.sum::<f32>() / count,
        }
    }
}

/// The milliseconds that each call of `step` takes.
pub fn time_steps(steps: u32, mut step: impl FnMut()) -> Vec<f64> {
    let timed = |_| {
        let start = Instant::now();
        step();
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..steps).map(timed).collect()
}
