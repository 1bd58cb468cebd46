//! Opening, editing, reloading and saving, with the questions that keep edits from being lost.

use std::path::{Path, PathBuf};

use kerf_edit::Change;

use super::Session;
use crate::app::document::Document;
use crate::app::library::{Arrival, file_name};
use crate::app::runner::{Request, Source};

/// What would take the edits with it.
#[derive(Clone, Debug)]
pub enum Intent {
    /// A file, or a built-in scene's name.
    Open(PathBuf),
    Quit,
}

/// Something to ask, and what the user was about to do.
#[derive(Clone, Debug)]
pub enum Question {
    /// Whether to save the edits first.
    Unsaved(Intent),
    /// Whether to write over these files, which something else has changed.
    Conflict(Vec<PathBuf>, Option<Intent>),
    /// Where to save a scene that has no file.
    Where(Option<Intent>),
}

impl Session {
    /// Starts to load an entry of the library. The running scene goes on until that has worked.
    pub fn open(&mut self, entry: usize) {
        self.open_file(&self.library.entries[entry].argument.clone());
    }

    /// The same for a scene, mesh or recording, which joins the library.
    pub fn open_file(&mut self, file: &Path) {
        self.attempt(Intent::Open(file.to_owned()));
    }

    /// Asks first if there are unsaved edits.
    pub fn attempt(&mut self, intent: Intent) {
        if self.document.is_edited() {
            self.question = Some(Question::Unsaved(intent))
        } else {
            self.go_ahead(Some(intent))
        }
    }

    /// Whatever becomes of the edits. They stay if another scene fails to load.
    pub fn go_ahead(&mut self, intent: Option<Intent>) {
        match intent {
            Some(Intent::Open(file)) => {
                self.needs_reload |= self.library.is_reloading();
                let entry = self.library.entry_for(&file);
                self.library.load(entry, None, self.engine());
            }
            Some(Intent::Quit) => {
                (self.wants_exit, self.document.is_forsaken) = (true, true);
                if let Some(name) = self.job.as_ref().map(|job| file_name(&job.path)) {
                    self.announce(format!("Kerf will quit when {name} is written or cancelled."));
                }
            }
            None => {}
        }
    }

    /// Saves the edits, unless there is something to ask first.
    pub fn save(&mut self, then: Option<Intent>) {
        match self.document.conflicts() {
            _ if self.document.draft.main_file().is_none() => self.announce("There is no scene file to save.".into()),
            _ if self.document.is_built_in() => self.question = Some(Question::Where(then)),
            conflicts if conflicts.is_empty() => self.overwrite(then),
            conflicts => self.question = Some(Question::Conflict(conflicts, then)),
        }
    }

    /// Saves the edits, whatever the disk has.
    pub fn overwrite(&mut self, then: Option<Intent>) {
        let names: Vec<String> = self.document.draft.unsaved().iter().map(|(path, _)| file_name(path)).collect();
        if let Err(error) = self.document.save() {
            return self.fail("The edits could not be saved", error);
        }
        self.announce(if names.is_empty() {
            "There is nothing to save.".into()
        } else {
            format!("Saved {}", names.join(", "))
        });
        self.go_ahead(then);
    }

    pub fn save_as(&mut self, path: &Path, then: Option<Intent>) {
        let main = self.document.draft.main_file().map(|(main, _)| main.to_owned());
        let is_main = |other: &Path| {
            main.as_ref()
                .and_then(|main| main.canonicalize().ok())
                .is_some_and(|main| other.canonicalize().is_ok_and(|other| other == main))
        };
        if is_main(path) && !self.document.is_built_in() {
            return self.save(then);
        }
        // Those that it includes are saved where they are.
        if let Some(included) = self.document.conflicts().into_iter().find(|file| !is_main(file)) {
            self.question = Some(Question::Conflict(self.document.conflicts(), then));
            return self.announce(format!("{} must be settled first.", file_name(&included)));
        }
        let names: String =
            self.document.edited_includes().iter().map(|file| format!(", {}", file_name(file))).collect();
        if let Err(error) = self.document.save_as(path, !self.is_reloading() && self.error.is_none()) {
            return self.fail("The scene could not be saved", error);
        }
        self.library.move_to(path);
        self.recent.add(path);
        let advice =
            if self.status.deeds.is_empty() { "" } else { " as it starts. Save state keeps what you did to it" };
        self.announce(format!("Saved {}{names}{advice}", file_name(path)));
        self.needs_reload = true;
        self.go_ahead(then);
    }

