//! Writes the state of a simulation as meshes.

use std::fs;
use std::path::{Path, PathBuf};

use kerf_geometry::{Pose, TriangleMesh};
use kerf_sim::Frame;

use crate::{Error, files};

/// Where a body or a cloth goes. Its name is already safe as a file name.
fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.obj"))
}

/// The files that [`write`] would make.
pub fn paths(frame: &Frame, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let names =
        frame.bodies.iter().map(|body| &body.info.name).chain(frame.cloths.iter().map(|cloth| &cloth.info.name));
    names.map(|name| path(folder, name))
}

pub fn make_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|cause| Error::new(format!("cannot make the folder {}: {cause}", folder.display())))
}

pub fn write(frame: &Frame, folder: &Path) -> Result<(), Error> {
    make_folder(folder)?;
    frame.bodies.iter().try_for_each(|body| {
        files::write(&path(folder, &body.info.name), |out| {
            let solid = &body.info.solid;
            kerf_formats::write_textured_obj(out, &body.info.name, (&solid.surface, &solid.appearance), &body.pose)
        })
    })?;
    frame.cloths.iter().try_for_each(|cloth| {
        let mesh = TriangleMesh { positions: cloth.positions.to_vec(), triangles: cloth.topology.triangles.clone() };
        let name = &cloth.info.name;
        files::write(&path(folder, name), |out| kerf_formats::write_obj(out, name, &mesh, &Pose::IDENTITY))
    })
}
