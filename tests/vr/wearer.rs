//! Someone in the headset, who acts through Monado alone and waits on the line that Kerf logs in each frame.

use glam::{Quat, Vec3};
use serde_json::Value;

use crate::monado::{self, Axis, Hand, Monado, Switch};
use crate::system::{Process, System, poll};

/// Frames before a change is sure to have been read: the one under way, one for the packet's journey, and its own.
const FRAMES_TO_NOTICE: usize = 3;

pub struct Wearer {
    pub kerf: Process,
    pub monado: Monado,
    /// Where the middle of the room is in the scene.
    room: Vec3,
}

impl Wearer {
    /// Runs `kerf` with these arguments, and returns once the scene is drawn and running.
    pub fn enter(system: &System, arguments: &str, room: Vec3) -> Self {
        let mut monado = Monado::start(system);
        monado.place_head(Vec3::Y * 1.6, Quat::IDENTITY);
        [Hand::Left, Hand::Right].into_iter().for_each(|hand| monado.switch(hand, Switch::Tracked, true));
        let kerf = system.spawn("kerf", &format!("RUST_LOG=warn,kerf=trace kerf --vr --threads 1 {arguments}"));
        let mut wearer = Self { kerf, monado, room };
        wearer.wait_for("the session has the focus", |frame| frame["session"] == "in use");
        system.xdotool(&format!("search --name ^Kerf: windowmove {} 0", monado::WINDOW.0));
        wearer.wait_for("the scene is running", |frame| frame["paused"] == false);
        wearer
    }

    fn frames(&mut self) -> Vec<Value> {
        self.kerf.assert_running();
        let messages = self.kerf.messages();
        messages.lines().filter_map(|line| serde_json::from_str(line.split_once(": frame ")?.1).ok()).collect()
    }

    pub fn wait_for(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        poll(what, || self.frames().pop().filter(&holds))
    }

    /// Waits until Kerf has read the devices as they are now, and gives that frame.
    pub fn settle(&mut self) -> Value {
        let due = self.frames().len() + FRAMES_TO_NOTICE;
        poll("more frames are drawn", || Some(self.frames()).filter(|frames| frames.len() >= due)?.pop())
    }

    /// Moves a hand to a place in the scene, pointing straight ahead, and waits until the simulation has followed.
    pub fn reach(&mut self, hand: Hand, position: [f32; 3]) -> Value {
        /// A held thing has caught up with its hand after this many.
        const STEPS_TO_FOLLOW: u64 = 20;

        self.monado.place(hand, Vec3::from(position) - self.room, Quat::IDENTITY);
        let is_there = |frame: &Value| {
            vector(&frame[name(hand)]["position"]).is_some_and(|found| found.distance(position.into()) < 1e-3)
        };
        let step = self.wait_for("the hand has moved", is_there)["step"].as_u64().unwrap();
        self.wait_for("the simulation has followed", |frame| frame["step"].as_u64() >= Some(step + STEPS_TO_FOLLOW))
    }

    pub fn push(&mut self, hand: Hand, axis: Axis, value: f32) -> Value {
        self.monado.set(hand, axis, value);
        self.settle()
    }

    pub fn tap(&mut self, hand: Hand, axis: Axis) -> Value {
        self.push(hand, axis, 1.0);
        self.push(hand, axis, 0.0)
    }

    pub fn switch(&mut self, hand: Hand, switch: Switch, is_on: bool) -> Value {
        self.monado.switch(hand, switch, is_on);
        self.settle()
    }
}

fn name(hand: Hand) -> &'static str {
    match hand {
        Hand::Left => "left",
        Hand::Right => "right",
    }
}

pub fn vector(value: &Value) -> Option<Vec3> {
    serde_json::from_value::<[f32; 3]>(value.clone()).ok().map(Vec3::from)
}
