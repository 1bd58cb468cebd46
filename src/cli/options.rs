//! The flags that the sandbox and `run` share.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use kerf_lanes::Simd;

use super::{loading, output};
use crate::Error;
use crate::catalog::Loaded;

#[derive(clap::Args)]
pub struct Options {
    /// Write the final state and the time of every step as JSON
    #[arg(long, value_name = "OUT.json")]
    pub report: Option<PathBuf>,
    /// Record the scene, the commands and every step in one file, for `kerf replay`
    #[arg(long, value_name = "OUT.kerf")]
    pub record: Option<PathBuf>,
    /// Replace a value in the scene, as in world.step_hz=90. May be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_override)]
    pub overrides: Vec<String>,
    #[command(flatten)]
    pub processor: Processor,
}

/// The flags that `collide` has too.
#[derive(clap::Args)]
pub struct Processor {
    /// Threads to work with [default: to suit the processor]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=kerf_sim::MAX_THREADS as u64))]
    threads: Option<usize>,
    /// The SIMD level. All give the same result
    #[arg(long, value_name = "LEVEL", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = ["auto", "scalar", "sse", "avx2", "avx512", "neon"])]
    simd: String,
}

impl Processor {
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(kerf_sim::default_threads)
    }

    /// A level that this processor lacks is a failed run, not bad usage, so it is not refused while parsing.
    pub fn simd(&self) -> Result<Simd, Error> {
        self.simd.parse().map_err(Error::new)
    }
}

impl Options {
    pub fn threads(&self) -> usize {
        self.processor.threads()
    }

    pub fn simd(&self) -> Result<Simd, Error> {
        self.processor.simd()
    }

    /// Loads the scene and prints its warnings.
    pub fn open(&self, scene: &Path) -> Result<Loaded, Error> {
        let loaded = loading::open_and_keep(scene, &self.overrides)?;
        output::warnings(&loaded.scene.warnings);
        Ok(loaded)
    }

    /// The files that it asks for.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.report.iter().chain(&self.record).map(PathBuf::as_path)
    }
}

fn parse_override(text: &str) -> Result<String, &'static str> {
    if text.contains('=') { Ok(text.to_owned()) } else { Err("expected KEY=VALUE, as in world.step_hz=90") }
}
