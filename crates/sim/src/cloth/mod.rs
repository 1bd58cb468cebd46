//! The scene's cloth: what it is tied to, the bodies that it meets, and the blades that cut it.

mod frame;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use kerf_cloth::{ClothDefinition, Fabric, Obstacle, Stroke, Surroundings, Tie, Weather};
use kerf_fastcd::{Culling, Method};
use kerf_geometry::Aabb;
use kerf_lanes::Simd;
use kerf_rigid::BodyId;
use kerf_scene::{Cloth, Scene};

use crate::pieces::nearest_solid;
use crate::state::State;
use crate::tools::Side;
pub use frame::{ClothFrame, ClothHit, ClothInfo, Detection, HeldCloth, NodeFrame};

/// Something that can take hold of cloth. Each has its own hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// The mouse.
    Pointer,
    /// A tracked hand.
    Hand(Side),
}

impl Holder {
    const ALL: [Self; 3] = [Self::Pointer, Self::Hand(Side::Left), Self::Hand(Side::Right)];

    fn number(self) -> usize {
        match self {
            Self::Pointer => 0,
            Self::Hand(side) => 1 + side as usize,
        }
    }
}

/// What can be done to cloth. One that names a cloth or a vertex that is not there does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClothAction {
    /// Takes a vertex and its neighbours, and lets go of any others.
    Grab {
        /// What takes them.
        holder: Holder,
        /// An index into [`Frame::cloths`](crate::Frame).
        cloth: usize,
        /// An index into its positions. Tears and cuts renumber nothing, so a late command takes the same spot.
        vertex: u32,
    },
    /// Pulls the vertex towards a place in the world.
    Drag {
        /// What has it.
        holder: Holder,
        /// Where that is now.
        target: Vec3,
    },
    /// Lets go.
    Release(Holder),
    /// Changes how collisions are found.
    Detect {
        /// How the hierarchy is kept up, or what takes its place.
        method: Method,
        /// Which patches are not searched for collisions with themselves.
        culling: Culling,
        /// Whether to search the culled patches too, only to count what culling misses.
        count_misses: bool,
    },
}

/// A scene's cloths, if it has any.
#[derive(Clone)]
pub struct Cloths {
    pub world: kerf_cloth::World,
    infos: Arc<[Arc<ClothInfo>]>,
    /// Each with the body that it is on. Their `obstacle` is filled in for each step.
    pub ties: Vec<(Tie, Option<BodyId>)>,
    wind: Vec3,
}

impl Cloths {
    /// `ids` are those of the scene's bodies.
    pub fn new(scene: &Scene, ids: &[BodyId]) -> Option<Box<Self>> {
        let definitions: Vec<ClothDefinition> = scene.cloths.iter().map(definition_of).collect();
        let posed = definitions.iter().zip(scene.cloths.iter().map(|cloth| cloth.posed.as_deref()));
        let world = (!definitions.is_empty()).then(|| kerf_cloth::World::posed(posed))?;
        let ties = scene.cloths.iter().enumerate().flat_map(|(cloth, written)| {
            written.attachments.iter().map(move |&kerf_scene::Attachment { vertex, body, point, length }| {
                let point = body.map_or(point, |body| scene.bodies[body].pose.inverse_transform_point(point));
                (Tie { cloth, vertex, obstacle: None, point, length }, body.map(|body| ids[body]))
            })
        });
        let info = |(index, cloth): (usize, &Cloth)| {
            Arc::new(ClothInfo { name: cloth.name.clone(), color: cloth.color, thickness: world.thickness(index) })
        };
        let infos = scene.cloths.iter().enumerate().map(info).collect();
        Some(Box::new(Self { infos, ties: ties.collect(), wind: scene.world.wind, world }))
    }

    pub fn count(&self) -> usize {
        self.infos.len()
    }

    pub fn let_go(&mut self) {
        Holder::ALL.into_iter().for_each(|holder| self.world.release(holder.number()));
    }

    pub fn act(&mut self, action: ClothAction) {
        match action {
            ClothAction::Grab { holder, cloth, vertex } => self.world.grab(holder.number(), cloth, vertex),
            ClothAction::Drag { holder, target } => self.world.drag(holder.number(), target),
            ClothAction::Release(holder) => self.world.release(holder.number()),
            ClothAction::Detect { method, culling, count_misses } => {
                let settings = self.world.detector_settings();
                (settings.method, settings.culling, settings.count_misses) = (method, culling, count_misses);
            }
        }
    }
}

fn definition_of(cloth: &Cloth) -> ClothDefinition {
    let Cloth { mass_per_area, stretch_stiffness, shear_stiffness, bend_stiffness, damping, .. } = *cloth;
    let Cloth { friction, drag, flutter, thickness, tear_strain, weave, velocity, .. } = *cloth;
    let fabric = Fabric {
        mass_per_area,
        stretch_stiffness,
        shear_stiffness,
        bend_stiffness,
        damping,
        friction,
        drag,
        flutter,
        thickness,
        tear_strain,
    };
    ClothDefinition {
        mesh: cloth.mesh.clone(),
        uvs: cloth.uvs.clone(),
        weave,
        fabric,
        velocity,
        pins: cloth.pins.clone(),
    }
}

