//! Everything that can be done to a running simulation from outside.

use std::sync::Arc;

use glam::Vec3;
use kerf_cut::Sweep;
use kerf_geometry::{Pose, Solid};
use kerf_rigid::BodyId;
use kerf_scene::{Explosion, Material};

use crate::cloth::ClothAction;
use crate::crowd::CrowdAction;
use crate::fluid::FluidAction;
use crate::tools::{HandAction, Side};

/// An action that the next step applies. One that names a body which is gone, or cannot move, does nothing.
#[derive(Clone, Debug)]
pub enum Command {
    /// Takes hold of a dynamic body, and lets go of any other.
    Grab {
        /// The body to hold.
        body: BodyId,
        /// Where to hold it, in the body's own frame, so that a late command still takes the same spot.
        local_point: Vec3,
    },
    /// Pulls the held point towards a place in the world.
    Drag {
        /// Where the hand is now.
        target: Vec3,
    },
    /// Lets go. The body keeps its velocity, so letting go on the move throws it. A vice clamps it.
    Release,
    /// Adds a dynamic body.
    Spawn(Spawn),
    /// Takes a body and its joints out of the world.
    Remove {
        /// The body to take out.
        body: BodyId,
    },
    /// Strikes a body through its centre of mass, or at a point.
    Impulse {
        /// The body to strike.
        body: BodyId,
        /// In N·s.
        impulse: Vec3,
        /// In world space.
        point: Option<Vec3>,
    },
    /// Breaks a dynamic solid round a point, whatever its strength.
    Strike(Strike),
    /// Breaks what is near a point, and throws what is loose.
    Explode(Explosion),
    /// Passes a blade through every dynamic body at once, as they lie at the end of the step. It is in world space.
    Slice(Sweep),
    /// Moves a tracked hand, or has it do something.
    Hand(Side, HandAction),
    /// Holds a dynamic body still, and after a cut, the piece that has this point.
    Clamp {
        /// The body to hold.
        body: BodyId,
        /// In the body's own frame.
        local_point: Vec3,
    },
    /// Frees a body from a clamp, a vice or an anchor.
    Unclamp {
        /// The body to free.
        body: BodyId,
    },
    /// Turns the loose pieces of cuts and fractures to dust.
    ClearOffcuts,
    /// Puts back, as new, the scene's bodies that have been cut, broken or removed.
    FreshStock,
    /// Takes, drags or lets go of cloth, or changes how its collisions are found.
    Cloth(ClothAction),
    /// Pours, puffs or stirs.
    Fluid(FluidAction),
    /// Sends people somewhere, or back to their own business.
    Crowd(CrowdAction),
    /// Ends whatever the mouse and the hands were in the middle of, since time has been turned back and they are
    /// elsewhere. A tracked hand keeps its tool. If nothing is held, it changes nothing.
    Abandon,
}

/// A hammer's blow.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    /// The body to break.
    pub body: BodyId,
    /// Where, in the body's own frame.
    pub local_point: Vec3,
    /// What the shards nearest to that point gain, in world space.
    pub velocity: Vec3,
    /// How far from the point the body breaks, in metres.
    pub radius: f32,
    /// About how many shards it makes.
    pub pieces: usize,
}

/// A dynamic body to add.
#[derive(Clone, Debug)]
pub struct Spawn {
    /// The body's `source`. Its name is this, made unique and safe as a file name.
    pub name: String,
    /// Its shape, which must be a shell or be made of convex parts.
    pub solid: Arc<Solid>,
    /// What it is made of.
    pub material: Arc<Material>,
    /// Where the shape's origin goes.
    pub pose: Pose,
    /// In m/s.
    pub velocity: Vec3,
}
