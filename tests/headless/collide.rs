//! `kerf collide`, and the benchmark of detection.

use serde_json::{Value, json};

use crate::support::Folder;

/// A square of two triangles in the plane y = 0, a stray vertex, and an upright triangle whose tip is at `height`.
fn spike(height: f32) -> String {
    let top = height + 4.0;
    format!(
        "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 4 0 4\nv 9 9 9\nv 1 {height} 1\nv 1 {top} 1\nv 1 {top} -7\nf 2 3 4\nf 1 3 2\nf 6 7 8\n"
    )
}

fn collide(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.kerf(&format!("collide {arguments} --json"), 0).stdout).unwrap()
}

#[test]
fn one_file_gives_the_triangles_that_meet() {
    let folder = Folder::new();
    folder.write("above.obj", &spike(1.0));
    folder.write("through.obj", &spike(-1.0));
    assert_eq!(collide(&folder, "above.obj")["triangle_pairs"], json!([]));
    let through = collide(&folder, "through.obj");
    assert_eq!(through["triangle_pairs"], json!([[1, 2]]));
    assert!(through["ms"]["build"].is_f64() && through["ms"]["detect"].is_f64() && through.get("edge_edge").is_none());
    assert!(folder.kerf("collide through.obj", 0).stdout.starts_with("1 intersecting pair\n  triangles 1 and 2\n"));
}

#[test]
fn two_files_give_the_features_that_touch_and_when() {
    let folder = Folder::new();
    folder.write("a.obj", &spike(1.0));
    folder.write("b.obj", &spike(-1.0));
    for options in ["", "--method hash --threads 1", "--method contour --simd scalar", "--culling approximate"] {
        let found = collide(&folder, &format!("a.obj b.obj {options}"));
        assert_eq!((&found["vertex_face"], &found["edge_edge"]), (&json!([[5, 1]]), &json!([[0, 1, 5, 7]])));
        // The slanting edge rises by a half between the tip and the square's side.
        for (times, expected) in [("vertex_face_times", 0.5), ("edge_edge_times", 0.75)] {
            assert!((found[times][0].as_f64().unwrap() - expected).abs() < 1e-6);
        }
    }
    assert!(folder.kerf("collide a.obj b.obj", 0).stdout.contains("  edges 0-1 and 5-7 at time 0.750000\n"));
}

#[test]
fn only_stl_corners_are_joined_by_their_places() {
    let folder = Folder::new();
    let facet = |corners: [&str; 3]| {
        format!(
            "facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n",
            corners.map(|at| format!("vertex {at}\n")).concat()
        )
    };
    let facets = [facet(["0 0 0", "1 0 0", "0 1 0"]), facet(["1 0 0", "1 1 0", "0 1 0"])].concat();
    folder.write("square.stl", &format!("solid square\n{facets}endsolid square\n"));
    folder.write("seam.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6\n");
    assert_eq!(collide(&folder, "square.stl")["triangle_pairs"], json!([]));
    assert_eq!(collide(&folder, "square.stl square.stl")["edge_edge"], json!([]));
    assert_eq!(collide(&folder, "seam.obj")["triangle_pairs"], json!([[0, 1]]));
}

#[test]
fn bad_and_mismatched_files_are_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("a.obj", &spike(1.0));
    folder.write("vertices.obj", &(spike(1.0) + "v 1 1 1\n"));
    folder.write("faces.obj", &(spike(1.0) + "f 1 2 5\n"));
    folder.write("turned.obj", &spike(1.0).replace("f 1 3 2", "f 1 2 3"));
    folder.write("broken.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n");
    folder.refuses("collide a.obj vertices.obj", 1, "a.obj has 8 vertices, but vertices.obj has 9");
    folder.refuses("collide a.obj faces.obj", 1, "a.obj has 3 triangles, but faces.obj has 4");
    folder.refuses(
        "collide a.obj turned.obj",
        1,
        "triangle 1 has vertices [0, 2, 1] in a.obj, but [0, 1, 2] in turned.obj",
    );
    folder.refuses("collide a.obj broken.obj", 1, "broken.obj:4");
    folder.refuses("collide missing.obj", 1, "missing.obj");
    folder.refuses("collide a.obj --method octree", 2, "fastcd, refit, rebuild, overlap, hash, contour");
}

#[test]
fn the_benchmark_of_detection_has_a_row_for_each_method_and_each_change() {
    let printed = Folder::new().kerf("bench breaking-walls --steps 15 --deforming", 0).stdout;
    assert!(printed.contains("15 frames, 42012 to ") && printed.contains("1 change of topology"), "{printed}");
    for row in ["fastcd", "refit", "rebuild", "overlap", "hash", "contour", "fastcd, culling off", "12"] {
        assert!(printed.contains(&format!("\n| {row} ")), "{printed}");
    }
}
