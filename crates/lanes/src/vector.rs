//! Vectors and rotations with one in each lane.

use std::ops::{Add, Mul, Neg, Sub};

use crate::Lanes;

/// A 3-vector in each lane.
#[derive(Clone, Copy)]
pub struct Vectors<L> {
    /// The first components.
    pub x: L,
    /// The second components.
    pub y: L,
    /// The third components.
    pub z: L,
}

impl<L: Lanes> Vectors<L> {
    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(vector: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = vector.into();
        Self { x: L::splat(x), y: L::splat(y), z: L::splat(z) }
    }

    /// Zero in every lane.
    #[inline(always)]
    pub fn zero() -> Self {
        Self::splat([0.0; 3])
    }

    /// Gathered quads as a vector and a fourth number.
    #[inline(always)]
    pub fn split([x, y, z, fourth]: [L; 4]) -> (Self, L) {
        (Self { x, y, z }, fourth)
    }

    /// The inverse of [`Vectors::split`].
    #[inline(always)]
    pub fn join(self, fourth: L) -> [L; 4] {
        [self.x, self.y, self.z, fourth]
    }

    /// The vector in one lane.
    #[inline(always)]
    pub fn lane(self, lane: usize) -> [f32; 3] {
        [self.x.to_array()[lane], self.y.to_array()[lane], self.z.to_array()[lane]]
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// The product of each component with its like.
    #[inline(always)]
    pub fn scaled(self, factors: Self) -> Self {
        Self { x: self.x * factors.x, y: self.y * factors.y, z: self.z * factors.z }
    }

    /// `if mask { yes } else { no }`.
    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self { x: L::select(mask, yes.x, no.x), y: L::select(mask, yes.y, no.y), z: L::select(mask, yes.z, no.z) }
    }
}

impl<L: Lanes> Add for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<L: Lanes> Sub for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<L: Lanes> Mul<L> for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

impl<L: Lanes> Neg for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

/// A unit quaternion in each lane.
#[derive(Clone, Copy)]
pub struct Rotations<L> {
    vector: Vectors<L>,
    scalar: L,
}

impl<L: Lanes> Rotations<L> {
    /// From gathered quads in the order x, y, z, w.
    #[inline(always)]
    pub fn new(columns: [L; 4]) -> Self {
        let (vector, scalar) = Vectors::split(columns);
        Self { vector, scalar }
    }

    /// The rotation that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { vector: -self.vector, scalar: self.scalar }
    }

    /// `vectors`, rotated.
    #[inline(always)]
    pub fn apply(self, vectors: Vectors<L>) -> Vectors<L> {
        let across = self.vector.cross(vectors) * L::splat(2.0);
        vectors + across * self.scalar + self.vector.cross(across)
    }
}
