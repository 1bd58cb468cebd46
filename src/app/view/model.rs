//! What the view works out once for each solid, however many bodies share it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use bevy::prelude::*;
use kerf_geometry::{Aabb, Solid};
use kerf_rigid::Shape;
use kerf_scene::Scene;
use kerf_sim::BodyInfo;

use super::Prepared;
use super::outline::{Edges, outline};
use super::surface::{self, Coat};

/// The part of a model that any thread can make.
pub struct Shading {
    meshes: Vec<(Coat, Mesh)>,
    two_sided: bool,
}

impl Shading {
    pub fn of(solid: &Solid, faceted: bool) -> Self {
        // What collides as its own triangles is hollow, and can be looked at from within.
        let two_sided = solid.parts.is_empty() || !solid.surface.is_closed() || solid.surface.signed_volume() < 0.0;
        Self { meshes: surface::shaded_meshes(solid, faceted), two_sided }
    }
}

/// The triangles of one coat. All copies of a body share the mesh, so that Bevy draws them as instances.
pub type Patch = (Coat, Handle<Mesh>);

pub struct Model {
    solid: Arc<Solid>,
    faceted: bool,
    pub patches: Vec<Patch>,
    /// In the solid's own frame.
    pub bounds: Aabb,
    /// Whether back faces can be seen.
    pub two_sided: bool,
    uncolored: OnceLock<Vec<Patch>>,
    shape: OnceLock<Shape>,
    outline: OnceLock<Vec<Edges>>,
}

impl Model {
    /// The same patches without vertex colours, which would tint an overlay's paint.
    pub fn uncolored(&self, meshes: &mut Assets<Mesh>) -> &[Patch] {
        self.uncolored.get_or_init(|| {
            if !surface::has_vertex_colors(&self.solid) {
                return self.patches.clone();
            }
            let colored = surface::shaded_meshes(&self.solid, self.faceted).into_iter();
            colored.map(|(coat, mesh)| (coat, meshes.add(mesh.with_removed_attribute(Mesh::ATTRIBUTE_COLOR)))).collect()
        })
    }

    /// For picking. It is built when the pointer first comes near.
    pub fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::new(&self.solid))
    }

    pub fn outline(&self) -> &[Edges] {
        self.outline.get_or_init(|| outline(&self.solid))
    }
}

/// The models in use, by the address of their solid. A live model keeps its solid, and so its address, alive.
#[derive(Default)]
pub struct Models(HashMap<usize, Weak<Model>>);

impl Models {
    pub fn get(
        &mut self,
        info: &BodyInfo,
        scene: &Scene,
        prepared: &mut Prepared,
        meshes: &mut Assets<Mesh>,
    ) -> Arc<Model> {
        let slot = self.0.entry(Arc::as_ptr(&info.solid).addr()).or_default();
        slot.upgrade().unwrap_or_else(|| {
            let faceted = surface::is_faceted(uncut(info, scene));
            let Shading { meshes: shaded, two_sided } = prepared.take_shading(&info.solid, faceted);
            let model = Arc::new(Model {
                solid: info.solid.clone(),
                faceted,
                patches: shaded.into_iter().map(|(coat, mesh)| (coat, meshes.add(mesh))).collect(),
                bounds: info.solid.surface.bounds(),
                two_sided,
                uncolored: OnceLock::new(),
                shape: OnceLock::new(),
                outline: OnceLock::new(),
            });
            *slot = Arc::downgrade(&model);
            model
        })
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, model| model.strong_count() > 0);
    }
}

/// The solid that a piece was cut from, if the scene has it. The piece's outside is as flat or as round as that was.
fn uncut<'a>(info: &'a BodyInfo, scene: &'a Scene) -> &'a Solid {
    if info.solid.appearance.inside == 0 {
        return &info.solid;
    }
    scene.bodies.iter().find(|body| body.source == info.source).map_or(&info.solid, |body| &body.solid)
}
