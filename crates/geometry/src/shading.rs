//! Turns a solid's surface into meshes that can be shaded, one for each material.
//!
//! Where the file gives no normal, a corner's is the mean, weighted by angle, of the faces about its vertex that are
//! within the crease angle of its own face. So a box's edges stay sharp while a sphere looks round. A hull's faces are
//! flat however slight the angle between them, since they are what collides. Cut faces are flat too.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use crate::{Convex, Corner, Solid, TriangleMesh};

/// Faces that meet at more than this, in radians, show an edge. 35° rounds a prism of 11 or more sides.
const CREASE_ANGLE: f32 = 0.61;

/// A vertex with more faces than this, such as the middle of a fan, compares each with only this many of them.
const MOST_FACES_COMPARED: usize = 256;

/// A corner shares a vertex only with one of this many of the latest at its position.
const MOST_VERTICES_COMPARED: usize = 16;

/// What a triangle is painted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coat {
    /// The body's material. Texture coordinates are in metres, on the plane of axes nearest to the face's own.
    Plain,
    /// The body's material, with the file's vertex colours in place of its own colour.
    Colored,
    /// The file's material at this index of the solid's finishes.
    Finish(u32),
    /// A cut face.
    Inside,
}

/// A mesh for each coat that some triangle has.
pub fn shaded_meshes(solid: &Solid, faceted: bool) -> Vec<(Coat, Triangles)> {
    Shader::new(solid, faceted).meshes(0..solid.surface.triangles.len())
}

/// A triangle's look, with a normal at every corner.
pub struct Shaded {
    /// Its paint.
    pub coat: Coat,
    /// In the triangle's order.
    pub corners: [Corner; 3],
}

/// Gives the triangles of one solid their look.
pub struct Shader<'a> {
    solid: &'a Solid,
    faces: Vec<Vec3>,
    smoothed: Vec<Vec3>,
    /// The coat of an outer triangle that has no finish.
    bare: Coat,
}

impl<'a> Shader<'a> {
    /// With `faceted`, only the file's own normals round the surface.
    pub fn new(solid: &'a Solid, faceted: bool) -> Self {
        let surface = &solid.surface;
        let faces: Vec<Vec3> = (0..surface.triangles.len()).map(|face| flat_normal(surface.corners(face))).collect();
        let outside = faces.len().saturating_sub(solid.appearance.inside);
        let smoothed = if faceted { Vec::new() } else { corner_normals(surface, &faces[..outside], CREASE_ANGLE) };
        Self { solid, faces, smoothed, bare: if has_vertex_colors(solid) { Coat::Colored } else { Coat::Plain } }
    }

    /// The look of one triangle.
    pub fn shaded(&self, face: usize) -> Shaded {
        let (Solid { surface, appearance, .. }, flat) = (self.solid, self.faces[face]);
        let (coat, mut corners) = if face + appearance.inside < self.faces.len() {
            (appearance.finish_of(face).map_or(self.bare, Coat::Finish), appearance.corners_of(face))
        } else {
            (Coat::Inside, Default::default())
        };
        // The file's normals face inwards if its mesh is inside out, or if repair has turned this triangle over.
        let side = if (corners[0].normal + corners[1].normal + corners[2].normal).dot(flat) < 0.0 { -1.0 } else { 1.0 };
        for (place, (corner, position)) in corners.iter_mut().zip(surface.corners(face)).enumerate() {
            corner.normal = match self.smoothed.get(3 * face + place) {
                _ if corner.normal != Vec3::ZERO => corner.normal * side,
                Some(&smoothed) => smoothed,
                None => flat.normalize_or(Vec3::Y),
            };
            if coat == Coat::Plain {
                corner.uv = [position.yz(), position.xz(), position.xy()][flat.abs().max_position()];
            }
        }
        Shaded { coat, corners }
    }

    /// A mesh for each coat that some of `faces` has. Corners that agree in everything share a vertex.
    pub fn meshes(&self, faces: impl Iterator<Item = usize>) -> Vec<(Coat, Triangles)> {
        let (surface, mut builder) = (&self.solid.surface, Builder::default());
        // For each of the surface's vertices, the latest that was made of it. Each of those knows the one before.
        let mut latest: Vec<Option<u32>> = vec![None; surface.positions.len()];
        let mut made: Vec<(Coat, u32, Option<u32>)> = Vec::with_capacity(latest.len());
        for face in faces {
            let Shaded { coat, corners } = self.shaded(face);
            let own = builder.0.entry(coat).or_default();
            for (vertex, corner) in surface.triangles[face].into_iter().zip(corners) {
                let latest = &mut latest[vertex as usize];
                let earlier = std::iter::successors(*latest, |&at| made[at as usize].2).map(|at| made[at as usize]);
                let is_same =
                    |&(other, index, _): &(Coat, u32, _)| other == coat && own.corners[index as usize] == corner;
                let known = earlier.take(MOST_VERTICES_COMPARED).find(is_same);
                let index = known.map(|(_, index, _)| index).unwrap_or_else(|| {
                    let index = own.add_vertex(surface.positions[vertex as usize], corner);
                    made.push((coat, index, latest.replace(made.len() as u32)));
                    index
                });
                own.indices.push(index);
            }
        }
        builder.into_meshes()
    }
}

