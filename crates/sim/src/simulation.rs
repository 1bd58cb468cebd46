//! A scene in motion.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use bevy_ecs::prelude::*;
use glam::Vec3;
use kerf_fluid::Picture;
use kerf_geometry::{Pose, Solid};
use kerf_lanes::{Simd, SimdError};
use kerf_rigid::{BodyId, RayHit, Shape};
use kerf_scene::Scene;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::body_lists::BodyLists;
use crate::command::Command;
use crate::debris::FractureRecord;
use crate::frame::Frame;
use crate::hash::state_hash;
use crate::phases::{FractureLog, Options, Published, StepTimes, milliseconds_since, schedule};
use crate::standing::Standing;
use crate::state::State;

/// The most threads that a simulation may have.
pub const MAX_THREADS: usize = 256;

/// One thread for each processor.
pub fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

/// Steps a scene on a pool of its own.
pub struct Simulation {
    world: World,
    schedule: Schedule,
    pool: ThreadPool,
}

/// Everything that affects later steps, commands that are still waiting included.
#[derive(Clone)]
pub struct Snapshot(pub(crate) State, Arc<Vec<FractureRecord>>);

impl Simulation {
    /// The scene before its first step.
    pub fn new(scene: &Scene, threads: usize, simd: Simd) -> Result<Self, EngineError> {
        let engine = (pool_of(threads)?, simd.checked().map_err(EngineError::Simd)?);
        let state = State::new(scene);
        if let Some(shortfall) = state.fluid.as_ref().and_then(|fluid| fluid.shortfall()) {
            return Err(EngineError::Fluid(shortfall));
        }
        Ok(Self::of(Snapshot(state, Arc::default()), engine))
    }

    /// Another simulation, which goes on from a snapshot of this or any other.
    pub fn resume(snapshot: &Snapshot, threads: usize, simd: Simd) -> Result<Self, EngineError> {
        Ok(Self::of(snapshot.clone(), (pool_of(threads)?, simd.checked().map_err(EngineError::Simd)?)))
    }

    fn of(Snapshot(state, fractures): Snapshot, (pool, simd): (ThreadPool, Simd)) -> Self {
        let mut world = World::new();
        world.insert_resource(state);
        world.insert_resource(Options {
            simd,
            publish_contacts: false,
            publish_nodes: false,
            publish_picture: true,
            publish_flow: false,
        });
        world.insert_resource(FractureLog(fractures));
        let mut schedule = schedule();
        schedule.initialize(&mut world).expect("the phases form a chain");
        let mut simulation = Self { world, schedule, pool };
        simulation.republish();
        simulation
    }

    /// Takes one step.
    pub fn step(&mut self) -> StepTimes {
        let start = Instant::now();
        self.world.insert_resource(StepTimes::default());
        self.pool.install(|| self.schedule.run(&mut self.world));
        StepTimes { step_ms: milliseconds_since(start), ..*self.world.resource() }
    }

    /// Queues a command for the next step.
    pub fn send(&mut self, command: Command) {
        self.world.resource_mut::<State>().commands.push(command);
    }

    /// The world as it is now.
    pub fn frame(&self) -> Arc<Frame> {
        self.world.resource::<Published>().0.clone()
    }

    /// The length of a step, in seconds.
    pub fn dt(&self) -> f64 {
        self.state().dt()
    }

    /// The threads that a step may use.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The lanes that a step uses.
    pub fn simd(&self) -> Simd {
        self.world.resource::<Options>().simd
    }

