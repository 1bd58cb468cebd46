//! Published queries and scenes whose answers were found symbolically.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use glam::DVec3;
use kerf_fastcd::elementary::{edge_edge_impact, vertex_face_impact};
use kerf_fastcd::{Culling, Detector, Features, Kind, Method, Settings};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/ccd").join(name)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

#[test]
#[ignore = "reads ../shared/data"]
fn no_public_query_is_missed() {
    let (mut queries, mut colliding, mut false_alarms) = (0, 0, 0);
    for kind in entries(&data("queries")).flat_map(|set| entries(&set)) {
        let test = if kind.ends_with("edge-edge") { edge_edge_impact } else { vertex_face_impact };
        for file in entries(&kind) {
            let text = fs::read_to_string(&file).unwrap();
            let rows: Vec<Vec<f64>> =
                text.lines().map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
            for (index, rows) in rows.chunks(8).enumerate() {
                let point = |row: usize| DVec3::from([0, 2, 4].map(|cell| rows[row][cell] / rows[row][cell + 1]));
                let (found, truth) =
                    (test([0, 1, 2, 3].map(point), [4, 5, 6, 7].map(point)).is_some(), rows[0][6] == 1.0);
                assert!(found || !truth, "missed query {index} of {}", file.display());
                queries += 1;
                colliding += usize::from(truth);
                false_alarms += usize::from(found && !truth);
            }
        }
    }
    println!("{false_alarms} false alarms in {} queries that do not collide", queries - colliding);
    assert_eq!((queries, colliding), (7279, 435));
    assert!(10 * false_alarms <= queries - colliding);
}

/// Checks every method on a scene, and returns how many pairs they find beyond the true ones.
fn extra_pairs(scene: &str, frames: [&str; 2], step: u32, true_pairs: usize) -> usize {
    let read = |name: String| fs::read(data(scene).join(name)).unwrap();
    let [start, end] = frames.map(|name| kerf_formats::read_mesh(name, &read(format!("frames/{name}"))).unwrap());
    let mut truth = BTreeSet::new();
    for kind in ["vf", "ee"] {
        let pairs: Vec<[usize; 2]> = serde_json::from_slice(&read(format!("boxes/{step}{kind}.json"))).unwrap();
        let verdicts: Vec<bool> =
            serde_json::from_slice(&read(format!("mma_bool/{step}{kind}_mma_bool.json"))).unwrap();
        truth.extend(
            pairs.iter().zip(verdicts).filter(|(_, collides)| *collides).map(|(&[a, b], _)| [a.min(b), a.max(b)]),
        );
    }
    assert_eq!(truth.len(), true_pairs);

    // The files number the vertices, then the edges by their higher and lower vertex, then the faces.
    let sides = start.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges = Vec::from_iter(BTreeSet::from_iter(sides.map(|[a, b]| [a.max(b), a.min(b)])));
    let edge = |lower: u32, higher: u32| start.positions.len() + edges.binary_search(&[higher, lower]).unwrap();
    let impacts = |settings: Settings| {
        let mut detector = Detector::new(settings);
        let id = detector.add(Kind::Deforming, &start.positions, &start.triangles);
        detector.set_positions(id, &start.positions, &end.positions);
        detector.impacts()
    };
    let found = impacts(Settings::default());
    for method in Method::ALL {
        assert!(
            impacts(Settings { method, culling: Culling::Off, ..Settings::default() }) == found,
            "{method:?} differs"
        );
    }
    let numbered = found.iter().map(|impact| match (impact.pair.features, impact.pair.vertices) {
        (Features::VertexFace { face }, [vertex, ..]) => {
            [vertex as usize, start.positions.len() + edges.len() + face as usize]
        }
        (Features::EdgeEdge, [a, b, c, d]) => [edge(a, b).min(edge(c, d)), edge(a, b).max(edge(c, d))],
    });
    assert_eq!(truth.difference(&numbered.collect()).count(), 0, "pairs were missed");
    println!("{scene}: {} pairs beyond the {true_pairs} true ones", found.len() - true_pairs);
    found.len() - true_pairs
}

#[test]
#[ignore = "reads ../shared/data"]
fn no_pair_of_cloth_ball_is_missed() {
    let true_pairs = 19_032 + 94_822;
    assert!(20 * extra_pairs("cloth-ball", ["cloth_ball92.ply", "cloth_ball93.ply"], 92, true_pairs) <= true_pairs);
}

#[test]
#[ignore = "reads ../shared/data"]
fn no_pair_of_cloth_funnel_is_missed() {
    let true_pairs = 27 + 107;
    assert!(20 * extra_pairs("cloth-funnel", ["227.ply", "228.ply"], 227, true_pairs) <= true_pairs);
}
