//! Two bodies whose boxes overlap, and what is remembered about them from step to step.

use glam::Vec3;
use kerf_geometry::Pose;

use crate::body::{Body, drift};
use crate::broad::pair_key;
use crate::manifold::{Manifolds, carry_impulses};
use crate::narrow::{Approach, Collider, Flight};
use crate::slots::Slots;
use crate::tolerance::{CONTACT_MARGIN, REUSE_DRIFT, REUSE_SKINS, WARM_SWING};

#[derive(Clone, Debug)]
pub struct Pair {
    /// The first body's shape outranks the second's.
    pub first: u32,
    pub second: u32,
    /// In the first's frame, or zero.
    cached_axis: Vec3,
    has_shell: bool,
    pub contact: Option<Box<Contact>>,
}

#[derive(Clone, Debug)]
pub struct Contact {
    pub manifolds: Manifolds,
    /// The second body in the first's frame when the manifolds were found, if they can serve again near there.
    found_at: Option<Pose>,
}

impl Pair {
    fn new(key: u64, bodies: &Slots<Body>) -> Self {
        let (low, high) = ((key >> 32) as u32, key as u32);
        let (first, second) = if bodies[low].shape.outranks(&bodies[high].shape) { (low, high) } else { (high, low) };
        let has_shell = bodies[first].shape.is_shell() || bodies[second].shape.is_shell();
        Self { first, second, cached_axis: Vec3::ZERO, has_shell, contact: None }
    }

    pub fn key(&self) -> u64 {
        pair_key(self.first, self.second)
    }

    pub fn ends(&self) -> [u32; 2] {
        [self.first, self.second]
    }

    /// Moves what it remembers of one body by `change`. Returns whether the pair is still in the right order.
    pub fn follow_reshape(&mut self, body: u32, change: &Pose, bodies: &Slots<Body>) -> bool {
        self.cached_axis = Vec3::ZERO;
        if let Some(contact) = &mut self.contact {
            contact.found_at = None;
            for manifold in &mut contact.manifolds {
                if body == self.first {
                    manifold.normal = change.rotation * manifold.normal;
                }
                for point in &mut manifold.slots {
                    let own = if body == self.first { &mut point.on_first } else { &mut point.on_second };
                    *own = change.transform_point(*own);
                }
            }
        }
        bodies[self.first].shape.outranks(&bodies[self.second].shape)
    }

    /// Finds the contact for a step of `dt`, in which gravity moves a body by `fall`.
    #[inline]
    pub fn update(&mut self, bodies: &Slots<Body>, dt: f32, fall: f32, collider: &mut Collider) {
        if self.has_shell {
            self.find_contact::<true>(bodies, dt, fall, collider);
        } else {
            self.find_contact::<false>(bodies, dt, fall, collider);
        }
    }

    /// Compiled twice, so that a pile of solids pays nothing for shells.
    #[inline(never)]
    fn find_contact<const SHELL: bool>(&mut self, bodies: &Slots<Body>, dt: f32, fall: f32, collider: &mut Collider) {
        let (first, second) = (&bodies[self.first], &bodies[self.second]);
        let radius = first.shape.radius.min(second.shape.radius);
        let rest_margin = CONTACT_MARGIN * radius + fall;
        let (offset, travel) = (second.pose.position - first.pose.position, (second.velocity - first.velocity) * dt);

        let nearest =
            offset + travel * (-offset.dot(travel) / travel.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let reach = first.shape.radius + second.shape.radius + rest_margin;
        if nearest.length_squared() > reach * reach {
            self.contact = None;
            return;
        }

        // A long body that turns moves little where a small one lies near its middle.
        let lever = first.shape.swing.min(offset.length() + second.shape.radius);
        let swing = lever * (first.angular_velocity.length() * dt).min(1.0) + second.swing(dt);
        let to_first = first.pose.rotation.inverse();
        let pose = Pose::new(to_first * offset, to_first * second.pose.rotation);
        let skins = REUSE_SKINS * (first.shape.skin + second.shape.skin);
        let allowed_drift =
            if SHELL { skins.min(REUSE_DRIFT * radius) } else { REUSE_DRIFT * radius } - travel.length() - swing;
        // A shell is first even where it is the smaller.
        let drift_since = |found_at: &Pose| {
            if SHELL && first.shape.is_shell() && first.shape.radius < second.shape.radius {
                drift(&found_at.inverse(), &pose.inverse(), radius)
            } else {
                drift(found_at, &pose, second.shape.radius)
            }
        };
        if let Some(Contact { found_at: Some(found_at), .. }) = self.contact.as_deref()
            && drift_since(found_at) < allowed_drift
        {
            return;
        }

        let approach = Approach { pose, travel: to_first * travel, rest_margin, margin: rest_margin + swing };
        let mut manifolds = if SHELL {
            let turns = [first, second].map(|body| to_first * body.angular_velocity * dt);
            let flight = Flight { pose, travel: approach.travel, turns, lift: to_first * second.lift() };
            collider.shell_manifolds(&first.shape, &second.shape, &approach, &flight)
        } else {
            collider.manifolds(&first.shape, &second.shape, &approach, &mut self.cached_axis)
        };
        let is_reusable = allowed_drift > 0.0 && !first.shape.is_curved && !second.shape.is_curved;
        let found_at = is_reusable.then_some(pose);
        match &mut self.contact {
            _ if manifolds.is_empty() => self.contact = None,
            Some(contact) => {
                if swing < WARM_SWING * radius {
                    carry_impulses(&contact.manifolds, &mut manifolds);
                }
                **contact = Contact { manifolds, found_at };
            }
            None => self.contact = Some(Box::new(Contact { manifolds, found_at })),
        }
    }
}

/// Adds pairs for those of the ascending `keys` that have none. Both lists stay in order of key.
pub fn add_new(pairs: &mut Vec<Pair>, keys: &[u64], bodies: &Slots<Body>) {
    if keys.is_empty() {
        return;
    }
    let mut merged = Vec::with_capacity(pairs.len() + keys.len());
    let mut keys = keys.iter().copied().peekable();
    for pair in pairs.drain(..) {
        while let Some(key) = keys.next_if(|&key| key <= pair.key()) {
            if key != pair.key() {
                merged.push(Pair::new(key, bodies));
            }
        }
        merged.push(pair);
    }
    merged.extend(keys.map(|key| Pair::new(key, bodies)));
    *pairs = merged;
}
