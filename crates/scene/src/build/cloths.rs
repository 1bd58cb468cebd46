//! The `[[cloth]]` tables.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};
use kerf_formats::excerpt;
use kerf_geometry::{Aabb, TriangleMesh};

use super::bodies::Originals;
use super::breaking::{each_region, read_region};
use super::read_pose;
use super::shapes::Solids;
use crate::cloth::{Attachment, Cloth};
use crate::diagnostics::{Diagnostics, Place};
use crate::limits::{
    CLOTH_ROUNDING, FLATTEST_TRIANGLE, MAX_CLOTH_TRIANGLES, MAX_COORDINATE, ROPE_ROUNDING, SAME_POINT,
};
use crate::model::Body;
use crate::names::Names;
use crate::text::{Fields, Node};

const COLOR: [f32; 3] = [0.75, 0.25, 0.22];

/// Their names are as written, until [`name_apart`].
pub(super) fn read(
    top: Fields,
    originals: &Originals,
    solids: &mut Solids,
    diagnostics: &mut Diagnostics,
) -> Vec<Cloth> {
    let (mut cloths, mut room, mut names) = (Vec::new(), MAX_CLOTH_TRIANGLES, BTreeMap::new());
    for fields in top.tables("cloth").into_iter().flatten() {
        if let Some(name) = fields.text("name") {
            let place = fields.place("name");
            let other = originals.by_name.get(name).map(|&(_, place)| ("body", place));
            if let Some((kind, other)) = other.or(names.insert(name, place).map(|place| ("cloth", place))) {
                let help = diagnostics.wants_suggestions().then(|| format!("it is at {}", diagnostics.locate(other)));
                diagnostics.error(place, format!("a {kind} is called `{}` already", excerpt(name))).help = help;
            }
        }
        let (shape, posed) = match fields.given("posed") {
            Some(posed) => read_posed(fields, posed, room, solids, diagnostics).unzip(),
            None => (read_shape(fields, room, solids, diagnostics), None),
        };
        room -= shape.as_ref().map_or(0, |shape| shape.triangles.len());
        cloths.extend(read_cloth(fields, (shape, posed), originals, diagnostics));
    }
    cloths
}

/// Cloths and bodies are exported into one folder, so no two of them may share a file name.
pub(super) fn name_apart(cloths: &mut [Cloth], bodies: &[Body]) {
    let mut names = Names::default();
    bodies.iter().filter(|_| !cloths.is_empty()).for_each(|body| names.reserve(&body.name));
    cloths.iter_mut().for_each(|cloth| cloth.name = names.claim(&cloth.name));
}

fn read_cloth(
    fields: Fields,
    (shape, posed): (Option<TriangleMesh>, Option<Vec<Vec3>>),
    originals: &Originals,
    diagnostics: &mut Diagnostics,
) -> Option<Cloth> {
    let placed = shape.zip(read_pose(fields)).map(|(mut mesh, pose)| {
        let uvs = flat_coordinates(&mesh);
        mesh.positions.iter_mut().for_each(|position| *position = pose.transform_point(*position));
        (mesh, uvs, [Vec3::X, Vec3::Z].map(|axis| pose.rotation * axis))
    });
    let positions = placed.as_ref().map(|(mesh, ..)| mesh.positions.as_slice());
    let posed = posed.zip(read_pose(fields));
    let posed: Option<Vec<Vec3>> =
        posed.map(|(posed, pose)| posed.iter().map(|&at| pose.transform_point(at)).collect());
    let pins = read_pins(fields, positions, diagnostics);
    let attachments = fields.tables("attach").into_iter().flatten();
    let attachments =
        attachments.filter_map(|each| read_attachment(each, [positions, posed.as_deref()], originals, diagnostics));
    let attachments = attachments.flatten().collect();
    let (mesh, uvs, weave) = placed?;
    check_precision(fields, &mesh, diagnostics)?;
    let number = |key: &str| fields.number(key).map(|number| number as f32);
    Some(Cloth {
        name: fields.text("name").unwrap_or("cloth").to_owned(),
        mesh,
        posed,
        uvs,
        weave,
        color: fields.color("color").unwrap_or(COLOR),
        velocity: fields.vector("velocity")?,
        mass_per_area: number("mass_per_area")?,
        stretch_stiffness: number("stretch_stiffness")?,
        shear_stiffness: number("shear_stiffness")?,
        bend_stiffness: number("bend_stiffness")?,
        damping: number("damping")?,
        friction: number("friction")?,
        drag: number("drag")?,
        flutter: number("flutter")?,
        thickness: number("thickness"),
        tear_strain: number("tear_strain"),
        pins,
        attachments,
    })
}

