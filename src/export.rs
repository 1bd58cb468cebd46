//! Writes the state of a simulation as meshes.

use std::fs;
use std::path::{Path, PathBuf};

use kerf_sim::{BodyFrame, Frame};

use crate::{Error, files};

/// Where a body goes. Its name is already safe as a file name.
pub fn path(folder: &Path, body: &BodyFrame) -> PathBuf {
    folder.join(format!("{}.obj", body.info.name))
}

pub fn make_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|cause| Error::new(format!("cannot make the folder {}: {cause}", folder.display())))
}

pub fn write(frame: &Frame, folder: &Path) -> Result<(), Error> {
    make_folder(folder)?;
    frame.bodies.iter().try_for_each(|body| {
        files::write(&path(folder, body), |out| {
            let solid = &body.info.solid;
            kerf_formats::write_textured_obj(out, &body.info.name, (&solid.surface, &solid.appearance), &body.pose)
        })
    })
}
