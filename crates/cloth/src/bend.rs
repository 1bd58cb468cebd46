//! Bending across each inner edge.
//!
//! A cloth hardly stretches, so a hinge's angle is a fixed weighted sum of its four vertices (Bergou et al. 2006). That
//! sum is a vector. Its length is held to what it was at rest, so a curved mesh keeps its curves, but may pop inside out.
//!
//! Bending is far softer than stretching. It is applied as an implicit impulse once in several sub-steps.

use glam::Vec4;
use kerf_lanes::{Lanes, MAX_WIDTH, Vectors};

use crate::batches::{Batch, Column, load_vectors, sort, store_vectors};
use crate::mesh::Mesh;
use crate::tuning::{FLAT, WRINKLE_DAMPING};

/// Columns: the weights of the corners after the first, the stiffness in N·m, and the angle at rest.
const WEIGHTS: usize = 0;
const STIFFNESS: usize = 3;
const REST: usize = 4;

pub type HingeBatch = Batch<4, 5>;

/// Every hinge, by block.
pub struct Hinges {
    pub groups: Vec<Vec<HingeBatch>>,
    /// Impulses in a second that the stiffest cloth needs.
    pub rate: f32,
}

/// The angles of a batch before anything has moved.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct HingeState([Column; 3]);

impl Hinges {
    /// `sides` is [`Mesh::sides`].
    pub fn new(mesh: &Mesh, sides: &[[u32; 3]], inverse_masses: &[f32]) -> Self {
        let pairs = sides.windows(2).filter(|pair| pair[0][..2] == pair[1][..2] && pair[0][2] != pair[1][2]);
        let hinges = pairs.filter_map(|pair| hinge(mesh, [pair[0][0], pair[0][1], pair[0][2], pair[1][2]]));
        // A wrinkle that is a cell wide turns at about this many radians a second.
        let rate_of = |sheet: &crate::mesh::Sheet| {
            8.0 * (sheet.fabric.bend_stiffness / sheet.fabric.mass_per_area).sqrt() / (sheet.cell * sheet.cell)
        };
        Self { groups: sort(inverse_masses.len(), hinges), rate: mesh.sheets.iter().map(rate_of).fold(0.0, f32::max) }
    }
}

/// The first two vertices are the edge.
fn hinge(mesh: &Mesh, vertices: [u32; 4]) -> Option<([u32; 4], [f32; 5])> {
    let [a, b, c, d] = vertices.map(|vertex| mesh.knots[vertex as usize].rest);
    let (edge, wings) = (b - a, [c - a, d - a]);
    let feet = wings.map(|wing| wing.dot(edge) / edge.length_squared());
    let heights = [0, 1].map(|side| (wings[side] - edge * feet[side]).length());
    let weights = [-feet[0] / heights[0] - feet[1] / heights[1], 1.0 / heights[0], 1.0 / heights[1]];
    let rest = (edge * weights[0] + wings[0] * weights[1] + wings[1] * weights[2]).length();
    let stiffness = mesh.sheet_of(vertices[0]).fabric.bend_stiffness * 2.0 * edge.length() / (heights[0] + heights[1]);
    let numbers = [weights[0], weights[1], weights[2], stiffness, if rest < FLAT { 0.0 } else { rest }];
    numbers.iter().all(|number| number.is_finite()).then_some((vertices, numbers))
}

#[inline(always)]
fn angle_of<L: Lanes>(batch: &HingeBatch, first: usize, [a, b, c, d]: [Vectors<L>; 4]) -> Vectors<L> {
    (b - a) * batch.column(WEIGHTS, first)
        + (c - a) * batch.column(WEIGHTS + 1, first)
        + (d - a) * batch.column(WEIGHTS + 2, first)
}

#[inline(always)]
fn angle_at<L: Lanes>(batch: &HingeBatch, first: usize, points: &[Vec4]) -> Vectors<L> {
    let (a, b) = (batch.gather(0, first, points).0, batch.gather(1, first, points).0);
    angle_of(batch, first, [a, b, batch.gather(2, first, points).0, batch.gather(3, first, points).0])
}

#[inline(always)]
pub fn begin<L: Lanes>(batches: &[HingeBatch], positions: &[Vec4]) -> Vec<HingeState> {
    let mut states = vec![HingeState::default(); batches.len()];
    for (batch, state) in batches.iter().zip(&mut states) {
        for first in (0..MAX_WIDTH).step_by(L::WIDTH) {
            store_vectors(angle_at::<L>(batch, first, positions), &mut state.0, first);
        }
    }
    states
}

/// The impulse of `span` seconds, as a change to a sub-step of `substep` seconds that goes from `before` to `shifts`.
#[inline(always)]
pub fn solve<L: Lanes>(
    (batches, states): (&[HingeBatch], &[HingeState]),
    before: &[Vec4],
    shifts: &mut [Vec4],
    [substep, span]: [f32; 2],
) {
    let (tiny, viscosity) = (L::splat(1e-18), L::splat(WRINKLE_DAMPING * span));
    for (batch, state) in batches.iter().zip(states) {
        for first in (0..batch.count).step_by(L::WIDTH) {
            let ((a, wa), (b, wb)) = (batch.gather::<L>(0, first, shifts), batch.gather(1, first, shifts));
            let ((c, wc), (d, wd)) = (batch.gather(2, first, shifts), batch.gather(3, first, shifts));
            let earlier = angle_at(batch, first, before);
            let (turn, angle) =
                (angle_of(batch, first, [a, b, c, d]) - earlier, earlier + load_vectors(&state.0, first));
            let error = angle * (L::splat(1.0) - batch.column::<L>(REST, first) / (angle.dot(angle).sqrt() + tiny));

            let (kb, kc): (L, L) = (batch.column(WEIGHTS, first), batch.column(WEIGHTS + 1, first));
            let kd: L = batch.column(WEIGHTS + 2, first);
            let ka = -(kb + kc + kd);
            let inverse_mass = wa * ka * ka + wb * kb * kb + wc * kc * kc + wd * kd * kd;
            let spring = batch.column::<L>(STIFFNESS, first) * inverse_mass * L::splat(span * span);
            let change = error * (spring * L::splat(substep / span)) + turn * (spring + viscosity);
            let push = change * (L::splat(-1.0) / ((L::splat(1.0) + spring + viscosity) * inverse_mass).greater(tiny));
            let push = Vectors::select(L::zero().below(inverse_mass), push, Vectors::zero());
            batch.scatter(0, first, (a + push * (wa * ka)).join(wa), shifts);
            batch.scatter(1, first, (b + push * (wb * kb)).join(wb), shifts);
            batch.scatter(2, first, (c + push * (wc * kc)).join(wc), shifts);
            batch.scatter(3, first, (d + push * (wd * kd)).join(wd), shifts);
        }
    }
}
