//! Ctrl+C and SIGTERM in a command with no window. The first asks it to stop, and the second ends it there and then.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli::output;

const PATIENCE: Duration = Duration::from_millis(20);

static IS_ASKED: AtomicBool = AtomicBool::new(false);

/// Files and folders that must not outlive the process.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Call it once. If the system refuses, a signal ends the process as usual.
pub fn listen() {
    let signalled = Arc::new(AtomicBool::new(false));
    let noted = signalled.clone();
    let watch = move || {
        while !noted.swap(false, SeqCst) || !ask_or_insist() {
            thread::sleep(PATIENCE);
        }
        // The lock is held to the end, so that nothing new is begun.
        let unfinished = unfinished();
        unfinished.iter().for_each(|path| remove(path));
        output::message("error: interrupted twice, so the unfinished outputs are left out");
        process::exit(1);
    };
    if thread::Builder::new().name("kerf-signals".into()).spawn(watch).is_ok() {
        [SIGINT, SIGTERM].into_iter().for_each(|signal| drop(signal_hook::flag::register(signal, signalled.clone())));
    }
}

/// Gives whether it had been asked already.
fn ask_or_insist() -> bool {
    let was_asked = IS_ASKED.swap(true, SeqCst);
    if !was_asked {
        output::message("note: stopping after this step; interrupt again to stop at once");
    }
    was_asked
}

pub fn is_asked() -> bool {
    IS_ASKED.load(SeqCst)
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove(path: &Path) {
    // The error that got us here is the one to report.
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

/// A new file or folder. Unless it is kept, it goes when this is dropped, or at a second interruption.
pub struct Unfinished {
    path: PathBuf,
    is_kept: bool,
}

impl Unfinished {
    pub fn make<T, E>(path: &Path, make: impl FnOnce(&Path) -> Result<T, E>) -> Result<(Self, T), E> {
        let mut unfinished = unfinished();
        let made = make(path)?;
        unfinished.push(path.to_owned());
        Ok((Self { path: path.to_owned(), is_kept: false }, made))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn keep(mut self) {
        self.is_kept = true;
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if !self.is_kept {
            remove(&self.path);
        }
        unfinished().retain(|own| *own != self.path);
    }
}
