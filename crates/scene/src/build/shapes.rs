//! A body's `shape` as a solid. Equal shapes are built once and shared.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Aabb, Convex, Hull, Part, Solid, TriangleMesh, repair};

use super::meshes::{Given, Mesh, Meshes};
use super::placement::Placement;
use super::read_pose;
use super::shells::{ShellKeys, read_shell};
use crate::diagnostics::{Diagnostics, Place};
use crate::files::{Files, resolve};
use crate::limits::{MAX_COORDINATE, MAX_GIVEN_HULLS, MAX_SIZE, MAX_SURFACE_TRIANGLES, MIN_SIZE};
use crate::model::Motion;
use crate::text::{Fields, Node};

pub(super) struct Solids<'a, 'source> {
    pub files: &'a mut Files<'source>,
    meshes: Meshes,
    /// By a text that is equal for equal shapes.
    built: BTreeMap<String, Arc<Solid>>,
    /// In the surfaces of those.
    triangles: usize,
}

impl<'a, 'source> Solids<'a, 'source> {
    pub(super) fn new(files: &'a mut Files<'source>, meshes: Meshes) -> Self {
        Self { files, meshes, built: BTreeMap::new(), triangles: 0 }
    }

    pub(super) fn read(&mut self, body: Fields, motion: Motion, diagnostics: &mut Diagnostics) -> Option<Arc<Solid>> {
        let shape = body.table("shape").filter(|_| self.triangles <= MAX_SURFACE_TRIANGLES)?;
        let shell = read_shell(body, shape, diagnostics)?;
        if let Some(mesh) = shape.table("mesh") {
            return self.read_mesh(mesh, motion, shell, diagnostics);
        }
        let mut key = format!("{shell:?}");
        body.given("shape")?.write_canonical(&mut key);
        if let Some(solid) = self.built.get(&key) {
            return Some(solid.clone());
        }
        let solid = match (shape.tables("compound"), shell) {
            (parts, None) if parts.is_empty() => Some(Solid::from_convex(read_convex(shape, false, diagnostics)?)),
            (parts, Some(ShellKeys { mass_per_area, open })) if parts.is_empty() => {
                Solid::convex_shell(read_convex(shape, true, diagnostics)?, &open, mass_per_area)
            }
            (parts, shell) => {
                let parts: Vec<_> = parts.into_iter().map(|part| read_part(part?, diagnostics)).collect();
                let solid = Solid::from_parts(parts.into_iter().collect::<Option<_>>()?);
                match shell {
                    Some(shell) => Solid::shell(&solid.surface, shell.mass_per_area),
                    None => Some(solid),
                }
            }
        };
        let solid = require_area(solid, shape.start(), diagnostics)?;
        Some(self.keep(key, solid, shape.start(), diagnostics))
    }

