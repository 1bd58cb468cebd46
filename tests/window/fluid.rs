//! Water and smoke on the screen, and under a real mouse.

use std::fs;

use crate::desktop::Desktop;
use crate::picture::{Hue, Picture};
use crate::succeed;

/// No body and no camera, so only the fluid's box can frame the view.
const TANK: &str = r##"
name = "Tank"
fluid = { kind = "water", min = [10, 0, 0], max = [11, 1, 1], cell = 0.0625, color = "#00ff00" }
"##;

/// A pinned sheet cuts the box aslant to the grid. The fill is turned with it, and ends on it from behind.
const CURTAIN: &str = r##"
camera = { position = [0.1, 0.1, 0.45], look_at = [0, 0, 0] }

[[cloth]]
color = "#ff0000"
shape.sheet = { size = [3, 3], cells = [4, 4] }
rotation_deg = [70, 15, 0]
pin = { min = [-9, -9, -9], max = [9, 9, 9] }

[fluid]
kind = "smoke"
min = [-0.5, -0.5, -0.5]
max = [0.5, 0.5, 0.5]
cell = 0.0625
color = "#00ff00"

[[fluid.fill]]
shape.box.size = [3, 2, 3]
position = [-0.243210, -0.342020, -0.907673]
rotation_deg = [70, 15, 0]
"##;

/// Small, since every pixel is marched in software. The view is to the right of the panel.
fn screenshot(desktop: &Desktop, arguments: &str) -> Picture {
    succeed(desktop.kerf(&format!("{arguments} --screenshot out.png --size 720x400"), &[]));
    Picture::from_png(&desktop.folder.join("out.png"))
}

fn middle_of_view(picture: &Picture) -> impl Iterator<Item = [u8; 3]> {
    picture.pixels.chunks(picture.size.0).take(330).skip(80).flat_map(|row| &row[330..650]).copied()
}

#[test]
fn smoke_hides_a_sheet_from_within_and_does_not_show_through_it() {
    let desktop = Desktop::start("smoke");
    fs::write(desktop.folder.join("curtain.toml"), CURTAIN).unwrap();
    let within = screenshot(&desktop, "curtain.toml --set camera.position=[-0.1,-0.1,-0.45]");
    assert!(middle_of_view(&within).all(|[red, green, _]| green > 60 && red < 30));

    let in_front = screenshot(&desktop, "curtain.toml");
    let greenest = middle_of_view(&in_front).map(|[_, green, blue]| green.saturating_sub(blue)).max();
    assert!(middle_of_view(&in_front).all(|[red, ..]| red > 120) && greenest < Some(3), "{greenest:?}");
}

#[test]
fn water_is_framed_and_drawn_up_to_its_level_at_high_quality() {
    let desktop = Desktop::start("water");
    let fill = "fill = [{ shape.box.size = [1, 0.4, 1], position = [10.5, 0.2, 0.5] }], kind";
    fs::write(desktop.folder.join("tank.toml"), TANK.replace("kind", fill)).unwrap();
    let picture = screenshot(&desktop, "tank.toml --quality high");
    // The free surface mirrors the sky, so it is too pale for `Hue::Green`.
    let is_water = |[red, green, blue]: [u8; 3]| green.saturating_sub(red.max(blue)) > 25;
    let water: Vec<i32> = (0..720 * 400).filter(|&pixel| is_water(picture.pixels[pixel as usize])).collect();
    assert!(water.len() > 10_000, "{} pixels of water are drawn", water.len());
    let mean = |along: fn(&i32) -> i32| water.iter().map(along).sum::<i32>() / water.len() as i32;
    let (x, y) = (mean(|pixel| pixel % 720), mean(|pixel| pixel / 720));
    // The box is in the middle of the view, at (492, 205), and the water is in the lower part of it.
    assert!((x - 492).abs() < 15 && (209..264).contains(&y), "the water is at {x}, {y}");
}

#[test]
fn water_is_poured_while_the_button_is_held_and_a_slice_shows_in_it() {
    let desktop = Desktop::start("pour");
    fs::write(desktop.folder.join("tank.toml"), TANK).unwrap();
    let mut kerf = desktop.kerf("tank.toml --size 800x600 --threads 1 --report report.json", &[]);
    kerf.wait_for("the empty tank is drawn", |screen| {
        (screen.has_side_panel() && screen.distinct_colors() > 200).then(|| assert!(screen.find(Hue::Green).is_none()))
    });
    desktop.input("search --name Kerf:.Tank windowfocus --sync");

    desktop.input("key 0 mousemove 532 234 mousedown 1");
    kerf.wait_for("a pool has formed", |screen| screen.find(Hue::Green).filter(|water| water.1 > 344));
    desktop.input("mouseup 1 key F8");
    kerf.wait_for("slow water shows indigo in the slice", |screen| {
        let is_indigo = |&&[red, green, blue]: &&[u8; 3]| blue > 95 && blue > green && red < 70;
        let view = screen.pixels.chunks(screen.size.0).take(560).skip(50).flat_map(|row| &row[280..]);
        (view.filter(is_indigo).count() > 150).then_some(())
    });
    desktop.input("key ctrl+q");
    succeed(kerf);

    let volumes: Vec<f64> = serde_json::from_value(desktop.report()["fluid"]["volume"].clone()).unwrap();
    // The ball holds 8 litres, so more than that has taken many steps. Then it stopped.
    let last = volumes[volumes.len() - 1];
    assert!(last > 0.02, "{last} m³");
    assert!((volumes[volumes.len() - 2] / last - 1.0).abs() < 0.002, "{volumes:?}");
}
