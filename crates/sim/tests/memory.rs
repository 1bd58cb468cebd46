//! The timeline's account of its memory, against what the allocator has really given out.

mod counting;

use std::path::Path;

use glam::Vec3;
use kerf_geometry::{Convex, Pose, Solid};
use kerf_lanes::Simd;
use kerf_scene::{Disk, Embedded, Explosion};
use kerf_sim::{Command, Simulation, Spawn, Timeline};

/// One test, since the count is of the whole process.
#[test]
fn a_timeline_keeps_no_more_than_it_reckons_and_no_more_than_its_budget() {
    let scenes = [
        ("boulders", 300),
        ("large-pyramid", 20),
        ("dominoes", 300),
        ("wrecking-ball", 240),
        ("statue", 200),
        ("sawmill", 400),
        ("torn-sheet", 120),
        ("cups", 60),
        ("curtain", 40),
        ("dam-break", 40),
        ("plaza", 240),
        ("evacuation", 240),
    ];
    let mut faults = Vec::new();
    for (name, steps) in scenes {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../scenes/{name}.toml"));
        let scene = kerf_scene::load(&Disk, &path, &[]).unwrap();
        let mut simulation = Simulation::new(&scene, 2, Simd::best()).unwrap();
        // The first snapshot is kept whatever the budget.
        let budget = Timeline::new(&simulation, 0).bytes() + (48 << 20);
        let mut timeline = Timeline::new(&simulation, budget);
        let blast = [Command::Explode(Explosion { point: Vec3::Y, radius: 2.0, speed: 5.0, pieces: 60 })];
        for step in 0..steps {
            timeline.step(&mut simulation, if step == steps / 3 { &blast } else { &[] });
            assert!(timeline.bytes() <= budget, "{name}: {} bytes", timeline.bytes());
        }
        // What the present shares with the snapshots is theirs alone once it has gone.
        drop(simulation);
        let (reckoned, before) = (timeline.bytes(), counting::live_bytes());
        drop(timeline);
        let kept = before - counting::live_bytes();
        println!("{name}: {kept} bytes kept, and {reckoned} reckoned");
        faults.extend((kept > reckoned || 5 * kept < reckoned).then_some(name));
    }
    assert_eq!(faults, [""; 0]);
    shapes_that_only_the_log_keeps_are_within_the_budget();
}

fn shapes_that_only_the_log_keeps_are_within_the_budget() {
    const BUDGET: usize = 4 << 20;
    let scene = kerf_scene::load(&Embedded(&[("empty.toml", b"")]), Path::new("empty.toml"), &[]).unwrap();
    let mut simulation = Simulation::new(&scene, 1, Simd::best()).unwrap();
    let (mut timeline, before) = (Timeline::new(&simulation, BUDGET), counting::live_bytes());
    for step in 0..6000 {
        let mut commands: Vec<_> =
            simulation.frame().bodies.iter().map(|body| Command::Remove { body: body.id }).collect();
        commands.extend((step % 12 == 0).then(|| {
            let (solid, material) =
                (Solid::from_convex(Convex::Sphere { radius: 1.0 }).into(), scene.materials[0].clone());
            Command::Spawn(Spawn { name: "ball".into(), solid, material, pose: Pose::IDENTITY, velocity: Vec3::ZERO })
        }));
        timeline.step(&mut simulation, &commands);
    }
    assert!(counting::live_bytes() - before < BUDGET + (1 << 20) && *timeline.span().start() > 0);
}
