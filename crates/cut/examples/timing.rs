//! Times the fracture of a mesh file, until the pieces can collide: meshes, looks, mass, hulls and collision shapes.
//!
//! `cargo run --release -p kerf-cut --example timing MESH PIECES [FOLDER]`
//!
//! It then does the same with ten times the triangles and pieces. FOLDER gets the repaired mesh and the cells of the
//! median run, for `scripts/manifold`.

use std::collections::HashMap;
use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use glam::Vec3;
use kerf_cut::{Blow, Cells, Pattern, fracture};
use kerf_geometry::{Appearance, Polyhedron, Pose, Random, Solid, TriangleMesh, decompose, repair};
use kerf_rigid::Shape;
use rayon::prelude::*;

/// Each at another vertex, with other cells.
const BLOWS: usize = 21;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, pieces, folder @ ..] = &arguments[..] else { return Err("usage: timing MESH PIECES [FOLDER]".into()) };
    let bytes = fs::read(path).map_err(|cause| format!("{path}: {cause}"))?;
    let model = kerf_formats::read_model(path, &bytes, &mut |_| Err("not needed".to_owned()))?;
    let repaired = repair(&model.mesh).map_err(|reason| format!("{path}: {reason}"))?;
    let (hulls, pieces) = (decompose(&repaired.mesh, &|_| ())?, pieces.parse()?);
    let fine = Solid::from_closed(tenfold(&repaired.mesh), Appearance::default(), hulls.clone());
    let solid = Solid::from_closed(repaired.mesh, model.appearance.remapped(&repaired.sources), hulls);

    println!("{path}\n  triangles  pieces   hulls  threads  median ms  worst ms");
    for (solid, pieces, folder) in [(&Arc::new(solid), pieces, folder.first()), (&Arc::new(fine), 10 * pieces, None)] {
        for threads in [1, 2] {
            let cells =
                rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| time(solid, pieces))?;
            if let Some(folder) = folder {
                write_case(Path::new(folder), solid, &cells)?;
            }
        }
    }
    Ok(())
}

/// Prints a row, and returns the cells of the median run.
fn time(solid: &Arc<Solid>, pieces: usize) -> Result<Cells, &'static str> {
    let (mut random, mut runs) = (Random::new(0), Vec::new());
    for seed in 0..BLOWS as u64 {
        let point = solid.surface.positions[random.below(solid.surface.positions.len())];
        let blow = Blow { point, direction: Vec3::ZERO, pieces, radius: f32::INFINITY, pattern: Pattern::Cells, seed };
        let start = Instant::now();
        let fragments = fracture(solid, &blow).ok_or("the mesh did not break")?;
        let shapes: Vec<Shape> = black_box(fragments.pieces.par_iter().map(|piece| Shape::new(&piece.solid)).collect());
        let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
        let hulls: usize = fragments.pieces.iter().map(|piece| piece.solid.parts.len()).sum();
        runs.push((milliseconds, shapes.len(), hulls, fragments.cells));
    }
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (worst, triangles, threads) = (runs[BLOWS - 1].0, solid.surface.triangles.len(), rayon::current_num_threads());
    let (median, pieces, hulls, cells) = runs.swap_remove(BLOWS / 2);
    println!("  {triangles:9} {pieces:7} {hulls:7} {threads:8} {median:10.2} {worst:9.2}");
    Ok(cells)
}

/// Each triangle as nine, and every other one's middle ninth as three.
fn tenfold(mesh: &TriangleMesh) -> TriangleMesh {
    let (mut positions, mut triangles, mut thirds) = (mesh.positions.clone(), Vec::new(), HashMap::new());
    let mut add = |position: Vec3| {
        positions.push(position);
        positions.len() as u32 - 1
    };
    for (index, &[a, b, c]) in mesh.triangles.iter().enumerate() {
        let at = |vertex: u32| mesh.positions[vertex as usize];
        let [ab, ba, bc, cb, ca, ac] = [(a, b), (b, a), (b, c), (c, b), (c, a), (a, c)]
            .map(|(near, far)| *thirds.entry((near, far)).or_insert_with(|| add(at(near).lerp(at(far), 1.0 / 3.0))));
        let middle = add((at(a) + at(b) + at(c)) / 3.0);
        triangles.extend([[ab, ba], [ba, bc], [bc, cb], [cb, ca], [ca, ac], [ac, ab]].map(|[p, q]| [p, q, middle]));
        triangles.extend([[b, bc, ba], [c, ca, cb]]);
        if index % 2 == 0 {
            let inner = add((7.0 * at(a) + at(b) + at(c)) / 9.0);
            triangles.extend([[a, ab, inner], [ab, ac, inner], [ac, a, inner]]);
        } else {
            triangles.push([a, ab, ac]);
        }
    }
    TriangleMesh { positions, triangles }
}

/// `corners.txt` and `sides.txt` have a line for each cell: its corners within the mesh's box, and its planes.
fn write_case(folder: &Path, solid: &Solid, cells: &Cells) -> std::io::Result<()> {
    let create = |name: &str| File::create(folder.join(name)).map(BufWriter::new);
    kerf_formats::write_obj(create("mesh.obj")?, "mesh", &solid.surface, &Pose::IDENTITY)?;
    let bounds = solid.surface.bounds();
    let bounds = bounds.expanded(0.01 * bounds.size().length());
    let room = Polyhedron::cuboid(bounds.min.as_dvec3(), bounds.max.as_dvec3());
    let (mut corners, mut planes) = (create("corners.txt")?, create("sides.txt")?);
    let line = |numbers: Vec<f64>| numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
    for sides in (0..cells.count()).map(|cell| cells.sides(cell)) {
        let Some(cell) = room.within(&sides) else { continue };
        writeln!(corners, "{}", line(cell.corners.iter().flat_map(|corner| corner.to_array()).collect()))?;
        writeln!(
            planes,
            "{}",
            line(sides.iter().flat_map(|side| side.normal.extend(side.offset).to_array()).collect())
        )?;
    }
    corners.flush().and(planes.flush())
}
