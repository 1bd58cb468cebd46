//! `--save`: a saved state is held to the run that it came from, as it opens and as it goes on.

use std::fs;

use glam::{DQuat, DVec3};
use serde_json::Value;

use crate::support::{FLOOR, Folder, vector};

fn list<'a>(report: &'a Value, key: &str) -> &'a [Value] {
    report[key].as_array().unwrap()
}

fn named<'a>(report: &'a Value, key: &str, like: &Value) -> &'a Value {
    list(report, key).iter().find(|own| own["name"] == like["name"]).unwrap_or_else(|| panic!("{like} is gone"))
}

/// Saves a run, and opens that in another folder. Gives the run's report, and that folder.
#[track_caller]
fn kept(folder: &Folder, run: &str) -> (Value, Folder) {
    let (before, moved) = (folder.report(&format!("run {run} --save kept.toml")), Folder::new());
    ["kept.toml", "kept-files"].into_iter().for_each(|name| _ = fs::rename(folder.path(name), moved.path(name)));
    let after = moved.report("run kept.toml --steps 0");
    assert_eq!(
        (list(&after, "bodies").len(), list(&after, "warnings")),
        (list(&before, "bodies").len(), &[][..]),
        "{run}"
    );
    for old in list(&before, "bodies") {
        let new = named(&after, "bodies", old);
        let turn = |body: &Value| DQuat::from_array(serde_json::from_value(body["rotation"].clone()).unwrap());
        let is_near = |key: &str| vector(&new[key]).distance(vector(&old[key])) < 1e-4;
        let is_alike = |key: &str| {
            (new[key].as_f64().unwrap() - old[key].as_f64().unwrap()).abs() <= 1e-3 * old[key].as_f64().unwrap()
        };
        let keeps_moving = old["motion"] == "kinematic" || is_near("velocity") && is_near("angular_velocity");
        let is_placed = is_near("position") && is_near("center_of_mass") && turn(new).dot(turn(old)).abs() > 1.0 - 1e-6;
        let is_same = ["motion", "hulls", "anchored"].iter().all(|key| new[key] == old[key])
            && is_alike("mass")
            && is_alike("volume");
        assert!(keeps_moving && is_placed && is_same, "{run}: {old} became {new}");
    }
    (before, moved)
}

#[test]
fn sawn_and_broken_pieces_open_as_they_were_and_rubble_stays_put() {
    let folder = Folder::new();
    for run in
        ["sawmill --steps 150", "statue --steps 120", "glass-pane --steps 90", "workshop --steps 200", "mug --steps 60"]
    {
        kept(&folder, run);
    }
    let wall = "[[body]]\nname = '../=wall'\nmaterial = 'stone'\nshape.box.size = [1, 1, 0.3]\nposition = [0, 0.5, 0]\n[[fracture]]\nbody = '../=wall'\nimpulse = 900";
    let (before, moved) = kept(&Folder::with_scene(&[FLOOR, wall]), "scene.toml --steps 400");
    let after = moved.report("run kept.toml --steps 120 --save again.toml");
    for old in list(&before, "bodies") {
        let new = named(&after, "bodies", old);
        assert!(
            new["source"] == old["source"] && vector(&new["position"]).distance(vector(&old["position"])) < 0.01,
            "{old} became {new}"
        );
    }
    assert_eq!(
        (list(&after, "bodies").len(), moved.list("again-files")),
        (list(&before, "bodies").len(), moved.list("kept-files"))
    );
}

