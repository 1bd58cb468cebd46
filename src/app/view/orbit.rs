//! The camera as geometry: an eye that turns about a focus, and the rays through its pixels.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use kerf_scene::Camera;

use super::extent::{Extent, corners};

/// The tangents of half the angles that the view spans at least, across and up: 63° by 45°. A window of another
/// shape shows more in one direction, so that panels never crop what a scene's camera was set to show.
const LEAST_SPAN: Vec2 = Vec2::new(0.61, 0.414);

/// Radians for each logical pixel of a drag: a drag across the window is about one turn.
const TURN_RATE: f32 = 0.005;

/// How far above the ground an orbit stops, as a share of its radius.
const GROUND_CLEARANCE: f32 = 0.02;

/// Where an automatic camera looks from: a little to the right and above, in radians.
const AUTOMATIC_YAW: f32 = 0.55;
const AUTOMATIC_PITCH: f32 = -0.35;

/// The share of the view that an automatically framed subject may fill.
const FILL: f32 = 0.85;

/// A half-line in the world, with a unit direction.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

#[derive(Resource, Clone, Debug)]
pub struct Orbit {
    pub focus: Vec3,
    /// From the eye to the focus, in metres.
    pub distance: f32,
    yaw: f32,
    pitch: f32,
    /// The height that an orbit stops at.
    pub ground: Option<f32>,
    /// The part of the window that the panels leave, in logical pixels.
    pub area: Rect,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            focus: Vec3::ZERO,
            distance: 1.0,
            yaw: 0.0,
            pitch: 0.0,
            ground: None,
            area: Rect::new(0.0, 0.0, 1.0, 1.0),
        }
    }
}

impl Orbit {
    /// Goes to the scene's own camera, or else to where its whole subject shows, whatever the window's shape.
    pub fn go_home(&mut self, camera: Option<&Camera>, extent: &Extent) {
        self.ground = extent.ground;
        if let Some(camera) = camera {
            let offset = camera.position - camera.look_at;
            (self.focus, self.distance) = (camera.look_at, offset.length().max(f32::MIN_POSITIVE));
            (self.yaw, self.pitch) = (offset.x.atan2(offset.z), -offset.y.atan2(offset.xz().length()));
            return;
        }
        (self.focus, self.yaw, self.pitch) = (extent.subject.center(), AUTOMATIC_YAW, AUTOMATIC_PITCH);
        // Half a body of room all round, so that a lone body is seen in its surroundings.
        self.distance = corners(&extent.subject.expanded(extent.body_size / 2.0))
            .map(|corner| self.rotation().inverse() * (corner - self.focus))
            .map(|corner| corner.z + (corner.xy().abs() / (FILL * LEAST_SPAN)).max_element())
            .into_iter()
            .fold(0.0, f32::max);
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    pub fn eye(&self) -> Vec3 {
        self.focus - self.forward() * self.distance
    }

    /// Metres across one logical pixel, for each metre of depth.
    pub fn pixel_size(&self) -> f32 {
        (LEAST_SPAN / self.area.half_size()).max_element()
    }

    /// The angle from the bottom of the view to its top.
    pub fn vertical_field_of_view(&self) -> f32 {
        2.0 * (self.pixel_size() * self.area.height() / 2.0).atan()
    }

    /// The point that is seen at a place in the window, `depth` metres in front of the eye.
    pub fn point_at(&self, pixel: Vec2, depth: f32) -> Vec3 {
        self.eye() + self.sight(pixel) * depth
    }

    /// Where a point is seen in the window, unless it is behind the eye.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.rotation().inverse() * (point - self.eye());
        (seen.z < 0.0).then(|| self.area.center() + Vec2::new(seen.x, -seen.y) / (-seen.z * self.pixel_size()))
    }

    pub fn ray_through(&self, pixel: Vec2) -> Ray {
        Ray { origin: self.eye(), direction: self.sight(pixel).normalize() }
    }

