//! Collects errors and warnings, each with its place in the texts that a scene was read from.

use std::path::{Path, PathBuf};

use kerf_formats::excerpt;

use crate::limits::MAX_SHOWN;
use crate::suggest::nearest;

/// A run of bytes in one of the texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub text: usize,
    pub start: usize,
    pub end: usize,
}

/// Who wrote a text.
pub(crate) enum Origin {
    File(PathBuf),
    /// The command line.
    Override,
    /// We did, around this mesh file, so its lines mean nothing to the user.
    Workbench(PathBuf),
}

pub(crate) struct Text {
    pub origin: Origin,
    pub content: String,
    /// It has syntax errors, so a key that seems to be missing may be there.
    pub damaged: bool,
}

pub(crate) struct Problem {
    /// `None` when the message itself says where.
    pub place: Option<Place>,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    pub(crate) fn help(&mut self, help: impl Into<String>) {
        self.help = Some(help.into());
    }
}

#[derive(Default)]
pub(crate) struct Diagnostics {
    pub texts: Vec<Text>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Diagnostics {
    /// Keeps a text, and gives the place of all of it.
    pub(crate) fn add_text(&mut self, origin: Origin, content: String) -> Place {
        let place = Place { text: self.texts.len(), start: 0, end: content.len() };
        self.texts.push(Text { origin, content, damaged: false });
        place
    }

    pub(crate) fn error(&mut self, place: impl Into<Option<Place>>, message: impl Into<String>) -> &mut Problem {
        self.errors.push_mut(Problem { place: place.into(), message: message.into(), help: None })
    }

    pub(crate) fn warn(&mut self, place: impl Into<Option<Place>>, message: impl Into<String>) {
        self.warnings.push(Problem { place: place.into(), message: message.into(), help: None });
    }

    /// Whether suggestions are still worth their search, which for thousands of errors would take minutes.
    pub(crate) fn wants_suggestions(&self) -> bool {
        self.errors.len() < 2 * MAX_SHOWN
    }

    /// Reports that no `thing` is called `name`. Gives the error back for some `help` if nothing could be suggested.
    pub(crate) fn unknown<'a>(
        &mut self,
        place: Place,
        thing: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<&mut Problem> {
        let message = format!("unknown {thing} `{}`", excerpt(name));
        match self.wants_suggestions().then(|| nearest(name, known)).flatten() {
            Some(meant) => {
                self.error(place, format!("{message}; did you mean `{}`?", excerpt(meant)));
                None
            }
            None => Some(self.error(place, message)),
        }
    }

    /// The folder that a path written at `place` starts from.
    pub(crate) fn folder_of(&self, place: Place) -> &Path {
        match &self.texts[place.text].origin {
            Origin::File(path) | Origin::Workbench(path) => path.parent().unwrap_or(Path::new("")),
            Origin::Override => Path::new(""),
        }
    }
}
