//! The outputs that are written step by step, whether the frames come from a simulation or a recording.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kerf_fluid::Picture;
use kerf_record::{Recording, Seen};
use kerf_scene::Scene;
use kerf_sim::{Frame, StepTimes};

use super::bake::Bake;
use super::make_folder;
use super::sequence::Sequence;
use super::tables::Table;
use crate::{Error, files};

/// One such output, and where it goes. A number takes only every so many steps.
#[derive(Clone, Debug)]
pub enum Reel {
    Bake(PathBuf),
    Sequence(PathBuf, u64),
    Paths(PathBuf, u64),
    Metrics(PathBuf),
}

impl Reel {
    /// Unless it is a folder.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Bake(file) | Self::Paths(file, _) | Self::Metrics(file) => Some(file),
            Self::Sequence(..) => None,
        }
    }
}

enum Writer {
    Bake(Box<Bake>),
    Sequence(Sequence),
    Paths(Table, u64),
    Metrics(Table),
}

/// Dropping them unfinished leaves no file, but for those of a sequence that are whole already.
pub struct Reels {
    writers: Vec<Writer>,
    first_step: u64,
    /// What the user should know of where they go.
    pub warnings: Vec<String>,
}

impl Reels {
    /// Refuses now what could not be written. `first` is the first frame, which must then be added like the rest.
    /// `inputs` are files that must not be written over.
    pub fn open(
        reels: &[Reel],
        (scene, inputs): (&Scene, &[PathBuf]),
        first: &Frame,
        last_step: u64,
    ) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let mut open = |reel: &Reel| {
            files::check_outputs(inputs, reel.file())?;
            Ok(match reel {
                Reel::Bake(file) => Writer::Bake(Box::new(Bake::new(file, &scene.name))),
                Reel::Sequence(folder, every) => {
                    let sequence = Sequence::new(folder, scene, last_step, *every)?;
                    make_folder(folder)?;
                    files::check_outputs(inputs, sequence.paths_to_check())?;
                    warnings.extend(sequence.warning());
                    Writer::Sequence(sequence)
                }
                Reel::Paths(..) if scene.people.is_none() => {
                    return Err(Error::new("the scene has no `[[crowd]]`, so there are no paths to write"));
                }
                Reel::Paths(file, every) => Writer::Paths(Table::of_paths(file)?, *every),
                Reel::Metrics(file) => Writer::Metrics(Table::of_metrics(file, first)?),
            })
        };
        Ok(Self { writers: reels.iter().map(&mut open).collect::<Result<_, _>>()?, first_step: first.step, warnings })
    }

    /// `picture` gives that of the frame's fluid, and is asked only if it is needed.
    pub fn add(
        &mut self,
        frame: &Frame,
        times: &StepTimes,
        picture: impl Fn() -> Option<Arc<Picture>>,
    ) -> Result<(), Error> {
        self.writers.iter_mut().try_for_each(|writer| match writer {
            Writer::Bake(bake) => bake.add(frame),
            Writer::Sequence(sequence) if sequence.has(frame.step) => sequence.write(frame, picture().as_deref()),
            Writer::Paths(table, every) if frame.step.is_multiple_of(*every) => table.add_people(frame),
            Writer::Metrics(table) if frame.step > self.first_step => table.add_metrics(frame, times),
            _ => Ok(()),
        })
    }

    /// Adds some of a recording's moments, and gives the last. `goes_on` hears how many are done, and may call it off.
    pub fn add_recorded(
        &mut self,
        recording: &mut Recording,
        moments: &[usize],
        goes_on: impl Fn(usize) -> Result<(), Error>,
    ) -> Result<Option<Seen>, Error> {
        moments.iter().enumerate().try_fold(None, |_, (done, &moment)| {
            goes_on(done)?;
            let seen = recording.see(moment).map_err(Error::new)?;
            self.add(&seen.frame, &seen.times, || Some(seen.frame.fluid.as_ref()?.picture.clone()))?;
            Ok(Some(seen))
        })
    }

    /// Gives the warnings that are left. One that fails does not cost the others.
    pub fn finish(self) -> Result<Vec<String>, Error> {
        let finish = |writer| match writer {
            Writer::Bake(bake) => bake.finish(),
            Writer::Sequence(_) => Ok(()),
            Writer::Paths(table, _) | Writer::Metrics(table) => table.finish(),
        };
        self.writers.into_iter().map(finish).fold(Ok(()), Result::and).map(|()| self.warnings)
    }
}
