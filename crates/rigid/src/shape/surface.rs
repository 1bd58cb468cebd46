//! A triangle mesh that collides as it is, from both sides.

use std::sync::OnceLock;

use glam::Vec3;
use kerf_collide::Hierarchy;
use kerf_geometry::{Aabb, TriangleMesh};
use smallvec::SmallVec;

use super::creases::{Facet, facets_of};
use super::ray::Ray;
use crate::tolerance::{CLEAR_OF_EDGES, INNER_EDGE_SINE, SAME_CROSSING};

#[derive(Clone, Debug)]
pub struct Surface {
    pub mesh: TriangleMesh,
    /// Over the triangles that have an area.
    pub hierarchy: Hierarchy,
    /// The mean length of a side.
    pub mean_side: f32,
    /// The triangles around each vertex, one vertex after another.
    rings: Vec<u32>,
    ring_starts: Vec<u32>,
    /// Worked out when a shell first needs them, which for most scenery is never.
    facets: OnceLock<Vec<Facet>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [Vec3; 3],
}

impl Triangle {
    /// Of unit length, or zero for a triangle with no area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// The same triangle, wound so that its normal is on the side of `point`.
    pub fn facing(&self, point: Vec3) -> Self {
        let [a, b, c] = self.corners;
        if (b - a).cross(c - a).dot(point - a) < 0.0 { self.flipped() } else { *self }
    }

    pub fn flipped(&self) -> Self {
        let [a, b, c] = self.corners;
        Self { corners: [a, c, b] }
    }

    pub fn edges(&self) -> [[Vec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

impl Surface {
    pub fn new(mesh: TriangleMesh) -> Self {
        let bounds_of = |index: usize| {
            let corners = mesh.corners(index);
            if (Triangle { corners }).normal() == Vec3::ZERO { Aabb::EMPTY } else { Aabb::from_points(corners) }
        };
        let bounds: Vec<Aabb> = (0..mesh.triangles.len()).map(bounds_of).collect();

        let mut ring_starts = vec![0_u32; mesh.positions.len() + 1];
        for &vertex in mesh.triangles.as_flattened() {
            ring_starts[vertex as usize] += 1;
        }
        for vertex in 1..ring_starts.len() {
            ring_starts[vertex] += ring_starts[vertex - 1];
        }
        let mut rings = vec![0; 3 * mesh.triangles.len()];
        for (corner, &vertex) in mesh.triangles.as_flattened().iter().enumerate() {
            ring_starts[vertex as usize] -= 1;
            rings[ring_starts[vertex as usize] as usize] = (corner / 3) as u32;
        }
        let side_of = |index: usize| f64::from(mesh.corners(index)[0].distance(mesh.corners(index)[1]));
        let mean_side = ((0..bounds.len()).map(side_of).sum::<f64>() / bounds.len().max(1) as f64) as f32;
        Self { hierarchy: Hierarchy::build(&bounds), mesh, mean_side, rings, ring_starts, facets: OnceLock::new() }
    }

    /// By triangle.
    pub fn facets(&self) -> &[Facet] {
        self.facets.get_or_init(|| facets_of(&self.mesh))
    }

    fn ring(&self, vertex: u32) -> &[u32] {
        &self.rings[self.ring_starts[vertex as usize] as usize..self.ring_starts[vertex as usize + 1] as usize]
    }

    /// Whether nothing beside a vertex, or beside its edge to `edge_end`, rises past it along `outward` by more than
    /// the angle whose sine is given.
    pub fn leads_at(&self, vertex: u32, edge_end: Option<u32>, outward: Vec3, sine: f32) -> bool {
        let offset = |other: u32| self.mesh.positions[other as usize] - self.mesh.positions[vertex as usize];
        let along = edge_end.map_or(Vec3::ZERO, |end| offset(end).normalize_or_zero());
        let is_low = |&corner: &u32| {
            let across = offset(corner) - along * along.dot(offset(corner));
            let rise = outward.dot(across);
            rise <= 0.0 || rise * rise <= sine * sine * across.length_squared() || Some(corner) == edge_end
        };
        (self.ring(vertex).iter().map(|&neighbor| &self.mesh.triangles[neighbor as usize]))
            .filter(|neighbor| edge_end.is_none_or(|end| neighbor.contains(&end)))
            .all(|neighbor| neighbor.iter().all(is_low))
    }

    pub fn triangle(&self, index: u32) -> Triangle {
        Triangle { corners: self.mesh.corners(index as usize) }
    }

    /// Whether the line from `eye` to a point of this triangle passes through the mesh an odd number of times. Over a
    /// hump, a triangle's plane can pass above a thin body that lies on the mesh: it is the back that faces the body.
    pub fn shows_far_side(&self, index: u32, point: Vec3, eye: Vec3) -> bool {
        let [a, b, c] = self.triangle(index).corners;
        // Not the very middle, which in a regular grid is in line with many edges.
        let inside = a * 0.31 + b * 0.33 + c * 0.36;
        let ray = Ray { origin: eye, direction: point.lerp(inside, CLEAR_OF_EDGES) - eye };
        let mut crossings = SmallVec::<[f32; 4]>::new();
        self.hierarchy.cast_ray(ray.origin, ray.direction, 1.0, |other, limit| {
            let hit = ray.against_triangle(&self.triangle(other)).filter(|_| other != index);
            let is_on_the_way = |distance: &f32| (0.0..1.0 - SAME_CROSSING).contains(distance);
            if let Some(distance) = hit.map(|hit| hit.distance).filter(is_on_the_way)
                && crossings.iter().all(|known| (known - distance).abs() > SAME_CROSSING)
            {
                crossings.push(distance);
            }
            limit
        });
        crossings.len() % 2 == 1
    }

    /// Whether the mesh as a whole, and not only this triangle, can push in the direction `normal`. It cannot where
    /// a neighbour rises past the edge or corner that would do the pushing: that is what catches on inner edges.
    /// It may rise by the angle whose sine is given.
    pub fn can_push(&self, index: u32, normal: Vec3, sine: f32) -> bool {
        let position = |vertex: u32| self.mesh.positions[vertex as usize];
        let rise = |from: u32, to: u32| normal.dot((position(to) - position(from)).normalize_or_zero());

        let corners = self.mesh.triangles[index as usize];
        let top =
            corners.into_iter().fold(corners[0], |top, corner| if rise(top, corner) > 0.0 { corner } else { top });
        let mut level = corners.into_iter().filter(|&corner| corner != top && rise(top, corner) > -INNER_EDGE_SINE);
        let edge_end = level.next();
        if level.next().is_some() {
            return true;
        }
        self.ring(top)
            .iter()
            .map(|&neighbor| self.mesh.triangles[neighbor as usize])
            .filter(|neighbor| edge_end.is_none_or(|end| neighbor.contains(&end)))
            .all(|neighbor| neighbor.into_iter().all(|corner| rise(top, corner) <= sine))
    }
}
