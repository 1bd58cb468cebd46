//! One step, as a schedule of systems. A phase has one name in the code, the panels, the report and the docs.

use std::sync::Arc;
use std::time::Instant;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;
use kerf_lanes::Simd;
use kerf_rigid::BodyId;

use crate::body_lists::BodyLists;
use crate::breaking::Order;
use crate::debris::FractureRecord;
use crate::frame::Frame;
use crate::shatter::Break;
use crate::state::State;
use crate::tuning::{CONTACT_ROUNDS, LOGGED_FRACTURES};

/// The parts of a step, in order. Those from `Couple` to `Advect` run once in each of the fluid's sub-steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Applies what was sent since the last step, steers bodies along their paths, and moves the hands.
    Commands,
    /// Breaks bodies into pieces: for events and tools before `Contacts`, and for overloaded contacts after it.
    Fracture,
    /// Solves for the coupling pressure, with which the fluid pushes bodies and cloth.
    Couple,
    /// Finds what touches, or will within the step.
    Contacts,
    /// Moves the rigid bodies.
    Solve,
    /// Moves the cloth, has it push the bodies back, and tears it.
    Cloth,
    /// Finds which triangles of cloth are near to others or would pass through them, and keeps them apart.
    Collisions,
    /// Makes the flow incompressible, and has it match the moves that the solids have made.
    Project,
    /// Carries the water, the smoke and their velocity along the flow.
    Advect,
    /// Takes out of each body what the saws have swept in it, and cuts cloth.
    Saw,
    /// Steers the people, and turns those who are hit into ragdolls and back.
    Crowd,
    /// Makes the frame.
    Publish,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: [Self; 12] = [
        Self::Commands,
        Self::Fracture,
        Self::Couple,
        Self::Contacts,
        Self::Solve,
        Self::Cloth,
        Self::Collisions,
        Self::Project,
        Self::Advect,
        Self::Saw,
        Self::Crowd,
        Self::Publish,
    ];

    /// The name in panels and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Commands => "Commands",
            Self::Fracture => "Fracture",
            Self::Couple => "Couple",
            Self::Contacts => "Contacts",
            Self::Solve => "Solve",
            Self::Cloth => "Cloth",
            Self::Collisions => "Collisions",
            Self::Project => "Project",
            Self::Advect => "Advect",
            Self::Saw => "Saw",
            Self::Crowd => "Crowd",
            Self::Publish => "Publish",
        }
    }
}

/// The wall time of one step, in milliseconds.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct StepTimes {
    /// The whole step.
    pub step_ms: f64,
    /// In the order of [`Phase::ALL`].
    pub phase_ms: [f64; Phase::ALL.len()],
}

impl StepTimes {
    fn measure<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.phase_ms[phase as usize] += milliseconds_since(start);
        result
    }
}

pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

/// How the steps are run. None of it changes their result.
#[derive(Resource, Clone, Copy)]
pub struct Options {
    pub simd: Simd,
    pub publish_contacts: bool,
    pub publish_nodes: bool,
    pub publish_picture: bool,
    pub publish_flow: bool,
}

#[derive(Resource)]
pub struct Published(pub Arc<Frame>, pub BodyLists);

/// The latest fractures. They hold wall times, so they are kept out of the state.
#[derive(Resource, Default)]
pub struct FractureLog(pub Arc<Vec<FractureRecord>>);

impl FractureLog {
    fn add(&mut self, records: Vec<FractureRecord>) {
        let log = Arc::make_mut(&mut self.0);
        log.extend(records);
        log.drain(..log.len().saturating_sub(LOGGED_FRACTURES));
    }
}

pub fn schedule() -> Schedule {
    let mut substep = chain((couple, contacts, overloads, solve, cloth, project, advect).chain());
    // The fluid's speed chooses how many there are. With no fluid there is one.
    let substeps = move |world: &mut World| {
        let (count, outset) = world.resource_scope(|world, mut times: Mut<StepTimes>| {
            times.measure(Phase::Couple, || world.resource_mut::<State>().begin_substeps())
        });
        (0..count).for_each(|_| substep.run(world));
        world.resource_mut::<State>().end_substeps(outset);
    };
    chain((commands, fracture, substeps, saw, crowd, publish).chain())
}

