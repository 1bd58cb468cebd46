//! Cloth in the report, the summary and the export. The tests of `kerf-cloth` and `kerf-sim` cover how it moves.

use crate::support::{FLOOR, Folder};

const CLOTHS: &str = r#"
[[cloth]]
name = "rag"
shape.sheet = { size = [1, 2], cells = [10, 8] }
position = [0, 0.3, 0]
mass_per_area = 0.5
thickness = 0.004

[[cloth]]
name = "pouch"
shape.mesh = { file = "pouch.obj" }
position = [3, 1, 0]
pin = { min = [2.9, 1.9, -0.1], max = [3.1, 2.1, 0.1] }

[[saw]]
stroke = [{ time = 0, heel = [-1, 0.5, 0.1], tip = [1, 0.5, 0.1] }, { time = 0.1, heel = [-1, 0, 0.1], tip = [1, 0, 0.1] }]
"#;

const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";

#[test]
fn each_cloth_is_reported_and_exported() {
    let folder = Folder::with_scene(&[FLOOR, CLOTHS]);
    folder.write("pouch.obj", TETRAHEDRON);
    let report = folder.report("run scene.toml --steps 60 --export out");
    assert_eq!(folder.list("out"), ["floor.obj", "pouch.obj", "rag.obj"]);
    let read = |name: &str| kerf_formats::read_mesh(name, folder.read(name).as_bytes()).unwrap();
    let (rag, pouch, listed) = (read("out/rag.obj"), read("out/pouch.obj"), &report["cloths"][0]);

    assert!(listed["name"] == "rag" && listed["pieces"] == 2 && report["cloths"][1]["pieces"] == 1, "{listed}");
    assert!(listed["vertices"] == rag.positions.len() && listed["triangles"] == rag.triangles.len());
    assert!((listed["mass"].as_f64().unwrap() - 1.0).abs() < 1e-5);
    let area: f64 = rag.exact_triangles().map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum();
    assert!((area - 2.0).abs() < 0.01 && (rag.bounds().min.y - 0.004).abs() < 5e-4 && rag.bounds().max.y < 0.02);
    assert!(pouch.is_closed() && pouch.positions[2].to_array() == [3.0, 2.0, 0.0]);
    assert!(folder.kerf("run scene.toml --steps 0", 0).stdout.contains("cloths   2 (164 triangles in 2 pieces)"));
}
