//! What a cloth is made from.

use glam::{Vec2, Vec3};
use kerf_geometry::TriangleMesh;

/// How a cloth weighs, stretches, slides and tears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fabric {
    /// In kg/m².
    pub mass_per_area: f32,
    /// Along the threads: tension for each metre of width over strain, in N/m.
    pub stretch_stiffness: f32,
    /// The same for skewing them.
    pub shear_stiffness: f32,
    /// Moment for each metre of width over curvature, in N·m.
    pub bend_stiffness: f32,
    /// The rate at which a piece loses motion that is not rigid, in 1/s.
    pub damping: f32,
    /// A contact has the geometric mean of its two coefficients.
    pub friction: f32,
    /// The coefficient of drag, face on.
    pub drag: f32,
    /// The eddies in the wind, as a share of its speed.
    pub flutter: f32,
    /// How far it keeps from itself and from bodies, in metres. `None` suits it to the size of its cells.
    pub thickness: Option<f32>,
    /// The strain at which a thread breaks.
    pub tear_strain: Option<f32>,
}

impl Default for Fabric {
    /// A cotton that cannot tear.
    fn default() -> Self {
        Self {
            mass_per_area: 0.2,
            stretch_stiffness: 600.0,
            shear_stiffness: 30.0,
            bend_stiffness: 2e-4,
            damping: 1.0,
            friction: 0.6,
            drag: 1.2,
            flutter: 0.1,
            thickness: None,
            tear_strain: None,
        }
    }
}

/// A cloth to add.
#[derive(Clone, Debug)]
pub struct ClothDefinition {
    /// Where it starts, which is its shape at rest. Every triangle must have an area.
    pub mesh: TriangleMesh,
    /// For each vertex.
    pub uvs: Vec<Vec2>,
    /// Two perpendicular unit vectors. In each triangle, one set of threads follows whichever lies nearer to its plane.
    pub weave: [Vec3; 2],
    /// What it is made of.
    pub fabric: Fabric,
    /// In m/s.
    pub velocity: Vec3,
    /// The vertices that are held still.
    pub pins: Vec<u32>,
}
