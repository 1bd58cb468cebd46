//! STL, in text and binary. Normals are ignored, and every corner is a vertex of its own, as in the file.

use std::io::{self, Write};

use glam::Vec3;
use kerf_geometry::TriangleMesh;
use kerf_geometry::shading::flat_normal;

use crate::error::{Fault, Location};
use crate::faces::Faces;
use crate::limits::{MAX_TRIANGLES, SNIFF_BYTES};
use crate::text::{Words, decode_text, excerpt, number};

/// A comment of 80 bytes and the number of triangles.
const HEADER_BYTES: usize = 84;
/// A normal, three corners and two spare bytes.
const TRIANGLE_BYTES: usize = 50;

/// Writes a mesh as binary STL, with its coordinates as they are.
pub fn write_stl(mut out: impl Write, mesh: &TriangleMesh) -> io::Result<()> {
    out.write_all(format!("{:80}", "Made by Kerf").as_bytes())?;
    out.write_all(&(mesh.triangles.len() as u32).to_le_bytes())?;
    for corners @ [a, b, c] in (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle)) {
        let numbers = [flat_normal(corners), a, b, c].map(|vector| vector.to_array().map(f32::to_le_bytes));
        out.write_all(numbers.as_flattened().as_flattened())?;
        out.write_all(&[0; 2])?;
    }
    Ok(())
}

pub(crate) fn read(bytes: &[u8]) -> Result<TriangleMesh, Fault> {
    let count = bytes.get(HEADER_BYTES - 4..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count));
    // Many binary files start with "solid" too, so it is their length and their zeros that tell them apart.
    let fits = |count: u32| HEADER_BYTES as u64 + u64::from(count) * TRIANGLE_BYTES as u64 == bytes.len() as u64;
    match count {
        Some(count) if fits(count) => read_binary(bytes, count as usize),
        _ if is_text(bytes) => read_text(&decode_text(bytes)),
        Some(count) => read_binary(bytes, count as usize),
        None => Err(Location::Byte(bytes.len()).fault("the file is cut short in its header")),
    }
}

fn is_text(bytes: &[u8]) -> bool {
    let start = decode_text(&bytes[..bytes.len().min(SNIFF_BYTES)]);
    !start.chars().any(|letter| letter.is_control() && !letter.is_whitespace())
}

fn read_binary(bytes: &[u8], count: usize) -> Result<TriangleMesh, Fault> {
    let (records, _) = bytes[HEADER_BYTES..].as_chunks::<TRIANGLE_BYTES>();
    let held = records.len();
    if held < count {
        let cause = format!("the file is cut short: its header promises {count} triangles, and it holds {held}");
        return Err(Location::Byte(bytes.len()).fault(cause));
    }
    if count > MAX_TRIANGLES {
        let cause = format!("{count} triangles are more than the limit of {MAX_TRIANGLES}");
        return Err(Location::Byte(HEADER_BYTES - 4).fault(cause));
    }
    // Padding is harmless, but triangles that the header leaves out would be lost.
    if records[count..].as_flattened().iter().any(|&byte| byte != 0) {
        let cause = format!("the header promises {count} triangles, but the file holds {held}");
        return Err(Location::Byte(HEADER_BYTES - 4).fault(cause));
    }
    let mut faces = Faces::default();
    for (index, record) in records[..count].iter().enumerate() {
        let at = Location::Byte(HEADER_BYTES + index * TRIANGLE_BYTES);
        for corner in &record.as_chunks::<4>().0.as_chunks::<3>().0[1..] {
            faces.add_corner_at(Vec3::from(corner.map(f32::from_le_bytes)), at)?;
        }
        faces.end_face(at)?;
    }
    faces.into_mesh(0)
}

fn read_text(text: &str) -> Result<TriangleMesh, Fault> {
    let mut words = Words::new(text, 0);
    let mut faces = Faces::default();
    while let Some(word) = words.next() {
        if !is(word.trim_start_matches('\u{feff}'), "solid") {
            return Err(unexpected(&words, "`solid`", word));
        }
        skip_line(&mut words);
        loop {
            let word = words.require("`facet` or `endsolid`")?;
            if is(word, "facet") {
                read_facet(&mut words, &mut faces)?;
            } else if is(word, "endsolid")
                || (is(word, "end") && words.next_on_line().is_some_and(|next| is(next, "solid")))
            {
                skip_line(&mut words);
                break;
            } else if is(word, "color") {
                skip_line(&mut words);
            } else {
                return Err(unexpected(&words, "`facet` or `endsolid`", word));
            }
        }
    }
    faces.into_mesh(0)
}

/// Reads from after `facet` to `endfacet`.
fn read_facet(words: &mut Words, faces: &mut Faces) -> Result<(), Fault> {
    let mut word = words.require("`normal`")?;
    if is(word, "normal") {
        // Exporters spell the normal of a triangle with no area in many ways.
        for _ in 0..4 {
            word = words.require("a normal and `outer loop`")?;
        }
    }
    if !is(word, "outer") {
        return Err(unexpected(words, "`outer loop`", word));
    }
    expect(words, "loop")?;
    loop {
        let word = words.require("`vertex` or `endloop`")?;
        if is(word, "endloop") {
            faces.end_face(words.location())?;
            return expect(words, "endfacet");
        } else if !is(word, "vertex") {
            return Err(unexpected(words, "`vertex` or `endloop`", word));
        }
        let at = words.location();
        let mut coordinate = || number(words.require("a coordinate")?, at);
        faces.add_corner_at(Vec3::new(coordinate()?, coordinate()?, coordinate()?), at)?;
    }
}

fn skip_line(words: &mut Words) {
    while words.next_on_line().is_some() {}
}

fn expect(words: &mut Words, keyword: &str) -> Result<(), Fault> {
    let word = words.require(keyword)?;
    if is(word, keyword) { Ok(()) } else { Err(unexpected(words, &format!("`{keyword}`"), word)) }
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

fn unexpected(words: &Words, expected: &str, found: &str) -> Fault {
    words.location().fault(format!("expected {expected}, found `{}`", excerpt(found)))
}
