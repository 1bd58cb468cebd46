//! The flags that write a run for other programs, which `run` and `replay` share.

use std::path::{Path, PathBuf};

use kerf_fluid::Picture;
use kerf_scene::Scene;
use kerf_sim::Frame;

use super::output;
use crate::export::{self, Reel, Reels};
use crate::input::suggestion;
use crate::{Error, files};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Export")]
pub struct Exports {
    /// Write the final state into this folder: one OBJ a body or cloth, and the water as OBJ or the smoke as OpenVDB
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Write the bodies as one glTF animation, with each piece appearing when it is made
    #[arg(long, value_name = "OUT.glb")]
    bake: Option<PathBuf>,
    /// Write numbered files into this folder: cloth, water and spray as OBJ, smoke as OpenVDB
    #[arg(long, value_name = "DIR")]
    sequence: Option<PathBuf>,
    /// Put only every Nth step in the sequence [default: 1]
    #[arg(long, value_name = "N", requires = "sequence", value_parser = clap::value_parser!(u64).range(1..))]
    sequence_every: Option<u64>,
    /// Write where everyone in the crowds is at each step
    #[arg(long, value_name = "OUT.csv")]
    paths: Option<PathBuf>,
    /// Put only every Nth step in the paths [default: 1]
    #[arg(long, value_name = "N", requires = "paths", value_parser = clap::value_parser!(u64).range(1..))]
    paths_every: Option<u64>,
    /// Write the times, counts and probes of each step
    #[arg(long, value_name = "OUT.csv")]
    metrics: Option<PathBuf>,
    /// Write the final shape of one body, as STL or GLB by the file's name. May be repeated
    #[arg(long, num_args = 2, value_names = ["NAME", "OUT"])]
    piece: Vec<PathBuf>,
}

impl Exports {
    pub fn are_wanted(&self) -> bool {
        self.export.is_some() || !self.piece.is_empty() || !self.reels().is_empty()
    }

    /// Refuses, before a long run, what could not be written, together with the `others` that the command writes.
    pub fn begin<'a>(
        &self,
        (scene, inputs): (&Scene, &[PathBuf]),
        (first, last_step): (&Frame, u64),
        others: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Reels, Error> {
        self.pieces().iter().try_for_each(|[_, file]| export::check_piece_name(file))?;
        // The folders come first, since the files may be meant to go into them.
        if let Some(folder) = &self.export {
            export::make_folder(folder)?;
            files::check_outputs(inputs, export::paths(first, export::fluid_of(scene), folder))?;
        }
        let wanted = self.reels();
        let reels = Reels::open(&wanted, (scene, inputs), first, last_step)?;
        let own = wanted.iter().filter_map(Reel::file).chain(self.pieces().iter().map(|[_, file]| file.as_path()));
        files::check_outputs(inputs, own.map(Path::to_owned).chain(others.into_iter().map(Path::to_owned)))?;
        output::warnings(&reels.warnings);
        Ok(reels)
    }

    /// Writes what is of the last frame alone. One that fails does not cost the others.
    pub fn end(
        &self,
        (scene, inputs): (&Scene, &[PathBuf]),
        frame: &Frame,
        picture: impl FnOnce() -> Option<std::sync::Arc<Picture>>,
    ) -> Result<(), Error> {
        let exported = self.export.as_ref().map_or(Ok(()), |folder| {
            // Pieces have names that were not there to check at the start.
            files::check_outputs(inputs, export::paths(frame, export::fluid_of(scene), folder))?;
            export::write(frame, picture().as_deref(), folder, &|_| Ok(()))
        });
        let write = |[name, file]: &[PathBuf; 2]| {
            let name = name.to_string_lossy();
            let Some(body) = frame.bodies.iter().find(|body| body.info.name == name) else {
                let hint = suggestion(&name, frame.bodies.iter().map(|body| body.info.name.as_str()));
                return Err(Error::new(format!(
                    "cannot write {}: at the end no body is called `{name}`{hint}",
                    file.display()
                )));
            };
            export::write_piece(&body.info, file)
        };
        self.pieces().iter().map(write).fold(exported, Result::and)
    }

    fn pieces(&self) -> &[[PathBuf; 2]] {
        self.piece.as_chunks().0
    }

    fn reels(&self) -> Vec<Reel> {
        let sequence = self.sequence.clone().map(|folder| Reel::Sequence(folder, self.sequence_every.unwrap_or(1)));
        let paths = self.paths.clone().map(|file| Reel::Paths(file, self.paths_every.unwrap_or(1)));
        [sequence, paths, self.bake.clone().map(Reel::Bake), self.metrics.clone().map(Reel::Metrics)]
            .into_iter()
            .flatten()
            .collect()
    }
}
