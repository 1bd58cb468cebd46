//! The built-in materials with the scene's changes, and the scene's own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kerf_formats::excerpt;

use crate::diagnostics::{Diagnostics, Origin, Place};
use crate::keys::MATERIAL;
use crate::material::{Material, Pattern, built_in_materials};
use crate::suggest::one_of;
use crate::text::{Fields, Node};

/// The scene's `[material.NAME]` tables, each `None` if it was refused.
type Tables<'a> = BTreeMap<&'a str, Option<Fields<'a>>>;

pub(super) struct Materials {
    built_in: Vec<Arc<Material>>,
    /// Those that have a table in the scene.
    own: BTreeMap<String, Arc<Material>>,
}

impl Materials {
    pub(super) fn read(top: Fields, diagnostics: &mut Diagnostics) -> Self {
        let nodes = top.given("material").and_then(Node::entries).into_iter().flatten();
        let tables: Tables = nodes.map(|(name, node)| (name.as_str(), Fields::new(node, &MATERIAL))).collect();
        let mut materials = Self { built_in: built_in_materials(), own: BTreeMap::new() };
        materials.refuse_stray_overrides(top, &tables, diagnostics);
        for name in tables.keys() {
            materials.resolve(name, &tables, diagnostics);
        }
        materials
    }

    /// The material called `name`, which is written at `place`.
    pub(super) fn find(&self, name: &str, place: Place, diagnostics: &mut Diagnostics) -> Option<Arc<Material>> {
        let found = self.own.get(name).or_else(|| self.built_in(name));
        if found.is_none() {
            self.report_unknown(name, place, self.own.keys().map(String::as_str), diagnostics);
        }
        found.cloned()
    }

    pub(super) fn into_list(mut self) -> Vec<Arc<Material>> {
        let changed = self.built_in.into_iter().map(|material| self.own.remove(&material.name).unwrap_or(material));
        let mut list: Vec<_> = changed.collect();
        list.extend(self.own.into_values());
        list
    }

    fn built_in(&self, name: &str) -> Option<&Arc<Material>> {
        self.built_in.iter().find(|material| material.name == name)
    }

    fn report_unknown<'a>(
        &'a self,
        name: &str,
        place: Place,
        own: impl Iterator<Item = &'a str>,
        diagnostics: &mut Diagnostics,
    ) {
        let built_in = || self.built_in.iter().map(|material| material.name.as_str());
        if let Some(error) = diagnostics.unknown(place, "material", name, own.chain(built_in())) {
            error.help(format!("define it in a `[material.{}]` table, or use {}", excerpt(name), one_of(built_in())));
        }
    }

    /// A slip in `material.rock.friction=0` would otherwise make a new material and change nothing.
    fn refuse_stray_overrides(&self, top: Fields, tables: &Tables, diagnostics: &mut Diagnostics) {
        let of_bodies = top.tables("body").into_iter().filter_map(|body| body?.text("material"));
        let used: BTreeSet<&str> = of_bodies.chain(tables.values().filter_map(|&table| table?.text("base"))).collect();
        for (&name, table) in tables {
            if let Some(table) = table
                && matches!(diagnostics.texts[table.start().text].origin, Origin::Override)
                && !used.contains(name)
                && self.built_in(name).is_none()
            {
                self.report_unknown(
                    name,
                    table.start(),
                    tables.keys().copied().filter(|&other| other != name),
                    diagnostics,
                );
            }
        }
    }

    /// Follows `base` down from `name` to a material that is known, then builds each one on the way back.
    fn resolve<'a>(&mut self, mut name: &'a str, tables: &Tables<'a>, diagnostics: &mut Diagnostics) {
        let (mut chain, mut in_chain) = (Vec::new(), BTreeSet::new());
        let mut material = loop {
            if let Some(known) = self.own.get(name) {
                break Some(known);
            }
            let Some(&table) = tables.get(name) else { break self.built_in(name) };
            chain.push((name, table));
            in_chain.insert(name);
            let Some((base, place)) = table.and_then(|table| Some((table.text("base")?, table.place("base")))) else {
                break self.built_in(name);
            };
            if base == name && self.built_in(name).is_some() {
                break self.built_in(name);
            } else if in_chain.contains(base) {
                diagnostics.error(place, format!("material `{}` is based on itself", excerpt(base)));
                break None;
            } else if !tables.contains_key(base) && self.built_in(base).is_none() {
                self.report_unknown(base, place, tables.keys().copied().filter(|&other| other != name), diagnostics);
            }
            name = base;
        }
        .map_or_else(Material::default, |base| Material::clone(base));
        for (name, table) in chain.into_iter().rev() {
            material.name = name.to_owned();
            if let Some(table) = table {
                change(&mut material, table);
            }
            self.own.insert(name.to_owned(), Arc::new(material.clone()));
        }
    }
}

fn change(material: &mut Material, table: Fields) {
    let given = |key: &str| table.given(key).and_then(Node::number).map(|number| number as f32);
    for (key, value) in [
        ("density", &mut material.density),
        ("friction", &mut material.friction),
        ("restitution", &mut material.restitution),
        ("hardness", &mut material.hardness),
        ("roughness", &mut material.roughness),
        ("metallic", &mut material.metallic),
        ("opacity", &mut material.opacity),
    ] {
        *value = given(key).unwrap_or(*value);
    }
    material.strength = given("strength").or(material.strength);
    let pattern =
        Pattern::ALL.into_iter().find(|pattern| table.given("pattern").and_then(Node::text) == Some(pattern.name()));
    material.pattern = pattern.unwrap_or(material.pattern);
    material.color = table.color("color").unwrap_or(material.color);
}
