//! What the view works out once for each solid, however many bodies share it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use bevy::prelude::*;
use kerf_geometry::{Aabb, Solid};
use kerf_rigid::Shape;
use kerf_sim::{BodyInfo, PatchedSurface};

use super::Prepared;
use super::outline::{Edges, outline};
use super::slotted::Slotted;
use super::surface::{self, Coat};

/// The part of a model that any thread can make.
pub struct Shading {
    meshes: Vec<(Coat, Mesh)>,
    two_sided: bool,
}

impl Shading {
    pub fn of(solid: &Solid, faceted: bool) -> Self {
        Self { meshes: surface::shaded_meshes(solid, faceted), two_sided: is_two_sided(solid) }
    }
}

/// What collides as its own triangles is hollow, and can be looked at from within.
fn is_two_sided(solid: &Solid) -> bool {
    solid.parts.is_empty() || !solid.surface.is_closed() || solid.surface.signed_volume() < 0.0
}

/// The triangles of one coat. All copies of a body share the mesh, so that Bevy draws them as instances.
pub type Patch = (Coat, Handle<Mesh>);

pub struct Model {
    solid: Arc<Solid>,
    faceted: bool,
    /// Where the solid's origin is in the meshes, which keep the frame of the uncut body and so its grain.
    pub origin: Vec3,
    /// Those of `slotted` come first.
    pub patches: Vec<Patch>,
    slotted: Option<Arc<Slotted>>,
    /// In the solid's own frame.
    pub bounds: Aabb,
    /// Whether back faces can be seen.
    pub two_sided: bool,
    uncolored: OnceLock<Vec<Patch>>,
    shape: OnceLock<Shape>,
    outline: OnceLock<Vec<Edges>>,
}

impl Model {
    fn new(info: &BodyInfo, patches: Vec<Patch>, bounds: Aabb, two_sided: bool) -> Self {
        let (solid, faceted, origin) = (info.solid.clone(), surface::is_faceted(&info.uncut), origin_of(info));
        let (slotted, uncolored, shape, outline) = Default::default();
        Self { solid, faceted, origin, patches, slotted, bounds, two_sided, uncolored, shape, outline }
    }

    /// For a body that is being sawn. If it was drawn `before` with the same slot, only the patch is made, and that
    /// takes the place of the old one.
    pub fn sawn(info: &BodyInfo, surface: &PatchedSurface, before: Option<&Self>, meshes: &mut Assets<Mesh>) -> Self {
        let kept = before.and_then(|before| {
            let slotted = before.slotted.as_ref().filter(|own| Arc::ptr_eq(&own.split, &surface.split))?;
            Some((slotted.clone(), &before.patches[slotted.fixed.len()..]))
        });
        let (slotted, replaced) = kept.unwrap_or_else(|| {
            (Arc::new(Slotted::new(&surface.split, surface::is_faceted(&info.uncut), origin_of(info), meshes)), &[])
        });
        let mut patches = slotted.fixed.clone();
        for (coat, mesh) in slotted.patch_meshes(&surface.patch) {
            let old = replaced.iter().find(|old| old.0 == coat);
            let handle = old.map_or_else(|| meshes.reserve_handle(), |old| old.1.clone());
            meshes.insert(&handle, mesh).expect("the handle is held");
            patches.push((coat, handle));
        }
        let two_sided = before.map_or_else(|| is_two_sided(&info.solid), |before| before.two_sided);
        Self { slotted: Some(slotted.clone()), ..Self::new(info, patches, slotted.bounds, two_sided) }
    }

    /// The same patches without vertex colours, which would tint an overlay's paint.
    pub fn uncolored(&self, meshes: &mut Assets<Mesh>) -> &[Patch] {
        self.uncolored.get_or_init(|| {
            if !surface::has_vertex_colors(&self.solid) {
                return self.patches.clone();
            }
            let colored = surface::shaded_meshes(&self.solid, self.faceted).into_iter();
            let plain = |mesh: Mesh| mesh.with_removed_attribute(Mesh::ATTRIBUTE_COLOR).translated_by(self.origin);
            colored.map(|(coat, mesh)| (coat, meshes.add(plain(mesh)))).collect()
        })
    }

    /// For picking. It is built when the pointer first comes near, and leaves out a slot that is still growing.
    pub fn shape(&self, is_being_cut: bool) -> &Shape {
        match &self.slotted {
            Some(slotted) if is_being_cut => slotted.shape(),
            _ => self.shape.get_or_init(|| Shape::new(&self.solid)),
        }
    }

    pub fn outline(&self) -> &[Edges] {
        self.outline.get_or_init(|| outline(&self.solid))
    }
}

/// The models in use, by the address of their solid. A live model keeps its solid, and so its address, alive.
#[derive(Default)]
pub struct Models(HashMap<usize, Weak<Model>>);

impl Models {
    pub fn get(&mut self, info: &BodyInfo, prepared: &mut Prepared, meshes: &mut Assets<Mesh>) -> Arc<Model> {
        let slot = self.0.entry(Arc::as_ptr(&info.solid).addr()).or_default();
        slot.upgrade().unwrap_or_else(|| {
            let shading = prepared.take_shading(&info.solid, surface::is_faceted(&info.uncut));
            let place = |(coat, mesh): (Coat, Mesh)| (coat, meshes.add(mesh.translated_by(origin_of(info))));
            let patches = shading.meshes.into_iter().map(place).collect();
            let model = Arc::new(Model::new(info, patches, info.solid.surface.bounds(), shading.two_sided));
            *slot = Arc::downgrade(&model);
            model
        })
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, model| model.strong_count() > 0);
    }
}

fn origin_of(info: &BodyInfo) -> Vec3 {
    info.lineage.as_ref().map_or(Vec3::ZERO, |lineage| lineage.origin)
}
