//! Scripted saws in a running world.

use kerf::{Body, Motion, Scene, Simulation};
use kerf_lanes::Simd;

use crate::support::{FLOOR, Folder, advance, assert_near};

/// 2 × 0.1 × 0.2 m, held at its left end.
const PLANK: &str = "[[body]]\nname = 'plank'\nshape.box.size = [2, 0.1, 0.2]\nposition = [0, 1, 0]\n\
                     anchor = { min = [-2, 0, -1], max = [-0.9, 2, 1] }\n";

/// An edge along Z, at each time, x and y.
fn saw(kerf: f32, keys: &[[f32; 3]]) -> String {
    let key = |[time, x, y]: &[f32; 3]| format!("{{ time = {time}, heel = [{x}, {y}, -1], tip = [{x}, {y}, 1] }}");
    format!("[[saw]]\nkerf = {kerf}\nstroke = [{}]\n", keys.iter().map(key).collect::<Vec<_>>().join(", "))
}

fn dynamic(simulation: &Simulation) -> Vec<Body> {
    simulation.bodies().into_iter().filter(|body| body.motion == Motion::Dynamic).collect()
}

fn volume(simulation: &Simulation) -> f64 {
    dynamic(simulation).iter().map(|body| f64::from(body.volume)).sum::<f64>() + simulation.report().dust_volume
}

#[test]
fn a_plank_parts_in_the_step_that_the_blade_leaves_it_and_its_free_end_falls() {
    // A centimetre a step, from 1.105 m.
    let mut simulation =
        Folder::with_scene(&[FLOOR, PLANK, &saw(0.004, &[[0.0, 0.5, 1.105], [0.5, 0.5, 0.805]])]).simulation();
    for step in 1..=16 {
        assert_eq!(dynamic(&simulation).len(), 1, "before step {step}");
        simulation.step();
        let depth = (0.01 * f64::from(step) - 0.055).clamp(0.0, 0.1);
        assert!((simulation.report().dust_volume - depth * 0.2 * 0.004).abs() < 3e-8, "step {step}");
    }
    advance(&mut simulation, 120);
    let [held, fallen] = ["plank", "plank-piece"].map(|name| simulation.body(name).unwrap());
    assert!(held.anchored && fallen.asleep && fallen.source == "plank");
    assert_near([held.volume, fallen.volume], [1.498 * 0.02, 0.498 * 0.02], 1e-7);
    assert_near([held.center_of_mass[1], fallen.center_of_mass[1]], [1.0, 0.05], 1e-3);
}

#[test]
fn a_card_drops_into_a_slot_and_a_thicker_one_does_not() {
    for (thickness, foot) in [(0.006, 0.98), (0.016, 1.05)] {
        let card =
            format!("[[body]]\nname = 'card'\nshape.box.size = [{thickness}, 0.1, 0.1]\nposition = [0, 1.3, 0]\n");
        let mut simulation =
            Folder::with_scene(&[PLANK, &saw(0.01, &[[0.0, 0.0, 1.1], [0.1, 0.0, 0.98]]), &card]).simulation();
        advance(&mut simulation, 60);
        assert_near([simulation.body("card").unwrap().position[1] - 0.05], [foot], 2e-3);
    }
}

#[test]
fn a_loose_block_under_a_load_stays_put_while_it_is_sawn() {
    let blocks = "[[body]]\nname = 'block'\nshape.box.size = [1, 0.2, 0.4]\nposition = [0, 0.1, 0]\n\
                  [[body]]\nname = 'load'\nshape.box.size = [0.3, 0.3, 0.3]\nposition = [-0.3, 0.35, 0]\n";
    for kerf in [0.003, 0.0] {
        let mut simulation =
            Folder::with_scene(&[FLOOR, blocks, &saw(kerf, &[[0.5, 0.2, 0.3], [2.0, 0.2, -0.1]])]).simulation();
        advance(&mut simulation, 180);
        let [long, short, load] = ["block", "block-piece", "load"].map(|name| simulation.body(name).unwrap());
        assert_near([long.volume, short.volume], [0.7, 0.3].map(|length| 0.08 * (length - 0.5 * kerf)), 8e-6);
        assert_near(load.position, [-0.3, 0.35, 0.0], 1e-3);
        assert!(dynamic(&simulation).len() == 3 && long.hulls == 1 && load.asleep, "{long:?}");
    }
}

