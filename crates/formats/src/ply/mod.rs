//! PLY, in text and in binary of either byte order.

mod header;
mod looks;
mod values;

use glam::Vec3;
use kerf_geometry::{Appearance, TriangleMesh};

use crate::error::Fault;
use crate::faces::{Faces, too_many_triangles};
use crate::limits::MAX_TRIANGLES;
use crate::linked::Linked;
use crate::text::{Words, decode_text, excerpt};
use header::{Element, Encoding, Header, Property, Role, Scalar};
use looks::Looks;
use values::Values;

pub(crate) fn read(bytes: &[u8], linked: &mut Linked) -> Result<(TriangleMesh, Appearance), Fault> {
    match Header::read(bytes) {
        Ok(header) if header.encoding != Encoding::Text => {
            let big_endian = header.encoding == Encoding::BigEndian;
            read_elements(
                &header,
                bytes.len(),
                Values::Binary { file: bytes, offset: header.bytes, big_endian },
                linked,
            )
        }
        // The header may be unreadable only because it is UTF-16, or ends its lines with CR.
        as_bytes => {
            let text = decode_text(bytes);
            let header = Header::read(text.as_bytes())?;
            if header.encoding != Encoding::Text {
                as_bytes?;
            }
            read_elements(&header, text.len(), Values::Text(Words::new(&text[header.bytes..], header.lines)), linked)
        }
    }
}

fn read_elements(
    header: &Header,
    file_bytes: usize,
    mut values: Values,
    linked: &mut Linked,
) -> Result<(TriangleMesh, Appearance), Fault> {
    for element in &header.elements {
        check_room(element, header.encoding, file_bytes - header.bytes)?;
        let has_faces = element.properties.iter().any(|property| matches!(property.role, Role::Corners));
        if has_faces && element.count > MAX_TRIANGLES as u64 {
            return Err(too_many_triangles(element.declared_at));
        }
    }
    let (mut faces, mut looks) = (Faces::default(), Looks::default());
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        for _ in 0..element.count {
            read_one(element, &mut values, &mut faces, &mut looks)?;
        }
    }
    values.finish()?;
    let (mesh, traced) = faces.into_traced_mesh(0)?;
    let appearance = looks.into_appearance(&mesh, &traced, &header.textures, linked);
    Ok((mesh, appearance))
}

/// Refuses a count that the file is too small for.
fn check_room(element: &Element, encoding: Encoding, data_bytes: usize) -> Result<(), Fault> {
    let least_bytes = |property: &Property| match encoding {
        Encoding::Text => 1,
        _ => property.length.unwrap_or(property.value).bytes() as u64,
    };
    if element.count.saturating_mul(element.properties.iter().map(least_bytes).sum()) <= data_bytes as u64 {
        return Ok(());
    }
    let (count, name) = (element.count, excerpt(&element.name));
    let cause =
        format!("the file is cut short: its header promises {count} of `{name}`, and {data_bytes} bytes follow");
    Err(element.declared_at.fault(cause))
}

fn read_one(element: &Element, values: &mut Values, faces: &mut Faces, looks: &mut Looks) -> Result<(), Fault> {
    let (mut position, first_corner) = (None, faces.corner_count());
    for property in &element.properties {
        let length = property.length.map_or(Ok(1), |scalar| values.next_whole(scalar, "the length of a list"))?;
        match property.role {
            Role::Coordinate(axis) => position.get_or_insert(Vec3::ZERO)[axis] = values.next(property.value)? as f32,
            Role::Corners => {
                for _ in 0..length {
                    faces.add_corner(values.next_whole(property.value, "a vertex index")?, values.location())?;
                }
                faces.end_face(values.location())?;
            }
            Role::Strips => read_strips(length, property.value, values, faces)?,
            _ => {
                for _ in 0..length {
                    looks.add_value(property, values.next_or_nan(property.value)?);
                }
            }
        }
    }
    looks.end_element(position.map(|_| faces.vertex_count()), first_corner..faces.corner_count());
    position.map_or(Ok(()), |position| faces.add_vertex(position, values.location()))
}

fn read_strips(length: u32, scalar: Scalar, values: &mut Values, faces: &mut Faces) -> Result<(), Fault> {
    let (mut latest, mut in_strip) = ([0; 3], 0usize);
    for _ in 0..length {
        let value = values.next(scalar)?;
        if value == -1.0 {
            in_strip = 0;
            continue;
        }
        latest = [latest[1], latest[2], values.whole(value, "a vertex index")?];
        in_strip += 1;
        // A repeated vertex only turns the strip or joins it to another.
        let [a, b, c] = latest;
        if in_strip >= 3 && a != b && b != c && c != a {
            let triangle = if in_strip.is_multiple_of(2) { [b, a, c] } else { [a, b, c] };
            triangle.into_iter().try_for_each(|vertex| faces.add_corner(vertex, values.location()))?;
            faces.end_face(values.location())?;
        }
    }
    Ok(())
}
