//! Cloth under a real mouse.

use std::fs;

use crate::desktop::Desktop;
use crate::picture::Hue;
use crate::succeed;

/// One sheet lies on the floor, and the other hangs with its back to the camera.
const SHEETS: &str = r##"
name = "Sheets"
camera = { position = [0, 2, 3], look_at = [0, 0.3, 0] }
body = [{ name = "floor", motion = "static", position = [0, -0.5, 0], shape.box.size = [20, 1, 20] }]

[[cloth]]
name = "rug"
color = "#ff0000"
shape.sheet = { size = [0.6, 0.6], cells = [8, 8] }
position = [0, 0.05, 0]

[[cloth]]
name = "banner"
color = "#00ff00"
shape.sheet = { size = [0.6, 0.6], cells = [8, 8] }
position = [1, 0.8, 0]
rotation_deg = [-90, 0, 0]
pin = { min = [0, 1.05, -1], max = [2, 2, 1] }
"##;

#[test]
fn cloth_shows_from_behind_and_is_dragged_and_sliced_with_the_mouse() {
    let desktop = Desktop::start("cloth");
    fs::write(desktop.folder.join("sheets.toml"), SHEETS).unwrap();
    let mut kerf = desktop.kerf("sheets.toml --size 800x600 --threads 1 --report report.json", &[]);
    let ((x, y), banner) = kerf.wait_for("both are drawn", |screen| {
        screen.find(Hue::Red).zip(screen.find(Hue::Green)).filter(|_| screen.has_side_panel())
    });
    desktop.input("search --name Kerf:.Sheets windowfocus --sync");

    desktop.input(&format!("mousemove {x} {y} mousedown 1"));
    for stage in 1..=3 {
        desktop.input(&format!("mousemove {} {}", x - 45 * stage, y - 20));
        kerf.wait_for("the rug has followed", |screen| screen.find(Hue::Red).filter(|red| red.0 < x - 45 * stage + 35));
    }
    let (left, right, height) = (banner.0 - 70, banner.0 + 70, banner.1 - 10);
    desktop
        .input(&format!("mouseup 1 key 7 mousemove {left} {height} mousedown 1 mousemove {right} {height} mouseup 1"));
    kerf.wait_for("the banner's foot has fallen", |screen| {
        screen.find(Hue::Green).filter(|now| now.1.abs_diff(banner.1) > 6)
    });
    desktop.input("key ctrl+q");
    succeed(kerf);

    let report = desktop.report();
    let [rug, banner] = [0, 1].map(|index| &report["cloths"][index]);
    assert!(rug["center_of_mass"][0].as_f64().unwrap() < -0.4 && rug["pieces"] == 1, "{rug}");
    assert_eq!(banner["pieces"], 2);
}
