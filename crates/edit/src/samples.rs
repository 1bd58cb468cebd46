//! The value that a key starts with when it is added.

use kerf_scene::keys::{Fallback, Key, Kind};
use toml::Value;

use crate::write;

/// Its default, or else something that it allows.
pub fn sample_for(key: &Key) -> Value {
    let numbers = |numbers: &[f64]| Value::Array(numbers.iter().copied().map(write::exact).collect());
    match (key.fallback, key.name) {
        (Fallback::Bool(flag), _) => flag.into(),
        (Fallback::Number(number), _) => write::exact(number),
        (Fallback::Vector(vector), _) => numbers(&vector),
        (Fallback::Text(text), _) => text.into(),
        (_, "max") => numbers(&[1.0; 3]),
        (_, "axis" | "grain") => numbers(&[0.0, 0.0, 1.0]),
        (_, "spacing") => numbers(&[1.0; 3]),
        (_, "limits_deg" | "twist_limits_deg") => numbers(&[-45.0, 45.0]),
        (_, "limits") => numbers(&[-0.5, 0.5]),
        (_, "radius") => 0.25.into(),
        (_, "height") => 1.into(),
        (_, "cell") => 0.05.into(),
        (_, "cells") => numbers(&[20.0; 2]),
        (_, "strength") => 5e6.into(),
        (_, "time" | "stop") => 1.into(),
        (_, "points") if matches!(key.kind, Kind::List { min: 3, .. }) => {
            [[0.0, 0.0, 0.0], [0.5, 0.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, 0.5]]
                .map(|point| numbers(&point))
                .to_vec()
                .into()
        }
        _ => sample(&key.kind),
    }
}

/// The least that a kind of value allows.
pub fn sample(kind: &Kind) -> Value {
    match *kind {
        Kind::Bool => false.into(),
        Kind::Number { min, max } => write::exact(if min > 0.0 { 0.5 } else { 0.0_f64 }.clamp(min, max)),
        Kind::Whole { min, max } => 1.clamp(min, max).into(),
        Kind::Text => "".into(),
        Kind::Name => "name".into(),
        Kind::HexColor => "#c8443c".into(),
        Kind::Choice(choices) => choices[0].into(),
        Kind::List { item, min, .. } => vec![sample(item); min].into(),
        Kind::Either(single, _) => sample(single),
        Kind::Table(table) => {
            let is_needed =
                |key: &&Key| matches!(key.fallback, Fallback::Required) || table.one_of.first() == Some(&key.name);
            Value::Table(
                table.keys.iter().filter(is_needed).map(|key| (key.name.to_owned(), sample_for(key))).collect(),
            )
        }
        Kind::Named(_) | Kind::Renames => toml::Table::new().into(),
    }
}
