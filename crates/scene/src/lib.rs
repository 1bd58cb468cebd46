//! Kerf's scene file: text in, a checked model out. Internal to Kerf, with no stable interface.
//!
//! `keys` describes every key once. `text` parses the files into one tree and holds it to that description, and
//! `build` makes the model of the tree. Neither stops at an error, so one run reports them all.

mod build;
mod bundle;
mod cloth;
mod crowd;
mod diagnostics;
mod errors;
mod events;
mod files;
mod fluid;
mod fluid_file;
mod hull_cache;
mod inspect;
pub mod keys;
mod limits;
mod load;
mod material;
mod memory;
mod mesh_file;
mod model;
mod motion_file;
mod names;
mod path;
mod saw;
mod source;
mod suggest;
mod text;
mod tool;
mod workbench;
mod written;

pub use bundle::{Bundle, Gatherer, Stamp};
pub use cloth::{Attachment, Cloth};
pub use crowd::{Crowd, People};
pub use errors::Errors;
pub use events::{Action, Event, Explosion, Fracture};
pub use fluid::{Coupling, Fill, Fluid, FluidKind, Holder, Probe, Source};
pub use fluid_file::write_fluid;
pub use hull_cache::cache_folder;
pub use inspect::{MeshFacts, has_skin, inspect_character, inspect_mesh, inspect_mocap, read_mesh};
pub use keys::{reference, schema};
pub use limits::{MAX_ANCHORS, MAX_BODIES, MAX_COORDINATE, MAX_FLOW_SPEED, MAX_PIECES, MAX_SCENE_BYTES, MIN_SIZE};
pub use load::{Progress, load, load_with_progress};
pub use material::{Material, Pattern, built_in_materials, paler};
pub use model::{Body, Camera, Joint, JointKind, Motion, Piece, Scene, Stand, World};
pub use names::{Names, file_safe};
pub use path::Path;
pub use saw::Saw;
pub use source::{Disk, Embedded, FileError, FileSource};
pub use tool::{Blade, Tool, ToolKind};
pub use written::{Written, file_named};
