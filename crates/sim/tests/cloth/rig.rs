//! Scenes from strings, and steps that are checked.

use std::path::Path;

use kerf_lanes::Simd;
use kerf_scene::{Embedded, Scene, load};
use kerf_sim::{BodyFrame, Simulation};

use crate::brute_force::crossings;

pub const FLOOR: &str =
    "[[body]]\nname = 'floor'\nmotion = 'static'\nshape.box.size = [20, 1, 20]\nposition = [0, -0.5, 0]\n";

/// The border of a level sheet of 1 m at the height of 1 m.
pub const ALL_ROUND: &str = "pin = [
  { min = [-0.5, 1, -0.5], max = [-0.5, 1, 0.5] }, { min = [0.5, 1, -0.5], max = [0.5, 1, 0.5] },
  { min = [-0.5, 1, -0.5], max = [0.5, 1, -0.5] }, { min = [-0.5, 1, 0.5], max = [0.5, 1, 0.5] },
]\n";

pub fn scene(text: &str) -> Scene {
    let files = vec![("a.toml", &*text.as_bytes().to_vec().leak())];
    let scene = load(&Embedded(files.leak()), Path::new("a.toml"), &[]).unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(scene.warnings, [""; 0]);
    scene
}

pub fn start(text: &str) -> Simulation {
    Simulation::new(&scene(text), 1, Simd::best()).unwrap()
}

/// A square of 1 m, with these keys.
pub fn sheet(cells: u32, keys: &str) -> String {
    format!("[[cloth]]\nshape.sheet = {{ size = [1, 1], cells = [{cells}, {cells}] }}\n{keys}\n")
}

pub fn advance(simulation: &mut Simulation, steps: usize) {
    (0..steps).for_each(|_| _ = simulation.step());
}

/// No step may end with an intersection. Returns the most contacts that one had.
#[track_caller]
pub fn advance_cleanly(simulation: &mut Simulation, steps: usize) -> usize {
    let mut most = 0;
    for _ in 0..steps {
        advance(simulation, 1);
        let frame = simulation.frame();
        let counts = frame.detection.as_ref().unwrap().counts;
        assert_eq!(crossings(&frame), 0, "after step {}: {counts:?}", frame.step);
        assert_eq!(*frame.warnings, [""; 0]);
        most = most.max(counts.contacts);
    }
    most
}

pub fn body(simulation: &Simulation, name: &str) -> BodyFrame {
    simulation.frame().bodies.iter().find(|body| body.info.name == name).unwrap().clone()
}
