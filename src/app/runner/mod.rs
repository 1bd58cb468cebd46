//! The simulation's own thread: requests go in, frames and step times come out. Nothing here knows of Bevy.

mod live;
mod pace;
mod playback;
mod queue;
#[cfg(test)]
mod tests;
mod worker;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use kerf_geometry::Pose;
use kerf_lanes::Simd;
use kerf_record::Origin;
use kerf_scene::Scene;
use kerf_sim::{Command, Deed, FluidAction, Frame, Side, Simulation, Snapshot, StepTimes, Take};

use super::Failure;
use crate::Error;
use crate::report::Timings;
use crate::taping::Taping;
pub use live::{Live, REWIND_MEMORY};
pub use playback::Playback;
use worker::Worker;

/// Is shown the frames before and after each step, on the simulation's thread.
pub type Watcher = Box<dyn FnMut(&Frame, &Frame) + Send>;

/// What can act on the fluid for as long as it likes.
#[derive(Clone, Copy, Debug)]
pub enum Toucher {
    /// The mouse.
    Pointer,
    /// A controller.
    #[cfg_attr(not(feature = "vr"), allow(dead_code))]
    Hand(Side),
}

/// What each [`Toucher`] is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touches([Option<FluidAction>; 3]);

impl Touches {
    /// Gives whether that is a change.
    pub fn set(&mut self, toucher: Toucher, action: Option<FluidAction>) -> bool {
        let slot = match toucher {
            Toucher::Hand(side) => side as usize,
            Toucher::Pointer => 2,
        };
        std::mem::replace(&mut self.0[slot], action) != action
    }
}

/// Where frames come from.
pub enum Source {
    Live(Box<Live>),
    Playback(Box<Playback>),
}

/// What has led up to the present, for another thread to export.
pub enum Footage {
    Live {
        scene: Arc<Scene>,
        origin: Origin,
        take: Take,
        present: Box<Snapshot>,
        /// Of every step from the scene's first.
        times: Vec<StepTimes>,
    },
    Recorded {
        file: PathBuf,
        moment: usize,
    },
}

/// Something for the simulation's thread to do, between two steps.
pub enum Request {
    /// Stops or resumes the clock.
    Pause(bool),
    /// Pauses, and takes this many steps as fast as they go.
    Advance(u64),
    /// Sets the simulated seconds to aim for in each real one.
    Speed(f64),
    /// Goes back to the scene's start.
    Reset,
    /// Goes to a [`Status::place`]. A simulation takes new steps to reach one that is past its span.
    Seek(u64),
    /// Goes back to just before the last [`Deed`], and forgets what came after.
    Undo,
    /// Runs another scene, with the present threads and lanes, or plays a recording.
    Replace { source: Source, is_reload: bool },
    /// Asks for the footage so far.
    Lend(Sender<Footage>),
    /// Says where the headset is, for a recording.
    #[cfg_attr(not(feature = "vr"), allow(dead_code))]
    Head(Option<Pose>),
    /// Sets the number of threads.
    Threads(usize),
    /// Sets the SIMD level.
    Simd(Simd),
    /// Sets whether frames carry contact points.
    Contacts(bool),
    /// Sets whether frames carry the nodes of the detector's trees.
    Nodes(bool),
    /// Sets whether frames carry the fluid's velocity and pressure.
    Flow(bool),
    /// Sets what is done to the fluid in every step from now on, so that it does not depend on the drawing rate.
    Touch(Touches),
    /// Applies commands in order, spread evenly over a stretch of real time.
    Commands {
        /// The [`Status::run`] whose bodies they name. Commands for an earlier run are dropped.
        run: u64,
        /// What to apply.
        commands: Vec<Command>,
        /// How long the user took to make them.
        over: Duration,
    },
    /// Sets the watcher of every later step.
    Watch(Watcher),
    /// Ends the thread.
    Finish,
}

