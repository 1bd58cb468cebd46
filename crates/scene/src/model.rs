//! A scene after checking: includes are merged, `repeat` is expanded, names are resolved and angles are in radians.

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Aabb, Pose, Solid};

use crate::{Cloth, Event, Fluid, Material, Path, People, Probe, Saw, Tool, Written};

/// Everything that a scene file describes.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The title; the file's stem if the file gives none.
    pub name: String,
    /// What the scene shows. May be empty.
    pub description: String,
    /// Gravity and stepping.
    pub world: World,
    /// The first view, if the file chooses one.
    pub camera: Option<Camera>,
    /// Where a player in a headset starts, if the file chooses.
    pub vr: Option<Stand>,
    /// Every body, in the order of the files, and then the tools.
    pub bodies: Vec<Body>,
    /// Every joint, in the order of the files.
    pub joints: Vec<Joint>,
    /// In order of time.
    pub events: Vec<Event>,
    /// In the order of the files.
    pub saws: Vec<Saw>,
    /// In the order of the files.
    pub cloths: Vec<Cloth>,
    /// The water or smoke, if there is any.
    pub fluid: Option<Fluid>,
    /// In the order of the files. There are none without a fluid.
    pub probes: Vec<Probe>,
    /// The crowds, if there are any.
    pub people: Option<People>,
    /// The built-in materials, as the file leaves them, and then the file's own.
    pub materials: Vec<Arc<Material>>,
    /// What was accepted but may not be what the author meant.
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub files: Vec<String>,
    /// What those files say.
    pub written: Arc<Written>,
}

/// What holds for the whole simulation.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// In m/s².
    pub gravity: Vec3,
    /// Steps in a simulated second.
    pub step_hz: f64,
    /// Solver sub-steps in a step.
    pub substeps: u32,
    /// Whether bodies at rest stop being simulated.
    pub sleep: bool,
    /// Where every random choice starts from.
    pub seed: u64,
    /// The air's velocity, in m/s.
    pub wind: Vec3,
    /// The most loose shards. Past it, the smallest turn to dust.
    pub max_debris: usize,
}

impl Default for World {
    fn default() -> Self {
        let gravity = Vec3::new(0.0, -9.81, 0.0);
        Self { gravity, step_hz: 60.0, substeps: 4, sleep: true, seed: 0, wind: Vec3::ZERO, max_debris: 5000 }
    }
}

/// A point of view. The two points differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where the eye is.
    pub position: Vec3,
    /// What is in the middle of the picture.
    pub look_at: Vec3,
}

/// A place for a person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stand {
    /// On the floor, between the feet.
    pub position: Vec3,
    /// In radians about +Y, from looking along −Z.
    pub facing: f32,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    /// Forces and contacts.
    Dynamic,
    /// Nothing.
    Static,
    /// Its path or, without one, its velocities. Nothing pushes it back.
    Kinematic,
}

impl Motion {
    /// The word that scene files and reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dynamic => "dynamic",
            Self::Static => "static",
            Self::Kinematic => "kinematic",
        }
    }
}

/// One rigid body at the start.
#[derive(Clone, Debug)]
pub struct Body {
    /// Unique in the scene, ignoring case, and safe as a file name.
    pub name: String,
    /// The name of the `[[body]]` that this is a copy of, as the file spells it.
    pub source: Arc<str>,
    /// What moves it.
    pub motion: Motion,
    /// What it is made of.
    pub material: Arc<Material>,
    /// Its shape, shared by copies and by equal shapes.
    pub solid: Arc<Solid>,
    /// Where the solid's origin is. With a path, this is the path's pose at time 0.
    pub pose: Pose,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// About world axes, in rad/s.
    pub angular_velocity: Vec3,
    /// What a kinematic body follows. Without one, it keeps its velocities.
    pub path: Option<Arc<Path>>,
    /// Regions of the world. The body, or any piece of it, is held still if it reaches into one.
    pub anchors: Arc<[Aabb]>,
    /// Of unit length, in the body's frame, if the file gives one.
    pub grain: Option<Vec3>,
    /// Set if it is a `[[tool]]`.
    pub tool: Option<Tool>,
    /// Set if it was cut or broken from another before the scene was saved.
    pub piece: Option<Arc<Piece>>,
}

/// What a piece keeps of the body that first broke.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// That body's name.
    pub whole_name: Arc<str>,
    /// Its volume, in m³.
    pub whole_volume: f32,
    /// Where the piece's origin was in that body's frame, whose axes it keeps.
    pub origin: Vec3,
    /// Whether it has been through a fracture, and not only a saw.
    pub is_broken: bool,
    /// Whether the piece broke off, and is not what the blows have left standing.
    pub is_shard: bool,
}

impl Body {
    /// Whether one of its anchors holds it at the start.
    pub fn is_anchored(&self) -> bool {
        self.anchors.iter().any(|region| self.solid.reaches_into(&self.pose, region))
    }
}

/// A link between two bodies, or between a body and the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// Indices into [`Scene::bodies`]; `None` is the world.
    pub bodies: (usize, Option<usize>),
    /// What it allows.
    pub kind: JointKind,
    /// Whether the two bodies still collide with each other.
    pub collide: bool,
}

/// What a joint allows, in world space at the start. Axes have unit length and angles are in radians.
///
/// Angles and travel are the first body's relative to the second, zero at the start, and right-handed about `axis`.
#[derive(Clone, Debug, PartialEq)]
pub enum JointKind {
    /// Turns freely about a point.
    Ball {
        /// The pivot.
        point: Vec3,
        /// What swing is measured from and twist is measured about.
        axis: Vec3,
        /// Half the opening of the cone that the axis stays in.
        swing_limit: Option<f32>,
        /// The least and greatest turn about the axis, within ±π.
        twist_limits: Option<[f32; 2]>,
    },
    /// Turns about an axis.
    Hinge {
        /// A point on the axis.
        point: Vec3,
        /// The direction of the axis.
        axis: Vec3,
        /// The least and greatest angle, within ±π.
        limits: Option<[f32; 2]>,
    },
    /// Moves along an axis without turning.
    Slider {
        /// A point on the axis.
        point: Vec3,
        /// The direction of travel.
        axis: Vec3,
        /// The least and greatest travel, in metres.
        limits: Option<[f32; 2]>,
    },
    /// Keeps two points from moving further apart than a length.
    Rope {
        /// The ends; the first is on the first body.
        points: [Vec3; 2],
        /// In metres.
        length: f32,
    },
    /// Allows no relative motion.
    Weld {
        /// Where the bodies are held together.
        point: Vec3,
    },
}
