//! Collision detection between and within triangle meshes that deform and fracture. Internal to Kerf, with no stable
//! interface.
//!
//! After Heo, Seong, Kim, Otaduy, Hong, Tang and Yoon, "FASTCD: Fracturing-Aware Stable Collision Detection", 2010.
//! A [`Detector`] holds the meshes. Each has a `tree`, whose refit also gives its `cones` and its cost. A `search`
//! walks the trees down to pairs of features, which the [`elementary`] tests decide.

mod bounds;
mod cones;
mod detector;
pub mod elementary;
mod mesh;
mod overlay;
mod results;
mod search;
mod settings;
mod statistics;
mod tolerance;
mod topology;
mod tree;
mod upkeep;

pub use detector::{Detector, MeshId};
pub use mesh::Kind;
pub use overlay::{ConeView, NodeView};
pub use results::{Features, Impact, Intersection, Moment, Pair, Proximity};
pub use settings::{Culling, Method, Settings};
pub use statistics::Statistics;
