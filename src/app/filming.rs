//! Saves the view at step after step as numbered PNGs. Each is drawn in full, however long that takes.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::Stage;
use super::launch::Progress;
use super::screenshot::{self, MOST_FRAMES};
use super::session::Session;
use super::view::{Orbit, Readiness};
use crate::{export, files};

const LEAST_DIGITS: usize = 4;

/// Drawn frames that a new step takes to reach the screen, and to show whether it needs a shader that has yet to compile.
const SETTLING_FRAMES: u32 = 2;

/// The pictures that are being saved, if any are.
#[derive(Resource, Default)]
pub struct Filming(pub Option<Film>);

/// File `n` is of the place `first + n * every`.
pub struct Film {
    pub folder: PathBuf,
    /// Whether the command line asked for it. The window then shows nothing but the view, and closes at the end.
    pub is_unattended: bool,
    every: u64,
    first: u64,
    last: u64,
    next: u64,
    stage: Shot,
}

enum Shot {
    Wanted,
    /// With the frames that have been drawn of it.
    Sought(u32),
    Taken,
}

impl Film {
    /// From the earliest that can be reached up to the present.
    pub fn of_the_past(folder: PathBuf, every: u64, session: &Session) -> Result<Self, String> {
        let first = *session.status.span.start();
        Self { folder, is_unattended: false, every, first, last: session.status.place, next: 0, stage: Shot::Wanted }
            .checked(session)
    }

    pub fn for_command(folder: PathBuf, every: u64, steps: u64, session: &Session) -> Result<Self, String> {
        Self { folder, is_unattended: true, every, first: 0, last: steps, next: 0, stage: Shot::Wanted }
            .checked(session)
    }

    /// From 0 to 1.
    pub fn done(&self) -> f32 {
        self.next as f32 / self.count() as f32
    }

    fn checked(self, session: &Session) -> Result<Self, String> {
        let is_own =
            |path: &&PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("frame_"));
        let textures: Vec<_> = session
            .document
            .inputs
            .iter()
            .filter(is_own)
            .filter_map(|path| Some(self.folder.join(path.file_name()?)))
            .collect();
        let checked =
            export::make_folder(&self.folder).and_then(|()| files::check_outputs(&session.document.inputs, textures));
        checked
            .and_then(|()| files::check_outputs(&session.document.inputs, [self.path(0)]))
            .map(|()| self)
            .map_err(|error| error.to_string())
    }

    fn count(&self) -> u64 {
        (self.last - self.first) / self.every + 1
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!(
            "frame_{number:0digits$}.png",
            digits = (self.count() - 1).to_string().len().max(LEAST_DIGITS)
        ))
    }
}

impl Filming {
    /// Ends it, with what has been saved so far, and goes back to where it began.
    pub fn stop(&mut self, session: &mut Session) {
        if let Some(film) = self.0.take() {
            session.seek(film.last);
            session.announce(format!("Wrote {} of {} frames to {}", film.next, film.count(), film.folder.display()));
        }
    }
}

pub fn add(app: &mut App, film: Option<Film>) {
    app.insert_resource(Filming(film))
        .configure_sets(Update, Stage::Input.run_if(|filming: Res<Filming>| filming.0.is_none()))
        .add_systems(Update, film_next.after(Stage::Draw))
        .add_systems(Last, refuse_early_exit.after(bevy::window::ExitSystems));
}

fn film_next(
    mut commands: Commands,
    mut filming: ResMut<Filming>,
    mut session: ResMut<Session>,
    readiness: Res<Readiness>,
) {
    session.is_filming = filming.0.is_some();
    let Some(film) = &mut filming.0 else { return };
    let place = film.first + film.next * film.every;
    match film.stage {
        Shot::Wanted => {
            session.seek(place);
            film.stage = Shot::Sought(0);
        }
        Shot::Sought(_) if session.seeking().is_some() => {}
        Shot::Sought(drawn)
            if session.status.place != place || drawn > MOST_FRAMES || readiness.shader_error().is_some() =>
        {
            let detail = session.error.as_ref().map(|failure| &failure.detail).or(readiness.shader_error()).cloned();
            commands.run_system_cached_with(end, Err(detail.unwrap_or(format!("step {place} could not be drawn"))));
        }
        Shot::Sought(drawn) if drawn < SETTLING_FRAMES || !readiness.is_drawn() => film.stage = Shot::Sought(drawn + 1),
        Shot::Sought(_) => {
            film.stage = Shot::Taken;
            commands.spawn(Screenshot::primary_window()).observe(save);
        }
        Shot::Taken => {}
    }
}

fn save(
    captured: On<ScreenshotCaptured>,
    mut commands: Commands,
    mut filming: ResMut<Filming>,
    orbit: Res<Orbit>,
    window: Single<&Window>,
) {
    let Some(film) = filming.0.as_mut().filter(|film| matches!(film.stage, Shot::Taken)) else { return };
    let [min, max] = [orbit.area.min, orbit.area.max].map(|corner| (corner * window.scale_factor()).round().as_uvec2());
    let saved = screenshot::save(captured.image.clone(), Some(URect { min, max }), &film.path(film.next));
    (film.next, film.stage) = (film.next + u64::from(saved.is_ok()), Shot::Wanted);
    if saved.is_err() || film.next == film.count() {
        commands.run_system_cached_with(end, saved.map_err(|error| error.to_string()));
    }
}

fn end(
    In(outcome): In<Result<(), String>>,
    mut filming: ResMut<Filming>,
    mut session: ResMut<Session>,
    progress: Res<Progress>,
    mut exit: MessageWriter<AppExit>,
) {
    if filming.0.take_if(|film| film.is_unattended).is_some() {
        exit.write(outcome.map_or_else(|reason| progress.fail(reason), |()| AppExit::Success));
    } else {
        filming.stop(&mut session);
        outcome.unwrap_or_else(|reason| session.fail("The frames could not all be saved", reason));
    }
}

/// Ctrl+C or a closed window is a clean end for the sandbox, but here it means that frames are missing.
fn refuse_early_exit(mut exits: MessageReader<AppExit>, filming: Res<Filming>, progress: Res<Progress>) {
    if let Some(film) = filming.0.as_ref().filter(|film| film.is_unattended && exits.read().count() > 0) {
        progress.fail(format!("stopped after {} of {} frames", film.next, film.count()));
    }
}
