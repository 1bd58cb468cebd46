//! Recordings: a scene with its files, the commands of each step, and what was seen after it. Internal to Kerf, with no
//! stable interface, but the files are kept readable for good: see `docs/formats.md`.
//!
//! Everything under `stored` is a layout of format 1. A change to one is a new format, with a reader for the old.

mod assets;
mod chunks;
mod columns;
mod recorder;
mod recording;
mod stored;
mod tape;
mod verify;

use std::path::PathBuf;
use std::sync::Arc;

use kerf_geometry::Pose;
use kerf_scene::Bundle;
use kerf_sim::{Command, Frame, StepTimes};

pub use chunks::is_recording;
pub use recorder::Recorder;
pub use recording::{Ending, Error, Mark, Recording, Seen};
pub use tape::Tape;
pub use verify::{Verdict, verify};

/// All that it takes to load a scene again.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Of the file that was opened, as `bundle` knows it.
    pub path: PathBuf,
    /// As for `--set`.
    pub overrides: Vec<String>,
    /// Every file that was read.
    pub bundle: Arc<Bundle>,
}

/// The start of a scene, or one step.
#[derive(Clone)]
pub struct Moment {
    /// Set if a scene starts here.
    pub scene: Option<Origin>,
    /// What the step applied.
    pub commands: Vec<Command>,
    /// The world after it. A fluid must have its picture.
    pub frame: Arc<Frame>,
    /// Of that world.
    pub state_hash: String,
    /// What the step took.
    pub times: StepTimes,
    /// Where the headset was, if there was one.
    pub head: Option<Pose>,
}

impl Moment {
    /// A simulation as it is now, with no commands, times or headset.
    pub fn of(simulation: &kerf_sim::Simulation, scene: Option<Origin>) -> Self {
        let (commands, times, head) = Default::default();
        Self { scene, commands, frame: simulation.frame(), state_hash: simulation.state_hash(), times, head }
    }
}
