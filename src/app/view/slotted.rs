//! A body that is being sawn is drawn as fixed meshes, which are made when the blade bites, and a patch that is made
//! again in each step. The patch takes its look from the triangles that it replaces, so no seam shows.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use kerf_geometry::{Aabb, Corner};
use kerf_rigid::Shape;
use kerf_sim::{PatchTriangle, Split};

use super::model::Patch;
use super::surface::{Builder, Coat, Shaded, Shader, flat_normal, into_meshes};

/// What lasts for as long as one slot.
pub struct Slotted {
    pub split: Arc<Split>,
    pub fixed: Vec<Patch>,
    pub bounds: Aabb,
    /// For each of the band's triangles.
    band: Vec<Shaded>,
    origin: Vec3,
    shape: OnceLock<Shape>,
}

impl Slotted {
    /// `origin` is added to every position.
    pub fn new(split: &Arc<Split>, faceted: bool, origin: Vec3, meshes: &mut Assets<Mesh>) -> Self {
        let (shader, mut band) = (Shader::new(&split.solid, faceted), split.band.iter().peekable());
        let others =
            (0..split.solid.surface.triangles.len()).filter(|&face| band.next_if_eq(&&(face as u32)).is_none());
        let fixed = into_meshes(shader.meshes(others))
            .into_iter()
            .map(|(coat, mesh)| (coat, meshes.add(mesh.translated_by(origin))));
        Self {
            split: split.clone(),
            fixed: fixed.collect(),
            bounds: split.solid.surface.bounds(),
            band: split.band.iter().map(|&face| shader.shaded(face as usize)).collect(),
            origin,
            shape: OnceLock::new(),
        }
    }

    /// A mesh for each coat that the patch has.
    pub fn patch_meshes(&self, patch: &[PatchTriangle]) -> impl Iterator<Item = (Coat, Mesh)> {
        let mut builder = Builder::default();
        for triangle in patch {
            let Shaded { coat, corners } = self.shaded(triangle);
            triangle
                .corners
                .into_iter()
                .zip(corners)
                .for_each(|(position, corner)| builder.add(coat, position, corner));
        }
        into_meshes(builder.into_meshes()).into_iter().map(|(coat, mesh)| (coat, mesh.translated_by(self.origin)))
    }

    fn shaded(&self, triangle: &PatchTriangle) -> Shaded {
        let inherited = triangle.source.and_then(|source| {
            let whole = &self.band[self.split.band.binary_search(&source.triangle).ok()?];
            let corners = source.corners.map(|weights| Corner::between(&whole.corners, weights));
            Some(Shaded { coat: whole.coat, corners })
        });
        inherited.unwrap_or_else(|| {
            let normal = flat_normal(triangle.corners).normalize_or(Vec3::Y);
            Shaded { coat: Coat::Inside, corners: [Corner { normal, ..default() }; 3] }
        })
    }

    /// For picking: the solid as it was when the blade bit.
    pub fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::new(&self.split.solid))
    }
}
