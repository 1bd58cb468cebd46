//! The kinds of thing that a scene is made of, each with an example. The reference shows those, and the editor adds them.

use super::{Kind, SCENE, Table};

/// A kind of table that stands for one thing in a scene.
pub struct Thing {
    /// The keys that lead to it, or to the list or the named tables that it is among.
    pub path: &'static [&'static str],
    /// For people.
    pub noun: &'static str,
    /// One, as a file would have it, in a room of a few metres.
    pub example: &'static str,
}

impl Thing {
    /// What [`Self::path`] leads to.
    pub fn kind(&self) -> Kind {
        self.path.iter().fold(Kind::Table(&SCENE), |kind, name| match kind {
            Kind::Table(table) => table.key(name).expect("a path has only keys that are listed").kind,
            _ => unreachable!("a path goes through tables"),
        })
    }

    /// Its keys.
    pub fn table(&self) -> &'static Table {
        match self.kind() {
            Kind::Table(table) | Kind::Named(table) | Kind::List { item: &Kind::Table(table), .. } => table,
            _ => unreachable!("a thing is a table"),
        }
    }
}

const fn thing(path: &'static [&'static str], noun: &'static str, example: &'static str) -> Thing {
    Thing { path, noun, example }
}

/// In the order of the reference.
#[rustfmt::skip]
pub static THINGS: [Thing; 17] = [
    thing(&["world"], "World", "[world]\nstep_hz = 60\n"),
    thing(&["camera"], "Camera", "[camera]\nposition = [4, 3, 6]\nlook_at = [0, 0.5, 0]\n"),
    thing(&["vr"], "VR start", "[vr]\nposition = [0, 0, 2]\n"),
    thing(&["material"], "Material", "[material.basalt]\nbase = \"stone\"\ndensity = 3000\ncolor = \"#3d4046\"\n"),
    thing(&["body"], "Body",
        "[[body]]\nname = \"crate\"\nmaterial = \"pine\"\nshape.box = { size = [0.5, 0.5, 0.5] }\nposition = [0, 0.25, 0]\n\n\
         [[body]]\nname = \"floor\"\nmotion = \"static\"\nshape.box = { size = [20, 1, 20] }\nposition = [0, -0.5, 0]\n"),
    thing(&["joint"], "Joint", "[[joint]]\nkind = \"ball\"\nbodies = [\"crate\"]\npoint = [0, 1, 0]\n"),
    thing(&["tool"], "Tool", "[[tool]]\nkind = \"hammer\"\nposition = [1, 0, 1]\n"),
    thing(&["fracture"], "Fracture", "[[fracture]]\ntime = 1\nbody = \"crate\"\npieces = 20\n"),
    thing(&["explosion"], "Explosion", "[[explosion]]\ntime = 2\npoint = [0, 0.2, 0]\nradius = 0.5\nspeed = 3\n"),
    thing(&["saw"], "Saw",
        "[[saw]]\nkerf = 0.004\nstroke = [\n  { time = 0, heel = [0, 0.8, -0.5], tip = [0, 0.8, 0.5] },\n  \
         { time = 0.8, heel = [0, 0, -0.5], tip = [0, 0, 0.5] },\n]\n"),
    thing(&["cloth"], "Cloth",
        "[[cloth]]\nname = \"sheet\"\nshape.sheet = { size = [1, 1], cells = [20, 20] }\nposition = [-2, 1, 0]\n"),
    thing(&["fluid"], "Fluid", "[fluid]\nkind = \"water\"\nmin = [1.5, 0, -0.5]\nmax = [2.5, 1, 0.5]\ncell = 0.0625\n"),
    thing(&["fluid", "fill"], "Fill", "[[fluid.fill]]\nshape.box = { size = [1, 0.3, 1] }\nposition = [2, 0.15, 0]\n"),
    thing(&["fluid", "source"], "Source",
        "[[fluid.source]]\nshape.sphere = { radius = 0.08 }\nposition = [2, 0.8, 0]\nvelocity = [0, -1, 0]\nstop = 2\n"),
    thing(&["fluid", "drain"], "Drain", "[[fluid.drain]]\nshape.box = { size = [0.2, 0.1, 0.2] }\nposition = [1.6, 0.05, -0.4]\n"),
    thing(&["probe"], "Probe", "[[probe]]\nname = \"upper\"\nmin = [1.5, 0.5, -0.5]\nmax = [2.5, 1, 0.5]\n"),
    thing(&["crowd"], "Crowd",
        "[[crowd]]\nname = \"visitors\"\ncount = 12\nstart = { min = [-2, 0, -6], max = [2, 0, -3] }\n"),
];
