//! What `--report` and `--export` write.

use std::collections::BTreeSet;

use glam::DVec3;
use serde_json::{Value, json};

use crate::support::{CRATE, FLOOR, Folder, assert_near};

/// More steps than could ever finish, for what must be refused before the run.
const ENDLESS: &str = "--steps 1000000000000";

const SHAPES: &str = r#"
[[body]]
name = "ball"
shape.sphere = { radius = 0.5 }
position = [3, 5, 0]
repeat = { count = [2, 1, 1], spacing = [2, 0, 0] }

[[body]]
name = "pill"
shape.capsule = { radius = 0.2, height = 1 }
position = [-3, 5, 0]
rotation_deg = [10, 20, 30]

[[body]]
name = "drum"
shape.cylinder = { radius = 0.4, height = 1 }
position = [0, 5, 3]

[[body]]
name = "wedge"
shape.hull = { points = [[1, 0, 0], [2, 0, 0], [1, 1, 0], [1, 0, 1]] }
position = [0, 5, -3]
rotation_deg = [0, 90, 0]
"#;

fn vector(value: &Value) -> [f32; 3] {
    serde_json::from_value(value.clone()).unwrap()
}

fn bodies(report: &Value) -> &[Value] {
    report["bodies"].as_array().unwrap()
}

/// The volume and centroid of an OBJ file, each of whose edges must be run once each way.
fn measure_closed(text: &str) -> (f64, DVec3) {
    let (mut positions, mut edges, mut volume, mut moment) = (Vec::new(), BTreeSet::new(), 0.0, DVec3::ZERO);
    for line in text.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["v", x, y, z] => positions.push(DVec3::from([x, y, z].map(|number| number.parse().unwrap()))),
            ["f", a, b, c] => {
                let [a, b, c] = [a, b, c].map(|index| index.parse::<usize>().unwrap() - 1);
                assert!([(a, b), (b, c), (c, a)].into_iter().all(|edge| edges.insert(edge)));
                let share = positions[a].dot(positions[b].cross(positions[c])) / 6.0;
                volume += share;
                moment += share * (positions[a] + positions[b] + positions[c]) / 4.0;
            }
            ref words => assert!(words.first().is_none_or(|word| ["#", "o"].contains(word)), "{line}"),
        }
    }
    assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
    (volume, moment / volume)
}

#[test]
fn the_report_has_every_promised_field() {
    let folder = Folder::with_scene(&[FLOOR, CRATE]);
    let flags = "--steps 45 --threads 3 --simd scalar --set world.step_hz=90 --set world.gravity=[0,-4,0]";
    let report = folder.report(&format!("run scene.toml {flags}"));
    let expected = json!({
        "steps": 45, "threads": 3, "simd": "scalar", "dust_volume": 0.0, "probes": {}, "crowds": [], "warnings": [],
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&report[field], value, "{field}");
    }
    assert!((report["time"].as_f64().unwrap() - 0.5).abs() < 1e-9);
    assert!(report["state_hash"].is_string());
    let phases = report["phase_ms"].as_object().unwrap();
    assert!(phases.len() >= 4);
    for times in phases.values().chain([&report["step_ms"]]) {
        assert_eq!(serde_json::from_value::<Vec<f64>>(times.clone()).unwrap().len(), 45);
    }

    let [floor, falling] = bodies(&report) else { panic!("there are two bodies") };
    assert_eq!(
        (&floor["name"], &floor["motion"], &floor["volume"]),
        (&json!("floor"), &json!("static"), &json!(1600.0))
    );
    let expected = json!({
        "name": "crate", "source": "crate", "motion": "dynamic", "mass": 1000.0, "volume": 2.0, "hulls": 1,
        "asleep": false, "set_aside": false, "rotation": [0.0, 0.0, 0.0, 1.0], "angular_velocity": [0.0, 0.0, 0.0],
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&falling[field], value, "{field}");
    }
    assert_near(vector(&falling["velocity"]), [0.0, -2.0, 0.0], 1e-3);
    assert_near(vector(&falling["position"]), [0.0, 9.5, 0.0], 0.01);
    assert_eq!(falling["position"], falling["center_of_mass"]);
}

