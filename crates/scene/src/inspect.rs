//! What a mesh file holds, and what repair makes of it.

use std::path::Path;

use kerf_geometry::TriangleMesh;

use crate::diagnostics::Diagnostics;
use crate::errors::Errors;
use crate::files::Files;
use crate::limits::MILLIMETRE_HINT;
use crate::mesh_file::{MeshFile, SHELL_ADVICE};
use crate::source::FileSource;

/// A mesh file, in its own units and axes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshFacts {
    /// In the file, with each polygon as its triangles.
    pub triangles: usize,
    /// Whether it is a solid, after repair.
    pub closed: bool,
    /// After repair. Zero unless it is closed.
    pub volume: f64,
    /// What repair did.
    pub repairs: Vec<String>,
    /// Of the box round the file's triangles.
    pub size: [f32; 3],
    /// Separate pieces after repair. Zero unless it is closed.
    pub parts: usize,
    /// That the file gives its triangles.
    pub materials: usize,
    /// What is missing or doubtful, and why it is not closed. Each starts with the file's name.
    pub warnings: Vec<String>,
}

/// Reads and repairs the mesh file at `path`.
pub fn inspect_mesh(source: &dyn FileSource, path: &Path) -> Result<MeshFacts, Errors> {
    let mut diagnostics = Diagnostics::default();
    let mut files = Files { source, read: Vec::new(), progress: &|_, _| () };
    let facts = MeshFile::read(path, None, &mut files, &mut diagnostics).map(|file| describe(&file, &mut diagnostics));
    let warnings = diagnostics.finish()?;
    Ok(MeshFacts { warnings, ..facts.expect("reading stops early only after an error") })
}

/// The file's own vertices and triangles, with no repair.
pub fn read_mesh(source: &dyn FileSource, path: &Path) -> Result<TriangleMesh, Errors> {
    let mut diagnostics = Diagnostics::default();
    let mut files = Files { source, read: Vec::new(), progress: &|_, _| () };
    let file = MeshFile::read(path, None, &mut files, &mut diagnostics);
    diagnostics.finish()?;
    Ok(file.expect("reading stops early only after an error").model.mesh)
}

fn describe(file: &MeshFile, diagnostics: &mut Diagnostics) -> MeshFacts {
    let (name, size) = (file.path.display(), file.bounds().size());
    let longest = size.max_element();
    if longest >= MILLIMETRE_HINT {
        diagnostics.warn(None, format!("{name}: the mesh is {longest} units across, so it is probably in millimetres"));
    }
    let (triangles, materials) = (file.model.mesh.triangles.len(), file.model.appearance.finishes.len());
    let facts = MeshFacts { triangles, materials, size: size.into(), ..MeshFacts::default() };
    match file.repaired() {
        Ok(solid) => MeshFacts {
            closed: true,
            volume: solid.mesh.signed_volume(),
            repairs: solid.repairs,
            parts: solid.parts,
            ..facts
        },
        Err(reason) => {
            let advice = format!("to use it as a thin sheet, {SHELL_ADVICE}");
            diagnostics.warn(None, format!("{name}: the mesh cannot be made a solid: {reason}; {advice}"));
            facts
        }
    }
}
