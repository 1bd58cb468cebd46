//! The tables of tools, and of what happens at set times.

use super::{MANY, PIECES, POINT, ROTATION, SIZE, TIME, ZERO, key, list, number, table};
use crate::keys::Fallback::{Described, Required};
use crate::keys::{Fallback, Kind, Table};
use crate::limits::MAX_SIZE;
use crate::tool::ToolKind;

const TOOL_KINDS: [&str; 5] = {
    use ToolKind::*;
    [HandSaw.name(), PoweredSaw.name(), Knife.name(), Hammer.name(), Vice.name()]
};

#[rustfmt::skip]
pub static TOOL: Table = table("[[tool]]", "A body that lies there for a hand to pick up, or a vice. Nothing cuts or breaks it.", &[
    key("kind", Kind::Choice(&TOOL_KINDS), Required, "What it is."),
    key("name", Kind::Name, Described("its kind"), "What reports call it. A number is added if that is taken."),
    key("position", POINT, ZERO, "The spot that it lies or stands on: under its grip, or the middle of a vice."),
    key("rotation_deg", ROTATION, ZERO,
        "About world X, then Y, then Z. With none, a tool lies on its side with its tip towards +X, and a vice's \
         jaws close along Z."),
    key("kerf", number(0.0005, 0.02), Described("0.002, or 0.005 for a powered saw"), "The width that a saw removes."),
]);

#[rustfmt::skip]
pub static FRACTURE: Table = table("[[fracture]]", "Breaks a dynamic body at a set time, whatever its strength.", &[
    key("time", TIME, Fallback::Number(0.0), "When, in seconds."),
    key("body", Kind::Name, Required,
        "Its name. If it has copies, or is in pieces by then, the one nearest to `point` breaks."),
    key("point", POINT, Described("the body's centre of mass"), "Where the shards are smallest, in world space."),
    key("pieces", PIECES, Fallback::Number(30.0), "About how many pieces come out. At least half as many do."),
    key("impulse", number(0.0, 1e18), Fallback::Number(0.0),
        "What the loose pieces get between them, away from `point`, in N·s."),
    key("radius", SIZE, Described("all of a free body, and about half the way across an anchored one"),
        "How far from `point` it breaks. What is further stays in one piece."),
]);

#[rustfmt::skip]
pub static EXPLOSION: Table = table("[[explosion]]",
    "Breaks every dynamic solid near a point at a set time, whatever its strength, and throws what is loose.", &[
    key("time", TIME, Fallback::Number(0.0), "When, in seconds."),
    key("point", POINT, Required, "Its centre."),
    key("radius", SIZE, Fallback::Number(1.0), "How far it breaks things. It throws them from twice as far."),
    key("speed", number(0.0, 1e4), Fallback::Number(10.0),
        "What it adds to the speed of a piece at its centre, in m/s. That falls evenly to nothing with distance."),
    key("pieces", PIECES, Fallback::Number(80.0), "About how many pieces come out, of all bodies together."),
]);

#[rustfmt::skip]
pub static SAW: Table = table("[[saw]]",
    "A powered saw. It follows its stroke exactly, pushes nothing, and removes what its edge sweeps in any dynamic body. \
     It parts any cloth that it sweeps.", &[
    key("kerf", number(0.0, MAX_SIZE), Fallback::Number(0.002),
        "The width that it removes, half to each side of the sweep. 0 is a knife."),
    key("stroke", list(&Kind::Table(&STROKE_KEY), 2, MANY), Required,
        "Where the edge is. It moves evenly between keys, and exists only from the first to the last."),
]);

#[rustfmt::skip]
pub static STROKE_KEY: Table = table("stroke", "A saw's cutting edge at one time, in world space.", &[
    key("time", number(-1e9, 1e9), Required, "In seconds. Each key must be later than the one before."),
    key("heel", POINT, Required, "One end of the edge."),
    key("tip", POINT, Required, "The other."),
]);
