//! The scenes on offer, and loading one without holding up the window or the running scene.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use kerf_lanes::Simd;
use kerf_record::Recording;
use kerf_scene::Scene;
use kerf_sim::Simulation;

use super::runner::{Live, Playback, Source};
use super::view::Prepared;
use crate::catalog::{self, Loaded};

/// One line of the scene list.
pub struct Entry {
    pub title: String,
    pub description: String,
    /// A built-in scene's name, or a file.
    pub argument: PathBuf,
    overrides: Vec<String>,
}

/// What a load gives.
pub struct Arrival {
    /// It was of the running scene's own files, and not of another scene.
    pub is_reload: bool,
    /// What is ready to run, or why nothing is.
    pub outcome: Result<(Source, Prepared), String>,
    /// What was read, with the scene files among it if the scene loaded.
    pub files: Loaded<Option<Vec<PathBuf>>>,
}

/// How far the hulls of a mesh have got.
#[derive(Clone, Debug, PartialEq)]
pub struct Decomposing {
    /// The name of its file.
    pub mesh: String,
    /// From 0 to 1.
    pub share: f32,
}

struct Load {
    entry: usize,
    is_reload: bool,
    thread: JoinHandle<Arrival>,
    decomposing: Arc<Mutex<Option<Decomposing>>>,
}

pub struct Library {
    pub entries: Vec<Entry>,
    /// The entry that is running.
    pub current: usize,
    loading: Option<Load>,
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
            entries.insert(0, Entry::for_file(argument));
            entries[0].describe(scene);
            0
        });
        entries[current].overrides = overrides.to_vec();
        Self { entries, current, loading: None }
    }

    /// The entry for a file. A new one goes at the top of the list.
    pub fn entry_for(&mut self, file: &Path) -> usize {
        let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let wanted = identity(file);
        self.entries
            .iter()
            .position(|entry| entry.argument == file || identity(&entry.argument) == wanted)
            .unwrap_or_else(|| {
                self.entries.insert(0, Entry::for_file(file));
                self.current += 1;
                if let Some(load) = &mut self.loading {
                    load.entry += 1;
                }
                0
            })
    }

    /// The entry that is being loaded.
    pub fn loading(&self) -> Option<usize> {
        self.loading.as_ref().map(|load| load.entry)
    }

    /// The mesh that the load is making hulls for, if it is.
    pub fn decomposing(&self) -> Option<Decomposing> {
        self.loading.as_ref()?.decomposing.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether the running scene is being read again.
    pub fn is_reloading(&self) -> bool {
        self.loading.as_ref().is_some_and(|load| load.is_reload)
    }

    /// Starts to read an entry afresh. A load in progress is abandoned. With `drafts`, it is a reload, which reads those
    /// in place of their files.
    pub fn load(&mut self, entry: usize, drafts: Option<Vec<(PathBuf, Arc<[u8]>)>>, (threads, simd): (usize, Simd)) {
        let (argument, overrides) = (self.entries[entry].argument.clone(), self.entries[entry].overrides.clone());
        let (decomposing, is_reload) = (Arc::new(Mutex::new(None)), drafts.is_some());
        let shown = decomposing.clone();
        let progress = move |file: &Path, share: f32| {
            let latest = (share < 1.0).then(|| Decomposing { mesh: file_name(file), share });
            *shown.lock().unwrap_or_else(PoisonError::into_inner) = latest;
        };
        let thread = thread::spawn(move || {
            if !is_reload && catalog::is_recording(&argument) {
                let playback = Recording::open(&argument).and_then(Playback::new).map_err(|error| error.to_string());
                return Arrival {
                    outcome: playback.map(|playback| (Source::Playback(playback), Prepared::default())),
                    ..Arrival::failed(false)
                };
            }
            let Loaded { scene, origin, stamps } =
                catalog::open_and_keep(&argument, &overrides, &drafts.unwrap_or_default(), &progress);
            let files = Loaded {
                scene: scene.as_ref().ok().map(|scene| scene.written.files.clone()),
                origin: origin.clone(),
                stamps,
            };
            let outcome = scene.map_err(|error| error.to_string()).and_then(|scene| {
                let simulation = Simulation::new(&scene, threads, simd).map_err(|error| error.to_string())?;
                let prepared = Prepared::of(&scene);
                Ok((Source::Live(Live::new(Arc::new(scene), origin, simulation)), prepared))
            });
            Arrival { is_reload, outcome, files }
        });
        self.loading = Some(Load { entry, is_reload, thread, decomposing });
    }

    /// The outcome of the last load, once, when it is there. Success makes its entry the current one.
    pub fn poll(&mut self) -> Option<Arrival> {
        let Load { entry, is_reload, thread, .. } = self.loading.take_if(|load| load.thread.is_finished())?;
        let arrival = thread.join().unwrap_or_else(|_| Arrival::failed(is_reload));
        if let Ok((source, _)) = &arrival.outcome {
            if let Source::Live(live) = source {
                self.entries[entry].describe(&live.scene);
            }
            self.current = entry;
        }
        Some(arrival)
    }

    /// The running scene has been saved as another file, which it is now of. Its overrides come along.
    pub fn move_to(&mut self, file: &Path) {
        let entry = self.entry_for(file);
        self.entries[entry].overrides = self.entries[self.current].overrides.clone();
        (self.current, self.loading) = (entry, None);
    }
}

