//! The passes over a batch of contacts.
//!
//! A point's gap follows the bodies through the sub-steps to first order: `gap + n·Δx + lever·Δθ`, with the normal and
//! levers of the start of the step. That is exact for a rolling ball, and needs no rotations in the inner loop. A point
//! with a gap lets the bodies close just that gap in a sub-step.

use kerf_lanes::{Lanes, Mask, Vectors};

use super::batch::{Batch, Levers, Rolling, triangle_index};
use super::state::{Pass, State, States, Timing};
use crate::manifold::MAX_POINTS;
use crate::tolerance::{BOUNCE_SWEEPS, MANIFOLD_SWEEPS, MAX_PUSH_SPEED, SOFT_DEPTH, STIFFENING};

/// One side's velocities, in registers.
#[derive(Clone, Copy)]
struct Side<L> {
    velocity: Vectors<L>,
    inverse_mass: L,
    spin: Vectors<L>,
    mobility: L,
}

#[derive(Clone, Copy)]
struct Velocities<L> {
    first: Side<L>,
    second: Side<L>,
}

impl<L: Lanes> Velocities<L> {
    #[inline(always)]
    fn relative(&self) -> Vectors<L> {
        self.second.velocity - self.first.velocity
    }

    #[inline(always)]
    fn turning(&self, levers: &Levers<L>) -> L {
        levers.second.dot(self.second.spin) - levers.first.dot(self.first.spin)
    }

    #[inline(always)]
    fn push(&mut self, impulse: Vectors<L>) {
        self.first.velocity = self.first.velocity - impulse * self.first.inverse_mass;
        self.second.velocity = self.second.velocity + impulse * self.second.inverse_mass;
    }

    #[inline(always)]
    fn turn(&mut self, levers: &Levers<L>, impulse: L) {
        self.first.spin = self.first.spin - levers.first * (impulse * self.first.mobility);
        self.second.spin = self.second.spin + levers.second * (impulse * self.second.mobility);
    }
}

impl<L: Lanes> Batch<L> {
    /// # Safety
    /// The batch was prepared for these states, and no other thread uses its dynamic bodies or writes its others.
    #[inline(always)]
    pub unsafe fn run(&mut self, pass: Pass, states: &States, timing: &Timing) {
        if pass == Pass::Bounce && !self.bounces {
            return;
        }
        // SAFETY: by the caller's promise, here and in the blocks below.
        let mut velocities =
            unsafe { Velocities { first: self.read_side(0, states), second: self.read_side(1, states) } };
        match pass {
            Pass::WarmStart => self.warm_start(&mut velocities),
            Pass::Push => {
                for (speed, curve) in self.surface_speeds.iter_mut().zip(self.surface_curves) {
                    *speed = *speed + curve;
                }
                self.solve_normals::<true>(&mut velocities, timing);
                self.solve_friction(&mut velocities);
            }
            Pass::Relax => {
                // SAFETY: as above.
                unsafe { self.measure_gaps(states) };
                self.solve_normals::<false>(&mut velocities, timing);
                self.load = self.load + self.solve_friction(&mut velocities);
            }
            Pass::Bounce => self.bounce(&mut velocities, timing),
        }
        // SAFETY: as above.
        unsafe {
            self.write_side(0, &velocities.first, states);
            self.write_side(1, &velocities.second, states);
        }
    }

    #[inline(always)]
    unsafe fn read(&self, side: usize, states: &States, field: impl Fn(&State) -> glam::Vec4) -> (Vectors<L>, L) {
        // SAFETY: as for `run`.
        Vectors::split(L::gather(|lane| field(unsafe { states.get(self.bodies[side][lane] as usize) }).to_array()))
    }

    #[inline(always)]
    unsafe fn read_side(&self, side: usize, states: &States) -> Side<L> {
        // SAFETY: as for `run`.
        let ((velocity, inverse_mass), (spin, mobility)) =
            unsafe { (self.read(side, states, |state| state.velocity), self.read(side, states, |state| state.spin)) };
        Side { velocity, inverse_mass, spin, mobility }
    }

