//! Each frame's reading of the controllers, turned into commands, moves of the player and vibrations.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_mod_openxr::resources::OxrFrameState;
use kerf_geometry::Pose;
use kerf_scene::ToolKind;
use kerf_sim::{Command, HandAction, HandFrame, Side};

use super::Journal;
use super::bindings::side_name;
use super::controls::{Controller, Controls, Holding, Intent, Situation};
use super::devices::Devices;
use super::haptics::Haptics;
use super::lifecycle::Link;
use super::menu::Menu;
use super::player::{Player, SNAP_TURN};
use super::teleport::Throw;
use crate::app::session::Session;
use crate::app::view::{Bodies, Ray};
use crate::report::Vibration;

/// A teleport's arc goes through what the hands hold in at most this many strides, of this many metres.
const MOST_STRIDES: usize = 8;
const STRIDE: f32 = 0.05;

/// Where the runtime says that things are, in the room.
#[derive(Resource, Default)]
pub struct Tracking {
    pub head: Option<Pose>,
    pub controllers: [Controller; 2],
}

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Hands([Hand; 2]);

#[derive(Default)]
pub struct Hand {
    controls: Controls,
    haptics: Haptics,
    trail: Trail,
    /// Where it is aiming to teleport.
    pub throw: Option<Throw>,
    /// What it is to do after its next move.
    waiting: Vec<HandAction>,
}

impl Hand {
    /// Fills the hand with a tool, or empties it.
    pub fn equip(&mut self, tool: Option<ToolKind>) {
        self.controls.forget_grasp();
        self.waiting.push(tool.map_or(HandAction::LetGo, HandAction::Fetch));
    }
}

/// Tells the simulation where a hand's path is broken.
#[derive(Default)]
struct Trail {
    /// The player's count of jumps at the last move, unless the path has been broken since.
    jumps: Option<u32>,
}

impl Trail {
    fn follow(&mut self, pose: Option<Pose>, jumps: u32) -> impl Iterator<Item = HandAction> + use<> {
        let before = std::mem::replace(&mut self.jumps, pose.map(|_| jumps));
        let is_broken = before.is_some() && before != self.jumps;
        is_broken.then_some(HandAction::Lose).into_iter().chain(pose.map(HandAction::Move))
    }
}

pub fn holding(hand: &HandFrame) -> Holding {
    match (hand.tool, hand.held) {
        (Some(tool), _) => Holding::Tool(tool),
        (None, Some(_)) => Holding::Work,
        (None, None) if hand.holds_cloth => Holding::Work,
        (None, None) => Holding::Nothing,
    }
}

pub fn track(
    mut tracking: ResMut<Tracking>,
    link: Res<Link>,
    devices: Option<Res<Devices>>,
    frame: Option<Res<OxrFrameState>>,
    journal: Res<Journal>,
) {
    *tracking = Tracking::default();
    if let Some((devices, frame)) = devices.zip(frame).filter(|_| link.is_focused()) {
        let time = frame.predicted_display_time;
        *tracking = Tracking { head: devices.head(time), controllers: devices.controllers(time) };
        journal.open().frames += 1;
    }
}

#[derive(SystemParam)]
pub struct Surroundings<'w> {
    session: Res<'w, Session>,
    tracking: Res<'w, Tracking>,
    bodies: Res<'w, Bodies>,
    player: ResMut<'w, Player>,
    menu: ResMut<'w, Menu>,
}

pub fn obey_buttons(mut hands: ResMut<Hands>, link: Res<Link>, mut around: Surroundings) {
    for (side, hand) in Side::BOTH.into_iter().zip(hands.iter_mut()) {
        if !link.is_focused() {
            hand.controls.interrupt();
            hand.throw = None;
            continue;
        }
        let controller = around.tracking.controllers[side as usize];
        let held = &around.session.status.frame.hands[side as usize];
        let points_at_menu = around.menu.is_pointed_at(side);
        let situation = Situation { holding: holding(held), is_in_slot: held.blade.is_guided, points_at_menu };
        for intent in hand.controls.update(&controller, situation) {
            debug!("{} hand: {intent:?}", side_name(side));
            around.obey(intent, side, hand);
        }
        hand.throw = controller.poses.filter(|_| hand.controls.is_aiming()).map(|poses| around.throw(poses.aim));
    }
}

