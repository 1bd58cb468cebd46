//! The tables of bodies, their shapes and their joints.

use super::{
    ANGLE_RANGE, ANY_NUMBER, COLOR, COORDINATE, MANY, NONE, OPEN, POINT, ROTATION, SCALE, SIZE, ZERO, key, list,
    number, table, three,
};
use crate::keys::Fallback::{Described, Required};
use crate::keys::{Fallback, Key, Kind, Table};
use crate::limits::{MAX_ANCHORS, MAX_BODIES, MAX_COORDINATE, MAX_HULL_POINTS, MAX_PARTS, MAX_SIZE, MIN_SIZE};

#[rustfmt::skip]
pub static BODY: Table = table("[[body]]", "A rigid body, or a grid of copies of one.", &[
    key("name", Kind::Name, Described("`body`, `body-2`, …"),
        "What joints, overrides and reports call it. No two may share one."),
    key("shape", Kind::Table(&SHAPE), Required, "Its form, such as `shape.box = { size = [1, 1, 1] }`."),
    key("shell", Kind::Table(&SHELL), NONE, "Makes the shape's surface a rigid sheet, with nothing inside."),
    key("open", OPEN, NONE,
        "The sides on which a shell is open, along the shape's own axes. A box or cylinder loses that face, and a \
         sphere that half."),
    key("material", Kind::Name, Fallback::Text("default"), "A built-in material, or one of the scene's."),
    key("color", COLOR, Described("the material's"), "A colour for this body alone, in sRGB."),
    key("motion", Kind::Choice(&["dynamic", "static", "kinematic"]), Fallback::Text("dynamic"),
        "Forces move a dynamic body, and nothing moves a static one. A kinematic one follows `path`, or else \
         keeps its velocities."),
    key("position", POINT, ZERO,
        "Where the shape's origin goes: a primitive's centre, or the origin of a hull, compound or mesh."),
    key("rotation_deg", ROTATION, ZERO, "Turns about world X, then Y, then Z."),
    key("velocity", three(&ANY_NUMBER), ZERO, "At the start, in m/s."),
    key("angular_velocity_deg", three(&ANY_NUMBER), ZERO,
        "At the start, in degrees a second about the world's axes."),
    key("path", list(&Kind::Table(&PATH_KEY), 1, MANY), NONE,
        "World poses for a kinematic body. It moves evenly between them, and rests before the first and after \
         the last."),
    key("smooth", Kind::Bool, Fallback::Bool(false), "Whether the body eases to a stop at each key of its `path`."),
    key("repeat", Kind::Table(&REPEAT), NONE, "A grid of copies."),
    key("anchor", Kind::Either(&Kind::Table(&REGION), &list(&Kind::Table(&REGION), 0, MAX_ANCHORS)), NONE,
        "A region, or several. The body, and any piece of it, is held still if it reaches into one."),
    key("grain", POINT, Described("along the longest side"),
        "The direction of the fibres, along the body's own axes. A body that has one breaks into splinters."),
    key("piece", Kind::Table(&PIECE), NONE, "What it was cut or broken from. A saved state has this."),
]);

#[rustfmt::skip]
pub static PIECE: Table = table("piece",
    "Makes a body carry on as a piece of another: it has that one's figure, and is stronger for being smaller.", &[
    key("of", Kind::Name, Required, "The name of the body that first broke."),
    key("source", Kind::Name, Described("`of`"), "The `source` in reports."),
    key("whole_volume", number(0.0, 1e18), Required, "The volume of that body, in m³."),
    key("origin", POINT, ZERO, "Where this piece's origin was in that body."),
    key("broken", Kind::Bool, Fallback::Bool(false), "Whether it has been through a fracture, and not only a saw."),
    key("shard", Kind::Bool, Fallback::Bool(false), "Whether it broke off, and counts towards `world.max_debris`."),
]);

