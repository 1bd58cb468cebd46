//! Breaks and saws solids into closed pieces, with their looks, mass and hulls. Internal to Kerf: it has no stable interface.
//!
//! Everything is in the frame of the solid. Work is spread over the `rayon` pool that it is called in, and gives the
//! same bits at any thread count.

mod chunk;
mod facets;
mod fracture;
mod inherit;
mod saw;
mod section;
mod stock;
mod tolerance;
mod voronoi;

pub use fracture::{Blow, Cells, Dust, Fragments, Pattern, Piece, fracture};
pub use saw::{Edge, HullRole, OpenCut, PatchTriangle, PatchedSurface, Split, Sweep, Workpiece, saw};
pub use section::{Cutting, Outline, Section};
