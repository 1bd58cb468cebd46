//! The scene for a mesh file opened on its own: the mesh, resting on a bench.
//!
//! It is written as scene text and read like any other, so that overrides work on it too.

use std::path::Path;

use glam::Vec3;

use crate::build::Meshes;
use crate::diagnostics::{Diagnostics, Origin};
use crate::files::Files;
use crate::limits::{MILLIMETRE_HINT, WORKBENCH_SIZES};
use crate::mesh_file::MeshFile;
use crate::names::{Names, file_safe};
use crate::text::{Node, read_scene_text};

/// The bench's top, in metres, for a mesh of up to [`ROOM_ON_TOP`]. For a larger one, the whole bench grows.
const TOP: Vec3 = Vec3::new(1.8, 0.06, 1.0);
const ROOM_ON_TOP: f32 = 0.8;
const HEIGHT: f32 = 0.9;
const LEG_WIDTH: f32 = 0.08;

pub(crate) fn read_workbench(
    path: &Path,
    files: &mut Files,
    meshes: &mut Meshes,
    diagnostics: &mut Diagnostics,
) -> Option<Node> {
    let mut mesh = MeshFile::read(path, None, files, diagnostics)?;
    if let Some(longest) = bring_to_size(&mut mesh) {
        let (file, guess) = (path.display(), if longest >= MILLIMETRE_HINT { ", probably millimetres" } else { "" });
        let message =
            format!("{file}: the mesh is {longest:?} units across{guess}, so it was scaled to {ROOM_ON_TOP} m");
        diagnostics.warn(None, message);
    }
    // The text calls the file by a name that needs no escapes, whatever the real one holds.
    let file = file_safe(&path.file_name()?.to_string_lossy());
    let mut names = Names::default();
    ["floor", "workbench"].into_iter().for_each(|name| names.reserve(name));
    let text = scene_text(&mesh, &names.claim(&path.file_stem()?.to_string_lossy()), &file);
    meshes.insert(&path.with_file_name(file), mesh, files);
    read_scene_text(Origin::Workbench(path.to_owned()), text, diagnostics).ok()
}

/// Centres a mesh that is far from its origin, and scales one of an absurd size, whose longest side it then gives.
fn bring_to_size(mesh: &mut MeshFile) -> Option<f32> {
    let bounds = mesh.bounds();
    let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
    let (center, longest) = ((min + max) / 2.0, (max - min).max_element());
    let is_absurd = !WORKBENCH_SIZES.contains(&(longest as f32));
    if is_absurd || center.length() > longest {
        let scale = if is_absurd { f64::from(ROOM_ON_TOP) / longest } else { 1.0 };
        mesh.model
            .mesh
            .positions
            .iter_mut()
            .for_each(|position| *position = ((position.as_dvec3() - center) * scale).as_vec3());
    }
    is_absurd.then_some(longest as f32)
}

fn scene_text(mesh: &MeshFile, name: &str, file: &str) -> String {
    let bounds = mesh.bounds();
    let longest = bounds.size().max_element();
    let growth = (longest / ROOM_ON_TOP).max(1.0);
    let height = HEIGHT * growth;
    let part =
        |size: Vec3, position: Vec3| format!("{{ box.size = {}, position = {} }}", size * growth, position * growth);
    let leg = Vec3::new(LEG_WIDTH, HEIGHT - TOP.y, LEG_WIDTH);
    let (x, z) = (TOP.x / 2.0 - LEG_WIDTH, TOP.z / 2.0 - LEG_WIDTH);
    let legs = [(x, z), (x, -z), (-x, z), (-x, -z)].map(|(x, z)| part(leg, Vec3::new(x, leg.y / 2.0, z))).join(", ");
    let top = part(TOP, Vec3::Y * (HEIGHT - TOP.y / 2.0));
    // A hair above the bench, since the hull of a flat mesh is thicker than the mesh.
    let position = Vec3::new(-bounds.center().x, height - bounds.min.y + 0.002 * longest, -bounds.center().z);
    let look_at = position + bounds.center();
    let eye = look_at + Vec3::new(1.1, 0.7, 2.0) * longest.max(0.2);
    let floor = 40.0 * growth;
    format!(
        r##"description = "Drag the mesh about, or throw something at it."
camera = {{ position = {eye}, look_at = {look_at} }}
[[body]]
name = "floor"
motion = "static"
material = "concrete"
shape.box.size = [{floor}, 1, {floor}]
position = [0, -0.5, 0]
[[body]]
name = "workbench"
motion = "static"
material = "oak"
shape.compound = [{top}, {legs}]
[[body]]
name = "{name}"
color = "#ddd3c2"
shape.mesh.file = "{file}"
position = {position}
"##
    )
}
