//! `shape.mesh`: its keys, repair, appearance, and the files that a mesh names.

mod common;

use common::{TETRAHEDRON, assert_one_error, load_files};
use glam::{Vec2, Vec3};
use kerf_geometry::{Convex, Solid};
use kerf_scene::{Errors, Scene};

/// From (1, 1, 1) to (2, 3, 5). The top is its last face.
const BOX: &str = "v 1 1 1\nv 2 1 1\nv 2 3 1\nv 1 3 1\nv 1 1 5\nv 2 1 5\nv 2 3 5\nv 1 3 5\n\
    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8\nf 3 4 8 7\n";

fn load_mesh(mesh: &str, motion: &str, keys: &str) -> Result<Scene, Errors> {
    let text = format!("[[body]]\nmotion = '{motion}'\n[body.shape.mesh]\nfile = 'm.obj'\n{keys}");
    load_files(&[("a.toml", &*text), ("m.obj", mesh)], &[])
}

fn hull_corners(solid: &Solid) -> Vec<Vec3> {
    let corners = solid.parts.iter().map(|part| match &part.convex {
        Convex::Hull(hull) => hull.vertices().to_vec(),
        other => panic!("{other:?}"),
    });
    corners.flatten().collect()
}

#[track_caller]
fn assert_warns(scene: &Scene, expected: &str) {
    assert!(scene.warnings.len() == 1 && scene.warnings[0].contains(expected), "{:?}", scene.warnings);
}

#[test]
fn keys_place_the_surface_and_the_hulls_alike() {
    for (keys, min, max) in [
        ("", [1.0, 1.0, 1.0], [2.0, 3.0, 5.0]),
        ("units = 'mm'\nscale = 100", [0.1, 0.1, 0.1], [0.2, 0.3, 0.5]),
        ("units = 'cm'", [0.01, 0.01, 0.01], [0.02, 0.03, 0.05]),
        ("units = 'in'", [0.0254; 3], [0.0508, 0.0762, 0.127]),
        ("units = 'ft'", [0.3048; 3], [0.6096, 0.9144, 1.524]),
        ("up = 'z'", [1.0, 1.0, -3.0], [2.0, 5.0, -1.0]),
        ("up = '-z'", [1.0, -5.0, 1.0], [2.0, -1.0, 3.0]),
        ("up = 'x'", [-3.0, 1.0, 1.0], [-1.0, 2.0, 5.0]),
        ("up = '-x'", [1.0, -2.0, 1.0], [3.0, -1.0, 5.0]),
        ("up = '-y'", [1.0, -3.0, -5.0], [2.0, -1.0, -1.0]),
        ("center = true", [-0.5, -1.0, -2.0], [0.5, 1.0, 2.0]),
        ("fit = 2\nunits = 'mm'", [0.5, 0.5, 0.5], [1.0, 1.5, 2.5]),
        ("fit = [9, 1, 9]\ncenter = true", [-0.25, -0.5, -1.0], [0.25, 0.5, 1.0]),
        ("up = 'z'\nscale = [1, 2, 1]\nfit = [9, 4, 9]\ncenter = true", [-0.25, -2.0, -0.5], [0.25, 2.0, 0.5]),
    ] {
        for motion in ["dynamic", "static"] {
            // A stray vertex has no say in centring or fitting.
            let scene = load_mesh(&format!("{BOX}v 900 0 0"), motion, keys).unwrap();
            let (solid, min, max) = (&scene.bodies[0].solid, Vec3::from(min), Vec3::from(max));
            let is_corner = |point: &Vec3| (point - min).abs().min((point - max).abs()).max_element() < 1e-5;
            assert!(solid.surface.positions.iter().chain(&hull_corners(solid)).all(is_corner), "{keys}");
            assert!(
                (solid.surface.signed_volume() as f32 / (max - min).element_product() - 1.0).abs() < 1e-5,
                "{keys}"
            );
            assert_eq!((hull_corners(solid).len(), scene.warnings.len()), (if motion == "static" { 0 } else { 8 }, 0));
        }
    }
    assert_one_error(load_mesh(BOX, "dynamic", "units = 'yards'"), "`mm`");
    assert_one_error(load_mesh(BOX, "dynamic", "fit = 0"), "fit");
}

#[test]
fn only_a_dynamic_mesh_is_repaired() {
    let broken = BOX.replace("f 3 4 8 7\n", "").replace("f 5 6 7 8", "f 8 7 6 5");
    let scene = load_mesh(&broken, "dynamic", "").unwrap();
    assert_warns(
        &scene,
        "a.toml:4:8: the mesh was repaired: flipped 2 triangles with the wrong winding, filled 1 hole",
    );
    let mass = scene.bodies[0].solid.mass;
    let moments = Vec3::new(4.0 + 16.0, 1.0 + 16.0, 1.0 + 4.0) * 8.0 / 12.0;
    assert!(mass.volume == 8.0 && mass.center == Vec3::new(1.5, 2.0, 3.0));
    assert!(mass.inertia.abs_diff_eq(glam::Mat3::from_diagonal(moments), 1e-5));

    let scene = load_mesh(&broken, "static", "").unwrap();
    assert_eq!((scene.bodies[0].solid.surface.triangles.len(), scene.warnings.len()), (10, 0));
}

