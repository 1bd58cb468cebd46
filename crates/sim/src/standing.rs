//! How things stand beyond what is drawn: what it takes to write the present state as a scene.

use glam::Vec3;
use kerf_fluid::Picture;
use kerf_rigid::{BodyId, JointState};

use crate::state::State;

/// The rest of the state, beside its [`Frame`](crate::Frame).
pub struct Standing {
    /// Those between the frame's bodies, with the hands' among them.
    pub joints: Vec<JointState>,
    /// In the order of the frame's cloths.
    pub cloths: Vec<ClothAtRest>,
    /// With its flow.
    pub fluid: Option<Picture>,
    /// The body that each of the frame's probes moves with.
    pub probe_mounts: Vec<Option<BodyId>>,
    /// How many of the scene's events are over.
    pub events_done: usize,
}

/// What a cloth returns to, and what holds it.
pub struct ClothAtRest {
    /// Of each vertex, where the scene placed the cloth.
    pub positions: Vec<Vec3>,
    /// In the order of the scene's attachments.
    pub ties: Vec<ClothTie>,
}

/// One vertex of a cloth, kept within a distance of a point.
pub struct ClothTie {
    /// An index into the cloth's positions.
    pub vertex: u32,
    /// What the point moves with. `None` is the world.
    pub body: Option<BodyId>,
    /// In world space.
    pub point: Vec3,
    /// Of the cord, in metres. Zero if the vertex is fixed to the point.
    pub length: f32,
}

impl State {
    pub fn standing(&self) -> Standing {
        let cloths = self.cloths.iter().flat_map(|cloths| (0..cloths.count()).map(move |cloth| (cloths, cloth)));
        let cloths = cloths.map(|(cloths, cloth)| {
            let ties = cloths.ties.iter().filter(|(tie, _)| tie.cloth == cloth).filter_map(|&(tie, body)| {
                let point =
                    body.map_or(Some(tie.point), |body| Some(self.rigid.body(body)?.pose.transform_point(tie.point)))?;
                Some(ClothTie { vertex: tie.vertex, body, point, length: tie.length })
            });
            ClothAtRest { positions: cloths.world.rest_positions(cloth).collect(), ties: ties.collect() }
        });
        Standing {
            joints: self.rigid.joints().filter(|joint| self.info(joint.body).is_some()).collect(),
            cloths: cloths.collect(),
            fluid: self.fluid.as_ref().map(|fluid| fluid.world.picture(true)),
            probe_mounts: self.fluid.as_ref().map(|fluid| fluid.probe_mounts()).unwrap_or_default(),
            events_done: self.events_done,
        }
    }
}
