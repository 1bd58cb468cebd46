//! `--record` and `kerf replay`.

use std::fs;

use crate::support::{CRATE, FLOOR, Folder};

fn steps_in(stdout: &str) -> u64 {
    stdout.lines().find_map(|line| line.strip_prefix("steps")?.split_whitespace().next()?.parse().ok()).unwrap()
}

#[test]
fn a_recording_of_each_system_verifies_with_other_threads_and_lanes() {
    let folder = Folder::new();
    for run in [
        "dominoes --steps 60",
        "glass-pane --steps 60",
        "sawmill --steps 90",
        "torn-sheet --steps 40",
        "dam-break --steps 10 --set fluid.cell=0.05",
        "plaza --steps 30",
    ] {
        let report = folder.report(&format!("run {run} --record a.kerf --threads 2"));
        let (hash, verified) = (
            report["state_hash"].as_str().unwrap(),
            folder.kerf("replay a.kerf --verify --threads 1 --simd scalar", 0),
        );
        assert!(
            verified.stdout.contains(&format!("verified, {} steps", report["steps"])) && verified.stdout.contains(hash),
            "{verified:?}"
        );
        let played = folder.kerf("replay a.kerf", 0);
        assert!(
            played.stderr.contains("no display")
                && played.stdout.contains(hash)
                && report["steps"] == steps_in(&played.stdout),
            "{played:?}"
        );
    }
}

#[test]
fn a_recording_needs_none_of_the_files_that_it_was_made_from() {
    let (made, elsewhere) = (Folder::new(), Folder::new());
    fs::create_dir(made.path("pièces 1")).unwrap();
    made.write("scene.toml", "include = ['pièces 1\\a.toml', './pièces 1/../pièces 1/a.toml']");
    made.write("pièces 1/a.toml", &format!("{FLOOR}[[body]]\nshape.mesh.file = 'm.obj'\nposition = [0, 1, 0]"));
    made.write(
        "pièces 1/m.obj",
        "mtllib m.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    );
    made.write("pièces 1/m.mtl", "newmtl red\nKd 1 0 0\n");
    made.kerf("run scene.toml --steps 40 --set world.step_hz=50 --record a.kerf --export live", 0);
    fs::copy(made.path("a.kerf"), elsewhere.path("b.kerf")).unwrap();
    let exported = made.read("live/body.obj");
    drop(made);

    assert_eq!(elsewhere.kerf("replay b.kerf --verify", 0).stderr, "");
    elsewhere.kerf("replay b.kerf --export seen", 0);
    assert_eq!(elsewhere.read("seen/body.obj"), exported);
    assert_eq!(steps_in(&elsewhere.kerf("replay b.kerf --steps 7", 0).stdout), 7);
    elsewhere.refuses("replay b.kerf --steps 41", 1, "only 40 steps");
    elsewhere.refuses("replay b.kerf --bake b.kerf", 1, "will not write b.kerf");
    elsewhere.refuses("run b.kerf --steps 1", 1, "kerf replay b.kerf");
    elsewhere.refuses("replay seen/body.obj", 1, "seen/body.obj: it is not a recording");
    elsewhere.refuses("replay seen", 1, "it is not a file");
}

#[test]
fn a_step_that_differs_is_named_and_damage_is_placed() {
    use kerf_record::{Moment, Origin, Recorder};
    let folder = Folder::with_scene(&[FLOOR, CRATE]);
    let (gatherer, path) = (kerf_scene::Gatherer::new(&kerf_scene::Disk, &[]), folder.path("scene.toml"));
    let scene = kerf_scene::load(&gatherer, &path, &[]).unwrap();
    let mut origin = Some(Origin { path, overrides: Vec::new(), bundle: gatherer.finish().0.into() });
    let (mut simulation, mut recorder) =
        (kerf_sim::Simulation::new(&scene, 1, kerf_lanes::Simd::Scalar).unwrap(), Recorder::new(Vec::new()).unwrap());
    for step in 0..30 {
        recorder.record(&Moment::of(&simulation, origin.take())).unwrap();
        // As another solver might: a push that the recording knows nothing of.
        let body = simulation.frame().bodies[1].id;
        simulation.send(kerf_sim::Command::Impulse {
            body,
            impulse: glam::Vec3::X * f32::from(step == 16),
            point: None,
        });
        simulation.step();
    }
    let mut bytes = recorder.finish().unwrap();
    fs::write(folder.path("a.kerf"), &bytes).unwrap();
    folder.refuses("replay a.kerf --verify", 1, "a.kerf: step 17 is the first that differs");
    assert_eq!(steps_in(&folder.kerf("replay a.kerf", 0).stdout), 29);

    let place = bytes.len() - 60;
    bytes[place] ^= 4;
    fs::write(folder.path("a.kerf"), &bytes).unwrap();
    folder.refuses("replay a.kerf", 1, "a.kerf: the recording is damaged in the part at byte");
}

/// The sequence's files show how far the run had got.
#[cfg(unix)]
#[test]
fn after_a_kill_it_plays_to_within_a_second_of_the_end() {
    let folder = Folder::with_scene(&[
        FLOOR,
        CRATE,
        "[[cloth]]\nshape.sheet = { size = [1, 1], cells = [2, 2] }\nposition = [5, 1, 0]",
    ]);
    let mut run = folder.command("run scene.toml --steps 9999 --record a.kerf --sequence s").spawn().unwrap();
    while !folder.path("s/cloth_0200.obj").exists() {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();
    let (reached, played) = (folder.list("s").len() as u64, folder.kerf("replay a.kerf", 0));
    assert!(played.stderr.contains("cut short") && steps_in(&played.stdout) + 10 > reached, "{reached}: {played:?}");
    folder.kerf("replay a.kerf --verify", 0);
}

#[cfg(unix)]
#[test]
fn a_full_disk_ends_the_run_with_a_message_and_it_plays_to_within_a_second_of_that() {
    let folder = Folder::with_scene(&[FLOOR, CRATE]);
    let limited = format!(
        "trap '' XFSZ; ulimit -f 100; exec '{}' run scene.toml --steps 9999 --record a.kerf",
        env!("CARGO_BIN_EXE_kerf")
    );
    let output =
        std::process::Command::new("sh").args(["-c", &limited]).current_dir(folder.path(".")).output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot write a.kerf"),
        "{output:?}"
    );
    let (reached, played) =
        (steps_in(&String::from_utf8_lossy(&output.stdout)), steps_in(&folder.kerf("replay a.kerf", 0).stdout));
    assert!(played > 60 && played + 10 > reached, "{played} of {reached}");
    folder.kerf("replay a.kerf --verify", 0);
}
