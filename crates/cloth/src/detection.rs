//! The detector, kept in step with the cloth and the bodies near it. Its answers come back as [`Points`].

use std::sync::Arc;

use glam::Vec3;
use kerf_fastcd::{Detector, Features, Kind, MeshId, Pair, Settings};
use kerf_geometry::{Aabb, Pose, Solid};

use crate::mesh::Mesh;
use crate::nearest::{Approach, Pairs};
use crate::obstacle::{Body, Obstacle};
use crate::points::Points;
use crate::step::Surroundings;
use crate::tangles::Tangles;
use crate::tuning::ROUNDING;

/// A body that the detector has.
#[derive(Clone)]
struct Known {
    key: u32,
    solid: Arc<Solid>,
    bounds: Aabb,
    mesh: MeshId,
    /// Where the last step left it.
    pose: Pose,
    /// Whether cloth may be passing through it.
    is_suspect: bool,
}

#[derive(Clone)]
pub struct Detection {
    pub detector: Detector,
    pub cloth: MeshId,
    /// Whether the cloth may be passing through itself.
    is_suspect: bool,
    /// In the order of the step's obstacles.
    known: Vec<Known>,
    /// By [`MeshId::index`].
    body_of_mesh: Vec<u32>,
}

impl Detection {
    pub fn new(mesh: &Mesh) -> Self {
        let mut detector = Detector::new(Settings::default());
        let cloth = detector.add(Kind::Deforming, &mesh.positions, &mesh.triangles);
        Self { detector, cloth, is_suspect: true, known: Vec::new(), body_of_mesh: Vec::new() }
    }

    pub fn follow_surgery(&mut self, mesh: &Mesh) {
        self.detector.replace(self.cloth, &mesh.positions, &mesh.triangles);
        self.is_suspect = true;
    }