/// Whether its file coloured any corner.
pub fn has_vertex_colors(solid: &Solid) -> bool {
    solid.appearance.corners.as_flattened().iter().any(|corner| corner.color != Vec3::ONE)
}

/// Whether the surface is just the solid's hulls, and not a mesh that they stand in for.
pub fn is_faceted(solid: &Solid) -> bool {
    let vertices = solid.parts.iter().map(|part| match &part.convex {
        Convex::Hull(hull) => Some(hull.vertices().len()),
        _ => None,
    });
    vertices.sum::<Option<usize>>() == Some(solid.surface.positions.len())
}

/// Triangles so far, by coat.
#[derive(Default)]
pub struct Builder(BTreeMap<Coat, Triangles>);

impl Builder {
    /// Adds the next corner of a triangle.
    pub fn add(&mut self, coat: Coat, position: Vec3, corner: Corner) {
        self.add_indexed(coat, &[(position, corner)], &[0]);
    }

    /// Adds corners that are given as indices into `vertices`.
    pub fn add_indexed(&mut self, coat: Coat, vertices: &[(Vec3, Corner)], indices: &[u32]) {
        let own = self.0.entry(coat).or_default();
        let first = own.positions.len() as u32;
        own.indices.extend(indices.iter().map(|index| first + index));
        vertices.iter().for_each(|&(position, corner)| _ = own.add_vertex(position, corner));
    }

    /// In the order of their coats.
    pub fn into_meshes(self) -> Vec<(Coat, Triangles)> {
        self.0.into_iter().collect()
    }
}

/// A mesh as a renderer takes it.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    /// Of the vertices.
    pub positions: Vec<Vec3>,
    /// The look of each vertex, with a normal.
    pub corners: Vec<Corner>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Triangles {
    /// Whether any vertex has a colour.
    pub fn is_colored(&self) -> bool {
        self.corners.iter().any(|corner| corner.color != Vec3::ONE)
    }

    fn add_vertex(&mut self, position: Vec3, corner: Corner) -> u32 {
        self.positions.push(position);
        self.corners.push(corner);
        self.positions.len() as u32 - 1
    }
}

/// Zero if it has no area.
pub fn flat_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// Three normals for each of the mesh's first triangles, whose own normals are `faces`.
fn corner_normals(mesh: &TriangleMesh, faces: &[Vec3], crease_angle: f32) -> Vec<Vec3> {
    let triangles = &mesh.triangles[..faces.len()];
    // The faces about every vertex, end to end.
    let mut starts = vec![0; mesh.positions.len() + 1];
    triangles.as_flattened().iter().for_each(|&vertex| starts[vertex as usize + 1] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    let (mut ends, mut about) = (starts.clone(), vec![(Vec3::ZERO, 0.0); 3 * triangles.len()]);
    for (face, triangle) in triangles.iter().enumerate().filter(|&(face, _)| faces[face] != Vec3::ZERO) {
        let points = mesh.corners(face);
        for corner in 0..3 {
            let side = |step: usize| (points[(corner + step) % 3] - points[corner]).normalize_or_zero();
            let angle = libm::acosf(side(1).dot(side(2)).clamp(-1.0, 1.0));
            let end = &mut ends[triangle[corner] as usize];
            (about[*end], *end) = ((faces[face], angle), *end + 1);
        }
    }
    let least_cosine = libm::cosf(crease_angle);
    let corners = triangles.as_flattened().iter().enumerate();
    corners
        .map(|(corner, &vertex)| {
            let (own, around) = (faces[corner / 3], &about[starts[vertex as usize]..ends[vertex as usize]]);
            let sampled = around.iter().step_by(around.len() / MOST_FACES_COMPARED + 1);
            let smooth = sampled.filter(|(other, _)| other.dot(own) > least_cosine);
            smooth.map(|&(other, angle)| other * angle).sum::<Vec3>().normalize_or(own.normalize_or(Vec3::Y))
        })
        .collect()
}
