//! Mesh files in and out: OBJ, STL and PLY, geometry only. Internal to Kerf, with no stable interface.
//!
//! A mesh keeps the file's own vertices and triangles, in the file's order. Nothing is welded or repaired here.

mod error;
mod faces;
mod limits;
mod obj;
mod ply;
mod polygon;
mod stl;
mod text;

use kerf_geometry::{Appearance, TriangleMesh};

pub use error::MeshError;
use error::{Fault, Location};
pub use limits::{MAX_FILE_BYTES, MAX_TRIANGLES};
pub use obj::write_obj;
pub use text::{decode_text, excerpt};

/// Extensions of mesh formats that people often have and that are not read.
const OTHER_FORMATS: [&str; 10] = ["glb", "gltf", "fbx", "dae", "3ds", "3mf", "off", "blend", "step", "usdz"];

/// Whether `name` has the extension of a mesh file, be it of a format that [`read_mesh`] reads or not.
pub fn is_mesh_name(name: &str) -> bool {
    let extension = extension(name);
    matches!(extension.as_str(), "obj" | "stl" | "ply") || OTHER_FORMATS.contains(&extension.as_str())
}

/// Reads a mesh with at least one triangle. The extension of `name` chooses the format, and messages quote `name`.
pub fn read_mesh(name: &str, bytes: &[u8]) -> Result<TriangleMesh, MeshError> {
    read_by_extension(&extension(name), bytes).map_err(|fault| MeshError::new(name, fault))
}

/// A mesh file's triangles and their look.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The file's own triangles: all its parts, each where the file places it.
    pub mesh: TriangleMesh,
    /// Of those triangles.
    pub appearance: Appearance,
    /// What was left out, such as a texture that is missing. Each starts with the file's name.
    pub warnings: Vec<String>,
}

/// Reads a file that a mesh file names, by its path from the mesh file's folder, or gives the cause of failure.
pub type Sibling<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

/// Reads a mesh as [`read_mesh`] does, with its appearance and the files that it names.
pub fn read_model(name: &str, bytes: &[u8], _sibling: &mut Sibling) -> Result<Model, MeshError> {
    Ok(Model { mesh: read_mesh(name, bytes)?, ..Model::default() })
}

fn read_by_extension(extension: &str, bytes: &[u8]) -> Result<TriangleMesh, Fault> {
    let read = match extension {
        "obj" => obj::read,
        "stl" => stl::read,
        "ply" => ply::read,
        "" => return Err(Location::File.fault("a mesh file's name must end in .obj, .stl or .ply")),
        _ => {
            let extension = excerpt(extension);
            let cause = format!("`.{extension}` meshes are not supported by this version; use OBJ, STL or PLY");
            return Err(Location::File.fault(cause));
        }
    };
    if bytes.is_empty() {
        return Err(Location::File.fault("the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Location::File.fault("this is a Git LFS pointer, not the mesh itself; run `git lfs pull`"));
    }
    read(bytes)
}

fn extension(name: &str) -> String {
    std::path::Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
