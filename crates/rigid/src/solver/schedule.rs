//! The sub-steps as a list of stages, each of whose blocks touch different bodies.

use std::ops::Range;

use glam::Vec4;
use kerf_lanes::{Lanes, share_of, thread_count};

use super::batch::Batch;
use super::linkage::Linkage;
use super::seating::{STILL, Seating};
use super::stages::{self, Shared};
use super::state::{Lift, Pass, State, States, Timing};

/// A block is about a microsecond of work: enough to pay for taking it, and little enough to share out evenly.
const BODIES_PER_BLOCK: usize = 256;
const LINKAGES_PER_BLOCK: usize = 4;
const MANIFOLDS_PER_BLOCK: usize = 32;

/// What a joint costs to solve.
const MANIFOLDS_PER_JOINT: usize = 32;

/// With fewer manifolds than this for each, more threads spend longer at the barriers than they save.
const MANIFOLDS_PER_WORKER: usize = 512;

#[derive(Clone, Copy)]
enum Work {
    /// Takes each body's state from the mirror, and adds gravity.
    Begin,
    Gravity,
    /// Gravity and the warm start in one, from what each body gained in the sub-step before.
    Again,
    Lifts,
    Advance,
    Joints(Pass),
    Wide(Pass),
    Single(Pass),
}

struct Stage {
    work: Work,
    items: Range<usize>,
    block_size: usize,
}

pub struct Schedule<'a, 'b, L> {
    pub workers: usize,
    pub seating: &'a mut Seating,
    /// Each for a different body.
    pub lifts: &'a [Lift],
    /// By body.
    pub starts: &'a [State],
    pub linkages: &'a mut [Linkage<'b>],
    /// In order of colour, with `color_sizes` batches in each.
    pub wide: &'a mut [Batch<L>],
    pub color_sizes: &'a [usize],
    /// The contacts that found no colour.
    pub single: &'a mut [Batch<f32>],
}

/// The threads that are worth using.
pub fn workers_for(manifolds: usize, linkages: &[Linkage]) -> usize {
    let load = manifolds + linkages.iter().map(Linkage::len).sum::<usize>() * MANIFOLDS_PER_JOINT;
    (load / MANIFOLDS_PER_WORKER).clamp(1, thread_count())
}

/// How many of a colour's batches are one worker's own.
pub fn share_of_color<L: Lanes>(batches: usize, worker: usize, workers: usize) -> usize {
    let block = MANIFOLDS_PER_BLOCK / L::WIDTH;
    let Range { start, end } = share_of(batches.div_ceil(block), worker, workers);
    (start * block..batches.min(end * block)).len()
}

impl<L: Lanes> Schedule<'_, '_, L> {
    pub fn run(self, timing: &Timing) {
        let stages = self.stages(timing.substeps);
        let block_counts: Vec<usize> =
            stages.iter().map(|stage| stage.items.len().div_ceil(stage.block_size)).collect();

        let Seating { bodies, seats, states } = self.seating;
        let (states, linkages) = (Shared::new(states), Shared::new(self.linkages));
        let (wide, single) = (Shared::new(self.wide), Shared::new(self.single));
        let (fall, mut marks) = (timing.gravity * timing.substep, vec![[Vec4::ZERO; 2]; bodies.len()]);
        let marks = Shared::new(&mut marks);
        stages::run(&block_counts, self.workers, &|stage, block| {
            let Stage { work, ref items, block_size } = stages[stage];
            let start = items.start + block * block_size;
            let items = start..items.end.min(start + block_size);
            // SAFETY: the blocks of a stage have different items, and stages do not overlap in time. Items of one
            // colour share no dynamic body, nor do linkages; what has no colour is a single block; and only dynamic
            // bodies are written by constraints. There is a state for each seat.
            unsafe {
                let seated = |item: usize| states.get_mut(STILL + 1 + item);
                match work {
                    Work::Begin | Work::Gravity => items.for_each(|item| {
                        let state = seated(item);
                        if let Work::Begin = work {
                            *state = self.starts[bodies[item] as usize];
                        }
                        state.accelerate(fall);
                        *marks.get_mut(item) = [state.velocity, state.spin];
                    }),
                    Work::Again => items.for_each(|item| seated(item).accelerate_again(fall, marks.get_mut(item))),
                    Work::Lifts => {
                        self.lifts[items].iter().for_each(|lift| lift.apply(states.get_mut(seats[lift.body] as usize)))
                    }
                    Work::Advance => items.for_each(|item| seated(item).advance(timing.substep)),
                    Work::Joints(pass) => {
                        items.for_each(|linkage| linkages.get_mut(linkage).run(pass, &states, seats, timing))
                    }
                    Work::Wide(pass) => run_batches(&wide, items, pass, &states, timing),
                    Work::Single(pass) => run_batches(&single, items, pass, &states, timing),
                }
            }
        });
    }

    fn stages(&self, substeps: u32) -> Vec<Stage> {
        let bodies = |work| Stage { work, items: 0..self.seating.bodies.len(), block_size: BODIES_PER_BLOCK };
        let mut stages = Vec::new();
        for substep in 0..substeps {
            if substep > 0 && self.linkages.is_empty() && self.lifts.is_empty() {
                stages.push(bodies(Work::Again));
            } else {
                stages.push(bodies(if substep == 0 { Work::Begin } else { Work::Gravity }));
                stages.push(Stage { work: Work::Lifts, items: 0..self.lifts.len(), block_size: BODIES_PER_BLOCK });
                self.add_pass(Pass::WarmStart, &mut stages);
            }
            self.add_pass(Pass::Push, &mut stages);
            stages.push(bodies(Work::Advance));
            self.add_pass(Pass::Relax, &mut stages);
        }
        if self.wide.iter().any(|batch| batch.bounces) || self.single.iter().any(|batch| batch.bounces) {
            self.add_pass(Pass::Bounce, &mut stages);
        }
        stages.retain(|stage| !stage.items.is_empty());
        stages
    }

    /// Contacts come after joints, so that a joint cannot pull a body into another.
    fn add_pass(&self, pass: Pass, stages: &mut Vec<Stage>) {
        stages.push(Stage { work: Work::Joints(pass), items: 0..self.linkages.len(), block_size: LINKAGES_PER_BLOCK });
        stages.push(Stage { work: Work::Single(pass), items: 0..self.single.len(), block_size: self.single.len() });
        let mut start = 0;
        for size in self.color_sizes {
            stages.push(Stage {
                work: Work::Wide(pass),
                items: start..start + size,
                block_size: MANIFOLDS_PER_BLOCK / L::WIDTH,
            });
            start += size;
        }
    }
}

/// # Safety
/// As for [`Batch::run`], for each of `items`, which no other thread uses.
unsafe fn run_batches<L: Lanes>(
    batches: &Shared<Batch<L>>,
    items: Range<usize>,
    pass: Pass,
    states: &States,
    timing: &Timing,
) {
    L::enable(
        #[inline(always)]
        || {
            for index in items {
                // SAFETY: by the caller's promise.
                unsafe { batches.get_mut(index).run(pass, states, timing) };
            }
        },
    );
}
