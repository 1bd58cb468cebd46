//! Where in a text each key, item and table is written.

use std::collections::BTreeMap;
use std::ops::Range;

use toml_edit::{Document, InlineTable, Item, Table, Value};

use crate::address::{Address, Step};

/// A key with its value, or an item of a list in brackets.
pub struct Entry {
    pub address: Address,
    /// From the start of its key, if it has one, to the end of its value.
    pub whole: Range<usize>,
    pub value: Range<usize>,
    /// How many steps of its address lead to the section, braces or brackets that it is written in.
    pub depth: usize,
    /// Whether those are braces or brackets.
    pub is_inline: bool,
}

/// A header and the keys under it. The top of the file is one with no header.
pub struct Section {
    pub address: Address,
    /// From the start of its header's line to the end of its last key's.
    pub lines: Range<usize>,
}

/// Both lists are in the order of the text.
pub struct Layout<'a> {
    pub text: &'a str,
    pub entries: Vec<Entry>,
    pub sections: Vec<Section>,
    /// In `entries`.
    places: BTreeMap<Address, usize>,
}

impl<'a> Layout<'a> {
    /// `None` if the text is not TOML.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut layout = Self { text, entries: Vec::new(), sections: Vec::new(), places: BTreeMap::new() };
        layout.add_section(Document::parse(text).ok()?.as_table(), Address::new(), 0..0)?;
        layout.entries.sort_by_key(|entry| entry.whole.start);
        layout.places = layout.entries.iter().map(|entry| entry.address.clone()).zip(0..).collect();
        layout.sections.sort_by_key(|section| (section.lines.start, section.address.len()));
        Some(layout)
    }

    pub fn entry(&self, address: &[Step]) -> Option<&Entry> {
        self.places.get(address).map(|&place| &self.entries[place])
    }

    /// Those that are written directly in a section, or in the braces or brackets of a value.
    pub fn entries_in(&self, holder: &[Step]) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.depth == holder.len() && entry.address.starts_with(holder))
    }

    pub fn sections_under(&self, address: &[Step]) -> impl DoubleEndedIterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.address.starts_with(address))
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |found| found + 1)
    }

    /// Past the line's ending, if it has one.
    pub fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find('\n').map_or(self.text.len(), |found| offset + found + 1)
    }

    /// The spaces that start a line.
    pub fn indent_at(&self, offset: usize) -> &'a str {
        let line = &self.text[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The next thing that is neither a space nor a comment.
    pub fn skip_blanks(&self, mut offset: usize) -> usize {
        loop {
            offset = self.text.len() - self.text[offset..].trim_start_matches([' ', '\t', '\n']).len();
            if !self.text[offset..].starts_with('#') {
                return offset;
            }
            offset = self.line_end(offset);
        }
    }

    /// The comma that follows a value in braces or brackets.
    pub fn comma_after(&self, end: usize) -> Option<usize> {
        Some(self.skip_blanks(end)).filter(|&next| self.text[next..].starts_with(','))
    }

    fn add_section(&mut self, table: &Table, address: Address, header: Range<usize>) -> Option<()> {
        let end = self.add_keys(table, &address, address.len())?.max(header.end);
        let lines = self.line_start(header.start)..if end == 0 { 0 } else { self.line_end(end) };
        self.sections.push(Section { address, lines });
        Some(())
    }

    /// Gives where the last of the section's own values ends.
    fn add_keys(&mut self, table: &Table, prefix: &[Step], depth: usize) -> Option<usize> {
        let mut end = 0;
        for (name, item) in table {
            let address = Step::from(name).after(prefix);
            let header = |table: &Table| table.span().map(|span| span.start..span.start + 1);
            match item {
                Item::Value(value) => {
                    let (key, span) = (table.key(name)?.span()?, value.span()?);
                    let start = self.line_start(key.start) + self.indent_at(key.start).len();
                    end = end.max(span.end);
                    self.add_value(
                        value,
                        Entry { address, whole: start..span.end, value: span, depth, is_inline: false },
                    )?;
                }
                Item::Table(inner) if inner.is_dotted() || inner.is_implicit() => {
                    end = end.max(self.add_keys(inner, &address, depth)?)
                }
                Item::Table(inner) => self.add_section(inner, address, header(inner)?)?,
                Item::ArrayOfTables(tables) => {
                    for (index, inner) in tables.iter().enumerate() {
                        self.add_section(inner, Step::Index(index).after(&address), header(inner)?)?;
                    }
                }
                Item::None => {}
            }
        }
        Some(end)
    }

    fn add_value(&mut self, value: &Value, entry: Entry) -> Option<()> {
        let mut inner = Vec::new();
        match value {
            Value::Array(items) => inner
                .extend(items.iter().enumerate().map(|(index, item)| (Step::Index(index).after(&entry.address), item))),
            Value::InlineTable(table) => list_keys(table, &entry.address, &mut inner),
            _ => {}
        }
        inner.sort_by_key(|(_, value)| value.span().map(|span| span.start));
        let mut offset = entry.value.start + 1;
        for (address, value) in inner {
            let (start, span) = (self.skip_blanks(offset), value.span()?);
            offset = self.comma_after(span.end).map_or(span.end, |comma| comma + 1);
            self.add_value(
                value,
                Entry { address, whole: start..span.end, value: span, depth: entry.address.len(), is_inline: true },
            )?;
        }
        self.entries.push(entry);
        Some(())
    }
}

fn list_keys<'a>(table: &'a InlineTable, prefix: &[Step], list: &mut Vec<(Address, &'a Value)>) {
    for (name, value) in table {
        let address = Step::from(name).after(prefix);
        match value {
            Value::InlineTable(inner) if inner.is_dotted() => list_keys(inner, &address, list),
            _ => list.push((address, value)),
        }
    }
}
