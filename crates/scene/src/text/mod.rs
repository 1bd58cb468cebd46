//! From text to one tree of values that is known to fit the keys: parsing, checking, includes and overrides.

mod check;
mod fields;
mod include;
mod overrides;
mod parse;
mod tree;

pub(crate) use check::check_required;
pub(crate) use fields::Fields;
pub(crate) use include::{read_scene_file, read_scene_text};
pub(crate) use overrides::apply_overrides;
pub(crate) use tree::{Node, Value};
