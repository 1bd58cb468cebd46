//! One step, as a schedule of systems. A phase has one name in the code, the panels, the report and the docs.

use std::sync::Arc;
use std::time::Instant;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use kerf_lanes::Simd;

use crate::frame::Frame;
use crate::state::State;

/// The parts of a step, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Applies what was sent since the last step, and steers bodies along their paths.
    Commands,
    /// Finds what touches, or will within the step.
    Contacts,
    /// Moves the rigid bodies.
    Solve,
    /// Makes the frame.
    Publish,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: [Self; 4] = [Self::Commands, Self::Contacts, Self::Solve, Self::Publish];

    /// The name in panels and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Commands => "Commands",
            Self::Contacts => "Contacts",
            Self::Solve => "Solve",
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
    fn measure(&mut self, phase: Phase, work: impl FnOnce()) {
        let start = Instant::now();
        work();
        self.phase_ms[phase as usize] += milliseconds_since(start);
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
}

#[derive(Resource)]
pub struct Published(pub Arc<Frame>);

pub fn schedule() -> Schedule {
    let mut schedule = Schedule::default();
    // Each phase spreads its own work over the simulation's pool.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems((commands, contacts, solve, publish).chain());
    schedule
}

fn commands(mut state: ResMut<State>, mut times: ResMut<StepTimes>) {
    times.measure(Phase::Commands, || {
        for command in std::mem::take(&mut state.commands) {
            state.apply(command);
        }
        state.follow_paths();
    });
}

fn contacts(mut state: ResMut<State>, options: Res<Options>, mut times: ResMut<StepTimes>) {
    let dt = state.dt() as f32;
    times.measure(Phase::Contacts, || state.rigid.find_contacts(dt, options.simd));
}

fn solve(mut state: ResMut<State>, options: Res<Options>, mut times: ResMut<StepTimes>) {
    let dt = state.dt() as f32;
    times.measure(Phase::Solve, || state.rigid.solve(dt, options.simd));
}

fn publish(
    mut state: ResMut<State>,
    options: Res<Options>,
    mut published: ResMut<Published>,
    mut times: ResMut<StepTimes>,
) {
    times.measure(Phase::Publish, || {
        state.step += 1;
        state.name_lost_bodies();
        published.0 = Arc::new(Frame::of(&state, options.publish_contacts));
    });
}
