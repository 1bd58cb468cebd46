//! The world of cloth: what is in it, and how it is read and changed between steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use kerf_fastcd::{Detector, MeshId, Settings};
use kerf_geometry::Aabb;

use crate::cut::{Stroke, cut};
use crate::detection::Detection;
use crate::fabric::ClothDefinition;
use crate::layout::{Layout, Topology};
use crate::mesh::Mesh;
use crate::ties::Grab;

/// Cloths, which collide with each other. They keep the order that they were given in.
#[derive(Clone)]
pub struct World {
    pub(crate) mesh: Mesh,
    pub(crate) layout: Arc<Layout>,
    pub(crate) detection: Detection,
    pub(crate) grabs: BTreeMap<usize, Grab>,
    /// Where the vertices were when the last step began.
    pub(crate) starts: Vec<Vec3>,
    /// For each cloth: see [`Self::support`].
    pub(crate) supports: Vec<Vec3>,
    /// In seconds.
    pub(crate) time: f64,
    pub(crate) counts: Counts,
}

/// What the last step took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Parts of the step, each of which ended free of collisions. There are more when a body is fast.
    pub passes: usize,
    /// Sub-steps in all of them.
    pub substeps: usize,
    /// Pairs of features that the detector found near each other, in the pass that had most.
    pub pairs: usize,
    /// Contacts, in the round that had most.
    pub contacts: usize,
    /// Continuous searches.
    pub searches: usize,
    /// Collisions that they found, and that impulses answered.
    pub impacts: usize,
    /// Vertices in impact zones.
    pub zoned: usize,
    /// Vertices of triangles that pass through something, because it was put there or left them no room.
    pub tangled: usize,
    /// Vertices that tears and cuts added. Any at all is a change of topology.
    pub added: usize,
    /// Whether the motion went non-finite or out of range, and was stopped.
    pub was_stopped: bool,
}

impl World {
    /// The cloths at rest in their shapes.
    pub fn new(cloths: &[ClothDefinition]) -> Self {
        Self::posed(cloths.iter().map(|cloth| (cloth, None)))
    }

    /// The same, but a cloth that comes with a position for each vertex starts there, under whatever strain that is.
    pub fn posed<'a>(cloths: impl Iterator<Item = (&'a ClothDefinition, Option<&'a [Vec3]>)>) -> Self {
        let mut mesh = Mesh::default();
        for (cloth, positions) in cloths {
            let first = mesh.positions.len();
            mesh.add(cloth);
            positions.into_iter().for_each(|positions| mesh.positions[first..].copy_from_slice(positions));
        }
        Self {
            layout: Arc::new(Layout::new(&mesh, &[])),
            detection: Detection::new(&mesh),
            grabs: BTreeMap::new(),
            starts: Vec::new(),
            supports: Vec::new(),
            time: 0.0,
            counts: Counts::default(),
            mesh,
        }
    }

    /// A cloth's triangles. The allocation is the same until it tears or is cut.
    pub fn topology(&self, cloth: usize) -> &Arc<Topology> {
        &self.layout.topologies[cloth]
    }

    /// Of a cloth's vertices.
    pub fn positions(&self, cloth: usize) -> impl ExactSizeIterator<Item = Vec3> {
        self.layout.members[cloth].iter().map(|&vertex| self.mesh.positions[vertex as usize])
    }

    /// Of a cloth's vertices in its shape at rest.
    pub fn rest_positions(&self, cloth: usize) -> impl ExactSizeIterator<Item = Vec3> {
        self.layout.members[cloth].iter().map(|&vertex| self.mesh.knots[vertex as usize].rest)
    }

    /// Of a cloth's vertices, in m/s.
    pub fn velocities(&self, cloth: usize) -> impl ExactSizeIterator<Item = Vec3> {
        self.layout.members[cloth].iter().map(|&vertex| self.mesh.velocities[vertex as usize])
    }

    /// Of a cloth's vertices, in kg.
    pub fn masses(&self, cloth: usize) -> impl ExactSizeIterator<Item = f32> {
        self.layout.members[cloth].iter().map(|&vertex| self.layout.masses[vertex as usize])
    }

    /// How far a cloth keeps from other things, in metres.
    pub fn thickness(&self, cloth: usize) -> f32 {
        self.mesh.sheets[cloth].thickness
    }

    /// What the last step took.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The detector, with its statistics and its trees, and its name for the one mesh that all the cloth makes.
    pub fn detector(&self) -> (&Detector, MeshId) {
        (&self.detection.detector, self.detection.cloth)
    }

    /// Its method and culling, which may be changed between steps.
    pub fn detector_settings(&mut self) -> &mut Settings {
        &mut self.detection.detector.settings
    }

    /// For each cloth, a box that it would stay in for `dt` seconds at twice its present speed.
    pub fn reaches(&self, dt: f32) -> Vec<Aabb> {
        let reach = |(cloth, sheet): (usize, &crate::mesh::Sheet)| {
            let speed = self.velocities(cloth).map(Vec3::length_squared).fold(0.0, f32::max).sqrt();
            Aabb::from_points(self.positions(cloth)).expanded(2.0 * speed * dt + sheet.cell + sheet.thickness)
        };
        self.mesh.sheets.iter().enumerate().map(reach).collect()
    }

    /// Has a hand, which any number names, take a vertex and its neighbours. It lets go of what it had.
    pub fn grab(&mut self, hand: usize, cloth: usize, vertex: u32) {
        if let Some(&vertex) = self.layout.members.get(cloth).and_then(|members| members.get(vertex as usize)) {
            self.grabs.insert(hand, Grab::new(&self.mesh, vertex));
        }
    }

    /// Pulls the vertex that a hand has taken towards a place.
    pub fn drag(&mut self, hand: usize, target: Vec3) {
        if let Some(grab) = self.grabs.get_mut(&hand).filter(|_| target.length_squared().is_finite()) {
            grab.target = target;
        }
    }

    /// Opens a hand.
    pub fn release(&mut self, hand: usize) {
        self.grabs.remove(&hand);
    }

    /// The cloth that a hand has, where its vertex is, and where it is pulled to.
    pub fn held(&self, hand: usize) -> Option<(usize, [Vec3; 2])> {
        let grab = self.grabs.get(&hand)?;
        let vertex = grab.vertex() as usize;
        Some((self.mesh.knots[vertex].cloth as usize, [self.mesh.positions[vertex], grab.target]))
    }

    /// Parts whatever cloth a blade has swept.
    pub fn cut(&mut self, stroke: &Stroke) {
        if cut(&mut self.mesh, &self.layout.edges, &self.starts, stroke) {
            self.lay_out();
        }
    }

    /// After vertices have been added.
    pub(crate) fn lay_out(&mut self) {
        self.counts.added += self.mesh.knots.len() - self.layout.masses.len();
        let (layout, ()) = rayon::join(
            || Layout::new(&self.mesh, &self.layout.topologies),
            || self.detection.follow_surgery(&self.mesh),
        );
        self.layout = Arc::new(layout);
    }
}
