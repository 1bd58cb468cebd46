//! Stretch and shear in each triangle, by XPBD with one iteration in each small step (Macklin et al. 2019).
//!
//! U and V are what a unit of warp and of weft have become. The constraints are |U| − 1, |V| − 1 and U·V. With A the
//! inverse mass that a constraint meets and α its compliance over the sub-step squared, a correction is −C / (α + A).
//!
//! One iteration leaves a loaded sheet softer than α by A / 2, because each constraint is partly undone by those that
//! follow it. So the threads use α + A / 2, which gives the true stiffness while α ≥ A / 2. [`substep_rate`] sees to that.

use glam::Vec4;
use kerf_lanes::{Lanes, MAX_WIDTH, Vectors};

use crate::batches::{Batch, Column, load_vectors, sort, store_vectors};
use crate::mesh::{Mesh, Sheet};
use crate::tuning::{BUCKLING, SHEAR_LOCK, YIELD};

/// Columns: the weights of the second and third corners in U, those in V, two compliances, and the strain of yield.
const WARP: usize = 0;
const WEFT: usize = 2;
const STRETCH: usize = 4;
const SHEAR: usize = 5;
const LIMIT: usize = 6;

pub type PanelBatch = Batch<3, 7>;

/// Every triangle, by block.
pub struct Panels(pub Vec<Vec<PanelBatch>>);

/// What a batch keeps during a pass.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct PanelState {
    /// U and V before anything has moved.
    threads: [Column; 6],
    /// Of warp and weft in the latest sub-step, from the force that they bore.
    pub strains: [Column; 2],
}

/// Sub-steps in a second that give a sheet its stiffness.
pub fn substep_rate(sheet: &Sheet) -> f32 {
    (sheet.fabric.stretch_stiffness / (2.0 * sheet.fabric.mass_per_area)).sqrt() / sheet.cell
}

impl Panels {
    pub fn new(mesh: &Mesh, inverse_masses: &[f32]) -> Self {
        let panel = |&triangle: &[u32; 3]| {
            let ([a, b, c], [warp, weft]) = (mesh.rest_corners(triangle), mesh.threads(triangle));
            let [first, second] = [b - a, c - a].map(|side| glam::Vec2::new(side.dot(warp), side.dot(weft)));
            let (twice_area, fabric) = (first.perp_dot(second), &mesh.sheet_of(triangle[0]).fabric);
            let [u1, u2, v1, v2] = [second.y, -first.y, -second.x, first.x].map(|weight| weight / twice_area);
            let compliance = |stiffness: f32| 2.0 / (stiffness * twice_area.abs());
            let [stretch, shear] = [fabric.stretch_stiffness, fabric.shear_stiffness].map(compliance);
            let numbers =
                [u1, u2, v1, v2, stretch, shear, fabric.tear_strain.map_or(f32::MAX, |strain| YIELD * strain)];
            (triangle, if numbers.iter().all(|number| number.is_finite()) { numbers } else { [0.0; 7] })
        };
        Self(sort(inverse_masses.len(), mesh.triangles.iter().map(panel)))
    }
}

#[inline(always)]
fn threads_of<L: Lanes>(batch: &PanelBatch, first: usize, [a, b, c]: [Vectors<L>; 3]) -> [Vectors<L>; 2] {
    let (side, other) = (b - a, c - a);
    [
        side * batch.column(WARP, first) + other * batch.column(WARP + 1, first),
        side * batch.column(WEFT, first) + other * batch.column(WEFT + 1, first),
    ]
}

/// Measures the threads at `positions`. The sub-steps add only displacements, which are small enough to be precise.
#[inline(always)]
pub fn begin<L: Lanes>(batches: &[PanelBatch], positions: &[Vec4]) -> Vec<PanelState> {
    let mut states = vec![PanelState::default(); batches.len()];
    for (batch, state) in batches.iter().zip(&mut states) {
        for first in (0..MAX_WIDTH).step_by(L::WIDTH) {
            let (a, b) = (batch.gather::<L>(0, first, positions).0, batch.gather(1, first, positions).0);
            let [warp, weft] = threads_of(batch, first, [a, b, batch.gather(2, first, positions).0]);
            store_vectors(warp, &mut state.threads[..3], first);
            store_vectors(weft, &mut state.threads[3..], first);
        }
    }
    states
}

/// What stretches a thread by a unit: the three corners' weights, and the inverse mass that they meet.
#[derive(Clone, Copy)]
struct Gradient<L> {
    /// Each weight times its corner's inverse mass.
    moves: [L; 3],
    inverse_mass: L,
}

