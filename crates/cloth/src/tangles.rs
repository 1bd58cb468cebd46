//! Where cloth passes through itself or a body already: at the start, or round a body that has been put into it.
//!
//! Collision response would nail such a crossing in place. So its vertices are let off until they are clear.

use glam::{Vec3A, Vec4};

use crate::nearest::Approach;
use crate::obstacle::Body;
use crate::points::Points;

/// Each is a body's index, or `None` for the cloth itself, and a corner of a triangle that crosses it.
#[derive(Default)]
pub struct Tangles(Vec<(Option<usize>, u32)>);

impl Tangles {
    pub fn new(mut corners: Vec<(Option<usize>, u32)>) -> Self {
        corners.sort_unstable();
        corners.dedup();
        Self(corners)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether a pair may pass through each other.
    #[inline]
    pub fn excuses(&self, points: &Points, pair: [u32; 4], is_vertex_face: bool) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let (body, (first, second)) = (points.body_of(pair), pair.split_at(if is_vertex_face { 1 } else { 2 }));
        let is_tangled = |side: &[u32]| side.iter().any(|&point| self.0.binary_search(&(body, point)).is_ok());
        if body.is_some() { is_tangled(&pair) } else { is_tangled(first) && is_tangled(second) }
    }

    /// What is left of a repulsion. The faces of a solid that stays put still push a tangled vertex outwards, from as
    /// deep as `depth`, so that cloth which is laid on a floor does not sink through it.
    #[inline]
    pub fn repulsion(
        &self,
        near: Approach,
        (points, places): (&Points, &[Vec4]),
        bodies: &[Body],
        depth: f32,
    ) -> Option<Approach> {
        if !self.excuses(points, near.points, near.is_vertex_face) {
            return Some(near);
        }
        let body = &bodies[points.body_of(near.points)?];
        let is_over_face = near.is_vertex_face && near.is_across && near.points[0] < points.cloth_count;
        (is_over_face && !body.is_movable()).then_some(())?;
        let [_, a, b, c] = near.points.map(|point| Vec3A::from_vec4(places[point as usize]));
        if (b - a).cross(c - a).dot(near.normal) > 0.0 {
            return Some(near);
        }
        (near.distance < depth).then_some(Approach { normal: -near.normal, distance: -near.distance, ..near })
    }
}