    fn sight(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.area.center()) * self.pixel_size();
        self.rotation() * Vec3::new(offset.x, -offset.y, -1.0)
    }

    /// Swings the eye about the focus, so that the scene turns with the pointer. It stops just above the ground,
    /// or a drag that missed its body would leave nothing in view but the floor's underside.
    pub fn turn(&mut self, pixels: Vec2) {
        let lowest = self.ground.map_or(f32::MIN, |ground| ground + GROUND_CLEARANCE * self.distance);
        let steepest = ((self.focus.y - lowest) / self.distance).clamp(-1.0, 1.0).asin().max(self.pitch);
        self.swing(pixels);
        self.pitch = self.pitch.min(steepest);
    }

    fn swing(&mut self, pixels: Vec2) {
        self.yaw -= pixels.x * TURN_RATE;
        self.pitch = (self.pitch - pixels.y * TURN_RATE).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Swings the focus about the eye, as when turning one's head.
    pub fn look(&mut self, pixels: Vec2) {
        let eye = self.eye();
        self.swing(pixels / 2.0);
        self.focus = eye + self.forward() * self.distance;
    }

    /// Slides sideways, so that what is at the focus stays under the pointer.
    pub fn pan(&mut self, pixels: Vec2) {
        self.focus += self.rotation() * Vec3::new(-pixels.x, pixels.y, 0.0) * self.pixel_size() * self.distance;
    }

    /// Multiplies the distance, as far as the scene's size makes sense of.
    pub fn zoom(&mut self, factor: f32, extent: &Extent) {
        let nearest = (extent.body_size / 10.0).min(self.distance);
        let farthest = (extent.whole.size().length() * 20.0).max(self.distance);
        self.distance = (self.distance * factor).clamp(nearest, farthest);
    }

    /// Moves to the right, straight up and ahead by these many metres.
    pub fn fly(&mut self, by: Vec3) {
        self.focus += self.rotation() * Vec3::new(by.x, 0.0, -by.z) + Vec3::Y * by.y;
    }
}

#[cfg(test)]
mod tests {
    use kerf_geometry::{Aabb, Random};

    use super::*;

    /// Where a point is drawn, by way of an ordinary projection matrix.
    fn project(orbit: &Orbit, point: Vec3) -> Vec2 {
        let lens =
            Mat4::perspective_rh(orbit.vertical_field_of_view(), orbit.area.width() / orbit.area.height(), 1e-3, 1e5);
        let clip = (lens * Mat4::look_at_rh(orbit.eye(), orbit.focus, Vec3::Y)).project_point3(point);
        orbit.area.center() + clip.xy() * orbit.area.half_size() * Vec2::new(1.0, -1.0)
    }

    fn framed(random: &mut Random) -> (Orbit, Extent) {
        let scale = 10f32.powf(random.range(-2.0, 2.5));
        let (center, half) = (random.in_box(Vec3::splat(scale)), random.in_box(Vec3::splat(scale)).abs());
        let subject = Aabb { min: center - half, max: center + half };
        let extent = Extent { subject, whole: subject, ground: Some(subject.min.y), body_size: scale / 50.0 };
        let area = Rect::new(200.0, 40.0, random.range(500.0, 1900.0), random.range(400.0, 1100.0));
        let mut orbit = Orbit { area, ..default() };
        orbit.go_home(None, &extent);
        (orbit, extent)
    }

    #[test]
    fn automatic_framing_shows_the_whole_subject_at_any_scale() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let (orbit, extent) = framed(&mut random);
            let drawn = corners(&extent.subject).map(|corner| project(&orbit, corner));
            assert!(drawn.iter().all(|&pixel| orbit.area.contains(pixel)));
            let reach = drawn.map(|pixel| (pixel - orbit.area.center()).abs().max_element());
            assert!(reach.iter().any(|&reach| reach > orbit.area.half_size().min_element() / 3.0));
        }
    }

    #[test]
    fn a_ray_goes_through_its_pixel_and_a_pan_follows_the_pointer() {
        let mut random = Random::new(2);
        for _ in 0..200 {
            let (mut orbit, _) = framed(&mut random);
            let pixel = orbit.area.center() + random.in_box(orbit.area.half_size().extend(0.0)).xy();
            assert!(project(&orbit, orbit.ray_through(pixel).at(orbit.distance)).distance(pixel) < 0.1);
            let point = orbit.point_at(pixel, orbit.distance);
            orbit.pan(Vec2::new(30.0, -20.0));
            assert!(project(&orbit, point).distance(pixel + Vec2::new(30.0, -20.0)) < 0.1);
        }
    }

    #[test]
    fn an_orbit_stops_at_the_ground() {
        let mut random = Random::new(4);
        for _ in 0..200 {
            let (mut orbit, extent) = framed(&mut random);
            orbit.turn(Vec2::new(40.0, -2000.0));
            let height = (orbit.eye().y - extent.subject.min.y) / orbit.distance;
            assert!((height - GROUND_CLEARANCE).abs() < 1e-3, "{height}");
        }
    }

    #[test]
    fn a_scene_camera_is_kept_even_straight_down_and_looking_round_leaves_the_eye() {
        let (mut orbit, extent) = framed(&mut Random::new(3));
        for position in [Vec3::new(-2.0, 1.5, -3.0), Vec3::new(0.0, 9.0, 0.0)] {
            orbit.go_home(Some(&Camera { position, look_at: Vec3::Y }), &extent);
            assert!(orbit.eye().distance(position) < 1e-5 && orbit.focus == Vec3::Y);
            orbit.look(Vec2::new(100.0, -50.0));
            assert!(orbit.eye().distance(position) < 1e-5 && orbit.focus.distance(Vec3::Y) > 0.1);
        }
    }
}
