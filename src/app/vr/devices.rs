//! The headset and the controllers, through OpenXR's actions and spaces.

use bevy::prelude::*;
use bevy_mod_openxr::helper_traits::{ToQuat, ToVec2, ToVec3};
use kerf_geometry::Pose;
use kerf_sim::Side;
use openxr::{
    Action, ActionInput, ActionSet, ActionTy, AnyGraphics, Binding, Haptic, HapticVibration, Instance, Path, Posef,
    ReferenceSpaceType, Space, SpaceLocationFlags, Vector2f,
};

use super::bindings::{Control, PROFILES, Profile, hand_path};
use super::controls::{Controller, Inputs};
use super::haptics::Pulse;

type Session = openxr::Session<AnyGraphics>;

/// Made once, since bindings cannot be suggested again for a later session.
#[derive(Resource, Clone)]
pub struct Actions {
    set: ActionSet,
    hands: [Path; 2],
    grip: Action<Posef>,
    aim: Action<Posef>,
    trigger: Action<f32>,
    squeeze: Action<f32>,
    menu: Action<bool>,
    next_tool: Action<bool>,
    pad: Action<Vector2f>,
    pad_click: Action<bool>,
    stick: Action<Vector2f>,
    haptic: Action<Haptic>,
}

impl Actions {
    pub fn new(instance: &Instance) -> openxr::Result<Self> {
        let [left, right] = Side::BOTH.map(|side| instance.string_to_path(&hand_path(side)));
        let (set, hands) = (instance.create_action_set("sandbox", "Sandbox", 0)?, [left?, right?]);
        Ok(Self {
            grip: set.create_action("grip", "Hand", &hands)?,
            aim: set.create_action("aim", "Pointer", &hands)?,
            trigger: set.create_action("trigger", "Grab, run the saw or click", &hands)?,
            squeeze: set.create_action("squeeze", "Pick up or put down", &hands)?,
            menu: set.create_action("menu", "Menu", &hands)?,
            next_tool: set.create_action("next_tool", "Next tool", &hands)?,
            pad: set.create_action("pad", "Trackpad position", &hands)?,
            pad_click: set.create_action("pad_click", "Teleport, turn or change tool by trackpad", &hands)?,
            stick: set.create_action("stick", "Teleport, turn or change tool by stick", &hands)?,
            haptic: set.create_action("haptic", "Vibration", &hands)?,
            set,
            hands,
        })
    }

    pub fn suggest(&self, profile: &Profile) -> openxr::Result<()> {
        let instance = self.set.instance();
        let bindings = Side::BOTH.into_iter().flat_map(|side| profile.bindings(side));
        let bindings = bindings.map(|(control, path)| Ok(self.binding(control, instance.string_to_path(&path)?)));
        let bindings = bindings.collect::<openxr::Result<Vec<_>>>()?;
        instance.suggest_interaction_profile_bindings(instance.string_to_path(profile.path)?, &bindings)
    }

    fn binding(&self, control: Control, path: Path) -> Binding<'_> {
        match control {
            Control::Grip => Binding::new(&self.grip, path),
            Control::Aim => Binding::new(&self.aim, path),
            Control::Trigger => Binding::new(&self.trigger, path),
            Control::Squeeze => Binding::new(&self.squeeze, path),
            Control::Menu => Binding::new(&self.menu, path),
            Control::NextTool => Binding::new(&self.next_tool, path),
            Control::Pad => Binding::new(&self.pad, path),
            Control::PadClick => Binding::new(&self.pad_click, path),
            Control::Stick => Binding::new(&self.stick, path),
            Control::Haptic => Binding::new(&self.haptic, path),
        }
    }
}

/// Lives as long as one session, which its spaces keep from being destroyed.
#[derive(Resource)]
pub struct Devices {
    session: Session,
    actions: Actions,
    room: Space,
    head: Space,
    grips: [Space; 2],
    aims: [Space; 2],
}

