//! Contact points of true cylinders, from the tests for hulls and capsules.
//!
//! An inscribed prism finds which part of the cylinder touches. On the curved side, the capsule of the same axis then
//! gives exact points, so a cylinder rolls without bumping. On a rim, the prism is turned about its axis to put a
//! corner exactly at the rim's lowest point. On a cap, the prism's own answer stands.

use glam::{Quat, Vec3};
use kerf_geometry::Pose;

use super::{Axis, Collider, Element, Primitive};
use crate::shape::{Cylinder, Triangle};
use crate::tolerance::{FACE_ALIGNMENT, PARALLEL_SINE, PRISM_SIDES};

/// Of the radius: a bound on how far the prism falls short of the cylinder, `1 − cos(π / sides)`.
const PRISM_SHORTFALL: f32 = 5.0 / (PRISM_SIDES * PRISM_SIDES) as f32;

/// What is tested in place of one side of the pair.
#[derive(Clone, Copy)]
struct StandIn<'a> {
    primitive: Primitive<'a>,
    pose: Pose,
    /// How far the real shape may reach past it.
    shortfall: f32,
}

impl<'a> StandIn<'a> {
    fn coarse(element: Element<'a>, pose: &Pose) -> Self {
        match element.cylinder() {
            None => Self { primitive: element.primitive(), pose: *pose, shortfall: 0.0 },
            Some(cylinder) => Self {
                primitive: element.primitive(),
                pose: *pose * cylinder.pose,
                shortfall: PRISM_SHORTFALL * cylinder.side.radius,
            },
        }
    }

    /// A better stand-in for a contact in the direction `outward`, if there is one.
    fn refined(element: Element<'a>, pose: &Pose, outward: Vec3, allow_side: bool) -> Option<Self> {
        let cylinder = element.cylinder()?;
        let prism = Self::coarse(element, pose);
        let outward = prism.pose.rotation.inverse() * outward;
        if allow_side && outward.y.abs() < PARALLEL_SINE {
            return Some(Self { primitive: Primitive::Round(cylinder.side), pose: *pose, shortfall: 0.0 });
        }
        (outward.y.abs() < FACE_ALIGNMENT).then(|| {
            // The prism has opposite corners, so the nearer of ±X will do.
            let radial = outward.with_y(0.0).normalize();
            let turn = Quat::from_rotation_arc_colinear(Vec3::X, radial);
            Self { pose: Pose::new(prism.pose.position, prism.pose.rotation * turn), ..prism }
        })
    }

    /// The cylinder and its axis, if this is its capsule.
    fn side_of(&self, element: Element<'a>) -> Option<(&'a Cylinder, Vec3)> {
        let cylinder = element.cylinder().filter(|_| matches!(self.primitive, Primitive::Round(_)))?;
        Some((cylinder, self.pose.rotation * cylinder.axis()))
    }
}

impl Collider {
    /// For a pair with at least one cylinder.
    pub(super) fn with_cylinders(&mut self, first: Element, second: Element, pose: &Pose) -> Axis {
        let coarse = [StandIn::coarse(first, &Pose::IDENTITY), StandIn::coarse(second, pose)];
        let rough = self.between_stand_ins(&coarse);
        if self.patch.points.is_empty() && rough.separation > self.cutoff {
            return rough;
        }
        for allow_side in [true, false] {
            let refined = [
                StandIn::refined(first, &Pose::IDENTITY, rough.normal, allow_side),
                StandIn::refined(second, pose, -rough.normal, allow_side),
            ];
            if refined.iter().all(Option::is_none) {
                break;
            }
            let refined = [refined[0].unwrap_or(coarse[0]), refined[1].unwrap_or(coarse[1])];
            let axis = self.between_stand_ins(&refined);
            let sides = [refined[0].side_of(first), refined[1].side_of(second)];
            // Otherwise it is the capsule's rounded end that touches, which the cylinder does not have.
            if sides.iter().flatten().all(|(_, along)| along.dot(axis.normal).abs() < 2.0 * PARALLEL_SINE) {
                self.move_points_to_rims(sides);
                return axis;
            }
        }
        rough
    }

    /// The separation is a lower bound for the real shapes.
    fn between_stand_ins(&mut self, [first, second]: &[StandIn; 2]) -> Axis {
        let (cutoff, shortfall) = (self.cutoff, first.shortfall + second.shortfall);
        self.cutoff += shortfall;
        let axis = self.between_primitives(first.primitive, second.primitive, &(first.pose.inverse() * second.pose));
        self.cutoff = cutoff;
        self.patch.transform(&first.pose);
        Axis { normal: first.pose.rotation * axis.normal, separation: axis.separation - shortfall }
    }

    /// A capsule's point lies along the normal from its core. A tilted cylinder's lies square to its axis.
    fn move_points_to_rims(&mut self, sides: [Option<(&Cylinder, Vec3)>; 2]) {
        let normal = self.patch.normal;
        for (side, is_first) in sides.into_iter().zip([true, false]) {
            let Some((cylinder, along)) = side else { continue };
            let outward = if is_first { normal } else { -normal };
            let shift = (outward.reject_from_normalized(along).normalize_or(outward) - outward) * cylinder.side.radius;
            for point in &mut self.patch.points {
                point.position += if is_first { shift } else { shift.reject_from_normalized(normal) };
                point.separation -= shift.dot(outward);
            }
        }
    }

    /// The points of an element, cylinder or not, that lie over a triangle, pushed along the triangle's normal.
    pub(super) fn clip_element_to_triangle(&mut self, triangle: &Triangle, element: Element, pose: &Pose) {
        let stand_in =
            StandIn::refined(element, pose, -triangle.normal(), true).unwrap_or(StandIn::coarse(element, pose));
        self.clip_primitive_to_triangle(triangle, stand_in.primitive, &stand_in.pose);
        self.move_points_to_rims([None, stand_in.side_of(element)]);
    }
}
