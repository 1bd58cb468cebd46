//! Which input of each kind of controller is which control.
//!
//! The paths are those of the OpenXR specification's interaction profiles. A runtime drops a whole profile for one
//! path that it does not know.

use kerf_sim::Side;

/// What Kerf asks of a controller. Each is one OpenXR action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Grip,
    Aim,
    Trigger,
    Squeeze,
    Menu,
    NextTool,
    Pad,
    PadClick,
    Stick,
    Haptic,
}

/// One kind of controller.
pub struct Profile {
    pub path: &'static str,
    /// Paths below `/user/hand/left/` and `/user/hand/right/`.
    either_hand: &'static [(Control, &'static str)],
    /// Those that only the left has, and only the right.
    one_hand: [&'static [(Control, &'static str)]; 2],
    /// What the left and the right one call the button that opens the menu.
    pub menu_button: [&'static str; 2],
}

const EVERY_CONTROLLER: [(Control, &str); 3] =
    [(Control::Grip, "input/grip/pose"), (Control::Aim, "input/aim/pose"), (Control::Haptic, "output/haptic")];

pub const VIVE: Profile = Profile {
    path: "/interaction_profiles/htc/vive_controller",
    either_hand: &[
        (Control::Trigger, "input/trigger/value"),
        (Control::Squeeze, "input/squeeze/click"),
        (Control::Menu, "input/menu/click"),
        (Control::Pad, "input/trackpad"),
        (Control::PadClick, "input/trackpad/click"),
    ],
    one_hand: [&[], &[]],
    menu_button: ["Menu"; 2],
};

const INDEX: Profile = Profile {
    path: "/interaction_profiles/valve/index_controller",
    either_hand: &[
        (Control::Trigger, "input/trigger/value"),
        (Control::Squeeze, "input/squeeze/value"),
        (Control::Menu, "input/b/click"),
        (Control::NextTool, "input/a/click"),
        (Control::Stick, "input/thumbstick"),
    ],
    one_hand: [&[], &[]],
    menu_button: ["B"; 2],
};

const TOUCH: Profile = Profile {
    path: "/interaction_profiles/oculus/touch_controller",
    either_hand: &[
        (Control::Trigger, "input/trigger/value"),
        (Control::Squeeze, "input/squeeze/value"),
        (Control::Stick, "input/thumbstick"),
    ],
    one_hand: [
        &[(Control::Menu, "input/y/click"), (Control::Menu, "input/menu/click"), (Control::NextTool, "input/x/click")],
        &[(Control::Menu, "input/b/click"), (Control::NextTool, "input/a/click")],
    ],
    menu_button: ["Y", "B"],
};

const SIMPLE: Profile = Profile {
    path: "/interaction_profiles/khr/simple_controller",
    either_hand: &[(Control::Trigger, "input/select/click"), (Control::Menu, "input/menu/click")],
    one_hand: [&[], &[]],
    menu_button: ["Menu"; 2],
};

pub static PROFILES: [Profile; 4] = [VIVE, INDEX, TOUCH, SIMPLE];

pub fn side_name(side: Side) -> &'static str {
    match side {
        Side::Left => "left",
        Side::Right => "right",
    }
}

pub fn hand_path(side: Side) -> String {
    format!("/user/hand/{}", side_name(side))
}

impl Profile {
    /// Each control of one hand, with the whole path of its input.
    pub fn bindings(&self, side: Side) -> impl Iterator<Item = (Control, String)> {
        let bindings = EVERY_CONTROLLER.iter().chain(self.either_hand).chain(self.one_hand[side as usize]);
        bindings.map(move |&(control, path)| (control, format!("{}/{path}", hand_path(side))))
    }

    pub fn has(&self, wanted: Control) -> bool {
        self.either_hand.iter().any(|&(control, _)| control == wanted)
    }
}
