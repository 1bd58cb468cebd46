//! Water and smoke, coupled both ways to thin shells. Internal to Kerf: this crate has no stable interface.
//!
//! The method is that of Guendelman, Selle, Losasso and Fedkiw, "Coupling Water and Smoke to Thin Deformable and Rigid
//! Shells" (2005). A sub-step is [`World::couple`], then the solids' own step, [`World::project`] and [`World::advect`].
//! They use the `rayon` pool that they are called in, and give the same bits at any thread count and SIMD level. A clone
//! of a [`World`] is a complete snapshot.

mod advect;
mod couple;
mod fields;
mod fill;
mod grid;
mod level;
mod picture;
mod pressure;
mod reading;
mod refine;
mod resume;
mod settings;
mod shape;
mod shells;
mod smoke;
mod solids;
mod solver;
mod source;
mod stages;
mod surface;
mod tally;
mod transport;
mod tuning;
mod water;
mod world;

pub use fill::{Fill, Vessel};
pub use picture::{Droplet, Flow, Kind, Leaf, Picture, Tile, Wall, places};
pub use settings::{Coupling, Settings};
pub use solids::{Body, BodyLoad, Cloth, Loads, Mobility, Solids, VertexLoad};
pub use source::{Source, Touch};
pub use surface::{Border, Surface, surface};
pub use tally::{Solve, Tally};
pub use world::World;
