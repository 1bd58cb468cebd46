//! Files that are dropped on the window.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::FileDragAndDrop;

use crate::app::session::Session;

pub fn open_dropped(mut events: MessageReader<FileDragAndDrop>, mut session: ResMut<Session>) {
    let dropped = events.read().filter_map(|event| match event {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    let files: Vec<PathBuf> = dropped.collect();
    if let Some(file) = choose(&files) {
        session.open_file(file);
    } else if let Some(file) = files.first() {
        let kinds = "a scene (.toml), a mesh (.obj, .stl, .ply, .gltf or .glb) or a recording (.kerf)";
        let detail = format!("{}: this is not {kinds}", file.display());
        session.fail("The file could not be opened", detail);
    }
}

/// People drop a scene together with its meshes, and a mesh together with its materials and textures.
fn choose(files: &[PathBuf]) -> Option<&Path> {
    let is_scene = |file: &&PathBuf| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let is_mesh = |file: &&PathBuf| kerf_formats::is_mesh_name(&file.to_string_lossy());
    files
        .iter()
        .find(is_scene)
        .or_else(|| files.iter().find(is_mesh))
        .or_else(|| files.iter().find(|file| crate::catalog::is_recording(file)))
        .map(PathBuf::as_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_comes_before_a_mesh_and_nothing_else_is_opened() {
        let files = ["wood.png", "chair.mtl", "chair.OBJ", "table.glb", "room.TOML"].map(PathBuf::from);
        assert_eq!(choose(&files), Some(Path::new("room.TOML")));
        assert_eq!(choose(&files[..4]), Some(Path::new("chair.OBJ")));
        assert_eq!(choose(&files[..2]), None);
    }
}
