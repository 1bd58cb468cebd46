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
    pub slots: [ManifoldPoint; MAX_POINTS],
    pub len: u8,
    /// The colour that it was last solved in.
    pub color: u8,
}

impl Manifold {
    pub fn new(normal: Vec3, points: &[ManifoldPoint]) -> Self {
        let slots = std::array::from_fn(|slot| points.get(slot).copied().unwrap_or_default());
        Self { normal, friction_impulse: Vec3::ZERO, twist_impulse: 0.0, slots, len: points.len() as u8, color: 0 }
    }

    pub fn points(&self) -> &[ManifoldPoint] {
        &self.slots[..usize::from(self.len)]
    }

    /// Takes on the impulses of a manifold that this one replaces. Each goes to the nearest new point, which keeps the
    /// total whether or not the same corners were picked.
    fn inherit(&mut self, old: &Self) {
        self.friction_impulse += old.friction_impulse;
        self.twist_impulse += old.twist_impulse;
        let points = &mut self.slots[..usize::from(self.len)];
        for old in old.points().iter().filter(|old| old.impulse > 0.0) {
            let distance = |point: &ManifoldPoint| {
                point.on_first.distance_squared(old.on_first).min(point.on_second.distance_squared(old.on_second))
            };
            if let Some(nearest) = points.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                nearest.impulse += old.impulse;
            }
        }
    }
}

/// Hands each old manifold's impulses to the new one whose normal is nearest, if it is near.
pub fn carry_impulses(old: &[Manifold], new: &mut [Manifold]) {
    for old in old {
        let alignment = |manifold: &Manifold| manifold.normal.dot(old.normal);
        let nearest = new.iter_mut().max_by(|a, b| alignment(a).total_cmp(&alignment(b)));
        if let Some(nearest) = nearest.filter(|nearest| alignment(nearest) > SAME_CONTACT) {
            nearest.inherit(old);
        }
    }
}
