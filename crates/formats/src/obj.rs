//! Wavefront OBJ. Only `v` and `f` are read; all groups and objects make one mesh.

use std::io::{self, BufWriter, Write};

use glam::Vec3;
use kerf_geometry::{Pose, TriangleMesh};

use crate::error::{Fault, Location};
use crate::faces::Faces;
use crate::text::{decode_text, excerpt, number};

/// Writes `mesh`, moved by `pose`, as an object called `name`. Coordinates read back to the same bits.
pub fn write_obj(out: impl Write, name: &str, mesh: &TriangleMesh, pose: &Pose) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    let ends_a_name = |letter: char| letter.is_control() || letter.is_whitespace() || matches!(letter, '#' | '\\');
    writeln!(out, "o {}", name.replace(ends_a_name, "_"))?;
    for &position in &mesh.positions {
        let [x, y, z] = pose.transform_point(position).to_array();
        writeln!(out, "v {x} {y} {z}")?;
    }
    for &[a, b, c] in &mesh.triangles {
        writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1)?;
    }
    out.flush()
}

pub(crate) fn read(bytes: &[u8]) -> Result<TriangleMesh, Fault> {
    let text = decode_text(bytes);
    let mut lines = text.lines().map(split_line).zip(1..);
    let mut faces = Faces::default();
    let mut words = Vec::new();
    let mut continues_skipped = false;
    while let Some(((content, mut continues), line)) = lines.next() {
        let at = Location::Line(line);
        let mut first_line = content.split_whitespace();
        let add = match first_line.next() {
            Some("v" | "V") => add_vertex,
            Some("f" | "F" | "fo") => add_face,
            Some(word) if !continues_skipped && !is_keyword(word) => {
                return Err(at.fault(format!("expected a statement such as `v` or `f`, found `{}`", excerpt(word))));
            }
            // Such a line may end in a Windows folder, whose backslash must not swallow a vertex.
            _ => {
                continues_skipped = continues;
                continue;
            }
        };
        continues_skipped = false;
        words.clear();
        words.extend(first_line);
        while continues && let Some(((content, more), _)) = lines.next() {
            words.extend(content.split_whitespace());
            continues = more;
        }
        add(&mut faces, &words, at)?;
    }
    faces.into_mesh(1)
}

/// A line without its comment, and whether a backslash continues it.
fn split_line(line: &str) -> (&str, bool) {
    // Files that were joined end to end have a byte-order mark in the middle.
    let line = line.trim_start_matches('\u{feff}');
    // "1.#QNAN" is how old Windows libraries print NaN, and must not pass for "1." and a comment.
    let comment = line.match_indices('#').find(|&(at, _)| !line[..at].ends_with("1."));
    match comment {
        Some((at, _)) => (&line[..at], false),
        None => line.trim_end().strip_suffix('\\').map_or((line, false), |content| (content, true)),
    }
}

/// Exporters add statements of their own, so any word will do, except one that looks like a damaged `v` or `f`.
fn is_keyword(word: &str) -> bool {
    let letters = word.chars().take_while(char::is_ascii_alphabetic).count();
    (letters > 1 || letters == word.len()) && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

fn add_vertex(faces: &mut Faces, words: &[&str], at: Location) -> Result<(), Fault> {
    let [x, y, z, weight_or_color @ ..] = words else {
        return Err(at.fault(format!("a vertex needs 3 coordinates, and this one has {}", words.len())));
    };
    let position = Vec3::new(number(x, at)?, number(y, at)?, number(z, at)?);
    weight_or_color.iter().try_for_each(|word| number::<f32>(word, at).map(drop))?;
    faces.add_vertex(position, at)
}

fn add_face(faces: &mut Faces, words: &[&str], at: Location) -> Result<(), Fault> {
    for word in words {
        let vertex = word.split_once('/').map_or(*word, |(vertex, _)| vertex);
        let count = faces.vertex_count() as i64;
        let index = match vertex.parse::<i64>() {
            Ok(0) => return Err(at.fault("a face uses vertex 0, but OBJ counts vertices from 1")),
            Ok(index) if index > 0 => index - 1,
            Ok(back) => count + back,
            Err(_) => return Err(at.fault(format!("expected a vertex number, found `{}`", excerpt(word)))),
        };
        let missing = |_| at.fault(format!("a face uses vertex {}, but {count} come before it", excerpt(vertex)));
        faces.add_corner(u32::try_from(index).map_err(missing)?, at)?;
    }
    faces.end_face(at)
}
