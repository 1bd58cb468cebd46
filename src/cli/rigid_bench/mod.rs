//! `kerf bench rigid-scaling`: how the step grows with ten times the rubble, and what sleeping bodies cost.

mod rubble;

use std::sync::Arc;

use kerf_geometry::{Convex, Hull, Pose, Solid};
use kerf_lanes::Simd;
use kerf_scene::{Body, Scene};
use kerf_sim::Simulation;

use super::bench::scene_from;
use super::output::{counted, print};
use crate::Error;

const SLEEPERS: &str = "format = 1

[[body]]
motion = 'static'
shape.box.size = [2000, 2, 2000]
position = [0, -1, 0]

[[body]]
shape.box.size = [1, 1, 1]
position = [-400, 0.5, -250]
repeat = { count = [400, 1, 250], spacing = [2, 0, 2] }

[[body]]
shape.sphere.radius = 0.5
position = [0, 0.5, 300]
velocity = [5, 0, 0]
";

/// Enough for them to fall asleep.
const SETTLING_STEPS: u32 = 90;

pub fn scaling(steps: Option<u32>, threads: usize) -> Result<(), Error> {
    let (steps, on) = (steps.unwrap_or(500), counted(threads, "thread", "threads"));
    print(&format!("rigid-scaling: means over {} on {on}\n", counted(steps as usize, "step", "steps")))?;
    print("| scene    | bodies |  awake | contacts | ms a step | ns a contact | peak KB a body |")?;
    print("| -------- | -----: | -----: | -------: | --------: | -----------: | -------------: |")?;
    let start = |scene: Scene| Simulation::new(&scene, threads, Simd::best()).map_err(Error::new);
    let before = peak_kilobytes();
    for count in [rubble::STONES, 10 * rubble::STONES] {
        let means = Means::over(steps, &mut start(stones(count)?)?);
        let each = peak_kilobytes().zip(before).map(|(peak, before)| format!("{:.1}", (peak - before) / count as f64));
        means.print(
            "rubble",
            &format!("{:.0}", 1e6 * means.ms / means.contacts.max(1.0)),
            &each.unwrap_or_default(),
        )?;
    }
    let mut sleepers = start(scene_from(SLEEPERS.into())?)?;
    Means::over(SETTLING_STEPS, &mut sleepers);
    Means::over(steps, &mut sleepers).print("sleepers", "", "")?;
    print("")
}

#[derive(Default)]
struct Means {
    bodies: usize,
    awake: f64,
    contacts: f64,
    ms: f64,
}

impl Means {
    fn over(steps: u32, simulation: &mut Simulation) -> Self {
        let (mut means, share) = (Self::default(), f64::from(steps).recip());
        for _ in 0..steps {
            means.ms += share * simulation.step().step_ms;
            let counts = simulation.frame().counts;
            means.bodies = counts.bodies;
            means.awake += share * counts.awake as f64;
            means.contacts += share * counts.manifolds as f64;
        }
        means
    }

    fn print(&self, scene: &str, time_each: &str, memory_each: &str) -> Result<(), Error> {
        let Self { bodies, awake, contacts, ms } = self;
        print(&format!(
            "| {scene:8} | {bodies:6} | {awake:6.0} | {contacts:8.0} | {ms:9.3} | {time_each:>12} | {memory_each:>14} |"
        ))
    }
}

/// The larger heap would pass the limit on a scene file, so only the first stone is read from one.
fn stones(count: usize) -> Result<Scene, Error> {
    let stones = rubble::stones(count);
    let mut scene = scene_from(rubble::scene(&stones[..1]))?;
    let Some(first) = scene.bodies.pop() else { return Ok(scene) };
    for stone in stones {
        let solid = Solid::from_convex(Convex::Hull(Hull::from_points(&stone.points).map_err(Error::new)?));
        scene.bodies.push(Body { solid: Arc::new(solid), pose: Pose::from_position(stone.position), ..first.clone() });
    }
    Ok(scene)
}

/// Of this process, on Linux.
fn peak_kilobytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(1.024 * kibibytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stones_are_those_of_the_scene_that_the_peers_get() {
        let (built, read) = (stones(60).unwrap(), scene_from(rubble::scene(&rubble::stones(60))).unwrap());
        assert_eq!((built.bodies.len(), read.bodies.len()), (61, 61));
        for (built, read) in built.bodies.iter().zip(&read.bodies) {
            assert_eq!((built.pose, built.motion), (read.pose, read.motion));
            // The file has four decimals.
            assert!((built.solid.mass.volume / read.solid.mass.volume - 1.0).abs() < 0.01, "{}", read.name);
        }
    }
}
