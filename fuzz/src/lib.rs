//! What the targets and their seeds share.

use kerf_scene::Bundle;

/// A mesh input's first byte chooses among these.
pub const MESH_NAMES: [&str; 5] = ["a.obj", "a.stl", "a.ply", "a.gltf", "a.glb"];

pub const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

const HEADING_BYTES: usize = 12;
const HEADER_BYTES: usize = 25;

/// A scene's text as `main.toml`, with a few files for it to name.
pub fn with_neighbours(scene: &[u8]) -> Bundle {
    let ground = &include_bytes!("../../scenes/parts/ground.toml")[..];
    let files = [("main.toml", scene), ("parts/ground.toml", ground), ("a.obj", TETRAHEDRON.as_bytes())];
    let names = files.iter().map(|file| file.0.to_owned()).zip(0..).collect();
    Bundle { contents: files.iter().map(|file| file.1.into()).collect(), names }
}

/// A recording without the compression and the checksums, which no mutation would get past. Each chunk is its kind, its
/// step in one byte, its length in four, and its contents.
pub fn unwrapped(recording: &[u8]) -> Vec<u8> {
    let (mut rest, mut plain) = (&recording[HEADING_BYTES..], Vec::new());
    while let Some((header, after)) = rest.split_first_chunk::<HEADER_BYTES>() {
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| header[at + byte])) as usize;
        let contents = lz4_flex::block::decompress(&after[..word(9)], word(13)).expect("Kerf wrote it");
        plain.extend([&header[..2], &header[13..17], &contents].concat());
        rest = &after[word(9)..];
    }
    plain
}

/// The other way.
pub fn wrapped(mut plain: &[u8]) -> Vec<u8> {
    let mut recording = [&b"KERFTAPE"[..], &1_u32.to_le_bytes()].concat();
    while let Some((&[kind, step, a, b, c, d], after)) = plain.split_first_chunk() {
        let (contents, rest) = after.split_at(after.len().min(u32::from_le_bytes([a, b, c, d]) as usize));
        let stored = lz4_flex::block::compress(contents);
        let words = [stored.len() as u32, contents.len() as u32, crc32fast::hash(&stored)].map(u32::to_le_bytes);
        let header = [&[kind][..], &u64::from(step).to_le_bytes(), words.as_flattened()].concat();
        recording.extend([&header[..], &crc32fast::hash(&header).to_le_bytes(), &stored].concat());
        plain = rest;
    }
    recording
}
