//! An edit as changes to a file's text, each in the style of what is round it.

use std::ops::Range;

use kerf_formats::{decode_text, splice_text};
use toml::{Table, Value};

use crate::address::{Edit, Step, are_alike, get};
use crate::layout::{Entry, Layout};
use crate::write;

type Splice = (Range<usize>, String);

const NOT_TOML: &str = "it has a syntax error, which must be fixed in a text editor first";
const NO_WAY: &str = "the edit cannot be written in the style that it has there; make it in a text editor";

/// A file's bytes after some edits, in order. An error is the cause alone.
pub fn edited(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>, &'static str> {
    let before = values_of(bytes).ok_or(NOT_TOML)?;
    let mut wanted = Value::Table(before.clone());
    edits.iter().try_for_each(|edit| edit.apply(&mut wanted)).ok_or("what was edited is no longer in it")?;
    let one_by_one =
        || edits.iter().try_fold(bytes.to_vec(), |bytes, edit| rewritten(&bytes, &values_of(&bytes)?, edit));
    let after = replaced_at_once(bytes, &before, edits).or_else(one_by_one).ok_or(NO_WAY)?;
    if values_of(&after).is_some_and(|found| are_alike(&found.into(), &wanted)) { Ok(after) } else { Err(NO_WAY) }
}

/// If every edit gives a new value to another entry, the file is parsed once for them all.
fn replaced_at_once(bytes: &[u8], values: &Table, edits: &[Edit]) -> Option<Vec<u8>> {
    let text = decode_text(bytes);
    let (layout, mut splices) = (Layout::of(&text)?, Vec::new());
    let mut addresses = Vec::new();
    for edit in edits {
        let Edit::Set(address, new) = edit else { return None };
        let old = layout.entry(address).and(get(values, address))?;
        if !are_alike(old, new) {
            splices.extend(replace(&layout, address, [old, new])?);
        }
        addresses.push(address);
    }
    addresses.sort();
    addresses.is_sorted_by(|first, next| !next.starts_with(first)).then(|| spliced(bytes, splices))
}

fn spliced(bytes: &[u8], mut splices: Vec<Splice>) -> Vec<u8> {
    // Of two that are put in at one place, the later comes first.
    splices.reverse();
    splices.sort_by_key(|(range, _)| range.start);
    splice_text(bytes, &splices)
}

pub(crate) fn values_of(bytes: &[u8]) -> Option<Table> {
    decode_text(bytes).parse().ok()
}

fn rewritten(bytes: &[u8], values: &Table, edit: &Edit) -> Option<Vec<u8>> {
    let text = decode_text(bytes);
    let layout = Layout::of(&text)?;
    let then = |bytes: Vec<u8>| rewritten(&bytes, &values_of(&bytes)?, edit);
    let spliced = |splices| spliced(bytes, splices);
    Some(match edit {
        Edit::Set(address, value) => match get(values, address) {
            Some(old) if are_alike(old, value) => bytes.to_vec(),
            Some(old) if layout.entry(address).is_some() => spliced(replace(&layout, address, [old, value])?),
            Some(_) if address.last()?.key().is_some() => then(spliced(remove(&layout, address)?))?,
            Some(_) => return None,
            None => spliced(insert(&layout, address, value)?),
        },
        // Several dotted keys may be under one, and each moves the commas of the rest.
        Edit::Remove(address) if address.last()?.key().is_some() => match get(values, address) {
            Some(_) => then(spliced(remove(&layout, address)?))?,
            None => bytes.to_vec(),
        },
        Edit::Remove(address) => spliced(remove(&layout, address)?),
        Edit::Push(list, value) => spliced(push(&layout, list, value)?),
        Edit::Copy(address) => spliced(copy(&layout, address)?),
    })
}

/// Of a list that keeps its length, only the items that differ.
fn replace(layout: &Layout, address: &[Step], [old, new]: [&Value; 2]) -> Option<Vec<Splice>> {
    match old.as_array().zip(new.as_array()).filter(|(old, new)| old.len() == new.len()) {
        Some((old, new)) => {
            let changed = (0..old.len()).filter(|&index| !are_alike(&old[index], &new[index]));
            let each =
                changed.map(|index| replace(layout, &Step::Index(index).after(address), [&old[index], &new[index]]));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        }
        None => Some(vec![(layout.entry(address)?.value.clone(), write::inline(new))]),
    }
}

/// All the sections at a place, or else one of the entries.
fn remove(layout: &Layout, address: &[Step]) -> Option<Vec<Splice>> {
    let with_gap =
        |lines: &Range<usize>| lines.start - usize::from(layout.text[..lines.start].ends_with("\n\n"))..lines.end;
    let sections: Vec<Splice> =
        layout.sections_under(address).map(|section| (with_gap(&section.lines), String::new())).collect();
    if !sections.is_empty() {
        return Some(sections);
    }
    let entry = layout.entries.iter().find(|entry| entry.address.starts_with(address))?;
    let comma = layout.comma_after(entry.whole.end).filter(|_| entry.is_inline);
    let end = comma.map_or(entry.whole.end, |comma| comma + 1);
    let after = &layout.text[end..layout.line_end(end)];
    let ranges = if starts_its_line(layout, entry) && (after.trim().is_empty() || after.trim_start().starts_with('#')) {
        [layout.line_start(entry.whole.start)..layout.line_end(end), 0..0]
    } else if comma.is_some() {
        [entry.whole.start..end + after.len() - after.trim_start_matches(' ').len(), 0..0]
    } else {
        let earlier =
            layout.entries_in(&entry.address[..entry.depth]).rfind(|other| other.whole.end <= entry.whole.start);
        let comma = earlier.and_then(|earlier| layout.comma_after(earlier.whole.end));
        [
            layout.text[..entry.whole.start].trim_end_matches(' ').len()..end,
            comma.map_or(0..0, |comma| comma..comma + 1),
        ]
    };
    Some(ranges.into_iter().filter(|range| !range.is_empty()).map(|range| (range, String::new())).collect())
}

