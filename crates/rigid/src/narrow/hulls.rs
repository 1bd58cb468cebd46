//! Contact points between a hull and another hull or a triangle.

use glam::Vec3;
use kerf_geometry::{Plane, Pose};

use super::sat::{Feature, HullQuery};
use super::simplex::{EdgeAxis, SimplexAxes};
use super::{Axis, Collider};
use crate::shape::Triangle;
use crate::shape::polytope::Polytope;
use crate::tolerance::FACE_ALIGNMENT;

impl Collider {
    pub(super) fn hull_and_hull(&mut self, first: &Polytope, second: &Polytope, pose: &Pose) -> Axis {
        let mut feature = None;
        let axis = self.hull_axis(first, second, pose, &mut feature);
        feature.into_iter().for_each(|feature| self.hull_patch(first, second, pose, axis, feature));
        axis
    }

    /// `feature` is tried first, if there is one, and is set to what gives the axis.
    pub(super) fn hull_axis(
        &mut self,
        first: &Polytope,
        second: &Polytope,
        pose: &Pose,
        feature: &mut Option<Feature>,
    ) -> Axis {
        let Self { cutoff, slop, ref mut search, simd, .. } = *self;
        let (axis, found) =
            HullQuery { first, second, second_in_first: pose, cutoff, slop, hint: *feature, search }.solve(simd);
        *feature = Some(found);
        axis
    }

    pub(super) fn hull_patch(
        &mut self,
        first: &Polytope,
        second: &Polytope,
        pose: &Pose,
        axis: Axis,
        feature: Feature,
    ) {
        self.patch.points.clear();
        if axis.separation > self.cutoff {
            return;
        }
        match feature {
            Feature::FirstFace { face, vertex } => {
                let (face, vertex) = (face.into(), vertex.into());
                self.clip_to_face(first, face, second, second.faces_at_vertex(vertex), pose);
                self.ensure_point(axis, pose.transform_point(second.vertex(vertex).into()) - axis.offset());
            }
            Feature::SecondFace { face, vertex } => {
                let (face, vertex) = (face.into(), vertex.into());
                self.clip_to_face(second, face, first, first.faces_at_vertex(vertex), &pose.inverse());
                self.patch.swap_sides(pose);
                self.ensure_point(axis, first.vertex(vertex).into());
            }
            Feature::Edges { first: edge, second: other } => {
                let (edge, other) = (edge.into(), other.into());
                // Faces that lie almost flat on each other cross at their edges. One point there would let them rock.
                let (faces, other_faces) = (first.faces_at_edge(edge), second.faces_at_edge(other));
                let (face, cosine) = first.most_facing(faces, axis.normal);
                let (other_face, other_cosine) =
                    second.most_facing(other_faces, pose.rotation.inverse() * -axis.normal);
                if cosine > FACE_ALIGNMENT.max(other_cosine) {
                    self.clip_to_face(first, face, second, other_faces, pose);
                } else if other_cosine > FACE_ALIGNMENT {
                    self.clip_to_face(second, other_face, first, faces, &pose.inverse());
                    self.patch.swap_sides(pose);
                }
                if !self.patch.reaches(axis.separation, self.slop) {
                    let other_ends = second.edge_ends(other).map(|end| pose.transform_point(end));
                    self.patch.set_segments(axis.normal, first.edge_ends(edge), other_ends);
                }
            }
        }
    }

    /// Clips the one of `candidates` that most opposes the reference face.
    fn clip_to_face(&mut self, hull: &Polytope, face: usize, other: &Polytope, candidates: &[u8], pose: &Pose) {
        let plane = hull.plane(face);
        let (incident, _) = other.most_facing(candidates, pose.rotation.inverse() * -plane.normal);
        self.patch.set_clipped(plane, hull.corners(face), other.corners(incident).map(|at| pose.transform_point(at)));
    }

    /// Shapes that overlap must push somewhere, even where clipping leaves nothing.
    fn ensure_point(&mut self, axis: Axis, position: Vec3) {
        if self.patch.points.is_empty() && axis.separation < -self.slop {
            self.patch.set_point(axis.normal, position, axis.separation);
        }
    }

    pub(super) fn triangle_and_hull(&mut self, triangle: &Triangle, hull: &Polytope, pose: &Pose) -> Axis {
        let normal = triangle.normal();
        let (vertex, height) = hull.lowest_vertex(pose.rotation.inverse() * normal, self.simd);
        let face_axis = Axis { normal, separation: height + normal.dot(pose.position - triangle.corners[0]) };
        if face_axis.separation > self.cutoff {
            return face_axis;
        }

        let local = Triangle { corners: triangle.corners.map(|corner| pose.inverse_transform_point(corner)) };
        let axes = SimplexAxes::find(hull, &local.corners, &local.edges(), self.cutoff, self.simd);
        let axis = axes.best().swapped(pose);
        if axis.separation > self.cutoff {
            return axis;
        }
        if axis.separation <= face_axis.separation + self.slop {
            self.clip_hull_to_triangle(triangle, hull, hull.faces_at_vertex(vertex), pose);
            self.ensure_point(face_axis, pose.transform_point(hull.hull.vertices()[vertex]) - face_axis.offset());
            return face_axis;
        }

        match axes.edges {
            Some(EdgeAxis { hull_edge, simplex_edge, axis: outward })
                if outward.separation > axes.face_axis.separation + self.slop =>
            {
                let (face, cosine) = hull.most_facing(hull.faces_at_edge(hull_edge), outward.normal);
                if axis.normal.dot(normal) > FACE_ALIGNMENT.max(cosine) {
                    self.clip_hull_to_triangle(triangle, hull, hull.faces_at_edge(hull_edge), pose);
                } else if cosine > FACE_ALIGNMENT {
                    self.patch.set_clipped(hull.plane(face), hull.corners(face), local.corners);
                    self.patch.swap_sides(pose);
                }
                if !self.patch.reaches(axis.separation, self.slop) {
                    let ends = hull.edge_ends(hull_edge).map(|end| pose.transform_point(end));
                    self.patch.set_segments(axis.normal, triangle.edges()[simplex_edge], ends);
                }
            }
            _ => {
                self.patch.set_clipped(hull.plane(axes.face), hull.corners(axes.face), local.corners);
                self.patch.swap_sides(pose);
            }
        }
        axis
    }

    pub(super) fn clip_hull_to_triangle(
        &mut self,
        triangle: &Triangle,
        hull: &Polytope,
        candidates: &[u8],
        pose: &Pose,
    ) {
        let normal = triangle.normal();
        let (incident, _) = hull.most_facing(candidates, pose.rotation.inverse() * -normal);
        self.clip_to_triangle(triangle, hull.corners(incident).map(|corner| pose.transform_point(corner)));
    }

    pub(super) fn clip_to_triangle(&mut self, triangle: &Triangle, incident: impl IntoIterator<Item = Vec3>) {
        let normal = triangle.normal();
        let plane = Plane { normal, offset: normal.dot(triangle.corners[0]) };
        self.patch.set_clipped(plane, triangle.corners.into_iter(), incident);
    }
}
