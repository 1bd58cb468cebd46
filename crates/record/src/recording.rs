//! Reads a recording: any moment of it, in any order, with no solver.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kerf_geometry::Pose;
use kerf_scene::{Bundle, Scene};
use kerf_sim::{Command, Frame, Phase, StepTimes};
use serde_bytes::ByteBuf;

use crate::assets::Store;
use crate::chunks::{FORMAT, HEADING_BYTES, Header, Kind, MAGIC, decode};
use crate::columns::Columns;
use crate::stored::bodies::KnownBodies;
use crate::{Origin, stored};

/// Why a recording, or a part of it, cannot be read. It displays with the file and the place.
#[derive(Clone, Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// How the readable part of a file ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It was closed.
    Whole,
    /// It just stops, as when the program is killed or the disk fills.
    CutShort,
    /// There is more after this many bytes, and it cannot be read.
    Damaged(u64),
}

/// Where a moment is in the story.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Which of the recording's scenes it is of, from 0.
    pub scene: usize,
    /// Steps that had been taken.
    pub step: u64,
    chunk: (Header, u64),
}

/// A moment as it was seen.
#[derive(Clone)]
pub struct Seen {
    /// The same allocation for neighbouring moments of one scene.
    pub scene: Arc<Scene>,
    /// The world.
    pub frame: Arc<Frame>,
    /// What the step took when it was recorded.
    pub times: StepTimes,
    /// Where the headset was, if there was one.
    pub head: Option<Pose>,
}

/// An open recording. It has at least one moment.
pub struct Recording {
    path: PathBuf,
    store: Store,
    scenes: Vec<(Header, u64)>,
    marks: Vec<Mark>,
    ending: Ending,
    /// The scene that was last asked for, with the names of its phases.
    scene: Option<(usize, Arc<Scene>, Vec<String>)>,
    /// Those of the moment that was last read.
    columns: Option<(usize, Columns)>,
    bodies: KnownBodies,
}

impl Recording {
    /// Finds where everything in the file is, and reads no more than that.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let fail = |cause: &dyn fmt::Display| Error(format!("cannot play {}: {cause}", path.display()));
        let found = std::fs::metadata(path).map_err(|cause| fail(&cause))?;
        if !found.is_file() {
            return Err(fail(&"it is not a file"));
        }
        let mut input = BufReader::new(File::open(path).map_err(|cause| fail(&cause))?);
        check_heading(&mut input).map_err(|cause| fail(&cause))?;
        let (mut chunks, ending) = list_chunks(&mut input, found.len()).map_err(|cause| fail(&cause))?;
        // After a crash, the last chunk may have its length and not its contents.
        chunks.pop_if(|(header, offset)| {
            ending == Ending::CutShort
                && input.seek(SeekFrom::Start(*offset)).is_ok()
                && header.read_plain(&mut input).is_err()
        });

