//! Wavefront OBJ. All groups and objects make one mesh.

mod census;
mod ending;
mod looks;
mod mtl;

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use glam::Vec3;
use kerf_geometry::{Appearance, Pose, TriangleMesh};

use crate::error::{Fault, Location};
use crate::faces::{Faces, too_many_triangles};
use crate::linked::Linked;
use crate::text::{decode_text, excerpt, number};
use ending::OpenEnd;
use looks::Looks;

/// Writes `mesh`, moved by `pose`, as an object called `name`. Coordinates read back to the same bits.
pub fn write_obj(out: impl Write, name: &str, mesh: &TriangleMesh, pose: &Pose) -> io::Result<()> {
    write_textured_obj(out, name, (mesh, &Appearance::default()), pose)
}

/// The same, with a pair of texture coordinates for each corner if the mesh has any. A cut face gets (0, 0).
pub fn write_textured_obj(
    out: impl Write,
    name: &str,
    (mesh, looks): (&TriangleMesh, &Appearance),
    pose: &Pose,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write_name(&mut out, name)?;
    for &position in &mesh.positions {
        let [x, y, z] = pose.transform_point(position).to_array();
        writeln!(out, "v {x} {y} {z}")?;
    }
    let uvs = || looks.corners.as_flattened().iter().map(|corner| corner.uv);
    let is_textured = uvs().any(|uv| uv != glam::Vec2::ZERO);
    if is_textured {
        writeln!(out, "vt 0 0")?;
        // The format's pictures start at the bottom.
        uvs().try_for_each(|uv| writeln!(out, "vt {} {}", uv.x, 1.0 - uv.y))?;
    }
    for (index, triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = triangle.map(|vertex| vertex + 1);
        let [p, q, r] = if index < looks.corners.len() { [2, 3, 4].map(|first| first + 3 * index) } else { [1; 3] };
        if is_textured { writeln!(out, "f {a}/{p} {b}/{q} {c}/{r}")? } else { writeln!(out, "f {a} {b} {c}")? }
    }
    out.flush()
}

/// Writes triangles with a normal for each vertex. Vertices at one place share a position, so a crease is no seam, and a
/// triangle with two corners at one place is left out.
pub fn write_smooth_obj(
    out: impl Write,
    name: &str,
    (positions, normals): (&[glam::Vec3], &[glam::Vec3]),
    triangles: &[[u32; 3]],
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write_name(&mut out, name)?;
    let (mut places, mut shared) = (HashMap::with_capacity(positions.len()), Vec::with_capacity(positions.len()));
    for &position in positions {
        let ([x, y, z], next) = ((position + 0.0).to_array(), places.len() + 1);
        let number = *places.entry([x, y, z].map(f32::to_bits)).or_insert(next);
        if number == next {
            writeln!(out, "v {x} {y} {z}")?;
        }
        shared.push(number);
    }
    normals.iter().try_for_each(|normal| writeln!(out, "vn {:.4} {:.4} {:.4}", normal.x, normal.y, normal.z))?;
    writeln!(out, "s 1")?;
    for triangle in triangles {
        let ([a, b, c], [p, q, r]) =
            (triangle.map(|vertex| shared[vertex as usize]), triangle.map(|vertex| vertex + 1));
        if a != b && b != c && c != a {
            writeln!(out, "f {a}//{p} {b}//{q} {c}//{r}")?;
        }
    }
    out.flush()
}

fn write_name(out: &mut impl Write, name: &str) -> io::Result<()> {
    let ends_a_name = |letter: char| letter.is_control() || letter.is_whitespace() || matches!(letter, '#' | '\\');
    writeln!(out, "o {}", name.replace(ends_a_name, "_"))
}

pub(crate) fn read(bytes: &[u8], linked: &mut Linked) -> Result<(TriangleMesh, Appearance), Fault> {
    let text = decode_text(bytes);
    if let Some(line) = census::line_past_limit(&text) {
        return Err(too_many_triangles(Location::Line(line)));
    }
    let mut lines = text.lines().zip(1..).peekable();
    let (mut faces, mut looks) = (Faces::default(), Looks::default());
    let mut words = Vec::new();
    let (mut continues_skipped, mut open_end) = (false, None);
    while let Some((whole, line)) = lines.next() {
        let ((content, mut continues), at) = (split_line(whole), Location::Line(line));
        let mut first_line = content.split_whitespace();
        let add = match first_line.next() {
            Some("v" | "V") => add_vertex,
            Some("f" | "F" | "fo") => add_face,
            Some("vt" | "VT") => add_uv,
            Some("vn" | "VN") => add_normal,
            Some(word) if !continues_skipped && !is_keyword(word) => {
                return Err(at.fault(format!("expected a statement such as `v` or `f`, found `{}`", excerpt(word))));
            }
            // Such a line may end in a Windows folder, whose backslash must not swallow a vertex.
            other => {
                match other {
                    Some("mtllib" | "MTLLIB") => looks.add_library(name_on(whole), at),
                    Some("usemtl" | "USEMTL") => looks.use_material(name_on(whole), faces.corner_count(), at),
                    _ => {}
                }
                continues_skipped = continues;
                continue;
            }
        };
        continues_skipped = false;
        words.clear();
        words.extend(first_line);
        while continues && let Some((content, more)) = lines.next().map(|(whole, _)| split_line(whole)) {
            words.extend(content.split_whitespace());
            continues = more;
        }
        let added = add(&mut faces, &mut looks, &words, at);
        if !text.ends_with('\n') && lines.peek().is_none() {
            open_end.insert(OpenEnd(at)).check_statement(&words, added)?;
        } else {
            added?;
        }
    }
    let finished = faces.into_traced_mesh(1);
    let (mesh, traced) = match open_end {
        Some(end) => end.check_mesh(finished)?,
        None => finished?,
    };
    let appearance = looks.into_appearance(&mesh, &traced, linked);
    Ok((mesh, appearance))
}

/// What follows a line's keyword. Names hold spaces and `#`, so only a `#` that stands alone starts a comment.
fn name_on(line: &str) -> &str {
    let rest = line.trim_start().split_once(char::is_whitespace).map_or("", |(_, rest)| rest);
    rest.split_once(" # ").map_or(rest, |(name, _)| name).trim()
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

fn add_vertex(faces: &mut Faces, looks: &mut Looks, words: &[&str], at: Location) -> Result<(), Fault> {
    let [x, y, z, weight_or_color @ ..] = words else {
        return Err(at.fault(format!("a vertex needs 3 coordinates, and this one has {}", words.len())));
    };
    let position = Vec3::new(number(x, at)?, number(y, at)?, number(z, at)?);
    weight_or_color.iter().try_for_each(|word| number::<f32>(word, at).map(drop))?;
    if let [red, green, blue] | [red, green, blue, _] = weight_or_color {
        looks.add_color(faces.vertex_count(), Vec3::new(number(red, at)?, number(green, at)?, number(blue, at)?));
    }
    faces.add_vertex(position, at)
}

fn add_uv(_: &mut Faces, looks: &mut Looks, words: &[&str], at: Location) -> Result<(), Fault> {
    looks.add_uv(words, at);
    Ok(())
}

fn add_normal(_: &mut Faces, looks: &mut Looks, words: &[&str], _: Location) -> Result<(), Fault> {
    looks.add_normal(words);
    Ok(())
}

fn add_face(faces: &mut Faces, looks: &mut Looks, words: &[&str], at: Location) -> Result<(), Fault> {
    for word in words {
        let (vertex, uv_and_normal) = word.split_once('/').unwrap_or((word, ""));
        looks.add_corner(uv_and_normal, at);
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
