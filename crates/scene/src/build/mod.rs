//! From the checked tree to the model: the rules that join several keys, and the files that they name.
//!
//! A value that was refused reads as `None`. Whatever depends on it is skipped in silence and the rest goes on, so
//! that one run finds every error and none is an echo of another.

mod bodies;
mod breaking;
mod casts;
mod cloths;
mod copies;
mod crowds;
mod fluid_grid;
mod fluids;
mod joints;
mod materials;
mod meshes;
mod movement;
mod pitfalls;
mod placement;
mod probes;
mod saws;
mod shapes;
mod shells;
mod tools;

use std::collections::BTreeMap;

use glam::Vec3;
use kerf_formats::excerpt;
use kerf_geometry::{Pose, rotation_from_degrees};

use crate::diagnostics::Diagnostics;
use crate::files::Files;
use crate::limits::SAME_POINT;
use crate::model::{Camera, Scene, Stand, World};
use crate::names::Names;
use crate::text::Fields;
use bodies::Original;
use materials::Materials;
pub(crate) use meshes::Meshes;
use shapes::Solids;

/// The scene, which is whole only if there are no errors. `files` and `warnings` are left for the caller.
pub(crate) fn build(top: Fields, files: &mut Files, meshes: Meshes, diagnostics: &mut Diagnostics) -> Scene {
    let materials = Materials::read(top, diagnostics);
    let mut solids = Solids::new(files, meshes);
    let originals = bodies::read(top, &materials, &mut solids, diagnostics);
    let cloths = cloths::read(top, &originals, &mut solids, diagnostics);
    let fluid = fluids::read(top, &originals, &mut solids, diagnostics);
    let probes = probes::read(top, fluid.as_ref(), &originals, diagnostics);
    let joints = top.tables("joint").into_iter().filter_map(|joint| joints::read(joint?, &originals, diagnostics));
    let mut scene = Scene {
        name: top.text("name").unwrap_or_default().to_owned(),
        description: top.text("description").unwrap_or_default().to_owned(),
        joints: joints.collect(),
        events: breaking::read_events(top, &originals, diagnostics),
        saws: top.tables("saw").into_iter().filter_map(|saw| saws::read(saw?, diagnostics)).collect(),
        cloths,
        fluid,
        probes,
        world: top.table("world").and_then(read_world).unwrap_or_default(),
        camera: top.table("camera").and_then(|camera| read_camera(camera, diagnostics)),
        vr: top.table("vr").and_then(read_stand),
        bodies: if diagnostics.errors.is_empty() { copies::expand(&originals.list) } else { Vec::new() },
        materials: materials.into_list(),
        ..Scene::default()
    };
    tools::add(top, &mut scene.bodies, diagnostics);
    cloths::name_apart(&mut scene.cloths, &scene.bodies);
    scene.people = crowds::read(top, &scene, files, diagnostics);
    if diagnostics.errors.is_empty() {
        files.written.copies = originals.list.iter().filter_map(Original::copies).collect();
        pitfalls::warn(top, &scene, &files.written.copies, diagnostics);
    }
    scene
}

/// Reports any that two of these `things` share.
fn given_names(tables: &[Fields], things: &str, diagnostics: &mut Diagnostics) -> Names {
    let (mut names, mut places) = (Names::default(), BTreeMap::new());
    for (name, place) in tables.iter().filter_map(|fields| Some((fields.text("name")?, fields.place("name")))) {
        names.reserve(name);
        let first = *places.entry(name).or_insert(place);
        if first != place {
            let help =
                diagnostics.wants_suggestions().then(|| format!("the other is at {}", diagnostics.locate(first)));
            diagnostics.error(place, format!("two {things} are called `{}`", excerpt(name))).help = help;
        }
    }
    names
}

fn read_stand(stand: Fields) -> Option<Stand> {
    Some(Stand {
        position: stand.vector("position")?,
        facing: (stand.number("facing_deg")? % 360.0).to_radians() as f32,
    })
}

fn read_world(world: Fields) -> Option<World> {
    Some(World {
        gravity: world.vector("gravity")?,
        step_hz: world.number("step_hz")?,
        substeps: world.whole("substeps")? as u32,
        sleep: world.flag("sleep")?,
        seed: world.whole("seed")? as u64,
        wind: world.vector("wind")?,
        max_debris: world.whole("max_debris")? as usize,
    })
}

fn read_camera(camera: Fields, diagnostics: &mut Diagnostics) -> Option<Camera> {
    let (position, look_at) = (camera.vector("position")?, camera.vector("look_at")?);
    if position.distance(look_at) < SAME_POINT {
        diagnostics.error(camera.place("position"), "the camera's `position` and `look_at` must differ");
    }
    Some(Camera { position, look_at })
}

fn read_pose(fields: Fields) -> Option<Pose> {
    Some(Pose::new(fields.vector("position")?, rotation_from_degrees(fields.vector("rotation_deg")?)))
}

/// A vector as a scene file would give it.
fn written(vector: Vec3) -> String {
    format!("[{}, {}, {}]", vector.x, vector.y, vector.z)
}
