//! The built-in scenes, and how a scene argument is told to be a file or one of them.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kerf_record::Origin;
use kerf_scene::{Disk, Embedded, FileSource, Gatherer, Progress, Stamp};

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

/// A scene, or the outcome of trying to load one, with all that was read for it.
pub struct Loaded<S = kerf_scene::Scene> {
    pub scene: S,
    pub origin: Origin,
    /// Every path that was tried on the disk, and how it was then. A built-in scene has none.
    pub stamps: Vec<(PathBuf, Stamp)>,
}

pub type Attempt = Loaded<Result<kerf_scene::Scene, Error>>;

impl<S> Loaded<S> {
    /// The files on the disk that it is read from, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.stamps.iter().map(|(path, _)| path.clone()).collect()
    }
}

impl Attempt {
    pub fn succeeded(self) -> Result<Loaded, Error> {
        Ok(Loaded { scene: self.scene?, origin: self.origin, stamps: self.stamps })
    }
}

/// Loads a scene file, a mesh file or a built-in scene. A file wins over a built-in scene of the same name.
pub fn open(scene: &Path, overrides: &[String]) -> Result<kerf_scene::Scene, Error> {
    open_with_progress(scene, overrides, &|_, _| ())
}

/// As [`open`], for someone who is waiting.
pub fn open_with_progress(scene: &Path, overrides: &[String], progress: Progress) -> Result<kerf_scene::Scene, Error> {
    let (source, path) = find(scene)?;
    load(scene, (source, &path), overrides, progress)
}

/// The same, keeping the files. Each of `drafts` is read in place of the file at its path.
pub fn open_and_keep(
    scene: &Path,
    overrides: &[String],
    drafts: &[(PathBuf, Arc<[u8]>)],
    progress: Progress,
) -> Attempt {
    let (source, path) = match find(scene) {
        Ok(found) => found,
        // It may be on its way, as when an editor saves by renaming.
        Err(error) => {
            return Loaded {
                scene: Err(error),
                origin: Origin::default(),
                stamps: vec![(scene.into(), Stamp::of(scene))],
            };
        }
    };
    let gatherer = Gatherer::new(source, drafts);
    let loaded = load(scene, (&gatherer, &path), overrides, progress);
    let (bundle, stamps) = gatherer.finish();
    let stamps = if path == scene { stamps } else { Vec::new() };
    Loaded { scene: loaded, origin: Origin { path, overrides: overrides.into(), bundle: bundle.into() }, stamps }
}

fn load(
    argument: &Path,
    (source, path): (&dyn FileSource, &Path),
    overrides: &[String],
    progress: Progress,
) -> Result<kerf_scene::Scene, Error> {
    let loaded = kerf_scene::load_with_progress(source, path, overrides, progress);
    loaded.map_err(|errors| Error::new(format!("cannot load {}\n{errors}", argument.display())))
}

fn find(scene: &Path) -> Result<(&'static dyn FileSource, PathBuf), Error> {
    let is_folder = match scene.metadata() {
        Ok(found) if found.is_dir() => true,
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        _ if is_recording(scene) => {
            return Err(Error::new(format!(
                "{0}: this is a recording, not a scene; play it with `kerf replay {0}`",
                scene.display()
            )));
        }
        _ => return Ok((&Disk, scene.into())),
    };
    match names().find(|name| scene.as_os_str() == *name) {
        Some(name) => Ok((&Embedded(FILES), format!("{name}.toml").into())),
        None if is_folder => Err(Error::new(format!("{}: this is a folder, not a scene", scene.display()))),
        None => Err(not_found(scene)),
    }
}

/// By how it starts, whatever its name.
pub fn is_recording(file: &Path) -> bool {
    let mut start = Vec::new();
    // Opening a pipe would wait for a writer.
    file.is_file()
        && File::open(file).and_then(|file| file.take(16).read_to_end(&mut start)).is_ok()
        && kerf_record::is_recording(&start)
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
