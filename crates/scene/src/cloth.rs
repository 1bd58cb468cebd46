//! A cloth as a scene describes it.

use glam::{Vec2, Vec3};
use kerf_geometry::TriangleMesh;

/// One cloth at the start.
#[derive(Clone, Debug)]
pub struct Cloth {
    /// Unique among the scene's cloths and bodies, ignoring case, and safe as a file name.
    pub name: String,
    /// In world space. Every triangle has an area, and every vertex is used.
    pub mesh: TriangleMesh,
    /// Where each vertex starts, if that is not where `mesh` has it at rest.
    pub posed: Option<Vec<Vec3>>,
    /// For each vertex, from 0 to 1 across the two longest sides of the shape.
    pub uvs: Vec<Vec2>,
    /// The shape's own X and Z in the world, which its threads follow.
    pub weave: [Vec3; 2],
    /// In sRGB.
    pub color: [f32; 3],
    /// In m/s.
    pub velocity: Vec3,
    /// In kg/m².
    pub mass_per_area: f32,
    /// Along the threads, in N/m.
    pub stretch_stiffness: f32,
    /// In N/m.
    pub shear_stiffness: f32,
    /// In N·m.
    pub bend_stiffness: f32,
    /// In 1/s.
    pub damping: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The coefficient of drag.
    pub drag: f32,
    /// The eddies in the wind, as a share of its speed.
    pub flutter: f32,
    /// In metres, if the file gives one.
    pub thickness: Option<f32>,
    /// `None` if it cannot tear.
    pub tear_strain: Option<f32>,
    /// The vertices that are held still, in ascending order.
    pub pins: Vec<u32>,
    /// The vertices that are tied to something.
    pub attachments: Vec<Attachment>,
}

/// One vertex of a cloth, kept within a distance of a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    /// An index into the cloth's positions.
    pub vertex: u32,
    /// What the point moves with: an index into [`Scene::bodies`](crate::Scene), or `None` for the world.
    pub body: Option<usize>,
    /// In world space at the start.
    pub point: Vec3,
    /// Of the cord, in metres. Zero if the vertex is fixed to the point.
    pub length: f32,
}
