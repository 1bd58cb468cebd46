//! Meshes and mass properties against closed forms.

use glam::{Mat3, Quat, Vec3};
use kerf_geometry::{Convex, Hull, MassProperties, Part, Pose, Random, Solid, TriangleMesh};

fn box_mass(size: Vec3, pose: Pose) -> MassProperties {
    let (volume, square) = (size.element_product(), size * size);
    let moments = Mat3::from_diagonal((square.element_sum() - square) * volume / 12.0);
    let rotation = Mat3::from_quat(pose.rotation);
    MassProperties { volume, center: pose.position, inertia: rotation * moments * rotation.transpose() }
}

fn assert_close(found: MassProperties, expected: MassProperties, share: f32) {
    let scale = expected.inertia.to_cols_array().into_iter().fold(0.0, f32::max);
    let close = (found.volume / expected.volume - 1.0).abs() < share
        && found.center.distance(expected.center) < share * expected.volume.cbrt()
        && found.inertia.abs_diff_eq(expected.inertia, share * scale);
    assert!(close, "{found:?} is not {expected:?}");
}

/// The mesh with three vertices of its own for each triangle, as an STL file has it.
fn soup(mesh: &TriangleMesh) -> TriangleMesh {
    let count = mesh.triangles.len();
    TriangleMesh {
        positions: (0..count).flat_map(|triangle| mesh.corners(triangle)).collect(),
        triangles: (0..count as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect(),
    }
}

#[test]
fn placed_boxes_have_the_textbook_inertia_and_principal_axes() {
    let mut random = Random::new(1);
    for _ in 0..200 {
        let size = Vec3::ONE + random.in_box(Vec3::splat(0.8));
        let pose = Pose::new(random.in_box(Vec3::splat(10.0)), random.rotation());
        let mass = Hull::cuboid(size).transformed(&pose).mass_properties();
        assert_close(mass, box_mass(size, pose), 1e-4);

        let (rotation, moments) = mass.principal_axes();
        let axes = Mat3::from_quat(rotation);
        let inertia = axes * Mat3::from_diagonal(moments) * axes.transpose();
        assert_close(MassProperties { inertia, ..mass }, mass, 1e-5);
    }
}

#[test]
fn a_box_far_from_the_origin_loses_no_precision() {
    let (size, pose) = (Vec3::new(1.0, 2.0, 3.0), Pose::from_position(Vec3::splat(100_000.0)));
    assert_close(Hull::cuboid(size).transformed(&pose).mass_properties(), box_mass(size, pose), 1e-6);
}

#[test]
fn upright_shapes_have_exactly_the_identity_for_principal_axes() {
    for hull in [Hull::cuboid(Vec3::ONE), Hull::cuboid(Vec3::new(0.3, 7.1, 0.002)), Hull::prism(0.3, 1.0, 7)] {
        assert_eq!(hull.mass_properties().principal_axes().0, Quat::IDENTITY);
    }
}

#[test]
fn round_meshes_are_closed_and_agree_with_the_closed_forms() {
    for convex in [
        Convex::Sphere { radius: 0.7 },
        Convex::Capsule { radius: 0.2, height: 1.5 },
        Convex::Capsule { radius: 0.5, height: 1.3 },
        Convex::Capsule { radius: 0.5, height: 1.0 },
        Convex::Cylinder { radius: 0.4, height: 0.1 },
        Convex::Cylinder { radius: 0.1, height: 2.0 },
    ] {
        let mesh = convex.to_mesh();
        assert!(mesh.is_closed());
        assert_eq!(mesh.welded(), mesh);
        let faces_out = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).dot(a) > 0.0;
        assert!((0..mesh.triangles.len()).all(|triangle| faces_out(mesh.corners(triangle))));
        let (found, exact) = (mesh.mass_properties(), convex.mass_properties());
        assert!((0.992..1.0).contains(&(found.volume / exact.volume)));
        // Inertia goes with the fifth power of size, so the flats cost it nearly twice what they cost the volume.
        assert_close(found, exact, 0.016);
    }
}

#[test]
fn two_halves_weigh_what_the_whole_does() {
    let whole = Pose::new(Vec3::new(1.0, 2.0, 3.0), Random::new(2).rotation());
    let piece = |width: f32, x: f32| Part {
        pose: whole * Pose::from_position(Vec3::X * x),
        convex: Convex::Hull(Hull::cuboid(Vec3::new(width, 2.0, 3.0))),
    };
    let solid = Solid::from_parts(vec![piece(1.0, -1.5), piece(3.0, 0.5)]);
    let expected = box_mass(Vec3::new(4.0, 2.0, 3.0), whole);
    assert_close(solid.mass, expected, 1e-5);
    assert!(solid.surface.is_closed());
    assert_close(solid.surface.mass_properties(), expected, 1e-5);
}

#[test]
fn welding_closes_a_soup_and_drops_what_is_unused() {
    let cube = Hull::cuboid(Vec3::ONE).transformed(&Pose::from_position(Vec3::splat(0.5))).to_mesh();
    let mut mesh = soup(&cube);
    assert!(!mesh.is_closed());
    let signed_zeros = |position: Vec3| Vec3::select(position.cmpeq(Vec3::ZERO), -Vec3::ZERO, position);
    mesh.positions[..9].iter_mut().for_each(|position| *position = signed_zeros(*position));
    mesh.positions.extend([Vec3::splat(9.0); 2]);
    mesh.triangles.push([0, 36, 37]);
    let welded = mesh.welded();
    assert!(welded.is_closed());
    assert_eq!((welded.positions.len(), welded.triangles.len()), (8, 12));
    assert!((0..12).all(|triangle| welded.corners(triangle) == cube.corners(triangle)));
}

#[test]
fn a_mesh_has_its_own_mass_only_if_it_encloses_a_volume() {
    let cube = |x: f32| Part { pose: Pose::from_position(Vec3::X * x), convex: Convex::Hull(Hull::cuboid(Vec3::ONE)) };
    let pair = soup(&Solid::from_parts(vec![cube(-1.0), cube(1.0)]).surface);
    let (mut inside_out, mut open) = (pair.clone(), pair.clone());
    inside_out.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    open.triangles.pop();
    let volumes = |mesh: TriangleMesh| {
        [Solid::from_surface(mesh.clone()), Solid::wrapping(mesh).unwrap()].map(|solid| solid.mass.volume)
    };
    assert_close(inside_out.mass_properties(), pair.mass_properties(), 1e-6);
    assert_eq!(volumes(pair), [2.0, 2.0]);
    assert_eq!(volumes(inside_out), [2.0, 2.0]);
    assert_eq!(volumes(open), [0.0, 3.0]);

    let sheet = TriangleMesh { positions: vec![Vec3::X, Vec3::Y, Vec3::Z], triangles: vec![[0, 1, 2], [2, 1, 0]] };
    assert!(Solid::wrapping(sheet).unwrap().mass.volume > 0.0);
    assert!(Solid::wrapping(TriangleMesh::default()).is_err());
}
