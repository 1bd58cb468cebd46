//! The keys and the built-in materials as a page of the manual.

use super::schema::default_value;
use super::{Fallback, Key, TABLES, THINGS, Table};
use crate::material::{Material, built_in_materials};

const INTRODUCTION: &str = "# Scene file reference

Every key of a scene file. [Scene files](scene-files.md) is the guide, and `kerf schema` prints the same
keys as a JSON Schema. The examples, one after another, make a scene.

This page is generated from `crates/scene/src/keys/`. To bring it up to date, run
`cargo run -p kerf-scene --example reference > docs/scene-reference.md`.
";

const MATERIALS: &str = "
## Built-in materials

The figures are typical ones, rounded. Friction is dry, against the same material.

| name | density, kg/m³ | friction | restitution | strength, MPa | pattern | hardness | colour |
|---|--:|--:|--:|--:|---|--:|---|
";

/// The text of `docs/scene-reference.md`.
pub fn reference() -> String {
    let sections: String = TABLES.into_iter().map(section).collect();
    let materials: String = built_in_materials().iter().map(|material| material_row(material)).collect();
    format!("{INTRODUCTION}{sections}{MATERIALS}{materials}")
}

fn section(table: &Table) -> String {
    let heading = if table.heading.is_empty() { "Top of the file".to_owned() } else { format!("`{}`", table.heading) };
    let rows: String = table.keys.iter().map(key_row).collect();
    let thing = THINGS.iter().find(|thing| thing.table().heading == table.heading);
    let example = thing.map_or_else(String::new, |thing| format!("```toml\n{}```\n\n", thing.example));
    format!(
        "\n## {heading}\n\n{}\n\n{example}| key | meaning | value | default |\n|---|---|---|---|\n{rows}",
        table.meaning
    )
}

fn key_row(key: &Key) -> String {
    let default = match (key.fallback, default_value(key.fallback)) {
        (_, Some(value)) => format!("`{}`", value.to_string().replace(',', ", ")),
        (Fallback::Described(words), _) => words.to_owned(),
        _ => "**required**".to_owned(),
    };
    format!("| `{}` | {} | {} | {default} |\n", key.name, key.meaning, key.kind.described())
}

fn material_row(material: &Material) -> String {
    let Material { name, density, friction, restitution, hardness, .. } = material;
    let strength = material.strength.map_or("none".to_owned(), |pascals| (pascals / 1e6).to_string());
    let pattern = material.pattern.name();
    let [red, green, blue] = material.color.map(|share| (share * 255.0).round() as u8);
    let color = format!("#{red:02x}{green:02x}{blue:02x}");
    format!("| `{name}` | {density} | {friction} | {restitution} | {strength} | {pattern} | {hardness} | `{color}` |\n")
}
