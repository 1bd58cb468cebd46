//! People on the screen, and under a real mouse.

use std::fs;

use crate::desktop::Desktop;
use crate::picture::Picture;
use crate::succeed;

/// One person stands at the origin, on a floor that nothing else is as green as.
const ALONE: &str = r##"
name = "Alone"
camera = { position = [0, 3, 5], look_at = [0, 0.9, 0] }

[[body]]
motion = "static"
color = "#00ff00"
shape.box.size = [400, 1, 400]
position = [0, -0.5, 0]

[[crowd]]
start = { min = [-0.01, 0, -0.01], max = [0.01, 0, 0.01] }
start_time = 1e6
"##;

/// The left, top, right and bottom of what is not floor, in the lower part of the view of an 800 × 600 window.
fn figure(picture: &Picture, is_shown: fn([u8; 3]) -> bool) -> Option<[usize; 4]> {
    let view = (150..535).flat_map(|y| (290..790).map(move |x| (x, y)));
    let shown = view.filter(|&(x, y)| is_shown(picture.pixels[y * picture.size.0 + x]));
    shown
        .map(|(x, y)| [x, y, x, y])
        .reduce(|[left, top, right, bottom], [x, y, ..]| [left.min(x), top.min(y), right.max(x), bottom.max(y)])
}

fn is_person([red, green, blue]: [u8; 3]) -> bool {
    red.max(blue) > green / 2
}

#[test]
fn a_person_is_skinned_to_their_size_and_casts_a_shadow() {
    let desktop = Desktop::start("person");
    fs::write(desktop.folder.join("alone.toml"), ALONE).unwrap();
    succeed(desktop.kerf("alone.toml --screenshot out.png --size 800x600 --steps 5", &[]));
    let picture = Picture::from_png(&desktop.folder.join("out.png"));
    // A metre at the origin is about 80 pixels, and the camera looks down by 23°.
    let [left, top, right, bottom] = figure(&picture, is_person).unwrap();
    assert!(
        (115..150).contains(&(bottom - top)) && (15..60).contains(&(right - left)),
        "{left} {top} {right} {bottom}"
    );
    let shadow = figure(&picture, |pixel| !is_person(pixel) && pixel[1] < 175).unwrap();
    assert!(shadow[2] > right + 40, "the shadow ends at {shadow:?}");
}

#[test]
fn a_person_who_is_selected_walks_to_where_the_ground_is_clicked() {
    let desktop = Desktop::start("direct");
    fs::write(desktop.folder.join("alone.toml"), ALONE).unwrap();
    let mut kerf = desktop.kerf("alone.toml --size 800x600 --threads 1 --report report.json", &[]);
    let [left, top, right, bottom] = kerf.wait_for("the person is drawn", |screen| {
        figure(screen, is_person).filter(|[left, _, right, _]| screen.has_side_panel() && right - left < 100)
    });
    desktop.input("search --name Kerf:.Alone windowfocus --sync");
    desktop.input(&format!(
        "key n mousemove {} {} click 1 mousemove 720 {bottom} click 1",
        left.midpoint(right),
        top.midpoint(bottom)
    ));
    kerf.wait_for("they have gone there", |screen| figure(screen, is_person).filter(|[left, ..]| *left > 650));

    desktop.input("key l");
    kerf.wait_for("the lab has a heat map", |screen| {
        let is_hot =
            |&&[red, green, blue]: &&[u8; 3]| (150..200).contains(&red) && green < 70 && (90..120).contains(&blue);
        (screen.pixels.iter().filter(is_hot).count() > 200).then_some(())
    });
    desktop.input("key ctrl+q");
    succeed(kerf);
    assert!(desktop.report()["crowds"][0]["positions"][0][0].as_f64().unwrap() > 1.5);
}
