//! What a mesh adds to its triangles: which side of each a body is on, and no catching on inner edges.

use glam::Vec3;
use kerf_geometry::Pose;
use kerf_lanes::Simd;

use super::patch::{PatchPoint, is_over, nearest_points};
use super::{Approach, Axis, Collider, Element};
use crate::shape::{Piece, Surface, Triangle};
use crate::tolerance::{INNER_EDGE_SINE, PIERCING_DEPTH, VERTEX_RISE};

/// A triangle of a mesh.
#[derive(Clone, Copy)]
pub struct Face<'a> {
    surface: &'a Surface,
    index: u32,
    /// The tests push along its normal, never against it.
    pub triangle: Triangle,
}

impl<'a> Face<'a> {
    pub fn new(surface: &'a Surface, index: u32) -> Self {
        Self { surface, index, triangle: surface.triangle(index) }
    }

    /// Wound so that its normal is on the side of its own plane that `point` is on.
    pub fn facing(self, point: Vec3) -> Self {
        Self { triangle: self.triangle.facing(point), ..self }
    }

    /// Wound so that its normal is on the side of the mesh that the centre of `piece` is on.
    pub fn turned_to(self, piece: &Piece, pose: &Pose, simd: Simd) -> Self {
        let center = pose.transform_point(piece.center);
        let facing = self.triangle.facing(center);
        let normal = facing.normal();
        let lowest =
            piece.least_along(pose.rotation.inverse() * normal, simd) + normal.dot(pose.position - facing.corners[0]);
        let is_plain =
            lowest > -PIERCING_DEPTH * piece.inner_radius || is_over(normal, facing.corners.into_iter(), center);
        let is_behind = !is_plain && {
            let on_edges = facing.edges().map(|edge| nearest_points(edge, [center; 2])[0]);
            let nearest =
                on_edges.into_iter().min_by(|a, b| a.distance_squared(center).total_cmp(&b.distance_squared(center)));
            self.surface.shows_far_side(self.index, nearest.unwrap_or(center), center)
        };
        Self { triangle: if is_behind { facing.flipped() } else { facing }, ..self }
    }

    pub fn can_push(&self, normal: Vec3) -> bool {
        self.surface.can_push(self.index, normal, INNER_EDGE_SINE)
    }
}

impl Collider {
    /// Keeps the patch if the mesh can push that way, and otherwise what the triangle's face alone gives.
    pub(super) fn keep_face_patch(
        &mut self,
        face: &Face,
        piece: &Piece,
        approach: &Approach,
        fraction: f32,
        axis: Axis,
    ) {
        let deepest = self.patch.points.iter().min_by(|a, b| a.separation.total_cmp(&b.separation));
        if let Some(&PatchPoint { position, separation }) = deepest {
            if face.can_push(self.patch.normal) || face.can_push(axis.normal) {
                return self.keep_patch(approach, fraction, f32::MIN);
            }
            // A shell that rolls on a large piece needs its next vertices before they are the lowest.
            if self.reaches_behind_shell(face, piece, approach, axis)
                && face.surface.can_push(face.index, self.patch.normal, VERTEX_RISE)
            {
                return self.keep_patch(approach, fraction, f32::MIN);
            }
            // Something thin that has gone right through has its deepest point over some other triangle, or none.
            if separation < -PIERCING_DEPTH * piece.inner_radius {
                self.patch.set_point(face.triangle.normal(), position, separation);
                self.keep_patch(approach, fraction, f32::MIN);
            }
        }
        self.push_by_face(face, piece, approach, fraction, axis);
    }

    /// At an inner edge, a triangle pushes along its own normal only, and only on what is not already behind it.
    pub(super) fn push_by_face(&mut self, face: &Face, piece: &Piece, approach: &Approach, fraction: f32, axis: Axis) {
        if self.reaches_behind_shell(face, piece, approach, axis) {
            return;
        }
        self.clip_element_to_triangle(&face.triangle, Element::Piece(piece), &approach.at(fraction));
        if let Some(skins) = self.skins {
            self.patch.inflate(skins.widths[0], skins.widths[1]);
        }
        self.keep_patch(approach, fraction, axis.separation.min(0.0) - approach.rest_margin);
    }

    /// Whether the face is a shell's, and its plane cuts through the piece, as that of a cup's wall does the floor.
    fn reaches_behind_shell(&self, face: &Face, piece: &Piece, approach: &Approach, axis: Axis) -> bool {
        self.skins.is_some_and(|skins| skins.widths[0] > 0.0) && {
            let (normal, pose) = (face.triangle.normal(), &approach.pose);
            let lowest = piece.least_along(pose.rotation.inverse() * normal, self.simd)
                + normal.dot(pose.position - face.triangle.corners[0]);
            lowest < axis.separation.min(0.0) - approach.rest_margin
        }
    }
}
