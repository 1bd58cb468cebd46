//! Convex polyhedra with polygon faces, as the Separating Axis Test wants them.
//!
//! A hull is made from points in four stages: `extent` turns a flat set into a slab, `exact` finds the triangulated
//! hull with exact predicates, `simplify` drops the vertices that are noise (and more, past the edge limit), and
//! `faces` joins coplanar triangles. Only the exact stage decides topology, so no tolerance can make it inconsistent.

mod exact;
mod extent;
mod faces;
mod simplify;

use std::fmt;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::convex::on_circle;
use crate::tolerances::{MAX_EXACT_VERTICES, THICKNESS_PER_SIZE};
use crate::{Aabb, MassProperties, Plane, Pose, TriangleMesh};
pub(crate) use exact::ExactHull;
pub(crate) use extent::flatness;

/// A convex polyhedron. Every vertex is behind every plane, and on the planes of its faces, to within
/// [`tolerance`](Self::tolerance).
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    vertices: Box<[Vec3]>,
    planes: Box<[Plane]>,
    /// Moved copies share this and the loops.
    edges: Arc<[HullEdge]>,
    /// The loops of all faces, end to end.
    corners: Arc<[u8]>,
    /// Where each face starts in `corners`, and where the last one ends.
    face_starts: Arc<[u16]>,
    reduced: bool,
    thickened: bool,
}

/// An edge and the two faces that meet at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HullEdge {
    /// Its ends.
    pub vertices: [u8; 2],
    /// The loop of the first runs from `vertices[0]` to `vertices[1]`, and that of the second runs back.
    pub faces: [u8; 2],
}

/// Why some points have no hull.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HullError {
    /// There are only this many, and three are needed.
    TooFewPoints(usize),
    /// The point at this index has a NaN or an infinity in it.
    NotFinite(usize),
    /// They are all in one place or on one line, or nearly.
    Collinear,
}

impl fmt::Display for HullError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooFewPoints(count) => write!(formatter, "a hull needs at least 3 points, but there are {count}"),
            Self::NotFinite(index) => write!(formatter, "point {} of the hull is not a finite number", index + 1),
            Self::Collinear => write!(formatter, "the points are all on one line, or nearly, so they enclose nothing"),
        }
    }
}

impl std::error::Error for HullError {}

impl Hull {
    /// The most edges that a hull has. It keeps vertex and face indices within a byte, and bounds the time of the
    /// edge-pair test, which is quadratic.
    pub const MAX_EDGES: usize = 256;

    /// The least thickness of a hull made from points, as a share of the diagonal of their bounding box. Far from
    /// the origin, where `f32` cannot resolve that, it is more.
    pub const MIN_THICKNESS: f32 = THICKNESS_PER_SIZE as f32;

    /// The convex hull. Points flatter than [`MIN_THICKNESS`](Self::MIN_THICKNESS) give a slab that thick. A hull
    /// past [`MAX_EDGES`](Self::MAX_EDGES) loses the vertices that add least volume.
    pub fn from_points(points: &[Vec3]) -> Result<Self, HullError> {
        let (mut hull, left_out) = Self::from_farthest(points, MAX_EXACT_VERTICES, 0.0)?;
        let (reach, planes) = (hull.tolerance(), &hull.planes);
        hull.reduced |= left_out.iter().any(|&point| planes.iter().any(|plane| plane.distance(point) > reach));
        Ok(hull)
    }

    /// A simple hull inside the convex hull. It takes the farthest point again and again, until it has `max_vertices`
    /// or none is more than `slack` metres outside.
    pub fn inscribed(points: &[Vec3], max_vertices: usize, slack: f32) -> Result<Self, HullError> {
        // At least the noise, so that a point which is that far above a face is above it exactly too.
        Self::from_farthest(points, max_vertices, extent::flatness(points).max(slack.into())).map(|(hull, _)| hull)
    }

