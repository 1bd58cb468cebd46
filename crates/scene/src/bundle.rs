//! The files of a scene as they were read, to load it again without them and to tell when they change.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use crate::source::{FileError, FileSource};

/// A source of just those files that one load read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    /// What each file held.
    pub contents: Vec<Arc<[u8]>>,
    /// Every path by which one was asked for, with `/` between folders, and its place in `contents`.
    pub names: BTreeMap<String, usize>,
}

impl Bundle {
    /// What was read by this path.
    pub fn get(&self, path: &Path) -> Option<&Arc<[u8]>> {
        self.contents.get(*self.names.get(&name_of(path))?)
    }
}

/// The same on every system, so that a bundle from one loads on another.
fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl FileSource for Bundle {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Cow<'_, [u8]>, FileError> {
        let bytes = self.get(path).ok_or(FileError::Missing)?;
        if bytes.len() as u64 > max_bytes { Err(FileError::TooLarge(max_bytes)) } else { Ok(Cow::Borrowed(bytes)) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        // No path has a NUL in it.
        self.names.get(&name_of(path)).map_or_else(|| path.to_owned(), |number| format!("\0{number}").into())
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// What the file system says of a path. It differs after a write, a rename onto it, or a removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(Option<(u64, Option<SystemTime>, [i64; 3])>);

impl Stamp {
    /// As it is now.
    pub fn of(path: &Path) -> Self {
        Self(std::fs::metadata(path).ok().map(|found| (found.len(), found.modified().ok(), inode_state(&found))))
    }
}

/// A copy that keeps its times is still another inode, or has another time of change.
#[cfg(unix)]
fn inode_state(found: &std::fs::Metadata) -> [i64; 3] {
    use std::os::unix::fs::MetadataExt;
    [found.ino() as i64, found.ctime(), found.ctime_nsec()]
}

#[cfg(not(unix))]
fn inode_state(_: &std::fs::Metadata) -> [i64; 3] {
    [0; 3]
}

/// Reads through another source, and keeps what it reads.
pub struct Gatherer<'a> {
    source: &'a dyn FileSource,
    /// By identity: what to read in place of a file.
    drafts: BTreeMap<PathBuf, Arc<[u8]>>,
    gathered: Mutex<Gathered>,
}

#[derive(Default)]
struct Gathered {
    identities: BTreeMap<PathBuf, PathBuf>,
    /// By identity.
    contents: BTreeMap<PathBuf, Arc<[u8]>>,
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl<'a> Gatherer<'a> {
    /// Each of `drafts` is read in place of the file at its path.
    pub fn new(source: &'a dyn FileSource, drafts: &[(PathBuf, Arc<[u8]>)]) -> Self {
        let drafts = drafts.iter().map(|(path, bytes)| (source.identity(path), bytes.clone())).collect();
        Self { source, drafts, gathered: Mutex::default() }
    }

    /// What was read; and every path that was tried, with how the disk had it just before.
    pub fn finish(self) -> (Bundle, Vec<(PathBuf, Stamp)>) {
        let Gathered { identities, contents, stamps } =
            self.gathered.into_inner().unwrap_or_else(PoisonError::into_inner);
        let numbers: BTreeMap<&PathBuf, usize> = contents.keys().zip(0..).collect();
        let names =
            identities.iter().filter_map(|(path, identity)| Some((name_of(path), *numbers.get(identity)?))).collect();
        (Bundle { names, contents: contents.into_values().collect() }, stamps.into_iter().collect())
    }

    fn gathered(&self) -> std::sync::MutexGuard<'_, Gathered> {
        self.gathered.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileSource for Gatherer<'_> {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Cow<'_, [u8]>, FileError> {
        self.gathered().stamps.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
        let identity = self.identity(path);
        // A file that is read twice must be the same both times, or the bundle would give another scene.
        let known = self.drafts.get(&identity).cloned().or_else(|| self.gathered().contents.get(&identity).cloned());
        let bytes = match known {
            Some(bytes) if bytes.len() as u64 > max_bytes => return Err(FileError::TooLarge(max_bytes)),
            Some(bytes) => Cow::Owned(bytes.to_vec()),
            None => self.source.read(path, max_bytes)?,
        };
        self.gathered().contents.entry(identity).or_insert_with(|| Arc::from(&*bytes));
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.gathered().identities.entry(path.to_owned()).or_insert_with(|| self.source.identity(path)).clone()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        self.source.names_in(folder)
    }
}
