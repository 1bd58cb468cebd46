//! Text as editors and exporters really save it.

use std::borrow::Cow;

use crate::error::{Fault, Location};
use crate::limits::{MAX_EXCERPT_CHARACTERS, SNIFF_BYTES};

/// The text of a UTF-8 or UTF-16 file, without its byte-order mark and with `\n` ending each line.
///
/// Bytes that are neither become U+FFFD, which does no harm in a comment.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let text = match utf16_order(bytes) {
        Some(unit) => {
            let (pairs, half) = bytes.as_chunks();
            let letters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(Result::ok);
            let letters = letters.chain(half.iter().map(|_| None));
            Cow::Owned(letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
        }
        // Nearly every file passes the strict check, which takes ASCII a word at a time.
        None => str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed),
    };
    // DOS tools end a file with Ctrl-Z.
    let trimmed = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if trimmed.contains('\r') {
        // A file that was converted to CRLF twice has two CRs at the end of a line.
        Cow::Owned(trimmed.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
    } else if trimmed.len() < text.len() {
        Cow::Owned(trimmed.to_owned())
    } else {
        text
    }
}

/// How to read a code unit, if this is UTF-16. Without a mark, it shows as ASCII with a zero in every other byte.
pub(crate) fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    let pairs = bytes[..bytes.len().min(SNIFF_BYTES)].as_chunks::<2>().0;
    let mostly_ascii = |low: usize| {
        let ascii = pairs.iter().filter(|pair| pair[1 - low] == 0 && (1..128).contains(&pair[low]));
        bytes.len().is_multiple_of(2) && 2 * ascii.count() > pairs.len()
    };
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ if mostly_ascii(0) => Some(u16::from_le_bytes),
        _ if mostly_ascii(1) => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// A file's own text, made fit for a message: short, and with nothing that a terminal would obey.
pub fn excerpt(text: &str) -> String {
    let mut shown = String::new();
    for (count, letter) in text.chars().enumerate() {
        if count == MAX_EXCERPT_CHARACTERS {
            shown.push('…');
            break;
        } else if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Reads a number, which may be NaN or infinite.
pub(crate) fn number<T: std::str::FromStr>(word: &str, at: Location) -> Result<T, Fault> {
    word.parse().map_err(|_| {
        let hint =
            if word.contains(',') { "; write decimals with a point, and put spaces between numbers" } else { "" };
        at.fault(format!("expected a number, found `{}`{hint}", excerpt(word)))
    })
}

/// The words of a text, whatever lines they are on.
pub(crate) struct Words<'a> {
    lines: std::str::Lines<'a>,
    on_this_line: std::str::SplitWhitespace<'a>,
    line: usize,
}

impl<'a> Words<'a> {
    /// `lines_before` is the number of lines in the file before `text`.
    pub(crate) fn new(text: &'a str, lines_before: usize) -> Self {
        Self { lines: text.lines(), on_this_line: "".split_whitespace(), line: lines_before }
    }

    /// The line of the last word.
    pub(crate) fn location(&self) -> Location {
        Location::Line(self.line)
    }

    /// The next word, unless this line has no more.
    pub(crate) fn next_on_line(&mut self) -> Option<&'a str> {
        self.on_this_line.next()
    }

    /// The next word, which must exist.
    pub(crate) fn require(&mut self, expected: &str) -> Result<&'a str, Fault> {
        self.next().ok_or_else(|| self.location().fault(format!("the file is cut short: expected {expected}")))
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            if let Some(word) = self.on_this_line.next() {
                return Some(word);
            }
            self.on_this_line = self.lines.next()?.split_whitespace();
            self.line += 1;
        }
    }
}
