//! The flags that the sandbox and `run` share.

use std::fs;
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use kerf_lanes::Simd;
use kerf_scene::Scene;

use super::{loading, output};
use crate::{Error, files};

#[derive(clap::Args)]
pub struct Options {
    /// Write the final state and the time of every step as JSON
    #[arg(long, value_name = "OUT.json")]
    pub report: Option<PathBuf>,
    /// Replace a value in the scene, as in world.step_hz=90. May be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_override)]
    pub overrides: Vec<String>,
    #[command(flatten)]
    processor: Processor,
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
    pub fn open(&self, scene: &Path) -> Result<Scene, Error> {
        let scene = loading::open(scene, &self.overrides)?;
        output::warnings(&scene.warnings);
        Ok(scene)
    }
}

/// Refuses, before a long run, outputs that cannot be written or would replace a file that the scene was read from.
pub fn check_outputs(scene: &Scene, outputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
    let inputs: Vec<PathBuf> = scene.files.iter().filter_map(|file| fs::canonicalize(file).ok()).collect();
    outputs.into_iter().try_for_each(|path| {
        let path = path.as_ref();
        if fs::canonicalize(path).is_ok_and(|target| inputs.contains(&target)) {
            return Err(Error::new(format!("will not write {}: the scene is read from it", path.display())));
        }
        files::check_writable(path)
    })
}

fn parse_override(text: &str) -> Result<String, &'static str> {
    if text.contains('=') { Ok(text.to_owned()) } else { Err("expected KEY=VALUE, as in world.step_hz=90") }
}
