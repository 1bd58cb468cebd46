//! Every table and key of the scene file. A key that has shipped keeps its meaning for ever.

mod bodies;
mod cloth;
mod crowd;
mod events;
mod fluid;

use super::Fallback::Described;
use super::{Fallback, Key, Kind, Table};
use crate::limits::{
    FORMAT, MAX_BODIES, MAX_COORDINATE, MAX_CROWDS, MAX_DENSITY, MAX_FLUID_ITEMS, MAX_PIECES, MAX_SIZE, MAX_TOOLS,
    MIN_DENSITY, MIN_SIZE,
};
use crate::material::Pattern;
pub(crate) use bodies::REGION;
use bodies::{BODY, BOX, CAPSULE, CYLINDER, HULL, JOINT, MESH, PART, PATH_KEY, PIECE, REPEAT, SHAPE, SHELL, SPHERE};
use cloth::{ATTACHMENT, CLOTH, CLOTH_REGION, CLOTH_SHAPE, SHEET};
use crowd::{CLIPS, CROWD, CROWD_REGION, QUEUE};
use events::{EXPLOSION, FRACTURE, SAW, STROKE_KEY, TOOL};
use fluid::{DRAIN, FILL, FLUID, PROBE, SOURCE};

const fn key(name: &'static str, kind: Kind, fallback: Fallback, meaning: &'static str) -> Key {
    Key { name, kind, fallback, meaning }
}

const fn table(heading: &'static str, meaning: &'static str, keys: &'static [Key]) -> Table {
    Table { heading, meaning, keys, one_of: &[] }
}

const fn number(min: f64, max: f64) -> Kind {
    Kind::Number { min, max }
}

const fn list(item: &'static Kind, min: usize, max: usize) -> Kind {
    Kind::List { item, min, max }
}

const fn three(item: &'static Kind) -> Kind {
    list(item, 3, 3)
}

const MANY: usize = usize::MAX;
/// The greatest number that still rounds to a finite `f32` when typed as Rust prints it.
const F32_MAX: f64 = 3.4028235e38;
const ANY_NUMBER: Kind = number(-F32_MAX, F32_MAX);
const COORDINATE: Kind = number(-MAX_COORDINATE, MAX_COORDINATE);
const SIZE: Kind = number(MIN_SIZE, MAX_SIZE);
const SHARE: Kind = number(0.0, 1.0);
const SCALE: Kind = number(1e-9, 1e9);
const POINT: Kind = three(&COORDINATE);
const ROTATION: Kind = three(&number(-1e6, 1e6));
const ANGLE_RANGE: Kind = list(&number(-180.0, 180.0), 2, 2);
const COLOR: Kind = Kind::Either(&Kind::HexColor, &three(&SHARE));
pub(crate) const SIDES: [&str; 6] = ["+x", "-x", "+y", "-y", "+z", "-z"];
const OPEN: Kind = list(&Kind::Choice(&SIDES), 0, MANY);
const TIME: Kind = number(0.0, 1e9);
const PIECES: Kind = Kind::Whole { min: 2, max: MAX_PIECES as i64 };
const ZERO: Fallback = Fallback::Vector([0.0; 3]);
const NONE: Fallback = Described("none");

/// All tables, in the order of the reference.
pub(crate) static TABLES: [&Table; 39] = [
    &SCENE,
    &WORLD,
    &CAMERA,
    &VR,
    &MATERIAL,
    &BODY,
    &SHAPE,
    &BOX,
    &SPHERE,
    &CAPSULE,
    &CYLINDER,
    &HULL,
    &MESH,
    &PART,
    &SHELL,
    &PATH_KEY,
    &REPEAT,
    &PIECE,
    &REGION,
    &JOINT,
    &TOOL,
    &FRACTURE,
    &EXPLOSION,
    &SAW,
    &STROKE_KEY,
    &CLOTH,
    &CLOTH_SHAPE,
    &SHEET,
    &ATTACHMENT,
    &CLOTH_REGION,
    &FLUID,
    &FILL,
    &SOURCE,
    &DRAIN,
    &PROBE,
    &CROWD,
    &CROWD_REGION,
    &QUEUE,
    &CLIPS,
];

