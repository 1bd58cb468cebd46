//! Runs the same scenes in Kerf, Box3D and Rapier, and prints a Markdown table. Start it with `scripts/peers`.
//!
//! Each run is a process of its own. The engines and thread counts take turns, so that a machine whose speed drifts
//! favours none. Only the steps are timed. The peers get the scene's step, sub-steps, sleep and materials, and otherwise
//! keep their own defaults. Kerf is its ordinary release binary.

mod box3d;
mod distance;
mod measure;
mod outcome;
mod rapier;
#[path = "../../../src/cli/rigid_bench/rubble.rs"]
mod rubble;
mod table;
mod workload;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use workload::Benchmark;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs the same scenes in Kerf, Box3D and Rapier. Lists are separated by commas
#[derive(Parser)]
#[command(name = "scripts/peers", bin_name = "scripts/peers")]
struct Arguments {
    /// Runs of each case. The median is reported
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The scenes to run
    #[arg(long, value_delimiter = ',', default_value = "convex-pile,rubble,large-pyramid")]
    scene: Vec<Benchmark>,
    /// The engines to run
    #[arg(long, value_delimiter = ',', default_value = "kerf,box3d,rapier")]
    engine: Vec<Engine>,
    /// The thread counts to run
    #[arg(long, value_delimiter = ',', default_value = "1,2", value_parser = clap::value_parser!(u32).range(1..=32))]
    threads: Vec<u32>,
    /// Kerf's binary
    #[arg(long, env = "KERF_BINARY")]
    kerf: PathBuf,
    /// Makes this process one run of a peer, which writes its outcome to this file
    #[arg(long, hide = true)]
    outcome: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Engine {
    Kerf,
    #[value(name = "box3d")]
    Box3D,
    Rapier,
}

fn main() -> std::process::ExitCode {
    let arguments = Arguments::parse();
    let result = match &arguments.outcome {
        Some(file) => run_peer(&arguments, file),
        None => compare(&arguments),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(1.into(), |()| 0.into())
}

fn run_peer(arguments: &Arguments, file: &std::path::Path) -> Result<()> {
    let (workload, threads) = (arguments.scene[0].load()?, arguments.threads[0]);
    let outcome = match arguments.engine[0] {
        Engine::Box3D => box3d::run(&workload, threads)?,
        Engine::Rapier => rapier::run(&workload, threads)?,
        Engine::Kerf => return Err("Kerf is run by its own binary".into()),
    };
    Ok(std::fs::write(file, serde_json::to_vec(&outcome)?)?)
}

fn compare(arguments: &Arguments) -> Result<()> {
    if cfg!(debug_assertions) || cfg!(all(target_arch = "x86_64", not(target_feature = "avx2"))) {
        return Err("this build would handicap the peers; start it with scripts/peers".into());
    }
    let mut results = Vec::new();
    println!("{}", table::HEADING);
    for &benchmark in &arguments.scene {
        benchmark.prepare()?;
        let mut runs = vec![vec![Vec::new(); arguments.engine.len()]; arguments.threads.len()];
        for round in 0..arguments.runs as usize {
            for (&threads, runs) in arguments.threads.iter().zip(&mut runs) {
                // Each round starts with the next engine, so that none always follows the same other.
                for turn in (0..runs.len()).map(|turn| (turn + round) % arguments.engine.len()) {
                    let run = measure::run(arguments.engine[turn], benchmark, threads, &arguments.kerf)?;
                    let apart = run.distance.map(|ns| format!(", cores {ns:.0} ns apart")).unwrap_or_default();
                    eprintln!("{}, threads {threads}, {:?}: {:.2} s{apart}", benchmark.name(), run.engine, run.seconds);
                    runs[turn].push(run);
                }
            }
        }
        for (&threads, runs) in arguments.threads.iter().zip(runs) {
            let medians: Vec<_> = runs.into_iter().map(measure::median).collect();
            print!("{}", table::rows(benchmark, threads, &medians));
            results.push((benchmark, threads, medians));
        }
    }
    println!("\nEach time is the median of {} alternating runs.", arguments.runs);
    // Not before, since a child's peak memory starts at this process's.
    for (benchmark, threads, medians) in results {
        table::verdict(&benchmark.load()?, threads, &medians).inspect(|verdict| println!("- {verdict}"));
    }
    Ok(())
}
