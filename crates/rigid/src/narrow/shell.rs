//! Contacts of a shell: a mesh that has mass, and a thin skin on either side.
//!
//! The cheapest way that is right for the pair is used. From outside, a shell that lies on a convex outline is that
//! outline. Well within one face of a hull, it is its vertices. Otherwise it is its triangles.

use glam::Vec3;
use kerf_geometry::Aabb;

use super::flight::stretch_length;
use super::mesh::Face;
use super::patch::nearest_points;
use super::sheets::{SheetQuery, Touch, is_over_within};
use super::{Approach, Collider, Element, Flight, Memory, for_each_element};
use crate::manifold::{ManifoldPoint, Manifolds};
use crate::shape::polytope::Polytope;
use crate::shape::{Geometry, Piece, Shape, Surface};
use crate::tolerance::{CONTACT_MARGIN, MERGE_DISTANCE, PIERCING_DEPTH, UNTANGLING_DEPTH};

/// What the tests between elements must know of a pair with a shell.
#[derive(Clone, Copy)]
pub struct Skins {
    /// Of the first shape and the second. Zero for one that is not a shell.
    pub widths: [f32; 2],
    /// The smaller shape's.
    pub radius: f32,
}

impl Skins {
    pub fn total(&self) -> f32 {
        self.widths[0] + self.widths[1]
    }
}

impl Collider {
    /// [`Collider::manifolds`] for a pair in which either shape is a shell.
    pub fn shell_manifolds(
        &mut self,
        first: &Shape,
        second: &Shape,
        approach: &Approach,
        flight: &Flight,
    ) -> Manifolds {
        let Some(surface) = first.surface() else { unreachable!("a shell outranks every shape that has pieces") };
        let skins = Skins { widths: [first.skin, second.skin], radius: first.radius.min(second.radius) };
        self.candidates.clear();
        self.skins = Some(skins);
        if let Some(other) = second.surface() {
            if !self.outline_and_mesh(first, second, approach, skins) {
                self.mesh_and_mesh([first, second], [surface, other], flight, approach, skins);
            }
        } else {
            let to_second = approach.pose.inverse();
            let start = first.bounds_at(&to_second).expanded(approach.margin);
            let swept = start.union(&start.translated(to_second.rotation * -approach.travel));
            for_each_element(second, &swept, |element| {
                if let Element::Piece(piece) = element {
                    self.shell_and_piece(first, surface, piece, approach);
                }
            });
        }
        self.skins = None;
        self.candidates.reduce_evenly(&approach.pose, MERGE_DISTANCE * skins.radius, skins.total())
    }

    fn shell_and_piece(&mut self, shell: &Shape, surface: &Surface, piece: &Piece, approach: &Approach) {
        if let Some(outline) = &shell.outline {
            let depth = PIERCING_DEPTH * piece.inner_radius.min(outline.inner_radius) + shell.skin;
            let known = self.candidates.len();
            if self.sweep(Element::Piece(outline), piece, approach, &mut Memory::default()) > -depth
                && self.candidates.since(known).iter().all(|point| is_on(shell, point.on_first))
            {
                return;
            }
            self.candidates.truncate(known);
        }
        if let Geometry::Hull(hull) = &piece.geometry
            && let Some(face) = face_under(hull, shell.radius, approach)
        {
            return self.vertices_and_plane(shell, surface, hull, face, approach);
        }

        let to_second = approach.pose.inverse();
        let sweep = |bounds: Aabb, travel: Vec3| {
            bounds.union(&bounds.translated(travel)).expanded(approach.margin + shell.skin)
        };
        let around = sweep(piece.bounds.transformed(&approach.pose), approach.travel);
        let own = sweep(piece.bounds, to_second.rotation * approach.travel);
        let is_near = |bounds: &Aabb| bounds.overlaps(&around) && bounds.transformed(&to_second).overlaps(&own);
        surface.hierarchy.for_each_under(is_near, |index| {
            let face = Face::new(surface, index);
            let corners = face.triangle.corners;
            if Aabb::from_points(corners).overlaps(&around)
                && Aabb::from_points(corners.map(|corner| to_second.transform_point(corner))).overlaps(&own)
            {
                let face = if piece.outer_radius > shell.radius {
                    face.facing(approach.pose.transform_point(piece.center))
                } else {
                    face.turned_to(piece, &approach.pose, self.simd)
                };
                self.sweep(Element::Face(face), piece, approach, &mut Memory::default());
            }
        });
    }

    fn vertices_and_plane(
        &mut self,
        shell: &Shape,
        surface: &Surface,
        hull: &Polytope,
        face: usize,
        approach: &Approach,
    ) {
        let (plane, to_second) = (hull.plane(face), approach.pose.inverse());
        let normal = approach.pose.rotation * -plane.normal;
        let height = plane.distance(to_second.position) - shell.skin;
        let closing = approach.closing(normal);
        let gap_of = |bounds: &Aabb| height - normal.dot(bounds.center()) - 0.5 * normal.abs().dot(bounds.size());
        let reach = approach.margin + 2.0 * closing;

        self.patch.normal = normal;
        self.patch.points.clear();
        let facets = surface.facets();
        surface.hierarchy.for_each_under(
            |bounds| gap_of(bounds) <= reach,
            |index| {
                let corners = surface.triangle(index).corners.into_iter().zip(facets[index as usize].owns_vertex);
                for (corner, _) in corners.filter(|(_, is_owned)| *is_owned) {
                    self.patch.add_point(corner + normal * shell.skin, height - normal.dot(corner));
                }
            },
        );
        if self.patch.points.iter().any(|point| point.separation <= approach.margin + closing) {
            self.keep_patch(approach, 0.0, f32::MIN);
        }
    }

