//! One controller's buttons, turned into what the player means by them.

#[cfg(test)]
mod tests;

use glam::Vec2;
use kerf_geometry::Pose;
use kerf_scene::ToolKind;

use super::bindings::Control;

/// An analogue button goes down past the first level and comes up below the second, so that it cannot chatter.
const PRESS: f32 = 0.6;
const RELEASE: f32 = 0.35;

/// A click nearer than this to the middle of a trackpad has no direction.
const PAD_MIDDLE: f32 = 0.3;

/// The tools that a hand can hold, in the order that it goes through them.
pub const TOOLS: [ToolKind; 4] = [ToolKind::HandSaw, ToolKind::PoweredSaw, ToolKind::Knife, ToolKind::Hammer];

/// Where one hand's inputs come from. A control that the controller lacks is at rest.
pub trait Inputs {
    /// None while it is not tracked.
    fn pose(&self, control: Control) -> Option<Pose>;
    fn level(&self, control: Control) -> f32;
    fn is_down(&self, control: Control) -> bool;
    fn axes(&self, control: Control) -> Vec2;
}

/// A controller in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controller {
    pub poses: Option<Poses>,
    trigger: f32,
    squeeze: f32,
    menu: bool,
    next_tool: bool,
    /// Where the trackpad is pressed, if it is.
    pad: Option<Vec2>,
    stick: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub struct Poses {
    /// In the middle of the fist, with −Z along the handle.
    pub grip: Pose,
    /// With −Z the way that the controller points.
    pub aim: Pose,
}

