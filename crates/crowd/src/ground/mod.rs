//! The walkable ground: a grid with any number of floors in each cell, and the exact walls near each.

mod columns;
mod facet;
mod sight;
mod survey;
mod tile;
mod upkeep;

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3Swizzles};
use kerf_geometry::Aabb;

use crate::outline::Wall;
use crate::region;
use crate::tuning::STEP_HEIGHT;
use columns::{Area, SIDE, cell_in, slot_of, tile_of};
pub use columns::{SIDES, cell_at, center_of, round_down, span};
pub use survey::Footing;
use tile::{Node, Tile, is_within_step};
pub use upkeep::Surveyor;

/// The ground at one moment. Its successors share the tiles that have not changed.
#[derive(Clone, Debug, Default)]
pub struct Ground {
    /// It goes up with every change.
    pub version: u64,
    pub node_count: usize,
    area: Area,
    /// Each with the index of its first node.
    tiles: Vec<(usize, Arc<Tile>)>,
}

/// A node, and where it is.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub cell: IVec2,
    /// Among all the nodes of this ground.
    pub index: usize,
    pub node: &'a Node,
    layer: u8,
    tile: &'a Tile,
}

impl<'a> Spot<'a> {
    pub fn center(&self) -> Vec2 {
        center_of(self.cell)
    }

    pub fn is_open(&self) -> bool {
        self.node.footing == Footing::Open
    }

    pub fn walls(&self) -> &'a [Wall] {
        &self.tile.walls[self.node.walls.start as usize..self.node.walls.end as usize]
    }

    pub fn height_at(&self, place: Vec2) -> f32 {
        self.node.height + self.node.slope.dot(place - self.center())
    }
}

impl Ground {
    /// Each tile's address and bytes, with as much again for the survey that it was made from.
    pub fn tile_memory(&self) -> impl Iterator<Item = (usize, usize)> {
        let ends = self.tiles.iter().skip(1).map(|(first, _)| *first).chain([self.node_count]);
        let bytes = |tile: &Tile, nodes: usize| 2 * (nodes * size_of::<Node>() + size_of_val(&tile.walls[..]));
        self.tiles
            .iter()
            .zip(ends)
            .map(move |((first, tile), end)| (Arc::as_ptr(tile).addr(), bytes(tile, end - first)))
    }

    fn new(version: u64, area: Area, tiles: Vec<Arc<Tile>>) -> Self {
        let mut node_count = 0;
        let number = |tile: Arc<Tile>| {
            node_count += tile.nodes.count();
            (node_count - tile.nodes.count(), tile)
        };
        let tiles = tiles.into_iter().map(number).collect();
        Self { version, node_count, area, tiles }
    }

    #[inline(always)]
    fn spot(&self, cell: IVec2, choose: impl FnOnce(&[Node]) -> Option<usize>) -> Option<Spot<'_>> {
        let (first, tile) = &self.tiles[self.area.number_of(tile_of(cell))?];
        let (start, nodes) = tile.nodes.at(slot_of(cell));
        let layer = choose(nodes)?;
        Some(Spot { cell, index: first + start + layer, node: nodes.get(layer)?, layer: layer as u8, tile })
    }

    /// From the top down.
    pub fn column(&self, cell: IVec2) -> impl Iterator<Item = Spot<'_>> {
        (0..).map_while(move |layer| self.spot(cell, |_| Some(layer)))
    }

    /// The floor in this cell for someone who comes from this height: an open one if there is any.
    #[inline(always)]
    pub fn find(&self, cell: IVec2, height: f32) -> Option<Spot<'_>> {
        self.spot(cell, |nodes| {
            let first = |is_wanted: fn(Footing) -> bool| {
                nodes.iter().position(|node| is_wanted(node.footing) && is_within_step(node.height, height))
            };
            first(|footing| footing == Footing::Open).or_else(|| first(|footing| footing != Footing::Void))
        })
    }

    /// The floor that something at this height would come down on.
    pub fn below(&self, place: Vec2, height: f32) -> Option<Spot<'_>> {
        let is_below = |node: &Node| node.footing != Footing::Void && node.height <= height + STEP_HEIGHT;
        let first = self.spot(cell_at(place), |nodes| nodes.iter().position(is_below))?;
        self.find(first.cell, first.node.height).filter(|spot| is_below(spot.node)).or(Some(first))
    }

    /// The neighbour on one side, if there is room to walk there and back.
    #[inline(always)]
    pub fn linked(&self, spot: &Spot, side: usize) -> Option<Spot<'_>> {
        let next = self.spot(spot.cell + SIDES[side], |_| Some(usize::from(spot.node.links[side])))?;
        (next.node.links[side ^ 1] == spot.layer).then_some(next)
    }

    /// The nodes with room for a person whose centres are in the region.
    pub fn roomy_in(&self, region: Aabb) -> impl Iterator<Item = Spot<'_>> {
        let first = self.area.min * SIDE;
        let last = first + self.area.size * SIDE - 1;
        span(cell_at(region.min.xz()).max(first), cell_at(region.max.xz()).min(last))
            .flat_map(|cell| self.column(cell))
            .filter(move |spot| spot.node.is_roomy && region::holds(&region, spot.center(), spot.node.height))
    }

    /// A short name for a spot, which [`Self::named`] reads.
    #[inline]
    pub fn name(&self, spot: &Spot) -> u32 {
        let tile = self.area.number_of(tile_of(spot.cell)).unwrap_or_default();
        (tile << 16 | slot_of(spot.cell) << 8) as u32 | u32::from(spot.layer)
    }

    #[inline]
    pub fn named(&self, name: u32) -> Option<Spot<'_>> {
        let name = name as usize;
        self.spot(cell_in(self.area.tile(name >> 16), name >> 8 & 0xff), |_| Some(name & 0xff))
    }
}
