//! Finds and reads the files that a scene names, and reports those that can't be read.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use kerf_formats::{MAX_FILE_BYTES, excerpt};

use crate::diagnostics::{Diagnostics, Place};
use crate::source::{FileError, FileSource};
use crate::suggest::nearest;
use crate::written::Written;

/// How to write a path so that TOML leaves it alone.
pub(crate) const BACKSLASH_HELP: &str =
    "between double quotes a backslash starts an escape; in a path, write `/` instead, which works on Windows too";

/// A file source that remembers what was read.
pub(crate) struct Files<'a> {
    pub source: &'a dyn FileSource,
    pub read: Vec<String>,
    /// Filled in as the scene is read.
    pub written: Written,
    /// To be told how far the hulls of a mesh file have got.
    pub progress: crate::Progress<'a>,
}

impl<'a> Files<'a> {
    /// `named_at` is `None` for the file that the user opened.
    pub(crate) fn read(
        &mut self,
        path: &Path,
        max_bytes: u64,
        named_at: Option<Place>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Cow<'a, [u8]>> {
        let error = match self.try_read(path, max_bytes) {
            Ok(bytes) => return Some(bytes),
            Err(error) => error,
        };
        let mut message = format!("cannot read `{}`: {error}", path.display());
        if matches!(error, FileError::Missing)
            && diagnostics.wants_suggestions()
            && let (Some(folder), Some(name)) = (path.parent(), path.file_name())
            && let Some(meant) = self.similar_name(folder, &name.to_string_lossy())
        {
            message += &format!("; did you mean `{}`?", excerpt(&meant));
        }
        diagnostics.error(named_at, message);
        None
    }

    /// A file that the one at `path` names, for a reader that reports a failure in its own way.
    pub(crate) fn read_beside(&mut self, path: &Path, relative: &str) -> Result<Vec<u8>, String> {
        let companion = path.parent().unwrap_or(Path::new("")).join(relative);
        let bytes = self.try_read(&companion, MAX_FILE_BYTES).map_err(|error| error.to_string())?;
        self.written.companions.push([path.to_owned(), companion]);
        Ok(bytes.into_owned())
    }

    fn try_read(&mut self, path: &Path, max_bytes: u64) -> Result<Cow<'a, [u8]>, FileError> {
        let bytes = self.source.read(path, max_bytes)?;
        let name = path.display().to_string();
        if !self.read.contains(&name) {
            self.read.push(name);
        }
        Ok(bytes)
    }

    fn similar_name(&self, folder: &Path, name: &str) -> Option<String> {
        let names = self.source.names_in(folder);
        nearest(name, names.iter().map(String::as_str).filter(|&other| other != name)).map(str::to_owned)
    }
}

/// The path that `written` means at `place`. A backslash separates folders on every system.
pub(crate) fn resolve(written: &str, place: Place, diagnostics: &mut Diagnostics) -> Option<PathBuf> {
    if written.contains(char::is_control) {
        let message = format!("the path `{}` holds a control character", excerpt(written));
        diagnostics.error(place, message).help(BACKSLASH_HELP);
        return None;
    }
    Some(diagnostics.folder_of(place).join(written.replace('\\', "/")))
}
