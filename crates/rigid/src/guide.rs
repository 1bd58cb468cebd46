//! What holds a blade in its slot.

use glam::Vec3;

/// The most places at which the material stops a blade within its plane.
pub const MAX_STOPS: usize = 4;

/// Keeps the body's YZ plane on the base's, with friction along the body's Z. Frames are the joint's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guide {
    /// The body's points are kept out of the material at these.
    pub stops: [Option<Stop>; MAX_STOPS],
    /// Where friction acts, in the base's frame.
    pub contact: Vec3,
    /// Of the force on the stops.
    pub friction: f32,
    /// Friction that needs no such force, in N.
    pub drag: f32,
}

/// A point of the base that stays outside a flat face of the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// In the base's frame.
    pub point: Vec3,
    /// Out of the face, in the body's frame.
    pub normal: Vec3,
    /// From the body's origin to the face, along `normal`.
    pub offset: f32,
}
