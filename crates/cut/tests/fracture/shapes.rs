use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use kerf_geometry::{Appearance, Convex, Hull, Part, Pose, Random, Solid, TriangleMesh, decompose};

pub fn cuboid(x: f32, y: f32, z: f32) -> Solid {
    Solid::from_convex(Convex::Hull(Hull::cuboid(vec3(x, y, z))))
}

pub fn boxes(placed: &[(Vec3, Vec3)]) -> Solid {
    let part =
        |&(at, size): &(Vec3, Vec3)| Part { pose: Pose::from_position(at), convex: Convex::Hull(Hull::cuboid(size)) };
    Solid::from_parts(placed.iter().map(part).collect())
}

pub fn concave(mesh: TriangleMesh) -> Solid {
    let hulls = decompose(&mesh, &|_| ()).unwrap();
    Solid::from_closed(mesh, Appearance::default(), hulls)
}

/// Round Y, with a radius of 1, and a tube whose radius ripples by `ripple` of itself.
pub fn ring(tube: f32, ripple: f32) -> TriangleMesh {
    let (around, across) = (40, 14);
    let mut mesh = TriangleMesh::default();
    for (step, turn) in (0..around).flat_map(|step| (0..across).map(move |turn| (step, turn))) {
        let (major, minor) = (TAU * step as f32 / around as f32, TAU * turn as f32 / across as f32);
        let tube = tube * (1.0 + ripple * (5.0 * major).sin() * (3.0 * minor).cos());
        let radius = 1.0 + tube * minor.cos();
        mesh.positions.push(vec3(radius * major.cos(), tube * minor.sin(), radius * major.sin()));
        let at = |step: u32, turn: u32| step % around * across + turn % across;
        let [a, b, c, d] = [at(step, turn), at(step, turn + 1), at(step + 1, turn + 1), at(step + 1, turn)];
        mesh.triangles.extend([[a, b, c], [a, c, d]]);
    }
    mesh
}

/// A unit cube with cubic cavities at these centres.
pub fn hollow_cube(cavities: &[Vec3], side: f32) -> Solid {
    let mut mesh = Hull::cuboid(Vec3::ONE).to_mesh();
    for &center in cavities {
        let (cavity, first) = (Hull::cuboid(Vec3::splat(side)).to_mesh(), mesh.positions.len() as u32);
        mesh.positions.extend(cavity.positions.iter().map(|&position| position + center));
        mesh.triangles.extend(cavity.triangles.iter().map(|&[a, b, c]| [first + a, first + c, first + b]));
    }
    concave(mesh)
}

/// Solids of every kind that a scene can make, from a millimetre to a hundred metres.
pub fn assorted(random: &mut Random) -> Vec<Solid> {
    let boulder: Vec<Vec3> = (0..30).map(|_| random.unit_vector() * vec3(1.0, 0.6, 0.8) + 5.0).collect();
    let bubbles: Vec<Vec3> =
        (0..8).map(|bits| Vec3::from([1, 2, 4].map(|bit| (bits / bit % 2) as f32 * 0.5 - 0.25))).collect();
    vec![
        cuboid(1.0, 1.0, 1.0),
        cuboid(0.001, 0.002, 0.001),
        cuboid(100.0, 30.0, 2.0),
        cuboid(1.0, 1.0, 0.002),
        cuboid(3.0, 0.02, 0.02),
        Solid::from_convex(Convex::Hull(Hull::from_points(&boulder).unwrap())),
        Solid::from_convex(Convex::Sphere { radius: 0.5 }),
        Solid::from_convex(Convex::Capsule { radius: 0.2, height: 1.0 }),
        Solid::from_convex(Convex::Cylinder { radius: 0.5, height: 0.1 }),
        concave(ring(0.35, 0.4)),
        hollow_cube(&[Vec3::ZERO], 0.9),
        hollow_cube(&bubbles, 0.1),
        boxes(&[(Vec3::ZERO, vec3(2.0, 0.2, 1.0)), (vec3(0.5, -0.6, 0.0), vec3(0.2, 1.0, 0.2))]),
    ]
}
