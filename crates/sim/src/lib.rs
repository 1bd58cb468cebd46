//! The schedule that steps a scene: commands in, frames out. Internal to Kerf: this crate has no stable interface.

mod command;
mod frame;
mod hash;
mod phases;
mod simulation;
mod state;

pub use command::{Command, Spawn};
pub use frame::{BodyFrame, BodyInfo, Frame, Held, JointFrame};
pub use phases::{Phase, StepTimes};
pub use simulation::{EngineError, MAX_THREADS, Simulation, Snapshot, default_threads};
