//! Everything that affects a later step. It is all `Clone`, and a clone is a snapshot.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_ecs::resource::Resource;
use glam::Vec3;
use kerf_geometry::{Pose, Random, Solid};
use kerf_rigid::{BodyDefinition, BodyId, JointDefinition, JointId, JointKind, Mobility, Settings, Shape};
use kerf_scene::{Event, MAX_BODIES, Material, Motion, Names, Path, Scene};

use crate::breaking::{Order, strength_of};
use crate::cloth::Cloths;
use crate::command::{Command, Spawn};
use crate::crowd::Crowds;
use crate::debris::Debris;
use crate::fluid::Fluid;
use crate::frame::BodyInfo;
use crate::sawing::Sawing;
use crate::tools::Tools;

/// A warning is not repeated while it is among this many of the latest.
const RECENT_WARNINGS: usize = 16;

#[derive(Resource, Clone)]
pub struct State {
    /// Steps taken.
    pub step: u64,
    pub step_hz: f64,
    pub gravity: Vec3,
    pub rigid: kerf_rigid::World,
    /// By [`BodyId::index`].
    pub infos: Vec<Option<Arc<BodyInfo>>>,
    /// Goes up whenever one of those comes, goes or is replaced.
    pub roster: u64,
    pub grip: Option<JointId>,
    /// What the next step applies.
    pub commands: Vec<Command>,
    pub warnings: Arc<Vec<String>>,
    pub events: Arc<[Event]>,
    pub events_done: usize,
    /// What this step's commands have left for its `Fracture` phase.
    pub orders: Vec<Order>,
    pub random: Random,
    pub debris: Debris,
    pub sawing: Sawing,
    pub tools: Tools,
    pub cloths: Option<Box<Cloths>>,
    pub fluid: Option<Box<Fluid>>,
    pub crowds: Option<Box<Crowds>>,
    /// That the fluid divides this step into.
    pub substeps: usize,
    paths: Vec<(BodyId, Arc<Path>)>,
    /// Shared until a body is spawned, since a large scene has many.
    pub names: Arc<Names>,
    /// The shape that was spawned last, which the next spawn probably has too.
    last_spawned: Option<(Arc<Solid>, Arc<Shape>)>,
}

impl State {
    pub fn new(scene: &Scene) -> Self {
        let world = &scene.world;
        let mut state = Self {
            step: 0,
            step_hz: world.step_hz,
            gravity: world.gravity,
            rigid: kerf_rigid::World::new(Settings {
                gravity: world.gravity,
                substeps: world.substeps,
                sleep: world.sleep,
            }),
            infos: Vec::new(),
            roster: 0,
            grip: None,
            commands: Vec::new(),
            warnings: Arc::new(scene.warnings.clone()),
            events: scene.events.as_slice().into(),
            events_done: 0,
            orders: Vec::new(),
            random: Random::new(world.seed),
            debris: Debris { limit: world.max_debris, ..Debris::default() },
            sawing: Sawing::new(&scene.saws),
            tools: Tools::new(scene),
            cloths: None,
            fluid: None,
            crowds: None,
            substeps: 1,
            paths: Vec::new(),
            names: Arc::default(),
            last_spawned: None,
        };
        let mut shapes = HashMap::new();
        let mut ids = Vec::with_capacity(scene.bodies.len());
        for (index, body) in scene.bodies.iter().enumerate() {
            let shape = shapes.entry(Arc::as_ptr(&body.solid)).or_insert_with(|| Arc::new(Shape::new(&body.solid)));
            Arc::make_mut(&mut state.names).reserve(&body.name);
            let info = BodyInfo::of(body, index);
            let id = state.add_body(info, shape.clone(), body.pose, [body.velocity, body.angular_velocity]);
            state.paths.extend(body.path.clone().map(|path| (id, path)));
            ids.push(id);
        }
        for joint in &scene.joints {
            state.rigid.add_joint(&joint_definition(joint, &ids));
        }
        state.cloths = Cloths::new(scene, &ids);
        scene.cloths.iter().for_each(|cloth| Arc::make_mut(&mut state.names).reserve(&cloth.name));
        state.set_up_vices();
        state.fluid = state.new_fluid(scene, &ids);
        state.crowds = Crowds::new(scene, &ids);
        state.name_lost_bodies();
        state
    }

