//! Stretch and shear in each triangle, by XPBD with one iteration in each small step (Macklin et al. 2019).
//!
//! U and V are what a unit of warp and of weft have become. The constraints are |U| − 1, |V| − 1 and U·V. With A the
//! inverse mass that a constraint meets and α its compliance over the sub-step squared, a correction is −C / (α + A).
//!
//! One iteration leaves a loaded sheet too soft, because each constraint is partly undone by those that follow it, and
//! because two triangles share each thread. A correction of −C / (β + A / 2) acts as a compliance of β + A² / 4β, so the
//! threads use the β that makes this α. There is one while α ≥ A, which [`substep_rate`] sees to.

use glam::Vec4;
use kerf_lanes::{Lanes, MAX_WIDTH, Vectors};

use crate::batches::{Batch, Column, load_vectors, sort, store_vectors};
use crate::mesh::{Mesh, Sheet};
use crate::tuning::{BUCKLING, CREEP, CREEP_TIME, SHEAR_LOCK, YIELD};

/// Columns: the weights of the second and third corners in U, those in V, two compliances, and the strain of yield.
const WARP: usize = 0;
const WEFT: usize = 2;
const STRETCH: usize = 4;
const SHEAR: usize = 5;
const LIMIT: usize = 6;

pub type PanelBatch = Batch<3, 7>;

/// Every triangle, by block.
pub struct Panels(pub Vec<Vec<PanelBatch>>);

/// What a batch keeps during a pass, for its warp and its weft.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct PanelState([Thread; 2]);

#[derive(Clone, Default)]
struct Thread {
    /// U or V before anything has moved.
    start: [Column; 3],
    /// What a unit of it has crept to.
    length: Column,
    /// The correction for a unit of error when it is stretched, and when it is shortened.
    gains: [Column; 2],
    /// α, or A if that is more.
    compliance: Column,
    /// The correction at which it yields, and that of the latest sub-step.
    most: Column,
    latest: Column,
}

impl PanelState {
    /// Of a lane's warp and weft beyond their creep, from the force that they bore last.
    pub fn strains(&self, lane: usize) -> [f32; 2] {
        let [warp, weft] = &self.0;
        [warp.latest[lane] * warp.compliance[lane], weft.latest[lane] * weft.compliance[lane]]
    }
}

/// Sub-steps in a second that give a sheet its stiffness.
pub fn substep_rate(sheet: &Sheet) -> f32 {
    // Vertices differ in mass, which makes a thread's two ends an eighth easier to move than two mean ones.
    (1.125 * (1.0 + CREEP) * sheet.fabric.stretch_stiffness / sheet.fabric.mass_per_area).sqrt() / sheet.cell
}

/// Gives each triangle the mean of the strains round its corners. Of two triangles on one thread, the one that is solved
/// first pulls for both.
pub fn share_strains(mesh: &Mesh, strains: &mut [[f32; 2]]) {
    let mut sums = vec![Vec4::ZERO; mesh.positions.len()];
    for (triangle, &[warp, weft]) in mesh.triangles.iter().zip(&*strains) {
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += Vec4::new(warp, weft, 0.0, 1.0));
    }
    for (triangle, strain) in mesh.triangles.iter().zip(strains) {
        let sum: Vec4 = triangle.iter().map(|&vertex| sums[vertex as usize]).sum();
        *strain = [sum.x / sum.w, sum.y / sum.w];
    }
}

/// Lets the threads creep for `span` seconds under these strains, and adds the creep to each.
pub fn creep(mesh: &mut Mesh, strains: &mut [[f32; 2]], span: f32) {
    let share = -libm::expm1f(-span / CREEP_TIME);
    for (creep, strain) in mesh.creeps.as_flattened_mut().iter_mut().zip(strains.as_flattened_mut()) {
        let wanted = CREEP * strain.max(0.0);
        *strain += *creep;
        *creep += share * (wanted - *creep);
        // Or it would decay into subnormal numbers, which are slow.
        *creep = if *creep < f32::EPSILON { 0.0 } else { *creep };
    }
}

