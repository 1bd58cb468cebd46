//! The fluid at one moment, as plain data to draw.

use std::sync::Arc;

use glam::{UVec3, Vec3};

/// What fills the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A liquid with a free surface. The air above it is not simulated.
    #[default]
    Water,
    /// Air everywhere, with smoke in it.
    Smoke,
}

/// Values at the centres of cells, in the tiles of an octree. Where there is no tile there is air.
///
/// Places are counted in finest cells from the lowest corner. The water's surface and all walls are in tiles of level 0.
/// Coarser tiles are wholly wet, or hold smooth smoke away from any shell.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// What the values mean.
    pub kind: Kind,
    /// The lowest corner of the box.
    pub min: Vec3,
    /// The side of a finest cell, in metres.
    pub cell: f32,
    /// Finest cells along each axis.
    pub size: [usize; 3],
    /// [`Tile::CELLS`] for each tile. For water, the distance to its surface in cells: negative in it, and no more than
    /// [`Self::BAND`] either way. Walls and the sides of the box are no part of that surface. For smoke, its density. A
    /// cell in a solid has neither, and one outside the box means nothing.
    pub values: Vec<f32>,
    /// What stands between the centres of neighbours, in any order.
    pub walls: Arc<[Wall]>,
    /// Water that is too fine for the grid.
    pub spray: Vec<Droplet>,
    /// For each value, or empty unless it was asked for.
    pub flow: Vec<Flow>,
    tiles: Vec<Tile>,
    /// From the root, which is of level `height`, down to every tile.
    nodes: Vec<Node>,
    height: u8,
}

/// Eight cells along each axis. X varies fastest, then Y, then Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// In finest cells: a multiple of `8 << level`.
    pub origin: [u32; 3],
    /// Its cells are `1 << level` finest cells wide.
    pub level: u8,
    /// Bit `x | y << 1 | z << 2` for each octant that no finer tile covers. The others hold the means of their children.
    pub leaves: u8,
}

/// A box of cells of one tile that no finer tile covers, cut to the fluid's box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// An index into [`Picture::tiles`].
    pub tile: usize,
    /// That of its tile.
    pub level: u8,
    /// Its first finest cell.
    pub low: [usize; 3],
    /// One past its last.
    pub high: [usize; 3],
}

/// A child of 0 is none, since that is the root.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    tile: Option<u32>,
    children: [u32; 8],
}

impl Picture {
    /// In cells: how far from the surface distances are kept.
    pub const BAND: f32 = 3.0;

    /// With no walls, spray or flow. The tiles may be in any order, and need no parents.
    pub fn new(kind: Kind, min: Vec3, cell: f32, size: [usize; 3], tiles: Vec<Tile>, values: Vec<f32>) -> Self {
        assert_eq!(values.len(), Tile::CELLS * tiles.len());
        let across = size.into_iter().fold(1, usize::max).div_ceil(Tile::SIDE);
        let height = tiles.iter().map(|tile| tile.level).fold(across.next_power_of_two().ilog2() as u8, u8::max);
        let mut nodes = vec![Node::default()];
        for (number, tile) in tiles.iter().enumerate() {
            let mut node = 0;
            for level in (tile.level + 1..=height).rev() {
                let octant = octant_of(tile.low(), level);
                if nodes[node].children[octant] == 0 {
                    nodes[node].children[octant] = nodes.len() as u32;
                    nodes.push(Node::default());
                }
                node = nodes[node].children[octant] as usize;
            }
            nodes[node].tile = Some(number as u32);
        }
        Self { kind, min, cell, size, values, tiles, nodes, height, ..Self::default() }
    }

