//! Contact constraints with one manifold in each lane: their layout, and the way in from manifolds and back out.
//!
//! The manifolds of a batch have the same colour and the same number of points, so no lane does idle work and none
//! depends on its neighbours. Friction acts once for a manifold, at the middle of its touching points, with a twist
//! about the normal, in place of two rows for every point.

use kerf_lanes::{Lanes, MAX_WIDTH, Mask, Rotations, Vectors};

use super::mirror::Mirror;
use crate::manifold::{MAX_POINTS, Manifold};
use crate::tolerance::{GUARDED_TRAVEL, MAX_PRELOAD, MERGE_DISTANCE, PRELOAD_RATE, ROUGHNESS, SOFT_DEPTH};

/// A manifold to solve, with what the serial work on it needs close at hand.
pub struct Constraint<'a> {
    pub manifold: &'a mut Manifold,
    pub bodies: [u32; 2],
    pub color: u8,
    pub points: u8,
    /// Of each body.
    pub zones: [u8; 2],
}

impl Constraint<'_> {
    pub fn zone(&self) -> usize {
        self.zones[0].min(self.zones[1]).into()
    }
}

/// How one direction of constraint turns each body, in the units of [`State::spin`](super::state::State).
#[derive(Clone, Copy)]
pub struct Levers<L> {
    pub first: Vectors<L>,
    pub second: Vectors<L>,
}

#[derive(Clone, Copy)]
pub struct Point<L> {
    pub levers: Levers<L>,
    pub mass: L,
    pub impulse: L,
    pub start_separation: L,
    /// After the last advance of the positions.
    pub separation: L,
    /// From the middle of the manifold.
    pub twist_arm: L,
}

/// What only a bounce needs, kept apart from what every pass reads.
#[derive(Clone, Copy)]
pub struct Impact<L> {
    /// Along the normal at the start of the step; negative when closing.
    pub start_speed: L,
    pub peak_impulse: L,
}

