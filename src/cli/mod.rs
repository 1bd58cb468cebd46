//! The command line. Data goes to stdout and messages to stderr. The exit status is 0 for success, 1 for bad input or
//! a failed run, and 2 for bad usage.

mod bench;
mod check;
mod collide;
mod crowd_bench;
mod detection_bench;
mod exports;
mod fluid_bench;
mod inspect;
mod loading;
mod options;
pub(crate) mod output;
mod progress;
mod replay;
mod rigid_bench;
mod run;
mod sandbox;
mod summary;
#[cfg(feature = "vr")]
mod two_eyes;
mod window;
mod workshop_bench;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{Error, catalog, starter};

/// A real-time physics sandbox. With no command, it opens SCENE in a window.
#[derive(Parser)]
#[command(name = "kerf", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    sandbox: sandbox::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scene with no window, and print a summary
    Run(run::Arguments),
    /// Play a recording, export it, or simulate it again to compare
    Replay(replay::Arguments),
    /// Write a commented scene to start from, with completion in editors
    New {
        /// The file to write. It must not be there yet
        #[arg(default_value = "scene.toml")]
        file: PathBuf,
    },
    /// Check scenes and the files that they name, and report every error
    Check(check::Arguments),
    /// Describe a mesh, character or mocap file
    Inspect(inspect::Arguments),
    /// Find what intersects in a mesh file, or what touches on the way to a second
    Collide(collide::Arguments),
    /// Time each SIMD level and thread count against scalar
    Bench(bench::Arguments),
    /// List the built-in scenes
    Scenes,
    /// Print the JSON Schema of scene files
    Schema,
}

/// Runs the `kerf` command with this process's arguments.
pub fn main() -> ExitCode {
    let CommandLine { command, sandbox } = CommandLine::parse();
    let outcome = match command {
        None => sandbox::run(sandbox),
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::Replay(arguments)) => replay::run(arguments),
        Some(Command::New { file }) => new_scene(file),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments),
        Some(Command::Collide(arguments)) => collide::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Scenes) => list_scenes(),
        Some(Command::Schema) => output::print(&format!("{:#}", kerf_scene::schema())),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn new_scene(file: PathBuf) -> Result<(), Error> {
    let has_its_extension = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let file = if has_its_extension { file } else { file.with_added_extension("toml") };
    starter::write(&file)?;
    output::print(&format!("{0}: written; open it with `kerf {0}`", file.display()))
}

fn list_scenes() -> Result<(), Error> {
    let scenes = catalog::built_in();
    let width = scenes.iter().map(|scene| scene.name.len()).max().unwrap_or(0);
    scenes.iter().try_for_each(|scene| {
        let about = if scene.description.is_empty() { &scene.title } else { &scene.description };
        output::print(&format!("{:width$}  {}", scene.name, about.split_whitespace().collect::<Vec<_>>().join(" ")))
    })
}