    fn read_mesh(
        &mut self,
        fields: Fields,
        motion: Motion,
        shell: Option<ShellKeys>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Solid>> {
        let place = fields.place("file");
        let path = resolve(fields.text("file")?, place, diagnostics)?;
        let is_dynamic = motion == Motion::Dynamic;
        let given = self.read_given(fields, is_dynamic && shell.is_none(), diagnostics)?;
        let mesh = self.meshes.get(&path, place, self.files, diagnostics)?;
        let placement = Placement::read(fields, &mesh.bounds)?;
        let key =
            format!("mesh {is_dynamic} {shell:?} {placement:?} {given:?} {:?}", self.files.source.identity(&path));
        if let Some(solid) = self.built.get(&key) {
            return Some(solid.clone());
        }
        check_size(fields, mesh, &placement, is_dynamic, diagnostics)?;
        let solid = if let Some(shell) = shell {
            require_area(mesh.as_shell(&placement, shell.mass_per_area), place, diagnostics)?
        } else if is_dynamic {
            let solid = mesh.as_dynamic(&placement, &given, place, self.files, diagnostics);
            solid
                .map_err(|error| _ = diagnostics.error(place, format!("a dynamic mesh needs hulls, but {error}")))
                .ok()?
        } else {
            mesh.as_surface(&placement)
        };
        Some(self.keep(key, solid, place, diagnostics))
    }

    fn read_given(&mut self, fields: Fields, is_used: bool, diagnostics: &mut Diagnostics) -> Option<Given> {
        let mut given = Given { hulls: Vec::new(), cut_faces: fields.whole("cut_faces")? as usize };
        for key in ["hulls", "cut_faces"].into_iter().filter(|key| !is_used && fields.given(key).is_some()) {
            diagnostics.warn(fields.place(key), format!("`{key}` is for a dynamic solid, so here it does nothing"));
        }
        if let Some(node) = fields.given("hulls").filter(|_| is_used) {
            let path = resolve(node.text()?, node.place, diagnostics)?;
            given.hulls = self.meshes.get(&path, node.place, self.files, diagnostics)?.connected_parts();
            if given.hulls.len() > MAX_GIVEN_HULLS {
                let count = given.hulls.len();
                diagnostics.error(
                    node.place,
                    format!("the file has {count} parts, more than the limit of {MAX_GIVEN_HULLS} hulls"),
                );
                return None;
            }
        }
        Some(given)
    }

    /// A `shape.mesh` with its file's own vertices, and where the file at `posed` has them. Both are placed alike.
    pub(super) fn read_posed(
        &mut self,
        fields: Fields,
        posed: &Node,
        diagnostics: &mut Diagnostics,
    ) -> Option<[TriangleMesh; 2]> {
        let (mesh, placement) = self.read_placed(fields, diagnostics)?;
        let at_rest = mesh.as_written(&placement);
        let path = resolve(posed.text()?, posed.place, diagnostics)?;
        Some([at_rest, self.meshes.get(&path, posed.place, self.files, diagnostics)?.as_written(&placement)])
    }

    /// The triangles of a `shape.mesh`, as its file has them.
    pub(super) fn read_triangles(&mut self, fields: Fields, diagnostics: &mut Diagnostics) -> Option<TriangleMesh> {
        let (mesh, placement) = self.read_placed(fields, diagnostics)?;
        Some(mesh.as_surface(&placement).surface)
    }

    fn read_placed(&mut self, fields: Fields, diagnostics: &mut Diagnostics) -> Option<(&mut Mesh, Placement)> {
        let place = fields.place("file");
        let path = resolve(fields.text("file")?, place, diagnostics)?;
        self.read_given(fields, false, diagnostics)?;
        let mesh = self.meshes.get(&path, place, self.files, diagnostics)?;
        let placement = Placement::read(fields, &mesh.bounds)?;
        check_size(fields, mesh, &placement, true, diagnostics)?;
        Some((mesh, placement))
    }

    /// The closed surface of a `shape` that stands for a volume of fluid. It faces outwards and never crosses itself.
    pub(super) fn read_volume(&mut self, shape: Fields, diagnostics: &mut Diagnostics) -> Option<TriangleMesh> {
        if self.triangles > MAX_SURFACE_TRIANGLES {
            return None;
        }
        let volume = if let Some(fields) = shape.table("mesh") {
            let (mesh, placement) = self.read_placed(fields, diagnostics)?;
            mesh.as_volume(&placement, fields.place("file"), diagnostics)?
        } else if shape.given("compound").is_some() {
            read_union(shape, diagnostics)?
        } else {
            mesh_of_true_volume(&read_convex(shape, false, diagnostics)?)
        };
        self.count(&volume, shape.start(), diagnostics);
        Some(volume)
    }

    fn keep(&mut self, key: String, solid: Solid, place: Place, diagnostics: &mut Diagnostics) -> Arc<Solid> {
        self.count(&solid.surface, place, diagnostics);
        self.built.entry(key).or_insert(Arc::new(solid)).clone()
    }

    fn count(&mut self, surface: &TriangleMesh, place: Place, diagnostics: &mut Diagnostics) {
        self.triangles += surface.triangles.len();
        if self.triangles > MAX_SURFACE_TRIANGLES {
            let message = format!("the scene's shapes have more than the limit of {MAX_SURFACE_TRIANGLES} triangles");
            diagnostics.error(place, message).help("equal shapes count once, so use fewer different sizes");
        }
    }
}

/// A round shape's mesh lies within it, so it is widened until it holds as much. Its height is kept.
fn mesh_of_true_volume(convex: &Convex) -> TriangleMesh {
    let mut mesh = convex.to_mesh();
    if !matches!(convex, Convex::Hull(_)) {
        let widening = (f64::from(convex.mass_properties().volume) / mesh.signed_volume()).sqrt() as f32;
        mesh.positions.iter_mut().for_each(|position| *position *= Vec3::new(widening, 1.0, widening));
    }
    mesh
}

/// Where the parts of a compound overlap, there is fluid only once.
fn read_union(shape: Fields, diagnostics: &mut Diagnostics) -> Option<TriangleMesh> {
    let parts: Vec<_> = shape.tables("compound").into_iter().map(|part| read_part(part?, diagnostics)).collect();
    let parts: Vec<Part> = parts.into_iter().collect::<Option<_>>().filter(|parts: &Vec<_>| !parts.is_empty())?;
    let mut all = TriangleMesh::default();
    for part in parts {
        let (mesh, first) = (mesh_of_true_volume(&part.convex), all.positions.len() as u32);
        all.positions.extend(mesh.positions.iter().map(|&position| part.pose.transform_point(position)));
        all.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
    }
    let union = repair(&all).map_err(|reason| {
        let message = format!("the compound cannot be made one volume: {reason}");
        diagnostics.error(shape.place("compound"), message).help("give each part a table of its own");
    });
    Some(union.ok()?.mesh)
}

fn check_size(
    fields: Fields,
    mesh: &Mesh,
    placement: &Placement,
    is_dynamic: bool,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let place = fields.place("file");
    if let Some(fault) = extent_fault(&[mesh.bounds.min, mesh.bounds.max].map(|corner| placement.point(corner))) {
        diagnostics.error(place, format!("the mesh {fault}")).help("`units`, `scale`, `fit` and `center` change that");
        return None;
    }
    if placement.assumes_metres(fields) {
        mesh.warn_of_millimetres(is_dynamic, place, diagnostics);
    }
    Some(())
}

fn require_area(shell: Option<Solid>, place: Place, diagnostics: &mut Diagnostics) -> Option<Solid> {
    if shell.is_none() {
        diagnostics.error(place, "a shell weighs as its area, and this shape has none");
    }
    shell
}

fn read_part(part: Fields, diagnostics: &mut Diagnostics) -> Option<Part> {
    Some(Part { convex: read_convex(part, false, diagnostics)?, pose: read_pose(part)? })
}

fn read_convex(shape: Fields, may_be_flat: bool, diagnostics: &mut Diagnostics) -> Option<Convex> {
    let length = |fields: Fields, key: &str| fields.number(key).map(|metres| metres as f32);
    if let Some(cuboid) = shape.table("box") {
        Some(Convex::Hull(Hull::cuboid(cuboid.vector("size")?)))
    } else if let Some(sphere) = shape.table("sphere") {
        Some(Convex::Sphere { radius: length(sphere, "radius")? })
    } else if let Some(cylinder) = shape.table("cylinder") {
        Some(Convex::Cylinder { radius: length(cylinder, "radius")?, height: length(cylinder, "height")? })
    } else if let Some(capsule) = shape.table("capsule") {
        let (radius, height) = (length(capsule, "radius")?, length(capsule, "height")?);
        if height < 2.0 * radius {
            let message = format!("a capsule's `height` includes its caps, so it must be at least {}", 2.0 * radius);
            diagnostics.error(capsule.place("height"), message);
            return None;
        }
        Some(if height == 2.0 * radius { Convex::Sphere { radius } } else { Convex::Capsule { radius, height } })
    } else {
        read_hull(shape.table("hull")?.given("points")?, may_be_flat, diagnostics).map(Convex::Hull)
    }
}

fn read_hull(list: &Node, may_be_flat: bool, diagnostics: &mut Diagnostics) -> Option<Hull> {
    let points: Vec<Vec3> =
        list.items().iter().map(Node::vector).collect::<Option<_>>().filter(|_| !list.is_refused())?;
    let place = list.key_place;
    if let Some(fault) = extent_fault(&points) {
        diagnostics.error(place, format!("the hull {fault}"));
        return None;
    }
    let hull = Hull::from_points(&points).map_err(|error| _ = diagnostics.error(place, error.to_string())).ok()?;
    warn_of_changes(&hull, may_be_flat, place, diagnostics);
    Some(hull)
}

fn extent_fault(points: &[Vec3]) -> Option<String> {
    let bounds = Aabb::from_points(points.iter().copied());
    let size = bounds.size().max_element();
    if !(MIN_SIZE as f32..=MAX_SIZE as f32).contains(&size) {
        Some(format!("is {size:?} m across, and a shape must be from {MIN_SIZE} to {MAX_SIZE} m"))
    } else if bounds.min.abs().max(bounds.max.abs()).max_element() > MAX_COORDINATE as f32 {
        Some(format!("reaches further from its origin than the limit of {MAX_COORDINATE} m"))
    } else {
        None
    }
}

fn warn_of_changes(hull: &Hull, may_be_flat: bool, place: Place, diagnostics: &mut Diagnostics) {
    if hull.was_thickened() && !may_be_flat {
        diagnostics.warn(place, "the points are flat, or nearly, so their hull was thickened to a thin slab");
    }
    if hull.was_reduced() {
        let (limit, kept) = (Hull::MAX_EDGES, hull.vertices().len());
        diagnostics.warn(place, format!("the hull has more than {limit} edges, so it was reduced to {kept} vertices"));
    }
}