#[test]
fn a_concave_mesh_weighs_and_collides_as_itself() {
    let dented = TETRAHEDRON.replace("f 2 3 4", "v 0.1 0.1 0.1\nf 2 3 5\nf 3 4 5\nf 4 2 5");
    let scene = load_mesh(&dented, "dynamic", "").unwrap();
    let solid = &scene.bodies[0].solid;
    let in_hulls: f32 = solid.parts.iter().map(|part| part.convex.mass_properties().volume).sum();
    assert!((solid.mass.volume - 0.05).abs() < 1e-7 && (0.0497..0.0575).contains(&in_hulls), "{in_hulls}");
    assert_eq!(scene.warnings, [""; 0]);
}

#[test]
fn a_cavity_takes_its_mass_and_inertia_away() {
    // The box again at half its size, about the same middle, and inside out.
    let cavity = "v 1.25 1.5 2\nv 1.75 1.5 2\nv 1.75 2.5 2\nv 1.25 2.5 2\nv 1.25 1.5 4\nv 1.75 1.5 4\nv 1.75 2.5 4\n\
        v 1.25 2.5 4\nf 9 10 11 12\nf 16 15 14 13\nf 13 14 10 9\nf 14 15 11 10\nf 16 13 9 12\nf 15 16 12 11\n";
    let scene = load_mesh(&format!("{BOX}{cavity}"), "dynamic", "").unwrap();
    let Solid { mass, surface, parts, .. } = &*scene.bodies[0].solid;
    let moments = Vec3::new(4.0 + 16.0, 1.0 + 16.0, 1.0 + 4.0) * 8.0 / 12.0 * (1.0 - 1.0 / 32.0);
    assert!(mass.inertia.abs_diff_eq(glam::Mat3::from_diagonal(moments), 1e-5));
    assert_eq!((mass.volume, surface.signed_volume(), scene.warnings.len()), (7.0, 7.0, 0));
    let in_hulls: f32 = parts.iter().map(|part| part.convex.mass_properties().volume).sum();
    assert!((6.99..7.7).contains(&in_hulls), "{in_hulls}");
}

#[test]
fn a_sheet_loads_as_its_hull_and_says_why() {
    let scene = load_mesh("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3", "dynamic", "").unwrap();
    assert_warns(&scene, "collides as its convex hull: it is a sheet with no thickness");
    assert_warns(&scene, "`shell = { mass_per_area");
    assert!(scene.bodies[0].solid.parts.len() == 1 && scene.bodies[0].solid.mass.volume > 0.0);
}

#[test]
fn only_a_wide_opening_may_have_been_meant() {
    // The top has 14% of the area, and half of an end 3.6%.
    for (face, left, is_wide) in [("f 3 4 8 7", "", true), ("f 5 6 7 8", "f 5 6 7", false)] {
        let scene = load_mesh(&BOX.replace(face, left), "dynamic", "").unwrap();
        assert_warns(&scene, "filled 1 hole");
        assert_eq!(scene.warnings[0].contains("`shell = "), is_wide);
    }
}

#[test]
fn a_large_mesh_is_taken_for_millimetres_unless_the_scene_says() {
    let large = |size: &str| TETRAHEDRON.replace("v 1 0 0", &format!("v {size} 0 0"));
    assert_warns(
        &load_mesh(&large("20"), "dynamic", "scale = 1").unwrap(),
        "20 m across, so it is probably in millimetres",
    );
    assert_warns(&load_mesh(&large("900"), "static", "").unwrap(), "millimetres");
    for (motion, keys) in
        [("static", ""), ("dynamic", "units = 'm'"), ("dynamic", "scale = 2"), ("dynamic", "fit = 20")]
    {
        assert_eq!(load_mesh(&large("20"), motion, keys).unwrap().warnings, [""; 0], "{keys}");
    }
}

#[test]
fn appearance_follows_each_triangle_and_named_files_are_listed() {
    // Inside out and open, after a face with no area. Texture coordinates repeat X and Y.
    let mesh = "mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 1\nvt 1 1\nvt 0 0\nvn 0 0 1\n\
        f 1/1/1 1/1/1 2/2/1\nf 1/1/1 2/2/1 3/3/1\nf 1/1/1 4/1/1 2/2/1\nf 1/1/1 3/3/1 4/1/1\n";
    let body = |motion| format!("[[body]]\nmotion = '{motion}'\nshape.mesh = {{ file = 'art/m.obj', up = 'z' }}\n");
    let text = ["dynamic", "static"].map(body).concat();
    let files = [("a.toml", &*text), ("art/m.obj", mesh), ("art/paint.mtl", "newmtl red\nKd 1 0 0\n")];
    let scene = load_files(&files, &[]).unwrap();
    assert_eq!(scene.files, files.map(|(name, _)| name));
    for body in &scene.bodies {
        let Solid { surface, appearance, .. } = &*body.solid;
        let painted: Vec<usize> =
            (0..surface.triangles.len()).filter(|&at| appearance.finish_of(at).is_some()).collect();
        assert_eq!(
            (painted.len(), appearance.corners.len(), appearance.finishes[0].color),
            (3, surface.triangles.len(), Vec3::X)
        );
        for triangle in painted {
            for (position, corner) in surface.corners(triangle).into_iter().zip(appearance.corners_of(triangle)) {
                assert_eq!((corner.uv, corner.normal), (Vec2::new(position.x, -position.z), Vec3::Y));
            }
        }
    }
    let without_materials = load_files(&files[..2], &[]).unwrap();
    assert_eq!(without_materials.warnings.iter().filter(|warning| warning.contains("paint.mtl")).count(), 1);
}
