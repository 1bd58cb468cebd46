//! Exports from the menu, each on a thread of its own while the scene runs on.
//!
//! They are of what has led up to the present. A simulation's past is not kept as frames, so it is simulated again.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::thread::{self, JoinHandle};

use kerf_lanes::Simd;
use kerf_record::{Moment, Origin, Recorder, Recording};
use kerf_scene::Camera;
use kerf_sim::{BodyInfo, Frame, Simulation, StepTimes, Take};

use super::runner::Footage;
use crate::Error;
use crate::export::{self, Reel, Reels};
use crate::files::{self, Pending};

/// What to write, and where.
pub enum Order {
    Reel(Reel),
    Recording(PathBuf),
    /// As a scene that opens with this view.
    State(PathBuf, Camera),
    Meshes(PathBuf, Arc<Frame>),
    Piece(PathBuf, Arc<BodyInfo>),
}

/// An export that is under way. Dropping it calls it off, and waits until it has tidied up.
pub struct Job {
    pub path: PathBuf,
    shared: Arc<Shared>,
    /// It gives notes for the user.
    thread: Option<JoinHandle<Result<Vec<String>, Error>>>,
}

#[derive(Default)]
struct Shared {
    /// The bits of the share that is done.
    done: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Shared {
    fn goes_on(&self, done: f32) -> Result<(), Error> {
        self.done.store(done.to_bits(), Relaxed);
        if self.is_cancelled.load(Relaxed) { Err(Error::new("cancelled")) } else { Ok(()) }
    }
}

impl Job {
    /// `inputs` are files that must not be written over.
    pub fn start(order: Order, footage: Receiver<Footage>, inputs: Vec<PathBuf>, engine: (usize, Simd)) -> Self {
        let path = match &order {
            Order::Reel(Reel::Bake(path) | Reel::Sequence(path, _) | Reel::Paths(path, _) | Reel::Metrics(path)) => {
                path
            }
            Order::Recording(path) | Order::State(path, _) | Order::Meshes(path, _) | Order::Piece(path, _) => path,
        };
        let (path, shared) = (path.clone(), Arc::<Shared>::default());
        let work = Work { inputs, engine, shared: shared.clone() };
        let thread = thread::spawn(move || work.carry_out(order, footage.recv().map_err(Error::new)?));
        Self { path, shared, thread: Some(thread) }
    }

    /// From 0 to 1.
    pub fn done(&self) -> f32 {
        f32::from_bits(self.shared.done.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    /// Once, when it is over: its notes, `None` if it was called off, or why it failed.
    pub fn poll(&mut self) -> Option<Result<Option<Vec<String>>, Error>> {
        let outcome = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(match outcome.unwrap_or_else(|_| Err(Error::new("an internal error stopped it"))) {
            Err(_) if self.shared.is_cancelled.load(Relaxed) => Ok(None),
            outcome => outcome.map(Some),
        })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
        self.thread.take().into_iter().for_each(|thread| drop(thread.join()));
    }
}

struct Work {
    inputs: Vec<PathBuf>,
    engine: (usize, Simd),
    shared: Arc<Shared>,
}

impl Work {
    fn carry_out(&self, order: Order, footage: Footage) -> Result<Vec<String>, Error> {
        let check = |path: &Path| files::check_outputs(&self.inputs, [path]);
        match (order, footage) {
            (Order::Piece(path, info), _) => check(&path).and_then(|()| export::write_piece(&info, &path))?,
            (Order::Meshes(folder, frame), _) => {
                let picture = frame.fluid.as_ref().map(|fluid| &*fluid.picture);
                files::check_outputs(
                    &self.inputs,
                    export::paths(&frame, picture.map(|picture| picture.kind), &folder),
                )?;
                export::write(&frame, picture, &folder, &|done| self.shared.goes_on(done))?;
            }
            (Order::State(path, camera), Footage::Live { scene, origin, present, .. }) => {
                check(&path)?;
                let simulation = Simulation::resume(&present, self.engine.0, self.engine.1).map_err(Error::new)?;
                let state = (&*simulation.frame(), &simulation.standing());
                return export::keep((&scene, &origin.bundle), state, Some(camera), &path, &|done| {
                    self.shared.goes_on(done)
                });
            }
            (Order::Recording(path), Footage::Live { origin, take, times, .. }) => {
                check(&path).and_then(|()| self.record(&path, origin, &take, &times))?;
            }
            (Order::Reel(reel), Footage::Live { scene, take, times, .. }) => {
                let mut simulation = self.resume(&take)?;
                simulation.publish_picture(false);
                let mut reels = Reels::open(&[reel], (&scene, &self.inputs), &simulation.frame(), *take.steps.end())?;
                self.each_step(&mut simulation, (&take, &times), |now, times| {
                    reels.add(&now.frame(), &times, || now.picture().map(Arc::new))
                })?;
                return reels.finish();
            }
            (Order::Reel(reel), Footage::Recorded { file, moment }) => {
                let mut recording = Recording::open(&file).map_err(Error::new)?;
                let history = recording.history_of(moment);
                let first = recording.see(history[0]).map_err(Error::new)?;
                let mut reels =
                    Reels::open(&[reel], (&first.scene, &[file]), &first.frame, recording.marks()[moment].step)?;
                reels.add_recorded(&mut recording, &history, |done| {
                    self.shared.goes_on(done as f32 / history.len() as f32)
                })?;
                return reels.finish();
            }
            (_, Footage::Recorded { .. }) => {
                return Err(Error::new("a recording has only what was seen, and not the whole state"));
            }
        }
        Ok(Vec::new())
    }

    fn record(&self, path: &Path, origin: Origin, take: &Take, times: &[StepTimes]) -> Result<(), Error> {
        if *take.steps.start() > 0 {
            return Err(Error::new(
                "the start of this run is too long ago to be kept; `--record` writes one as it goes",
            ));
        }
        let (failed, mut origin) = (|cause| Error::cannot_write(path, cause), Some(origin));
        let mut recorder = Recorder::new(Pending::create(path)?).map_err(failed)?;
        self.each_step(&mut self.resume(take)?, (take, times), |now, times| {
            let commands =
                now.frame().step.checked_sub(1).map(|before| take.commands_after(before).into()).unwrap_or_default();
            recorder.record(&Moment { commands, times, ..Moment::of(now, origin.take()) }).map_err(failed)
        })?;
        recorder.finish().map_err(failed)?.finish()
    }

    fn resume(&self, take: &Take) -> Result<Simulation, Error> {
        Simulation::resume(&take.start, self.engine.0, self.engine.1).map_err(Error::new)
    }

    /// From the take's start, with the time that each step took when it was first taken.
    fn each_step(
        &self,
        simulation: &mut Simulation,
        (take, times): (&Take, &[StepTimes]),
        mut visit: impl FnMut(&Simulation, StepTimes) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (first, last) = take.steps.clone().into_inner();
        visit(simulation, StepTimes::default())?;
        (first..last).try_for_each(|taken| {
            self.shared.goes_on((taken - first) as f32 / (last - first) as f32)?;
            take.step(simulation);
            visit(simulation, times[taken as usize])
        })
    }
}
