//! Measures Kerf's repair and convex decomposition of a mesh file, beside another program's. See `scripts/coacd`.
//!
//! `cargo run --release -p kerf-formats --example decomposition MESH [OTHER]`
//!
//! The first line of OTHER has the program's name and its wall and CPU seconds. Each further line is a closed hull, as
//! the coordinates of its triangles' corners.

#[path = "../../geometry/tests/decomposition/fit.rs"]
mod fit;

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use fit::Fit;
use glam::Vec3;
use kerf_geometry::{Hull, TriangleMesh, decompose, repair};

const POINTS: usize = 400_000;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<String> = env::args().skip(1).collect();
    let path = paths.first().ok_or("usage: decomposition MESH [OTHER]")?;
    let bytes = fs::read(path).map_err(|cause| format!("{path}: {cause}"))?;
    let as_read = kerf_formats::read_mesh(path, &bytes)?;

    let (start, cpu_before) = (Instant::now(), cpu_seconds());
    let mesh = repair(&as_read).map_err(|reason| format!("{path}: {reason}"))?.mesh;
    let hulls = decompose(&mesh, &|_| ())?;
    let (wall, cpu) = (start.elapsed().as_secs_f64(), cpu_seconds() - cpu_before);
    println!("{path}\n  program    wall s     CPU s  hulls  vertices  coverage   excess   summed");
    print_row("Kerf", [wall, cpu], &mesh, &hulls.iter().map(Hull::to_mesh).collect::<Vec<_>>());

    if let Some(other) = paths.get(1) {
        let text = fs::read_to_string(other).map_err(|cause| format!("{other}: {cause}"))?;
        let mut lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        let Some(&[name, wall, cpu]) = lines.next().as_deref() else {
            return Err(format!("{other}:1: expected a name and two times").into());
        };
        let hulls: Vec<TriangleMesh> = lines.map(|words| read_hull(&words)).collect::<Result<_, _>>()?;
        print_row(name, [wall.parse()?, cpu.parse()?], &mesh, &hulls);
    }
    Ok(())
}

fn read_hull(words: &[&str]) -> Result<TriangleMesh, Box<dyn Error>> {
    let numbers: Vec<f32> = words.iter().map(|word| word.parse()).collect::<Result<_, _>>()?;
    let positions: Vec<Vec3> = numbers.chunks_exact(3).map(Vec3::from_slice).collect();
    let triangles = (0..positions.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    Ok(TriangleMesh { positions, triangles }.welded())
}

fn print_row(name: &str, [wall, cpu]: [f64; 2], mesh: &TriangleMesh, hulls: &[TriangleMesh]) {
    let Fit { coverage, excess } = Fit::measure(mesh, hulls, POINTS);
    let (count, vertices) = (hulls.len(), hulls.iter().map(|hull| hull.positions.len()).sum::<usize>());
    let (coverage, excess) = (100.0 * coverage, 100.0 * excess);
    // Unlike the excess, this counts twice where hulls overlap.
    let summed =
        100.0 * (hulls.iter().map(|hull| hull.signed_volume().abs()).sum::<f64>() / mesh.signed_volume() - 1.0);
    println!("  {name:7} {wall:9.3} {cpu:9.3} {count:6} {vertices:9} {coverage:8.2}% {excess:7.1}% {summed:7.1}%");
}

/// Of this thread, which does all the work. Only Linux tells.
fn cpu_seconds() -> f64 {
    let text = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    text.split_whitespace()
        .next()
        .and_then(|word| word.parse().ok())
        .map_or(f64::NAN, |nanoseconds: f64| nanoseconds / 1e9)
}
