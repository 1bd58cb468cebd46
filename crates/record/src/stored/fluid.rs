//! The picture of a fluid.

use std::sync::Arc;

use glam::Vec3;
use kerf_fluid::{Droplet, Kind, Picture, Tile, Wall};
use kerf_sim::FluidFrame;
use serde::{Deserialize, Serialize};

use super::{figures, require};
use crate::columns::Columns;

/// The bits of a cell's value that are kept. They put the surface within 1/2000 of a cell, and the rest are noise that
/// would not compress.
const KEPT_BITS: u32 = !0xfff;

/// Thinner smoke is stored as none.
const FAINTEST: f32 = 1e-6;

#[derive(Serialize, Deserialize)]
pub struct Fluid {
    is_smoke: bool,
    min: Vec3,
    cell: f32,
    size: [usize; 3],
    color: [f32; 3],
    #[serde(with = "figures::Tally")]
    tally: kerf_fluid::Tally,
}

impl Fluid {
    pub fn of(FluidFrame { picture, color, tally }: &FluidFrame, columns: &mut Columns) -> Self {
        let is_smoke = picture.kind == Kind::Smoke;
        let kept = |&value: &f32| [if is_smoke && value < FAINTEST { 0 } else { value.to_bits() & KEPT_BITS }];
        columns.put(picture.tiles().iter().map(Tile::words));
        columns.put(picture.values.iter().map(kept));
        columns.put(picture.walls.iter().map(|wall| [wall.cell[0], wall.cell[1], wall.cell[2], wall.direction.into()]));
        columns.put_floats(picture.walls.iter().map(|wall| wall.normal.extend(wall.distance).to_array()));
        columns.put_floats(picture.spray.iter().map(|drop| drop.position.extend(drop.volume).to_array()));
        columns.put_vectors(picture.spray.iter().map(|drop| drop.velocity));
        Self { is_smoke, min: picture.min, cell: picture.cell, size: picture.size, color: *color, tally: *tally }
    }

    pub fn restored(self, scene: &kerf_scene::Scene, columns: &mut Columns) -> Result<FluidFrame, String> {
        let Self { is_smoke, min, cell, size, color, tally } = self;
        let is_a_grid = min.is_finite() && cell > 0.0 && cell.is_finite();
        require(is_a_grid && scene.fluid.as_ref().is_some_and(|fluid| fluid.size == size), "the fluid's grid")?;
        let tiles: Option<Vec<Tile>> =
            columns.take(None)?.into_iter().map(|words| Tile::checked(words, size)).collect();
        let tiles = tiles.ok_or("a tile is outside the fluid's box")?;
        let values = columns.take_floats::<1>(Some(Tile::CELLS * tiles.len()))?.into_flattened();
        require(values.iter().all(|value| value.is_finite()), "the fluid")?;
        let mut picture =
            Picture::new(if is_smoke { Kind::Smoke } else { Kind::Water }, min, cell, size, tiles, values);

        let places = columns.take::<4>(None)?;
        let is_in_a_tile = |at: [u32; 3]| picture.tile_at(at.map(|along| along as usize)).is_some();
        require(places.iter().all(|&[x, y, z, direction]| direction < 6 && is_in_a_tile([x, y, z])), "a wall")?;
        let wall = |([a, b, c, distance], [x, y, z, direction]): ([f32; 4], [u32; 4])| Wall {
            cell: [x, y, z],
            direction: direction as u8,
            distance,
            normal: Vec3::new(a, b, c),
        };
        picture.walls = columns.take_floats(Some(places.len()))?.into_iter().zip(places).map(wall).collect();
        let drops = columns.take_floats::<4>(None)?;
        let drop = |(velocity, [x, y, z, volume]): (Vec3, [f32; 4])| Droplet {
            position: Vec3::new(x, y, z),
            velocity,
            volume,
        };
        picture.spray = columns.take_vectors(Some(drops.len()))?.into_iter().zip(drops).map(drop).collect();
        Ok(FluidFrame { picture: Arc::new(picture), color, tally })
    }
}
