//! A convex hull laid out for the Separating Axis Test.

use std::sync::OnceLock;

use glam::{Affine3A, Vec3, Vec3A};
use kerf_geometry::{Hull, HullEdge, Plane};
use kerf_lanes::{Kernel, Lanes, Simd, Vectors, prefetch};

use super::table::{Group, Least, Table};

/// The columns of [`Polytope::arcs`]. On the Gauss map an edge is the arc between its two faces' normals.
pub mod arc {
    pub const FIRST_NORMAL: usize = 0;
    pub const SECOND_NORMAL: usize = 3;
    /// A point on the edge.
    pub const TAIL: usize = 6;
    pub const COLUMNS: usize = 9;
}

/// The column of [`Polytope::planes`] with the greatest [`Arc::bulge`] among a face's edges.
pub const FACE_BULGE: usize = 4;

/// An edge as it is stored.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Arc {
    /// Of unit length. It is square to the arc's plane.
    pub direction: Vec3,
    /// One over the cosine of half the arc: how far the arc bulges past its chord.
    pub bulge: f32,
    pub faces: [u8; 2],
    vertices: [u8; 2],
}

/// A list of small numbers for each index.
#[derive(Clone, Debug)]
struct Lists {
    items: Box<[u8]>,
    starts: Box<[u16]>,
}

impl Lists {
    /// Each entry is an index and an item. It is a counting sort.
    fn new(count: usize, entries: impl Iterator<Item = (u8, u8)> + Clone) -> Self {
        let mut starts = vec![0_u16; count + 1];
        entries.clone().for_each(|(index, _)| starts[usize::from(index) + 1] += 1);
        (0..count).for_each(|index| starts[index + 1] += starts[index]);
        let (mut items, mut next) = (vec![0; starts[count].into()], starts.clone());
        for (index, item) in entries {
            items[usize::from(next[usize::from(index)])] = item;
            next[usize::from(index)] += 1;
        }
        Self { items: items.into(), starts: starts.into() }
    }

    #[inline(always)]
    fn of(&self, index: usize) -> &[u8] {
        &self.items[usize::from(self.starts[index])..usize::from(self.starts[index + 1])]
    }
}

/// An edge with all that a test needs of it.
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
    /// Normal, offset and [`FACE_BULGE`].
    pub planes: Table<5>,
    pub edges: Box<[Arc]>,
    vertex_faces: Lists,
    face_edges: Lists,
    arcs: OnceLock<Box<Table<{ arc::COLUMNS }>>>,
}

impl Polytope {
    pub fn new(hull: Hull) -> Self {
        let (_, center) = hull.volume_and_center();
        let (points, planes) = (hull.vertices(), hull.planes());
        let inner_radius = planes.iter().map(|plane| -plane.distance(center)).fold(f32::MAX, f32::min).max(0.0);
        let arc = |&HullEdge { vertices, faces }: &HullEdge| {
            let [tail, head] = vertices.map(|vertex| points[usize::from(vertex)]);
            let [first, second] = faces.map(|face| planes[usize::from(face)].normal);
            let bulge = 2.0 / (first + second).length().max(1.0e-6);
            Arc { direction: (head - tail).normalize_or_zero(), bulge, faces, vertices }
        };
        let edges: Box<[Arc]> = hull.edges().iter().map(arc).collect();
        let corners =
            (0..planes.len()).flat_map(|face| hull.face(face).iter().map(move |&vertex| (vertex, face as u8)));
        let sides = edges.iter().enumerate().flat_map(|(edge, arc)| arc.faces.map(|face| (face, edge as u8)));
        let face_edges = Lists::new(planes.len(), sides);
        let record = |(face, &Plane { normal, offset }): (usize, &Plane)| {
            let bulge = face_edges.of(face).iter().map(|&edge| edges[usize::from(edge)].bulge).fold(1.0, f32::max);
            [normal.x, normal.y, normal.z, offset, bulge]
        };
        Self {
            center,
            inner_radius,
            vertices: Table::new(points[0].to_array(), points.iter().map(Vec3::to_array)),
            planes: Table::new([0.0, 0.0, 0.0, f32::INFINITY, 1.0], planes.iter().enumerate().map(record)),
            vertex_faces: Lists::new(points.len(), corners),
            edges,
            face_edges,
            arcs: OnceLock::new(),
            hull,
        }
    }

