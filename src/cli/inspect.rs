//! `kerf inspect`: describes a mesh file, and what repair makes of it.

use std::path::PathBuf;

use kerf_scene::{Disk, MeshFacts};
use serde::Serialize;

use super::output;
use crate::Error;

#[derive(clap::Args)]
pub struct Arguments {
    /// An OBJ, STL, PLY, glTF or GLB file
    file: PathBuf,
    /// Print JSON, for programs
    #[arg(long)]
    json: bool,
}

/// A field that has shipped keeps its name and meaning for ever.
#[derive(Serialize)]
struct Description {
    triangles: usize,
    closed: bool,
    volume: f64,
    repairs: Vec<String>,
    size: [f32; 3],
    parts: usize,
    materials: usize,
    warnings: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let MeshFacts { triangles, closed, volume, repairs, size, parts, materials, warnings } =
        kerf_scene::inspect_mesh(&Disk, &arguments.file).map_err(Error::new)?;
    let description = Description { triangles, closed, volume, repairs, size, parts, materials, warnings };
    output::warnings(&description.warnings);
    output::print(&if arguments.json {
        serde_json::to_string_pretty(&description).map_err(Error::new)?
    } else {
        description.for_people()
    })
}

impl Description {
    fn for_people(&self) -> String {
        let mut rows = vec![
            ("triangles", self.triangles.to_string()),
            ("size", self.size.map(|side| rounded(side.into())).join(" × ")),
            ("materials", self.materials.to_string()),
            ("closed", if self.closed { "yes" } else { "no" }.to_owned()),
        ];
        if self.closed {
            rows.extend([("parts", self.parts.to_string()), ("volume", rounded(self.volume))]);
            rows.push(("repairs", self.repairs.first().map_or("none", String::as_str).to_owned()));
            rows.extend(self.repairs.iter().skip(1).map(|repair| ("", repair.clone())));
        }
        rows.iter().map(|(name, value)| format!("{name:11}{value}")).collect::<Vec<_>>().join("\n")
    }
}

/// To six figures, which is about what a mesh's coordinates hold.
fn rounded(number: f64) -> String {
    let number: f64 = format!("{number:.5e}").parse().unwrap_or(number);
    if number == 0.0 || (1e-4..1e9).contains(&number) { number.to_string() } else { format!("{number:e}") }
}
