//! What the window knows of the simulation, and its only way to act on it.

mod files;

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use kerf_sim::{Command, Deed, FluidAction};

use super::Failure;
use super::document::Document;
use super::exports::{Job, Order};
use super::history::History;
use super::library::Library;
use super::recent::Recent;
use super::runner::{Remote, Request, Status, Toucher, Touches, Watcher};
use super::view::{Extent, Prepared, Readiness};
pub use files::{Intent, Question};

/// The choices of simulated seconds for each real one, fastest first.
pub const SPEEDS: [f64; 5] = [1.0, 0.5, 0.25, 0.1, 0.02];

/// The clock starts after this even if a shader has not compiled, so that a bad driver cannot hold it for ever.
const LONGEST_HOLD: Duration = Duration::from_secs(30);

#[derive(Resource)]
pub struct Session {
    remote: Remote,
    /// The latest frames, fixed for the length of one drawn frame.
    pub status: Status,
    /// The size of the running scene.
    pub extent: Extent,
    pub history: History,
    pub library: Library,
    pub document: Document,
    pub recent: Recent,
    /// What the user must answer before anything else.
    pub question: Option<Question>,
    pub job: Option<Job>,
    /// Whether frames are being saved as pictures, which nothing may disturb.
    pub is_filming: bool,
    /// What was last done, and when.
    pub news: Option<(String, Instant)>,
    /// What the loader has made for the view, which has yet to take it.
    pub prepared: Prepared,
    /// The last request that failed, until it is dismissed.
    pub error: Option<Failure>,
    /// How many of the frame's warnings have been dismissed.
    warnings_dismissed: usize,
    paused: bool,
    speed: usize,
    contacts: bool,
    nodes: bool,
    flow: bool,
    touches: Touches,
    /// How many seeks and undos have been asked for, and the place of the last seek.
    seeks: u64,
    sought: u64,
    /// Whether the files or the edits have changed since the last load began.
    needs_reload: bool,
    wants_exit: bool,
}

/// Sent when a scene begins to run, the first one too. A reset does not count.
#[derive(Message)]
pub struct SceneOpened {
    /// It is the scene before, read again, so the user's view and choices stay.
    pub is_reload: bool,
}

impl Session {
    /// Takes charge of a runner that has just been started. Its clock waits for [`start_clock_once_drawn`].
    pub fn new(remote: Remote, library: Library, document: Document, paused: bool) -> Self {
        let status = remote.collect().status;
        Self {
            remote,
            extent: Extent::of(&status.scene),
            status,
            history: History::default(),
            library,
            document,
            recent: Recent::default(),
            question: None,
            job: None,
            is_filming: false,
            news: None,
            prepared: Prepared::default(),
            error: None,
            warnings_dismissed: 0,
            paused,
            speed: 0,
            contacts: false,
            nodes: false,
            flow: false,
            touches: Touches::default(),
            seeks: 0,
            sought: 0,
            needs_reload: false,
            wants_exit: false,
        }
    }

    pub fn paused(&self) -> bool {
        self.paused
    }

    /// A recording that has ended plays again from its start.
    pub fn set_paused(&mut self, paused: bool) {
        if !paused && self.is_at_end_of_recording() {
            self.seek(0);
        }
        self.paused = paused;
        self.remote.send(Request::Pause(paused));
    }

    /// Pauses, and takes this many steps.
    pub fn advance(&mut self, steps: u64) {
        self.paused = true;
        self.remote.send(Request::Advance(steps));
    }

    pub fn reset(&self) {
        self.remote.send(Request::Reset);
    }

    /// Pauses, and goes to a step, or to a moment of a recording.
    pub fn seek(&mut self, place: u64) {
        self.set_paused(true);
        (self.seeks, self.sought) = (self.seeks + 1, place);
        self.remote.send(Request::Seek(place));
    }

    /// The place that it is on its way to, if it is.
    pub fn seeking(&self) -> Option<u64> {
        (self.status.seeks != self.seeks).then_some(self.sought)
    }

