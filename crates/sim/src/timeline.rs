//! Going back in time: a log of every command, and snapshots here and there.
//!
//! Any step is reached from the snapshot before it by taking the logged steps again, which gives the same bits. When
//! the memory runs short the snapshots are thinned, the oldest most, so all of the past stays in reach and only takes
//! longer to get to. Wall time chooses where they are taken, and so changes no result.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Instant;

use crate::command::Command;
use crate::deeds::{Deed, Deeds};
use crate::footprint::Footprint;
use crate::phases::{StepTimes, milliseconds_since};
use crate::simulation::{Simulation, Snapshot};

/// A snapshot is taken once the steps since the last have cost this many milliseconds, and this many times what that
/// one did. So the recent past is reached within a few drawn frames, and a step is slowed by a twentieth at most.
const LEAST_WORK_MS: f64 = 40.0;
const WORK_PER_SNAPSHOT: f64 = 20.0;

/// Or after this many, however cheap they were.
const MOST_STEPS_APART: u64 = 600;

/// More would only make thinning slow.
const MOST_SNAPSHOTS: usize = 512;

/// The commands of each step that had any, with the steps that came before it.
type Log = VecDeque<(u64, Arc<[Command]>)>;

/// The past of one simulation, and its future too after it has been turned back.
pub struct Timeline {
    /// In order of step. There is always one.
    checkpoints: Vec<Checkpoint>,
    log: Log,
    end: u64,
    deeds: Deeds,
    /// In bytes.
    budget: usize,
    log_bytes: usize,
    snapshot_bytes: usize,
    /// By address: how many snapshots share a thing.
    sharers: BTreeMap<usize, usize>,
    /// Before the next snapshot.
    work_owed_ms: f64,
}

struct Checkpoint {
    step: u64,
    snapshot: Arc<Snapshot>,
    footprint: Footprint,
}

/// A stretch of a timeline, to simulate again elsewhere.
pub struct Take {
    /// Where it begins.
    pub start: Arc<Snapshot>,
    /// The steps that have been taken at its beginning and at its end.
    pub steps: RangeInclusive<u64>,
    log: Log,
}

impl Take {
    /// Takes the next step of a simulation that was resumed from [`Self::start`].
    pub fn step(&self, simulation: &mut Simulation) -> StepTimes {
        step_again(&self.log, simulation)
    }

    /// Those of the step that follows this many.
    pub fn commands_after(&self, steps: u64) -> &[Command] {
        logged(&self.log, steps)
    }
}

fn logged(log: &Log, steps: u64) -> &[Command] {
    log.binary_search_by_key(&steps, |entry| entry.0).map_or(&[], |index| &log[index].1)
}

fn step_again(log: &Log, simulation: &mut Simulation) -> StepTimes {
    logged(log, simulation.state().step).iter().for_each(|command| simulation.send(command.clone()));
    simulation.step()
}

impl Timeline {
    /// Begins at a simulation's present, which must have no commands waiting. It keeps within `budget` bytes, or one
    /// snapshot if that is more.
    pub fn new(simulation: &Simulation, budget: usize) -> Self {
        let (checkpoints, log, deeds, sharers) = Default::default();
        let (end, work_owed_ms) = (simulation.state().step, 0.0);
        let mut timeline =
            Self { checkpoints, log, end, deeds, budget, log_bytes: 0, snapshot_bytes: 0, sharers, work_owed_ms };
        timeline.add_checkpoint(simulation);
        timeline
    }

