//! Seeded random numbers: the SplitMix64 generator of Steele, Lea and Flood. Not for cryptography.

use glam::{Quat, Vec3, Vec4};

/// A generator that gives the same sequence for a seed on every platform.
#[derive(Clone, Debug)]
pub struct Random {
    state: u64,
}

impl Random {
    /// Any seed will do, zero too.
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// The next 64 bits.
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A whole number from zero up to, but not including, `count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next_u64()) * count as u128) >> 64) as usize
    }

    /// A number spread evenly from `low` to `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        let share = (self.next_u64() >> 40) as f32 / (1 << 24) as f32;
        low + share * (high - low)
    }

    /// A number spread evenly from 0 to 1, with all the digits of an `f64`, so that ties do not happen.
    pub fn fraction(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A direction spread evenly over the sphere.
    pub fn unit_vector(&mut self) -> Vec3 {
        loop {
            let point = self.in_box(Vec3::ONE);
            if (0.01..=1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }

    /// A point spread evenly over the box from `-half` to `half`.
    pub fn in_box(&mut self, half: Vec3) -> Vec3 {
        Vec3::new(self.range(-half.x, half.x), self.range(-half.y, half.y), self.range(-half.z, half.z))
    }

    /// A rotation spread evenly over all rotations.
    pub fn rotation(&mut self) -> Quat {
        loop {
            let point: Vec4 = self.in_box(Vec3::ONE).extend(self.range(-1.0, 1.0));
            if (0.01..=1.0).contains(&point.length_squared()) {
                return Quat::from_vec4(point.normalize());
            }
        }
    }
}
