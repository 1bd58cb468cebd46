//! What the solver needs of each body, packed for its lanes. Only what has changed is copied again.

use glam::{Quat, Vec4};
use kerf_collide::Hierarchy;
use kerf_lanes::in_shares;

use super::state::State;
use crate::body::Body;
use crate::slots::Slots;
use crate::world::{BODIES_PER_TASK, changed_in_task};

/// Space is divided into this many zones. Work is done in their order, so that a thread keeps to its own bodies.
pub const ZONES: usize = 64;

/// The zone of a body that the solver does not move.
pub const UNMOVED: u8 = ZONES as u8;

/// What stays the same through a step, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Build {
    pub rotation: Quat,
    /// The fourth number is the restitution.
    pub position: Vec4,
    /// The fourth number is the root of the friction.
    pub root_inverse_moments: Vec4,
    pub radius: f32,
    pub half_thickness: f32,
    /// `f32::MAX` unless it is rubble.
    pub girth: f32,
    /// 1 or 0.
    pub is_mesh: f32,
}

/// Each is by body index.
#[derive(Default)]
pub struct Mirror {
    pub builds: Vec<Build>,
    /// At the start of the step. All zeros for a body that is not awake.
    pub states: Vec<State>,
    pub zones: Vec<u8>,
    revision: u64,
}

impl Mirror {
    pub fn follow(&mut self, bodies: &Slots<Body>, hierarchy: &Hierarchy) {
        let Self { builds, states, zones, revision } = self;
        let since = std::mem::replace(revision, bodies.revision());
        builds.resize(bodies.capacity(), Build::default());
        states.resize(bodies.capacity(), State::default());
        zones.resize(bodies.capacity(), UNMOVED);
        let length = BODIES_PER_TASK;
        let tasks = builds.chunks_mut(length).zip(states.chunks_mut(length)).zip(zones.chunks_mut(length));
        in_shares(tasks.enumerate(), |(task, ((builds, states), zones))| {
            for (index, body) in changed_in_task(bodies, since, task) {
                let at = index as usize % length;
                builds[at] = Build::new(body);
                states[at] = if body.is_awake() { State::new(body) } else { State::default() };
                zones[at] = if body.is_simulated() { hierarchy.zone_of(index, ZONES) as u8 } else { UNMOVED };
            }
        });
    }
}

impl Build {
    fn new(body: &Body) -> Self {
        let shape = &*body.shape;
        Self {
            rotation: body.pose.rotation,
            position: body.pose.position.extend(body.restitution),
            root_inverse_moments: body.root_inverse_moments.extend(body.root_friction),
            radius: shape.radius,
            half_thickness: shape.half_thickness,
            girth: if body.rubble.is_some() { shape.girth } else { f32::MAX },
            is_mesh: shape.surface().is_some().into(),
        }
    }
}
