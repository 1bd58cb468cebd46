//! What a step publishes: plain data, complete enough to draw and report without the solver.

use std::sync::Arc;

use glam::Vec3;
use kerf_cut::OpenCut;
use kerf_geometry::{Aabb, Pose, Solid};
use kerf_rigid::{BodyId, ContactPoint, Counts, JointKind, JointState};
pub use kerf_scene::Piece as Lineage;
use kerf_scene::{Body, Material, Motion, Tool};

use crate::cloth::{ClothFrame, Cloths, Detection, HeldCloth};
use crate::crowd::CrowdFrame;
use crate::debris::{Debris, FractureRecord};
use crate::fluid::{FluidFrame, ProbeFrame};
use crate::phases::Options;
use crate::sawdust::Spray;
use crate::sawing::SawTally;
use crate::state::State;
use crate::tools::HandFrame;

/// The world after a step.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Steps taken so far.
    pub step: u64,
    /// Simulated seconds so far.
    pub time: f64,
    /// Every body, in ascending order of id.
    pub bodies: Arc<Vec<BodyFrame>>,
    /// Every cloth, in the order of the scene.
    pub cloths: Vec<ClothFrame>,
    /// The cloth that the mouse and the hands hold.
    pub held_cloths: Vec<HeldCloth>,
    /// Both ends of each cord that ties cloth.
    pub cords: Vec<[Vec3; 2]>,
    /// How the collisions of cloth were found. `None` in a scene with no cloth.
    pub detection: Option<Detection>,
    /// `None` in a scene with no fluid.
    pub fluid: Option<FluidFrame>,
    /// Every probe, in the order of the scene.
    pub probes: Vec<ProbeFrame>,
    /// `None` in a scene with no crowd.
    pub crowd: Option<CrowdFrame>,
    /// The scene's joints.
    pub joints: Vec<JointFrame>,
    /// The contact points of awake bodies. Empty unless [`Simulation::publish_contacts`](crate::Simulation) is on.
    pub contacts: Vec<ContactPoint>,
    /// The body in the hand, if any.
    pub held: Option<Held>,
    /// The tracked hands, by [`Side`](crate::Side).
    pub hands: [HandFrame; 2],
    /// How much the rigid engine is working on.
    pub counts: Counts,
    /// What has broken.
    pub debris: Debris,
    /// What the saws have done.
    pub sawing: SawTally,
    /// The slots that blades are in, in ascending order of body.
    pub cuts: Vec<(BodyId, Arc<OpenCut>)>,
    /// What the saws have thrown out in the last [`Spray::LIFE`], oldest first.
    pub sprays: Vec<Arc<Spray>>,
    /// The latest fractures, oldest first.
    pub fractures: Arc<Vec<FractureRecord>>,
    /// Every warning so far, the scene's first.
    pub warnings: Arc<Vec<String>>,
}

/// What does not change about a body from step to step.
#[derive(Clone, Debug)]
pub struct BodyInfo {
    /// Unique, and safe as a file name.
    pub name: String,
    /// The `[[body]]` that it was copied or broken from.
    pub source: Arc<str>,
    /// How it moves.
    pub motion: Motion,
    /// Its shape. Copies share one allocation, which is what lets the view instance them.
    pub solid: Arc<Solid>,
    /// The shape that it, or what it is a piece of, had before it was first cut or broken.
    pub uncut: Arc<Solid>,
    /// What it is made of.
    pub material: Arc<Material>,
    /// Density times volume, in kg, also for a body that cannot move.
    pub mass: f32,
    /// Regions of the world that hold still whatever piece of it reaches into one.
    pub anchors: Arc<[Aabb]>,
    /// Whether one of them holds it.
    pub anchored: bool,
    /// Whether that is a clamp or a vice, which a hand can take it out of.
    pub clamped: bool,
    /// Set if it is a tool.
    pub tool: Option<Tool>,
    /// The direction of its fibres, in its own frame, if it was given one or is a splinter.
    pub grain: Option<Vec3>,
    /// Where it, or what it is a piece of, is in [`Scene::bodies`](kerf_scene::Scene).
    pub index_in_scene: Option<usize>,
    /// What it is a piece of.
    pub lineage: Option<Lineage>,
}

impl BodyInfo {
    /// A body that is in one piece and has no anchor.
    pub(crate) fn new(
        name: String,
        source: Arc<str>,
        motion: Motion,
        solid: Arc<Solid>,
        material: Arc<Material>,
    ) -> Self {
        let (mass, anchors, uncut) = (solid.mass_at(material.density), Arc::default(), solid.clone());
        let (anchored, clamped, tool, grain, index_in_scene, lineage) = Default::default();
        Self {
            name,
            source,
            motion,
            solid,
            uncut,
            material,
            mass,
            anchors,
            anchored,
            clamped,
            tool,
            grain,
            index_in_scene,
            lineage,
        }
    }

