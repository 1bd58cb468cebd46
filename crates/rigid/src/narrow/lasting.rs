//! Proves that the features which gave two hulls their axis before still give the best, so that no search is needed.
//!
//! Let the features be `s` apart along their normal, with their nearest points `d` inside them. Along an axis that is
//! turned by θ from that normal, the hulls are then at most `s cos θ − d sin θ` apart. If `s` is positive, no axis is
//! better. If it is negative, none is up to tan(θ/2) = d / |s|, and the hulls' inner balls rule out the rest.

use glam::{Affine3A, Vec3A};
use kerf_lanes::Lanes;

use super::Axis;
use super::sat::Feature;
use crate::shape::polytope::Polytope;
use crate::tolerance::PARALLEL_SINE;

/// Two hulls, and the ways into the frame of each from the other's.
pub struct Placed<'a> {
    pub hulls: [&'a Polytope; 2],
    pub into: [Affine3A; 2],
}

/// In the first hull's frame.
struct Meeting {
    normal: Vec3A,
    separation: f32,
    /// Negative if the nearest points are not on the features.
    inside: f32,
}

impl Placed<'_> {
    /// The axis of a feature of these hulls, if it is the best or separates by more than `cutoff`.
    #[inline(always)]
    pub fn confirm<L: Lanes>(&self, feature: Feature, cutoff: f32) -> Option<(Axis, Feature)> {
        let (meeting, feature) = match feature {
            Feature::FirstFace { face, .. } => {
                let (meeting, vertex) = self.at_face::<L>(0, face.into());
                (meeting, Feature::FirstFace { face, vertex })
            }
            Feature::SecondFace { face, .. } => {
                let (meeting, vertex) = self.at_face::<L>(1, face.into());
                let normal = -(self.into[0].matrix3 * meeting.normal);
                (Meeting { normal, ..meeting }, Feature::SecondFace { face, vertex })
            }
            Feature::Edges { first, second } => (self.at_edges(first.into(), second.into())?, feature),
        };
        let axis = Axis { normal: meeting.normal.into(), separation: meeting.separation };
        (meeting.separation > cutoff || self.is_best(&meeting)).then_some((axis, feature))
    }

    /// In the frame of the face's hull, and with the other's deepest vertex.
    #[inline(always)]
    fn at_face<L: Lanes>(&self, side: usize, face: usize) -> (Meeting, u8) {
        let (hull, other) = (self.hulls[side], self.hulls[1 - side]);
        let plane = hull.plane(face);
        let normal = Vec3A::from(plane.normal);
        let (vertex, height) = other.lowest_vertex_in::<L>((self.into[1 - side].matrix3 * normal).into());
        let point = self.into[side].transform_point3a(other.vertex(vertex));
        let corners = hull.hull.face(face);
        let (mut tail, mut inside) = (hull.vertex(corners[corners.len() - 1].into()), f32::MAX);
        for &corner in corners {
            let head = hull.vertex(corner.into());
            inside = inside.lesser(normal.cross(head - tail).dot(point - tail) / head.distance(tail));
            tail = head;
        }
        let separation = height + plane.distance(self.into[side].translation.into());
        (Meeting { normal, separation, inside }, vertex as u8)
    }

    #[inline(always)]
    fn at_edges(&self, first: usize, second: usize) -> Option<Meeting> {
        let (own, other) = (self.hulls[0].edge(first), self.hulls[1].edge(second).transformed(&self.into[0]));
        let across = own.direction.cross(other.direction);
        let (sine, offset) = (across.length(), other.tail - own.tail);
        let across = across / sine;
        let normal = across * across.dot(own.normals[0] + own.normals[1]).signum();
        if sine < PARALLEL_SINE || !own.supports(normal) || !other.supports(-normal) {
            return None;
        }
        // Each is a distance along an edge, times the sine.
        let (along_own, along_other) =
            (offset.cross(other.direction).dot(across), offset.cross(own.direction).dot(across));
        let within = |along: f32, length: f32| along.lesser(length * sine - along);
        let lengths = [self.hulls[0].edge_length(first), self.hulls[1].edge_length(second)];
        let inside = within(along_own, lengths[0]).lesser(within(along_other, lengths[1]));
        Some(Meeting { normal, separation: normal.dot(offset), inside })
    }

    #[inline(always)]
    fn is_best(&self, &Meeting { normal, separation, inside }: &Meeting) -> bool {
        let [first, second] = self.hulls;
        let between = self.into[0].transform_point3a(second.center.into()) - Vec3A::from(first.center);
        let (along, aside) = (normal.dot(between), normal.cross(between).length());
        let scale = separation * separation + inside * inside;
        let (cosine, sine) = ((separation * separation - inside * inside) / scale, -2.0 * separation * inside / scale);
        let balls_apart = along * cosine + aside * sine - (first.inner_radius + second.inner_radius);
        (inside > 0.0) & ((separation >= 0.0) | ((along >= between.length() * cosine) & (balls_apart <= separation)))
    }
}
