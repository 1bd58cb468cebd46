//! The sandbox window. It draws the simulation's frames and turns input into commands; it decides no physics.
//!
//! One drawn frame runs the [`Stage`]s in order, and then the panels.

mod document;
mod editor;
mod exports;
mod filming;
mod history;
mod input;
mod launch;
mod library;
mod panels;
mod recent;
mod runner;
mod screenshot;
mod session;
mod settings;
mod sound;
mod view;
#[cfg(feature = "vr")]
pub mod vr;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use kerf_lanes::Simd;
use kerf_record::Recording;
use kerf_sim::Simulation;

use crate::catalog::Loaded;
use crate::report::Report;
use crate::taping::Taping;
use document::Document;
pub use launch::display_available;
use library::Library;
use recent::Recent;
use runner::{Finished, Live, Playback, Runner, Source};
use session::{SceneOpened, Session};
use settings::Settings;

/// What the window opens with.
pub enum Subject {
    /// With the file or built-in name that it came from, to open it again.
    Scene(PathBuf, Box<Loaded>),
    Recording(Box<Recording>),
}

/// How to open the window.
pub struct Options {
    /// What it shows first.
    pub subject: Subject,
    /// The simulation's threads.
    pub threads: usize,
    /// The simulation's SIMD level.
    pub simd: Simd,
    /// The window's width and height.
    pub size: Option<(u32, u32)>,
    /// By default, low on a software adapter, and on any other high, or VR in a headset.
    pub quality: Option<Quality>,
    /// Save the window here as a PNG and exit.
    pub screenshot: Option<PathBuf>,
    /// Save the view in this folder after every so many of `steps`, and exit.
    pub frames: Option<(PathBuf, u64)>,
    /// Steps to take first, after which the simulation is paused.
    pub steps: Option<u64>,
    /// Whether to start paused.
    pub paused: bool,
    /// Write the report here on exit.
    pub report: Option<PathBuf>,
    /// Write a recording here as it goes.
    pub record: Option<PathBuf>,
    /// Whether to draw in a headset too.
    pub vr: bool,
}

/// How much drawing may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Quality {
    /// Hard shadows and no anti-aliasing
    Low,
    /// Soft, detailed shadows and smooth edges
    High,
    /// Smooth edges, and hard shadows that are detailed within arm's reach
    Vr,
}

/// Something that went wrong while the scene ran on.
#[derive(Debug)]
pub struct Failure {
    pub heading: &'static str,
    pub detail: String,
}

/// The parts of a drawn frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    /// First, so that the pointer picks from the picture that the user saw.
    Input,
    CatchUp,
    Draw,
}

/// Runs the sandbox until its window closes or its pictures are saved.
pub fn run(options: Options) -> Result<(), String> {
    let Options { subject, threads, simd, size, quality, screenshot, frames, steps, paused, report, record, vr } =
        options;
    launch::quieten_drivers();
    let unattended = screenshot.is_some() || frames.is_some();
    let (runner, mut session) = start(subject, (threads, simd), record.as_deref(), paused || unattended)?;
    let film = frames
        .map(|(folder, every)| filming::Film::for_command(folder, every, steps.unwrap_or(0), &session))
        .transpose()?;
    if !unattended {
        session.recent = Recent::read(kerf_scene::cache_folder());
        session.recent.add(&session.library.entries[session.library.current].argument);
    }

    #[cfg(feature = "vr")]
    let journal = vr.then(vr::Journal::default);
    #[cfg(feature = "vr")]
    let shared_journal = journal.clone();

    let outcome = launch::run(launch::Plan { size, unattended, vr }, move |app| {
        match steps.filter(|_| film.is_none()) {
            Some(moment) if session.status.is_playback => session.seek(moment),
            Some(steps) => session.advance(steps),
            None => {}
        }
        add_view(app, session, quality, if vr { Quality::Vr } else { Quality::High });
        app.add_plugins((input::plugin, editor::plugin, panels::plugin));
        filming::add(app, film);
        sound::add(app, !unattended);
        #[cfg(feature = "vr")]
        if let Some(journal) = shared_journal {
            vr::add(app, journal)?;
        }
        if let Some(path) = screenshot {
            screenshot::add(app, path, steps.unwrap_or(0));
        }
        Ok(())
    });
    #[cfg(feature = "vr")]
    let outcome = if vr && !outcome.opened { vr::runtime::explain(outcome) } else { outcome };

    // The report is written even if the window failed, as long as it opened: the run up to then still happened.
    let Finished { run, taped } = runner.finish();
    let saved = match (run, report) {
        (Some((simulation, timings)), Some(path)) if outcome.opened => {
            let report = Report::new(&simulation, &timings);
            #[cfg(feature = "vr")]
            let report = report.with_vr(journal.map(|journal| journal.open().clone()));
            report.save(&path)
        }
        _ => Ok(()),
    };
    outcome.result.and(saved.and(taped).map_err(|error| error.to_string()))
}

