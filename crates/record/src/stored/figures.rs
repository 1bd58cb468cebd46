//! The counts that panels show. Serde copies each field to and from the engine's type of the same name, and fails to
//! compile if that has changed.

use glam::DVec3;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(remote = "kerf_rigid::Counts")]
pub struct Counts {
    bodies: usize,
    awake: usize,
    asleep: usize,
    pairs: usize,
    manifolds: usize,
    points: usize,
    joints: usize,
    colors: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "kerf_sim::Debris")]
pub struct Debris {
    fractures: u64,
    limit: usize,
    dust_volume: f64,
    dust_momentum: DVec3,
    dust_angular_momentum: DVec3,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "kerf_sim::SawTally")]
pub struct SawTally {
    bodies: usize,
    touched: usize,
    triangles: usize,
    rate: f64,
    sawdust: f64,
    partings: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "kerf_sim::BladeFeel")]
pub struct BladeFeel {
    is_guided: bool,
    is_touching: bool,
    is_running: bool,
    pressure: f32,
    stroke_speed: f32,
    cutting_rate: f32,
    binding: f32,
    touches: u32,
    partings: u32,
    blows: u32,
    travel: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "kerf_fluid::Tally")]
pub struct Tally {
    volume: f64,
    spray: f64,
    added: f64,
    drained: f64,
    leaked: f64,
    corrected: f64,
    cells: usize,
    particles: usize,
    blocked_faces: usize,
    sealed_regions: usize,
    speed: f32,
    substeps: usize,
    #[serde(with = "Solve")]
    coupling: kerf_fluid::Solve,
    #[serde(with = "Solve")]
    projection: kerf_fluid::Solve,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "kerf_fluid::Solve")]
struct Solve {
    iterations: usize,
    error: f32,
    has_failed: bool,
}
