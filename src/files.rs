//! Writes files whole or not at all: into a draft beside the target, which then takes its place.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process;

use crate::Error;

/// Links to follow before a path is taken to be a loop. Linux stops at the same number.
const MAX_LINKS: usize = 40;

/// Fails now if [`write`] would be refused later. It leaves nothing behind.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    let tried = replaceable(path).and_then(|target| target.map_or(Ok(()), |target| Draft::beside(&target).map(drop)));
    tried.map_err(|cause| Error::cannot_write(path, cause))
}

pub fn write(path: &Path, content: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<(), Error> {
    let fill = |file: File| {
        let mut out = BufWriter::new(file);
        content(&mut out).and_then(|()| out.flush())
    };
    let written = replaceable(path).and_then(|target| match target {
        Some(target) => {
            let (draft, file) = Draft::beside(&target)?;
            fill(file)?;
            draft.replace(&target)
        }
        None => fill(OpenOptions::new().write(true).open(path)?),
    });
    written.map_err(|cause| Error::cannot_write(path, cause))
}

/// The file that `path` leads to, which need not exist, or `None` for a pipe or device, which is written as it is.
fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => return Ok(None),
        // Renaming would get round a file's own protection.
        Ok(_) => drop(OpenOptions::new().append(true).open(path)?),
        Err(cause) if cause.kind() != ErrorKind::NotFound || ends_in_separator => return Err(cause),
        Err(_) => {}
    }
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&target) else { break };
        target.set_file_name(link);
    }
    Ok(Some(target))
}

/// A temporary file, which goes when this is dropped.
struct Draft {
    path: Option<PathBuf>,
}

impl Draft {
    fn beside(target: &Path) -> io::Result<(Self, File)> {
        let mut attempt = 0_u64;
        loop {
            let path = target.with_file_name(format!(".kerf-{}-{attempt}.tmp", process::id()));
            match File::create_new(&path) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => attempt += 1,
                created => return created.map(|file| (Self { path: Some(path) }, file)),
            }
        }
    }

    fn replace(mut self, target: &Path) -> io::Result<()> {
        if let Some(path) = &self.path {
            if let Ok(old) = fs::metadata(target) {
                // Some file systems have no permissions, and the content matters more.
                let _ = fs::set_permissions(path, old.permissions());
            }
            fs::rename(path, target)?;
        }
        self.path = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            // The error that got us here is the one to report.
            let _ = fs::remove_file(path);
        }
    }
}
