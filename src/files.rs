//! Writes files whole or not at all: into a draft beside the target, which then takes its place.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process;

use crate::Error;
use crate::interruption::Unfinished;

/// Links to follow before a path is taken to be a loop. Linux stops at the same number.
const MAX_LINKS: usize = 40;

/// Fails now if [`write`] would be refused later. It leaves nothing behind.
fn check_writable(path: &Path) -> Result<(), Error> {
    let tried = replaceable(path).and_then(|target| target.map_or(Ok(()), |target| draft_beside(&target).map(drop)));
    tried.map_err(|cause| Error::cannot_write(path, cause))
}

pub fn write(path: &Path, content: impl FnOnce(&mut Pending) -> io::Result<()>) -> Result<(), Error> {
    let mut pending = Pending::create(path)?;
    content(&mut pending).map_err(|cause| Error::cannot_write(path, cause))?;
    pending.finish()
}

/// For what cannot be made again: the content reaches the disk before the name does, so a power cut leaves the old or
/// the new.
pub fn write_durably(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write(path, |pending| {
        pending.write_all(bytes).and_then(|()| pending.flush())?;
        if pending.draft.is_some() { pending.out.get_ref().sync_all() } else { Ok(()) }
    })
}

/// A file that is being written. Dropping it unfinished leaves the target as it was.
pub struct Pending {
    out: BufWriter<File>,
    draft: Option<(Unfinished, PathBuf)>,
    path: PathBuf,
}

impl Pending {
    pub fn create(path: &Path) -> Result<Self, Error> {
        let opened = replaceable(path).and_then(|target| match target {
            Some(target) => draft_beside(&target).map(|(draft, file)| (file, Some((draft, target)))),
            None => Ok((OpenOptions::new().write(true).open(path)?, None)),
        });
        let (file, draft) = opened.map_err(|cause| Error::cannot_write(path, cause))?;
        Ok(Self { out: BufWriter::new(file), draft, path: path.to_owned() })
    }

    pub fn finish(self) -> Result<(), Error> {
        let Self { out, draft, path } = self;
        let closed = out.into_inner().map(drop).map_err(io::IntoInnerError::into_error);
        let replaced = closed.and_then(|()| draft.map_or(Ok(()), |(draft, target)| replace(&target, draft)));
        replaced.map_err(|cause| Error::cannot_write(&path, cause))
    }
}

impl Write for Pending {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Refuses, before a long run, outputs that cannot be written, are given twice, or would replace one of the `inputs`.
pub fn check_outputs(
    inputs: &[impl AsRef<Path>],
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|file| fs::canonicalize(file).ok()).collect();
    let mut seen = HashSet::new();
    outputs.into_iter().try_for_each(|path| {
        let path = path.as_ref();
        let in_its_folder = |_| {
            let whole = std::path::absolute(path)?;
            let folder = whole.parent().and_then(|folder| fs::canonicalize(folder).ok());
            io::Result::Ok(folder.zip(whole.file_name()).map_or(whole.clone(), |(folder, name)| folder.join(name)))
        };
        let target = fs::canonicalize(path).or_else(in_its_folder).unwrap_or_default();
        if inputs.contains(&target) {
            return Err(Error::new(format!("will not write {}: the scene is read from it", path.display())));
        } else if (target.is_file() || !target.exists()) && !seen.insert(target) {
            return Err(Error::new(format!(
                "will not write {} twice: give each output a file of its own",
                path.display()
            )));
        }
        check_writable(path)
    })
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

fn draft_beside(target: &Path) -> io::Result<(Unfinished, File)> {
    let mut attempt = 0_u64;
    loop {
        let path = target.with_file_name(format!(".kerf-{}-{attempt}.tmp", process::id()));
        match Unfinished::make(&path, |path| File::create_new(path)) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return created,
        }
    }
}

fn replace(target: &Path, draft: Unfinished) -> io::Result<()> {
    if let Ok(old) = fs::metadata(target) {
        // Some file systems have no permissions, and the content matters more.
        let _ = fs::set_permissions(draft.path(), old.permissions());
    }
    fs::rename(draft.path(), target).map(|()| draft.keep())
}
