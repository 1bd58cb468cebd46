//! What the repository ships: the built-in scenes, the manual's pages and the schema.

#[expect(dead_code, reason = "its `main` is the example's")]
#[path = "../../formats/examples/bag.rs"]
mod bag;
#[expect(dead_code, reason = "its `main` is the example's")]
#[path = "../../formats/examples/beaker.rs"]
mod beaker;
#[expect(dead_code, reason = "its `main` is the example's")]
#[path = "../../formats/examples/boat.rs"]
mod boat;
#[expect(dead_code, reason = "its `main` is the example's")]
#[path = "../../formats/examples/bowl.rs"]
mod bowl;
mod common;
#[expect(dead_code, reason = "its `main` is the example's")]
#[path = "../../formats/examples/mug.rs"]
mod mug;
#[expect(dead_code, reason = "its `main` is the example's")]
#[path = "../../formats/examples/statue.rs"]
mod statue;

use std::path::{Path, PathBuf};

use common::{TETRAHEDRON, load_files};
use glam::Vec3;
use kerf_geometry::{Convex, repair};
use kerf_scene::{Body, Disk, Material, Scene, load, reference, schema};
use serde_json::Value;

/// How deep two bodies may start in each other, in metres, since positions are rounded to millimetres.
const OVERLAP: f32 = 1e-3;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn built_in_scenes() -> Vec<Scene> {
    let paths = std::fs::read_dir(in_repository("scenes")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).map(|path| load(&Disk, &path, &[]).unwrap()).collect()
}

/// How far `point`, in the world, is inside `body`'s parts.
fn depth(body: &Body, point: Vec3) -> f32 {
    let in_body = body.pose.inverse_transform_point(point);
    let depths = body.solid.parts.iter().map(|part| {
        let point = part.pose.inverse_transform_point(in_body);
        match &part.convex {
            Convex::Sphere { radius } => radius - point.length(),
            Convex::Capsule { radius, height } => {
                radius - point.with_y((point.y.abs() + radius - height / 2.0).max(0.0)).length()
            }
            Convex::Cylinder { radius, height } => {
                (radius - point.with_y(0.0).length()).min(height / 2.0 - point.y.abs())
            }
            Convex::Hull(hull) => hull.planes().iter().map(|plane| -plane.distance(point)).fold(f32::MAX, f32::min),
        }
    });
    depths.fold(f32::MIN, f32::max)
}

/// The deepest that points along the edges of `a`'s surface reach into `b`.
fn reach(a: &Body, b: &Body) -> f32 {
    let triangles = (0..a.solid.surface.triangles.len()).map(|index| a.solid.surface.corners(index));
    let edges = triangles.flat_map(|[p, q, r]| [(p, q), (q, r), (r, p)]);
    let points = edges.flat_map(|(from, to)| [0.0, 0.2, 0.5].map(|along| from.lerp(to, along)));
    points.map(|point| depth(b, a.pose.transform_point(point))).fold(f32::MIN, f32::max)
}

#[test]
fn built_in_scenes_are_complete_and_start_apart() {
    let scenes = built_in_scenes();
    assert!(scenes.len() >= 8);
    for scene in scenes {
        assert!(scene.camera.is_some() && scene.description.lines().count() == 1, "{}", scene.name);
        assert_eq!(scene.warnings, [""; 0]);
        let bounds = |body: &Body| body.solid.surface.bounds().transformed(&body.pose).expanded(-OVERLAP / 2.0);
        let mut boxes: Vec<_> = scene.bodies.iter().map(bounds).enumerate().collect();
        boxes.sort_by(|(_, a), (_, b)| a.min.y.total_cmp(&b.min.y));
        for (rank, &(i, first)) in boxes.iter().enumerate() {
            let level = boxes[rank + 1..].iter().take_while(|(_, second)| second.min.y <= first.max.y);
            for &(j, _) in level.filter(|(_, second)| first.overlaps(second)) {
                let joined = scene.joints.iter().any(|joint| [(i, Some(j)), (j, Some(i))].contains(&joint.bodies));
                let (a, b) = (&scene.bodies[i], &scene.bodies[j]);
                assert!(joined || reach(a, b).max(reach(b, a)) < OVERLAP, "{}: {} and {}", scene.name, a.name, b.name);
            }
        }
    }
}

#[test]
fn each_mesh_is_what_its_generator_gives_and_no_solid_needs_repair() {
    let generated = [
        ("bag.obj", bag::bag()),
        ("bowl.obj", bowl::bowl()),
        ("mug.obj", mug::mug()),
        ("ring.obj", mug::ring()),
        ("beaker.obj", beaker::beaker()),
        ("boat.obj", boat::boat()),
        ("statue.obj", statue::statue()),
    ];
    let folder = in_repository("scenes/meshes");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), generated.len(), "a mesh has no generator");
    for (name, mesh) in generated {
        let shipped = kerf_formats::read_mesh(name, &std::fs::read(folder.join(name)).unwrap()).unwrap();
        assert!(shipped == mesh, "{name} is out of date; see the top of its generator in crates/formats/examples");
        assert!(["beaker.obj", "boat.obj"].contains(&name) || repair(&mesh).unwrap().mesh == mesh, "{name}");
    }
}

#[test]
fn the_reference_page_is_current() {
    let page = std::fs::read_to_string(in_repository("docs/scene-reference.md")).unwrap().replace("\r\n", "\n");
    assert!(page == reference(), "run `cargo run -p kerf-scene --example reference > docs/scene-reference.md`");
}

#[test]
fn the_guides_examples_load() {
    let pages = [
        "docs/scene-files.md",
        "docs/meshes.md",
        "docs/fracture.md",
        "docs/shells.md",
        "docs/cloth.md",
        "docs/crowds.md",
    ];
    let guide = pages.map(|page| std::fs::read_to_string(in_repository(page)).unwrap()).concat();
    let examples: Vec<&str> = guide.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() >= 5);
    for example in examples {
        let scene =
            load_files(&[("a.toml", example), ("room.toml", "format = 1"), ("meshes/statue.obj", TETRAHEDRON)], &[])
                .unwrap();
        assert_eq!(scene.warnings, [""; 0]);
    }
}

/// Calls `visit` with every schema of an object with fixed keys.
fn each_object(schema: &Value, visit: &mut impl FnMut(&Value)) {
    if let Some(properties) = schema["properties"].as_object() {
        visit(schema);
        properties.values().for_each(|property| each_object(property, visit));
    }
    for keyword in ["items", "additionalProperties"] {
        schema.get(keyword).into_iter().for_each(|inner| each_object(inner, visit));
    }
}

#[test]
fn the_schema_describes_every_key_and_allows_no_others() {
    let mut keys = 0;
    each_object(&schema(), &mut |object| {
        assert_eq!(object["additionalProperties"], false);
        for (name, property) in object["properties"].as_object().unwrap() {
            assert!(property["description"].as_str().is_some_and(|text| text.ends_with('.')), "{name}");
            keys += 1;
        }
    });
    assert!(keys > 70);
}

#[test]
fn the_schema_states_the_default_material() {
    let (schema, material) = (schema(), Material::default());
    let Material { density, friction, restitution, hardness, roughness, metallic, opacity, .. } = material;
    let keys = ["density", "friction", "restitution", "hardness", "roughness", "metallic", "opacity"];
    let stated =
        keys.map(|key| &schema["properties"]["material"]["additionalProperties"]["properties"][key]["default"]);
    let stated = stated.map(|default| default.as_f64().unwrap() as f32);
    assert_eq!(stated, [density, friction, restitution, hardness, roughness, metallic, opacity]);
}