/// In the cloth's own frame. `room` is how many more triangles the scene may have.
fn read_shape(cloth: Fields, room: usize, solids: &mut Solids, diagnostics: &mut Diagnostics) -> Option<TriangleMesh> {
    let shape = cloth.table("shape")?;
    if let Some(sheet) = shape.table("sheet") {
        let cells = sheet.given("cells").map_or(Some([40.0; 2]), |cells| cells.numbers())?.map(|count| count as u32);
        let size = Vec2::from(sheet.given("size")?.numbers::<2>()?);
        return fits(2 * cells[0] as usize * cells[1] as usize, room, sheet.place("cells"), diagnostics)
            .then(|| sheet_of(size, cells));
    }
    let file = shape.table("mesh")?;
    let mut mesh = solids.read_triangles(file, diagnostics)?.welded();
    let (mut seen, count) = (BTreeSet::new(), mesh.triangles.len());
    mesh.triangles.retain(|&triangle| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
        let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
        let mut corners = triangle;
        corners.sort_unstable();
        (b - a).cross(c - a).length() > FLATTEST_TRIANGLE * longest && seen.insert(corners)
    });
    if mesh.triangles.is_empty() {
        diagnostics.error(file.place("file"), "a cloth weighs as its area, and this mesh has none");
        return None;
    } else if mesh.triangles.len() < count {
        let dropped = count - mesh.triangles.len();
        let message = format!("the cloth leaves out {dropped} of the mesh's triangles, which repeat or have no area");
        diagnostics.warn(file.place("file"), message);
    }
    fits(mesh.triangles.len(), room, file.place("file"), diagnostics).then(|| mesh.welded())
}

fn fits(triangles: usize, room: usize, place: Place, diagnostics: &mut Diagnostics) -> bool {
    if triangles > room {
        let total = MAX_CLOTH_TRIANGLES - room + triangles;
        let message =
            format!("this makes {total} triangles of cloth, more than the limit of {MAX_CLOTH_TRIANGLES} in a scene");
        diagnostics.error(place, message);
    }
    triangles <= room
}

/// The shape at rest and where its vertices start, in the cloth's own frame. Nothing is joined or left out, since the
/// two sides of a tear are in one place at rest.
fn read_posed(
    cloth: Fields,
    posed: &Node,
    room: usize,
    solids: &mut Solids,
    diagnostics: &mut Diagnostics,
) -> Option<(TriangleMesh, Vec<Vec3>)> {
    let shape = cloth.table("shape")?;
    if shape.given("mesh").is_none() {
        diagnostics.error(posed.key_place, "`posed` needs a `shape.mesh`, whose vertices it moves");
    }
    let [mesh, start] = solids.read_posed(shape.table("mesh")?, posed, diagnostics)?;
    let used: BTreeSet<u32> = mesh.triangles.as_flattened().iter().copied().collect();
    let fault = if start.positions.len() != mesh.positions.len() {
        format!("it has {} vertices, and `shape.mesh` has {}", start.positions.len(), mesh.positions.len())
    } else if used.len() < mesh.positions.len()
        || mesh.exact_triangles().any(|[a, b, c]| (b - a).cross(c - a).length() == 0.0)
    {
        "`shape.mesh` has a triangle with no area, or a vertex with no triangle".to_owned()
    } else if start.positions.iter().any(|at| at.abs().max_element() > MAX_COORDINATE as f32) {
        format!("it reaches further from its origin than the limit of {MAX_COORDINATE} m")
    } else {
        return fits(mesh.triangles.len(), room, posed.place, diagnostics).then_some((mesh, start.positions));
    };
    diagnostics.error(posed.place, format!("the cloth cannot take this pose: {fault}"));
    None
}

/// Rows run along X and face +Y. The diagonals alternate, so that it folds alike both ways.
fn sheet_of(size: Vec2, [across, along]: [u32; 2]) -> TriangleMesh {
    let mut mesh = TriangleMesh::default();
    let offset =
        |line: u32, cells: u32, size: f32| ((f64::from(line) / f64::from(cells) - 0.5) * f64::from(size)) as f32;
    for (row, column) in (0..=along).flat_map(|row| (0..=across).map(move |column| (row, column))) {
        mesh.positions.push(Vec3::new(offset(column, across, size.x), 0.0, offset(row, along, size.y)));
        if row < along && column < across {
            let a = row * (across + 1) + column;
            let [b, c, d] = [a + across + 1, a + across + 2, a + 1];
            mesh.triangles.extend(if (row + column) % 2 == 0 {
                [[a, b, c], [a, c, d]]
            } else {
                [[a, b, d], [b, c, d]]
            });
        }
    }
    mesh
}

fn flat_coordinates(mesh: &TriangleMesh) -> Vec<Vec2> {
    let bounds = mesh.bounds();
    let [u, v] = [[1, 2], [0, 2], [0, 1]][bounds.size().min_position()];
    let shares = mesh.positions.iter().map(|&position| (position - bounds.min) / bounds.size());
    shares.map(|share| Vec2::new(share[u], share[v])).collect()
}

