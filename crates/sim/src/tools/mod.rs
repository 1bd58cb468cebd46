//! Hands, and what they work with: blades, the hammer, clamps and the stock on the bench.

mod bite;
mod blade;
mod clamp;
mod hammer;
mod hand;
mod keen;
mod pinch;
mod stock;
mod tuning;

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::Pose;
use kerf_rigid::BodyId;
use kerf_scene::{Body, Scene, ToolKind};

use crate::cloth::Holder;
use crate::state::State;
use bite::Slot;
use clamp::Vice;
use hand::Hand;

/// Which hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The left one.
    Left,
    /// The right one.
    Right,
}

impl Side {
    /// In the order of [`Frame::hands`](crate::Frame).
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The other one.
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// What a hand does. It can take nothing until it has been moved to somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandAction {
    /// Goes to the pose that a held tool should have.
    Move(Pose),
    /// Is no longer tracked, or is about to jump. It stays where it is, and its next move sweeps no cut.
    Lose,
    /// A tool snaps into it. Anything else is held as it lies, and comes out of its clamp.
    Take(BodyId),
    /// The same for the nearest thing in reach, with tools first, and then cloth.
    TakeNearest,
    /// Takes a tool of this kind from wherever it is, or a new one. A tool that it has already is put back.
    Fetch(ToolKind),
    /// Returns its tool to where the scene has it, or lets go of anything else.
    PutBack,
    /// What it holds keeps its velocity, unless a vice clamps it.
    LetGo,
    /// Runs or stops a powered saw.
    Trigger(bool),
    /// Sinks by itself after its blade, to keep up the pressure, by at most this many metres. A mouse has no way to.
    BearDown(f32),
}

/// One hand after a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandFrame {
    /// Where it wants its tool, while it is tracked.
    pub pose: Option<Pose>,
    /// What it holds.
    pub held: Option<BodyId>,
    /// What that is, if it is a tool.
    pub tool: Option<ToolKind>,
    /// Whether it holds cloth instead.
    pub holds_cloth: bool,
    /// What it feels through the tool.
    pub blade: BladeFeel,
}

/// What a hand feels through its tool. The counts only go up, so a reader that skips frames misses no event.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BladeFeel {
    /// Whether a slot holds the blade in its plane.
    pub is_guided: bool,
    /// Whether the teeth are on something that they can cut.
    pub is_touching: bool,
    /// Whether it is a powered saw with its trigger pulled.
    pub is_running: bool,
    /// In N.
    pub pressure: f32,
    /// Of the teeth over the work, in m/s.
    pub stroke_speed: f32,
    /// In m³/s.
    pub cutting_rate: f32,
    /// From 0 for a free blade to 1 for one that is twisted fast.
    pub binding: f32,
    /// Times that the teeth have come down on something.
    pub touches: u32,
    /// Times that what it was cutting has come apart.
    pub partings: u32,
    /// Blows that its hammer has landed.
    pub blows: u32,
    /// How far teeth have gone over the work, in metres.
    pub travel: f64,
}

impl BladeFeel {
    /// The pressure, as a share of the most that a hand gives.
    pub fn load(&self) -> f32 {
        self.pressure / tuning::MOST_PRESSURE
    }
}

/// The hands, and what the tools have left behind.
#[derive(Clone)]
pub struct Tools {
    hands: [Hand; 2],
    vices: Vec<Vice>,
    /// The latest unfinished cuts, which a blade finds its way back into.
    slots: Vec<Slot>,
    /// As the scene has them.
    originals: Arc<[Body]>,
}

impl Tools {
    pub fn new(scene: &Scene) -> Self {
        Self {
            hands: Default::default(),
            vices: Vec::new(),
            slots: Vec::new(),
            originals: scene.bodies.as_slice().into(),
        }
    }
}

impl State {
    /// Before the solve: pulls what the hands hold towards them, and fits the vices.
    pub fn move_hands(&mut self) {
        self.each_hand(|state, hand| {
            state.pull(hand);
            state.swing_hammer(hand);
        });
        self.firm_up_holds();
        self.fit_vices();
    }

    /// After it: works out what each blade's stroke has cut.
    pub fn work_blades(&mut self) {
        self.each_hand(Self::work_blade);
    }

    /// Carries the cuts in a body over to its pieces, each of which comes with its origin in the body's frame.
    pub fn hand_down_cuts(&mut self, parent: BodyId, pieces: &[(BodyId, Vec3)]) {
        let slots = self.tools.slots.extract_if(.., |slot| slot.body == parent).collect::<Vec<_>>();
        self.each_hand(|state, hand| state.follow_parting(hand, parent, pieces));
        for (slot, &(piece, origin)) in slots.iter().flat_map(|slot| pieces.iter().map(move |piece| (slot, piece))) {
            let slot = slot.seen_from(piece, origin);
            if self.info(piece).is_some_and(|info| slot.is_unfinished_in(&info.solid)) {
                self.remember(slot);
            }
        }
    }

    pub fn hand_frames(&self) -> [HandFrame; 2] {
        let pinches = self.cloths.as_ref().map(|cloths| cloths.held()).unwrap_or_default();
        Side::BOTH.map(|side| {
            let hand = &self.tools.hands[side as usize];
            let (held, holds_cloth) = (self.held_by(hand), pinches.iter().any(|own| own.holder == Holder::Hand(side)));
            HandFrame {
                pose: hand.seen_at(),
                held,
                tool: held.and_then(|body| Some(self.info(body)?.tool?.kind)),
                holds_cloth,
                blade: hand.feel,
            }
        })
    }

    fn each_hand(&mut self, mut work: impl FnMut(&mut Self, &mut Hand)) {
        Side::BOTH.into_iter().for_each(|side| self.with_hand(side, &mut work));
    }

    fn with_hand(&mut self, side: Side, work: impl FnOnce(&mut Self, &mut Hand)) {
        let mut hand = std::mem::take(&mut self.tools.hands[side as usize]);
        work(self, &mut hand);
        self.tools.hands[side as usize] = hand;
    }
}
