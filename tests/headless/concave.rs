//! Dynamic meshes keep their hollows and holes, and the cache of their hulls changes nothing but the time.

use std::fs;

use glam::{Quat, Vec3};
use kerf::{Body, Scene, Simulation};
use serde_json::Value;

use crate::support::{FLOOR, Folder, advance};

const RING: &str = include_str!("../../scenes/meshes/ring.obj");
const MUG: &str = include_str!("../../scenes/meshes/mug.obj");

/// In metres, as the meshes were generated.
const RING_RADIUS: f32 = 0.03;
const MUG_FLOOR: f32 = 0.005;
const MUG_INNER_RADIUS: f32 = 0.036;

fn in_frame_of(body: &Body, point: Vec3) -> Vec3 {
    Quat::from_array(body.rotation).inverse() * (point - Vec3::from(body.position))
}

#[track_caller]
fn assert_ball_rests_in_mug(simulation: &Simulation, radius: f32) {
    let (mug, ball) = (simulation.body("mug").unwrap(), simulation.body("ball").unwrap());
    let place = in_frame_of(&mug, ball.position.into());
    assert!(mug.hulls > 1 && mug.position[1].abs() < 1e-3, "{mug:?}");
    assert!((place.y - MUG_FLOOR - radius).abs() < 1e-3, "{place}");
    assert!(place.with_y(0.0).length() < MUG_INNER_RADIUS - radius + 1e-3, "{place}");
}

/// The linking number: how often the middle line of one ring passes through the disc of the other.
fn are_linked(first: &Body, second: &Body) -> bool {
    let point = |step: u32| {
        let along = glam::Vec2::from_angle((step % 64) as f32 / 64.0 * std::f32::consts::TAU) * RING_RADIUS;
        in_frame_of(first, Quat::from_array(second.rotation) * along.extend(0.0) + Vec3::from(second.position))
    };
    let sides = (0..64).map(|step| (point(step), point(step + 1)));
    let through = sides.filter(|(from, to)| (from.z < 0.0) != (to.z < 0.0) && from.length() < RING_RADIUS);
    through.count() == 1
}

#[test]
fn the_ball_lands_in_the_mug_and_the_rings_hang_from_each_other() {
    let mut simulation = Simulation::new(&Scene::open("mug").unwrap()).unwrap();
    let mut rings: Vec<Body> = simulation.bodies().into_iter().filter(|body| body.source.ends_with("ring")).collect();
    rings.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
    assert!(rings.len() == 5 && !are_linked(&rings[0], &rings[3]));
    let mut lowest = f32::MAX;
    for step in 0..1000 {
        simulation.step();
        let now: Vec<Body> = rings.iter().map(|ring| simulation.body(&ring.name).unwrap()).collect();
        assert!(now.windows(2).all(|pair| are_linked(&pair[0], &pair[1])), "step {step}: {now:?}");
        lowest = lowest.min(now[4].position[1]);
    }
    // Hanging taut from a peg at 0.34, each ring is 48 mm below the last, and the first is 16 mm below the peg.
    assert!((lowest - (0.34 - 0.016 - 4.0 * 0.048)).abs() < 0.01, "{lowest}");
    assert_ball_rests_in_mug(&simulation, 0.02);
}

fn mug_with_ball(radius: f32, [x, y, z]: [f32; 3]) -> Folder {
    let bodies = format!(
        "[[body]]\nname = 'mug'\nshape.mesh = {{ file = 'mug.obj' }}\n\
         [[body]]\nname = 'ball'\nshape.sphere = {{ radius = {radius} }}\nposition = [{x}, {y}, {z}]\n"
    );
    let folder = Folder::with_scene(&[FLOOR, &bodies]);
    folder.write("mug.obj", MUG);
    folder
}

#[test]
fn a_ball_that_only_just_fits_reaches_the_floor_of_the_mug() {
    let mut simulation = mug_with_ball(0.033, [0.0, 0.2, 0.0]).simulation();
    advance(&mut simulation, 180);
    assert_ball_rests_in_mug(&simulation, 0.033);
}

