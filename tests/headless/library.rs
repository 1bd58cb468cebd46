//! Commands and queries through the public library.

use kerf::{Command, Scene, Shape, Simulation, Spawn};

use crate::support::{CRATE, FLOOR, Folder, advance, assert_near};

const UPRIGHT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn weightless_crate() -> Simulation {
    let folder = Folder::with_scene(&[FLOOR, CRATE]);
    Simulation::new(&Scene::open_with(folder.path("scene.toml"), &["world.gravity=[0,0,0]"]).unwrap()).unwrap()
}

fn strike(body: &str, impulse: [f32; 3], point: Option<[f32; 3]>) -> Command {
    Command::Impulse { body: body.into(), impulse, point }
}

#[test]
fn an_impulse_gives_the_momentum_and_spin_that_it_should() {
    let mut simulation = weightless_crate();
    simulation.send(strike("crate", [500.0, 0.0, 0.0], Some([0.0, 10.5, 0.0]))).unwrap();
    simulation.step();
    let body = simulation.body("crate").unwrap();
    assert_near(body.velocity, [0.5, 0.0, 0.0], 1e-4);
    // The moment about Z is 1000 × (1² + 2²) / 12.
    assert_near(body.angular_velocity, [0.0, 0.0, -0.6], 1e-3);
}

#[test]
fn a_held_body_follows_the_hand_and_falls_when_let_go() {
    let mut simulation = Folder::with_scene(&[FLOOR, CRATE]).simulation();
    simulation.send(Command::Grab { body: "crate".into(), point: [0.0, 10.0, 0.0] }).unwrap();
    simulation.send(Command::Drag { target: [2.0, 11.0, 0.0] }).unwrap();
    advance(&mut simulation, 120);
    assert_near(simulation.body("crate").unwrap().position, [2.0, 11.0, 0.0], 0.1);
    simulation.send(Command::Release).unwrap();
    advance(&mut simulation, 30);
    assert_near(simulation.body("crate").unwrap().velocity, [0.0, -0.5 * 9.81, 0.0], 0.1);
}

#[test]
fn bodies_are_spawned_and_removed_by_name() {
    let mut simulation = weightless_crate();
    let mut spawn = Spawn::new("crate", Shape::Box { size: [1.0; 3] }, [5.0, 5.0, 0.0]);
    spawn.material = Some("light".into());
    spawn.velocity = [0.0, 0.0, 6.0];
    simulation.send(Command::Spawn(spawn)).unwrap();
    advance(&mut simulation, 10);
    simulation.send(Command::Remove { body: "crate".into() }).unwrap();
    advance(&mut simulation, 20);

    assert_eq!(simulation.body("crate"), None);
    let spawned = simulation.bodies().into_iter().find(|body| body.source == "crate").unwrap();
    assert_eq!(spawned.mass, 500.0);
    assert_near(spawned.position, [5.0, 5.0, 6.0 * simulation.time() as f32], 1e-3);
}

#[test]
fn rays_and_overlaps_name_what_they_meet() {
    let simulation = weightless_crate();
    let hit = simulation.cast_ray([0.1, 20.0, 0.0], [0.0, -3.0, 0.0], f32::INFINITY).unwrap().unwrap();
    assert_eq!(hit.body, "crate");
    assert_near([hit.distance], [9.0], 1e-4);
    assert_near(hit.point, [0.1, 11.0, 0.0], 1e-4);
    assert_near(hit.normal, [0.0, 1.0, 0.0], 1e-5);
    assert_eq!(simulation.cast_ray([0.1, 20.0, 0.0], [0.0, -3.0, 0.0], 8.9).unwrap(), None);
    assert_eq!(simulation.cast_ray([2.0, 20.0, 0.0], [0.0, -1.0, 0.0], 50.0).unwrap().unwrap().body, "floor");

    let pole = Shape::Capsule { radius: 0.1, height: 10.0 };
    assert_eq!(simulation.overlapping(&pole, [0.0, 4.5, 0.0], UPRIGHT).unwrap(), ["floor", "crate"]);
    assert_eq!(simulation.overlapping(&pole, [0.7, 4.5, 0.0], UPRIGHT).unwrap(), ["floor"]);
    assert!(simulation.overlapping(&pole, [0.0, 4.5, 0.0], [0.0, 0.0, 1.0, 1.0]).unwrap().is_empty());
}

#[test]
fn bad_arguments_are_errors_that_change_nothing() {
    let (mut simulation, mut untouched) = (weightless_crate(), weightless_crate());
    let spawn = |shape: Shape| Spawn::new("new", shape, [0.0; 3]);
    let mut misspelt = spawn(Shape::Sphere { radius: 1.0 });
    misspelt.material = Some("steal".into());
    for (command, message) in [
        (strike("crat", [1.0; 3], None), "did you mean `crate`?"),
        (strike("floor", [1.0; 3], None), "static"),
        (strike("crate", [f32::NAN; 3], None), "finite"),
        (Command::Drag { target: [f32::INFINITY; 3] }, "finite"),
        (Command::Spawn(misspelt), "did you mean `steel`?"),
        (Command::Spawn(spawn(Shape::Sphere { radius: -1.0 })), "more than zero"),
        (Command::Spawn(spawn(Shape::Box { size: [1e30; 3] })), "too large"),
        (Command::Spawn(spawn(Shape::Capsule { radius: 1.0, height: 1.0 })), "caps"),
        (Command::Spawn(spawn(Shape::Hull { points: vec![[1.0; 3]; 5] })), "one line"),
    ] {
        let error = simulation.send(command).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(simulation.set_threads(0).is_err() && simulation.set_simd("mmx").is_err());
    assert!(simulation.cast_ray([0.0; 3], [0.0; 3], 1.0).is_err());
    assert!(simulation.cast_ray([0.0; 3], [1.0; 3], f32::NAN).is_err());
    assert!(simulation.overlapping(&Shape::Sphere { radius: 1.0 }, [0.0; 3], [0.0; 4]).is_err());
    simulation.step();
    untouched.step();
    assert_eq!(simulation.state_hash(), untouched.state_hash());
}

#[test]
fn the_report_stays_valid_json_when_a_body_overflows() {
    let folder = Folder::with_scene(&[FLOOR, CRATE]);
    let mut simulation = folder.simulation();
    simulation.send(Command::Spawn(Spawn::new("speck", Shape::Sphere { radius: 0.001 }, [5.0; 3]))).unwrap();
    simulation.step();
    simulation.send(strike("speck", [f32::MAX; 3], Some([9.0, 0.0, 0.0]))).unwrap();
    advance(&mut simulation, 5);
    simulation.report().save(folder.path("report.json")).unwrap();

    let report: serde_json::Value = serde_json::from_str(&folder.read("report.json")).unwrap();
    assert!(report["warnings"].to_string().contains("speck"));
    assert!(simulation.body("speck").unwrap().set_aside);
    assert_near(simulation.body("crate").unwrap().velocity, [0.0, -0.981, 0.0], 1e-3);
}
