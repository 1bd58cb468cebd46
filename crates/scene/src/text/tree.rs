//! TOML values that remember where they were written, so that several files and overrides can make one tree.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::diagnostics::Place;

pub(crate) type Entries = BTreeMap<String, Node>;

pub(crate) enum Value {
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    Date,
    List(Vec<Node>),
    Table(Entries),
    /// Something was written here, and its error has been reported. Nothing more is said of it.
    Refused,
}

pub(crate) struct Node {
    pub value: Value,
    pub place: Place,
    /// Where its key is; for an item of a list, the same as `place`.
    pub key_place: Place,
}

impl Node {
    pub(crate) fn new(value: Value, place: Place) -> Self {
        Self { value, place, key_place: place }
    }

    pub(crate) fn is_refused(&self) -> bool {
        matches!(self.value, Value::Refused)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.entries()?.get(key)
    }

    pub(crate) fn entries(&self) -> Option<&Entries> {
        if let Value::Table(entries) = &self.value { Some(entries) } else { None }
    }

    /// A list's items; none for anything else.
    pub(crate) fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match self.value {
            Value::Integer(whole) => Some(whole as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    /// An integer, or a float with no fraction.
    pub(crate) fn whole(&self) -> Option<i128> {
        match self.value {
            Value::Integer(whole) => Some(whole),
            Value::Float(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        }
    }

    pub(crate) fn numbers<const N: usize>(&self) -> Option<[f32; N]> {
        let items: &[Self; N] = self.items().try_into().ok()?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number()? as f32;
        }
        Some(numbers)
    }

    pub(crate) fn vector(&self) -> Option<Vec3> {
        self.numbers().map(Vec3::from)
    }

    /// Appends a text that is the same for the same numbers under the same keys, however they were written.
    pub(crate) fn write_canonical(&self, out: &mut String) {
        out.push('(');
        out.extend(self.number().map(|number| number.to_bits().to_string()));
        self.items().iter().for_each(|item| item.write_canonical(out));
        for (key, node) in self.entries().into_iter().flatten() {
            out.push_str(key);
            node.write_canonical(out);
        }
        out.push(')');
    }

    /// What kind of value this is, for a message.
    pub(crate) fn described(&self) -> String {
        match &self.value {
            Value::Bool(value) => format!("`{value}`"),
            Value::Integer(_) | Value::Float(_) => "a number".to_owned(),
            Value::Text(_) => "a string".to_owned(),
            Value::Date => "a date".to_owned(),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".to_owned(),
            Value::Refused => "an error".to_owned(),
        }
    }
}
