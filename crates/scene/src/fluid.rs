//! Water or smoke, and the probes that measure it, as a scene describes them.

use std::sync::Arc;

use glam::Vec3;
use kerf_fluid::Picture;
use kerf_geometry::{Aabb, TriangleMesh};

/// What a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FluidKind {
    /// A liquid with a free surface.
    Water,
    /// Air that carries a density of smoke.
    Smoke,
}

impl FluidKind {
    /// The word that scene files use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Water => "water",
            Self::Smoke => "smoke",
        }
    }
}

/// How the fluid pushes bodies and cloth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coupling {
    /// With the pressure that holds up what floats.
    Full,
    /// With the force of Guendelman, Selle, Losasso and Fedkiw (2005), as they give it.
    Paper,
    /// Not at all.
    OneWay,
}

impl Coupling {
    /// The word that scene files use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Paper => "paper",
            Self::OneWay => "one_way",
        }
    }
}

/// A uniform grid of water or smoke at the start.
#[derive(Clone, Debug)]
pub struct Fluid {
    /// What it holds.
    pub kind: FluidKind,
    /// The grid's least corner.
    pub min: Vec3,
    /// The side of a cell, in metres.
    pub cell: f32,
    /// Cells along X, Y and Z, each at least 1.
    pub size: [usize; 3],
    /// Whether cells away from surfaces, shells and the detail of smoke are merged into larger ones.
    pub is_octree: bool,
    /// That there is memory for.
    pub most_cells: usize,
    /// Whether fluid may pass the sides at −X, +X, −Y, +Y, −Z and +Z.
    pub open: [bool; 6],
    /// Of the water, or of the air that carries smoke, in kg/m³.
    pub density: f32,
    /// The acceleration against gravity of smoke of density 1, as a share of gravity. May be negative.
    pub buoyancy: f32,
    /// The strength of vorticity confinement in smoke.
    pub vorticity: f32,
    /// How fast smoke thins, in 1/s.
    pub fade: f32,
    /// Whether what breaks raises smoke.
    pub dust: bool,
    /// Whether each body of water is kept at its volume.
    pub volume_correction: bool,
    /// Marker particles in a cell near the water's surface. With none, the level set is a plain one.
    pub particles_per_cell: u32,
    /// Cells that the fluid may travel in a sub-step.
    pub cfl: f32,
    /// How it pushes bodies and cloth.
    pub coupling: Coupling,
    /// Whether a shell pushes with its mean velocity over a sub-step, and not that at its start.
    pub effective_velocity: bool,
    /// Of one pressure solve.
    pub max_iterations: u32,
    /// In sRGB.
    pub color: [f32; 3],
    /// The cells of a saved state, which the fills are added to.
    pub start: Option<Arc<Picture>>,
    /// What is there at the start.
    pub fills: Vec<Fill>,
    /// Where fluid is added.
    pub sources: Vec<Source>,
    /// Where fluid is taken away. They have no velocity, and their amount is 0.
    pub drains: Vec<Source>,
}

impl Fluid {
    /// The grid's box, in whole cells.
    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.min, max: self.min + Vec3::from(self.size.map(|cells| cells as f32)) * self.cell }
    }
}

/// Fluid that is there at the start, outside solids.
#[derive(Clone, Debug)]
pub struct Fill {
    /// Closed, facing outwards, and in world space.
    pub mesh: TriangleMesh,
    /// In m/s.
    pub velocity: Vec3,
    /// The density of smoke.
    pub amount: f32,
    /// Only the part that this holds is filled.
    pub inside: Option<Holder>,
}

/// What may hold a fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// An index into [`Scene::bodies`](crate::Scene).
    Body(usize),
    /// An index into [`Scene::cloths`](crate::Scene).
    Cloth(usize),
}

/// A shape that is kept full, or empty, for a time.
#[derive(Clone, Debug)]
pub struct Source {
    /// Closed, facing outwards, and in world space.
    pub mesh: TriangleMesh,
    /// In m/s. `None` leaves the flow as it is.
    pub velocity: Option<Vec3>,
    /// The density of smoke.
    pub amount: f32,
    /// In seconds.
    pub start: f64,
    /// In seconds, and not before `start`. Infinite if it never stops.
    pub stop: f64,
}

/// A box in which the volume of water, or the integral of the density of smoke, is measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Unique among the scene's probes.
    pub name: String,
    /// In world space at the start.
    pub bounds: Aabb,
    /// What the box moves with: an index into [`Scene::bodies`](crate::Scene).
    pub follow: Option<usize>,
}
