//! The edges and vertices at which a mesh bends or ends. Only these can be the first to touch another mesh.

use glam::Vec3;
use kerf_geometry::TriangleMesh;

use super::Triangle;
use crate::tolerance::{FLAT_SINE, GENTLE_COSINE};

/// A triangle's normal, and its share of the creases: each belongs to just one of the triangles around it.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub normal: Vec3,
    /// By corner.
    pub owns_vertex: [bool; 3],
    /// By the corner that the edge starts from.
    pub owns_edge: [bool; 3],
    /// For an edge that bends gently, 1 if it stands out along the normal and −1 if against it. Otherwise 0.
    bulges: [i8; 3],
}

impl Facet {
    /// Whether an edge could touch something whose heights over this triangle's plane lie in this range. A gentle
    /// bend touches nothing on its hollow side.
    pub fn may_push(&self, edge: usize, [low, high]: [f32; 2], slop: f32) -> bool {
        match self.bulges[edge] {
            1 => high > -slop,
            -1 => low < slop,
            _ => true,
        }
    }
}

/// One for each triangle.
pub fn facets_of(mesh: &TriangleMesh) -> Vec<Facet> {
    let bare = |index: usize| Facet {
        normal: Triangle { corners: mesh.corners(index) }.normal(),
        owns_vertex: [false; 3],
        owns_edge: [false; 3],
        bulges: [0; 3],
    };
    let mut facets: Vec<Facet> = (0..mesh.triangles.len()).map(bare).collect();

    let mut sides = Vec::with_capacity(3 * facets.len());
    for (index, triangle) in mesh.triangles.iter().enumerate().filter(|(index, _)| facets[*index].normal != Vec3::ZERO)
    {
        for corner in 0..3 {
            let (from, to) = (triangle[corner], triangle[(corner + 1) % 3]);
            sides.push(([from.min(to), from.max(to)], index as u32, corner as u8));
        }
    }
    sides.sort_unstable();

    let mut is_owned = vec![false; mesh.positions.len()];
    for edge in sides.chunk_by(|a, b| a.0 == b.0) {
        // Each normal as if its triangle ran the edge upwards. Across a flat edge, they are opposite.
        let normals = edge.iter().map(|&([low, _], index, corner)| {
            let rises = mesh.triangles[index as usize][usize::from(corner)] == low;
            facets[index as usize].normal * if rises { 1.0 } else { -1.0 }
        });
        let first = normals.clone().next().unwrap_or_default();
        if normals.clone().all(|normal| normal.cross(first).length() < FLAT_SINE)
            && normals.clone().any(|normal| normal.dot(first) < 0.0)
        {
            continue;
        }
        let (index, corner) = (edge[0].1 as usize, usize::from(edge[0].2));
        let is_gentle = edge.len() == 2 && normals.clone().any(|normal| normal.dot(first) < -GENTLE_COSINE);
        if is_gentle {
            let (ends, other, other_corner) = edge[1];
            let wing = mesh.corners(other as usize)[(usize::from(other_corner) + 2) % 3];
            let rise = facets[index].normal.dot(wing - mesh.positions[ends[0] as usize]);
            facets[index].bulges[corner] = if rise < 0.0 { 1 } else { -1 };
        }
        facets[index].owns_edge[corner] = true;
        for end in [corner, (corner + 1) % 3] {
            let was_owned = std::mem::replace(&mut is_owned[mesh.triangles[index][end] as usize], true);
            facets[index].owns_vertex[end] |= !was_owned;
        }
    }
    facets
}
