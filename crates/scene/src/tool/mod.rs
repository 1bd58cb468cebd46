//! The things that a hand works with.
//!
//! A held tool's origin is in the middle of its grip. −Z is towards its tip, and its teeth or its face look along −Y.

mod shapes;

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Aabb, Solid};

use crate::Material;

/// What a tool is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ToolKind {
    /// Cuts by stroke and pressure.
    HandSaw,
    /// Cuts by pressure while its trigger is pulled.
    PoweredSaw,
    /// Cuts by pressure, and removes nothing.
    Knife,
    /// Breaks what its head strikes.
    Hammer,
    /// Stands still, and clamps what is put in it.
    Vice,
}

/// What makes a body a tool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tool {
    /// What it is.
    pub kind: ToolKind,
    /// The width that its blade removes, in metres.
    pub kerf: f32,
}

/// The outline of a blade in its tool's frame, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blade {
    /// How far ahead of the origin its heel and its tip are.
    pub ends: [f32; 2],
    /// The y of its edge.
    pub edge: f32,
    /// From the edge to the back, at the heel and at the tip.
    pub depths: [f32; 2],
}

impl ToolKind {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::HandSaw, Self::PoweredSaw, Self::Knife, Self::Hammer, Self::Vice];

    /// The word that scene files use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::HandSaw => "hand_saw",
            Self::PoweredSaw => "powered_saw",
            Self::Knife => "knife",
            Self::Hammer => "hammer",
            Self::Vice => "vice",
        }
    }

    /// Its blade, if it has one.
    pub fn blade(self) -> Option<Blade> {
        match self {
            Self::HandSaw => Some(Blade { ends: [0.06, 0.58], edge: -0.06, depths: [0.115, 0.05] }),
            Self::PoweredSaw => Some(Blade { ends: [0.2, 0.56], edge: -0.11, depths: [0.06, 0.05] }),
            Self::Knife => Some(Blade { ends: [0.06, 0.28], edge: -0.03, depths: [0.042, 0.02] }),
            Self::Hammer | Self::Vice => None,
        }
    }
}

impl Tool {
    /// The middle of a hammer's head.
    pub const HAMMER_HEAD: Vec3 = Vec3::new(0.0, 0.0, -0.26);

    /// From there to either face.
    pub const HAMMER_REACH: f32 = 0.055;

    /// Between the jaws of an open vice, which close along Z. Its origin is on the bench, and work lies on `min.y`.
    pub const VICE_MOUTH: Aabb = Aabb { min: Vec3::new(-0.08, 0.04, -0.14), max: Vec3::new(0.08, 0.14, 0.14) };

    /// One with the usual kerf.
    pub fn new(kind: ToolKind) -> Self {
        let kerf = match kind {
            ToolKind::HandSaw => 0.002,
            ToolKind::PoweredSaw => 0.005,
            ToolKind::Knife | ToolKind::Hammer | ToolKind::Vice => 0.0,
        };
        Self { kind, kerf }
    }

    /// Its shape, and a material that gives it its weight.
    pub fn build(self) -> (Arc<Solid>, Arc<Material>) {
        let (solid, mass) = shapes::of(self);
        let density = mass / solid.mass.volume;
        let material = Material { name: "steel".to_owned(), density, hardness: 100.0, ..Material::default() };
        (Arc::new(solid), Arc::new(material))
    }

    /// A vice whose jaws have their faces at these two z.
    pub fn vice_closed_on(jaws: [f32; 2]) -> Solid {
        shapes::vice(jaws).finish().0
    }
}