#[test]
fn a_blade_that_stands_still_cuts_what_falls_or_tumbles_through_it() {
    for spin in [0, 200] {
        let body = format!(
            "[[body]]\nname = 'a'\nshape.box.size = [0.6, 0.3, 0.3]\nposition = [0, 0.5, 0]\nangular_velocity_deg = [{spin}, {}, 0]\n",
            spin / 3
        );
        let mut simulation =
            Folder::with_scene(&[&body, &saw(0.005, &[[0.0, 0.1, 0.0], [9.0, 0.1, 0.0]])]).simulation();
        advance(&mut simulation, 40);
        let pieces = dynamic(&simulation);
        assert!(pieces.len() == 2 && (volume(&simulation) - 0.054).abs() < 1e-7, "{pieces:?}");
        assert!(pieces.iter().all(|piece| (piece.velocity[1] + 9.81 * 40.0 / 60.0).abs() < 0.5), "{pieces:?}");
        assert_eq!(simulation.report().warnings, [""; 0]);
    }
}

#[test]
fn a_saw_spares_what_is_static_and_exists_only_between_its_keys() {
    let late = saw(0.01, &[[1.0, 0.0, 1.0], [1.5, 0.0, -2.0]]);
    let mut simulation = Folder::with_scene(&[FLOOR, PLANK, &late]).simulation();
    advance(&mut simulation, 60);
    assert_eq!(simulation.report().dust_volume, 0.0);
    advance(&mut simulation, 60);
    assert!(simulation.bodies().len() == 2 && (simulation.report().dust_volume - 0.05 * 0.2 * 0.01).abs() < 1e-8);
}

#[test]
fn a_hinged_bar_keeps_its_hinge_as_it_is_sawn_and_its_pieces_can_be_broken() {
    let bar = "[[body]]\nname = 'bar'\nshape.box.size = [0.1, 1, 0.1]\nposition = [0, 1.5, 0]\n\
               [[joint]]\nkind = 'hinge'\nbodies = ['bar']\npoint = [0, 2, 0]\naxis = [0, 0, 1]\n\
               [[fracture]]\ntime = 2\nbody = 'bar'\npoint = [0, 0, 0]\npieces = 10\n";
    let folder = Folder::with_scene(&[FLOOR, bar, &saw(0.002, &[[0.0, -0.1, 1.3], [1.0, 0.1, 1.3]])]);
    let mut simulation = folder.simulation();
    advance(&mut simulation, 180);
    assert_near(simulation.body("bar").unwrap().center_of_mass, [0.0, 1.65, 0.0], 2e-3);
    assert!(dynamic(&simulation).len() > 5 && (volume(&simulation) - 0.01).abs() < 1e-7);
    for (threads, simd) in [1, 5].into_iter().cycle().zip(Simd::supported()) {
        let report = folder.report(&format!("run scene.toml --steps 180 --threads {threads} --simd {simd}"));
        assert_eq!(report["state_hash"], simulation.state_hash());
    }
}

#[test]
fn the_sawmill_makes_its_cuts() {
    let mut simulation = Simulation::new(&Scene::open("sawmill").unwrap()).unwrap();
    let whole = volume(&simulation);
    advance(&mut simulation, 8 * 120);
    let count = |source: &str| dynamic(&simulation).iter().filter(|body| body.source == source).count();
    assert!(
        count("log") == 3 && count("plank") == 2 && count("statue") >= 2,
        "{:?}",
        ["log", "plank", "statue"].map(count)
    );
    assert!((volume(&simulation) / whole - 1.0).abs() < 1e-6 && simulation.report().warnings.is_empty());
}
