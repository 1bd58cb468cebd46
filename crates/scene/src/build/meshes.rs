//! The mesh files that a scene names, as solids. Each is read and repaired once, whatever the bodies made of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glam::Vec3;
use kerf_formats::Model;
use kerf_geometry::{
    Aabb, Appearance, DisjointSets, Hull, HullError, RepairError, Repaired, Solid, Source, TriangleMesh,
};

use super::placement::Placement;
use crate::diagnostics::{Diagnostics, Place};
use crate::files::Files;
use crate::hull_cache::hulls_of;
use crate::limits::{LOOSE_HULLS, MILLIMETRE_HINT, MILLIMETRE_HINT_FOR_SCENERY, WIDE_OPENING};
use crate::mesh_file::{MeshFile, SHELL_ADVICE};

/// By their file's identity. `None` stands for a file whose error has been reported.
#[derive(Default)]
pub(crate) struct Meshes(BTreeMap<PathBuf, Option<Mesh>>);

impl Meshes {
    pub(super) fn get(
        &mut self,
        path: &Path,
        named_at: Place,
        files: &mut Files,
        diagnostics: &mut Diagnostics,
    ) -> Option<&mut Mesh> {
        let entry = self.0.entry(files.source.identity(path));
        entry.or_insert_with(|| MeshFile::read(path, Some(named_at), files, diagnostics).map(Mesh::new)).as_mut()
    }

    /// Makes `path` stand for `file`, without reading anything.
    pub(crate) fn insert(&mut self, path: &Path, file: MeshFile, files: &Files) {
        self.0.insert(files.source.identity(path), Some(Mesh::new(file)));
    }
}

/// What a scene says of a dynamic mesh that would otherwise be found from it.
#[derive(Debug)]
pub(super) struct Given {
    /// The points of each, in the file's coordinates. With none, the mesh is decomposed.
    pub hulls: Vec<Vec<Vec3>>,
    pub cut_faces: usize,
}

pub(super) struct Mesh {
    file: MeshFile,
    pub bounds: Aabb,
    /// Once a dynamic body has needed it.
    repaired: Option<Result<Repaired, RepairError>>,
    /// Once a fluid has needed it. The inner `None` follows an error.
    volume: Option<Option<TriangleMesh>>,
    /// At unit size, by a text that is equal for equal placements, so that every size shares one decomposition.
    hulls: BTreeMap<String, Result<Vec<Hull>, HullError>>,
}

impl Mesh {
    fn new(file: MeshFile) -> Self {
        Self { bounds: file.bounds(), file, repaired: None, volume: None, hulls: BTreeMap::new() }
    }

    /// For a mesh that is taken to be in metres. Scenery may well be large, but STL files are mostly of small things.
    pub(super) fn warn_of_millimetres(&self, is_dynamic: bool, place: Place, diagnostics: &mut Diagnostics) {
        let is_scenery = !is_dynamic && !self.file.has_extension("stl");
        let longest = self.bounds.size().max_element();
        if longest >= if is_scenery { MILLIMETRE_HINT_FOR_SCENERY } else { MILLIMETRE_HINT } {
            let advice = "add `units = \"mm\"`, or `units = \"m\"` if that size is right";
            diagnostics
                .warn(place, format!("the mesh is {longest} m across, so it is probably in millimetres; {advice}"));
        }
    }

    /// With the file's own vertices, none of them joined.
    pub(super) fn as_written(&self, placement: &Placement) -> TriangleMesh {
        placement.mesh(&self.file.model.mesh)
    }

    /// The vertices of each set of triangles that share some. An STL file shares none, so there equal ones are joined.
    pub(super) fn connected_parts(&self) -> Vec<Vec<Vec3>> {
        let welded = (!self.file.has_extension("obj")).then(|| self.file.model.mesh.welded());
        let mesh = welded.as_ref().unwrap_or(&self.file.model.mesh);
        let mut sets = DisjointSets::new(mesh.positions.len());
        mesh.triangles.iter().for_each(|&corners| sets.join_corners(corners));
        let mut parts = BTreeMap::<usize, Vec<Vec3>>::new();
        for vertex in mesh.triangles.as_flattened().iter().map(|&vertex| vertex as usize).collect::<BTreeSet<_>>() {
            parts.entry(sets.find(vertex)).or_default().push(mesh.positions[vertex]);
        }
        parts.into_values().collect()
    }

    /// It collides as the file's own triangles.
    pub(super) fn as_surface(&self, placement: &Placement) -> Solid {
        let (mesh, appearance) = self.placed(placement);
        Solid { appearance, ..Solid::from_surface(mesh) }
    }

    /// The same, with mass. `None` if it has no area.
    pub(super) fn as_shell(&self, placement: &Placement, mass_per_area: f32) -> Option<Solid> {
        let (mesh, appearance) = self.placed(placement);
        Some(Solid { appearance, ..Solid::shell(&mesh, mass_per_area)? })
    }

    /// What it encloses, for a fluid.
    pub(super) fn as_volume(
        &mut self,
        placement: &Placement,
        place: Place,
        diagnostics: &mut Diagnostics,
    ) -> Option<TriangleMesh> {
        let volume = self.volume.get_or_insert_with(|| enclosed_volume(&self.file, place, diagnostics));
        Some(placement.mesh(volume.as_ref()?))
    }

