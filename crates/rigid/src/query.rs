//! Reading the world.

use std::ops::Range;

use glam::Vec3;
use kerf_geometry::{Aabb, Pose};
use kerf_lanes::{Simd, in_shares};

use crate::body::{Activity, Body, BodyId, BodyState};
use crate::joint::{JointId, JointState};
use crate::manifold::Manifold;
use crate::narrow::Collider;
use crate::pairs::Pair;
use crate::shape::{RayHit, Shape};
use crate::slots::Handle;
use crate::solver::UNCOLORED;
use crate::world::{BODIES_PER_TASK, World};

/// A point at which two bodies touch, or are about to.
#[derive(Clone, Copy, Debug)]
pub struct ContactPoint {
    /// In world space, on the smaller body.
    pub position: Vec3,
    /// Out of the larger body.
    pub normal: Vec3,
    /// In metres; negative for overlap.
    pub separation: f32,
    /// Along the normal in the last sub-step, in N·s.
    pub impulse: f32,
    /// The solver colour. `None` for a body's contacts past the last colour, which are solved one by one.
    pub color: Option<u8>,
}

/// How much the engine is working on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Bodies of every kind.
    pub bodies: usize,
    /// Dynamic bodies that are awake.
    pub awake: usize,
    /// Dynamic bodies that are asleep.
    pub asleep: usize,
    /// Pairs whose boxes overlap, and that have a body awake.
    pub pairs: usize,
    /// Manifolds of those pairs.
    pub manifolds: usize,
    /// Points of those manifolds.
    pub points: usize,
    /// Joints, awake or not.
    pub joints: usize,
    /// Colours that the contacts took in the last step.
    pub colors: usize,
}

impl World {
    /// A body's state, unless it is gone.
    pub fn body(&self, id: BodyId) -> Option<BodyState> {
        self.bodies.get(id.0).map(|body| self.state_of(id.0, body))
    }

    /// Whether a body is still there.
    pub fn has_body(&self, id: BodyId) -> bool {
        self.bodies.get(id.0).is_some()
    }

    /// Where a body's solid was before the last solve, and where it is. `None` if it is gone or set aside.
    pub fn last_move(&self, id: BodyId) -> Option<[Pose; 2]> {
        let body = self.bodies.get(id.0).filter(|body| body.activity != Activity::SetAside)?;
        let before = if body.is_awake() { body.previous_pose } else { body.pose };
        Some([before * body.shape.mass_frame.inverse(), body.origin_pose()])
    }

    /// The bodies that may have been within `bounds` during the last step, in ascending order.
    pub fn bodies_near(&self, bounds: Aabb) -> impl Iterator<Item = BodyId> {
        self.broad.overlapping(&bounds).into_iter().map(|index| BodyId(self.bodies.handle(index)))
    }

    /// The number of bodies of every kind.
    pub fn body_count(&self) -> usize {
        self.bodies.len()
    }

    /// A number that goes up whenever a body may have changed.
    pub fn revision(&self) -> u64 {
        self.bodies.revision()
    }

    /// The bodies in a range of [indices](BodyId::index) that may have come or changed since a revision, in order.
    pub fn changed_bodies(&self, since: u64, indices: Range<usize>) -> impl Iterator<Item = (BodyId, BodyState)> {
        self.bodies.changed(since, indices).map(|(index, body)| {
            let handle = self.bodies.handle(index);
            (BodyId(handle), self.state_of(handle, body))
        })
    }

