//! The fluid that is there at the start.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3A};
use kerf_geometry::TriangleMesh;
use kerf_lanes::Lanes;

use crate::fields::{Fields, wet_share};
use crate::grid::{CELLS, Grid, Lattice, Links, Plan, VOID, Way};
use crate::picture::{Kind, Picture};
use crate::refine::Refiner;
use crate::resume;
use crate::settings::Settings;
use crate::shape::{Shape, soup_of};
use crate::shells::{Owner, Soup, Walls};
use crate::tuning::BAND;

/// How far under the first centre that would spill a vessel is filled. Its rim is up to a cell under that centre.
const FREEBOARD: f32 = 0.9;

/// Fluid that is there at the start, outside solids.
#[derive(Clone, Debug)]
pub struct Fill {
    /// Closed, and in the world.
    pub mesh: TriangleMesh,
    /// In m/s.
    pub velocity: Vec3,
    /// The density of smoke.
    pub amount: f32,
    /// If there is one, only the part that it holds is filled.
    pub vessel: Option<Vessel>,
}

/// The surface of a body or a cloth, in the world.
pub type Vessel = TriangleMesh;

/// For each cell round a vessel, how far fluid would have to rise from it to get out, along whichever way up is furthest.
struct Hold {
    grid: Grid,
    depths: Vec<f32>,
}

/// The fields before the first step, among these solids.
pub fn filled<L: Lanes>(
    settings: &Settings,
    (start, fills): (Option<&Picture>, &[Fill]),
    soup: Arc<Soup>,
    refiner: &mut Refiner,
) -> Fields {
    let (lattice, levels) = (settings.lattice(), settings.levels());
    let hold = |fill: &Fill| fill.vessel.as_ref().map(|vessel| Hold::new(settings, lattice, vessel));
    let parts: Vec<_> =
        fills.iter().map(|fill| (fill, Shape::new::<L>(lattice, levels, &fill.mesh), hold(fill))).collect();

    refiner.follow_shells(settings, [&soup; 2]);
    let mut plan = refiner.begin(settings);
    for (_, shape, hold) in &parts {
        let grid = hold.as_ref().map_or(&shape.grid, |hold| &hold.grid);
        grid.slots().map(|slot| grid.tiles[slot].node).for_each(|node| plan.want(node.level, node.position));
    }
    start.into_iter().for_each(|start| resume::want_tiles(start, levels, &mut plan));
    let is_filled = |cell| {
        start.is_some_and(|start| resume::has_water(start, cell))
            || parts.iter().any(|(_, shape, hold)| hold.is_none() && shape.distance(cell) < 0.0)
    };
    let mut nodes = plan.into_nodes(settings.lined_sides(), |cell| settings.kind == Kind::Smoke || is_filled(cell));
    if !refiner.admits(settings, &nodes) {
        nodes.clear();
    }
    let mut fields = Fields::new(settings, Grid::new(lattice, levels, &nodes, settings.open), soup);
    start.into_iter().for_each(|start| resume::copy_cells(start, &mut fields));
    parts.iter().for_each(|(fill, shape, hold)| fill.pour(&mut fields, shape, hold.as_ref()));
    fields.grid.share_junctions(&mut fields.faces);
    fields
}

