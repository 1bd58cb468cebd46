//! The pointer in the world: what a press begins, a movement continues and a release ends.

use bevy::prelude::*;
use kerf_scene::Motion;
use kerf_sim::{BodyFrame, ClothAction, Command, CrowdFrame, FluidAction, Frame, Holder, Sweep};

use super::ladle::Ladle;
use super::saw::Stroke;
use super::{Aim, Selection, Stock};
use crate::app::settings::Tool;
use crate::app::view::{Bodies, ClothPick, Extent, Hit, Orbit, pick};

/// What one notch of the wheel multiplies a distance by.
const WHEEL_RATIO: f32 = 0.87;

/// How far one notch turns the saw.
const DEGREES_PER_NOTCH: f32 = 7.5;

/// In radians: a shorter line is a slip of the hand.
const SHORTEST_SLICE: f32 = 0.005;

/// What a held button is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Gesture {
    Turn,
    Pan,
    /// Holding a body or cloth this many metres in front of the eye.
    Hold {
        depth: f32,
    },
    /// Drawing a line, which so far would make this cut.
    Slice {
        from: Vec3,
        to: Vec3,
        eye: Vec3,
        kerf: f32,
    },
    Saw(Stroke),
    /// Pouring or stirring.
    Ladle(Ladle),
    /// Marking people or a place, from this pixel.
    Mark(Vec2),
}

#[derive(Resource, Default)]
pub struct Hand {
    /// Where the pointer last was, in logical pixels.
    pub position: Vec2,
    /// The body under the pointer, when it is over the view and idle.
    pub hovered: Option<Hit>,
    /// Or else the cloth, as an index into the frame's.
    pub hovered_cloth: Option<usize>,
    /// The cut that a press would begin.
    pub aim: Option<Aim>,
    /// The centre and radius of the ball in which it pours or stirs, or would.
    pub ball: Option<(Vec3, f32)>,
    pub selection: Selection,
    /// The name of the body that is selected.
    pub picked: Option<String>,
    /// At most one for each button, so that the camera can turn while a body is held.
    gestures: Vec<(MouseButton, Gesture)>,
    target: Option<Vec3>,
    /// A ladle that was let go in this frame, and where the pointer was then.
    lifted: Option<(Ladle, Vec2)>,
    /// The clicks and boxes that have been marked in this frame.
    marked: Vec<Rect>,
    commands: Vec<Command>,
}

/// What the hand acts on.
pub struct Reach<'a> {
    pub orbit: &'a mut Orbit,
    pub stock: &'a mut Stock,
    pub bodies: &'a Bodies,
    pub frame: &'a Frame,
    pub extent: Extent,
    pub gravity: Vec3,
}