    #[inline]
    pub fn prefetch(&self, touches: bool) {
        self.vertices.prefetch();
        if touches {
            let (corners, starts) = self.hull.loops();
            [corners, &self.vertex_faces.items].into_iter().for_each(prefetch);
            [starts, &self.vertex_faces.starts].into_iter().for_each(prefetch);
            prefetch(self.hull.vertices());
            prefetch(self.hull.planes());
        }
    }

    /// Only triangles and round shapes test all of a hull's edges, so most rubble never needs these.
    pub fn arcs(&self) -> &Table<{ arc::COLUMNS }> {
        let record = |index: usize| {
            let Edge { tail, normals: [first, second], .. } = self.edge(index);
            [first.x, first.y, first.z, second.x, second.y, second.z, tail.x, tail.y, tail.z]
        };
        self.arcs.get_or_init(|| Box::new(Table::new([0.0; arc::COLUMNS], (0..self.edges.len()).map(record))))
    }

    #[inline(always)]
    pub fn plane(&self, face: usize) -> Plane {
        self.hull.planes()[face]
    }

    #[inline(always)]
    pub fn vertex(&self, vertex: usize) -> Vec3A {
        self.hull.vertices()[vertex].into()
    }

    #[inline(always)]
    pub fn edge(&self, edge: usize) -> Edge {
        let Arc { direction, faces, vertices, .. } = self.edges[edge];
        let normals = [self.plane(faces[0].into()).normal.into(), self.plane(faces[1].into()).normal.into()];
        Edge { tail: self.vertex(vertices[0].into()), direction: direction.into(), normals }
    }

    #[inline(always)]
    pub fn edge_length(&self, edge: usize) -> f32 {
        let Arc { direction, vertices: [tail, head], .. } = self.edges[edge];
        Vec3A::from(direction).dot(self.vertex(head.into()) - self.vertex(tail.into()))
    }

    #[inline(always)]
    pub fn edges_of_face(&self, face: usize) -> &[u8] {
        self.face_edges.of(face)
    }

    /// The corners of a face, counter-clockwise from outside.
    pub fn corners(&self, face: usize) -> impl Iterator<Item = Vec3> + Clone {
        self.hull.face(face).iter().map(|&vertex| self.hull.vertices()[usize::from(vertex)])
    }

    pub fn edge_ends(&self, edge: usize) -> [Vec3; 2] {
        self.edges[edge].vertices.map(|vertex| self.hull.vertices()[usize::from(vertex)])
    }

    pub fn faces_at_edge(&self, edge: usize) -> &[u8] {
        &self.edges[edge].faces
    }

    /// Those at either of its ends.
    pub fn faces_near_edge(&self, edge: usize) -> impl Iterator<Item = &u8> {
        self.edges[edge].vertices.into_iter().flat_map(|vertex| self.faces_at_vertex(vertex.into()))
    }

    pub fn faces_at_vertex(&self, vertex: usize) -> &[u8] {
        self.vertex_faces.of(vertex)
    }

    /// Of `faces`, the one whose normal is nearest to `direction`, and the cosine between them.
    pub fn most_facing<'a>(&self, faces: impl IntoIterator<Item = &'a u8>, direction: Vec3) -> (usize, f32) {
        let cosines = faces.into_iter().map(|&face| (usize::from(face), self.plane(face.into()).normal.dot(direction)));
        cosines.fold((0, f32::MIN), |best, face| std::hint::select_unpredictable(face.1 > best.1, face, best))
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
        let (direction, mut least) = (Vectors::<L>::splat(direction), Least::new());
        for group in self.vertices.groups::<L>() {
            least.offer(group.vectors(0).dot(direction));
        }
        least.first()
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
pub fn heights<L: Lanes>(planes: &Group<'_, 5, L>, point: Vec3) -> L {
    planes.vectors(0).dot(Vectors::splat(point)) - planes.column(3)
}