    /// Begins a step with its obstacles. `cloth` is the box round all the cloth.
    pub fn meet<'a>(&mut self, around: &Surroundings<'a>, cloth: &Aabb) -> Vec<Body<'a>> {
        self.detector.settings.simd = around.simd;
        self.detector.begin_step();
        let mut earlier = std::mem::take(&mut self.known).into_iter().peekable();
        for obstacle in around.obstacles {
            while let Some(gone) = earlier.next_if(|known| known.key < obstacle.key) {
                self.detector.remove(gone.mesh);
            }
            let known = self.renew(earlier.next_if(|known| known.key == obstacle.key), obstacle, cloth);
            self.body_of_mesh.resize(self.body_of_mesh.len().max(known.mesh.index() + 1), 0);
            self.body_of_mesh[known.mesh.index()] = self.known.len() as u32;
            self.known.push(known);
        }
        earlier.for_each(|gone| self.detector.remove(gone.mesh));
        let body =
            |(obstacle, known): (_, &Known)| Body::new(obstacle, &known.bounds, around.weather.gravity, around.dt);
        around.obstacles.iter().zip(&self.known).map(body).collect()
    }

    fn renew(&mut self, known: Option<Known>, obstacle: &Obstacle, cloth: &Aabb) -> Known {
        let (Obstacle { key, solid, poses: [pose, _], .. }, surface) = (obstacle, &obstacle.solid.surface);
        let (mesh, bounds, is_suspect) = match known {
            Some(known) if Arc::ptr_eq(&known.solid, solid) => {
                let slack = 16.0 * ROUNDING * (1.0 + pose.position.abs().max_element());
                let is_in_place = known.pose.position.abs_diff_eq(pose.position, slack)
                    && known.pose.rotation.abs_diff_eq(pose.rotation, 16.0 * ROUNDING);
                (known.mesh, known.bounds, known.is_suspect || !is_in_place)
            }
            Some(known) => {
                self.detector.replace(known.mesh, &surface.positions, &surface.triangles);
                (known.mesh, surface.bounds(), true)
            }
            None => (self.detector.add(Kind::Rigid, &surface.positions, &surface.triangles), surface.bounds(), true),
        };
        let is_suspect = is_suspect && bounds.transformed(pose).expanded(1e-4).overlaps(cloth);
        Known { key: *key, solid: solid.clone(), bounds, mesh, pose: *pose, is_suspect }
    }

    /// Ends a step.
    pub fn remember(&mut self, bodies: &[Body]) {
        self.known.iter_mut().zip(bodies).for_each(|(known, body)| known.pose = body.poses[1]);
    }

    /// Has the next pass look for where the cloth passes through a body, or through itself.
    pub fn suspect(&mut self, body: Option<usize>) {
        *body.map_or(&mut self.is_suspect, |body| &mut self.known[body].is_suspect) = true;
    }

    fn set_moves(&mut self, [starts, ends]: [&[Vec3]; 2], poses: impl Iterator<Item = [Pose; 2]>) {
        self.detector.set_positions(self.cloth, starts, ends);
        self.known
            .iter()
            .zip(poses)
            .for_each(|(known, [start, end])| self.detector.set_poses(known.mesh, &start, &end));
    }

    /// As a pass begins. It costs nothing unless something is suspect.
    pub fn tangles(&mut self, mesh: &Mesh, bodies: &[Body]) -> Tangles {
        let mut corners = Vec::new();
        if self.is_suspect || self.known.iter().any(|known| known.is_suspect) {
            self.set_moves([&mesh.positions; 2], bodies.iter().map(|body| [body.poses[0]; 2]));
            self.is_suspect = false;
            self.known.iter_mut().for_each(|known| known.is_suspect = false);
            for crossing in self.detector.intersections() {
                let body = crossing
                    .meshes
                    .iter()
                    .find(|&&id| id != self.cloth)
                    .map(|id| self.body_of_mesh[id.index()] as usize);
                let on_cloth = (0..2).filter(|&side| crossing.meshes[side] == self.cloth);
                corners.extend(
                    on_cloth
                        .flat_map(|side| mesh.triangles[crossing.triangles[side] as usize])
                        .map(|vertex| (body, vertex)),
                );
                self.suspect(body);
            }
        }
        Tangles::new(corners)
    }

    #[inline]
    fn points_of(&self, pair: &Pair, bodies: &[Body], points: &mut Points) -> [u32; 4] {
        if pair.meshes == [self.cloth; 2] {
            return pair.vertices;
        }
        std::array::from_fn(|corner| match pair.mesh_of(corner) {
            mesh if mesh == self.cloth => pair.vertices[corner],
            mesh => points.of_body(bodies, self.body_of_mesh[mesh.index()], pair.vertices[corner]),
        })
    }

    /// The pairs that may come within `margin` if the cloth makes these moves, and the bodies go on to these poses.
    pub fn near_pairs(
        &mut self,
        moves: [&[Vec3]; 2],
        (bodies, ends): (&[Body], &[Pose]),
        margin: f32,
        points: &mut Points,
    ) -> Pairs {
        self.set_moves(moves, bodies.iter().zip(ends).map(|(body, &end)| [body.poses[0], end]));
        let mut pairs = Pairs::default();
        for pair in self.detector.near_pairs(margin) {
            let list = if pair.features == Features::EdgeEdge { &mut pairs.edge_edge } else { &mut pairs.vertex_face };
            list.push(self.points_of(&pair, bodies, points));
        }
        pairs
    }

    /// The pairs that touch during these moves, each as it is then. Its normal points to the side that it came from.
    /// `only` narrows the search to pairs with one of those vertices.
    pub fn impacts(
        &mut self,
        moves: [&[Vec3]; 2],
        only: Option<&[u32]>,
        bodies: &[Body],
        points: &mut Points,
    ) -> Vec<Approach> {
        self.set_moves(moves, bodies.iter().map(|body| body.poses));
        let impacts = match only {
            Some(vertices) => self.detector.impacts_of(self.cloth, vertices),
            None => self.detector.impacts(),
        };
        let approach = |impact: kerf_fastcd::Impact| Approach {
            points: self.points_of(&impact.pair, bodies, points),
            weights: impact.weights.into(),
            normal: impact.normal.into(),
            distance: 0.0,
            is_vertex_face: impact.pair.features != Features::EdgeEdge,
            is_across: true,
        };
        impacts.into_iter().map(approach).collect()
    }
}
