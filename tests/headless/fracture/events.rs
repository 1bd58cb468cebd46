//! Breaking by events and tools.

use glam::Quat;
use kerf::{Command, Explosion, Fracture};
use kerf_lanes::Simd;

use super::*;
use crate::support::{FLOOR, advance};

const BLOCK: &str = "[[body]]\nname = 'block'\nshape.box.size = [2, 1, 0.6]\nposition = [0, 0.5, 0]\n";

/// Every kind of shape, and the public meshes where they are at hand.
fn shapes(public: bool) -> Vec<String> {
    let mesh =
        |path: String| format!("mesh = {{ file = '{}/{path}', fit = 1.5, center = true }}", env!("CARGO_MANIFEST_DIR"));
    if public {
        let names = ["spot.obj", "armadillo.obj", "stanford-bunny.obj", "bunny.ply", "torus.STL", "featuretype.STL"];
        let names = names.into_iter().chain(["mengerSponge3.glb", "Duck.glb"]);
        return names.map(|name| mesh(format!("../shared/data/meshes/{name}"))).collect();
    }
    let compound =
        "compound = [{ box.size = [1, 0.2, 1] }, { cylinder = { radius = 0.2, height = 1 }, position = [0, 0.6, 0] }]";
    let plain = ["box.size = [2, 1, 0.6]", "sphere.radius = 0.7", "capsule = { radius = 0.3, height = 2 }", compound];
    plain
        .map(String::from)
        .into_iter()
        .chain(["mug", "statue"].map(|name| mesh(format!("scenes/meshes/{name}.obj"))))
        .collect()
}

fn event(time: f32, body: &str, point: [f32; 3], pieces: usize) -> String {
    format!("[[fracture]]\ntime = {time}\nbody = '{body}'\npoint = {point:?}\npieces = {pieces}\n")
}

/// About the origin, from the exported meshes, so that it owes nothing to the engine's own inertia.
fn angular_momentum(simulation: &Simulation, folder: &Folder) -> DVec3 {
    simulation.export(folder.path("out")).unwrap();
    let own = |body: &Body| {
        let name = format!("out/{}.obj", body.name);
        let mesh = kerf_formats::read_mesh(&name, folder.read(&name).as_bytes()).unwrap();
        assert!(mesh.is_closed() && mesh.signed_volume() > 0.0, "{name}");
        let mass = mesh.mass_properties();
        let inertia = mass.inertia.as_dmat3() * f64::from(body.mass / body.volume);
        center(body).as_dvec3().cross(momentum(std::slice::from_ref(body)))
            + inertia * Vec3::from(body.angular_velocity).as_dvec3()
    };
    simulation.bodies().iter().map(own).sum()
}

fn motion_is_inherited(shape: &str) {
    let body =
        format!("[[body]]\nname = 'a'\nshape.{shape}\nvelocity = [1, 2, -1]\nangular_velocity_deg = [100, -200, 60]\n");
    let folder = Folder::with_scene(&[NO_GRAVITY, &body, &event(0.0, "a", [0.2, 0.1, 0.1], 50)]);
    let mut simulation = folder.simulation();
    let parent = kerf_scene::load(&kerf_scene::Disk, &folder.path("scene.toml"), &[]).unwrap().bodies.remove(0);
    let (mass, linear) = (parent.solid.mass, momentum(&simulation.bodies()));
    let angular = mass.center.as_dvec3().cross(linear) + (mass.inertia * parent.angular_velocity).as_dvec3() * 1000.0;
    for steps in [1, 30] {
        advance(&mut simulation, steps);
        assert!(simulation.bodies().len() >= 25, "{shape}");
        // The dust had the parent's velocity, give or take its spin.
        let dust = simulation.report().dust_volume / volume(&simulation);
        let linear_error = (momentum(&simulation.bodies()) + linear * dust).distance(linear) / linear.length();
        let angular_error = angular_momentum(&simulation, &folder).distance(angular) / angular.length();
        assert!(
            linear_error < (1e-5 + 2.0 * dust).min(1e-3) && angular_error < 1e-3 + dust,
            "{shape}, {steps}: {linear_error}, {angular_error}"
        );
    }
}