#[test]
fn joints_paths_saws_and_events_go_on_as_they_would_have() {
    const MACHINE: &str = r#"
body = [
  { name = "arm", shape.box.size = [1, 0.1, 0.1], position = [0.5, 3, 0] },
  { name = "sled", shape.box.size = [0.2, 0.2, 0.2], position = [3, 3, 0] },
  { name = "bob", shape.sphere.radius = 0.1, position = [6, 3, 0] },
  { name = "lift", motion = "kinematic", shape.box.size = [1, 0.1, 1], smooth = true, path = [{ time = 0, position = [9, 0, 0] }, { time = 1, position = [9, 2, 0], rotation_deg = [0, 60, 0] }] },
  { name = "beam", shape.box.size = [2, 0.2, 0.2], position = [0, 0, 5], anchor = { min = [-2, -1, 4], max = [-0.9, 1, 6] } },
  { name = "stone", shape.box.size = [1, 1, 1], position = [0, 0, -9] },
]
joint = [
  { kind = "hinge", bodies = ["arm"], point = [0, 3, 0], axis = [0, 0, 1], limits_deg = [-60, 10] },
  { kind = "slider", bodies = ["sled"], axis = [0, 1, 0], limits = [-1, 0] },
  { kind = "rope", bodies = ["bob"], points = [[6, 3, 0], [5, 3, 0]] },
]
saw = [{ kerf = 0.02, stroke = [{ time = 0, heel = [0, 0.15, 4], tip = [0, 0.15, 6] }, { time = 0.6, heel = [0, -0.15, 4], tip = [0, -0.15, 6] }] }]
fracture = [{ time = 0.7, body = "stone", pieces = 8 }]
explosion = [{ time = 0.1, point = [0, 0, -9], radius = 0.01, speed = 0 }]
"#;
    let folder = Folder::with_scene(&[MACHINE]);
    let moved = kept(&folder, "scene.toml --steps 15").1;
    let (straight, resumed) = (folder.report("run scene.toml --steps 50"), moved.report("run kept.toml --steps 35"));
    for old in list(&straight, "bodies").iter().filter(|body| body["source"] != "stone") {
        let new = named(&resumed, "bodies", old);
        assert!(vector(&new["center_of_mass"]).distance(vector(&old["center_of_mass"])) < 0.01, "{old} became {new}");
    }
    assert!(
        straight["fractures"].as_u64() >= Some(1)
            && resumed["fractures"] == 1
            && !moved.read("kept.toml").contains("explosion")
    );
    assert_eq!(moved.report("run kept.toml --steps 27")["fractures"], 0);
}

#[test]
fn cloth_keeps_its_tears_its_ties_and_its_shape_at_rest() {
    let folder = Folder::new();
    for run in ["torn-sheet --steps 150", "parachute --steps 60", "flag --steps 30"] {
        let (before, moved) = kept(&folder, run);
        let (opened, later) = (moved.report("run kept.toml --steps 0"), moved.report("run kept.toml --steps 10"));
        let (scene, steps) = (run.split(' ').next().unwrap(), before["steps"].as_u64().unwrap() + 10);
        let straight = folder.report(&format!("run {scene} --steps {steps}"));
        for old in list(&before, "cloths") {
            let new = named(&opened, "cloths", old);
            let apart = |a: &Value, b: &Value| vector(&a["center_of_mass"]).distance(vector(&b["center_of_mass"]));
            assert!(
                new["pieces"] == old["pieces"] && new["triangles"] == old["triangles"] && apart(new, old) < 1e-4,
                "{old} became {new}"
            );
            assert!(
                (new["mass"].as_f64().unwrap() / old["mass"].as_f64().unwrap() - 1.0).abs() < 1e-4,
                "{old} became {new}"
            );
            assert!(apart(named(&later, "cloths", old), named(&straight, "cloths", old)) < 0.05, "{run}");
        }
    }
}

#[test]
fn water_and_smoke_keep_their_amount_and_their_flow() {
    let folder = Folder::new();
    let probe = "--set probe=[{name='far',min=[0.7,0,-9],max=[9,9,9]}]";
    for run in [
        format!("dam-break --set fluid.cell=0.04 {probe}"),
        format!("dam-break --set fluid.cell=0.02 --set fluid.grid=octree {probe}"),
        "curtain".into(),
        "boat --set fluid.cell=0.05".into(),
    ] {
        let (before, moved) = kept(&folder, &format!("{run} --steps 12"));
        let (straight, resumed) =
            (folder.report(&format!("run {run} --steps 20")), moved.report("run kept.toml --steps 8"));
        let last = |values: &Value| values.as_array().unwrap().last().unwrap().as_f64().unwrap();
        let (whole, opened) = (
            last(&before["fluid"]["volume"]),
            moved.report("run kept.toml --steps 0")["fluid"]["added"].as_f64().unwrap(),
        );
        assert!((opened / whole - 1.0).abs() < 0.01, "{run}: {opened} of {whole}");
        for (name, values) in straight["probes"].as_object().unwrap() {
            assert!(
                (last(&resumed["probes"][name]) - last(values)).abs() < 0.02 * whole,
                "{run}: {name}: {} for {values}",
                resumed["probes"][name]
            );
        }
        moved.refuses(
            "run kept.toml --steps 0 --set fluid.cell=0.11",
            1,
            "cannot start from `kept-files/cells.fluid`: it has",
        );
    }
}