impl Hand {
    /// The selected body, if it is still there.
    pub fn picked_in<'a>(&self, frame: &'a Frame) -> Option<&'a BodyFrame> {
        self.picked.as_ref().and_then(|name| frame.bodies.iter().find(|body| body.info.name == *name))
    }

    pub fn is_idle(&self) -> bool {
        self.gestures.is_empty()
    }

    pub fn is_holding(&self) -> bool {
        self.gestures.iter().any(|(_, gesture)| matches!(gesture, Gesture::Hold { .. }))
    }

    pub fn is_sawing(&self) -> bool {
        self.gestures.iter().any(|(_, gesture)| matches!(gesture, Gesture::Saw(_)))
    }

    pub fn is_ladling(&self) -> bool {
        self.gestures.iter().any(|(_, gesture)| matches!(gesture, Gesture::Ladle(_)))
    }

    /// What to do to the fluid in every step until the next frame, which comes `seconds` after the last. `idle_tool` is
    /// what a press would use.
    pub fn ladle(&mut self, idle_tool: Option<Tool>, seconds: f32, reach: &Reach) -> Option<FluidAction> {
        let ready = idle_tool.and_then(|tool| self.dip(tool, reach));
        self.ball = ready.map(|ladle| (ladle.center(), ladle.radius));
        let (lifted, picture) = (self.lifted.take(), &reach.frame.fluid.as_ref()?.picture);
        let act = |ladle: &mut Ladle, pixel| {
            ladle.follow(reach.orbit.ray_through(pixel), picture);
            ladle.action(seconds, picture)
        };
        // One step more, or a click or a stroke within one slow frame would do nothing.
        self.commands.extend(lifted.map(|(mut ladle, pixel)| Command::Fluid(act(&mut ladle, pixel))));
        let pixel = self.position;
        let action = act(self.held_ladle()?, pixel);
        self.ball = Some((action.center, action.radius));
        Some(action)
    }

    fn dip(&self, tool: Tool, reach: &Reach) -> Option<Ladle> {
        let picture = &reach.frame.fluid.as_ref().filter(|_| tool.needs_fluid())?.picture;
        let ray = reach.orbit.ray_through(self.position);
        let (hit, cloth) = pick(reach.bodies, reach.frame, ray);
        // What the eye sees through, the ball goes through.
        let hit = hit.filter(|hit| hit.info.material.opacity == 1.0);
        let to_solid = hit.map(|hit| hit.point.distance(ray.origin)).or(cloth.map(|cloth| cloth.distance));
        Some(Ladle::at(ray, reach.orbit.forward(), to_solid, picture, reach.stock.ladle_radius, tool == Tool::Pour))
    }

    fn held_ladle(&mut self) -> Option<&mut Ladle> {
        self.gestures.iter_mut().find_map(|(_, gesture)| match gesture {
            Gesture::Ladle(ladle) => Some(ladle),
            _ => None,
        })
    }

    pub fn take_aim(&self, reach: &Reach) -> Option<Aim> {
        let hit = reach.bodies.pick(reach.orbit.ray_through(self.position))?;
        let index = reach.frame.bodies.binary_search_by_key(&hit.body, |body| body.id).ok()?;
        Aim::at(&hit, &reach.frame.bodies[index], reach.stock.saw, reach.orbit)
    }

    /// The eye, and the far ends of the rays through the line that is being drawn.
    pub fn slice(&self) -> Option<[Vec3; 3]> {
        self.gestures.iter().find_map(|(_, gesture)| match *gesture {
            Gesture::Slice { from, to, eye, .. } => Some([eye, from, to]),
            _ => None,
        })
    }

    /// The box that is being dragged round people.
    pub fn marquee(&self) -> Option<Rect> {
        self.gestures.iter().find_map(|(_, gesture)| match *gesture {
            Gesture::Mark(from) => Some(Rect::from_corners(from, self.position)),
            _ => None,
        })
    }

    /// Selects or sends people, as it has marked since the last call.
    pub fn direct(&mut self, reach: &Reach) {
        for (area, crowd) in self.marked.drain(..).zip(reach.frame.crowd.iter().cycle()) {
            self.commands.extend(self.selection.mark(area, reach.stock.scope, crowd, (reach.orbit, reach.bodies)));
        }
    }

    /// The commands made since the last call.
    pub fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    pub fn press(&mut self, button: MouseButton, shift: bool, tool: Tool, reach: &mut Reach) {
        self.release(button);
        let gesture = match button {
            MouseButton::Left | MouseButton::Right if shift => Some(Gesture::Pan),
            MouseButton::Left if tool == Tool::Grab => Some(self.grab(reach).unwrap_or(Gesture::Turn)),
            MouseButton::Left if tool == Tool::Slice => {
                let (ray, whole) = (reach.orbit.ray_through(self.position), reach.extent.whole);
                let beyond = ray.at(2.0 * (whole.center().distance(ray.origin) + whole.size().length()));
                Some(Gesture::Slice { from: beyond, to: beyond, eye: ray.origin, kerf: reach.stock.kerf })
            }
            MouseButton::Left if tool == Tool::Saw => {
                Some(self.take_aim(reach).map_or(Gesture::Turn, |aim| Gesture::Saw(aim.begin(&mut self.commands))))
            }
            MouseButton::Left if tool.needs_fluid() => self.dip(tool, reach).map(Gesture::Ladle),
            MouseButton::Left if tool == Tool::Direct => Some(Gesture::Mark(self.position)),
            MouseButton::Left if tool == Tool::Select => {
                self.picked =
                    reach.bodies.pick(reach.orbit.ray_through(self.position)).map(|hit| hit.info.name.clone());
                Some(Gesture::Turn)
            }
            MouseButton::Left => return self.apply(tool, reach),
            MouseButton::Right => Some(Gesture::Turn),
            MouseButton::Middle => Some(Gesture::Pan),
            _ => None,
        };
        self.gestures.extend(gesture.map(|gesture| (button, gesture)));
    }

    /// `flying` makes a turn one of the head, and not about the focus.
    pub fn move_to(&mut self, position: Vec2, flying: bool, orbit: &mut Orbit) {
        let pixels = position - std::mem::replace(&mut self.position, position);
        match self.gestures.last_mut() {
            Some((_, Gesture::Slice { from, to, eye, .. })) => {
                *to = *eye + orbit.ray_through(position).direction * from.distance(*eye);
            }
            Some((_, Gesture::Saw(stroke))) => self.commands.push(stroke.follow(pixels, orbit)),
            Some((_, Gesture::Turn)) if flying => orbit.look(pixels),
            Some((_, Gesture::Turn)) => orbit.turn(pixels),
            Some((_, Gesture::Pan)) => orbit.pan(pixels),
            _ => {}
        }
        self.pull(orbit);
    }

    /// Rolling away from oneself turns an aimed saw, pushes a held body or ladle away, or else moves the camera in.
    pub fn scroll(&mut self, notches: f32, tool: Tool, reach: &mut Reach) {
        if tool == Tool::Saw && self.is_idle() && self.take_aim(reach).is_some() {
            return reach.stock.saw.turn(DEGREES_PER_NOTCH * notches);
        }
        if let Some((ladle, fluid)) = self.held_ladle().zip(reach.frame.fluid.as_ref()) {
            return ladle.push(reach.orbit.forward(), notches * ladle.radius, &fluid.picture);
        }
        let factor = WHEEL_RATIO.powf(notches);
        match self.depth() {
            Some(depth) => *depth = (*depth / factor.sqrt()).max(reach.extent.body_size.min(*depth)),
            None => reach.orbit.zoom(factor, &reach.extent),
        }
        self.pull(reach.orbit);
    }

    pub fn release(&mut self, button: MouseButton) {
        let was_holding = self.is_holding();
        for &(_, gesture) in self.gestures.iter().filter(|(held, _)| *held == button) {
            if let Gesture::Slice { from, to, eye, kerf } = gesture
                && from.distance(to) > SHORTEST_SLICE * from.distance(eye)
            {
                let [from, to] = [from, to].map(|far| [eye.as_dvec3(), far.as_dvec3()]);
                self.commands.push(Command::Slice(Sweep { from, to, kerf }));
            } else if let Gesture::Saw(stroke) = gesture {
                self.commands.extend(stroke.end());
            } else if let Gesture::Ladle(ladle) = gesture {
                self.lifted = Some((ladle, self.position));
            } else if let Gesture::Mark(from) = gesture {
                self.marked.push(Rect::from_corners(from, self.position));
            }
        }
        self.gestures.retain(|&(held, _)| held != button);
        if was_holding && !self.is_holding() {
            self.commands.extend([Command::Release, Command::Cloth(ClothAction::Release(Holder::Pointer))]);
        }
    }

    /// A line that is being drawn cuts nothing, and a ladle spills no more.
    pub fn release_all(&mut self) {
        self.gestures
            .retain(|(_, gesture)| !matches!(gesture, Gesture::Slice { .. } | Gesture::Ladle(_) | Gesture::Mark(_)));
        while let Some(&(button, _)) = self.gestures.last() {
            self.release(button);
        }
    }

    /// Keeps a held body under the pointer, also when it is the camera that moved.
    pub fn pull(&mut self, orbit: &Orbit) {
        let Some(&mut depth) = self.depth() else { return };
        let target = orbit.point_at(self.position, depth);
        if self.target.replace(target) != Some(target) {
            // Each does nothing unless the pointer holds its kind of thing.
            let cloth = ClothAction::Drag { holder: Holder::Pointer, target };
            self.commands.extend([Command::Drag { target }, Command::Cloth(cloth)]);
        }
    }

    /// Uses a tool that acts at once.
    pub fn apply(&mut self, tool: Tool, reach: &mut Reach) {
        let ray = reach.orbit.ray_through(self.position);
        let (hit, cloth) = pick(reach.bodies, reach.frame, ray);
        let to_body = hit.as_ref().map(|hit| hit.point.distance(ray.origin));
        let to_solid = to_body.or(cloth.map(|cloth| cloth.distance));
        let in_front = |crowd: &CrowdFrame| crowd.figures.pick(ray.origin, ray.direction, to_solid.unwrap_or(f32::MAX));
        let to_person = reach.frame.crowd.as_ref().and_then(in_front).map(|(_, distance)| distance);
        let distance = to_person.or(to_solid).unwrap_or(reach.orbit.distance);
        self.commands.extend(match tool {
            Tool::Grab | Tool::Slice | Tool::Saw | Tool::Pour | Tool::Stir | Tool::Direct | Tool::Select => None,
            Tool::Clamp => hit.filter(|hit| hit.info.can_be_cut()).map(|Hit { body, info, local_point, .. }| {
                if info.anchored { Command::Unclamp { body } } else { Command::Clamp { body, local_point } }
            }),
            Tool::Shoot => Some(Command::Spawn(reach.stock.shot(ray, distance, reach.gravity))),
            Tool::Spawn => Some(Command::Spawn(reach.stock.dropped(ray, hit.as_ref(), distance))),
            // Not the scenery, or a near miss would take the floor away.
            Tool::Delete => hit.filter(is_dynamic).map(|hit| Command::Remove { body: hit.body }),
            Tool::Hammer => hit.filter(|hit| hit.info.can_break()).map(|hit| reach.stock.blows.strike(ray, &hit)),
            Tool::Blast => Some(reach.stock.blows.blast(ray.at(distance))),
        });
    }

    fn grab(&mut self, reach: &Reach) -> Option<Gesture> {
        let ray = reach.orbit.ray_through(self.position);
        let (hit, cloth) = pick(reach.bodies, reach.frame, ray);
        let target = match cloth {
            Some(ClothPick { cloth, vertex, distance }) => {
                let (holder, target) = (Holder::Pointer, ray.at(distance));
                let actions = [ClothAction::Grab { holder, cloth, vertex }, ClothAction::Drag { holder, target }];
                self.commands.extend(actions.map(Command::Cloth));
                target
            }
            None => {
                let Hit { body, local_point, point, .. } = hit.filter(|hit| hit.info.is_free())?;
                self.commands.extend([Command::Grab { body, local_point }, Command::Drag { target: point }]);
                point
            }
        };
        self.target = Some(target);
        Some(Gesture::Hold { depth: (target - reach.orbit.eye()).dot(reach.orbit.forward()) })
    }

    fn depth(&mut self) -> Option<&mut f32> {
        self.gestures.iter_mut().find_map(|(_, gesture)| match gesture {
            Gesture::Hold { depth } => Some(depth),
            _ => None,
        })
    }
}

pub fn is_dynamic(hit: &Hit) -> bool {
    hit.info.motion == Motion::Dynamic
}
