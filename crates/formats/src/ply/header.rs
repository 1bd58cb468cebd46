//! The header of a PLY file: how the data is encoded, and the layout of each element.

use crate::error::{Fault, Location};
use crate::text::excerpt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Signed { bytes: usize },
    Unsigned { bytes: usize },
    Single,
    Double,
}

impl Scalar {
    fn parse(word: &str, at: Location) -> Result<Self, Fault> {
        Ok(match word {
            "char" | "int8" => Self::Signed { bytes: 1 },
            "short" | "int16" => Self::Signed { bytes: 2 },
            "int" | "int32" => Self::Signed { bytes: 4 },
            "int64" => Self::Signed { bytes: 8 },
            "uchar" | "uint8" => Self::Unsigned { bytes: 1 },
            "ushort" | "uint16" => Self::Unsigned { bytes: 2 },
            "uint" | "uint32" => Self::Unsigned { bytes: 4 },
            "uint64" => Self::Unsigned { bytes: 8 },
            "float" | "float32" => Self::Single,
            "double" | "float64" => Self::Double,
            _ => return Err(at.fault(format!("unknown property type `{}`", excerpt(word)))),
        })
    }

    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Signed { bytes } | Self::Unsigned { bytes } => bytes,
            Self::Single => 4,
            Self::Double => 8,
        }
    }
}

/// What a property means to us.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Of a vertex, along this axis.
    Coordinate(usize),
    /// Of a face.
    Corners,
    /// Triangle strips, with −1 between them.
    Strips,
    /// Of a vertex, along this axis.
    Normal(usize),
    /// Of a vertex, across or up the texture.
    Uv(usize),
    /// Of a vertex or a face, in this channel.
    Color(usize),
    /// Of a face: two numbers for each corner.
    CornerUvs,
    /// Of a face: its place in [`Header::textures`].
    TextureNumber,
    Ignored,
}

pub(super) struct Property {
    pub role: Role,
    /// The type of a list's length; `None` for a single value.
    pub length: Option<Scalar>,
    pub value: Scalar,
}

pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
    pub declared_at: Location,
}

impl Element {
    fn add_property(&mut self, name: &str, length: Option<Scalar>, value: Scalar) {
        let role = match (self.name.as_str(), name, length) {
            ("vertex", "x", None) => Role::Coordinate(0),
            ("vertex", "y", None) => Role::Coordinate(1),
            ("vertex", "z", None) => Role::Coordinate(2),
            ("face", "vertex_indices" | "vertex_index", Some(_)) => Role::Corners,
            ("tristrips", "vertex_indices" | "vertex_index", Some(_)) => Role::Strips,
            ("vertex", "nx", None) => Role::Normal(0),
            ("vertex", "ny", None) => Role::Normal(1),
            ("vertex", "nz", None) => Role::Normal(2),
            ("vertex", "s" | "u" | "texture_s" | "texture_u", None) => Role::Uv(0),
            ("vertex", "t" | "v" | "texture_t" | "texture_v", None) => Role::Uv(1),
            ("vertex" | "face", "red" | "diffuse_red" | "r", None) => Role::Color(0),
            ("vertex" | "face", "green" | "diffuse_green" | "g", None) => Role::Color(1),
            ("vertex" | "face", "blue" | "diffuse_blue" | "b", None) => Role::Color(2),
            ("face", "texcoord", Some(_)) => Role::CornerUvs,
            ("face", "texnumber", None) => Role::TextureNumber,
            _ => Role::Ignored,
        };
        self.properties.push(Property { role, length, value });
    }

    fn check(&self) -> Result<(), Fault> {
        let once = |role: Role| self.properties.iter().filter(|property| property.role == role).count() == 1;
        let needs = match self.name.as_str() {
            _ if self.count == 0 => return Ok(()),
            "vertex" if !(0..3).all(|axis| once(Role::Coordinate(axis))) => "vertices need one `x`, `y` and `z` each",
            "face" if !once(Role::Corners) => "faces need one list called `vertex_indices`",
            "tristrips" if !once(Role::Strips) => "triangle strips need one list called `vertex_indices`",
            _ => return Ok(()),
        };
        Err(self.declared_at.fault(needs))
    }
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The pictures that `comment TextureFile` lines name.
    pub textures: Vec<(String, Location)>,
    /// Its length, in lines and in bytes.
    pub lines: usize,
    pub bytes: usize,
}

impl Header {
    pub(super) fn read(file: &[u8]) -> Result<Self, Fault> {
        let (mut encoding, mut elements, mut bytes) = (None, Vec::<Element>::new(), 0);
        let mut textures = Vec::new();
        for (raw, line) in file.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            bytes += raw.len();
            let at = Location::Line(line);
            let text = String::from_utf8_lossy(raw).to_ascii_lowercase();
            let words: Vec<&str> = text.trim_start_matches('\u{feff}').split_whitespace().take(6).collect();
            match (&words[..], elements.last_mut()) {
                (["comment", keyword @ "texturefile", _, ..], _) => {
                    let start = text.find(keyword).unwrap_or_default() + keyword.len();
                    textures.push((String::from_utf8_lossy(raw)[start..].trim().to_owned(), at));
                }
                ([] | ["ply"] | ["comment" | "obj_info", ..], _) => {}
                _ if line == 1 => return Err(at.fault("this is not a PLY file: it does not start with `ply`")),
                (["format", "ascii", _], _) => encoding = Some(Encoding::Text),
                (["format", "binary_little_endian", _], _) => encoding = Some(Encoding::LittleEndian),
                (["format", "binary_big_endian", _], _) => encoding = Some(Encoding::BigEndian),
                (["element", name, count], _) => {
                    let not_a_count = |_| at.fault(format!("expected a count, found `{}`", excerpt(count)));
                    let count = count.parse().map_err(not_a_count)?;
                    elements.push(Element { name: name.to_string(), count, properties: Vec::new(), declared_at: at });
                }
                (["property", "list", length, value, name], Some(element)) => {
                    element.add_property(name, Some(Scalar::parse(length, at)?), Scalar::parse(value, at)?);
                }
                (["property", value, name], Some(element)) => {
                    element.add_property(name, None, Scalar::parse(value, at)?)
                }
                // Some scanners put spaces in the names of their own properties.
                (["property", value, _, _, ..], Some(element)) if *value != "list" => {
                    element.add_property("", None, Scalar::parse(value, at)?);
                }
                (["end_header"], _) => {
                    let encoding = encoding.ok_or_else(|| at.fault("the header has no `format` line"))?;
                    elements.iter().try_for_each(Element::check)?;
                    return Ok(Self { encoding, elements, textures, lines: line, bytes });
                }
                _ => return Err(at.fault(format!("expected a line of a PLY header, found `{}`", excerpt(text.trim())))),
            }
        }
        Err(Location::Byte(file.len()).fault("the file is cut short: expected `end_header`"))
    }
}
