//! Fills the batches from their manifolds, and writes the results back, across threads.

use kerf_lanes::{Lanes, prefetch};
use rayon::prelude::*;

use super::batch::{Batch, Constraint};
use super::mirror::Mirror;
use crate::body::Body;
use crate::slots::Slots;

/// Manifolds in one task of preparing or storing.
const MANIFOLDS_PER_TASK: usize = 256;

pub fn prepare<'a, L: Lanes>(
    storage: &'a mut Vec<Batch<L>>,
    lanes: &[&mut [Constraint]],
    mirror: &Mirror,
    substep: f32,
) -> &'a mut [Batch<L>] {
    if storage.len() < lanes.len() {
        storage.resize_with(lanes.len(), Batch::empty);
    }
    let batches = &mut storage[..lanes.len()];
    let length = MANIFOLDS_PER_TASK / L::WIDTH;
    batches.par_chunks_mut(length).zip(lanes.par_chunks(length)).for_each(|(batches, lanes)| {
        for (number, batch) in batches.iter_mut().enumerate() {
            lanes.get(number + 1).inspect(|next| prefetch_manifolds(next));
            L::enable(
                #[inline(always)]
                || batch.prepare(lanes[number], mirror, substep),
            );
        }
    });
    batches
}

/// Returns the pairs that may be pressed through each other.
pub fn store<L: Lanes>(batches: &[Batch<L>], lanes: &mut [&mut [Constraint]], bodies: &Slots<Body>) -> Vec<[u32; 2]> {
    let store = |(batches, lanes): (&[Batch<L>], &mut [&mut [Constraint]])| {
        let mut pressed = Vec::new();
        for (number, batch) in batches.iter().enumerate() {
            lanes.get(number + 1).inspect(|next| prefetch_manifolds(next));
            let deep = L::enable(
                #[inline(always)]
                || batch.store(lanes[number]),
            );
            for (lane, constraint) in lanes[number].iter().enumerate().filter(|_| deep | batch.on_mesh != 0) {
                if deep >> lane & 1 == 1 || (batch.on_mesh >> lane & 1 == 1 && is_pressed_on_mesh(constraint, bodies)) {
                    pressed.push(constraint.bodies);
                }
            }
        }
        pressed
    };
    let length = MANIFOLDS_PER_TASK / L::WIDTH;
    batches.par_chunks(length).zip(lanes.par_chunks_mut(length)).map(store).collect::<Vec<_>>().concat()
}

fn prefetch_manifolds(constraints: &[Constraint]) {
    constraints.iter().for_each(|constraint| prefetch(&*constraint.manifold));
}

/// An immovable mesh has no inside to push a body back out of, so all that touches one counts as pressed.
fn is_pressed_on_mesh(constraint: &Constraint, bodies: &Slots<Body>) -> bool {
    let [first, second] = constraint.bodies.map(|end| &bodies[end]);
    let depth = first.shape.guarded_depth().min(second.shape.guarded_depth());
    !first.is_dynamic() || constraint.manifold.points().iter().any(|point| point.separation < -depth)
}