    /// Also returns the points that were never taken.
    fn from_farthest(points: &[Vec3], max_vertices: usize, slack: f64) -> Result<(Self, Vec<Vec3>), HullError> {
        if let Some(index) = points.iter().position(|point| !point.is_finite()) {
            return Err(HullError::NotFinite(index));
        }
        if points.len() < 3 {
            return Err(HullError::TooFewPoints(points.len()));
        }
        let tolerance = extent::flatness(points);
        let slab = extent::slab_if_flat(points, tolerance)?;
        let points = slab.as_deref().unwrap_or(points);
        let (exact, left_out) = ExactHull::within(points, max_vertices, slack).ok_or(HullError::Collinear)?;

        let mut exact = simplify::without_noise(exact, tolerance);
        let mut loops = faces::merge_triangles(&exact, tolerance);
        let mut reduced = false;
        while let Some(excess @ 1..) = edge_count(&loops).checked_sub(Self::MAX_EDGES) {
            exact = simplify::with_fewer_edges(&exact, excess).ok_or(HullError::Collinear)?;
            loops = faces::merge_triangles(&exact, tolerance);
            reduced = true;
        }

        Ok((Self { reduced, thickened: slab.is_some(), ..Self::from_loops(exact.vertices, &loops) }, left_out))
    }

    /// A box of this full size, centred on the origin. Its faces are +X, −X, +Y, −Y, +Z and −Z.
    pub fn cuboid(size: Vec3) -> Self {
        let sign = |corner: usize, bit: usize| if corner & bit == 0 { -0.5 } else { 0.5 };
        let vertices = (0..8).map(|corner| size * Vec3::new(sign(corner, 1), sign(corner, 2), sign(corner, 4)));
        let loops = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
        Self::from_loops(vertices.collect(), &loops.map(Vec::from))
    }

    /// The regular prism inside a cylinder along Y, with a vertex towards +X. `sides` is brought within 3 to 85.
    pub fn prism(radius: f32, height: f32, sides: usize) -> Self {
        let sides = sides.clamp(3, Self::MAX_EDGES / 3);
        let ring = |y: f32| {
            let circle = (0..sides).map(move |side| (f64::from(radius) * on_circle(side, sides)).as_vec2());
            circle.map(move |point| Vec3::new(point.x, y, point.y))
        };
        let mut loops = vec![(0..sides).collect(), (sides..2 * sides).rev().collect()];
        for side in 0..sides {
            let next = (side + 1) % sides;
            loops.push(vec![side, sides + side, sides + next, next]);
        }
        Self::from_loops(ring(-0.5 * height).chain(ring(0.5 * height)).collect(), &loops)
    }

