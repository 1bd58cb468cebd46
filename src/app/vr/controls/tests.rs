//! Controllers are worked by the paths of their inputs, so the bindings are tested with the controls.

use std::collections::HashMap;

use glam::Vec3;
use kerf_sim::Side;

use super::Intent::*;
use super::*;
use crate::app::vr::bindings::{PROFILES, Profile, VIVE, hand_path};

const SAW: Holding = Holding::Tool(ToolKind::HandSaw);

/// One hand on one controller.
struct Wand {
    profile: &'static Profile,
    side: Side,
    values: HashMap<String, Vec2>,
    controls: Controls,
    situation: Situation,
}

impl Wand {
    fn new(profile: &'static Profile, side: Side) -> Self {
        let mut wand = Self {
            profile,
            side,
            values: HashMap::new(),
            controls: Controls::default(),
            situation: Default::default(),
        };
        wand.set("grip/pose", 1.0);
        wand.set("aim/pose", 2.0);
        wand
    }

    fn vives() -> [Self; 2] {
        Side::BOTH.map(|side| Self::new(&VIVE, side))
    }

    fn set(&mut self, input: &str, value: f32) -> Vec<Intent> {
        self.set_axes(input, value, 0.0)
    }

    fn set_axes(&mut self, input: &str, x: f32, y: f32) -> Vec<Intent> {
        self.values.insert(format!("{}/input/{input}", hand_path(self.side)), Vec2::new(x, y));
        self.frame()
    }

    fn frame(&mut self) -> Vec<Intent> {
        let controller = Controller::read(self);
        self.controls.update(&controller, self.situation)
    }

    fn tap(&mut self, input: &str) -> Vec<Intent> {
        [self.set(input, 1.0), self.set(input, 0.0)].concat()
    }

    fn click_pad(&mut self, x: f32, y: f32) -> Vec<Intent> {
        [self.set_axes("trackpad", x, y), self.tap("trackpad/click")].concat()
    }
}

impl Inputs for Wand {
    /// A pose's value is its X, and zero is lost tracking.
    fn pose(&self, control: Control) -> Option<Pose> {
        self.is_down(control).then(|| Pose::from_position(Vec3::X * self.level(control)))
    }

    fn level(&self, control: Control) -> f32 {
        self.axes(control).x
    }

    fn is_down(&self, control: Control) -> bool {
        self.level(control) > 0.0
    }

    fn axes(&self, control: Control) -> Vec2 {
        let paths = self.profile.bindings(self.side).filter(|binding| binding.0 == control);
        paths.filter_map(|(_, path)| self.values.get(&path).copied()).sum()
    }
}

#[test]
fn every_vive_control_reaches_its_action_in_either_hand() {
    for mut wand in Wand::vives() {
        let Poses { grip, aim } = Controller::read(&wand).poses.unwrap();
        assert_eq!((grip.position.x, aim.position.x), (1.0, 2.0));
        assert_eq!(wand.tap("trigger/value"), [Take]);
        assert_eq!(wand.tap("squeeze/click"), [Take]);
        assert_eq!(wand.tap("menu/click"), [ToggleMenu]);
        assert_eq!(wand.click_pad(-0.8, 0.2), [TurnLeft]);
        assert_eq!(wand.click_pad(0.8, -0.2), [TurnRight]);
        assert_eq!(wand.click_pad(0.1, 0.8), [Teleport]);
        assert_eq!(wand.click_pad(0.1, -0.8), [Fetch(ToolKind::HandSaw)]);
        assert_eq!(wand.click_pad(0.1, 0.1), []);

        wand.situation.holding = Holding::Tool(ToolKind::PoweredSaw);
        assert_eq!(wand.tap("trigger/value"), [Motor(true), Motor(false)]);
        wand.situation.points_at_menu = true;
        assert_eq!(wand.tap("trigger/value"), [Click]);
        assert_eq!(wand.tap("squeeze/click"), [LetGo]);

        let untried: Vec<_> = VIVE.bindings(wand.side).filter(|(_, path)| !wand.values.contains_key(path)).collect();
        assert_eq!(untried, [(Control::Haptic, format!("{}/output/haptic", hand_path(wand.side)))]);
    }
}

