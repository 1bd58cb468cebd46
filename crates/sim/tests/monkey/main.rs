//! A seeded monkey at every built-in scene. For a long run that shows the memory:
//!
//! `MONKEY_STEPS=100000 MONKEY_SCENE=workshop MONKEY_SEED=1 cargo test -p kerf-sim --test monkey -- --nocapture`

mod audit;
#[path = "../counting/mod.rs"]
mod counting;
mod whims;

use std::path::Path;

use kerf_geometry::Random;
use kerf_lanes::Simd;
use kerf_scene::{Disk, Scene};
use kerf_sim::{Simulation, Timeline};

const QUICK_STEPS: u64 = 40;
/// The window's.
const REWIND_BUDGET: usize = 512 << 20;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

fn start(path: &Path) -> (Scene, Simulation, Timeline) {
    let scene = kerf_scene::load(&Disk, path, &[]).unwrap();
    let simulation = Simulation::new(&scene, 2, Simd::best()).unwrap();
    let timeline = Timeline::new(&simulation, REWIND_BUDGET);
    (scene, simulation, timeline)
}

/// Gives the first fault. A long run prints the most memory that was in use in each tenth of it.
fn abuse(path: &Path, steps: u64, mut random: Random) -> Result<(), String> {
    let (mut scene, mut simulation, mut timeline) = start(path);
    let (mut monkey, mut memory) = (whims::Monkey::new(random.next_u64()), 0);
    for count in 0..steps {
        if random.below(steps as usize) == 0 {
            (scene, simulation, timeline) = start(path);
        } else if let Some(deed) = timeline.deeds().last().filter(|_| random.below(30) == 0).copied() {
            while !timeline.approach(&mut simulation, deed.step) {}
            timeline.cut_back_to(deed.step);
        }
        let before = simulation.frame();
        let commands = monkey.commands(&scene, &before);
        timeline.step(&mut simulation, &commands);
        audit::step(&before, &commands, &simulation.frame())
            .map_err(|fault| format!("after {count} steps: {fault}"))?;
        memory = counting::live_bytes().max(memory);
        if steps > QUICK_STEPS && (count + 1).is_multiple_of(steps / 10) {
            let [most, past] = [std::mem::take(&mut memory), timeline.bytes()].map(|bytes| bytes / 1_000_000);
            println!("{} steps: {most} MB; {past} MB for rewinding; {} bodies", count + 1, before.bodies.len());
        }
    }
    Ok(())
}

#[test]
fn no_scene_panics_goes_non_finite_opens_a_solid_or_loses_volume() {
    let (steps, seed) = (setting("MONKEY_STEPS").unwrap_or(QUICK_STEPS), setting("MONKEY_SEED").unwrap_or(0));
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenes")).unwrap();
    let (only, mut faults, mut tried) = (std::env::var("MONKEY_SCENE").ok(), Vec::new(), 0);
    for path in folder.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if only.as_ref().is_some_and(|only| !only.split(',').any(|own| own == name)) {
            continue;
        }
        let random = Random::new(name.bytes().fold(seed, |seed, byte| seed.wrapping_mul(257) ^ u64::from(byte)));
        let began = std::time::Instant::now();
        match std::panic::catch_unwind(|| abuse(&path, steps, random)).unwrap_or(Err("it panicked".into())) {
            Ok(()) => println!("{name}: {:.1?}", began.elapsed()),
            Err(fault) => faults.push(format!("{name}: {fault}")),
        }
        tried += 1;
    }
    assert!(tried > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