    /// What [`Self::undo`] would take back. An edit starts the scene again, so every deed is later than every edit.
    pub fn next_undo(&self) -> Option<&'static str> {
        self.last_deed().map(|deed| deed.name).or(self.document.draft.next_undo_and_redo()[0])
    }

    pub fn undo(&mut self) {
        if let Some(name) = self.next_undo() {
            self.announce(format!("Undid the {name}."));
        }
        if let Some(deed) = self.last_deed() {
            (self.seeks, self.sought) = (self.seeks + 1, deed.step);
            self.remote.send(Request::Undo);
        } else if self.document.draft.undo() {
            self.reload_edits();
        }
    }

    fn last_deed(&self) -> Option<Deed> {
        let present = self.seeking().unwrap_or(self.status.place);
        self.status.deeds.iter().rfind(|deed| deed.step < present).copied().filter(|_| !self.is_reloading())
    }

    fn is_at_end_of_recording(&self) -> bool {
        self.status.is_playback && self.seeking().is_none() && self.status.place == *self.status.span.end()
    }

    /// Tells a recording where the headset is.
    #[cfg(feature = "vr")]
    pub fn note_head(&self, head: Option<kerf_geometry::Pose>) {
        if self.status.taping.is_some() {
            self.remote.send(Request::Head(head));
        }
    }

    /// An index into [`SPEEDS`].
    pub fn speed(&self) -> usize {
        self.speed
    }

    pub fn set_speed(&mut self, index: usize) {
        self.speed = index.min(SPEEDS.len() - 1);
        self.remote.send(Request::Speed(SPEEDS[self.speed]));
    }

    pub fn set_threads(&self, threads: usize) {
        self.remote.send(Request::Threads(threads));
    }

    pub fn set_simd(&self, simd: kerf_lanes::Simd) {
        self.remote.send(Request::Simd(simd));
    }

    /// Sets whether frames carry contact points, which cost time to copy.
    pub fn want_contacts(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.contacts, wanted) != wanted {
            self.remote.send(Request::Contacts(wanted));
        }
    }

    /// The same for the nodes of the detector's trees.
    pub fn want_nodes(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.nodes, wanted) != wanted {
            self.remote.send(Request::Nodes(wanted));
        }
    }

    /// The same for the fluid's velocity and pressure.
    pub fn want_flow(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.flow, wanted) != wanted {
            self.remote.send(Request::Flow(wanted));
        }
    }

    /// Sets what is done to the fluid in every step, until it is set again.
    pub fn touch_fluid(&mut self, toucher: Toucher, action: Option<FluidAction>) {
        if self.touches.set(toucher, action) {
            self.remote.send(Request::Touch(self.touches));
        }
    }

    pub fn watch_steps(&self, watcher: Watcher) {
        self.remote.send(Request::Watch(watcher));
    }

    /// Sends commands that the user took `over` this long to make.
    pub fn command(&self, commands: Vec<Command>, over: Duration) {
        if !commands.is_empty() {
            self.remote.send(Request::Commands { run: self.status.run, commands, over });
        }
    }

    /// Starts an export of what has led up to the present, unless one is under way.
    pub fn export(&mut self, order: Order) {
        if self.job.is_none() {
            let (lender, footage) = mpsc::channel();
            self.remote.send(Request::Lend(lender));
            let inputs = self.document.inputs.iter().chain(&self.status.taping).cloned().collect();
            self.job = Some(Job::start(order, footage, inputs, self.engine()));
        }
    }

    /// Shows a line for a few seconds.
    pub fn announce(&mut self, news: String) {
        self.news = Some((news.replace(char::is_control, " "), Instant::now()));
    }

    pub fn fail(&mut self, heading: &'static str, detail: impl ToString) {
        self.error = Some(Failure { heading, detail: detail.to_string() });
    }

    fn engine(&self) -> (usize, kerf_lanes::Simd) {
        (self.status.threads, self.status.simd)
    }

    fn poll_job(&mut self) {
        let Some((outcome, path)) = self.job.as_mut().and_then(|job| Some((job.poll()?, job.path.clone()))) else {
            return;
        };
        self.job = None;
        match outcome {
            Ok(None) => self.announce("The export was cancelled.".into()),
            Ok(Some(notes)) if notes.is_empty() => self.announce(format!("Wrote {}", path.display())),
            Ok(Some(notes)) => self.fail("It was written, but note", notes.join("\n")),
            Err(error) => self.fail("The export failed", error),
        }
    }

    /// Puts away the error if there is one, and otherwise the warnings so far.
    pub fn dismiss_notice(&mut self) {
        if self.error.take().is_none() {
            self.warnings_dismissed = self.status.frame.warnings.len();
        }
    }

    /// The warnings that have not been dismissed.
    pub fn warnings(&self) -> &[String] {
        self.status.frame.warnings.get(self.warnings_dismissed..).unwrap_or_default()
    }
}

/// Takes in what the loader and the simulation have done since the last drawn frame.
pub fn catch_up(
    mut session: ResMut<Session>,
    mut opened: MessageWriter<SceneOpened>,
    mut exit: MessageWriter<AppExit>,
) {
    if !session.is_filming {
        session.follow_files();
    }
    session.poll_job();
    if session.wants_exit && session.job.is_none() {
        exit.write(AppExit::Success);
    }

    let mut news = session.remote.collect();
    if news.ended {
        exit.write(AppExit::error());
    }
    if let Some(failure) = news.errors.pop() {
        session.error = Some(failure);
        if news.status.is_playback {
            session.set_paused(true);
        }
    }
    if news.status.run != session.status.run {
        session.history = History::default();
        session.warnings_dismissed = session.warnings_dismissed.min(news.status.scene.warnings.len());
    }
    if !Arc::ptr_eq(&news.status.scene, &session.status.scene) {
        session.extent = Extent::of(&news.status.scene);
        session.warnings_dismissed = 0;
        opened.write(SceneOpened { is_reload: news.status.is_reload });
    }
    session.history.extend(news.samples);
    session.status = news.status;
    if !session.paused && session.is_at_end_of_recording() {
        session.set_paused(true);
    }
}

/// Holds the clock until the shaders have compiled, so that nobody misses the scene's opening.
pub fn start_clock_once_drawn(
    readiness: Res<Readiness>,
    session: Res<Session>,
    time: Res<Time<Real>>,
    mut done: Local<bool>,
) {
    if !*done && (readiness.is_drawn() || time.elapsed() > LONGEST_HOLD) {
        *done = true;
        if !session.paused {
            session.remote.send(Request::Pause(false));
        }
    }
}