    /// In seconds.
    pub fn dt(&self) -> f64 {
        1.0 / self.step_hz
    }

    /// What the solids and the fluid advance by at a time, in seconds.
    pub fn substep_dt(&self) -> f32 {
        (self.dt() / self.substeps as f64) as f32
    }

    pub fn time_at(&self, step: u64) -> f64 {
        step as f64 / self.step_hz
    }

    /// `None` if the body is gone.
    pub fn info(&self, id: BodyId) -> Option<&Arc<BodyInfo>> {
        self.infos.get(id.index())?.as_ref().filter(|_| self.rigid.has_body(id))
    }

    pub fn add_at_rest(&mut self, info: BodyInfo, pose: Pose) -> BodyId {
        let shape = Arc::new(Shape::new(&info.solid));
        self.add_body(info, shape, pose, [Vec3::ZERO; 2])
    }

    fn add_body(&mut self, info: BodyInfo, shape: Arc<Shape>, pose: Pose, velocities: [Vec3; 2]) -> BodyId {
        let id = self.rigid.add_body(definition_of(&info, shape, pose, velocities));
        self.set_info(id, info);
        id
    }

    pub fn set_info(&mut self, id: BodyId, info: BodyInfo) {
        self.make_room_for(id);
        self.infos[id.index()] = Some(Arc::new(info));
        self.roster += 1;
    }

    /// A body with no info, such as a ragdoll's limb, only collides. Frames and tools do not know of it.
    pub fn make_room_for(&mut self, id: BodyId) {
        if self.infos.len() <= id.index() {
            self.infos.resize(id.index() + 1, None);
        }
    }

    pub fn remove(&mut self, body: BodyId) {
        if self.rigid.body(body).is_some() {
            self.rigid.remove_body(body);
            self.forget_info(body);
        }
    }

    pub fn forget_info(&mut self, body: BodyId) {
        self.infos[body.index()] = None;
        self.roster += 1;
    }

    pub fn claim_name(&mut self, wanted: &str) -> String {
        Arc::make_mut(&mut self.names).claim(wanted)
    }

    pub fn apply(&mut self, command: Command) {
        match command {
            Command::Grab { body, local_point } => self.grab(body, local_point),
            Command::Drag { target } => self.grip.into_iter().for_each(|grip| self.rigid.move_joint(grip, target)),
            Command::Release => self.release().into_iter().for_each(|body| self.offer_to_vices(body)),
            Command::Spawn(spawn) => self.spawn(spawn),
            Command::Remove { body } => self.remove(body),
            Command::Strike(strike) => self.orders.push(Order::Strike(strike)),
            Command::Slice(sweep) => self.sawing.slices.push(sweep),
            Command::Explode(explosion) => self.orders.push(Order::Explosion(explosion)),
            Command::Impulse { body, impulse, point } => self.rigid.apply_impulse(body, impulse, point),
            Command::Hand(side, action) => self.act(side, action),
            Command::Clamp { body, local_point } => self.clamp(body, local_point),
            Command::Unclamp { body } => self.unclamp(body),
            Command::ClearOffcuts => self.clear_offcuts(),
            Command::FreshStock => self.bring_fresh_stock(),
            Command::Cloth(action) => self.cloths.iter_mut().for_each(|cloths| cloths.act(action)),
            Command::Fluid(action) => self.fluid.iter_mut().for_each(|fluid| fluid.act(action)),
            Command::Crowd(action) => self.direct_people(action),
            Command::Abandon => {
                self.release();
                self.cloths.iter_mut().for_each(|cloths| cloths.let_go());
                self.abandon_hands();
            }
        }
        self.name_lost_bodies();
    }

    fn grab(&mut self, body: BodyId, local_point: Vec3) {
        let is_dynamic = || self.infos[body.index()].as_ref().is_some_and(|info| info.is_free());
        let Some(state) = self.rigid.body(body).filter(|_| is_dynamic() && local_point.is_finite()) else { return };
        self.release();
        let points = [state.pose.transform_point(local_point); 2];
        let definition =
            JointDefinition { body, base: None, kind: JointKind::Grip, points, axis: Vec3::X, collide: true };
        self.grip = self.rigid.add_joint(&definition);
    }

