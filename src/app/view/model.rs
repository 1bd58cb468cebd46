//! What the view works out once for each solid, however many bodies share it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use bevy::prelude::*;
use kerf_geometry::{Aabb, Solid};
use kerf_rigid::Shape;

use super::{outline, surface};

pub struct Model {
    solid: Arc<Solid>,
    /// One mesh for all copies, so that Bevy draws them as instances.
    pub mesh: Handle<Mesh>,
    /// In the solid's own frame.
    pub bounds: Aabb,
    /// Whether back faces can be seen: the surface is open, or may be inside out.
    pub two_sided: bool,
    shape: OnceLock<Shape>,
    outline: OnceLock<Vec<[Vec3; 2]>>,
}

impl Model {
    /// For picking. It is built when the pointer first comes near.
    pub fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::new(&self.solid))
    }

    pub fn outline(&self) -> &[[Vec3; 2]] {
        self.outline.get_or_init(|| outline::outline(&self.solid))
    }
}

/// The models in use, by the address of their solid. A live model keeps its solid, and so its address, alive.
#[derive(Default)]
pub struct Models(HashMap<usize, Weak<Model>>);

impl Models {
    pub fn get(&mut self, solid: &Arc<Solid>, meshes: &mut Assets<Mesh>) -> Arc<Model> {
        let slot = self.0.entry(Arc::as_ptr(solid).addr()).or_default();
        slot.upgrade().unwrap_or_else(|| {
            let model = Arc::new(Model {
                solid: solid.clone(),
                mesh: meshes.add(surface::shaded_mesh(solid)),
                bounds: solid.surface.bounds(),
                two_sided: !solid.surface.is_closed() || faces_inwards(solid),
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

/// Whether the volume that the surface encloses is negative.
fn faces_inwards(solid: &Solid) -> bool {
    let volumes = (0..solid.surface.triangles.len()).map(|face| {
        let [a, b, c] = solid.surface.corners(face).map(|corner| (corner - solid.mass.center).as_dvec3());
        a.dot(b.cross(c))
    });
    volumes.sum::<f64>() < 0.0
}
