//! Animations, pieces and tables for other programs. Blender is the independent reader.

use std::process::Command;

use glam::DVec3;
use serde_json::Value;

use crate::support::{FLOOR, Folder, vector};

/// The wall's foot stays, and so keeps its name with a new shape. The beam is sawn from 0.1 s to 1.2 s.
const COLLAPSE: &str = r#"
[[body]]
name = "wall"
material = "brick"
shape.box.size = [3, 2, 0.2]
position = [0, 1, 0]
anchor = { min = [-2, -0.1, -1], max = [2, 0.1, 1] }

[[body]]
name = "../beam"
material = "pine"
shape.box.size = [2, 0.3, 0.3]
position = [0, 1, 3]
anchor = { min = [-1.1, 0, 2], max = [-0.9, 2, 4] }

[[fracture]]
time = 0.25
body = "wall"
point = [0.3, 1.4, -0.1]
pieces = 30
impulse = 1500

[[saw]]
kerf = 0.05
stroke = [{ time = 0, heel = [0, 1.18, 2], tip = [0, 1.18, 4] }, { time = 1.3, heel = [0, 0.82, 2], tip = [0, 0.82, 4] }]
"#;

/// For each frame, the meshes that show. `None` off Linux, where `scripts/test` installs no Blender.
fn in_blender(folder: &Folder, file: &str, rate: u64, frames: &[u64]) -> Option<Vec<Vec<Value>>> {
    let mut blender = Command::new("blender");
    blender.args(["--background", "--factory-startup", "--python-exit-code", "1", "--python"]);
    blender.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/headless/read_bake.py")).arg("--").arg(folder.path(file));
    // Blender takes its Python from the path, and a virtual environment's has no NumPy.
    let output =
        blender.arg(rate.to_string()).args(frames.iter().map(u64::to_string)).env("PATH", "/usr/bin:/bin").output();
    let output = if cfg!(target_os = "linux") {
        output.expect("Blender should be installed: scripts/test does that")
    } else {
        output.ok()?
    };
    let text = String::from_utf8_lossy(&output.stdout);
    let found = text.lines().find_map(|line| line.strip_prefix("found "));
    Some(
        serde_json::from_str(found.unwrap_or_else(|| panic!("{text}\n{}", String::from_utf8_lossy(&output.stderr))))
            .unwrap(),
    )
}

#[track_caller]
fn assert_shows(shown: &[Value], report: &Value, volume_tolerance: f64) {
    let bodies = report["bodies"].as_array().unwrap();
    assert_eq!(shown.len(), bodies.len(), "at step {}", report["steps"]);
    for body in bodies {
        let object = shown
            .iter()
            .find(|object| object["name"] == body["name"])
            .unwrap_or_else(|| panic!("{} is not shown", body["name"]));
        let apart = |key: &str| vector(&object[key]).distance(vector(&body[key]));
        let ratio = object["volume"].as_f64().unwrap() / body["volume"].as_f64().unwrap();
        assert!(
            apart("position") < 1e-4 && apart("center_of_mass") < 1e-3 && (ratio - 1.0).abs() < volume_tolerance,
            "{object} for {body}"
        );
    }
}

#[test]
fn blender_shows_a_baked_collapse_with_its_pieces_where_the_report_says() {
    let folder = Folder::with_scene(&[FLOOR, COLLAPSE]);
    folder.kerf("run scene.toml --steps 120 --bake wall.glb --record wall.kerf", 0);
    let steps = [0, 15, 16, 45, 120];
    let reports = steps.map(|steps| folder.report(&format!("run scene.toml --steps {steps}")));
    let counts = reports.each_ref().map(|report| report["bodies"].as_array().unwrap().len());
    assert!(counts[1] == 3 && counts[2] > 15 && counts[4] > counts[3], "{counts:?}");
    let Some(frames) = in_blender(&folder, "wall.glb", 60, &steps) else { return };
    frames.iter().zip(&reports).for_each(|(shown, report)| assert_shows(shown, report, 1e-3));

    // At Blender's own 24 frames a second, and from the recording.
    folder.kerf("replay wall.kerf --bake again.glb", 0);
    let frames = in_blender(&folder, "again.glb", 24, &[6, 18, 48]).unwrap();
    frames.iter().zip([1, 3, 4]).for_each(|(shown, report)| assert_shows(shown, &reports[report], 1e-3));
}

#[test]
fn a_piece_reads_back_closed_and_with_its_volume_in_either_format() {
    let folder = Folder::with_scene(&[FLOOR, COLLAPSE]);
    let report = folder.report(
        "run scene.toml --steps 100 --piece wall-piece-2 a.STL --piece wall-piece-2 b.glb --piece _._beam c.stl",
    );
    for (file, name) in [("a.STL", "wall-piece-2"), ("b.glb", "wall-piece-2"), ("c.stl", "_._beam")] {
        let facts: Value = serde_json::from_str(&folder.kerf(&format!("inspect {file} --json"), 0).stdout).unwrap();
        let body = report["bodies"].as_array().unwrap().iter().find(|body| body["name"] == name).unwrap();
        let ratio = facts["volume"].as_f64().unwrap() / body["volume"].as_f64().unwrap();
        assert!(
            facts["closed"] == true && facts["repairs"] == serde_json::json!([]) && (ratio - 1.0).abs() < 1e-4,
            "{facts}"
        );
    }
    folder.refuses(
        "run scene.toml --steps 999999 --piece wall a.obj",
        1,
        "a.obj: a piece's file must end in .stl or .glb",
    );
    assert!(folder.kerf("run scene.toml --steps 1 --piece wal d.stl", 1).stderr.contains("did you mean `wall`?"));
}

