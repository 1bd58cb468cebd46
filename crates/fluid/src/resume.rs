//! Starts a fluid from a picture of another on the same grid. A picture has velocities at the cells' centres, so the
//! flow comes back smoothed over one cell.

use glam::{IVec3, UVec3, Vec3};

use crate::fields::Fields;
use crate::grid::{Plan, Way};
use crate::picture::Picture;

pub fn want_tiles(start: &Picture, levels: usize, plan: &mut Plan) {
    for tile in start.tiles().iter().filter(|tile| usize::from(tile.level) < levels) {
        let first = UVec3::from(tile.origin).as_ivec3() >> u32::from(tile.level);
        plan.want_cells(tile.level.into(), first, first);
    }
}

pub fn has_water(start: &Picture, cell: IVec3) -> bool {
    index_of(start, cell).is_some_and(|index| start.values[index] < 0.0)
}

fn index_of(start: &Picture, cell: IVec3) -> Option<usize> {
    cell.cmpge(IVec3::ZERO).all().then(|| start.index(cell.as_usizevec3().into()))?
}

pub fn copy_cells(start: &Picture, fields: &mut Fields) {
    let (grid, walls, dry) = (fields.grid.clone(), fields.walls.clone(), fields.dry_value());
    let flow = |index: usize| (start.values[index] < dry).then(|| start.flow[index].velocity);
    for cell in grid.slots().flat_map(|slot| walls.links[slot].room.cells_of(slot)) {
        let at = grid.coordinates(cell);
        let Some(index) = index_of(start, at) else { continue };
        fields.values[cell] = start.values[index];
        let Some(own) = flow(index) else { continue };
        for way in Way::ALL {
            let beyond: Option<Vec3> = index_of(start, at + way.step() * grid.width(cell) as i32).and_then(flow);
            fields.set_across(cell, way, grid.rate(own.midpoint(beyond.unwrap_or(own)))[way.axis()]);
        }
    }
}
