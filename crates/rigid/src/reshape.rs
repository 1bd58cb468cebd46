//! Giving a body another shape in place, as a saw does in every step.

use std::sync::Arc;

use kerf_geometry::{Pose, Solid};

use crate::body::BodyId;
use crate::world::World;

impl World {
    /// Makes a body of the solid `before` one of `solid`, which is in the same frame. It keeps its motion, its joints
    /// and the impulses of its contacts, so what it bears does not sag.
    pub fn reshape_body(&mut self, id: BodyId, before: &Solid, solid: &Solid) {
        let Some(body) = self.bodies.get(id.0) else { return };
        let (index, shape) = (id.0.index, Arc::new(body.shape.sawn(before, solid)));
        self.wake_around(index);
        let body = &mut self.bodies[index];
        // From the old mass frame to the new.
        let is_same = shape.mass_frame == body.shape.mass_frame;
        let change = if is_same { Pose::IDENTITY } else { shape.mass_frame.inverse() * body.shape.mass_frame };
        let pose = body.pose * change.inverse();
        let pose = if is_same { body.pose } else { Pose::new(pose.position, pose.rotation.normalize()) };
        body.velocity = body.velocity_at(pose.position);
        (body.pose, body.rest_pose, body.shape) = (pose, pose, shape);
        body.stir();
        body.weigh();

        for joint in self.joints.values_mut() {
            if joint.body == index {
                joint.body_frame = change * joint.body_frame;
            } else if joint.base == Some(index) {
                joint.base_frame = change * joint.base_frame;
            }
        }
        let bodies = &self.bodies;
        self.pairs.extract(|pair| pair.ends().contains(&index) && !pair.follow_reshape(index, &change, bodies));
        self.reorder_interlocked();
        self.broad.forget_pairs(index);
    }
}
