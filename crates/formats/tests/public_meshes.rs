//! Public meshes, against the triangle counts and volumes that trimesh gives for them.

use kerf_formats::read_mesh;
use kerf_geometry::TriangleMesh;

fn read(name: &str) -> TriangleMesh {
    let path = format!("{}/../../../shared/data/{name}", env!("CARGO_MANIFEST_DIR"));
    read_mesh(name, &std::fs::read(&path).expect(&path)).unwrap()
}

#[test]
#[ignore = "needs ../shared/data"]
fn counts_and_volumes_match() {
    for (name, triangles, closed, volume) in [
        ("spot.obj", 5_856, Some(true), Some(0.718258788)),
        ("armadillo.obj", 86_482, Some(true), Some(0.0686186938)),
        ("stanford-bunny.obj", 69_451, Some(false), None),
        ("bunny.ply", 5_002, Some(true), Some(0.123008032)),
        ("torus.STL", 8_700, Some(true), Some(4.91754732)),
        ("featuretype.STL", 3_476, None, Some(11.6277334)),
        ("pirate.obj", 5_010, Some(false), None),
    ] {
        let mesh = read(&format!("meshes/{name}"));
        assert_eq!(mesh.triangles.len(), triangles, "{name}");
        assert!(closed.is_none_or(|closed| closed == mesh.welded().is_closed()), "{name}");
        let measured = f64::from(mesh.mass_properties().volume);
        assert!(volume.is_none_or(|volume: f64| (measured / volume - 1.0).abs() < 1e-6), "{name}: {measured}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn frames_in_either_byte_order_keep_their_faces() {
    let ball = ["92", "93"].map(|frame| read(&format!("ccd/cloth-ball/frames/cloth_ball{frame}.ply")));
    let funnel = ["227", "228"].map(|frame| read(&format!("ccd/cloth-funnel/frames/{frame}.ply")));
    assert_eq!(ball[0].triangles.len(), 92_230);
    for [before, after] in [ball, funnel] {
        assert_eq!(before.triangles, after.triangles);
        let size = before.bounds().size().length();
        assert!(before.positions.iter().zip(&after.positions).all(|(a, b)| a.distance(*b) < 0.1 * size));
    }
}
