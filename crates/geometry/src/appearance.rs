//! How a mesh looks, as its file describes it. None of this reaches the physics.
//!
//! Everything is kept by triangle and corner, never by vertex, so that a mesh can be welded without losing its
//! seams and creases.

use std::fmt;
use std::sync::Arc;

use glam::{Mat3, Vec2, Vec3};

/// What a file says of one corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// Texture coordinates: (0, 0) is the picture's top left, and (1, 1) its bottom right.
    pub uv: Vec2,
    /// Of unit length, or zero if the file gives none. It may point inwards: files do, and repair turns triangles over.
    pub normal: Vec3,
    /// Linear RGB, which multiplies the finish's colour. White if the file gives none.
    pub color: Vec3,
}

impl Default for Corner {
    fn default() -> Self {
        Self { uv: Vec2::ZERO, normal: Vec3::ZERO, color: Vec3::ONE }
    }
}

impl Corner {
    /// The corner at barycentric `weights` in a triangle. A weight of one gives that corner exactly.
    pub fn between(corners: &[Self; 3], weights: Vec3) -> Self {
        if let Some(whole) = Vec3::AXES.iter().position(|&axis| axis == weights) {
            return corners[whole];
        }
        let [a, b, c] = corners;
        let mix = |a: Vec3, b: Vec3, c: Vec3| a * weights.x + b * weights.y + c * weights.z;
        Self {
            uv: a.uv * weights.x + b.uv * weights.y + c.uv * weights.z,
            normal: mix(a.normal, b.normal, c.normal).normalize_or_zero(),
            // As a difference, so that one colour throughout stays exactly that colour.
            color: a.color + mix(Vec3::ZERO, b.color - a.color, c.color - a.color),
        }
    }
}

/// A decoded picture.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// sRGB and alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl fmt::Debug for Texture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Texture({} × {})", self.width, self.height)
    }
}

/// What a texture does past its edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// It tiles.
    #[default]
    Repeat,
    /// It tiles, and every other copy is mirrored.
    Mirror,
    /// Its last pixels stretch on.
    Clamp,
}

/// What a finish's opacity, times its texture's alpha, does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Transparency {
    /// Nothing.
    #[default]
    Opaque,
    /// Wherever it is less than this, the surface is not drawn.
    CutOut(f32),
    /// What is behind shows through.
    Blend,
}

/// A mesh file's material. It has no physical properties, unlike a scene's.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    /// Linear RGB, which multiplies the texture.
    pub color: Vec3,
    /// Perceptual, from 0 to 1.
    pub roughness: f32,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// How `opacity` is used.
    pub transparency: Transparency,
    /// The base colour.
    pub texture: Option<Arc<Texture>>,
    /// Across and down the texture.
    pub wrap: [Wrap; 2],
    /// Whether a magnified texture shows square pixels.
    pub pixelated: bool,
}

impl Default for Finish {
    /// White and matt.
    fn default() -> Self {
        Self {
            color: Vec3::ONE,
            roughness: 0.8,
            metallic: 0.0,
            opacity: 1.0,
            transparency: Transparency::Opaque,
            texture: None,
            wrap: [Wrap::Repeat; 2],
            pixelated: false,
        }
    }
}

/// Where a triangle of a changed mesh came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    /// The triangle of the mesh before.
    pub triangle: u32,
    /// Each new corner's barycentric weights in that triangle.
    pub corners: [Vec3; 3],
}

impl Source {
    /// The whole of `triangle`, with its corners in their order.
    pub fn whole(triangle: u32) -> Self {
        Self { triangle, corners: Vec3::AXES }
    }
}

/// The look of a mesh's triangles. The default is none at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appearance {
    /// One entry a triangle, or empty if the file has no texture coordinates, normals or colours.
    pub corners: Vec<[Corner; 3]>,
    /// For each triangle, its index in `finishes`. Empty if no triangle has one.
    pub finish_of_triangle: Vec<Option<u32>>,
    /// The file's materials.
    pub finishes: Vec<Arc<Finish>>,
    /// How many triangles at the end of the mesh are cut faces, which show the inside of the material. `corners` and
    /// `finish_of_triangle` do not cover them.
    pub inside: usize,
}

impl Appearance {
    /// Whether it says nothing of any triangle.
    pub fn is_empty(&self) -> bool {
        self.corners.is_empty() && self.finish_of_triangle.is_empty() && self.inside == 0
    }

    /// The corners of one triangle.
    pub fn corners_of(&self, triangle: usize) -> [Corner; 3] {
        self.corners.get(triangle).copied().unwrap_or_default()
    }

    /// One triangle's index in `finishes`.
    pub fn finish_of(&self, triangle: usize) -> Option<u32> {
        self.finish_of_triangle.get(triangle).copied().flatten()
    }

    /// The appearance of a mesh whose triangles came from `sources`. One with no source has no finish, and none is
    /// marked as a cut face.
    pub fn remapped(&self, sources: &[Option<Source>]) -> Self {
        let corners_from = |source: Source| {
            source.corners.map(|weights| Corner::between(&self.corners_of(source.triangle as usize), weights))
        };
        let mut remapped = Self { finishes: self.finishes.clone(), ..Self::default() };
        if !self.corners.is_empty() {
            remapped.corners.extend(sources.iter().map(|source| source.map(corners_from).unwrap_or_default()));
        }
        if !self.finish_of_triangle.is_empty() {
            let finish_from = |source: Source| self.finish_of(source.triangle as usize);
            remapped.finish_of_triangle.extend(sources.iter().map(|source| source.and_then(finish_from)));
        }
        remapped
    }

    /// The appearance of the mesh once its positions are multiplied by `matrix`. Corners keep their order.
    pub fn transformed(&self, matrix: Mat3) -> Self {
        let (mut transformed, matrix) = (self.clone(), normal_matrix(matrix));
        for corner in transformed.corners.as_flattened_mut() {
            corner.normal = (matrix * corner.normal).normalize_or_zero();
        }
        transformed
    }
}

/// What turns normals when `matrix` moves points: its inverse transpose, times a positive number. It is found from
/// cofactors, which a matrix that flattens has too.
pub fn normal_matrix(matrix: Mat3) -> Mat3 {
    let matrix = matrix.as_dmat3();
    let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
    let cofactors = glam::DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let largest = cofactors.to_cols_array().iter().fold(f64::MIN_POSITIVE, |largest, entry| entry.abs().max(largest));
    (cofactors / if matrix.determinant() < 0.0 { -largest } else { largest }).as_mat3()
}