    #[inline(always)]
    unsafe fn write_side(&self, side: usize, values: &Side<L>, states: &States) {
        let (indices, writable) = (&self.bodies[side], self.writable[side]);
        // SAFETY: as for `run`; only dynamic bodies are written.
        let state = |lane: usize| unsafe { states.get_mut(indices[lane] as usize) };
        let (velocities, spins) = (values.velocity.join(values.inverse_mass), values.spin.join(values.mobility));
        if writable == (1 << L::WIDTH) - 1 {
            L::scatter(velocities, |lane, quad| state(lane).velocity = quad.into());
            L::scatter(spins, |lane, quad| state(lane).spin = quad.into());
        } else if writable != 0 {
            let state = |lane: usize| (writable >> lane & 1 == 1).then(|| state(lane)).into_iter();
            L::scatter(velocities, |lane, quad| state(lane).for_each(|state| state.velocity = quad.into()));
            L::scatter(spins, |lane, quad| state(lane).for_each(|state| state.spin = quad.into()));
        }
    }

    #[inline(always)]
    unsafe fn measure_gaps(&mut self, states: &States) {
        // SAFETY: as for `run`.
        let (shift, first_turn, second_turn) = unsafe {
            let shift = self.read(1, states, |state| state.shift).0 - self.read(0, states, |state| state.shift).0;
            (shift, self.read(0, states, |state| state.turn).0, self.read(1, states, |state| state.turn).0)
        };
        let opened = self.normal.dot(shift);
        for point in &mut self.points[..self.point_count] {
            let turned = point.levers.second.dot(second_turn) - point.levers.first.dot(first_turn);
            point.separation = point.start_separation + (opened + turned);
        }
    }

    #[inline(always)]
    fn warm_start(&self, velocities: &mut Velocities<L>) {
        let mut total = L::zero();
        for point in &self.points[..self.point_count] {
            velocities.turn(&point.levers, point.impulse);
            total = total + point.impulse;
        }
        velocities.push(self.normal * total);
        self.apply_sliding(velocities, self.tangent_impulses);
        if self.point_count > 1 {
            velocities.turn(&self.twist_levers, self.twist_impulse);
        }
        if self.has_rubble {
            self.apply_rolling(velocities, self.rolling.impulses);
        }
    }

    #[inline(always)]
    fn solve_normals<const PUSH: bool>(&mut self, velocities: &mut Velocities<L>, timing: &Timing) {
        match self.point_count {
            1 => self.solve_points::<PUSH, 1>(velocities, timing),
            2 => self.solve_points::<PUSH, 2>(velocities, timing),
            3 => self.solve_points::<PUSH, 3>(velocities, timing),
            _ => self.solve_points::<PUSH, MAX_POINTS>(velocities, timing),
        }
    }