    /// The body that is at this index of a scene's.
    pub(crate) fn of(body: &Body, index: usize) -> Self {
        Self {
            anchors: body.anchors.clone(),
            anchored: body.is_anchored(),
            grain: body.grain,
            tool: body.tool,
            index_in_scene: Some(index),
            lineage: body
                .piece
                .as_deref()
                .map(|piece| Lineage { whole_volume: piece.whole_volume.max(body.solid.mass.volume), ..piece.clone() }),
            ..Self::new(body.name.clone(), body.source.clone(), body.motion, body.solid.clone(), body.material.clone())
        }
    }

    /// Whether a tool or an event can break it: it is a dynamic solid, and no tool.
    pub fn can_break(&self) -> bool {
        self.can_be_cut() && !self.solid.parts.is_empty()
    }

    /// Whether a blade can cut it.
    pub fn can_be_cut(&self) -> bool {
        self.motion == Motion::Dynamic && self.tool.is_none()
    }

    /// Whether forces move it.
    pub fn is_free(&self) -> bool {
        self.motion == Motion::Dynamic && !self.anchored
    }

    /// Whether it broke off another body.
    pub fn is_shard(&self) -> bool {
        self.lineage.as_ref().is_some_and(|lineage| lineage.is_shard)
    }

    /// Whether it counts towards [`Debris::limit`].
    pub fn is_loose_shard(&self) -> bool {
        self.is_shard() && !self.anchored
    }

    pub(crate) fn whole_volume(&self) -> f32 {
        self.lineage.as_ref().map_or(self.solid.mass.volume, |lineage| lineage.whole_volume)
    }
}

/// One body after a step.
#[derive(Clone, Debug)]
pub struct BodyFrame {
    /// Its handle, for commands.
    pub id: BodyId,
    /// Its name, shape and material.
    pub info: Arc<BodyInfo>,
    /// Where the shape's origin is.
    pub pose: Pose,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s about the world's axes.
    pub angular_velocity: Vec3,
    /// Its box in the broad phase, with room for its motion.
    pub bounds: Aabb,
    /// Whether it is a dynamic body at rest or anchored, which costs no time.
    pub asleep: bool,
    /// Whether it went non-finite. It then stays at its last good pose and touches nothing.
    pub set_aside: bool,
}

/// One joint after a step.
#[derive(Clone, Copy, Debug)]
pub struct JointFrame {
    /// Where it is fixed on each side, in world space.
    pub anchors: [Vec3; 2],
    /// The direction of a hinge or slider, in world space.
    pub axis: Option<Vec3>,
    /// The length of a rope.
    pub rope_length: Option<f32>,
}

/// A body that the hand holds.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    /// The body.
    pub body: BodyId,
    /// The held point, in world space.
    pub point: Vec3,
    /// Where the hand pulls it to.
    pub target: Vec3,
}

impl Frame {
    pub(crate) fn of(
        state: &State,
        bodies: Arc<Vec<BodyFrame>>,
        fractures: Arc<Vec<FractureRecord>>,
        options: &Options,
    ) -> Self {
        let (rigid, cloths) = (&state.rigid, state.cloths.as_deref());
        let held = state.grip.and_then(|grip| {
            let JointState { body, points: [point, target], .. } = rigid.joint(grip)?;
            Some(Held { body, point, target })
        });
        let joints: Vec<JointFrame> =
            rigid.joints().filter(|joint| state.info(joint.body).is_some()).filter_map(JointFrame::of).collect();
        Self {
            step: state.step,
            time: state.time_at(state.step),
            bodies,
            cloths: cloths.map(Cloths::frames).unwrap_or_default(),
            held_cloths: cloths.map(Cloths::held).unwrap_or_default(),
            cords: cloths.map(|cloths| cloths.cords(rigid)).unwrap_or_default(),
            detection: cloths.map(|cloths| cloths.detection(options.publish_nodes)),
            fluid: state.fluid.as_ref().map(|fluid| fluid.frame(options)),
            probes: state.fluid.as_ref().map(|fluid| fluid.probe_frames()).unwrap_or_default(),
            crowd: state.crowds.as_ref().map(|crowds| crowds.frame()),
            contacts: if options.publish_contacts { rigid.contact_points().collect() } else { Vec::new() },
            held,
            hands: state.hand_frames(),
            counts: Counts { joints: joints.len(), ..rigid.counts() },
            joints,
            debris: state.debris,
            sawing: state.sawing.tally,
            cuts: state.sawing.open_cuts(),
            sprays: state.sawing.sprays.clone(),
            fractures,
            warnings: state.warnings.clone(),
        }
    }
}

impl JointFrame {
    fn of(JointState { kind, points, axis, .. }: JointState) -> Option<Self> {
        let (axis, rope_length) = match kind {
            JointKind::Hinge { .. } | JointKind::Slider { .. } => (Some(axis), None),
            JointKind::Rope { length } => (None, Some(length)),
            JointKind::Ball { .. } | JointKind::Weld => (None, None),
            JointKind::Grip | JointKind::Hold { .. } | JointKind::Guide(_) => return None,
        };
        Some(Self { anchors: points, axis, rope_length })
    }
}
