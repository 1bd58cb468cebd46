//! The two tracked hands, as the library gives them.

use kerf_scene::ToolKind;
use kerf_sim::{Frame, Side};

use crate::Error;
use crate::command::{any_body, pose};
use crate::input::suggestion;

/// Which hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hand {
    /// The left one.
    Left,
    /// The right one.
    Right,
}

/// What a hand does. It takes nothing until it has been moved to somewhere.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum HandAction {
    /// Goes to a pose. A held tool is pulled to have its grip there, its tip along −Z and its teeth towards −Y.
    Move {
        /// In world space.
        position: [f32; 3],
        /// A quaternion, `[x, y, z, w]`.
        rotation: [f32; 4],
    },
    /// Is no longer tracked. Its next move is a jump, which sweeps no cut.
    Lose,
    /// A tool snaps into the hand. Anything else is held as it lies, and comes out of its clamp.
    Take {
        /// Its name.
        body: String,
    },
    /// Takes a tool from wherever it is, or a new one if the world has none.
    Fetch {
        /// `hand_saw`, `powered_saw`, `knife` or `hammer`.
        kind: String,
    },
    /// What it holds keeps its velocity, unless a vice clamps it.
    LetGo,
    /// Runs or stops a powered saw.
    Trigger(bool),
}

/// What a hand holds and feels, for haptics.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HandState {
    /// The name of what it holds.
    pub held: Option<String>,
    /// Whether its blade's teeth are on something that they can cut.
    pub touching: bool,
    /// Whether a slot guides the blade.
    pub guided: bool,
    /// On the teeth, in N.
    pub pressure: f32,
    /// In m³/s.
    pub cutting_rate: f32,
    /// From 0 for a free blade to 1 for one that is twisted fast.
    pub binding: f32,
}

impl Hand {
    pub(crate) fn side(self) -> Side {
        Side::BOTH[self as usize]
    }
}

impl HandAction {
    pub(crate) fn resolve(self, frame: &Frame) -> Result<kerf_sim::HandAction, Error> {
        Ok(match self {
            Self::Move { position, rotation } => kerf_sim::HandAction::Move(pose(position, rotation)?),
            Self::Lose => kerf_sim::HandAction::Lose,
            Self::Take { body } => match any_body(frame, &body)? {
                found if found.info.is_free() || found.info.clamped => kerf_sim::HandAction::Take(found.id),
                _ => return Err(Error::new(format!("`{body}` cannot be moved, so a hand cannot take it"))),
            },
            Self::Fetch { kind } => {
                let held = || ToolKind::ALL.into_iter().filter(|&known| known != ToolKind::Vice);
                kerf_sim::HandAction::Fetch(held().find(|known| known.name() == kind).ok_or_else(|| {
                    Error::new(format!(
                        "a hand holds no tool `{kind}`{}",
                        suggestion(&kind, held().map(ToolKind::name))
                    ))
                })?)
            }
            Self::LetGo => kerf_sim::HandAction::LetGo,
            Self::Trigger(is_pulled) => kerf_sim::HandAction::Trigger(is_pulled),
        })
    }
}
