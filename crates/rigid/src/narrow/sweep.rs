//! Contacts for the whole step, so that nothing passes through anything between one pose and the next.
//!
//! A fast pair is advanced along its relative travel to where it first touches (conservative advancement: no shape can
//! be met sooner than a separating axis closes), and its points are found there. They are kept in each body's own
//! frame, so the solver sees them with the gap that they have now, and lets the pair close just that gap. A pair that
//! would only pass near by gets no points at all. Turning is covered by the margin.

use glam::Vec3;
use kerf_geometry::Pose;

use super::sat::Feature;
use super::{Axis, Collider, Element, for_each_element};
use crate::manifold::{ManifoldPoint, Manifolds};
use crate::shape::{Form, Geometry, Piece, Shape};
use crate::tolerance::{MERGE_DISTANCE, SHORT_TRAVEL, SLOP, SWEEP_ITERATIONS};

/// How the second shape of a pair lies and moves, in the first's frame.
#[derive(Clone, Copy)]
pub struct Approach {
    pub pose: Pose,
    /// Its translation over the step.
    pub travel: Vec3,
    /// The gap that gravity or a jostle could close within the step.
    pub rest_margin: f32,
    /// That, and what turning could close.
    pub margin: f32,
    /// Whether the pair is slow enough for its manifolds to serve in later steps.
    pub is_reusable: bool,
}

/// What the last test of two convex shapes found, which the next tries first.
#[derive(Default)]
pub struct Memory {
    /// An axis that shows that they have no contact, with their separation at the start of the step.
    pub parting: Option<Axis>,
    pub feature: Option<Feature>,
}

impl Approach {
    pub(super) fn at(&self, fraction: f32) -> Pose {
        Pose::new(self.pose.position + self.travel * fraction, self.pose.rotation)
    }

    pub(super) fn closing(&self, normal: Vec3) -> f32 {
        (-normal.dot(self.travel)).max(0.0)
    }
}

impl Collider {
    /// Finds the pair's manifolds, without impulses.
    pub fn manifolds(&mut self, first: &Shape, second: &Shape, approach: &Approach, memory: &mut Memory) -> Manifolds {
        self.candidates.clear();
        if let (Form::Convex(piece), Form::Convex(other)) = (&first.form, &second.form) {
            memory.parting = memory.parting.and_then(|axis| self.parting(piece, other, approach, axis.normal));
            if memory.parting.is_some() {
                return Manifolds::new();
            }
            self.sweep(Element::Piece(piece), other, approach, memory);
        } else {
            *memory = Memory::default();
            for piece in second.pieces() {
                let start = piece.bounds.transformed(&approach.pose).expanded(approach.margin);
                for_each_element(first, &start.union(&start.translated(approach.travel)), |element| {
                    self.sweep(
                        element.turned_to(piece, &approach.pose, self.simd),
                        piece,
                        approach,
                        &mut Memory::default(),
                    );
                });
            }
        }
        self.candidates.reduce(&approach.pose, MERGE_DISTANCE * first.radius.min(second.radius))
    }

    fn parting(&self, first: &Piece, second: &Piece, approach: &Approach, normal: Vec3) -> Option<Axis> {
        let separation = first.least_along(-normal, self.simd)
            + second.least_along(approach.pose.rotation.inverse() * normal, self.simd)
            + normal.dot(approach.pose.position);
        (separation - approach.closing(normal) > approach.margin).then_some(Axis { normal, separation })
    }

    /// Adds the points of two elements to the candidates. Returns the separation where the sweep ended.
    pub(super) fn sweep(&mut self, first: Element, second: &Piece, approach: &Approach, memory: &mut Memory) -> f32 {
        let (radius, half_thickness, is_curved) = match first {
            Element::Piece(piece) => (
                piece.outer_radius.min(second.outer_radius),
                piece.inner_radius.min(second.inner_radius),
                piece.is_curved() || second.is_curved(),
            ),
            Element::Face(_) => (second.outer_radius, second.inner_radius, second.is_curved()),
        };
        let (radius, half_thickness) = match self.skins {
            Some(skins) => (radius.min(skins.radius), half_thickness.min(skins.radius)),
            None => (radius, half_thickness),
        };
        let distance = approach.travel.length();
        // A curved shape's normal turns as it comes near, so it is swept unless it is all but still.
        let is_short = distance < if is_curved { MERGE_DISTANCE * radius } else { SHORT_TRAVEL * half_thickness };
        self.slop = SLOP * radius;
        self.cutoff = approach.margin + if is_short { distance } else { 0.0 };
        let hulls = match (first, &second.geometry) {
            (Element::Piece(Piece { geometry: Geometry::Hull(first), .. }), Geometry::Hull(second)) => {
                self.skins.is_none().then_some((first, second))
            }
            _ => None,
        };

        let mut fraction = 0.0;
        let mut advances = 0;
        let axis = loop {
            let pose = approach.at(fraction);
            let axis = match hulls {
                Some((first, second)) => self.hull_axis(first, second, &pose, &mut memory.feature),
                None => self.between(first, Element::Piece(second), &pose),
            };
            let closing = approach.closing(axis.normal) * (1.0 - fraction);
            if axis.separation - closing > approach.margin {
                let separation = axis.separation - axis.normal.dot(approach.travel) * fraction;
                memory.parting = Some(Axis { separation, ..axis });
                return axis.separation;
            }
            if is_short || axis.separation <= self.slop || closing <= 0.0 || advances == SWEEP_ITERATIONS {
                break axis;
            }
            fraction += (1.0 - fraction) * (axis.separation / closing).min(1.0);
            advances += 1;
        };

        if let Some(((first, second), feature)) = hulls.zip(memory.feature) {
            self.hull_patch(first, second, &approach.at(fraction), axis, feature);
        }
        match first {
            Element::Piece(_) => self.keep_patch(approach, fraction, f32::MIN),
            Element::Face(face) => {
                self.keep_face_patch(&face, second, approach, fraction, axis);
                if !is_short && !face.can_push(axis.normal) {
                    self.push_by_face(&face, second, approach, 1.0, axis);
                }
            }
        }
        axis.separation
    }

    /// Keeps the points of the patch that could touch within the step, and whose gap is now above `floor`.
    pub(super) fn keep_patch(&mut self, approach: &Approach, fraction: f32, floor: f32) {
        let (normal, to_second) = (self.patch.normal, approach.at(fraction).inverse());
        // Once one corner has struck, the spin that it gives can bring another in at twice the speed.
        let reach = approach.margin + 2.0 * approach.closing(normal) * (1.0 - fraction);
        let closed = -normal.dot(approach.travel) * fraction;
        let kept =
            self.patch.points.iter().filter(|point| point.separation <= reach && point.separation + closed > floor);
        let points = kept.map(|point| ManifoldPoint {
            on_first: point.position,
            impulse: 0.0,
            on_second: to_second.transform_point(point.position + normal * point.separation),
            separation: point.separation + closed,
        });
        self.candidates.add(normal, points);
    }
}
