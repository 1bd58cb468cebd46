//! The things that a scene's files hold.

use std::path::PathBuf;

use kerf_scene::keys::{Kind, THINGS, Thing};
use toml::{Table, Value};

use crate::address::{Address, Step, get};
use crate::draft::{Draft, File};

/// One table that stands for a thing.
#[derive(Clone)]
pub struct Item {
    /// What it is.
    pub thing: &'static Thing,
    /// Where it is written.
    pub file: PathBuf,
    /// In that file.
    pub address: Address,
    /// Its place among those of its kind in all the files, which is its place in the loaded scene.
    pub ordinal: usize,
    /// Its name, or else its kind and a number.
    pub label: String,
}

impl Item {
    /// Whether it is of the kind whose last key this is, such as `body` or `fill`.
    pub fn is(&self, key: &str) -> bool {
        self.thing.path.last() == Some(&key)
    }

    /// Whether another is the same table, whatever has been changed in it.
    pub fn is_same(&self, other: &Self) -> bool {
        self.file == other.file && self.address == other.address
    }
}

impl Draft {
    /// An item's keys.
    pub fn table_of(&self, item: &Item) -> Option<&Table> {
        get(self.values(&item.file)?, &item.address)?.as_table()
    }
}

pub(crate) fn outline(files: &[File]) -> Vec<Item> {
    let mut items = Vec::new();
    for thing in &THINGS {
        let (path, first): (Address, _) = (thing.path.iter().map(|&key| key.into()).collect(), items.len());
        for (file, found) in files.iter().filter_map(|file| Some((file, get(&file.values, &path)?))) {
            let tables: Vec<(Option<Step>, &Value)> = match (thing.kind(), found) {
                (Kind::List { .. }, Value::Array(list)) => {
                    (0..).map(|index| Some(Step::Index(index))).zip(list).collect()
                }
                (Kind::Named(_), Value::Table(named)) => {
                    named.iter().map(|(name, own)| (Some(name.as_str().into()), own)).collect()
                }
                (Kind::Table(_), _) => vec![(None, found)],
                _ => Vec::new(),
            };
            for (step, table) in tables.into_iter().filter(|(_, table)| table.is_table()) {
                let ordinal = items.len() - first;
                let given = step.as_ref().and_then(Step::key).or_else(|| table.get("name")?.as_str());
                let label = match (given, &step) {
                    (Some(name), _) => name.replace(char::is_control, " "),
                    (None, Some(_)) => format!("{} {}", thing.noun, ordinal + 1),
                    (None, None) => thing.noun.to_owned(),
                };
                items.push(Item {
                    thing,
                    file: file.path.clone(),
                    address: path.iter().cloned().chain(step).collect(),
                    ordinal,
                    label,
                });
            }
        }
    }
    items
}
