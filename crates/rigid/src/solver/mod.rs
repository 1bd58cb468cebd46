//! The constraint solver: soft contacts and joints, solved once in each of several sub-steps (Catto, "Solver2D"), in
//! colours that run in wide lanes and threads (Catto, "SIMD Matters").
//!
//! A sub-step is: gravity, [`Pass::WarmStart`], [`Pass::Push`], advance the positions, [`Pass::Relax`].

mod batch;
mod coloring;
mod contacts;
mod joint_rows;
mod joints;
mod schedule;
mod stages;
mod state;

use std::any::Any;

use kerf_lanes::{Kernel, Lanes, Simd};
use rayon::prelude::*;

use crate::body::Body;
use crate::joint::Joint;
use crate::manifold::MAX_POINTS;
use crate::pair::Pair;
use crate::slots::Slots;
use crate::world::{BODIES_PER_TASK, Settings};
use batch::{Batch, Constraint};
pub use coloring::UNCOLORED;
use coloring::{Palette, sorted_by_key};
use joints::JointConstraint;
use schedule::Schedule;
use state::{State, Timing};

/// Manifolds in one task of preparing or storing.
const MANIFOLDS_PER_TASK: usize = 256;

/// Working memory, of which nothing carries over from one step to the next.
#[derive(Default)]
pub struct Solver {
    /// By body index. All zeros between steps.
    states: Vec<State>,
    contact_palette: Palette,
    joint_palette: Palette,
    /// A `Vec<Batch<L>>` for the lanes that were last used.
    batches: Option<Box<dyn Any + Send + Sync>>,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub struct Problem<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a mut Slots<Body>,
    /// Ascending.
    pub awake: &'a [u32],
    pub pairs: &'a mut [Pair],
    pub joints: &'a mut Slots<Joint>,
    pub dt: f32,
}

pub struct Solution {
    pub colors: usize,
    /// Bodies that the solver may have sent through something.
    pub fast_bodies: Vec<u32>,
}

impl Solver {
    pub fn solve(&mut self, problem: Problem, simd: Simd) -> Solution {
        let Problem { settings, bodies, awake, pairs, joints, dt } = problem;
        self.states.resize(bodies.capacity(), State::default());
        let (constraints, ()) = rayon::join(
            || color_contacts(&mut self.contact_palette, bodies, awake, pairs),
            || awake.iter().for_each(|&index| self.states[index as usize] = State::new(&bodies[index])),
        );
        let joints = color_joints(&mut self.joint_palette, bodies, awake, joints);
        let colors = simd.run(Substeps { solver: self, settings, bodies, awake, constraints, joints, dt });

        let advance = |(index, body): &mut (u32, &mut Body)| {
            let is_constrained = self.contact_palette.is_used_by(*index) || self.joint_palette.is_used_by(*index);
            body.advance(&self.states[*index as usize].finish(body, is_constrained), dt).then_some(*index)
        };
        let mut moving = bodies.pick_mut(awake);
        let fast: Vec<Vec<u32>> =
            moving.par_chunks_mut(BODIES_PER_TASK).map(|task| task.iter_mut().filter_map(advance).collect()).collect();
        awake.iter().for_each(|&index| self.states[index as usize] = State::default());
        Solution { colors, fast_bodies: fast.concat() }
    }
}

/// Of two linked bodies, those that the solver moves; `None` if it moves neither.
fn simulated(ends: [Option<u32>; 2], bodies: &Slots<Body>) -> Option<[Option<u32>; 2]> {
    let ends = ends.map(|end| end.filter(|&index| bodies[index].is_simulated()));
    (ends != [None; 2]).then_some(ends)
}

/// In order of colour, and within a colour, of the number of points.
fn color_contacts<'a>(
    palette: &mut Palette,
    bodies: &Slots<Body>,
    awake: &[u32],
    pairs: &'a mut [Pair],
) -> Vec<Constraint<'a>> {
    palette.reset(bodies.capacity(), awake);
    let mut constraints = Vec::new();
    for pair in pairs {
        let ends = pair.ends();
        let Some(contact) = &mut pair.contact else { continue };
        let Some(moved) = simulated(ends.map(Some), bodies) else { continue };
        for manifold in &mut contact.manifolds {
            constraints.push(Constraint { bodies: ends, color: palette.pick(moved), points: manifold.len, manifold });
        }
    }
    let key = |constraint: &Constraint| usize::from(constraint.color) * MAX_POINTS + usize::from(constraint.points) - 1;
    sorted_by_key(constraints, (usize::from(UNCOLORED) + 1) * MAX_POINTS, key)
}

