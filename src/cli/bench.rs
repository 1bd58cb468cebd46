//! `kerf bench`: each SIMD level against scalar, on whole scenes and on the Separating Axis Test alone.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use clap::ValueEnum;
use glam::Vec3;
use kerf_geometry::{Convex, Pose, Random};
use kerf_lanes::Simd;
use kerf_motion::{Cast, Choices};
use kerf_rigid::kernels::HullPair;
use kerf_scene::{Disk, Embedded, Scene};
use kerf_sim::{MAX_THREADS, Simulation, default_threads};

use super::crowd_bench;
use super::detection_bench::{self, Workload};
use super::fluid_bench::{self, Comparison};
use super::output::print;
use super::rigid_bench;
use crate::{Error, catalog};

/// Poses at which the two boulders are tested: too many for a branch predictor to learn.
const POSES: usize = 2000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The benchmark to run [default: all but rigid-scaling, deep-pool and wet-cloth]
    name: Option<Benchmark>,
    /// Steps of each scene [default: 500 of the pile, 200 of the pyramid, 60 of the dam break], or frames of two-eyes and of crowds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    steps: Option<u32>,
    /// Thread counts, a row each [default: 1, 2, 4 and so on, up to one for each processor]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Vec<u16>,
    /// Runs of each cell, taken in turn; the median is printed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// In the benchmarks of collision detection, search rigid bodies for self-collisions too, as the paper does
    #[arg(long)]
    deforming: bool,
    /// In the benchmarks of crowds, a skinned glTF file [default: the built-in person]
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
    /// In motion-lod, a mocap file; repeat it for more [default: the character's idle, walk, run and getting up]
    #[arg(long, value_name = "FILE")]
    clip: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// The edge-pair kernel and the whole Separating Axis Test, on two boulders
    EdgePairs,
    /// 5,120 boulders of 32 points fall into a pile
    ConvexPile,
    /// 5,050 boxes stand in a pyramid and never sleep
    LargePyramid,
    /// 5,000 and 50,000 different stones collapse into a heap, and 100,000 boxes sleep. It takes minutes
    RigidScaling,
    /// A headset's two pictures of the default scene, drawn off screen
    #[cfg(feature = "vr")]
    TwoEyes,
    /// A hand makes a hundred cuts in the workshop, and then three more
    Workshop,
    /// Each method of collision detection on a cloth of 92,000 triangles that a ball winds into folds
    ClothOnBall,
    /// The same on a statue of 252,000 triangles that breaks four times
    ExplodingStatue,
    /// The same on eight walls, whose 42,000 triangles grow to 137,000
    BreakingWalls,
    /// A column of water collapses in a tank of 64³ cells
    DamBreak,
    /// The same in 32³, 64³ and 128³ cells: the time for each cell, and the solver's iterations
    FluidScaling,
    /// The water that a thin cup loses, with and without the effective solid velocity
    ShakenCup,
    /// A boat on a pool of 256 × 192 × 256 cells, on an octree and on a uniform grid. It takes minutes, and 2 GB
    DeepPool,
    /// A second of water on a cloth of 30,000 triangles, in 256 × 256 × 192 cells. It takes minutes
    WetCloth,
    /// The joints that posture clustering simplifies at each error, in four clips
    MotionLod,
    /// 1,000 people in view are posed with each technique of level of detail
    CrowdPosing,
    /// 10,000 to 100,000 people are steered and posed
    CrowdScaling,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let chosen = arguments.name.as_ref().map_or(Benchmark::value_variants(), std::slice::from_ref);
    chosen.iter().try_for_each(|benchmark| match benchmark {
        Benchmark::EdgePairs => edge_pairs(arguments),
        Benchmark::ConvexPile => whole_scene("convex-pile", 500, arguments),
        Benchmark::LargePyramid => whole_scene("large-pyramid", 200, arguments),
        #[cfg(feature = "vr")]
        Benchmark::TwoEyes => super::two_eyes::run(arguments.steps, arguments.name.is_some()),
        Benchmark::Workshop => super::workshop_bench::run(),
        Benchmark::ClothOnBall => detection(Workload::ClothOnBall, arguments),
        Benchmark::ExplodingStatue => detection(Workload::ExplodingStatue, arguments),
        Benchmark::BreakingWalls => detection(Workload::BreakingWalls, arguments),
        Benchmark::DamBreak => whole_scene("dam-break", 60, arguments),
        Benchmark::FluidScaling => fluid(&fluid_bench::FLUID_SCALING, arguments),
        // They would take longer than all the others together.
        Benchmark::RigidScaling | Benchmark::DeepPool | Benchmark::WetCloth if arguments.name.is_none() => Ok(()),
        Benchmark::RigidScaling => on_threads(arguments, |threads| rigid_bench::scaling(arguments.steps, threads)),
        Benchmark::DeepPool => fluid(&fluid_bench::DEEP_POOL, arguments),
        Benchmark::WetCloth => fluid(&fluid_bench::WET_CLOTH, arguments),
        Benchmark::ShakenCup => fluid(&fluid_bench::SHAKEN_CUP, arguments),
        Benchmark::MotionLod => crowd_bench::simplification(&*cast(arguments)?, &arguments.clip),
        Benchmark::CrowdPosing => {
            let cast = cast(arguments)?;
            on_threads(arguments, |threads| crowd_bench::posing(&cast, arguments.steps, threads))
        }
        Benchmark::CrowdScaling => {
            let cast = cast(arguments)?;
            on_threads(arguments, |threads| crowd_bench::scaling(&cast, arguments.steps, threads))
        }
    })
}

