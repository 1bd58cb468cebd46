//! The flags of the commands that open a window, and the way to it in a build that may have none.

use std::path::PathBuf;

use crate::Error;

/// Pixels along a side of the window: the largest texture that every desktop graphics driver must allow.
const MAX_WINDOW_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub struct Viewing {
    /// Save the window as a PNG once everything is drawn, and exit
    #[arg(long, value_name = "OUT.png")]
    pub screenshot: Option<PathBuf>,
    /// Save the view after each step as a numbered PNG in this folder, and exit
    #[arg(long, value_name = "DIR", conflicts_with = "screenshot")]
    pub frames: Option<PathBuf>,
    /// Save only every Nth step as a frame [default: 1]
    #[arg(long, value_name = "N", requires = "frames", value_parser = clap::value_parser!(u64).range(1..))]
    frames_every: Option<u64>,
    /// Take this many steps first, and then pause
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// The size of the window, as in 1280x720
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// How much drawing may cost [default: low on a software driver, otherwise high, or vr with --vr]
    #[arg(long, value_name = "LEVEL", value_parser = ["low", "high", "vr"])]
    quality: Option<String>,
    /// Start paused
    #[arg(long)]
    paused: bool,
}

impl Viewing {
    pub fn takes_pictures(&self) -> bool {
        self.screenshot.is_some() || self.frames.is_some()
    }

    /// `reason` is why there can be no window.
    pub fn refuse_pictures(&self, reason: &str) -> Result<(), Error> {
        let what = if self.frames.is_some() { "save frames" } else { "take a screenshot" };
        if self.takes_pictures() { Err(Error::new(format!("cannot {what}: {reason}"))) } else { Ok(()) }
    }
}

fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (1..=MAX_WINDOW_SIDE).contains(pixels));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| format!("expected a width and a height from 1 to {MAX_WINDOW_SIDE}, as in 1280x720"))
}

pub use build::{obstacle, replay, sandbox};

#[cfg(feature = "window")]
mod build {
    use std::path::PathBuf;

    use kerf_record::Recording;

    use super::Viewing;
    use crate::app::{self, Subject};
    use crate::catalog::Loaded;
    use crate::cli::options::{Options, Processor};
    use crate::{Error, files};

    /// Why no window can be opened, if none can.
    pub fn obstacle() -> Option<&'static str> {
        (!app::display_available()).then_some("no display was found")
    }

    pub fn sandbox(
        argument: PathBuf,
        loaded: Loaded,
        (viewing, options): (Viewing, Options),
        vr: bool,
    ) -> Result<(), Error> {
        files::check_outputs(&loaded.inputs(), options.files().chain(viewing.screenshot.as_deref()))?;
        let own = options_for(Subject::Scene(argument, Box::new(loaded)), viewing, &options.processor)?;
        app::run(app::Options { report: options.report, record: options.record, vr, ..own }).map_err(Error::new)
    }

    pub fn replay(recording: Recording, mut viewing: Viewing, processor: &Processor) -> Result<(), Error> {
        files::check_outputs(&[recording.path()], &viewing.screenshot)?;
        viewing.steps = viewing.steps.or(viewing.frames.as_ref().map(|_| recording.marks().len() as u64 - 1));
        app::run(options_for(Subject::Recording(Box::new(recording)), viewing, processor)?).map_err(Error::new)
    }

    fn options_for(subject: Subject, viewing: Viewing, processor: &Processor) -> Result<app::Options, Error> {
        let Viewing { screenshot, frames, frames_every, steps, size, quality, paused } = viewing;
        let quality = quality.map(|name| clap::ValueEnum::from_str(&name, false)).transpose().map_err(Error::new)?;
        let (threads, simd, frames) =
            (processor.threads(), processor.simd()?, frames.map(|folder| (folder, frames_every.unwrap_or(1))));
        Ok(app::Options {
            subject,
            threads,
            simd,
            size,
            quality,
            screenshot,
            frames,
            steps,
            paused,
            report: None,
            record: None,
            vr: false,
        })
    }
}

#[cfg(not(feature = "window"))]
mod build {
    use super::Viewing;
    use crate::Error;
    use crate::cli::options::{Options, Processor};

    const REASON: &str = "this build has no `window` feature and so uses no display";

    pub fn obstacle() -> Option<&'static str> {
        Some(REASON)
    }

    pub fn sandbox(
        _: std::path::PathBuf,
        _: crate::catalog::Loaded,
        _: (Viewing, Options),
        _: bool,
    ) -> Result<(), Error> {
        Err(Error::new(REASON))
    }

    pub fn replay(_: kerf_record::Recording, _: Viewing, _: &Processor) -> Result<(), Error> {
        Err(Error::new(REASON))
    }
}
