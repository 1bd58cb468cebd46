//! Notices when any of a scene's files changes.
//!
//! It asks by path, over and over. So it also sees a file that is renamed into place, one that did not exist, and one
//! behind a link or on a network drive, all of which the systems' own notices can miss.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use kerf_scene::Stamp;

/// A change counts once the files have stood still for this long, so that one is not read half-written.
const INTERVAL: Duration = Duration::from_millis(150);

/// Its thread ends when it is dropped.
#[derive(Default)]
pub struct Watch(Option<(Sender<()>, JoinHandle<()>)>);

impl Watch {
    pub fn new(files: Vec<(PathBuf, Stamp)>) -> Self {
        if files.is_empty() {
            return Self(None);
        }
        let ((stop, stopped), (paths, first)): (_, (Vec<PathBuf>, Vec<Stamp>)) =
            (mpsc::channel(), files.into_iter().unzip());
        let watch = move || {
            let mut last = first.clone();
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let now: Vec<Stamp> = paths.iter().map(|path| Stamp::of(path)).collect();
                if now != first && now == last {
                    break;
                }
                last = now;
            }
        };
        Self(thread::Builder::new().name("kerf-watch".into()).spawn(watch).ok().map(|thread| (stop, thread)))
    }

    /// True once, after a change.
    pub fn has_fired(&mut self) -> bool {
        self.0.take_if(|(_, thread)| thread.is_finished()).is_some()
    }
}