impl Devices {
    pub fn attach(session: &Session, actions: &Actions) -> openxr::Result<Self> {
        session.attach_action_sets(&[&actions.set])?;
        let spaces = |action: &Action<Posef>| -> openxr::Result<_> {
            let [left, right] = actions.hands.map(|hand| action.create_space(session, hand, Posef::IDENTITY));
            Ok([left?, right?])
        };
        Ok(Self {
            session: session.clone(),
            actions: actions.clone(),
            room: session.create_reference_space(ReferenceSpaceType::STAGE, Posef::IDENTITY)?,
            head: session.create_reference_space(ReferenceSpaceType::VIEW, Posef::IDENTITY)?,
            grips: spaces(&actions.grip)?,
            aims: spaces(&actions.aim)?,
        })
    }

    pub fn head(&self, time: openxr::Time) -> Option<Pose> {
        self.locate(&self.head, time, SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID)
    }

    /// The buttons as they are now, and the poses as they will be at `time`.
    pub fn controllers(&self, time: openxr::Time) -> [Controller; 2] {
        match self.session.sync_actions(&[(&self.actions.set).into()]) {
            Ok(()) => Side::BOTH.map(|side| Controller::read(&Reading { devices: self, side, time })),
            Err(_) => default(),
        }
    }

    /// The kind of controller that the runtime presents a hand as.
    pub fn profile(&self, side: Side) -> Option<&'static Profile> {
        let path = self.session.current_interaction_profile(self.actions.hands[side as usize]).ok()?;
        let path = self.session.instance().path_to_string(Some(path).filter(|&path| path != Path::NULL)?).ok()?;
        PROFILES.iter().find(|profile| profile.path == path)
    }

    pub fn vibrate(&self, side: Side, pulse: Pulse) -> openxr::Result<()> {
        let duration = openxr::Duration::from_nanos((pulse.seconds * 1e9) as i64);
        let vibration = HapticVibration::new().amplitude(pulse.amplitude).frequency(pulse.frequency).duration(duration);
        self.actions.haptic.apply_feedback(&self.session, self.actions.hands[side as usize], &vibration)
    }

    fn locate(&self, space: &Space, time: openxr::Time, needed: SpaceLocationFlags) -> Option<Pose> {
        let location = space.locate(&self.room, time).ok().filter(|found| found.location_flags.contains(needed))?;
        Some(Pose::new(location.pose.position.to_vec3(), location.pose.orientation.to_quat())).filter(Pose::is_finite)
    }
}

/// One hand's inputs at one time.
struct Reading<'a> {
    devices: &'a Devices,
    side: Side,
    time: openxr::Time,
}

impl Reading<'_> {
    fn state<T: ActionInput + ActionTy + Default>(&self, action: &Action<T>) -> T {
        let state = action.state(&self.devices.session, self.devices.actions.hands[self.side as usize]);
        state.ok().filter(|state| state.is_active).map(|state| state.current_state).unwrap_or_default()
    }
}

impl Inputs for Reading<'_> {
    fn pose(&self, control: Control) -> Option<Pose> {
        let spaces = match control {
            Control::Grip => &self.devices.grips,
            Control::Aim => &self.devices.aims,
            _ => return None,
        };
        // A position that is valid but not tracked is a guess, which drifts and then snaps back.
        let valid = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
        self.devices.locate(&spaces[self.side as usize], self.time, valid | SpaceLocationFlags::POSITION_TRACKED)
    }

    fn level(&self, control: Control) -> f32 {
        match control {
            Control::Trigger => self.state(&self.devices.actions.trigger),
            Control::Squeeze => self.state(&self.devices.actions.squeeze),
            _ => 0.0,
        }
    }

    fn is_down(&self, control: Control) -> bool {
        match control {
            Control::Menu => self.state(&self.devices.actions.menu),
            Control::NextTool => self.state(&self.devices.actions.next_tool),
            Control::PadClick => self.state(&self.devices.actions.pad_click),
            _ => false,
        }
    }

    fn axes(&self, control: Control) -> Vec2 {
        match control {
            Control::Pad => self.state(&self.devices.actions.pad).to_vec2(),
            Control::Stick => self.state(&self.devices.actions.stick).to_vec2(),
            _ => Vec2::ZERO,
        }
    }
}