    /// The file's triangles, and how they look once they are welded.
    fn placed(&self, placement: &Placement) -> (TriangleMesh, Appearance) {
        let mesh = placement.mesh(&self.file.model.mesh);
        let appearance = placement.appearance(&self.file.model.appearance.remapped(&mesh.welded_sources()));
        (mesh, appearance)
    }

    /// It is repaired and collides as several hulls, or else is left as it is and collides as one.
    pub(super) fn as_dynamic(
        &mut self,
        placement: &Placement,
        given: &Given,
        place: Place,
        files: &Files,
        diagnostics: &mut Diagnostics,
    ) -> Result<Solid, HullError> {
        let repaired = self.repaired.get_or_insert_with(|| repair_and_warn(&self.file, place, diagnostics));
        let Ok(Repaired { mesh, sources, .. }) = repaired else {
            let Solid { surface, appearance, .. } = self.as_surface(placement);
            return Ok(Solid { appearance, ..Solid::wrapping(surface)? });
        };
        let (surface, appearance) = with_cut_faces(&self.file.model, (placement.mesh(mesh), sources), given.cut_faces);
        let appearance = placement.appearance(&appearance);
        if !given.hulls.is_empty() {
            let placed = |points: &Vec<Vec3>| {
                Hull::from_points(&points.iter().map(|&at| placement.point(at)).collect::<Vec<_>>())
            };
            return Ok(Solid::from_closed(
                surface,
                appearance,
                given.hulls.iter().map(placed).collect::<Result<_, _>>()?,
            ));
        }
        let (at_unit_size, size) = placement.at_unit_size(&self.bounds);
        let decompose = |mesh: TriangleMesh| hulls_of(&mesh, &|done| (files.progress)(&self.file.path, done));
        let hulls = self.hulls.entry(format!("{at_unit_size:?}")).or_insert_with(|| decompose(at_unit_size.mesh(mesh)));
        let enlarged =
            |hull: &Hull| Hull::from_points(&hull.vertices().iter().map(|&at| at * size).collect::<Vec<_>>());
        let hulls: Vec<Hull> = hulls.clone()?.iter().map(enlarged).collect::<Result<_, _>>()?;
        let solid = Solid::from_closed(surface, appearance, hulls);
        warn_if_loose(&solid, place, diagnostics);
        Ok(solid)
    }
}

/// A repaired mesh and its look, with the triangles that came from the file's last `count` at its end, as cut faces.
fn with_cut_faces(
    model: &Model,
    (mut mesh, sources): (TriangleMesh, &[Option<Source>]),
    count: usize,
) -> (TriangleMesh, Appearance) {
    let first_cut = model.mesh.triangles.len().saturating_sub(count);
    let is_outside = |&index: &usize| sources[index].is_none_or(|source| (source.triangle as usize) < first_cut);
    let (outside, inside): (Vec<usize>, Vec<usize>) = (0..sources.len()).partition(is_outside);
    mesh.triangles = outside.iter().chain(&inside).map(|&index| mesh.triangles[index]).collect();
    let sources: Vec<_> = outside.iter().map(|&index| sources[index]).collect();
    (mesh, Appearance { inside: inside.len(), ..model.appearance.remapped(&sources) })
}

fn repair_and_warn(file: &MeshFile, place: Place, diagnostics: &mut Diagnostics) -> Result<Repaired, RepairError> {
    let repaired = file.repaired();
    let message = match &repaired {
        Ok(solid) if solid.repairs.is_empty() => return repaired,
        Ok(solid) if solid.patched_share() > WIDE_OPENING => {
            format!(
                "was repaired: {}; if it is meant to be open, as a cup is, {SHELL_ADVICE}",
                solid.repairs.join(", ")
            )
        }
        Ok(solid) => format!("was repaired: {}", solid.repairs.join(", ")),
        Err(reason) => format!(
            "cannot be made a solid, so it collides as its convex hull: {reason}; to use it as a thin sheet, \
             {SHELL_ADVICE}"
        ),
    };
    diagnostics.warn(place, format!("the mesh {message}"));
    repaired
}

/// Small faults are repaired, but a wide opening leaves no telling what was meant.
fn enclosed_volume(file: &MeshFile, place: Place, diagnostics: &mut Diagnostics) -> Option<TriangleMesh> {
    let reason = match file.repaired() {
        Ok(solid) if solid.patched_share() > WIDE_OPENING => "it is open".to_owned(),
        Ok(solid) => {
            if !solid.repairs.is_empty() {
                diagnostics.warn(place, format!("the mesh was repaired: {}", solid.repairs.join(", ")));
            }
            return Some(solid.mesh);
        }
        Err(reason) => reason.to_string(),
    };
    let help = "to fill a cup, give a box round it, and `inside` with the name of the cup's body";
    diagnostics.error(place, format!("a fluid needs a closed mesh, but {reason}")).help(help);
    None
}

/// The hulls ran out before they fitted.
fn warn_if_loose(solid: &Solid, place: Place, diagnostics: &mut Diagnostics) {
    let excess =
        solid.parts.iter().map(|part| part.convex.mass_properties().volume).sum::<f32>() / solid.mass.volume - 1.0;
    if excess > LOOSE_HULLS {
        let percent = (100.0 * excess).round();
        let fault = format!("the mesh is too thin or intricate for its hulls, which add {percent}% to its volume");
        diagnostics.warn(place, format!("{fault}, so it collides as if its smaller hollows were filled"));
    }
}