    /// The steps that can be reached.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.checkpoints[0].step..=self.end
    }

    /// The memory that it keeps.
    pub fn bytes(&self) -> usize {
        self.log_bytes + self.snapshot_bytes
    }

    /// What has been done, oldest first.
    pub fn deeds(&self) -> &[Deed] {
        &self.deeds.list
    }

    /// From the earliest that can be reached up to a step.
    pub fn take_until(&self, step: u64) -> Take {
        let first = &self.checkpoints[0];
        Take { start: first.snapshot.clone(), steps: first.step..=step, log: self.log.clone() }
    }

    /// Takes a new step with these commands. Whatever lay ahead is forgotten.
    pub fn step(&mut self, simulation: &mut Simulation, commands: &[Command]) -> StepTimes {
        let before = simulation.frame();
        self.cut_back_to(before.step);
        if !commands.is_empty() {
            self.log.push_back((before.step, commands.into()));
            self.log_bytes += bytes_of(commands);
        }
        let times = step_again(&self.log, simulation);
        self.end += 1;
        self.deeds.watch(commands, [&before, &simulation.frame()]);
        self.work_owed_ms -= times.step_ms;
        if self.work_owed_ms <= 0.0 || self.end - self.checkpoints[self.checkpoints.len() - 1].step >= MOST_STEPS_APART
        {
            self.add_checkpoint(simulation);
        }
        self.fit_budget();
        times
    }

    /// Does one step's work towards a step of the [`span`](Self::span), so that a long way can be given up. Gives
    /// whether the simulation is there.
    pub fn approach(&self, simulation: &mut Simulation, target: u64) -> bool {
        let target = target.clamp(*self.span().start(), self.end);
        let nearest = &self.checkpoints[self.checkpoints.partition_point(|point| point.step <= target) - 1];
        match simulation.state().step {
            step if step == target => {}
            step if (nearest.step..target).contains(&step) => _ = step_again(&self.log, simulation),
            _ => simulation.restore(&nearest.snapshot),
        }
        simulation.state().step == target
    }

    /// Forgets what comes after a step of the span.
    pub fn cut_back_to(&mut self, step: u64) {
        if step < self.end {
            self.end = step.max(*self.span().start());
            while self.checkpoints[self.checkpoints.len() - 1].step > self.end {
                self.remove_checkpoint(self.checkpoints.len() - 1);
            }
            while let Some((_, commands)) = self.log.pop_back_if(|entry| entry.0 >= self.end) {
                self.log_bytes -= bytes_of(&commands);
            }
            self.deeds.cut_back_to(self.end);
            self.work_owed_ms = 0.0;
        }
    }

    fn add_checkpoint(&mut self, simulation: &Simulation) {
        let (start, footprint) = (Instant::now(), simulation.state().footprint());
        // One that is alone too large would only be thinned out again.
        if self.checkpoints.is_empty() || footprint.own <= self.budget / 2 {
            self.snapshot_bytes += footprint.own;
            for (&address, &bytes) in &footprint.shared {
                let sharers = self.sharers.entry(address).or_default();
                self.snapshot_bytes += if *sharers == 0 { bytes } else { 0 };
                *sharers += 1;
            }
            self.checkpoints.push(Checkpoint { step: self.end, snapshot: Arc::new(simulation.snapshot()), footprint });
        }
        self.work_owed_ms = LEAST_WORK_MS.max(WORK_PER_SNAPSHOT * milliseconds_since(start));
    }

    fn remove_checkpoint(&mut self, index: usize) {
        let Footprint { own, shared } = self.checkpoints.remove(index).footprint;
        self.snapshot_bytes -= own;
        for (address, bytes) in shared {
            let sharers = self.sharers.get_mut(&address).expect("it was counted when it was added");
            *sharers -= 1;
            if *sharers == 0 {
                self.sharers.remove(&address);
                self.snapshot_bytes -= bytes;
            }
        }
    }

    fn fit_budget(&mut self) {
        while (self.bytes() > self.budget || self.checkpoints.len() > MOST_SNAPSHOTS) && self.checkpoints.len() > 1 {
            if self.log_bytes > self.budget / 2 {
                self.forget_the_beginning();
                continue;
            }
            let step = |index: usize| self.checkpoints.get(index).map_or(self.end + 1, |point| point.step);
            let gap_for_age =
                |&index: &usize| (step(index + 1) - step(index - 1)) as f64 / (self.end + 1 - step(index)) as f64;
            let least_missed = (1..self.checkpoints.len()).min_by(|a, b| gap_for_age(a).total_cmp(&gap_for_age(b)));
            self.remove_checkpoint(least_missed.expect("there are two or more"));
        }
    }

    fn forget_the_beginning(&mut self) {
        self.remove_checkpoint(0);
        let first = self.checkpoints[0].step;
        while let Some((_, commands)) = self.log.pop_front_if(|entry| entry.0 < first) {
            self.log_bytes -= bytes_of(&commands);
        }
        self.deeds.list.retain(|deed| deed.step >= first);
    }
}

/// With the log's own entry, and as much again for its room to grow.
fn bytes_of(commands: &[Command]) -> usize {
    let listed = |command: &Command| match command {
        Command::Crowd(crate::CrowdAction::Send(people, _) | crate::CrowdAction::Release(people)) => {
            size_of_val(&people[..])
        }
        // Once the body has gone, nothing else keeps its shape.
        Command::Spawn(spawn) => crate::footprint::bytes_of(&spawn.solid),
        _ => 0,
    };
    size_of_val(commands) + commands.iter().map(listed).sum::<usize>() + 4 * size_of::<(u64, Arc<[Command]>)>()
}
