//! The mesh files that a scene names, each read once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kerf_formats::{MAX_FILE_BYTES, read_mesh};
use kerf_geometry::TriangleMesh;

use crate::diagnostics::{Diagnostics, Place};
use crate::files::Files;

/// Welded meshes by their file's identity. `None` stands for a file whose error has been reported.
#[derive(Default)]
pub(crate) struct Meshes(BTreeMap<PathBuf, Option<TriangleMesh>>);

impl Meshes {
    /// The mesh at `path`, with at least one triangle.
    pub(crate) fn get(
        &mut self,
        path: &Path,
        named_at: Option<Place>,
        files: &mut Files,
        diagnostics: &mut Diagnostics,
    ) -> Option<&TriangleMesh> {
        let identity = files.source.identity(path);
        let read = || {
            let bytes = files.read(path, MAX_FILE_BYTES, named_at, diagnostics)?;
            let name = path.display().to_string();
            let fault = match read_mesh(&name, &bytes).map(|mesh| mesh.welded()) {
                Ok(mesh) if !mesh.triangles.is_empty() => return Some(mesh),
                Ok(_) => format!("{name}: no face has three different corners"),
                Err(error) => error.to_string(),
            };
            diagnostics.error(named_at, fault);
            None
        };
        self.0.entry(identity).or_insert_with(read).as_ref()
    }

    /// Makes `path` stand for `mesh`, without reading anything.
    pub(crate) fn insert(&mut self, path: &Path, mesh: TriangleMesh, files: &Files) {
        self.0.insert(files.source.identity(path), Some(mesh));
    }
}
