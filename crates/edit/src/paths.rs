//! The paths that a scene file names.

use kerf_scene::file_named;
use toml::Value;

use crate::address::{Edit, last_keys, walk};
use crate::splice::{edited, values_of};

/// A file's bytes with each path that it names replaced, for a copy in another folder. An error is the cause alone.
pub fn with_paths(bytes: &[u8], mut replace: impl FnMut(&str) -> String) -> Result<Vec<u8>, &'static str> {
    let mut edits = Vec::new();
    walk(&Value::Table(values_of(bytes).unwrap_or_default()), &mut Vec::new(), &mut |address, value| {
        if let Some((text, file)) = value.as_str().and_then(|text| Some((text, file_named(last_keys(address), text)?)))
        {
            edits.push(Edit::Set(address.to_vec(), (replace(file) + &text[file.len()..]).into()));
        }
    });
    if edits.is_empty() { Ok(bytes.to_vec()) } else { edited(bytes, &edits) }
}
