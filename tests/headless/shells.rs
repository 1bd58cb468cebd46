//! Shells, from a scene file to a report.

use std::f64::consts::PI;

use glam::{Quat, Vec3};
use kerf::{Scene, Simulation};

use crate::support::{FLOOR, Folder, advance};

#[test]
fn the_jug_fills_the_bowl_and_the_cups_nest() {
    let mut simulation = Simulation::new(&Scene::open("cups").unwrap()).unwrap();
    let start = simulation.bodies();
    let places_in = |simulation: &Simulation, holder: &str, source: &str| -> Vec<Vec3> {
        let holder = simulation.body(holder).unwrap();
        let to_holder = Quat::from_array(holder.rotation).inverse();
        let held = simulation.bodies().into_iter().filter(|body| body.source == source);
        held.map(|body| to_holder * (Vec3::from(body.position) - Vec3::from(holder.position))).collect()
    };
    advance(&mut simulation, 300);
    let beads = places_in(&simulation, "jug", "bead");
    assert!(
        beads.len() == 27 && beads.iter().all(|at| at.y.abs() < 0.08 && at.with_y(0.0).length() < 0.06),
        "{beads:?}"
    );

    advance(&mut simulation, 900);
    let beads = places_in(&simulation, "bowl", "bead");
    assert!(beads.iter().all(|at| at.y < -0.05 && at.length() < 0.14 - 0.012), "{beads:?}");
    assert!(places_in(&simulation, "globe", "die")[0].length() < 0.07 - 0.017);
    // Walls that lean by 17 in 110 are two skins of 0.75 mm apart when one cup is 10 mm above the other.
    let cups = places_in(&simulation, "nested-0", "nested");
    assert!(cups.windows(2).all(|pair| (pair[1] - pair[0]).abs_diff_eq(Vec3::Y * 0.01, 0.003)), "{cups:?}");
    for body in start.iter().filter(|body| body.source.starts_with("tower") || body.source == "carton") {
        let now = simulation.body(&body.name).unwrap();
        assert!(now.asleep && Vec3::from(now.position).distance(body.position.into()) < 0.004, "{now:?}");
    }
    assert!((simulation.body("lid").unwrap().position[1] - 0.123).abs() < 0.001);
    assert!(simulation.body("nested-4").unwrap().asleep);
}

#[test]
fn a_shell_is_reported_with_its_mass_and_no_volume_and_exported_open() {
    let bodies = "[[body]]\nname = 'cup'\nshape.cylinder = { radius = 0.1, height = 0.2 }\n\
                  shell = { mass_per_area = 2.0 }\nopen = ['+y']\nposition = [0, 0.1, 0]\n\
                  [[body]]\nname = 'ball'\nshape.sphere = { radius = 0.05 }\nposition = [0.02, 0.6, 0]\n";
    let folder = Folder::with_scene(&[FLOOR, bodies]);
    let report = folder.report("run scene.toml --steps 180 --export out");
    let [cup, ball] = [1, 2].map(|index| &report["bodies"][index]);
    assert!((cup["mass"].as_f64().unwrap() / (2.0 * 0.05 * PI) - 1.0).abs() < 0.002, "{cup}");
    assert!(cup["volume"] == 0.0 && cup["hulls"] == 0 && cup["motion"] == "dynamic", "{cup}");
    assert!((ball["position"][1].as_f64().unwrap() - 0.052).abs() < 0.001, "{ball}");
    assert_eq!(folder.read("out/cup.obj").lines().filter(|line| line.starts_with("f ")).count(), 3 * 48);
    assert_eq!(
        folder.report("run scene.toml --steps 180 --threads 3 --simd scalar")["state_hash"],
        report["state_hash"]
    );
}