fn stays_still_for_five_generations(shape: &str) {
    let body = format!("[[body]]\nname = 'a'\nshape.{shape}\nposition = [3, 1, -2]\nrotation_deg = [10, 20, 30]\n");
    let events: String = (0..5).map(|round| event(0.1 * round as f32, "a", [3.1, 1.2, -1.9], 20)).collect();
    let mut simulation = start(&["[world]\ngravity = [0, 0, 0]\nsleep = false\n", &body, &events]);
    let (whole, mut count) = (volume(&simulation), 1);
    for _ in 0..5 {
        simulation.step();
        let born = simulation.bodies();
        advance(&mut simulation, 5);
        assert!(born.len() >= count + 9, "{shape}: {count} to {}", born.len());
        count = born.len();
        for (then, now) in born.iter().zip(simulation.bodies()) {
            let speed = Vec3::from(now.velocity).length();
            assert!(center(then).distance(center(&now)) < 1e-4 && speed < 1e-3, "{shape}: {then:?} to {now:?}");
        }
    }
    assert!(
        (volume(&simulation) / whole - 1.0).abs() < 1e-5 && simulation.report().dust_volume < 0.002 * whole,
        "{shape}"
    );
    assert_eq!(simulation.report().fractures, 5);
}

#[test]
fn pieces_keep_the_momentum_of_a_spinning_parent() {
    shapes(false).iter().for_each(|shape| motion_is_inherited(shape));
}

#[test]
fn with_no_gravity_and_no_impulse_pieces_stay_still() {
    shapes(false).iter().for_each(|shape| stays_still_for_five_generations(shape));
}

#[test]
#[ignore = "needs ../shared/data"]
fn both_hold_for_public_meshes() {
    for shape in shapes(true) {
        motion_is_inherited(&shape);
        stays_still_for_five_generations(&shape);
    }
}

#[test]
fn an_event_comes_in_the_step_that_its_time_falls_in_and_gives_its_impulse_outwards() {
    let mut simulation = start(&[NO_GRAVITY, BLOCK, &event(0.35, "block", [0.0, 0.5, 0.0], 40), "impulse = 600"]);
    advance(&mut simulation, 21);
    assert_eq!(simulation.bodies().len(), 1);
    advance(&mut simulation, 1);
    let pieces = simulation.bodies();
    let outwards = |body: &Body| body.mass * Vec3::from(body.velocity).dot((center(body) - Vec3::Y * 0.5).normalize());
    let total: f32 = pieces.iter().map(outwards).sum();
    assert!(pieces.iter().all(|piece| outwards(piece) > 0.0) && (total / 600.0 - 1.0).abs() < 0.1, "{total}");
    let names: std::collections::BTreeSet<_> = pieces.iter().map(|piece| &piece.name).collect();
    assert!(names.len() == pieces.len() && pieces.iter().all(|piece| piece.source == "block"));
}

#[test]
fn what_loses_its_support_falls() {
    let beam = "[[body]]\nname = 'beam'\nshape.box.size = [4, 0.2, 0.2]\nposition = [2, 2, 0]\n\
                anchor = { min = [-1, 1, -1], max = [0.1, 3, 1] }\n\
                [[body]]\nname = 'load'\nshape.box.size = [0.1, 0.1, 0.1]\nposition = [3.8, 2.15, 0]\n";
    let mut simulation = start(&[FLOOR, beam, &event(1.5, "beam", [2.0, 2.0, 0.0], 12), "radius = 0.4"]);
    advance(&mut simulation, 89);
    assert!(simulation.body("load").unwrap().asleep && simulation.body("beam").unwrap().position == [2.0, 2.0, 0.0]);
    advance(&mut simulation, 200);
    let (held, fallen): (Vec<_>, Vec<_>) = pieces_of(&simulation, "beam").into_iter().partition(|piece| piece.anchored);
    assert!(matches!(&held[..], [stump] if (center(stump) - Vec3::new(0.8, 2.0, 0.0)).length() < 0.15), "{held:?}");
    assert!(largest(&fallen).volume > 0.05 && fallen.iter().all(|piece| center(piece).y < 0.5));
    assert!(simulation.body("load").unwrap().position[1] < 0.5);
}

