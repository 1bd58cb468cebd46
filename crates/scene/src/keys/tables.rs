//! Every table and key of the scene file. A key that has shipped keeps its meaning for ever.

use super::Fallback::{self, Described, Required};
use super::{Key, Kind, Table};
use crate::fluid::{Coupling, FluidKind};
use crate::limits::{
    FORMAT, MAX_ANCHORS, MAX_BODIES, MAX_CLOTH_TRIANGLES, MAX_COORDINATE, MAX_CROWDS, MAX_DENSITY, MAX_FLOW_SPEED,
    MAX_FLUID_ITEMS, MAX_GOALS, MAX_HULL_POINTS, MAX_PARTS, MAX_PEOPLE, MAX_PIECES, MAX_SIZE, MAX_TOOLS, MIN_DENSITY,
    MIN_SIZE,
};
use crate::material::Pattern;
use crate::tool::ToolKind;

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

#[rustfmt::skip]
static BODY: Table = table("[[body]]", "A rigid body, or a grid of copies of one.", &[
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
static PIECE: Table = table("piece",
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
static SHAPE: Table = Table {
    one_of: &["box", "sphere", "capsule", "cylinder", "hull", "compound", "mesh"],
    ..table("shape", "The form of a body, or of a fill, source or drain. Give exactly one key.", &[
        BOX_KEY, SPHERE_KEY, CAPSULE_KEY, CYLINDER_KEY, HULL_KEY,
        key("compound", list(&Kind::Table(&PART), 1, MAX_PARTS), NONE, "Convex parts that move as one."),
        key("mesh", Kind::Table(&MESH), NONE, "A mesh from a file."),
    ])
};

#[rustfmt::skip]
static BOX: Table = table("shape.box", "A box, centred on its origin.", &[
    key("size", three(&SIZE), Required, "Its full size along X, Y and Z."),
]);

#[rustfmt::skip]
static SPHERE: Table = table("shape.sphere", "A sphere, centred on its origin.", &[
    key("radius", SIZE, Required, "Half its width."),
]);

#[rustfmt::skip]
static CAPSULE: Table = table("shape.capsule", "A cylinder with round ends, along Y and centred on its origin.", &[
    key("radius", SIZE, Required, "Half its width."),
    key("height", SIZE, Required, "Its full length, with the caps: at least twice the radius."),
]);

#[rustfmt::skip]
static CYLINDER: Table = table("shape.cylinder", "A cylinder, along Y and centred on its origin.", &[
    key("radius", SIZE, Required, "Half its width."),
    key("height", SIZE, Required, "Its full length."),
]);

#[rustfmt::skip]
static HULL: Table = table("shape.hull", "The smallest convex solid around some points.", &[
    key("points", list(&POINT, 3, MAX_HULL_POINTS), Required,
        "In any order. Those inside, and those given twice, change nothing."),
]);

#[rustfmt::skip]
static MESH: Table = table("shape.mesh",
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
static PART: Table = Table {
    one_of: &["box", "sphere", "capsule", "cylinder", "hull"],
    ..table("shape.compound", "One convex part, with exactly one shape. Where parts overlap, their mass counts twice.", &[
        BOX_KEY, SPHERE_KEY, CAPSULE_KEY, CYLINDER_KEY, HULL_KEY,
        key("position", three(&number(-MAX_SIZE, MAX_SIZE)), ZERO, "Where the part's origin is in the body."),
        key("rotation_deg", ROTATION, ZERO, "Turns about the body's X, then Y, then Z."),
    ])
};

#[rustfmt::skip]
static SHELL: Table = table("shell",
    "A surface of no thickness, which things touch from both sides. A mesh is used as its file has it, open or not.", &[
    key("mass_per_area", number(1e-6, 1e9), Required, "In kg/m². It takes the place of the material's density."),
    key("open", OPEN, NONE, "The body's `open`, which may be written here instead."),
]);

#[rustfmt::skip]
static PATH_KEY: Table = table("path", "One pose on a kinematic body's path.", &[
    key("time", number(-1e9, 1e9), Required,
        "When the body is here, in seconds. Each key must be later than the one before."),
    key("position", POINT, Described("the previous key's, or the body's"), "Where the shape's origin is."),
    key("rotation_deg", ROTATION, Described("the previous key's, or the body's"),
        "Turns about world X, then Y, then Z. The body takes the shorter way, so keep keys less than 180° apart."),
]);

#[rustfmt::skip]
static REPEAT: Table = table("repeat",
    "A grid of copies, from `position` towards +X, +Y and +Z. They are called `NAME-0`, `NAME-1`, …, counting along \
     X first and Z last.", &[
    key("count", three(&Kind::Whole { min: 1, max: MAX_BODIES as i64 }), Required, "Copies along X, Y and Z."),
    key("spacing", POINT, Described("the size of the body's bounds"), "From one copy to the next, along X, Y and Z."),
]);

#[rustfmt::skip]
static JOINT: Table = table("[[joint]]",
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

const CORNERS: [Key; 2] =
    [key("min", POINT, Required, "Its least corner."), key("max", POINT, Required, "Its greatest corner.")];

pub(crate) static REGION: Table = table("anchor", "A box in world space, along the world's axes.", &CORNERS);

const TOOL_KINDS: [&str; 5] = {
    use ToolKind::*;
    [HandSaw.name(), PoweredSaw.name(), Knife.name(), Hammer.name(), Vice.name()]
};

#[rustfmt::skip]
static TOOL: Table = table("[[tool]]", "A body that lies there for a hand to pick up, or a vice. Nothing cuts or breaks it.", &[
    key("kind", Kind::Choice(&TOOL_KINDS), Required, "What it is."),
    key("name", Kind::Name, Described("its kind"), "What reports call it. A number is added if that is taken."),
    key("position", POINT, ZERO, "The spot that it lies or stands on: under its grip, or the middle of a vice."),
    key("rotation_deg", ROTATION, ZERO,
        "About world X, then Y, then Z. With none, a tool lies on its side with its tip towards +X, and a vice's \
         jaws close along Z."),
    key("kerf", number(0.0005, 0.02), Described("0.002, or 0.005 for a powered saw"), "The width that a saw removes."),
]);

#[rustfmt::skip]
static FRACTURE: Table = table("[[fracture]]", "Breaks a dynamic body at a set time, whatever its strength.", &[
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
static EXPLOSION: Table = table("[[explosion]]",
    "Breaks every dynamic solid near a point at a set time, whatever its strength, and throws what is loose.", &[
    key("time", TIME, Fallback::Number(0.0), "When, in seconds."),
    key("point", POINT, Required, "Its centre."),
    key("radius", SIZE, Fallback::Number(1.0), "How far it breaks things. It throws them from twice as far."),
    key("speed", number(0.0, 1e4), Fallback::Number(10.0),
        "What it adds to the speed of a piece at its centre, in m/s. That falls evenly to nothing with distance."),
    key("pieces", PIECES, Fallback::Number(80.0), "About how many pieces come out, of all bodies together."),
]);

#[rustfmt::skip]
static SAW: Table = table("[[saw]]",
    "A powered saw. It follows its stroke exactly, pushes nothing, and removes what its edge sweeps in any dynamic body. \
     It parts any cloth that it sweeps.", &[
    key("kerf", number(0.0, MAX_SIZE), Fallback::Number(0.002),
        "The width that it removes, half to each side of the sweep. 0 is a knife."),
    key("stroke", list(&Kind::Table(&STROKE_KEY), 2, MANY), Required,
        "Where the edge is. It moves evenly between keys, and exists only from the first to the last."),
]);

#[rustfmt::skip]
static STROKE_KEY: Table = table("stroke", "A saw's cutting edge at one time, in world space.", &[
    key("time", number(-1e9, 1e9), Required, "In seconds. Each key must be later than the one before."),
    key("heel", POINT, Required, "One end of the edge."),
    key("tip", POINT, Required, "The other."),
]);

#[rustfmt::skip]
static CLOTH: Table = table("[[cloth]]",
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
static CLOTH_SHAPE: Table = Table {
    one_of: &["sheet", "mesh"],
    ..table("cloth.shape", "A cloth's form. Give exactly one key.", &[
        key("sheet", Kind::Table(&SHEET), NONE, "A rectangle."),
        key("mesh", Kind::Table(&MESH), NONE, "The triangles of a file, open or closed. Equal vertices are joined."),
    ])
};

#[rustfmt::skip]
static SHEET: Table = table("shape.sheet", "A rectangle of cloth in the XZ plane, centred on its origin.", &[
    key("size", list(&SIZE, 2, 2), Required, "Its full size along X and Z."),
    key("cells", list(&Kind::Whole { min: 1, max: MAX_CLOTH_TRIANGLES as i64 / 2 }, 2, 2), Described("`[40, 40]`"),
        "Cells along X and Z. Each is two triangles."),
]);

#[rustfmt::skip]
static ATTACHMENT: Table = Table { one_of: &["region", "vertices"], ..table("attach",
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

static CLOTH_REGION: Table =
    table("region", "A box in world space, which picks the vertices that start in it.", &CORNERS);

#[rustfmt::skip]
static FLUID: Table = table("[fluid]",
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
static FILL: Table = table("[[fluid.fill]]", "A shape that is full at the start, wherever it is outside solids.", &[
    VOLUME_KEY, VOLUME_POSITION_KEY, VOLUME_ROTATION_KEY,
    key("velocity", FLOW, ZERO, "At the start, in m/s."),
    SMOKE_DENSITY_KEY,
    key("inside", Kind::Name, NONE, "The name of a body or a cloth. Only the part that it holds is filled."),
]);

#[rustfmt::skip]
static SOURCE: Table = table("[[fluid.source]]", "A shape that is kept full for a time.", &[
    VOLUME_KEY, VOLUME_POSITION_KEY, VOLUME_ROTATION_KEY,
    key("velocity", FLOW, Described("the flow is left as it is"), "Of the fluid in it, in m/s along the world's axes."),
    SMOKE_DENSITY_KEY, START_KEY, STOP_KEY,
]);

#[rustfmt::skip]
static DRAIN: Table = table("[[fluid.drain]]", "A shape that is kept empty for a time.", &[
    VOLUME_KEY, VOLUME_POSITION_KEY, VOLUME_ROTATION_KEY, START_KEY, STOP_KEY,
]);

#[rustfmt::skip]
static PROBE: Table = table("[[probe]]",
    "Measures, after each step, the volume of water or the integral of the smoke's density in a box.", &[
    key("name", Kind::Name, Described("`probe`, `probe-2`, …"), "What reports call it. No two may share one."),
    key("min", POINT, Described("the fluid's"), "The box's least corner, in world space at the start."),
    key("max", POINT, Described("the fluid's"), "The box's greatest corner."),
    key("follow", Kind::Name, NONE, "The name of a body that the box moves and turns with."),
]);

const GROUND_POINT: Kind = three(&number(-kerf_crowd::FARTHEST as f64, kerf_crowd::FARTHEST as f64));
const GROUP_SIZE: Kind = Kind::Whole { min: 1, max: 100 };

#[rustfmt::skip]
static CROWD: Table = table("[[crowd]]",
    "People with one plan. They walk on static and anchored bodies, round whatever stands in the way.", &[
    key("name", Kind::Name, Described("`crowd`, `crowd-2`, …"), "What reports and warnings call it. No two may share one."),
    key("count", Kind::Whole { min: 0, max: MAX_PEOPLE as i64 }, Fallback::Number(1.0), "How many people."),
    key("start", Kind::Table(&CROWD_REGION), Required, "They start spread over the ground in it."),
    key("places", list(&GROUND_POINT, 0, MAX_PEOPLE), NONE,
        "Where each of them starts instead: one point for each of `count`. A saved state has this."),
    key("goal", Kind::Either(&Kind::Table(&CROWD_REGION), &list(&Kind::Table(&CROWD_REGION), 1, MAX_GOALS)),
        Described("they wander"), "A region, or several. Each walks to the one that is nearest on foot."),
    key("on_arrival", Kind::Choice(&["leave", "stay"]), Fallback::Text("leave"),
        "Whether they vanish at the goal, or gather there."),
    key("queue", Kind::Table(&QUEUE), NONE, "A line to wait in, on the way to the goal."),
    key("wander", Kind::Table(&CROWD_REGION), Described("`start`"), "With no goal: where they stroll and pause."),
    key("start_time", TIME, Fallback::Number(0.0), "When they set off, in seconds. Until then they stand."),
    key("speed", number(0.01, kerf_crowd::TOP_SPEED as f64), Fallback::Number(1.34), "Their mean speed in the open, in m/s."),
    key("speed_spread", number(0.0, 0.5), Fallback::Number(0.1), "How far each one's speed may be from that, as a share."),
    key("group_size", Kind::Either(&GROUP_SIZE, &list(&GROUP_SIZE, 2, 2)), Fallback::Number(1.0),
        "How many walk together, or the fewest and the most."),
    key("character", Kind::Name, Described("the built-in person"), "A skinned glTF or GLB file, relative to this one."),
    key("clips", Kind::Table(&CLIPS), NONE, "The motions to use."),
    key("joints", Kind::Renames, NONE,
        "For rigs with odd names: a joint of a clip's file, and the character's joint that it drives, as in \
         `{ b_12 = \"LeftHand\" }`."),
    key("lab", Kind::Bool, Fallback::Bool(false), "Whether the sandbox opens with its character in the motion lab."),
]);

#[rustfmt::skip]
static CROWD_REGION: Table = table("crowd region",
    "A box in world space, which may be flat. It holds those who stand within it and reach its height.", &[
    key("min", GROUND_POINT, Required, "Its least corner."),
    key("max", GROUND_POINT, Required, "Its greatest corner."),
]);

#[rustfmt::skip]
static QUEUE: Table = table("queue", "A line in which people are served one at a time.", &[
    key("line", list(&GROUND_POINT, 2, MAX_GOALS), Required,
        "Points on the ground, from the counter back to where people join, with a clear way from each to the next."),
    key("service_time", number(0.0, 1e6), Fallback::Number(2.0), "Seconds at the counter."),
]);

const OWN_CLIP: Fallback = Described("the character's clip of such a name, or else the built-in person's");

#[rustfmt::skip]
static CLIPS: Table = table("clips",
    "Each is the name of one of the character's clips, a Biovision `.bvh` file, or `FILE.glb#NAME` for a clip of \
     another character.", &[
    key("idle", Kind::Name, OWN_CLIP, "Standing."),
    key("walk", Kind::Name, OWN_CLIP, "At least one stride."),
    key("run", Kind::Name, OWN_CLIP, "At least one stride."),
    key("get_up", Kind::Name, OWN_CLIP, "From lying on the back to standing. It is played in 3 seconds."),
]);
