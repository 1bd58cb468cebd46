//! The fluid and the cloth over a run, as numbered files.

use std::path::{Path, PathBuf};

use kerf_fluid::Picture;
use kerf_geometry::{Appearance, Corner, Pose, TriangleMesh};
use kerf_scene::{Names, Scene};
use kerf_sim::{ClothFrame, Frame};

use super::fluid::Part;
use super::fluid_of;
use crate::{Error, files};

const LEAST_DIGITS: usize = 4;

/// File `n` holds the state after `n * every` steps, so the numbers have no gaps, as renderers expect.
pub struct Sequence {
    folder: PathBuf,
    parts: &'static [Part],
    /// What each cloth's files start with. One that is called `water` gives way to the fluid.
    cloths: Vec<String>,
    every: u64,
    last: u64,
}

impl Sequence {
    pub fn new(folder: &Path, scene: &Scene, steps: u64, every: u64) -> Result<Self, Error> {
        let (parts, mut names) = (fluid_of(scene).map_or(&[][..], Part::all), Names::default());
        if parts.is_empty() && scene.cloths.is_empty() {
            return Err(Error::new(
                "the scene has no `[fluid]` and no `[[cloth]]`, so a sequence has nothing to write",
            ));
        }
        parts.iter().for_each(|part| names.reserve(part.stem()));
        let cloths = scene.cloths.iter().map(|cloth| names.claim(&cloth.name)).collect();
        Ok(Self { folder: folder.to_owned(), parts, cloths, every, last: steps / every })
    }

    /// The first files, and those of the others that are there already: all that could be refused.
    pub fn paths_to_check(&self) -> Vec<PathBuf> {
        let later = self.present().filter(|(number, _)| (1..=self.last).contains(number));
        self.paths(0).chain(later.map(|(_, path)| path)).collect()
    }

    /// A renderer would play on into the files of an earlier, longer run.
    pub fn warning(&self) -> Option<String> {
        let (_, path) = self.present().filter(|(number, _)| *number > self.last).min()?;
        Some(format!("{} and any later files are from another run, and are left as they are", path.display()))
    }

    /// Whether the state after this many steps is one of the sequence's.
    pub fn has(&self, step: u64) -> bool {
        step.is_multiple_of(self.every)
    }

    pub fn write(&self, frame: &Frame, picture: Option<&Picture>) -> Result<(), Error> {
        let paths: Vec<PathBuf> = self.paths(frame.step / self.every).collect();
        let (of_fluid, of_cloths) = paths.split_at(self.parts.len());
        for (picture, (part, path)) in picture.into_iter().cycle().zip(self.parts.iter().zip(of_fluid)) {
            part.write(picture, path)?;
        }
        frame.cloths.iter().zip(of_cloths).try_for_each(|(cloth, path)| write_cloth(cloth, path))
    }

    /// The fluid's, and then each cloth's.
    fn paths(&self, number: u64) -> impl Iterator<Item = PathBuf> {
        let suffix = format!("_{number:0digits$}", digits = self.last.to_string().len().max(LEAST_DIGITS));
        let of_fluid: Vec<String> = self.parts.iter().map(|part| part.file_name(&suffix)).collect();
        of_fluid
            .into_iter()
            .chain(self.cloths.iter().map(move |name| format!("{name}{suffix}.obj")))
            .map(|name| self.folder.join(name))
    }

    /// The folder's files that are named as this sequence's are, with their numbers.
    fn present(&self) -> impl Iterator<Item = (u64, PathBuf)> {
        self.folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
            let path = entry.path();
            let number = path.file_stem()?.to_str()?.rsplit_once('_')?.1.parse().ok()?;
            self.paths(number).any(|own| own == path).then_some((number, path))
        })
    }
}

/// With its texture coordinates, so that a pattern stays on it as it moves and tears.
fn write_cloth(cloth: &ClothFrame, path: &Path) -> Result<(), Error> {
    let mesh = TriangleMesh { positions: cloth.positions.to_vec(), triangles: cloth.topology.triangles.clone() };
    let corner = |vertex: u32| Corner { uv: cloth.topology.uvs[vertex as usize], ..Corner::default() };
    let looks =
        Appearance { corners: mesh.triangles.iter().map(|own| own.map(corner)).collect(), ..Appearance::default() };
    files::write(path, |out| kerf_formats::write_textured_obj(out, &cloth.info.name, (&mesh, &looks), &Pose::IDENTITY))
}
