//! Every limit on what a scene may hold.

/// The newest `format` that this version reads.
pub const FORMAT: i64 = 1;

/// Bodies in a scene, copies included. A million take about a gigabyte to simulate.
pub const MAX_BODIES: usize = 1_000_000;

/// Bytes in one scene file. Parsing takes up to fifty times as much memory.
pub const MAX_SCENE_BYTES: u64 = 16 << 20;

/// Files in a chain of includes. Anything deeper is a mistake, and each one takes stack.
pub const MAX_INCLUDE_DEPTH: usize = 32;

/// The least size of a shape, in metres. Inertia goes with the fifth power of size, and must fit an `f32`.
pub const MIN_SIZE: f64 = 1e-4;

/// The greatest size of a shape, in metres, for the same reason.
pub const MAX_SIZE: f64 = 1e5;

/// The greatest coordinate, in metres. Out there, neighbouring `f32`s are already 6 cm apart.
pub const MAX_COORDINATE: f64 = 1e6;

/// The least density, in kg/m³. With the limits on size, it keeps inverse inertia within an `f32`.
pub const MIN_DENSITY: f64 = 1e-3;

/// The greatest density, in kg/m³. With the limits on size, it keeps inertia within an `f32`.
pub const MAX_DENSITY: f64 = 1e9;

/// Points given for one hull. A hull keeps fewer than a hundred, so more belong in a mesh file.
pub const MAX_HULL_POINTS: usize = 100_000;

/// Parts in a compound. Two compounds that touch may have to test every pair of parts.
pub const MAX_PARTS: usize = 1024;

/// Pieces that one fracture or explosion is asked for. That many take about a second.
pub const MAX_PIECES: usize = 10_000;

/// Anchors of one body. Each of its pieces is tested against them all.
pub const MAX_ANCHORS: usize = 256;

/// Triangles in the surfaces of all different shapes: about a gigabyte. Copies and equal shapes count once.
pub const MAX_SURFACE_TRIANGLES: usize = 50_000_000;

/// Characters in a name, a description or a path: the longest path that Linux takes.
pub const MAX_TEXT_CHARACTERS: usize = 4096;

/// Bytes of a name that reach a file name. File systems allow 255, and a number and an extension must still fit.
pub const MAX_FILE_STEM_BYTES: usize = 200;

/// Errors, and also warnings, that are shown in full. The rest are only counted.
pub const MAX_SHOWN: usize = 100;

/// Characters of a line that an error shows to each side of the place.
pub const SHOWN_CONTEXT: usize = 70;

/// A mesh of this many units or more across, with no word on its units, is probably in millimetres.
pub const MILLIMETRE_HINT: f32 = 10.0;

/// The same for a mesh that forces do not move, which may well be a building or a landscape.
pub const MILLIMETRE_HINT_FOR_SCENERY: f32 = 200.0;

/// Two points that are nearer than this, in metres, count as the same for a warning or a default direction.
pub const SAME_POINT: f32 = 1e-5;

/// A rope may be this share shorter than the distance between its ends without a warning, since people round.
pub const ROPE_ROUNDING: f32 = 0.01;

/// The longest side, in metres, of a mesh that goes on the workbench as it is. Others are probably not in metres.
pub const WORKBENCH_SIZES: std::ops::RangeInclusive<f32> = 0.05..=5.0;

/// Bytes in an entry of the hull cache. The most hulls, each with the most vertices, take half of it.
pub(crate) const MAX_CACHE_ENTRY_BYTES: u64 = 1 << 20;

/// The share of a mesh's volume that its hulls may add without a warning. Those that fit add under half as much.
pub(crate) const LOOSE_HULLS: f32 = 0.3;

/// Patches that make up more than this share of a repaired mesh's area may have closed an opening that was meant. The
/// mouth of a tumbler three times as tall as it is wide is 0.07.
pub(crate) const WIDE_OPENING: f64 = 0.05;

/// Tools in a scene. Each has a shape of its own.
pub const MAX_TOOLS: usize = 1000;

/// Triangles of cloth in a scene. That many take about a gigabyte, and several seconds a step.
pub const MAX_CLOTH_TRIANGLES: usize = 1_000_000;

/// Of a cloth's greatest coordinate: the least mean height of its triangles. Its layers keep about a hundredth of that
/// apart at worst, which must be more than an `f32` rounds away.
pub(crate) const CLOTH_ROUNDING: f32 = 2e-5;

