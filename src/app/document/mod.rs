//! The files of the running scene: their unsaved edits, and their changes on the disk.

mod copying;
#[cfg(test)]
mod tests;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kerf_edit::Draft;
use kerf_scene::{Bundle, Disk, FileError, FileSource, MAX_SCENE_BYTES};

use crate::catalog::Loaded;
use crate::cli::output;
use crate::{Error, files};
use watch::Watch;

/// If it is dropped with unsaved edits that nobody has been asked about, they go into files of their own.
#[derive(Default)]
pub struct Document {
    pub draft: Draft,
    /// What it is read from on the disk. A built-in scene has nothing there.
    pub inputs: Vec<PathBuf>,
    /// Whether the user has said that the unsaved edits may go.
    pub is_forsaken: bool,
    scene_files: Vec<PathBuf>,
    /// That of the scene which is running.
    bundle: Arc<Bundle>,
    watch: Watch,
    /// Whether the next load is of the running scene, saved in another place.
    was_moved: bool,
}

impl Document {
    pub fn new(files: Loaded<Option<Vec<PathBuf>>>) -> Self {
        let mut document = Self::default();
        document.take_in(files, true);
        document
    }

    /// After a load. `is_current` is whether it had the edits as they are now. Gives whether the scene loaded, and from
    /// other bytes than the running one.
    pub fn take_in(&mut self, files: Loaded<Option<Vec<PathBuf>>>, is_current: bool) -> bool {
        if files.scene.is_some() || self.inputs.is_empty() {
            self.inputs = files.inputs();
        }
        let Loaded { scene: scene_files, origin, stamps } = files;
        let has_changed = scene_files.is_some() && origin.bundle != self.bundle && !self.was_moved;
        self.was_moved = false;
        if let Some(scene_files) = scene_files {
            (self.scene_files, self.bundle) = (scene_files, origin.bundle.clone());
        }
        if is_current {
            self.draft.follow(&self.scene_files, &origin.bundle);
        }
        self.watch = Watch::new(stamps);
        has_changed
    }

    /// True once, after a file has changed on the disk.
    pub fn has_changed(&mut self) -> bool {
        self.watch.has_fired()
    }

    pub fn is_edited(&self) -> bool {
        !self.draft.unsaved().is_empty()
    }

    pub fn is_built_in(&self) -> bool {
        self.inputs.is_empty()
    }

    /// The files with edits that something else has changed since they were read.
    pub fn conflicts(&self) -> Vec<PathBuf> {
        let differs = |path: &PathBuf| match Disk.read(path, MAX_SCENE_BYTES) {
            Ok(bytes) => !self.draft.expects(path, &bytes),
            Err(error) => !matches!(error, FileError::Missing),
        };
        self.draft
            .unsaved()
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| !self.is_built_in() && differs(path))
            .collect()
    }

    /// Writes the files that have edits, whatever the disk has, and no other.
    pub fn save(&mut self) -> Result<(), Error> {
        self.draft.unsaved().iter().try_for_each(|(path, bytes)| self.save_file(path, bytes))
    }

    /// Writes the main file in a new place, which the document is then of. It must be read from there next.
    /// `is_running` is whether the running scene has all the edits.
    pub fn save_as(&mut self, path: &Path, is_running: bool) -> Result<(), Error> {
        files::check_outputs(&self.inputs, [path])?;
        self.write_copy(path)?;
        let (mut included, wanted) = (self.draft.unsaved(), self.edited_includes());
        included.retain(|(own, _)| wanted.contains(own));
        included.iter().try_for_each(|(path, bytes)| self.save_file(path, bytes))?;
        (self.draft, self.inputs, self.scene_files) = (Draft::default(), vec![path.to_owned()], vec![path.to_owned()]);
        (self.bundle, self.was_moved) = (Arc::default(), is_running);
        Ok(())
    }

    /// Those that [`Self::save_as`] saves where they are.
    pub fn edited_includes(&self) -> Vec<PathBuf> {
        let is_included = |own: &PathBuf| self.draft.main_file().is_some_and(|(main, _)| main != own);
        self.draft
            .unsaved()
            .into_iter()
            .map(|(path, _)| path)
            .filter(|own| !self.is_built_in() && is_included(own))
            .collect()
    }

    /// Writes the edited versions of these files beside them, and gives where.
    pub fn put_aside(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        let write = |(path, bytes): (PathBuf, Arc<[u8]>)| {
            let path = beside(&path);
            files::write_durably(&path, &bytes).map(|()| path)
        };
        self.draft.unsaved().into_iter().filter(|(path, _)| paths.contains(path)).map(write).collect()
    }

    fn save_file(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        files::write_durably(path, bytes).map(|()| self.draft.mark_saved(path))
    }

    fn rescue(&self) -> Result<Vec<PathBuf>, Error> {
        if let Some((main, _)) = self.draft.main_file().filter(|_| self.is_built_in()) {
            let path = beside(main);
            return self.write_copy(&path).map(|()| vec![path]);
        }
        self.put_aside(&self.draft.unsaved().into_iter().map(|(path, _)| path).collect::<Vec<_>>())
    }
}

/// A free name for a file's unsaved edits.
fn beside(path: &Path) -> PathBuf {
    let numbers = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
    let mut names = numbers.map(|number| path.with_extension(format!("unsaved{number}.toml")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not run out")
}

impl Drop for Document {
    fn drop(&mut self) {
        if self.is_edited() && !self.is_forsaken {
            match self.rescue() {
                Ok(paths) => paths
                    .iter()
                    .for_each(|path| output::message(&format!("note: the unsaved edits are in {}", path.display()))),
                Err(error) => output::message(&format!("error: the unsaved edits are lost: {error}")),
            }
        }
    }
}