#[test]
fn joints_and_the_hand_follow_their_pieces() {
    let hung = "[[body]]\nname = 'bar'\nshape.box.size = [3, 0.2, 0.2]\nposition = [0, 3, 0]\n\
                [[joint]]\nkind = 'ball'\nbodies = ['bar']\npoint = [-1.4, 3, 0]\n\
                [[body]]\nname = 'weight'\nshape.sphere.radius = 0.12\nposition = [1.4, 2.85, 0]\n\
                [[joint]]\nkind = 'weld'\nbodies = ['weight', 'bar']\npoint = [1.4, 2.95, 0]\n";
    let mut simulation = start(&[FLOOR, hung, &event(0.1, "bar", [0.0, 3.0, 0.0], 10), "radius = 0.4"]);
    simulation.send(Command::Grab { body: "bar".into(), point: [1.3, 3.0, 0.0] }).unwrap();
    advance(&mut simulation, 30);
    simulation.send(Command::Drag { target: [3.0, 4.0, 0.0] }).unwrap();
    advance(&mut simulation, 120);
    let mut pieces = pieces_of(&simulation, "bar");
    pieces.retain(|piece| center(piece).y > 1.0);
    pieces.sort_by(|a, b| center(a).x.total_cmp(&center(b).x));
    let [hanging, held] = &pieces[..] else { panic!("{pieces:?}") };
    assert!(
        center(hanging).distance(Vec3::new(-1.4, 3.0, 0.0)) < 0.6
            && center(held).distance(Vec3::new(3.0, 4.0, 0.0)) < 0.6
    );
    let weight = simulation.body("weight").unwrap();
    assert!(Quat::from_array(weight.rotation).angle_between(Quat::from_array(held.rotation)) < 0.01);
    assert!(center(&weight).distance(center(held)) < 0.7);
}

#[test]
fn past_the_limit_on_debris_the_smallest_shards_are_counted_as_dust() {
    let run = |limit: usize| {
        let world = format!("{NO_GRAVITY}max_debris = {limit}\n");
        let mut simulation = start(&[&world, BLOCK, &event(0.0, "block", [0.0, 0.5, 0.0], 60)]);
        simulation.step();
        assert!((volume(&simulation) - 1.2).abs() < 1e-5);
        let mut volumes: Vec<f32> = simulation.bodies().iter().map(|body| body.volume).collect();
        volumes.sort_by(|a, b| b.total_cmp(a));
        (volumes, simulation.report().warnings)
    };
    let ((all, quiet), (kept, warnings)) = (run(100), run(25));
    assert!(quiet.is_empty() && kept == all[..25] && warnings[0].contains("max_debris"), "{warnings:?}");
}

