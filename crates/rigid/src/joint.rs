//! Joints, as they are defined and kept. [`crate::solver`] solves them.

use glam::{Quat, Vec3};
use kerf_geometry::Pose;

use crate::body::{Body, BodyId};
use crate::guide::{Guide, MAX_STOPS};
use crate::slots::{Handle, Slots};

/// The most directions that one joint constrains: the three of a guide, its stops and its friction.
pub const MAX_ROWS: usize = 4 + MAX_STOPS;

/// Names a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub(crate) Handle);

/// What a joint allows. Angles (radians, right-handed about the axis) and travel (metres) are the body's relative to
/// the base, and are zero when the joint is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    /// Any turn about a point.
    Ball {
        /// How far the axis may lean.
        swing_limit: Option<f32>,
        /// The least and greatest turn about the axis.
        twist_limits: Option<[f32; 2]>,
    },
    /// A turn about the axis.
    Hinge {
        /// The least and greatest angle, within ±π.
        limits: Option<[f32; 2]>,
    },
    /// Travel along the axis.
    Slider {
        /// The least and greatest travel.
        limits: Option<[f32; 2]>,
    },
    /// Anything, while the two points are no further apart than `length`.
    Rope {
        /// In metres.
        length: f32,
    },
    /// Nothing.
    Weld,
    /// A hand: a damped spring from the body's point to the base's, which [`World::move_joint`](crate::World) moves.
    Grip,
    /// A hand that holds the turn as well: critically damped springs in all six axes.
    Hold {
        /// In Hz.
        frequency: f32,
    },
    /// A blade in its slot.
    Guide(Guide),
}

impl JointKind {
    /// Whether it is a hand, which is a spring and keeps what it holds awake.
    pub(crate) fn is_hand(&self) -> bool {
        matches!(self, Self::Grip | Self::Hold { .. })
    }
}

/// A joint to add, in world space.
#[derive(Clone, Copy, Debug)]
pub struct JointDefinition {
    /// The body that is held.
    pub body: BodyId,
    /// What it is held to. `None` is the world.
    pub base: Option<BodyId>,
    /// What it allows.
    pub kind: JointKind,
    /// Where it is fixed to the body and to the base.
    pub points: [Vec3; 2],
    /// Of unit length.
    pub axis: Vec3,
    /// Whether the two bodies still touch each other.
    pub collide: bool,
}

/// A joint as it is now, in world space.
#[derive(Clone, Copy, Debug)]
pub struct JointState {
    /// The body that is held, or the piece of it that has the joint now.
    pub body: BodyId,
    /// What it allows.
    pub kind: JointKind,
    /// Where it is fixed to the body and to the base.
    pub points: [Vec3; 2],
    /// The base's axis.
    pub axis: Vec3,
    /// What it is held to. `None` is the world.
    pub base: Option<BodyId>,
    /// The body's turn relative to the base since the joint was made, in a frame whose X is the axis.
    pub turn: Quat,
    /// Whether the two bodies still touch each other.
    pub collide: bool,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub body: u32,
    pub base: Option<u32>,
    pub kind: JointKind,
    /// In each side's mass frame, with the axis along X.
    pub body_frame: Pose,
    pub base_frame: Pose,
    pub collide: bool,
    /// Of each row in the last sub-step.
    pub impulses: [f32; MAX_ROWS],
    /// The size of their linear part, in N·s.
    pub pull: f32,
}

impl Joint {
    pub fn new(definition: &JointDefinition, bodies: &Slots<Body>) -> Self {
        let &JointDefinition { body, base, kind, points, axis, collide } = definition;
        let (body, base) = (body.0.index, base.map(|base| base.0.index));
        let rotation = Quat::from_rotation_arc_colinear(Vec3::X, axis);
        // The shorter arc may have led to −axis; half a turn about Y puts that right, exactly.
        let rotation = if axis.x < 0.0 { rotation * Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) } else { rotation };
        Self {
            body,
            base,
            kind,
            body_frame: bodies[body].pose.inverse() * Pose::new(points[0], rotation),
            base_frame: base_pose(base, bodies).inverse() * Pose::new(points[1], rotation),
            collide,
            impulses: [0.0; MAX_ROWS],
            pull: 0.0,
        }
    }

    pub fn ends(&self) -> impl Iterator<Item = u32> + use<> {
        std::iter::once(self.body).chain(self.base)
    }

    pub fn state(&self, bodies: &Slots<Body>) -> JointState {
        let on_base = base_pose(self.base, bodies) * self.base_frame;
        let (pose, id) = (&bodies[self.body].pose, |index| BodyId(bodies.handle(index)));
        JointState {
            body: id(self.body),
            kind: self.kind,
            points: [pose.transform_point(self.body_frame.position), on_base.position],
            axis: on_base.rotation * Vec3::X,
            base: self.base.map(id),
            turn: on_base.rotation.conjugate() * pose.rotation * self.body_frame.rotation,
            collide: self.collide,
        }
    }

    pub fn move_base_point(&mut self, point: Vec3, bodies: &Slots<Body>) {
        self.base_frame.position = base_pose(self.base, bodies).inverse_transform_point(point);
    }
}

fn base_pose(base: Option<u32>, bodies: &Slots<Body>) -> Pose {
    base.map_or(Pose::IDENTITY, |base| bodies[base].pose)
}
