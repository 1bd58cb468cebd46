//! The water or smoke over a run, as the library and the report give it.

use kerf_fluid::Tally;
use serde::Serialize;

/// A scene's fluid over the steps so far. Amounts are m³ of water, or the integral of the smoke's density over m³.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fluid {
    /// The amount after every step, spray included.
    pub volume: Vec<f64>,
    /// The sub-steps that every step took.
    pub substeps: Vec<usize>,
    /// The most cells that have been in use.
    pub cells: usize,
    /// The most iterations that a pressure solve has taken.
    pub iterations: usize,
    /// What the fills, the sources and pouring have put in.
    pub added: f64,
    /// What has gone down drains and out through open sides.
    pub drained: f64,
    /// Water that was deleted, because solids left it no room.
    pub leaked: f64,
    /// What volume correction has put back, less what it has taken.
    pub corrected: f64,
    /// The part of the last volume that is spray.
    pub spray: f64,
    /// The last volume, less `added - drained - leaked + corrected`.
    pub drift: f64,
}

/// What the report keeps of the fluid's steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct FluidSteps {
    volume: Vec<f64>,
    substeps: Vec<usize>,
    /// The most cells and iterations so far, with the steps before each rise.
    peaks: Vec<(usize, [usize; 2])>,
}

impl FluidSteps {
    pub(crate) fn record(&mut self, tally: &Tally) {
        let [cells, iterations] = self.peak();
        let peak = [cells.max(tally.cells), iterations.max(tally.coupling.iterations).max(tally.projection.iterations)];
        self.peaks.extend((peak != self.peak()).then_some((self.volume.len(), peak)));
        self.volume.push(tally.volume);
        self.substeps.push(tally.substeps);
    }

    #[cfg(feature = "window")]
    pub(crate) fn truncate(&mut self, steps: usize) {
        self.volume.truncate(steps);
        self.substeps.truncate(steps);
        self.peaks.retain(|(before, _)| *before < steps);
    }

    fn peak(&self) -> [usize; 2] {
        self.peaks.last().map_or([0; 2], |(_, peak)| *peak)
    }
}

impl Fluid {
    pub(crate) fn new(steps: &FluidSteps, now: &Tally) -> Self {
        Self {
            volume: steps.volume.clone(),
            substeps: steps.substeps.clone(),
            cells: steps.peak()[0].max(now.cells),
            iterations: steps.peak()[1],
            added: now.added,
            drained: now.drained,
            leaked: now.leaked,
            corrected: now.corrected,
            spray: now.spray,
            drift: now.drift(),
        }
    }
}

#[cfg(test)]
mod tests {
    use kerf_fluid::Solve;

    use super::*;

    #[test]
    fn it_keeps_the_greatest_counts_and_the_last_accounts() {
        let solve = |iterations| Solve { iterations, ..Solve::default() };
        let busy = Tally { volume: 3.0, substeps: 4, cells: 90, coupling: solve(12), ..Tally::default() };
        let last = Tally { volume: 2.0, substeps: 1, cells: 60, projection: solve(7), ..Tally::default() };
        let last = Tally { added: 4.0, drained: 1.0, leaked: 0.5, corrected: 0.25, spray: 0.125, ..last };
        let mut steps = FluidSteps::default();
        [busy, last].iter().for_each(|tally| steps.record(tally));
        let expected = serde_json::json!({
            "volume": [3.0, 2.0], "substeps": [4, 1], "cells": 90, "iterations": 12,
            "added": 4.0, "drained": 1.0, "leaked": 0.5, "corrected": 0.25, "spray": 0.125, "drift": -0.75,
        });
        assert_eq!(serde_json::to_value(Fluid::new(&steps, &last)).unwrap(), expected);
    }
}
