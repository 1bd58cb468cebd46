//! What a fluid needs in order to carry bodies, and steps of changing length.

use glam::Vec3;
use kerf_geometry::Pose;

use crate::body::BodyId;
use crate::world::World;

/// What a fluid does to a dynamic body in one step. Each pair is linear and angular, about the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Bath {
    /// What is added to its velocities first.
    pub kick: [Vec3; 2],
    /// Its acceleration, in the place of gravity.
    pub fall: [Vec3; 2],
    /// What its mass and inertia are multiplied by.
    pub ballast: f32,
}

impl World {
    /// Replaces those of the step before. A bath neither wakes a body nor keeps it awake.
    pub fn set_baths(&mut self, baths: impl Iterator<Item = (BodyId, Bath)>) {
        for (id, _) in std::mem::take(&mut self.falls) {
            if let Some(body) = self.bodies.get_mut(id.0) {
                body.ballast = 1.0;
                body.weigh();
            }
        }
        for (id, Bath { kick, fall, ballast }) in baths {
            if let Some(body) = self.bodies.get_mut(id.0).filter(|body| body.is_simulated()) {
                (body.velocity, body.angular_velocity) = (body.velocity + kick[0], body.angular_velocity + kick[1]);
                body.ballast = ballast;
                body.weigh();
                self.falls.push((id, fall));
            }
        }
    }

    /// Wakes a body and those that sleep with it.
    pub fn wake_body(&mut self, id: BodyId) {
        if self.has_body(id) {
            self.wake(id.0.index);
        }
    }

    /// Where the awake bodies are, to hand to [`Self::join_moves`] after several steps.
    pub fn departures(&self) -> Departures {
        Departures(
            self.awake.iter().map(|&index| (BodyId(self.bodies.handle(index)), self.bodies[index].pose)).collect(),
        )
    }

    /// Has [`Self::last_move`] give the whole of those steps.
    pub fn join_moves(&mut self, Departures(departures): &Departures) {
        for &(id, pose) in departures {
            self.bodies.get_mut(id.0).into_iter().for_each(|body| body.previous_pose = pose);
        }
    }

    /// The solver starts from the impulses of the step before, and these go with its length.
    pub(crate) fn rescale_impulses(&mut self, dt: f32) {
        let before = std::mem::replace(&mut self.last_dt, dt);
        if before == dt || before == 0.0 {
            return;
        }
        let ratio = dt / before;
        for manifold in
            self.pairs.runs_mut().iter_mut().flat_map(|run| run.manifolds_mut()).flat_map(|(_, manifolds)| manifolds)
        {
            manifold.slots.iter_mut().for_each(|point| point.impulse *= ratio);
            (manifold.friction_impulse, manifold.rolling_impulse) =
                (manifold.friction_impulse * ratio, manifold.rolling_impulse * ratio);
            (manifold.twist_impulse, manifold.load) = (manifold.twist_impulse * ratio, manifold.load * ratio);
        }
        let joints: Vec<u32> = self.joints.iter().map(|(handle, _)| handle.index).collect();
        for index in joints {
            let joint = &mut self.joints[index];
            (joint.impulses, joint.pull) = (joint.impulses.map(|impulse| impulse * ratio), joint.pull * ratio);
        }
    }
}

/// Where some bodies were.
#[derive(Clone, Debug, Default)]
pub struct Departures(Vec<(BodyId, Pose)>);
