//! Mesh, character and mocap files that are read with no scene.

use std::path::Path;

use kerf_formats::{MAX_FILE_BYTES, Mocap};
use kerf_geometry::TriangleMesh;
use kerf_motion::Character;

use crate::diagnostics::Diagnostics;
use crate::errors::Errors;
use crate::files::Files;
use crate::limits::MILLIMETRE_HINT;
use crate::mesh_file::{MeshFile, SHELL_ADVICE};
use crate::motion_file::{read_character_file, read_mocap_file};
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
    let (facts, warnings) = read_alone(source, |files, diagnostics| {
        MeshFile::read(path, None, files, diagnostics).map(|file| describe(&file, diagnostics))
    })?;
    Ok(MeshFacts { warnings, ..facts })
}

/// The file's own vertices and triangles, with no repair.
pub fn read_mesh(source: &dyn FileSource, path: &Path) -> Result<TriangleMesh, Errors> {
    Ok(read_alone(source, |files, diagnostics| MeshFile::read(path, None, files, diagnostics))?.0.model.mesh)
}

/// Whether a mesh file means to be a character.
pub fn has_skin(source: &dyn FileSource, path: &Path) -> bool {
    let is_gltf =
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case("gltf") || own.eq_ignore_ascii_case("glb"));
    is_gltf && source.read(path, MAX_FILE_BYTES).is_ok_and(|bytes| kerf_formats::has_skin(&bytes))
}

/// Reads a skinned glTF file, as a crowd would.
pub fn inspect_character(source: &dyn FileSource, path: &Path) -> Result<Character, Errors> {
    Ok(read_alone(source, |files, diagnostics| read_character_file(path, None, files, diagnostics))?.0)
}

/// Reads a mocap file.
pub fn inspect_mocap(source: &dyn FileSource, path: &Path) -> Result<Mocap, Errors> {
    Ok(read_alone(source, |files, diagnostics| read_mocap_file(path, None, files, diagnostics))?.0)
}

/// With its warnings.
fn read_alone<T>(
    source: &dyn FileSource,
    read: impl FnOnce(&mut Files, &mut Diagnostics) -> Option<T>,
) -> Result<(T, Vec<String>), Errors> {
    let mut diagnostics = Diagnostics::default();
    let file = read(
        &mut Files { source, read: Vec::new(), written: Default::default(), progress: &|_, _| () },
        &mut diagnostics,
    );
    let warnings = diagnostics.finish()?;
    Ok((file.expect("reading stops early only after an error"), warnings))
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
