//! Cloth, drawn from both sides between its shapes in the last two frames.

use std::sync::Arc;
use std::time::Instant;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::math::Affine2;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use kerf_sim::{ClothFrame, ClothInfo, Frame};

use super::{Bodies, Hit, Ray, pictures};
use crate::app::session::Session;

/// The checks along each side. Without a pattern, neither stretch nor sliding would show.
const CHECKS: f32 = 12.0;

/// Where a ray meets cloth.
#[derive(Clone, Copy, Debug)]
pub struct ClothPick {
    /// An index into the frame's cloths.
    pub cloth: usize,
    pub vertex: u32,
    pub distance: f32,
}

/// The body or else the cloth that a ray meets first. At most one is given.
pub fn pick(bodies: &Bodies, frame: &Frame, ray: Ray) -> (Option<Hit>, Option<ClothPick>) {
    let body = bodies.pick(ray);
    let cloth = pick_cloth(frame, ray, body.as_ref().map(|hit| hit.point.distance(ray.origin)));
    (body.filter(|_| cloth.is_none()), cloth)
}

/// The nearest cloth along a ray, unless a body at `body_distance` hides it.
fn pick_cloth(frame: &Frame, ray: Ray, body_distance: Option<f32>) -> Option<ClothPick> {
    let hits = frame.cloths.iter().enumerate().filter_map(|(cloth, own)| {
        own.cast_ray(ray.origin, ray.direction).map(|hit| ClothPick {
            cloth,
            vertex: hit.vertex,
            distance: hit.distance,
        })
    });
    hits.filter(|hit| body_distance.is_none_or(|body| hit.distance < body))
        .min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// The cloths on screen, in the order of the frame's.
#[derive(Default)]
pub struct Sheets {
    drawn: Vec<(Arc<ClothInfo>, Entity, Handle<Mesh>)>,
    /// The run, step and blend that they were made for.
    moment: Option<(u64, u64, f32)>,
    checks: Option<Handle<Image>>,
}

pub fn draw(
    mut commands: Commands,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut images: ResMut<Assets<Image>>,
    session: Res<Session>,
    mut sheets: Local<Sheets>,
) {
    let (status, blend) = (&session.status, session.status.blend(Instant::now()));
    if sheets.moment.replace((status.run, status.frame.step, blend)) == sheets.moment {
        return;
    }
    let (Sheets { drawn, checks, .. }, cloths) = (&mut *sheets, &status.frame.cloths);
    let kept = drawn.iter().zip(cloths).take_while(|((info, ..), cloth)| Arc::ptr_eq(info, &cloth.info)).count();
    drawn.drain(kept..).for_each(|(_, entity, _)| commands.entity(entity).despawn());
    for (index, cloth) in cloths.iter().enumerate() {
        let earlier = status.previous.cloths.get(index).unwrap_or(cloth);
        // Tears and cuts add vertices that the earlier shape has no place for.
        let earlier = if Arc::ptr_eq(&earlier.topology, &cloth.topology) { earlier } else { cloth };
        let positions = earlier.positions.iter().zip(&*cloth.positions).map(|(from, &to)| from.lerp(to, blend));
        let mesh = mesh_of(cloth, positions.collect());
        if let Some((.., handle)) = drawn.get(index) {
            meshes.insert(handle, mesh).expect("the handle is held");
        } else {
            let checks = checks.get_or_insert_with(|| images.add(pictures::checks())).clone();
            let (mesh, fabric) = (meshes.add(mesh), materials.add(fabric(&cloth.info, checks)));
            let entity = commands.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(fabric), NoFrustumCulling)).id();
            drawn.push((cloth.info.clone(), entity, mesh));
        }
    }
}

fn fabric(info: &ClothInfo, checks: Handle<Image>) -> StandardMaterial {
    StandardMaterial {
        base_color: Srgba::from_f32_array_no_alpha(info.color).into(),
        base_color_texture: Some(checks),
        uv_transform: Affine2::from_scale(Vec2::splat(CHECKS)),
        perceptual_roughness: 1.0,
        reflectance: 0.1,
        double_sided: true,
        cull_mode: None,
        ..default()
    }
}

fn mesh_of(cloth: &ClothFrame, positions: Vec<Vec3>) -> Mesh {
    let triangles = &cloth.topology.triangles;
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals(&positions, triangles))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, cloth.topology.uvs.clone())
        .with_inserted_indices(Indices::U32(triangles.as_flattened().to_vec()))
}

/// Weighted by area, so that a sliver at a cut's edge tilts nothing.
fn normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        let area = (b - a).cross(c - a);
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += area);
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}

#[cfg(test)]
mod tests {
    use kerf_lanes::Simd;
    use kerf_sim::Simulation;

    use super::*;
    use crate::app::test_scene;

    #[test]
    fn the_nearest_cloth_is_picked_from_either_side_unless_a_body_hides_it() {
        let sheet =
            |y| format!("[[cloth]]\nshape.sheet = {{ size = [1, 1], cells = [4, 4] }}\nposition = [0, {y}, 0]\n");
        let frame = Simulation::new(&test_scene(&(sheet(1) + &sheet(2))), 1, Simd::Scalar).unwrap().frame();
        let pick = |y, direction, body| pick_cloth(&frame, Ray { origin: Vec3::new(0.23, y, 0.01), direction }, body);
        let (above, below) = (pick(5.0, Vec3::NEG_Y, None).unwrap(), pick(0.0, Vec3::Y, Some(1.5)).unwrap());
        assert_eq!([above, below].map(|hit| (hit.cloth, hit.distance.round())), [(1, 3.0), (0, 1.0)]);
        assert_eq!(frame.cloths[1].positions[above.vertex as usize], Vec3::new(0.25, 2.0, 0.0));
        assert!(pick(5.0, Vec3::NEG_Y, Some(2.5)).is_none());
    }
}
