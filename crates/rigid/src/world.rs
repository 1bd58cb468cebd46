//! The world: what is in it, and how it is changed.

use std::collections::BTreeMap;

use glam::Vec3;
use kerf_geometry::{Aabb, Pose, rotation_to_vector};

use crate::body::{Activity, Body, BodyDefinition, BodyId};
use crate::broad::{BroadPhase, pair_key};
use crate::islands::Island;
use crate::joint::{Joint, JointDefinition, JointId};
use crate::pairs::Pairs;
use crate::proxy::Proxy;
use crate::slots::Slots;
use crate::solver::Solver;
use crate::split::{Interlock, Litter};
use crate::stress::Overload;

/// Fewer would cost more to hand to a thread than to do.
pub(crate) const BODIES_PER_TASK: usize = 256;

/// What holds for the whole world.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// In m/s².
    pub gravity: Vec3,
    /// Solver steps in each step. Contacts are stiffer with more.
    pub substeps: u32,
    /// Whether bodies at rest stop costing time.
    pub sleep: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { gravity: Vec3::new(0.0, -9.81, 0.0), substeps: 4, sleep: true }
    }
}

/// Rigid bodies and their joints.
#[derive(Clone, Default)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) bodies: Slots<Body>,
    /// The bodies that are [`Activity::Awake`]. Ascending during a step.
    pub(crate) awake: Vec<u32>,
    pub(crate) joints: Slots<Joint>,
    /// Pairs that do not collide, and how many joints or interlocks say so.
    pub(crate) filtered: BTreeMap<u64, u32>,
    pub(crate) broad: BroadPhase,
    /// By body index, and the revision of the bodies that they are of.
    pub(crate) proxies: Vec<Proxy>,
    pub(crate) proxy_revision: u64,
    /// Those with a body that is awake.
    pub(crate) pairs: Pairs,
    pub(crate) islands: Slots<Island>,
    /// The number of bodies in them.
    pub(crate) sleepers: usize,
    /// Whether `awake` has been added to out of order.
    pub(crate) needs_sorting: bool,
    pub(crate) solver: Solver,
    pub(crate) colors: usize,
    /// Whether there is any point in looking for overloads.
    pub(crate) has_had_breakables: bool,
    pub(crate) has_had_rubble: bool,
    pub(crate) crushed: Vec<Overload>,
    pub(crate) litters: Vec<Litter>,
    pub(crate) interlocked: Vec<Interlock>,
    /// The bodies that are in a bath, each with its acceleration.
    pub(crate) falls: Vec<(BodyId, [Vec3; 2])>,
    pub(crate) last_dt: f32,
    newly_set_aside: Vec<BodyId>,
}

impl World {
    /// An empty world.
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Adds a body.
    pub fn add_body(&mut self, definition: BodyDefinition) -> BodyId {
        let body = Body::new(definition);
        let (bounds, is_awake, is_finite) = (body.shape.bounds_at(&body.pose), body.is_awake(), body.is_finite());
        self.has_had_breakables |= body.strength.is_finite();
        self.has_had_rubble |= body.rubble.is_some();
        let handle = self.bodies.insert(body);
        self.broad.set(handle.index, bounds);
        self.broad.forget_pairs(handle.index);
        if is_awake {
            self.awake.push(handle.index);
            self.needs_sorting = true;
        }
        if !is_finite {
            self.set_aside(handle.index);
        }
        BodyId(handle)
    }

    /// Removes a body and its joints, and wakes what lay against it.
    pub fn remove_body(&mut self, id: BodyId) {
        if self.bodies.get(id.0).is_some() {
            self.detach(id.0.index);
            self.bodies.remove(id.0);
        }
    }

    /// Wakes a body and whatever may be lying against it.
    pub(crate) fn wake_around(&mut self, index: u32) {
        self.wake(index);
        for neighbor in self.broad.overlapping(self.broad.bounds(index)) {
            self.wake(neighbor);
            self.bodies[neighbor].rubble.iter_mut().for_each(|rubble| rubble.stir());
        }
    }

    /// Ends everything that a body has to do with others.
    fn detach(&mut self, index: u32) {
        self.wake_around(index);
        let joined = self.joints.iter().filter(|(_, joint)| joint.ends().any(|end| end == index));
        for joint in joined.map(|(handle, _)| JointId(handle)).collect::<Vec<_>>() {
            self.remove_joint(joint);
        }
        self.release_interlocked(|ends, _, _| ends.contains(&index));
        self.pairs.extract(|pair| pair.ends().contains(&index));
        self.awake.retain(|&awake| awake != index);
        self.broad.set(index, Aabb::EMPTY);
    }

