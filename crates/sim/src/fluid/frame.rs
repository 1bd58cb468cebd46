//! What a frame says of the fluid, and what can be done to it.

use std::sync::Arc;

use glam::Vec3;
use kerf_fluid::{Picture, Tally};
use kerf_geometry::Pose;
use kerf_rigid::BodyId;
use kerf_scene::Scene;
use rayon::prelude::*;

use super::Fluid;
use crate::phases::Options;

/// The fluid after a step.
#[derive(Clone, Debug)]
pub struct FluidFrame {
    /// Its cells. It is blank if [`Simulation::publish_picture`](crate::Simulation) is off, and lists the flow only if
    /// `publish_flow` is on.
    pub picture: Arc<Picture>,
    /// In sRGB.
    pub color: [f32; 3],
    /// Its accounts.
    pub tally: Tally,
}

/// A probe after a step.
#[derive(Clone, Debug)]
pub struct ProbeFrame {
    /// As the scene spells it.
    pub name: Arc<str>,
    /// Of the middle of its box.
    pub pose: Pose,
    /// Of its box, in metres.
    pub size: Vec3,
    /// The volume of water in it, or the integral of the smoke's density, in m³.
    pub value: f64,
}

/// What a hand does to the fluid within a ball, for one step. It does nothing in a scene with no fluid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FluidAction {
    /// The middle of the ball. It acts only on what can be seen from there.
    pub center: Vec3,
    /// In metres. It is never taken to be less than a cell.
    pub radius: f32,
    /// What the fluid in the ball is given, in m/s.
    pub velocity: Vec3,
    /// Whether the ball is filled with water or smoke too. If not, it only stirs.
    pub adds: bool,
}

/// A box that measures the fluid.
#[derive(Clone)]
pub struct Probe {
    name: Arc<str>,
    size: Vec3,
    /// Of its middle, when it was last placed.
    pose: Pose,
    /// The body that it moves with, and its pose in that body's frame.
    mount: Option<(BodyId, Pose)>,
}

impl Probe {
    pub fn new(probe: &kerf_scene::Probe, scene: &Scene, ids: &[BodyId]) -> Self {
        let pose = Pose::from_position(probe.bounds.center());
        let mount = probe.follow.map(|body| (ids[body], scene.bodies[body].pose.inverse() * pose));
        Self { name: probe.name.as_str().into(), size: probe.bounds.size(), pose, mount }
    }
}

impl Fluid {
    pub fn frame(&self, options: &Options) -> FluidFrame {
        let picture =
            if options.publish_picture { self.world.picture(options.publish_flow) } else { Picture::default() };
        FluidFrame { picture: Arc::new(picture), color: self.color, tally: self.world.tally() }
    }

    pub fn probe_frames(&self) -> Vec<ProbeFrame> {
        let frame = |Probe { name, size, pose, .. }: &Probe| ProbeFrame {
            name: name.clone(),
            pose: *pose,
            size: *size,
            value: self.world.measure(pose, *size),
        };
        self.probes.par_iter().map(frame).collect()
    }

    /// The body that each probe moves with.
    pub fn probe_mounts(&self) -> Vec<Option<BodyId>> {
        self.probes.iter().map(|probe| Some(probe.mount?.0)).collect()
    }

    /// A probe whose body has gone stays where it was.
    pub fn move_probes(&mut self, rigid: &kerf_rigid::World) {
        for probe in &mut self.probes {
            probe.pose =
                probe.mount.and_then(|(body, offset)| Some(rigid.body(body)?.pose * offset)).unwrap_or(probe.pose);
        }
    }

    /// Moves the probes of a body that has come apart to one of its pieces, whose origin is here in the body's frame.
    pub fn hand_down_probes(&mut self, parent: BodyId, (heir, origin): (BodyId, Vec3)) {
        for (body, offset) in
            self.probes.iter_mut().flat_map(|probe| &mut probe.mount).filter(|(body, _)| *body == parent)
        {
            (*body, offset.position) = (heir, offset.position - origin);
        }
    }
}
