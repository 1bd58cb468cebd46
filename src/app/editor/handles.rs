//! The arrows and rings round the selection, as geometry. They keep one size on the screen.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::app::view::{Orbit, Ray};

/// In logical pixels.
const ARROW_LENGTH: f32 = 96.0;
const RING_RADIUS: f32 = 62.0;
const KNOB_RADIUS: f32 = 9.0;
const REACH: f32 = 7.0;

/// Straight pieces in a ring.
const PIECES: usize = 48;

/// In degrees: what a turn snaps to, and a coarse one.
const TURN_STEPS: [f32; 2] = [1.0, 15.0];

/// A ring whose axis is more nearly across the line of sight than this cosine is dragged along the screen instead.
const EDGE_ON: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// Moves along an axis.
    Arrow(usize),
    /// Turns about one.
    Ring(usize),
    /// Moves level with the ground.
    Knob,
}

#[derive(Clone, Copy, Debug)]
pub struct Handles {
    pub pivot: Vec3,
    /// Whether there are rings.
    pub turns: bool,
}

/// What a drag has done so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    pub offset: Vec3,
    pub turn: Quat,
}

impl Shift {
    pub const NONE: Self = Self { offset: Vec3::ZERO, turn: Quat::IDENTITY };
}

impl Handles {
    /// Each as a line through pixels, those that come first to the pointer first.
    pub fn lines(self, orbit: &Orbit) -> Vec<(Handle, Vec<Vec2>)> {
        let (pixel, Some(middle)) = (self.metres_per_pixel(orbit), orbit.pixel_of(self.pivot)) else {
            return Vec::new();
        };
        let around = |piece: usize| Vec2::from_angle(TAU * piece as f32 / PIECES as f32);
        let seen = |offset: Vec3| orbit.pixel_of(self.pivot + offset * pixel);
        let knob = (Handle::Knob, (0..=PIECES).map(|piece| middle + around(piece) * 0.6 * KNOB_RADIUS).collect());
        let arrow = |axis: usize| {
            (
                Handle::Arrow(axis),
                [1.5 * KNOB_RADIUS, ARROW_LENGTH].iter().filter_map(|&along| seen(Vec3::AXES[axis] * along)).collect(),
            )
        };
        let ring = |axis: usize| {
            let point =
                |at: Vec2| seen(RING_RADIUS * (Vec3::AXES[(axis + 1) % 3] * at.x + Vec3::AXES[(axis + 2) % 3] * at.y));
            (Handle::Ring(axis), (0..=PIECES).map(around).filter_map(point).collect())
        };
        [knob].into_iter().chain((0..3).map(arrow)).chain((0..3).filter(|_| self.turns).map(ring)).collect()
    }

    pub fn at(self, pixel: Vec2, orbit: &Orbit) -> Option<Handle> {
        let to_piece = |ends: &[Vec2]| {
            let along =
                (pixel - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_squared(ends[1]).max(f32::MIN_POSITIVE);
            pixel.distance(ends[0].lerp(ends[1], along.clamp(0.0, 1.0)))
        };
        let near = self
            .lines(orbit)
            .into_iter()
            .map(|(handle, line)| (line.windows(2).map(to_piece).fold(f32::MAX, f32::min), handle));
        // An arrow comes before a ring that crosses it.
        let rank = |&(distance, handle): &(f32, Handle)| (matches!(handle, Handle::Ring(_)), distance.to_bits());
        near.filter(|(distance, _)| *distance <= REACH).min_by_key(rank).map(|(_, handle)| handle)
    }

    fn metres_per_pixel(self, orbit: &Orbit) -> f32 {
        orbit.pixel_size() * (self.pivot - orbit.eye()).dot(orbit.forward())
    }
}

pub struct Drag {
    pub handles: Handles,
    pub handle: Handle,
    pub shift: Shift,
    from: Vec2,
}

impl Drag {
    pub fn begin(handles: Handles, pixel: Vec2, orbit: &Orbit) -> Option<Self> {
        Some(Self { handles, handle: handles.at(pixel, orbit)?, shift: Shift::NONE, from: pixel })
    }

