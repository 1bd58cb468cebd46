//! How a body starts and what it follows, and which of those keys suit its `motion`.

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Pose, rotation_from_degrees};

use super::{read_pose, written};
use crate::diagnostics::Diagnostics;
use crate::limits::SAME_POINT;
use crate::model::Motion;
use crate::path::Path;
use crate::text::Fields;

pub(super) struct Movement {
    pub pose: Pose,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    pub path: Option<Arc<Path>>,
}

pub(super) fn read_motion(body: Fields) -> Option<Motion> {
    let name = body.text("motion")?;
    [Motion::Dynamic, Motion::Static, Motion::Kinematic].into_iter().find(|motion| motion.name() == name)
}

pub(super) fn read_movement(body: Fields, motion: Option<Motion>, diagnostics: &mut Diagnostics) -> Option<Movement> {
    if let Some(motion) = motion {
        refuse_unsuited_keys(body, motion, diagnostics);
    }
    let pose = read_pose(body);
    let path = match body.given("path") {
        Some(_) => Some(read_path(body, pose.unwrap_or_default(), diagnostics)?),
        None => None,
    };
    let (pose, start) = (pose?, path.as_ref().map(|path| path.pose_at(0.0)));
    if let Some(start) = start {
        warn_if_path_starts_elsewhere(body, pose, start, diagnostics);
    }
    Some(Movement {
        pose: start.unwrap_or(pose),
        velocity: body.vector("velocity")?,
        angular_velocity: body.vector("angular_velocity_deg")?.map(f32::to_radians),
        path: path.map(Arc::new),
    })
}

/// A zero velocity and `smooth = false` say nothing untrue, so they suit any body.
fn refuse_unsuited_keys(body: Fields, motion: Motion, diagnostics: &mut Diagnostics) {
    let path = body.given("path");
    if let Some(path) = path.filter(|path| motion != Motion::Kinematic && !path.is_refused()) {
        let message = format!("a {} body cannot follow a `path`", motion.name());
        diagnostics.error(path.key_place, message).help("give it `motion = \"kinematic\"`");
    }
    if path.is_none() && body.flag("smooth") == Some(true) {
        diagnostics.error(body.place("smooth"), "`smooth` eases a `path`, and this body has none");
    }
    for key in ["velocity", "angular_velocity_deg"] {
        if body.vector(key).is_none_or(|velocity| velocity == Vec3::ZERO) {
            continue;
        } else if motion == Motion::Static {
            let message = format!("a static body never moves, so it cannot have `{key}`");
            diagnostics.error(body.place(key), message).help("a kinematic body keeps its velocities, whatever it hits");
        } else if motion == Motion::Kinematic && path.is_some() {
            diagnostics.error(body.place(key), format!("the `path` sets this body's speed, so it cannot have `{key}`"));
        }
    }
}

fn read_path(body: Fields, mut pose: Pose, diagnostics: &mut Diagnostics) -> Option<Path> {
    let mut keys: Vec<(f64, Pose)> = Vec::new();
    for key in body.tables("path").into_iter().flatten() {
        let Some(time) = key.number("time") else { continue };
        if let Some(&(previous, _)) = keys.last().filter(|(previous, _)| time <= *previous) {
            let message = format!("a path's times must increase, but {time:?} comes after {previous:?}");
            diagnostics.error(key.place("time"), message);
        }
        pose.position = key.vector("position").unwrap_or(pose.position);
        pose.rotation = key.vector("rotation_deg").map_or(pose.rotation, rotation_from_degrees);
        keys.push((time, pose));
    }
    Path::new(keys, body.flag("smooth")?)
}

fn warn_if_path_starts_elsewhere(body: Fields, given: Pose, start: Pose, diagnostics: &mut Diagnostics) {
    if body.given("position").is_some() && given.position.distance(start.position) > SAME_POINT {
        let message = format!("the body starts at {}, where its `path` is at time 0", written(start.position));
        diagnostics.warn(body.place("position"), message);
    }
    let turned = |axis: Vec3| (given.rotation * axis).distance(start.rotation * axis) > SAME_POINT;
    if body.given("rotation_deg").is_some() && Vec3::AXES.into_iter().any(turned) {
        diagnostics.warn(body.place("rotation_deg"), "the body starts with the rotation that its `path` has at time 0");
    }
}
