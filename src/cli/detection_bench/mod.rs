//! `kerf bench` on the three workloads of the FASTCD paper: every method detects the collisions of one simulation.

mod contender;
mod refine;
mod report;
mod workload;

use indicatif::ProgressIterator;
use kerf_fastcd::{Culling, Kind, Method, Settings};
use kerf_lanes::Simd;
use kerf_sim::Simulation;

use crate::Error;
use contender::Contender;
pub use workload::Workload;

/// With `deforming`, rigid bodies too are searched for self-collisions, as in the paper.
pub fn run(workload: Workload, steps: Option<u32>, threads: usize, deforming: bool) -> Result<(), Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::new)?;
    let mut simulation = Simulation::new(&workload.scene()?, threads, Simd::best()).map_err(Error::new)?;

    let base = Settings { rigid_pairs: workload.has_rigid_pairs(), count_misses: false, ..Settings::default() };
    let mut settings: Vec<Settings> = Method::ALL.map(|method| Settings { method, ..base }).into();
    if deforming || !base.rigid_pairs {
        settings.extend([Culling::Off, Culling::Approximate].map(|culling| Settings { culling, ..base }));
    }
    let body_kind = if deforming { Kind::Deforming } else { Kind::Rigid };
    let mut contenders: Vec<Contender> =
        settings.into_iter().map(|settings| Contender::new(settings, body_kind)).collect();

    let mut before = simulation.frame();
    for step in (0..steps.unwrap_or(workload.steps())).progress() {
        simulation.step();
        let (after, dt) = (simulation.frame(), simulation.dt() as f32);
        // They take turns at each frame, so that a machine whose speed drifts favours none of them.
        let count = contenders.len();
        for turn in 0..count {
            let contender = &mut contenders[(step as usize + turn) % count];
            pool.install(|| contender.detect([&before, &after], dt, workload.is_continuous()));
        }
        before = after;
    }
    report::print(workload, threads, &contenders)
}