fn chain(systems: ScheduleConfigs<ScheduleSystem>) -> Schedule {
    let mut schedule = Schedule::default();
    // Each phase spreads its own work over the simulation's pool.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(systems);
    schedule
}

fn commands(mut state: ResMut<State>, mut times: ResMut<StepTimes>) {
    times.measure(Phase::Commands, || {
        for command in std::mem::take(&mut state.commands) {
            state.apply(command);
        }
        state.follow_paths();
        state.move_hands();
    });
}

fn fracture(mut state: ResMut<State>, mut log: ResMut<FractureLog>, mut times: ResMut<StepTimes>) {
    times.measure(Phase::Fracture, || {
        for order in state.take_orders() {
            let breaks = state.breaks_for(&order);
            log.add(state.shatter(&breaks, &mut Vec::new()));
            if let Order::Explosion(blast) = order {
                state.blow_away(&blast);
                state.blast_people(&blast);
            }
            state.limit_debris();
        }
    });
}

/// Breaks what the contacts overload, and finds the contacts of the pieces, so that the solve never meets the parent.
fn overloads(
    mut state: ResMut<State>,
    options: Res<Options>,
    mut log: ResMut<FractureLog>,
    mut times: ResMut<StepTimes>,
) {
    let (dt, mut shards) = (state.substep_dt(), Vec::<BodyId>::new());
    for _ in 0..CONTACT_ROUNDS {
        let has_broken = times.measure(Phase::Fracture, || {
            // A shard does not break again in the step that makes it.
            let overloads = state.rigid.take_overloads(dt, |body| shards.binary_search(&body).is_ok());
            let breaks: Vec<Break> = overloads.iter().filter_map(|overload| state.contact_break(overload)).collect();
            let records = state.shatter(&breaks, &mut shards);
            let has_broken = !records.is_empty();
            if has_broken {
                log.add(records);
                shards.sort_unstable();
                state.limit_debris();
            }
            has_broken
        });
        if !has_broken {
            break;
        }
        times.measure(Phase::Contacts, || state.rigid.find_contacts(dt, options.simd));
    }
}

fn contacts(mut state: ResMut<State>, options: Res<Options>, mut times: ResMut<StepTimes>) {
    let dt = state.substep_dt();
    times.measure(Phase::Contacts, || state.rigid.find_contacts(dt, options.simd));
}

fn solve(mut state: ResMut<State>, options: Res<Options>, mut times: ResMut<StepTimes>) {
    let dt = state.substep_dt();
    times.measure(Phase::Solve, || state.rigid.solve(dt, options.simd));
}

/// The two phases take turns within the cloth's step.
fn cloth(mut state: ResMut<State>, options: Res<Options>, mut times: ResMut<StepTimes>) {
    let collisions = times.measure(Phase::Cloth, || state.move_cloth(options.simd)).as_secs_f64() * 1000.0;
    times.phase_ms[Phase::Cloth as usize] -= collisions;
    times.phase_ms[Phase::Collisions as usize] += collisions;
}

fn couple(mut state: ResMut<State>, options: Res<Options>, mut times: ResMut<StepTimes>) {
    times.measure(Phase::Couple, || state.couple_fluid(options.simd));
}

fn project(mut state: ResMut<State>, options: Res<Options>, mut times: ResMut<StepTimes>) {
    times.measure(Phase::Project, || state.project_fluid(options.simd));
}

fn advect(mut state: ResMut<State>, options: Res<Options>, mut times: ResMut<StepTimes>) {
    times.measure(Phase::Advect, || state.advect_fluid(options.simd));
}

fn saw(mut state: ResMut<State>, mut times: ResMut<StepTimes>) {
    times.measure(Phase::Saw, || {
        state.work_blades();
        state.run_saws();
    });
}

fn crowd(mut state: ResMut<State>, mut times: ResMut<StepTimes>) {
    times.measure(Phase::Crowd, || state.move_people());
}

fn publish(
    mut state: ResMut<State>,
    options: Res<Options>,
    log: Res<FractureLog>,
    mut published: ResMut<Published>,
    mut times: ResMut<StepTimes>,
) {
    times.measure(Phase::Publish, || {
        state.step += 1;
        state.name_lost_bodies();
        let bodies = published.1.next(&state);
        published.0 = Arc::new(Frame::of(&state, bodies, log.0.clone(), &options));
    });
}
