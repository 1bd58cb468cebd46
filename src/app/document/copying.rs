//! A copy of a scene's main file in another place, whose paths still lead to what they did.

use std::io::Write;
use std::path::{Path, PathBuf};

use kerf_scene::{Embedded, FileSource};

use super::Document;
use crate::export::{make_beside, make_folder};
use crate::interruption::Unfinished;
use crate::{Error, files};

impl Document {
    pub(super) fn write_copy(&self, path: &Path) -> Result<(), Error> {
        let (main, bytes) = self.draft.main_file().ok_or_else(|| Error::new("there is no scene file to save"))?;
        let (prefix, folder) =
            if self.is_built_in() { self.unpack_beside(path, main)? } else { (way_between(path, main)?, None) };
        let moved = |written: &str| {
            let is_absolute = Path::new(&written.replace('\\', "/")).is_absolute();
            if is_absolute { written.to_owned() } else { format!("{prefix}{written}") }
        };
        let bytes = kerf_edit::with_paths(bytes, moved)
            .map_err(|cause| Error::new(format!("cannot copy {}: {cause}", main.display())))?;
        files::write_durably(path, &bytes).map(|()| folder.into_iter().for_each(Unfinished::keep))
    }

    /// Writes a built-in scene's other files into a new folder, and gives the way to that.
    fn unpack_beside(&self, path: &Path, main: &Path) -> Result<(String, Option<Unfinished>), Error> {
        let (others, edited) =
            (self.bundle.names.keys().map(Path::new).filter(|name| *name != main), self.draft.unsaved());
        if others.clone().next().is_none() {
            return Ok((String::new(), None));
        }
        let (way, folder) = make_beside(path)?;
        for name in others {
            let bytes = edited.iter().find(|(own, _)| own == name).map(|(_, bytes)| bytes).or(self.bundle.get(name));
            let target = folder.path().join(Embedded(&[]).identity(name));
            target.parent().map_or(Ok(()), make_folder)?;
            files::write(&target, |out| out.write_all(bytes.map_or(&[], |bytes| bytes)))?;
        }
        Ok((way + "/", Some(folder)))
    }
}

/// From the folder of one file to that of another, with a `/` after each step.
fn way_between(from: &Path, to: &Path) -> Result<String, Error> {
    let folder_of = |file: &Path| -> Result<PathBuf, Error> {
        let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
        folder
            .canonicalize()
            .map_err(|cause| Error::new(format!("cannot find the folder of {}: {cause}", file.display())))
    };
    let (from, to) = (folder_of(from)?, folder_of(to)?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    // On Windows, no path leads from one drive to another.
    if shared == 0 {
        return Ok(format!("{}/", to.display().to_string().trim_start_matches(r"\\?\")));
    }
    let down = to.components().skip(shared).map(|part| format!("{}/", part.as_os_str().to_string_lossy()));
    Ok("../".repeat(from.components().count() - shared) + &down.collect::<String>())
}