    /// Every body, in ascending order of id.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, BodyState)> {
        self.bodies.iter().map(|(handle, body)| (BodyId(handle), self.state_of(handle, body)))
    }

    fn state_of(&self, handle: Handle, body: &Body) -> BodyState {
        BodyState {
            pose: body.origin_pose(),
            center_of_mass: body.pose.position,
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            bounds: *self.broad.bounds(handle.index),
            asleep: matches!(body.activity, Activity::Asleep(_)),
            set_aside: body.activity == Activity::SetAside,
        }
    }

    /// A joint's state, unless it is gone.
    pub fn joint(&self, id: JointId) -> Option<JointState> {
        self.joints.get(id.0).map(|joint| joint.state(&self.bodies))
    }

    /// Every joint, in ascending order of id.
    pub fn joints(&self) -> impl Iterator<Item = JointState> {
        self.joints.iter().map(|(_, joint)| joint.state(&self.bodies))
    }

    fn manifolds(&self) -> impl Iterator<Item = (&Pair, &Manifold)> {
        let contacts = self.pairs.touching().filter_map(|pair| Some((pair, pair.contact.as_ref()?)));
        contacts.flat_map(|(pair, contact)| contact.manifolds.iter().map(move |manifold| (pair, manifold)))
    }

    /// The contact points of bodies that are awake.
    pub fn contact_points(&self) -> impl Iterator<Item = ContactPoint> {
        self.manifolds().flat_map(|(pair, manifold)| {
            let [first, second] = pair.ends().map(|end| &self.bodies[end]);
            let normal = first.previous_pose.rotation * manifold.normal;
            let color = (manifold.color != UNCOLORED).then_some(manifold.color);
            // A curved body rolls its point away, so the point is carried along without being turned.
            let carrier = if second.shape.is_curved { second.previous_pose.rotation } else { second.pose.rotation };
            manifold.points().iter().map(move |point| ContactPoint {
                position: second.pose.position + carrier * point.on_second,
                normal,
                separation: point.separation,
                impulse: point.impulse,
                color,
            })
        })
    }

    /// The two bodies of each manifold that overlaps, and how deeply, in metres.
    pub fn penetrations(&self) -> impl Iterator<Item = ([BodyId; 2], f32)> {
        self.manifolds().filter_map(|(pair, manifold)| {
            let depth = manifold.points().iter().map(|point| -point.separation).fold(0.0, f32::max);
            (depth > 0.0).then(|| (pair.ends().map(|end| BodyId(self.bodies.handle(end))), depth))
        })
    }

    /// How much the engine is working on.
    pub fn counts(&self) -> Counts {
        let (manifolds, points) = self.pairs.contact_counts();
        let dynamic = |task: &[u32]| task.iter().filter(|&&index| self.bodies[index].is_dynamic()).count();
        Counts {
            bodies: self.bodies.len(),
            awake: in_shares(self.awake.chunks(BODIES_PER_TASK), dynamic).into_iter().sum(),
            asleep: self.sleepers,
            pairs: self.pairs.len(),
            manifolds,
            points,
            joints: self.joints.len(),
            colors: self.colors,
        }
    }

    /// The first body that a ray hits within `max_distance`. A ray that starts inside a convex part passes out of it.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<(BodyId, RayHit)> {
        self.cast_ray_among(origin, direction, max_distance, |_| true)
    }

    /// The same, passing through the bodies that are not wanted.
    pub fn cast_ray_among(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        is_wanted: impl Fn(BodyId) -> bool,
    ) -> Option<(BodyId, RayHit)> {
        let mut first = None;
        self.broad.cast_ray(origin, direction, max_distance, |index, limit| {
            let (id, body) = (BodyId(self.bodies.handle(index)), &self.bodies[index]);
            let hit = body.shape.cast_ray_at(&body.pose, origin, direction, limit);
            let Some(hit) = hit.filter(|_| is_wanted(id)) else { return limit };
            first = Some((id, hit));
            hit.distance
        });
        first
    }

    /// The bodies that overlap `shape` with its solid's origin at `pose`, in ascending order. A mesh or shell has no
    /// inside, and two of them never overlap.
    pub fn overlapping(&self, shape: &Shape, pose: &Pose) -> Vec<BodyId> {
        let pose = *pose * shape.mass_frame;
        let mut collider = Collider::new(Simd::best());
        let mut found = self.broad.overlapping(&shape.bounds_at(&pose));
        found.retain(|&index| {
            let body = &self.bodies[index];
            if body.shape.outranks(shape) {
                collider.overlaps(&body.shape, shape, &(body.pose.inverse() * pose))
            } else {
                collider.overlaps(shape, &body.shape, &(pose.inverse() * body.pose))
            }
        });
        found.into_iter().map(|index| BodyId(self.bodies.handle(index))).collect()
    }
}
