//! Taking, holding and letting go.

use glam::Vec3;
use kerf_geometry::{Aabb, Pose};
use kerf_rigid::{BodyId, JointId, JointKind};
use kerf_scene::{MAX_BODIES, Motion, Tool, ToolKind};

use super::blade::HeldBlade;
use super::tuning::{ARM, BLOW_REST, FIRM_FREQUENCY, GRASP, HOLD_FREQUENCY, JUMP};
use super::{BladeFeel, HandAction, Side};
use crate::frame::BodyInfo;
use crate::pieces::nearest_solid;
use crate::state::State;

#[derive(Clone, Default)]
pub struct Hand {
    /// Where it was last seen.
    pub pose: Option<Pose>,
    is_lost: bool,
    hold: Option<JointId>,
    pub blade: Option<HeldBlade>,
    pub trigger: bool,
    /// How far it has sunk by itself, and how far it may.
    pub sunk: f32,
    pub deepest: f32,
    /// The time before which its hammer lands no blow.
    pub rests_until: f64,
    pub feel: BladeFeel,
}

impl Hand {
    /// Where it is, while it is tracked.
    pub fn seen_at(&self) -> Option<Pose> {
        self.pose.filter(|_| !self.is_lost)
    }

    /// Where it wants its tool.
    pub fn target(&self) -> Option<Pose> {
        self.pose.map(|pose| pose * Pose::from_position(Vec3::NEG_Y * self.sunk))
    }
}

impl State {
    pub fn act(&mut self, side: Side, action: HandAction) {
        self.lead_cloth(side, action);
        self.with_hand(side, |state, hand| match action {
            HandAction::Move(pose) => state.move_hand(hand, pose),
            HandAction::Lose => (hand.is_lost, hand.trigger) = (true, false),
            HandAction::Take(body) => _ = state.take(hand, body),
            HandAction::TakeNearest => _ = state.take_nearest(hand, side),
            HandAction::Fetch(kind) => _ = state.fetch(hand, kind),
            HandAction::PutBack => state.put_back(hand),
            HandAction::LetGo => state.open(hand).into_iter().for_each(|body| state.offer_to_vices(body)),
            HandAction::Trigger(is_pulled) => hand.trigger = is_pulled,
            HandAction::BearDown(depth) => (hand.deepest, hand.sunk) = (depth, hand.sunk.min(depth).max(0.0)),
        });
    }

    pub fn abandon_hands(&mut self) {
        self.each_hand(|state, hand| {
            let held =
                state.held_by(hand).and_then(|body| Some((body, state.info(body)?.tool, state.rigid.body(body)?.pose)));
            match held {
                // Only the mouse bears down by itself.
                Some((body, Some(_), pose)) if hand.deepest == 0.0 => {
                    state.leave_slots(hand);
                    state.rigid.place_body(body, &pose);
                    (hand.pose, hand.rests_until) = (Some(pose), state.time_at(state.step) + BLOW_REST);
                }
                _ => state.put_back(hand),
            }
            (hand.is_lost, hand.trigger) = (true, false);
        });
    }

    pub(super) fn held_by(&self, hand: &Hand) -> Option<BodyId> {
        Some(self.rigid.joint(hand.hold?)?.body)
    }

    fn move_hand(&mut self, hand: &mut Hand, pose: Pose) {
        if !pose.is_finite() || !pose.position.length_squared().is_finite() {
            return;
        }
        let was_lost = std::mem::take(&mut hand.is_lost);
        let jump = hand.pose.replace(pose).filter(|before| was_lost && before.position.distance(pose.position) > JUMP);
        if let Some((before, body)) = jump.zip(self.held_by(hand))
            && let (Some(state), Some(info)) = (self.rigid.body(body), self.info(body))
        {
            let carried = if info.tool.is_some() { pose } else { pose * before.inverse() * state.pose };
            self.leave_slots(hand);
            self.rigid.place_body(body, &Pose::new(carried.position, carried.rotation.normalize()));
        }
    }

    fn take_nearest(&mut self, hand: &mut Hand, side: Side) -> Option<()> {
        let body = self.nearest(hand, side);
        let is_tool = body.and_then(|body| self.info(body)?.tool).is_some();
        if !is_tool && self.pinch(side, hand.pose?.position).is_some() {
            self.open(hand);
            return Some(());
        }
        self.take(hand, body?)
    }

