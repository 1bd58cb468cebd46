//! Writes the state of a simulation as files for other programs.

mod bake;
mod fluid;
mod keep;
mod model;
mod reel;
mod sequence;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use kerf_fluid::{Kind, Picture};
use kerf_geometry::{Pose, TriangleMesh};
use kerf_scene::{FluidKind, Scene};
use kerf_sim::Frame;

use crate::{Error, files};
use fluid::Part;
pub use keep::keep;
#[cfg(feature = "window")]
pub use keep::make_beside;
pub use model::{check_piece_name, write_piece};
pub use reel::{Reel, Reels};

/// Hears of the share of an export that is done, and may call it off.
pub type GoesOn<'a> = &'a dyn Fn(f32) -> Result<(), Error>;

/// Where a body or a cloth goes. Its name is already safe as a file name.
fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.obj"))
}

fn names(frame: &Frame) -> impl Iterator<Item = &String> {
    frame.bodies.iter().map(|body| &body.info.name).chain(frame.cloths.iter().map(|cloth| &cloth.info.name))
}

/// A body or a cloth that is called `water` keeps its name, also where file names have no case.
fn fluid_path(frame: &Frame, folder: &Path, part: Part) -> PathBuf {
    let mut suffix = String::new();
    while names(frame).any(|name| format!("{name}.obj").eq_ignore_ascii_case(&part.file_name(&suffix))) {
        suffix += "-fluid";
    }
    folder.join(part.file_name(&suffix))
}

/// The files that [`write`] would make.
pub fn paths(frame: &Frame, fluid: Option<Kind>, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let parts = fluid.into_iter().flat_map(Part::all);
    names(frame).map(|name| path(folder, name)).chain(parts.map(|&part| fluid_path(frame, folder, part)))
}

pub fn make_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|cause| Error::new(format!("cannot make the folder {}: {cause}", folder.display())))
}

/// `picture` is that of the frame's fluid, which the frame itself may lack.
pub fn write(frame: &Frame, picture: Option<&Picture>, folder: &Path, goes_on: GoesOn) -> Result<(), Error> {
    make_folder(folder)?;
    write_solids(frame, folder, goes_on)?;
    let Some(picture) = picture else { return Ok(()) };
    Part::all(picture.kind).iter().try_for_each(|&part| part.write(picture, &fluid_path(frame, folder, part)))
}

pub fn fluid_of(scene: &Scene) -> Option<Kind> {
    scene.fluid.as_ref().map(|fluid| match fluid.kind {
        FluidKind::Water => Kind::Water,
        FluidKind::Smoke => Kind::Smoke,
    })
}

fn write_solids(frame: &Frame, folder: &Path, goes_on: GoesOn) -> Result<(), Error> {
    frame.bodies.iter().enumerate().try_for_each(|(done, body)| {
        goes_on(done as f32 / frame.bodies.len() as f32)?;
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