        let (mut assets, mut scenes, mut marks) = (Vec::new(), Vec::new(), Vec::<Mark>::new());
        for chunk @ (Header { kind, step, .. }, offset) in chunks {
            let last = marks.last().filter(|last| last.scene + 1 == scenes.len());
            let follows = last.map_or(kind == Kind::Key && step == 0, |last| (1..=last.step + 1).contains(&step));
            match kind {
                Kind::Asset => assets.push(chunk),
                Kind::Scene => scenes.push(chunk),
                Kind::Key | Kind::Change if follows && !scenes.is_empty() => {
                    marks.push(Mark { scene: scenes.len() - 1, step, chunk })
                }
                _ => return Err(fail(&format!("its steps are out of order at byte {offset}"))),
            }
        }
        if marks.is_empty() {
            return Err(fail(&if let Ending::Damaged(at) = ending {
                format!("it is damaged at byte {at}")
            } else {
                "it ends before its first step".into()
            }));
        }
        let (store, path) = (Store::new(input.into_inner(), assets), path.to_owned());
        Ok(Self { path, store, scenes, marks, ending, scene: None, columns: None, bodies: KnownBodies::new() })
    }

    /// The file that it is read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every moment, in the order that they were seen.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// How the file ends.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// What to tell someone who plays a file that is not whole.
    pub fn warning(&self) -> Option<String> {
        let (file, step) = (self.path.display(), self.marks[self.marks.len() - 1].step);
        match self.ending {
            Ending::Whole => None,
            Ending::CutShort => Some(format!("{file}: the recording was cut short, and ends at step {step}")),
            Ending::Damaged(at) => Some(format!("{file}: the recording is damaged at byte {at}, after step {step}")),
        }
    }

    /// The moments that led up to one, from its scene's start, without those that were undone.
    pub fn history_of(&self, moment: usize) -> Vec<usize> {
        let mut history = vec![moment];
        for earlier in (0..moment).rev().take_while(|&earlier| self.marks[earlier].scene == self.marks[moment].scene) {
            if self.marks[earlier].step + 1 == self.marks[history[history.len() - 1]].step {
                history.push(earlier);
            }
        }
        history.reverse();
        history
    }

    /// The version of Kerf and the family of processor that made one of its scenes.
    pub fn maker(&mut self, scene: usize) -> Result<[String; 2], Error> {
        self.stored_scene(scene).map(|stored| [stored.version, stored.architecture])
    }

    /// Loads one of its scenes from the files that it holds.
    pub fn scene(&mut self, index: usize) -> Result<Arc<Scene>, Error> {
        if let Some((_, scene, _)) = self.scene.as_ref().filter(|known| known.0 == index) {
            return Ok(scene.clone());
        }
        let stored = self.stored_scene(index)?;
        let Origin { path, overrides, bundle } =
            self.origin_of(&stored).map_err(|cause| self.damaged(self.scenes[index].1, &cause))?;
        let scene = kerf_scene::load(&*bundle, &path, &overrides);
        let scene =
            scene.map_err(|errors| Error(format!("cannot load the scene in {}\n{errors}", self.path.display())))?;
        Ok(self.scene.insert((index, Arc::new(scene), stored.phases)).1.clone())
    }

    /// One of [`Self::marks`]. The next one is quickest.
    pub fn see(&mut self, moment: usize) -> Result<Seen, Error> {
        let Mark { scene, step, chunk: (_, offset) } = self.marks[moment];
        let scene = self.scene(scene)?;
        let key = self.marks[..=moment].iter().rposition(|mark| mark.chunk.0.kind == Kind::Key).unwrap_or(0);
        let known = self.columns.take().filter(|(known, _)| (key..moment).contains(known));
        let (first, mut columns) = known.map_or((key, Columns::default()), |(known, columns)| (known + 1, columns));
        for between in first..moment {
            columns = Columns::unpack(&self.stored_moment(between)?.columns, &columns);
        }
        let stored = self.stored_moment(moment)?;
        let columns = &self.columns.insert((moment, Columns::unpack(&stored.columns, &columns))).1;
        let frame = stored.frame.restored((&scene, step), &mut self.bodies, &mut self.store, columns.clone());
        let frame = Arc::new(frame.map_err(|cause| self.damaged(offset, &cause))?);

        let names = self.scene.iter().flat_map(|(.., phases)| phases);
        let time_of = |phase: Phase| names.clone().zip(&stored.phase_ms).find(|(name, _)| *name == phase.name());
        let phase_ms = Phase::ALL.map(|phase| time_of(phase).map_or(0.0, |(_, &time)| time.into()));
        Ok(Seen {
            scene,
            frame,
            times: StepTimes { step_ms: stored.step_ms.into(), phase_ms },
            head: stored.head.map(Into::into),
        })
    }

    /// What a moment's step applied, and the state's hash after it.
    pub fn commands(&mut self, moment: usize) -> Result<(Vec<Command>, String), Error> {
        let stored = self.stored_moment(moment)?;
        let commands: Result<_, _> =
            stored.commands.into_iter().map(|command| command.restored(&mut self.store)).collect();
        Ok((commands.map_err(|cause| self.damaged(self.marks[moment].chunk.1, &cause))?, stored.state_hash))
    }

    fn stored_moment(&mut self, moment: usize) -> Result<stored::Moment, Error> {
        self.read(self.marks[moment].chunk)
    }

    fn stored_scene(&mut self, index: usize) -> Result<stored::Scene, Error> {
        self.read(self.scenes[index])
    }

    fn read<S: serde::de::DeserializeOwned>(&mut self, chunk: (Header, u64)) -> Result<S, Error> {
        self.store.read_plain(chunk).and_then(|plain| decode(&plain)).map_err(|cause| self.damaged(chunk.1, &cause))
    }

    fn origin_of(&mut self, stored: &stored::Scene) -> Result<Origin, String> {
        let (mut bundle, mut places) = (Bundle::default(), BTreeMap::new());
        for (name, &(file, number)) in &stored.files {
            let next = places.len();
            let place = *places.entry(file).or_insert(next);
            if place == next {
                bundle.contents.push(self.store.get::<ByteBuf>(number)?.into_vec().into());
            }
            bundle.names.insert(name.clone(), place);
        }
        Ok(Origin { path: stored.path.clone().into(), overrides: stored.overrides.clone(), bundle: bundle.into() })
    }

    fn damaged(&self, offset: u64, cause: &str) -> Error {
        let sound = self.marks.partition_point(|mark| mark.chunk.1 < offset).checked_sub(1).filter(|&steps| steps > 0);
        let advice = sound.map(|steps| format!("; `--steps {steps}` stops before it")).unwrap_or_default();
        let file = self.path.display();
        Error(format!("{file}: the recording is damaged in the part at byte {offset}: {cause}{advice}"))
    }
}

