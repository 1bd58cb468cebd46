//! Bodies.

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Aabb, Pose};

use crate::rubble::Rubble;
use crate::shape::Shape;
use crate::slots::Handle;
use crate::tolerance::FINITE_LIMIT;

/// Names a body. It names nothing once the body is removed, even if another takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) Handle);

impl BodyId {
    /// A small number that no other present body has, for tables kept beside the world.
    pub fn index(self) -> usize {
        self.0.index as usize
    }

    /// A number that no other body has ever had, in the same order as ids.
    pub fn key(self) -> u64 {
        self.0.key()
    }

    /// The id that has this [`key`](Self::key). Any number will do: it may name nothing.
    pub fn from_key(key: u64) -> Self {
        Self(Handle::from_key(key))
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    /// Gravity, contacts and joints.
    Dynamic,
    /// Nothing.
    Static,
    /// Its own velocity, which nothing in the world changes.
    Kinematic,
}

/// A body to add.
#[derive(Clone, Debug)]
pub struct BodyDefinition {
    /// A bare triangle surface has no mass, so a dynamic body with one is static.
    pub shape: Arc<Shape>,
    /// What moves it.
    pub mobility: Mobility,
    /// Of the solid's own origin.
    pub pose: Pose,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
    /// In kg/m³. A shell has its own mass for each square metre instead.
    pub density: f32,
    /// A pair has the geometric mean of its two coefficients.
    pub friction: f32,
    /// A pair has the greater of its two coefficients.
    pub restitution: f32,
    /// The stress that it bears, in Pa: see [`World::take_overloads`](crate::World). Infinite if it cannot break.
    pub strength: f32,
    /// Whether it is a broken piece, which is rough and is helped to come to rest.
    pub is_rubble: bool,
}

impl BodyDefinition {
    /// A still, unbreakable body with the density of water, a friction of 0.6 and no bounce.
    pub fn new(shape: Arc<Shape>, mobility: Mobility, pose: Pose) -> Self {
        let (velocity, angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        let (density, friction, restitution, strength) = (1000.0, 0.6, 0.0, f32::INFINITY);
        Self {
            shape,
            mobility,
            pose,
            velocity,
            angular_velocity,
            density,
            friction,
            restitution,
            strength,
            is_rubble: false,
        }
    }
}

/// A body as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    /// Of the solid's own origin.
    pub pose: Pose,
    /// In world space.
    pub center_of_mass: Vec3,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
    /// Its box in the broad phase.
    pub bounds: Aabb,
    /// Whether it is dynamic and at rest.
    pub asleep: bool,
    /// Whether it went non-finite, and was left at its last good pose.
    pub set_aside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// Dynamic and moving, or kinematic.
    Awake,
    /// In this island.
    Asleep(Handle),
    Static,
    SetAside,
}

#[derive(Clone, Debug)]
pub struct Body {
    /// Of the mass frame.
    pub pose: Pose,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    pub shape: Arc<Shape>,
    pub activity: Activity,
    /// Zero for a body that nothing moves.
    pub inverse_mass: f32,
    /// One over the square root of each principal moment. All ones for a body that nothing moves.
    pub root_inverse_moments: Vec3,
    pub density: f32,
    /// What a fluid multiplies its mass by.
    pub ballast: f32,
    pub root_friction: f32,
    pub restitution: f32,
    pub strength: f32,
    pub rubble: Option<Box<Rubble>>,
    /// Before the last step.
    pub previous_pose: Pose,
    /// Where it has stayed near, and for how many seconds.
    pub rest_pose: Pose,
    pub rest_time: f32,
}

impl Body {
    pub fn new(definition: BodyDefinition) -> Self {
        let BodyDefinition {
            shape, mobility, pose, velocity, angular_velocity, density, friction, restitution, ..
        } = definition;
        let is_dynamic = mobility == Mobility::Dynamic && (!shape.pieces().is_empty() || shape.is_shell());
        let density = shape.mass_per_area.unwrap_or(density);
        let moves = is_dynamic || mobility == Mobility::Kinematic;
        let pose = pose * shape.mass_frame;
        let mut body = Self {
            pose,
            velocity: if moves { velocity } else { Vec3::ZERO },
            angular_velocity: if moves { angular_velocity } else { Vec3::ZERO },
            activity: if moves { Activity::Awake } else { Activity::Static },
            inverse_mass: if is_dynamic { 1.0 / (density * shape.volume) } else { 0.0 },
            root_inverse_moments: Vec3::ONE,
            density,
            ballast: 1.0,
            root_friction: friction.max(0.0).sqrt(),
            restitution,
            strength: if shape.pieces().is_empty() { f32::INFINITY } else { definition.strength },
            rubble: (is_dynamic && definition.is_rubble).then(|| Box::new(Rubble::new(pose.position))),
            previous_pose: pose,
            rest_pose: pose,
            rest_time: 0.0,
            shape,
        };
        if is_dynamic {
            body.set_least_moment(0.0);
        }
        body
    }

