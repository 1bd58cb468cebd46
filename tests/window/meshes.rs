//! Mesh files in the window: how they are drawn, and dropping them on it.

use std::fs::{self, File};
use std::path::Path;

use crate::picture::{Hue, Picture};
use crate::{bodies, desktop, play, succeed};

/// The corners of a cube, and its faces as quads. Each corner's texture coordinates are its own x and y.
const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl flag\nf 4/4 3/3 2/2 1/1\nf 5/1 6/2 7/3 8/4\nf 1/1 2/2 6/2 5/1\n\
    f 2/2 3/3 7/3 6/2\nf 3/3 4/4 8/4 7/3\nf 4/4 1/1 5/1 8/4\n";

/// One square of green vertices, with its back to +Z.
const SHEET: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
    property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n\
    property list uchar int vertex_indices\nend_header\n\
    0 0 0 0 255 0\n0 1 0 0 255 0\n1 1 0 0 255 0\n1 0 0 0 255 0\n4 0 1 2 3\n";

const SCENE: &str = r##"
format = 1
camera = { position = [0, 0.5, 5], look_at = [0, 0.5, 0] }
body = [
  { name = "cube", color = "#000000", position = [-1.5, 0, -1], shape.mesh.file = "my cube.OBJ" },
  { name = "sheet", color = "#000000", motion = "static", position = [0.5, 0, 0], shape.mesh.file = "sheet.ply" },
]
"##;

/// The cube's picture is white, but for red at its top left and blue at its bottom right.
fn write_cube(folder: &Path) {
    fs::write(folder.join("my cube.OBJ"), format!("mtllib cube.mtl\n{CUBE}")).unwrap();
    fs::write(folder.join("cube.mtl"), "newmtl flag\nmap_Kd -clamp on flag.png\n").unwrap();
    let quarters = [[[255, 0, 0], [255; 3]], [[255; 3], [0, 0, 255]]];
    let pixels: Vec<u8> = (0..32 * 32).flat_map(|pixel| quarters[pixel / 32 / 16][pixel % 32 / 16]).collect();
    let mut encoder = png::Encoder::new(File::create(folder.join("flag.png")).unwrap(), 32, 32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
}

#[test]
fn a_texture_is_drawn_the_right_way_up_and_vertex_colours_show_from_behind() {
    let desktop = desktop("appearance");
    write_cube(&desktop.folder);
    fs::write(desktop.folder.join("sheet.ply"), SHEET).unwrap();
    fs::write(desktop.folder.join("looks.toml"), SCENE).unwrap();
    succeed(desktop.kerf("looks.toml --screenshot out.png --size 780x540", &[]));

    let picture = Picture::from_png(&desktop.folder.join("out.png"));
    let [red, green, blue] = [Hue::Red, Hue::Green, Hue::Blue].map(|hue| picture.find(hue).expect("each is drawn"));
    assert!(red.0 + 20 < blue.0 && red.1 + 20 < blue.1, "red is at {red:?} and blue at {blue:?}");
    assert!(green.0 > blue.0 + 80, "green is at {green:?}");
}

#[test]
fn a_dropped_mesh_is_opened_and_a_bad_one_leaves_the_scene_running() {
    let desktop = desktop("dropping");
    write_cube(&desktop.folder);
    fs::write(desktop.folder.join("short.ply"), &SHEET[..SHEET.len() - 5]).unwrap();
    let (mut kerf, _) = play(&desktop);

    desktop.drop_files(&["short.ply"]);
    kerf.wait_for("an error is shown under the cubes", |screen| screen.find(Hue::Green).filter(|_| screen.has_error()));
    desktop.drop_files(&["flag.png", "my cube.OBJ", "cube.mtl"]);
    kerf.wait_for("the textured cube has replaced them", |screen| {
        let (red, blue) = (screen.find(Hue::Red)?, screen.find(Hue::Blue)?);
        (screen.find(Hue::Green).is_none() && red.1 < blue.1 && !screen.has_error()).then_some(())
    });
    kerf.signal("TERM");
    succeed(kerf);

    let report = desktop.report();
    assert_eq!(["workbench", "my cube", "red"].map(|source| bodies(&report, source).len()), [1, 1, 0]);
}
