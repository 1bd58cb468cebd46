//! The passes over one joint.
//!
//! A joint's rows are rebuilt after every sub-step, and made orthogonal to each other in the metric of the bodies' mass
//! (Gram and Schmidt). One sweep over them then solves the whole joint exactly, with any one limit, however long the
//! lever or small the body.

use std::f32::consts::PI;

use glam::{Vec3, Vec3A};
use kerf_geometry::{Pose, rotation_from_vector};

use super::joint_rows::{Row, rows};
use super::state::{Pass, Softness, State, States, Timing};
use crate::body::Body;
use crate::joint::{Joint, JointKind, MAX_ROWS};
use crate::slots::Slots;
use crate::tolerance::{GRIP_FREQUENCY, GRIP_LEAST_REACH, GRIP_REACH, GRIP_SPIN_DAMPING};

/// One end of a joint at the start of the step.
#[derive(Clone, Copy)]
struct End {
    state: Option<usize>,
    pose: Pose,
    root_inverse_moments: Vec3,
}

impl End {
    fn new(index: Option<u32>, bodies: &Slots<Body>) -> Self {
        let body = index.map(|index| &bodies[index]);
        Self {
            state: index.map(|index| index as usize),
            pose: body.map_or(Pose::IDENTITY, |body| body.pose),
            root_inverse_moments: body.map_or(Vec3::ONE, |body| body.root_inverse_moments),
        }
    }

    fn pose_now(&self, state: &State) -> Pose {
        let turn = rotation_from_vector(state.turn.truncate() * self.root_inverse_moments);
        Pose::new(self.pose.position + state.shift.truncate(), self.pose.rotation * turn)
    }

    /// A torque in world space, in the units of [`State::spin`].
    fn lever(&self, torque: Vec3A) -> Vec3A {
        (self.pose.rotation.inverse() * torque) * Vec3A::from(self.root_inverse_moments)
    }
}

/// A row with the parts that lie along earlier rows taken out.
#[derive(Clone, Copy, Default)]
struct Orthogonal {
    row: Row,
    /// How much of each earlier orthogonal row was taken out.
    shares: [f32; MAX_ROWS],
    mass: f32,
    impulse: f32,
}

pub struct JointConstraint<'a> {
    joint: &'a mut Joint,
    pub color: u8,
    body: End,
    base: End,
    reach: f32,
    rows: [Orthogonal; MAX_ROWS],
    len: usize,
}

impl<'a> JointConstraint<'a> {
    pub fn new(joint: &'a mut Joint, color: u8, bodies: &Slots<Body>) -> Self {
        let (body, base) = (End::new(Some(joint.body), bodies), End::new(joint.base, bodies));
        let reach = (GRIP_REACH * bodies[joint.body].shape.radius).max(GRIP_LEAST_REACH);
        Self { joint, color, body, base, reach, rows: Default::default(), len: 0 }
    }

    /// # Safety
    /// The states are those of this joint's world, and no other thread uses its dynamic bodies or writes its others.
    pub unsafe fn run(&mut self, pass: Pass, states: &States, timing: &Timing) {
        // SAFETY: by the caller's promise.
        let read = |end: &End| end.state.map_or_else(State::default, |index| *unsafe { states.get(index) });
        let mut ends = [read(&self.body), read(&self.base)];
        let is_grip = self.joint.kind == JointKind::Grip;
        match pass {
            Pass::WarmStart => {
                if self.len == 0 {
                    self.rebuild(&ends);
                }
                if is_grip {
                    let kept = ends[0].spin.truncate() / (1.0 + GRIP_SPIN_DAMPING * timing.substep);
                    ends[0].spin = kept.extend(ends[0].spin.w);
                }
                self.rows[..self.len].iter().for_each(|row| apply(&row.row, row.impulse, &mut ends));
            }
            Pass::Push => self.solve(&mut ends, if is_grip { timing.grip } else { timing.joint }, timing),
            Pass::Relax => {
                self.save_impulses();
                self.rebuild(&ends);
                // A grip is a real spring, whose energy is not to be taken back.
                if !is_grip {
                    self.solve(&mut ends, Softness::RIGID, timing);
                }
            }
            Pass::Bounce => {}
        }
        for (end, state) in [&self.body, &self.base].into_iter().zip(ends) {
            if let Some(index) = end.state.filter(|_| state.spin.w > 0.0) {
                // SAFETY: by the caller's promise, since this body is dynamic.
                *unsafe { states.get_mut(index) } = state;
            }
        }
    }

