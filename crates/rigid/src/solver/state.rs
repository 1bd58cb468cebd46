//! What the solver keeps for each body during a step, and the constants of a sub-step.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3A, Vec4};

use super::stages::Shared;
use crate::body::Body;
use crate::motion::Advance;
use crate::tolerance::*;
use crate::world::Settings;

/// One cache line. All zeros is a body that does not move.
///
/// Angular parts are about the body's own axes at the start of the step, and scaled by the square roots of its moments
/// of inertia. In those units the inertia is the identity, so one vector serves both to measure a constraint's velocity
/// and to apply its impulse, which halves the constraint data.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct State {
    /// The fourth number is the inverse mass.
    pub velocity: Vec4,
    /// The fourth number is 1 for a body that impulses turn, and otherwise 0.
    pub spin: Vec4,
    /// The integrals of the two above since the start of the step.
    pub shift: Vec4,
    pub turn: Vec4,
}

pub type States<'a> = Shared<'a, State>;

impl State {
    pub fn new(body: &Body) -> Self {
        let spin = (body.pose.rotation.inverse() * body.angular_velocity) / body.root_inverse_moments;
        let (velocity, spin) =
            (body.velocity.extend(body.inverse_mass), spin.extend(u8::from(body.is_dynamic()).into()));
        Self { velocity, spin, ..Self::default() }
    }

    pub fn accelerate(&mut self, change: Vec3) {
        self.velocity += change.extend(0.0) * self.spin.w;
    }

    /// Adds gravity's `change`, and again all that it has gained since `mark`, which it then sets. Contacts keep their
    /// levers through a step, so that gain is just what their warm start would give.
    pub fn accelerate_again(&mut self, change: Vec3, mark: &mut [Vec4; 2]) {
        let gains = [self.velocity - mark[0], self.spin - mark[1]];
        self.accelerate(change);
        *mark = [self.velocity, self.spin];
        (self.velocity, self.spin) = (self.velocity + gains[0], self.spin + gains[1]);
    }

    pub fn advance(&mut self, duration: f32) {
        self.shift += self.velocity * duration;
        self.turn += self.spin * duration;
    }

    pub fn push(&mut self, linear: Vec3A, angular: Vec3A) {
        self.velocity += (linear * self.velocity.w).extend(0.0);
        self.spin += (angular * self.spin.w).extend(0.0);
    }

    pub fn finish(&self, body: &Body, is_constrained: bool) -> Advance {
        Advance {
            velocity: self.velocity.truncate(),
            spin: self.spin.truncate() * body.root_inverse_moments,
            shift: self.shift.truncate(),
            turn: self.turn.truncate() * body.root_inverse_moments,
            is_constrained,
        }
    }
}

/// What a body gains in each sub-step besides gravity, in the units of its [`State`].
pub struct Lift {
    pub body: usize,
    velocity: Vec4,
    spin: Vec4,
}

impl Lift {
    /// `linear` and `angular` are the whole of its acceleration.
    pub fn new(index: usize, body: &Body, [linear, angular]: [Vec3; 2], timing: &Timing) -> Self {
        let spin = (body.pose.rotation.inverse() * angular) / body.root_inverse_moments * timing.substep;
        Self { body: index, velocity: ((linear - timing.gravity) * timing.substep).extend(0.0), spin: spin.extend(0.0) }
    }

    pub fn apply(&self, state: &mut State) {
        (state.velocity, state.spin) = (state.velocity + self.velocity, state.spin + self.spin);
    }
}

/// A constraint that acts as a damped spring, stepped implicitly (Catto, "Solver2D"). Each solve adds the impulse
/// `−mass · mass_scale · (velocity + bias_rate · error) − impulse_scale · accumulated impulse`.
#[derive(Clone, Copy)]
pub struct Softness {
    pub bias_rate: f32,
    pub mass_scale: f32,
    pub impulse_scale: f32,
}

impl Softness {
    /// Stops all motion along the constraint, and ignores its error.
    pub const RIGID: Self = Self { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    pub fn new(frequency: f32, damping_ratio: f32, substep: f32) -> Self {
        let rate = TAU * frequency;
        let damping = 2.0 * damping_ratio + substep * rate;
        let stiffness = substep * rate * damping;
        Self {
            bias_rate: rate / damping,
            mass_scale: stiffness / (1.0 + stiffness),
            impulse_scale: 1.0 / (1.0 + stiffness),
        }
    }
}

pub struct Timing {
    pub substeps: u32,
    /// In seconds.
    pub substep: f32,
    pub gravity: Vec3,
    pub contact: Softness,
    pub immovable_contact: Softness,
    joint: Softness,
    pub grip: Softness,
    /// In m/s.
    pub bounce_threshold: f32,
}

impl Timing {
    pub fn new(settings: &Settings, dt: f32) -> Self {
        let substeps = settings.substeps.max(1);
        let substep = dt / substeps as f32;
        let contact_frequency = CONTACT_FREQUENCY / substep;
        Self {
            substeps,
            substep,
            gravity: settings.gravity,
            contact: Softness::new(contact_frequency, CONTACT_DAMPING, substep),
            immovable_contact: Softness::new(IMMOVABLE_STIFFENING * contact_frequency, CONTACT_DAMPING, substep),
            joint: Softness::new(JOINT_FREQUENCY / substep, JOINT_DAMPING, substep),
            grip: Softness::new(GRIP_FREQUENCY, 1.0, substep),
            bounce_threshold: (BOUNCE_THRESHOLD_STEPS * settings.gravity.length() * dt).max(BOUNCE_THRESHOLD_SPEED),
        }
    }

    pub fn joint_in(&self, pass: Pass) -> Softness {
        if pass == Pass::Push { self.joint } else { Softness::RIGID }
    }
}

/// One sweep over the constraints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    /// Applies the impulses of the sub-step before.
    WarmStart,
    /// Solves with springs that push overlap out. Positions are advanced after it.
    Push,
    /// Solves again without them, to take back the energy that they added.
    Relax,
    /// Once, after the last sub-step.
    Bounce,
}
