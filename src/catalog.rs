//! The built-in scenes, and how a scene argument is told to be a file or one of them.

use std::io::ErrorKind;
use std::path::Path;

use kerf_scene::{Disk, Embedded, FileSource, Progress};

use crate::Error;
use crate::input::suggestion;

/// The scene that opens when none is named.
pub const DEFAULT_SCENE: &str = "workshop";

/// Everything under `scenes/`, in order of path.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/scenes.rs"));

/// A scene that is part of the binary.
#[derive(Clone, Debug)]
pub struct BuiltIn {
    /// What to type to open it.
    pub name: &'static str,
    pub title: String,
    pub description: String,
}

/// Subfolders hold only what these include or name.
fn scene_files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES
        .iter()
        .filter(|(path, _)| !path.contains('/'))
        .filter_map(|&(path, text)| Some((path.strip_suffix(".toml")?, text)))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    scene_files().map(|(name, _)| name)
}

/// Reads only the headings, which is much quicker than loading every scene.
pub fn built_in() -> Vec<BuiltIn> {
    let describe = |(name, text)| {
        let table: toml::Table = toml::from_slice(text).unwrap_or_default();
        let heading = |key: &str| table.get(key).and_then(toml::Value::as_str);
        BuiltIn {
            name,
            title: heading("name").unwrap_or(name).into(),
            description: heading("description").unwrap_or("").into(),
        }
    };
    scene_files().map(describe).collect()
}

/// Loads a scene file, a mesh file or a built-in scene. A file wins over a built-in scene of the same name.
pub fn open(scene: &Path, overrides: &[String]) -> Result<kerf_scene::Scene, Error> {
    open_with_progress(scene, overrides, &|_, _| ())
}

/// As [`open`], for someone who is waiting.
pub fn open_with_progress(scene: &Path, overrides: &[String], progress: Progress) -> Result<kerf_scene::Scene, Error> {
    let load = |source: &dyn FileSource, path: &Path| {
        let loaded = kerf_scene::load_with_progress(source, path, overrides, progress);
        loaded.map_err(|errors| Error::new(format!("cannot load {}\n{errors}", scene.display())))
    };
    let is_folder = match scene.metadata() {
        Ok(found) if found.is_dir() => true,
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        _ => return load(&Disk, scene),
    };
    match names().find(|name| scene.as_os_str() == *name) {
        Some(name) => load(&Embedded(FILES), Path::new(&format!("{name}.toml"))),
        None if is_folder => Err(Error::new(format!("{}: this is a folder, not a scene", scene.display()))),
        None => Err(not_found(scene)),
    }
}

fn not_found(scene: &Path) -> Error {
    let with_extension = scene.with_added_extension("toml");
    let hint = if with_extension.is_file() {
        format!("; did you mean `{}`?", with_extension.display())
    } else {
        suggestion(&scene.file_stem().unwrap_or_default().to_string_lossy(), names())
    };
    let hint = if hint.is_empty() { "; `kerf scenes` lists those" } else { &hint };
    Error::new(format!("{}: no such file or built-in scene{hint}", scene.display()))
}
