//! A convex hull laid out for the Separating Axis Test.

use glam::{Affine3A, Vec3, Vec3A};
use kerf_geometry::{Hull, Plane};
use kerf_lanes::{Kernel, Lanes, Mask, Simd, Vectors};

use super::table::{Group, Table};

/// The columns of [`Polytope::arcs`]. On the Gauss map an edge is the arc between its two faces' normals.
pub mod arc {
    pub const FIRST_NORMAL: usize = 0;
    pub const SECOND_NORMAL: usize = 3;
    /// A point on the edge.
    pub const TAIL: usize = 6;
    /// One over the cosine of half the arc: how far the arc bulges past its chord.
    pub const BULGE: usize = 9;
    /// Along the edge, which is square to the arc's plane.
    pub const DIRECTION: usize = 10;
    pub const COLUMNS: usize = 13;
}

/// An edge as the side of a pair that is tested one at a time.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub tail: Vec3A,
    /// Of unit length.
    pub direction: Vec3A,
    /// Of its two faces.
    pub normals: [Vec3A; 2],
}

impl Edge {
    #[inline(always)]
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        let turn = transform.matrix3;
        let normals = [turn * self.normals[0], turn * self.normals[1]];
        Self { tail: transform.transform_point3a(self.tail), direction: turn * self.direction, normals }
    }

    /// Whether no part of the hull is further along `outward`, which is square to the edge.
    #[inline(always)]
    pub fn supports(&self, outward: Vec3A) -> bool {
        let [first, second] = self.normals;
        let sides = [self.direction.cross(first), second.cross(self.direction)];
        // The sides of a nearly flat edge cannot tell a direction from its opposite, nor the normals of a sharp one.
        sides.iter().all(|side| side.dot(outward) >= 0.0) && (first + second + sides[0] + sides[1]).dot(outward) > 0.0
    }
}

#[derive(Clone, Debug)]
pub struct Polytope {
    pub hull: Hull,
    pub center: Vec3,
    /// The radius of the largest ball about `center` that fits inside.
    pub inner_radius: f32,
    pub vertices: Table<3>,
    /// Normal and offset.
    pub planes: Table<4>,
    pub arcs: Table<{ arc::COLUMNS }>,
    pub edges: Vec<Edge>,
    /// The faces around each vertex, one vertex after another.
    vertex_faces: Vec<u8>,
    vertex_face_starts: Vec<u16>,
}

impl Polytope {
    pub fn new(hull: Hull) -> Self {
        let (_, center) = hull.volume_and_center();
        let (points, planes) = (hull.vertices(), hull.planes());
        let inner_radius = planes.iter().map(|plane| -plane.distance(center)).fold(f32::MAX, f32::min).max(0.0);

        let mut arcs = Vec::with_capacity(hull.edges().len());
        let mut edges = Vec::with_capacity(hull.edges().len());
        for edge in hull.edges() {
            let [tail, head] = edge.vertices.map(|vertex| points[usize::from(vertex)]);
            let [first, second] = edge.faces.map(|face| planes[usize::from(face)].normal);
            let bulge = 2.0 / (first + second).length().max(1.0e-6);
            let direction = (head - tail).normalize_or_zero();
            let mut record = [bulge; arc::COLUMNS];
            let vectors = [
                (arc::FIRST_NORMAL, first),
                (arc::SECOND_NORMAL, second),
                (arc::TAIL, tail),
                (arc::DIRECTION, direction),
            ];
            vectors.into_iter().for_each(|(column, vector)| vector.write_to_slice(&mut record[column..]));
            arcs.push(record);
            edges.push(Edge { tail: tail.into(), direction: direction.into(), normals: [first.into(), second.into()] });
        }

        // A counting sort of the faces' corners by vertex.
        let corners =
            || (0..planes.len()).flat_map(|face| hull.face(face).iter().map(move |&vertex| (vertex, face as u8)));
        let mut vertex_face_starts = vec![0_u16; points.len() + 1];
        corners().for_each(|(vertex, _)| vertex_face_starts[usize::from(vertex) + 1] += 1);
        (0..points.len()).for_each(|vertex| vertex_face_starts[vertex + 1] += vertex_face_starts[vertex]);
        let (mut vertex_faces, mut next) = (vec![0; 2 * edges.len()], vertex_face_starts.clone());
        corners().for_each(|(vertex, face)| {
            vertex_faces[usize::from(next[usize::from(vertex)])] = face;
            next[usize::from(vertex)] += 1;
        });

        Self {
            center,
            inner_radius,
            vertices: Table::new(points[0].to_array(), points.iter().map(Vec3::to_array)),
            planes: Table::new([0.0, 0.0, 0.0, f32::MAX], planes.iter().map(|p| p.normal.extend(p.offset).to_array())),
            arcs: Table::new([0.0; arc::COLUMNS], arcs),
            edges,
            vertex_face_starts,
            vertex_faces,
            hull,
        }
    }