impl Surroundings<'_> {
    fn obey(&mut self, intent: Intent, side: Side, hand: &mut Hand) {
        match (intent, self.tracking.head) {
            (Intent::Take, _) => hand.waiting.push(HandAction::TakeNearest),
            (Intent::LetGo, _) => hand.waiting.push(HandAction::LetGo),
            (Intent::Fetch(tool), _) => hand.waiting.push(HandAction::Fetch(tool)),
            (Intent::Motor(runs), _) => hand.waiting.push(HandAction::Trigger(runs)),
            (Intent::Click, _) => self.menu.click(side),
            (Intent::ToggleMenu, Some(head)) => self.menu.toggle(side, head),
            (Intent::TurnLeft, Some(head)) => self.player.turn(head, SNAP_TURN),
            (Intent::TurnRight, Some(head)) => self.player.turn(head, -SNAP_TURN),
            (Intent::Teleport, Some(head)) => {
                if let Some(landing) = hand.throw.take().and_then(|throw| throw.landing) {
                    self.player.teleport(head, landing);
                }
            }
            (_, None) => {}
        }
    }

    fn throw(&self, aim: Pose) -> Throw {
        let hands = &self.session.status.frame.hands;
        Throw::aimed(self.player.room() * aim, self.player.floor_height(), |ray| {
            let mut origin = ray.origin;
            for _ in 0..MOST_STRIDES {
                let hit = self.bodies.pick(Ray { origin, ..ray })?;
                if hands.iter().all(|hand| hand.held != Some(hit.body)) {
                    return Some((hit.point.distance(ray.origin), hit.normal));
                }
                origin = hit.point + ray.direction * STRIDE;
            }
            None
        })
    }
}

pub fn send_commands(mut hands: ResMut<Hands>, tracking: Res<Tracking>, player: Res<Player>, session: Res<Session>) {
    let mut commands = Vec::new();
    for (side, hand) in Side::BOTH.into_iter().zip(hands.iter_mut()) {
        // Moves made during a pause would all be swept in the step after it.
        let is_heard = !session.paused() || !hand.waiting.is_empty();
        let pose = tracking.controllers[side as usize].poses.filter(|_| is_heard).map(|poses| player.tool_pose(poses));
        let actions = hand.trail.follow(pose, player.jumps()).chain(hand.waiting.drain(..));
        commands.extend(actions.map(|action| Command::Hand(side, action)));
    }
    session.command(commands, Duration::ZERO);
}

pub fn vibrate(
    mut hands: ResMut<Hands>,
    (tracking, player, session): (Res<Tracking>, Res<Player>, Res<Session>),
    devices: Option<Res<Devices>>,
    journal: Res<Journal>,
    time: Res<Time<Real>>,
) {
    let frame = &session.status.frame;
    for (side, hand) in Side::BOTH.into_iter().zip(hands.iter_mut()) {
        if let Some(pulse) = hand.haptics.feel(&frame.hands[side as usize].blade, time.delta_secs())
            && let Some(poses) = tracking.controllers[side as usize].poses.filter(|_| !session.paused())
            && devices.as_ref().is_some_and(|devices| devices.vibrate(side, pulse).is_ok())
        {
            let position = player.tool_pose(poses).position.into();
            let (hand, cause, amplitude) = (side_name(side), pulse.cause, pulse.amplitude);
            journal.open().haptics.push(Vibration { step: frame.step, hand, cause, amplitude, position });
        }
    }
}

/// One line a frame, for finding out what the runtime and the simulation make of a controller.
pub fn log_frame(
    session: Res<Session>,
    link: Res<Link>,
    tracking: Res<Tracking>,
    player: Res<Player>,
    menu: Res<Menu>,
) {
    let frame = &session.status.frame;
    let hand = |side: Side| {
        let hand = &frame.hands[side as usize];
        let held = hand.held.and_then(|held| frame.bodies.iter().find(|body| body.id == held));
        serde_json::json!({
            "position": tracking.controllers[side as usize].poses.map(|poses| player.tool_pose(poses).position.to_array()),
            "holds": held.map(|body| &body.info.name),
            "in_slot": hand.blade.is_guided,
            "partings": hand.blade.partings,
        })
    };
    trace!(
        "frame {}",
        serde_json::json!({
            "session": link.describe(),
            "paused": session.paused(),
            "step": frame.step,
            "menu": menu.is_open(),
            "head": tracking.head.map(|head| (player.room() * head).position.to_array()),
            "left": hand(Side::Left),
            "right": hand(Side::Right),
        })
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_broken_once_by_lost_tracking_and_before_the_move_that_follows_a_jump() {
        let mut trail = Trail::default();
        let mut told = |is_tracked: bool, jumps| -> Vec<&str> {
            let actions = trail.follow(is_tracked.then_some(Pose::IDENTITY), jumps);
            actions.map(|action| if matches!(action, HandAction::Lose) { "lose" } else { "move" }).collect()
        };
        assert_eq!([told(true, 0), told(true, 0)].concat(), ["move", "move"]);
        assert_eq!([told(false, 0), told(false, 0), told(true, 0)].concat(), ["lose", "move"]);
        assert_eq!([told(true, 1), told(true, 1)].concat(), ["lose", "move", "move"]);
    }
}
