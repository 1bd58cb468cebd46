//! The present state as a scene file, with a folder of its meshes beside it. Its clock starts again from zero.

mod bodies;
mod cloths;
mod folder;
mod joints;
mod timed;

use std::collections::HashMap;
use std::path::Path;

use kerf_edit::write;
use kerf_rigid::BodyId;
use kerf_scene::{Bundle, Camera, MAX_SCENE_BYTES, Scene};
use kerf_sim::{Frame, Standing};
use toml::{Table, Value};

use crate::export::GoesOn;
use crate::{Error, files};
use folder::Folder;
#[cfg(feature = "window")]
pub use folder::make_beside;

/// What is the same at any time.
const KEPT_AS_WRITTEN: [&str; 6] = ["name", "description", "world", "camera", "vr", "material"];

/// Writes each part of the state as the tables of a scene.
struct Keeper<'a> {
    scene: &'a Scene,
    frame: &'a Frame,
    standing: &'a Standing,
    folder: Folder<'a>,
    /// Of the bodies that have a `[[body]]`.
    names: HashMap<BodyId, &'a str>,
    /// What could not be kept as it is.
    notes: Vec<String>,
}

/// Gives notes on what could not be kept. One that fails or is called off leaves nothing.
pub fn keep(
    (scene, bundle): (&Scene, &Bundle),
    (frame, standing): (&Frame, &Standing),
    camera: Option<Camera>,
    path: &Path,
    goes_on: GoesOn,
) -> Result<Vec<String>, Error> {
    let folder = Folder::beside(path, bundle, &scene.written);
    let mut keeper = Keeper { scene, frame, standing, folder, names: HashMap::new(), notes: Vec::new() };
    let mut root = write::table([("format", 1.into())]);
    root.extend(
        KEPT_AS_WRITTEN.into_iter().filter_map(|key| Some((key.to_owned(), scene.written.table.get(key)?.clone()))),
    );
    if let Some(Camera { position, look_at }) = camera {
        root.insert(
            "camera".into(),
            write::table([("position", write::vector(position)), ("look_at", write::vector(look_at))]).into(),
        );
    }
    let [bodies, tools] = keeper.bodies(goes_on)?;
    let [fractures, explosions] = keeper.events();
    let lists = [
        ("body", bodies),
        ("joint", keeper.joints()),
        ("tool", tools),
        ("fracture", fractures),
        ("explosion", explosions),
        ("saw", keeper.saws()),
        ("cloth", keeper.cloths()?),
        ("probe", keeper.probes()),
        ("crowd", keeper.crowds()?),
    ];
    root.extend(keeper.fluid()?.map(|fluid| ("fluid".to_owned(), fluid.into())));
    root.extend(lists.into_iter().map(|(key, tables)| (key.to_owned(), tables.into())));

    let text = format!("# Saved by Kerf after {:.3} s.\n{}", frame.time, write::scene(&root));
    if text.len() as u64 > MAX_SCENE_BYTES {
        let fault = format!("it would be larger than the {} MiB that a scene file may have", MAX_SCENE_BYTES >> 20);
        return Err(Error::new(format!("cannot write {}: {fault}", path.display())));
    }
    goes_on(1.0)?;
    files::write_durably(path, text.as_bytes())?;
    keeper.folder.keep();
    Ok(keeper.notes)
}

impl<'a> Keeper<'a> {
    /// The scene's own tables of one kind, in order.
    fn written(&self, key: &str) -> Vec<&'a Table> {
        tables_in(&self.scene.written.table, key)
    }

    /// A time of the scene, by the new clock. It is rounded to nanoseconds, so that a whole step stays one.
    fn shifted(&self, time: f64) -> f64 {
        ((time - self.frame.time) * 1e9).round() / 1e9 + 0.0
    }
}

fn tables_in<'a>(table: &'a Table, key: &str) -> Vec<&'a Table> {
    table.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_table).collect()
}

fn number_in(table: &Table, key: &str) -> Option<f64> {
    table.get(key).and_then(|value| value.as_float().or(value.as_integer().map(|whole| whole as f64)))
}

fn region(bounds: &kerf_geometry::Aabb) -> Value {
    write::table([("min", write::vector(bounds.min)), ("max", write::vector(bounds.max))]).into()
}

/// Unless it is zero, which is the default.
fn put_vector(table: &mut Table, key: &str, vector: glam::Vec3) {
    if vector != glam::Vec3::ZERO {
        table.insert(key.into(), write::vector(vector));
    }
}
