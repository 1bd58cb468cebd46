//! Boxes, vertex paths and masks that sit in SIMD registers.

use glam::{Vec3, Vec3A};
use kerf_geometry::Aabb;
use kerf_lanes::{Lanes, Vectors};

use crate::Moment;

/// The straight line on which a vertex moves during the step.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Path {
    pub start: Vec3A,
    pub end: Vec3A,
}

impl Path {
    pub fn new(start: Vec3, end: Vec3) -> Self {
        Self { start: start.into(), end: end.into() }
    }

    #[inline(always)]
    pub fn at(&self, moment: Moment) -> Vec3A {
        if moment == Moment::Start { self.start } else { self.end }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.start.min(self.end), max: self.start.max(self.end) }
    }
}

/// An axis-aligned box, with its boundary.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline(always)]
    pub fn point(at: Vec3A) -> Self {
        Self { min: at, max: at }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Rounding keeps order, so a box that held another still does when both have grown by the same margin.
    #[inline(always)]
    pub fn expanded(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline(always)]
    pub fn size(self) -> Vec3A {
        self.max - self.min
    }

    #[inline(always)]
    pub fn center(self) -> Vec3A {
        0.5 * self.min + 0.5 * self.max
    }

    /// Half the surface area.
    #[inline(always)]
    pub fn area(self) -> f32 {
        let size = self.size();
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// A box whose sides move on straight lines through the step. Unlike the box round a whole path, it does not grow with
/// motion that neighbours share.
#[derive(Clone, Copy, Debug)]
pub struct MovingBounds {
    pub start: Bounds,
    pub end: Bounds,
}

impl MovingBounds {
    pub const EMPTY: Self = Self::still(Bounds::EMPTY);

    #[inline(always)]
    pub const fn still(bounds: Bounds) -> Self {
        Self { start: bounds, end: bounds }
    }

    #[inline(always)]
    pub fn vertex(path: &Path) -> Self {
        Self { start: Bounds::point(path.start), end: Bounds::point(path.end) }
    }

    #[inline(always)]
    pub fn triangle(paths: &[Path], [a, b, c]: [u32; 3]) -> Self {
        Self::vertex(&paths[a as usize]).union(Self::vertex(&paths[b as usize])).union(Self::vertex(&paths[c as usize]))
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { start: self.start.union(other.start), end: self.end.union(other.end) }
    }

    /// False only if one lies to the same side of the other at both ends of the step, and so throughout.
    #[inline(always)]
    pub fn may_meet(self, other: Self) -> bool {
        let reaches = |a: Self, b: Self| a.start.min.cmple(b.start.max) | a.end.min.cmple(b.end.max);
        (reaches(self, other) & reaches(other, self)).all()
    }

    /// Round all that it passes through.
    #[inline(always)]
    pub fn swept(self) -> Bounds {
        self.start.union(self.end)
    }
}

impl From<Bounds> for Aabb {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<Aabb> for Bounds {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

/// One point in each lane.
#[inline(always)]
pub fn points<L: Lanes>(point_of_lane: impl Fn(usize) -> Vec3A) -> Vectors<L> {
    Vectors::split(L::gather(
        #[inline(always)]
        |lane| point_of_lane(lane).extend(0.0).to_array(),
    ))
    .0
}

/// The places of the set bits, lowest first.
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}
