//! `kerf collide`: what meets in a mesh file, or what touches on the way from one file to another.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kerf_fastcd::{Culling, Detector, Features, Impact, Kind, Method, Settings};
use kerf_geometry::TriangleMesh;
use kerf_scene::Disk;
use serde::Serialize;

use super::options::Processor;
use super::output::{self, counted};
use crate::Error;

/// Pairs of each kind that are listed for people.
const LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// An OBJ, STL, PLY, glTF or GLB file
    #[arg(value_name = "A")]
    start: PathBuf,
    /// The same faces at later positions. Vertices move from A to B on straight lines
    #[arg(value_name = "B")]
    end: Option<PathBuf>,
    /// Print every pair as JSON, for programs
    #[arg(long)]
    json: bool,
    /// How near triangles are found. All give the same result
    #[arg(long, default_value = Method::default().name())]
    #[arg(value_parser = PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(|name| name.parse::<Method>()))]
    method: Method,
    /// How flat patches are skipped. The approximate mode can miss collisions
    #[arg(long, default_value = Culling::default().name())]
    #[arg(value_parser = PossibleValuesParser::new(Culling::ALL.map(Culling::name)).try_map(|name| name.parse::<Culling>()))]
    culling: Culling,
    #[command(flatten)]
    processor: Processor,
}

/// A field that has shipped keeps its name and meaning for ever.
#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    pairs: Pairs,
    triangles: usize,
    tests: u64,
    culling_ratio: f64,
    ms: Times,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Pairs {
    Discrete {
        triangle_pairs: Vec<[u32; 2]>,
    },
    Continuous {
        vertex_face: Vec<[u32; 2]>,
        vertex_face_times: Vec<f32>,
        edge_edge: Vec<[u32; 4]>,
        edge_edge_times: Vec<f32>,
    },
}

#[derive(Serialize)]
struct Times {
    build: f64,
    detect: f64,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let read = |path: &Path| kerf_scene::read_mesh(&Disk, path).map_err(Error::new);
    let mut start = read(&arguments.start)?;
    let end = arguments.end.as_deref().map(read).transpose()?;
    if let (Some(end), Some(end_path)) = (&end, &arguments.end) {
        check_same_faces([&start, end], [&arguments.start, end_path])?;
    }
    if arguments.start.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("stl")) {
        start.triangles = joined_corners(&start, end.as_ref().unwrap_or(&start));
    }

    let Arguments { method, culling, .. } = *arguments;
    let settings =
        Settings { method, culling, simd: arguments.processor.simd()?, count_misses: false, ..Settings::default() };
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(arguments.processor.threads()).build().map_err(Error::new)?;
    let outcome = pool.install(|| detect(settings, &start, end.as_ref()));
    output::print(&if arguments.json {
        serde_json::to_string(&outcome).map_err(Error::new)?
    } else {
        outcome.for_people()
    })
}

fn check_same_faces([start, end]: [&TriangleMesh; 2], paths: [&Path; 2]) -> Result<(), Error> {
    let [a, b] = paths.map(Path::display);
    let counts =
        |start: usize, end: usize, one, many| format!("{a} has {}, but {b} has {end}", counted(start, one, many));
    let difference = if start.positions.len() != end.positions.len() {
        counts(start.positions.len(), end.positions.len(), "vertex", "vertices")
    } else if start.triangles.len() != end.triangles.len() {
        counts(start.triangles.len(), end.triangles.len(), "triangle", "triangles")
    } else if let Some(face) = start.triangles.iter().zip(&end.triangles).position(|(start, end)| start != end) {
        let hint = if start.triangles[face].iter().any(|vertex| !end.triangles[face].contains(vertex)) {
            " (polygons may be split otherwise once they have moved, so give triangles)"
        } else {
            ""
        };
        format!(
            "triangle {face} has vertices {:?} in {a}, but {:?} in {b}{hint}",
            start.triangles[face], end.triangles[face]
        )
    } else {
        return Ok(());
    };
    Err(Error::new(format!("the two files must have the same faces: {difference}")))
}

