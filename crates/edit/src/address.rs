//! Places in a file's values, and what can be done there.

use toml::{Table, Value};

/// From a table or a list to one of its values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// In a table.
    Key(String),
    /// In a list, from 0.
    Index(usize),
}

/// From the top of a file.
pub type Address = Vec<Step>;

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl Step {
    /// Its key, unless it is an index.
    pub fn key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }

    /// The place that it leads to from another.
    pub fn after(self, address: &[Self]) -> Address {
        address.iter().cloned().chain([self]).collect()
    }
}

/// One change to one file.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Replaces a value, or adds a key with the tables that lead to it.
    Set(Address, Value),
    /// Takes out a key or an item.
    Remove(Address),
    /// Adds an item to the end of a list, which need not be there yet.
    Push(Address, Value),
    /// Adds a copy of an item, as it is written, to the end of its list.
    Copy(Address),
}

/// The value at a place.
pub fn get<'a>(root: &'a Table, address: &[Step]) -> Option<&'a Value> {
    let (first, rest) = address.split_first()?;
    rest.iter().try_fold(root.get(first.key()?)?, |value, step| match step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.get(index),
    })
}

/// Calls `visit` with every value in another, itself first, and with where it is.
pub(crate) fn walk(value: &Value, address: &mut Address, visit: &mut impl FnMut(&[Step], &Value)) {
    visit(address, value);
    let entries = value.as_table().into_iter().flatten().map(|(key, value)| (Step::Key(key.clone()), value));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, value)| (Step::Index(index), value));
    for (step, value) in entries.chain(items) {
        address.push(step);
        walk(value, address, visit);
        address.pop();
    }
}

/// The last key on the way to a place, and the one before that.
pub(crate) fn last_keys(address: &[Step]) -> [&str; 2] {
    let mut keys = address.iter().rev().filter_map(Step::key);
    let last = keys.next().unwrap_or_default();
    [keys.next().unwrap_or_default(), last]
}

impl Edit {
    /// Does to values what [`edited`](crate::edited) does to their text. `None` if its place is not there.
    pub fn apply(&self, root: &mut Value) -> Option<()> {
        match self {
            Self::Set(address, value) => *reach(root, address)? = value.clone(),
            Self::Remove(address) => match (address.split_last()?, reach(root, &address[..address.len() - 1])?) {
                ((Step::Key(key), _), Value::Table(table)) => _ = table.remove(key)?,
                ((&Step::Index(index), _), Value::Array(items)) if index < items.len() => _ = items.remove(index),
                _ => return None,
            },
            Self::Push(address, value) => match reach(root, address)? {
                Value::Array(items) => items.push(value.clone()),
                absent if absent.as_table().is_some_and(Table::is_empty) => *absent = Value::Array(vec![value.clone()]),
                _ => return None,
            },
            Self::Copy(address) => {
                let copy = get(root.as_table()?, address)?.clone();
                reach(root, address.split_last()?.1)?.as_array_mut()?.push(copy);
            }
        }
        Some(())
    }
}

/// A key that is missing becomes an empty table.
fn reach<'a>(root: &'a mut Value, address: &[Step]) -> Option<&'a mut Value> {
    address.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => Some(value.as_table_mut()?.entry(key).or_insert(Table::new().into())),
        Step::Index(index) => value.get_mut(index),
    })
}

/// Whether two values mean the same in a scene, where `2` is `2.0` and a key with nothing in it is as good as none.
pub(crate) fn are_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Table(a), Value::Table(b)) => {
            let covers = |a: &Table, b: &Table, same: fn(&Value, &Value) -> bool| {
                a.iter().all(|(key, own)| b.get(key).map_or_else(|| is_hollow(own), |other| same(own, other)))
            };
            covers(a, b, are_alike) && covers(b, a, |_, _| true)
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b)),
        (&Value::Integer(whole), &Value::Float(number)) | (&Value::Float(number), &Value::Integer(whole)) => {
            whole as f64 == number
        }
        (Value::Float(a), Value::Float(b)) => a == b || a.is_nan() && b.is_nan(),
        _ => a == b,
    }
}

fn is_hollow(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_table().is_some_and(|table| table.values().all(is_hollow))
}
