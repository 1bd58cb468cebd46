//! The sub-steps as a list of stages, each of whose blocks touch different bodies.

use std::ops::Range;

use glam::Vec4;
use kerf_lanes::Lanes;

use super::batch::Batch;
use super::linkage::Linkage;
use super::stages::{self, Shared};
use super::state::{Lift, Pass, State, States, Timing};

/// A block is a microsecond or two of work: enough to pay for taking it, and little enough to share out evenly.
const BODIES_PER_BLOCK: usize = 256;
const LINKAGES_PER_BLOCK: usize = 4;
const MANIFOLDS_PER_BLOCK: usize = 64;

/// What a joint costs to solve.
const MANIFOLDS_PER_JOINT: usize = 32;

/// With fewer manifolds than this for each, more threads spend longer at the barriers than they save.
const MANIFOLDS_PER_WORKER: usize = 512;

#[derive(Clone, Copy)]
enum Work {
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
    /// Each body once.
    pub awake: &'a [u32],
    /// Each for a different body.
    pub lifts: &'a [Lift],
    pub states: &'a mut [State],
    pub linkages: &'a mut [Linkage<'b>],
    /// In order of colour, with `color_sizes` batches in each.
    pub wide: &'a mut [Batch<L>],
    pub color_sizes: &'a [usize],
    /// The contacts that found no colour.
    pub single: &'a mut [Batch<f32>],
}

impl<L: Lanes> Schedule<'_, '_, L> {
    pub fn run(self, timing: &Timing) {
        let stages = self.stages(timing.substeps);
        let block_counts: Vec<usize> =
            stages.iter().map(|stage| stage.items.len().div_ceil(stage.block_size)).collect();
        let load =
            self.wide.len() * L::WIDTH + self.linkages.iter().map(Linkage::len).sum::<usize>() * MANIFOLDS_PER_JOINT;
        let workers = rayon::current_num_threads().min(load / MANIFOLDS_PER_WORKER);

        let (states, linkages) = (Shared::new(self.states), Shared::new(self.linkages));
        let (wide, single) = (Shared::new(self.wide), Shared::new(self.single));
        let (fall, mut marks) = (timing.gravity * timing.substep, vec![[Vec4::ZERO; 2]; self.awake.len()]);
        let marks = Shared::new(&mut marks);
        stages::run(&block_counts, workers, &|stage, block| {
            let Stage { work, ref items, block_size } = stages[stage];
            let start = items.start + block * block_size;
            let items = start..items.end.min(start + block_size);
            let bodies = |items: Range<usize>| self.awake[items].iter().map(|&index| index as usize);
            // SAFETY: the blocks of a stage have different items, and stages do not overlap in time. Items of one
            // colour share no dynamic body, nor do linkages; what has no colour is a single block; and only dynamic bodies are written
            // by constraints. Every index is that of a body, and there is a state for each.
            unsafe {
                match work {
                    Work::Gravity => bodies(items.clone()).zip(items).for_each(|(body, item)| {
                        let state = states.get_mut(body);
                        state.accelerate(fall);
                        *marks.get_mut(item) = [state.velocity, state.spin];
                    }),
                    Work::Again => bodies(items.clone())
                        .zip(items)
                        .for_each(|(body, item)| states.get_mut(body).accelerate_again(fall, marks.get_mut(item))),
                    Work::Lifts => self.lifts[items].iter().for_each(|lift| lift.apply(states.get_mut(lift.body))),
                    Work::Advance => bodies(items).for_each(|body| states.get_mut(body).advance(timing.substep)),
                    Work::Joints(pass) => {
                        items.for_each(|linkage| linkages.get_mut(linkage).run(pass, &states, timing))
                    }
                    Work::Wide(pass) => run_batches(&wide, items, pass, &states, timing),
                    Work::Single(pass) => run_batches(&single, items, pass, &states, timing),
                }
            }
        });
    }

    fn stages(&self, substeps: u32) -> Vec<Stage> {
        let bodies = |work| Stage { work, items: 0..self.awake.len(), block_size: BODIES_PER_BLOCK };
        let mut stages = Vec::new();
        for substep in 0..substeps {
            if substep > 0 && self.linkages.is_empty() && self.lifts.is_empty() {
                stages.push(bodies(Work::Again));
            } else {
                stages.push(bodies(Work::Gravity));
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
