//! Reading a fluid between steps.

use glam::{Mat3A, Vec3, Vec3A};
use kerf_geometry::{Aabb, Pose};

use crate::fields::Fields;
use crate::grid::{CELLS, Position};
use crate::picture::{Droplet, Flow, Picture, Tile, Wall};
use crate::settings::Settings;
use crate::shells::Cut;
use crate::tally::{Accounts, Tally};
use crate::world::World;

impl World {
    /// Of the fluid's box.
    pub fn bounds(&self) -> Aabb {
        self.fields.grid.bounds()
    }

    /// The cells that it has memory for, with or without fluid.
    pub fn stored_cells(&self) -> usize {
        self.fields.grid.len
    }

    /// Whether the last step's projections converged, and whether its coupling solves did.
    pub fn has_converged(&self) -> [bool; 2] {
        [!self.tally.projection.has_failed, !self.tally.coupling.has_failed]
    }

    /// Whether it has needed more cells than it may have. It then stays as it is, and pushes nothing.
    pub fn has_stopped(&self) -> bool {
        self.refiner.overflow.is_some()
    }

    /// If it has stopped: the cells that it needed, and a size for them, in metres, at which it would need about half
    /// of those that it may have.
    pub fn shortfall(&self) -> Option<(usize, f32)> {
        let (needed, Settings { cell, most_cells, .. }) = (self.refiner.overflow?, self.settings);
        Some((needed, cell * (2.0 * needed as f32 / most_cells.max(1) as f32).sqrt()))
    }

    /// The accounts so far, and what the last step took.
    pub fn tally(&self) -> Tally {
        let (unit, Accounts { added, drained, leaked, corrected }) = (self.fields.grid.cell_volume(), self.accounts);
        let spray = self.water.as_ref().map_or(0.0, |water| water.spray.volume());
        Tally {
            volume: unit * (self.water.as_ref().map_or_else(|| self.fields.total(), |water| water.volume()) + spray),
            spray: unit * spray,
            added: unit * added,
            drained: unit * drained,
            leaked: unit * leaked,
            corrected: unit * corrected,
            particles: self.water.as_ref().map_or(0, |water| water.markers.tiles.iter().map(Vec::len).sum()),
            blocked_faces: self.fields.walls.blocked_faces(&self.fields.grid),
            ..self.tally
        }
    }

    /// The volume of water in a box, or the integral of the smoke's density, in m³. `pose` is that of its middle.
    ///
    /// A cell counts by its share of the box. Beside a solid it counts wholly or not at all, as its centre does, so that
    /// a box that ends at a shell measures only its own side.
    pub fn measure(&self, pose: &Pose, size: Vec3) -> f64 {
        let fields @ Fields { grid, walls, sweep, .. } = &self.fields;
        let (middle, half, turn) = (grid.place(pose.position), grid.rate(0.5 * size), pose.rotation.conjugate());
        let depths = |place: Vec3A| half - (turn * (place - middle)).abs();
        let share = |cell: usize| {
            let (depths, width) = (depths(grid.center(cell)), grid.width(cell));
            if sweep.is_clear(cell) {
                (depths + 0.5 * width).min(2.0 * half).clamp(Vec3A::ZERO, Vec3A::splat(width)).element_product()
            } else {
                f32::from(depths.min_element() >= 0.0)
            }
        };
        let in_tile = |slot: usize| {
            let reach = 4.0 * grid.tiles[slot].width();
            let reaches = Mat3A::from_quat(turn).abs() * Vec3A::splat(reach);
            let depths = depths(grid.coordinates(slot * CELLS).as_vec3a() + (reach - 0.5));
            if depths.cmplt(-reaches).any() {
                0.0
            } else if depths.cmpge(reaches).all() {
                fields.amount_in(slot)
            } else {
                let filled = walls.links[slot].room.cells_of(slot).filter(|&cell| fields.amount(cell) > 0.0);
                filled.map(|cell| f64::from(fields.amount(cell) * share(cell))).sum()
            }
        };
        let cut = walls.cut_cells().filter(|&(cell, _)| fields.amount(cell) > 0.0);
        let cut = cut.map(|(cell, room)| fields.amount(cell) * (room - 1.0) * share(cell));
        let drops = self.water.iter().flat_map(|water| &water.spray.drops);
        let drops = drops.filter(|drop| depths(drop.place).min_element() >= -1e-3).map(|drop| drop.volume);
        let amounts = grid.slots().map(in_tile).chain(cut.chain(drops).map(f64::from));
        amounts.fold(0.0, |sum, amount| sum + amount) * grid.cell_volume()
    }

    /// A copy to draw.
    pub fn picture(&self, with_flow: bool) -> Picture {
        let fields @ Fields { grid, kind, walls, .. } = &self.fields;
        let tile = |slot: usize| {
            let node = grid.tiles[slot].node;
            Tile {
                origin: grid.coordinates(slot * CELLS).as_uvec3().into(),
                level: node.level as u8,
                leaves: node.leaves,
            }
        };
        let cells = grid.slots().start * CELLS..grid.slots().end * CELLS;
        let mut values = fields.values[..cells.end].to_vec();
        grid.restrict(&mut values, Position::Center);
        values.drain(..cells.start);
        let mut picture =
            Picture::new(*kind, grid.min, grid.cell, self.settings.size, grid.slots().map(tile).collect(), values);
        let wall = |cut: &Cut| Wall {
            cell: grid.coordinates(cut.cell as usize).as_uvec3().into(),
            direction: cut.way.0,
            distance: cut.distance,
            normal: cut.normal.into(),
        };
        picture.walls = walls.cuts.iter().map(wall).collect();
        picture.spray.extend(self.water.iter().flat_map(|water| &water.spray.drops).map(|drop| Droplet {
            position: grid.place_in_world(drop.place),
            velocity: Vec3::from(drop.velocity) * grid.cell,
            volume: drop.volume * grid.cell_volume() as f32,
        }));
        if with_flow {
            let pascals = self.settings.density * grid.cell * grid.cell;
            let flow = |cell: usize| Flow {
                velocity: Vec3::from(fields.velocity(cell)) * grid.cell,
                pressure: self.pressure.get(cell).map_or(0.0, |pressure| pressure * pascals),
            };
            picture.flow = cells.map(|cell| if fields.is_wet(cell) { flow(cell) } else { Flow::default() }).collect();
        }
        picture
    }

    /// The bits of the tiles, the values and the velocities, and the places of the markers and the spray.
    pub fn words(&self) -> impl Iterator<Item = u32> {
        let Fields { grid, values, faces, walls, .. } = &self.fields;
        let tiles = grid.slots().flat_map(|slot| grid.center(slot * CELLS).to_array());
        let cells = grid.slots().flat_map(|slot| walls.links[slot].room.cells_of(slot));
        let cells = cells.flat_map(|cell| [values[cell], faces[0][cell], faces[1][cell], faces[2][cell]]);
        let markers =
            self.water.iter().flat_map(|water| &water.markers.tiles).flatten().flat_map(|marker| marker.0.to_array());
        let drops = self.water.iter().flat_map(|water| &water.spray.drops).flat_map(|drop| drop.place.to_array());
        // Zeros of either sign are the same, and lanes that do nothing may change one for the other.
        tiles.chain(cells).chain(markers).chain(drops).map(|number| (number + 0.0).to_bits())
    }
}
