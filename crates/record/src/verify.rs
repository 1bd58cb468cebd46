//! Simulates a recording again from its scene and its commands, and compares each step.

use kerf_lanes::Simd;
use kerf_sim::{Simulation, Timeline};

use crate::recording::Recording;

/// For the recording's own rewinds, in bytes.
const REWIND_MEMORY: usize = 512 << 20;

/// What simulating a recording again has shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every step gave the state that was recorded. This is the last one's hash.
    Same(String),
    /// One did not.
    Differs {
        /// The first such, as a place in [`Recording::marks`].
        moment: usize,
        /// The state's hash in the recording.
        recorded: String,
        /// And now.
        found: String,
    },
}

/// `progress` hears of each moment as it is begun. What was seen is read too, so damage anywhere is an error.
pub fn verify(
    recording: &mut Recording,
    (threads, simd): (usize, Simd),
    mut progress: impl FnMut(usize),
) -> Result<Verdict, Box<dyn std::error::Error>> {
    let (marks, mut running, mut last) = (recording.marks().to_vec(), None::<(Simulation, Timeline)>, String::new());
    let has_rewinds = marks.windows(2).any(|pair| pair[1].step != 0 && pair[1].step != pair[0].step + 1);
    for (moment, mark) in marks.into_iter().enumerate() {
        progress(moment);
        let (scene, (commands, recorded)) = (recording.see(moment)?.scene, recording.commands(moment)?);
        let (simulation, _) = match running.as_mut().filter(|_| mark.step > 0) {
            Some(running) => {
                let (simulation, timeline) = &mut *running;
                while !timeline.approach(simulation, mark.step - 1) {}
                timeline.step(simulation, &commands);
                running
            }
            None => {
                let mut simulation = Simulation::new(&scene, threads, simd)?;
                simulation.publish_picture(false);
                let timeline = Timeline::new(&simulation, if has_rewinds { REWIND_MEMORY } else { 0 });
                running.insert((simulation, timeline))
            }
        };
        last = simulation.state_hash();
        if last != recorded {
            return Ok(Verdict::Differs { moment, recorded, found: last });
        }
    }
    Ok(Verdict::Same(last))
}
