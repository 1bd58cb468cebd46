//! Turns a welded triangle mesh into one that can be shaded.
//!
//! A corner's normal is the mean, weighted by angle, of the faces about its vertex that are within the crease angle
//! of its own face. So a box's edges stay sharp while a sphere looks round. A hull's faces are flat however slight
//! the angle between them, since they are what collides.

use std::collections::HashMap;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use kerf_geometry::{Convex, Solid, TriangleMesh};

/// Faces that meet at more than this, in radians, show an edge. 35° rounds a prism of 11 or more sides.
const CREASE_ANGLE: f32 = 0.61;

/// A vertex with more faces than this, such as the middle of a fan, compares each with only this many of them.
const MOST_FACES_COMPARED: usize = 256;

/// Texture coordinates are in metres, on the plane of axes that each face is most nearly parallel to.
pub fn shaded_mesh(solid: &Solid) -> Mesh {
    let surface = &solid.surface;
    let normals = corner_normals(surface, if is_faceted(solid) { 0.0 } else { CREASE_ANGLE });

    let (mut positions, mut vertex_normals, mut coordinates) = (Vec::new(), Vec::new(), Vec::new());
    let mut known = HashMap::new();
    let corners = surface.triangles.as_flattened().iter().zip(normals);
    let indices = corners.enumerate().map(|(corner, (&vertex, normal))| {
        let axis = face_normal(surface, corner / 3).abs().max_position();
        *known.entry((vertex, normal.to_array().map(f32::to_bits), axis)).or_insert_with(|| {
            let position = surface.positions[vertex as usize];
            positions.push(position);
            vertex_normals.push(normal);
            coordinates.push([position.yz(), position.xz(), position.xy()][axis]);
            positions.len() as u32 - 1
        })
    });
    let indices = Indices::U32(indices.collect());
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vertex_normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, coordinates)
        .with_inserted_indices(indices)
}

/// Whether the surface is just the solid's hulls, and not a finer mesh that they stand in for.
fn is_faceted(solid: &Solid) -> bool {
    let vertices = solid.parts.iter().map(|part| match &part.convex {
        Convex::Hull(hull) => Some(hull.vertices().len()),
        _ => None,
    });
    vertices.sum::<Option<usize>>().is_some_and(|vertices| vertices >= solid.surface.positions.len())
}

fn face_normal(mesh: &TriangleMesh, face: usize) -> Vec3 {
    let [a, b, c] = mesh.corners(face);
    (b - a).cross(c - a).normalize_or_zero()
}

/// Three normals for each triangle, in order.
fn corner_normals(mesh: &TriangleMesh, crease_angle: f32) -> Vec<Vec3> {
    let faces: Vec<Vec3> = (0..mesh.triangles.len()).map(|face| face_normal(mesh, face)).collect();
    let mut about_vertex = vec![Vec::new(); mesh.positions.len()];
    for (face, triangle) in mesh.triangles.iter().enumerate().filter(|&(face, _)| faces[face] != Vec3::ZERO) {
        let points = mesh.corners(face);
        for corner in 0..3 {
            let side = |step: usize| (points[(corner + step) % 3] - points[corner]).normalize_or_zero();
            let angle = side(1).dot(side(2)).clamp(-1.0, 1.0).acos();
            about_vertex[triangle[corner] as usize].push((faces[face], angle));
        }
    }
    let least_cosine = crease_angle.cos();
    let corners = mesh.triangles.as_flattened().iter().enumerate();
    corners
        .map(|(corner, &vertex)| {
            let (own, around) = (faces[corner / 3], &about_vertex[vertex as usize]);
            let sampled = around.iter().step_by(around.len() / MOST_FACES_COMPARED + 1);
            let smooth = sampled.filter(|(other, _)| other.dot(own) > least_cosine);
            smooth.map(|&(other, angle)| other * angle).sum::<Vec3>().normalize_or(own.normalize_or(Vec3::Y))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use kerf_geometry::Hull;

    use super::*;

    fn vertices(convex: Convex) -> Vec<(Vec3, Vec3)> {
        let mesh = shaded_mesh(&Solid::from_convex(convex));
        let read = |attribute| mesh.attribute(attribute).unwrap().as_float3().unwrap().iter().map(|&v| Vec3::from(v));
        read(Mesh::ATTRIBUTE_POSITION).zip(read(Mesh::ATTRIBUTE_NORMAL)).collect()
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
}
