//! The same scene and commands give the same bits.

use kerf::{Command, Motion, Scene, Simulation};
use kerf_lanes::Simd;

use crate::support::{FLOOR, Folder, advance};

/// Enough of every shape, tumbling together, to fill wide lanes and keep several threads busy; and a joint.
fn heap(first_x: f32) -> Folder {
    let shapes = [
        "box = { size = [0.8, 0.5, 0.6] }",
        "sphere = { radius = 0.35 }",
        "capsule = { radius = 0.2, height = 0.9 }",
        "cylinder = { radius = 0.35, height = 0.5 }",
        "hull = { points = [[0.5, 0, 0], [-0.4, 0.1, 0.2], [0, 0.4, 0], [0.1, -0.4, 0.1], [0, 0, 0.5], [0, 0.1, -0.4]] }",
    ];
    let layer = |(index, shape): (usize, &&str)| {
        let (shift, height, angle) = (0.13 * index as f32 - 5.0, 0.7 + index as f32, 25 * index + 10);
        format!(
            "[[body]]\nname = \"layer-{index}\"\nshape.{shape}\nposition = [{shift}, {height}, {shift}]\n\
             rotation_deg = [{angle}, 20, 5]\nrepeat = {{ count = [10, 1, 10], spacing = [1.1, 0, 1.1] }}\n"
        )
    };
    let pendulum = format!(
        "[[body]]\nname = \"bob\"\nshape.sphere = {{ radius = 0.5 }}\nposition = [{first_x}, 7, 0]\n\
         [[joint]]\nkind = \"ball\"\nbodies = [\"bob\"]\npoint = [0, 7, 0]\n"
    );
    Folder::with_scene(&[FLOOR, &pendulum, &shapes.iter().enumerate().map(layer).collect::<String>()])
}

#[test]
fn threads_and_simd_levels_change_no_bit() {
    let folder = heap(6.0);
    let end = |threads: usize, simd: Simd| {
        let report = folder.report(&format!("run scene.toml --steps 100 --threads {threads} --simd {simd}"));
        assert_eq!((report["threads"].as_u64(), report["simd"].as_str()), (Some(threads as u64), Some(simd.name())));
        (report["state_hash"].clone(), report["bodies"].clone())
    };
    let (hash, bodies) = end(1, Simd::Scalar);
    for simd in Simd::supported() {
        for threads in [1, 2, 5] {
            let (other_hash, other_bodies) = end(threads, simd);
            assert!(other_hash == hash && other_bodies == bodies, "{threads} threads and {simd} differ");
        }
    }

    let mut simulation = folder.simulation();
    for (step, simd) in (0..100).zip(Simd::supported().into_iter().cycle()) {
        simulation.set_threads(1 + step % 3).unwrap();
        simulation.set_simd(simd.name()).unwrap();
        simulation.step();
    }
    assert_eq!(hash, simulation.state_hash(), "switching on the way, in the library, differs");
}

#[test]
fn a_body_that_starts_a_millimetre_away_changes_the_hash() {
    for steps in [0, 30] {
        let hash = |x: f32| heap(x).report(&format!("run scene.toml --steps {steps}"))["state_hash"].clone();
        assert_ne!(hash(6.0), hash(6.001));
    }
}

#[test]
fn every_built_in_scene_goes_on_from_a_snapshot_as_it_did_before() {
    for name in Scene::built_in_names() {
        let scene = Scene::open(name).unwrap();
        let mut simulation = Simulation::new(&scene).unwrap();
        advance(&mut simulation, 50);
        let (snapshot, hash_then) = (simulation.snapshot(), simulation.state_hash());
        advance(&mut simulation, 15);
        let hash_later = simulation.state_hash();

        // What happens after the snapshot must leave no trace.
        let body = simulation.bodies().into_iter().find(|body| body.motion == Motion::Dynamic);
        if let Some(body) = body {
            simulation.send(Command::Remove { body: body.name }).unwrap();
        }
        simulation.step();

        for mut simulation in [simulation, Simulation::new(&scene).unwrap()] {
            simulation.restore(&snapshot);
            assert_eq!(simulation.state_hash(), hash_then, "{name}");
            advance(&mut simulation, 15);
            let report = simulation.report();
            assert_eq!((&report.state_hash, report.steps, report.step_ms.len()), (&hash_later, 65, 65), "{name}");
        }
    }
}
