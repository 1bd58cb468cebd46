//! Sound for sawing, impacts and breaking. Internal to Kerf: this crate has no stable interface.
//!
//! [`cues`] reads two frames in a row, a [`Mixer`] turns cues into stereo samples, and a [`Speaker`] plays those.
//! Nothing is recorded: a blow rings a few damped modes, and teeth and cracks are filtered noise.

mod cues;
mod mixer;
mod speaker;
mod voices;

pub use cues::{Cue, Sound, Timbre, cues};
pub use mixer::Mixer;
pub use speaker::Speaker;
