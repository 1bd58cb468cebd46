//! What each key of format 1 means. Saved scenes rely on all of this, so these expectations never change.

mod common;

use std::f32::consts::PI;
use std::path::Path;

use common::{BALL, body, load_text};
use glam::{DVec3, Vec3};
use kerf_geometry::{Aabb, TriangleMesh};
use kerf_scene::{
    Attachment, Camera, Cloth, Coupling, Disk, FluidKind, Holder, Joint, JointKind, Material, Motion, Pattern, Probe,
    Scene, Stand, Tool, ToolKind, World, load,
};

fn stored(name: &str) -> Scene {
    load(&Disk, &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1").join(name), &[]).unwrap()
}

fn every_key() -> Scene {
    stored("every-key.toml")
}

#[test]
fn world_camera_and_materials() {
    let scene = every_key();
    assert_eq!((&*scene.name, &*scene.description), ("Every key", "Uses each key of format 1."));
    let gravity = Vec3::new(0.0, -10.0, 0.0);
    assert_eq!(
        scene.world,
        World { gravity, step_hz: 90.0, substeps: 8, sleep: false, seed: 7, wind: Vec3::X, max_debris: 5000 }
    );
    assert_eq!(scene.camera, Some(Camera { position: Vec3::new(2.0, 1.5, 3.0), look_at: Vec3::Y }));
    let rock = Material {
        name: "rock".to_owned(),
        density: 2400.0,
        friction: 0.6,
        restitution: 0.0,
        strength: Some(5e6),
        pattern: Pattern::Cells,
        hardness: 20.0,
        color: [1.0, 128.0 / 255.0, 0.0],
        roughness: 0.5,
        metallic: 0.25,
        opacity: 0.75,
    };
    assert_eq!(*body(&scene, "crate").material, rock);
    assert_eq!(*body(&scene, "bead-0").material, Material { color: [0.0, 0.5, 1.0], ..Material::default() });
    assert_eq!(scene.files.len(), 3);
    assert!(matches!(&scene.warnings[..], [only] if only.contains("`ground` and `crate` start overlapping by 0.5 m")));
}

#[test]
fn shapes_have_their_closed_form_volumes() {
    let scene = every_key();
    let ball = PI / 6.0;
    let volumes =
        [("crate", 6.0), ("bead-0", ball), ("pill", ball + PI / 2.0), ("piston", 2.0 * PI), ("corner", 1.0 / 6.0)];
    for (name, volume) in volumes {
        assert!((body(&scene, name).solid.mass.volume / volume - 1.0).abs() < 1e-5, "{name}");
    }
    let mallet = &body(&scene, "mallet").solid;
    assert!(mallet.mass.center.abs_diff_eq(Vec3::X * 1.5, 1e-5));
    assert!(mallet.surface.bounds().size().abs_diff_eq(Vec3::new(4.0, 1.0, 1.0), 1e-5));
    let ground = body(&scene, "ground");
    assert!(ground.motion == Motion::Static && ground.solid.parts.is_empty());
    assert_eq!(ground.solid.surface.bounds().size(), Vec3::new(40.0, 0.0, 60.0));
}

#[test]
fn poses_velocities_copies_and_paths() {
    let scene = every_key();
    let tumbling = body(&scene, "crate");
    // About X, Y goes to Z. About Y, that goes to X.
    assert!((tumbling.pose.rotation * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    assert_eq!((tumbling.velocity, tumbling.angular_velocity), (Vec3::new(1.0, 2.0, 3.0), Vec3::Y * PI));
    for (copy, position) in
        [(0, [10.0, 1.0, 0.0]), (1, [11.0, 1.0, 0.0]), (2, [10.0, 3.0, 0.0]), (11, [11.0, 5.0, 4.0])]
    {
        let bead = body(&scene, &format!("bead-{copy}"));
        assert_eq!((bead.pose.position.to_array(), &*bead.source), (position, "bead"));
    }
    let piston = body(&scene, "piston");
    let path = piston.path.as_ref().unwrap();
    assert_eq!(piston.pose.position, Vec3::new(-5.0, 1.0, 0.0));
    assert_eq!(path.pose_at(1.5).position.y, 1.0 + 2.0 * 5.0 / 32.0);
    assert!((path.pose_at(2.0).rotation * Vec3::Z).abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize(), 1e-6));
}

#[test]
fn joints() {
    let scene = every_key();
    let index = |name: &str| scene.bodies.iter().position(|body| body.name == name);
    let joint = |first, second, kind, collide| Joint { bodies: (index(first).unwrap(), index(second)), kind, collide };
    let hinge = JointKind::Hinge { point: Vec3::Y * 2.0, axis: Vec3::Z, limits: Some([-PI / 2.0, PI / 4.0]) };
    let (swing_limit, twist_limits) = (Some(PI / 2.0), Some([-PI, PI]));
    let ball = JointKind::Ball { point: Vec3::Y * 3.0, axis: Vec3::Y, swing_limit, twist_limits };
    let slider = JointKind::Slider { point: Vec3::new(0.0, 1.0, 5.0), axis: Vec3::X, limits: Some([-1.0, 2.0]) };
    let rope = JointKind::Rope { points: [Vec3::new(11.0, 5.0, 4.0), Vec3::new(0.0, 1.0, -5.0)], length: 20.0 };
    let expected = [
        joint("crate", "", hinge, false),
        joint("pill", "crate", ball, true),
        joint("corner", "ground", slider, false),
        joint("bead-11", "mallet", rope, true),
        joint("bead-1", "bead-0", JointKind::Weld { point: Vec3::new(11.0, 1.0, 0.0) }, false),
    ];
    assert_eq!(scene.joints, expected);
}

#[test]
fn cloths() {
    let scene = every_key();
    let [banner, square] = &scene.cloths[..] else { panic!("there are two cloths") };
    assert_eq!((&*banner.name, banner.color, banner.velocity), ("banner", [0.25, 0.5, 1.0], Vec3::Z));
    assert_eq!((banner.mesh.positions.len(), banner.mesh.triangles.len()), (15, 16));
    assert!(banner.mesh.positions[0].abs_diff_eq(Vec3::new(-1.0, 8.5, 0.0), 1e-6));
    assert_eq!([banner.uvs[0], banner.uvs[6]].map(|uv| uv.to_array()), [[0.0, 0.0], [0.25, 0.5]]);
    let numbers = |cloth: &Cloth| {
        let Cloth { mass_per_area, stretch_stiffness, shear_stiffness, bend_stiffness, damping, .. } = *cloth;
        [mass_per_area, stretch_stiffness, shear_stiffness, bend_stiffness, damping, cloth.friction, cloth.drag]
    };
    assert_eq!(numbers(banner), [0.5, 400.0, 50.0, 0.001, 2.0, 0.25, 1.5]);
    assert_eq!((banner.flutter, banner.thickness, banner.tear_strain), (0.5, Some(0.01), Some(0.4)));
    assert_eq!(banner.pins, [0, 1]);
    let index = |name: &str| scene.bodies.iter().position(|body| body.name == name);
    let expected = [
        Attachment { vertex: 4, body: index("crate"), point: banner.mesh.positions[4], length: 0.0 },
        Attachment { vertex: 14, body: index("bead-11"), point: Vec3::new(1.0, 4.5, 4.0), length: 6.0 },
        Attachment { vertex: 10, body: None, point: Vec3::new(-1.0, 5.5, 0.0), length: 2.0 },
    ];
    assert_eq!(banner.attachments, expected);

    assert_eq!((&*square.name, square.mesh.triangles.len()), ("cloth", 2));
    assert_eq!(numbers(square), [0.2, 600.0, 30.0, 2e-4, 1.0, 0.6, 1.2]);
    assert_eq!((square.flutter, square.thickness, square.tear_strain), (0.1, None, None));
}

#[test]
fn tools_saws_and_the_players_stand() {
    let scene = load_text(
        "vr = { position = [1, 0, 2], facing_deg = 90 }
        tool = [{ kind = 'hand_saw', name = 'rip', position = [0, 1, 0], kerf = 0.003 }, { kind = 'vice' }]
        [[saw]]
        kerf = 0.004
        stroke = [{ time = 1, heel = [0, 2, -1], tip = [0, 2, 1] }, { time = 3, heel = [0, 0, -1], tip = [2, 0, 1] }]",
    )
    .unwrap();
    assert_eq!(scene.vr, Some(Stand { position: Vec3::new(1.0, 0.0, 2.0), facing: PI / 2.0 }));
    let (rip, vice) = (body(&scene, "rip"), body(&scene, "vice"));
    assert_eq!((rip.tool, rip.motion), (Some(Tool { kind: ToolKind::HandSaw, kerf: 0.003 }), Motion::Dynamic));
    assert!((rip.pose.rotation * Vec3::NEG_Z).abs_diff_eq(Vec3::X, 1e-6), "its tip is towards +X");
    assert_eq!((vice.tool.map(|tool| tool.kind), vice.motion), (Some(ToolKind::Vice), Motion::Static));
    let saw = &scene.saws[0];
    assert_eq!((saw.kerf, saw.edge_at(2.0)), (0.004, Some([DVec3::new(0.0, 1.0, -1.0), DVec3::ONE])));
    assert_eq!((saw.edge_at(0.9), saw.edge_at(3.1)), (None, None));
}

#[test]
fn defaults() {
    let empty = load_text("").unwrap();
    assert!(empty.bodies.is_empty() && empty.camera.is_none() && empty.name == "a");
    assert_eq!(empty.warnings, ["`a.toml` is empty"]);
    let gravity = Vec3::new(0.0, -9.81, 0.0);
    let world = World { gravity, step_hz: 60.0, substeps: 4, sleep: true, seed: 0, wind: Vec3::ZERO, max_debris: 5000 };
    assert_eq!((empty.world, load_text("[world]").unwrap().world), (world.clone(), world));

    let ball = &load_text(BALL).unwrap().bodies[0];
    let Material { density, friction, restitution, strength, .. } = *ball.material;
    assert_eq!((ball.motion, density, friction, restitution, strength), (Motion::Dynamic, 1000.0, 0.6, 0.0, None));

    let rope = "[[joint]]\nkind = 'rope'\nbodies = ['ball']\npoints = [[0, 0, 0], [3, 4, 0]]";
    assert!(matches!(load_text(&format!("{BALL}{rope}")).unwrap().joints[0].kind, JointKind::Rope { length: 5.0, .. }));
    let stack = load_text("[[body]]\nshape.box.size = [1, 2, 3]\nrepeat.count = [2, 2, 2]").unwrap();
    assert_eq!(stack.bodies[7].pose.position, Vec3::new(1.0, 2.0, 3.0));
}

#[track_caller]
fn assert_spans(mesh: &TriangleMesh, min: [f32; 3], max: [f32; 3]) {
    let bounds = mesh.bounds();
    assert!(bounds.min.abs_diff_eq(min.into(), 1e-3) && bounds.max.abs_diff_eq(max.into(), 1e-3), "{bounds:?}");
}

#[test]
fn water_and_probes() {
    let scene = stored("water.toml");
    assert_eq!(scene.warnings, [""; 0]);
    let water = scene.fluid.unwrap();
    assert_eq!((water.kind, water.min, water.cell), (FluidKind::Water, Vec3::new(-1.0, 0.0, -0.5), 0.05));
    assert_eq!((water.size, water.open), ([40, 30, 20], [false, false, false, true, true, false]));
    assert_eq!((water.density, water.color, water.cfl), (900.0, [0.0, 0.25, 0.5], 2.0));
    assert_eq!((water.volume_correction, water.particles_per_cell, water.max_iterations), (false, 16, 50));
    assert_eq!((water.coupling, water.effective_velocity), (Coupling::Paper, false));

    let ([slab, ball], [tap], [drain]) = (&water.fills[..], &water.sources[..], &water.drains[..]) else {
        panic!("there are two fills, a source and a drain")
    };
    assert_spans(&slab.mesh, [0.25, 0.5, -0.125], [0.75, 1.5, 0.125]);
    assert_eq!((slab.velocity, slab.inside), (Vec3::new(1.0, 2.0, 3.0), Some(Holder::Body(1))));
    assert_eq!((ball.velocity, ball.inside), (Vec3::ZERO, Some(Holder::Cloth(1))));
    assert_spans(&tap.mesh, [-0.1, 1.15, -0.25], [0.1, 1.35, 0.25]);
    assert_eq!((tap.velocity, tap.start, tap.stop), (Some(Vec3::NEG_Y), 0.5, 2.0));
    assert_spans(&drain.mesh, [-0.5625, 0.0, -0.25], [-0.4375, 0.25, 0.25]);
    assert_eq!((drain.velocity, drain.start, drain.stop), (None, 1.0, 3.0));

    let bounds = Aabb { min: Vec3::new(0.25, 0.75, -0.25), max: Vec3::new(0.75, 1.25, 0.25) };
    assert_eq!(scene.probes, [Probe { name: "in the cup".to_owned(), bounds, follow: Some(1) }]);
}

#[test]
fn smoke() {
    let smoke = stored("smoke.toml").fluid.unwrap();
    assert_eq!((smoke.kind, smoke.density, smoke.coupling), (FluidKind::Smoke, 1.2, Coupling::OneWay));
    assert_eq!((smoke.buoyancy, smoke.vorticity, smoke.fade), (-0.5, 1.0, 0.25));
    assert_eq!((smoke.fills[0].amount, smoke.sources[0].amount), (0.5, 2.0));
}

#[test]
fn defaults_of_a_fluid() {
    let tank = "probe = [{}, {}]\n[fluid]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nsource = [{ shape.sphere.radius = 1 }]\n";
    let scene = load_text(tank).unwrap();
    let water = scene.fluid.unwrap();
    assert_eq!((water.kind, water.size, water.open), (FluidKind::Water, [32; 3], [false; 6]));
    assert_eq!((water.density, water.volume_correction, water.particles_per_cell), (1000.0, true, 8));
    assert_eq!((water.cfl, water.max_iterations), (2.0, 200));
    assert_eq!((water.coupling, water.effective_velocity), (Coupling::Full, true));
    let whole = |name: &str| Probe { name: name.to_owned(), bounds: water.bounds(), follow: None };
    assert_eq!(scene.probes, [whole("probe"), whole("probe-2")]);

    let smoke = load_text(&format!("{tank}kind = 'smoke'")).unwrap().fluid.unwrap();
    assert_eq!((smoke.buoyancy, smoke.vorticity, smoke.fade), (0.15, 0.3, 0.0));
    let source = &smoke.sources[0];
    assert_eq!((source.velocity, source.amount, source.start, source.stop), (None, 1.0, 0.0, f64::INFINITY));
}

#[test]
fn crowds() {
    let people = stored("crowds.toml").people.unwrap();
    let figures = people.world.figures();
    let [visitors, strollers] = &people.crowds[..] else { panic!("there are two crowds") };
    assert_eq!((&*visitors.name, visitors.goals.len(), visitors.wanders, visitors.lab), ("visitors", 2, false, false));
    assert_eq!(
        (&*strollers.name, strollers.goals[0].max, strollers.wanders, strollers.lab),
        ("crowd", Vec3::new(9.0, 0.0, 9.0), true, true)
    );
    assert_eq!(people.world.crowds().iter().map(|crowd| crowd.people.clone()).collect::<Vec<_>>(), [0..12, 12..13]);
    assert!(figures.positions[..12].iter().all(|feet| visitors.start.contains(&Aabb::from_points([*feet]))));
    assert!((0..12).all(|person| figures.group_of(person).len() == 3));
    let names: Vec<&str> = visitors.cast.repertoire().originals().iter().map(|clip| clip.short_name()).collect();
    assert_eq!(names, ["idle", "walk", "run", "get_up"]);
}
