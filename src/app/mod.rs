//! The sandbox window. It draws the simulation's frames and turns input into commands; it decides no physics.
//!
//! One drawn frame runs the [`Stage`]s in order, and then the panels.

mod history;
mod input;
mod launch;
mod library;
mod panels;
mod runner;
mod screenshot;
mod session;
mod settings;
mod sound;
mod view;
#[cfg(feature = "vr")]
pub mod vr;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use kerf_lanes::Simd;
use kerf_sim::Simulation;

use crate::report::Report;
pub use launch::display_available;
use library::Library;
use runner::Runner;
use session::{SceneOpened, Session};
use settings::Settings;

/// How to open the window.
pub struct Options {
    /// The file or built-in name that `scene` came from, to open it again.
    pub scene_argument: PathBuf,
    /// The `--set` values that `scene` was opened with.
    pub overrides: Vec<String>,
    /// The first scene.
    pub scene: kerf_scene::Scene,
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
    /// Steps to take first, after which the simulation is paused.
    pub steps: Option<u64>,
    /// Whether to start paused.
    pub paused: bool,
    /// Write the report here on exit.
    pub report: Option<PathBuf>,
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

/// The parts of a drawn frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    /// First, so that the pointer picks from the picture that the user saw.
    Input,
    CatchUp,
    Draw,
}

/// Runs the sandbox until its window closes or the screenshot is saved.
pub fn run(options: Options) -> Result<(), String> {
    let Options {
        scene_argument,
        overrides,
        scene,
        threads,
        simd,
        size,
        quality,
        screenshot,
        steps,
        paused,
        report,
        vr,
    } = options;
    launch::quieten_drivers();
    let simulation = Simulation::new(&scene, threads, simd).map_err(|error| error.to_string())?;
    let library = Library::new(&scene_argument, &overrides, &scene);
    let runner = Runner::start(Arc::new(scene), simulation)
        .map_err(|error| format!("cannot start the simulation's thread: {error}"))?;
    let mut session = Session::new(runner.remote(), library, paused || screenshot.is_some());

    #[cfg(feature = "vr")]
    let journal = vr.then(vr::Journal::default);
    #[cfg(feature = "vr")]
    let shared_journal = journal.clone();

    let outcome = launch::run(launch::Plan { size, unattended: screenshot.is_some(), vr }, move |app| {
        if let Some(steps) = steps {
            session.advance(steps);
        }
        add_view(app, session, quality, if vr { Quality::Vr } else { Quality::High });
        app.add_plugins((input::plugin, panels::plugin));
        sound::add(app, screenshot.is_none());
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
    let saved = match (runner.finish(), report) {
        (Some((simulation, timings)), Some(path)) if outcome.opened => {
            let report = Report::new(&simulation, &timings);
            #[cfg(feature = "vr")]
            let report = report.with_vr(journal.map(|journal| journal.open().clone()));
            report.save(&path).map_err(|error| error.to_string())
        }
        _ => Ok(()),
    };
    outcome.result.and(saved)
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
    world.write_message(SceneOpened);
}

/// A scene from the text of its tables.
#[cfg(test)]
fn test_scene(tables: &str) -> kerf_scene::Scene {
    let text = format!("format = 1\n{tables}").leak();
    let files = vec![("test.toml", text.as_bytes())].leak();
    kerf_scene::load(&kerf_scene::Embedded(files), std::path::Path::new("test.toml"), &[])
        .unwrap_or_else(|errors| panic!("{errors}"))
}
