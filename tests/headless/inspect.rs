//! `kerf inspect` on mesh files.

use serde_json::{Value, json};

use crate::support::Folder;

/// A 2 × 3 × 4 box, but for its top.
const OPEN_BOX: &str = "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nv 0 0 4\nv 2 0 4\nv 2 3 4\nv 0 3 4\n\
    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8\n";

const CORNERS: [&str; 12] =
    ["0 0 0", "0 3 0", "30 0 0", "0 0 0", "30 0 0", "0 0 2", "30 0 0", "0 3 0", "0 0 2", "0 0 0", "0 0 2", "0 3 0"];

fn inspect(name: &str, text: &str) -> Value {
    let folder = Folder::new();
    folder.write(name, text);
    serde_json::from_str(&folder.kerf(&format!("inspect {name} --json"), 0).stdout).unwrap()
}

#[test]
fn triangles_are_the_files_own_and_the_rest_is_after_repair() {
    let expected = json!({
        "triangles": 10, "closed": true, "volume": 24.0, "repairs": ["filled 1 hole"],
        "size": [2.0, 3.0, 4.0], "parts": 1, "materials": 0, "warnings": [],
    });
    assert_eq!(inspect("box.OBJ", OPEN_BOX), expected);
}

#[test]
fn the_text_form_says_the_same_and_warnings_go_to_stderr() {
    let folder = Folder::new();
    folder.write("box.obj", &format!("mtllib lost.mtl\n{OPEN_BOX}f 1 2 6 5\n"));
    let ended = folder.kerf("inspect box.obj", 0);
    let expected = "triangles  12\nsize       2 × 3 × 4\nmaterials  0\nclosed     yes\nparts      1\nvolume     24\n\
        repairs    removed 2 duplicate triangles\n           filled 1 hole\n";
    assert_eq!(ended.stdout, expected);
    assert!(ended.stderr.starts_with("warning: box.obj") && ended.stderr.contains("lost.mtl"), "{ended:?}");
}

#[test]
fn welding_is_a_repair_only_where_the_format_can_share_vertices() {
    let facet =
        |at: &[&str]| format!("facet normal 0 0 0\nouter loop\nvertex {}\nendloop\nendfacet\n", at.join("\nvertex "));
    let stl = inspect("wedge.stl", &format!("solid\n{}endsolid\n", CORNERS.chunks(3).map(facet).collect::<String>()));
    assert_eq!((&stl["volume"], &stl["repairs"]), (&json!(30.0), &json!([])));
    assert!(stl["warnings"][0].as_str().unwrap().contains("probably in millimetres"));

    let face = |at: &[&str]| format!("v {}\nf -3 -2 -1\n", at.join("\nv "));
    let obj = inspect("wedge.obj", &CORNERS.chunks(3).map(face).collect::<String>());
    assert_eq!((&obj["volume"], &obj["repairs"]), (&json!(30.0), &json!(["welded 8 repeated vertices"])));
}

#[test]
fn a_sheet_is_described_as_not_closed_with_the_reason() {
    let sheet = inspect("sheet.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_eq!((&sheet["triangles"], &sheet["closed"], &sheet["volume"]), (&json!(1), &json!(false), &json!(0.0)));
    let warning = sheet["warnings"][0].as_str().unwrap();
    assert!(warning.contains("sheet with no thickness") && warning.contains("`shell = "), "{warning}");
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let folder = Folder::with_scene(&[]);
    folder.write("box.obj", &format!("{OPEN_BOX}f 1 2 99\n"));
    folder.refuses("inspect box.obj --json", 1, "box.obj:14");
    folder.refuses("inspect bxo.obj", 1, "did you mean `box.obj`");
    folder.refuses("inspect scene.toml", 1, "scene.toml");
    folder.refuses("inspect", 2, "<FILE>");
}
