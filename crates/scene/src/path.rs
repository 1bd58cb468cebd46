//! The route of a kinematic body.

use glam::Vec3;
use kerf_geometry::Pose;

/// World poses at increasing times. The body rests at the first before it and at the last after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    keys: Vec<(f64, Pose)>,
    smooth: bool,
}

impl Path {
    /// A path through `keys`, each a time in seconds and a pose. A `smooth` one comes to rest at every key.
    ///
    /// Gives `None` unless there is a key and the times increase.
    pub fn new(keys: Vec<(f64, Pose)>, smooth: bool) -> Option<Self> {
        let ordered = keys.windows(2).all(|pair| pair[0].0 < pair[1].0);
        (ordered && !keys.is_empty()).then_some(Self { keys, smooth })
    }

    /// Its keys, and whether it is smooth.
    pub fn parts(&self) -> (&[(f64, Pose)], bool) {
        (&self.keys, self.smooth)
    }

    /// The pose at `time` seconds. Between two keys the body turns the shorter way round.
    pub fn pose_at(&self, time: f64) -> Pose {
        let passed = self.keys.partition_point(|key| key.0 <= time);
        let (start, from) = self.keys[passed.saturating_sub(1)];
        if passed == 0 || passed == self.keys.len() || time == start {
            return from;
        }
        let (end, to) = self.keys[passed];
        let linear = (time - start) / (end - start);
        let fraction = if self.smooth { linear * linear * (3.0 - 2.0 * linear) } else { linear };
        from.interpolate(to, fraction as f32)
    }

    /// The same route, moved by `offset`.
    pub(crate) fn translated(&self, offset: Vec3) -> Self {
        let keys = self.keys.iter().map(|&(time, pose)| (time, Pose::new(pose.position + offset, pose.rotation)));
        Self { keys: keys.collect(), smooth: self.smooth }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along_x(keys: &[(f64, f32)], smooth: bool) -> Option<Path> {
        Path::new(keys.iter().map(|&(time, x)| (time, Pose::from_position(Vec3::X * x))).collect(), smooth)
    }

    #[test]
    fn is_linear_between_keys_and_held_outside_them() {
        let path = along_x(&[(1.0, 2.0), (3.0, 6.0), (4.0, 0.0)], false).unwrap();
        for (time, x) in [(0.0, 2.0), (1.0, 2.0), (1.5, 3.0), (3.0, 6.0), (3.5, 3.0), (4.0, 0.0), (99.0, 0.0)] {
            assert_eq!(path.pose_at(time).position.x, x, "at {time} s");
        }
    }

    #[test]
    fn a_smooth_path_meets_its_keys_at_rest() {
        let path = along_x(&[(0.0, 0.0), (1.0, 1.0)], true).unwrap();
        assert_eq!(path.pose_at(0.5).position.x, 0.5);
        assert!(path.pose_at(0.01).position.x < 0.001);
        assert!(path.pose_at(0.99).position.x > 0.999);
    }

    #[test]
    fn needs_keys_in_order() {
        assert!(along_x(&[], false).is_none());
        assert!(along_x(&[(1.0, 0.0), (1.0, 1.0)], false).is_none());
    }
}