#[test]
fn outputs_that_clash_or_have_nothing_to_hold_are_refused_before_the_run() {
    let folder = Folder::with_scene(&[FLOOR, COLLAPSE]);
    for (flags, message) in [
        ("--bake out --metrics ./out", "twice"),
        ("--record out --report out", "twice"),
        ("--record scene.toml", "the scene is read from it"),
        ("--save scene.toml", "the scene is read from it"),
        ("--bake missing/out.glb", "cannot write missing/out.glb"),
        ("--metrics out.csv --paths paths.csv", "no `[[crowd]]`"),
    ] {
        folder.refuses(&format!("run scene.toml --steps 999999 {flags}"), 1, message);
    }
    assert_eq!(folder.list("."), ["scene.toml"]);
}

fn table(folder: &Folder, name: &str) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_tables_agree_with_the_report_and_keep_names_as_text() {
    const NAMED: &str = r#"
probe = [{ name = "=SUM(A1)" }, { name = 'a,"b";@c', max = [1, 0.2, 1] }]
crowd = [{ name = "=SUM(A1)", count = 3, start = { min = [-3, 0, 2], max = [0, 0, 4] } }]
fluid = { min = [0, 0, 0], max = [1, 1, 1], cell = 0.125, source = [{ shape.sphere.radius = 0.2, position = [0.5, 0.6, 0.5] }] }
cloth = [{ name = "../water", shape.sheet = { size = [1, 1], cells = [3, 3] }, position = [5, 1, 0] }, { name = "water", shape.sheet = { size = [1, 1], cells = [2, 2] }, position = [8, 1, 0] }]
"#;
    let folder = Folder::with_scene(&[NAMED, FLOOR]);
    let report = folder.report("run scene.toml --steps 20 --metrics m.csv --paths p.csv --paths-every 10 --sequence s --sequence-every 20 --export e");
    let (metrics, number) = (table(&folder, "m.csv"), |text: &String| text.parse::<f64>().unwrap());
    for (column, values) in [
        ("step_ms", &report["step_ms"]),
        ("solve_ms", &report["phase_ms"]["Solve"]),
        ("fluid_volume", &report["fluid"]["volume"]),
        ("probe:=SUM(A1)", &report["probes"]["=SUM(A1)"]),
        ("probe:a,\"b\";'@c", &report["probes"]["a,\"b\";@c"]),
    ] {
        let pairs = metrics.iter().map(|row| number(&row[column])).zip(values.as_array().unwrap());
        assert_eq!(
            pairs.filter(|(found, value)| (found - value.as_f64().unwrap()).abs() < 1e-12).count(),
            20,
            "{column}"
        );
    }

    let paths = table(&folder, "p.csv");
    assert_eq!(
        paths.iter().map(|row| number(&row["step"])).collect::<Vec<_>>(),
        [0.0, 10.0, 20.0].map(|step| [step; 3]).concat()
    );
    for (row, position) in paths[6..].iter().zip(report["crowds"][0]["positions"].as_array().unwrap()) {
        assert_eq!(
            (row["crowd"].as_str(), DVec3::from(["x", "y", "z"].map(|axis| number(&row[axis])))),
            ("'=SUM(A1)", vector(position))
        );
    }

    let stems = ["_._water", "spray", "water-2", "water"];
    assert_eq!(folder.list("s"), stems.map(|stem| [0, 1].map(|number| format!("{stem}_000{number}.obj"))).concat());
    let vertices = |name: &str| {
        folder.read(name).lines().filter(|line| line.starts_with("v ")).map(str::to_owned).collect::<Vec<_>>()
    };
    assert!(
        vertices("s/water-2_0001.obj") == vertices("e/water.obj")
            && vertices("s/water-2_0000.obj") != vertices("e/water.obj")
    );
}

#[test]
fn an_output_never_lands_on_another_or_on_a_mesh_that_a_piece_is_named_like() {
    let rock = "[[body]]\nname = 'rock'\nshape.mesh.file = 'rock-piece.obj'\n[[fracture]]\nbody = 'rock'\npieces = 8";
    let (folder, mesh) =
        (Folder::with_scene(&[rock]), "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    folder.write("rock-piece.obj", mesh);
    assert!(folder.kerf("run scene.toml --steps 3 --export .", 1).stderr.contains("the scene is read from it"));
    assert_eq!(folder.read("rock-piece.obj"), mesh);
    std::fs::create_dir(folder.path("in")).unwrap();
    folder.refuses("run scene.toml --steps 3 --record all --report in/../all", 1, "twice");
}