/// In order of colour.
fn color_joints<'a>(
    palette: &mut Palette,
    bodies: &Slots<Body>,
    awake: &[u32],
    joints: &'a mut Slots<Joint>,
) -> Vec<JointConstraint<'a>> {
    palette.reset(bodies.capacity(), awake);
    let colored = joints
        .values_mut()
        .filter_map(|joint| Some((palette.pick(simulated([Some(joint.body), joint.base], bodies)?), joint)));
    let sorted = sorted_by_key(colored.collect(), usize::from(UNCOLORED) + 1, |(color, _)| usize::from(*color));
    sorted.into_iter().map(|(color, joint)| JointConstraint::new(joint, color, bodies)).collect()
}

/// The part of a solve that is generic over its lanes.
struct Substeps<'a> {
    solver: &'a mut Solver,
    settings: &'a Settings,
    bodies: &'a Slots<Body>,
    awake: &'a [u32],
    constraints: Vec<Constraint<'a>>,
    joints: Vec<JointConstraint<'a>>,
    dt: f32,
}

impl Kernel for Substeps<'_> {
    /// The number of contact colours.
    type Output = usize;

    fn run<L: Lanes>(self) -> usize {
        let Self { solver, settings, bodies, awake, mut constraints, mut joints, dt } = self;
        let split = constraints.partition_point(|constraint| constraint.color != UNCOLORED);
        let (colored, uncolored) = constraints.split_at_mut(split);
        let (mut wide_lanes, mut single_lanes) = (into_lanes(colored, L::WIDTH), into_lanes(uncolored, 1));

        let mut storage: Box<Vec<Batch<L>>> =
            solver.batches.take().and_then(|old| old.downcast().ok()).unwrap_or_default();
        let mut single_storage: Vec<Batch<f32>> = Vec::new();
        let wide = prepare(&mut storage, &wide_lanes, bodies, &solver.states);
        let single = prepare(&mut single_storage, &single_lanes, bodies, &solver.states);

        let color_sizes: Vec<usize> = wide_lanes.chunk_by(|a, b| a[0].color == b[0].color).map(<[_]>::len).collect();
        let schedule = Schedule {
            awake,
            states: &mut solver.states,
            joints: &mut joints,
            wide,
            color_sizes: &color_sizes,
            single,
        };
        schedule.run(settings.substeps.max(1), &Timing::new(settings, dt));

        store(wide, &mut wide_lanes);
        store(single, &mut single_lanes);
        joints.iter_mut().for_each(JointConstraint::save_impulses);
        solver.batches = Some(storage);
        color_sizes.len()
    }
}

/// The constraints of each batch. Those of a colour are put in the order of their bodies, so that a thread's share of
/// one colour has much the same bodies as its share of the next.
fn into_lanes<'a, 'b>(constraints: &'a mut [Constraint<'b>], width: usize) -> Vec<&'a mut [Constraint<'b>]> {
    let alike = constraints.chunk_by_mut(|a, b| (a.color, a.points) == (b.color, b.points));
    let mut lanes: Vec<_> = alike.flat_map(|alike| alike.chunks_mut(width)).collect();
    lanes.sort_by_key(|lanes| (lanes[0].color, lanes[0].bodies[0].min(lanes[0].bodies[1])));
    lanes
}

fn prepare<'a, L: Lanes>(
    storage: &'a mut Vec<Batch<L>>,
    lanes: &[&mut [Constraint]],
    bodies: &Slots<Body>,
    states: &[State],
) -> &'a mut [Batch<L>] {
    if storage.len() < lanes.len() {
        storage.resize_with(lanes.len(), Batch::empty);
    }
    let batches = &mut storage[..lanes.len()];
    batches.par_iter_mut().zip(lanes).with_min_len(MANIFOLDS_PER_TASK / L::WIDTH).for_each(|(batch, constraints)| {
        L::enable(
            #[inline(always)]
            || batch.prepare(constraints, bodies, states),
        );
    });
    batches
}

fn store<L: Lanes>(batches: &[Batch<L>], lanes: &mut [&mut [Constraint]]) {
    batches.par_iter().zip(lanes).with_min_len(MANIFOLDS_PER_TASK / L::WIDTH).for_each(|(batch, constraints)| {
        L::enable(
            #[inline(always)]
            || batch.store(constraints),
        );
    });
}
