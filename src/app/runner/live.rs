//! A scene that is being simulated, with its past.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kerf_record::{Moment, Origin};
use kerf_scene::Scene;
use kerf_sim::{ClothAction, Command, Deed, Simulation, Snapshot, StepTimes, Timeline};

use super::queue::Queue;
use super::{Footage, Touches};
use crate::report::Timings;

/// In bytes: the most that going back in time may keep.
pub const REWIND_MEMORY: usize = 512 << 20;

pub struct Live {
    pub scene: Arc<Scene>,
    pub simulation: Simulation,
    pub timeline: Timeline,
    origin: Origin,
    start: Arc<Snapshot>,
    timings: Timings,
    queue: Queue,
    /// For the next step, ahead of the queue's.
    waiting: Vec<Command>,
}

impl Live {
    /// `simulation` has taken no step.
    pub fn new(scene: Arc<Scene>, origin: Origin, simulation: Simulation) -> Box<Self> {
        let (timeline, (timings, queue, waiting)) = (Timeline::new(&simulation, REWIND_MEMORY), Default::default());
        Box::new(Self {
            scene,
            origin,
            simulation,
            start: timeline.take_until(0).start,
            timeline,
            timings,
            queue,
            waiting,
        })
    }

    pub fn step_count(&self) -> u64 {
        self.simulation.frame().step
    }

    /// What a recording of it starts with.
    pub fn first_moment(&self) -> Moment {
        Moment::of(&self.simulation, Some(self.origin.clone()))
    }

    pub fn reset(&mut self) {
        self.simulation.restore(&self.start);
        self.timeline = Timeline::new(&self.simulation, REWIND_MEMORY);
        (self.queue, self.waiting) = Default::default();
    }

    /// Gives whether they change the bodies. Only a step applies commands, so while paused one is then needed.
    pub fn accept(&mut self, commands: Vec<Command>, over: Duration, is_paused: bool) -> bool {
        let changes_bodies = commands.iter().any(|command| {
            matches!(
                command,
                Command::Spawn(_)
                    | Command::Remove { .. }
                    | Command::Strike(_)
                    | Command::Explode(_)
                    | Command::Slice(_)
                    | Command::Clamp { .. }
                    | Command::Unclamp { .. }
                    | Command::ClearOffcuts
                    | Command::FreshStock
                    | Command::Fluid(_)
                    | Command::Cloth(ClothAction::Detect { .. })
            )
        });
        self.queue.add(commands, Instant::now(), over);
        if is_paused {
            self.waiting.extend(self.queue.take_all());
        }
        changes_bodies
    }

    /// A new step, with the commands that it applied.
    pub fn step(&mut self, now: Instant, touches: Touches) -> (StepTimes, Vec<Command>) {
        let mut commands = std::mem::take(&mut self.waiting);
        commands
            .extend(self.queue.take_due(now).into_iter().chain(touches.0.into_iter().flatten().map(Command::Fluid)));
        self.timings.truncate(self.step_count());
        let times = self.timeline.step(&mut self.simulation, &commands);
        self.timings.record(&times, &self.simulation.frame());
        (times, commands)
    }

    /// One step's work towards a step of the timeline's span. Gives whether it is there.
    pub fn approach(&mut self, step: u64) -> bool {
        (self.queue, self.waiting) = (Queue::default(), vec![Command::Abandon]);
        self.timeline.approach(&mut self.simulation, step)
    }

    /// Forgets the last deed before a step, and gives the step to go back to.
    pub fn undo_before(&mut self, step: u64) -> Option<u64> {
        let &Deed { step, .. } = self.timeline.deeds().iter().rfind(|deed| deed.step < step)?;
        self.timeline.cut_back_to(step);
        Some(step)
    }

    pub fn footage(&self) -> Footage {
        Footage::Live {
            scene: self.scene.clone(),
            origin: self.origin.clone(),
            take: self.timeline.take_until(self.step_count()),
            present: Box::new(self.simulation.snapshot()),
            times: self.timings.steps().into(),
        }
    }

    pub fn finish(mut self) -> (Simulation, Timings) {
        self.timings.truncate(self.step_count());
        (self.simulation, self.timings)
    }
}