    pub(crate) fn set_aside(&mut self, index: u32) {
        self.detach(index);
        let body = &mut self.bodies[index];
        body.activity = Activity::SetAside;
        body.pose = if body.previous_pose.is_finite() { body.previous_pose } else { Pose::IDENTITY };
        (body.velocity, body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        self.newly_set_aside.push(BodyId(self.bodies.handle(index)));
    }

    /// The bodies that have gone non-finite since the last call. Each stays at its last good pose and touches nothing.
    pub fn take_set_aside(&mut self) -> Vec<BodyId> {
        std::mem::take(&mut self.newly_set_aside)
    }

    /// Wakes a body that can move, and lends it out to be changed.
    fn disturb(&mut self, id: BodyId) -> Option<&mut Body> {
        self.bodies.get(id.0)?;
        self.wake(id.0.index);
        let body = self.bodies.get_mut(id.0).filter(|body| body.is_awake())?;
        body.stir();
        body.set_heft(1.0);
        Some(body)
    }

    /// Strikes a dynamic body at a point in world space, or through its centre of mass.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3, point: Option<Vec3>) {
        if let Some(body) = self.disturb(id).filter(|body| body.is_dynamic()) {
            body.apply_impulse(impulse, point.unwrap_or(body.pose.position));
        }
    }

    /// Sets the velocities of a dynamic or kinematic body.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3, angular_velocity: Vec3) {
        if let Some(body) = self.disturb(id) {
            (body.velocity, body.angular_velocity) = (velocity, angular_velocity);
        }
    }

    /// Sets the velocities that take a body to `pose` in `dt`.
    pub fn steer(&mut self, id: BodyId, pose: &Pose, dt: f32) {
        if let Some(body) = self.disturb(id) {
            let target = *pose * body.shape.mass_frame;
            body.velocity = (target.position - body.pose.position) / dt;
            body.angular_velocity = rotation_to_vector(target.rotation * body.pose.rotation.inverse()) / dt;
        }
    }

    /// Adds a joint, unless one of its bodies is gone or set aside, or both are the same.
    pub fn add_joint(&mut self, definition: &JointDefinition) -> Option<JointId> {
        let is_present = |id: BodyId| self.bodies.get(id.0).is_some_and(|body| body.activity != Activity::SetAside);
        if !is_present(definition.body)
            || definition.base.is_some_and(|base| !is_present(base) || base == definition.body)
        {
            return None;
        }
        let joint = Joint::new(definition, &self.bodies);
        joint.ends().for_each(|end| self.wake(end));
        if let Some(key) = filter_key(&joint) {
            *self.filtered.entry(key).or_default() += 1;
            self.pairs.extract(|pair| pair.key() == key);
        }
        Some(JointId(self.joints.insert(joint)))
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) {
        let Some(joint) = self.joints.remove(id.0) else { return };
        joint.ends().for_each(|end| self.wake(end));
        filter_key(&joint).into_iter().for_each(|key| self.unfilter(key));
    }

    pub(crate) fn unfilter(&mut self, key: u64) {
        match self.filtered.remove(&key) {
            Some(count @ 2..) => _ = self.filtered.insert(key, count - 1),
            _ => self.broad.forget_pairs(key as u32),
        }
    }

    /// Moves the point at which a joint is fixed to its base, to a finite place in world space.
    pub fn move_joint(&mut self, id: JointId, point: Vec3) {
        if let Some(joint) = self.joints.get_mut(id.0).filter(|_| point.length_squared().is_finite()) {
            joint.move_base_point(point, &self.bodies);
            joint.ends().for_each(|end| self.wake(end));
        }
    }
}

/// Those of one task's bodies that may have changed since a revision. Their shapes are on the way to the cache.
pub(crate) fn changed_in_task(bodies: &Slots<Body>, since: u64, task: usize) -> impl Iterator<Item = (u32, &Body)> {
    let changed = || bodies.changed(since, task * BODIES_PER_TASK..(task + 1) * BODIES_PER_TASK);
    changed().for_each(|(_, body)| body.shape.prefetch_sizes());
    changed()
}

pub(crate) fn filter_key(joint: &Joint) -> Option<u64> {
    joint.base.filter(|_| !joint.collide).map(|base| pair_key(joint.body, base))
}
