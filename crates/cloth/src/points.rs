//! One numbering for the vertices of the cloth and those of the bodies that it may touch.

use glam::{Vec3, Vec3A, Vec4};

use crate::elastic::Motion;
use crate::mesh::Mesh;
use crate::obstacle::Body;

/// The cloth's vertices come first, under their own indices.
pub struct Points {
    pub cloth_count: u32,
    /// Each later point's body, and its place in that body's frame.
    on_bodies: Vec<(u32, Vec3)>,
    /// For each body that has any, the point of each of its vertices, or zero.
    numbers: Vec<Vec<u32>>,
}

impl Points {
    pub fn new(mesh: &Mesh, bodies: usize) -> Self {
        Self { cloth_count: mesh.positions.len() as u32, on_bodies: Vec::new(), numbers: vec![Vec::new(); bodies] }
    }

    #[inline]
    pub fn of_body(&mut self, bodies: &[Body], body: u32, vertex: u32) -> u32 {
        let positions = &bodies[body as usize].obstacle.solid.surface.positions;
        let numbers = &mut self.numbers[body as usize];
        numbers.resize(positions.len(), 0);
        if numbers[vertex as usize] == 0 {
            numbers[vertex as usize] = self.cloth_count + self.on_bodies.len() as u32;
            self.on_bodies.push((body, positions[vertex as usize]));
        }
        numbers[vertex as usize]
    }

    /// The body that a pair's points are on, if any.
    #[inline]
    pub fn body_of(&self, points: [u32; 4]) -> Option<usize> {
        let point = points[0].max(points[3]).checked_sub(self.cloth_count)?;
        Some(self.on_bodies[point as usize].0 as usize)
    }

    /// Where a point on a body was when the pass began, and where it is now.
    pub fn path(&self, bodies: &[Body], point: u32) -> [Vec3; 2] {
        let (body, local) = self.on_bodies[(point - self.cloth_count) as usize];
        bodies[body as usize].poses.map(|pose| pose.transform_point(local))
    }

    /// `cloth`, followed by the points on bodies at one end of their paths.
    pub fn placed(&self, cloth: impl Iterator<Item = Vec4>, bodies: &[Body], end: usize) -> Vec<Vec4> {
        let place = |&(body, local): &(u32, Vec3)| bodies[body as usize].poses[end].transform_point(local).extend(0.0);
        cloth.chain(self.on_bodies.iter().map(place)).collect()
    }

    /// Of every point, given where they all are.
    pub fn velocities(&self, motion: &Motion, bodies: &[Body], places: &[Vec4]) -> Vec<Vec4> {
        let centers: Vec<Vec3A> = bodies.iter().map(Body::center).collect();
        let on_body = |(&(body, _), &place): (&(u32, Vec3), &Vec4)| {
            bodies[body as usize].velocity().at(Vec3A::from_vec4(place) - centers[body as usize]).extend(0.0)
        };
        let count = self.cloth_count as usize;
        let cloth = (0..count).map(|vertex| motion.velocity(vertex));
        cloth.chain(self.on_bodies.iter().zip(&places[count..]).map(on_body)).collect()
    }
}
