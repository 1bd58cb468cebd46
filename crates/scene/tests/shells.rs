//! `shell` and `open`.

mod common;

use std::f32::consts::PI;
use std::sync::Arc;

use common::{assert_one_error, load_files};
use glam::Vec3;
use kerf_scene::{Errors, Scene};

/// Three unit squares on one edge, wound at odds and unwelded, and one of them given twice.
const FINS: &str = "v 0 0 0\nv 0 1 0\nv 1 1 0\nv 1 0 0\nv 0 1 1\nv 0 0 1\nv -1 1 0\nv -1 0 0\nv 0 0 0\n\
    f 1 2 3\nf 1 3 4\nf 3 2 1\nf 4 3 1\nf 6 5 2 9\nf 1 2 7 8\n";
const SHELL: &str = "shell = { mass_per_area = 2 }";
const BOX: &str = "box = { size = [1, 2, 3] }";
const SPHERE: &str = "sphere = { radius = 1 }";
const CYLINDER: &str = "cylinder = { radius = 1, height = 2 }";
const CAPSULE: &str = "capsule = { radius = 1, height = 3 }";
const HULL: &str = "hull = { points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] }";
const COMPOUND: &str = "compound = [{ box.size = [1, 1, 1] }, { box.size = [1, 1, 1], position = [2, 0, 0] }]";
const MESH: &str = "mesh = { file = 'fins.obj', scale = 2 }";

fn body_text(shape: &str, keys: &str) -> String {
    format!("[[body]]\nshape.{shape}\n{keys}\n")
}

fn load(text: &str) -> Result<Scene, Errors> {
    load_files(&[("a.toml", text), ("fins.obj", FINS), ("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")], &[])
}

#[test]
fn every_shape_makes_a_shell_that_weighs_as_its_area() {
    for (shape, open, area) in [
        (BOX, "[]", 22.0),
        (BOX, "['+y']", 19.0),
        (BOX, "['-x', '+z', '-x']", 14.0),
        (BOX, "['+x', '-x', '+y', '+z', '-z']", 3.0),
        (SPHERE, "[]", 4.0 * PI),
        (SPHERE, "['-z']", 2.0 * PI),
        (SPHERE, "['+x', '+y']", PI),
        (CYLINDER, "['+y']", 5.0 * PI),
        (CYLINDER, "['+y', '-y']", 4.0 * PI),
        (CAPSULE, "[]", 6.0 * PI),
        (HULL, "[]", 1.5 + 0.75_f32.sqrt()),
        ("hull = { points = [[0, 0, 0], [2, 0, 0], [0, 3, 0], [2, 3, 0], [1, 1, 0]] }", "[]", 6.0),
        (COMPOUND, "[]", 12.0),
        (MESH, "[]", 12.0),
    ] {
        for motion in ["dynamic", "static", "kinematic"] {
            let scene = load(&body_text(shape, &format!("{SHELL}\nopen = {open}\nmotion = '{motion}'"))).unwrap();
            let solid = &scene.bodies[0].solid;
            assert!((solid.mass_at(1000.0) / (2.0 * area) - 1.0).abs() < 0.005, "{shape} {open}: {:?}", solid.shell);
            assert!(solid.parts.is_empty() && solid.mass.volume == 0.0 && scene.warnings.is_empty(), "{shape}");
        }
    }
}

#[test]
fn the_side_that_is_named_is_the_one_that_goes() {
    let sides =
        [("+x", Vec3::X), ("-x", -Vec3::X), ("+y", Vec3::Y), ("-y", -Vec3::Y), ("+z", Vec3::Z), ("-z", -Vec3::Z)];
    for (name, side) in sides {
        for keys in
            [format!("{SHELL}\nopen = ['{name}']"), format!("shell = {{ mass_per_area = 2, open = ['{name}'] }}")]
        {
            for shape in [BOX, SPHERE] {
                let center = load(&body_text(shape, &keys)).unwrap().bodies[0].solid.mass.center;
                assert!(center.normalize().abs_diff_eq(-side, 1e-3), "{shape} {name}: {center}");
            }
        }
    }
}

#[test]
fn only_equal_shells_are_shared() {
    for shape in [BOX, "mesh = { file = 'fins.obj' }"] {
        let keys = [SHELL, SHELL, "shell.mass_per_area = 3", "motion = 'static'"];
        let scene = load(&keys.map(|keys| body_text(shape, keys)).concat()).unwrap();
        let is_shared = |index: usize| Arc::ptr_eq(&scene.bodies[0].solid, &scene.bodies[index].solid);
        assert_eq!([1, 2, 3].map(is_shared), [true, false, false]);
    }
}

#[test]
fn what_cannot_be_a_shell_or_be_opened_is_refused() {
    let opened = |sides: &str| format!("{SHELL}\nopen = {sides}");
    for (shape, keys, expected) in [
        (BOX, "open = ['+y']".into(), "a.toml:3:1: only a shell can be `open`"),
        (BOX, "shell = {}".into(), "mass_per_area"),
        (BOX, "shell = true".into(), "a table"),
        (BOX, "shell.mass_per_area = 0".into(), "from 1e-6 to"),
        (BOX, "shell = { mass_per_area = 2, open = ['+y'] }\nopen = ['-y']".into(), "`open` is given twice"),
        (BOX, opened("['top']"), "`+y`"),
        (BOX, opened("'+y'"), "a list"),
        (BOX, opened("['+x', '-x', '+y', '-y', '+z', '-z']"), "every face of the box, so nothing is left"),
        (SPHERE, opened("['+z', '-z']"), "both halves of the sphere, so nothing is left"),
        (CYLINDER, opened("['+y', '-x']"), "a.toml:4:15: a cylinder has no `-x` face"),
        (CAPSULE, opened("['+y']"), "and this is a capsule"),
        (HULL, opened("['+y']"), "and this is a hull"),
        (COMPOUND, opened("['+y']"), "and this is a compound"),
        (MESH, opened("['+y']"), "and this is a mesh"),
        ("mesh = { file = 'line.obj' }", SHELL.into(), "area"),
    ] {
        assert_one_error(load(&body_text(shape, &keys)), expected);
    }
}