fn cast(arguments: &Arguments) -> Result<Arc<Cast>, Error> {
    let Some(path) = &arguments.character else { return Ok(Cast::built_in()) };
    let character = kerf_scene::inspect_character(&Disk, path).map_err(Error::new)?;
    super::output::warnings(&character.warnings);
    Cast::new(Some(character), Choices::default()).map(Arc::new).map_err(Error::new)
}

fn detection(workload: Workload, arguments: &Arguments) -> Result<(), Error> {
    on_threads(arguments, |threads| detection_bench::run(workload, arguments.steps, threads, arguments.deforming))
}

fn fluid(comparison: &Comparison, arguments: &Arguments) -> Result<(), Error> {
    on_threads(arguments, |threads| comparison.run(arguments.steps, threads, arguments.runs))
}

fn on_threads(arguments: &Arguments, run: impl Fn(usize) -> Result<(), Error>) -> Result<(), Error> {
    if arguments.threads.is_empty() {
        run(default_threads())
    } else {
        arguments.threads.iter().try_for_each(|&count| run(count.into()))
    }
}

fn whole_scene(name: &str, usual_steps: u32, arguments: &Arguments) -> Result<(), Error> {
    let scene = catalog::open(Path::new(name), &[])?;
    let steps = arguments.steps.unwrap_or(usual_steps);
    let mut thread_counts: Vec<usize> = arguments.threads.iter().map(|&count| count.into()).collect();
    if thread_counts.is_empty() {
        let doubled = |&count: &usize| (count < default_threads()).then(|| (2 * count).min(default_threads()));
        thread_counts.extend(std::iter::successors(Some(1), doubled));
    }

    print_heading(&format!("{name}: milliseconds for {steps} steps, and speed over scalar"), "threads")?;
    let mut hashes = Vec::new();
    for threads in thread_counts {
        print_row(&threads.to_string(), arguments.runs, |simd| {
            let mut simulation =
                Simulation::new(&scene, threads, simd).map_err(|error| Error::new(error.to_string()))?;
            simulation.publish_picture(false);
            let milliseconds = (0..steps).map(|_| simulation.step().step_ms).sum();
            hashes.push(simulation.state_hash());
            Ok(milliseconds)
        })?;
    }
    hashes.dedup();
    match hashes.as_slice() {
        [hash] => print(&format!("\nEvery run ended in state {hash}.\n")),
        _ => Err(Error::new(format!("the runs of {name} ended in different states: {}", hashes.join(", ")))),
    }
}

fn edge_pairs(arguments: &Arguments) -> Result<(), Error> {
    let scene = catalog::open(Path::new("convex-pile"), &[])?;
    let Some(Convex::Hull(boulder)) = scene.bodies.last().and_then(|body| Some(&body.solid.parts.first()?.convex))
    else {
        return Err(Error::new("the convex pile has no boulder".to_owned()));
    };
    let mut pair = HullPair::new(boulder.clone(), boulder.clone());
    let mut random = Random::new(0);
    let poses: Vec<Pose> = (0..POSES).map(|_| touching_pose(&mut pair, &mut random)).collect();
    let time_each = |test: &mut dyn FnMut(&Pose) -> Option<Vec3>| {
        let start = Instant::now();
        poses.iter().for_each(|pose| _ = black_box(test(pose)));
        Ok(start.elapsed().as_secs_f64() * 1.0e9 / POSES as f64)
    };

    print_heading("edge-pairs: nanoseconds for two touching boulders, and speed over scalar", "test")?;
    let label = format!("edge-pair kernel, all {} pairs", boulder.edges().len().pow(2));
    print_row(&label, arguments.runs, |simd| time_each(&mut |pose| pair.best_edge_axis(pose, simd)))?;
    print_row("whole test, pruned", arguments.runs, |simd| time_each(&mut |pose| Some(pair.separation(pose, simd).0)))?;
    print("")
}

/// A random pose at which the hulls just touch, as they do in a pile.
fn touching_pose(pair: &mut HullPair, random: &mut Random) -> Pose {
    let mut pose = Pose::new(random.unit_vector(), random.rotation());
    for _ in 0..8 {
        let (normal, separation) = pair.separation(&pose, Simd::Scalar);
        pose.position -= normal * separation;
    }
    pose
}

fn print_heading(title: &str, first_column: &str) -> Result<(), Error> {
    let levels = Simd::supported();
    let names: String = levels.iter().map(|level| format!(" {level:>14} |")).collect();
    let rules = " -------------: |".repeat(levels.len());
    print(&format!("{title}\n\n| {first_column:32} |{names}\n| {:-<32} |{rules}", ""))
}

/// A scene that a benchmark has written itself.
pub fn scene_from(text: String) -> Result<Scene, Error> {
    let files = vec![("bench.toml", text.leak().as_bytes())].leak();
    kerf_scene::load(&Embedded(files), Path::new("bench.toml"), &[]).map_err(Error::new)
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}

/// The levels take turns, so that a machine whose speed drifts favours none of them.
fn print_row(label: &str, runs: u16, mut measure: impl FnMut(Simd) -> Result<f64, Error>) -> Result<(), Error> {
    let levels = Simd::supported();
    let mut times = vec![Vec::new(); levels.len()];
    for _ in 0..runs {
        for (&level, times) in levels.iter().zip(&mut times) {
            times.push(measure(level)?);
        }
    }
    let medians: Vec<f64> = times.into_iter().map(median).collect();
    let cell = |time: &f64| format!(" {:>14} |", format!("{time:.0} ({:.1}×)", medians[0] / time));
    print(&format!("| {label:32} |{}", medians.iter().map(cell).collect::<String>()))
}
