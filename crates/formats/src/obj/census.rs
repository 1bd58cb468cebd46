//! A quick count of triangles, so that a file with too many is refused before its numbers are read.

use crate::limits::MAX_TRIANGLES;

/// The line on which the count passes the limit.
pub(super) fn line_past_limit(text: &str) -> Option<usize> {
    // Each triangle takes at least a space and a digit.
    (text.len() > 2 * MAX_TRIANGLES).then(|| line_past(MAX_TRIANGLES, text.as_bytes()))?
}

/// It counts only plain faces, so never too many. The reader itself catches the rest.
fn line_past(limit: usize, text: &[u8]) -> Option<usize> {
    let mut triangles = 0;
    for start in memchr::memmem::find_iter(text, b"\nf ").map(|at| at + 2) {
        let rest = &text[start..];
        let line = &rest[..memchr::memchr3(b'\n', b'#', b'\\', rest).unwrap_or(rest.len())];
        let starts_corner = |(before, byte): (&u8, &u8)| u32::from((*before == b' ') & byte.is_ascii_graphic());
        triangles += line.iter().zip(&line[1..]).map(starts_corner).sum::<u32>().saturating_sub(2) as usize;
        if triangles > limit {
            return Some(1 + memchr::memchr_iter(b'\n', &text[..start]).count());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_counts_for_two_fewer_than_its_corners() {
        let text = b"v 0 0 0\nf 1 2 3 # 4 5\n# f 1 2 3\nf  1/1  2/2 -3/3 4/4 \nf 1 2 3 \\\n\nf \nf 1 2 3";
        let lines = [0, 1, 2, 3, 4, 5].map(|limit| line_past(limit, text));
        assert_eq!(lines, [Some(2), Some(4), Some(4), Some(5), Some(8), None]);
    }
}
