//! `kerf run`: simulates with no window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kerf_record::Moment;
use kerf_sim::{Simulation, StepTimes};

use super::exports::Exports;
use super::options::Options;
use super::output;
use super::progress::Progress;
use super::summary::summary;
use crate::catalog::Loaded;
use crate::report::Timings;
use crate::taping::Taping;
use crate::{Error, Report, export, interruption};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file, a built-in scene's name, or a mesh file
    scene: PathBuf,
    /// Steps to take
    #[arg(long, value_name = "N")]
    steps: u64,
    /// Write the final state as a scene, with its meshes in a folder beside it
    #[arg(long, value_name = "OUT.toml")]
    save: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    exports: Exports,
}

pub fn run(Arguments { scene, steps, save, options, exports }: &Arguments) -> Result<(), Error> {
    simulate(&options.open(scene)?, *steps, options, (exports, save.as_deref()))
}

/// Takes the steps, writes the outputs and prints the summary.
pub fn simulate(
    loaded: &Loaded,
    steps: u64,
    options: &Options,
    (exports, save): (&Exports, Option<&Path>),
) -> Result<(), Error> {
    let (progress, scene) = (Progress::start(steps), &loaded.scene);
    let mut simulation = Simulation::new(scene, options.threads(), options.simd()?).map_err(Error::new)?;
    interruption::listen();
    simulation.publish_picture(options.record.is_some());
    let mut reels =
        exports.begin((scene, &loaded.inputs()), (&simulation.frame(), steps), options.files().chain(save))?;
    let mut taping = options.record.as_deref().map(Taping::start).transpose()?;

    let mut timings = Timings::default();
    let mut write = |simulation: &Simulation, times: StepTimes| {
        let starts = || (simulation.frame().step == 0).then(|| loaded.origin.clone());
        taping.iter_mut().try_for_each(|taping| taping.record(Moment { times, ..Moment::of(simulation, starts()) }))?;
        reels.add(&simulation.frame(), &times, || simulation.picture().map(Arc::new))
    };
    // An output that cannot be written ends the run, which may be hours long.
    let written = write(&simulation, StepTimes::default()).and_then(|()| {
        (0..steps).take_while(|_| !interruption::is_asked()).try_for_each(|taken| {
            progress.begin_step(taken);
            let times = simulation.step();
            timings.record(&times, &simulation.frame());
            write(&simulation, times)
        })
    });
    drop(progress);

    let (report, frame) = (Report::new(&simulation, &timings), simulation.frame());
    output::warnings(report.warnings.get(scene.warnings.len()..).unwrap_or_default());
    let keep =
        |path| export::keep((scene, &loaded.origin.bundle), (&frame, &simulation.standing()), None, path, &|_| Ok(()));
    // One output that fails does not cost the others.
    let outcomes = [
        written.and_then(|()| reels.finish()).map(drop),
        taping.map_or(Ok(()), Taping::finish),
        options.report.as_ref().map_or(Ok(()), |path| report.save(path)),
        exports.end((scene, &loaded.inputs()), &frame, || simulation.picture().map(Arc::new)),
        save.map_or(Ok(()), |path| keep(path).map(|notes| output::warnings(&notes))),
        output::print(&summary(&scene.name, &report)),
        (!interruption::is_asked() || frame.step == steps).then_some(()).ok_or_else(|| {
            Error::new(format!("interrupted after {} of {steps} steps; the outputs are whole up to there", frame.step))
        }),
    ];
    outcomes.into_iter().collect()
}
