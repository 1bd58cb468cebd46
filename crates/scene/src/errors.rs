//! Errors and warnings as the user reads them.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use kerf_formats::excerpt;

use crate::diagnostics::{Diagnostics, Origin, Place, Problem};
use crate::limits::{MAX_SHOWN, SHOWN_CONTEXT};

/// Everything that is wrong with a scene. Each error displays as `file:line:column`, the cause, the line and a caret.
#[derive(Clone)]
pub struct Errors {
    shown: Vec<String>,
    count: usize,
}

impl Errors {
    /// How many errors were found, which may be more than are displayed.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Never true of what [`load`](crate::load) gives.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.shown.join("\n\n"))?;
        match self.count - self.shown.len() {
            0 => Ok(()),
            hidden => write!(out, "\n\n… and {hidden} more errors"),
        }
    }
}

impl fmt::Debug for Errors {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Errors {}

impl Diagnostics {
    /// The errors, if there are any, or else the warnings.
    pub(crate) fn finish(mut self) -> Result<Vec<String>, Errors> {
        self.errors.sort_by_key(|problem| problem.place);
        self.warnings.sort_by_key(|problem| problem.place);
        if !self.errors.is_empty() {
            let shown = self.errors.iter().take(MAX_SHOWN).map(|problem| self.in_full(problem));
            return Err(Errors { shown: shown.collect(), count: self.errors.len() });
        }
        let mut warnings: Vec<String> = self.warnings.iter().take(MAX_SHOWN).map(|each| self.headline(each)).collect();
        if self.warnings.len() > MAX_SHOWN {
            warnings.push(format!("… and {} more warnings", self.warnings.len() - MAX_SHOWN));
        }
        Ok(warnings)
    }

    /// `file:line:column`, or what stands for it.
    pub(crate) fn locate(&self, place: Place) -> String {
        let text = &self.texts[place.text];
        match &text.origin {
            Origin::File(path) => {
                let line = Line::at(&text.content, place);
                format!("{}:{}:{}", path.display(), line.number, line.before.chars().count() + 1)
            }
            Origin::Override => format!("override `{}`", excerpt(&text.content)),
            Origin::Workbench(path) => path.display().to_string(),
        }
    }

    fn headline(&self, problem: &Problem) -> String {
        let location = problem.place.map(|place| self.locate(place) + ": ").unwrap_or_default();
        (location + &problem.message).replace(char::is_control, "\u{fffd}")
    }

    fn in_full(&self, problem: &Problem) -> String {
        let mut rendered = self.headline(problem);
        if let Some(place) = problem.place
            && !matches!(self.texts[place.text].origin, Origin::Workbench(_))
        {
            rendered += "\n";
            rendered += &Line::at(&self.texts[place.text].content, place).with_caret();
        }
        if let Some(help) = &problem.help {
            rendered += &format!("\n  help: {help}");
        }
        rendered
    }
}

/// The line on which a place starts, cut in three at the place.
struct Line<'a> {
    number: usize,
    before: &'a str,
    marked: &'a str,
    after: &'a str,
}

impl<'a> Line<'a> {
    fn at(content: &'a str, place: Place) -> Self {
        // The end of a file is shown on its last line with anything on it.
        let start = content.floor_char_boundary(place.start.min(content.trim_end_matches('\n').len()));
        let (earlier, rest) = content.split_at(start);
        let rest = rest.split('\n').next().unwrap_or(rest);
        let (marked, after) = rest.split_at(rest.floor_char_boundary(place.end.saturating_sub(start)));
        let before = earlier.rsplit('\n').next().unwrap_or(earlier);
        Self { number: earlier.matches('\n').count() + 1, before, marked, after }
    }

    fn with_caret(&self) -> String {
        let head = |text: &str| text.char_indices().nth(SHOWN_CONTEXT).map(|(at, _)| format!("{}…", &text[..at]));
        let before = match self.before.char_indices().nth_back(SHOWN_CONTEXT) {
            Some((at, _)) => format!("…{}", &self.before[at..]),
            None => self.before.to_owned(),
        };
        let (marked, after) = match head(self.marked) {
            Some(marked) => (marked, String::new()),
            None => (self.marked.to_owned(), head(self.after).unwrap_or_else(|| self.after.to_owned())),
        };
        let is_unprintable = |letter: char| letter.is_control() && letter != '\t';
        let parts = [before, marked, after].map(|part| part.replace(is_unprintable, "\u{fffd}"));
        let caret = AnnotationKind::Primary.span(parts[0].len()..parts[0].len() + parts[1].len());
        let snippet = Snippet::source(parts.concat()).line_start(self.number).annotation(caret);
        Renderer::plain().term_width(8 * SHOWN_CONTEXT).render(&[Group::with_level(Level::ERROR).element(snippet)])
    }
}
