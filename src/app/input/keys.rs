//! What each key does.

use bevy::input::keyboard::Key;
use bevy::prelude::*;

use crate::app::panels::Wish;
use crate::app::settings::{Overlay, Tool};

/// Keys that fly while held: right, up and ahead. They go by position, so they stay together on any layout.
pub const FLIGHT: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::Z),
    (KeyCode::KeyS, Vec3::NEG_Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

/// Keys that turn the head while held, with the way that a pointer would move to do the same.
pub const LOOKING: [(KeyCode, Vec2); 4] = [
    (KeyCode::ArrowLeft, Vec2::NEG_X),
    (KeyCode::ArrowRight, Vec2::X),
    (KeyCode::ArrowUp, Vec2::NEG_Y),
    (KeyCode::ArrowDown, Vec2::Y),
];

/// Ctrl, and Cmd for those who expect it.
pub const COMMAND: [KeyCode; 4] =
    [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];

pub const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];

/// The tools and then the overlays, in the order of their panels.
const SWITCHES: [KeyCode; Tool::OF_SOLIDS.len() + Overlay::OF_BODIES.len()] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, F2, F3, F4, F5, F6, F7]
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortcut {
    Pause,
    Step,
    StepBack,
    Reset,
    Slower,
    Faster,
    Home,
    Help,
    Panels,
    Lab,
    Mute,
    Dismiss,
    Ask(Wish),
    Choose(Tool),
    /// Uses a tool at the pointer, whichever is chosen.
    Use(Tool),
    Toggle(Overlay),
}

impl Shortcut {
    /// `command` is whether Ctrl, or Cmd, is down.
    pub fn of(position: KeyCode, meaning: &Key, [command, shift]: [bool; 2]) -> Option<Self> {
        let letter = if let Key::Character(text) = meaning { text.to_lowercase() } else { String::new() };
        if command {
            return Some(Self::Ask(match (letter.as_str(), shift) {
                ("q", _) => Wish::Quit,
                ("n", _) => Wish::New,
                ("o", _) => Wish::Open,
                ("s", false) => Wish::Save,
                ("s", true) => Wish::SaveAs,
                ("e", _) => Wish::Edit,
                ("z", false) => Wish::Undo,
                ("z" | "y", _) => Wish::Redo,
                ("d", _) => Wish::Duplicate,
                _ => return None,
            }));
        } else if FLIGHT.iter().any(|&(key, _)| key == position) {
            return None;
        } else if let Some(switch) = SWITCHES.iter().position(|&key| key == position) {
            return Tool::OF_SOLIDS
                .map(Self::Choose)
                .into_iter()
                .chain(Overlay::OF_BODIES.map(Self::Toggle))
                .nth(switch);
        }
        Some(match (meaning, letter.as_str()) {
            _ if position == KeyCode::Digit0 => Self::Choose(Tool::Pour),
            (_, "v") => Self::Choose(Tool::Stir),
            (Key::F8, _) => Self::Toggle(Overlay::Velocity),
            (_, "n") => Self::Choose(Tool::Direct),
            (Key::F9, _) => Self::Toggle(Overlay::Flow),
            (Key::F10, _) => Self::Toggle(Overlay::Levels),
            (_, "l") => Self::Lab,
            (_, "k") => Self::Choose(Tool::Select),
            (_, ",") => Self::StepBack,
            (Key::Space, _) => Self::Pause,
            (Key::Escape, _) => Self::Dismiss,
            (Key::F1, _) | (_, "h" | "?") => Self::Help,
            (Key::Delete | Key::Backspace, _) | (_, "x") => Self::Use(Tool::Delete),
            (_, "t") => Self::Use(Tool::Shoot),
            (_, "b") => Self::Use(Tool::Spawn),
            (_, "c") => Self::Use(Tool::Hammer),
            (_, "g") => Self::Use(Tool::Blast),
            (_, ".") => Self::Step,
            (_, "r") => Self::Reset,
            (_, "-") => Self::Slower,
            (_, "+" | "=") => Self::Faster,
            (_, "f") => Self::Home,
            (_, "p") => Self::Panels,
            (_, "m") => Self::Mute,
            _ => return None,
        })
    }

    /// Whether holding the key down does it again and again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::StepBack | Self::Use(Tool::Shoot | Tool::Spawn))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(position: KeyCode, text: &str, command: bool) -> Option<Shortcut> {
        Shortcut::of(position, &Key::Character(text.into()), [command, false])
    }

    #[test]
    fn letters_go_by_meaning_and_digits_by_position() {
        assert_eq!(typed(KeyCode::KeyR, "R", false), Some(Shortcut::Reset));
        assert_eq!(typed(KeyCode::KeyR, "r", true), None);
        // As on a French keyboard.
        assert_eq!(typed(KeyCode::KeyA, "q", true), Some(Shortcut::Ask(Wish::Quit)));
        assert_eq!(typed(KeyCode::Digit6, "-", false), Some(Shortcut::Choose(Tool::Blast)));
        assert_eq!(Shortcut::of(KeyCode::F3, &Key::F3, [false; 2]), Some(Shortcut::Toggle(Overlay::Hulls)));
        // As on a Dvorak one, where the key that flies up types a full stop.
        assert_eq!(typed(KeyCode::KeyE, ".", false), None);
    }
}
