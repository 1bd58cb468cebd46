//! The one description of the scene file's keys. The reader's checks and defaults, the JSON Schema and the reference
//! page all come from it.

mod examples;
mod reference;
mod schema;
mod tables;

pub use examples::{THINGS, Thing};
pub use reference::reference;
pub use schema::schema;
pub use tables::SCENE;
pub(crate) use tables::{MATERIAL, REGION, SIDES, TABLES};

use crate::suggest::one_of;

/// A TOML table with a fixed set of keys.
pub struct Table {
    /// What a file calls it; empty for the top of the file.
    pub heading: &'static str,
    /// For the reference and for editors.
    pub meaning: &'static str,
    /// In the order of the reference.
    pub keys: &'static [Key],
    /// Keys of which exactly one must be given.
    pub one_of: &'static [&'static str],
}

impl Table {
    /// The key of this name.
    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    pub(crate) fn key_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.keys.iter().map(|key| key.name)
    }
}

/// One key of a table.
pub struct Key {
    /// As files spell it.
    pub name: &'static str,
    /// What its value may be.
    pub kind: Kind,
    /// What holds without it.
    pub fallback: Fallback,
    /// For the reference and for editors.
    pub meaning: &'static str,
}

/// What a value may be. Ranges include their ends.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the plain kinds and their bounds are named for what they are")]
pub enum Kind {
    Bool,
    Number {
        min: f64,
        max: f64,
    },
    Whole {
        min: i64,
        max: i64,
    },
    Text,
    /// Text that is not empty.
    Name,
    /// `"#rrggbb"`.
    HexColor,
    Choice(&'static [&'static str]),
    List {
        item: &'static Kind,
        min: usize,
        max: usize,
    },
    /// A single value, or a list.
    Either(&'static Kind, &'static Kind),
    Table(&'static Table),
    /// Any number of tables, under names of the user's choice.
    Named(&'static Table),
    /// Any number of names, each under a name of the user's choice.
    Renames,
}

impl Kind {
    /// In words, for messages and the reference.
    pub(crate) fn described(&self) -> String {
        match self {
            Self::Bool => "`true` or `false`".to_owned(),
            Self::HexColor => "a colour such as `\"#c8443c\"`".to_owned(),
            Self::Choice(choices) => one_of(choices.iter().copied()),
            Self::Either(single, list) => format!("{}, or {}", single.described(), list.described()),
            Self::Named(_) => "named tables".to_owned(),
            Self::Renames => "a table of strings".to_owned(),
            Self::Whole { min, max } if min == max => min.to_string(),
            _ => format!("a {}", self.noun("")),
        }
    }

    fn noun(&self, plural: &str) -> String {
        match *self {
            Self::Number { min, max } => format!("number{plural} from {} to {}", short(min), short(max)),
            Self::Whole { min, max: i64::MAX } => format!("whole number{plural} from {min} to 2⁶³ − 1"),
            Self::Whole { min, max } => format!("whole number{plural} from {min} to {max}"),
            Self::Text | Self::Name => format!("string{plural}"),
            Self::Choice(choices) => format!("string{plural}, each {}", one_of(choices.iter().copied())),
            Self::List { item, min, max } => {
                let count = match (min, max) {
                    (0, usize::MAX) => String::new(),
                    (_, usize::MAX) => format!("{min} or more "),
                    _ if min == max => format!("{min} "),
                    _ => format!("{min} to {max} "),
                };
                format!("list{plural} of {count}{}", item.noun("s"))
            }
            _ => format!("table{plural}"),
        }
    }
}

/// A number without a long run of zeros.
fn short(number: f64) -> String {
    if number == 0.0 || (1e-4..1e6).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{:e}", number as f32)
    }
}

/// What holds when a key is left out.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the plain values are named for their types")]
pub enum Fallback {
    Required,
    /// Nothing, or something that depends on other keys, in these words.
    Described(&'static str),
    Bool(bool),
    Number(f64),
    Vector([f64; 3]),
    Text(&'static str),
}

impl Fallback {
    pub(crate) fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}
