//! What a PLY file says of its appearance, by vertex or by face.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use kerf_geometry::{Appearance, Corner, Finish, TriangleMesh};

use super::header::{Property, Role, Scalar};
use crate::color::make_linear;
use crate::error::Location;
use crate::linked::Linked;

/// The values of the vertex or face that is being read.
#[derive(Default)]
struct Pending {
    normal: [Option<f32>; 3],
    uv: [Option<f32>; 2],
    color: [Option<f32>; 3],
    corner_uvs: Vec<f32>,
    texture: Option<u32>,
}

/// Each list runs as far as the last vertex or corner that has a value.
#[derive(Default)]
pub(super) struct Looks {
    pending: Pending,
    vertex_normals: Vec<Option<Vec3>>,
    vertex_uvs: Vec<Option<Vec2>>,
    vertex_colors: Vec<Option<Vec3>>,
    corner_uvs: Vec<Option<Vec2>>,
    corner_colors: Vec<Option<Vec3>>,
    corner_textures: Vec<Option<u32>>,
}

impl Looks {
    pub(super) fn add_value(&mut self, property: &Property, value: f32) {
        let pending = &mut self.pending;
        match property.role {
            Role::Normal(axis) => pending.normal[axis] = Some(value),
            Role::Uv(axis) => pending.uv[axis] = Some(value),
            Role::Color(channel) => {
                pending.color[channel] = Some(match property.value {
                    Scalar::Single | Scalar::Double => value,
                    Scalar::Unsigned { bytes: 2 } => value / f32::from(u16::MAX),
                    _ => value / f32::from(u8::MAX),
                });
            }
            Role::CornerUvs => pending.corner_uvs.push(value),
            // A negative number means no texture.
            Role::TextureNumber => pending.texture = Some(if value < 0.0 { u32::MAX } else { value as u32 }),
            Role::Coordinate(_) | Role::Corners | Role::Strips | Role::Ignored => {}
        }
    }

    /// Files the values so far under `vertex` if there is one, and otherwise under a face's `corners`.
    pub(super) fn end_element(&mut self, vertex: Option<usize>, corners: Range<usize>) {
        let Pending { normal, uv, color, corner_uvs, texture } = std::mem::take(&mut self.pending);
        if let Some(vertex) = vertex {
            put(&mut self.vertex_normals, vertex, all(normal).map(|normal| Vec3::from(normal).normalize_or_zero()));
            put(&mut self.vertex_uvs, vertex, all(uv).map(Vec2::from));
            put(&mut self.vertex_colors, vertex, all(color).map(Vec3::from));
        }
        let uvs = if corner_uvs.len() == 2 * corners.len() { corner_uvs.as_chunks().0 } else { &[] };
        for (place, corner) in corners.enumerate() {
            put(&mut self.corner_uvs, corner, uvs.get(place).copied().map(Vec2::from));
            put(&mut self.corner_colors, corner, all(color).map(Vec3::from));
            put(&mut self.corner_textures, corner, texture);
        }
    }

    /// `traced` gives each triangle's corners by their order in the file.
    pub(super) fn into_appearance(
        mut self,
        mesh: &TriangleMesh,
        traced: &[[u32; 3]],
        textures: &[(String, Location)],
        linked: &mut Linked,
    ) -> Appearance {
        let mut appearance = Appearance::default();
        let has_uvs = !self.vertex_uvs.is_empty() || !self.corner_uvs.is_empty();
        if !has_uvs
            && [&self.vertex_normals, &self.vertex_colors, &self.corner_colors].iter().all(|list| list.is_empty())
        {
            return appearance;
        }
        let mut finish_for = |(file, at): &(String, Location)| {
            let texture = Some(linked.texture_file("", file, *at)?);
            appearance.finishes.push(Arc::new(Finish { texture, ..Finish::default() }));
            Some(appearance.finishes.len() as u32 - 1)
        };
        let finishes: Vec<Option<u32>> = textures.iter().filter(|_| has_uvs).map(&mut finish_for).collect();
        if !appearance.finishes.is_empty() {
            let finish_of = |&[corner, ..]: &[u32; 3]| get(&finishes, get(&self.corner_textures, corner).unwrap_or(0));
            appearance.finish_of_triangle = traced.iter().map(finish_of).collect();
        }

        make_linear(&mut self.vertex_colors);
        make_linear(&mut self.corner_colors);
        let corner_of = |vertex: u32, corner: u32| {
            let uv = get(&self.corner_uvs, corner).or(get(&self.vertex_uvs, vertex)).filter(|uv| uv.is_finite());
            Corner {
                uv: uv.map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, 1.0 - uv.y)),
                normal: get(&self.vertex_normals, vertex).unwrap_or_default(),
                color: get(&self.vertex_colors, vertex).or(get(&self.corner_colors, corner)).unwrap_or(Vec3::ONE),
            }
        };
        let triangles = mesh.triangles.iter().zip(traced);
        let corners = triangles.map(|(vertices, corners)| [0, 1, 2].map(|at| corner_of(vertices[at], corners[at])));
        Appearance { corners: corners.collect(), ..appearance }
    }
}

fn all<const COUNT: usize>(values: [Option<f32>; COUNT]) -> Option<[f32; COUNT]> {
    values.iter().all(Option::is_some).then(|| values.map(Option::unwrap_or_default))
}

fn put<T: Clone>(list: &mut Vec<Option<T>>, index: usize, value: Option<T>) {
    if value.is_some() {
        list.resize(index, None);
        list.push(value);
    }
}

fn get<T: Copy>(list: &[Option<T>], index: u32) -> Option<T> {
    list.get(index as usize).copied().flatten()
}
