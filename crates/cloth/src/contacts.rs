//! Repulsion with friction, after Bridson, Fedkiw and Anderson 2002, but solved in every sub-step.
//!
//! Each round measures the pairs that are near, and fixes their weights and normals. A contact then keeps the weighted
//! sum of its displacements, along its normal, above a floor. For a pair within the thickness that floor rises slowly.
//!
//! A light vertex cannot pass a heavy body's weight on to what lies beneath it in one iteration. So a vertex remembers
//! which body backs it, through any layers between, and a body that squeezes it meets that body instead.

use glam::{Vec3, Vec3A, Vec4};

use crate::elastic::Motion;
use crate::mesh::Mesh;
use crate::nearest::Approach;
use crate::obstacle::Body;
use crate::points::Points;
use crate::squeeze::{self, Pinch, Squeeze};
use crate::tuning::{LIP_GAP, LONGEST_LEVER, REPULSION_TIME, RIM, SQUEEZE};

/// What all contacts have.
#[derive(Clone, Copy)]
struct Limit {
    /// Its fourth number is zero, so it leaves alone the inverse mass that is there in a displacement.
    normal: Vec4,
    floor: f32,
    /// Of the floor, in each sub-step.
    rise: f32,
    /// Of the cloth, as the contact meets it.
    inverse_mass: f32,
    friction: f32,
}

/// Cloth on cloth.
#[derive(Clone, Copy)]
struct Fold {
    vertices: [u32; 4],
    weights: [f32; 4],
    limit: Limit,
}

/// Cloth on a body. The normal is out of the body.
#[derive(Clone, Copy)]
struct Touch {
    vertices: [u32; 3],
    weights: [f32; 3],
    count: u32,
    body: u32,
    arm: Vec3A,
    /// The cloth's displacement when the round began.
    origin: Vec3A,
    limit: Limit,
}

/// The body that holds a vertex up, and the way that it pushes.
#[derive(Clone, Copy, Default)]
struct Backing {
    normal: Vec3,
    body: u32,
}

#[derive(Default)]
pub struct Contacts {
    folds: Vec<Fold>,
    /// With bodies that cloth cannot move, and with those that it can.
    touches: [Vec<Touch>; 2],
    /// By vertex. Empty unless a body that can move is touched.
    backings: Vec<Backing>,
    squeezes: Vec<Squeeze>,
}

/// A round as it begins.
pub struct Round<'a, 'b> {
    pub mesh: &'a Mesh,
    pub points: &'a Points,
    pub places: &'a [Vec4],
    pub motion: &'a Motion,
    pub bodies: &'a [Body<'b>],
    /// Nearer than this, in metres, there is no telling which side a feature is on.
    pub rounding: f32,
}

/// How far apart a pair is kept. Parts that are near in the weave are not pushed further apart than they lie in it.
#[inline]
pub fn thickness_of(mesh: &Mesh, points: &Points, Approach { points: vertices, weights, .. }: &Approach) -> f32 {
    if points.body_of(*vertices).is_some() {
        return mesh.sheet_of(vertices[0].min(vertices[3])).thickness;
    }
    let knot = |corner: usize| &mesh.knots[vertices[corner] as usize];
    let (first, second) = (knot(0), knot(3));
    let thickness = mesh.sheets[first.cloth as usize].thickness;
    if first.cloth != second.cloth {
        return thickness.midpoint(mesh.sheets[second.cloth as usize].thickness);
    }
    let apart: Vec3 = (1..4).map(|corner| (knot(corner).rest - first.rest) * weights[corner]).sum();
    (0.7 * apart.length()).min(thickness).max(LIP_GAP * thickness)
}

