//! One body as a model for another program.

use std::path::Path;

use kerf_formats::{Coated, Glb};
use kerf_geometry::Pose;
use kerf_geometry::shading::{Coat, Triangles, is_faceted, shaded_meshes};
use kerf_sim::BodyInfo;

use crate::{Error, files};

/// What becomes of the triangles that have the body's own material.
#[derive(Clone, Copy, PartialEq)]
pub enum Plain {
    Painted,
    /// For a scene to give them that material again.
    Bare,
}

/// In the body's own frame, with its cut faces last. Gives its number in the file.
pub fn add_mesh(glb: &mut Glb, info: &BodyInfo, plain: Plain) -> usize {
    let (coats, material) = (shaded_meshes(&info.solid, is_faceted(&info.uncut)), &info.material);
    let name_of = |(coat, _): &(Coat, Triangles)| match coat {
        Coat::Plain | Coat::Colored => material.name.clone(),
        Coat::Finish(index) => format!("{} {}", info.source, index + 1),
        Coat::Inside => format!("{}, cut", material.name),
    };
    let names: Vec<String> = coats.iter().map(name_of).collect();
    let parts = coats.iter().zip(&names).map(|(&(coat, ref triangles), name)| {
        let finish = match (coat, plain) {
            (Coat::Plain | Coat::Colored, Plain::Bare) => None,
            (Coat::Finish(index), Plain::Bare) => Some((*info.solid.appearance.finishes[index as usize]).clone()),
            _ => Some(material.finish(coat, &info.solid.appearance.finishes)),
        };
        Coated { triangles, material: finish.map(|finish| (name.as_str(), finish)) }
    });
    glb.add_mesh(&info.name, &parts.collect::<Vec<_>>(), info.solid.parts.is_empty())
}

pub fn write_glb(info: &BodyInfo, plain: Plain, path: &Path) -> Result<(), Error> {
    let mut glb = Glb::default();
    let mesh = add_mesh(&mut glb, info, plain);
    glb.add_node(&info.name, None, Pose::IDENTITY, Some(mesh));
    files::write(path, |out| glb.write(&info.name, out))
}

/// Whether [`write_piece`] knows a format by this name.
pub fn check_piece_name(path: &Path) -> Result<(), Error> {
    if has_extension(path, "stl") || has_extension(path, "glb") {
        return Ok(());
    }
    Err(Error::new(format!("cannot write {}: a piece's file must end in .stl or .glb", path.display())))
}

/// In the body's own frame and in metres, as STL or GLB by the file's name.
pub fn write_piece(info: &BodyInfo, path: &Path) -> Result<(), Error> {
    check_piece_name(path)?;
    if has_extension(path, "stl") {
        files::write(path, |out| kerf_formats::write_stl(out, &info.solid.surface))
    } else {
        write_glb(info, Plain::Painted, path)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
