//! The real binary in a real window, on a virtual X server with a software graphics driver.

#![cfg(all(feature = "window", target_os = "linux"))]

#[path = "window/breaking.rs"]
mod breaking;
#[path = "window/cloth.rs"]
mod cloth;
#[path = "window/crowd.rs"]
mod crowd;
#[path = "window/desktop.rs"]
mod desktop;
#[path = "window/dropping.rs"]
mod dropping;
#[path = "window/fluid.rs"]
mod fluid;
#[path = "window/meshes.rs"]
mod meshes;
#[path = "window/picture.rs"]
mod picture;
#[path = "window/sawing.rs"]
mod sawing;
#[cfg(feature = "sound")]
#[path = "window/sound.rs"]
mod sound;
#[path = "window/workbench.rs"]
mod workbench;

use std::fs;

use desktop::{Desktop, Kerf};
use picture::{Hue, Picture};
use serde_json::Value;

/// Three cubes in a row across the view. The red one starts above the floor.
const CUBES: &str = r##"
format = 1
name = "Cubes"
camera = { position = [0, 2, 10], look_at = [0, 1, 0] }
material.red = { color = "#ff0000", roughness = 1 }
material.green = { color = "#00ff00", roughness = 1 }
material.blue = { color = "#0000ff", roughness = 1 }
body = [
  { name = "floor", motion = "static", position = [0, -0.5, 0], shape.box.size = [40, 1, 40] },
  { name = "red", material = "red", position = [0, 3, 0], shape.box.size = [1, 1, 1] },
  { name = "green", material = "green", position = [1.5, 0.5, 0], shape.box.size = [1, 1, 1] },
  { name = "blue", material = "blue", position = [3, 0.5, 0], shape.box.size = [1, 1, 1] },
]
"##;

/// An empty spot at the foot of the side panel, and one on the floor in front of the cubes.
const ON_PANEL: &str = "3 560";
const ON_FLOOR: &str = "700 520";

fn desktop(name: &str) -> Desktop {
    let desktop = Desktop::start(name);
    fs::write(desktop.folder.join("cubes.toml"), CUBES).unwrap();
    desktop
}

/// Opens the cubes, and gives the red one's place once it has landed beside the others.
fn play(desktop: &Desktop) -> (Kerf<'_>, (i32, i32)) {
    let mut kerf = desktop.kerf("cubes.toml --size 800x600 --threads 1 --report report.json", &[]);
    let red = kerf.wait_for("the red cube has landed", |screen| {
        let (red, green) = (screen.find(Hue::Red)?, screen.find(Hue::Green)?);
        ((red.1 - green.1).abs() < 4).then_some(red)
    });
    // There is no window manager to give the window the keyboard.
    desktop.input("search --name Kerf:.Cubes windowfocus --sync");
    (kerf, red)
}

fn succeed(kerf: Kerf) {
    let (status, stderr) = kerf.finish();
    assert!(status.success(), "{status}: {stderr}");
    assert!(!["bevy", "wgpu", "panicked"].iter().any(|noise| stderr.contains(noise)), "{stderr}");
}

fn fail(kerf: Kerf, expected: &str) {
    let (status, stderr) = kerf.finish();
    assert_eq!(status.code(), Some(1), "{stderr}");
    assert!(stderr.contains(expected) && !stderr.contains("panicked"), "{stderr}");
}

fn bodies<'a>(report: &'a Value, source: &str) -> Vec<&'a Value> {
    report["bodies"].as_array().unwrap().iter().filter(|body| body["source"] == source).collect()
}

fn position(report: &Value, name: &str) -> glam::DVec3 {
    serde_json::from_value::<[f64; 3]>(bodies(report, name)[0]["position"].clone()).unwrap().into()
}

#[test]
fn dragging_with_the_mouse_moves_that_body_and_no_other() {
    let desktop = desktop("drag");
    let (mut kerf, (x, y)) = play(&desktop);

    desktop.input(&format!("mousemove {x} {y} mousedown 1"));
    for stage in 1..=4 {
        // Clear of the floor at once, or the cube could trail on it to one side of the pointer.
        let (x, y) = (x - 35 * stage, y - 50 - 10 * stage);
        desktop.input(&format!("mousemove {x} {y}"));
        kerf.wait_for("the red cube has followed the pointer", |screen| {
            screen.find(Hue::Red).filter(|red| (red.0 - x).abs() < 15 && (red.1 - y).abs() < 40)
        });
    }
    desktop.input("mouseup 1");
    kerf.wait_for("the red cube has dropped", |screen| screen.find(Hue::Red).filter(|red| red.1 > y - 15));
    kerf.wait_for("the picture is whole", |screen| {
        (screen.distinct_colors() > 200 && screen.has_side_panel()).then_some(())
    });
    desktop.input("key ctrl+q");
    succeed(kerf);

    let report = desktop.report();
    assert!(position(&report, "red").x < -1.5, "red is at {}", position(&report, "red"));
    for (name, x) in [("green", 1.5), ("blue", 3.0)] {
        assert!(
            position(&report, name).distance([x, 0.5, 0.0].into()) < 0.01,
            "{name} is at {}",
            position(&report, name)
        );
    }
    assert_eq!(Some(report["step_ms"].as_array().unwrap().len() as u64), report["steps"].as_u64());
}

