//! The mesh while it is being repaired, and its edges.

use glam::{DVec3, Vec3};

use super::RepairError;
use crate::tolerances::FLATNESS_PER_DISTANCE;
use crate::{Aabb, Source, TriangleMesh};

#[derive(Clone, Copy, Default)]
pub struct Face {
    pub vertices: [u32; 3],
    /// `None` for a patch over a hole.
    pub source: Option<Source>,
    /// It is wound the other way than in the file.
    pub is_turned: bool,
    /// The file has it both ways round.
    pub is_two_sided: bool,
    /// It is part of a patch whose rim is not flat, so its shape is a guess.
    pub is_guessed: bool,
}

impl Face {
    pub fn turn(&mut self) {
        self.vertices.swap(1, 2);
        self.source.iter_mut().for_each(|source| source.corners.swap(1, 2));
        self.is_turned = !self.is_turned;
    }

    /// A part of the face, from each corner's vertex and barycentric weights in the face.
    pub fn piece(&self, corners: [(u32, Vec3); 3]) -> Self {
        let within = |Source { triangle, corners: [a, b, c] }| Source {
            triangle,
            corners: corners.map(|(_, weights)| a * weights.x + b * weights.y + c * weights.z),
        };
        Self { vertices: corners.map(|(vertex, _)| vertex), source: self.source.map(within), ..*self }
    }
}

/// One side of a face. Side 3f + c runs from corner c of face f to the next corner, and that corner has its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side {
    /// The lower vertex in the high half, and the higher in the low half.
    edge: u64,
    number: u32,
    /// It runs from the lower vertex to the higher.
    pub is_rising: bool,
}

impl Side {
    pub fn number(&self) -> usize {
        self.number as usize
    }

    pub fn face(&self) -> usize {
        self.number() / 3
    }
}

/// The side or corner after this one in its face.
pub fn next(side: usize) -> usize {
    side - side % 3 + (side + 1) % 3
}

/// Every side, sorted by edge.
pub struct Edges(Vec<Side>);

impl Edges {
    /// The sides on each edge.
    pub fn iter(&self) -> impl Iterator<Item = &[Side]> {
        self.0.chunk_by(|a, b| a.edge == b.edge)
    }
}

pub struct Surface {
    pub positions: Vec<Vec3>,
    pub faces: Vec<Face>,
}

impl Surface {
    pub fn new(mesh: &TriangleMesh) -> Result<Self, RepairError> {
        if !mesh.triangles.as_flattened().iter().all(|&vertex| mesh.positions[vertex as usize].is_finite()) {
            return Err(RepairError::NotFinite);
        }
        let face = |(&vertices, index)| Face { vertices, source: Some(Source::whole(index)), ..Face::default() };
        let mut surface =
            Self { positions: mesh.positions.clone(), faces: mesh.triangles.iter().zip(0..).map(face).collect() };
        surface.drop_unused_vertices();
        Ok(surface)
    }

    pub fn into_mesh(mut self) -> (TriangleMesh, Vec<Option<Source>>) {
        self.drop_unused_vertices();
        let (triangles, sources) = self.faces.iter().map(|face| (face.vertices, face.source)).unzip();
        (TriangleMesh { positions: self.positions, triangles }, sources)
    }

    pub fn point(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize].as_dvec3()
    }

    pub fn corners(&self, face: usize) -> [DVec3; 3] {
        self.faces[face].vertices.map(|vertex| self.point(vertex))
    }

    pub fn bounds_of(&self, face: usize) -> Aabb {
        Aabb::from_points(self.faces[face].vertices.map(|vertex| self.positions[vertex as usize]))
    }

    pub fn bounds(&self) -> Aabb {
        (0..self.faces.len()).fold(Aabb::EMPTY, |bounds, face| bounds.union(&self.bounds_of(face)))
    }

    pub fn area(&self, face: usize) -> f64 {
        let [a, b, c] = self.corners(face);
        (b - a).cross(c - a).length() / 2.0
    }

    /// The vertex at a corner, which is where the side of that number starts.
    pub fn vertex_at(&self, corner: usize) -> u32 {
        self.faces[corner / 3].vertices[corner % 3]
    }

    pub fn ends(&self, side: usize) -> [u32; 2] {
        [self.vertex_at(side), self.vertex_at(next(side))]
    }

    pub fn add_vertex(&mut self, position: Vec3) -> u32 {
        self.positions.push(position);
        self.positions.len() as u32 - 1
    }

    pub fn edges(&self) -> Edges {
        let side = |number: usize| {
            let [from, to] = self.ends(number).map(u64::from);
            Side { edge: from.min(to) << 32 | from.max(to), number: number as u32, is_rising: from < to }
        };
        let mut sides: Vec<Side> = (0..3 * self.faces.len()).map(side).collect();
        sides.sort_unstable_by_key(|side| u128::from(side.edge) << 32 | u128::from(side.number));
        Edges(sides)
    }

    /// Whether each edge has two faces as the indices stand, and no two faces lie on the same three points.
    pub fn is_sealed(&self) -> bool {
        if self.faces.iter().any(|face| repeats(face.vertices)) || self.edges().iter().any(|sides| sides.len() != 2) {
            return false;
        }
        let first_equal = crate::mesh::first_equal_positions(&self.positions);
        let mut triples: Vec<[u32; 3]> =
            self.faces.iter().map(|face| sorted(face.vertices.map(|vertex| first_equal[vertex as usize]))).collect();
        triples.sort_unstable();
        triples.windows(2).all(|pair| pair[0] != pair[1] || repeats(pair[0]))
    }

    /// Joins vertices of equal position, and gives how many went.
    pub fn weld_equal(&mut self) -> usize {
        let before = self.positions.len();
        self.rename(&crate::mesh::first_equal_positions(&self.positions));
        self.drop_unused_vertices();
        before - self.positions.len()
    }

    pub fn rename(&mut self, names: &[u32]) {
        for face in &mut self.faces {
            face.vertices = face.vertices.map(|vertex| names[vertex as usize]);
        }
    }

    /// Keeps the faces whose index passes, and gives how many went.
    pub fn retain(&mut self, mut is_kept: impl FnMut(usize) -> bool) -> usize {
        let mut count = 0;
        self.faces.retain(|_| {
            count += 1;
            is_kept(count - 1)
        });
        count - self.faces.len()
    }

    pub fn drop_faces_without_area(&mut self) -> usize {
        let has_area: Vec<bool> = (0..self.faces.len()).map(|face| self.area(face) > 0.0).collect();
        self.retain(|face| has_area[face])
    }

    fn drop_unused_vertices(&mut self) {
        let mut is_used = vec![false; self.positions.len()];
        self.faces.iter().flat_map(|face| face.vertices).for_each(|vertex| is_used[vertex as usize] = true);
        let (mut kept, mut names) = (Vec::new(), Vec::with_capacity(is_used.len()));
        for (&position, is_used) in self.positions.iter().zip(is_used) {
            names.push(kept.len() as u32);
            kept.extend(is_used.then_some(position));
        }
        self.positions = kept;
        self.rename(&names);
    }
}

pub fn repeats([a, b, c]: [u32; 3]) -> bool {
    a == b || b == c || c == a
}

pub fn sorted(mut vertices: [u32; 3]) -> [u32; 3] {
    vertices.sort_unstable();
    vertices
}

/// A share of the diagonal of `bounds`, and the rounding of `f32` where they are.
pub fn tolerance(bounds: &Aabb, share: f64) -> f64 {
    let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
    share * min.distance(max) + FLATNESS_PER_DISTANCE * min.abs().max(max.abs()).max_element()
}
