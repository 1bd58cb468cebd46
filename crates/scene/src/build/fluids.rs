//! `[fluid]`, with its fills, sources and drains.

use kerf_fluid::{Kind, Picture};
use kerf_formats::excerpt;
use kerf_geometry::TriangleMesh;

use super::bodies::Originals;
use super::fluid_grid::{self, FluidGrid};
use super::read_pose;
use super::shapes::Solids;
use crate::diagnostics::Diagnostics;
use crate::files::{Files, resolve};
use crate::fluid::{Coupling, Fill, Fluid, FluidKind, Holder, Source};
use crate::fluid_file::read_fluid;
use crate::limits::{MAX_FLUID_FILE_BYTES, SIDE_ROUNDING};
use crate::text::{Fields, Node};

const WATER_KEYS: [&str; 2] = ["volume_correction", "particles_per_cell"];
const SMOKE_KEYS: [&str; 4] = ["buoyancy", "vorticity", "fade", "dust"];

pub(super) fn read(
    top: Fields,
    originals: &Originals,
    solids: &mut Solids,
    diagnostics: &mut Diagnostics,
) -> Option<Fluid> {
    let fields = top.table("fluid")?;
    let kind = [FluidKind::Water, FluidKind::Smoke].into_iter().find(|kind| fields.text("kind") == Some(kind.name()));
    if let Some(kind) = kind {
        refuse_keys_of_the_other_kind(fields, kind, diagnostics);
    }
    let grid = fluid_grid::read(fields, diagnostics);
    let cloths = top.tables("cloth").into_iter().flatten().map(|cloth| cloth.text("name")).collect();
    let mut reader = Reader { grid, cloths, originals, solids, diagnostics };
    let each = |key: &str| fields.tables(key).into_iter().flatten();
    let fills = each("fill").filter_map(|fill| reader.fill(fill)).collect();
    let sources = each("source").filter_map(|source| reader.source(source)).collect();
    let drains = each("drain").filter_map(|drain| reader.timed_volume(drain, "drain")).collect();

    let (kind, FluidGrid { asked, cell, size, is_octree, most_cells, open }) = (kind?, grid?);
    let (usual_density, usual_color) = match kind {
        FluidKind::Water => (1000.0, [0.25, 0.55, 0.75]),
        FluidKind::Smoke => (1.2, [0.8, 0.8, 0.82]),
    };
    let couplings = [Coupling::Full, Coupling::Paper, Coupling::OneWay];
    let number = |key: &str| fields.number(key).map(|number| number as f32);
    let start =
        fields.given("start").and_then(|given| read_start(given, (kind, cell, size), solids.files, diagnostics));
    let start = start.map(|mut start| {
        let shift = asked.min - std::mem::replace(&mut start.min, asked.min);
        start.spray.iter_mut().for_each(|drop| drop.position += shift);
        start.into()
    });
    Some(Fluid {
        kind,
        min: asked.min,
        cell,
        size,
        is_octree,
        most_cells,
        open,
        density: number("density").unwrap_or(usual_density),
        buoyancy: number("buoyancy")?,
        vorticity: number("vorticity")?,
        fade: number("fade")?,
        dust: fields.flag("dust")?,
        volume_correction: fields.flag("volume_correction")?,
        particles_per_cell: fields.whole("particles_per_cell")? as u32,
        cfl: number("cfl")?,
        coupling: couplings.into_iter().find(|coupling| fields.text("coupling") == Some(coupling.name()))?,
        effective_velocity: fields.flag("effective_velocity")?,
        max_iterations: fields.whole("max_iterations")? as u32,
        color: fields.color("color").unwrap_or(usual_color),
        start,
        fills,
        sources,
        drains,
    })
}

/// The fluid moves with its box, so the file's own corner only places the spray.
fn read_start(
    given: &Node,
    (kind, cell, size): (FluidKind, f32, [usize; 3]),
    files: &mut Files,
    diagnostics: &mut Diagnostics,
) -> Option<Picture> {
    let path = resolve(given.text()?, given.place, diagnostics)?;
    let bytes = files.read(&path, MAX_FLUID_FILE_BYTES, Some(given.place), diagnostics)?;
    let fault = match read_fluid(&bytes, size) {
        Ok(start) if (start.kind == Kind::Smoke) != (kind == FluidKind::Smoke) => {
            format!("it is not of {}", kind.name())
        }
        Ok(start) if (start.cell / cell - 1.0).abs() < 1e-3 => return Some(start),
        Ok(start) => format!("its cells are {} m, and the scene's are {cell} m", start.cell),
        Err(cause) => cause,
    };
    let message = format!("cannot start from `{}`: {fault}", path.display());
    diagnostics.error(given.place, message).help("without `start`, only the fills are there at first");
    None
}