#[test]
fn the_handles_hole_is_open() {
    let simulation = mug_with_ball(0.01, [1.0, 1.0, 1.0]).simulation();
    let is_blocked = |x: f32, y: f32| simulation.cast_ray([x, y, -1.0], [0.0, 0.0, 1.0], 2.0).unwrap().is_some();
    for (x, y) in [(0.043, 0.027), (0.043, 0.068), (0.055, 0.0475), (0.067, 0.0475)] {
        assert!(!is_blocked(x, y), "{x}, {y}");
    }
    assert!(is_blocked(0.0735, 0.0475) && is_blocked(0.046, 0.075) && is_blocked(0.038, 0.0475));
}

fn tumbling_ring() -> Folder {
    let ring = "[[body]]\nname = 'ring'\nshape.mesh = { file = 'ring.obj' }\n\
                position = [0, 0.1, 0]\nrotation_deg = [30, 20, 10]\n";
    let folder = Folder::with_scene(&[FLOOR, ring]);
    folder.write("ring.obj", RING);
    folder
}

#[track_caller]
fn hash_with_cache(folder: &Folder, cache: &str) -> Value {
    let mut command = folder.command("run scene.toml --steps 40 --report report.json");
    let ended = command.env("KERF_CACHE_DIR", cache).output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
    serde_json::from_str::<Value>(&folder.read("report.json")).unwrap()["state_hash"].clone()
}

#[test]
fn the_state_is_the_same_whatever_the_cache_holds() {
    let folder = tumbling_ring();
    let expected = hash_with_cache(&folder, "");
    assert_eq!(folder.list(""), ["report.json", "ring.obj", "scene.toml"]);
    assert_eq!(hash_with_cache(&folder, "cache"), expected, "cold");

    let [name] = &folder.list("cache/hulls")[..] else { panic!("one mesh makes one entry") };
    let entry = folder.path("cache/hulls").join(name);
    let whole = fs::read(&entry).unwrap();
    fs::File::options().write(true).open(&entry).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(hash_with_cache(&folder, "cache"), expected, "warm");
    assert_eq!(entry.metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH, "it was made again");

    for damaged in [&whole[..whole.len() / 2], &whole[1..], &[]] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(hash_with_cache(&folder, "cache"), expected, "damaged");
        assert_eq!(fs::read(&entry).unwrap(), whole);
    }
    // Not even the superuser can write in place of a folder, or inside a file.
    fs::remove_file(&entry).and_then(|()| fs::create_dir(&entry)).unwrap();
    assert_eq!(hash_with_cache(&folder, "cache"), expected, "a folder in the way");
    assert_eq!(folder.list("cache/hulls").len(), 1);
    assert_eq!(hash_with_cache(&folder, "ring.obj"), expected, "no folder can be made");
}

#[test]
fn the_cache_goes_by_content_and_not_by_name() {
    let folder = tumbling_ring();
    let first = hash_with_cache(&folder, "cache");
    folder.write("ring.obj", MUG);
    assert_eq!(hash_with_cache(&folder, "cache"), hash_with_cache(&folder, ""));

    folder.write("copy.obj", RING);
    folder.write("scene.toml", &folder.read("scene.toml").replace("ring.obj", "copy.obj"));
    assert_eq!((hash_with_cache(&folder, "cache"), folder.list("cache/hulls").len()), (first, 2));
}

#[test]
fn a_mesh_that_needs_too_many_hulls_gets_a_warning() {
    // Six hundred tetrahedra, well apart.
    let tetrahedron = |index: i32| {
        let [x, y, z] = [index % 10, index / 10 % 10, index / 100].map(|cell| cell as f32 * 0.3);
        let corners = [[x, y, z], [x + 0.1, y, z], [x, y + 0.1, z], [x, y, z + 0.1]];
        corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat()
            + "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"
    };
    let folder = tumbling_ring();
    folder.write("ring.obj", &(0..600).map(tetrahedron).collect::<String>());
    let warning = folder.kerf("check scene.toml", 0).stderr;
    assert!(warning.contains("scene.toml:") && warning.contains("too thin or intricate"), "{warning}");
}
