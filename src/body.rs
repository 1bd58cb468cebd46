//! One body's state, as the library and the report give it.

use kerf_sim::BodyFrame;
use serde::Serialize;

/// A body at one moment. Everything is in world space.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Body {
    /// Unique, and safe as a file name.
    pub name: String,
    /// The `[[body]]` that it was copied or broken from, or the name that it was spawned with.
    pub source: String,
    /// How it moves.
    pub motion: Motion,
    /// Where its shape's origin is.
    pub position: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Where its centre of mass is.
    pub center_of_mass: [f32; 3],
    /// Of the centre of mass, in m/s.
    pub velocity: [f32; 3],
    /// In rad/s.
    pub angular_velocity: [f32; 3],
    /// Density times volume, or a shell's mass per area times its area, in kg, also for a body that cannot move.
    pub mass: f32,
    /// In m³. Zero for a shell, and for an open mesh that collides as its triangles.
    pub volume: f32,
    /// The number of convex parts that it collides as. Zero for a shell or mesh that collides as its triangles.
    pub hulls: usize,
    /// Whether it is a dynamic body at rest or anchored, which costs no time.
    pub asleep: bool,
    /// Whether it is a dynamic body that an anchor holds still.
    pub anchored: bool,
    /// Whether its motion stopped being finite. It then stays at its last good pose and touches nothing.
    pub set_aside: bool,
}

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Motion {
    /// By gravity, contacts and joints.
    Dynamic,
    /// Never.
    Static,
    /// Along its path or at its velocity, whatever is in the way.
    Kinematic,
}

impl Body {
    pub(crate) fn new(body: &BodyFrame) -> Self {
        let info = &body.info;
        Self {
            name: info.name.clone(),
            source: info.source.to_string(),
            motion: match info.motion {
                kerf_scene::Motion::Dynamic => Motion::Dynamic,
                kerf_scene::Motion::Static => Motion::Static,
                kerf_scene::Motion::Kinematic => Motion::Kinematic,
            },
            position: body.pose.position.into(),
            rotation: body.pose.rotation.into(),
            center_of_mass: body.pose.transform_point(info.solid.mass.center).into(),
            velocity: body.velocity.into(),
            angular_velocity: body.angular_velocity.into(),
            mass: info.mass,
            volume: info.solid.mass.volume,
            hulls: info.solid.parts.len(),
            asleep: body.asleep,
            anchored: info.anchored,
            set_aside: body.set_aside,
        }
    }
}
