//! Where files come from: the disk, or a table inside the program.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs};

/// Why a file could not be read.
#[derive(Debug)]
pub enum FileError {
    /// Nothing is there.
    Missing,
    /// A folder is there.
    Folder,
    /// A device, pipe or socket is there, which might never end.
    Special,
    /// It holds more than this many bytes.
    TooLarge(u64),
    /// The system refused.
    Other(std::io::Error),
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => write!(out, "no such file"),
            Self::Folder => write!(out, "it is a folder, not a file"),
            Self::Special => write!(out, "it is a device or a pipe, not a file"),
            Self::TooLarge(limit) => write!(out, "it is larger than the limit of {} MiB", limit >> 20),
            Self::Other(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for FileError {}

impl From<std::io::Error> for FileError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Other(error),
        }
    }
}

/// What every loader reads through.
pub trait FileSource {
    /// The whole of a file, unless it is longer than `max_bytes`.
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Cow<'_, [u8]>, FileError>;

    /// A path that is the same for every way of naming one file.
    fn identity(&self, path: &Path) -> PathBuf;

    /// The names of the files in a folder, for suggestions.
    fn names_in(&self, folder: &Path) -> Vec<String>;
}

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl FileSource for Disk {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Cow<'_, [u8]>, FileError> {
        // Look before opening, since opening a pipe waits for a writer.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(FileError::Folder);
        } else if !metadata.is_file() {
            return Err(FileError::Special);
        } else if metadata.len() > max_bytes {
            return Err(FileError::TooLarge(max_bytes));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path)?.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > max_bytes { Err(FileError::TooLarge(max_bytes)) } else { Ok(Cow::Owned(bytes)) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }
}

/// Files compiled into the program: each one's path, with `/` between folders, and its bytes.
#[derive(Clone, Copy, Debug)]
pub struct Embedded(pub &'static [(&'static str, &'static [u8])]);

impl FileSource for Embedded {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Cow<'_, [u8]>, FileError> {
        let path = self.identity(path);
        match self.0.iter().find(|(name, _)| Path::new(name) == path) {
            Some((_, bytes)) if bytes.len() as u64 > max_bytes => Err(FileError::TooLarge(max_bytes)),
            Some((_, bytes)) => Ok(Cow::Borrowed(bytes)),
            None if self.0.iter().any(|(name, _)| Path::new(name).starts_with(&path)) => Err(FileError::Folder),
            None => Err(FileError::Missing),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
                _ => plain.push(component),
            }
        }
        plain
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let folder = self.identity(folder);
        let inside = self.0.iter().map(|(name, _)| Path::new(name)).filter(|path| path.parent() == Some(&folder));
        inside.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }
}
