//! The rigid-body engine. Internal to Kerf: this crate has no stable interface.
//!
//! A step is [`World::find_contacts`] and then [`World::solve`]. Both use the `rayon` pool that they are called in, if
//! any, and give the same bits at any thread count and SIMD level. A clone of a [`World`] is a complete snapshot.

mod bath;
mod body;
mod broad;
mod guard;
mod guide;
mod handling;
mod islands;
mod joint;
pub mod kernels;
mod manifold;
mod motion;
mod narrow;
mod pairs;
mod proxy;
mod pushing;
mod query;
mod reshape;
mod rubble;
mod shape;
mod shared_sets;
mod shell_guard;
mod slots;
mod solver;
mod split;
mod step;
mod stress;
mod tolerance;
mod world;

pub use bath::{Bath, Departures};
pub use body::{BodyDefinition, BodyId, BodyState, Mobility};
pub use guide::{Guide, MAX_STOPS, Stop};
pub use joint::{JointDefinition, JointId, JointKind, JointState};
pub use query::{ContactPoint, Counts};
pub use shape::{RayHit, Shape};
pub use stress::{Overload, Shot};
pub use world::{Settings, World};