/// A triangle whose height is less than this share of its longest side is left out of a cloth.
pub(crate) const FLATTEST_TRIANGLE: f64 = 1e-5;

/// Cells in use in a fluid's grid, whatever the memory.
pub const MAX_FLUID_CELLS: u64 = 64_000_000;

/// Finest cells that the box of an octree spans.
pub const MAX_OCTREE_CELLS: u64 = 1 << 31;

/// The engine keeps cells in tiles that have this many along each side.
pub(crate) const FLUID_TILE: f64 = 8.0;

/// An octree must have room for a layer of this many finest cells across its box, as one calm surface takes.
pub(crate) const OCTREE_LAYER: f64 = 24.0;

/// The memory that the engine takes for each cell that is in use: about 130 in deep water, and 200 in a splash.
pub(crate) const BYTES_PER_FLUID_CELL: u64 = 200;

/// In bytes: what the rest of Kerf needs beside the cells in use.
pub(crate) const OTHER_MEMORY: f64 = 1.5e8;

/// The share of the memory that a grid of the suggested `cell` takes at most, since the rest of Kerf needs some too.
pub(crate) const SUGGESTED_MEMORY_SHARE: f64 = 0.5;

/// About how many cells a grid has when the scene gives no `cell`.
pub(crate) const DEFAULT_FLUID_CELLS: f64 = 32_768.0;

/// The least side of a cell, in metres: a tenth of the least size of a shape.
pub(crate) const MIN_CELL: f64 = MIN_SIZE / 10.0;

/// Of a grid's greatest coordinate: the least side of a cell. An `f32` then places a shell to a hundredth of a cell.
pub(crate) const CELL_ROUNDING: f64 = 2e-5;

/// Rounding to whole cells may move a closed side by this share of the grid's length without a warning.
pub(crate) const SIDE_ROUNDING: f64 = 0.01;

/// Fills, sources, drains or probes that one file lists.
pub const MAX_FLUID_ITEMS: usize = 1000;

/// The speed that a fluid may be given along each axis, in m/s. Its sub-steps go up with its speed.
pub const MAX_FLOW_SPEED: f64 = 1e3;

/// People in all of a scene's crowds. A million take about a gigabyte, and a second a step.
pub const MAX_PEOPLE: usize = 1_000_000;

/// Crowds in one file. Each set of goals has a route across all of the ground.
pub const MAX_CROWDS: usize = 256;

/// Goals of one crowd, or points of its queue.
pub const MAX_GOALS: usize = 1000;

/// Bodies that start deeper in each other than this share of the thinner one get a warning. Rounded positions and the
/// hulls of a mesh stay well under it.
pub(crate) const NOTABLE_OVERLAP: f32 = 0.05;

/// The search for overlaps and gaps takes a scene's first bodies, up to this many, and this many pairs of neighbours.
pub(crate) const MAX_CHECKED_BODIES: usize = 100_000;
pub(crate) const MAX_CHECKED_PAIRS: usize = 500_000;

/// The longest side, in metres, of a body or cloth that moves, and the most for one that does not. Anything else is
/// probably in the wrong unit.
pub(crate) const PLAUSIBLE_SIZES: std::ops::Range<f32> = 0.001..200.0;
pub(crate) const WIDEST_PLAUSIBLE_SCENERY: f32 = 20_000.0;

/// In m/s². More is probably in cm/s² or mm/s².
pub(crate) const STRONGEST_PLAUSIBLE_GRAVITY: f32 = 500.0;

/// Of a moving body's length: the spacing of `f32` at its position, past which it moves in visible jumps.
pub(crate) const COARSEST_ROUNDING: f32 = 0.01;

/// In cells: a narrower gap is taken for a joint that is meant to be tight.
pub(crate) const NARROWEST_GAP: f32 = 0.01;

/// The cosine of the angle, 1°, within which two faces are the sides of a gap, and not of a wedge.
pub(crate) const GAP_ALIGNMENT: f32 = 0.99985;

/// Rays that look for gaps.
pub(crate) const MAX_GAP_RAYS: f32 = 100_000.0;

/// Bytes in a `.fluid` file: 16 for each of the most cells, and as much again for tiles that finer ones cover.
pub(crate) const MAX_FLUID_FILE_BYTES: u64 = 2 << 30;

/// The convex parts in a file of `hulls`. Sawing can leave a body with more than decomposition makes.
pub(crate) const MAX_GIVEN_HULLS: usize = 4096;
