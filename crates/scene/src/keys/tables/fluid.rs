//! The tables of water and smoke.

use super::bodies::SHAPE;
use super::{COLOR, NONE, OPEN, POINT, ROTATION, TIME, ZERO, key, list, number, table, three};
use crate::fluid::{Coupling, FluidKind};
use crate::keys::Fallback::{Described, Required};
use crate::keys::{Fallback, Key, Kind, Table};
use crate::limits::{MAX_FLOW_SPEED, MAX_FLUID_ITEMS, MAX_SIZE, MIN_DENSITY};

#[rustfmt::skip]
pub static FLUID: Table = table("[fluid]",
    "Water or smoke, on a grid of cubic cells in a box along the world's axes. The box's sides stop only the fluid.", &[
    key("kind", Kind::Choice(&[FluidKind::Water.name(), FluidKind::Smoke.name()]),
        Fallback::Text(FluidKind::Water.name()), "A liquid with a free surface, or air that carries smoke."),
    key("min", POINT, Required, "The box's least corner."),
    key("max", POINT, Required, "The box's greatest corner. It moves to the nearest whole number of cells from `min`."),
    key("cell", number(1e-12, MAX_SIZE), Described("what makes about 32,768 cells"),
        "The side of a cell. Half of it takes eight times the memory."),
    key("grid", Kind::Choice(&["uniform", "octree"]), Fallback::Text("uniform"),
        "How the box is divided. An octree has cells of `cell` only near surfaces, solids and the detail of smoke, and larger ones elsewhere."),
    key("open", OPEN, NONE, "The sides that fluid may pass through. The others are walls."),
    key("density", number(MIN_DENSITY, 1e6), Described("1000 for water, and 1.2 for smoke"),
        "Of the water, or of the air that carries the smoke, in kg/m³."),
    key("color", COLOR, Described("blue for water, and light grey for smoke"), "In sRGB."),
    key("buoyancy", number(-100.0, 100.0), Fallback::Number(0.15),
        "For smoke: its acceleration against gravity at a density of 1, as a share of gravity. Below 0, it sinks."),
    key("vorticity", number(0.0, 2.0), Fallback::Number(0.3),
        "For smoke: the strength of vorticity confinement, which keeps up the curls that the grid damps."),
    key("fade", number(0.0, 1e4), Fallback::Number(0.0), "For smoke: how fast it thins, in 1/s."),
    key("dust", Kind::Bool, Fallback::Bool(false), "For smoke: whether a body that breaks raises a cloud of it."),
    key("volume_correction", Kind::Bool, Fallback::Bool(true),
        "For water: whether the volume that the method gains or loses is made good."),
    key("particles_per_cell", Kind::Whole { min: 0, max: 64 }, Fallback::Number(8.0),
        "For water: the markers in a cell near its surface, which keep thin features. 0 is a plain level set."),
    key("cfl", number(0.1, 5.0), Fallback::Number(2.0),
        "Cells that the fluid may travel in a sub-step. Fewer are more exact, and take longer."),
    key("coupling", Kind::Choice(&[Coupling::Full.name(), Coupling::Paper.name(), Coupling::OneWay.name()]),
        Fallback::Text(Coupling::Full.name()),
        "How it pushes bodies and cloth. `paper` is the force of Guendelman and others (2005) as they give it, and \
         with `one_way` it pushes nothing."),
    key("effective_velocity", Kind::Bool, Fallback::Bool(true),
        "Whether a shell pushes the fluid with its mean velocity over a sub-step. `false` takes the velocity at the \
         start, to compare."),
    key("max_iterations", Kind::Whole { min: 1, max: 100_000 }, Fallback::Number(200.0),
        "The most that a pressure solve may take. One that needs more gives a warning."),
    key("start", Kind::Name, NONE,
        "A `.fluid` file from a saved state, with what is in each cell at the start. It must be of the same grid."),
    key("fill", list(&Kind::Table(&FILL), 0, MAX_FLUID_ITEMS), NONE, "What is there at the start."),
    key("source", list(&Kind::Table(&SOURCE), 0, MAX_FLUID_ITEMS), NONE, "Where fluid is added."),
    key("drain", list(&Kind::Table(&DRAIN), 0, MAX_FLUID_ITEMS), NONE, "Where fluid is taken away."),
]);

const VOLUME_KEY: Key =
    key("shape", Kind::Table(&SHAPE), Required, "Any closed shape, such as `shape.box = { size = [1, 1, 1] }`.");
const VOLUME_POSITION_KEY: Key = key("position", POINT, ZERO, "Where the shape's origin goes.");
const VOLUME_ROTATION_KEY: Key = key("rotation_deg", ROTATION, ZERO, "Turns about world X, then Y, then Z.");
const FLOW: Kind = three(&number(-MAX_FLOW_SPEED, MAX_FLOW_SPEED));
const SMOKE_DENSITY_KEY: Key =
    key("density", number(0.0, 1e3), Fallback::Number(1.0), "For smoke: how thick it is. Its lift goes with this.");
const START_KEY: Key = key("start", TIME, Fallback::Number(0.0), "When it starts, in seconds.");
const STOP_KEY: Key = key("stop", TIME, Described("never"), "When it stops, in seconds.");

#[rustfmt::skip]
pub static FILL: Table = table("[[fluid.fill]]", "A shape that is full at the start, wherever it is outside solids.", &[
    VOLUME_KEY, VOLUME_POSITION_KEY, VOLUME_ROTATION_KEY,
    key("velocity", FLOW, ZERO, "At the start, in m/s."),
    SMOKE_DENSITY_KEY,
    key("inside", Kind::Name, NONE, "The name of a body or a cloth. Only the part that it holds is filled."),
]);

#[rustfmt::skip]
pub static SOURCE: Table = table("[[fluid.source]]", "A shape that is kept full for a time.", &[
    VOLUME_KEY, VOLUME_POSITION_KEY, VOLUME_ROTATION_KEY,
    key("velocity", FLOW, Described("the flow is left as it is"), "Of the fluid in it, in m/s along the world's axes."),
    SMOKE_DENSITY_KEY, START_KEY, STOP_KEY,
]);

#[rustfmt::skip]
pub static DRAIN: Table = table("[[fluid.drain]]", "A shape that is kept empty for a time.", &[
    VOLUME_KEY, VOLUME_POSITION_KEY, VOLUME_ROTATION_KEY, START_KEY, STOP_KEY,
]);

#[rustfmt::skip]
pub static PROBE: Table = table("[[probe]]",
    "Measures, after each step, the volume of water or the integral of the smoke's density in a box.", &[
    key("name", Kind::Name, Described("`probe`, `probe-2`, …"), "What reports call it. No two may share one."),
    key("min", POINT, Described("the fluid's"), "The box's least corner, in world space at the start."),
    key("max", POINT, Described("the fluid's"), "The box's greatest corner."),
    key("follow", Kind::Name, NONE, "The name of a body that the box moves and turns with."),
]);