#[test]
fn a_tool_stays_in_the_hand_until_the_next_squeeze_ends() {
    for button in ["squeeze/click", "trigger/value"] {
        let [mut wand, _] = Wand::vives();
        assert_eq!(wand.set(button, 1.0), [Take]);
        wand.situation.holding = SAW;
        assert_eq!([wand.frame(), wand.set(button, 0.0), wand.frame()].concat(), []);
        assert_eq!(wand.set("squeeze/click", 1.0), []);
        assert_eq!(wand.set("squeeze/click", 0.0), [LetGo]);
    }
}

#[test]
fn work_is_let_go_once_with_the_last_button_even_if_the_simulation_answers_late() {
    let [mut wand, mut hasty] = Wand::vives();
    assert_eq!(wand.set("trigger/value", 1.0), [Take]);
    wand.situation.holding = Holding::Work;
    assert_eq!([wand.set("squeeze/click", 1.0), wand.set("trigger/value", 0.0)].concat(), []);
    assert_eq!(wand.click_pad(0.0, -1.0), []);
    assert_eq!([wand.set("squeeze/click", 0.0), wand.frame()], [vec![LetGo], vec![]]);

    assert_eq!(hasty.tap("trigger/value"), [Take]);
    hasty.situation.holding = Holding::Work;
    assert_eq!([hasty.frame(), hasty.frame()], [vec![LetGo], vec![]]);
}

#[test]
fn a_trembling_trigger_is_pulled_once() {
    let [mut wand, _] = Wand::vives();
    let intents = [0.5, 0.7, 0.5, 0.7, 0.4, 0.7].map(|level| wand.set("trigger/value", level));
    assert_eq!(intents.concat(), [Take]);
}

#[test]
fn changing_tools_goes_round_all_four() {
    let [mut wand, _] = Wand::vives();
    for tool in TOOLS.into_iter().cycle().take(5) {
        assert_eq!(wand.click_pad(0.0, -1.0), [Fetch(tool)]);
        wand.situation.holding = Holding::Tool(tool);
    }
}

#[test]
fn a_hand_that_is_sawing_ignores_slips_and_a_lost_one_takes_nothing() {
    let [mut sawing, mut lost] = Wand::vives();
    sawing.situation = Situation { holding: SAW, is_in_slot: true, points_at_menu: false };
    for (x, y) in [(1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        assert_eq!(sawing.click_pad(x, y), []);
    }
    assert_eq!(sawing.tap("squeeze/click"), []);

    lost.set("grip/pose", 0.0);
    assert_eq!(lost.tap("trigger/value"), []);
}

#[test]
fn an_interrupted_aim_goes_nowhere() {
    let [mut wand, _] = Wand::vives();
    wand.set_axes("trackpad", 0.0, 1.0);
    wand.set("trackpad/click", 1.0);
    assert!(wand.controls.is_aiming());
    wand.controls.interrupt();
    assert_eq!(wand.set("trackpad/click", 0.0), []);
}

#[test]
fn the_other_controllers_reach_the_same_actions() {
    let [_, index, touch, simple] = &PROFILES;
    for (profile, side, menu, next) in
        [(index, Side::Left, "b", "a"), (touch, Side::Left, "y", "x"), (touch, Side::Right, "b", "a")]
    {
        let mut wand = Wand::new(profile, side);
        assert_eq!([wand.tap("trigger/value"), wand.tap("squeeze/value")].concat(), [Take, Take]);
        assert_eq!(wand.tap(&format!("{menu}/click")), [ToggleMenu]);
        assert_eq!(wand.tap(&format!("{next}/click")), [Fetch(ToolKind::HandSaw)]);
        let pushes = [(0.9, 0.0), (0.5, 0.0), (0.9, 0.0), (0.0, 0.0), (0.0, 0.9), (0.6, 0.6), (0.0, 0.0)];
        assert_eq!(pushes.map(|(x, y)| wand.set_axes("thumbstick", x, y)).concat(), [TurnRight, Teleport]);
    }
    let mut wand = Wand::new(simple, Side::Right);
    assert_eq!([wand.tap("select/click"), wand.tap("menu/click")].concat(), [Take, ToggleMenu]);
}
