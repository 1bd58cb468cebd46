//! Values as the text that a person would write for them.

use glam::Vec3;
use toml::{Table, Value};

/// A list that is longer than this on one line gets a line for each item.
const WIDEST_LIST: usize = 100;

/// With the fewest digits that read back to the same `f32`.
pub fn number(number: f32) -> Value {
    exact(number.to_string().parse().expect("a printed number reads back"))
}

/// An integer, if it is one.
pub fn exact(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { Value::Integer(number as i64) } else { Value::Float(number) }
}

/// As three [`number`]s.
pub fn vector(vector: Vec3) -> Value {
    Value::Array(vector.to_array().map(number).into())
}

/// From its keys and values.
pub fn table<const N: usize>(entries: [(&str, Value); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// On one line.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(table) => {
            format!(
                "{{ {} }}",
                table.iter().map(|(key, value)| pair(&[key], value, inline)).collect::<Vec<_>>().join(", ")
            )
        }
        Value::String(text) => quoted(text),
        Value::Float(number) if number.is_finite() => format!("{number:?}"),
        _ => value.to_string(),
    }
}

/// The same, but a long list of lists or tables has a line for each.
pub(crate) fn spread(value: &Value) -> String {
    match (value.as_array(), inline(value)) {
        (Some(items), line) if line.len() > WIDEST_LIST && (items[0].is_array() || items[0].is_table()) => {
            items.iter().fold("[\n".to_owned(), |text, item| text + "  " + &inline(item) + ",\n") + "]"
        }
        (_, line) => line,
    }
}

/// A table whose only value is another goes into the key, as in `shape.box = { … }`.
pub(crate) fn pair(keys: &[&str], value: &Value, written: fn(&Value) -> String) -> String {
    match value.as_table().filter(|table| table.len() == 1).and_then(|table| table.iter().next()) {
        Some((key, inner)) if inner.is_table() || key == "compound" => pair(&[keys, &[key]].concat(), inner, written),
        _ => format!("{} = {}", dotted(keys), written(value)),
    }
}

/// A header and its lines. With `is_item`, the header is that of an item of a list.
pub(crate) fn section(keys: &[&str], is_item: bool, table: &Table) -> String {
    let header = if is_item { format!("[[{}]]\n", dotted(keys)) } else { format!("[{}]\n", dotted(keys)) };
    table.iter().fold(header, |text, (key, value)| text + &pair(&[key], value, spread) + "\n")
}

/// A whole scene file, with a section for each thing.
pub fn scene(root: &Table) -> String {
    let mut text = String::new();
    add_sections(&[], root, &mut text);
    text
}

fn add_sections(keys: &[&str], table: &Table, text: &mut String) {
    let is_section = |key: &str| {
        let path = [keys, &[key]].concat();
        keys == ["material"] || kerf_scene::keys::THINGS.iter().any(|thing| thing.path == path)
    };
    let own: Table =
        table.iter().filter(|(key, _)| !is_section(key)).map(|(key, value)| (key.clone(), value.clone())).collect();
    match keys {
        [] => own.iter().for_each(|(key, value)| *text += &(pair(&[key], value, spread) + "\n")),
        ["material"] => {}
        _ => *text += &format!("\n{}", section(keys, false, &own)),
    }
    for (key, value) in table.iter().filter(|(key, _)| is_section(key)) {
        let keys = [keys, &[key]].concat();
        value.as_table().into_iter().for_each(|inner| add_sections(&keys, inner, text));
        let items = value.as_array().into_iter().flatten().filter_map(Value::as_table);
        items.for_each(|item| *text += &format!("\n{}", section(&keys, true, item)));
    }
}

fn dotted(keys: &[&str]) -> String {
    let is_bare =
        |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    keys.iter().map(|&key| if is_bare(key) { key.to_owned() } else { quoted(key) }).collect::<Vec<_>>().join(".")
}

/// Always on one line, where TOML's own writers would choose several.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\n' => "\\n".to_owned(),
        _ if letter.is_control() => format!("\\u{:04X}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