/// The top of a file, from which every other table is reached.
#[rustfmt::skip]
pub static SCENE: Table =
    table("", "A Kerf scene, in metres, kilograms and seconds. Y is up.", &[
        key("format", Kind::Whole { min: 1, max: FORMAT }, Fallback::Number(1.0),
            "The version of the scene format that the file is written in."),
        key("name", Kind::Text, Described("the file's name"), "The scene's title."),
        key("description", Kind::Text, Fallback::Text(""), "A line on what the scene shows, or what to try in it."),
        key("include", list(&Kind::Name, 0, MANY), NONE,
            "Scene files to read first, relative to this one. Their bodies, cloths, tools, joints, events, fills, \
             sources, drains, probes and crowds are added, and this file's other keys win."),
        key("world", Kind::Table(&WORLD), NONE, "Gravity and stepping."),
        key("camera", Kind::Table(&CAMERA), Described("a view of the bodies"), "The first view."),
        key("vr", Kind::Table(&VR), Described("on the floor below the camera"), "Where a player in a headset starts."),
        key("material", Kind::Named(&MATERIAL), NONE, "New materials, and changes to built-in ones."),
        key("body", list(&Kind::Table(&BODY), 0, MANY), NONE,
            "The rigid bodies. There is no floor unless one is listed."),
        key("joint", list(&Kind::Table(&JOINT), 0, MANY), NONE, "Links between bodies."),
        key("tool", list(&Kind::Table(&TOOL), 0, MAX_TOOLS), NONE, "Things to pick up and work with."),
        key("fracture", list(&Kind::Table(&FRACTURE), 0, MANY), NONE, "Bodies that break at set times."),
        key("explosion", list(&Kind::Table(&EXPLOSION), 0, MANY), NONE, "Blasts at set times."),
        key("saw", list(&Kind::Table(&SAW), 0, MANY), NONE, "Powered saws that follow set strokes."),
        key("cloth", list(&Kind::Table(&CLOTH), 0, MANY), NONE, "Sheets that drape, flap and tear."),
        key("fluid", Kind::Table(&FLUID), NONE, "Water or smoke."),
        key("probe", list(&Kind::Table(&PROBE), 0, MAX_FLUID_ITEMS), NONE, "Boxes in which the fluid is measured."),
        key("crowd", list(&Kind::Table(&CROWD), 0, MAX_CROWDS), NONE, "People who walk, wait and flee."),
    ]);

#[rustfmt::skip]
static WORLD: Table = table("[world]", "What holds for the whole simulation.", &[
    key("gravity", three(&number(-1e6, 1e6)), Fallback::Vector([0.0, -9.81, 0.0]),
        "Acceleration of free fall, in m/s²."),
    key("step_hz", number(1.0, 1e5), Fallback::Number(60.0), "Steps in a simulated second. Small bodies need more."),
    key("substeps", Kind::Whole { min: 1, max: 256 }, Fallback::Number(4.0),
        "Solver sub-steps in a step. More make stacks and joints stiffer."),
    key("sleep", Kind::Bool, Fallback::Bool(true),
        "Whether bodies at rest stop being simulated until something disturbs them."),
    key("seed", Kind::Whole { min: 0, max: i64::MAX }, Fallback::Number(0.0), "Where every random choice starts from."),
    key("wind", three(&number(-1e4, 1e4)), ZERO, "The air's velocity, in m/s. Cloth and smoke feel it, and rigid bodies don't."),
    key("max_debris", Kind::Whole { min: 0, max: MAX_BODIES as i64 }, Fallback::Number(5000.0),
        "The most loose shards in the world. Past it, the smallest turn to dust."),
]);

#[rustfmt::skip]
static CAMERA: Table = table("[camera]", "The view that the sandbox opens with.", &[
    key("position", POINT, Fallback::Vector([4.0, 3.0, 6.0]), "Where the eye is."),
    key("look_at", POINT, ZERO, "The point in the middle of the picture."),
]);

#[rustfmt::skip]
static VR: Table = table("[vr]", "Where a player in a headset starts.", &[
    key("position", POINT, ZERO, "A point on the floor, between the feet."),
    key("facing_deg", number(-1e6, 1e6), Fallback::Number(0.0), "The turn about Y. 0 looks along −Z, and 90 along −X."),
]);

#[rustfmt::skip]
pub(crate) static MATERIAL: Table = table("[material.NAME]",
    "What bodies are made of. Keys that are left out come from `base`, or else from the built-in material of this \
     name, or else from the defaults.", &[
    key("base", Kind::Name, NONE, "The material to start from."),
    key("density", number(MIN_DENSITY, MAX_DENSITY), Fallback::Number(1000.0), "In kg/m³."),
    key("friction", number(0.0, 100.0), Fallback::Number(0.6),
        "Coulomb's coefficient: the tangent of the slope on which a body starts to slide."),
    key("restitution", SHARE, Fallback::Number(0.0), "The share of its speed that a bounce keeps."),
    key("strength", number(1e-3, 1e18), Described("unbreakable"),
        "The stress at which a contact breaks it, in Pa. Without one, only an event or a tool does."),
    key("pattern", Kind::Choice(&[Pattern::Cells.name(), Pattern::Radial.name(), Pattern::Splinters.name()]),
        Fallback::Text(Pattern::Cells.name()),
        "Its shards: blocks as of stone, wedges round the blow as of glass, or long pieces along the grain."),
    key("hardness", number(1e-6, 1e9), Fallback::Number(1.0),
        "Resistance to a blade in the hand; pine is 1. A `[[saw]]` cuts everything alike."),
    key("color", COLOR, Described("light grey"), "In sRGB."),
    key("roughness", SHARE, Fallback::Number(0.7), "From 0 for a mirror to 1 for matt."),
    key("metallic", SHARE, Fallback::Number(0.0), "1 for bare metal."),
    key("opacity", SHARE, Fallback::Number(1.0), "From 0 for invisible to 1 for opaque."),
]);
