//! The record of a run that `--report` writes.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use kerf_sim::{Frame, Phase, StepTimes};
use serde::Serialize;

use crate::fluid::FluidSteps;
use crate::{Body, Cloth, Crowd, Error, Fluid, files};

/// The wall time of every step so far, and what was measured after it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timings {
    steps: Vec<StepTimes>,
    fluid: FluidSteps,
    /// The values of each probe, in the order of the frame.
    probes: Vec<Vec<f64>>,
}

impl Timings {
    /// `frame` is the one that the step made.
    pub(crate) fn record(&mut self, times: &StepTimes, frame: &Frame) {
        self.steps.push(*times);
        if let Some(fluid) = &frame.fluid {
            self.fluid.record(&fluid.tally);
        }
        self.probes.resize_with(frame.probes.len(), Vec::new);
        self.probes.iter_mut().zip(&frame.probes).for_each(|(values, probe)| values.push(probe.value));
    }

    /// Of each step, in order.
    #[cfg(feature = "window")]
    pub(crate) fn steps(&self) -> &[StepTimes] {
        &self.steps
    }

    /// Forgets the steps after these, which have been undone.
    #[cfg(feature = "window")]
    pub(crate) fn truncate(&mut self, steps: u64) {
        self.steps.truncate(steps as usize);
        self.fluid.truncate(steps as usize);
        self.probes.iter_mut().for_each(|values| values.truncate(steps as usize));
    }
}

/// What went on in the headset.
#[cfg(feature = "vr")]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct VrRecord {
    pub runtime: String,
    pub headset: String,
    /// The interaction profiles whose bindings the runtime accepted.
    pub profiles: Vec<&'static str>,
    pub sessions: u32,
    /// Frames drawn while the session had the focus.
    pub frames: u64,
    pub haptics: Vec<Vibration>,
}

/// One haptic call that the runtime accepted.
#[cfg(feature = "vr")]
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Vibration {
    pub step: u64,
    pub hand: &'static str,
    pub cause: &'static str,
    pub amplitude: f32,
    /// Of the hand, in the scene.
    pub position: [f32; 3],
}

/// What ran, how long it took, and how it ended. The fields are those of the JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Steps taken.
    pub steps: u64,
    /// Simulated seconds.
    pub time: f64,
    /// The number of threads at the end.
    pub threads: usize,
    /// The SIMD level at the end.
    pub simd: String,
    /// Equal for equal simulations, whatever the threads and SIMD level.
    pub state_hash: String,
    /// The wall time of every step, in order.
    pub step_ms: Vec<f64>,
    /// The same for each phase of a step, by the phase's name.
    pub phase_ms: BTreeMap<String, Vec<f64>>,
    /// Every body at the end, static ones too.
    pub bodies: Vec<Body>,
    /// Every cloth at the end.
    pub cloths: Vec<Cloth>,
    /// How many times a body has been broken.
    pub fractures: u64,
    /// The solid volume that has been removed as slivers, or as shards past the limit on debris, in m³.
    pub dust_volume: f64,
    /// The water or smoke. The JSON leaves it out for a scene with none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fluid: Option<Fluid>,
    /// What each probe measured after every step, by the probe's name, in the units of [`Fluid::volume`].
    pub probes: BTreeMap<String, Vec<f64>>,
    /// Every crowd, in the order of the scene.
    pub crowds: Vec<Crowd>,
    /// The scene's warnings, then the run's.
    pub warnings: Vec<String>,
    #[cfg(feature = "vr")]
    #[serde(skip_serializing_if = "Option::is_none")]
    vr: Option<VrRecord>,
}

impl Report {
    pub(crate) fn new(simulation: &kerf_sim::Simulation, timings: &Timings) -> Self {
        let frame = simulation.frame();
        let phase_ms = Phase::ALL.iter().enumerate().map(|(index, phase)| {
            (phase.name().to_owned(), timings.steps.iter().map(|times| times.phase_ms[index]).collect())
        });
        let probes = (frame.probes.iter().enumerate())
            .map(|(index, probe)| (probe.name.to_string(), timings.probes.get(index).cloned().unwrap_or_default()));
        Self {
            steps: frame.step,
            time: frame.time,
            threads: simulation.threads(),
            simd: simulation.simd().name().to_owned(),
            state_hash: simulation.state_hash(),
            step_ms: timings.steps.iter().map(|times| times.step_ms).collect(),
            phase_ms: phase_ms.collect(),
            bodies: frame.bodies.iter().map(Body::new).collect(),
            cloths: frame.cloths.iter().map(Cloth::new).collect(),
            fractures: frame.debris.fractures,
            dust_volume: frame.debris.dust_volume,
            fluid: frame.fluid.as_ref().map(|fluid| Fluid::new(&timings.fluid, &fluid.tally)),
            probes: probes.collect(),
            crowds: Crowd::all(simulation),
            warnings: frame.warnings.to_vec(),
            #[cfg(feature = "vr")]
            vr: None,
        }
    }

    #[cfg(feature = "vr")]
    pub(crate) fn with_vr(self, vr: Option<VrRecord>) -> Self {
        Self { vr, ..self }
    }

    /// Writes it as JSON, whole or not at all. A number that is not finite becomes `null`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        files::write(path.as_ref(), |out| {
            serde_json::to_writer(&mut *out, self)?;
            writeln!(out)
        })
    }
}
