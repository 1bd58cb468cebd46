//! Ending a body's step: its new pose, the tumbling of an uneven body, and whether it is at rest.

use glam::{Quat, Vec3, Vec3Swizzles};
use kerf_geometry::{Pose, rotation_from_vector};

use crate::body::{Body, drift};
use crate::tolerance::{MAX_PIECES, SLEEP_DRIFT, TURN_PER_PIECE};

/// Fixed-point iterations of the midpoint rule. Each gains about a digit at `TURN_PER_PIECE`.
const MIDPOINT_ITERATIONS: usize = 4;

/// What the solver found for a body. The angular parts are about the body's own axes at the start of the step.
pub struct Advance {
    pub velocity: Vec3,
    pub spin: Vec3,
    pub shift: Vec3,
    pub turn: Vec3,
    /// Whether a contact or joint was solved for it.
    pub is_constrained: bool,
}

impl Body {
    /// Returns whether the solver may have sent it through something.
    pub fn advance(&mut self, advance: &Advance, dt: f32) -> bool {
        let tumbled = if self.is_dynamic() { tumble(self.shape.moments, advance, dt) } else { None };
        let spin = tumbled.map_or(advance.spin, |(spin, _)| spin);
        let turn = tumbled.and_then(|(_, turn)| turn).unwrap_or_else(|| rotation_from_vector(advance.turn));

        self.previous_pose = self.pose;
        self.pose = Pose::new(self.pose.position + advance.shift, (self.pose.rotation * turn).normalize());
        if self.is_dynamic() {
            (self.velocity, self.angular_velocity) = (advance.velocity, self.pose.rotation * spin);
        }

        let radius = self.shape.radius;
        if drift(&self.rest_pose, &self.pose, radius) < SLEEP_DRIFT * radius.sqrt() {
            self.rest_time += dt;
        } else {
            (self.rest_pose, self.rest_time) = (self.pose, 0.0);
        }

        let lever = if self.shape.pieces().len() != 1 { radius } else { 0.0 };
        let turned = advance.turn.length();
        let is_unforeseen = advance.is_constrained || turned > TURN_PER_PIECE;
        is_unforeseen && advance.shift.length() + turned * lever > self.shape.guarded_depth()
    }
}

/// Euler's equations for a free body over `dt`, by the implicit midpoint rule, which keeps both the energy and the
/// size of the angular momentum. Returns the new spin, and the turn unless the solver's stands; `None` if the spin does
/// not change, or is too fast to follow.
fn tumble(moments: Vec3, advance: &Advance, dt: f32) -> Option<(Vec3, Option<Quat>)> {
    let mut spin = advance.spin;
    let coupling = (moments.yzx() - moments.zxy()) / moments;
    let rate = |spin: Vec3| coupling * spin.yzx() * spin.zxy();
    if rate(spin).length_squared() * dt * dt <= spin.length_squared() * (f32::EPSILON * f32::EPSILON) {
        return None;
    }
    let count = (spin.length() * dt / TURN_PER_PIECE) as usize;
    if count >= MAX_PIECES {
        return None;
    }
    let piece = dt / (count + 1) as f32;
    let (momentum, mut turn) = (moments * spin, Quat::IDENTITY);
    for _ in 0..=count {
        let middle = (0..MIDPOINT_ITERATIONS).fold(spin, |middle, _| spin + rate(middle) * (0.5 * piece));
        spin += rate(middle) * piece;
        if !advance.is_constrained {
            turn *= rotation_from_vector(middle * piece);
        }
    }
    if advance.is_constrained {
        return Some((spin, None));
    }
    // The turn is right only to second order. This last touch keeps the direction of the momentum as well.
    let lean = (turn * (moments * spin)).normalize_or_zero().cross(momentum.normalize_or_zero());
    Some((spin, Some(Quat::from_vec4((0.5 * lean).extend(1.0)) * turn)))
}
