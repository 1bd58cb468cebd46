//! `kerf replay`: plays a recording, writes it for other programs, or simulates it again.

use std::path::PathBuf;

use kerf_record::{Ending, Recording, Verdict};

use super::exports::Exports;
use super::options::Processor;
use super::output::{self, counted};
use super::progress::Progress;
use super::window::{self, Viewing};
use crate::{Error, interruption};

#[derive(clap::Args)]
pub struct Arguments {
    /// A recording, as `--record` writes it
    file: PathBuf,
    /// Simulate it again with no window, and name the first step that differs
    #[arg(long, conflicts_with_all = ["Viewing", "Exports"])]
    verify: bool,
    #[command(flatten)]
    processor: Processor,
    #[command(flatten)]
    viewing: Viewing,
    #[command(flatten)]
    exports: Exports,
}

pub fn run(Arguments { file, verify, processor, viewing, exports }: Arguments) -> Result<(), Error> {
    let mut recording = Recording::open(&file).map_err(Error::new)?;
    output::warnings(recording.warning().as_slice());
    let last = recording.marks().len() as u64 - 1;
    if let Some(steps) = viewing.steps.filter(|&steps| steps > last) {
        return Err(Error::new(format!(
            "{} has only {}, and not {steps}",
            file.display(),
            counted(last, "step", "steps")
        )));
    } else if verify {
        return simulate_again(&mut recording, &processor);
    } else if exports.are_wanted() && viewing.takes_pictures() {
        return Err(Error::new(
            "pictures need a window and the other exports have none, so ask for them in two commands",
        ));
    } else if !exports.are_wanted() {
        let Some(reason) = window::obstacle() else { return window::replay(recording, viewing, &processor) };
        viewing.refuse_pictures(reason)?;
        output::message(&format!("note: {reason}; reading the recording through"));
    }
    read_through(&mut recording, &exports, viewing.steps.unwrap_or(last) as usize)
}

/// The exports are of what led up to the last moment. With none, every moment is read, as playing it would.
fn read_through(recording: &mut Recording, exports: &Exports, last: usize) -> Result<(), Error> {
    let moments = if exports.are_wanted() { recording.history_of(last) } else { (0..=last).collect() };
    if exports.are_wanted() && moments[0] > 0 {
        let (file, before) = (recording.path().display(), moments[0] - 1);
        let advice = format!("`--steps {before}` exports the one before it");
        output::warnings(&[format!("{file} has several scenes, resets or reloads, and this is of the last; {advice}")]);
    }
    let (progress, inputs) = (Progress::start(moments.len() as u64), [recording.path().to_owned()]);
    let first = recording.see(moments[0]).map_err(Error::new)?;
    interruption::listen();
    let mut reels = exports.begin((&first.scene, &inputs), (&first.frame, recording.marks()[last].step), [])?;
    let show_progress = |done: usize| {
        progress.begin_step(done as u64);
        if interruption::is_asked() { Err(Error::new("interrupted, so the exports are left out")) } else { Ok(()) }
    };
    let seen = reels.add_recorded(recording, &moments, show_progress)?.unwrap_or(first);
    drop(progress);
    let written = reels
        .finish()
        .and(exports.end((&seen.scene, &inputs), &seen.frame, || Some(seen.frame.fluid.as_ref()?.picture.clone())));
    let lines = [
        format!("scene    {}", seen.scene.name),
        format!("bodies   {}", seen.frame.bodies.len()),
        format!("steps    {} ({:.2} s simulated)", seen.frame.step, seen.frame.time),
        format!("state    {}", recording.commands(last).map_err(Error::new)?.1),
    ];
    written.and(output::print(&lines.join("\n")))
}

fn simulate_again(recording: &mut Recording, processor: &Processor) -> Result<(), Error> {
    let (marks, file) = (recording.marks().to_vec(), recording.path().display().to_string());
    let progress = Progress::start(marks.len() as u64);
    let verdict = kerf_record::verify(recording, (processor.threads(), processor.simd()?), |moment| {
        progress.begin_step(moment as u64)
    });
    drop(progress);
    match verdict.map_err(Error::new)? {
        Verdict::Same(_) if matches!(recording.ending(), Ending::Damaged(_)) => {
            Err(Error::new(format!("{file}: every step before the damage is the same, but the rest cannot be read")))
        }
        Verdict::Same(hash) => {
            let steps = counted(marks.iter().filter(|mark| mark.step > 0).count(), "step", "steps");
            output::print(&format!("{file}: verified, {steps} the same as recorded\nstate    {hash}"))
        }
        Verdict::Differs { moment, recorded, found } => {
            let mark = marks[moment];
            let place =
                if mark.step == moment as u64 { String::new() } else { format!(" (number {moment} in the recording)") };
            let maker = recording.maker(mark.scene).map_err(Error::new)?;
            let own = [env!("CARGO_PKG_VERSION"), std::env::consts::ARCH];
            let cause = if maker == own {
                String::new()
            } else {
                format!("\nIt was made by Kerf {} on {}, and this is {} on {}.", maker[0], maker[1], own[0], own[1])
            };
            let fault = format!(
                "step {}{place} is the first that differs: its state was {recorded}, and is now {found}",
                mark.step
            );
            Err(Error::new(format!("{file}: {fault}{cause}")))
        }
    }
}
