//! Contact points as they are kept from step to step, with the impulses that start the solver warm.

use glam::Vec3;
use smallvec::SmallVec;

use crate::tolerance::SAME_CONTACT;

pub const MAX_POINTS: usize = 4;

/// Two convex shapes have one manifold. Compounds and meshes have one for each normal.
pub type Manifolds = SmallVec<[Manifold; 1]>;

/// A point on each body, in that body's frame, so that the gap between them follows from the poses alone.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ManifoldPoint {
    pub on_first: Vec3,
    /// Along the normal in the last sub-step, in N·s.
    pub impulse: f32,
    pub on_second: Vec3,
    /// The gap when it was last measured, negative for overlap.
    pub separation: f32,
}

#[derive(Clone, Debug)]
pub struct Manifold {
    /// From the first body to the second, in the first's frame.
    pub normal: Vec3,
    /// In world space, on the second body.
    pub friction_impulse: Vec3,
    /// About the normal.
    pub twist_impulse: f32,
    /// Against rolling, in world space, on the second body.
    pub rolling_impulse: Vec3,
    /// In metres: how much more compressed its spring counts as than it is.
    pub preload: f32,
    /// Along the normal over the whole of the last step, in N·s.
    pub load: f32,
    pub slots: [ManifoldPoint; MAX_POINTS],
    pub len: u8,
    /// The colour that it was last solved in.
    pub color: u8,
}

impl Manifold {
    pub fn new(normal: Vec3, points: &[ManifoldPoint]) -> Self {
        let slots = std::array::from_fn(|slot| points.get(slot).copied().unwrap_or_default());
        Self {
            normal,
            friction_impulse: Vec3::ZERO,
            twist_impulse: 0.0,
            rolling_impulse: Vec3::ZERO,
            preload: 0.0,
            load: 0.0,
            slots,
            len: points.len() as u8,
            color: 0,
        }
    }

    pub fn points(&self) -> &[ManifoldPoint] {
        &self.slots[..usize::from(self.len)]
    }
}

/// Hands each old point's impulse to the nearest new point that pushes the same way, which keeps the total whether or
/// not the same corners were picked. Friction goes with the point that bore most.
pub fn carry_impulses(old: &[Manifold], new: &mut [Manifold]) {
    for old in old {
        let mut heaviest = (0.0, None);
        for point in old.points().iter().filter(|point| point.impulse > 0.0) {
            let Some((manifold, slot)) = nearest(point, old.normal, new) else { break };
            new[manifold].slots[slot].impulse += point.impulse;
            if point.impulse > heaviest.0 {
                heaviest = (point.impulse, Some(manifold));
            }
        }
        if let Some(heir) = heaviest.1.map(|manifold| &mut new[manifold]) {
            heir.friction_impulse += old.friction_impulse;
            heir.twist_impulse += old.twist_impulse;
            heir.rolling_impulse += old.rolling_impulse;
            heir.preload = heir.preload.max(old.preload);
        }
    }
}

fn nearest(point: &ManifoldPoint, normal: Vec3, manifolds: &[Manifold]) -> Option<(usize, usize)> {
    let mut best = (f32::MAX, None);
    for (index, manifold) in
        manifolds.iter().enumerate().filter(|(_, manifold)| manifold.normal.dot(normal) > SAME_CONTACT)
    {
        let turned = manifold.normal.distance_squared(normal) * point.on_second.length_squared();
        for (slot, other) in manifold.points().iter().enumerate() {
            let moved =
                other.on_first.distance_squared(point.on_first).min(other.on_second.distance_squared(point.on_second));
            if moved + turned < best.0 {
                best = (moved + turned, Some((index, slot)));
            }
        }
    }
    best.1
}
