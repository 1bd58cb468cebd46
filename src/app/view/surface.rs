//! A solid's shaded triangles as Bevy's meshes.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use kerf_geometry::Solid;
use kerf_geometry::shading::{self, Triangles};
pub use kerf_geometry::shading::{Builder, Coat, Shaded, Shader, flat_normal, has_vertex_colors, is_faceted};

/// A mesh for each coat that some triangle has.
pub fn shaded_meshes(solid: &Solid, faceted: bool) -> Vec<(Coat, Mesh)> {
    into_meshes(shading::shaded_meshes(solid, faceted))
}

pub fn into_meshes(coats: Vec<(Coat, Triangles)>) -> Vec<(Coat, Mesh)> {
    coats.into_iter().map(|(coat, triangles)| (coat, mesh_of(triangles))).collect()
}

fn mesh_of(triangles: Triangles) -> Mesh {
    let (is_colored, Triangles { positions, corners, indices }) = (triangles.is_colored(), triangles);
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, corners.iter().map(|own| own.normal).collect::<Vec<_>>())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners.iter().map(|own| own.uv).collect::<Vec<_>>())
        .with_inserted_indices(Indices::U32(indices));
    if is_colored {
        let colors: Vec<Vec4> = corners.iter().map(|corner| corner.color.extend(1.0)).collect();
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    }
    mesh
}

#[cfg(test)]
mod tests {
    use bevy::mesh::VertexAttributeValues;
    use kerf_geometry::{Appearance, Convex, Corner, Hull};

    use super::*;

    fn positions_and_normals(mesh: &Mesh) -> Vec<(Vec3, Vec3)> {
        let read = |attribute| mesh.attribute(attribute).unwrap().as_float3().unwrap().iter().map(|&v| Vec3::from(v));
        read(Mesh::ATTRIBUTE_POSITION).zip(read(Mesh::ATTRIBUTE_NORMAL)).collect()
    }

    fn vertices(convex: Convex) -> Vec<(Vec3, Vec3)> {
        let solid = Solid::from_convex(convex);
        let [(Coat::Plain, mesh)] = &shaded_meshes(&solid, is_faceted(&solid))[..] else {
            panic!("not one plain mesh")
        };
        positions_and_normals(mesh)
    }

    #[test]
    fn a_hull_is_flat_however_many_faces_it_has() {
        assert_eq!(vertices(Convex::Hull(Hull::cuboid(Vec3::new(1.0, 2.0, 3.0)))).len(), 24);
        let prism = Hull::prism(1.0, 1.0, 40);
        for (_, normal) in vertices(Convex::Hull(prism.clone())) {
            assert!(prism.planes().iter().any(|plane| plane.normal.distance(normal) < 1e-3));
        }
    }

    #[test]
    fn a_sphere_is_smooth() {
        for (position, normal) in vertices(Convex::Sphere { radius: 0.01 }) {
            assert!(normal.distance(position.normalize()) < 0.03);
        }
    }

    #[test]
    fn a_cylinder_is_round_with_sharp_rims() {
        for (position, normal) in vertices(Convex::Cylinder { radius: 2.0, height: 1.0 }) {
            let (side, cap) = (position.with_y(0.0).normalize_or_zero(), Vec3::Y * position.y.signum());
            assert!(normal.distance(side).min(normal.distance(cap)) < 1e-3);
        }
    }

    /// Each corner's look is a function of its position, so any vertex that gets another's shows.
    #[test]
    fn each_coat_gets_its_own_triangles_with_the_look_of_their_corners() {
        let mut solid = Solid::from_convex(Convex::Hull(Hull::cuboid(Vec3::ONE)));
        let look = |at: Vec3| Corner { uv: at.zx(), normal: -at.normalize(), color: at.signum() / 4.0 + 0.5 };
        solid.appearance = Appearance {
            corners: (0..9).map(|face| solid.surface.corners(face).map(look)).collect(),
            finish_of_triangle: (0..9).map(|face| [None, Some(1), Some(1), Some(0)][face % 4]).collect(),
            finishes: vec![default(), default()],
            inside: 3,
        };
        let meshes = shaded_meshes(&solid, true);
        let counts: Vec<_> = meshes.iter().map(|(coat, mesh)| (*coat, mesh.indices().unwrap().len() / 3)).collect();
        assert_eq!(counts, [(Coat::Colored, 3), (Coat::Finish(0), 2), (Coat::Finish(1), 4), (Coat::Inside, 3)]);
        assert!(!meshes[3].1.contains_attribute(Mesh::ATTRIBUTE_COLOR));
        for (_, mesh) in &meshes[..3] {
            let (Some(VertexAttributeValues::Float32x2(uvs)), Some(VertexAttributeValues::Float32x4(colors))) =
                (mesh.attribute(Mesh::ATTRIBUTE_UV_0), mesh.attribute(Mesh::ATTRIBUTE_COLOR))
            else {
                panic!("an attribute is missing")
            };
            for (vertex, (position, normal)) in positions_and_normals(mesh).into_iter().enumerate() {
                let drawn =
                    Corner { uv: uvs[vertex].into(), normal: -normal, color: Vec3::from_slice(&colors[vertex]) };
                assert_eq!(drawn, look(position));
            }
        }
    }

    #[test]
    fn cut_faces_are_flat_and_the_outside_stays_smooth() {
        let mut solid = Solid::from_convex(Convex::Sphere { radius: 1.0 });
        solid.appearance.inside = solid.surface.triangles.len() / 2;
        let [(Coat::Plain, outside), (Coat::Inside, inside)] = &shaded_meshes(&solid, false)[..] else {
            panic!("not a plain mesh and an inside")
        };
        let [outside_bend, inside_bend] = [outside, inside].map(|mesh| {
            let (vertices, indices) = (positions_and_normals(mesh), mesh.indices().unwrap());
            let corners: Vec<_> = indices.iter().map(|index| vertices[index]).collect();
            let bends = corners
                .as_chunks()
                .0
                .iter()
                .map(|&[(a, normal), (b, _), (c, _)]| normal.distance((b - a).cross(c - a).normalize()));
            bends.fold(0.0, f32::max)
        });
        assert!(outside_bend > 0.01 && inside_bend < 1e-5, "{outside_bend} and {inside_bend}");
    }

    #[test]
    fn a_mesh_is_not_faceted_because_its_hulls_have_many_vertices() {
        let sphere = Convex::Sphere { radius: 1.0 }.to_mesh();
        let hulls = vec![Hull::prism(1.0, 1.0, 20); sphere.positions.len()];
        assert!(!is_faceted(&Solid::from_closed(sphere, default(), hulls)));
    }
}
