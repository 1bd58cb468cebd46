//! What a step publishes: plain data, complete enough to draw and report without the solver.

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Aabb, Pose, Solid};
use kerf_rigid::{BodyId, BodyState, ContactPoint, Counts, JointKind, JointState};
use kerf_scene::{Material, Motion};

use crate::state::State;

/// The world after a step.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Steps taken so far.
    pub step: u64,
    /// Simulated seconds so far.
    pub time: f64,
    /// Every body, in ascending order of id.
    pub bodies: Vec<BodyFrame>,
    /// The scene's joints.
    pub joints: Vec<JointFrame>,
    /// The contact points of awake bodies. Empty unless [`Simulation::publish_contacts`](crate::Simulation) is on.
    pub contacts: Vec<ContactPoint>,
    /// The body in the hand, if any.
    pub held: Option<Held>,
    /// How much the rigid engine is working on.
    pub counts: Counts,
    /// Every warning so far, the scene's first.
    pub warnings: Arc<Vec<String>>,
}

/// What does not change about a body from step to step.
#[derive(Debug)]
pub struct BodyInfo {
    /// Unique, and safe as a file name.
    pub name: String,
    /// The `[[body]]` that it was copied from.
    pub source: Arc<str>,
    /// How it moves.
    pub motion: Motion,
    /// Its shape. Copies share one allocation, which is what lets the view instance them.
    pub solid: Arc<Solid>,
    /// What it is made of.
    pub material: Arc<Material>,
    /// Density times volume, in kg, also for a body that cannot move.
    pub mass: f32,
}

/// One body after a step.
#[derive(Clone, Debug)]
pub struct BodyFrame {
    /// Its handle, for commands.
    pub id: BodyId,
    /// Its name, shape and material.
    pub info: Arc<BodyInfo>,
    /// Where the shape's origin is.
    pub pose: Pose,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s about the world's axes.
    pub angular_velocity: Vec3,
    /// Its box in the broad phase, with room for its motion.
    pub bounds: Aabb,
    /// Whether it is a dynamic body at rest, which costs no time.
    pub asleep: bool,
    /// Whether it went non-finite. It then stays at its last good pose and touches nothing.
    pub set_aside: bool,
}

/// One joint after a step.
#[derive(Clone, Copy, Debug)]
pub struct JointFrame {
    /// Where it is fixed on each side, in world space.
    pub anchors: [Vec3; 2],
    /// The direction of a hinge or slider, in world space.
    pub axis: Option<Vec3>,
    /// The length of a rope.
    pub rope_length: Option<f32>,
}

/// A body that the hand holds.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    /// The body.
    pub body: BodyId,
    /// The held point, in world space.
    pub point: Vec3,
    /// Where the hand pulls it to.
    pub target: Vec3,
}

impl Frame {
    pub(crate) fn of(state: &State, with_contacts: bool) -> Self {
        let rigid = &state.rigid;
        let body = |(id, body): (BodyId, BodyState)| {
            let BodyState { pose, velocity, angular_velocity, bounds, asleep, set_aside, .. } = body;
            let info = state.infos[id.index()].clone()?;
            Some(BodyFrame { id, info, pose, velocity, angular_velocity, bounds, asleep, set_aside })
        };
        let mut bodies = Vec::with_capacity(rigid.body_count());
        bodies.extend(rigid.bodies().filter_map(body));
        let held = state.grip.and_then(|grip| {
            let [point, target] = rigid.joint(grip.joint)?.points;
            Some(Held { body: grip.body, point, target })
        });
        let joints: Vec<JointFrame> = rigid.joints().filter_map(JointFrame::of).collect();
        Self {
            step: state.step,
            time: state.time_at(state.step),
            bodies,
            contacts: if with_contacts { rigid.contact_points().collect() } else { Vec::new() },
            held,
            counts: Counts { joints: joints.len(), ..rigid.counts() },
            joints,
            warnings: state.warnings.clone(),
        }
    }
}

impl JointFrame {
    fn of(JointState { kind, points, axis }: JointState) -> Option<Self> {
        let (axis, rope_length) = match kind {
            JointKind::Hinge { .. } | JointKind::Slider { .. } => (Some(axis), None),
            JointKind::Rope { length } => (None, Some(length)),
            JointKind::Ball { .. } | JointKind::Weld => (None, None),
            JointKind::Grip => return None,
        };
        Some(Self { anchors: points, axis, rope_length })
    }
}