    /// Gives a dynamic body its own moments of inertia, or `least` where that is more.
    pub fn set_least_moment(&mut self, least: f32) {
        let density = self.lent_density();
        self.root_inverse_moments = (self.shape.moments * density).map(|moment| 1.0 / moment.max(least).sqrt());
    }

    /// Takes a dynamic body's mass and inertia from its shape again.
    pub fn weigh(&mut self) {
        if self.is_dynamic() {
            self.inverse_mass = 1.0 / (self.lent_density() * self.shape.volume);
            self.set_least_moment(0.0);
        }
    }

    fn lent_density(&self) -> f32 {
        self.density * self.rubble.as_ref().map_or(1.0, |rubble| rubble.heft) * self.ballast
    }

    /// Starts its time at rest again.
    pub fn stir(&mut self) {
        (self.previous_pose, self.rest_time) = (self.pose, 0.0);
        self.rubble.iter_mut().for_each(|rubble| rubble.stir());
    }

    /// Of the solid's own origin.
    pub fn origin_pose(&self) -> Pose {
        self.pose * self.shape.mass_frame.inverse()
    }

    pub fn is_dynamic(&self) -> bool {
        self.inverse_mass != 0.0
    }

    pub fn is_awake(&self) -> bool {
        self.activity == Activity::Awake
    }

    /// Whether the solver changes its velocity.
    pub fn is_simulated(&self) -> bool {
        self.is_awake() && self.is_dynamic()
    }

    /// Whether it keeps what it touches awake.
    pub fn is_restless(&self) -> bool {
        self.is_awake() && (self.is_dynamic() || self.velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO)
    }

    pub fn is_finite(&self) -> bool {
        let is_tame = |vector: Vec3| vector.length_squared() < FINITE_LIMIT * FINITE_LIMIT;
        is_tame(self.pose.position)
            && is_tame(self.velocity)
            && is_tame(self.angular_velocity)
            && self.pose.rotation.is_finite()
            && (self.root_inverse_moments * self.inverse_mass).is_finite()
    }

    /// The way that it goes from a sheet that it lies exactly in: what can move is put on top.
    pub fn lift(&self) -> Vec3 {
        if self.is_dynamic() { Vec3::Y } else { Vec3::NEG_Y }
    }

    /// How far turning can move its surface outwards in `dt`.
    pub fn swing(&self, dt: f32) -> f32 {
        self.shape.swing * (self.angular_velocity.length() * dt).min(1.0)
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(point - self.pose.position)
    }

    /// The speed along `direction` that a unit impulse along it gives `point`.
    pub fn inverse_mass_at(&self, point: Vec3, direction: Vec3) -> f32 {
        let torque = self.pose.rotation.inverse() * (point - self.pose.position).cross(direction);
        if self.is_dynamic() { self.inverse_mass + (torque * self.root_inverse_moments).length_squared() } else { 0.0 }
    }

    pub fn apply_impulse(&mut self, impulse: Vec3, point: Vec3) {
        let torque = self.pose.rotation.inverse() * (point - self.pose.position).cross(impulse);
        self.velocity += impulse * self.inverse_mass;
        self.angular_velocity += self.pose.rotation * (torque * self.root_inverse_moments * self.root_inverse_moments);
    }
}

/// A bound on how far any point within `radius` of the origin differs between two poses.
pub fn drift(from: &Pose, to: &Pose, radius: f32) -> f32 {
    let half_turn = (from.rotation.inverse() * to.rotation).xyz().length();
    from.position.distance(to.position) + 2.0 * half_turn * radius
}