    fn rebuild(&mut self, [body, base]: &[State; 2]) {
        let coupling = |a: &Row, b: &Row| {
            (body.velocity.w + base.velocity.w) * a.linear.dot(b.linear)
                + body.spin.w * a.on_body.dot(b.on_body)
                + base.spin.w * a.on_base.dot(b.on_base)
        };
        let reach = self.reach + body.velocity.truncate().length() / (PI * GRIP_FREQUENCY);
        let rows = rows(self.joint, &self.body.pose_now(body), &self.base.pose_now(base), reach);
        self.len = rows.len();
        for (index, row) in rows.into_iter().enumerate() {
            let mut row = Row { on_body: self.body.lever(row.on_body), on_base: self.base.lever(row.on_base), ..row };
            let impulse = self.joint.impulses[index];
            let mut shares = [0.0; MAX_ROWS];
            for (earlier, share) in
                self.rows[..index].iter_mut().zip(&mut shares).filter(|(earlier, _)| !earlier.row.is_limit)
            {
                *share = coupling(&row, &earlier.row) * earlier.mass;
                row.linear -= earlier.row.linear * *share;
                row.on_body -= earlier.row.on_body * *share;
                row.on_base -= earlier.row.on_base * *share;
                row.error -= earlier.row.error * *share;
                earlier.impulse += impulse * *share;
            }
            let inverse_mass = coupling(&row, &row);
            let mass = if inverse_mass > f32::MIN_POSITIVE { 1.0 / inverse_mass } else { 0.0 };
            self.rows[index] = Orthogonal { row, shares, mass, impulse };
        }
    }

    /// Keeps the impulses as those of the joint's own rows, which change smoothly where the orthogonal ones may not.
    pub fn save_impulses(&mut self) {
        for index in (0..self.len).rev() {
            let later = self.rows[..self.len].iter().zip(self.joint.impulses).skip(index + 1);
            let borrowed: f32 = later.map(|(row, impulse)| row.shares[index] * impulse).sum();
            self.joint.impulses[index] = self.rows[index].impulse - borrowed;
        }
    }

    fn solve(&mut self, ends: &mut [State; 2], softness: Softness, timing: &Timing) {
        for Orthogonal { row, mass, impulse, .. } in &mut self.rows[..self.len] {
            let [body, base] = &*ends;
            let speed = row.linear.dot(Vec3A::from_vec4(body.velocity - base.velocity))
                + row.on_body.dot(Vec3A::from_vec4(body.spin))
                - row.on_base.dot(Vec3A::from_vec4(base.spin));
            let is_slack = row.is_limit && row.error > 0.0;
            let Softness { bias_rate, mass_scale, impulse_scale } =
                if is_slack { Softness { bias_rate: 1.0 / timing.substep, ..Softness::RIGID } } else { softness };
            let wanted = *impulse * (1.0 - impulse_scale) - *mass * mass_scale * (speed + bias_rate * row.error);
            let allowed = if row.is_limit { wanted.max(0.0) } else { wanted };
            apply(row, allowed - std::mem::replace(impulse, allowed), ends);
        }
    }
}

fn apply(row: &Row, impulse: f32, [body, base]: &mut [State; 2]) {
    body.push(row.linear * impulse, row.on_body * impulse);
    base.push(row.linear * -impulse, row.on_base * -impulse);
}
