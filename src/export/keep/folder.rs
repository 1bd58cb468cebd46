//! The folder beside a saved scene. It is always a new one, so an earlier save stays whole until this one is.

use std::collections::HashMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use kerf_scene::{Bundle, Names, Written, file_named};
use toml::Value;

use crate::export::make_folder;
use crate::interruption::Unfinished;
use crate::{Error, files};

/// It is made when it is first needed, and removed again if it is dropped without being kept.
pub struct Folder<'a> {
    scene_file: &'a Path,
    /// With its name, once it is there.
    made: Option<(String, Unfinished)>,
    names: Names,
    bundle: &'a Bundle,
    written: &'a Written,
    /// By the path that each was read by.
    copies: HashMap<String, String>,
}

impl<'a> Folder<'a> {
    pub fn beside(scene_file: &'a Path, bundle: &'a Bundle, written: &'a Written) -> Self {
        Self { scene_file, made: None, names: Names::default(), bundle, written, copies: HashMap::new() }
    }

    /// A place for a new file: its path as the scene writes it, and as the system takes it.
    pub fn claim(&mut self, stem: &str, extension: &str) -> Result<(String, PathBuf), Error> {
        let (name, _) = match &self.made {
            Some(made) => made,
            None => self.made.insert(make_beside(self.scene_file)?),
        };
        let written = format!("{name}/{}{extension}", self.names.claim(stem));
        Ok((written.clone(), self.scene_file.with_file_name(written)))
    }

    /// One of the scene's values, with copies in place of the files that it names. `keys` are its table's and its own.
    pub fn with_copies(&mut self, value: &Value, keys: [&str; 2]) -> Result<Value, Error> {
        Ok(match value {
            Value::String(text) => match file_named(keys, text) {
                Some(file) => (self.copy(file)? + &text[file.len()..]).into(),
                None => value.clone(),
            },
            Value::Array(items) => {
                Value::Array(items.iter().map(|item| self.with_copies(item, keys)).collect::<Result<_, _>>()?)
            }
            Value::Table(table) => {
                let entry = |(key, own): (&String, _)| Ok((key.clone(), self.with_copies(own, [keys[1], key])?));
                Value::Table(table.iter().map(entry).collect::<Result<_, Error>>()?)
            }
            _ => value.clone(),
        })
    }

    pub fn keep(&mut self) {
        self.made.take().into_iter().for_each(|(_, folder)| folder.keep());
    }

    /// A file that names others gets a folder of its own, as deep as their paths climb.
    fn copy(&mut self, file: &str) -> Result<String, Error> {
        if let Some(known) = self.copies.get(file) {
            return Ok(known.clone());
        }
        let (path, written, bundle) = (Path::new(file), self.written, self.bundle);
        let of_this = written.companions.iter().filter(|[own, _]| {
            bundle.get(own).zip(bundle.get(path)).is_some_and(|(a, b)| std::sync::Arc::ptr_eq(a, b))
        });
        let companions: Vec<(&Path, &Path)> = of_this
            .filter_map(|[own, other]| Some((other.strip_prefix(own.parent()?).ok()?, other.as_path())))
            .collect();
        let part = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let (stem, extension) = (part(path.file_stem()), format!(".{}", part(path.extension())));
        let depth = companions
            .iter()
            .map(|(relative, _)| relative.components().filter(|&part| part == Component::ParentDir).count())
            .max();
        let within =
            depth.map(|depth| format!("{}/{}", "/in".repeat(depth), kerf_scene::file_safe(&stem))).unwrap_or_default();
        let (name, target) = self.claim(&stem, &(within + &extension))?;
        for (target, source) in companions
            .iter()
            .map(|(relative, source)| (target.with_file_name("").join(relative), *source))
            .chain([(target.clone(), path)])
        {
            let bytes = bundle
                .get(source)
                .ok_or_else(|| Error::new(format!("{} was not kept when the scene was read", source.display())))?;
            target.parent().map_or(Ok(()), make_folder)?;
            files::write(&target, |out| out.write_all(bytes))?;
        }
        self.copies.insert(file.to_owned(), name.clone());
        Ok(name)
    }
}

/// Makes `NAME-files` beside a scene file, or `NAME-files-2` and so on, and gives its name.
pub fn make_beside(scene_file: &Path) -> Result<(String, Unfinished), Error> {
    let mut names = Names::default();
    loop {
        let name = names.claim(&format!("{:.100}-files", scene_file.file_stem().unwrap_or_default().to_string_lossy()));
        match Unfinished::make(&scene_file.with_file_name(&name), |path| fs::create_dir(path)) {
            Ok((folder, ())) => return Ok((name, folder)),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(Error::cannot_write(&scene_file.with_file_name(name), cause)),
        }
    }
}
