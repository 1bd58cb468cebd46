//! What a scene's files say, as plain values, for saving and editing.

use std::ops::Range;
use std::path::PathBuf;

use kerf_formats::{is_mesh_name, is_mocap_name};

use crate::diagnostics::Diagnostics;
use crate::text::{Node, Value};

/// The keys of a scene, with includes merged and overrides applied.
#[derive(Debug, Default)]
pub struct Written {
    /// Each path in it is the one that its file was read by. Keys are in the order of the files.
    pub table: toml::Table,
    /// The scene files, each after those that it includes. A mesh on the workbench has none.
    pub files: Vec<PathBuf>,
    /// For each `[[body]]`, its copies in [`Scene::bodies`](crate::Scene). The tools come after those.
    pub copies: Vec<Range<usize>>,
    /// Each file that another names, such as a texture, after that other.
    pub companions: Vec<[PathBuf; 2]>,
}

/// The part of `text` that is a path, if it is the value of a `key` that names a file. `table` is the key before that.
pub fn file_named<'a>([table, key]: [&str; 2], text: &'a str) -> Option<&'a str> {
    match (table, key) {
        ("", "include")
        | ("mesh", "file" | "hulls")
        | ("cloth", "posed")
        | ("fluid", "start")
        | ("crowd", "character") => Some(text),
        ("clips", _) => {
            let before_clip = text.match_indices('#').map(|(at, _)| &text[..at]).find(|file| is_mesh_name(file));
            before_clip.or((is_mesh_name(text) || is_mocap_name(text)).then_some(text))
        }
        _ => None,
    }
}

pub(crate) fn plain_table(root: &Node, diagnostics: &Diagnostics) -> toml::Table {
    entries_of(root, "", diagnostics)
}

fn entries_of(node: &Node, own_key: &str, diagnostics: &Diagnostics) -> toml::Table {
    let mut entries: Vec<_> = node.entries().into_iter().flatten().collect();
    entries.sort_by_key(|(_, node)| node.key_place);
    let plain = |(key, node): (&String, &Node)| Some((key.clone(), value_of(node, [own_key, key], diagnostics)?));
    entries.into_iter().filter_map(plain).collect()
}

fn value_of(node: &Node, keys: [&str; 2], diagnostics: &Diagnostics) -> Option<toml::Value> {
    Some(match &node.value {
        Value::Bool(flag) => (*flag).into(),
        Value::Integer(whole) => i64::try_from(*whole).map_or((*whole as f64).into(), toml::Value::from),
        Value::Float(number) => (*number).into(),
        Value::Text(text) => match file_named(keys, text) {
            Some(file) => {
                let path = diagnostics.folder_of(node.place).join(file.replace('\\', "/"));
                format!("{}{}", path.display(), &text[file.len()..]).into()
            }
            None => text.as_str().into(),
        },
        Value::List(items) => {
            toml::Value::Array(items.iter().filter_map(|item| value_of(item, keys, diagnostics)).collect())
        }
        Value::Table(_) => entries_of(node, keys[1], diagnostics).into(),
        Value::Date | Value::Refused => return None,
    })
}
