//! The files that were last opened. The list is in the cache's folder, and every failure of it is ignored.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files;

const FORMAT: u32 = 1;
const MOST_FILES: usize = 10;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// The latest first.
    #[serde(default)]
    files: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Recent {
    /// The latest first.
    pub files: Vec<PathBuf>,
    store: Option<PathBuf>,
}

impl Recent {
    pub fn read(folder: Option<PathBuf>) -> Self {
        let store = folder.map(|folder| folder.join("recent.json"));
        let stored =
            store.as_ref().and_then(|store| serde_json::from_slice::<Stored>(&std::fs::read(store).ok()?).ok());
        match stored {
            Some(Stored { format: FORMAT, files }) => {
                Self { files: files.into_iter().take(MOST_FILES).collect(), store }
            }
            // A newer Kerf's list is left to it.
            Some(_) => Self::default(),
            None => Self { files: Vec::new(), store },
        }
    }

    /// Anything that is not a file, such as a built-in scene's name, is passed over.
    pub fn add(&mut self, file: &Path) {
        let Some(file) = std::path::absolute(file).ok().filter(|file| file.is_file() && file.to_str().is_some()) else {
            return;
        };
        // Another window may have added to it.
        if let Some(store) = &self.store {
            *self = Self::read(store.parent().map(Path::to_owned));
        }
        self.files.retain(|other| *other != file);
        self.files.insert(0, file);
        self.files.truncate(MOST_FILES);
        if let Some(store) = self
            .store
            .as_ref()
            .filter(|store| store.parent().is_some_and(|folder| std::fs::create_dir_all(folder).is_ok()))
        {
            let _ = files::write(store, |out| {
                Ok(serde_json::to_writer(out, &Stored { format: FORMAT, files: self.files.clone() })?)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn format_1_is_read_and_added_to_and_a_newer_list_is_left_alone() {
        let folder = std::env::temp_dir().join(format!("kerf-recent-{}", std::process::id()));
        let (store, file) = (folder.join("recent.json"), folder.join("a é.toml"));
        fs::create_dir_all(&folder).unwrap();
        fs::write(&file, "").unwrap();
        fs::write(&store, include_str!("../../tests/format-1/recent.json")).unwrap();
        let mut recent = Recent::read(Some(folder.clone()));
        [&file, Path::new("workshop"), &file].into_iter().for_each(|file| recent.add(file));
        assert_eq!(
            Recent::read(Some(folder.clone())).files,
            [&file, Path::new("/scenes/café wall.toml"), Path::new("/models/mug.glb")]
        );

        fs::write(&store, r#"{"format":2}"#).unwrap();
        recent.add(&file);
        assert_eq!((fs::read_to_string(&store).unwrap().as_str(), recent.files.len()), (r#"{"format":2}"#, 1));
        fs::remove_dir_all(&folder).unwrap();
    }
}
