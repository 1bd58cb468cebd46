//! What another engine needs in order to push bodies about after the solve.

use glam::{Mat3A, Vec3};
use kerf_geometry::Pose;

use crate::body::BodyId;
use crate::world::World;

impl World {
    /// One over a body's mass, and the inverse of its inertia about the world's axes. Both are zero unless it is dynamic.
    pub fn inverse_inertia(&self, id: BodyId) -> (f32, Mat3A) {
        self.bodies.get(id.0).filter(|body| body.is_dynamic()).map_or((0.0, Mat3A::ZERO), |body| {
            let root = Mat3A::from_quat(body.pose.rotation) * Mat3A::from_diagonal(body.root_inverse_moments);
            (body.inverse_mass, root * root.transpose())
        })
    }

    /// Changes where a dynamic body's solid ended its last move, and adds to its velocity and angular velocity. A gentle
    /// push neither wakes it nor keeps it awake.
    pub fn push_body(&mut self, id: BodyId, pose: &Pose, [velocity, spin]: [Vec3; 2], is_gentle: bool) {
        let Some(body) = self.bodies.get(id.0).filter(|body| body.is_dynamic()) else { return };
        let (index, before) = (id.0.index, if body.is_awake() { body.previous_pose } else { body.pose });
        if !is_gentle {
            self.wake(index);
        }
        let body = &mut self.bodies[index];
        if !body.is_awake() {
            return;
        }
        let pose = *pose * body.shape.mass_frame;
        (body.previous_pose, body.pose) = (before, Pose::new(pose.position, pose.rotation.normalize()));
        (body.velocity, body.angular_velocity) = (body.velocity + velocity, body.angular_velocity + spin);
        if !is_gentle {
            body.rest_time = 0.0;
        }
        let (held, now) = (*self.broad.bounds(index), body.shape.bounds_at(&body.pose));
        if !held.contains(&now) {
            self.broad.set(index, held.union(&now));
        }
    }
}