impl Controller {
    pub fn read(inputs: &impl Inputs) -> Self {
        Self {
            poses: inputs.pose(Control::Grip).zip(inputs.pose(Control::Aim)).map(|(grip, aim)| Poses { grip, aim }),
            trigger: inputs.level(Control::Trigger),
            squeeze: inputs.level(Control::Squeeze),
            menu: inputs.is_down(Control::Menu),
            next_tool: inputs.is_down(Control::NextTool),
            pad: inputs.is_down(Control::PadClick).then(|| inputs.axes(Control::Pad)),
            stick: inputs.axes(Control::Stick),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Holding {
    #[default]
    Nothing,
    /// Anything that is not a tool.
    Work,
    Tool(ToolKind),
}

/// What a button's meaning depends on. The simulation's part of it can be some frames old.
#[derive(Clone, Copy, Debug, Default)]
pub struct Situation {
    pub holding: Holding,
    pub is_in_slot: bool,
    pub points_at_menu: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    Take,
    LetGo,
    Fetch(ToolKind),
    Motor(bool),
    TurnLeft,
    TurnRight,
    Teleport,
    ToggleMenu,
    Click,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    fn of(offset: Vec2) -> Self {
        match (offset.x.abs() > offset.y.abs(), offset.x > 0.0, offset.y > 0.0) {
            (true, true, _) => Self::Right,
            (true, false, _) => Self::Left,
            (false, _, true) => Self::Up,
            (false, _, false) => Self::Down,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Button {
    is_down: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Pressed,
    Released,
}

impl Button {
    fn set(&mut self, is_down: bool) -> Option<Edge> {
        let edge = if is_down { Edge::Pressed } else { Edge::Released };
        (std::mem::replace(&mut self.is_down, is_down) != is_down).then_some(edge)
    }

    fn is_down_at(&self, level: f32) -> bool {
        level > if self.is_down { RELEASE } else { PRESS }
    }

    fn set_level(&mut self, level: f32) -> Option<Edge> {
        self.set(self.is_down_at(level))
    }
}

/// What one hand remembers between frames.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    trigger: Button,
    squeeze: Button,
    menu: Button,
    next_tool: Button,
    steering: Button,
    /// It has reached for something, and lets go with its buttons unless that turns out to be a tool.
    is_grasping: bool,
    /// The tool goes when the button comes up, which is how people throw.
    is_putting_down: bool,
    runs_motor: bool,
    is_aiming: bool,
}

impl Controls {
    /// Whether it is choosing a place to teleport to.
    pub fn is_aiming(&self) -> bool {
        self.is_aiming
    }

    /// Call when something other than these buttons has filled or emptied the hand.
    pub fn forget_grasp(&mut self) {
        (self.is_grasping, self.is_putting_down) = (false, false);
    }

    /// Call when the runtime takes the buttons away: they will all seem to have come up.
    pub fn interrupt(&mut self) {
        (self.is_aiming, self.is_putting_down) = (false, false);
    }

    pub fn update(&mut self, controller: &Controller, situation: Situation) -> Vec<Intent> {
        let mut intents = Vec::new();
        self.handle(controller, situation, &mut intents);
        let direction = self.steer(controller, &mut intents);
        let next_tool = self.next_tool.set(controller.next_tool) == Some(Edge::Pressed);
        // A thumb slips easily in a hard stroke.
        match direction.or(next_tool.then_some(Direction::Down)).filter(|_| !situation.is_in_slot) {
            Some(Direction::Up) => self.is_aiming = true,
            Some(Direction::Left) => intents.push(Intent::TurnLeft),
            Some(Direction::Right) => intents.push(Intent::TurnRight),
            Some(Direction::Down) if situation.holding != Holding::Work => {
                self.forget_grasp();
                intents.push(Intent::Fetch(tool_after(situation.holding)));
            }
            Some(Direction::Down) | None => {}
        }
        if self.menu.set(controller.menu) == Some(Edge::Pressed) {
            intents.push(Intent::ToggleMenu);
        }
        intents
    }

    /// The trigger and the grip button.
    fn handle(&mut self, controller: &Controller, situation: Situation, intents: &mut Vec<Intent>) {
        let mut reaches = false;
        match (self.trigger.set_level(controller.trigger), situation.holding) {
            (Some(Edge::Pressed), _) if situation.points_at_menu => intents.push(Intent::Click),
            (Some(Edge::Pressed), Holding::Nothing) => reaches = true,
            (Some(Edge::Pressed), Holding::Tool(_)) => {
                self.runs_motor = true;
                intents.push(Intent::Motor(true));
            }
            (Some(Edge::Released), _) if std::mem::take(&mut self.runs_motor) => intents.push(Intent::Motor(false)),
            _ => {}
        }
        match (self.squeeze.set_level(controller.squeeze), situation.holding) {
            (Some(Edge::Pressed), Holding::Nothing) => reaches = true,
            // The Vive's grip buttons lie under the palm, and sawing squeezes them.
            (Some(Edge::Pressed), Holding::Tool(_)) => self.is_putting_down = !situation.is_in_slot,
            (Some(Edge::Released), _) if std::mem::take(&mut self.is_putting_down) => intents.push(Intent::LetGo),
            _ => {}
        }

        if reaches && controller.poses.is_some() {
            self.is_grasping = true;
            intents.push(Intent::Take);
        }
        let is_open = !self.trigger.is_down && !self.squeeze.is_down;
        if self.is_grasping && is_open && situation.holding != Holding::Nothing {
            self.is_grasping = false;
            intents.extend((situation.holding == Holding::Work).then_some(Intent::LetGo));
        }
    }

    /// The way that the trackpad or the stick has just been pushed. Letting it go ends a teleport's aim.
    fn steer(&mut self, controller: &Controller, intents: &mut Vec<Intent>) -> Option<Direction> {
        let stick = Some(controller.stick).filter(|stick| self.steering.is_down_at(stick.length()));
        let push = controller.pad.or(stick);
        match self.steering.set(push.is_some())? {
            Edge::Pressed => push.filter(|push| push.length() > PAD_MIDDLE).map(Direction::of),
            Edge::Released => {
                intents.extend(std::mem::take(&mut self.is_aiming).then_some(Intent::Teleport));
                None
            }
        }
    }
}

fn tool_after(holding: Holding) -> ToolKind {
    let held = TOOLS.iter().position(|&tool| holding == Holding::Tool(tool));
    TOOLS[held.map_or(0, |index| (index + 1) % TOOLS.len())]
}

pub fn tool_name(tool: ToolKind) -> &'static str {
    match tool {
        ToolKind::HandSaw => "Hand saw",
        ToolKind::PoweredSaw => "Powered saw",
        ToolKind::Knife => "Knife",
        ToolKind::Hammer => "Hammer",
        ToolKind::Vice => "Vice",
    }
}
