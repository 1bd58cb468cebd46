//! The file as a heading and a row of chunks. Each is checked and compressed by itself, and nothing points forwards, so
//! a file that ends anywhere is good up to there.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const MAGIC: &[u8; 8] = b"KERFTAPE";
pub const FORMAT: u32 = 1;
pub const HEADING_BYTES: usize = 12;

/// LZ4 cannot shrink anything by more than this.
const MOST_COMPRESSION: u64 = 256;

/// Whether a file's first bytes are those of a recording.
pub fn is_recording(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Something that later chunks name by its place among the assets.
    Asset = b'A' as isize,
    Scene = b'S' as isize,
    /// A moment whose columns stand alone.
    Key = b'K' as isize,
    /// One whose columns are changes to those of the moment before.
    Change = b'C' as isize,
    /// Shows that the recording was closed.
    End = b'E' as isize,
}

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub kind: Kind,
    /// Of a moment.
    pub step: u64,
    pub stored_bytes: u32,
    plain_bytes: u32,
    checksum: u32,
}

impl Header {
    pub const BYTES: usize = 25;

    /// `None` if it is damaged.
    pub fn parse(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let word = |at: usize| u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
        let kind = [Kind::Asset, Kind::Scene, Kind::Key, Kind::Change, Kind::End]
            .into_iter()
            .find(|&kind| kind as u8 == bytes[0])?;
        let step = u64::from(word(1)) | u64::from(word(5)) << 32;
        let header = Self { kind, step, stored_bytes: word(9), plain_bytes: word(13), checksum: word(17) };
        let is_possible = u64::from(header.plain_bytes) <= MOST_COMPRESSION * u64::from(header.stored_bytes);
        (is_possible && crc32fast::hash(&bytes[..21]) == word(21)).then_some(header)
    }

    /// Reads what follows it. An error is the cause alone.
    pub fn read_plain(&self, mut input: impl Read) -> Result<Vec<u8>, String> {
        let mut stored = vec![0; self.stored_bytes as usize];
        input.read_exact(&mut stored).map_err(|cause| cause.to_string())?;
        if crc32fast::hash(&stored) != self.checksum {
            return Err("its checksum is wrong".into());
        }
        lz4_flex::block::decompress(&stored, self.plain_bytes as usize).map_err(|cause| cause.to_string())
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec(value).expect("plain data can be written to memory")
}

pub fn decode<T: DeserializeOwned>(plain: &[u8]) -> Result<T, String> {
    rmp_serde::from_slice(plain).map_err(|cause| cause.to_string())
}

pub fn write_chunk(mut out: impl Write, kind: Kind, step: u64, plain: &[u8]) -> io::Result<()> {
    let stored = lz4_flex::block::compress(plain);
    let length =
        |bytes: &[u8]| u32::try_from(bytes.len()).map_err(|_| io::Error::other("one step is larger than 4 GiB"));
    let words = [length(&stored)?, length(plain)?, crc32fast::hash(&stored)].map(u32::to_le_bytes);
    let header = [&[kind as u8][..], &step.to_le_bytes(), words.as_flattened()].concat();
    out.write_all(&header)?;
    out.write_all(&crc32fast::hash(&header).to_le_bytes())?;
    out.write_all(&stored)
}
