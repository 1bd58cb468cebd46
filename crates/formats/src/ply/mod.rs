//! PLY, in text and in binary of either byte order. Only the vertices' positions and the faces' corners are kept.

mod header;
mod values;

use glam::Vec3;
use kerf_geometry::TriangleMesh;

use crate::error::Fault;
use crate::faces::Faces;
use crate::text::{Words, decode_text, excerpt};
use header::{Element, Encoding, Header, Property, Role};
use values::Values;

pub(crate) fn read(bytes: &[u8]) -> Result<TriangleMesh, Fault> {
    match Header::read(bytes) {
        Ok(header) if header.encoding != Encoding::Text => {
            let big_endian = header.encoding == Encoding::BigEndian;
            read_elements(&header, bytes.len(), Values::Binary { file: bytes, offset: header.bytes, big_endian })
        }
        // The header may be unreadable only because it is UTF-16, or ends its lines with CR.
        as_bytes => {
            let text = decode_text(bytes);
            let header = Header::read(text.as_bytes())?;
            if header.encoding != Encoding::Text {
                as_bytes?;
            }
            read_elements(&header, text.len(), Values::Text(Words::new(&text[header.bytes..], header.lines)))
        }
    }
}

fn read_elements(header: &Header, file_bytes: usize, mut values: Values) -> Result<TriangleMesh, Fault> {
    for element in &header.elements {
        check_room(element, header.encoding, file_bytes - header.bytes)?;
    }
    let mut faces = Faces::default();
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        for _ in 0..element.count {
            read_one(element, &mut values, &mut faces)?;
        }
    }
    values.finish()?;
    faces.into_mesh(0)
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

fn read_one(element: &Element, values: &mut Values, faces: &mut Faces) -> Result<(), Fault> {
    let mut position = None;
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
            Role::Ignored => (0..length).try_for_each(|_| values.skip(property.value))?,
        }
    }
    position.map_or(Ok(()), |position| faces.add_vertex(position, values.location()))
}
