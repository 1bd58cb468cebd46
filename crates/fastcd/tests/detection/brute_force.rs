//! Every feature against every other, with no hierarchy, ownership, culling or lanes.

use std::collections::BTreeSet;

use glam::Vec3;
use kerf_fastcd::elementary::{
    edge_edge_impact, edge_edge_nearest, triangles_intersect, vertex_face_impact, vertex_face_nearest,
};
use kerf_fastcd::{Features, Intersection, Kind, MeshId, Pair};
use kerf_geometry::Aabb;

use crate::world::Body;

pub struct BruteForce<'a> {
    /// In the order of their ids.
    bodies: Vec<(MeshId, &'a Body)>,
    rigid_pairs: bool,
}

struct Feature<const K: usize> {
    mesh: MeshId,
    kind: Kind,
    index: u32,
    vertices: [u32; K],
    start: [Vec3; K],
    end: [Vec3; K],
    bounds: Aabb,
}

impl<'a> BruteForce<'a> {
    pub fn new(bodies: impl IntoIterator<Item = (MeshId, &'a Body)>, rigid_pairs: bool) -> Self {
        let mut bodies: Vec<_> = bodies.into_iter().collect();
        bodies.sort_by_key(|&(id, _)| id);
        Self { bodies, rigid_pairs }
    }

    pub fn impacts(&self) -> Vec<(Pair, f64)> {
        self.pairs(0.0, |features, start, end| {
            let test = if features == Features::EdgeEdge { edge_edge_impact } else { vertex_face_impact };
            Some(test(start.map(Vec3::as_dvec3), end.map(Vec3::as_dvec3))?.time)
        })
    }

    /// At a time from 0 to 1.
    pub fn proximities(&self, thickness: f32, time: f32) -> Vec<(Pair, f32)> {
        self.pairs(2.0 * thickness, |features, start, end| {
            let test = if features == Features::EdgeEdge { edge_edge_nearest } else { vertex_face_nearest };
            let points = std::array::from_fn(|corner| start[corner] * (1.0 - time) + end[corner] * time);
            Some(test(points).distance).filter(|&distance| distance < thickness)
        })
    }

    pub fn intersections(&self) -> Vec<Intersection> {
        let faces = self.features(|body| body.triangles.clone());
        let mut found = Vec::new();
        for (index, a) in faces.iter().enumerate() {
            for b in faces[index + 1..].iter().filter(|b| self.may_meet(a, b, 0.0) && triangles_intersect(a.end, b.end))
            {
                found.push(Intersection { meshes: [a.mesh, b.mesh], triangles: [a.index, b.index] });
            }
        }
        found.sort();
        found
    }

    fn pairs<T>(&self, margin: f32, test: impl Fn(Features, [Vec3; 4], [Vec3; 4]) -> Option<T>) -> Vec<(Pair, T)> {
        let faces = self.features(|body| body.triangles.clone());
        let vertices = self.features(|body| {
            BTreeSet::from_iter(body.triangles.as_flattened().iter().map(|&vertex| [vertex])).into_iter().collect()
        });
        let edges = self.features(|body| {
            let sides = body.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            BTreeSet::from_iter(sides.filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)])).into_iter().collect()
        });
        let mut found = Vec::new();
        for a in &vertices {
            for b in faces.iter().filter(|b| self.may_meet(a, b, margin)) {
                found.extend(tested(Features::VertexFace { face: b.index }, a, b, &test));
            }
        }
        for (index, a) in edges.iter().enumerate() {
            for b in edges[index + 1..].iter().filter(|b| self.may_meet(a, b, margin)) {
                found.extend(tested(Features::EdgeEdge, a, b, &test));
            }
        }
        found.sort_by_key(|&(pair, _)| pair);
        found
    }

    #[inline(always)]
    fn may_meet<const J: usize, const K: usize>(&self, a: &Feature<J>, b: &Feature<K>, margin: f32) -> bool {
        // Spelt out, because tests are not optimised and this runs for every pair.
        let (p, q) = (&a.bounds, &b.bounds);
        let boxes_meet = p.min.x - margin <= q.max.x
            && q.min.x - margin <= p.max.x
            && p.min.z - margin <= q.max.z
            && q.min.z - margin <= p.max.z
            && p.min.y - margin <= q.max.y
            && q.min.y - margin <= p.max.y;
        boxes_meet
            && if a.mesh == b.mesh {
                a.kind == Kind::Deforming && !a.vertices.iter().any(|vertex| b.vertices.contains(vertex))
            } else {
                self.rigid_pairs || a.kind == Kind::Deforming || b.kind == Kind::Deforming
            }
    }

    fn features<const K: usize>(&self, list: impl Fn(&Body) -> Vec<[u32; K]>) -> Vec<Feature<K>> {
        let mut features = Vec::new();
        for &(mesh, body) in &self.bodies {
            for (vertices, index) in list(body).into_iter().zip(0..) {
                let [start, end] = [&body.start, &body.end].map(|at| vertices.map(|vertex| at[vertex as usize]));
                let bounds = Aabb::from_points(start.into_iter().chain(end));
                features.push(Feature { mesh, kind: body.kind, index, vertices, start, end, bounds });
            }
        }
        features
    }
}

fn tested<const J: usize, const K: usize, T>(
    features: Features,
    a: &Feature<J>,
    b: &Feature<K>,
    test: impl Fn(Features, [Vec3; 4], [Vec3; 4]) -> Option<T>,
) -> Option<(Pair, T)> {
    let pair = Pair { meshes: [a.mesh, b.mesh], vertices: joined(a.vertices, b.vertices), features };
    Some((pair, test(features, joined(a.start, b.start), joined(a.end, b.end))?))
}

fn joined<T: Copy, const J: usize, const K: usize>(a: [T; J], b: [T; K]) -> [T; 4] {
    std::array::from_fn(|index| if index < J { a[index] } else { b[index - J] })
}
