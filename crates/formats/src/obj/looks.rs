//! What an OBJ file says of its appearance: `vt`, `vn`, colours after `v`, `mtllib` and `usemtl`.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use kerf_geometry::{Appearance, Corner, TriangleMesh};

use super::mtl::Libraries;
use crate::color::make_linear;
use crate::error::{Fault, Location};
use crate::linked::Linked;

/// An index that nothing has.
const ABSENT: u32 = u32::MAX;

/// Texture coordinates or normals, and which of them each corner uses.
#[derive(Default)]
struct Table<T> {
    values: Vec<T>,
    of_corner: Vec<u32>,
    /// The number furthest past those that came before it. A face may come before its values, so it is checked last.
    furthest: Option<(usize, Location)>,
}

impl<T: Copy> Table<T> {
    fn add_corner(&mut self, word: &str, at: Location) {
        let index = match word.parse::<i64>() {
            // Some exporters write 0 for "none".
            _ if word.is_empty() || word == "0" => return self.of_corner.push(ABSENT),
            Ok(index @ 1..) => Some(index - 1),
            Ok(back) => Some(self.values.len() as i64 + back),
            Err(_) => None,
        };
        let index = index.and_then(|index| u32::try_from(index).ok()).unwrap_or(ABSENT);
        if self.furthest.is_none_or(|(furthest, _)| index as usize > furthest) {
            self.furthest = Some((index as usize, at));
        }
        self.of_corner.push(index);
    }

    fn get(&self, corner: u32) -> Option<T> {
        self.values.get(self.of_corner[corner as usize] as usize).copied()
    }

    fn is_used(&self) -> bool {
        self.furthest.is_some() && !self.values.is_empty()
    }

    fn warning(&self, what: &str) -> Option<Fault> {
        let (_, at) = self.furthest.filter(|&(furthest, _)| furthest >= self.values.len())?;
        Some(at.fault(format!("a face uses {what} that the file does not have")))
    }
}

#[derive(Default)]
pub(super) struct Looks<'a> {
    uvs: Table<Vec2>,
    normals: Table<Vec3>,
    unreadable_uv: Option<Location>,
    /// By vertex, as far as the last that has one.
    colors: Vec<Option<Vec3>>,
    libraries: Vec<(&'a str, Location)>,
    /// Each `usemtl`, with the first corner that follows it.
    runs: Vec<(usize, &'a str, Location)>,
}

impl<'a> Looks<'a> {
    pub(super) fn add_uv(&mut self, words: &[&str], at: Location) {
        let uv = Vec2::new(word_or_nan(words, 0), if words.len() > 1 { word_or_nan(words, 1) } else { 0.0 });
        if !uv.is_finite() {
            self.unreadable_uv.get_or_insert(at);
        }
        self.uvs.values.push(uv);
    }

    /// Exporters spell the normal of a face with no area in many ways, and all mean that there is none.
    pub(super) fn add_normal(&mut self, words: &[&str]) {
        self.normals.values.push(Vec3::from([0, 1, 2].map(|axis| word_or_nan(words, axis))).normalize_or_zero());
    }

    pub(super) fn add_color(&mut self, vertex: usize, color: Vec3) {
        self.colors.resize(vertex, None);
        self.colors.push(Some(color));
    }

    /// Takes what follows the first slash of a face's corner.
    pub(super) fn add_corner(&mut self, uv_and_normal: &str, at: Location) {
        let (uv, normal) = uv_and_normal.split_once('/').unwrap_or((uv_and_normal, ""));
        self.uvs.add_corner(uv, at);
        self.normals.add_corner(normal, at);
    }

    pub(super) fn add_library(&mut self, names: &'a str, at: Location) {
        self.libraries.push((names, at));
    }

    pub(super) fn use_material(&mut self, name: &'a str, first_corner: usize, at: Location) {
        self.runs.push((first_corner, name, at));
    }

    /// `traced` gives each triangle's corners by the order in which they were added.
    pub(super) fn into_appearance(
        mut self,
        mesh: &TriangleMesh,
        traced: &[[u32; 3]],
        linked: &mut Linked,
    ) -> Appearance {
        let unreadable = self.unreadable_uv.map(|at| at.fault("texture coordinates that are not numbers are left out"));
        let warnings = [unreadable, self.uvs.warning("texture coordinates"), self.normals.warning("a normal")];
        warnings.into_iter().flatten().for_each(|warning| linked.warn(warning));

        let (mut appearance, placements) = self.finishes(traced, linked);
        if !self.uvs.is_used() && !self.normals.is_used() && self.colors.is_empty() {
            return appearance;
        }
        make_linear(&mut self.colors);
        let corner_of = |triangle: usize, corner: usize| {
            let (vertex, corner) = (mesh.triangles[triangle][corner], traced[triangle][corner]);
            let placement =
                appearance.finish_of(triangle).map_or(Affine2::IDENTITY, |finish| placements[finish as usize]);
            let uv = self.uvs.get(corner).map(|uv| placement.transform_point2(uv)).filter(|uv| uv.is_finite());
            Corner {
                uv: uv.map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, 1.0 - uv.y)),
                normal: self.normals.get(corner).unwrap_or_default(),
                color: self.colors.get(vertex as usize).copied().flatten().unwrap_or(Vec3::ONE),
            }
        };
        appearance.corners =
            (0..traced.len()).map(|triangle| [0, 1, 2].map(|corner| corner_of(triangle, corner))).collect();
        appearance
    }

    /// An appearance with the finishes that faces use, and how each places its texture.
    fn finishes(&self, traced: &[[u32; 3]], linked: &mut Linked) -> (Appearance, Vec<Affine2>) {
        let libraries = Libraries::read(&self.libraries, linked);
        let (mut appearance, mut placements) = (Appearance::default(), Vec::new());
        let (mut known, mut runs, mut current) = (BTreeMap::new(), self.runs.iter().peekable(), None);
        for &[corner, ..] in traced {
            let begun = std::iter::from_fn(|| runs.next_if(|&&(first_corner, ..)| first_corner <= corner as usize));
            if let Some(&(_, name, at)) = begun.last() {
                current = *known.entry(name).or_insert_with(|| {
                    let (finish, placement) = libraries.finish(name, at, linked)?;
                    appearance.finishes.push(Arc::new(finish));
                    placements.push(placement);
                    Some(placements.len() as u32 - 1)
                });
            }
            appearance.finish_of_triangle.push(current);
        }
        if appearance.finishes.is_empty() { Default::default() } else { (appearance, placements) }
    }
}

fn word_or_nan(words: &[&str], index: usize) -> f32 {
    words.get(index).and_then(|word| word.parse().ok()).unwrap_or(f32::NAN)
}
