//! Meshes, convex hulls and mass properties. Internal to Kerf, with no stable interface.
//!
//! Lengths are in metres. Results are the same bits on every run: nothing here uses a hash map, a clock or the
//! platform's own transcendental functions.

mod aabb;
mod appearance;
mod convex;
mod decompose;
mod disjoint_sets;
mod hull;
mod lumps;
mod mass;
mod mesh;
mod plane;
mod polygon;
mod polyhedron;
mod pose;
mod random;
mod reach;
mod repair;
pub mod shading;
mod shell;
mod solid;
mod tolerances;
pub mod triangle;

pub use aabb::Aabb;
pub use appearance::{Appearance, Corner, Finish, Source, Texture, Transparency, Wrap, normal_matrix};
pub use convex::Convex;
pub use decompose::{DECOMPOSITION_VERSION, decompose};
pub use disjoint_sets::DisjointSets;
pub use hull::{Hull, HullEdge, HullError};
pub use lumps::{Lump, lumps};
pub use mass::{MassProperties, Moments};
pub use mesh::TriangleMesh;
pub use plane::Plane;
pub use polygon::triangulate;
pub use polyhedron::{HalfSpace, Polyhedron};
pub use pose::{Pose, rotation_from_degrees, rotation_from_vector, rotation_to_degrees, rotation_to_vector};
pub use random::Random;
pub use repair::{RepairError, Repaired, repair};
pub use shell::Shell;
pub use solid::{Part, Solid};
