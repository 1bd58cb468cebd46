//! The scenes on offer, and loading one without holding up the window or the running scene.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use kerf_lanes::Simd;
use kerf_scene::Scene;
use kerf_sim::Simulation;

use crate::catalog;

/// One line of the scene list.
pub struct Entry {
    pub title: String,
    pub description: String,
    /// A built-in scene's name, or a file.
    argument: PathBuf,
    overrides: Vec<String>,
}

/// A scene that is ready to run, or why it is not.
pub type Loaded = Result<(Arc<Scene>, Box<Simulation>), String>;

pub struct Library {
    pub entries: Vec<Entry>,
    /// The entry that is running.
    pub current: usize,
    loading: Option<(usize, JoinHandle<Loaded>)>,
}

impl Library {
    /// The built-in scenes, after the user's file if the first scene came from one. Overrides stay with that scene.
    pub fn new(argument: &Path, overrides: &[String], scene: &Scene) -> Self {
        let mut entries: Vec<Entry> = catalog::built_in()
            .into_iter()
            .map(|scene| Entry {
                title: scene.title,
                description: scene.description,
                argument: scene.name.into(),
                overrides: Vec::new(),
            })
            .collect();
        let built_in = entries.iter().position(|entry| entry.argument == argument).filter(|_| !argument.is_file());
        let current = built_in.unwrap_or_else(|| {
            let mut entry = Entry {
                title: String::new(),
                description: String::new(),
                argument: argument.into(),
                overrides: vec![],
            };
            entry.describe(scene);
            entries.insert(0, entry);
            0
        });
        entries[current].overrides = overrides.to_vec();
        Self { entries, current, loading: None }
    }

    /// The entry that is being loaded.
    pub fn loading(&self) -> Option<usize> {
        self.loading.as_ref().map(|(index, _)| *index)
    }

    /// Starts to read an entry afresh. A load in progress is abandoned.
    pub fn load(&mut self, index: usize, threads: usize, simd: Simd) {
        let (argument, overrides) = (self.entries[index].argument.clone(), self.entries[index].overrides.clone());
        let thread = thread::spawn(move || {
            let scene = catalog::open(&argument, &overrides).map_err(|error| error.to_string())?;
            let simulation = Simulation::new(&scene, threads, simd).map_err(|error| error.to_string())?;
            Ok((Arc::new(scene), Box::new(simulation)))
        });
        self.loading = Some((index, thread));
    }

    /// The outcome of the last load, once, when it is there. Success makes its entry the current one.
    pub fn poll(&mut self) -> Option<Loaded> {
        let (index, thread) = self.loading.take_if(|(_, thread)| thread.is_finished())?;
        let loaded = thread.join().unwrap_or_else(|_| Err("an internal error stopped the scene from loading".into()));
        if let Ok((scene, _)) = &loaded {
            self.entries[index].describe(scene);
            self.current = index;
        }
        Some(loaded)
    }
}

impl Entry {
    fn describe(&mut self, scene: &Scene) {
        let file = self.argument.file_name().unwrap_or_default().to_string_lossy();
        let or_file = |text: &str| if text.is_empty() { file.to_string() } else { text.to_owned() };
        (self.title, self.description) = (or_file(&scene.name), or_file(&scene.description));
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn load(library: &mut Library, index: usize) -> Loaded {
        library.load(index, 1, Simd::Scalar);
        assert_eq!(library.loading(), Some(index));
        loop {
            match library.poll() {
                Some(loaded) => return loaded,
                None => thread::sleep(std::time::Duration::from_millis(1)),
            }
        }
    }

    #[test]
    fn a_built_in_scene_is_listed_once() {
        let name = Path::new(catalog::DEFAULT_SCENE);
        let library = Library::new(name, &[], &catalog::open(name, &[]).unwrap());
        assert_eq!(library.entries.len(), catalog::built_in().len());
        assert_eq!(library.entries[library.current].argument, name);
    }

    #[test]
    fn a_file_is_read_afresh_with_its_overrides_and_a_bad_one_changes_nothing() {
        let file = std::env::temp_dir().join(format!("kerf-library-{}.toml", std::process::id()));
        let overrides = ["world.step_hz=90".to_owned()];
        fs::write(&file, "format = 1\nname = 'First'\n").unwrap();
        let mut library = Library::new(&file, &overrides, &catalog::open(&file, &overrides).unwrap());
        assert_eq!((library.current, library.entries[0].title.as_str()), (0, "First"));

        fs::write(&file, "format = 1\nname = 'Second'\n").unwrap();
        assert_eq!(load(&mut library, 0).unwrap().0.world.step_hz, 90.0);
        assert_eq!(library.entries[0].title, "Second");

        assert_ne!(load(&mut library, 1).unwrap().0.world.step_hz, 90.0);
        fs::write(&file, "format = 1\nnmae = 'Third'\n").unwrap();
        let error = load(&mut library, 0).err().unwrap();
        fs::remove_file(&file).unwrap();
        assert!(error.contains("nmae"), "{error}");
        assert_eq!((library.current, library.loading()), (1, None));
    }
}