    /// Of a value for each finest cell, in tiles of level 0. It leaves out those with only air that are not `wanted`.
    pub fn from_fn(
        (kind, min, cell, size): (Kind, Vec3, f32, [usize; 3]),
        value: impl Fn([usize; 3]) -> f32,
        wanted: impl Fn([usize; 3]) -> bool,
    ) -> Self {
        let (mut tiles, mut values, air) = (Vec::new(), Vec::new(), Self { kind, ..Self::default() }.air());
        for low in places([0; 3], size, Tile::SIDE) {
            let tile = Tile { origin: low.map(|along| along as u32), level: 0, leaves: u8::MAX };
            let mut own = [air; Tile::CELLS];
            let high = [0, 1, 2].map(|axis| size[axis].min(low[axis] + Tile::SIDE));
            places(low, high, 1).for_each(|at| own[tile.offset(at)] = value(at));
            if wanted(low) || own.iter().any(|&value| value != air) {
                tiles.push(tile);
                values.extend(own);
            }
        }
        Self::new(kind, min, cell, size, tiles, values)
    }

    /// In the order of [`Self::values`].
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The value where there is neither water nor smoke.
    pub fn air(&self) -> f32 {
        if self.kind == Kind::Water { Self::BAND } else { 0.0 }
    }

    /// The finest tile at a place. There is none outside the box.
    #[inline]
    pub fn tile_at(&self, at: [usize; 3]) -> Option<usize> {
        let mut node = self.nodes.first().filter(|_| (0..3).all(|axis| at[axis] < self.size[axis]))?;
        let mut found = None;
        for level in (0..=self.height).rev() {
            let octant = octant_of(at, level);
            if let Some(tile) = node.tile.map(|tile| tile as usize) {
                found = (self.tiles[tile].leaves >> octant & 1 == 1).then_some(tile);
            }
            match node.children[octant] {
                0 => break,
                child => node = &self.nodes[child as usize],
            }
        }
        found
    }

    /// In [`Self::values`], of the finest cell that covers a place.
    pub fn index(&self, at: [usize; 3]) -> Option<usize> {
        self.tile_at(at).map(|tile| tile * Tile::CELLS + self.tiles[tile].offset(at))
    }

    /// That of the finest cell that covers a place.
    pub fn value(&self, at: [usize; 3]) -> f32 {
        self.index(at).map_or(self.air(), |index| self.values[index])
    }

    /// Those of one tile.
    pub fn values_of(&self, tile: usize) -> &[f32] {
        &self.values[tile * Tile::CELLS..][..Tile::CELLS]
    }

    /// They cover each place once, or not at all if it is air. A tile with no children is one leaf.
    pub fn leaves(&self) -> impl Iterator<Item = Leaf> {
        self.tiles.iter().enumerate().flat_map(move |(number, tile)| {
            let (octants, width) = if tile.leaves == u8::MAX { (1, 8) } else { (tile.leaves, 4) };
            (0..8).filter(move |octant| octants >> octant & 1 == 1).filter_map(move |octant| {
                let low = [0, 1, 2].map(|axis| tile.low()[axis] + (octant >> axis & 1) * (width << tile.level));
                let high = [0, 1, 2].map(|axis| self.size[axis].min(low[axis] + (width << tile.level)));
                let leaf = Leaf { tile: number, level: tile.level, low, high };
                (0..3).all(|axis| low[axis] < high[axis]).then_some(leaf)
            })
        })
    }

    /// Gives the values at places in one tile, interpolated if it is coarse, so that its cells do not show as blocks.
    pub fn sampler(&self, number: usize) -> impl Fn([usize; 3]) -> f32 {
        const PADDED: usize = Tile::SIDE + 2;
        let (tile, own) = (self.tiles[number], self.values_of(number));
        let width = 1 << tile.level;
        let value_around = |padded: [usize; 3]| {
            let middle = |axis: usize| (tile.low()[axis] + padded[axis] * width + width / 2).checked_sub(width);
            let at = [0, 1, 2].map(|axis| middle(axis).unwrap_or(0).min(self.size[axis] - 1));
            let is_own = (0..3).all(|axis| at[axis].wrapping_sub(tile.low()[axis]) < Tile::SIDE * width);
            if is_own { own[tile.offset(at)] } else { self.value(at) }
        };
        let around: Vec<f32> = places([0; 3], [if width > 1 { PADDED } else { 0 }; 3], 1).map(value_around).collect();
        move |at| {
            if width == 1 {
                return own[tile.offset(at)];
            }
            let within = UVec3::from(at.map(|along| along as u32)) - UVec3::from(tile.origin);
            let place = (within.as_vec3() + 0.5) / width as f32 + 0.5;
            let (lowest, share) = (place.as_uvec3(), place - place.as_uvec3().as_vec3());
            let first = lowest.dot(UVec3::new(1, PADDED as u32, (PADDED * PADDED) as u32)) as usize;
            let mix = |low: f32, high: f32, share: f32| low + (high - low) * share;
            let row = |first: usize| mix(around[first], around[first + 1], share.x);
            let layer = |first: usize| mix(row(first), row(first + PADDED), share.y);
            mix(layer(first), layer(first + PADDED * PADDED), share.z)
        }
    }