impl Arrival {
    fn failed(is_reload: bool) -> Self {
        let files = Loaded { scene: None, origin: Default::default(), stamps: Vec::new() };
        Self { is_reload, outcome: Err("an internal error stopped the scene from loading".into()), files }
    }
}

impl Entry {
    fn for_file(file: &Path) -> Self {
        Self { title: file_name(file), description: file_name(file), argument: file.into(), overrides: Vec::new() }
    }

    fn describe(&mut self, scene: &Scene) {
        let or_file = |text: &str| if text.is_empty() { file_name(&self.argument) } else { text.to_owned() };
        (self.title, self.description) = (or_file(&scene.name), or_file(&scene.description));
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn load(library: &mut Library, index: usize) -> Result<Arc<Scene>, String> {
        library.load(index, None, (1, Simd::Scalar));
        assert_eq!(library.loading(), Some(index));
        loop {
            match library.poll() {
                Some(Arrival { outcome: Ok((Source::Live(live), _)), .. }) => return Ok(live.scene),
                Some(arrival) => return Err(arrival.outcome.err().unwrap()),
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
    fn a_new_file_is_listed_once_and_the_others_keep_their_marks() {
        let name = Path::new(catalog::DEFAULT_SCENE);
        let mut library = Library::new(name, &[], &catalog::open(name, &[]).unwrap());
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        library.load(library.current, None, (1, Simd::Scalar));
        assert_eq!(library.entry_for(&folder.join("Cargo.toml")), 0);
        assert_eq!(library.entry_for(&folder.join("other.obj")), 0);
        assert_eq!(library.entry_for(&folder.join("src/../Cargo.toml")), 1);
        assert_eq!(library.entries.len(), catalog::built_in().len() + 2);
        assert_eq!(library.entries[library.current].argument, name);
        assert_eq!(library.loading(), Some(library.current));
    }

    #[test]
    fn a_file_is_read_afresh_with_its_overrides_and_a_bad_one_changes_nothing() {
        let file = std::env::temp_dir().join(format!("kerf-library-{}.toml", std::process::id()));
        let overrides = ["world.step_hz=90".to_owned()];
        fs::write(&file, "format = 1\nname = 'First'\n").unwrap();
        let mut library = Library::new(&file, &overrides, &catalog::open(&file, &overrides).unwrap());
        assert_eq!((library.current, library.entries[0].title.as_str()), (0, "First"));

        fs::write(&file, "format = 1\nname = 'Second'\n").unwrap();
        assert_eq!(load(&mut library, 0).unwrap().world.step_hz, 90.0);
        assert_eq!(library.entries[0].title, "Second");

        assert_ne!(load(&mut library, 1).unwrap().world.step_hz, 90.0);
        fs::write(&file, "format = 1\nnmae = 'Third'\n").unwrap();
        let error = load(&mut library, 0).err().unwrap();
        fs::remove_file(&file).unwrap();
        assert!(error.contains("nmae"), "{error}");
        assert_eq!((library.current, library.loading()), (1, None));
    }
}