    /// Takes effect at the next step, and changes no result.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        if threads != self.threads() {
            self.pool = pool_of(threads)?;
        }
        Ok(())
    }

    /// Takes effect at the next step, and changes no result.
    pub fn set_simd(&mut self, simd: Simd) -> Result<(), EngineError> {
        self.world.resource_mut::<Options>().simd = simd.checked().map_err(EngineError::Simd)?;
        Ok(())
    }

    /// Whether frames list the contact points, from the present one on.
    pub fn publish_contacts(&mut self, publish: bool) {
        if std::mem::replace(&mut self.world.resource_mut::<Options>().publish_contacts, publish) != publish {
            self.republish();
        }
    }

    /// Whether frames list the nodes of the detector's trees, from the present one on.
    pub fn publish_nodes(&mut self, publish: bool) {
        if std::mem::replace(&mut self.world.resource_mut::<Options>().publish_nodes, publish) != publish {
            self.republish();
        }
    }

    /// Whether frames have the fluid's cells, from the present one on. They do at first.
    pub fn publish_picture(&mut self, publish: bool) {
        if std::mem::replace(&mut self.world.resource_mut::<Options>().publish_picture, publish) != publish {
            self.republish();
        }
    }

    /// The fluid's cells as they are now, whether or not frames have them.
    pub fn picture(&self) -> Option<Picture> {
        let fluid = self.state().fluid.as_ref()?;
        Some(self.pool.install(|| fluid.world.picture(false)))
    }

    /// Whether frames list the fluid's velocity and pressure, from the present one on.
    pub fn publish_flow(&mut self, publish: bool) {
        if std::mem::replace(&mut self.world.resource_mut::<Options>().publish_flow, publish) != publish {
            self.republish();
        }
    }

    /// When each of a crowd's people reached its goal, in order.
    pub fn arrival_times(&self, crowd: usize) -> &[f64] {
        let crowd = self.state().crowds.as_ref().and_then(|crowds| crowds.world.crowds().get(crowd));
        crowd.map_or(&[], |crowd| &crowd.arrival_times)
    }

    /// What a saved scene needs of the present state, and a frame lacks.
    pub fn standing(&self) -> Standing {
        let state = self.state();
        self.pool.install(|| state.standing())
    }

    /// Equal for equal simulations, whatever the threads and lanes.
    pub fn state_hash(&self) -> String {
        state_hash(self.state())
    }

    /// A copy of the state to come back to.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.state().clone(), self.fractures())
    }

    /// Goes back to a snapshot. The steps that follow are the ones that followed it.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.world.insert_resource(snapshot.0.clone());
        self.world.insert_resource(FractureLog(snapshot.1.clone()));
        self.republish();
    }

    /// The first body that a ray hits.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<(BodyId, RayHit)> {
        // A ragdoll's limbs are not among the scene's bodies.
        self.state().rigid.cast_ray_among(origin, direction, max_distance, |body| self.state().info(body).is_some())
    }

    /// The bodies that `solid` would overlap at `pose`, in ascending order.
    pub fn overlapping(&self, solid: &Solid, pose: Pose) -> Vec<BodyId> {
        self.state().rigid.overlapping(&Shape::new(solid), &pose)
    }

    pub(crate) fn state(&self) -> &State {
        self.world.resource()
    }

    fn fractures(&self) -> Arc<Vec<FractureRecord>> {
        self.world.resource::<FractureLog>().0.clone()
    }

    fn republish(&mut self) {
        let mut lists = BodyLists::default();
        let frame = Frame::of(self.state(), lists.next(self.state()), self.fractures(), self.world.resource());
        self.world.insert_resource(Published(Arc::new(frame), lists));
    }
}

fn pool_of(threads: usize) -> Result<ThreadPool, EngineError> {
    if !(1..=MAX_THREADS).contains(&threads) {
        return Err(EngineError::ThreadCount(threads));
    }
    let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("kerf-step-{index}"));
    builder.build().map_err(EngineError::Pool)
}

/// Why a simulation cannot run as it was asked to.
#[derive(Debug)]
pub enum EngineError {
    /// None, or more than [`MAX_THREADS`].
    ThreadCount(usize),
    /// The system would not start the threads.
    Pool(ThreadPoolBuildError),
    /// The processor lacks the lanes.
    Simd(SimdError),
    /// Why the fluid does not fit in the memory.
    Fluid(String),
}

impl fmt::Display for EngineError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ThreadCount(threads) => {
                write!(formatter, "cannot use {threads} threads; choose from 1 to {MAX_THREADS}")
            }
            Self::Pool(error) => write!(formatter, "cannot start the simulation's threads: {error}"),
            Self::Simd(error) => error.fmt(formatter),
            Self::Fluid(shortfall) => write!(formatter, "the fluid's grid is too large: {shortfall}"),
        }
    }
}

impl std::error::Error for EngineError {}