impl Fill {
    fn pour(&self, fields: &mut Fields, shape: &Shape, hold: Option<&Hold>) {
        let (grid, velocity) = (fields.grid.clone(), fields.grid.rate(self.velocity));
        for slot in grid.slots() {
            let (node, first) = (grid.tiles[slot].node, grid.coordinates(slot * CELLS));
            if shape.grid.slot(node.level, node.position) == VOID && shape.distance(first) >= BAND {
                continue;
            }
            for cell in fields.walls.links[slot].room.cells_of(slot) {
                let distance = shape.distance(grid.coordinates(cell));
                let depth = hold.map_or(f32::MAX, |hold| hold.depths[hold.grid.fine(grid.coordinates(cell))]);
                match fields.kind {
                    Kind::Water if depth > 0.0 || hold.is_some_and(|hold| hold.is_just_above(&grid, cell)) => {
                        fields.values[cell] = fields.values[cell].min(distance.max(FREEBOARD - depth));
                    }
                    Kind::Smoke if depth > 0.0 => {
                        // A wisp beyond the shape could be on the far side of a shell that the shape was meant to end at.
                        let is_cut_off = distance > 0.0 && !fields.sweep.is_clear(cell);
                        let share = if is_cut_off { 0.0 } else { wet_share(distance) };
                        fields.values[cell] = fields.values[cell].max(self.amount * share);
                    }
                    _ => {}
                }
                if distance < 0.0 && depth > 0.0 && (fields.kind == Kind::Water || velocity != Vec3A::ZERO) {
                    fields.set_velocity(cell, velocity);
                }
            }
        }
    }
}

impl Hold {
    fn new(settings: &Settings, lattice: Lattice, vessel: &Vessel) -> Self {
        let (soup, mut plan) = (soup_of(&lattice, vessel, false), Plan::new(lattice, 1));
        let [low, high] = soup.bounds_of(Owner::Cloth).map(DVec3::as_vec3a);
        plan.want_places(low - 1.0, high + 1.0);
        let grid = Grid::new(lattice, 1, &plan.into_nodes([false; 6], |_| true), [false; 6]);
        let (walls, cells) =
            (Walls::new(&grid, soup), || grid.slots().flat_map(|slot| grid.links[slot].room.cells_of(slot)));

        let is_outside = |&cell: &usize| (grid.center(cell).cmplt(low) | grid.center(cell).cmpgt(high)).any();
        let open_sides = Way::ALL.into_iter().filter(|way| settings.open[way.index()]);
        let outlets: Vec<usize> =
            cells().filter(is_outside).chain(open_sides.flat_map(|way| grid.side(&grid.links, way))).collect();
        // Smoke is held under a vessel as well as in one.
        let (down, mut depths) = (Vec3A::from(settings.gravity.normalize_or_zero()), vec![0.0_f32; grid.len]);
        for up in [-down, down].into_iter().take(if settings.kind == Kind::Water { 1 } else { 2 }) {
            let height = |cell: usize| up.dot(grid.center(cell));
            let levels = spill_levels(&grid, &walls.links, &outlets, height);
            cells().for_each(|cell| depths[cell] = depths[cell].max(levels[cell] - height(cell)));
        }
        Self { grid, depths }
    }

    /// Whether a cell of another grid is next to one that is held.
    fn is_just_above(&self, grid: &Grid, cell: usize) -> bool {
        Way::ALL.into_iter().any(|way| self.depths[self.grid.fine(grid.coordinates(cell) + way.step())] > 0.0)
    }
}

/// For each cell, the highest point of the lowest path from it to an outlet, by priority flood.
fn spill_levels(grid: &Grid, links: &[Links], outlets: &[usize], height: impl Fn(usize) -> f32) -> Vec<f32> {
    const STEPS_PER_CELL: f32 = 1024.0;
    let mut levels = vec![f32::MAX; grid.len];
    outlets.iter().for_each(|&cell| levels[cell] = height(cell));
    let entry = |level: f32, cell: usize| Reverse(((level * STEPS_PER_CELL) as i64, cell));
    let is_shore = |&&cell: &&usize| grid.linked(links, cell).any(|other| levels[other] == f32::MAX);
    let mut shore: BinaryHeap<_> = outlets.iter().filter(is_shore).map(|&cell| entry(levels[cell], cell)).collect();
    while let Some(Reverse((_, cell))) = shore.pop() {
        for other in grid.linked(links, cell) {
            if levels[other] == f32::MAX {
                levels[other] = levels[cell].max(height(other));
                shore.push(entry(levels[other], other));
            }
        }
    }
    levels
}
