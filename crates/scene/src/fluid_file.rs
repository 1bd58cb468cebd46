//! The `.fluid` file of a saved state: what is in each cell of a grid. `docs/formats.md` has its layout.

use std::io::{self, Write};

use glam::Vec3;
use kerf_fluid::{Droplet, Flow, Kind, Picture, Tile};

use crate::limits::MAX_FLOW_SPEED;

const MAGIC: &[u8; 8] = b"KERFLUID";
const FORMAT: u32 = 1;

/// In 32-bit words.
const TILE_WORDS: usize = 5 + 4 * Tile::CELLS;
const DROP_WORDS: usize = 7;

/// The picture must have its flow.
pub fn write_fluid(mut out: impl Write, picture: &Picture) -> io::Result<()> {
    out.write_all(MAGIC)?;
    let mut put = |words: &[u32]| words.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()));
    let bits = |vector: Vec3, number: f32| vector.extend(number).to_array().map(f32::to_bits);
    let slowed = |velocity: Vec3| velocity.clamp_length_max(MAX_FLOW_SPEED as f32);
    put(&[FORMAT, u32::from(picture.kind == Kind::Smoke)])?;
    put(&bits(picture.min, picture.cell))?;
    put(&picture.size.map(|cells| cells as u32))?;
    put(&[picture.tiles().len(), picture.spray.len()].map(|count| count as u32))?;
    for (number, tile) in picture.tiles().iter().enumerate() {
        put(&tile.words())?;
        for (&value, flow) in picture.values_of(number).iter().zip(&picture.flow[number * Tile::CELLS..]) {
            put(&bits(slowed(flow.velocity), value))?;
        }
    }
    picture.spray.iter().try_for_each(|drop| {
        put(&bits(drop.position, drop.volume)).and_then(|()| put(&slowed(drop.velocity).to_array().map(f32::to_bits)))
    })
}

/// `size` is that of the scene's grid, which the file must have. An error is the cause alone.
pub(crate) fn read_fluid(bytes: &[u8], size: [usize; 3]) -> Result<Picture, String> {
    const CUT_SHORT: &str = "it is cut short or damaged";
    let rest = bytes.strip_prefix(MAGIC).ok_or("it is not a `.fluid` file from a saved state")?;
    let words: Vec<u32> = rest.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    if let Some(format) = words.first().filter(|&&format| format != FORMAT) {
        return Err(format!("it has format {format}, and this version of Kerf reads format {FORMAT}"));
    }
    let (header, body) = words.split_first_chunk::<11>().ok_or(CUT_SHORT)?;
    let vector = |words: &[u32]| Vec3::from_array([0, 1, 2].map(|axis| f32::from_bits(words[axis])));
    let kind = if header[1] == 0 { Kind::Water } else { Kind::Smoke };
    let own_size @ [x, y, z] = [6, 7, 8].map(|word| header[word] as usize);
    if own_size != size {
        return Err(format!(
            "it has {x} × {y} × {z} cells, and the scene's grid has {} × {} × {}",
            size[0], size[1], size[2]
        ));
    }
    let (tiles, drops) = body.split_at_checked(header[9] as usize * TILE_WORDS).ok_or(CUT_SHORT)?;
    if drops.len() != header[10] as usize * DROP_WORDS || !rest.len().is_multiple_of(4) {
        return Err(CUT_SHORT.into());
    }

    let tile = |words: &[u32]| Tile::checked(*words.first_chunk()?, size);
    let cells = || tiles.chunks(TILE_WORDS).flat_map(|words| words[5..].chunks(4));
    let values = cells().map(|words| f32::from_bits(words[3])).collect();
    let tiles: Option<Vec<Tile>> = tiles.chunks(TILE_WORDS).map(tile).collect();
    let mut picture =
        Picture::new(kind, vector(&header[2..]), f32::from_bits(header[5]), size, tiles.ok_or(CUT_SHORT)?, values);
    picture.flow = cells().map(|words| Flow { velocity: vector(words), pressure: 0.0 }).collect();
    let drop = |words: &[u32]| Droplet {
        position: vector(words),
        volume: f32::from_bits(words[3]),
        velocity: vector(&words[4..]),
    };
    picture.spray = drops.chunks(DROP_WORDS).map(drop).collect();
    if is_sound(&picture) { Ok(picture) } else { Err(CUT_SHORT.into()) }
}

fn is_sound(picture: &Picture) -> bool {
    let is_slow = |velocity: Vec3| velocity.length() <= 2.0 * MAX_FLOW_SPEED as f32;
    let (room, cube) = (kerf_geometry::Aabb { min: picture.min, max: picture.max() }, picture.cell.powi(3));
    let is_a_drop = |drop: &Droplet| {
        is_slow(drop.velocity)
            && (0.0..=1e3 * cube).contains(&drop.volume)
            && drop.position.distance(room.center()) <= 1e3 * room.size().length()
    };
    picture.values.iter().all(|value| value.abs() <= 1e6)
        && picture.flow.iter().all(|flow| is_slow(flow.velocity))
        && picture.spray.iter().all(is_a_drop)
}
