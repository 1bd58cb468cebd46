//! Breaks solids into closed pieces, each with its looks, mass and hulls. Internal to Kerf, with no stable interface.
//!
//! Everything is in the frame of the solid. Work is spread over the `rayon` pool that it is called in, and gives the
//! same bits at any thread count.

mod chunk;
mod fracture;
mod stock;
mod tolerance;
mod voronoi;

pub use fracture::{Blow, Cells, Dust, Fragments, Pattern, Piece, fracture};
