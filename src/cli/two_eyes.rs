//! `kerf bench two-eyes`: the time to draw a headset's frame, against the time that a Vive allows.

use std::path::Path;

use super::output::{self, print};
use crate::app::vr::bench::{EYE_PIXELS, Measurement, measure};
use crate::{Error, catalog};

/// One frame at 90 Hz, rounded down.
const BUDGET_MS: f64 = 11.0;

/// Among all the benchmarks, a machine that cannot draw only skips this one.
pub fn run(frames: Option<u32>, was_named: bool) -> Result<(), Error> {
    let name = Path::new(catalog::DEFAULT_SCENE);
    let Measurement { adapter, is_software, mut frame_ms } = match measure(name, catalog::open(name, &[])?, frames) {
        Ok(measurement) => measurement,
        Err(reason) if was_named => return Err(Error::new(reason)),
        Err(reason) => {
            output::message(&format!("note: skipped two-eyes: {reason}"));
            return Ok(());
        }
    };
    frame_ms.sort_by(f64::total_cmp);
    let [median, p99, worst] = [50, 99, 100].map(|percent| frame_ms[(frame_ms.len() * percent).div_ceil(100) - 1]);
    let verdict = match (is_software, p99 <= BUDGET_MS) {
        (true, _) => format!("This is a software driver, so it says nothing of whether a GPU meets {BUDGET_MS} ms."),
        (false, true) => format!("That is within the {BUDGET_MS} ms of a headset at 90 Hz."),
        (false, false) => format!("That is over the {BUDGET_MS} ms of a headset at 90 Hz. Try --vr --quality low."),
    };
    let ((width, height), scene, frames) = (EYE_PIXELS, name.display(), frame_ms.len());
    print(&format!(
        "two-eyes: milliseconds to draw {scene} twice at {width}×{height}, at the VR quality, on {adapter}\n\n\
         | frames | median |    p99 |  worst |\n\
         | -----: | -----: | -----: | -----: |\n\
         | {frames:6} | {median:6.1} | {p99:6.1} | {worst:6.1} |\n\n\
         {verdict}\n"
    ))
}
