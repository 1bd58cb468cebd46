//! Bounding volume hierarchies. Internal to Kerf, with no stable interface.

mod build;
mod hierarchy;
mod node;

pub use hierarchy::Hierarchy;
