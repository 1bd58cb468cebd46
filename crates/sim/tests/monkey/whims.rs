//! What the monkey does: anything that a user can, near whatever there is.

use std::sync::Arc;

use glam::{Quat, Vec3};
use kerf_geometry::{Convex, Hull, Pose, Random, Solid};
use kerf_scene::{Explosion, Motion, Scene, ToolKind};
use kerf_sim::{
    BodyFrame, ClothAction, Command, CrowdAction, FluidAction, Frame, HandAction, Holder, Side, Spawn, Strike, Sweep,
};

/// Something that takes several steps.
enum Gesture {
    Drag,
    Tear,
    Saw(Quat),
    Pour { adds: bool },
}

pub struct Monkey {
    random: Random,
    /// With where it is, how far it goes in a step, and the steps that are left.
    gesture: Option<(Gesture, Vec3, Vec3, usize)>,
}

fn hand(action: HandAction) -> Command {
    Command::Hand(Side::Right, action)
}

impl Monkey {
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), gesture: None }
    }

    pub fn commands(&mut self, scene: &Scene, frame: &Frame) -> Vec<Command> {
        let mut commands = self.carry_on(frame);
        if self.random.below(3) == 0 {
            commands.extend(self.whim(scene, frame).into_iter().flatten());
        }
        commands
    }

    fn vector(&mut self, length: f32) -> Vec3 {
        Vec3::from([0; 3].map(|_| self.random.range(-length, length)))
    }

    fn turn(&mut self) -> Quat {
        // Square cuts go along faces and through corners, which is where cutting is hardest.
        let angles = self.vector(3.2).map(|angle| if angle.abs() < 1.6 { 0.0 } else { angle });
        Quat::from_rotation_x(angles.x) * Quat::from_rotation_y(angles.y) * Quat::from_rotation_z(angles.z)
    }

    fn any<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.random.below(items.len().max(1)))
    }

    fn carry_on(&mut self, frame: &Frame) -> Vec<Command> {
        let Some((gesture, at, stride, left)) = &mut self.gesture else { return Vec::new() };
        (*at, *left) = (*at + *stride, *left - 1);
        let (target, holder, is_over) = (*at, Holder::Pointer, *left == 0);
        let commands = match *gesture {
            Gesture::Drag => vec![if is_over { Command::Release } else { Command::Drag { target } }],
            Gesture::Tear if is_over => vec![Command::Cloth(ClothAction::Release(holder))],
            Gesture::Tear => vec![Command::Cloth(ClothAction::Drag { holder, target })],
            Gesture::Saw(_) if is_over => vec![hand(HandAction::PutBack), hand(HandAction::Lose)],
            Gesture::Saw(turn) => {
                vec![hand(HandAction::Move(Pose::new(target, turn))), hand(HandAction::Trigger(true))]
            }
            Gesture::Pour { adds } => {
                let radius = frame.fluid.as_ref().map_or(0.1, |fluid| 2.5 * fluid.picture.cell);
                vec![Command::Fluid(FluidAction { center: target, radius, velocity: 60.0 * *stride, adds })]
            }
        };
        self.gesture.take_if(|_| is_over);
        commands
    }

    fn begin(&mut self, gesture: Gesture, at: Vec3, stride: Vec3) {
        self.gesture = Some((gesture, at, stride, 4 + self.random.below(16)));
    }

    /// A body, a point in or on it, and its size. Now and then it is one that nothing can be done to.
    fn target<'a>(&mut self, frame: &'a Frame) -> Option<(&'a BodyFrame, Vec3, f32)> {
        let tries: Vec<&BodyFrame> = (0..4).filter_map(|_| self.any(&frame.bodies)).collect();
        let body = *tries.iter().find(|body| body.info.motion == Motion::Dynamic).or(tries.first())?;
        let (surface, share) = (&body.info.solid.surface, *self.any(&[0.0, 0.5, 1.0])?);
        let point = surface.bounds().center().lerp(*self.any(&surface.positions)?, share);
        Some((body, point, surface.bounds().size().max_element().clamp(0.02, 2.0)))
    }

    fn whim(&mut self, scene: &Scene, frame: &Frame) -> Option<Vec<Command>> {
        let (target, local_point, mut size) = self.target(frame)?;
        let (body, mut point, is_free) = (target.id, target.pose.transform_point(local_point), self.gesture.is_none());
        let cloth = self.random.below(2 * frame.cloths.len().max(1));
        let vertex = frame.cloths.get(cloth).map(|own| self.random.below(own.positions.len()));
        if let Some(vertex) = vertex {
            (point, size) = (frame.cloths[cloth].positions[vertex], 0.3);
        }
        let (turn, push) = (self.turn(), self.vector(5.0));
        Some(match self.random.below(17) {
            0..3 => {
                let edge = |down: f32| [-size, size].map(|z| (point + turn * Vec3::new(0.0, down, z)).as_dvec3());
                let (end, kerf) = (*self.any(&[0.0, -size])?, *self.any(&[0.0, 0.002, 0.02])?);
                vec![Command::Slice(Sweep { from: edge(size), to: edge(end), kerf })]
            }
            3 | 4 => {
                let (radius, pieces) = (size * self.random.range(0.1, 2.0), 2 + self.random.below(20));
                vec![Command::Strike(Strike { body, local_point, velocity: push, radius, pieces })]
            }
            5 => vec![Command::Explode(Explosion { point, radius: 0.5 * size, speed: push.length(), pieces: 12 })],
            6 | 7 => vec![self.spawn(scene, Pose::new(point + size * Vec3::Y, turn), size)?],
            8 => vec![Command::Remove { body }],
            9 => vec![Command::Impulse { body, impulse: push * target.info.mass, point: Some(point) }],
            10 => vec![if push.x > 2.0 { Command::Clamp { body, local_point } } else { Command::Unclamp { body } }],
            11 if frame.crowd.is_some() => vec![Command::Crowd(CrowdAction::Send(vec![0, 1], point))],
            11 => vec![[Command::ClearOffcuts, Command::FreshStock].get(self.random.below(6))?.clone()],
            12 | 13 if is_free => {
                self.begin(if vertex.is_some() { Gesture::Tear } else { Gesture::Drag }, point, 0.02 * size * push);
                let pinch = |vertex: usize| {
                    Command::Cloth(ClothAction::Grab { holder: Holder::Pointer, cloth, vertex: vertex as u32 })
                };
                vec![vertex.map_or(Command::Grab { body, local_point }, pinch)]
            }
            14 if is_free => {
                let (from, kinds) =
                    (point + turn * Vec3::new(0.0, 0.12, 0.15), [ToolKind::PoweredSaw, ToolKind::Knife]);
                let kind = *self.any(&[kinds[0], kinds[1], ToolKind::HandSaw, ToolKind::Hammer])?;
                self.begin(Gesture::Saw(turn), from, turn * Vec3::new(0.0, -0.012, 0.004));
                vec![hand(HandAction::Move(Pose::new(from, turn))), hand(HandAction::Fetch(kind))]
            }
            15 | 16 if is_free => {
                let room = scene.fluid.as_ref()?.bounds();
                let at = room.center() + self.vector(0.5) * room.size();
                self.begin(Gesture::Pour { adds: push.y < 2.0 }, at, 0.004 * push);
                Vec::new()
            }
            _ => Vec::new(),
        })
    }

    fn spawn(&mut self, scene: &Scene, pose: Pose, size: f32) -> Option<Command> {
        let radius = size * self.random.range(0.1, 0.4);
        let convex = match self.random.below(4) {
            0 => Convex::Sphere { radius },
            1 => Convex::Capsule { radius: 0.5 * radius, height: 2.0 * radius },
            2 => Convex::Cylinder { radius, height: radius },
            _ => Convex::Hull(Hull::from_points(&[0; 12].map(|_| self.vector(radius))).ok()?),
        };
        let (solid, material) = (Arc::new(Solid::from_convex(convex)), self.any(&scene.materials)?.clone());
        Some(Command::Spawn(Spawn { name: "toy".into(), solid, material, pose, velocity: self.vector(6.0) }))
    }
}
