//! A scene's files while they are edited: what they hold now, what the disk had, and the way back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use kerf_scene::Bundle;
use toml::Table;

use crate::address::Edit;
use crate::outline::{Item, outline};
use crate::splice::{edited, values_of};

/// Changes that can be undone, and the bytes that they may keep together. The oldest go first.
const MOST_CHANGES: usize = 1000;
const MOST_HISTORY_BYTES: usize = 64 << 20;

/// What one action of the user's does, in any of the files. It is undone as a whole.
#[derive(Clone, Debug)]
pub struct Change {
    /// To follow "Undo".
    pub name: &'static str,
    /// In order.
    pub edits: Vec<(PathBuf, Edit)>,
}

/// A change's name, and what the files held on its other side.
type Version = (&'static str, Vec<(PathBuf, Arc<[u8]>)>);

pub(crate) struct File {
    pub path: PathBuf,
    /// Empty if it has a syntax error.
    pub values: Table,
    bytes: Arc<[u8]>,
    /// What the disk had when it was last read or written.
    saved: Arc<[u8]>,
}

/// The scene files of one scene, each after those that it includes.
#[derive(Default)]
pub struct Draft {
    pub(crate) files: Vec<File>,
    items: Vec<Item>,
    revision: u64,
    done: Vec<Version>,
    undone: Vec<Version>,
}

impl Draft {
    /// Takes in what a load has read of these files, with [`Self::unsaved`] in place of the disk's. A file that has
    /// changed from outside ends the history, since going back would drop that change.
    pub fn follow(&mut self, paths: &[PathBuf], bundle: &Bundle) {
        let mut known = std::mem::take(&mut self.files);
        for path in paths {
            let old = known.iter().position(|file| file.path == *path).map(|index| known.remove(index));
            let file = match (old, bundle.get(path)) {
                (Some(old), read) if old.is_edited() || read.is_none_or(|read| *read == old.bytes) => Some(old),
                (old, read) => {
                    if old.is_some() {
                        self.forget_history_of(path);
                    }
                    read.map(|read| File::new(path.clone(), read.clone()))
                }
            };
            self.files.extend(file);
        }
        // One that is no longer included still has its edits to save.
        known.iter().filter(|file| !file.is_edited()).for_each(|file| self.forget_history_of(&file.path));
        self.files.splice(..0, known.into_iter().filter(File::is_edited));
        self.list_items();
    }

    /// The file that was opened. A mesh on the workbench has none, and cannot be edited.
    pub fn main_file(&self) -> Option<(&Path, &Arc<[u8]>)> {
        self.files.last().map(|file| (file.path.as_path(), &file.bytes))
    }

    /// Everything in the files, kind by kind.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// It is new, among those of all drafts, whenever the items or their keys may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What one of the files says.
    pub fn values(&self, path: &Path) -> Option<&Table> {
        self.files.iter().find(|file| file.path == path).map(|file| &file.values)
    }

    /// The files that differ from the disk's, as they are now.
    pub fn unsaved(&self) -> Vec<(PathBuf, Arc<[u8]>)> {
        self.files.iter().filter(|file| file.is_edited()).map(|file| (file.path.clone(), file.bytes.clone())).collect()
    }

    /// Whether `on_disk` is what a file was when its edits began, or already what they make of it.
    pub fn expects(&self, path: &Path, on_disk: &[u8]) -> bool {
        self.files.iter().any(|file| file.path == path && (*file.saved == *on_disk || *file.bytes == *on_disk))
    }

    /// Notes that the disk now has a file as it is here.
    pub fn mark_saved(&mut self, path: &Path) {
        self.files.iter_mut().filter(|file| file.path == path).for_each(|file| file.saved = file.bytes.clone());
    }

    /// Makes all of a change or none. Gives whether any byte differs.
    pub fn apply(&mut self, change: &Change) -> Result<bool, String> {
        let mut changed: Vec<(PathBuf, Arc<[u8]>)> = Vec::new();
        for path in change.edits.iter().map(|(path, _)| path).collect::<BTreeSet<_>>() {
            let own: Vec<Edit> =
                change.edits.iter().filter(|edit| edit.0 == *path).map(|edit| edit.1.clone()).collect();
            let file = self.files.iter().find(|file| file.path == *path).ok_or("it is no longer part of the scene");
            let bytes = file.and_then(|file| edited(&file.bytes, &own));
            changed.push((
                path.clone(),
                bytes.map_err(|cause| format!("cannot edit {}: {cause}", path.display()))?.into(),
            ));
        }
        changed.retain(|(path, bytes)| self.files.iter().any(|file| file.path == *path && file.bytes != *bytes));
        if changed.is_empty() {
            return Ok(false);
        }
        let before = self.exchange((change.name, changed));
        self.done.push(before);
        self.undone.clear();
        let bytes =
            |done: &[Version]| done.iter().flat_map(|(_, files)| files).map(|(_, bytes)| bytes.len()).sum::<usize>();
        while self.done.len() > MOST_CHANGES || self.done.len() > 1 && bytes(&self.done) > MOST_HISTORY_BYTES {
            self.done.remove(0);
        }
        Ok(true)
    }

    /// The names of the changes that [`Self::undo`] and [`Self::redo`] would take.
    pub fn next_undo_and_redo(&self) -> [Option<&'static str>; 2] {
        [&self.done, &self.undone].map(|versions| Some(versions.last()?.0))
    }

    /// Gives whether there was a change to undo.
    pub fn undo(&mut self) -> bool {
        let Some(version) = self.done.pop() else { return false };
        let after = self.exchange(version);
        self.undone.push(after);
        true
    }

    /// Gives whether there was one to make again.
    pub fn redo(&mut self) -> bool {
        let Some(version) = self.undone.pop() else { return false };
        let before = self.exchange(version);
        self.done.push(before);
        true
    }

    /// Drops the unsaved edits of these files, and the history.
    pub fn revert(&mut self, paths: &[PathBuf]) {
        let saved = self
            .files
            .iter()
            .filter(|file| paths.contains(&file.path))
            .map(|file| (file.path.clone(), file.saved.clone()))
            .collect();
        self.exchange(("", saved));
        (self.done, self.undone) = Default::default();
    }

    fn exchange(&mut self, (name, mut contents): Version) -> Version {
        for (path, bytes) in &mut contents {
            if let Some(file) = self.files.iter_mut().find(|file| file.path == *path) {
                std::mem::swap(&mut file.bytes, bytes);
                file.values = values_of(&file.bytes).unwrap_or_default();
            }
        }
        self.list_items();
        (name, contents)
    }

    fn list_items(&mut self) {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        (self.items, self.revision) = (outline(&self.files), REVISIONS.fetch_add(1, Ordering::Relaxed));
    }

    /// The latest change to that file, and all before it.
    fn forget_history_of(&mut self, path: &Path) {
        for versions in [&mut self.done, &mut self.undone] {
            let last = versions.iter().rposition(|(_, files)| files.iter().any(|(own, _)| own == path));
            versions.drain(..last.map_or(0, |last| last + 1));
        }
    }
}

impl File {
    fn new(path: PathBuf, bytes: Arc<[u8]>) -> Self {
        Self { path, values: values_of(&bytes).unwrap_or_default(), saved: bytes.clone(), bytes }
    }

    fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.bytes, &self.saved) && self.bytes != self.saved
    }
}
