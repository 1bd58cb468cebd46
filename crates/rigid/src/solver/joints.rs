//! One joint in the solver.
//!
//! A joint's rows are rebuilt after every sub-step, and made orthogonal to each other in the metric of the bodies' mass
//! (Gram and Schmidt). One sweep over them then solves the whole joint exactly, with any one limit, however long the
//! lever or small the body.

use std::f32::consts::PI;

use glam::{Vec3, Vec3A};
use kerf_geometry::{Pose, rotation_from_vector};

use super::joint_rows::{Row, rows};
use super::state::{Pass, Softness, State, Timing};
use crate::body::Body;
use crate::joint::{Joint, JointKind, MAX_ROWS};
use crate::slots::Slots;
use crate::tolerance::{GRIP_FREQUENCY, GRIP_LEAST_REACH, GRIP_REACH, GRIP_SPIN_DAMPING, HOLD_REACH};

/// One end of a joint at the start of the step.
#[derive(Clone, Copy)]
struct End {
    pose: Pose,
    root_inverse_moments: Vec3,
}

impl End {
    fn new(index: Option<u32>, bodies: &Slots<Body>) -> Self {
        let body = index.map(|index| &bodies[index]);
        Self {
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
pub struct Orthogonal {
    pub row: Row,
    /// How much of each earlier orthogonal row was taken out.
    shares: [f32; MAX_ROWS],
    mass: f32,
    pub impulse: f32,
}

pub struct JointConstraint<'a> {
    joint: &'a mut Joint,
    /// The body and the base, as places in the linkage's list of states.
    pub ends: [usize; 2],
    body: End,
    base: End,
    reach: f32,
    rows: [Orthogonal; MAX_ROWS],
    len: usize,
}

impl<'a> JointConstraint<'a> {
    pub fn new(joint: &'a mut Joint, ends: [usize; 2], bodies: &Slots<Body>) -> Self {
        let (body, base) = (End::new(Some(joint.body), bodies), End::new(joint.base, bodies));
        let reach = match joint.kind {
            JointKind::Hold { .. } => HOLD_REACH,
            _ => (GRIP_REACH * bodies[joint.body].shape.radius).max(GRIP_LEAST_REACH),
        };
        Self { joint, ends, body, base, reach, rows: Default::default(), len: 0 }
    }

    /// Whether it has rows that must hold exactly. A rope has only a limit, and a hand is a spring.
    pub fn is_rigid(&self) -> bool {
        !matches!(self.joint.kind, JointKind::Rope { .. }) && !self.joint.kind.is_hand()
    }

    /// The rows that are no limit.
    pub fn equalities(&mut self) -> &mut [Orthogonal] {
        let count = self.rows[..self.len].partition_point(|row| !row.row.is_limit);
        &mut self.rows[..count]
    }

    pub fn warm_start(&self, states: &mut [State], timing: &Timing) {
        if self.joint.kind == JointKind::Grip {
            let spin = &mut states[self.ends[0]].spin;
            *spin = (spin.truncate() / (1.0 + GRIP_SPIN_DAMPING * timing.substep)).extend(spin.w);
        }
        self.rows[..self.len].iter().for_each(|row| row.row.apply(row.impulse, self.ends, states));
    }

    /// Makes the rows for where the bodies are now.
    pub fn rebuild(&mut self, states: &[State]) {
        self.save_impulses();
        let [body, base] = self.ends.map(|end| &states[end]);
        let coupling = |a: &Row, b: &Row| {
            (body.velocity.w + base.velocity.w) * a.linear.dot(b.linear)
                + body.spin.w * a.on_body.dot(b.on_body)
                + base.spin.w * a.on_base.dot(b.on_base)
        };
        let frequency = if let JointKind::Hold { frequency } = self.joint.kind { frequency } else { GRIP_FREQUENCY };
        let reach = self.reach + body.velocity.truncate().length() / (PI * frequency);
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
        self.joint.pull = self.rows[..self.len].iter().map(|row| row.row.linear * row.impulse).sum::<Vec3A>().length();
        for index in (0..self.len).rev() {
            let later = self.rows[..self.len].iter().zip(self.joint.impulses).skip(index + 1);
            let borrowed: f32 = later.map(|(row, impulse)| row.shares[index] * impulse).sum();
            self.joint.impulses[index] = self.rows[index].impulse - borrowed;
        }
    }

    /// One sweep over the limits, and over the other rows too unless the linkage's tree solves those.
    pub fn solve(&mut self, states: &mut [State], pass: Pass, only_limits: bool, timing: &Timing) {
        let softness = match (&self.joint.kind, pass) {
            (JointKind::Grip, Pass::Push) => timing.grip,
            (&JointKind::Hold { frequency }, Pass::Push) => Softness::new(frequency, 1.0, timing.substep),
            // A hand is a real spring, whose energy is not to be taken back.
            (JointKind::Grip | JointKind::Hold { .. }, _) => return,
            _ => timing.joint_in(pass),
        };
        let guide = if let JointKind::Guide(guide) = &self.joint.kind { Some(guide) } else { None };
        let (rows, friction) = self.rows[..self.len].split_at_mut(self.len - usize::from(guide.is_some()));
        for Orthogonal { row, mass, impulse, .. } in rows.iter_mut().filter(|row| row.row.is_limit || !only_limits) {
            let is_slack = row.is_limit && row.error > 0.0;
            let Softness { bias_rate, mass_scale, impulse_scale } =
                if is_slack { Softness { bias_rate: 1.0 / timing.substep, ..Softness::RIGID } } else { softness };
            let speed = row.speed(self.ends, states) + bias_rate * row.error;
            let wanted = *impulse * (1.0 - impulse_scale) - *mass * mass_scale * speed;
            let allowed = if row.is_limit { wanted.max(0.0) } else { wanted };
            row.apply(allowed - std::mem::replace(impulse, allowed), self.ends, states);
        }
        if let (Some(guide), [Orthogonal { row, mass, impulse, .. }]) = (guide, friction) {
            let load: f32 = rows.iter().filter(|stop| stop.row.is_limit).map(|stop| stop.impulse).sum();
            let most = guide.friction * load + guide.drag * timing.substep;
            let allowed = (*impulse - *mass * row.speed(self.ends, states)).min(most).max(-most);
            row.apply(allowed - std::mem::replace(impulse, allowed), self.ends, states);
        }
    }
}

impl Row {
    pub fn speed(&self, [body, base]: [usize; 2], states: &[State]) -> f32 {
        let (body, base) = (&states[body], &states[base]);
        self.linear.dot(Vec3A::from_vec4(body.velocity - base.velocity)) + self.on_body.dot(Vec3A::from_vec4(body.spin))
            - self.on_base.dot(Vec3A::from_vec4(base.spin))
    }

    pub fn apply(&self, impulse: f32, [body, base]: [usize; 2], states: &mut [State]) {
        states[body].push(self.linear * impulse, self.on_body * impulse);
        states[base].push(self.linear * -impulse, self.on_base * -impulse);
    }
}