#[test]
fn input_that_arrives_all_at_once_is_obeyed_except_over_a_panel() {
    let desktop = desktop("burst");
    let (mut kerf, (x, y)) = play(&desktop);
    let blue = kerf.wait_for("the blue cube is drawn", |screen| screen.find(Hue::Blue));

    // While the process is stopped the events pile up, so that they fall within one slow frame on any machine.
    kerf.signal("STOP");
    desktop.input(&format!("mousemove {x} {y} mousedown 1 mousemove {} {y} sleep 1 mouseup 1", x - 100));
    desktop.input(&format!("key 3 mousemove {ON_PANEL} click 1 key b mousemove {ON_FLOOR} click 1"));
    desktop.input(&format!("mousemove {} {} key x", blue.0, blue.1));
    kerf.signal("CONT");
    kerf.wait_for("the blue cube has gone", |screen| {
        (screen.find(Hue::Blue).is_none() && screen.has_side_panel()).then_some(())
    });
    kerf.signal("TERM");
    succeed(kerf);

    let report = desktop.report();
    // How far it goes depends on the length of the frame. Lost, it would be at 0; still held, it would be on the right.
    assert!(position(&report, "red").x < -0.01, "red is at {}", position(&report, "red"));
    assert_eq!(["sphere", "blue", "green"].map(|source| bodies(&report, source).len()), [1, 0, 1]);
}

#[test]
fn a_window_that_is_hidden_or_shrunk_to_nothing_carries_on() {
    let desktop = desktop("hidden");
    let (mut kerf, red) = play(&desktop);
    // With no window manager, this is what minimising comes to.
    desktop.input("search --name Kerf:.Cubes windowunmap --sync");
    kerf.wait_for("it has gone", |screen| screen.find(Hue::Red).is_none().then_some(()));
    desktop.input("search --name Kerf:.Cubes windowsize %1 1 1 windowmap %1 sleep 2 windowsize %1 800 600");
    kerf.wait_for("it is back", |screen| screen.find(Hue::Red).filter(|now| now.0.abs_diff(red.0) < 3));
    kerf.signal("TERM");
    succeed(kerf);
    assert!(desktop.report()["steps"].as_u64() > Some(0));
}

#[test]
fn a_screenshot_shows_the_scene_and_its_panels_after_exactly_the_steps_asked() {
    let desktop = desktop("screenshot");
    succeed(desktop.kerf("run cubes.toml --steps 25 --report report.json", &[]));
    let headless = desktop.report();
    fs::remove_file(desktop.folder.join("report.json")).unwrap();
    succeed(desktop.kerf("cubes.toml --screenshot out.png --steps 25 --size 780x540 --report report.json", &[]));
    let report = desktop.report();
    assert_eq!((&report["steps"], &report["state_hash"]), (&Value::from(25), &headless["state_hash"]));

    let picture = Picture::from_png(&desktop.folder.join("out.png"));
    assert_eq!(picture.size, (780, 540));
    assert!(picture.distinct_colors() > 200 && picture.has_side_panel());
    let [red, green, blue] =
        [Hue::Red, Hue::Green, Hue::Blue].map(|hue| picture.find(hue).expect("every cube is drawn"));
    // The green and blue cubes are 1.5 m apart, which gives the picture's scale. Red has fallen for 25/60 s.
    let height = 1.5 * f64::from(green.1 - red.1) / f64::from(blue.0 - green.0);
    let expected = 2.5 - 9.81 / 2.0 * (25.0f64 / 60.0).powi(2);
    assert!((height - expected).abs() < 0.15, "red is drawn {height} m above green, and not {expected} m");
}

#[test]
fn a_screenshot_that_cannot_be_taken_says_why_and_leaves_no_file() {
    let desktop = desktop("failures");
    let screenshot = |environment| desktop.kerf("cubes.toml --screenshot out.png", environment);
    fail(desktop.kerf("cubes.toml --screenshot cubes.toml/out.png", &[]), "cubes.toml/out.png");
    fail(
        screenshot(&[("VK_ICD_FILENAMES", "missing.json"), ("VK_DRIVER_FILES", "missing.json")]),
        "no graphics adapter",
    );
    fail(screenshot(&[("DISPLAY", "nonsense")]), "cannot open a window on DISPLAY=nonsense");
    desktop.freeze();
    fail(screenshot(&[]), "no answer");
    assert!(!desktop.folder.join("out.png").exists());
}