/// What a contact meets, from each vertex's inverse mass and weight. Next to a pin, the lever on a free vertex would be
/// as long as you like, so it is limited.
#[inline]
pub fn inverse_mass_of(corners: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (mut sum, mut lever) = (0.0, 0.0_f32);
    for (inverse_mass, weight) in corners {
        (sum, lever) = (sum + inverse_mass * weight * weight, lever.max(inverse_mass * weight.abs()));
    }
    (lever / LONGEST_LEVER).max(sum)
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.folds.len() + self.touches[0].len() + self.touches[1].len()
    }

    pub fn renew(&mut self, round: &Round, approaches: impl Iterator<Item = Approach>) {
        self.folds.clear();
        self.touches.iter_mut().for_each(Vec::clear);
        for approach in approaches {
            let thickness = thickness_of(round.mesh, round.points, &approach);
            let gap = approach.distance - if approach.is_across { thickness } else { RIM * thickness };
            match round.points.body_of(approach.points) {
                Some(body) => self.add_touch(round, approach, gap, body),
                None if approach.distance > round.rounding => self.add_fold(round, approach, gap),
                None => {}
            }
        }
        self.backings.clear();
        if !self.touches[1].is_empty() {
            self.backings.resize(round.mesh.positions.len(), Backing::default());
        }
    }

    fn add_fold(&mut self, round: &Round, approach: Approach, gap: f32) {
        let (vertices, weights) = (approach.points, approach.weights.to_array());
        let frictions = [vertices[0], vertices[3]].map(|vertex| round.mesh.sheet_of(vertex).fabric.friction);
        let limit = Limit::new(round.motion, (&vertices, &weights), approach.normal, gap, frictions);
        if limit.inverse_mass > 0.0 {
            self.folds.push(Fold { vertices, weights, limit });
        }
    }

    fn add_touch(&mut self, round: &Round, approach: Approach, gap: f32, index: usize) {
        let (body, is_cloth_first) = (&round.bodies[index], approach.points[0] < round.points.cloth_count);
        if approach.distance.abs() <= round.rounding && !(is_cloth_first && approach.is_vertex_face) {
            return;
        }
        let sign = if is_cloth_first { 1.0 } else { -1.0 };
        let (mut vertices, mut weights, mut count, mut place) = ([0; 3], [0.0; 3], 0, Vec4::ZERO);
        for (point, weight) in approach.points.into_iter().zip((approach.weights * sign).to_array()) {
            if point < round.points.cloth_count && weight != 0.0 {
                (vertices[count], weights[count], count) = (point, weight, count + 1);
                place += round.places[point as usize] * weight;
            }
        }
        let frictions = [round.mesh.sheet_of(vertices[0]).fabric.friction, body.obstacle.friction];
        let limit = Limit::new(round.motion, (&vertices[..count], &weights), approach.normal * sign, gap, frictions);
        if limit.inverse_mass > 0.0 || body.is_movable() {
            let arm = if body.is_fixed() { Vec3A::ZERO } else { Vec3A::from_vec4(place) - body.center() };
            let mut touch =
                Touch { vertices, weights, count: count as u32, body: index as u32, arm, origin: arm, limit };
            touch.origin = touch.sum(&round.motion.shifts);
            self.touches[usize::from(body.is_movable())].push(touch);
        }
    }

    /// One sub-step. Bodies come last, so that nothing pushes cloth back into them.
    pub fn solve(&mut self, motion: &mut Motion, bodies: &mut [Body]) {
        self.folds.iter_mut().for_each(|fold| fold.solve(motion, &mut self.backings));
        self.touches
            .iter_mut()
            .flatten()
            .for_each(|touch| touch.solve(motion, bodies, &mut self.backings, &mut self.squeezes));
        squeeze::solve(&mut self.squeezes, bodies);
    }
}

impl Limit {
    #[inline]
    fn new(
        motion: &Motion,
        (vertices, weights): (&[u32], &[f32]),
        normal: Vec3A,
        gap: f32,
        frictions: [f32; 2],
    ) -> Self {
        let corners = vertices.iter().zip(weights).map(|(&vertex, &weight)| (motion.shifts[vertex as usize], weight));
        let (normal, shift) = (normal.extend(0.0), corners.clone().map(|(shift, weight)| shift * weight).sum());
        let inverse_mass = inverse_mass_of(corners.map(|(shift, weight)| (shift.w, weight)));
        Self {
            normal,
            floor: normal.dot(shift) - gap.max(0.0),
            rise: (-gap).max(0.0) * motion.substep / REPULSION_TIME,
            inverse_mass,
            friction: (frictions[0] * frictions[1]).sqrt(),
        }
    }
}

impl Fold {
    #[inline]
    fn sum(&self, of: &[Vec4]) -> Vec4 {
        let term = |corner: usize| of[self.vertices[corner] as usize] * self.weights[corner];
        (term(0) + term(1)) + (term(2) + term(3))
    }

