//! A set of dynamic bodies that joints link, solved on one thread.
//!
//! A spanning [tree](super::tree) of its rigid joints is solved exactly. Limits, ropes, grips and the joints that close
//! loops are swept once in each pass, like contacts.

use std::collections::BTreeMap;

use kerf_geometry::DisjointSets;

use super::joints::JointConstraint;
use super::state::{Pass, State, States, Timing};
use super::tree::Tree;
use crate::body::Body;
use crate::joint::Joint;
use crate::slots::Slots;

pub struct Linkage<'a> {
    /// What each of `states` is a copy of. `None` is the world.
    bodies: Vec<Option<u32>>,
    states: Vec<State>,
    /// Those of the tree, from its leaves inwards, and then the others.
    joints: Vec<JointConstraint<'a>>,
    in_tree: usize,
    tree: Option<Tree>,
}

impl<'a> Linkage<'a> {
    /// Groups the joints that have a body to move.
    pub fn all(joints: &'a mut Slots<Joint>, bodies: &Slots<Body>) -> Vec<Self> {
        let moved = |joint: &Joint| joint.ends().filter(|&end| bodies[end].is_simulated());
        let joints: Vec<&mut Joint> = joints.values_mut().filter(|joint| moved(joint).next().is_some()).collect();
        let mut sets = DisjointSets::new(if joints.is_empty() { 0 } else { bodies.capacity() });
        for joint in &joints {
            moved(joint).zip(moved(joint).skip(1)).for_each(|(body, base)| sets.join(body as usize, base as usize));
        }
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for joint in joints {
            groups.entry(moved(joint).next().map(|end| sets.find(end as usize))).or_default().push(joint);
        }
        groups.into_values().map(|joints| Self::new(joints, bodies)).collect()
    }

    fn new(joints: Vec<&'a mut Joint>, world: &Slots<Body>) -> Self {
        let mut bodies: Vec<Option<u32>> = joints.iter().flat_map(|joint| [Some(joint.body), joint.base]).collect();
        bodies.sort_unstable();
        bodies.dedup();
        let constrain = |joint: &'a mut Joint| {
            let ends = [Some(joint.body), joint.base].map(|end| bodies.partition_point(|&body| body < end));
            JointConstraint::new(joint, ends, world)
        };
        let joints: Vec<JointConstraint> = joints.into_iter().map(constrain).collect();

        let is_fixed: Vec<bool> =
            bodies.iter().map(|body| !body.is_some_and(|body| world[body].is_simulated())).collect();
        let depths = tree_depths(&joints, &is_fixed);
        let in_tree = depths.iter().flatten().count();
        let mut ordered: Vec<_> = depths.into_iter().zip(joints).collect();
        ordered.sort_by_cached_key(|(depth, _)| std::cmp::Reverse(*depth));
        let joints = ordered.into_iter().map(|(_, joint)| joint).collect();
        Self { states: vec![State::default(); bodies.len()], bodies, joints, in_tree, tree: None }
    }

    pub fn len(&self) -> usize {
        self.joints.len()
    }

    /// # Safety
    /// The states are those of this linkage's world, and no other thread uses its dynamic bodies or writes its others.
    pub unsafe fn run(&mut self, pass: Pass, states: &States, seats: &[u32], timing: &Timing) {
        let seat = |body: u32| seats[body as usize] as usize;
        for (state, body) in self.states.iter_mut().zip(&self.bodies) {
            // SAFETY: by the caller's promise.
            *state = body.map_or_else(State::default, |body| *unsafe { states.get(seat(body)) });
        }
        self.sweep(pass, timing);
        for (state, body) in self.states.iter().zip(&self.bodies) {
            if let Some(body) = body.filter(|_| state.spin.w > 0.0) {
                // SAFETY: by the caller's promise, since this body is dynamic.
                *unsafe { states.get_mut(seat(body)) } = *state;
            }
        }
    }

    fn sweep(&mut self, pass: Pass, timing: &Timing) {
        let Self { states, joints, in_tree, .. } = self;
        let needs_rows = self.tree.is_none() || pass == Pass::Relax;
        let tree = self.tree.get_or_insert_default();
        if needs_rows {
            joints.iter_mut().for_each(|joint| joint.rebuild(states));
            tree.factorize(&mut joints[..*in_tree], states);
        }
        match pass {
            Pass::WarmStart => joints.iter().for_each(|joint| joint.warm_start(states, timing)),
            Pass::Push | Pass::Relax => {
                for (index, joint) in joints.iter_mut().enumerate() {
                    joint.solve(states, pass, index < *in_tree, timing);
                }
                tree.solve(&mut joints[..*in_tree], states, timing.joint_in(pass));
            }
            Pass::Bounce => {}
        }
    }

    pub fn save_impulses(&mut self) {
        self.joints.iter_mut().for_each(JointConstraint::save_impulses);
    }
}

/// For each joint of a spanning forest, the order in which a search from the fixed bodies reached it.
fn tree_depths(joints: &[JointConstraint], is_fixed: &[bool]) -> Vec<Option<usize>> {
    let mut attached = vec![Vec::new(); is_fixed.len()];
    for (index, joint) in joints.iter().enumerate().filter(|(_, joint)| joint.is_rigid()) {
        attached[joint.ends[0]].push((index, joint.ends[1]));
        attached[joint.ends[1]].push((index, joint.ends[0]));
    }
    let mut depths = vec![None; joints.len()];
    let mut is_reached = is_fixed.to_vec();
    let mut queue: Vec<usize> = (0..is_fixed.len()).filter(|&body| is_fixed[body]).collect();
    let mut unreached = 0..is_fixed.len();
    for next in 0..is_fixed.len() {
        if next == queue.len() {
            queue.extend(unreached.find(|&body| !std::mem::replace(&mut is_reached[body], true)));
        }
        for &(joint, other) in &attached[queue[next]] {
            if !std::mem::replace(&mut is_reached[other], true) {
                depths[joint] = Some(queue.len());
                queue.push(other);
            }
        }
    }
    depths
}
