//! A blade in the hand. It is an ordinary body until its teeth bite. A guide joint then takes the place of its contacts
//! with that body, and each step turns stroke times pressure into an area of the slot.
//!
//! The pressure is the gap between the hand and the teeth. A guided hand is forgiven: it pulls only within the slot's
//! plane, until it is so far out that the blade binds.

use std::sync::Arc;

use glam::{Quat, Vec3};
use kerf_geometry::{Convex, Hull, Pose, Solid};
use kerf_rigid::{BodyId, Guide, JointKind, Shape};
use kerf_scene::{Blade, Tool, ToolKind};

use super::BladeFeel;
use super::bite::{Bite, Edge, Slot};
use super::hand::Hand;
use super::tuning::*;
use crate::state::State;

/// Thinner than any blade, so that what lies against the flat is not under the teeth.
const FEELER_WIDTH: f32 = 0.0004;

#[derive(Clone)]
pub struct HeldBlade {
    body: BodyId,
    tool: Tool,
    outline: Blade,
    /// A strip just beyond the teeth, and where it is on the tool.
    feeler: (Arc<Shape>, Pose),
    bites: Vec<Bite>,
}

/// A blade and its hand after the solve.
struct Stance {
    pose: Pose,
    hand: Pose,
    /// The speed that the teeth have with no stroke.
    own_speed: f32,
}

impl Stance {
    /// How far the hand would have the teeth go on, this far ahead of the grip.
    fn gap(&self, blade: &Blade, ahead: f32) -> f32 {
        let tooth = Vec3::new(0.0, blade.edge, -ahead);
        (blade.edge - self.pose.inverse_transform_point(self.hand.transform_point(tooth)).y).max(0.0)
    }
}

impl HeldBlade {
    pub fn new(body: BodyId, tool: Tool) -> Option<Self> {
        let outline @ Blade { ends: [heel, tip], edge, .. } = tool.kind.blade()?;
        let strip = Solid::from_convex(Convex::Hull(Hull::cuboid(Vec3::new(FEELER_WIDTH, FEELER, tip - heel))));
        let place = Pose::from_position(Vec3::new(0.0, edge - 0.5 * FEELER, -heel.midpoint(tip)));
        Some(Self { body, tool, outline, feeler: (Arc::new(Shape::new(&strip)), place), bites: Vec::new() })
    }

    pub fn is_in(&self, body: BodyId) -> bool {
        self.bites.iter().any(|bite| bite.slot.body == body)
    }

    fn middle(&self) -> f32 {
        self.outline.ends[0].midpoint(self.outline.ends[1])
    }
}

impl State {
    /// Sets each guide for the coming solve, and gives the pose to pull a guided blade towards.
    pub(super) fn guide_blade(&mut self, hand: &Hand) -> Option<Pose> {
        let (blade, binding) = (hand.blade.as_ref()?, hand.feel.binding);
        let friction = if blade.tool.kind == ToolKind::HandSaw { TOOTH_FRICTION } else { SMOOTH_FRICTION };
        let drag = (binding * BINDING_DRAG + friction * hand.feel.pressure) / blade.bites.len() as f32;
        for bite in &blade.bites {
            let contact = bite.slot.frame.inverse_transform_point(bite.slot.contact);
            let guide = Guide { stops: bite.stops(&bite.last), contact, friction, drag };
            self.rigid.adjust_joint(bite.guide?, JointKind::Guide(guide), None);
        }
        let (plane, target) = (self.plane_of(&blade.bites.first()?.slot)?, hand.target()?);
        let guided = onto(&plane, &target).interpolate(target, binding);
        let stance = Stance { pose: self.rigid.body(blade.body)?.pose, hand: guided, own_speed: 0.0 };
        let contacts = blade.bites.iter().filter_map(|bite| bite.contact(&bite.last));
        let gap = contacts.map(|contact| stance.gap(&blade.outline, contact.x as f32)).fold(0.0, f32::max);
        Some(guided * Pose::from_position(Vec3::Y * (gap - LEAN * pressure_of(gap) / MOST_PRESSURE)))
    }

