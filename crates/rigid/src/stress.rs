//! Which contacts pass a body's strength.
//!
//! A contact loads a *zone* of the body. Its depth is the least of the body's extent along the normal, its girth, and
//! three widths of the other body. Its area is the other body's cross-section, but at least the depth squared and at
//! most the body's own cross-section. So a cube on a floor is loaded whole, and a pane only under the ball.
//!
//! A steady contact's stress is its force over that area. An impact's is its energy over the zone's volume and
//! [`BREAKING_STRAIN`], which does not depend on the step. It is found before the solve, so the body is in pieces by the
//! time that it is touched, and what strikes it loses only the energy that the zone could take.

use std::collections::BTreeSet;

use glam::Vec3;
use kerf_lanes::Simd;
use kerf_lanes::in_shares;

use crate::body::{Body, BodyId};
use crate::broad::pair_key;
use crate::manifold::Manifold;
use crate::pairs::{Pair, Run};
use crate::shape::Shape;
use crate::tolerance::{
    BREAKING_STRAIN, EQUAL_STRENGTH, IMPACT_LOOKAHEAD, RAM_OVERLOAD, RAM_SPEED, SQUARE_ON, ZONE_WIDTHS,
};
use crate::world::World;

/// A contact that passes a body's strength.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    /// The body that breaks.
    pub body: BodyId,
    /// Where it is loaded, in its solid's own frame.
    pub point: Vec3,
    /// Into the body, in the same frame.
    pub direction: Vec3,
    /// The stress over the strength: 1 or more.
    pub ratio: f32,
    /// The square root of the loaded area, in metres.
    pub width: f32,
    /// How deep the load goes, in metres.
    pub depth: f32,
    /// What strikes, in kg. Infinite for a steady load, and for what cannot be moved.
    pub mass: f32,
    /// Set if what strikes is a bullet.
    pub shot: Option<Shot>,
}

/// A bullet that has already paid for its way through the shards: see [`World::let_through`].
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// What strikes.
    pub bullet: BodyId,
    /// What it has lost, and the shards are owed, in world space.
    pub impulse: Vec3,
    /// Whether it has paid for the whole of the body's thickness.
    pub is_through: bool,
}

#[derive(Clone, Copy)]
struct Zone {
    area: f32,
    depth: f32,
    /// The part of the area that is straight ahead of the other body.
    plug_area: f32,
    is_through: bool,
}

impl Zone {
    /// `extents` are those of both shapes along the normal.
    fn new([own, other]: [&Shape; 2], extents: [f32; 2]) -> Self {
        let other_section = if other.pieces().is_empty() { extents[1] * extents[1] } else { other.volume / extents[1] };
        let depth = extents[0].min(own.girth).min(ZONE_WIDTHS * other_section.sqrt());
        let area = other_section.max(depth * depth).min(own.volume / extents[0]);
        Self { area, depth, plug_area: area.min(other_section), is_through: depth == extents[0] }
    }

    /// No larger than the zone for any normal, and much quicker to find.
    fn least([own, other]: [&Shape; 2]) -> Self {
        let zone = Self::new([own, other], [2.0 * own.half_thickness, 2.0 * other.radius]);
        Self { area: (zone.depth * zone.depth).min(own.volume / (2.0 * own.radius)), ..zone }
    }

    fn along([own, other]: [&Body; 2], normal: Vec3) -> Self {
        let extent = |body: &Body| {
            let axis = body.pose.rotation.inverse() * normal;
            let nearest = Vec3::AXES[axis.abs().max_position()];
            let reach = |axis: Vec3| {
                let each = body.shape.pieces().iter().map(|piece| -piece.least_along(axis, Simd::Scalar));
                each.reduce(f32::max).unwrap_or(body.shape.radius)
            };
            let across = |axis: Vec3| reach(axis) + reach(-axis);
            if axis.dot(nearest).abs() > SQUARE_ON { across(axis).min(across(nearest)) } else { across(axis) }
        };
        Self::new([&own.shape, &other.shape], [own, other].map(extent))
    }

