//! Rigid bodies as the cloth meets them.
//!
//! The rigid engine has moved each body already, as if there were no cloth. The cloth replays that move, and what it
//! does to the body on the way is kept as a detour: a change of velocity, and the change of pose that comes of it.

use std::sync::Arc;

use glam::{Mat3A, Quat, Vec3, Vec3A};
use kerf_geometry::{Aabb, Pose, Solid, rotation_from_vector, rotation_to_vector};

use crate::tuning::GENTLE_PUSH;

/// A rigid body during one step.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// The same from step to step for the same body.
    pub key: u32,
    /// Cloth collides with its surface.
    pub solid: Arc<Solid>,
    /// Of the solid's origin, before the step and after it.
    pub poses: [Pose; 2],
    /// The centre of mass, in the solid's frame.
    pub center: Vec3,
    /// Of the centre of mass after the step, in m/s.
    pub velocity: Vec3,
    /// After the step, in rad/s.
    pub angular_velocity: Vec3,
    /// Zero for a body that cloth cannot move.
    pub inverse_mass: f32,
    /// About the world's axes.
    pub inverse_inertia: Mat3A,
    /// A contact has the geometric mean of its two coefficients.
    pub friction: f32,
    /// Whether it is at rest, and should be left so unless the cloth pushes it in earnest.
    pub is_asleep: bool,
}

/// What cloth has done to an obstacle in one step.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    /// Where the solid's origin must now be, for the cloth to be clear of it.
    pub pose: Pose,
    /// To add to its velocity.
    pub velocity: Vec3,
    /// To add to its angular velocity.
    pub angular_velocity: Vec3,
    /// Whether it is too slight to keep the body awake.
    pub is_gentle: bool,
}

/// A linear part, and an angular part about the centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    pub linear: Vec3A,
    pub angular: Vec3A,
}

impl Twist {
    #[inline]
    pub fn at(&self, arm: Vec3A) -> Vec3A {
        self.linear + self.angular.cross(arm)
    }

    #[inline]
    pub fn plus(self, other: Self, factor: f32) -> Self {
        Self { linear: self.linear + other.linear * factor, angular: self.angular + other.angular * factor }
    }
}

/// An obstacle on its way through the step.
pub struct Body<'a> {
    pub obstacle: &'a Obstacle,
    /// Round all of the replayed move.
    pub swept: Aabb,
    radius: f32,
    dt: f32,
    /// The mean velocity of the replayed move.
    mean: Twist,
    /// Along that move. A body that rests on cloth falls from rest in every step, and must not start with a jolt.
    acceleration: Vec3A,
    /// The change of velocity that neither accounts for: that of a blow in the rigid engine.
    jolt: Vec3A,
    /// The detour so far, and its velocity.
    shift: Vec3A,
    turn: Quat,
    pub gained: Twist,
    /// Where the solid was when the pass began, and where it is now.
    pub poses: [Pose; 2],
    /// During a round: the replayed velocity, the move before and after this sub-step, and this sub-step's corrections.
    replayed: Twist,
    pub before: Twist,
    pub moved: Twist,
    pub kick: Twist,
    detour: Twist,
}