    /// Solves a manifold's points together, by several sweeps over their speeds alone. The bodies are changed once.
    #[inline(always)]
    fn solve_points<const PUSH: bool, const COUNT: usize>(&mut self, velocities: &mut Velocities<L>, timing: &Timing) {
        let (zero, one) = (L::zero(), L::splat(1.0));
        let both_move = zero.below(velocities.first.mobility * velocities.second.mobility);
        let (soft, stiff) = (timing.contact, timing.immovable_contact);
        let bias_rate = L::select(both_move, L::splat(soft.bias_rate), L::splat(stiff.bias_rate));
        let mass_scale = L::select(both_move, L::splat(soft.mass_scale), L::splat(stiff.mass_scale));
        let kept_share = one - L::select(both_move, L::splat(soft.impulse_scale), L::splat(stiff.impulse_scale));

        let stiffening = L::select(both_move, L::splat(STIFFENING), one);
        let soft_overlap = self.mean_overlap(COUNT).greater(self.half_thickness * L::splat(-SOFT_DEPTH));

        let center_speed = self.normal.dot(velocities.relative());
        let (mut speeds, mut masses, mut kept, mut impulses) =
            ([zero; COUNT], [zero; COUNT], [one; COUNT], [zero; COUNT]);
        for (index, point) in self.points[..COUNT].iter().enumerate() {
            let mut bias = point.separation.greater(zero) * L::splat(1.0 / timing.substep);
            (masses[index], impulses[index]) = (point.mass, point.impulse);
            let is_open = zero.below(point.separation);
            if PUSH {
                let overlap = soft_overlap + (point.separation - soft_overlap) * stiffening - self.preload;
                bias = L::select(is_open, bias, (overlap * bias_rate).greater(L::splat(-MAX_PUSH_SPEED)));
                masses[index] = point.mass * L::select(is_open, one, mass_scale);
                kept[index] = L::select(is_open, one, kept_share);
            } else {
                // A point that has not struck yet is left to the next sub-step. Early impulses stiffen an avalanche.
                masses[index] = L::select(is_open & point.impulse.at_most(zero), zero, point.mass);
            }
            speeds[index] = center_speed + velocities.turning(&point.levers) + bias;
        }

        for _ in 0..if COUNT == 1 { 1 } else { MANIFOLD_SWEEPS } {
            for index in 0..COUNT {
                let impulse = (impulses[index] * kept[index] - masses[index] * speeds[index]).greater(zero);
                let change = impulse - std::mem::replace(&mut impulses[index], impulse);
                for (other, speed) in speeds.iter_mut().enumerate() {
                    *speed = *speed + change * self.couplings[triangle_index(index, other)];
                }
            }
        }

        let mut total = zero;
        for ((point, impact), impulse) in self.points.iter_mut().zip(&mut self.impacts).zip(impulses) {
            let change = impulse - std::mem::replace(&mut point.impulse, impulse);
            velocities.turn(&point.levers, change);
            total = total + change;
            if self.bounces {
                impact.peak_impulse = impact.peak_impulse.greater(impulse);
            }
        }
        velocities.push(self.normal * total);
    }

    /// Returns the sum of the normal impulses.
    #[inline(always)]
    fn solve_friction(&mut self, velocities: &mut Velocities<L>) -> L {
        let (mut load, mut twist_load) = (L::zero(), L::zero());
        for point in &self.points[..self.point_count] {
            (load, twist_load) = (load + point.impulse, twist_load + point.impulse * point.twist_arm);
        }
        if self.has_rubble {
            self.solve_rolling(velocities, load);
        }
        if self.point_count > 1 {
            let limit = self.friction * twist_load;
            let wanted = self.twist_impulse - self.twist_mass * velocities.turning(&self.twist_levers);
            let impulse = wanted.greater(-limit).lesser(limit);
            velocities.turn(&self.twist_levers, impulse - std::mem::replace(&mut self.twist_impulse, impulse));
        }

        let relative = velocities.relative();
        let first_speed =
            self.tangents[0].dot(relative) + velocities.turning(&self.tangent_levers[0]) + self.surface_speeds[0];
        let second_speed =
            self.tangents[1].dot(relative) + velocities.turning(&self.tangent_levers[1]) + self.surface_speeds[1];
        let ([first, second], [first_mass, second_mass, shared_mass]) = (self.tangent_impulses, self.tangent_masses);
        let limit = self.friction * load;

        // The impulse that would stop the slip, if it is within Coulomb's cone.
        let stick_first = first - (first_mass * first_speed + shared_mass * second_speed);
        let stick_second = second - (shared_mass * first_speed + second_mass * second_speed);
        let sticks = (stick_first * stick_first + stick_second * stick_second).below(limit * limit);
        // Otherwise one mass serves both directions, so that friction comes to oppose the slip exactly.
        let (slide_first, slide_second) =
            (first - self.sliding_mass * first_speed, second - self.sliding_mass * second_speed);
        let size = (slide_first * slide_first + slide_second * slide_second).sqrt();
        let scale = L::select(limit.below(size), limit / size, L::splat(1.0));

        let impulses = [
            L::select(sticks, stick_first, slide_first * scale),
            L::select(sticks, stick_second, slide_second * scale),
        ];
        self.tangent_impulses = impulses;
        self.apply_sliding(velocities, [impulses[0] - first, impulses[1] - second]);
        load
    }

    #[inline(always)]
    fn apply_sliding(&self, velocities: &mut Velocities<L>, [first, second]: [L; 2]) {
        velocities.push(self.tangents[0] * first + self.tangents[1] * second);
        velocities.turn(&self.tangent_levers[0], first);
        velocities.turn(&self.tangent_levers[1], second);
    }

