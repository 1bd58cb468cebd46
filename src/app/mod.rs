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
mod view;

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
    /// By default, low on a software adapter and high on any other.
    pub quality: Option<Quality>,
    /// Save the window here as a PNG and exit.
    pub screenshot: Option<PathBuf>,
    /// Steps to take first, after which the simulation is paused.
    pub steps: Option<u64>,
    /// Whether to start paused.
    pub paused: bool,
    /// Write the report here on exit.
    pub report: Option<PathBuf>,
}

/// How much drawing may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Quality {
    /// Hard shadows and no anti-aliasing
    Low,
    /// Soft, detailed shadows and smooth edges
    High,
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
    let Options { scene_argument, overrides, scene, threads, simd, size, quality, screenshot, steps, paused, report } =
        options;
    launch::quieten_drivers();
    let simulation = Simulation::new(&scene, threads, simd).map_err(|error| error.to_string())?;
    let library = Library::new(&scene_argument, &overrides, &scene);
    let runner = Runner::start(Arc::new(scene), simulation)
        .map_err(|error| format!("cannot start the simulation's thread: {error}"))?;
    let mut session = Session::new(runner.remote(), library, paused || screenshot.is_some());

    let outcome = launch::run(launch::Plan { size, unattended: screenshot.is_some() }, move |app| {
        if let Some(steps) = steps {
            session.advance(steps);
        }
        app.insert_resource(session)
            .add_message::<SceneOpened>()
            .configure_sets(Update, (Stage::Input, Stage::CatchUp, Stage::Draw).chain())
            .add_systems(PreStartup, move |world: &mut World| begin(world, quality))
            .add_systems(Update, (session::catch_up, session::start_clock_once_drawn).chain().in_set(Stage::CatchUp))
            .add_plugins((view::plugin, input::plugin, panels::plugin));
        if let Some(path) = screenshot {
            screenshot::add(app, path, steps.unwrap_or(0));
        }
    });

    // The report is written even if the window failed, as long as it opened: the run up to then still happened.
    let saved = match (runner.finish(), report) {
        (Some((simulation, timings)), Some(path)) if outcome.opened => {
            Report::new(&simulation, &timings).save(&path).map_err(|error| error.to_string())
        }
        _ => Ok(()),
    };
    outcome.result.and(saved)
}

fn begin(world: &mut World, quality: Option<Quality>) {
    // Bevy does not export the type of `device_type`, so it is told by its name.
    let software = format!("{:?}", world.resource::<RenderAdapterInfo>().device_type) == "Cpu";
    world.insert_resource(Settings::new(quality.unwrap_or(if software { Quality::Low } else { Quality::High })));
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