#[test]
fn exported_bodies_are_closed_and_are_where_the_report_says() {
    let folder = Folder::with_scene(&[FLOOR, CRATE, SHAPES]);
    let report = folder.report("run scene.toml --steps 90 --export deep/out");
    assert_eq!((bodies(&report).len(), folder.list("deep/out").len()), (7, 7));
    assert_eq!(bodies(&report).iter().filter(|body| body["source"] == "ball").count(), 2);
    for body in bodies(&report) {
        let (volume, center) =
            measure_closed(&folder.read(&format!("deep/out/{}.obj", body["name"].as_str().unwrap())));
        assert!((volume / body["volume"].as_f64().unwrap() - 1.0).abs() < 0.01, "{body}");
        assert_near(center.as_vec3().into(), vector(&body["center_of_mass"]), 1e-4);
    }
}

#[test]
fn awkward_names_stay_names() {
    let long = "é".repeat(300);
    let names =
        ["../up", "/root", "a/b", "a\\b", "..", "CON", "twin", "TWIN", "two\nf 1 1 1", "\"\u{1b}[2J", "木", &long];
    let body = |(index, name): (usize, &&str)| {
        format!(
            "[[body]]\nname = {}\nshape.box = {{ size = [1, 1, 1] }}\nposition = [{}, 0, 0]\n",
            json!(name),
            2 * index
        )
    };
    let folder =
        Folder::with_scene(&["name = \"\\u001b[2J\"\n", &names.iter().enumerate().map(body).collect::<String>()]);
    let ended = folder.kerf("run scene.toml --steps 1 --export out --report out/report.json", 0);
    assert!(!(ended.stdout + &ended.stderr).contains('\u{1b}'));
    assert_eq!(folder.list("."), ["out", "scene.toml"]);

    let files: BTreeSet<String> = folder.list("out").iter().map(|file| file.to_lowercase()).collect();
    assert_eq!(files.len(), names.len() + 1);
    let report = serde_json::from_str(&folder.read("out/report.json")).unwrap();
    for (body, name) in bodies(&report).iter().zip(names) {
        assert_eq!(body["source"], name);
        let (volume, _) = measure_closed(&folder.read(&format!("out/{}.obj", body["name"].as_str().unwrap())));
        assert!((volume - 1.0).abs() < 1e-4);
    }
}

#[test]
fn outputs_that_cannot_be_written_are_refused_before_the_run() {
    let folder = Folder::with_scene(&[CRATE]);
    std::fs::create_dir_all(folder.path("taken/crate.obj")).unwrap();
    for (flag, path) in [
        ("--report", "missing/report.json"),
        ("--report", "missing/"),
        ("--report", "taken"),
        ("--export", "scene.toml"),
        ("--export", "taken"),
    ] {
        folder.refuses(&format!("run scene.toml {ENDLESS} {flag} {path}"), 1, path);
    }
    assert_eq!(folder.list("."), ["scene.toml", "taken"]);
}

#[test]
fn outputs_never_replace_the_files_that_the_scene_is_read_from() {
    let folder = Folder::with_scene(&["[[body]]\nname = \"wedge\"\nshape.mesh = { file = \"wedge.obj\" }\n"]);
    let mesh = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    folder.write("wedge.obj", mesh);
    folder.refuses("run scene.toml --steps 1 --export .", 1, "the scene is read from it");
    folder.refuses("run scene.toml --steps 1 --report ./scene.toml", 1, "the scene is read from it");
    assert_eq!(folder.read("wedge.obj"), mesh);
}

#[test]
fn a_failed_run_leaves_the_old_report_and_a_good_one_replaces_it() {
    let folder = Folder::with_scene(&[CRATE]);
    let old = "old ".repeat(10_000);
    folder.write("report.json", &old);
    folder.kerf("run scene.toml --steps 1 --report report.json --export scene.toml", 1);
    assert_eq!(folder.read("report.json"), old);
    assert_eq!(folder.report("run scene.toml --steps 0")["step_ms"], json!([]));
    assert_eq!(folder.list("."), ["report.json", "scene.toml"]);
}

#[test]
#[cfg(unix)]
fn a_report_goes_through_a_link_and_into_a_pipe() {
    let folder = Folder::with_scene(&[CRATE]);
    std::fs::create_dir(folder.path("links")).unwrap();
    std::os::unix::fs::symlink("../real.json", folder.path("links/latest.json")).unwrap();
    folder.kerf("run scene.toml --steps 1 --report links/latest.json", 0);
    assert!(folder.path("links/latest.json").is_symlink() && folder.read("real.json").contains("state_hash"));
    assert!(folder.kerf("run scene.toml --steps 1 --report /dev/stdout", 0).stdout.starts_with("{\"steps\":1,"));
}