fn refuse_keys_of_the_other_kind(fluid: Fields, kind: FluidKind, diagnostics: &mut Diagnostics) {
    let (keys, other) = match kind {
        FluidKind::Water => (&SMOKE_KEYS[..], FluidKind::Smoke.name()),
        FluidKind::Smoke => (&WATER_KEYS[..], FluidKind::Water.name()),
    };
    let mut refuse = |fields: Fields, key: &str, help: &str| {
        if let Some(given) = fields.given(key).filter(|given| !given.is_refused()) {
            let message = format!("`{key}` is for {other}, and this fluid is {}", kind.name());
            diagnostics.error(given.key_place, message).help(help);
        }
    };
    let help = format!("remove it, or set `kind = \"{other}\"` in `[fluid]`");
    keys.iter().for_each(|key| refuse(fluid, key, &help));
    if kind == FluidKind::Water {
        for volume in ["fill", "source"].into_iter().flat_map(|key| fluid.tables(key)).flatten() {
            refuse(volume, "density", "all water has the `density` of `[fluid]`");
        }
    }
}

/// Reads fills, sources and drains.
struct Reader<'a, 'files, 'source> {
    /// `None` after an error.
    grid: Option<FluidGrid>,
    /// The name of each cloth, if it has one.
    cloths: Vec<Option<&'a str>>,
    originals: &'a Originals<'a>,
    solids: &'a mut Solids<'files, 'source>,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_, '_, '_> {
    fn fill(&mut self, fields: Fields) -> Option<Fill> {
        let mesh = self.volume(fields, "fill");
        let inside = fields.given("inside").and_then(|name| self.holder(name));
        Some(Fill {
            mesh: mesh?,
            velocity: fields.vector("velocity")?,
            amount: fields.number("density")? as f32,
            inside,
        })
    }

    fn source(&mut self, fields: Fields) -> Option<Source> {
        let timed = self.timed_volume(fields, "source")?;
        Some(Source { velocity: fields.vector("velocity"), amount: fields.number("density")? as f32, ..timed })
    }

    /// All there is to a drain.
    fn timed_volume(&mut self, fields: Fields, noun: &str) -> Option<Source> {
        let mesh = self.volume(fields, noun);
        if let Some((grid, _)) = self.grid.zip(mesh.as_ref()).filter(|(grid, mesh)| !grid.has_room_for(&mesh.bounds()))
        {
            let message = format!(
                "the {noun} is too large: it needs the finest cells throughout, and there is room for {}",
                grid.most_cells
            );
            self.diagnostics.error(fields.place("shape"), message).help("use a thinner shape, or a larger `cell`");
        }
        let (start, stop) = (fields.number("start")?, fields.number("stop").unwrap_or(f64::INFINITY));
        if stop < start {
            self.diagnostics.error(fields.place("stop"), format!("`stop` is before `start`, which is {start} s"));
        } else if stop == start {
            self.diagnostics.warn(fields.place("stop"), format!("the {noun} stops as it starts, so it does nothing"));
        }
        Some(Source { mesh: mesh?, velocity: None, amount: 0.0, start, stop })
    }

    /// In world space.
    fn volume(&mut self, fields: Fields, noun: &str) -> Option<TriangleMesh> {
        let mut mesh = self.solids.read_volume(fields.table("shape")?, self.diagnostics)?;
        let (pose, thickness) = (read_pose(fields)?, mesh.bounds().size().min_element());
        mesh.positions.iter_mut().for_each(|position| *position = pose.transform_point(*position));
        let Some(FluidGrid { asked, cell, .. }) = self.grid else { return Some(mesh) };
        if !fluid_grid::share_a_volume(&asked, &mesh.bounds()) {
            let message = format!("the {noun} is outside the fluid's box, so it does nothing");
            self.diagnostics.warn(fields.place("position"), message);
        } else if thickness < cell * (1.0 - SIDE_ROUNDING as f32) {
            let message = format!("the {noun} is thinner than a cell of {cell} m, so the grid may miss it");
            self.diagnostics.warn(fields.place("shape"), message);
        }
        Some(mesh)
    }

    fn holder(&mut self, node: &Node) -> Option<Holder> {
        let name = node.text()?;
        if let Some(cloth) = self.cloths.iter().position(|&cloth| cloth == Some(name)) {
            return Some(Holder::Cloth(cloth));
        }
        let help = "use the `name` of a `[[body]]` or a `[[cloth]]`";
        if self.originals.look_up(name).is_none() {
            let names = self.originals.by_name.keys().chain(self.cloths.iter().flatten()).copied();
            self.diagnostics.unknown(node.place, "body or cloth", name, names)?.help(help);
            return None;
        }
        let (original, copy) = self.originals.find_one(node, help, self.diagnostics)?;
        let solid = &original.body.as_ref()?.0.solid;
        if solid.shell.is_none() && solid.parts.len() == 1 {
            let advice = "a cup needs `shell = { mass_per_area = 2.0 }`";
            let message = format!("`{}` is a convex solid, so it holds nothing; {advice}", excerpt(name));
            self.diagnostics.warn(node.place, message);
        }
        Some(Holder::Body(original.first + copy))
    }
}