impl<'a> Body<'a> {
    pub fn new(obstacle: &'a Obstacle, bounds: &Aabb, gravity: Vec3, dt: f32) -> Self {
        let [start, end] = obstacle.poses;
        let linear = (end.transform_point(obstacle.center) - start.transform_point(obstacle.center)) / dt;
        let turn =
            if start.rotation == end.rotation { Quat::IDENTITY } else { end.rotation * start.rotation.conjugate() };
        // A body that fell freely ends faster than its mean by a quarter to a half of what gravity added.
        let (gain, fall) =
            (obstacle.velocity - linear, if obstacle.inverse_mass > 0.0 { gravity * dt } else { Vec3::ZERO });
        let falling = (4.0 * gain.dot(fall) / fall.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let none = Twist::default();
        Self {
            obstacle,
            swept: bounds.transformed(&start).union(&bounds.transformed(&end)),
            radius: (bounds.max - obstacle.center).max(obstacle.center - bounds.min).length(),
            dt,
            mean: Twist { linear: linear.into(), angular: (rotation_to_vector(turn) / dt).into() },
            acceleration: (fall * (falling / dt)).into(),
            jolt: (gain - gain.clamp_length_max(0.5 * fall.length())).into(),
            shift: Vec3A::ZERO,
            turn: Quat::IDENTITY,
            gained: none,
            poses: [start; 2],
            replayed: none,
            before: none,
            moved: none,
            kick: none,
            detour: none,
        }
    }

    pub fn is_movable(&self) -> bool {
        self.obstacle.inverse_mass > 0.0
    }

    /// Whether it stays exactly where it is, whatever the cloth does.
    pub fn is_fixed(&self) -> bool {
        !self.is_movable() && self.obstacle.poses[0] == self.obstacle.poses[1]
    }

    /// How far a motion takes any point of it, at most.
    fn reach(&self, twist: Twist) -> f32 {
        twist.linear.length() + twist.angular.length() * self.radius
    }

    /// The same for its speed past something that has this velocity.
    pub fn speed_past(&self, velocity: Vec3) -> f32 {
        self.reach(Twist { linear: self.mean.linear - Vec3A::from(velocity), ..self.mean })
    }

    pub fn center(&self) -> Vec3A {
        self.poses[1].transform_point(self.obstacle.center).into()
    }

    /// The replayed velocity at a share of the step.
    fn replayed_at(&self, share: f32) -> Twist {
        Twist { linear: self.mean.linear + self.acceleration * ((share - 0.5) * self.dt), ..self.mean }
    }

    /// Where it will be at a share of the step, if the detour goes on for `ahead` seconds more.
    pub fn pose_at(&self, share: f32, ahead: f32) -> Pose {
        let (Obstacle { poses: [start, end], center, .. }, detour) = (self.obstacle, self.gained);
        if self.is_fixed() || share == 1.0 && !self.is_diverted() {
            return *end;
        }
        let sag = 0.5 * self.dt * self.dt * share * (share - 1.0);
        let path = self.mean.linear * (share * self.dt) + self.acceleration * sag + self.shift + detour.linear * ahead;
        let [replayed, more] = [self.mean.angular * (share * self.dt), detour.angular * ahead].map(Vec3::from);
        let rotation = rotation_from_vector(more) * self.turn * rotation_from_vector(replayed) * start.rotation;
        let rotation = rotation.normalize();
        Pose::new(start.position + (start.rotation * *center - rotation * *center + Vec3::from(path)), rotation)
    }

    fn is_diverted(&self) -> bool {
        self.gained != Twist::default() || self.shift != Vec3A::ZERO || self.turn != Quat::IDENTITY
    }

    /// At a share of the step.
    pub fn begin_round(&mut self, share: f32, substep: f32) {
        // Half a sub-step back, so that each has the velocity of its middle.
        self.replayed = self.replayed_at(share - 0.5 * substep / self.dt);
        (self.moved, self.detour) = (Twist::default(), Twist::default());
    }

    pub fn velocity(&self) -> Twist {
        self.replayed.plus(self.gained, 1.0)
    }

    #[inline]
    pub fn begin_substep(&mut self, substep: f32) {
        self.replayed.linear += self.acceleration * substep;
        (self.before, self.moved) = (self.moved, self.moved.plus(self.velocity(), substep));
    }

    /// How far the point at `arm` has gone in this round.
    #[inline]
    pub fn shift_at(&self, arm: Vec3A) -> Vec3A {
        self.moved.plus(self.kick, 1.0).at(arm)
    }

    #[inline]
    pub fn inverse_mass_at(&self, arm: Vec3A, direction: Vec3A) -> f32 {
        let torque = arm.cross(direction);
        self.obstacle.inverse_mass + torque.dot(self.obstacle.inverse_inertia * torque)
    }

    /// The change of velocity that an impulse at `arm` makes.
    #[inline]
    pub fn response(&self, impulse: Vec3A, arm: Vec3A) -> Twist {
        Twist {
            linear: impulse * self.obstacle.inverse_mass,
            angular: self.obstacle.inverse_inertia * arm.cross(impulse),
        }
    }

    /// Takes an impulse times the sub-step. Kicks are summed apart, since a heavy body's would be lost in its move.
    #[inline]
    pub fn take_kick(&mut self, impulse: Vec3A, arm: Vec3A) {
        self.kick = self.kick.plus(self.response(impulse, arm), 1.0);
    }

    #[inline]
    pub fn end_substep(&mut self, substep: f32) {
        let kick = std::mem::take(&mut self.kick);
        (self.moved, self.gained) = (self.moved.plus(kick, 1.0), self.gained.plus(kick, substep.recip()));
        self.detour = self.detour.plus(self.gained, substep);
    }

    pub fn end_round(&mut self, share: f32) {
        if self.detour != Twist::default() {
            self.shift += self.detour.linear;
            self.turn = (rotation_from_vector(self.detour.angular.into()) * self.turn).normalize();
        }
        self.poses[1] = self.pose_at(share, 0.0);
    }

    /// Leaves a sleeping body as it was, if what it has been given so far is gentle.
    pub fn doze(&mut self, share: f32) {
        if self.obstacle.is_asleep && self.poses[0] == self.obstacle.poses[0] && self.reach(self.gained) < GENTLE_PUSH {
            self.forget_detour(share);
            self.poses[1] = self.obstacle.poses[1];
        }
    }

    pub fn forget_detour(&mut self, share: f32) {
        (self.shift, self.turn, self.gained) = (Vec3A::ZERO, Quat::IDENTITY, Twist::default());
        self.poses[1] = self.pose_at(share, 0.0);
    }

    /// Makes the detour such that it has this pose and velocity at a share of the step.
    pub fn hold(&mut self, pose: Pose, velocity: Twist, share: f32) {
        let (center, rotation) = (self.center(), self.poses[1].rotation);
        self.poses[1] = pose;
        self.shift += self.center() - center;
        self.turn = (pose.rotation * rotation.conjugate() * self.turn).normalize();
        self.gained = velocity.plus(self.replayed_at(share), -1.0);
    }

    /// After the last pass. `None` if the cloth has done nothing to it.
    pub fn push(&self) -> Option<Push> {
        // Whatever stopped the body in the rigid engine may have done the same work as the cloth. It counts once.
        let once = |gained: Vec3A, jolt: Vec3A| {
            let (direction, size) = jolt.normalize_and_length();
            Vec3::from(gained - direction * gained.dot(direction).min(size).max(0.0))
        };
        let is_sound = self.poses[1].is_finite() && self.reach(self.gained).is_finite();
        let has_moved = self.poses[1] != self.obstacle.poses[1];
        (self.is_movable() && is_sound && (has_moved || self.gained != Twist::default())).then(|| Push {
            pose: self.poses[1],
            velocity: once(self.gained.linear, self.jolt),
            angular_velocity: once(
                self.gained.angular,
                Vec3A::from(self.obstacle.angular_velocity) - self.mean.angular,
            ),
            is_gentle: self.reach(self.gained) < GENTLE_PUSH && !(self.obstacle.is_asleep && has_moved),
        })
    }
}
