//! The tables of cloth.

use super::bodies::{CORNERS, MESH};
use super::{COLOR, MANY, NONE, POINT, ROTATION, SHARE, SIZE, ZERO, key, list, number, table, three};
use crate::keys::Fallback::{Described, Required};
use crate::keys::{Fallback, Kind, Table};
use crate::limits::{MAX_ANCHORS, MAX_CLOTH_TRIANGLES, MAX_COORDINATE, MIN_SIZE};

#[rustfmt::skip]
pub static CLOTH: Table = table("[[cloth]]",
    "A woven sheet, at rest in the shape that it starts in. Its threads run along the shape's own X and Z.", &[
    key("name", Kind::Name, Described("`cloth`, `cloth-2`, …"),
        "What overrides and reports call it. No other cloth or body may share it."),
    key("shape", Kind::Table(&CLOTH_SHAPE), Required, "Its form, such as `shape.sheet = { size = [1, 1] }`."),
    key("posed", Kind::Name, NONE,
        "A mesh file with the vertices of `shape.mesh` in other places. The cloth starts there, and `shape.mesh` is \
         its shape at rest, in which equal vertices stay apart and regions pick."),
    key("position", POINT, ZERO, "Where the shape's origin goes: a sheet's centre, or the origin of a mesh."),
    key("rotation_deg", ROTATION, ZERO, "Turns about world X, then Y, then Z."),
    key("velocity", three(&number(-1e3, 1e3)), ZERO, "At the start, in m/s."),
    key("color", COLOR, Described("red"), "In sRGB."),
    key("mass_per_area", number(1e-4, 1e4), Fallback::Number(0.2), "In kg/m²."),
    key("stretch_stiffness", number(1e-2, 1e7), Fallback::Number(600.0),
        "The pull along its threads, in N for each metre of width, over the strain that it gives. More takes longer."),
    key("shear_stiffness", number(1e-3, 1e7), Fallback::Number(30.0),
        "The same for skewing the threads, in N/m. Half of `stretch_stiffness` makes a film, alike in all directions."),
    key("bend_stiffness", number(0.0, 1e3), Fallback::Number(2e-4),
        "The moment for each metre of width, over the curvature that it gives, in N·m."),
    key("damping", number(0.0, 1e4), Fallback::Number(1.0),
        "How fast it loses any motion that is not that of a rigid piece, in 1/s."),
    key("friction", number(0.0, 100.0), Fallback::Number(0.6),
        "Coulomb's coefficient. A contact has the geometric mean of its two sides'."),
    key("drag", number(0.0, 100.0), Fallback::Number(1.2), "Its coefficient of drag, face on to the air. 0 is a vacuum."),
    key("flutter", SHARE, Fallback::Number(0.1), "The eddies that it feels in `world.wind`, as a share of that speed."),
    key("thickness", number(1e-5, 1.0), Described("a fifth of a cell, and at most 0.005"),
        "How far it keeps from itself and from bodies. No more than half of a cell is used."),
    key("tear_strain", number(1e-3, 100.0), Described("it cannot tear"),
        "The stretch at which a thread breaks, as a share of its length."),
    key("pin", Kind::Either(&Kind::Table(&CLOTH_REGION), &list(&Kind::Table(&CLOTH_REGION), 0, MAX_ANCHORS)), NONE,
        "A region, or several. The vertices in them are held still."),
    key("attach", list(&Kind::Table(&ATTACHMENT), 0, MAX_ANCHORS), NONE, "Vertices that are tied to bodies."),
]);

#[rustfmt::skip]
pub static CLOTH_SHAPE: Table = Table {
    one_of: &["sheet", "mesh"],
    ..table("cloth.shape", "A cloth's form. Give exactly one key.", &[
        key("sheet", Kind::Table(&SHEET), NONE, "A rectangle."),
        key("mesh", Kind::Table(&MESH), NONE, "The triangles of a file, open or closed. Equal vertices are joined."),
    ])
};

#[rustfmt::skip]
pub static SHEET: Table = table("shape.sheet", "A rectangle of cloth in the XZ plane, centred on its origin.", &[
    key("size", list(&SIZE, 2, 2), Required, "Its full size along X and Z."),
    key("cells", list(&Kind::Whole { min: 1, max: MAX_CLOTH_TRIANGLES as i64 / 2 }, 2, 2), Described("`[40, 40]`"),
        "Cells along X and Z. Each is two triangles."),
]);

#[rustfmt::skip]
pub static ATTACHMENT: Table = Table { one_of: &["region", "vertices"], ..table("attach",
    "Fixes vertices of a cloth to a body where they are. With `point` or `length`, each hangs by a cord instead. Give \
     `region` or `vertices`.", &[
    key("region", Kind::Table(&CLOTH_REGION), NONE, "The vertices that start in it are tied."),
    key("vertices", list(&Kind::Whole { min: 0, max: u32::MAX as i64 }, 1, MANY), NONE,
        "For a `posed` cloth: the numbers of those that are tied, from 0 in its file's order."),
    key("body", Kind::Name, Described("the world, which needs a `point`"),
        "Its name. If it breaks or is sawn, the nearest piece takes over."),
    key("point", POINT, Described("the body's position"), "Where the cords are tied, in world space at the start."),
    key("length", number(MIN_SIZE, MAX_COORDINATE), Described("each vertex's distance from `point`"),
        "The length of each cord."),
]) };

pub static CLOTH_REGION: Table =
    table("region", "A box in world space, which picks the vertices that start in it.", &CORNERS);