impl<L: Lanes> Gradient<L> {
    #[inline(always)]
    fn new(weights: [L; 3], inverse_masses: [L; 3]) -> Self {
        let moves = [weights[0] * inverse_masses[0], weights[1] * inverse_masses[1], weights[2] * inverse_masses[2]];
        Self { moves, inverse_mass: dot(moves, weights) }
    }
}

#[inline(always)]
fn dot<L: Lanes>(a: [L; 3], b: [L; 3]) -> L {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// What keeps a divisor from being zero.
const TINY: f32 = 1e-18;

/// The correction of one set of threads, and their strain.
#[inline(always)]
fn pull<L: Lanes>(thread: Vectors<L>, inverse_mass: L, compliance: L, limit: L) -> (Vectors<L>, L) {
    let (half, length) = (inverse_mass * L::splat(0.5), thread.dot(thread).sqrt());
    let error = length - L::splat(1.0);
    let compliance = L::select(error.below(L::zero()), compliance * L::splat(BUCKLING), compliance);
    let compliance = compliance.greater(half) + L::splat(TINY);
    let strain = (error * compliance / (compliance + half)).lesser(limit);
    (thread * (-strain / (compliance * length + L::splat(TINY))), strain)
}

/// One sub-step. `shifts` holds each vertex's displacement and inverse mass, and `rate` is sub-steps in a second.
#[inline(always)]
pub fn solve<L: Lanes>(batches: &[PanelBatch], states: &mut [PanelState], shifts: &mut [Vec4], rate: f32) {
    let (scale, two) = (L::splat(rate * rate), L::splat(2.0));
    for (batch, state) in batches.iter().zip(states) {
        for first in (0..batch.count).step_by(L::WIDTH) {
            let ((a, wa), (b, wb)) = (batch.gather::<L>(0, first, shifts), batch.gather(1, first, shifts));
            let (c, wc) = batch.gather(2, first, shifts);
            let [u, v] = threads_of(batch, first, [a, b, c]);
            let (u, v) = (u + load_vectors(&state.threads[..3], first), v + load_vectors(&state.threads[3..], first));
            let [u1, u2]: [L; 2] = [batch.column(WARP, first), batch.column(WARP + 1, first)];
            let [v1, v2]: [L; 2] = [batch.column(WEFT, first), batch.column(WEFT + 1, first)];
            let weft_weights = [-(v1 + v2), v1, v2];
            let warp = Gradient::new([-(u1 + u2), u1, u2], [wa, wb, wc]);
            let weft = Gradient::new(weft_weights, [wa, wb, wc]);
            let coupling = dot(warp.moves, weft_weights);
            let (stretch, limit) = (batch.column::<L>(STRETCH, first) * scale, batch.column(LIMIT, first));

            let (along_warp, warp_strain) = pull(u, warp.inverse_mass, stretch, limit);
            let (u, v) = (u + along_warp * warp.inverse_mass, v + along_warp * coupling);
            let (along_weft, weft_strain) = pull(v, weft.inverse_mass, stretch, limit);
            let (u, v) = (u + along_weft * coupling, v + along_weft * weft.inverse_mass);
            warp_strain.store(&mut state.strains[0][first..]);
            weft_strain.store(&mut state.strains[1][first..]);

            let skew = u.dot(v);
            let inverse_mass = warp.inverse_mass * v.dot(v) + weft.inverse_mass * u.dot(u) + two * coupling * skew;
            let inverse_mass = inverse_mass.greater(L::splat(TINY));
            let soft = -skew / (batch.column::<L>(SHEAR, first) * scale + inverse_mass);
            let left = skew + soft * inverse_mass;
            let jammed = left - left.greater(L::splat(-SHEAR_LOCK)).lesser(L::splat(SHEAR_LOCK));
            let shear = soft - jammed.greater(-limit).lesser(limit) / (stretch + inverse_mass);

            let (along_warp, along_weft) = (along_warp + v * shear, along_weft + u * shear);
            let a = a + along_warp * warp.moves[0] + along_weft * weft.moves[0];
            let b = b + along_warp * warp.moves[1] + along_weft * weft.moves[1];
            let c = c + along_warp * warp.moves[2] + along_weft * weft.moves[2];
            batch.scatter(0, first, a.join(wa), shifts);
            batch.scatter(1, first, b.join(wb), shifts);
            batch.scatter(2, first, c.join(wc), shifts);
        }
    }
}
