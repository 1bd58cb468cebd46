//! All the cloth of a world as one mesh, with what each vertex remembers.

use glam::{Vec2, Vec3};
use kerf_geometry::triangle::each_corner;

use crate::fabric::{ClothDefinition, Fabric};
use crate::tuning::{MOST_THICKNESS, THICKNESS, USUAL_THICKNESS};

/// What holds for the whole of one cloth.
#[derive(Clone, Copy, Debug)]
pub struct Sheet {
    pub fabric: Fabric,
    pub weave: [Vec3; 2],
    /// The side of a square of two of its first triangles, in metres.
    pub cell: f32,
    pub thickness: f32,
}

/// What does not change about a vertex as it moves.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub rest: Vec3,
    pub uv: Vec2,
    pub cloth: u32,
    pub is_pinned: bool,
    /// Whether a cut ends here, and may go on.
    pub is_cut_tip: bool,
}

/// Tears and cuts only add vertices and triangles, so an index keeps its meaning.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub sheets: Vec<Sheet>,
    pub knots: Vec<Knot>,
    pub positions: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the strain that its warp and weft have crept by.
    pub creeps: Vec<[f32; 2]>,
}

impl Mesh {
    pub fn add(&mut self, ClothDefinition { mesh, uvs, weave, fabric, velocity, pins }: &ClothDefinition) {
        let (first, cloth) = (self.knots.len(), self.sheets.len() as u32);
        let knot = |(&rest, &uv)| Knot { rest, uv, cloth, is_pinned: false, is_cut_tip: false };
        self.knots.extend(mesh.positions.iter().zip(uvs).map(knot));
        self.positions.extend(&mesh.positions);
        self.velocities.resize(self.positions.len(), *velocity);
        for pin in pins.iter().map(|&pin| first + pin as usize) {
            (self.knots[pin].is_pinned, self.velocities[pin]) = (true, Vec3::ZERO);
        }
        self.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|vertex| first as u32 + vertex)));
        self.creeps.resize(self.triangles.len(), [0.0; 2]);

        let twice_area: f64 = mesh.exact_triangles().map(|[a, b, c]| (b - a).cross(c - a).length()).sum();
        let cell = (twice_area / mesh.triangles.len().max(1) as f64).sqrt() as f32;
        let thickness = fabric.thickness.unwrap_or((THICKNESS * cell).min(USUAL_THICKNESS)).min(MOST_THICKNESS * cell);
        self.sheets.push(Sheet { fabric: *fabric, weave: *weave, cell, thickness });
    }

    #[inline]
    pub fn sheet_of(&self, vertex: u32) -> &Sheet {
        &self.sheets[self.knots[vertex as usize].cloth as usize]
    }

    #[inline]
    pub fn rest_corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        each_corner(triangle, |vertex| self.knots[vertex as usize].rest)
    }

    pub fn rest_area(&self, triangle: [u32; 3]) -> f32 {
        let [a, b, c] = self.rest_corners(triangle);
        0.5 * (b - a).cross(c - a).length()
    }

    /// The directions of a triangle's warp and weft at rest.
    pub fn threads(&self, triangle: [u32; 3]) -> [Vec3; 2] {
        let [a, b, c] = self.rest_corners(triangle);
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        let [first, second] = self.sheet_of(triangle[0]).weave;
        let guide = if first.dot(normal).abs() <= 0.75 { first } else { second };
        let warp = guide.reject_from_normalized(normal).normalize_or(Vec3::X);
        [warp, normal.cross(warp)]
    }

    /// Each side of each triangle as its lower vertex, its higher one and the triangle's third, in ascending order.
    pub fn sides(&self) -> Vec<[u32; 3]> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]);
        let mut sides: Vec<[u32; 3]> = sides.map(|[a, b, c]| [a.min(b), a.max(b), c]).collect();
        sides.sort_unstable_by_key(|&[a, b, c]| u128::from(a) << 64 | u128::from(b) << 32 | u128::from(c));
        sides
    }
}