    /// The energy that it takes before it breaks.
    fn capacity(self, strength: f32) -> f32 {
        strength * BREAKING_STRAIN * self.area * self.depth
    }
}

/// Two bodies that will strike within the step.
#[derive(Clone, Copy)]
struct Impact {
    ends: [u32; 2],
    /// On each body, in world space.
    points: [Vec3; 2],
    /// From the first to the second.
    normal: Vec3,
    speed: f32,
    /// What the impact has to stop. Infinite if neither body can be moved.
    mass: f32,
}

impl Impact {
    /// At the middle of the points that will touch. `fall` is how far gravity moves a body in a step.
    fn new(ends: [u32; 2], [first, second]: [&Body; 2], manifold: &Manifold, dt: f32, fall: f32) -> Option<Self> {
        let normal = first.pose.rotation * manifold.normal;
        let speed_at = |points: [Vec3; 2]| normal.dot(first.velocity_at(points[0]) - second.velocity_at(points[1]));
        let (mut sums, mut count) = ([Vec3::ZERO; 2], 0.0);
        for point in manifold.points() {
            let points = [first.pose.transform_point(point.on_first), second.pose.transform_point(point.on_second)];
            let (gap, speed) = (normal.dot(points[1] - points[0]), speed_at(points));
            // A ram that is already deep in something was built that way.
            let is_fresh = first.is_dynamic() || second.is_dynamic() || speed > RAM_SPEED && gap > -2.0 * speed * dt;
            if speed > 0.0 && gap < IMPACT_LOOKAHEAD * speed * dt + fall && is_fresh {
                sums = [sums[0] + points[0], sums[1] + points[1]];
                count += 1.0;
            }
        }
        (count > 0.0).then(|| {
            let points = sums.map(|sum| sum / count);
            let mass = 1.0 / (first.inverse_mass_at(points[0], normal) + second.inverse_mass_at(points[1], normal));
            Self { ends, points, normal, speed: speed_at(points), mass }
        })
    }

    fn energy(&self) -> f32 {
        0.5 * self.mass * self.speed * self.speed
    }
}

/// An impact that breaks one of its bodies, or both.
struct Smash {
    impact: Impact,
    /// The energy that the weaker takes.
    capacity: f32,
    zones: [Option<Zone>; 2],
}

impl Smash {
    fn ratio(&self) -> f32 {
        if self.impact.mass.is_finite() { self.impact.energy() / self.capacity } else { RAM_OVERLOAD }
    }
}

/// The weaker of two limits, and the zones of the sides that give way at it.
fn weaker(sides: [Option<(f32, Zone)>; 2]) -> (f32, [Option<Zone>; 2]) {
    let least = sides.iter().flatten().map(|side| side.0).fold(f32::INFINITY, f32::min);
    (least, sides.map(|side| side.filter(|side| side.0 <= EQUAL_STRENGTH * least).map(|side| side.1)))
}

