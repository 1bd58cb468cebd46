//! Checks on the names and numbers that callers pass in.

use glam::Vec3;

use crate::Error;

/// How alike two names must be, from 0 to 1, for one to be offered in place of the other.
const LEAST_LIKENESS: f64 = 0.6;

pub fn finite(what: &str, vector: [f32; 3]) -> Result<Vec3, Error> {
    let vector = Vec3::from(vector);
    if vector.is_finite() { Ok(vector) } else { Err(Error::new(format!("{what} must be finite, but is {vector}"))) }
}

/// "; did you mean `name`?" for the known name that is most like `wanted`, or nothing if none is.
pub fn suggestion<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let wanted = wanted.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let spelling = strsim::normalized_damerau_levenshtein(&wanted, &name);
        if wanted.len() >= 3 && name.contains(&wanted) { spelling.max(LEAST_LIKENESS) } else { spelling }
    };
    let close = known.into_iter().map(|name| (likeness(name), name)).filter(|&(score, _)| score >= LEAST_LIKENESS);
    let best = close.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"))
}