    /// The other hand's tool is left to it, or steadying the work would snatch the saw.
    fn nearest(&self, hand: &Hand, side: Side) -> Option<BodyId> {
        let (point, other) = (hand.pose?.position, self.held_by(&self.tools.hands[side.other() as usize]));
        let placed = |body: BodyId| {
            let info = self.info(body).filter(|info| info.is_free() || info.clamped)?;
            let local = self.rigid.body(body)?.pose.inverse_transform_point(point);
            let distance = nearest_solid([(&*info.solid, local)].into_iter())?.1.distance(local);
            let is_spoken_for = info.tool.is_some() && other == Some(body);
            (distance <= GRASP && !is_spoken_for).then_some((info.tool.is_none(), distance.to_bits(), body))
        };
        let near = self.rigid.bodies_near(Aabb::from_points([point]).expanded(GRASP));
        near.filter_map(placed).min().map(|(.., body)| body)
    }

    fn take(&mut self, hand: &mut Hand, body: BodyId) -> Option<()> {
        let (pose, info) = (hand.pose?, self.info(body).filter(|info| info.is_free() || info.clamped)?.clone());
        self.open(hand);
        self.free_from_hands(body);
        self.unclamp(body);
        let grip = match info.tool {
            Some(_) => {
                self.rigid.place_body(body, &pose);
                Pose::IDENTITY
            }
            None => self.rigid.body(body)?.pose.inverse() * pose,
        };
        hand.hold = self.rigid.join(body, None, JointKind::Hold { frequency: HOLD_FREQUENCY }, [grip, pose]);
        hand.blade = info.tool.and_then(|tool| HeldBlade::new(body, tool));
        Some(())
    }

    fn fetch(&mut self, hand: &mut Hand, kind: ToolKind) -> Option<()> {
        let pose = hand.pose.filter(|_| kind != ToolKind::Vice)?;
        self.put_back(hand);
        let in_hands = self.tools.hands.each_ref().map(|other| self.held_by(other));
        let is_one = |id: BodyId| self.info(id).and_then(|info| info.tool).is_some_and(|tool| tool.kind == kind);
        let all = self.rigid.bodies().filter(|(id, body)| !body.set_aside && is_one(*id)).map(|(id, _)| id);
        let body = match all.min_by_key(|&id| in_hands.contains(&Some(id))) {
            Some(body) => body,
            None if self.rigid.body_count() >= MAX_BODIES => return None,
            None => {
                let (tool, name) = (Tool::new(kind), self.claim_name(kind.name()));
                let (solid, material) = tool.build();
                let info = BodyInfo::new(name, kind.name().into(), Motion::Dynamic, solid, material);
                self.add_at_rest(BodyInfo { tool: Some(tool), ..info }, pose)
            }
        };
        self.take(hand, body)
    }

    fn put_back(&mut self, hand: &mut Hand) {
        let Some(body) = self.open(hand) else { return };
        match self.info(body).filter(|info| info.tool.is_some()).map(|info| info.index_in_scene) {
            Some(Some(index)) => self.rigid.place_body(body, &self.tools.originals[index].pose),
            Some(None) => self.remove(body),
            None => {}
        }
    }

    /// Returns what it held.
    fn open(&mut self, hand: &mut Hand) -> Option<BodyId> {
        let body = self.held_by(hand);
        self.leave_slots(hand);
        hand.hold.take().into_iter().for_each(|hold| self.rigid.remove_joint(hold));
        (hand.blade, hand.sunk, hand.deepest) = (None, 0.0, 0.0);
        body
    }

    pub(super) fn free_from_hands(&mut self, body: BodyId) {
        self.each_hand(|state, hand| {
            if state.held_by(hand) == Some(body) {
                state.open(hand);
            }
        });
    }

    pub(super) fn pull(&mut self, hand: &mut Hand) {
        let (Some(target), Some(hold)) = (hand.target(), hand.hold) else { return };
        let Some(joint) = self.rigid.joint(hold) else {
            self.open(hand);
            return;
        };
        if joint.points[0].distance(joint.points[1]) > ARM + hand.sunk {
            if self.info(joint.body).is_none_or(|info| info.tool.is_none()) {
                self.open(hand);
                return;
            }
            self.leave_slots(hand);
            self.rigid.place_body(joint.body, &target);
        }
        let target = self.guide_blade(hand).unwrap_or(target);
        self.rigid.adjust_joint(hold, JointKind::Hold { frequency: HOLD_FREQUENCY }, Some(target));
    }

    /// A hold is as stiff as what it holds is heavy, so light work would give way to the saw.
    pub(super) fn firm_up_holds(&mut self) {
        for side in Side::BOTH {
            let [hand, other] = [side, side.other()].map(|side| &self.tools.hands[side as usize]);
            if let (Some(hold), Some(work), Some(blade)) = (hand.hold, self.held_by(hand), &other.blade)
                && blade.is_in(work)
            {
                self.rigid.adjust_joint(hold, JointKind::Hold { frequency: FIRM_FREQUENCY }, None);
            }
        }
    }
}
