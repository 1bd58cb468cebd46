//! The built-in scenes in which the systems act on each other, each held to what it says will happen.

use kerf::{Body, Scene, Simulation};

use crate::support::advance;

fn start(name: &str, overrides: &[&str]) -> Simulation {
    Simulation::new(&Scene::open_with(name, overrides).unwrap()).unwrap()
}

fn pieces(simulation: &Simulation, source: &str) -> Vec<Body> {
    simulation.report().bodies.into_iter().filter(|body| body.source == source).collect()
}

fn probe(simulation: &Simulation, name: &str) -> f64 {
    simulation.probe(name).unwrap()
}

#[test]
fn a_tank_holds_until_its_corner_is_sawn_off_and_then_drains_as_torricelli_says() {
    let mut simulation = start("leaking-tank", &[]);
    advance(&mut simulation, 60);
    let full = 0.48 * 0.48 * 0.64;
    assert!((probe(&simulation, "tank") / full - 1.0).abs() < 1e-3);

    // The hole is the triangle across legs of 0.06, 0.21 and 0.21 m. A circle 6.5 cells wide fits in it.
    let (area, height) = (0.5 * f64::hypot(0.21 * 0.21, 0.06 * 0.21 * 2.0_f64.sqrt()), 0.21 / 3.0);
    advance(&mut simulation, 45);
    let (before, mut ideal) = (probe(&simulation, "tank"), 0.0);
    for _ in 0..90 {
        let lost_corner = 0.06 * 0.21 * 0.21 / 6.0;
        let depth = (probe(&simulation, "tank") + lost_corner) / (0.48 * 0.48) - height;
        ideal += area * (2.0 * 9.81 * depth).sqrt() / 60.0;
        simulation.step();
    }
    let coefficient = (before - probe(&simulation, "tank")) / ideal;
    assert!((0.5..0.8).contains(&coefficient), "{coefficient}");

    let (held, loose): (Vec<Body>, Vec<Body>) = pieces(&simulation, "tank").into_iter().partition(|it| it.anchored);
    let [x, _, z] = loose[0].center_of_mass;
    assert!(held.len() == 1 && loose.len() == 1 && f32::hypot(x - 0.24, z - 0.24) > 0.5, "it is at {x}, {z}");

    // With no water it lies where it fell.
    let mut dry = start("leaking-tank", &["fluid.fill=[]", "fluid.cell=0.16"]);
    advance(&mut dry, 195);
    let [x, _, z] = pieces(&dry, "tank").into_iter().find(|it| !it.anchored).unwrap().center_of_mass;
    assert!(f32::hypot(x - 0.24, z - 0.24) < 0.25, "it is at {x}, {z}");
}

#[test]
fn water_comes_through_a_broken_dam_with_its_debris_and_floats_the_planks() {
    let mut simulation = start("breached-dam", &[]);
    while simulation.report().fractures == 0 {
        assert!(simulation.time() < 1.0);
        simulation.step();
        assert_eq!(probe(&simulation, "valley"), 0.0);
    }
    advance(&mut simulation, 260);
    assert!(probe(&simulation, "valley") > 0.8);
    // The ball threw them all the other way.
    let carried = pieces(&simulation, "dam").iter().filter(|piece| piece.center_of_mass[0] > 0.5).count();
    assert!(carried >= 10, "{carried}");
    let level = (probe(&simulation, "valley") / (2.4 * 1.6)) as f32;
    for plank in pieces(&simulation, "plank") {
        assert!((plank.center_of_mass[1] - level).abs() < 0.1, "{plank:?} in {level} m of water");
    }
    assert!((simulation.report().fluid.unwrap().volume.last().unwrap() / (1.44 * 0.75 * 1.6) - 1.0).abs() < 0.01);
}

#[test]
fn a_sheet_holds_its_water_until_it_is_slit() {
    let mut simulation = start("slit-sheet", &[]);
    advance(&mut simulation, 190);
    let held = *simulation.report().fluid.unwrap().volume.last().unwrap();
    assert!(held > 0.02 && probe(&simulation, "floor") == 0.0);
    advance(&mut simulation, 170);
    assert!(probe(&simulation, "floor") > 0.85 * held && simulation.report().cloths[0].pieces == 1);
}

#[test]
fn a_bag_holds_its_smoke_until_it_tears() {
    let mut simulation = start("smoke-bag", &[]);
    let whole = simulation.report().cloths[0].vertices;
    while simulation.report().cloths[0].vertices == whole {
        assert!(simulation.time() < 3.0 && probe(&simulation, "above") == 0.0);
        simulation.step();
    }
    assert!(simulation.time() > 1.0);
    advance(&mut simulation, 150);
    let report = simulation.report();
    assert!(report.probes["above"].iter().any(|&above| above > 0.03 * report.fluid.as_ref().unwrap().added));
}

#[test]
fn a_sawn_post_brings_a_tower_down_through_an_awning_and_the_crowd_goes_round_the_rubble() {
    let mut simulation = start("falling-tower", &[]);
    advance(&mut simulation, 120);
    let standing = simulation.report();
    assert!(standing.fractures == 0 && pieces(&simulation, "tower")[0].center_of_mass[1] > 5.9);
    assert_eq!(standing.fluid.unwrap().added, 0.0);

    let (mut last, mut fastest) = (standing.crowds[0].positions.clone(), Vec::new());
    for _ in 0..11 {
        advance(&mut simulation, 30);
        let now = simulation.crowds().remove(0).positions;
        let speeds = last
            .iter()
            .zip(&now)
            .filter_map(|(a, b)| a.zip(*b).map(|(a, b)| 2.0 * f32::hypot(a[0] - b[0], a[2] - b[2])));
        fastest.push(speeds.filter(|&speed| speed > 2.5).count());
        last = now;
    }
    let fallen = simulation.report();
    assert!(fastest[0] == 0 && fastest.iter().any(|&running| running >= 10), "{fastest:?}");
    assert!(pieces(&simulation, "post").len() == 2 && pieces(&simulation, "tower").len() >= 20);
    assert!(fallen.cloths[0].vertices > standing.cloths[0].vertices + 20 && fallen.fluid.unwrap().added > 1.0);
    assert!((1..50).contains(&fallen.crowds[0].knockdowns), "{}", fallen.crowds[0].knockdowns);
    assert_eq!(fallen.phase_ms.values().filter(|times| times.iter().sum::<f64>() > 0.0).count(), 12);

    // The tower lies across the whole of their way, from z = -2 to 6.
    let mut crossings = Vec::new();
    for _ in 0..40 {
        advance(&mut simulation, 15);
        let now = simulation.crowds().remove(0).positions;
        let crossed =
            last.iter().zip(&now).filter_map(|(a, b)| b.filter(|b| a.is_some_and(|a| a[0] < 0.0) && b[0] >= 0.0));
        crossings.extend(crossed.filter(|_| simulation.time() > 10.0));
        last = now;
    }
    let is_in_rubble = |&[x, _, z]: &[f32; 3]| {
        let waist = simulation.overlapping(&kerf::Shape::Sphere { radius: 0.05 }, [x, 0.5, z], [0.0, 0.0, 0.0, 1.0]);
        waist.unwrap().iter().any(|name| name.starts_with("tower"))
    };
    let round = crossings.iter().filter(|at| !(-1.0..4.0).contains(&at[2])).count();
    assert!(round >= 15 && !crossings.iter().any(is_in_rubble), "{crossings:?}");
}