/// What only rubble needs: resistance to rolling about each tangent.
#[derive(Clone, Copy)]
pub struct Rolling<L> {
    /// Zero for a lane that has none.
    pub arm: L,
    pub levers: [Levers<L>; 2],
    pub mass: L,
    pub impulses: [L; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Batch<L> {
    /// Their [seats](super::seating). Spare lanes repeat the last manifold.
    pub bodies: [[u32; MAX_WIDTH]; 2],
    /// A bit for each lane whose body is dynamic. The others are never written, so any number of batches can share them.
    pub writable: [u32; 2],
    /// A bit for each lane whose first body is a mesh.
    pub on_mesh: u32,
    pub point_count: usize,
    pub bounces: bool,
    pub has_rubble: bool,
    pub normal: Vectors<L>,
    pub tangents: [Vectors<L>; 2],
    pub tangent_levers: [Levers<L>; 2],
    /// The inverse of the symmetric 2 × 2 matrix that the tangents span: both diagonal entries, then the other.
    pub tangent_masses: [L; 3],
    pub sliding_mass: L,
    pub tangent_impulses: [L; 2],
    pub friction: L,
    /// Of the thinner body.
    pub half_thickness: L,
    pub preload: L,
    /// The normal impulses of every sub-step so far.
    pub load: L,
    /// Along the tangents: what the turning of an immovable surface adds to its velocity in each sub-step, and so far.
    pub surface_curves: [L; 2],
    pub surface_speeds: [L; 2],
    pub twist_levers: Levers<L>,
    pub twist_mass: L,
    pub twist_impulse: L,
    pub points: [Point<L>; MAX_POINTS],
    /// The speed that a unit impulse at one point gives another, at [`triangle_index`].
    pub couplings: [L; MAX_POINTS * (MAX_POINTS + 1) / 2],
    pub restitution: L,
    pub impacts: [Impact<L>; MAX_POINTS],
    pub rolling: Rolling<L>,
}

/// Where a symmetric matrix keeps an entry, such that a smaller matrix uses the start of the same list.
pub const fn triangle_index(a: usize, b: usize) -> usize {
    if a >= b { a * (a + 1) / 2 + b } else { b * (b + 1) / 2 + a }
}

/// One side of each lane's manifold.
#[derive(Clone, Copy)]
struct Side<L> {
    rotation: Rotations<L>,
    position: Vectors<L>,
    root_inverse_moments: Vectors<L>,
    root_friction: L,
    restitution: L,
    velocity: Vectors<L>,
    inverse_mass: L,
    spin: Vectors<L>,
    mobility: L,
    radius: L,
    half_thickness: L,
    girth: L,
    is_mesh: L,
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn gather(indices: &[u32; MAX_WIDTH], Mirror { builds, states, .. }: &Mirror) -> Self {
        let mut lanes = [&builds[indices[0] as usize]; MAX_WIDTH];
        for lane in 1..L::WIDTH {
            lanes[lane] = &builds[indices[lane] as usize];
        }
        let rotation = Rotations::new(L::gather(|lane| lanes[lane].rotation.to_array()));
        let (position, restitution) = Vectors::split(L::gather(|lane| lanes[lane].position.to_array()));
        let (root_inverse_moments, root_friction) =
            Vectors::split(L::gather(|lane| lanes[lane].root_inverse_moments.to_array()));
        let (velocity, inverse_mass) =
            Vectors::split(L::gather(|lane| states[indices[lane] as usize].velocity.to_array()));
        let (spin, mobility) = Vectors::split(L::gather(|lane| states[indices[lane] as usize].spin.to_array()));
        let [radius, half_thickness, girth, is_mesh] =
            L::gather(|lane| [lanes[lane].radius, lanes[lane].half_thickness, lanes[lane].girth, lanes[lane].is_mesh]);
        Self {
            rotation,
            position,
            root_inverse_moments,
            root_friction,
            restitution,
            velocity,
            inverse_mass,
            spin,
            mobility,
            radius,
            half_thickness,
            girth,
            is_mesh,
        }
    }

    /// For a kinematic body, the centripetal acceleration of a load whose centre is at `center`. Without it, a load on
    /// a turntable would follow the tangent in every step, and creep outwards.
    #[inline(always)]
    fn inward(&self, center: Vectors<L>) -> Vectors<L> {
        let spin = self.rotation.apply(self.spin) * (L::splat(1.0) - self.mobility);
        spin.cross(spin.cross(center - self.position))
    }
}

/// Both sides, for working out levers and masses.
struct Sides<L> {
    first: Side<L>,
    second: Side<L>,
}

impl<L: Lanes> Sides<L> {
    /// A direction in world space, in each body's frame.
    #[inline(always)]
    fn localized(&self, direction: Vectors<L>) -> Levers<L> {
        Levers {
            first: self.first.rotation.inverse().apply(direction),
            second: self.second.rotation.inverse().apply(direction),
        }
    }

    /// For a torque about `axis`, given in each body's frame.
    #[inline(always)]
    fn turning(&self, axis: Levers<L>) -> Levers<L> {
        let first = axis.first.scaled(self.first.root_inverse_moments);
        Levers { first, second: axis.second.scaled(self.second.root_inverse_moments) }
    }

    /// For a force along `direction` at `anchors`, both given in each body's frame.
    #[inline(always)]
    fn pushing(&self, anchors: Levers<L>, direction: Levers<L>) -> Levers<L> {
        self.turning(Levers {
            first: anchors.first.cross(direction.first),
            second: anchors.second.cross(direction.second),
        })
    }

    /// The velocity along `a` that a unit impulse along `b` gives by turning the bodies.
    #[inline(always)]
    fn coupling(&self, a: Levers<L>, b: Levers<L>) -> L {
        self.first.mobility * a.first.dot(b.first) + self.second.mobility * a.second.dot(b.second)
    }

    #[inline(always)]
    fn inverse_mass(&self, levers: Levers<L>) -> L {
        self.first.inverse_mass + self.second.inverse_mass + self.coupling(levers, levers)
    }
}

impl<L: Lanes> Batch<L> {
    pub fn empty() -> Self {
        // SAFETY: every field is made of plain numbers and `bool`s, for which all zeros is a value.
        unsafe { std::mem::zeroed() }
    }

    /// Takes up to `L::WIDTH` constraints with the same number of points.
    #[inline(always)]
    pub fn prepare(&mut self, constraints: &[Constraint], mirror: &Mirror, seats: &[u32], substep: f32) {
        let mut indices = [[0; MAX_WIDTH]; 2];
        let mut manifolds: [&Manifold; MAX_WIDTH] = [constraints[0].manifold; MAX_WIDTH];
        for lane in 0..L::WIDTH {
            let constraint = &constraints[lane.min(constraints.len() - 1)];
            manifolds[lane] = constraint.manifold;
            [indices[0][lane], indices[1][lane]] = constraint.bodies;
            [self.bodies[0][lane], self.bodies[1][lane]] = constraint.bodies.map(|end| seats[end as usize]);
        }
        let first = Side::<L>::gather(&indices[0], mirror);
        let second = Side::<L>::gather(&indices[1], mirror);
        let sides = Sides { first, second };
        let (zero, one) = (L::zero(), L::splat(1.0));
        self.writable = [zero.below(first.mobility).bits(), zero.below(second.mobility).bits()];
        self.point_count = usize::from(constraints[0].points);
        self.friction = first.root_friction * second.root_friction;
        self.restitution = first.restitution.greater(second.restitution);
        self.bounces = zero.below(self.restitution).any();

        let (normal_in_first, twist_impulse) =
            Vectors::split(L::gather(|lane| manifolds[lane].normal.extend(manifolds[lane].twist_impulse).to_array()));
        self.normal = first.rotation.apply(normal_in_first);
        let normal = Levers { first: normal_in_first, second: second.rotation.inverse().apply(self.normal) };
        let center_gap = self.normal.dot(second.position - first.position);
        let center_speed = self.normal.dot(second.velocity - first.velocity);

        let mut anchors = [normal; MAX_POINTS];
        let mut least_separation = L::splat(f32::MAX);
        for (index, point) in self.points[..self.point_count].iter_mut().enumerate() {
            let of = |lane: usize| &manifolds[lane].slots[index];
            let (on_first, impulse) =
                Vectors::split(L::gather(|lane| of(lane).on_first.extend(of(lane).impulse).to_array()));
            let (on_second, _) =
                Vectors::split(L::gather(|lane| of(lane).on_second.extend(of(lane).separation).to_array()));
            anchors[index] = Levers { first: on_first, second: on_second };
            let levers = sides.pushing(anchors[index], normal);
            let separation = center_gap + normal.second.dot(on_second) - normal.first.dot(on_first);
            let mass = one / sides.inverse_mass(levers);
            *point = Point { levers, mass, impulse, start_separation: separation, separation, twist_arm: zero };
            least_separation = least_separation.lesser(separation);
            if self.bounces {
                let start_speed = center_speed + levers.second.dot(second.spin) - levers.first.dot(first.spin);
                self.impacts[index] = Impact { start_speed, peak_impulse: zero };
            }
        }

        for (a, point) in self.points[..self.point_count].iter().enumerate() {
            for (b, other) in self.points[..=a].iter().enumerate() {
                let by_turning = sides.coupling(point.levers, other.levers);
                self.couplings[triangle_index(a, b)] = first.inverse_mass + second.inverse_mass + by_turning;
            }
        }

        self.half_thickness = first.half_thickness.lesser(second.half_thickness);
        self.on_mesh = zero.below(first.is_mesh).bits();
        let radius = first.radius.lesser(second.radius);
        let middle = self.weigh_points(&anchors, least_separation, radius * L::splat(MERGE_DISTANCE));
        self.prepare_sliding(&sides, middle, substep);
        let (friction_impulse, preload) = Vectors::split(L::gather(|lane| {
            manifolds[lane].friction_impulse.extend(manifolds[lane].preload).to_array()
        }));
        (self.preload, self.load) = (preload, zero);
        self.tangent_impulses = [friction_impulse.dot(self.tangents[0]), friction_impulse.dot(self.tangents[1])];
        self.twist_levers = sides.turning(normal);
        self.twist_mass = one / sides.coupling(self.twist_levers, self.twist_levers);
        self.twist_impulse = if self.point_count > 1 { twist_impulse } else { zero };
        // The torque with which a contact resists rolling, over its load.
        let girth = first.girth.lesser(second.girth);
        let arm = L::select(girth.below(L::splat(f32::MAX)), L::splat(ROUGHNESS) * girth, zero);
        self.has_rubble = zero.below(arm).any();
        if self.has_rubble {
            self.prepare_rolling(&sides, arm, &manifolds);
        }
    }

    #[inline(always)]
    fn prepare_rolling(&mut self, sides: &Sides<L>, arm: L, manifolds: &[&Manifold; MAX_WIDTH]) {
        let (impulse, _) = Vectors::split(L::gather(|lane| manifolds[lane].rolling_impulse.extend(0.0).to_array()));
        let [along, across] = self.tangents;
        let levers = [sides.turning(sides.localized(along)), sides.turning(sides.localized(across))];
        // One mass for both axes, small enough for any mix of them.
        let mass = L::splat(1.0) / (sides.coupling(levers[0], levers[0]) + sides.coupling(levers[1], levers[1]));
        self.rolling = Rolling { arm, levers, mass, impulses: [impulse.dot(along), impulse.dot(across)] };
    }

    /// The middle of the points, where one that is further from touching than `nearness` hardly counts.
    #[inline(always)]
    fn weigh_points(&mut self, anchors: &[Levers<L>; MAX_POINTS], least_separation: L, nearness: L) -> Levers<L> {
        if self.point_count == 1 {
            return anchors[0];
        }
        let (mut first, mut second, mut total) = (Vectors::zero(), Vectors::zero(), L::zero());
        for (point, anchor) in self.points[..self.point_count].iter().zip(anchors) {
            let distance = (point.separation - least_separation) / nearness;
            let weight = L::splat(1.0) / (L::splat(1.0) + distance * distance);
            (first, second, total) = (first + anchor.first * weight, second + anchor.second * weight, total + weight);
        }
        let scale = L::splat(1.0) / total;
        let middle = Levers { first: first * scale, second: second * scale };
        for (point, anchor) in self.points[..self.point_count].iter_mut().zip(anchors) {
            let arm = anchor.second - middle.second;
            point.twist_arm = arm.dot(arm).sqrt();
        }
        middle
    }

    #[inline(always)]
    fn prepare_sliding(&mut self, sides: &Sides<L>, middle: Levers<L>, substep: f32) {
        let Vectors { x, y, z } = self.normal;
        let (zero, one) = (L::zero(), L::splat(1.0));
        let across =
            Vectors::select(z.abs().below(x.abs()), Vectors { x: -y, y: x, z: zero }, Vectors { x: zero, y: -z, z: y });
        let along = across * (one / across.dot(across).sqrt());
        self.tangents = [along, self.normal.cross(along)];

        let curve =
            (sides.second.inward(sides.first.position) - sides.first.inward(sides.second.position)) * L::splat(substep);
        self.surface_curves = [curve.dot(self.tangents[0]), curve.dot(self.tangents[1])];
        self.surface_speeds = [self.surface_curves[0] * L::splat(-0.5), self.surface_curves[1] * L::splat(-0.5)];

        let first = sides.pushing(middle, sides.localized(self.tangents[0]));
        let second = sides.pushing(middle, sides.localized(self.tangents[1]));
        self.tangent_levers = [first, second];
        let (a, b) = (sides.inverse_mass(first), sides.inverse_mass(second));
        self.sliding_mass = one / a.greater(b);
        // Scaled to at most 1, so that the determinant of a speck or a mountain stays in range.
        let (a, b, shared) =
            (a * self.sliding_mass, b * self.sliding_mass, sides.coupling(first, second) * self.sliding_mass);
        let scale = self.sliding_mass / (a * b - shared * shared).greater(L::splat(1.0e-6));
        self.tangent_masses = [b * scale, a * scale, -shared * scale];
    }

    /// The mean over the points, where one with a gap counts as zero. Never positive.
    #[inline(always)]
    pub fn mean_overlap(&self, count: usize) -> L {
        let mut total = L::zero();
        for point in &self.points[..count] {
            total = total + point.separation.lesser(L::zero());
        }
        total * L::splat(1.0 / count as f32)
    }

    /// Grows while the contact is deeper than its soft depth, and dies away while it is not.
    #[inline(always)]
    fn next_preload(&self) -> L {
        let soft_depth = self.half_thickness * L::splat(SOFT_DEPTH);
        let excess = -self.mean_overlap(self.point_count) - soft_depth;
        let change = L::select(excess.below(L::zero()), self.preload * excess / soft_depth, excess);
        (self.preload + change * L::splat(PRELOAD_RATE)).lesser(L::splat(MAX_PRELOAD))
    }

    /// Writes the impulses and gaps back to the manifolds that [`Batch::prepare`] took. Returns a bit for each lane whose
    /// overlap is a good part of a body's thickness.
    #[inline(always)]
    pub fn store(&self, constraints: &mut [Constraint]) -> u32 {
        let friction = self.tangents[0] * self.tangent_impulses[0] + self.tangents[1] * self.tangent_impulses[1];
        L::scatter(friction.join(self.twist_impulse), |lane, [x, y, z, twist]| {
            if let Some(Constraint { manifold, color, .. }) = constraints.get_mut(lane) {
                (manifold.friction_impulse, manifold.twist_impulse, manifold.color) = ([x, y, z].into(), twist, *color);
            }
        });
        if self.has_rubble {
            let Rolling { arm, impulses: [along, across], .. } = self.rolling;
            L::scatter((self.tangents[0] * along + self.tangents[1] * across).join(arm), |lane, [x, y, z, arm]| {
                if let Some(constraint) = constraints.get_mut(lane).filter(|_| arm > 0.0) {
                    constraint.manifold.rolling_impulse = [x, y, z].into();
                }
            });
        }
        let loads = self.next_preload().to_array().into_iter().zip(self.load.to_array());
        for (Constraint { manifold, .. }, loads) in constraints.iter_mut().zip(loads) {
            (manifold.preload, manifold.load) = loads;
        }
        let mut least_separation = L::zero();
        for (index, point) in self.points[..self.point_count].iter().enumerate() {
            let (impulses, separations) = (point.impulse.to_array(), point.separation.to_array());
            for ((constraint, impulse), separation) in constraints.iter_mut().zip(impulses).zip(separations) {
                let slot = &mut constraint.manifold.slots[index];
                (slot.impulse, slot.separation) = (impulse, separation);
            }
            least_separation = least_separation.lesser(point.separation);
        }
        least_separation.below(self.half_thickness * L::splat(-GUARDED_TRAVEL)).bits()
    }
}
