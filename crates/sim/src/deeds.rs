//! Tells where each thing that a user did began, so that it can be undone as a whole.

use kerf_scene::ToolKind;

use crate::cloth::ClothAction;
use crate::command::Command;
use crate::frame::Frame;

/// In seconds: sawing or pouring that pauses for less than this is one deed.
const PAUSE: f64 = 0.5;

/// Something that a user did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    /// Steps that had been taken before it began.
    pub step: u64,
    /// What it was, to follow "Undo".
    pub name: &'static str,
}

/// The deeds so far, oldest first.
#[derive(Clone, Default)]
pub struct Deeds {
    pub list: Vec<Deed>,
    /// The last time that a blade cut, and that fluid was poured.
    lasting: [Option<f64>; 2],
}

impl Deeds {
    /// For one step.
    pub fn watch(&mut self, commands: &[Command], [before, after]: [&Frame; 2]) {
        let has_blade = after.hands.iter().any(|hand| hand.tool.and_then(ToolKind::blade).is_some());
        let has_parted_cloth =
            before.cloths.iter().zip(&after.cloths).any(|(old, new)| new.positions.len() > old.positions.len());
        let cuts = after.hands.iter().any(|hand| hand.blade.is_guided) || has_blade && has_parted_cloth;
        let pours = commands.iter().any(|command| matches!(command, Command::Fluid(action) if action.adds));
        let [began_cut, began_pour] = [(0, cuts), (1, pours)].map(|(slot, goes_on): (usize, bool)| {
            goes_on && self.lasting[slot].replace(after.time).is_none_or(|last| before.time - last > PAUSE)
        });
        let has_struck = before.hands.iter().zip(&after.hands).any(|(old, new)| new.blade.blows > old.blade.blows);
        let felt = [(began_cut, "cut"), (has_struck, "blow"), (began_pour, "pour")].into_iter().find(|felt| felt.0);
        let name = felt.map(|felt| felt.1).or_else(|| commands.iter().find_map(name_of));
        self.list.extend(name.map(|name| Deed { step: before.step, name }));
    }

    /// Forgets those that began after this many steps.
    pub fn cut_back_to(&mut self, step: u64) {
        self.list.truncate(self.list.partition_point(|deed| deed.step < step));
        self.lasting = [None; 2];
    }
}

fn name_of(command: &Command) -> Option<&'static str> {
    Some(match command {
        Command::Slice(_) => "cut",
        Command::Strike(_) | Command::Impulse { .. } => "blow",
        Command::Explode(_) => "blast",
        Command::Spawn(_) => "new body",
        Command::Remove { .. } | Command::ClearOffcuts => "removal",
        Command::Clamp { .. } | Command::Unclamp { .. } => "clamp",
        Command::FreshStock => "fresh stock",
        Command::Grab { .. } | Command::Cloth(ClothAction::Grab { .. }) => "move",
        Command::Crowd(_) => "order",
        Command::Drag { .. }
        | Command::Release
        | Command::Hand(..)
        | Command::Cloth(_)
        | Command::Fluid(_)
        | Command::Abandon => {
            return None;
        }
    })
}
