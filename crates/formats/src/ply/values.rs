//! The numbers that follow a PLY header, whatever their encoding.

use super::header::Scalar;
use crate::error::{Fault, Location};
use crate::text::{Words, number};

pub(super) enum Values<'a> {
    Text(Words<'a>),
    Binary { file: &'a [u8], offset: usize, big_endian: bool },
}

impl Values<'_> {
    pub(super) fn location(&self) -> Location {
        match self {
            Self::Text(words) => words.location(),
            Self::Binary { offset, .. } => Location::Byte(*offset),
        }
    }

    pub(super) fn next(&mut self, scalar: Scalar) -> Result<f64, Fault> {
        match self {
            Self::Text(words) => {
                let word = words.require("as many numbers as the header promises")?;
                match scalar {
                    // Rounding twice, by way of f64, could differ from the other formats in the last bit.
                    Scalar::Single => number::<f32>(word, words.location()).map(f64::from),
                    _ => number(word, words.location()),
                }
            }
            Self::Binary { file, offset, big_endian } => {
                let Some(bytes) = file.get(*offset..*offset + scalar.bytes()) else {
                    return Err(Location::Byte(file.len()).fault("the file is cut short: its header promises more"));
                };
                *offset += bytes.len();
                let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
                let bits = if *big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
                let spare = 64 - 8 * bytes.len();
                Ok(match scalar {
                    Scalar::Signed { .. } => ((bits << spare) as i64 >> spare) as f64,
                    Scalar::Unsigned { .. } => bits as f64,
                    Scalar::Single => f64::from(f32::from_bits(bits as u32)),
                    Scalar::Double => f64::from_bits(bits),
                })
            }
        }
    }

    /// Reads a value that the shape does not depend on. Text that is not a number gives NaN.
    pub(super) fn next_or_nan(&mut self, scalar: Scalar) -> Result<f32, Fault> {
        match self {
            Self::Text(words) => {
                Ok(words.require("as many numbers as the header promises")?.parse().unwrap_or(f32::NAN))
            }
            Self::Binary { .. } => Ok(self.next(scalar)? as f32),
        }
    }

    /// Reads a list's length or a vertex's index.
    pub(super) fn next_whole(&mut self, scalar: Scalar, what: &str) -> Result<u32, Fault> {
        let value = self.next(scalar)?;
        self.whole(value, what)
    }

    /// The last value read, as a list's length or a vertex's index.
    pub(super) fn whole(&self, value: f64, what: &str) -> Result<u32, Fault> {
        if f64::from(value as u32) != value {
            return Err(self.location().fault(format!("{value:?} cannot be {what}")));
        }
        Ok(value as u32)
    }

    /// Checks that only padding is left. Anything more means that the header does not describe the data.
    pub(super) fn finish(mut self) -> Result<(), Fault> {
        let more = match &mut self {
            Self::Text(words) => words.next().is_some(),
            Self::Binary { file, offset, .. } => file[*offset..].iter().any(|byte| !b"\0\r\n \x1a".contains(byte)),
        };
        if more { Err(self.location().fault("the file holds more data than its header declares")) } else { Ok(()) }
    }
}
