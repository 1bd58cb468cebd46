//! Two bodies whose boxes overlap, and what is remembered about them from step to step.

use glam::Vec3;
use kerf_geometry::Pose;

use super::Outlook;
use super::sieve::Gap;
use crate::body::{Body, drift};
use crate::broad::pair_key;
use crate::manifold::{Manifolds, carry_impulses};
use crate::narrow::sat::Feature;
use crate::narrow::{Approach, Axis, Collider, Flight, Memory};
use crate::proxy::{Proxy, Trait};
use crate::slots::Slots;
use crate::tolerance::{CONTACT_MARGIN, REUSE_DRIFT, REUSE_SKINS, WARM_SWING};

#[derive(Clone, Debug)]
pub struct Pair {
    /// The first body's shape outranks the second's.
    pub first: u32,
    pub second: u32,
    pub(super) gap: Gap,
    pub contact: Option<Box<Contact>>,
}

#[derive(Clone, Debug)]
pub struct Contact {
    pub manifolds: Manifolds,
    /// The second body in the first's frame when the manifolds were found, if they can serve again near there.
    found_at: Option<Pose>,
    /// What gave the normal, between two hulls.
    feature: Option<Feature>,
}

impl Pair {
    pub(super) fn new(key: u64, bodies: &Slots<Body>) -> Self {
        let (low, high) = ((key >> 32) as u32, key as u32);
        let (first, second) = if bodies[low].shape.outranks(&bodies[high].shape) { (low, high) } else { (high, low) };
        Self { first, second, ..Self::vacant() }
    }

    pub(super) fn vacant() -> Self {
        Self { first: 0, second: 0, gap: Gap::NONE, contact: None }
    }

    pub fn key(&self) -> u64 {
        pair_key(self.first, self.second)
    }

    pub fn ends(&self) -> [u32; 2] {
        [self.first, self.second]
    }

    /// Moves what it remembers of one body by `change`. Returns whether the pair is still in the right order.
    pub fn follow_reshape(&mut self, body: u32, change: &Pose, bodies: &Slots<Body>) -> bool {
        self.gap = Gap::NONE;
        if let Some(contact) = &mut self.contact {
            (contact.found_at, contact.feature) = (None, None);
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

    /// How the bodies lie and move, unless the pair is settled without a look at their shapes.
    #[inline]
    pub(super) fn approach(&mut self, outlook @ &Outlook { proxies, dt, fall, .. }: &Outlook) -> Option<Approach> {
        let [first, second] = self.ends().map(|end| &proxies[end as usize]);
        let rest_margin = CONTACT_MARGIN * first.radius.min(second.radius) + fall;
        let (offset, travel) = (second.position - first.position, (second.velocity - first.velocity) * dt);

        let when = -offset.dot(travel) / travel.length_squared().max(f32::MIN_POSITIVE);
        let reach = first.radius + second.radius + rest_margin;
        if (offset + travel * when.clamp(0.0, 1.0)).length_squared() > reach * reach {
            self.contact = None;
            return None;
        }

        // A long body that turns moves little where a small one lies near its middle.
        let lever = first.swing.min(offset.length() + second.radius);
        let (swing, to_first) = (lever * first.turn + second.swing * second.turn, first.rotation.inverse());
        let pose = Pose::new(to_first * offset, to_first * second.rotation);
        let mut allowed_drift = REUSE_DRIFT * first.radius.min(second.radius);
        if has_shell([first, second]) {
            let skins: f32 = self.ends().iter().map(|&end| outlook.bodies[end].shape.skin).sum();
            allowed_drift = allowed_drift.min(REUSE_SKINS * skins);
        }
        allowed_drift = allowed_drift - travel.length() - swing;
        if let Some(Contact { found_at, .. }) = self.contact.as_deref_mut() {
            // A shell is first even where it is the smaller.
            let drift_since = |found_at: Pose| {
                if first.is(Trait::Shell) && first.radius < second.radius {
                    drift(&found_at.inverse(), &pose.inverse(), first.radius)
                } else {
                    drift(&found_at, &pose, second.radius)
                }
            };
            if found_at.is_some_and(|found_at| drift_since(found_at) < allowed_drift) {
                return None;
            }
        }
        let is_reusable = allowed_drift > 0.0 && !first.is(Trait::Curved) && !second.is(Trait::Curved);
        Some(Approach { pose, travel: to_first * travel, rest_margin, margin: rest_margin + swing, is_reusable })
    }

    /// Finds the contact from the shapes.
    pub(super) fn collide(&mut self, approach: &Approach, outlook: &Outlook, collider: &mut Collider) {
        let proxies = self.ends().map(|end| &outlook.proxies[end as usize]);
        let [first, second] = self.ends().map(|end| &outlook.bodies[end]);
        let to_first = first.pose.rotation.inverse();
        let mut memory = Memory {
            parting: (self.gap.axis != Vec3::ZERO).then(|| Axis { normal: to_first * self.gap.axis, separation: 0.0 }),
            feature: self.contact.as_ref().and_then(|contact| contact.feature),
        };
        let mut manifolds = if has_shell(proxies) {
            let turns = [first, second].map(|body| to_first * body.angular_velocity * outlook.dt);
            let flight = Flight { pose: approach.pose, travel: approach.travel, turns, lift: to_first * second.lift() };
            collider.shell_manifolds(&first.shape, &second.shape, approach, &flight)
        } else {
            collider.manifolds(&first.shape, &second.shape, approach, &mut memory)
        };
        self.gap = match memory.parting {
            Some(Axis { normal, separation }) => {
                Gap::new((first.pose.rotation * normal).normalize(), separation, proxies)
            }
            None => Gap::NONE,
        };

        let (found_at, feature) = (approach.is_reusable.then_some(approach.pose), memory.feature);
        match &mut self.contact {
            _ if manifolds.is_empty() => self.contact = None,
            Some(contact) => {
                if approach.margin - approach.rest_margin < WARM_SWING * proxies[0].radius.min(proxies[1].radius) {
                    carry_impulses(&contact.manifolds, &mut manifolds);
                }
                **contact = Contact { manifolds, found_at, feature };
            }
            None => self.contact = Some(Box::new(Contact { manifolds, found_at, feature })),
        }
    }
}

fn has_shell(proxies: [&Proxy; 2]) -> bool {
    proxies[0].is(Trait::Shell) | proxies[1].is(Trait::Shell)
}