    /// Returns what was held.
    pub fn release(&mut self) -> Option<BodyId> {
        let grip = self.grip.take()?;
        let body = self.rigid.joint(grip)?.body;
        self.rigid.remove_joint(grip);
        Some(body)
    }

    fn spawn(&mut self, Spawn { name, solid, material, pose, velocity }: Spawn) {
        if solid.parts.is_empty() && solid.shell.is_none() {
            return self.warn(format!("`{name}` was not added: a dynamic body needs convex parts"));
        }
        if self.rigid.body_count() >= MAX_BODIES {
            return self.warn(format!("`{name}` was not added: the world is at its limit of {MAX_BODIES} bodies"));
        }
        let known = self.last_spawned.take().filter(|(known, _)| Arc::ptr_eq(known, &solid));
        let shape = known.map_or_else(|| Arc::new(Shape::new(&solid)), |(_, shape)| shape);
        let info = BodyInfo::new(self.claim_name(&name), name.into(), Motion::Dynamic, solid.clone(), material);
        self.add_body(info, shape.clone(), pose, [velocity, Vec3::ZERO]);
        self.last_spawned = Some((solid, shape));
    }

    /// Gives each body that has a path the velocities that take it to where the path is after this step.
    pub fn follow_paths(&mut self) {
        let (now, next, dt) = (self.time_at(self.step), self.time_at(self.step + 1), self.dt() as f32);
        for (body, path) in &self.paths {
            let target = path.pose_at(next);
            // Exactly still where the path is, or rounding would keep whatever lies on it awake.
            if target == path.pose_at(now) {
                self.rigid.set_velocity(*body, Vec3::ZERO, Vec3::ZERO);
            } else {
                self.rigid.steer(*body, &target, dt);
            }
        }
    }

    pub fn name_lost_bodies(&mut self) {
        for body in self.rigid.take_set_aside() {
            let Some(info) = &self.infos[body.index()] else { continue };
            let (name, step) = (&info.name, self.step);
            self.warn(format!("body `{name}` went non-finite or out of range by step {step}, and was set aside"));
        }
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.iter().rev().take(RECENT_WARNINGS).any(|earlier| *earlier == warning) {
            Arc::make_mut(&mut self.warnings).push(warning);
        }
    }
}

pub fn definition_of(info: &BodyInfo, shape: Arc<Shape>, pose: Pose, velocities: [Vec3; 2]) -> BodyDefinition {
    let mobility = match info.motion {
        Motion::Dynamic if !info.anchored => Mobility::Dynamic,
        Motion::Dynamic | Motion::Static => Mobility::Static,
        Motion::Kinematic => Mobility::Kinematic,
    };
    let (Material { density, friction, restitution, .. }, [velocity, angular_velocity]) = (&*info.material, velocities);
    let (density, friction, restitution, strength) = (*density, *friction, *restitution, strength_of(info));
    let (is_rubble, plain) = (
        info.lineage.as_ref().is_some_and(|lineage| lineage.is_broken || lineage.is_shard),
        BodyDefinition::new(shape, mobility, pose),
    );
    BodyDefinition { velocity, angular_velocity, density, friction, restitution, strength, is_rubble, ..plain }
}

fn joint_definition(joint: &kerf_scene::Joint, ids: &[BodyId]) -> JointDefinition {
    use kerf_scene::JointKind as Written;
    let (kind, points, axis) = match joint.kind {
        Written::Ball { point, axis, swing_limit, twist_limits } => {
            (JointKind::Ball { swing_limit, twist_limits }, [point; 2], axis)
        }
        Written::Hinge { point, axis, limits } => (JointKind::Hinge { limits }, [point; 2], axis),
        Written::Slider { point, axis, limits } => (JointKind::Slider { limits }, [point; 2], axis),
        Written::Rope { points, length } => (JointKind::Rope { length }, points, Vec3::X),
        Written::Weld { point } => (JointKind::Weld, [point; 2], Vec3::X),
    };
    let (body, base) = (ids[joint.bodies.0], joint.bodies.1.map(|base| ids[base]));
    JointDefinition { body, base, kind, points, axis, collide: joint.collide }
}
