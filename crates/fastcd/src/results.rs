//! What queries return.

use glam::Vec3;

use crate::MeshId;

/// One end of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Time 0.
    Start,
    /// Time 1.
    End,
}

/// What the four vertices of a [`Pair`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Features {
    /// A vertex, then the corners of a face.
    VertexFace {
        /// The face's index in its mesh.
        face: u32,
    },
    /// Two edges, each with its lower vertex first. The first edge is the lower by mesh, then by vertices.
    EdgeEdge,
}

/// Two features that share no vertex. Results are sorted by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    /// Each in its own mesh's numbering.
    pub vertices: [u32; 4],
    /// Of the first feature and of the second.
    pub meshes: [MeshId; 2],
    /// What they form.
    pub features: Features,
}

impl Pair {
    /// The mesh that `vertices[corner]` is in.
    pub fn mesh_of(&self, corner: usize) -> MeshId {
        let in_first = if self.features == Features::EdgeEdge { 2 } else { 1 };
        self.meshes[usize::from(corner >= in_first)]
    }
}

/// Two features that are near each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proximity {
    /// Which.
    pub pair: Pair,
    /// Between their nearest points.
    pub distance: f32,
    /// The vertices, weighted by these, sum to the vector from the second feature's nearest point to the first's.
    pub weights: [f32; 4],
    /// That vector's direction. Where the features touch, the normal of their plane, or zero if they span none.
    pub normal: Vec3,
}

/// Two features that touch during the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// Which.
    pub pair: Pair,
    /// From 0 to 1, and never later than their first touch.
    pub time: f32,
    /// As in [`Proximity`], at that time.
    pub weights: [f32; 4],
    /// Towards the side of the second feature that the first came from. Zero if nothing gives a direction.
    pub normal: Vec3,
}

/// Two triangles that have a point in common but no vertex. The lower comes first, by mesh and then by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Intersection {
    /// The mesh of each.
    pub meshes: [MeshId; 2],
    /// The index of each in its mesh.
    pub triangles: [u32; 2],
}
