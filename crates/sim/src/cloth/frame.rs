//! What a frame says of cloth, and of the detection of its collisions.

use std::sync::Arc;

use glam::Vec3;
use kerf_cloth::{Counts, Topology};
use kerf_fastcd::{ConeView, NodeView, Settings, Statistics};
use kerf_geometry::Aabb;

use super::{Cloths, Holder};

/// What does not change about a cloth.
#[derive(Clone, Debug)]
pub struct ClothInfo {
    /// Unique among cloths and bodies, and safe as a file name.
    pub name: String,
    /// In sRGB.
    pub color: [f32; 3],
    /// How far it keeps from itself and from bodies, in metres.
    pub thickness: f32,
}

/// One cloth after a step.
#[derive(Clone, Debug)]
pub struct ClothFrame {
    /// Its name and looks.
    pub info: Arc<ClothInfo>,
    /// The same allocation until it tears or is cut. That adds vertices at the end, and renumbers none.
    pub topology: Arc<Topology>,
    /// Of its vertices, in world space.
    pub positions: Arc<[Vec3]>,
    /// In world space.
    pub center_of_mass: Vec3,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// The force on it from all but gravity and the fluid, in N.
    pub support: Vec3,
}

/// Cloth that something holds.
#[derive(Clone, Copy, Debug)]
pub struct HeldCloth {
    /// What holds it.
    pub holder: Holder,
    /// An index into [`Frame::cloths`](crate::Frame).
    pub cloth: usize,
    /// The held vertex, in world space.
    pub point: Vec3,
    /// Where it is pulled to.
    pub target: Vec3,
}

/// Where a ray meets a cloth.
#[derive(Clone, Copy, Debug)]
pub struct ClothHit {
    /// Along the ray, in lengths of its direction.
    pub distance: f32,
    /// The nearest corner of the triangle there.
    pub vertex: u32,
}

/// How the last step found the collisions of cloth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Detection {
    /// The method and the culling.
    pub settings: Settings,
    /// What the detector did, over all of the step's searches.
    pub statistics: Statistics,
    /// What the cloth did with that.
    pub counts: Counts,
    /// Every node of every tree. Empty unless [`Simulation::publish_nodes`](crate::Simulation) is on.
    pub nodes: Vec<NodeFrame>,
}

/// One node of the detector's trees.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeFrame {
    /// Whether it is over cloth, and not over a body.
    pub is_cloth: bool,
    /// The root's is 0.
    pub level: u32,
    /// Whether it has no children.
    pub is_leaf: bool,
    /// Round its triangles' last move.
    pub bounds: Aabb,
    /// The surface normal cone, if it is narrow enough to cull.
    pub normals: Option<ConeView>,
    /// The binormal cone, likewise.
    pub binormals: Option<ConeView>,
    /// Its triangles in world space if it is a highest patch that was culled, and otherwise none.
    pub culled: Vec<[Vec3; 3]>,
    /// Whether it is the root of a subtree that was built in this step.
    pub restructured: bool,
}

impl ClothFrame {
    /// Where a ray first meets it, from either side.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<ClothHit> {
        let hit = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize] - origin);
            let volumes = Vec3::new(b.cross(c).dot(direction), c.cross(a).dot(direction), a.cross(b).dot(direction));
            let weights = volumes / volumes.element_sum();
            let distance = (a * weights.x + b * weights.y + c * weights.z).dot(direction) / direction.length_squared();
            let is_hit = weights.cmpge(Vec3::ZERO).all() && distance >= 0.0;
            is_hit.then(|| ClothHit { distance, vertex: triangle[weights.max_position()] })
        };
        self.topology.triangles.iter().filter_map(hit).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Its vertex that is nearest to a point, and how far that is.
    pub fn nearest_vertex(&self, point: Vec3) -> Option<(u32, f32)> {
        let distances = self.positions.iter().map(|position| position.distance(point));
        (0..).zip(distances).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Cloths {
    pub fn frames(&self) -> Vec<ClothFrame> {
        let frame = |(index, info): (usize, &Arc<ClothInfo>)| {
            let topology = self.world.topology(index).clone();
            let mean = |of: &mut dyn Iterator<Item = Vec3>| {
                let weighted = of.zip(self.world.masses(index)).map(|(value, mass)| value.as_dvec3() * f64::from(mass));
                (weighted.sum::<glam::DVec3>() / f64::from(topology.mass)).as_vec3()
            };
            ClothFrame {
                info: info.clone(),
                positions: self.world.positions(index).collect(),
                center_of_mass: mean(&mut self.world.positions(index)),
                velocity: mean(&mut self.world.velocities(index)),
                support: self.world.support(index),
                topology,
            }
        };
        self.infos.iter().enumerate().map(frame).collect()
    }

    pub fn cords(&self, rigid: &kerf_rigid::World) -> Vec<[Vec3; 2]> {
        let ends = self.ties.iter().filter(|(tie, _)| tie.length > 0.0).filter_map(|&(tie, body)| {
            let far = body.map_or(Some(tie.point), |body| Some(rigid.body(body)?.pose.transform_point(tie.point)))?;
            Some([self.world.positions(tie.cloth).nth(tie.vertex as usize)?, far])
        });
        ends.collect()
    }

    pub fn held(&self) -> Vec<HeldCloth> {
        let held = |holder: Holder| {
            self.world.held(holder.number()).map(|(cloth, [point, target])| HeldCloth { holder, cloth, point, target })
        };
        Holder::ALL.into_iter().filter_map(held).collect()
    }

    pub fn detection(&self, with_nodes: bool) -> Detection {
        let (detector, cloth) = self.world.detector();
        let node = |node: NodeView| {
            let NodeView { mesh, level, is_leaf, bounds, normals, binormals, restructured, .. } = node;
            let corners = |triangle: u32| {
                detector.triangles(mesh)[triangle as usize].map(|vertex| detector.path(mesh, vertex)[1])
            };
            let culled = if node.culled { node.triangles().map(corners).collect() } else { Vec::new() };
            NodeFrame { is_cloth: mesh == cloth, level, is_leaf, bounds, normals, binormals, culled, restructured }
        };
        Detection {
            settings: detector.settings,
            statistics: detector.statistics(),
            counts: self.world.counts(),
            nodes: if with_nodes { detector.nodes().map(node).collect() } else { Vec::new() },
        }
    }
}
