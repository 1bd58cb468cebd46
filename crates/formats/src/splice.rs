//! Changes a part of a text file, and leaves every other byte as it is.

use std::ops::Range;

use crate::text::utf16_order;

/// `bytes` with `new` in place of a `range` of what [`decode_text`](crate::decode_text) makes of them. The new text gets
/// the file's encoding, and the ending of its first line.
pub fn splice_text(bytes: &[u8], range: Range<usize>, new: &str) -> Vec<u8> {
    let letters = letters_of(bytes);
    let marks = letters.iter().take_while(|(letter, _)| *letter == '\u{feff}').count();
    let byte_of = |index: usize| letters.get(index).map_or(bytes.len(), |&(_, byte)| byte);
    let (mut index, mut offset) = (marks, 0);
    let [start, end] = [range.start, range.end].map(|wanted| {
        while offset < wanted && index < letters.len() {
            offset += letters[index].0.len_utf8();
            index += line_ending(&letters[index..]).map_or(1, str::len);
        }
        byte_of(index)
    });
    let ending = (0..letters.len()).find_map(|index| line_ending(&letters[index..])).unwrap_or("\n");
    [&bytes[..start], &encoded(&new.replace('\n', ending), bytes), &bytes[end..]].concat()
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