    /// The hull that has these [`vertices`](Self::vertices) and [`face`](Self::face)s. `None` unless the faces close up
    /// within the edge limit. They are trusted to be convex.
    pub fn from_faces(vertices: Vec<Vec3>, faces: &[Vec<u8>]) -> Option<Self> {
        let around =
            |face: &Vec<u8>| face.iter().zip(face.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]).collect::<Vec<_>>();
        let mut sides: Vec<[u8; 2]> = faces.iter().flat_map(around).collect();
        sides.sort_unstable();
        let is_paired = |&[from, to]: &[u8; 2]| {
            from != to && usize::from(from) < vertices.len() && sides.binary_search(&[to, from]).is_ok()
        };
        let is_closed = sides.len() <= 2 * Self::MAX_EDGES
            && sides.windows(2).all(|pair| pair[0] != pair[1])
            && sides.iter().all(is_paired)
            && faces.iter().all(|face| face.len() >= 3)
            && vertices.len() + faces.len() == sides.len() / 2 + 2;
        let loops: Vec<Vec<usize>> = faces.iter().map(|face| face.iter().copied().map(usize::from).collect()).collect();
        (is_closed && faces.len() >= 4 && vertices.iter().all(|vertex| vertex.is_finite()))
            .then(|| Self::from_loops(vertices, &loops))
    }

    /// From convex loops that form a closed surface within the edge limit.
    fn from_loops(vertices: Vec<Vec3>, loops: &[Vec<usize>]) -> Self {
        let (mut corners, mut face_starts, mut half_edges) = (Vec::new(), vec![0], Vec::new());
        for (face, indices) in loops.iter().enumerate() {
            corners.extend(indices.iter().map(|&index| index as u8));
            face_starts.push(corners.len() as u16);
            for (&from, &to) in indices.iter().zip(indices.iter().cycle().skip(1)) {
                half_edges.push(([from.min(to) as u8, from.max(to) as u8], from > to, face as u8));
            }
        }
        half_edges.sort_unstable();
        let edges = half_edges.chunks(2).map(|pair| HullEdge { vertices: pair[0].0, faces: [pair[0].2, pair[1].2] });
        let planes = loops.iter().map(|indices| face_plane(&vertices, indices)).collect();
        // A copy, since shrinking a list in place leaves a gap that nothing fits.
        let (vertices, corners, face_starts) = (vertices[..].into(), corners.into(), face_starts.into());
        Self { vertices, planes, edges: edges.collect(), corners, face_starts, reduced: false, thickened: false }
    }

    /// The corners.
    #[inline]
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The plane of each face, with its normal outwards.
    #[inline]
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The vertices of a face: a convex loop, counter-clockwise from outside.
    #[inline]
    pub fn face(&self, face: usize) -> &[u8] {
        &self.corners[self.face_starts[face].into()..self.face_starts[face + 1].into()]
    }

    /// The loops of all faces end to end; and where each starts, and the last one ends.
    #[inline]
    pub fn loops(&self) -> (&[u8], &[u16]) {
        (&self.corners, &self.face_starts)
    }

    /// Each edge, once.
    #[inline]
    pub fn edges(&self) -> &[HullEdge] {
        &self.edges
    }

    /// Whether it is smaller than the true hull of its points, to keep within the edge limit.
    pub fn was_reduced(&self) -> bool {
        self.reduced
    }

    /// Whether its points were flat, and it is a slab round them.
    pub fn was_thickened(&self) -> bool {
        self.thickened
    }

    /// How far, in metres, a vertex may be off the plane of its face, or in front of any other.
    pub fn tolerance(&self) -> f32 {
        2.0 * extent::flatness(&self.vertices) as f32
    }

    /// The hull moved by `pose`.
    pub fn transformed(&self, pose: &Pose) -> Self {
        let mut moved = self.clone();
        for vertex in &mut moved.vertices {
            *vertex = pose.transform_point(*vertex);
        }
        for plane in &mut moved.planes {
            plane.normal = (pose.rotation * plane.normal).normalize();
            plane.offset += plane.normal.dot(pose.position);
        }
        moved
    }

    /// A closed mesh on the same vertices.
    pub fn to_mesh(&self) -> TriangleMesh {
        let fans = (0..self.planes.len())
            .map(|face| self.face(face))
            .flat_map(|corners| corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]].map(u32::from)));
        let mut triangles = Vec::with_capacity(self.corners.len() - 2 * self.planes.len());
        triangles.extend(fans);
        TriangleMesh { positions: self.vertices.to_vec(), triangles }
    }

    /// Its volume and its centre, which are much quicker to find than its inertia.
    pub fn volume_and_center(&self) -> (f64, Vec3) {
        let from_first = |corner: u8| self.vertices[usize::from(corner)].as_dvec3() - self.vertices[0].as_dvec3();
        let (mut volume, mut moment) = (0.0, DVec3::ZERO);
        for corners in (0..self.planes.len()).map(|face| self.face(face)) {
            for pair in corners[1..].windows(2) {
                let [a, b, c] = [corners[0], pair[0], pair[1]].map(from_first);
                let share = a.dot(b.cross(c)) / 6.0;
                (volume, moment) = (volume + share, moment + (a + b + c) * (share / 4.0));
            }
        }
        (volume, (self.vertices[0].as_dvec3() + moment / volume).as_vec3())
    }

    /// At density 1.
    pub fn mass_properties(&self) -> MassProperties {
        self.to_mesh().mass_properties()
    }

    /// The box round it.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.vertices.iter().copied())
    }
}

fn edge_count(loops: &[Vec<usize>]) -> usize {
    loops.iter().map(Vec::len).sum::<usize>() / 2
}

/// The plane across the loop's area vector that has the loop just behind it.
fn face_plane(vertices: &[Vec3], indices: &[usize]) -> Plane {
    let at = |index: usize| vertices[index].as_dvec3();
    let first = at(indices[0]);
    let area: DVec3 = indices[1..].windows(2).map(|pair| (at(pair[0]) - first).cross(at(pair[1]) - first)).sum();
    let normal = (area / area.length()).as_vec3();
    let offset = indices.iter().map(|&index| normal.as_dvec3().dot(at(index))).fold(f64::NEG_INFINITY, f64::max);
    Plane { normal, offset: offset as f32 }
}