const BOX_KEY: Key = key("box", Kind::Table(&BOX), NONE, "A box.");
const SPHERE_KEY: Key = key("sphere", Kind::Table(&SPHERE), NONE, "A sphere.");
const CAPSULE_KEY: Key = key("capsule", Kind::Table(&CAPSULE), NONE, "A capsule along Y.");
const CYLINDER_KEY: Key = key("cylinder", Kind::Table(&CYLINDER), NONE, "A cylinder along Y.");
const HULL_KEY: Key = key("hull", Kind::Table(&HULL), NONE, "The convex hull of some points.");

#[rustfmt::skip]
pub static SHAPE: Table = Table {
    one_of: &["box", "sphere", "capsule", "cylinder", "hull", "compound", "mesh"],
    ..table("shape", "The form of a body, or of a fill, source or drain. Give exactly one key.", &[
        BOX_KEY, SPHERE_KEY, CAPSULE_KEY, CYLINDER_KEY, HULL_KEY,
        key("compound", list(&Kind::Table(&PART), 1, MAX_PARTS), NONE, "Convex parts that move as one."),
        key("mesh", Kind::Table(&MESH), NONE, "A mesh from a file."),
    ])
};

#[rustfmt::skip]
pub static BOX: Table = table("shape.box", "A box, centred on its origin.", &[
    key("size", three(&SIZE), Required, "Its full size along X, Y and Z."),
]);

#[rustfmt::skip]
pub static SPHERE: Table = table("shape.sphere", "A sphere, centred on its origin.", &[
    key("radius", SIZE, Required, "Half its width."),
]);

#[rustfmt::skip]
pub static CAPSULE: Table = table("shape.capsule", "A cylinder with round ends, along Y and centred on its origin.", &[
    key("radius", SIZE, Required, "Half its width."),
    key("height", SIZE, Required, "Its full length, with the caps: at least twice the radius."),
]);

#[rustfmt::skip]
pub static CYLINDER: Table = table("shape.cylinder", "A cylinder, along Y and centred on its origin.", &[
    key("radius", SIZE, Required, "Half its width."),
    key("height", SIZE, Required, "Its full length."),
]);

#[rustfmt::skip]
pub static HULL: Table = table("shape.hull", "The smallest convex solid around some points.", &[
    key("points", list(&POINT, 3, MAX_HULL_POINTS), Required,
        "In any order. Those inside, and those given twice, change nothing."),
]);

#[rustfmt::skip]
pub static MESH: Table = table("shape.mesh",
    "A mesh from a file. A static or kinematic body collides as its triangles. A dynamic one is repaired to a solid, \
     and collides as convex hulls that follow it.", &[
    key("file", Kind::Name, Required, "An OBJ, STL, PLY, glTF or GLB file, relative to the scene file that names it."),
    key("units", Kind::Choice(&["m", "cm", "mm", "in", "ft"]), Fallback::Text("m"), "The file's unit of length."),
    key("up", Kind::Choice(&["x", "y", "z", "-x", "-y", "-z"]), Fallback::Text("y"),
        "The file's axis that points up. The mesh is turned so that this becomes the body's Y."),
    key("scale", Kind::Either(&SCALE, &three(&SCALE)), Fallback::Number(1.0),
        "Multiplies its size, on top of `units`, along all of the body's axes or along each."),
    key("fit", Kind::Either(&SIZE, &three(&SIZE)), NONE,
        "Resizes it last of all, keeping its proportions, to have this longest side or to just fit a box of this \
         size."),
    key("center", Kind::Bool, Fallback::Bool(false),
        "Whether the middle of the box round the mesh becomes its origin, in place of the file's own."),
    key("hulls", Kind::Name, Described("found from the mesh"),
        "For a dynamic solid: a mesh file in the same coordinates. It collides as the hull of each connected part of \
         that file."),
    key("cut_faces", Kind::Whole { min: 0, max: kerf_formats::MAX_TRIANGLES as i64 }, Fallback::Number(0.0),
        "For a dynamic solid: how many of the file's last triangles show the inside of its material."),
]);

