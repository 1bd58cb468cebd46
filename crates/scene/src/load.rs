//! The stages of loading, in order.

use std::path::Path;

use kerf_formats::is_mesh_name;

use crate::build::{Meshes, build};
use crate::diagnostics::Diagnostics;
use crate::errors::Errors;
use crate::files::Files;
use crate::keys::{Kind, SCENE};
use crate::model::Scene;
use crate::source::FileSource;
use crate::text::{Fields, apply_overrides, check_required, read_scene_file};
use crate::workbench::read_workbench;
use crate::written::plain_table;

/// Reads and checks the scene file at `path`, and every file that it names. A mesh file gives that mesh on a workbench.
///
/// Each of `overrides` sets one key, as in `world.step_hz=90` or `body.ball.position=[0, 1, 0]`.
pub fn load(source: &dyn FileSource, path: &Path, overrides: &[String]) -> Result<Scene, Errors> {
    load_with_progress(source, path, overrides, &|_, _| ())
}

/// Hears of a mesh file whose hulls are being made, and of the share done, which rises from 0 to 1.
pub type Progress<'a> = &'a (dyn Fn(&Path, f32) + Sync);

/// As [`load`], for someone who is waiting.
pub fn load_with_progress(
    source: &dyn FileSource,
    path: &Path,
    overrides: &[String],
    progress: Progress,
) -> Result<Scene, Errors> {
    let mut diagnostics = Diagnostics::default();
    let mut files = Files { source, read: Vec::new(), written: Default::default(), progress };
    let scene = read(path, overrides, &mut files, &mut diagnostics);
    let warnings = diagnostics.finish()?;
    let mut scene = scene.expect("reading stops early only after an error");
    if scene.name.is_empty() {
        scene.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(Scene { warnings, files: files.read, written: files.written.into(), ..scene })
}

fn read(path: &Path, overrides: &[String], files: &mut Files, diagnostics: &mut Diagnostics) -> Option<Scene> {
    let mut meshes = Meshes::default();
    let mut root = if is_mesh_name(&path.to_string_lossy()) {
        read_workbench(path, files, &mut meshes, diagnostics)?
    } else {
        read_scene_file(path, files, diagnostics)?
    };
    apply_overrides(&mut root, overrides, diagnostics);
    check_required(&root, &Kind::Table(&SCENE), diagnostics);
    files.written.table = plain_table(&root, diagnostics);
    Some(build(Fields::new(&root, &SCENE)?, files, meshes, diagnostics))
}