fn check_precision(fields: Fields, mesh: &TriangleMesh, diagnostics: &mut Diagnostics) -> Option<()> {
    let Aabb { min, max } = mesh.bounds();
    let reach = min.abs().max(max.abs()).max_element();
    let height = |[a, b, c]: [glam::DVec3; 3]| {
        (b - a).cross(c - a).length() / a.distance(b).max(b.distance(c)).max(c.distance(a)).max(f64::MIN_POSITIVE)
    };
    let mean = mesh.exact_triangles().map(height).sum::<f64>() / mesh.triangles.len() as f64;
    if (mean as f32) < CLOTH_ROUNDING * reach {
        let message = format!("the cloth's triangles are too narrow to be told apart {reach} m from the origin");
        diagnostics
            .error(fields.place("shape"), message)
            .help("use larger triangles, or bring it nearer to the origin");
        return None;
    }
    Some(())
}

fn read_pins(cloth: Fields, positions: Option<&[Vec3]>, diagnostics: &mut Diagnostics) -> Vec<u32> {
    let Some(given) = cloth.given("pin") else { return Vec::new() };
    let mut pins: Vec<u32> =
        each_region(given).filter_map(|region| vertices_in(region?, positions, diagnostics)).flatten().collect();
    pins.sort_unstable();
    pins.dedup();
    pins
}

fn vertices_in(region: Fields, positions: Option<&[Vec3]>, diagnostics: &mut Diagnostics) -> Option<Vec<u32>> {
    // A region that ends exactly on the cloth's edge holds it, however its rotation was rounded.
    let (bounds, positions) = (read_region(region, diagnostics)?.expanded(SAME_POINT), positions?);
    let holds = |&vertex: &u32| bounds.contains(&Aabb::from_points([positions[vertex as usize]]));
    let vertices: Vec<u32> = (0..positions.len() as u32).filter(holds).collect();
    if vertices.is_empty() {
        let message = "no vertex of the cloth is in this region, so it holds nothing; a region is in world space";
        diagnostics.warn(region.start(), message);
    }
    Some(vertices)
}

fn numbered_vertices(list: &Node, posed: Option<&[Vec3]>, diagnostics: &mut Diagnostics) -> Option<Vec<u32>> {
    let Some(count) = posed.map(<[Vec3]>::len) else {
        diagnostics.error(list.key_place, "only a `posed` cloth keeps its file's numbering").help("use `region`");
        return None;
    };
    let vertex = |item: &Node| {
        let number = item.whole()? as usize;
        if number >= count {
            diagnostics.error(item.place, format!("the cloth's vertices are numbered from 0 to {}", count - 1));
        }
        (number < count).then_some(number as u32)
    };
    list.items().iter().map(vertex).collect()
}

fn read_attachment(
    fields: Fields,
    [positions, posed]: [Option<&[Vec3]>; 2],
    originals: &Originals,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Attachment>> {
    let vertices = match fields.given("vertices") {
        Some(list) => positions.and_then(|_| numbered_vertices(list, posed, diagnostics)),
        None => fields.table("region").and_then(|region| vertices_in(region, positions, diagnostics)),
    };
    let body = match fields.given("body") {
        Some(node) => {
            let (original, copy) = originals.find_one(node, "use the `name` of a `[[body]]`", diagnostics)?;
            let (body, grid) = original.body.as_ref()?;
            Some((original.first + copy, body.pose.position + grid.offset(copy)))
        }
        None if fields.given("point").is_some() => None,
        None => {
            let help = "give a `point` alone for a cord to the world, or use `pin` to hold vertices still";
            diagnostics.error(fields.start(), "`attach` needs a `body` or a `point`").help(help);
            return None;
        }
    };
    let (vertices, positions) = (vertices?, posed.or(positions)?);
    let length = fields.number("length").map(|length| length as f32);
    let knot = fields.vector("point").or(body.filter(|_| length.is_some()).map(|(_, position)| position));
    let distance = |vertex: u32| knot.map_or(0.0, |knot| knot.distance(positions[vertex as usize]));
    let farthest = vertices.iter().map(|&vertex| distance(vertex)).fold(0.0, f32::max);
    if length.is_some_and(|length| length < farthest * (1.0 - ROPE_ROUNDING)) {
        let message = format!("the cord is shorter than the {farthest} m to its farthest vertex, so it will jerk it");
        diagnostics.warn(fields.place("length"), message);
    }
    let attachment = |vertex: u32| Attachment {
        vertex,
        body: body.map(|(index, _)| index),
        point: knot.unwrap_or(positions[vertex as usize]),
        length: length.unwrap_or_else(|| distance(vertex)),
    };
    Some(vertices.into_iter().map(attachment).collect())
}