    /// Of a finest cell, in the world.
    pub fn center(&self, at: [usize; 3]) -> Vec3 {
        self.min + (Vec3::from(at.map(|along| along as f32)) + 0.5) * self.cell
    }

    /// The lowest corner of a finest cell, in the world.
    pub fn corner(&self, at: [usize; 3]) -> Vec3 {
        self.min + Vec3::from(at.map(|along| along as f32)) * self.cell
    }

    /// The highest corner of the box.
    pub fn max(&self) -> Vec3 {
        self.corner(self.size)
    }
}

impl Tile {
    /// Cells along each axis.
    pub const SIDE: usize = 8;
    /// Cells in all.
    pub const CELLS: usize = 512;

    /// From its origin, level and leaves as a file has them, if that is a tile of a box of this size.
    pub fn checked([x, y, z, level, leaves]: [u32; 5], size: [usize; 3]) -> Option<Self> {
        // No box has 2³¹ cells along a side.
        let (origin, side) = ([x, y, z], (level < 28).then(|| (Self::SIDE as u32) << level)?);
        let fits = (0..3).all(|axis| origin[axis].is_multiple_of(side) && (origin[axis] as usize) < size[axis]);
        fits.then_some(Self { origin, level: level as u8, leaves: leaves as u8 })
    }

    /// What [`Self::checked`] takes.
    pub fn words(&self) -> [u32; 5] {
        [self.origin[0], self.origin[1], self.origin[2], self.level.into(), self.leaves.into()]
    }

    /// Its first finest cell.
    #[inline]
    pub fn low(&self) -> [usize; 3] {
        self.origin.map(|along| along as usize)
    }

    /// Among its own cells, of the one that covers a place in it.
    #[inline]
    pub fn offset(&self, at: [usize; 3]) -> usize {
        let [x, y, z] = at.map(|along| along >> self.level & 7);
        x | y << 3 | z << 6
    }

    /// The first finest cell of each of its own, in order. Some may be outside the box.
    pub fn places(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        places(self.low(), self.low().map(|along| along + (Self::SIDE << self.level)), 1 << self.level)
    }
}

impl Leaf {
    /// The first finest cell of each of its own.
    pub fn places(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        places(self.low, self.high, 1 << self.level)
    }
}

/// From `low` up to `high` in strides, with X varying fastest.
pub fn places(low: [usize; 3], high: [usize; 3], stride: usize) -> impl Iterator<Item = [usize; 3]> {
    let along = move |axis: usize| (low[axis]..high[axis]).step_by(stride);
    along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
}

/// That which holds a place, in a tile of this level.
#[inline]
fn octant_of(at: [usize; 3], level: u8) -> usize {
    let [x, y, z] = at.map(|along| along >> (level + 2) & 1);
    x | y << 1 | z << 2
}

/// The first solid that a cell's centre sees on the way to a neighbour's. Both cells of a blocked face have one, except
/// a cell that is inside a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// In finest cells. It is in a tile of level 0.
    pub cell: [u32; 3],
    /// Towards the neighbour: −X, +X, −Y, +Y, −Z and +Z are 0 to 5.
    pub direction: u8,
    /// From the centre, in cells: 0 to 1.
    pub distance: f32,
    /// Of unit length, and facing the cell.
    pub normal: Vec3,
}

/// A drop of spray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Droplet {
    /// In the world.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In m³.
    pub volume: f32,
}

/// The motion in one cell. It is zero where there is no fluid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    /// In m/s.
    pub velocity: Vec3,
    /// Over that of the open air, in Pa.
    pub pressure: f32,
}
