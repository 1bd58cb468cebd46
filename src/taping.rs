//! A recording that is being written, with errors that name its file.

use std::path::{Path, PathBuf};

use kerf_record::{Moment, Tape};

use crate::Error;

pub struct Taping {
    tape: Tape,
    path: PathBuf,
}

impl Taping {
    pub fn start(path: &Path) -> Result<Self, Error> {
        let tape = Tape::create(path).map_err(|cause| Error::cannot_write(path, cause))?;
        Ok(Self { tape, path: path.to_owned() })
    }

    #[cfg(feature = "window")]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// After an error, what was written before it still plays.
    pub fn record(&mut self, moment: Moment) -> Result<(), Error> {
        self.tape.record(moment).map_err(|cause| Error::cannot_write(&self.path, cause))
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.tape.finish().map_err(|cause| Error::cannot_write(&self.path, cause))
    }
}
