//! A body's `shape` as a solid. Equal shapes are built once and shared.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Aabb, Convex, Hull, Part, Solid, TriangleMesh};

use super::meshes::Meshes;
use super::read_pose;
use crate::diagnostics::{Diagnostics, Place};
use crate::files::{Files, resolve};
use crate::limits::{CONCAVE_FILL, MAX_COORDINATE, MAX_SIZE, MAX_SURFACE_TRIANGLES, MIN_SIZE};
use crate::model::Motion;
use crate::text::{Fields, Node};

pub(super) struct Solids<'a, 'source> {
    files: &'a mut Files<'source>,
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
        if let Some(mesh) = shape.table("mesh") {
            return self.read_mesh(mesh, motion, diagnostics);
        }
        let mut key = String::new();
        body.given("shape")?.write_canonical(&mut key);
        if let Some(solid) = self.built.get(&key) {
            return Some(solid.clone());
        }
        let solid = match shape.tables("compound") {
            parts if parts.is_empty() => Solid::from_convex(read_convex(shape, diagnostics)?),
            parts => {
                let parts: Vec<_> = parts.into_iter().map(|part| read_part(part?, diagnostics)).collect();
                Solid::from_parts(parts.into_iter().collect::<Option<_>>()?)
            }
        };
        Some(self.keep(key, solid, shape.start(), diagnostics))
    }

    fn read_mesh(&mut self, fields: Fields, motion: Motion, diagnostics: &mut Diagnostics) -> Option<Arc<Solid>> {
        let place = fields.place("file");
        let path = resolve(fields.text("file")?, place, diagnostics)?;
        let mesh = self.meshes.get(&path, Some(place), self.files, diagnostics)?;
        let scale = fields.vector("scale").or_else(|| Some(Vec3::splat(fields.number("scale")? as f32)))?;
        let as_hull = motion == Motion::Dynamic;
        let key = format!("mesh {as_hull} {scale:?} {:?}", self.files.source.identity(&path));
        if let Some(solid) = self.built.get(&key) {
            return Some(solid.clone());
        }
        let positions = mesh.positions.iter().map(|&position| position * scale).collect();
        let mesh = TriangleMesh { positions, triangles: mesh.triangles.clone() };
        if let Some(fault) = extent_fault(&mesh.positions) {
            diagnostics.error(place, format!("the mesh {fault}")).help("`scale` gives the metres in one of its units");
            return None;
        }
        let solid = if as_hull { wrap(mesh, place, diagnostics)? } else { Solid::from_surface(mesh) };
        Some(self.keep(key, solid, place, diagnostics))
    }

    fn keep(&mut self, key: String, solid: Solid, place: Place, diagnostics: &mut Diagnostics) -> Arc<Solid> {
        self.triangles += solid.surface.triangles.len();
        if self.triangles > MAX_SURFACE_TRIANGLES {
            let message = format!("the scene's shapes have more than the limit of {MAX_SURFACE_TRIANGLES} triangles");
            diagnostics.error(place, message).help("equal shapes count once, so use fewer different sizes");
        }
        self.built.entry(key).or_insert(Arc::new(solid)).clone()
    }
}

fn wrap(mesh: TriangleMesh, place: Place, diagnostics: &mut Diagnostics) -> Option<Solid> {
    let no_hull = |error| _ = diagnostics.error(place, format!("a dynamic mesh collides as its hull, but {error}"));
    let solid = Solid::wrapping(mesh).map_err(no_hull).ok()?;
    if let [Part { convex: Convex::Hull(hull), .. }] = &solid.parts[..] {
        let fill = solid.mass.volume / hull.mass_properties().volume;
        if hull.was_thickened() {
            warn_of_changes(hull, place, diagnostics);
        } else if !solid.surface.is_closed() {
            diagnostics.warn(place, "the mesh is not closed, so it collides and weighs as its convex hull");
        } else if fill < CONCAVE_FILL {
            let percent = (100.0 * fill).round();
            let message =
                format!("the mesh is concave, but a dynamic one collides as its hull, of which it fills {percent}%");
            diagnostics.warn(place, message);
        } else {
            warn_of_changes(hull, place, diagnostics);
        }
    }
    Some(solid)
}

fn read_part(part: Fields, diagnostics: &mut Diagnostics) -> Option<Part> {
    Some(Part { convex: read_convex(part, diagnostics)?, pose: read_pose(part)? })
}

fn read_convex(shape: Fields, diagnostics: &mut Diagnostics) -> Option<Convex> {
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
        read_hull(shape.table("hull")?.given("points")?, diagnostics).map(Convex::Hull)
    }
}

fn read_hull(list: &Node, diagnostics: &mut Diagnostics) -> Option<Hull> {
    let points: Vec<Vec3> =
        list.items().iter().map(Node::vector).collect::<Option<_>>().filter(|_| !list.is_refused())?;
    let place = list.key_place;
    if let Some(fault) = extent_fault(&points) {
        diagnostics.error(place, format!("the hull {fault}"));
        return None;
    }
    let hull = Hull::from_points(&points).map_err(|error| _ = diagnostics.error(place, error.to_string())).ok()?;
    warn_of_changes(&hull, place, diagnostics);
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

fn warn_of_changes(hull: &Hull, place: Place, diagnostics: &mut Diagnostics) {
    if hull.was_thickened() {
        diagnostics.warn(place, "the points are flat, or nearly, so their hull was thickened to a thin slab");
    }
    if hull.was_reduced() {
        let (limit, kept) = (Hull::MAX_EDGES, hull.vertices().len());
        diagnostics.warn(place, format!("the hull has more than {limit} edges, so it was reduced to {kept} vertices"));
    }
}
