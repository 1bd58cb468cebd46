//! Whole frames of ever larger crowds: four streams that cross among pillars and strollers.

use std::sync::Arc;
use std::time::Instant;

use glam::{Quat, Vec3};
use kerf_geometry::{Convex, Hull, Pose, Solid};
use kerf_lanes::Simd;
use kerf_motion::Cast;
use kerf_motion::crowd::Techniques;
use kerf_scene::Scene;
use kerf_sim::{Animator, Command, Simulation, Spawn};

use super::{pool_of, view_from};
use crate::Error;
use crate::cli::bench::scene_from;
use crate::cli::output::{counted, print};

const COUNTS: [usize; 3] = [10_000, 30_000, 100_000];

/// In m² and in m.
const AREA_EACH: f32 = 1.5;
const PILLAR_SPACING: f32 = 15.0;

/// Steps between two blocks of rubble, which keeps routes being renewed all the time.
const RUBBLE_INTERVAL: u32 = 10;

pub fn scaling(cast: &Arc<Cast>, frames: Option<u32>, threads: usize) -> Result<(), Error> {
    let (pool, frames) = (pool_of(threads)?, frames.unwrap_or(120));
    let on = counted(threads, "thread", "threads");
    print(&format!("crowd-scaling: mean milliseconds for a frame in which everyone is steered and posed, on {on}\n"))?;
    print("| people  | routes   | whole step | posing | both   | µs each |")?;
    print("| ------: | -------- | ---------: | -----: | -----: | ------: |")?;
    for count in COUNTS {
        let half = 0.5 * (count as f32 * AREA_EACH).sqrt();
        let mut scene = plaza(count, half)?;
        scene.people.iter_mut().flat_map(|people| &mut people.crowds).for_each(|crowd| crowd.cast = cast.clone());
        let mut animators: Vec<Animator> = scene.people.iter().flat_map(Animator::for_each_cast).collect();
        let mut simulation = Simulation::new(&scene, threads, Simd::best()).map_err(Error::new)?;
        let views = [view_from(Pose::new(Vec3::new(0.0, 6.0, half), Quat::from_rotation_x(-0.25)))];
        let techniques = Techniques { culling: false, ..Techniques::ALL };
        // The first is not counted, since people start from standing.
        for routes in [None, Some(("steady", false)), Some(("changing", true))] {
            let (mut stepping, mut posing) = (0.0, 0.0);
            for frame in 0..frames {
                if routes.is_some_and(|(_, change)| change) && frame % RUBBLE_INTERVAL == 0 {
                    simulation.send(rubble(half * (2.0 * frame as f32 / frames as f32 - 1.0)));
                }
                let before = simulation.frame();
                stepping += simulation.step().step_ms / f64::from(frames);
                let (now, start) = (simulation.frame(), Instant::now());
                pool.install(|| {
                    animators.iter_mut().for_each(|one| _ = one.pose([&before, &now], 1.0, &views, techniques))
                });
                posing += start.elapsed().as_secs_f64() * 1e3 / f64::from(frames);
            }
            if let Some((routes, _)) = routes {
                let (both, each) = (stepping + posing, 1e3 * (stepping + posing) / count as f64);
                print(&format!(
                    "| {count:7} | {routes:8} | {stepping:10.2} | {posing:6.2} | {both:6.2} | {each:7.2} |"
                ))?;
            }
        }
    }
    print("")
}

fn rubble(x: f32) -> Command {
    let (solid, pose) = (
        Arc::new(Solid::from_convex(Convex::Hull(Hull::cuboid(Vec3::ONE)))),
        Pose::from_position(Vec3::new(x, 0.5, 3.0)),
    );
    Command::Spawn(Spawn { name: "block".into(), solid, material: Arc::default(), pose, velocity: Vec3::ZERO })
}

fn plaza(count: usize, half: f32) -> Result<Scene, Error> {
    let (side, rows, first) = (2.0 * half + 12.0, (2.0 * half / PILLAR_SPACING) as usize, 0.5 * PILLAR_SPACING - half);
    let mut text = format!(
        "[[body]]\nmotion = 'static'\nshape.box.size = [{side}, 1, {side}]\nposition = [0, -0.5, 0]\n\
         [[body]]\nmotion = 'static'\nshape.cylinder = {{ radius = 0.8, height = 4 }}\nposition = [{first}, 2, {first}]\n\
         repeat = {{ count = [{rows}, 1, {rows}], spacing = [{PILLAR_SPACING}, 0, {PILLAR_SPACING}] }}\n"
    );
    let region = |middle: Vec3, reach: Vec3| format!("{{ min = {}, max = {} }}", middle - reach, middle + reach);
    let stream = |way: Vec3| {
        format!("on_arrival = 'stay'\ngoal = {}", region(way * (half + 4.0), half * way.cross(Vec3::Y).abs()))
    };
    for plan in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(stream).into_iter().chain([String::new()]) {
        let start = region(Vec3::ZERO, Vec3::new(half, 0.0, half));
        text += &format!("[[crowd]]\ncount = {}\ngroup_size = [1, 3]\nstart = {start}\n{plan}\n", count / 5);
    }
    scene_from(text)
}
