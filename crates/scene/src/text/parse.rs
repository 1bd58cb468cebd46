//! TOML to a tree. Parsing goes on past a syntax error, leaving out the lines that it makes doubtful.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::tree::{Entries, Node, Value};
use crate::diagnostics::{Diagnostics, Place};
use crate::files::BACKSLASH_HELP;

/// Parses the whole text at `place` as a document, and reports one syntax error a line.
pub(super) fn parse_document(place: Place, diagnostics: &mut Diagnostics) -> Node {
    let content = diagnostics.texts[place.text].content.clone();
    let (table, errors) = DeTable::parse_recoverable(&content);
    let mut errors: Vec<_> = errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
    errors.sort_by_key(|(span, _)| span.start);
    let mut doubtful: Vec<Range<usize>> = Vec::new();
    for (span, message) in errors {
        if doubtful.last().is_some_and(|lines| lines.contains(&span.start)) {
            continue;
        }
        let line = line_around(&content, span.start);
        let error = diagnostics.error(Place { start: span.start, end: span.end, ..place }, message);
        error.help = syntax_help(&content[line.clone()], message);
        // After a broken header, there is no telling which table the keys belong to.
        let is_header = content[line.clone()].trim_start().starts_with('[');
        let next_header = || content[line.end..].find("\n[").map_or(content.len(), |found| line.end + found);
        doubtful.push(line.start..if is_header { next_header() } else { line.end } + 1);
    }
    diagnostics.texts[place.text].damaged = !doubtful.is_empty();
    let converter = Converter { text: place.text, offset: 0, doubtful: &doubtful };
    Node::new(Value::Table(converter.entries(table.into_inner())), Place { end: 0, ..place })
}

/// Parses `written`, which is at `place`, as one value.
pub(super) fn parse_value(written: &str, place: Place) -> Result<Node, String> {
    let value = DeValue::parse(written).map_err(|error| error.message().to_owned())?;
    Ok(Converter { text: place.text, offset: place.start, doubtful: &[] }.node(value))
}

fn line_around(content: &str, offset: usize) -> Range<usize> {
    let offset = content.floor_char_boundary(offset);
    let start = content[..offset].rfind('\n').map_or(0, |found| found + 1);
    start..content[offset..].find('\n').map_or(content.len(), |found| offset + found)
}

/// Names the causes that are hard to see in the line itself.
fn syntax_help(line: &str, message: &str) -> Option<String> {
    let invisible = |letter: &char| {
        (letter.is_whitespace() && !letter.is_ascii())
            || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    };
    let code = line.split(" #").next().unwrap_or(line);
    let help = if let Some(letter) = code.chars().find(invisible) {
        return Some(format!("the line holds the invisible character U+{:04X}; type it again", letter as u32));
    } else if code.contains('\\') && (message.contains("escape") || message.contains("unicode")) {
        BACKSLASH_HELP
    } else if code.contains(['“', '”', '„', '‘', '’']) {
        "the line holds curly quotes; TOML needs straight ones"
    } else if code.contains(['−', '–', '—']) {
        "the line holds a typographic dash; a negative number needs a plain `-`"
    } else if code.split_once('=').is_some_and(|(_, value)| has_decimal_comma(value)) {
        "write decimals with a point, and no separator between thousands"
    } else if code.trim_start().starts_with("//") || code.trim_start().starts_with(';') {
        "a comment starts with `#`"
    } else if code.trim_start().starts_with("```") {
        "this line is a Markdown fence, and not part of the scene; delete it"
    } else if code.trim_start().starts_with('[') && (message.contains("array") || message.contains("quoted")) {
        "a list on an earlier line may lack its closing `]`"
    } else if code.split(['[', ',', ']']).any(is_several_numbers) {
        "put a comma between the numbers of a list"
    } else {
        return None;
    };
    Some(help.to_owned())
}

fn has_decimal_comma(value: &str) -> bool {
    value.contains(',') && value.trim().replace(',', "").parse::<f64>().is_ok()
}

fn is_several_numbers(item: &str) -> bool {
    item.split_whitespace().count() > 1 && item.split_whitespace().all(|word| word.parse::<f64>().is_ok())
}

struct Converter<'a> {
    text: usize,
    /// Where in that text the parsed string starts.
    offset: usize,
    /// In order.
    doubtful: &'a [Range<usize>],
}

impl Converter<'_> {
    fn place(&self, span: Range<usize>) -> Place {
        Place { text: self.text, start: self.offset + span.start, end: self.offset + span.end }
    }

    fn is_doubtful(&self, span: &Range<usize>) -> bool {
        let first_after = self.doubtful.partition_point(|lines| lines.end <= span.start);
        self.doubtful.get(first_after).is_some_and(|lines| lines.start <= span.end)
    }

    fn entries(&self, table: DeTable) -> Entries {
        let entries = table.into_iter().map(|(key, value)| {
            let mut node = Node { key_place: self.place(key.span()), ..self.node(value) };
            if self.is_doubtful(&key.span()) {
                node.value = Value::Refused;
            }
            (key.into_inner().into_owned(), node)
        });
        entries.collect()
    }

    fn node(&self, spanned: Spanned<DeValue>) -> Node {
        let span = spanned.span();
        let value = match spanned.into_inner() {
            _ if self.is_doubtful(&span) => Value::Refused,
            DeValue::Boolean(value) => Value::Bool(value),
            DeValue::Integer(digits) => match i128::from_str_radix(digits.as_str(), digits.radix()) {
                Ok(whole) => Value::Integer(whole),
                Err(_) if digits.radix() == 10 => Value::Float(digits.as_str().parse().unwrap_or(f64::NAN)),
                Err(_) => Value::Float(f64::INFINITY),
            },
            DeValue::Float(digits) => Value::Float(digits.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Datetime(_) => Value::Date,
            DeValue::Array(items) => Value::List(items.into_iter().map(|item| self.node(item)).collect()),
            DeValue::Table(table) => Value::Table(self.entries(table)),
        };
        Node::new(value, self.place(span))
    }
}