fn starts_its_line(layout: &Layout, entry: &Entry) -> bool {
    layout.text[layout.line_start(entry.whole.start)..entry.whole.start].trim().is_empty()
}

/// A key that is not there yet, after those that it is nearest of kin to.
fn insert(layout: &Layout, address: &[Step], value: &Value) -> Option<Vec<Splice>> {
    let is_written = |length: &usize| {
        layout.entry(&address[..*length]).is_some()
            || layout.sections.iter().any(|section| section.address == address[..*length])
    };
    let (holder, rest) = address.split_at((0..address.len()).rev().find(is_written)?);
    let keys: Vec<&str> = rest.iter().map(Step::key).collect::<Option<_>>()?;
    let kinship = |entry: &&Entry| entry.address.iter().zip(address).take_while(|(a, b)| a == b).count();
    let kin = layout.entries_in(holder).max_by_key(kinship);
    if let Some(braces) = layout.entry(holder) {
        return Some(append(layout, braces, &write::pair(&keys, value, write::inline)));
    }
    if holder.is_empty() && kin.is_none_or(|kin| kinship(&kin) == 0) {
        let section = match (value, keys.split_last()?) {
            (Value::Table(table), _) => Some(write::section(&keys, false, table)),
            (_, (_, [])) => None,
            (_, (&last, before)) => {
                Some(write::section(before, false, &Table::from_iter([(last.into(), value.clone())])))
            }
        };
        if let Some(section) = section {
            return Some(add_section(layout, &address[..1], &section));
        }
    }
    let own = layout.sections.iter().find(|section| section.address == holder)?;
    let (at, indent) = match kin {
        Some(kin) => (layout.line_end(kin.whole.end), layout.indent_at(kin.whole.start)),
        // A `#:schema` line must stay first.
        None if holder.is_empty() && layout.text.starts_with("#:") => (layout.line_end(0), ""),
        None => (own.lines.end, ""),
    };
    Some(vec![add_lines(layout, at, &format!("{indent}{}\n", write::pair(&keys, value, write::spread)))])
}

fn push(layout: &Layout, list: &[Step], value: &Value) -> Option<Vec<Splice>> {
    if let Some(brackets) = layout.entry(list) {
        return Some(append(layout, brackets, &write::inline(value)));
    }
    let keys: Vec<&str> = list.iter().filter_map(Step::key).collect();
    let is_in_braces = (1..list.len()).any(|length| layout.entry(&list[..length]).is_some());
    match (value, layout.sections_under(list).next()) {
        (Value::Table(table), Some(_)) => Some(add_section(layout, list, &write::section(&keys, true, table))),
        (Value::Table(table), None) if keys.len() == list.len() && !is_in_braces => {
            Some(add_section(layout, &list[..1], &write::section(&keys, true, table)))
        }
        _ => insert(layout, list, &Value::Array(vec![value.clone()])),
    }
}

fn copy(layout: &Layout, address: &[Step]) -> Option<Vec<Splice>> {
    let list = address.split_last()?.1;
    if let Some(entry) = layout.entry(address) {
        return Some(append(layout, layout.entry(list)?, &layout.text[entry.value.clone()]));
    }
    let parts: Vec<&str> =
        layout.sections_under(address).map(|section| layout.text[section.lines.clone()].trim_end()).collect();
    Some(add_section(layout, list, &(parts.join("\n\n") + "\n")))
}

/// After the last section under `family`, or else at the end.
fn add_section(layout: &Layout, family: &[Step], section: &str) -> Vec<Splice> {
    let at = layout.sections_under(family).next_back().map_or(layout.text.len(), |last| last.lines.end);
    let gap = if at == 0 || layout.text[..at].ends_with("\n\n") { "" } else { "\n" };
    vec![add_lines(layout, at, &format!("{gap}{section}"))]
}

/// At the start of a line, or at the end of a last line that has no ending.
fn add_lines(layout: &Layout, at: usize, lines: &str) -> Splice {
    let is_open = at > 0 && !layout.text[..at].ends_with('\n');
    (at..at, if is_open { format!("\n{lines}") } else { lines.to_owned() })
}

/// Adds an item to braces or brackets: on a line of its own if the last one has that.
fn append(layout: &Layout, holder: &Entry, item: &str) -> Vec<Splice> {
    let (open, close) = (holder.value.start, holder.value.end - 1);
    let Some(last) = layout.entries_in(&holder.address).next_back() else {
        let space = if layout.text[open..].starts_with('{') { " " } else { "" };
        let end = if layout.text[open + 1..close].trim().is_empty() { close } else { open + 1 };
        return vec![(open + 1..end, format!("{space}{item}{space}"))];
    };
    let (end, comma) = (last.whole.end, layout.comma_after(last.whole.end));
    let next_line = layout.line_end(comma.unwrap_or(end));
    if !starts_its_line(layout, last) || next_line > close {
        return vec![(end..end, format!(", {item}"))];
    }
    let line = format!("{}{item}{}\n", layout.indent_at(last.whole.start), if comma.is_some() { "," } else { "" });
    [(next_line..next_line, line)].into_iter().chain(comma.is_none().then(|| (end..end, ",".into()))).collect()
}
