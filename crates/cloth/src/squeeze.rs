//! Two bodies that press cloth between them meet each other, at the cloth's thickness.
//!
//! Such contacts are many and all act on the same two bodies, so they are swept several times, with impulses that can be
//! taken back. One sweep would rock a resting body, and it would walk.

use glam::Vec3A;

use crate::obstacle::Body;
use crate::tuning::SQUEEZE_SWEEPS;

/// One such contact, in one sub-step.
pub struct Squeeze {
    bodies: [usize; 2],
    arms: [Vec3A; 2],
    /// Out of the first body.
    normal: Vec3A,
    friction: f32,
    /// What the first body's point is to be kicked by, against the second's.
    wanted: Vec3A,
    inverse_mass: f32,
    /// The impulses so far, times the sub-step.
    press: f32,
    drag: Vec3A,
}

/// A contact between the first body and the cloth.
pub struct Pinch {
    pub arm: Vec3A,
    pub normal: Vec3A,
    pub friction: f32,
    pub depth: f32,
    /// How far the bodies may be parted in a sub-step. Any faster, and they would bounce.
    pub rise: f32,
    /// Of the cloth over the body, in the whole round.
    pub slide: Vec3A,
}

impl Squeeze {
    pub fn new(all: &[Body], bodies: [usize; 2], Pinch { arm, normal, friction, depth, rise, slide }: Pinch) -> Self {
        let [body, other] = bodies.map(|index| &all[index]);
        let arms = [arm, arm + body.center() - other.center()];
        let step = |body: &Body, arm: Vec3A| body.shift_at(arm) - body.before.at(arm);
        let closing = (step(body, arms[0]) - step(other, arms[1])).dot(normal);
        let kicked = body.kick.at(arms[0]) - other.kick.at(arms[1]);
        Self {
            bodies,
            arms,
            normal,
            friction,
            wanted: kicked + slide.reject_from_normalized(normal) - normal * depth.min(closing + rise),
            inverse_mass: body.inverse_mass_at(arms[0], normal) + other.inverse_mass_at(arms[1], normal),
            press: 0.0,
            drag: Vec3A::ZERO,
        }
    }

    fn sweep(&mut self, all: &mut [Body]) {
        let (Ok([body, other]), [arm, other_arm]) = (all.get_disjoint_mut(self.bodies), self.arms) else { return };
        let error = self.wanted - (body.kick.at(arm) - other.kick.at(other_arm));
        let press = (self.press - error.dot(self.normal) / self.inverse_mass).max(0.0);
        let slip = error.reject_from_normalized(self.normal);
        let direction = slip.normalize_or(self.normal);
        let inverse_mass = body.inverse_mass_at(arm, direction) + other.inverse_mass_at(other_arm, direction);
        // Half, since it is found together with the press, which turns the body too.
        let drag = (self.drag + slip * (0.5 / inverse_mass)).clamp_length_max(self.friction * press);
        let impulse = drag - self.drag - self.normal * (press - self.press);
        (self.press, self.drag) = (press, drag);
        body.take_kick(impulse, arm);
        other.take_kick(-impulse, other_arm);
    }
}

/// Solves them, and leaves the list empty.
pub fn solve(squeezes: &mut Vec<Squeeze>, bodies: &mut [Body]) {
    for _ in 0..SQUEEZE_SWEEPS {
        squeezes.iter_mut().for_each(|squeeze| squeeze.sweep(bodies));
        squeezes.reverse();
    }
    squeezes.clear();
}
