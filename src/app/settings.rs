//! What the user has chosen in the window. Panels and keys both change these; none of them reaches the physics.

use bevy::prelude::*;

use super::Quality;

#[derive(Resource)]
pub struct Settings {
    pub tool: Tool,
    pub quality: Quality,
    pub help: bool,
    pub panels: bool,
    pub muted: bool,
    /// Of the detector's trees, for the overlays that show one. The roots' is 0.
    pub level: u32,
    overlays: [bool; Overlay::OF_BODIES.len() + Overlay::OF_CLOTH.len()],
}

impl Settings {
    pub fn new(quality: Quality) -> Self {
        Self {
            tool: Tool::Grab,
            quality,
            help: false,
            panels: true,
            muted: false,
            level: 5,
            overlays: Default::default(),
        }
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays[overlay as usize]
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        self.overlays[overlay as usize] ^= true;
    }
}

/// What the left mouse button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Grab,
    Shoot,
    Spawn,
    Delete,
    Hammer,
    Blast,
    Slice,
    Saw,
    Clamp,
}

impl Tool {
    pub const ALL: [Self; 9] = [
        Self::Grab,
        Self::Shoot,
        Self::Spawn,
        Self::Delete,
        Self::Hammer,
        Self::Blast,
        Self::Slice,
        Self::Saw,
        Self::Clamp,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Grab => "Grab",
            Self::Shoot => "Shoot",
            Self::Spawn => "Spawn",
            Self::Delete => "Delete",
            Self::Hammer => "Hammer",
            Self::Blast => "Blast",
            Self::Slice => "Slice",
            Self::Saw => "Saw",
            Self::Clamp => "Clamp",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Grab => "Drag a body or cloth to move it, and let go on the move to throw it.",
            Self::Shoot => "Click to shoot a body from the camera at that spot.",
            Self::Spawn => "Click to drop a new body on that spot.",
            Self::Delete => "Click a body to delete it.",
            Self::Hammer => "Click a body to break it there.",
            Self::Blast => "Click to set off a blast on that spot.",
            Self::Slice => "Drag a line to cut through everything behind it.",
            Self::Saw => "Press on a body and stroke along the blade. Scroll over one to turn the blade.",
            Self::Clamp => "Click a body to hold it still, or to release it.",
        }
    }
}

/// Something of the engine's inner state, drawn over the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Contacts,
    Hulls,
    Bounds,
    Sleep,
    SolverColors,
    Cuts,
    Hierarchy,
    Cones,
    Culled,
    Restructured,
}

impl Overlay {
    pub const OF_BODIES: [Self; 6] =
        [Self::Contacts, Self::Hulls, Self::Bounds, Self::Sleep, Self::SolverColors, Self::Cuts];
    pub const OF_CLOTH: [Self; 4] = [Self::Hierarchy, Self::Cones, Self::Culled, Self::Restructured];

    pub fn label(self) -> &'static str {
        match self {
            Self::Contacts => "Contacts and normals",
            Self::Hulls => "Hulls",
            Self::Bounds => "Bounds",
            Self::Sleep => "Sleep",
            Self::SolverColors => "Solver colours",
            Self::Cuts => "Cuts",
            Self::Hierarchy => "Hierarchy",
            Self::Cones => "Cones",
            Self::Culled => "Culled patches",
            Self::Restructured => "Restructured nodes",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Contacts => "Each contact point of an awake body, with its normal.",
            Self::Hulls => "The edges of the shapes that collide.",
            Self::Bounds => "Each body's box in the broad phase, with room for its motion.",
            Self::Sleep => "Which bodies are at rest and cost no time.",
            Self::SolverColors => "Contacts of one colour share no moving body, so they are solved together.",
            Self::Cuts => "The box round each open cut, and the left, right and bridge hulls of its slot.",
            Self::Hierarchy => "The boxes on one level of the trees that find the collisions of cloth.",
            Self::Cones => "The normal and binormal cones on that level, where they are narrow enough to cull.",
            Self::Culled => "The cloth that was not searched for collisions with itself.",
            Self::Restructured => "The boxes of the subtrees that have just been built again.",
        }
    }
}
