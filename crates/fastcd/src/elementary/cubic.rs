//! The volume that four moving points span. It is a cubic in time, and features can touch only where it is zero.

use glam::DVec3;

use crate::tolerance::TRIPLE_ROUNDING;

/// Keeps squares of coefficients from underflowing. The spans are scaled to about 1.
const LEAST_ERROR: f64 = 1e-60;

/// A triple root is approached by a steady share a step, and this many reach any error bound.
const MOST_STEPS: usize = 64;

pub struct Volume {
    /// Of 1, t, t² and t³.
    coefficients: [f64; 4],
    /// Bounds the rounding in any value from time 0 to 1.
    error: f64,
}

impl Volume {
    /// Of three spans, from their values at time 0 and their changes until time 1.
    pub fn new(start: [DVec3; 3], change: [DVec3; 3]) -> Self {
        let ([a, b, c], [da, db, dc]) = (start, change);
        let normal = [b.cross(c), b.cross(dc) + db.cross(c), db.cross(dc)];
        let coefficients = [
            a.dot(normal[0]),
            a.dot(normal[1]) + da.dot(normal[0]),
            a.dot(normal[2]) + da.dot(normal[1]),
            da.dot(normal[2]),
        ];
        let size = |span: usize| start[span].abs().max_element() + change[span].abs().max_element();
        let error = f64::from(TRIPLE_ROUNDING) * f64::EPSILON * size(0) * size(1) * size(2);
        Self { coefficients, error: error + LEAST_ERROR }
    }

    pub fn at(&self, time: f64) -> f64 {
        let [a, b, c, d] = self.coefficients;
        a + time * (b + time * (c + time * d))
    }

    /// The first time from `time` to 1 at which the volume may be zero.
    ///
    /// Each step goes to where a parabola that lies under the cubic comes down to twice the error, so it passes no root.
    pub fn next_zero(&self, mut time: f64) -> Option<f64> {
        let [_, b, c, d] = self.coefficients;
        for _ in 0..MOST_STEPS {
            let value = self.at(time);
            if value.abs() <= 4.0 * self.error {
                break;
            }
            let side = value.signum();
            let height = value.abs() - 2.0 * self.error;
            let slope = side * (b + time * (2.0 * c + 3.0 * d * time));
            let bend = side * (c + 3.0 * d * time) + (side * d * (1.0 - time)).min(0.0);
            let discriminant = slope * slope - 4.0 * bend * height;
            if discriminant < 0.0 || (slope >= 0.0 && bend >= 0.0) {
                return None;
            }
            let root = discriminant.sqrt();
            time += if slope < 0.0 { 2.0 * height / (root - slope) } else { (slope + root) / (-2.0 * bend) };
            if time > 1.0 {
                return None;
            }
        }
        Some(time)
    }
}
