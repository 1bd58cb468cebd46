//! The hammer, the blast and the slice, with a real mouse.

use crate::picture::Hue;
use crate::{bodies, desktop, play, succeed};

#[test]
fn the_hammer_and_the_blast_break_what_they_are_used_on() {
    let desktop = desktop("breaking");
    let (mut kerf, red) = play(&desktop);
    let blue = kerf.wait_for("the blue cube is drawn", |screen| screen.find(Hue::Blue));

    // Each changes where its colour is on the screen.
    desktop.input(&format!("key 5 mousemove {} {} click 1", blue.0, blue.1));
    kerf.wait_for("the blue cube has broken", |screen| screen.find(Hue::Blue).filter(|&now| now != blue));
    desktop.input(&format!("mousemove {} {} key g", red.0 - 10, red.1));
    kerf.wait_for("the red cube has broken", |screen| screen.find(Hue::Red).filter(|now| now.0.abs_diff(red.0) > 4));
    desktop.input("key ctrl+q");
    succeed(kerf);

    let report = desktop.report();
    for source in ["red", "blue"] {
        let pieces = bodies(&report, source);
        let volume: f64 = pieces.iter().map(|piece| piece["volume"].as_f64().unwrap()).sum();
        assert!(pieces.len() >= 12 && (volume - 1.0).abs() < 0.002, "{source}: {} pieces of {volume} m³", pieces.len());
    }
}

#[test]
fn a_drawn_line_slices_the_body_behind_it() {
    let desktop = desktop("slicing");
    let (mut kerf, (x, y)) = play(&desktop);

    // Across a top corner, so steeply that it slides off.
    desktop.input(&format!(
        "key 7 mousemove {} {} mousedown 1 mousemove {} {} mouseup 1",
        x + 14,
        y - 35,
        x - 32,
        y + 18
    ));
    kerf.wait_for("the red cube has parted", |screen| screen.find(Hue::Red).filter(|now| now.0.abs_diff(x) > 1));
    desktop.input("key ctrl+q");
    succeed(kerf);

    let report = desktop.report();
    let volumes: Vec<f64> = bodies(&report, "red").iter().map(|piece| piece["volume"].as_f64().unwrap()).collect();
    assert!(matches!(volumes[..], [a, b] if a.min(b) > 0.05 && (a + b - 1.0).abs() < 1e-5), "{volumes:?}");
    assert_eq!(bodies(&report, "green").len(), 1);
}
