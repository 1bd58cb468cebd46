//! `kerf [SCENE]`: opens the window, or runs for a moment without one where there can be none.

use std::path::PathBuf;

use super::exports::Exports;
use super::options::Options;
use super::window::{self, Viewing};
use super::{output, run};
use crate::{Error, catalog};

/// Simulated seconds to run for when there is no window.
const HEADLESS_SECONDS: f64 = 3.0;

#[derive(clap::Args)]
#[command(mut_arg("frames", |frames| frames.requires("steps")))]
pub struct Arguments {
    /// A scene file, a built-in scene's name, or a mesh file
    #[arg(default_value = catalog::DEFAULT_SCENE)]
    scene: PathBuf,
    /// Step into the scene with a headset, through SteamVR or another OpenXR runtime
    #[arg(long, conflicts_with_all = ["screenshot", "frames"])]
    vr: bool,
    #[command(flatten)]
    viewing: Viewing,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { scene, vr, viewing, options }: Arguments) -> Result<(), Error> {
    if vr {
        find_headset()?;
    }
    let loaded = options.open(&scene)?;
    let Some(reason) = window::obstacle() else { return window::sandbox(scene, loaded, (viewing, options), vr) };
    viewing.refuse_pictures(reason)?;
    let steps = viewing.steps.unwrap_or((HEADLESS_SECONDS * loaded.scene.world.step_hz).ceil() as u64);
    output::message(&format!("note: {reason}; running {} headless", output::counted(steps, "step", "steps")));
    run::simulate(&loaded, steps, &options, (&Exports::default(), None))
}

#[cfg(feature = "vr")]
fn find_headset() -> Result<(), Error> {
    use crate::app::{self, vr::runtime};

    runtime::find().map_err(Error::new)?;
    if app::display_available() {
        return Ok(());
    }
    Err(Error::new(runtime::diagnose().unwrap_or("no display was found, and VR needs one for its window".into())))
}

#[cfg(not(feature = "vr"))]
fn find_headset() -> Result<(), Error> {
    Err(Error::new("this build has no `vr` feature, and so no OpenXR. Build it with the default features"))
}