    pub(super) fn work_blade(&mut self, hand: &mut Hand) {
        let was_touching = hand.feel.is_touching;
        let BladeFeel { touches, partings, blows, travel, .. } = hand.feel;
        hand.feel = BladeFeel { touches, partings, blows, travel, ..BladeFeel::default() };
        let (Some(target), Some(blade)) = (hand.target(), &mut hand.blade) else { return };
        let Some(saw) = self.rigid.body(blade.body) else { return };
        hand.feel.is_running = blade.tool.kind == ToolKind::PoweredSaw && hand.trigger;
        let own_speed = match blade.tool.kind {
            _ if hand.feel.is_running => POWERED_SPEED,
            ToolKind::Knife => KNIFE_SPEED,
            _ => 0.0,
        };
        let (stance, feel) = (Stance { pose: saw.pose, hand: target, own_speed }, &mut hand.feel);

        let mut under = self.rigid.overlapping(&blade.feeler.0, &(saw.pose * blade.feeler.1));
        under.retain(|&body| self.info(body).is_some_and(|info| info.can_be_cut()));
        let sharing = blade.bites.iter().filter(|bite| bite.contact(&bite.last).is_some()).count().max(1);
        for mut bite in std::mem::take(&mut blade.bites) {
            match self.stroke(&mut bite, blade, &stance, (sharing, &under), feel) {
                Some(()) => blade.bites.push(bite),
                None => self.leave_slot(blade.body, bite),
            }
        }
        under.retain(|&body| !blade.is_in(body));
        for body in under {
            let pressure = pressure_of(stance.gap(&blade.outline, blade.middle()));
            (feel.is_touching, feel.pressure) = (true, feel.pressure.max(pressure));
            self.try_to_bite(blade, body, &stance, pressure);
        }
        feel.is_guided = !blade.bites.is_empty();
        feel.touches += u32::from(feel.is_touching && !was_touching);
        feel.travel += f64::from(feel.stroke_speed) * self.dt();

        let lag = stance.gap(&blade.outline, blade.middle());
        if lag * PRESSURE_PER_GAP < MOST_PRESSURE {
            hand.sunk = (hand.sunk + SINKING_SPEED * self.dt() as f32).min(hand.deepest).max(0.0);
        }
    }

    /// `None` once the blade has left the slot.
    fn stroke(
        &mut self,
        bite: &mut Bite,
        blade: &HeldBlade,
        stance: &Stance,
        (sharing, under): (usize, &[BodyId]),
        feel: &mut BladeFeel,
    ) -> Option<()> {
        let (body, plane, dt) = (bite.slot.body, self.plane_of(&bite.slot)?, self.dt());
        let edge = Edge::new(&(plane.inverse() * stance.pose), &blade.outline);
        let (binding, depth) = (binding_of(&(plane.inverse() * stance.hand)), bite.depth(&edge));
        let is_held = depth.is_some_and(|depth| depth >= HOLDING_DEPTH);
        (is_held || binding == 0.0 && (depth.is_some() || under.contains(&body))).then_some(())?;
        feel.binding = feel.binding.max(binding);

        let moved = (edge.origin - std::mem::replace(&mut bite.last, edge).origin).dot(edge.along).abs();
        let mut sweep = None;
        if let Some(contact) = bite.contact(&edge) {
            bite.slot.contact = bite.slot.frame.transform_point(edge.raise(contact));
            let guided = Stance { hand: onto(&plane, &stance.hand), ..*stance };
            let gap = guided.gap(&blade.outline, contact.x as f32);
            let (pressure, speed) = (pressure_of(gap), (moved / dt) as f32 + stance.own_speed);
            (feel.is_touching, feel.pressure) = (true, feel.pressure.max(pressure));
            if pressure >= LEAST_PRESSURE && speed >= LEAST_STROKE && binding < 1.0 {
                let power = f64::from(pressure * speed * (1.0 - binding)) / sharing as f64;
                let rate = power / (CUTTING_WORK * f64::from(self.info(body)?.material.hardness));
                let width = f64::from(blade.tool.kerf.max(LEAST_WORKING_KERF));
                sweep = bite.cut(&edge, rate * dt / width, 0.5 * f64::from(gap), blade.tool.kerf);
                feel.cutting_rate += (rate * f64::from(blade.tool.kerf) / width) as f32;
                feel.stroke_speed = feel.stroke_speed.max(speed);
            }
        }
        if sweep.is_some() {
            self.remember(bite.slot);
        }
        self.sawing.strokes.push((body, sweep));
        Some(())
    }

