//! A new scene file, with the schema beside it that gives editors their completion.

use std::path::Path;

use crate::{Error, files};

const STARTER: &str = include_str!("starter.toml");

/// As the starter's first line names it.
const SCHEMA: &str = "kerf.schema.json";

/// It never replaces a scene, and brings the schema up to date only if that is Kerf's own.
pub fn write(path: &Path) -> Result<(), Error> {
    if path.symlink_metadata().is_ok() {
        return Err(Error::new(format!("will not write {}: it is there already", path.display())));
    }
    path.parent().map_or(Ok(()), crate::export::make_folder)?;
    let (schema, schema_path) = (kerf_scene::schema(), path.with_file_name(SCHEMA));
    let found = std::fs::read(&schema_path).ok().filter(|bytes| !bytes.is_empty());
    if found.is_none_or(|bytes| {
        serde_json::from_slice::<serde_json::Value>(&bytes).is_ok_and(|old| old["title"] == schema["title"])
    }) {
        files::write_durably(&schema_path, format!("{schema:#}\n").as_bytes())?;
    }
    let name = kerf_edit::write::inline(&path.file_stem().unwrap_or_default().to_string_lossy().as_ref().into());
    files::write_durably(path, STARTER.replace("\"New scene\"", &name).as_bytes())
}