/// The latest from the simulation's thread.
#[derive(Clone)]
pub struct Status {
    /// What is being simulated.
    pub scene: Arc<Scene>,
    /// Whether that is the scene before it, read again.
    pub is_reload: bool,
    /// Whether frames come from a recording.
    pub is_playback: bool,
    /// Goes up with every jump in time and every change of scene.
    pub run: u64,
    /// The frame's step, or its moment in a recording.
    pub place: u64,
    /// The places that there are.
    pub span: RangeInclusive<u64>,
    /// How many seeks and undos have been met or overtaken.
    pub seeks: u64,
    /// What the user has done in the span, oldest first.
    pub deeds: Arc<[Deed]>,
    /// What it takes to be able to go back, in bytes.
    pub rewind_bytes: usize,
    /// The recording that is being written.
    pub taping: Option<PathBuf>,
    /// Where a recording has the headset.
    pub head: Option<Pose>,
    /// The world after the last step.
    pub frame: Arc<Frame>,
    /// The world one step earlier, or the same frame at the start of a run.
    pub previous: Arc<Frame>,
    /// When `frame` was made.
    pub made: Instant,
    /// How long after that the next frame is expected.
    pub interval: Duration,
    /// Simulated seconds for each real one, lately. None while paused.
    pub ratio: Option<f64>,
    /// The threads in use.
    pub threads: usize,
    /// The SIMD level in use.
    pub simd: Simd,
}

impl Status {
    /// How far from `previous` to `frame` the view should be, from 0 to 1. A fluid is known at `frame` alone, and
    /// would show outside a cup that was drawn anywhere else.
    pub fn blend(&self, now: Instant) -> f32 {
        let since = now.saturating_duration_since(self.made);
        if since >= self.interval || self.frame.fluid.is_some() { 1.0 } else { since.div_duration_f32(self.interval) }
    }
}

/// What one step cost.
#[derive(Clone, Copy)]
pub struct Sample {
    /// The step's number, from 1.
    pub step: u64,
    /// Its wall times.
    pub times: StepTimes,
    /// The threads and SIMD level that it ran with.
    pub engine: (usize, Simd),
    /// Whether a mesh that cloth collides with came, went or changed, or the cloth itself did.
    pub topology_changed: bool,
    /// In m³, or 0 in a scene with no fluid.
    pub fluid_volume: f64,
}

/// What has happened since the last [`Remote::collect`]. The view may skip frames, but never samples or errors.
pub struct News {
    /// How things stand now.
    pub status: Status,
    /// Every step of the present run that has not been collected before.
    pub samples: Vec<Sample>,
    /// Requests that could not be met.
    pub errors: Vec<Failure>,
    /// Whether the thread has ended.
    pub ended: bool,
}

/// A way to talk to the simulation's thread from any other.
#[derive(Clone)]
pub struct Remote {
    requests: Sender<Request>,
    news: Mailbox,
}

impl Remote {
    /// Queues a request, without waiting for it.
    pub fn send(&self, request: Request) {
        // If the thread has ended, `News::ended` says so.
        let _ = self.requests.send(request);
    }

    /// Takes the news, without waiting for a step in progress.
    pub fn collect(&self) -> News {
        let mut news = self.news.open();
        News {
            status: news.status.clone(),
            samples: std::mem::take(&mut news.samples),
            errors: std::mem::take(&mut news.errors),
            ended: news.ended,
        }
    }
}

#[derive(Clone)]
struct Mailbox(Arc<Mutex<News>>);

impl Mailbox {
    fn open(&self) -> MutexGuard<'_, News> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Marks the news as ended however the thread ends, by a panic too.
struct LastWord(Mailbox);

impl Drop for LastWord {
    fn drop(&mut self) {
        self.0.open().ended = true;
    }
}

/// Owns the simulation's thread.
pub struct Runner {
    remote: Remote,
    thread: JoinHandle<Finished>,
}

/// What the thread leaves.
pub struct Finished {
    /// The last scene that was simulated, with the time of each of its steps.
    pub run: Option<(Simulation, Timings)>,
    /// Whether all of the recording was written, if there was one.
    pub taped: Result<(), Error>,
}

impl Runner {
    /// Starts the thread, paused.
    pub fn start(source: Source, engine: (usize, Simd), taping: Option<Taping>) -> Result<Self, String> {
        let (requests, inbox) = mpsc::channel();
        let worker = Worker::new(source, engine, taping);
        let news = worker.mailbox();
        let last_word = LastWord(news.clone());
        let thread = thread::Builder::new().name("simulation".into()).spawn(move || {
            let _last_word = last_word;
            worker.run(&inbox)
        });
        let thread = thread.map_err(|error| format!("cannot start the simulation's thread: {error}"))?;
        Ok(Self { remote: Remote { requests, news }, thread })
    }

    /// A handle for requests and news.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// Ends the thread after the step in progress. One that panicked leaves no run.
    pub fn finish(self) -> Finished {
        self.remote.send(Request::Finish);
        self.thread.join().unwrap_or(Finished { run: None, taped: Ok(()) })
    }
}