fn check_heading(input: &mut impl Read) -> Result<(), String> {
    let mut heading = Vec::new();
    input.take(HEADING_BYTES as u64).read_to_end(&mut heading).map_err(|cause| cause.to_string())?;
    match heading.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok()).map(u32::from_le_bytes) {
        Some(FORMAT) => Ok(()),
        Some(format) => {
            Err(format!("it has format {format}, and this version of Kerf reads format {FORMAT}; update Kerf"))
        }
        None if heading.is_empty() => Err("it is empty".into()),
        None => Err("it is not a recording; `--record OUT.kerf` makes one".into()),
    }
}

/// Each with the offset of what follows its header.
fn list_chunks(input: &mut BufReader<File>, length: u64) -> std::io::Result<(Vec<(Header, u64)>, Ending)> {
    let (mut chunks, mut offset, mut bytes) = (Vec::new(), HEADING_BYTES as u64, [0; Header::BYTES]);
    while offset + Header::BYTES as u64 <= length {
        input.read_exact(&mut bytes)?;
        let start = offset + Header::BYTES as u64;
        match Header::parse(&bytes) {
            Some(header) if start + u64::from(header.stored_bytes) > length => break,
            Some(Header { kind: Kind::End, .. }) => return Ok((chunks, Ending::Whole)),
            Some(header) => {
                chunks.push((header, start));
                input.seek_relative(header.stored_bytes.into())?;
                offset = start + u64::from(header.stored_bytes);
            }
            // After a crash, some file systems have zeros where the last writes should be.
            None if is_all_zeros(input)? => break,
            None => return Ok((chunks, Ending::Damaged(offset))),
        }
    }
    Ok((chunks, Ending::CutShort))
}

/// Whether there is more, and nothing but zeros.
fn is_all_zeros(input: &mut impl BufRead) -> std::io::Result<bool> {
    let mut rest = input.bytes().peekable();
    Ok(rest.peek().is_some() && rest.find(|byte| !matches!(byte, Ok(0))).transpose()?.is_none())
}