/// The simulation's thread, and the window's side of it.
fn start(
    subject: Subject,
    engine: (usize, Simd),
    record: Option<&Path>,
    paused: bool,
) -> Result<(Runner, Session), String> {
    let (source, library, document) = match subject {
        Subject::Scene(argument, loaded) => {
            let Loaded { scene, origin, stamps } = *loaded;
            let simulation = Simulation::new(&scene, engine.0, engine.1).map_err(|error| error.to_string())?;
            let library = Library::new(&argument, &origin.overrides, &scene);
            let document =
                Document::new(Loaded { scene: Some(scene.written.files.clone()), origin: origin.clone(), stamps });
            (Source::Live(Live::new(Arc::new(scene), origin, simulation)), library, document)
        }
        Subject::Recording(recording) => {
            let library = Library::new(recording.path(), &[], &default());
            (
                Source::Playback(Playback::new(*recording).map_err(|error| error.to_string())?),
                library,
                Document::default(),
            )
        }
    };
    let runner =
        Runner::start(source, engine, record.map(Taping::start).transpose().map_err(|error| error.to_string())?)?;
    let session = Session::new(runner.remote(), library, document, paused);
    Ok((runner, session))
}

/// Makes an app follow the simulation and draw it, at the chosen quality or else the usual one for a GPU.
fn add_view(app: &mut App, session: Session, chosen: Option<Quality>, usual: Quality) {
    app.insert_resource(session)
        .add_message::<SceneOpened>()
        .configure_sets(Update, (Stage::Input, Stage::CatchUp, Stage::Draw).chain())
        .add_systems(PreStartup, move |world: &mut World| begin(world, chosen, usual))
        .add_systems(Update, (session::catch_up, session::start_clock_once_drawn).chain().in_set(Stage::CatchUp))
        .add_plugins(view::plugin);
}

fn is_software(adapter: &RenderAdapterInfo) -> bool {
    // Bevy does not export the type of `device_type`, so it is told by its name.
    format!("{:?}", adapter.device_type) == "Cpu"
}

fn begin(world: &mut World, chosen: Option<Quality>, usual: Quality) {
    let software = is_software(world.resource());
    world.insert_resource(Settings::new(chosen.unwrap_or(if software { Quality::Low } else { usual })));
    world.resource_mut::<view::Paints>().software = software;
    world.write_message(SceneOpened { is_reload: false });
}

/// A scene from the text of its tables.
#[cfg(test)]
fn test_scene(tables: &str) -> kerf_scene::Scene {
    let text = format!("format = 1\n{tables}").leak();
    let files = vec![("test.toml", text.as_bytes())].leak();
    kerf_scene::load(&kerf_scene::Embedded(files), std::path::Path::new("test.toml"), &[])
        .unwrap_or_else(|errors| panic!("{errors}"))
}
