//! What the user has chosen in the window. Panels and keys both change these; none of them reaches the physics.

use bevy::prelude::*;
use kerf_fluid::{Leaf, Picture};
use kerf_motion::crowd::Techniques;
use kerf_scene::Scene;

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
    pub slice: SlicePlane,
    /// For drawing people, and the pixels by which those may put a vertex off.
    pub techniques: Techniques,
    pub tolerance: f32,
    /// Whether the motion lab is open.
    pub lab: bool,
    overlays: [bool; Overlay::COUNT],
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
            slice: SlicePlane { axis: 2, share: 0.5 },
            techniques: Techniques::ALL,
            tolerance: 2.0,
            lab: false,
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

/// The layer of the fluid's cells that the overlays of velocity, pressure and cells show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlicePlane {
    /// The one that is normal to it.
    pub axis: usize,
    /// Of the way along the box.
    pub share: f32,
}

impl SlicePlane {
    pub fn layer(self, size: [usize; 3]) -> usize {
        ((self.share * size[self.axis] as f32) as usize).min(size[self.axis] - 1)
    }

    /// Those that it passes through, cut down to its one layer of finest cells.
    pub fn leaves(self, picture: &Picture) -> impl Iterator<Item = Leaf> {
        let (axis, layer) = (self.axis, self.layer(picture.size));
        picture.leaves().filter(move |leaf| (leaf.low[axis]..leaf.high[axis]).contains(&layer)).map(move |mut leaf| {
            (leaf.low[axis], leaf.high[axis]) = (layer, layer + 1);
            leaf
        })
    }

    /// The axes that lie in it.
    pub fn across(self) -> [usize; 2] {
        [(self.axis + 1) % 3, (self.axis + 2) % 3]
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
    /// Water, or a puff of smoke.
    Pour,
    Stir,
    /// Selects people, and sends them somewhere.
    Direct,
    /// Picks a body to export.
    Select,
}

impl Tool {
    pub const OF_SOLIDS: [Self; 9] = [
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

    pub fn needs_fluid(self) -> bool {
        matches!(self, Self::Pour | Self::Stir)
    }

    /// Whether a scene has what it acts on.
    pub fn suits(self, scene: &Scene) -> bool {
        (!self.needs_fluid() || scene.fluid.is_some()) && (self != Self::Direct || scene.people.is_some())
    }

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
            Self::Pour => "Pour",
            Self::Stir => "Stir",
            Self::Direct => "Direct people",
            Self::Select => "Select",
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
            Self::Pour => "Hold the button to fill the ball at the pointer.",
            Self::Stir => "Drag through the fluid to stir it.",
            Self::Direct => "Click someone or drag a box to select. Click the ground to send them there.",
            Self::Select => "Click a body or a piece to select it, for File > Export.",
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
    Velocity,
    Pressure,
    Cells,
    BlockedFaces,
    Probes,
    Flow,
    Levels,
    Goals,
}

impl Overlay {
    pub const OF_BODIES: [Self; 6] =
        [Self::Contacts, Self::Hulls, Self::Bounds, Self::Sleep, Self::SolverColors, Self::Cuts];
    pub const OF_CLOTH: [Self; 4] = [Self::Hierarchy, Self::Cones, Self::Culled, Self::Restructured];
    pub const OF_FLUID: [Self; 5] = [Self::Velocity, Self::Pressure, Self::Cells, Self::BlockedFaces, Self::Probes];
    pub const OF_CROWDS: [Self; 3] = [Self::Flow, Self::Levels, Self::Goals];
    const COUNT: usize = Self::OF_BODIES.len() + Self::OF_CLOTH.len() + Self::OF_FLUID.len() + Self::OF_CROWDS.len();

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
            Self::Velocity => "Velocity",
            Self::Pressure => "Pressure",
            Self::Cells => "Cells",
            Self::BlockedFaces => "Blocked faces",
            Self::Probes => "Probes",
            Self::Flow => "Density and flow",
            Self::Levels => "Colour by level",
            Self::Goals => "Goals",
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
            Self::Velocity => "The speed and direction of the flow in one layer of cells.",
            Self::Pressure => "The pressure in one layer of cells, over that of the open air.",
            Self::Cells => "The cells in use in one layer, coloured by their size.",
            Self::BlockedFaces => "The faces between cells that bodies and cloth close to the flow.",
            Self::Probes => "The boxes in which the scene measures its fluid.",
            Self::Flow => "How closely people stand, and how many pass in which direction.",
            Self::Levels => "How much detail each person is drawn in.",
            Self::Goals => "The regions that the crowds go to or wander in.",
        }
    }
}
