//! What is drawn of a body while it is sawn, and afterwards.

use std::collections::BTreeSet;

use bevy::ecs::message::MessageCursor;
use kerf_geometry::{Convex, Solid, TriangleMesh};
use kerf_lanes::Simd;
use kerf_scene::Scene;
use kerf_sim::Simulation;

use super::tests::Screen;
use super::*;
use crate::app::test_scene;
use crate::app::view::figure::Figured;

const STEPS: usize = 20;

/// Each triangle of a unit sphere's mesh as four.
fn finer(mut mesh: TriangleMesh) -> TriangleMesh {
    for corners in std::mem::take(&mut mesh.triangles) {
        let ([a, b, c], first) = (corners, mesh.positions.len() as u32);
        let [p, q, r] = corners.map(|vertex| mesh.positions[vertex as usize]);
        mesh.positions.extend([p + q, q + r, r + p].map(Vec3::normalize));
        let [ab, bc, ca] = [first, first + 1, first + 2];
        mesh.triangles.extend([[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]);
    }
    mesh.welded()
}

/// A weightless oak ball of radius 1 at the origin, which a saw enters in the first step and leaves in the last.
fn ball() -> Scene {
    let key = |time: f32, y: f32| format!("{{ time = {time}, heel = [0.31, {y}, -2], tip = [0.31, {y}, 2] }}");
    let mut scene = test_scene(&format!(
        "[world]\ngravity = [0, 0, 0]\nstep_hz = {STEPS}\n[[body]]\nmaterial = 'oak'\nshape.sphere.radius = 1\n\
         [[saw]]\nkerf = 0.01\nstroke = [{}, {}]",
        key(0.0, 1.0),
        key(1.0, -1.01)
    ));
    let coarse = Convex::Sphere { radius: 1.0 }.to_mesh();
    let hull = kerf_geometry::Hull::from_points(&coarse.positions).unwrap();
    scene.bodies[0].solid = Arc::new(Solid::from_closed(finer(finer(coarse)), default(), vec![hull]));
    scene
}

fn triangles(mesh: &Mesh) -> usize {
    mesh.indices().unwrap().len() / 3
}

impl Screen {
    fn step(&mut self, scene: &Scene, simulation: &mut Simulation) {
        simulation.step();
        self.follow(scene, simulation.frame(), usize::MAX, false);
        self.0.update();
    }

    fn entities(&mut self) -> BTreeSet<Entity> {
        self.0.world_mut().query_filtered::<Entity, With<Mesh3d>>().iter(self.0.world()).collect()
    }

    /// Every vertex that is drawn: where it is in the world and in the grain, and its normal.
    fn vertices(&mut self) -> Vec<[Vec3; 3]> {
        let mut query = self.0.world_mut().query::<(&Mesh3d, &MeshMaterial3d<Figured>, &Transform)>();
        let of_entity = |(mesh, paint, transform): (&Mesh3d, &MeshMaterial3d<Figured>, &Transform)| {
            let (mesh, paint) = (self.assets().get(&mesh.0).unwrap(), self.assets().get(&paint.0).unwrap());
            let read = |name| mesh.attribute(name).unwrap().as_float3().unwrap().iter().map(|&at| Vec3::from(at));
            let placed = |(at, normal)| {
                [transform.transform_point(at), paint.extension.figure.from_mesh.transform_point3(at), normal]
            };
            read(Mesh::ATTRIBUTE_POSITION).zip(read(Mesh::ATTRIBUTE_NORMAL)).map(placed).collect::<Vec<_>>()
        };
        query.iter(self.0.world()).flat_map(of_entity).collect()
    }
}

#[test]
fn after_the_bite_only_the_slot_is_uploaded_and_the_entities_and_the_picking_shape_stay() {
    let (mut screen, scene) = (Screen::new(), ball());
    let (mut simulation, whole) = (Simulation::new(&scene, 1, Simd::Scalar).unwrap(), &scene.bodies[0].solid.surface);
    let shape = |screen: &Screen| {
        let drawn = &screen.0.world().resource::<Bodies>().drawn[0];
        std::ptr::from_ref(drawn.model.shape(drawn.is_being_cut))
    };
    screen.step(&scene, &mut simulation);
    let (entities, first_shape) = (screen.entities(), shape(&screen));
    let mut cursor: MessageCursor<AssetEvent<Mesh>> = screen.0.world().resource::<Messages<_>>().get_cursor_current();
    for step in 2..STEPS {
        screen.step(&scene, &mut simulation);
        let uploaded: usize = (cursor.read(screen.0.world().resource()))
            .filter_map(|event| match event {
                AssetEvent::Added { id } | AssetEvent::Modified { id } => screen.assets().get(*id).map(triangles),
                _ => None,
            })
            .sum();
        assert!(uploaded > 0 && uploaded < whole.triangles.len() / 8, "step {step}: {uploaded}");
        let drawn: usize = screen.assets::<Mesh>().iter().map(|(_, mesh)| triangles(mesh)).sum();
        assert_eq!(drawn, simulation.frame().bodies[0].info.solid.surface.triangles.len());
        assert!(screen.entities() == entities && shape(&screen) == first_shape);
    }
}

#[test]
fn the_patch_is_as_round_as_the_rest_and_the_slot_is_flat() {
    let (mut screen, scene) = (Screen::new(), ball());
    let mut simulation = Simulation::new(&scene, 1, Simd::Scalar).unwrap();
    (0..STEPS / 2).for_each(|_| screen.step(&scene, &mut simulation));
    let vertices = screen.vertices();
    let (outer, cut): (Vec<[Vec3; 3]>, Vec<_>) =
        vertices.iter().partition(|[at, _, normal]| normal.distance(at.normalize()) < 0.02);
    assert!(cut.iter().all(|[at, _, normal]| (at.x - 0.31).abs() < 0.0051 && normal.abs().max_element() > 0.999));

    // Wherever two outer vertices are in one place, they are lit alike.
    let mut near: Vec<_> = outer.iter().filter(|[at, ..]| (at.x - 0.31).abs() < 0.1).collect();
    near.sort_by_key(|[at, ..]| at.to_array().map(f32::to_bits));
    let twins: Vec<_> = near.windows(2).filter(|pair| pair[0][0] == pair[1][0]).collect();
    assert!(twins.len() > 100 && twins.iter().all(|pair| pair[0][2].distance(pair[1][2]) < 1e-4));
}

#[test]
fn the_grain_stays_put_through_a_cut_with_two_materials_in_all() {
    let (mut screen, scene) = (Screen::new(), ball());
    let mut simulation = Simulation::new(&scene, 1, Simd::Scalar).unwrap();
    screen.show_frame(&scene, simulation.frame(), 1, false);
    let (_, paint) = screen.assets::<Figured>().iter().next().unwrap();
    let grain_at = paint.extension.figure.from_mesh;
    for _ in 0..STEPS {
        screen.step(&scene, &mut simulation);
        let is_in_place = |[at, grain, _]: &[Vec3; 3]| grain_at.transform_point3(*at).distance(*grain) < 1e-3;
        assert!(screen.vertices().iter().all(is_in_place));
    }
    assert_eq!(screen.counts(), [4, 4, 2, 0]);
}