impl World {
    /// Between [`find_contacts`](Self::find_contacts) and [`solve`](Self::solve): the bodies that the last step
    /// crushed, and those that this one's impacts break, each once. The impulse that breaks them has been applied.
    /// `spared` bodies count as unbreakable.
    pub fn take_overloads(&mut self, dt: f32, spared: impl Fn(BodyId) -> bool + Sync) -> Vec<Overload> {
        let mut overloads = Vec::new();
        let mut smashes = self.find_in_pairs(|pair| self.smash_of(pair, dt, &spared));
        smashes.sort_by(|a, b| b.impact.energy().total_cmp(&a.impact.energy()));

        let mut taken: BTreeSet<u32> = BTreeSet::new();
        for smash in smashes {
            let Smash { impact: Impact { ends, points, normal, speed, mass, .. }, zones, .. } = smash;
            if (0..2).any(|side| zones[side].is_some() && taken.contains(&ends[side])) {
                continue;
            }
            let lost = if mass.is_finite() { mass * speed * (1.0 - (1.0 - 1.0 / smash.ratio()).sqrt()) } else { 0.0 };
            for (side, inwards) in [(0, -normal), (1, normal)] {
                if self.bodies[ends[side]].is_dynamic() {
                    self.bodies[ends[side]].apply_impulse(inwards * lost, points[side]);
                }
                if let Some(zone) = zones[side] {
                    taken.insert(ends[side]);
                    let overload = self.overload(ends[side], points[side], inwards, smash.ratio(), zone);
                    overloads.push(Overload { mass: 1.0 / self.bodies[ends[1 - side]].inverse_mass, ..overload });
                }
            }
            if let ([Some(zone), None], Some(overload)) = (zones, overloads.last_mut()) {
                overload.shot = self.shoot_through(&smash.impact, speed - lost / mass, zone, dt);
            }
        }
        let is_left =
            |crushed: &Overload| self.bodies.get(crushed.body.0).is_some() && !taken.contains(&crushed.body.0.index);
        overloads.extend(self.crushed.iter().copied().filter(is_left));
        self.crushed.clear();
        overloads
    }

    /// A small body that crosses the zone within the step is a bullet. It is slowed by the plug in its way, and not by the
    /// whole of any shard, which could be far heavier. The first body of a pair is the larger.
    fn shoot_through(&mut self, impact: &Impact, speed: f32, zone: Zone, dt: f32) -> Option<Shot> {
        let [target, bullet] = impact.ends.map(|end| &self.bodies[end]);
        let is_bullet = bullet.is_dynamic() && speed * dt > zone.depth + 2.0 * bullet.shape.radius;
        let plug = target.density * zone.plug_area * zone.depth;
        let impulse = impact.normal * (-speed / (bullet.inverse_mass + 1.0 / plug));
        is_bullet.then(|| {
            let bullet = &mut self.bodies[impact.ends[1]];
            bullet.velocity -= impulse * bullet.inverse_mass;
            Shot { bullet: BodyId(self.bodies.handle(impact.ends[1])), impulse, is_through: zone.is_through }
        })
    }

    /// Notes the bodies that the solve has pressed past their strength.
    pub(crate) fn find_crushed(&mut self, dt: f32) {
        let mut crushed = self.find_in_pairs(|pair| self.crush_of(pair, dt)).concat();
        crushed.sort_by(|a, b| a.body.cmp(&b.body).then(b.ratio.total_cmp(&a.ratio)));
        crushed.dedup_by_key(|overload| overload.body);
        self.crushed = crushed;
    }

    fn find_in_pairs<T: Send>(&self, find: impl Fn(&Pair) -> Option<T> + Sync) -> Vec<T> {
        let is_at_risk = |pair: &&Pair| pair.ends().iter().any(|&end| self.bodies[end].strength.is_finite());
        let runs = if self.has_had_breakables { self.pairs.runs() } else { &[] };
        let in_run = |run: &Run| run.touching().filter(is_at_risk).filter_map(&find).collect::<Vec<T>>();
        in_shares(runs, in_run).into_iter().flatten().collect()
    }