#[test]
fn the_tools_break_what_has_no_strength() {
    let far = "[[body]]\nname = 'far'\nshape.sphere.radius = 0.1\nposition = [0, 0.5, 1.5]\n\
               [[body]]\nname = 'safe'\nshape.sphere.radius = 0.1\nposition = [0, 0.5, -2.5]\n";
    let mut simulation = start(&[NO_GRAVITY, FLOOR, BLOCK, far]);
    let mut chip = Fracture::new("block", [1.0, 1.0, 0.3], 10);
    chip.radius = 0.3;
    simulation.send(Command::Fracture(chip)).unwrap();
    simulation.step();
    let chipped = pieces_of(&simulation, "block");
    assert!(chipped.len() > 5 && simulation.body("block").unwrap().volume > 1.15);

    simulation.send(Command::Explode(Explosion::new([0.0, 0.5, 0.0], 1.0))).unwrap();
    simulation.step();
    assert!(pieces_of(&simulation, "block").len() > chipped.len() + 40);
    let velocity = |name: &str| Vec3::from(simulation.body(name).unwrap().velocity);
    assert!(velocity("far").distance(Vec3::Z * 2.5) < 1e-4 && velocity("safe") == Vec3::ZERO);

    let refused = [("floor", 10, "not a dynamic solid"), ("far", 1, "from 2 to 10000"), ("fra", 10, "no body")];
    for (body, pieces, message) in refused {
        let error = simulation.send(Command::Fracture(Fracture::new(body, [0.0; 3], pieces))).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn only_the_seed_changes_the_pieces() {
    let folder = Folder::with_scene(&[FLOOR, BLOCK, &event(0.1, "block", [0.5, 0.5, 0.0], 80), "impulse = 4000"]);
    let hash = |flags: &str| folder.report(&format!("run scene.toml --steps 60 {flags}"))["state_hash"].clone();
    let first = hash("--threads 1 --simd scalar");
    for (threads, simd) in [2, 5, 1].into_iter().cycle().zip(Simd::supported()) {
        assert_eq!(hash(&format!("--threads {threads} --simd {simd}")), first);
    }
    assert_ne!(hash("--set world.seed=1"), first);
}

#[test]
fn the_far_part_of_a_wall_stands_without_an_anchor() {
    for material in ["concrete", "pine"] {
        let wall = format!(
            "[[body]]\nname = 'wall'\nmaterial = '{material}'\nshape.box.size = [6, 3, 0.3]\nposition = [0, 1.5, 0]\n"
        );
        let mut simulation = start(&[FLOOR, &wall, &event(0.0, "wall", [-2.5, 2.0, 0.0], 40)]);
        advance(&mut simulation, 120);
        let standing = simulation.body("wall").unwrap();
        assert!(standing.volume > 0.3 * 5.4 && standing.rotation[3].abs() > 0.999, "{standing:?}");
    }
}

#[test]
fn shards_drop_out_of_a_floor() {
    let slab = "[[body]]\nname = 'slab'\nshape.box.size = [4, 0.2, 4]\nposition = [0, 2, 0]\n\
                anchor = { min = [-3, 0, -3], max = [-1.9, 3, 3] }\n";
    for seed in 0..4 {
        let world = format!("[world]\nseed = {seed}\n");
        let mut simulation = start(&[&world, FLOOR, slab, &event(0.0, "slab", [0.0, 2.1, 0.0], 50)]);
        advance(&mut simulation, 180);
        assert!(
            pieces_of(&simulation, "slab").iter().all(|piece| piece.anchored || center(piece).y < 1.0),
            "seed {seed}"
        );
    }
}

#[test]
fn an_explosion_among_many_bodies_breaks_the_nearest() {
    let bricks = "[[body]]\nname = 'brick'\nshape.box.size = [0.2, 0.2, 0.2]\nposition = [-0.4, -0.4, -0.4]\n\
                  repeat.count = [5, 5, 5]\n[[explosion]]\npoint = [0, 0, 0]\npieces = 60\n";
    let mut simulation = start(&[NO_GRAVITY, bricks]);
    simulation.step();
    assert!(
        simulation.report().fractures == 20
            && simulation.body("brick-62").is_none()
            && simulation.body("brick-0").is_some()
    );
}

#[test]
fn exported_pieces_keep_their_texture_coordinates() {
    let body = "[[body]]\nname = 'a'\nshape.mesh.file = 'a.obj'\n";
    let folder = Folder::with_scene(&[NO_GRAVITY, body, &event(0.0, "a", [0.2, 0.2, 0.2], 8)]);
    // Each corner's coordinates are its own x and y.
    folder.write(
        "a.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 0 1\n\
         f 1/1 3/3 2/2\nf 1/1 2/2 4/1\nf 2/2 3/3 4/1\nf 1/1 4/1 3/3\n",
    );
    folder.kerf("run scene.toml --steps 1 --export out", 0);
    let mut outer_area = 0.0;
    for name in folder.list("out") {
        let text = folder.read(&format!("out/{name}"));
        let model = kerf_formats::read_model(&name, text.as_bytes(), &mut |_| Err(String::new())).unwrap();
        assert!(model.mesh.is_closed());
        for (triangle, corners) in model.appearance.corners.iter().enumerate() {
            let [a, b, c] = model.mesh.corners(triangle);
            let is_at =
                |(corner, at): (&kerf_geometry::Corner, Vec3)| corner.uv.distance(glam::vec2(at.x, 1.0 - at.y)) < 1e-5;
            outer_area +=
                if corners.iter().zip([a, b, c]).all(is_at) { 0.5 * (b - a).cross(c - a).length() } else { 0.0 };
        }
    }
    assert!((outer_area - 1.5 - 0.75_f32.sqrt()).abs() < 1e-3, "{outer_area}");
}
