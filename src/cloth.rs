//! One cloth's state, as the library and the report give it.

use kerf_geometry::Aabb;
use kerf_sim::ClothFrame;
use serde::Serialize;

/// A cloth at one moment. Everything is in world space.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cloth {
    /// Unique among cloths and bodies, and safe as a file name.
    pub name: String,
    /// Tears and cuts add to them.
    pub vertices: usize,
    /// Cuts add to them.
    pub triangles: usize,
    /// How many separate pieces it is in.
    pub pieces: usize,
    /// Unstretched, in m².
    pub area: f32,
    /// In kg.
    pub mass: f32,
    /// Where its centre of mass is.
    pub center_of_mass: [f32; 3],
    /// Of the centre of mass, in m/s.
    pub velocity: [f32; 3],
    /// The least corner of the box round it.
    pub min: [f32; 3],
    /// The greatest corner of that box.
    pub max: [f32; 3],
}

impl Cloth {
    pub(crate) fn new(cloth: &ClothFrame) -> Self {
        let (topology, bounds) = (&cloth.topology, Aabb::from_points(cloth.positions.iter().copied()));
        Self {
            name: cloth.info.name.clone(),
            vertices: cloth.positions.len(),
            triangles: topology.triangles.len(),
            pieces: topology.pieces,
            area: topology.area,
            mass: topology.mass,
            center_of_mass: cloth.center_of_mass.into(),
            velocity: cloth.velocity.into(),
            min: bounds.min.into(),
            max: bounds.max.into(),
        }
    }
}
