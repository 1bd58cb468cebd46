//! Edits scene files. Internal to Kerf, with no stable interface.
//!
//! An edit replaces only the bytes of the values that it changes, so comments, order, paths, the encoding and the line
//! endings all stay. Its result is parsed again, and refused unless it means what the edit asked for.

mod address;
mod draft;
mod layout;
mod outline;
mod paths;
mod placing;
mod references;
mod samples;
mod splice;
mod things;
pub mod write;

pub use address::{Address, Edit, Step, get};
pub use draft::{Change, Draft};
pub use outline::Item;
pub use paths::with_paths;
pub use placing::{Marks, vector_in};
pub use samples::{sample, sample_for};
pub use splice::edited;
