//! Fills the batches from their manifolds, and writes the results back, across threads.

use kerf_lanes::{Lanes, in_shares, prefetch};

use super::batch::{Batch, Constraint};
use super::mirror::Mirror;
use super::ordering::Lineup;
use super::schedule::share_of_color;
use crate::body::Body;
use crate::slots::Slots;

type Task<'t, 'a, 'b, L> = (&'t mut [Batch<L>], &'t mut [&'a mut [Constraint<'b>]]);

/// Batches, in order of colour, and the constraints that they are of.
pub struct Transfer<'a, 'b, L> {
    pub batches: &'a mut [Batch<L>],
    colors: Vec<Lineup<'a, 'b>>,
    workers: usize,
}

impl<'a, 'b, L: Lanes> Transfer<'a, 'b, L> {
    pub fn new(storage: &'a mut Vec<Batch<L>>, colors: Vec<Lineup<'a, 'b>>, workers: usize) -> Self {
        let count = colors.iter().map(Vec::len).sum();
        if storage.capacity() < count {
            // Freed first, since growing would hold the old batches beside a copy that nothing reads.
            *storage = Vec::new();
            storage.reserve_exact(2 * count);
        }
        storage.resize_with(storage.len().max(count), Batch::empty);
        Self { batches: &mut storage[..count], colors, workers }
    }

    pub fn color_sizes(&self) -> Vec<usize> {
        self.colors.iter().map(Vec::len).collect()
    }

    pub fn prepare(&mut self, mirror: &Mirror, seats: &[u32], substep: f32) {
        self.for_each::<()>(|batch, constraints, _| {
            L::enable(
                #[inline(always)]
                || batch.prepare(constraints, mirror, seats, substep),
            );
        });
    }

    /// Returns the pairs that may be pressed through each other.
    pub fn store(&mut self, bodies: &Slots<Body>) -> Vec<[u32; 2]> {
        self.for_each(|batch, constraints, pressed| {
            let deep = L::enable(
                #[inline(always)]
                || batch.store(constraints),
            );
            for (lane, constraint) in constraints.iter().enumerate().filter(|_| deep | batch.on_mesh != 0) {
                if deep >> lane & 1 == 1 || (batch.on_mesh >> lane & 1 == 1 && is_pressed_on_mesh(constraint, bodies)) {
                    pressed.push(constraint.bodies);
                }
            }
        })
    }

    /// A batch goes to the thread that solves it. Returns what `work` has listed, in no order.
    fn for_each<T: Send>(&mut self, work: impl Fn(&mut Batch<L>, &mut [Constraint], &mut Vec<T>) + Sync) -> Vec<T> {
        let (mut tasks, mut batches) = (Vec::with_capacity(self.workers * self.colors.len()), &mut *self.batches);
        for color in &mut self.colors {
            let (size, mut rest) = (color.len(), &mut color[..]);
            for worker in 0..self.workers {
                let length = share_of_color::<L>(size, worker, self.workers);
                tasks.extend(batches.split_off_mut(..length).zip(rest.split_off_mut(..length)).map(|it| (worker, it)));
            }
        }
        tasks.sort_by_key(|&(worker, _)| worker);
        let run = |(_, (batches, lanes)): (usize, Task<L>)| {
            let mut listed = Vec::new();
            for (number, batch) in batches.iter_mut().enumerate() {
                lanes.get(number + 1).inspect(|next| prefetch_manifolds(next));
                work(batch, lanes[number], &mut listed);
            }
            listed
        };
        match self.workers {
            1 => tasks.into_iter().flat_map(run).collect(),
            _ => in_shares(tasks, run).into_iter().flatten().collect(),
        }
    }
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
