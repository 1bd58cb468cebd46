//! Times a scene's cloth, and says what each stretch of steps took.
//!
//! `cargo run --release -p kerf-sim --example cloth -- SCENE STEPS THREADS [KEY=VALUE…]`

use std::error::Error;
use std::path::Path;

use kerf_lanes::Simd;
use kerf_scene::{Disk, load};
use kerf_sim::{ClothCounts, Phase, Simulation, StepTimes};

const ROWS: usize = 10;

type Count = (&'static str, fn(&ClothCounts) -> usize);

const COUNTS: [Count; 9] = [
    ("passes", |counts| counts.passes),
    ("substeps", |counts| counts.substeps),
    ("pairs", |counts| counts.pairs),
    ("contacts", |counts| counts.contacts),
    ("searches", |counts| counts.searches),
    ("impacts", |counts| counts.impacts),
    ("zoned", |counts| counts.zoned),
    ("tangled", |counts| counts.tangled),
    ("added", |counts| counts.added),
];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, steps, threads, overrides @ ..] = &arguments[..] else {
        return Err("usage: cloth SCENE STEPS THREADS [KEY=VALUE…]".into());
    };
    let scene = load(&Disk, Path::new(path), overrides).map_err(|errors| errors.to_string())?;
    let mut simulation = Simulation::new(&scene, threads.parse()?, Simd::best())?;
    let mut records = Vec::new();
    for _ in 0..steps.parse()? {
        let times = simulation.step();
        records.push((times, simulation.frame().detection.as_ref().ok_or("the scene has no cloth")?.counts));
    }
    let headings = ["to step", "step ms", "worst", "Cloth", "Collide"].into_iter().chain(COUNTS.map(|(name, _)| name));
    println!("{}", headings.map(|heading| format!("{heading:>9}")).collect::<String>());
    let length = records.len().div_ceil(ROWS).max(1);
    for (row, stretch) in records.chunks(length).enumerate() {
        print_means(&(row * length + stretch.len()).to_string(), stretch);
    }
    print_means("all", &records);
    Ok(())
}

fn print_means(label: &str, records: &[(StepTimes, ClothCounts)]) {
    let mean =
        |of: &dyn Fn(&(StepTimes, ClothCounts)) -> f64| records.iter().map(of).sum::<f64>() / records.len() as f64;
    let phase = |phase: Phase| mean(&|(times, _)| times.phase_ms[phase as usize]);
    let worst = records.iter().map(|(times, _)| times.step_ms).fold(0.0, f64::max);
    let times = [mean(&|(times, _)| times.step_ms), worst, phase(Phase::Cloth), phase(Phase::Collisions)];
    let columns = times.into_iter().chain(COUNTS.map(|(_, count)| mean(&|(_, counts)| count(counts) as f64)));
    println!("{label:>9}{}", columns.map(|value| format!("{value:>9.1}")).collect::<String>());
}
