//! The library's one error type.

use std::path::Path;
use std::{fmt, io};

/// Why something could not be done. It displays as a message for people, which for a scene file gives the place and
/// cause of every problem. The wording may change.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string() }
    }

    pub(crate) fn cannot_write(path: &Path, cause: io::Error) -> Self {
        Self::new(format!("cannot write {}: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
