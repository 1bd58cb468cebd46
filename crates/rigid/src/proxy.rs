//! What the tests of pairs need of each body, in one cache line.

use glam::{Quat, Vec3};

use crate::body::{Activity, Body};

/// With this, s + ARCSINE_BOUND · s³ is never less than asin(s).
const ARCSINE_BOUND: f32 = 0.571;

/// A body as it was when contacts were last looked for.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Proxy {
    pub position: Vec3,
    /// What `swung` may be after this step.
    pub will_have_swung: f32,
    pub velocity: Vec3,
    pub radius: f32,
    pub rotation: Quat,
    /// In radians, in this step. It counts as at most one.
    pub turn: f32,
    /// See [`Shape::swing`](crate::Shape).
    pub swing: f32,
    /// In metres: a bound on how far all of its turning so far has moved its surface outwards. It only goes up.
    pub swung: f32,
    traits: u8,
}

#[derive(Clone, Copy)]
pub enum Trait {
    Awake,
    Asleep,
    Restless,
    /// It is dynamic, or it can break. A kinematic body can break an anchored one.
    Yielding,
    Shell,
    Curved,
}

impl Proxy {
    /// `body` is finite.
    #[inline]
    pub fn follow(&mut self, body: &Body, dt: f32) {
        let (shape, rotation) = (&*body.shape, body.pose.rotation);
        let mut swung = self.swung;
        if rotation != self.rotation {
            let sine = (self.rotation.inverse() * rotation).xyz().length() + f32::EPSILON;
            swung = (swung + 2.0 * sine * (1.0 + ARCSINE_BOUND * sine * sine) * shape.swing).next_up();
        }
        let turn = (body.angular_velocity.length() * dt).min(1.0);
        let bit = |own: Trait, holds: bool| u8::from(holds) << own as u8;
        *self = Self {
            position: body.pose.position,
            will_have_swung: swung + shape.swing * turn,
            velocity: body.velocity,
            radius: shape.radius,
            rotation,
            turn,
            swing: shape.swing,
            swung,
            traits: bit(Trait::Awake, body.is_awake())
                | bit(Trait::Asleep, matches!(body.activity, Activity::Asleep(_)))
                | bit(Trait::Restless, body.is_restless())
                | bit(Trait::Yielding, body.is_dynamic() || body.strength.is_finite())
                | bit(Trait::Shell, shape.is_shell())
                | bit(Trait::Curved, shape.is_curved),
        };
    }

    #[inline]
    pub fn is(&self, own: Trait) -> bool {
        self.traits >> own as u8 & 1 == 1
    }
}