    #[inline]
    fn solve(&mut self, motion: &mut Motion, backings: &mut [Backing]) {
        self.limit.floor += self.limit.rise;
        let (Limit { normal, floor, inverse_mass, friction, .. }, shift) = (self.limit, self.sum(&motion.shifts));
        let depth = floor - normal.dot(shift);
        if depth <= 0.0 {
            return;
        }
        let slip = (shift - self.sum(&motion.before)).reject_from_normalized(normal);
        let grip = (friction * depth / (slip.length() + f32::MIN_POSITIVE)).min(1.0);
        let push = (normal * depth - slip * grip) * inverse_mass.recip();
        for (&vertex, weight) in self.vertices.iter().zip(self.weights) {
            let shift = &mut motion.shifts[vertex as usize];
            *shift += push * (weight * shift.w);
        }
        if !backings.is_empty() {
            self.pass_on_backing(backings);
        }
    }

    fn pass_on_backing(&self, backings: &mut [Backing]) {
        let pushed = |corner: usize| self.limit.normal.truncate() * self.weights[corner].signum();
        let corners = || (0..4).filter(|&corner| self.weights[corner].abs() > 0.3);
        let is_backed = |&corner: &usize| backings[self.vertices[corner] as usize].normal.dot(pushed(corner)) < SQUEEZE;
        let Some(backed) = corners().find(is_backed) else { return };
        let backing = backings[self.vertices[backed] as usize];
        for corner in corners().filter(|&corner| self.weights[corner] * self.weights[backed] < 0.0) {
            let own = &mut backings[self.vertices[corner] as usize];
            if own.normal == Vec3::ZERO {
                *own = backing;
            }
        }
    }
}

impl Touch {
    #[inline]
    fn corners(&self) -> impl Iterator<Item = (usize, f32)> {
        self.vertices
            .iter()
            .zip(self.weights)
            .take(self.count as usize)
            .map(|(&vertex, weight)| (vertex as usize, weight))
    }

    #[inline]
    fn sum(&self, of: &[Vec4]) -> Vec3A {
        Vec3A::from_vec4(self.corners().fold(Vec4::ZERO, |sum, (vertex, weight)| sum + of[vertex] * weight))
    }

    #[inline]
    fn solve(
        &mut self,
        motion: &mut Motion,
        bodies: &mut [Body],
        backings: &mut [Backing],
        squeezes: &mut Vec<Squeeze>,
    ) {
        self.limit.floor += self.limit.rise;
        let (Limit { normal, floor, inverse_mass, friction, .. }, arm) = (self.limit, self.arm);
        let (normal, body) = (Vec3A::from_vec4(normal), &mut bodies[self.body as usize]);
        let shift = self.sum(&motion.shifts) - body.shift_at(arm);
        let depth = floor - normal.dot(shift);
        if depth <= 0.0 {
            return;
        }
        let step = shift - (self.sum(&motion.before) - body.before.at(arm));
        let slip = step.reject_from_normalized(normal);
        let length = slip.length() + f32::MIN_POSITIVE;
        let impulse = if !body.is_movable() {
            (normal * depth - slip * (friction * depth / length).min(1.0)) * inverse_mass.recip()
        } else if let Some(other) = self.squeezed_against(backings) {
            let pinch = Pinch { arm, normal, friction, depth, rise: self.limit.rise, slide: shift - self.origin };
            return squeezes.push(Squeeze::new(bodies, [self.body as usize, other], pinch));
        } else {
            let (direction, press) = (slip / length, depth / (inverse_mass + body.inverse_mass_at(arm, normal)));
            let drag = length / (inverse_mass + body.inverse_mass_at(arm, direction));
            let impulse = normal * press - direction * drag.min(friction * press);
            body.take_kick(-impulse, arm);
            impulse
        };
        for (vertex, weight) in self.corners() {
            let shift = &mut motion.shifts[vertex];
            *shift += impulse.extend(0.0) * (weight * shift.w);
            if let Some(backing) = backings.get_mut(vertex) {
                *backing = Backing { normal: normal.into(), body: self.body };
            }
        }
    }

    /// The other body that backs most of its cloth, if there is one.
    fn squeezed_against(&self, backings: &[Backing]) -> Option<usize> {
        let (mut share, mut other) = (0.0, 0);
        for (backing, weight) in self.corners().map(|(vertex, weight)| (backings[vertex], weight)) {
            if backing.body != self.body && backing.normal.dot(self.limit.normal.truncate()) < SQUEEZE {
                (share, other) = (share + weight, backing.body as usize);
            }
        }
        (share > 0.6).then_some(other)
    }
}
