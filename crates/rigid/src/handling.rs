//! What hands and clamps do to bodies.

use glam::Vec3;
use kerf_geometry::Pose;

use crate::body::{Activity, BodyId};
use crate::joint::{JointDefinition, JointId, JointKind};
use crate::world::World;

impl World {
    /// Adds a joint whose frames are given in those of the two solids. The bodies do not collide while it lasts.
    pub fn join(&mut self, body: BodyId, base: Option<BodyId>, kind: JointKind, frames: [Pose; 2]) -> Option<JointId> {
        let (points, axis) = ([Vec3::ZERO; 2], Vec3::X);
        let id = self.add_joint(&JointDefinition { body, base, kind, points, axis, collide: false })?;
        let in_mass_frame = |end: BodyId, frame: Pose| self.bodies[end.0.index].shape.mass_frame.inverse() * frame;
        let frames = (in_mass_frame(body, frames[0]), base.map_or(frames[1], |base| in_mass_frame(base, frames[1])));
        let joint = self.joints.get_mut(id.0)?;
        (joint.body_frame, joint.base_frame) = frames;
        Some(id)
    }

    /// Changes the numbers of a joint's kind and, for one that is joined to the world, where it is joined.
    pub fn adjust_joint(&mut self, id: JointId, kind: JointKind, place: Option<Pose>) {
        let Some(joint) = self.joints.get_mut(id.0) else { return };
        joint.kind = kind;
        if let Some(place) = place.filter(|place| place.is_finite() && joint.base.is_none()) {
            joint.base_frame = place;
        }
        joint.ends().for_each(|end| self.wake(end));
    }

    /// Puts a dynamic body's solid at `pose`, at rest. It passes through what it lands in until it is clear of that.
    pub fn place_body(&mut self, id: BodyId, pose: &Pose) {
        if !self.bodies.get(id.0).is_some_and(|body| body.is_dynamic() && body.activity != Activity::SetAside) {
            return;
        }
        let index = id.0.index;
        self.forget_contacts(index);
        let body = &mut self.bodies[index];
        body.pose = *pose * body.shape.mass_frame;
        (body.rest_pose, body.velocity, body.angular_velocity) = (body.pose, Vec3::ZERO, Vec3::ZERO);
        body.stir();
        self.broad.set(index, body.shape.bounds_at(&body.pose));
        let mut in_the_way = self.overlapping(&self.bodies[index].shape, pose);
        in_the_way.retain(|&other| other != id);
        self.let_through(id, &in_the_way);
    }

    /// Holds a dynamic body still where it is, or frees a static one.
    pub fn set_fixed(&mut self, id: BodyId, is_fixed: bool) {
        let can_change = |activity| activity != Activity::SetAside && (activity == Activity::Static) != is_fixed;
        if !self.bodies.get(id.0).is_some_and(|body| can_change(body.activity)) {
            return;
        }
        let index = id.0.index;
        self.forget_contacts(index);
        let joined = self.joints.iter().filter(|(_, joint)| joint.ends().any(|end| end == index));
        joined.flat_map(|(_, joint)| joint.ends()).collect::<Vec<_>>().into_iter().for_each(|end| self.wake(end));
        let body = &mut self.bodies[index];
        (body.velocity, body.angular_velocity, body.rubble) = (Vec3::ZERO, Vec3::ZERO, None);
        body.stir();
        if is_fixed {
            (body.activity, body.inverse_mass, body.root_inverse_moments) = (Activity::Static, 0.0, Vec3::ONE);
            self.awake.retain(|&awake| awake != index);
        } else {
            (body.activity, body.inverse_mass) = (Activity::Awake, 1.0);
            body.weigh();
            self.awake.push(index);
            self.needs_sorting = true;
        }
    }

    fn forget_contacts(&mut self, index: u32) {
        self.wake_around(index);
        self.pairs.extract(|pair| pair.ends().contains(&index));
        self.broad.forget_pairs(index);
    }
}