    fn try_to_bite(&mut self, blade: &mut HeldBlade, body: BodyId, stance: &Stance, pressure: f32) -> Option<()> {
        let [before, now] = self.rigid.last_move(body)?;
        let [pose, earlier] = [now.inverse() * stance.pose, before.inverse() * self.rigid.last_move(blade.body)?[0]];
        let speed = (earlier.inverse() * pose).position.z.abs() / self.dt() as f32 + stance.own_speed;
        let mut known = self.tools.slots.iter().rev().filter(|slot| slot.body == body);
        let known = known.find_map(|slot| slot.catching(&pose, &blade.outline)).filter(|_| blade.bites.is_empty());
        if known.is_none() && (pressure < LEAST_PRESSURE || speed < LEAST_STROKE) {
            return None;
        }
        let contact = pose.transform_point(Vec3::new(0.0, blade.outline.edge, -blade.middle()));
        let slot = known.unwrap_or(Slot { body, frame: Pose::new(pose.position, pose.rotation.normalize()), contact });
        // Or a blade that has just jumped out would bite again in every step.
        (binding_of(&((now * slot.frame).inverse() * stance.hand)) == 0.0).then_some(())?;
        self.enter_slot(blade, slot, known.is_none())
    }

    fn enter_slot(&mut self, blade: &mut HeldBlade, slot: Slot, is_new: bool) -> Option<()> {
        let pose = self.plane_of(&slot)?.inverse() * self.rigid.body(blade.body)?.pose;
        let edge = Edge::new(&pose, &blade.outline);
        let mut bite = Bite::new(slot, &self.info(slot.body)?.solid, edge, blade.tool.kerf, is_new)?;
        let kind = JointKind::Guide(Guide::default());
        bite.guide = Some(self.rigid.join(blade.body, Some(slot.body), kind, [Pose::IDENTITY, slot.frame])?);
        blade.bites.push(bite);
        Some(())
    }

    /// A hull can stand proud of its mesh, and a knife is wider than its cut, so the blade may still be in one.
    fn leave_slot(&mut self, blade: BodyId, bite: Bite) {
        self.rigid.let_through(blade, &[bite.slot.body]);
        bite.guide.into_iter().for_each(|guide| self.rigid.remove_joint(guide));
    }

    pub(super) fn leave_slots(&mut self, hand: &mut Hand) {
        if let Some(blade) = &mut hand.blade {
            blade.bites.drain(..).for_each(|bite| self.leave_slot(blade.body, bite));
        }
    }

    /// The blade stays in each piece that still lies across its plane.
    pub(super) fn follow_parting(&mut self, hand: &mut Hand, parent: BodyId, pieces: &[(BodyId, Vec3)]) {
        let Some(blade) = &mut hand.blade else { return };
        let Some(bite) = blade.bites.extract_if(.., |bite| bite.slot.body == parent).next() else { return };
        bite.guide.into_iter().for_each(|guide| self.rigid.remove_joint(guide));
        hand.feel.partings += 1;
        for &(piece, origin) in pieces {
            let slot = bite.slot.seen_from(piece, origin);
            let is_across = self.info(piece).is_some_and(|info| slot.is_unfinished_in(&info.solid));
            if !is_across || self.enter_slot(blade, slot, false).is_none() {
                self.rigid.let_through(blade.body, &[piece]);
            }
        }
    }

    pub(super) fn remember(&mut self, slot: Slot) {
        let slots = &mut self.tools.slots;
        slots.retain(|known| (known.body, known.frame.position) != (slot.body, slot.frame.position));
        slots.drain(..slots.len().saturating_sub(REMEMBERED_SLOTS - 1));
        slots.push(slot);
    }

    fn plane_of(&self, slot: &Slot) -> Option<Pose> {
        Some(self.rigid.body(slot.body).filter(|body| !body.set_aside)?.pose * slot.frame)
    }
}

fn pressure_of(gap: f32) -> f32 {
    (PRESSURE_PER_GAP * gap).min(MOST_PRESSURE)
}

/// For a hand with this pose in a slot's frame.
fn binding_of(hand: &Pose) -> f32 {
    let share = |value: f32, [free, fast]: [f32; 2]| ((value - free) / (fast - free)).clamp(0.0, 1.0);
    let twist = libm::acosf((hand.rotation * Vec3::X).x.clamp(-1.0, 1.0));
    share(twist, BINDING_TWIST).max(share(hand.position.x.abs(), BINDING_OFFSET))
}

/// The nearest pose whose YZ plane is that of `plane`.
fn onto(plane: &Pose, pose: &Pose) -> Pose {
    let Pose { position, rotation } = plane.inverse() * *pose;
    let about_x = glam::Vec4::new(rotation.x, 0.0, 0.0, rotation.w).normalize_or(glam::Vec4::W);
    *plane * Pose::new(position.with_x(0.0), Quat::from_vec4(about_x))
}