    fn smash_of(&self, pair: &Pair, dt: f32, spared: &impl Fn(BodyId) -> bool) -> Option<Smash> {
        let [first, second] = pair.ends().map(|end| &self.bodies[end]);
        let turning = |body: &Body| body.angular_velocity.length() * body.shape.radius;
        let speed = first.velocity.distance(second.velocity) + turning(first) + turning(second);
        let most_energy = 0.5 * speed * speed / (first.inverse_mass + second.inverse_mass);
        let could_break = |(end, [own, other]): (u32, [&Body; 2])| {
            most_energy >= Zone::least([&own.shape, &other.shape]).capacity(own.strength)
                && own.strength.is_finite()
                && !spared(BodyId(self.bodies.handle(end)))
        };
        let sides = [(pair.first, [first, second]), (pair.second, [second, first])];
        let sides = sides.map(|side| could_break(side).then_some(side.1));
        if sides.iter().all(Option::is_none) {
            return None;
        }
        let (manifolds, fall) = (pair.contact.as_ref()?.manifolds.iter(), self.settings.gravity.length() * dt * dt);
        let impacts = manifolds.filter_map(|manifold| Impact::new(pair.ends(), [first, second], manifold, dt, fall));
        let impact = impacts.max_by(|a, b| a.energy().total_cmp(&b.energy()))?;
        let (capacity, zones) = weaker(sides.map(|bodies| {
            let zone = Zone::along(bodies?, impact.normal);
            Some((zone.capacity(bodies?[0].strength), zone))
        }));
        (impact.energy() >= capacity && !self.is_shielded(&impact)).then_some(Smash { impact, capacity, zones })
    }

    /// A fast body has contacts with all that is on its way, but reaches none behind something heavier than itself.
    fn is_shielded(&self, &Impact { ends, points: [from, to], normal, .. }: &Impact) -> bool {
        let (lighter, mut is_shielded) =
            (self.bodies[ends[0]].inverse_mass.max(self.bodies[ends[1]].inverse_mass), false);
        self.broad.cast_ray(from, to - from, 1.0, |index, limit| {
            let body = &self.bodies[index];
            let is_passed = |&end: &u32| end == index || self.filtered.contains_key(&pair_key(end, index));
            let could_stop = body.inverse_mass < lighter && !ends.iter().any(is_passed);
            is_shielded |= could_stop && body.shape.cast_ray_at(&body.pose, from, to - from, limit).is_some();
            limit
        });
        is_shielded && normal.dot(to - from) > 0.0
    }

    fn crush_of(&self, pair: &Pair, dt: f32) -> Option<Vec<Overload>> {
        let [first, second] = pair.ends().map(|end| &self.bodies[end]);
        let manifolds = &pair.contact.as_ref()?.manifolds;
        let force = manifolds.iter().map(|manifold| manifold.load).sum::<f32>() / dt;
        let could_break =
            |[own, other]: [&Body; 2]| force >= own.strength * Zone::least([&own.shape, &other.shape]).area;
        let sides = [[first, second], [second, first]].map(|bodies| could_break(bodies).then_some(bodies));
        if sides.iter().all(Option::is_none) {
            return None;
        }
        let manifold = manifolds.iter().max_by(|a, b| a.load.total_cmp(&b.load))?;
        let normal = first.pose.rotation * manifold.normal;
        let (bearable, zones) = weaker(sides.map(|bodies| {
            let zone = Zone::along(bodies?, normal);
            Some((zone.area * bodies?[0].strength, zone))
        }));
        let count = f32::from(manifold.len);
        let points = [
            first.pose.transform_point(manifold.points().iter().map(|point| point.on_first).sum::<Vec3>() / count),
            second.pose.transform_point(manifold.points().iter().map(|point| point.on_second).sum::<Vec3>() / count),
        ];
        let overload = |(side, inwards): (usize, Vec3)| {
            Some(self.overload(pair.ends()[side], points[side], inwards, force / bearable, zones[side]?))
        };
        (force >= bearable).then(|| [(0, -normal), (1, normal)].into_iter().filter_map(overload).collect())
    }

    fn overload(&self, index: u32, point: Vec3, inwards: Vec3, ratio: f32, zone: Zone) -> Overload {
        let to_own = self.bodies[index].origin_pose().inverse();
        Overload {
            body: BodyId(self.bodies.handle(index)),
            point: to_own.transform_point(point),
            direction: to_own.rotation * inwards,
            ratio,
            width: zone.area.sqrt(),
            depth: zone.depth,
            mass: f32::INFINITY,
            shot: None,
        }
    }
}