#[test]
fn people_start_where_they_were_and_still_get_out() {
    let crowd = "[[crowd]]\ncount = 30\ngroup_size = [1, 3]\nstart = { min = [-3, 0, 0], max = [3, 0, 6] }\ngoal = { min = [-1, 0, -3], max = [1, 0, -2] }";
    let (before, moved) = kept(&Folder::with_scene(&[FLOOR, crowd]), "scene.toml --steps 200");
    let present: Vec<DVec3> =
        list(&before["crowds"][0], "positions").iter().filter(|at| !at.is_null()).map(vector).collect();
    let opened = moved.report("run kept.toml --steps 0");
    let placed: Vec<DVec3> = list(&opened["crowds"][0], "positions").iter().map(vector).collect();
    assert!(
        (5..30).contains(&present.len())
            && placed.len() == present.len()
            && placed.iter().zip(&present).all(|(a, b)| a.distance(*b) < 1e-3)
    );
    assert_eq!(list(&moved.report("run kept.toml --steps 900")["crowds"][0], "arrival_times").len(), present.len());
}

#[test]
fn the_files_that_a_scene_names_come_along_and_an_earlier_save_is_left_whole() {
    let folder =
        Folder::with_scene(&[FLOOR, "[[body]]\nname = 'm'\nshape.mesh.file = 'models/m.obj'\nposition = [0, 1, 0]"]);
    fs::create_dir(folder.path("models")).unwrap();
    folder.write(
        "models/m.obj",
        "mtllib ../m.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
    );
    folder.write("m.mtl", "newmtl red\nKd 1 0 0\n");
    kept(&folder, "models/m.obj --steps 5");
    let moved = kept(&folder, "scene.toml --steps 5").1;
    moved.kerf("run kept.toml --steps 1 --save a.toml", 0);
    moved.kerf("run kept.toml --steps 2 --save a.toml", 0);
    assert_eq!(moved.list("."), ["a-files", "a-files-2", "a.toml", "kept-files", "kept.toml", "report.json"]);
    assert!(moved.read("a.toml").contains("a-files-2/") && moved.kerf("check a.toml", 0).stderr.is_empty());
}

/// It was saved from a scene with every kind of thing, and `state.json` has the report of that run.
#[test]
fn a_state_of_format_1_still_opens_whole() {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1");
    let before: Value = serde_json::from_slice(&fs::read(format!("{fixtures}/state.json")).unwrap()).unwrap();
    let mut simulation = kerf::Simulation::new(&kerf::Scene::open(format!("{fixtures}/state.toml")).unwrap()).unwrap();
    let after = serde_json::to_value(simulation.report()).unwrap();
    for key in ["bodies", "cloths"] {
        assert_eq!(list(&after, key).len(), list(&before, key).len());
        for old in list(&before, key) {
            let new = named(&after, key, old);
            let ratio = new["mass"].as_f64().unwrap() / old["mass"].as_f64().unwrap();
            assert!(
                vector(&new["center_of_mass"]).distance(vector(&old["center_of_mass"])) < 1e-4
                    && (ratio - 1.0).abs() < 1e-3,
                "{old} became {new}"
            );
        }
    }
    assert!((after["fluid"]["added"].as_f64().unwrap() / before["fluid_volume"].as_f64().unwrap() - 1.0).abs() < 0.02);
    let places = list(&after["crowds"][0], "positions").iter().zip(list(&before, "people"));
    assert_eq!(places.filter(|(new, old)| vector(new).distance(vector(old)) < 1e-3).count(), 3);
    (0..10).for_each(|_| simulation.step());
    assert_eq!(simulation.report().warnings, [""; 0]);
}
