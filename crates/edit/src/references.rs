//! The keys by which one thing names another, so that renaming or deleting it leaves no loose end.

use std::path::PathBuf;

use toml::Value;

use crate::address::{Address, Edit, Step, last_keys, walk};
use crate::draft::Draft;
use crate::outline::Item;

/// A table and its key, what that names, and how many steps lead from it up to what is lost without that.
const REFERENCES: [([&str; 2], &[&str], usize); 6] = [
    (["joint", "bodies"], &["body"], 2),
    (["fracture", "body"], &["body"], 1),
    (["attach", "body"], &["body"], 1),
    (["fill", "inside"], &["body", "cloth"], 1),
    (["probe", "follow"], &["body"], 0),
    (["body", "material"], &["material"], 0),
];

struct Reference {
    file: PathBuf,
    address: Address,
    /// The `-3` that picks a copy, or nothing.
    suffix: String,
    steps_to_dependant: usize,
}

impl Draft {
    /// Edits that make whatever names an item use a new name for it. There are none if another has that name, or
    /// they would then be that one's.
    pub(crate) fn redirections(&self, item: &Item, name: &str) -> Vec<(PathBuf, Edit)> {
        if self.items().iter().any(|other| other.thing.path == item.thing.path && self.name_of(other) == Some(name)) {
            return Vec::new();
        }
        let redirect =
            |Reference { file, address, suffix, .. }| (file, Edit::Set(address, format!("{name}{suffix}").into()));
        self.references_to(item).into_iter().map(redirect).collect()
    }

    /// The places of whatever cannot do without an item.
    pub(crate) fn dependants(&self, item: &Item) -> Vec<(PathBuf, Address)> {
        let place = |own: Reference| (own.file, own.address[..own.address.len() - own.steps_to_dependant].to_vec());
        self.references_to(item).into_iter().map(place).collect()
    }

    pub(crate) fn name_of<'a>(&'a self, item: &'a Item) -> Option<&'a str> {
        if item.is("material") { item.address.last()?.key() } else { self.table_of(item)?.get("name")?.as_str() }
    }

    fn references_to(&self, item: &Item) -> Vec<Reference> {
        let (Some(name), mut found) = (self.name_of(item), Vec::new()) else { return Vec::new() };
        let namesakes = |name: &str| {
            self.items()
                .iter()
                .filter(|other| other.thing.path == item.thing.path && self.name_of(other) == Some(name))
                .count()
        };
        // The name then stands for something even without this item.
        let is_built_in = item.is("material") && kerf_scene::built_in_materials().iter().any(|own| own.name == name);
        if is_built_in || namesakes(name) > 1 {
            return found;
        }
        for file in &self.files {
            walk(&Value::Table(file.values.clone()), &mut Vec::new(), &mut |address, value| {
                let is_base = item.is("material")
                    && matches!(address, [Step::Key(first), _, Step::Key(last)] if first == "material" && last == "base");
                let listed = REFERENCES
                    .iter()
                    .find(|(keys, kinds, _)| *keys == last_keys(address) && kinds.iter().any(|kind| item.is(kind)));
                let is_copy = |suffix: &str| {
                    item.is("body")
                        && suffix.strip_prefix('-').is_some_and(|copy| copy.parse::<usize>().is_ok())
                        && namesakes(&format!("{name}{suffix}")) == 0
                };
                if let Some(steps_to_dependant) = listed.map(|listed| listed.2).or(is_base.then_some(0))
                    && let Some(suffix) = value.as_str().and_then(|text| text.strip_prefix(name))
                    && (suffix.is_empty() || is_copy(suffix))
                {
                    found.push(Reference {
                        file: file.path.clone(),
                        address: address.to_vec(),
                        suffix: suffix.into(),
                        steps_to_dependant,
                    });
                }
            });
        }
        found
    }
}
