//! The Markdown table, and whether Kerf ended as the peers did.

use crate::Engine;
use crate::measure::Run;
use crate::outcome::EndState;
use crate::workload::{Benchmark, Workload};

/// How far Kerf's mean height may be from each peer's, as a share of the peer's.
const HEIGHT_AGREEMENT: f32 = 0.05;

/// A centre of mass below this share of its least resting height has sunk into the ground.
const SUNK: f32 = 0.95;

/// A pyramid stands while its top keeps this share of its height. The peers' soft contacts take under 1%.
const STANDING: f32 = 0.98;

pub const HEADING: &str = "\
| scene | threads | engine | time (s) | speed over faster peer | cores used | peak memory (MB) \
| mean height (m) | lowest (m) | highest (m) | mean speed (m/s) |
|---|--:|---|--:|--:|--:|--:|--:|--:|--:|--:|";

fn peers(runs: &[Run]) -> impl Iterator<Item = &Run> {
    runs.iter().filter(|run| run.engine != Engine::Kerf)
}

/// A line for each engine.
pub fn rows(benchmark: Benchmark, threads: u32, runs: &[Run]) -> String {
    let best_peer = peers(runs).map(|run| run.seconds).reduce(f64::min);
    let row = |&Run { engine, seconds, cores, megabytes, state, .. }: &Run| {
        let EndState { mean_height, lowest, highest, mean_speed } = state;
        let speed = best_peer.map_or_else(String::new, |best| format!("{:.2}×", best / seconds));
        format!(
            "| {} | {threads} | {engine:?} | {seconds:.2} | {speed} | {cores:.1} | {megabytes:.0} \
             | {mean_height:.2} | {lowest:.2} | {highest:.2} | {mean_speed:.3} |\n",
            benchmark.name()
        )
    };
    runs.iter().map(row).collect()
}

/// `None` if Kerf did not run.
pub fn verdict(workload: &Workload, threads: u32, runs: &[Run]) -> Option<String> {
    let kerf = runs.iter().find(|run| run.engine == Engine::Kerf)?.state;
    let mut checks = Vec::new();
    for peer in peers(runs) {
        let difference = kerf.mean_height / peer.state.mean_height - 1.0;
        let text = format!("mean height {:+.1}% from {:?}", 100.0 * difference, peer.engine);
        checks.push((difference.abs() <= HEIGHT_AGREEMENT, text));
    }
    let afloat = kerf.lowest - workload.ground() >= SUNK * workload.least_clearance();
    checks.push((afloat, if afloat { "nothing sunk" } else { "a body has sunk" }.into()));
    if workload.benchmark == Benchmark::LargePyramid {
        let standing = kerf.highest >= STANDING * workload.highest_start();
        checks.push((standing, if standing { "pyramid standing" } else { "pyramid fallen" }.into()));
    }
    let word = if checks.iter().all(|(passed, _)| *passed) { "agrees" } else { "DISAGREES" };
    let details: Vec<String> = checks.into_iter().map(|(_, text)| text).collect();
    Some(format!("{}, threads {threads}: Kerf's end state {word} ({})", workload.benchmark.name(), details.join(", ")))
}
