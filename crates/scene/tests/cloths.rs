//! `[[cloth]]`: its shapes, its names, and what is refused or warned of.

mod common;

use common::{BALL, assert_one_error, load_files, load_text};

const SHEET: &str = "[[cloth]]\nshape.sheet = { size = [1, 2], cells = [3, 4] }\n";
const ALL: &str = "{ min = [-9, -9, -9], max = [9, 9, 9] }";

#[test]
fn a_sheet_covers_its_rectangle_and_faces_up() {
    let mesh = &load_text(SHEET).unwrap().cloths[0].mesh;
    let normals: Vec<_> = mesh.exact_triangles().map(|[a, b, c]| 0.5 * (b - a).cross(c - a)).collect();
    assert!(normals.len() == 24 && normals.iter().all(|normal| (normal.y - 2.0 / 24.0).abs() < 1e-7));
    assert_eq!((mesh.bounds().min.to_array(), mesh.bounds().max.to_array()), ([-0.5, 0.0, -1.0], [0.5, 0.0, 1.0]));
}

#[test]
fn names_are_fit_to_share_a_folder_with_the_bodies() {
    let scene = load_text(&format!("{BALL}{SHEET}{SHEET}{SHEET}name = 'Ball'\n{SHEET}name = '../up'")).unwrap();
    assert_eq!(
        scene.cloths.iter().map(|cloth| &*cloth.name).collect::<Vec<_>>(),
        ["cloth", "cloth-2", "Ball-2", "_._up"]
    );
}

#[test]
fn an_override_picks_a_cloth_by_name() {
    let scene = load_files(&[("a.toml", format!("{SHEET}name = 'rag'"))], &["cloth.rag.shape.sheet.cells=[5, 5]"]);
    assert_eq!(scene.unwrap().cloths[0].mesh.triangles.len(), 50);
}

#[test]
fn a_mesh_loses_triangles_that_repeat_or_have_no_area() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nf 1 2 3\nf 3 2 1\nf 1 2 4\n";
    let scene = load_files(&[("a.toml", "[[cloth]]\nshape.mesh.file = 'a.obj'"), ("a.obj", obj)], &[]).unwrap();
    assert_eq!((scene.cloths[0].mesh.triangles.len(), scene.cloths[0].mesh.positions.len()), (1, 3));
    assert!(scene.warnings.len() == 1 && scene.warnings[0].contains("leaves out 2 of"), "{:?}", scene.warnings);
    let line = [("a.toml", "[[cloth]]\nshape.mesh.file = 'a.obj'"), ("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")];
    assert_one_error(load_files(&line, &[]), "this mesh has none");
}

#[test]
fn each_mistake_gets_one_error_with_its_cause() {
    let whole = [
        ("[[cloth]]", "`[[cloth]]` needs `shape`"),
        ("[[cloth]]\nshape.sheet = { size = [1, 1, 1] }", "`size` needs a list of 2 numbers"),
        ("[[cloth]]\nshape.sheet = { size = [1, 1], cells = [0, 4] }", "`cells` is out of range"),
        ("[[cloth]]\nshape.sheet = { size = [1, 1], cells = [9000, 9000] }", "more than the limit of 1000000"),
        ("[[cloth]]\nshape.mesh.file = 'missing.obj'", "missing.obj"),
    ];
    for (text, expected) in whole {
        assert_one_error(load_text(text), expected);
    }
    let added = [
        ("mass_per_area = 0".to_owned(), "`mass_per_area` must be positive"),
        ("name = 'ball'".to_owned(), "a body is called `ball` already"),
        (format!("name = 'rag'\n{SHEET}name = 'rag'"), "a cloth is called `rag` already"),
        ("position = [900000, 0, 0]".to_owned(), "too narrow to be told apart"),
        ("pin = [{ min = [0, 0, 0] }]".to_owned(), "`region` needs `max`"),
        ("pin = { min = [1, 0, 0], max = [0, 0, 0] }".to_owned(), "`max` is less than `min` along X"),
        (format!("attach = [{{ region = {ALL} }}]"), "`attach` needs a `body` or a `point`"),
        (format!("attach = [{{ region = {ALL}, body = 'bal' }}]"), "did you mean `ball`?"),
        ("attach = [{ body = 'ball' }]".to_owned(), "`attach` needs one of `region` or `vertices`"),
    ];
    for (text, expected) in added {
        assert_one_error(load_text(&format!("{BALL}{SHEET}{text}")), expected);
    }
}

#[test]
fn a_region_that_holds_nothing_and_a_cord_that_is_too_short_get_warnings() {
    let cases = [
        ("pin = { min = [5, 5, 5], max = [6, 6, 6] }".to_owned(), "no vertex of the cloth is in this region"),
        (format!("attach = [{{ region = {ALL}, body = 'ball', length = 0.5 }}]"), "the cord is shorter than"),
    ];
    for (text, expected) in cases {
        let warnings = load_text(&format!("{BALL}{SHEET}{text}")).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(expected), "{warnings:?}");
    }
}
