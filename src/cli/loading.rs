//! Opens a scene, with a bar for each mesh whose hulls have to be made.

use std::path::Path;
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kerf_scene::{Progress, Scene};

use crate::Error;
use crate::catalog::{self, Loaded};

const BAR_STEPS: u64 = 100;

/// The bar draws on stderr, and only if that is a terminal. It is gone by the time this returns.
pub fn open(scene: &Path, overrides: &[String]) -> Result<Scene, Error> {
    with_bar(|progress| catalog::open_with_progress(scene, overrides, progress))
}

/// The same, with its files.
pub fn open_and_keep(scene: &Path, overrides: &[String]) -> Result<Loaded, Error> {
    with_bar(|progress| catalog::open_and_keep(scene, overrides, &[], progress).succeeded())
}

fn with_bar<T>(load: impl FnOnce(Progress) -> T) -> T {
    let shown = Mutex::new(None);
    load(&|file, share| {
        let mut shown = shown.lock().expect("drawing a bar does not panic");
        shown.get_or_insert_with(|| bar_for(file)).set_position((share * BAR_STEPS as f32) as u64);
        if share >= 1.0 {
            *shown = None;
        }
    })
}

fn bar_for(file: &Path) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} making hulls for {msg}").expect("the template is valid");
    let name = file.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, "\u{fffd}");
    ProgressBar::new(BAR_STEPS).with_style(style).with_message(name).with_finish(ProgressFinish::AndClear)
}
