//! Changes a part of a text file, and leaves every other byte as it is.

use std::ops::Range;

use crate::text::utf16_order;

/// `bytes` with new text in place of ranges of what [`decode_text`](crate::decode_text) makes of them. The ranges are in
/// order and apart. The new text gets the file's encoding, and the ending of its first line.
pub fn splice_text(bytes: &[u8], splices: &[(Range<usize>, String)]) -> Vec<u8> {
    let letters = letters_of(bytes);
    let marks = letters.iter().take_while(|(letter, _)| *letter == '\u{feff}').count();
    let (mut index, mut offset) = (marks, 0);
    let mut byte_of = |wanted: usize| {
        while offset < wanted && index < letters.len() {
            offset += letters[index].0.len_utf8();
            index += line_ending(&letters[index..]).map_or(1, str::len);
        }
        letters.get(index).map_or(bytes.len(), |&(_, byte)| byte)
    };
    let ending = (0..letters.len()).find_map(|index| line_ending(&letters[index..])).unwrap_or("\n");
    let (mut spliced, mut kept_from) = (Vec::with_capacity(bytes.len()), 0);
    for (range, new) in splices {
        spliced.extend(&bytes[kept_from..byte_of(range.start)]);
        spliced.extend(encoded(&new.replace('\n', ending), bytes));
        kept_from = byte_of(range.end);
    }
    spliced.extend(&bytes[kept_from..]);
    spliced
}

fn line_ending(letters: &[(char, usize)]) -> Option<&'static str> {
    let starts_with = |ending: &&str| letters.iter().map(|letter| letter.0).take(ending.len()).eq(ending.chars());
    ["\r\r\n", "\r\n", "\r", "\n"].into_iter().find(starts_with)
}

/// Each with the offset of its first byte.
fn letters_of(bytes: &[u8]) -> Vec<(char, usize)> {
    let (mut letters, mut offset) = (Vec::new(), 0);
    let mut add = |letter: char, length: usize| {
        letters.push((letter, offset));
        offset += length;
    };
    if let Some(unit) = utf16_order(bytes) {
        let (pairs, half) = bytes.as_chunks();
        for letter in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
            let letter = letter.unwrap_or(char::REPLACEMENT_CHARACTER);
            add(letter, 2 * letter.len_utf16());
        }
        half.iter().for_each(|_| add(char::REPLACEMENT_CHARACTER, 1));
    } else {
        for chunk in bytes.utf8_chunks() {
            chunk.valid().chars().for_each(|letter| add(letter, letter.len_utf8()));
            if !chunk.invalid().is_empty() {
                add(char::REPLACEMENT_CHARACTER, chunk.invalid().len());
            }
        }
    }
    letters
}

fn encoded(text: &str, like: &[u8]) -> Vec<u8> {
    match utf16_order(like) {
        // Reading a unit's own bytes in the file's order swaps them exactly if the orders differ.
        Some(unit) => text.encode_utf16().flat_map(|own| unit(own.to_le_bytes()).to_le_bytes()).collect(),
        None => text.into(),
    }
}