impl State {
    /// After the solve, so that each body's move is known. Returns the time that went to collisions.
    pub fn move_cloth(&mut self, simd: Simd) -> Duration {
        let Some(mut cloths) = self.cloths.take() else { return Duration::ZERO };
        cloths.ties.retain(|(_, body)| body.is_none_or(|body| self.rigid.has_body(body)));
        let found = self.bodies_near_cloth(&cloths).into_iter().filter_map(|body| Some((body, self.obstacle(body)?)));
        let (bodies, obstacles): (Vec<BodyId>, Vec<Obstacle>) = found.unzip();
        let tie = |&(tie, body): &(Tie, Option<BodyId>)| match body {
            Some(body) => Some(Tie { obstacle: Some(bodies.binary_search(&body).ok()?), ..tie }),
            None => Some(tie),
        };
        let ties: Vec<Tie> = cloths.ties.iter().filter_map(tie).collect();
        let (dt, weather) = (self.substep_dt(), Weather { gravity: self.gravity, wind: cloths.wind });
        let loads = self.fluid.as_ref().map_or(&[][..], |fluid| &fluid.cloth_loads);
        let outcome = cloths.world.step(&Surroundings { dt, weather, obstacles: &obstacles, ties: &ties, loads, simd });
        for (body, push) in bodies.into_iter().zip(outcome.pushes).filter_map(|(body, push)| Some((body, push?))) {
            self.rigid.push_body(body, &push.pose, [push.velocity, push.angular_velocity], push.is_gentle);
        }
        if cloths.world.counts().was_stopped {
            self.warn("the cloth went non-finite or out of range, and was stopped where it was".to_owned());
        }
        self.cloths = Some(cloths);
        outcome.collision_time
    }

    /// In ascending order.
    fn bodies_near_cloth(&self, cloths: &Cloths) -> Vec<BodyId> {
        let dt = self.substep_dt();
        let around = |reach: Aabb| {
            // A body that strikes the cloth may carry it as far as it goes itself.
            let speed = |body: BodyId| self.rigid.body(body).map_or(0.0, |body| body.velocity.length());
            let fastest = self.rigid.bodies_near(reach).map(speed).fold(0.0, f32::max);
            self.rigid.bodies_near(reach.expanded((2.0 * fastest + self.gravity.length() * dt) * dt + CLOTH_REACH))
        };
        let mut bodies: Vec<BodyId> = cloths.world.reaches(dt).into_iter().flat_map(around).collect();
        let blades = self.keen_blades();
        bodies.retain(|body| blades.iter().all(|(blade, _)| blade != body));
        bodies.extend(cloths.ties.iter().filter_map(|&(_, body)| body));
        bodies.sort_unstable();
        bodies.dedup();
        bodies
    }

    fn obstacle(&self, body: BodyId) -> Option<Obstacle> {
        let (info, state, poses) = (self.info(body)?, self.rigid.body(body)?, self.rigid.last_move(body)?);
        let (inverse_mass, inverse_inertia) = self.rigid.inverse_inertia(body);
        Some(Obstacle {
            key: body.index() as u32,
            solid: info.solid.clone(),
            poses,
            center: state.pose.inverse_transform_point(state.center_of_mass),
            velocity: state.velocity,
            angular_velocity: state.angular_velocity,
            inverse_mass,
            inverse_inertia,
            friction: info.material.friction,
            is_asleep: state.asleep,
        })
    }

    /// By these strokes, and by the blades in the hands.
    pub fn cut_cloth(&mut self, strokes: impl Iterator<Item = Stroke>) {
        let Some(mut cloths) = self.cloths.take() else { return };
        let held = self.keen_blades().into_iter().filter_map(|(body, edge)| {
            let edges = self.rigid.last_move(body)?.map(|pose| edge.map(|end| pose.transform_point(end)));
            Some(Stroke { edges, fractions: [0.0, 1.0] })
        });
        strokes.chain(held).for_each(|stroke| cloths.world.cut(&stroke));
        self.cloths = Some(cloths);
    }

    /// Carries each tie over to the nearest of a body's pieces, each of which comes with its origin in the body's frame.
    pub fn hand_down_ties(&mut self, parent: BodyId, pieces: &[(BodyId, Vec3)]) {
        let (Some(cloths), infos) = (&mut self.cloths, &self.infos) else { return };
        let solids: Vec<_> =
            pieces.iter().filter_map(|&(id, origin)| Some((id, infos[id.index()].as_ref()?, origin))).collect();
        for (tie, body) in cloths.ties.iter_mut().filter(|(_, body)| *body == Some(parent)) {
            let placed = solids.iter().map(|(_, info, origin)| (&*info.solid, tie.point - *origin));
            if let Some((heir, _)) = nearest_solid(placed) {
                (*body, tie.point) = (Some(solids[heir].0), tie.point - solids[heir].2);
            }
        }
    }
}

/// In metres: how far a hand or a sudden pull can take cloth in one step, beyond where its speed would.
const CLOTH_REACH: f32 = 0.2;
