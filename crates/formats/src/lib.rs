//! Mesh files in and out: OBJ with MTL, STL, PLY and glTF; and OpenVDB out. Also skinned glTF characters and
//! Biovision mocap in. Internal to Kerf, with no stable interface.
//!
//! A mesh keeps the file's own vertices and triangles, in the file's order. Nothing is welded or repaired here.
//! A fault in the shape is an error. A missing material or texture is a warning, since the body still works.

mod character;
mod color;
mod error;
mod faces;
mod gltf;
mod limits;
mod linked;
mod mocap;
mod obj;
mod picture;
mod ply;
mod polygon;
mod splice;
mod stl;
mod text;
mod vdb;

use kerf_geometry::{Appearance, TriangleMesh};

pub use character::{Animation, CharacterFile, CharacterJoint, Influence, read_character};
pub use color::linear;
use error::{Fault, Location};
pub use error::{MeshError, ReadError};
pub use gltf::has_skin;
pub use gltf::write::{Coated, Glb, Track};
pub use limits::{MAX_FILE_BYTES, MAX_JOINTS, MAX_POSES, MAX_TRIANGLES};
use linked::Linked;
pub use linked::Sibling;
pub use mocap::{Mocap, MocapJoint, is_mocap_name, read_mocap};
pub use obj::{write_obj, write_smooth_obj, write_textured_obj};
pub use splice::splice_text;
pub use stl::write_stl;
pub use text::{decode_text, excerpt};
pub use vdb::FogVolume;

/// Extensions of mesh formats that people often have and that are not read.
const OTHER_FORMATS: [&str; 8] = ["fbx", "dae", "3ds", "3mf", "off", "blend", "step", "usdz"];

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

type Reader = fn(&[u8], &mut Linked) -> Result<(TriangleMesh, Appearance), Fault>;

/// Whether `name` has the extension of a mesh file, be it of a format that [`read_model`] reads or not.
pub fn is_mesh_name(name: &str) -> bool {
    let extension = extension(name);
    reader_for(&extension).is_ok() || OTHER_FORMATS.contains(&extension.as_str())
}

/// Reads a mesh with at least one triangle. The extension of `name` chooses the format, and messages quote `name`.
pub fn read_model(name: &str, bytes: &[u8], sibling: &mut Sibling) -> Result<Model, MeshError> {
    let mut linked = Linked::new(sibling);
    let (mesh, appearance) = read(name, bytes, &mut linked)?;
    Ok(Model { mesh, appearance, warnings: linked.into_warnings(name) })
}

/// Reads only the shape, from a file that holds all of it.
pub fn read_mesh(name: &str, bytes: &[u8]) -> Result<TriangleMesh, MeshError> {
    let mut no_sibling = |_: &str| Err("only the mesh file itself is read here".to_owned());
    read(name, bytes, &mut Linked::new(&mut no_sibling).without_textures()).map(|(mesh, _)| mesh)
}

fn read(name: &str, bytes: &[u8], linked: &mut Linked) -> Result<(TriangleMesh, Appearance), MeshError> {
    let read = |reader: Reader| check_content(bytes, "mesh").and_then(|()| reader(bytes, linked));
    reader_for(&extension(name)).and_then(read).map_err(|fault| MeshError::new(name, fault))
}

/// Refuses a file that does not hold the `thing` that its name promises.
fn check_content(bytes: &[u8], thing: &str) -> Result<(), Fault> {
    match bytes {
        [] => Err(Location::File.fault("the file is empty")),
        _ if is_git_lfs_pointer(bytes) => {
            Err(Location::File.fault(format!("this is a Git LFS pointer, not the {thing} itself; run `git lfs pull`")))
        }
        _ => Ok(()),
    }
}

fn reader_for(extension: &str) -> Result<Reader, Fault> {
    match extension {
        "obj" => Ok(obj::read),
        "stl" => Ok(|bytes, _| Ok((stl::read(bytes)?, Appearance::default()))),
        "ply" => Ok(ply::read),
        "gltf" | "glb" => Ok(gltf::read),
        "" => Err(Location::File.fault("a mesh file's name must end in .obj, .stl, .ply, .gltf or .glb")),
        _ => {
            let extension = excerpt(extension);
            let cause = format!("`.{extension}` meshes are not supported by this version; use glTF, OBJ, STL or PLY");
            Err(Location::File.fault(cause))
        }
    }
}

fn is_git_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

fn extension(name: &str) -> String {
    std::path::Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
