//! Body names that are unique and safe as file names on Linux, macOS and Windows.

use std::collections::{BTreeMap, BTreeSet};

use crate::limits::MAX_FILE_STEM_BYTES;

/// The names in use. Two names clash when they differ only in case, as they would on macOS and Windows.
#[derive(Clone, Debug, Default)]
pub struct Names {
    taken: BTreeSet<String>,
    /// For each name that clashed. Every number from 2 to this is taken, so the pieces of a long run need no entries.
    last_number: BTreeMap<String, u64>,
}

impl Names {
    /// Takes a free, safe name: `wanted`, with `_` for what is unsafe, and `-2`, `-3`, … added if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let safe = file_safe(wanted);
        if !self.is_numbered(&folded(&safe)) && self.taken.insert(folded(&safe)) {
            return safe;
        }
        let number = self.last_number.entry(folded(&safe)).or_insert(1);
        loop {
            *number += 1;
            let numbered = format!("{safe}-{number}");
            if !self.taken.contains(&folded(&numbered)) {
                return numbered;
            }
        }
    }

    fn is_numbered(&self, name: &str) -> bool {
        let Some((stem, digits)) = name.rsplit_once('-') else { return false };
        let number = digits.parse::<u64>().ok().filter(|number| number.to_string() == digits);
        number.zip(self.last_number.get(stem)).is_some_and(|(number, &last)| (2..=last).contains(&number))
    }

    /// How many it stores.
    pub fn count(&self) -> usize {
        self.taken.len() + self.last_number.len()
    }

    /// Marks `name` as in use.
    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(folded(name));
    }
}

/// Through upper case first, which joins letters such as `ς` and `σ` as the file systems do.
fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_uppercase().to_lowercase() }
}

/// `wanted`, with `_` for whatever some file system would refuse, drop or hide.
pub fn file_safe(wanted: &str) -> String {
    let kept = &wanted[..wanted.floor_char_boundary(MAX_FILE_STEM_BYTES)];
    let safe = kept.char_indices().map(|(at, letter)| {
        let at_an_end = at == 0 || at + letter.len_utf8() == kept.len();
        let plain = letter.is_alphanumeric() || "-_+=,()[]#@".contains(letter);
        if plain || (matches!(letter, '.' | ' ') && !at_an_end) { letter } else { '_' }
    });
    let safe: String = safe.collect();
    if safe.is_empty() {
        "body".to_owned()
    } else if is_windows_device(&safe) {
        format!("_{safe}")
    } else {
        safe
    }
}

/// Windows keeps these for devices, whatever extension follows.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(stem.as_str(), "con" | "prn" | "aux" | "nul")
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_names_are_kept() {
        for name in ["statue", "Row 12", "v1.2", "größe", "岩", "console"] {
            assert_eq!(Names::default().claim(name), name);
        }
    }

    #[test]
    fn unsafe_names_are_changed() {
        let cases =
            [("../up", "_._up"), ("a\\b:c*", "a_b_c_"), ("end. ", "end._"), ("", "body"), ("CON", "_CON"), ("\n", "_")];
        for (wanted, given) in cases.into_iter().chain([("lpt1.x", "_lpt1.x")]) {
            assert_eq!(Names::default().claim(wanted), given);
        }
        assert!(Names::default().claim(&"é".repeat(1000)).len() <= MAX_FILE_STEM_BYTES);
    }

    #[test]
    fn no_name_is_given_twice_and_numbered_ones_take_no_memory() {
        let (mut names, mut random, mut given) = (Names::default(), kerf_geometry::Random::new(1), BTreeSet::new());
        for _ in 0..20_000 {
            let tail = ["", "-1", "-2", "-02", "-+2", "-9", "-900", "-2-2", "-2-40"][random.below(9)];
            assert!(given.insert(names.claim(&format!("{}{tail}", ["a", "A", "b"][random.below(3)])).to_lowercase()));
        }
        assert!(names.count() <= 36);
    }

    #[test]
    fn clashes_are_numbered_whatever_the_case() {
        let mut names = Names::default();
        names.reserve("box-2");
        assert_eq!(["box", "Box", "box"].map(|name| names.claim(name)), ["box", "Box-3", "box-4"]);
    }
}
