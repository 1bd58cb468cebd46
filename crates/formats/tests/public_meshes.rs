//! Public meshes, against the triangle counts and volumes that trimesh gives for them.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use kerf_formats::{Model, read_model};
use kerf_geometry::TriangleMesh;

fn model(name: &str) -> Model {
    let path = PathBuf::from(format!("{}/../../../shared/data/{name}", env!("CARGO_MANIFEST_DIR")));
    let mut sibling = |other: &str| std::fs::read(path.with_file_name(other)).map_err(|error| error.to_string());
    read_model(name, &std::fs::read(&path).expect(name), &mut sibling).unwrap()
}

fn read(name: &str) -> TriangleMesh {
    model(name).mesh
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
        ("mengerSponge3.glb", 21_598, Some(true), Some(0.406442101)),
        ("Duck.glb", 4_212, Some(true), Some(1.19579918)),
        ("CesiumMilkTruck.glb", 3_624, Some(false), None),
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

#[test]
#[ignore = "needs ../shared/data"]
fn characters_stand_upright() {
    for (name, triangles) in [("CesiumMan.gltf", 4_672), ("quaternius/AnimationLibrary_Godot_Standard.gltf", 13_743)] {
        let mesh = read(&format!("characters/{name}"));
        let (bounds, count) = (mesh.bounds(), mesh.triangles.len());
        assert!(count == triangles && bounds.min.y.abs() < 0.05 && (1.4..2.0).contains(&bounds.max.y), "{bounds:?}");
    }
    assert_eq!(read("characters/Fox.glb").triangles.len(), 576);
}

#[test]
#[ignore = "needs ../shared/data"]
fn appearances_are_read() {
    let Model { mesh, appearance, warnings } = model("meshes/Duck.glb");
    let texture = appearance.finishes[0].texture.as_ref().unwrap();
    let (mut yellow, mut outward) = (0.0, 0);
    let sides = |triangle| {
        let [a, b, c] = mesh.corners(triangle);
        (b - a).cross(c - a)
    };
    for (triangle, corners) in appearance.corners.iter().enumerate() {
        let uv = corners.iter().map(|corner| corner.uv / 3.0).sum::<glam::Vec2>().fract_gl();
        let (x, y) = ((uv.x * texture.width as f32) as usize, (uv.y * texture.height as f32) as usize);
        let [red, green, blue, _] = texture.pixels[y * texture.width as usize + x];
        yellow += if red > 200 && green > 180 && blue < 80 { sides(triangle).length() } else { 0.0 };
        outward += usize::from(corners.iter().all(|corner| corner.normal.dot(sides(triangle)) > 0.0));
    }
    let whole: f32 = (0..mesh.triangles.len()).map(|triangle| sides(triangle).length()).sum();
    assert!(
        warnings.is_empty() && (0.85..0.99).contains(&(yellow / whole)) && outward > 4_200,
        "{yellow} {whole} {outward}"
    );

    let truck = model("meshes/CesiumMilkTruck.glb").appearance;
    let textures: Vec<_> = truck.finishes.iter().flat_map(|finish| &finish.texture).collect();
    assert!(truck.finishes.len() == 4 && textures.len() == 2 && Arc::ptr_eq(textures[0], textures[1]));

    let sponge = model("meshes/mengerSponge3.glb").appearance;
    assert!(sponge.corners.as_flattened().iter().any(|corner| corner.color != Vec3::ONE));

    // Spot's seams give it more texture coordinates than vertices.
    let spot = model("meshes/spot.obj");
    let mut uvs: Vec<_> =
        spot.appearance.corners.as_flattened().iter().map(|corner| corner.uv.to_array().map(f32::to_bits)).collect();
    uvs.sort_unstable();
    uvs.dedup();
    assert!(spot.warnings.is_empty() && uvs.len() > spot.mesh.positions.len());

    let pirate = model("meshes/pirate.obj").warnings;
    assert!(
        pirate.len() == 1 && pirate[0].starts_with("meshes/pirate.obj:6: the materials in `pirate.mtl`"),
        "{pirate:?}"
    );
}
