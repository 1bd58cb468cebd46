//! The edges of what collides, for the overlay.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use kerf_geometry::{Aabb, Convex, Part, Solid, TriangleMesh};

use super::extent::corners;

/// Straight pieces in a full circle.
const PIECES: usize = 32;

/// Line segments in the solid's own frame.
pub type Edges = Vec<[Vec3; 2]>;

/// The edges of each part, or of the triangles if those are what collides.
pub fn outline(solid: &Solid) -> Vec<Edges> {
    if solid.parts.is_empty() {
        return vec![triangle_edges(&solid.surface)];
    }
    solid.parts.iter().map(part_edges).collect()
}

pub fn part_edges(part: &Part) -> Edges {
    convex_edges(&part.convex).into_iter().map(|ends| ends.map(|end| part.pose.transform_point(end))).collect()
}

pub fn box_edges(bounds: &Aabb) -> impl Iterator<Item = [Vec3; 2]> {
    let (corners, pairs) = (corners(bounds), (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, bit))));
    pairs.filter(|(corner, bit)| corner & bit == 0).map(move |(corner, bit)| [corners[corner], corners[corner | bit]])
}

fn triangle_edges(mesh: &TriangleMesh) -> Vec<[Vec3; 2]> {
    let sides = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut edges: Vec<[u32; 2]> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges.into_iter().map(|edge| edge.map(|vertex| mesh.positions[vertex as usize])).collect()
}

fn convex_edges(convex: &Convex) -> Vec<[Vec3; 2]> {
    match *convex {
        Convex::Hull(ref hull) => {
            hull.edges().iter().map(|edge| edge.vertices.map(|vertex| hull.vertices()[usize::from(vertex)])).collect()
        }
        Convex::Sphere { radius } => round_edges(radius, 0.0, true),
        Convex::Capsule { radius, height } => round_edges(radius, height / 2.0 - radius, true),
        Convex::Cylinder { radius, height } => round_edges(radius, height / 2.0, false),
    }
}

/// Two rims along Y with four lines between them, and two arches over each end if it is domed.
fn round_edges(radius: f32, half_length: f32, domed: bool) -> Vec<[Vec3; 2]> {
    let (x, z, top) = (Vec3::X * radius, Vec3::Z * radius, Vec3::Y * half_length);
    let mut edges: Vec<_> = [x, z, -x, -z].map(|side| [side - top, side + top]).into();
    for sign in [1.0, -1.0] {
        edges.extend(arc(top * sign, x, z, TAU));
        if domed {
            edges.extend([x, z].into_iter().flat_map(|side| arc(top * sign, side, Vec3::Y * radius * sign, PI)));
        }
    }
    edges
}

fn arc(center: Vec3, from: Vec3, towards: Vec3, sweep: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let point = move |piece: usize| {
        let (sine, cosine) = (piece as f32 * TAU / PIECES as f32).sin_cos();
        center + from * cosine + towards * sine
    };
    (0..(PIECES as f32 * sweep / TAU).round() as usize).map(move |piece| [point(piece), point(piece + 1)])
}

#[cfg(test)]
mod tests {
    use kerf_geometry::Hull;

    use super::*;

    #[test]
    fn a_box_has_twelve_edges_as_a_hull_and_eighteen_as_triangles() {
        let hull = Hull::cuboid(Vec3::ONE);
        assert_eq!(outline(&Solid::from_surface(hull.to_mesh())).concat().len(), 18);
        assert_eq!(outline(&Solid::from_convex(Convex::Hull(hull))).concat().len(), 12);
    }

    #[test]
    fn a_mesh_shows_each_of_its_hulls_and_not_its_triangles() {
        let hulls = vec![Hull::cuboid(Vec3::ONE), Hull::prism(1.0, 1.0, 5)];
        let solid = Solid::from_closed(Convex::Sphere { radius: 1.0 }.to_mesh(), Default::default(), hulls);
        assert_eq!(outline(&solid).iter().map(Vec::len).collect::<Vec<_>>(), [12, 15]);
    }

    #[test]
    fn a_capsule_outline_lies_on_the_capsule_and_reaches_its_tips() {
        let points = outline(&Solid::from_convex(Convex::Capsule { radius: 0.5, height: 3.0 })).concat().concat();
        assert!(points.iter().all(|point| (point.distance(Vec3::Y * point.y.clamp(-1.0, 1.0)) - 0.5).abs() < 1e-5));
        assert!([1.5, -1.5].iter().all(|tip| points.iter().any(|point| (point.y - tip).abs() < 1e-5)));
    }
}