    /// Takes what the disk has of these files, and saves the edits to any others.
    pub fn revert(&mut self, files: &[PathBuf], then: Option<Intent>) {
        self.document.draft.revert(files);
        self.reload_edits();
        if self.document.is_edited() { self.save(then) } else { self.go_ahead(then) }
    }

    /// The same, after putting the edited versions beside them.
    pub fn keep_both(&mut self, files: &[PathBuf], then: Option<Intent>) {
        match self.document.put_aside(files) {
            Ok(copies) => {
                self.revert(files, then);
                let names: Vec<String> = copies.iter().map(|copy| file_name(copy)).collect();
                self.announce(format!("Your version is in {}", names.join(", ")));
            }
            Err(error) => self.fail("The edits could not be saved", error),
        }
    }

    /// Gives whether it was made.
    pub fn edit(&mut self, change: &Change) -> bool {
        let outcome = self.document.draft.apply(change);
        if outcome == Ok(true) {
            self.reload_edits();
        }
        outcome.map_err(|cause| self.fail("The edit could not be made", cause)).is_ok()
    }

    pub fn redo(&mut self) {
        if self.document.draft.redo() {
            self.reload_edits();
        }
    }

    /// Whether the running scene is behind its files or its edits.
    pub fn is_reloading(&self) -> bool {
        self.needs_reload || self.library.is_reloading()
    }

    /// Another scene that is on its way is given up, since nobody has been asked about these edits.
    pub(super) fn reload_edits(&mut self) {
        self.needs_reload = true;
        if !self.library.is_reloading() {
            self.reload();
        }
    }

    fn reload(&mut self) {
        self.needs_reload = false;
        self.library.load(self.library.current, Some(self.document.draft.unsaved()), self.engine());
    }

    /// Takes in a load that has ended, and starts one if the files have changed.
    pub(super) fn follow_files(&mut self) {
        if let Some(arrival) = self.library.poll() {
            if arrival.is_reload { self.take_reload(arrival) } else { self.take_scene(arrival) }
        }
        self.needs_reload |= self.document.has_changed();
        if self.needs_reload && self.library.loading().is_none() {
            self.reload();
        }
    }

    fn take_scene(&mut self, Arrival { outcome, files, .. }: Arrival) {
        let (source, prepared) = match outcome {
            Ok(ready) => ready,
            Err(detail) => return self.fail("The scene could not be opened", detail),
        };
        self.document.is_forsaken = true;
        (self.document, self.needs_reload, self.error, self.prepared) = (Document::new(files), false, None, prepared);
        self.recent.add(&self.library.entries[self.library.current].argument);
        if let Source::Playback(playback) = &source {
            playback.warning().into_iter().for_each(|warning| self.fail("The recording is not whole", warning));
        }
        self.remote.send(Request::Replace { source, is_reload: false });
    }

    fn take_reload(&mut self, Arrival { outcome, mut files, .. }: Arrival) {
        files.scene.take_if(|_| outcome.is_err());
        let has_changed = self.document.take_in(files, !self.needs_reload);
        match outcome {
            Ok((source, prepared)) if has_changed => {
                (self.error, self.prepared) = (None, prepared);
                self.remote.send(Request::Replace { source, is_reload: true });
            }
            Ok(_) => self.error = None,
            Err(detail) => return self.fail("The scene has an error, so the last good one runs on", detail),
        }
        if let Some(file) = self.document.conflicts().first() {
            let detail = format!(
                "{} has changed on disk, and you have edits to it here. Saving will ask which to keep.",
                file.display()
            );
            self.fail("Two versions of one file", detail);
        }
    }
}
