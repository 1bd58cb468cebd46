//! Warnings about scenes that are valid and will surprise their authors, and their absence from those that will not.

mod common;

use common::load_files;

const FLOOR: &str =
    "[[body]]\nname = 'floor'\nmotion = 'static'\nshape.box.size = [100, 1, 100]\nposition = [0, -0.5, 0]\n";
const TANK: &str = "[fluid]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\ncell = 0.05\n";

fn warnings(text: &str) -> Vec<String> {
    load_files(&[("a.toml", text)], &[]).unwrap().warnings
}

#[track_caller]
fn warns(text: &str, expected: &str) {
    let found = warnings(text);
    assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
}

fn body(name: &str, shape: &str, position: &str, more: &str) -> String {
    format!("[[body]]\nname = '{name}'\nshape.{shape}\nposition = [{position}]\n{more}\n")
}

#[test]
fn bodies_that_start_in_each_other_are_named_with_the_depth() {
    let cube = |name, position, more| body(name, "box.size = [1, 1, 1]", position, more);
    warns(
        &(FLOOR.to_owned() + &cube("crate", "0, 0, 0", "")),
        "a.toml:9:12: `floor` and `crate` start overlapping by 0.5 m",
    );
    warns(
        &(cube("a", "0, 0, 0", "") + &body("b", "sphere.radius = 0.5", "0.8, 0, 0", "")),
        "a.toml:9:12: `a` and `b` start overlapping by 0.2 m",
    );
    warns(
        &cube("c", "0, 0, 0", "repeat = { count = [4, 1, 1], spacing = [0.75, 1, 1] }"),
        "a.toml:5:10: `c-0` and `c-1` start overlapping by 0.25 m (the deepest of 3 pairs)",
    );

    let anchor = "anchor = { min = [-1, -1, -1], max = [1, 0, 1] }";
    let hinged =
        cube("a", "0, 2, 0", "") + &cube("b", "0.5, 2, 0", "") + "[[joint]]\nkind = 'weld'\nbodies = ['a', 'b']";
    for meant in [
        cube("resting", "0, 0.499, 0", "repeat.count = [3, 3, 3]"),
        cube("post", "0, 0, 0", anchor),
        cube("rock", "0, 0, 0", "motion = 'static'"),
        hinged,
    ] {
        assert_eq!(warnings(&(FLOOR.to_owned() + &meant)), [""; 0]);
    }
}

#[test]
fn a_million_bodies_in_one_place_are_warned_of_without_meeting_each_other() {
    let found = warnings(&body(
        "c",
        "box.size = [1, 1, 1]",
        "0, 0, 0",
        "repeat = { count = [100, 100, 100], spacing = [1e-3, 1e-3, 1e-3] }",
    ));
    assert!(found.len() == 1 && found[0].contains("start overlapping by 1 m"), "{found:?}");
}

#[test]
fn a_gap_is_warned_of_only_if_it_is_open_in_the_fluid_and_narrower_than_a_cell() {
    let wall = |name, z: f32| body(name, "box.size = [0.1, 1, 0.4]", &format!("0.5, 0.5, {z}"), "motion = 'static'");
    let dam = |gap: f32| format!("{FLOOR}{}{}{TANK}", wall("left", 0.3), wall("right", 0.7 + gap));
    warns(&dam(0.02), "a.toml:14:12: the gap of 0.02 m between `left` and `right`, near [");
    warns(&dam(0.002), "a.toml:14:12: the gap of 0.002 m between `left` and `right`");
    let slotted =
        "compound = [{ box.size = [0.3, 0.5, 0.5] }, { box.size = [0.3, 0.5, 0.5], position = [0.33, 0, 0] }]";
    warns(
        &(body("comb", slotted, "0.3, 0.5, 0.5", "motion = 'static'") + TANK),
        "a.toml:4:12: the gap of 0.03 m in `comb`",
    );

    let ball = format!("{FLOOR}{}{TANK}", body("ball", "sphere.radius = 0.45", "0.5, 0.45, 0.5", "motion = 'static'"));
    let hanging = format!("{FLOOR}{}{TANK}", body("crate", "box.size = [0.5, 0.5, 0.5]", "0.5, 0.26, 0.5", ""));
    for fine in [dam(0.0), dam(0.06), dam(-0.1), dam(0.02).replace("min = [0,", "min = [0.6,"), ball, hanging] {
        assert_eq!(warnings(&fine), [""; 0]);
    }
}

#[test]
fn a_fill_outside_the_box_and_sizes_in_the_wrong_unit_are_warned_of() {
    warns(
        &format!("{TANK}[[fluid.fill]]\nshape.sphere.radius = 0.2\nposition = [3, 0, 0]"),
        "a.toml:7:12: the fill is outside the fluid's box",
    );
    warns(
        &body("crate", "box.size = [500, 300, 300]", "0, 0, 0", ""),
        "a.toml:3:1: `crate` is 500 m across; check its scale",
    );
    warns(&body("grain", "sphere.radius = 0.0002", "0, 0, 0", ""), "a.toml:3:1: `grain` is 0.0004 m across");
    warns(
        &body("hall", "box.size = [30000, 1, 1]", "0, 0, 0", "motion = 'static'"),
        "a.toml:3:1: `hall` is 30000 m across",
    );
    warns(
        &body("die", "box.size = [0.01, 0.01, 0.01]", "5000, 0, 0", ""),
        "a.toml:4:12: `die` is too small for its distance of 5000 m",
    );
    warns("[[cloth]]\nshape.sheet.size = [1500, 900]", "a.toml:2:1: `cloth` is 1500 m across");
    warns("world.gravity = [0, -9810, 0]", "a.toml:1:17: `gravity` is 1000 times the Earth's");
}