impl Panels {
    pub fn new(mesh: &Mesh, inverse_masses: &[f32]) -> Self {
        let panel = |&triangle: &[u32; 3]| {
            let ([a, b, c], [warp, weft]) = (mesh.rest_corners(triangle), mesh.threads(triangle));
            let [first, second] = [b - a, c - a].map(|side| glam::Vec2::new(side.dot(warp), side.dot(weft)));
            let (twice_area, fabric) = (first.perp_dot(second), &mesh.sheet_of(triangle[0]).fabric);
            let [u1, u2, v1, v2] = [second.y, -first.y, -second.x, first.x].map(|weight| weight / twice_area);
            let compliance = |stiffness: f32| 2.0 / (stiffness * twice_area.abs());
            let [stretch, shear] = [(1.0 + CREEP) * fabric.stretch_stiffness, fabric.shear_stiffness].map(compliance);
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

/// The three corners' weights in U or V.
#[inline(always)]
fn weights_of<L: Lanes>(batch: &PanelBatch, first: usize, thread: usize) -> [L; 3] {
    let (second, third): (L, L) = (batch.column(thread, first), batch.column(thread + 1, first));
    [-(second + third), second, third]
}

/// Measures the threads at `positions`, which hold inverse masses too. The sub-steps add only displacements, which are
/// small enough to be precise. `rate` is sub-steps in a second.
#[inline(always)]
pub fn begin<L: Lanes>(batches: &[PanelBatch], positions: &[Vec4], creeps: &[[f32; 2]], rate: f32) -> Vec<PanelState> {
    let mut states = vec![PanelState::default(); batches.len()];
    for (batch, PanelState(threads)) in batches.iter().zip(&mut states) {
        for (lane, &triangle) in batch.sources.iter().enumerate() {
            let [warp, weft] = creeps[triangle as usize];
            (threads[0].length[lane], threads[1].length[lane]) = (1.0 + warp, 1.0 + weft);
        }
        for first in (0..MAX_WIDTH).step_by(L::WIDTH) {
            let ((a, wa), (b, wb)) = (batch.gather::<L>(0, first, positions), batch.gather(1, first, positions));
            let (c, wc) = batch.gather(2, first, positions);
            let starts = threads_of(batch, first, [a, b, c]);
            let compliance = batch.column::<L>(STRETCH, first) * L::splat(rate * rate) + L::splat(TINY);
            for (index, column) in [WARP, WEFT].into_iter().enumerate() {
                let (thread, inverse_mass) =
                    (&mut threads[index], Gradient::new(weights_of(batch, first, column), [wa, wb, wc]).inverse_mass);
                store_vectors(starts[index], &mut thread.start, first);
                gain(compliance, inverse_mass).store(&mut thread.gains[0][first..]);
                gain(compliance * L::splat(BUCKLING), inverse_mass).store(&mut thread.gains[1][first..]);
                compliance.greater(inverse_mass).store(&mut thread.compliance[first..]);
                (batch.column::<L>(LIMIT, first) / compliance.greater(inverse_mass)).store(&mut thread.most[first..]);
            }
        }
    }
    states
}

/// 1 / (β + A / 2).
#[inline(always)]
fn gain<L: Lanes>(compliance: L, inverse_mass: L) -> L {
    let (one, compliance) = (L::splat(1.0), compliance.greater(inverse_mass));
    let share = inverse_mass / compliance;
    L::splat(2.0) / (compliance * (one + share + (one - share * share).sqrt()))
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

impl Thread {
    /// The correction for its being `now`.
    #[inline(always)]
    fn pull<L: Lanes>(&mut self, now: Vectors<L>, first: usize) -> Vectors<L> {
        let length = now.dot(now).sqrt();
        let error = length - L::load(&self.length[first..]);
        let gain =
            L::select(error.below(L::zero()), L::load(&self.gains[1][first..]), L::load(&self.gains[0][first..]));
        let correction = (error * gain).lesser(L::load(&self.most[first..]));
        correction.store(&mut self.latest[first..]);
        now * (-correction / (length + L::splat(TINY)))
    }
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
            let (u, v) = (u + load_vectors(&state.0[0].start, first), v + load_vectors(&state.0[1].start, first));
            let weft_weights = weights_of(batch, first, WEFT);
            let warp = Gradient::new(weights_of(batch, first, WARP), [wa, wb, wc]);
            let weft = Gradient::new(weft_weights, [wa, wb, wc]);
            let coupling = dot(warp.moves, weft_weights);
            let (stretch, limit): (L, L) = (batch.column::<L>(STRETCH, first) * scale, batch.column(LIMIT, first));

            let along_warp = state.0[0].pull(u, first);
            let (u, v) = (u + along_warp * warp.inverse_mass, v + along_warp * coupling);
            let along_weft = state.0[1].pull(v, first);
            let (u, v) = (u + along_weft * coupling, v + along_weft * weft.inverse_mass);

            let skew = u.dot(v);
            let inverse_mass = warp.inverse_mass * v.dot(v) + weft.inverse_mass * u.dot(u) + two * coupling * skew;
            let inverse_mass = inverse_mass.greater(L::splat(TINY));
            let soft = L::splat(1.0) / (batch.column::<L>(SHEAR, first) * scale + inverse_mass);
            let (hard, left) = (L::splat(1.0) / (stretch + inverse_mass), skew - skew * inverse_mass * soft);
            let jammed = left - left.greater(L::splat(-SHEAR_LOCK)).lesser(L::splat(SHEAR_LOCK));
            let shear = -(skew * soft + jammed.greater(-limit).lesser(limit) * hard);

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