    /// Returns whether the second shape's outline could stand in for it.
    fn outline_and_mesh(&mut self, first: &Shape, second: &Shape, approach: &Approach, skins: Skins) -> bool {
        let Some(outline) = &second.outline else { return false };
        // Any deeper, and the other sheet could be on the inside.
        let least = -skins.total();
        if let Some(other) = &first.outline {
            let is_on_both = |point: &ManifoldPoint| is_on(first, point.on_first) && is_on(second, point.on_second);
            if self.sweep(Element::Piece(other), outline, approach, &mut Memory::default()) > least
                && self.candidates.since(0).iter().all(is_on_both)
            {
                return true;
            }
            self.candidates.clear();
        }
        if !outline.is_curved() {
            return false;
        }
        let start = outline.bounds.transformed(&approach.pose).expanded(approach.margin + skins.total());
        let mut is_outside = true;
        for_each_element(first, &start.union(&start.translated(approach.travel)), |element| {
            let known = self.candidates.len();
            is_outside = is_outside && {
                let face = element.turned_to(outline, &approach.pose, self.simd);
                self.sweep(face, outline, approach, &mut Memory::default()) > least
                    && self.candidates.since(known).iter().all(|point| is_on(second, point.on_second))
            };
        });
        if !is_outside {
            self.candidates.clear();
        }
        is_outside
    }

    fn mesh_and_mesh(
        &mut self,
        shapes: [&Shape; 2],
        [first, second]: [&Surface; 2],
        flight: &Flight,
        approach: &Approach,
        skins: Skins,
    ) {
        let (thickness, end) = (skins.total(), flight.at(1.0));
        // The work goes with the square of the margin, so only its part for gravity is kept whole.
        let margin = approach.rest_margin - (CONTACT_MARGIN * skins.radius - 0.5 * thickness).max(0.0);
        let to_second = flight.pose.rotation.inverse();
        let point_of = |touch: &Touch| ManifoldPoint {
            on_first: touch.on_first + touch.normal * skins.widths[0],
            impulse: 0.0,
            on_second: touch.on_second - to_second * touch.normal * skins.widths[1],
            separation: touch.distance(&flight.pose) - thickness,
        };
        for stretch in flight.stretches(shapes, margin) {
            let query = SheetQuery { first, second, poses: stretch.poses, thickness, margin, lift: flight.lift };
            query.find(&mut self.touches);
            let is_now = stretch.fractions[0] == 0.0;
            let mut is_stopped = false;
            // What is met later may lie round a bend, behind the plane that it will be met on.
            for touch in
                self.touches.near.iter().filter(|touch| is_now || touch.distance(&flight.pose) > 0.5 * thickness)
            {
                self.candidates.add(touch.normal, std::iter::once(point_of(touch)));
                is_stopped |=
                    touch.distance(&stretch.poses[1]) < thickness && touch.distance(&end) < -stretch_length(shapes);
            }
            for touch in self.touches.pierced.iter().filter(|_| is_now) {
                let mut point = point_of(touch);
                let excess = (-point.separation - UNTANGLING_DEPTH * skins.radius).max(0.0);
                point.on_second += to_second * touch.normal * excess;
                point.separation += excess;
                self.candidates.add(touch.normal, std::iter::once(point));
            }
            if is_stopped || !self.touches.pierced.is_empty() {
                break;
            }
        }
    }
}

/// Whether a point on the skin of a shell's outline has a triangle under it, and is not in an opening.
fn is_on(shell: &Shape, point: Vec3) -> bool {
    let (Some(surface), Some(outline)) = (shell.surface(), &shell.outline) else { return false };
    let gap = 1.5 * shell.skin + outline.bulge();
    surface.hierarchy.any_overlap(&Aabb { min: point - gap, max: point + gap }, |index| {
        let (triangle, normal) = (surface.triangle(index), surface.facets()[index as usize].normal);
        let is_close = |edge| nearest_points(edge, [point; 2])[0].distance(point) <= gap;
        normal.dot(point - triangle.corners[0]).abs() <= gap
            && (is_over_within(&triangle, normal, point, 0.0) || triangle.edges().into_iter().any(is_close))
    })
}

/// The face of the second shape's hull that a ball about the first's origin is wholly over, for as long as it can touch.
fn face_under(hull: &Polytope, radius: f32, approach: &Approach) -> Option<usize> {
    let to_second = approach.pose.inverse();
    let (start, travel) = (to_second.position, to_second.rotation * -approach.travel);
    let heights = hull.hull.planes().iter().map(|plane| plane.distance(start)).enumerate();
    let (face, height) = heights.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let normal = hull.plane(face).normal;
    let fall = -normal.dot(travel);
    let end = start + travel * if fall > height.max(0.0) { height.max(0.0) / fall } else { 1.0 };

    let mut tail = hull.corners(face).last()?;
    let is_within = hull.corners(face).all(|head| {
        let from = std::mem::replace(&mut tail, head);
        let outward = (head - from).cross(normal).normalize_or_zero();
        outward.dot(start - from).max(outward.dot(end - from)) <= -radius
    });
    is_within.then_some(face)
}
