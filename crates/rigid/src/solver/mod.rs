//! The constraint solver: soft contacts and joints, solved once in each of several sub-steps (Catto, "Solver2D"), in
//! colours that run in wide lanes and threads (Catto, "SIMD Matters").
//!
//! A sub-step is: gravity, [`Pass::WarmStart`], [`Pass::Push`], advance the positions, [`Pass::Relax`].

mod batch;
mod coloring;
mod contacts;
mod joint_rows;
mod joints;
mod linkage;
mod mirror;
mod ordering;
mod schedule;
mod seating;
mod stages;
mod state;
mod transfer;
mod tree;

use std::any::Any;
use std::collections::BTreeMap;

use glam::Vec3;
use kerf_collide::Hierarchy;
use kerf_lanes::{Kernel, Lanes, Simd, in_shares, prefetch, thread_count};

use crate::body::{Body, BodyId};
use crate::joint::Joint;
use crate::pairs::Pairs;
use crate::slots::{Slots, Task};
use crate::tolerance::BRACING;
use crate::world::{BODIES_PER_TASK, Settings};
use batch::Batch;
use coloring::Palette;
pub use coloring::UNCOLORED;
use linkage::Linkage;
use mirror::Mirror;
use ordering::{Color, color_contacts, constraints_of, line_up};
use schedule::{Schedule, workers_for};
use seating::Seating;
use state::{Lift, Timing};
use transfer::Transfer;

/// Working memory. No result depends on what it held before.
#[derive(Default)]
pub struct Solver {
    mirror: Mirror,
    palette: Palette,
    seating: Seating,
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
    pub pairs: &'a mut Pairs,
    pub joints: &'a mut Slots<Joint>,
    /// The bodies that fall by something other than gravity.
    pub falls: &'a [(BodyId, [Vec3; 2])],
    /// The broad phase's, which says what lies together.
    pub hierarchy: &'a Hierarchy,
    pub dt: f32,
}

pub struct Solution {
    pub colors: usize,
    /// Bodies that the solver may have sent through something.
    pub fast_bodies: Vec<u32>,
    /// Bodies that are no longer finite.
    pub lost_bodies: Vec<u32>,
    /// Pairs that may be pressed through each other.
    pub pressed_pairs: Vec<[u32; 2]>,
}

impl Solver {
    pub fn solve(&mut self, problem: Problem, simd: Simd) -> Solution {
        let Problem { settings, bodies, awake, pairs, joints, falls, hierarchy, dt } = problem;
        let timing = &Timing::new(settings, dt);
        let jointed = brace_links(joints, bodies, timing.substep);
        self.mirror.follow(bodies, hierarchy);
        let zones = &self.mirror.zones;
        let runs = constraints_of(pairs, zones);
        self.palette.reset(zones.len(), awake);
        let (color, mut seat) = (|| color_contacts(&mut self.palette, runs), || self.seating.arrange(awake, zones));
        let ((colors, uncolored), ()) = if awake.len() > BODIES_PER_TASK && thread_count() > 1 {
            rayon::join(color, seat)
        } else {
            (color(), seat())
        };
        let linkages = Linkage::all(joints, bodies);
        let lift = |&(id, fall): &(BodyId, [Vec3; 2])| {
            bodies.get(id.0).filter(|body| body.is_simulated()).map(|body| Lift::new(id.index(), body, fall, timing))
        };
        let lifts: Vec<Lift> = falls.iter().filter_map(lift).collect();
        let substeps = Substeps { solver: self, timing, bodies, lifts: &lifts, colors, uncolored, linkages };
        let (colors, pressed_pairs) = simd.run(substeps);

        let advance = |mut task: Task<Body>| {
            let (mut fast, mut lost) = (Vec::new(), Vec::new());
            task.for_each(|index, body| {
                body.shape.prefetch_sizes();
                prefetch(self.seating.state_of(index));
            });
            task.for_each(|index, body| {
                let is_constrained = self.palette.is_used_by(index) || jointed.contains_key(&index);
                let is_fast = body.advance(&self.seating.state_of(index).finish(body, is_constrained), dt);
                fast.extend(is_fast.then_some(index));
                lost.extend((!body.is_finite()).then_some(index));
            });
            [fast, lost]
        };
        let found = in_shares(bodies.lend_in_tasks(awake, BODIES_PER_TASK), advance);
        let [fast_bodies, lost_bodies] =
            [0, 1].map(|list| found.iter().flat_map(|task| &task[list]).copied().collect());
        jointed.into_keys().for_each(|index| bodies[index].set_least_moment(0.0));
        Solution { colors, fast_bodies, lost_bodies, pressed_pairs }
    }
}

/// A light link under great tension swings back faster than a sub-step can follow, and would fly apart. For this step
/// it gets the inertia that slows it enough (Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained
/// Multibody Dynamics"). Returns that least inertia for each body that a joint moves.
fn brace_links(joints: &Slots<Joint>, bodies: &mut Slots<Body>, substep: f32) -> BTreeMap<u32, f32> {
    let mut needed = BTreeMap::new();
    for (_, joint) in joints.iter() {
        for (end, frame) in
            joint.ends().zip([joint.body_frame, joint.base_frame]).filter(|(end, _)| bodies[*end].is_simulated())
        {
            *needed.entry(end).or_default() += BRACING * substep * joint.pull * frame.position.length();
        }
    }
    needed.iter().for_each(|(&index, &moment)| bodies[index].set_least_moment(moment));
    needed
}

/// The part of a solve that is generic over its lanes.
struct Substeps<'a> {
    solver: &'a mut Solver,
    timing: &'a Timing,
    bodies: &'a Slots<Body>,
    lifts: &'a [Lift],
    colors: Vec<Color<'a>>,
    uncolored: Color<'a>,
    linkages: Vec<Linkage<'a>>,
}

impl Kernel for Substeps<'_> {
    /// The number of colours, and the pressed pairs.
    type Output = (usize, Vec<[u32; 2]>);

    fn run<L: Lanes>(self) -> Self::Output {
        let Self { solver, timing, bodies, lifts, mut colors, mut uncolored, mut linkages } = self;
        let Solver { mirror, seating, batches, .. } = solver;
        let lineups = line_up(&mut colors, L::WIDTH);
        let workers = workers_for(lineups.iter().map(Vec::len).sum::<usize>() * L::WIDTH, &linkages);

        let mut storage: Box<Vec<Batch<L>>> = batches.take().and_then(|old| old.downcast().ok()).unwrap_or_default();
        let mut single_storage: Vec<Batch<f32>> = Vec::new();
        let mut wide = Transfer::new(&mut storage, lineups, workers);
        let mut single = Transfer::new(&mut single_storage, line_up(std::slice::from_mut(&mut uncolored), 1), 1);
        wide.prepare(mirror, &seating.seats, timing.substep);
        single.prepare(mirror, &seating.seats, timing.substep);

        let color_sizes = wide.color_sizes();
        let schedule = Schedule {
            workers,
            seating,
            lifts,
            starts: &mirror.states,
            linkages: &mut linkages,
            wide: wide.batches,
            color_sizes: &color_sizes,
            single: single.batches,
        };
        schedule.run(timing);

        let mut pressed_pairs = [wide.store(bodies), single.store(bodies)].concat();
        pressed_pairs.sort_unstable();
        pressed_pairs.dedup();
        linkages.iter_mut().for_each(Linkage::save_impulses);
        *batches = Some(storage);
        (color_sizes.len(), pressed_pairs)
    }
}
