//! The layouts of format 1, as MessagePack arrays. They are apart from the engine's own types, which are free to change.
//! An error in reading one is the cause alone.

pub mod bodies;
pub mod commands;
mod figures;
mod fluid;
pub mod frames;
mod people;
mod shapes;

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use kerf_geometry::Pose;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::assets::Number;

#[derive(Serialize, Deserialize)]
pub struct Scene {
    /// Of the Kerf that simulated it, and its processor's family.
    pub version: String,
    pub architecture: String,
    /// What each of a moment's `phase_ms` is of.
    pub phases: Vec<String>,
    pub path: String,
    pub overrides: Vec<String>,
    /// Each path that a file was read by, a number that is the same for all paths to one file, and the asset with its bytes.
    pub files: BTreeMap<String, (usize, Number)>,
}

#[derive(Serialize, Deserialize)]
pub struct Moment {
    pub commands: Vec<commands::Command>,
    pub state_hash: String,
    pub step_ms: f32,
    pub phase_ms: Vec<f32>,
    pub head: Option<Placed>,
    pub frame: frames::Frame,
    pub columns: Vec<ByteBuf>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placed(Vec3, Quat);

impl From<Pose> for Placed {
    fn from(pose: Pose) -> Self {
        Self(pose.position, pose.rotation)
    }
}

impl From<Placed> for Pose {
    fn from(Placed(position, rotation): Placed) -> Self {
        Self::new(position, rotation)
    }
}

/// Whichever of `all` has this name. Choices are stored by name, so that more can come in any order.
fn named<T: Copy>(
    all: impl IntoIterator<Item = T>,
    name_of: impl Fn(T) -> &'static str,
    name: &str,
) -> Result<T, String> {
    all.into_iter().find(|&each| name_of(each) == name).ok_or_else(|| format!("{name:.40?} is not known"))
}

fn require(holds: bool, what: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("{what} makes no sense")) }
}
