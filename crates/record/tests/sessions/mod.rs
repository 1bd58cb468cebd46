//! Scenes with each of the systems, and a user who acts on them in every way that there is.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use kerf_geometry::{Convex, Hull, Pose, Random, Solid};
use kerf_lanes::Simd;
use kerf_record::Origin;
use kerf_scene::{Embedded, Explosion, Gatherer, Scene, ToolKind};
use kerf_sim::{
    ClothAction, Command, CrowdAction, Culling, FluidAction, Frame, HandAction, Holder, Method, Side, Simulation,
    Spawn, Strike, Sweep,
};

const GROUND: &str = "
[[body]]
name = 'floor'
motion = 'static'
shape.box.size = [30, 1, 30]
position = [0, -0.5, 0]
[[body]]
name = 'block'
material = 'pine'
shape.box.size = [0.3, 0.1, 0.2]
position = [0, 0.05, 0]
";

/// Each system's name, and the tables that bring it in.
pub const SYSTEMS: [(&str, &str); 7] = [
    ("rigid", "body = [{ name = 'c', shape.capsule = { radius = 0.1, height = 0.4 }, position = [0.5, 0.5, 0], repeat.count = [2, 3, 2] }]
               joint = [{ kind = 'rope', bodies = ['c-0'], points = [[0.5, 0.5, 0], [0, 1, 0]] }]"),
    ("fracture", "body = [{ name = 'wall', material = 'stone', shape.box.size = [1, 1, 0.1], position = [0, 0.5, -0.5] }]
                  fracture = [{ time = 0.3, body = 'wall', pieces = 20, impulse = 200 }]"),
    ("saw", "body = [{ name = 'log', shape.mesh.file = 'ball.obj', position = [1, 0.3, 0], anchor = { min = [0.7, 0, -1], max = [0.8, 1, 1] } }]
             saw = [{ stroke = [{ time = 0, heel = [1.1, 0.7, -1], tip = [1.1, 0.7, 1] }, { time = 0.9, heel = [1.1, 0, -1], tip = [1.1, 0, 1] }] }]"),
    ("cloth", "cloth = [{ shape.sheet = { size = [0.8, 0.8], cells = [8, 8] }, position = [0, 0.4, 0], tear_strain = 0.3, attach = [
                 { region = { min = [-1, 0, -1], max = [-0.39, 1, -0.39] }, point = [0, 1, 0] }] }]"),
    ("water", "probe = [{ follow = 'block' }]
               [fluid]\nmin = [-0.4, 0, -0.4]\nmax = [0.4, 0.8, 0.4]\ncell = 0.08
               fill = [{ shape.box.size = [0.3, 0.6, 0.8], position = [-0.25, 0.3, 0] }]"),
    ("smoke", "[fluid]\nkind = 'smoke'\ngrid = 'octree'\nmin = [-0.5, 0, -0.5]\nmax = [0.5, 1, 0.5]\ncell = 0.0625
               source = [{ shape.sphere.radius = 0.1, position = [0, 0.3, 0] }]"),
    ("crowd", "crowd = [{ count = 12, start = { min = [-2, 0, 0.5], max = [2, 0, 2] }, goal = { min = [-1, 0, -3], max = [1, 0, -2] } }]"),
];

pub fn open(tables: &'static str) -> (Scene, Origin, Simulation) {
    let mut ball = Vec::new();
    kerf_formats::write_obj(&mut ball, "ball", &Hull::prism(0.3, 0.6, 12).to_mesh(), &Pose::IDENTITY).unwrap();
    let main = format!("include = ['parts/ground.toml']\n{tables}").leak();
    let source = Embedded(
        vec![("main.toml", main.as_bytes()), ("parts/ground.toml", GROUND.as_bytes()), ("ball.obj", ball.leak())]
            .leak(),
    );
    let (gatherer, overrides) = (Gatherer::new(&source, &[]), vec!["world.seed=7".to_owned()]);
    let scene = kerf_scene::load(&gatherer, Path::new("main.toml"), &overrides).unwrap();
    let simulation = Simulation::new(&scene, 2, Simd::best()).unwrap();
    (scene, Origin { path: "main.toml".into(), overrides, bundle: gatherer.finish().0.into() }, simulation)
}

/// What the user does in the step after a frame. It depends on nothing else.
pub fn commands(scene: &Scene, frame: &Frame) -> Vec<Command> {
    let mut random = Random::new(frame.step);
    let point = Vec3::new(random.range(-0.3, 0.3), random.range(0.2, 0.6), random.range(-0.3, 0.3));
    let (body, local_point) = (frame.bodies[1 + random.below(frame.bodies.len() - 1)].id, 0.02 * point);
    let (hand, holder) = (|action| Command::Hand(Side::Right, action), Holder::Pointer);
    let stroke = Pose::new(Vec3::new(0.05, 0.17, 0.3 + 0.1 * libm::sinf(frame.step as f32 / 3.0)), Quat::IDENTITY);
    let rock = || (0..12).map(|_| Vec3::from([0; 3].map(|_| random.range(-0.1, 0.1)))).collect::<Vec<_>>();
    let edge = |x| [DVec3::new(x, -1.0, 0.05), DVec3::new(x, 2.0, 0.05)];
    match frame.step {
        0 => vec![
            hand(HandAction::Move(stroke)),
            hand(HandAction::Fetch(ToolKind::HandSaw)),
            hand(HandAction::BearDown(0.2)),
        ],
        1..24 => vec![hand(HandAction::Move(stroke)), hand(HandAction::Trigger(true))],
        24 => {
            [HandAction::LetGo, HandAction::TakeNearest, HandAction::Take(body), HandAction::PutBack, HandAction::Lose]
                .map(hand)
                .into()
        }
        26 => {
            let solid = Arc::new(Solid::from_convex(Convex::Hull(Hull::from_points(&{ rock }()).unwrap())));
            let (material, pose) = (scene.materials[3].clone(), Pose::from_position(point + Vec3::Y));
            vec![Command::Spawn(Spawn { name: "../rock".into(), solid, material, pose, velocity: -Vec3::Y })]
        }
        28 => vec![
            Command::Grab { body, local_point },
            Command::Cloth(ClothAction::Grab { holder, cloth: 0, vertex: 40 }),
        ],
        29..33 => vec![Command::Drag { target: point }, Command::Cloth(ClothAction::Drag { holder, target: point })],
        33 => vec![
            Command::Release,
            Command::Cloth(ClothAction::Release(holder)),
            Command::Impulse { body, impulse: point, point: Some(point) },
        ],
        35 => vec![Command::Slice(Sweep { from: edge(-0.5), to: edge(0.5), kerf: 0.004 })],
        37 => vec![Command::Clamp { body, local_point }, Command::Crowd(CrowdAction::Send(vec![0, 3], Vec3::X))],
        39 => vec![Command::Strike(Strike { body, local_point, velocity: -point, radius: 0.2, pieces: 6 })],
        41 => vec![Command::Explode(Explosion { point: Vec3::new(0.0, 0.5, 1.0), radius: 1.0, speed: 6.0, pieces: 8 })],
        43..=46 => {
            vec![Command::Fluid(FluidAction {
                center: point,
                radius: 0.1,
                velocity: point,
                adds: frame.step.is_multiple_of(2),
            })]
        }
        48 => vec![Command::Cloth(ClothAction::Detect {
            method: Method::RefitOnly,
            culling: Culling::Off,
            count_misses: true,
        })],
        50 => vec![Command::Unclamp { body }, Command::Crowd(CrowdAction::Release(vec![3])), Command::Abandon],
        54 => vec![Command::Remove { body }, Command::ClearOffcuts, Command::FreshStock],
        _ => Vec::new(),
    }
}