    /// A move snaps to the power of ten metres that is just over a pixel, so that the file gets round numbers.
    pub fn follow(&mut self, pixel: Vec2, is_coarse: bool, orbit: &Orbit) {
        let (pivot, rays) = (self.handles.pivot, [self.from, pixel].map(|pixel| orbit.ray_through(pixel)));
        let exponent = self.handles.metres_per_pixel(orbit).log10().ceil() as i32 + i32::from(is_coarse);
        let snapped =
            |metres: f32| ((f64::from(metres) / 10_f64.powi(exponent)).round() * 10_f64.powi(exponent)) as f32;
        let in_plane = |normal: Vec3| Some([meet(rays[0], pivot, normal)?, meet(rays[1], pivot, normal)?]);
        match self.handle {
            Handle::Arrow(axis) => {
                let facing = (orbit.eye() - pivot).reject_from(Vec3::AXES[axis]).normalize_or_zero();
                let offset = in_plane(facing).map(|[from, to]| Vec3::AXES[axis] * snapped((to - from)[axis]));
                self.shift.offset = offset.unwrap_or(self.shift.offset);
            }
            Handle::Knob => {
                self.shift.offset =
                    in_plane(Vec3::Y).map_or(self.shift.offset, |[from, to]| (to - from).with_y(0.0).map(snapped))
            }
            Handle::Ring(axis) => {
                let (axis, towards_eye) = (Vec3::AXES[axis], (orbit.eye() - pivot).normalize_or_zero());
                let angle = match in_plane(axis).filter(|_| axis.dot(towards_eye).abs() > EDGE_ON) {
                    Some([from, to]) => axis.dot(from.cross(to)).atan2(from.dot(to)),
                    None => {
                        let along = orbit.rotation().inverse() * axis.cross(towards_eye);
                        (pixel - self.from).dot(Vec2::new(along.x, -along.y)) / RING_RADIUS
                    }
                };
                let step = TURN_STEPS[usize::from(is_coarse)].to_radians();
                self.shift.turn = Quat::from_axis_angle(axis, (angle / step).round() * step);
            }
        }
    }
}

/// Where a ray meets a plane, from a point of that plane.
fn meet(ray: Ray, point: Vec3, normal: Vec3) -> Option<Vec3> {
    let distance = (point - ray.origin).dot(normal) / ray.direction.dot(normal);
    (distance > 0.0 && distance < 100.0 * ray.origin.distance(point)).then(|| ray.at(distance) - point)
}

#[cfg(test)]
mod tests {
    use kerf_scene::Camera;

    use super::*;
    use crate::app::view::Extent;

    #[test]
    fn a_handle_keeps_the_spot_that_was_taken_under_the_pointer() {
        let mut orbit = Orbit::default();
        orbit.area = Rect::new(0.0, 0.0, 800.0, 600.0);
        orbit.go_home(
            Some(&Camera { position: Vec3::new(2.0, 2.5, 3.0), look_at: Vec3::ZERO }),
            &Extent::of(&default()),
        );
        let handles = Handles { pivot: Vec3::new(0.3, 0.2, -0.1), turns: true };
        let (pixel, seen) =
            (handles.metres_per_pixel(&orbit), |offset: Vec3| orbit.pixel_of(handles.pivot + offset).unwrap());
        let dragged = |from: Vec3, to: Vec3, is_coarse| {
            let mut drag = Drag::begin(handles, seen(from), &orbit).unwrap();
            drag.follow(seen(to), is_coarse, &orbit);
            (drag.handle, drag.shift)
        };
        for axis in 0..3 {
            let (along, tip) = (Vec3::AXES[axis], Vec3::AXES[axis] * 90.0 * pixel);
            assert_eq!(
                dragged(tip, tip + 0.372 * along, false),
                (Handle::Arrow(axis), Shift { offset: 0.37 * along, ..Shift::NONE })
            );
            assert_eq!(dragged(tip, tip - 0.372 * along, true).1.offset, -0.4 * along);

            let rim = (Vec3::ONE - along).normalize() * RING_RADIUS * pixel;
            let (handle, shift) = dragged(rim, Quat::from_axis_angle(along, 0.51) * rim, true);
            assert!(
                handle == Handle::Ring(axis)
                    && shift.turn.abs_diff_eq(Quat::from_axis_angle(along, 30_f32.to_radians()), 1e-6)
            );
        }
        assert_eq!(dragged(Vec3::ZERO, Vec3::new(0.5, 0.0, -0.25), false).1.offset, Vec3::new(0.5, 0.0, -0.25));
        assert!(handles.at(seen(Vec3::ZERO) + 200.0, &orbit).is_none());
    }
}
