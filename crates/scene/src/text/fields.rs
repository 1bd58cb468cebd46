//! Reads a checked table, with the defaults that the table of keys states.
//!
//! A getter gives `None` for a value that was refused, or that is absent and has no fixed default.

use glam::Vec3;

use super::tree::{Node, Value};
use crate::diagnostics::Place;
use crate::keys::{Fallback, Key, Kind, Table};
use crate::material::parse_color;

#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    node: &'a Node,
    table: &'static Table,
}

impl<'a> Fields<'a> {
    /// `None` if the table was refused.
    pub(crate) fn new(node: &'a Node, table: &'static Table) -> Option<Self> {
        node.entries().map(|_| Self { node, table })
    }

    fn key(self, name: &str) -> &'static Key {
        self.table.key(name).expect("the reader asks only for keys that the table lists")
    }

    pub(crate) fn given(self, name: &str) -> Option<&'a Node> {
        self.node.get(self.key(name).name)
    }

    /// Where the value is, or else the table.
    pub(crate) fn place(self, name: &str) -> Place {
        self.given(name).unwrap_or(self.node).place
    }

    fn read<T>(
        self,
        name: &str,
        given: impl FnOnce(&'a Node) -> Option<T>,
        absent: impl FnOnce(Fallback) -> Option<T>,
    ) -> Option<T> {
        self.given(name).map_or_else(|| absent(self.key(name).fallback), given)
    }

    pub(crate) fn flag(self, name: &str) -> Option<bool> {
        let given = |node: &Node| if let Value::Bool(flag) = node.value { Some(flag) } else { None };
        self.read(name, given, |fallback| if let Fallback::Bool(flag) = fallback { Some(flag) } else { None })
    }

    pub(crate) fn number(self, name: &str) -> Option<f64> {
        self.read(name, Node::number, Fallback::number)
    }

    pub(crate) fn whole(self, name: &str) -> Option<i128> {
        self.read(name, Node::whole, |fallback| fallback.number().map(|number| number as i128))
    }

    pub(crate) fn text(self, name: &str) -> Option<&'a str> {
        self.read(name, Node::text, |fallback| if let Fallback::Text(text) = fallback { Some(text) } else { None })
    }

    pub(crate) fn vector(self, name: &str) -> Option<Vec3> {
        self.read(name, Node::vector, |fallback| match fallback {
            Fallback::Vector(numbers) => Some(Vec3::from(numbers.map(|number| number as f32))),
            _ => None,
        })
    }

    pub(crate) fn color(self, name: &str) -> Option<[f32; 3]> {
        let node = self.given(name)?;
        node.text().and_then(parse_color).or_else(|| node.numbers())
    }

    pub(crate) fn table(self, name: &str) -> Option<Self> {
        let Kind::Table(table) = self.key(name).kind else { return None };
        Self::new(self.given(name)?, table)
    }

    /// The tables in a list, each `None` if it was refused.
    pub(crate) fn tables(self, name: &str) -> Vec<Option<Self>> {
        match (&self.key(name).kind, self.given(name)) {
            (Kind::List { item: Kind::Table(table), .. }, Some(list)) => {
                list.items().iter().map(|item| Self::new(item, table)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Where the table starts.
    pub(crate) fn start(self) -> Place {
        self.node.place
    }
}
