//! A solid, made ready to be cut: in `f64`, with its lumps known and its convex parts as polyhedra.

use std::sync::Arc;

use glam::DVec3;
use kerf_geometry::{Aabb, Convex, Lump, Part, Polyhedron, Solid, lumps};

pub struct Stock {
    pub solid: Arc<Solid>,
    pub positions: Vec<DVec3>,
    /// A shell has one, whatever its sheets.
    pub lumps: Vec<Lump>,
    /// One for each of the solid's parts.
    pub hulls: Vec<Region>,
    pub volume: f64,
    pub bounds: Aabb,
}

/// A polyhedron with its box.
#[derive(Clone)]
pub struct Region {
    pub shape: Polyhedron,
    pub bounds: Aabb,
}

impl From<Polyhedron> for Region {
    fn from(shape: Polyhedron) -> Self {
        Self { bounds: Aabb::from_points(shape.corners.iter().map(|corner| corner.as_vec3())), shape }
    }
}

impl Stock {
    pub fn new(solid: &Arc<Solid>) -> Self {
        let mut positions = exact_positions(solid);
        if has_round_meshes(solid) {
            swell_round_parts(&solid.parts, &mut positions);
        }
        Self::with_positions(solid, positions)
    }

    /// For a solid that is [`swollen`] already.
    pub fn as_it_is(solid: &Arc<Solid>) -> Self {
        Self::with_positions(solid, exact_positions(solid))
    }

    fn with_positions(solid: &Arc<Solid>, positions: Vec<DVec3>) -> Self {
        let triangles = &solid.surface.triangles;
        let bounds = solid.surface.bounds();
        let sheet = || Lump {
            triangles: (0..triangles.len() as u32).collect(),
            volume: 0.0,
            min: bounds.min.into(),
            max: bounds.max.into(),
        };
        let lumps = if solid.shell.is_some() { vec![sheet()] } else { lumps(&positions, triangles) };
        let volume = lumps.iter().map(|lump| lump.volume).sum();
        let hulls = solid.parts.iter().map(|part| polyhedron_of(part).into()).collect();
        Self { solid: solid.clone(), positions, lumps, hulls, volume, bounds }
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.solid.surface.triangles
    }

    /// The distance from `point` to the farthest vertex.
    pub fn farthest_from(&self, point: DVec3) -> f64 {
        self.positions.iter().map(|position| position.distance_squared(point)).fold(0.0, f64::max).sqrt()
    }
}

/// The solid with a mesh that holds all of its volume. That is the very same one unless it has round parts.
pub fn swollen(solid: &Arc<Solid>) -> Arc<Solid> {
    if !has_round_meshes(solid) {
        return solid.clone();
    }
    let (mut swollen, mut positions) = (Solid::clone(solid), exact_positions(solid));
    swell_round_parts(&solid.parts, &mut positions);
    swollen.surface.positions = positions.iter().map(|position| position.as_vec3()).collect();
    Arc::new(swollen)
}

/// A compound that has been cut may keep a round part, but its mesh was grown then and is in another order now.
fn has_round_meshes(solid: &Solid) -> bool {
    solid.appearance.inside == 0 && solid.parts.iter().any(|part| !matches!(part.convex, Convex::Hull(_)))
}

fn exact_positions(solid: &Solid) -> Vec<DVec3> {
    solid.surface.positions.iter().map(|position| position.as_dvec3()).collect()
}

pub fn polyhedron_of(part: &Part) -> Polyhedron {
    let mut polyhedron = match &part.convex {
        Convex::Hull(hull) => Polyhedron::from_hull(hull),
        round => Polyhedron::from_convex_mesh(&round.to_mesh()),
    };
    let (rotation, position) = (part.pose.rotation.as_dquat(), part.pose.position.as_dvec3());
    polyhedron.corners.iter_mut().for_each(|corner| *corner = rotation * *corner + position);
    polyhedron
}

/// A round part weighs as its true shape, which holds up to 0.7% more than its mesh. The mesh is grown to match, so
/// that the pieces add up. The surface of such a solid is its parts' meshes, one after another.
fn swell_round_parts(parts: &[Part], mut positions: &mut [DVec3]) {
    let shortfall = |convex: Convex| f64::from(convex.mass_properties().volume) / convex.to_mesh().signed_volume();
    let ball = shortfall(Convex::Sphere { radius: 1.0 });
    let barrel = shortfall(Convex::Cylinder { radius: 1.0, height: 1.0 });
    let widening = DVec3::new(barrel.sqrt(), 1.0, barrel.sqrt());
    for part in parts {
        let mesh = part.convex.to_mesh();
        let Some(own) = positions.split_off_mut(..mesh.positions.len()) else { return };
        let half_barrel = match part.convex {
            Convex::Hull(_) => continue,
            Convex::Sphere { .. } => None,
            Convex::Capsule { radius, height } => Some(f64::from(0.5 * height - radius).max(0.0)),
            Convex::Cylinder { .. } => Some(f64::MAX),
        };
        for (position, local) in own.iter_mut().zip(&mesh.positions) {
            let swollen = half_barrel.map_or(local.as_dvec3() * widening * libm::cbrt(ball / barrel), |half| {
                let on_axis = DVec3::Y * f64::from(local.y).clamp(-half, half);
                on_axis + (local.as_dvec3() - on_axis) * widening.with_y(ball / barrel)
            });
            *position = part.pose.rotation.as_dquat() * swollen + part.pose.position.as_dvec3();
        }
    }
}
