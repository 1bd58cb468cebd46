//! Solves a tree of joints exactly, in time linear in its size, so that no ratio of masses stretches a chain or bends a
//! weld. It is the factorisation of Baraff's "Linear-Time Dynamics using Lagrange Multipliers", in terms of impulses.
//!
//! Joints are taken from the leaves inwards. Each body has a *mobility*: the velocity that an impulse gives it, with all
//! the joints taken so far holding. Taking a joint lowers the mobility of its inner body. Going inwards then finds each
//! joint's impulse as if the later ones were not there, and going back outwards corrects it for theirs.
//!
//! A light link that carries a heavy load keeps a tiny share of its mobility, so this is done in `f64`.

use std::array::from_fn;

use super::joint_rows::Row;
use super::joints::JointConstraint;
use super::state::{Softness, State};

/// Linear, then angular in the units of [`State::spin`].
type Spatial = [f64; 6];
/// One for the body and one for the base.
type Both = [Spatial; 2];

const EQUALITIES: usize = 6;

fn dot(a: &Spatial, b: &Spatial) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn dot_both(a: &Both, b: &Both) -> f64 {
    dot(&a[0], &b[0]) + dot(&a[1], &b[1])
}

fn add_scaled(sum: &mut Spatial, part: &Spatial, factor: f64) {
    sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part * factor);
}

fn spatial(linear: [f32; 3], angular: [f32; 3]) -> Spatial {
    from_fn(|index| f64::from(if index < 3 { linear[index] } else { angular[index - 3] }))
}

fn own_mobility(state: &State) -> Spatial {
    spatial([state.velocity.w; 3], [state.spin.w; 3])
}

/// A row, made orthogonal to the earlier rows of its joint in the metric of the mobilities.
#[derive(Clone, Copy, Default)]
struct Factor {
    direction: Both,
    /// The velocities that a unit impulse along it gives.
    response: Both,
    mass: f64,
    error: f64,
    /// How much of each earlier factor was taken out.
    shares: [f64; EQUALITIES],
    impulse: f64,
}

/// The joints that its methods are given are in order from the leaves inwards.
#[derive(Default)]
pub struct Tree {
    factors: Vec<[Factor; EQUALITIES]>,
    /// By body: the mobility, and then the velocity or the sum of impulses.
    mobilities: Vec<[Spatial; 6]>,
    scratch: Vec<Spatial>,
}

impl Tree {
    pub fn factorize(&mut self, joints: &mut [JointConstraint], states: &[State]) {
        self.mobilities.clear();
        let diagonal =
            |entries: Spatial| from_fn(|row| from_fn(|column| if row == column { entries[row] } else { 0.0 }));
        self.mobilities.extend(states.iter().map(|state| diagonal(own_mobility(state))));
        self.factors.resize(joints.len(), Default::default());

        for (joint, factors) in joints.iter_mut().zip(&mut self.factors) {
            let (ends, rows) = (joint.ends, joint.equalities());
            for (index, Row { linear, on_body, on_base, error, .. }) in rows.iter().map(|row| row.row).enumerate() {
                let direction = [spatial(linear.into(), on_body.into()), spatial((-linear).into(), (-on_base).into())];
                let mut factor = Factor { direction, error: error.into(), ..Factor::default() };
                for (earlier, share) in factors[..index].iter().zip(&mut factor.shares) {
                    *share = dot_both(&factor.direction, &earlier.response) * earlier.mass;
                    (0..2).for_each(|end| add_scaled(&mut factor.direction[end], &earlier.direction[end], -*share));
                    factor.error -= earlier.error * *share;
                }
                factor.response =
                    from_fn(|end| self.mobilities[ends[end]].map(|row| dot(&row, &factor.direction[end])));
                let inverse_mass = dot_both(&factor.direction, &factor.response);
                factor.mass = if inverse_mass > 0.0 { 1.0 / inverse_mass } else { 0.0 };
                factors[index] = factor;
            }
            // The outer body is not met again, so lowering its mobility too does no harm.
            for factor in &factors[..rows.len()] {
                for (end, response) in ends.into_iter().zip(&factor.response) {
                    let rows = self.mobilities[end].iter_mut().zip(response);
                    rows.for_each(|(row, entry)| add_scaled(row, response, -entry * factor.mass));
                }
            }
        }
    }

    pub fn solve(&mut self, joints: &mut [JointConstraint], states: &mut [State], softness: Softness) {
        let velocities = &mut self.scratch;
        velocities.clear();
        velocities
            .extend(states.iter().map(|state| spatial(state.velocity.truncate().into(), state.spin.truncate().into())));
        for (joint, factors) in joints.iter_mut().zip(&mut self.factors) {
            let ends = joint.ends;
            for factor in &mut factors[..joint.equalities().len()] {
                let speed = dot_both(&factor.direction, &ends.map(|end| velocities[end]));
                factor.impulse = -factor.mass * (speed + f64::from(softness.bias_rate) * factor.error);
                (0..2).for_each(|end| add_scaled(&mut velocities[ends[end]], &factor.response[end], factor.impulse));
            }
        }

        let later = &mut self.scratch;
        later.fill([0.0; 6]);
        for (joint, factors) in joints.iter_mut().zip(&mut self.factors).rev() {
            let (ends, rows) = (joint.ends, joint.equalities());
            let from_later = ends.map(|end| later[end]);
            let mut borrowed = [0.0; EQUALITIES];
            for (index, (factor, row)) in factors.iter().zip(rows).enumerate().rev() {
                let impulse = factor.impulse - factor.mass * dot_both(&factor.response, &from_later);
                (0..2).for_each(|end| add_scaled(&mut later[ends[end]], &factor.direction[end], impulse));

                let along_row = impulse - borrowed[index];
                add_scaled(&mut borrowed, &factor.shares, along_row);
                let change = softness.mass_scale * along_row as f32 - softness.impulse_scale * row.impulse;
                row.impulse += change;
                row.row.apply(change, ends, states);
            }
        }
    }
}
