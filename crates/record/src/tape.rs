//! Records on a thread of its own, so that a step waits for neither the compression nor the disk.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use crate::{Moment, Recorder};

/// Moments that may wait to be written, and so the most that killing the process loses. Past it, the simulation waits.
const BACKLOG: usize = 4;

/// A recording that is being written. It is closed when this is dropped.
pub struct Tape {
    writer: Option<(SyncSender<Moment>, JoinHandle<io::Result<()>>)>,
}

impl Tape {
    /// Replaces any file that is there.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut recorder = Recorder::new(BufWriter::new(File::create(path)?))?;
        let (sender, moments) = mpsc::sync_channel::<Moment>(BACKLOG);
        let thread = thread::Builder::new().name("kerf-record".into()).spawn(move || {
            moments.iter().try_for_each(|moment| recorder.record(&moment))?;
            recorder.finish().map(drop)
        })?;
        Ok(Self { writer: Some((sender, thread)) })
    }

    /// A failure shows a few moments late, and once. What was written before it stays good.
    pub fn record(&mut self, moment: Moment) -> io::Result<()> {
        match &self.writer {
            Some((sender, _)) if sender.send(moment).is_err() => self.finish(),
            _ => Ok(()),
        }
    }

    /// Waits until everything is written. Later moments are ignored.
    pub fn finish(&mut self) -> io::Result<()> {
        let Some((sender, thread)) = self.writer.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or_else(|_| Err(io::Error::other("an internal error stopped the recording")))
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        // Whoever wants to know has called it already.
        let _ = self.finish();
    }
}
