//! Rigid placements, and rotations computed with `libm` so that every platform gets the same bits.

use std::ops::Mul;

use glam::{DQuat, DVec3, Quat, Vec3};

/// A rotation followed by a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the origin goes.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A pose from its two halves.
    #[inline]
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// A translation.
    #[inline]
    pub const fn from_position(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// From the pose's own frame to the outer one.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.rotation * point + self.position
    }

    /// From the outer frame to the pose's own.
    #[inline]
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    /// The pose that undoes this one.
    #[inline]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation * -self.position, rotation)
    }

    /// Whether it is free of NaN and infinity.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }

    /// The pose a share `t` of the way to `other`, along the shortest arc at a constant rate. Exact at both ends.
    pub fn interpolate(&self, other: Self, t: f32) -> Self {
        if t == 1.0 {
            return other;
        }
        let position = self.position + t * (other.position - self.position);
        if t == 0.0 || self.rotation == other.rotation {
            return Self::new(position, self.rotation);
        }
        let turn = rotation_to_vector(other.rotation * self.rotation.conjugate());
        Self::new(position, (rotation_from_vector(t * turn) * self.rotation).normalize())
    }
}

impl Mul for Pose {
    type Output = Self;

    /// Applies `first`, then `self`.
    #[inline]
    fn mul(self, first: Self) -> Self {
        Self::new(self.transform_point(first.position), self.rotation * first.rotation)
    }
}

/// The right-handed rotation about `vector`, by its length in radians.
pub fn rotation_from_vector(vector: Vec3) -> Quat {
    precise_rotation(vector.as_dvec3()).as_quat()
}

/// The axis times the angle in radians, along the shortest arc.
pub fn rotation_to_vector(rotation: Quat) -> Vec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation }.as_dquat();
    let sine = rotation.xyz().length();
    if sine == 0.0 {
        return Vec3::ZERO;
    }
    (rotation.xyz() * (2.0 * libm::atan2(sine, rotation.w) / sine)).as_vec3()
}

/// The rotation about the world's X, then Y, then Z, by these angles in degrees.
pub fn rotation_from_degrees(degrees: Vec3) -> Quat {
    let about = |axis: DVec3, angle: f32| precise_rotation(axis * (f64::from(angle) % 360.0).to_radians());
    (about(DVec3::Z, degrees.z) * about(DVec3::Y, degrees.y) * about(DVec3::X, degrees.x)).as_quat()
}

/// The angles that [`rotation_from_degrees`] makes this rotation of, with the one about Y within ±90°.
pub fn rotation_to_degrees(rotation: Quat) -> Vec3 {
    let DQuat { x, y, z, w } = rotation.as_dquat().normalize();
    // From the half-sum and half-difference of the outer angles, which stay exact as the middle one nears ±90°.
    let (sum, difference) = (libm::atan2(z + x, w - y), libm::atan2(z - x, w + y));
    let middle = 2.0 * libm::atan2(libm::hypot(w + y, z - x), libm::hypot(w - y, z + x)) - std::f64::consts::FRAC_PI_2;
    let (sum, difference) = match middle.to_degrees() {
        89.99999.. => (difference, difference),
        ..-89.99999 => (sum, sum),
        _ => (sum, difference),
    };
    let degrees = DVec3::new(sum - difference, middle, sum + difference).map(f64::to_degrees);
    degrees.map(|angle| 180.0 - (180.0 - angle).rem_euclid(360.0)).as_vec3()
}

fn precise_rotation(vector: DVec3) -> DQuat {
    let angle = vector.length();
    if angle == 0.0 {
        return DQuat::IDENTITY;
    }
    let (sine, cosine) = libm::sincos(0.5 * angle);
    DQuat::from_vec4((vector * (sine / angle)).extend(cosine))
}
