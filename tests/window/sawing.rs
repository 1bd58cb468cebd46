//! The hand saw and the clamp, with a real mouse.

use std::fs;

use crate::desktop::Desktop;
use crate::picture::Hue;
use crate::{bodies, succeed};

/// Seen from its side, so that a cut across it runs up the screen. It is loose, and overhangs its bench.
const PLANK: &str = r##"
name = "Plank"
world.step_hz = 90
camera = { position = [0, 1.7, 1], look_at = [0, 1, 0] }
body = [
  { name = "bench", motion = "static", position = [-0.4, 0.9, 0], shape.box.size = [0.7, 0.1, 0.3] },
  { name = "plank", material = "pine", color = "#ff0000", position = [-0.1, 0.975, 0], shape.box.size = [0.8, 0.05, 0.1] },
]
"##;

#[test]
fn a_clamped_plank_is_sawn_through_by_strokes_of_the_mouse() {
    let desktop = Desktop::start("sawing");
    fs::write(desktop.folder.join("plank.toml"), PLANK).unwrap();
    let mut kerf = desktop.kerf("plank.toml --size 800x600 --threads 1 --report report.json", &[]);
    let (x, y) =
        kerf.wait_for("the plank is drawn", |screen| screen.find(Hue::Red).filter(|_| screen.has_side_panel()));
    desktop.input("search --name Kerf:.Plank windowfocus --sync");

    let (cut, top) = (x + 45, y - 6);
    desktop.input(&format!("key 9 mousemove {} {top} click 1", x - 80));
    desktop.input(&format!("key 8 mousemove {cut} {top} mousedown 1"));
    // The offcut falls out of sight, and the middle of what is red moves to the left.
    kerf.wait_for("the plank has parted", |screen| {
        desktop.input(&format!("mousemove {cut} {} sleep 0.25 mousemove {cut} {}", top - 80, top + 80));
        screen.find(Hue::Red).filter(|now| now.0 < x - 30)
    });
    desktop.input("mouseup 1 key ctrl+q");
    succeed(kerf);

    let report = desktop.report();
    let pieces = bodies(&report, "plank");
    let [held, fallen] = pieces[..].try_into().unwrap_or_else(|_| panic!("{pieces:?}"));
    let (held, fallen): (&serde_json::Value, &serde_json::Value) =
        if held["anchored"] == true { (held, fallen) } else { (fallen, held) };
    assert!(held["anchored"] == true && fallen["position"][1].as_f64().unwrap() < 0.5, "{pieces:?}");
    let dust = report["dust_volume"].as_f64().unwrap();
    assert!((dust / (0.002 * 0.1 * 0.05) - 1.0).abs() < 0.01, "{dust} m³ of sawdust");
}
