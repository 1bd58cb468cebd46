//! The commands, their exit status, and which stream they write to.

use std::process::Stdio;

use crate::support::{CRATE, FLOOR, Folder};

#[test]
fn every_listed_scene_checks_and_runs_in_an_empty_folder() {
    let folder = Folder::new();
    let listing = folder.kerf("scenes", 0).stdout;
    let names: Vec<&str> = listing.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(names, kerf::Scene::built_in_names());
    assert!(names.contains(&"boulders"));
    for (name, line) in names.iter().zip(listing.lines()) {
        assert_ne!(line[name.len()..].trim(), *name, "it has no heading");
        assert_eq!(folder.kerf(&format!("check {name}"), 0).stderr, "", "{name} has warnings");
        assert!(folder.kerf(&format!("run {name} --steps 2"), 0).stdout.contains("steps    2 "));
    }
    assert!(folder.list(".").is_empty());
}

#[test]
fn a_file_wins_over_a_built_in_scene_but_a_folder_does_not() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("boulders")).unwrap();
    assert!(folder.report("run boulders --steps 0")["bodies"].as_array().unwrap().len() > 1);
    folder.write("convex-pile", CRATE);
    assert_eq!(folder.report("run convex-pile --steps 0")["bodies"].as_array().unwrap().len(), 1);
}

#[test]
fn a_mesh_file_is_a_scene() {
    let folder = Folder::new();
    folder.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    let report = folder.report("run wedge.obj --steps 5");
    let bodies = report["bodies"].as_array().unwrap();
    assert_eq!(bodies.iter().filter(|body| body["motion"] == "dynamic").count(), 1);
    assert!(bodies.iter().any(|body| body["motion"] == "static"));
}

#[test]
fn an_unknown_scene_gets_a_suggestion() {
    let folder = Folder::with_scene(&[CRATE]);
    folder.refuses("run bolders --steps 1", 1, "did you mean `boulders`?");
    folder.refuses("pyramid", 1, "did you mean `large-pyramid`?");
    folder.refuses("check scene", 1, "did you mean `scene.toml`?");
    folder.refuses("run zzz.toml --steps 1", 1, "zzz.toml: no such file");
    folder.refuses("run . --steps 1", 1, "folder");
}

#[test]
fn bad_usage_is_status_two_and_bad_input_is_status_one() {
    let folder = Folder::with_scene(&[CRATE]);
    for (arguments, message) in [
        ("run", "SCENE"),
        ("check", "FILE"),
        ("run scene.toml --steps many", "--steps"),
        ("run scene.toml --steps 1 --threads 0", "--threads"),
        ("run scene.toml --steps 1 --threads 1000000", "--threads"),
        ("run scene.toml --steps 1 --simd mmx", "avx2"),
        ("run scene.toml --steps 1 --set world.step_hz", "KEY=VALUE"),
        ("run scene.toml --steps 1 --reprot r.json", "--report"),
        ("scene.toml --size 0x100", "1280x720"),
        ("scene.toml --quality best", "high"),
    ] {
        folder.refuses(arguments, 2, message);
    }
    folder.refuses("run scene.toml --steps 1 --set world.step_hx=90", 1, "step_hz");
    folder.refuses("run scene.toml --steps 1 --set world.step_hz=-1", 1, "step_hz");
    let foreign = if cfg!(target_arch = "aarch64") { "sse" } else { "neon" };
    folder.refuses(&format!("run scene.toml --steps 1 --simd {foreign}"), 1, foreign);
    assert!(folder.kerf("--version", 0).stdout.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn check_reports_on_every_file_in_one_go() {
    let folder = Folder::with_scene(&[FLOOR, CRATE]);
    folder.write("typo.toml", "format = 1\n[[body]]\npositon = [0, 1, 0]\nshape.sphere = { radius = -1 }\n");
    let ended = folder.kerf("check typo.toml missing.toml scene.toml", 1);
    assert_eq!(ended.stdout, "scene.toml: ok, 2 bodies, 0 joints\n");
    for part in ["typo.toml:3:1", "`position`", "typo.toml:4:", "missing.toml", "2 of 3"] {
        assert!(ended.stderr.contains(part), "no {part} in {}", ended.stderr);
    }
}

#[test]
fn bench_prints_a_column_for_each_simd_level() {
    let folder = Folder::new();
    for arguments in ["bench edge-pairs", "bench large-pyramid --steps 2 --threads 1,2"] {
        let table = folder.kerf(arguments, 0).stdout;
        assert!(kerf_lanes::Simd::supported().iter().all(|level| table.contains(level.name())), "{table}");
    }
    folder.refuses("bench pile", 2, "convex-pile");
}

#[test]
fn the_schema_is_json() {
    let schema: serde_json::Value = serde_json::from_str(&Folder::new().kerf("schema", 0).stdout).unwrap();
    assert!(schema["properties"]["world"].is_object());
}

#[test]
#[cfg(any(target_os = "linux", not(feature = "window")))]
fn with_no_display_the_sandbox_says_so_and_runs_headless() {
    let folder = Folder::with_scene(&[FLOOR, CRATE]);
    let ended = folder.kerf("", 0);
    assert!(ended.stderr.contains("no display") && ended.stdout.contains("3.00 s simulated"), "{ended:?}");
    assert_eq!(
        folder.report("scene.toml --steps 7")["state_hash"],
        folder.report("run scene.toml --steps 7")["state_hash"]
    );
    folder.refuses("scene.toml --screenshot out.png", 1, "no display");
    assert!(!folder.path("out.png").exists());
}

#[test]
fn a_closed_pipe_is_no_failure_and_costs_no_output_file() {
    let folder = Folder::with_scene(&[CRATE]);
    let runs = [("scenes", 0), ("schema", 0), ("--help", 0), ("check scene.toml", 0), ("check missing.toml", 1)];
    for (arguments, status) in runs.into_iter().chain([("run scene.toml --steps 1 --report out.json", 0)]) {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let ended = folder.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments}");
    }
    assert!(folder.path("out.json").exists());
}
