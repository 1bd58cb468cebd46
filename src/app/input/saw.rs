//! Sawing with the mouse: where the blade would come down, and the hand's poses as the pointer strokes.

use bevy::prelude::*;
use kerf_geometry::Pose;
use kerf_scene::{Blade, ToolKind};
use kerf_sim::{BodyFrame, Command, Cutting, HandAction, Section, Side};

use crate::app::view::{Hit, Orbit};

/// On a surface that faces up by more than this cosine, the blade stands upright.
const LEVEL: f32 = 0.75;

/// In metres: so does it on the side of something whose top is no higher than this above the pointer.
const LOW_SIDE: f32 = 0.13;

/// In metres: how far above the work the blade starts, and how far past it the hand goes to keep pressing to the end.
const CLEARANCE: f32 = 0.008;
const FOLLOW_THROUGH: f32 = 0.04;

/// Of the blade's length: the stroke to either side of its middle, and the stroke for each logical pixel.
const HALF_STROKE: f32 = 0.32;
const STROKE_PER_PIXEL: f32 = 0.004;

/// The blade that the Saw tool holds, and how it is turned.
#[derive(Clone, Copy, Debug)]
pub struct SawChoice {
    pub kind: ToolKind,
    /// From square across the grain, about the way that it presses.
    pub degrees: f32,
}

impl SawChoice {
    pub fn turn(&mut self, degrees: f32) {
        self.degrees = (self.degrees + degrees + 90.0).rem_euclid(180.0) - 90.0;
    }
}

/// A cut that could be made.
#[derive(Clone, Debug)]
pub struct Aim {
    pub blade: Blade,
    /// Of the hand, with the middle of the teeth just above the work.
    pub pose: Pose,
    /// Round what the strokes would reach, in the world.
    pub outline: Vec<[Vec3; 2]>,
    kind: ToolKind,
    depth: f32,
}

impl Aim {
    pub fn at(hit: &Hit, body: &BodyFrame, choice: SawChoice, orbit: &Orbit) -> Option<Self> {
        let outwards = if hit.normal.dot(hit.point - orbit.eye()) > 0.0 { -hit.normal } else { hit.normal };
        let is_low = |aim: &Self| aim.pose.position.y + aim.blade.edge - hit.point.y <= LOW_SIDE;
        let upright =
            Self::from_above(Vec3::Y, hit, body, choice, orbit).filter(|aim| outwards.y > LEVEL || is_low(aim));
        upright.or_else(|| Self::from_above(outwards, hit, body, choice, orbit))
    }

    fn from_above(up: Vec3, hit: &Hit, body: &BodyFrame, choice: SawChoice, orbit: &Orbit) -> Option<Self> {
        let blade = choice.kind.blade().filter(|_| body.info.can_be_cut())?;
        let (sight, bounds) = (hit.point - orbit.eye(), body.info.solid.surface.bounds());
        let grain = body.pose.rotation * body.info.grain.unwrap_or(Vec3::AXES[bounds.size().max_position()]);
        let choices = [grain, orbit.rotation() * Vec3::X, orbit.rotation() * Vec3::Y];
        let across = choices.into_iter().find(|across| across.dot(up).abs() < LEVEL)?.reject_from(up).normalize();
        let ahead = up.cross(across);
        let back = Quat::from_axis_angle(up, choice.degrees.to_radians()) * ahead * -ahead.dot(sight).signum();
        let plane = Pose::new(hit.point, Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)).normalize());

        let [section] = Section::of(&body.info.solid, &(body.pose.inverse() * plane).into(), [0.0]);
        let reach = Vec2::new((0.5 + HALF_STROKE) * length(&blade), bounds.size().length()).as_dvec2();
        let sides: Vec<_> = section.seen_from(default(), Vec2::X.as_dvec2()).within(-reach, reach).collect();
        let heights = || sides.iter().flatten().map(|point| point.y as f32);
        let (top, bottom) = (heights().fold(0.0, f32::max) + CLEARANCE, heights().fold(0.0, f32::min));
        Some(Self {
            blade,
            pose: plane * Pose::from_position(Vec3::new(0.0, top - blade.edge, blade.ends[0].midpoint(blade.ends[1]))),
            outline: sides.iter().map(|side| side.map(|point| Cutting::from(plane).raise(point).as_vec3())).collect(),
            kind: choice.kind,
            depth: top - bottom + FOLLOW_THROUGH,
        })
    }

    /// Takes the saw and brings it down.
    pub fn begin(&self, commands: &mut Vec<Command>) -> Stroke {
        use HandAction::{BearDown, Fetch, Move, Trigger};
        commands.extend([Move(self.pose), Fetch(self.kind), BearDown(self.depth), Trigger(true)].map(command));
        Stroke { pose: self.pose, length: length(&self.blade), ahead: 0.0 }
    }
}

/// A saw that the pointer is working.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pose: Pose,
    length: f32,
    /// From the middle, as a share of the length.
    ahead: f32,
}

impl Stroke {
    /// Only movement along the blade, as it lies on the screen, strokes.
    pub fn follow(&mut self, pixels: Vec2, orbit: &Orbit) -> Command {
        let on_screen = |ahead: f32| {
            let seen = orbit.rotation().inverse() * (self.pose.transform_point(Vec3::NEG_Z * ahead) - orbit.eye());
            Vec2::new(seen.x, -seen.y) / -seen.z
        };
        let along = (on_screen(self.length) - on_screen(0.5 * self.length)).normalize_or(Vec2::NEG_Y);
        self.ahead = (self.ahead + STROKE_PER_PIXEL * pixels.dot(along)).clamp(-HALF_STROKE, HALF_STROKE);
        command(HandAction::Move(self.pose * Pose::from_position(Vec3::NEG_Z * (self.ahead * self.length))))
    }

    pub fn end(self) -> [Command; 2] {
        [HandAction::Trigger(false), HandAction::PutBack].map(command)
    }
}

fn command(action: HandAction) -> Command {
    Command::Hand(Side::Right, action)
}

fn length(blade: &Blade) -> f32 {
    blade.ends[1] - blade.ends[0]
}