    #[inline(always)]
    fn solve_rolling(&mut self, velocities: &mut Velocities<L>, load: L) {
        let Rolling { arm, levers, mass, impulses: [first, second] } = self.rolling;
        let wanted = [first - mass * velocities.turning(&levers[0]), second - mass * velocities.turning(&levers[1])];
        let (size, limit) = ((wanted[0] * wanted[0] + wanted[1] * wanted[1]).sqrt(), arm * load);
        let scale = L::select(limit.below(size), limit / size, L::splat(1.0));
        self.rolling.impulses = [wanted[0] * scale, wanted[1] * scale];
        self.apply_rolling(velocities, [wanted[0] * scale - first, wanted[1] * scale - second]);
    }

    /// Lanes with no rubble must not change by so much as the sign of a zero, or the lane count would show.
    #[inline(always)]
    fn apply_rolling(&self, velocities: &mut Velocities<L>, [first, second]: [L; 2]) {
        let (before, is_rough) = (*velocities, L::zero().below(self.rolling.arm));
        velocities.turn(&self.rolling.levers[0], first);
        velocities.turn(&self.rolling.levers[1], second);
        velocities.first.spin = Vectors::select(is_rough, velocities.first.spin, before.first.spin);
        velocities.second.spin = Vectors::select(is_rough, velocities.second.spin, before.second.spin);
    }

    /// Sends back the points that were stopped in this step, at the restitution times the speed that they struck with.
    #[inline(always)]
    fn bounce(&mut self, velocities: &mut Velocities<L>, timing: &Timing) {
        let zero = L::zero();
        // Gravity adds to the speed over the gap that was left, and takes from it over the gap that is left now. The
        // half sub-steps are there because a velocity is that of the sub-step before its position.
        let fall =
            (velocities.first.mobility - velocities.second.mobility) * self.normal.dot(Vectors::splat(timing.gravity));
        let (twice_fall, lag) = (fall + fall, fall * L::splat(0.5 * timing.substep));
        let never = zero.below(zero);
        let (mut targets, mut struck, mut any_struck) = ([zero; MAX_POINTS], [never; MAX_POINTS], never);
        for (index, (point, impact)) in self.points[..self.point_count].iter().zip(&self.impacts).enumerate() {
            let start = lag - impact.start_speed;
            let striking = start * start + twice_fall * point.start_separation.greater(zero);
            let leaving = self.restitution * self.restitution * striking - twice_fall * point.separation.greater(zero);
            targets[index] = leaving.greater(zero).sqrt() + lag;
            let is_fast = impact.start_speed.below(L::splat(-timing.bounce_threshold));
            struck[index] = is_fast & zero.below(impact.peak_impulse) & zero.below(self.restitution);
            any_struck = any_struck | struck[index];
        }
        if !any_struck.any() {
            return;
        }

        let before = *velocities;
        let mut impulses = [zero; MAX_POINTS];
        for _ in 0..if self.point_count == 1 { 1 } else { BOUNCE_SWEEPS } {
            for (index, point) in self.points[..self.point_count].iter().enumerate() {
                let speed = self.normal.dot(velocities.relative()) + velocities.turning(&point.levers);
                let wanted = (impulses[index] + point.mass * (targets[index] - speed)).greater(zero);
                let impulse = L::select(struck[index], wanted, zero);
                let change = impulse - std::mem::replace(&mut impulses[index], impulse);
                velocities.push(self.normal * change);
                velocities.turn(&point.levers, change);
            }
        }

        // Lanes that did not bounce must not change by so much as the sign of a zero, or the lane count would show.
        for (side, before) in [(&mut velocities.first, before.first), (&mut velocities.second, before.second)] {
            side.velocity = Vectors::select(any_struck, side.velocity, before.velocity);
            side.spin = Vectors::select(any_struck, side.spin, before.spin);
        }
        for (point, struck) in self.points[..self.point_count].iter_mut().zip(struck) {
            point.impulse = L::select(struck, zero, point.impulse);
        }
        for impulse in self.tangent_impulses.iter_mut().chain(&mut self.rolling.impulses) {
            *impulse = L::select(any_struck, zero, *impulse);
        }
    }
}