    pub fn plane(&self, face: usize) -> Plane {
        self.hull.planes()[face]
    }

    /// The corners of a face, counter-clockwise from outside.
    pub fn corners(&self, face: usize) -> impl Iterator<Item = Vec3> + Clone {
        self.hull.face(face).iter().map(|&vertex| self.hull.vertices()[usize::from(vertex)])
    }

    pub fn edge_ends(&self, edge: usize) -> [Vec3; 2] {
        self.hull.edges()[edge].vertices.map(|vertex| self.hull.vertices()[usize::from(vertex)])
    }

    pub fn faces_at_edge(&self, edge: usize) -> &[u8] {
        &self.hull.edges()[edge].faces
    }

    /// Those at either of its ends.
    pub fn faces_near_edge(&self, edge: usize) -> impl Iterator<Item = &u8> {
        self.hull.edges()[edge].vertices.into_iter().flat_map(|vertex| self.faces_at_vertex(vertex.into()))
    }

    pub fn faces_at_vertex(&self, vertex: usize) -> &[u8] {
        let starts = &self.vertex_face_starts;
        &self.vertex_faces[usize::from(starts[vertex])..usize::from(starts[vertex + 1])]
    }

    /// Of `faces`, the one whose normal is nearest to `direction`, and the cosine between them.
    pub fn most_facing<'a>(&self, faces: impl IntoIterator<Item = &'a u8>, direction: Vec3) -> (usize, f32) {
        let cosines = faces.into_iter().map(|&face| (usize::from(face), self.plane(face.into()).normal.dot(direction)));
        cosines.fold((0, f32::MIN), |best, face| if face.1 > best.1 { face } else { best })
    }

    /// The least of `direction · vertex`.
    #[inline(always)]
    pub fn least_along<L: Lanes>(&self, direction: Vec3) -> f32 {
        let direction = Vectors::<L>::splat(direction);
        let mut least = L::splat(f32::MAX);
        for group in self.vertices.groups::<L>() {
            least = least.lesser(group.vectors(0).dot(direction));
        }
        least.least()
    }

    /// The first vertex that has the least `direction · vertex`, and that value.
    #[inline(always)]
    pub fn lowest_vertex_in<L: Lanes>(&self, direction: Vec3) -> (usize, f32) {
        let least = self.least_along::<L>(direction);
        for group in self.vertices.groups::<L>() {
            let found = group.vectors(0).dot(Vectors::splat(direction)).at_most(L::splat(least));
            if let Some(lane) = found.lanes().next() {
                return (group.first + lane, least);
            }
        }
        (0, least)
    }

    /// [`Polytope::lowest_vertex_in`], from outside a kernel.
    pub fn lowest_vertex(&self, direction: Vec3, simd: Simd) -> (usize, f32) {
        struct Lowest<'a>(&'a Polytope, Vec3);
        impl Kernel for Lowest<'_> {
            type Output = (usize, f32);

            fn run<L: Lanes>(self) -> Self::Output {
                L::enable(
                    #[inline(always)]
                    || self.0.lowest_vertex_in::<L>(self.1),
                )
            }
        }
        simd.run(Lowest(self, direction))
    }
}

/// How far `point` is above each of a group of planes.
#[inline(always)]
pub fn heights<L: Lanes>(planes: &Group<'_, 4, L>, point: Vec3) -> L {
    planes.vectors(0).dot(Vectors::splat(point)) - planes.column(3)
}