#[rustfmt::skip]
pub static PART: Table = Table {
    one_of: &["box", "sphere", "capsule", "cylinder", "hull"],
    ..table("shape.compound", "One convex part, with exactly one shape. Where parts overlap, their mass counts twice.", &[
        BOX_KEY, SPHERE_KEY, CAPSULE_KEY, CYLINDER_KEY, HULL_KEY,
        key("position", three(&number(-MAX_SIZE, MAX_SIZE)), ZERO, "Where the part's origin is in the body."),
        key("rotation_deg", ROTATION, ZERO, "Turns about the body's X, then Y, then Z."),
    ])
};

#[rustfmt::skip]
pub static SHELL: Table = table("shell",
    "A surface of no thickness, which things touch from both sides. A mesh is used as its file has it, open or not.", &[
    key("mass_per_area", number(1e-6, 1e9), Required, "In kg/m². It takes the place of the material's density."),
    key("open", OPEN, NONE, "The body's `open`, which may be written here instead."),
]);

#[rustfmt::skip]
pub static PATH_KEY: Table = table("path", "One pose on a kinematic body's path.", &[
    key("time", number(-1e9, 1e9), Required,
        "When the body is here, in seconds. Each key must be later than the one before."),
    key("position", POINT, Described("the previous key's, or the body's"), "Where the shape's origin is."),
    key("rotation_deg", ROTATION, Described("the previous key's, or the body's"),
        "Turns about world X, then Y, then Z. The body takes the shorter way, so keep keys less than 180° apart."),
]);

#[rustfmt::skip]
pub static REPEAT: Table = table("repeat",
    "A grid of copies, from `position` towards +X, +Y and +Z. They are called `NAME-0`, `NAME-1`, …, counting along \
     X first and Z last.", &[
    key("count", three(&Kind::Whole { min: 1, max: MAX_BODIES as i64 }), Required, "Copies along X, Y and Z."),
    key("spacing", POINT, Described("the size of the body's bounds"), "From one copy to the next, along X, Y and Z."),
]);

#[rustfmt::skip]
pub static JOINT: Table = table("[[joint]]",
    "A link between bodies. Points and axes are in world space at the start. Angles and travel are the first body's, \
     relative to the second, and start at zero.", &[
    key("kind", Kind::Choice(&["ball", "hinge", "slider", "rope", "weld"]), Required,
        "A `ball` turns about a point, a `hinge` about an axis, a `slider` moves along an axis, a `rope` limits a \
         distance, and a `weld` holds fast."),
    key("bodies", list(&Kind::Name, 1, 2), Required,
        "The names of two bodies, or of one that is joined to the world. `NAME-3` is a copy of a repeated body."),
    key("point", POINT, Described("the first body's position"), "Where the joint is. Not for a rope."),
    key("axis", POINT, Described("for a ball, from `point` to the first body's centre"),
        "The direction that a hinge turns about, right-handed, or that a slider moves along. A ball's limits are \
         measured from it."),
    key("limits_deg", ANGLE_RANGE, NONE, "A hinge's least and greatest angle."),
    key("limits", list(&COORDINATE, 2, 2), NONE, "A slider's least and greatest travel, in metres."),
    key("swing_limit_deg", number(0.0, 180.0), NONE, "How far a ball joint may tilt away from `axis`."),
    key("twist_limits_deg", ANGLE_RANGE, NONE, "A ball joint's least and greatest turn about `axis`."),
    key("points", list(&POINT, 2, 2), Described("the two bodies' positions"),
        "A rope's ends. The first is on the first body."),
    key("length", number(MIN_SIZE, MAX_COORDINATE), Described("the distance between `points`"), "A rope's length."),
    key("collide", Kind::Bool, Described("only for a rope"), "Whether the two bodies still collide with each other."),
]);

pub const CORNERS: [Key; 2] =
    [key("min", POINT, Required, "Its least corner."), key("max", POINT, Required, "Its greatest corner.")];

pub(crate) static REGION: Table = table("anchor", "A box in world space, along the world's axes.", &CORNERS);