/// STL cannot share vertices, so there a corner is the first that is in the same place in both files.
fn joined_corners(start: &TriangleMesh, end: &TriangleMesh) -> Vec<[u32; 3]> {
    let mut firsts = HashMap::new();
    // Adding zero makes both zeros one number.
    let place =
        |vertex: u32| [start, end].map(|mesh| (mesh.positions[vertex as usize] + 0.0).to_array().map(f32::to_bits));
    start.triangles.iter().map(|corners| corners.map(|vertex| *firsts.entry(place(vertex)).or_insert(vertex))).collect()
}

fn detect(settings: Settings, start: &TriangleMesh, end: Option<&TriangleMesh>) -> Outcome {
    let (began, mut detector) = (Instant::now(), Detector::new(settings));
    let id = detector.add(Kind::Deforming, &start.positions, &start.triangles);
    if let Some(end) = end {
        detector.set_positions(id, &start.positions, &end.positions);
    }
    detector.update();
    let built = Instant::now();
    let pairs = match end {
        Some(_) => continuous_pairs(&detector.impacts()),
        None => {
            Pairs::Discrete { triangle_pairs: detector.intersections().iter().map(|pair| pair.triangles).collect() }
        }
    };
    let ms = Times { build: 1e3 * (built - began).as_secs_f64(), detect: 1e3 * built.elapsed().as_secs_f64() };
    let statistics = detector.statistics();
    Outcome {
        pairs,
        triangles: start.triangles.len(),
        tests: statistics.tests_made(),
        culling_ratio: statistics.culling_ratio(),
        ms,
    }
}

fn continuous_pairs(impacts: &[Impact]) -> Pairs {
    let (mut vertex_faces, mut edges) = (Vec::new(), Vec::new());
    for &Impact { pair, time, .. } in impacts {
        match pair.features {
            Features::VertexFace { face } => vertex_faces.push(([pair.vertices[0], face], time)),
            Features::EdgeEdge => edges.push((pair.vertices, time)),
        }
    }
    vertex_faces.sort_unstable_by_key(|&(pair, _)| pair);
    let ((vertex_face, vertex_face_times), (edge_edge, edge_edge_times)) =
        (vertex_faces.into_iter().unzip(), edges.into_iter().unzip());
    Pairs::Continuous { vertex_face, vertex_face_times, edge_edge, edge_edge_times }
}

impl Outcome {
    fn for_people(&self) -> String {
        let mut lines = match &self.pairs {
            Pairs::Discrete { triangle_pairs } => {
                listing("intersecting", triangle_pairs.iter().map(|[f, g]| format!("triangles {f} and {g}")))
            }
            Pairs::Continuous { vertex_face, vertex_face_times, edge_edge, edge_edge_times } => {
                let vertex_faces = earliest_first(vertex_face, vertex_face_times)
                    .map(|([v, f], time)| format!("vertex {v} and face {f} at time {time:.6}"));
                let edges = earliest_first(edge_edge, edge_edge_times)
                    .map(|([a, b, c, d], time)| format!("edges {a}-{b} and {c}-{d} at time {time:.6}"));
                [listing("vertex-face", vertex_faces), listing("edge-edge", edges)].concat()
            }
        };
        let (triangles, Times { build, detect }) = (counted(self.triangles, "triangle", "triangles"), &self.ms);
        lines.push(format!("{triangles}, built in {build:.1} ms and searched in {detect:.1} ms"));
        lines.join("\n")
    }
}

fn earliest_first<T: Copy>(pairs: &[T], times: &[f32]) -> std::vec::IntoIter<(T, f32)> {
    let mut timed: Vec<(T, f32)> = pairs.iter().copied().zip(times.iter().copied()).collect();
    timed.sort_by(|a, b| a.1.total_cmp(&b.1));
    timed.into_iter()
}

fn listing(kind: &str, pairs: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let count = pairs.len();
    let mut lines = vec![counted(count, &format!("{kind} pair"), &format!("{kind} pairs"))];
    lines.extend(pairs.take(LISTED).map(|pair| format!("  {pair}")));
    lines.extend((count > LISTED).then(|| format!("  and {} more, which --json lists", count - LISTED)));
    lines
}
