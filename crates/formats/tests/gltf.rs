//! One tetrahedron in glTF, stored, placed and painted in every way that we know of.

mod support;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{Mat4, Vec2, Vec3};
use kerf_formats::Model;
use kerf_geometry::{Random, Transparency, Wrap};
use serde_json::{Value, json};
use support::{PIXELS, assert_one_warning, png, png_of, read, try_read};

const POINTS: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
const INDICES: [u8; 12] = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
const PRIMITIVE: &str = "/meshes/0/primitives/0";
const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

#[derive(Clone)]
struct File {
    json: Value,
    binary: Vec<u8>,
}

impl File {
    /// Positions are accessor 0, and indices accessor 1.
    fn tetrahedron() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.vectors(&POINTS);
        file.accessor(&INDICES, UNSIGNED_BYTE, "SCALAR", 12);
        file
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
    }

    fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        self.accessor(&floats(vectors.iter().flat_map(Vec3::to_array)), FLOAT, "VEC3", vectors.len())
    }

    /// Sets the field at a JSON pointer, whose parent must exist.
    fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value.into();
        self
    }

    fn with_primitive(self, key: &str, value: impl Into<Value>) -> Self {
        self.with(&format!("{PRIMITIVE}/{key}"), value)
    }

    fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let chunk = |kind: &[u8], content: &[u8]| [&word(content.len()), kind, content].concat();
        let chunks = [chunk(b"JSON", &json), chunk(b"BIN\0", &self.binary), chunk(b"MORE", b"skip")].concat();
        [b"glTF", &word(2)[..], &word(12 + chunks.len()), &chunks].concat()
    }

    fn text(&self, uri: &str) -> String {
        format!("{:#}", self.clone().with("/buffers/0/uri", uri).json)
    }

    #[track_caller]
    fn read(&self) -> Model {
        read(&[("a.glb", &self.glb())])
    }

    #[track_caller]
    fn assert_refused(&self, expected: &str) {
        assert_refused(&[("a.glb", &self.glb())], expected);
    }
}

fn floats(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_le_bytes).collect()
}

#[track_caller]
fn assert_refused(files: &[(&str, &[u8])], expected: &str) {
    let message = try_read(files).0.unwrap_err();
    assert!(message.starts_with(files[0].0) && message.contains(expected), "expected `{expected}` in: {message}");
}

fn corners(model: &Model) -> Vec<Vec3> {
    (0..model.mesh.triangles.len()).flat_map(|triangle| model.mesh.corners(triangle)).collect()
}

#[track_caller]
fn assert_tetrahedron(model: &Model, place: impl Fn(Vec3) -> Vec3) {
    assert_eq!(corners(model), INDICES.map(|index| place(POINTS[index as usize])));
}

/// Negative if it is inside out.
fn signed_volume(model: &Model) -> f32 {
    let corners = corners(model);
    let from_first = |corner: Vec3| corner - corners[0];
    corners.as_chunks().0.iter().map(|&[a, b, c]| from_first(a).cross(from_first(b)).dot(from_first(c)) / 6.0).sum()
}

/// With a normal, texture coordinates and a colour at each vertex, and a textured material.
fn painted() -> File {
    let mut file = File::tetrahedron();
    let normals = file.vectors(&[Vec3::ONE.normalize(); 4]);
    let uvs = file.accessor(&floats(POINTS.iter().flat_map(|point| [point.x, point.y])), FLOAT, "VEC2", 4);
    let colors = file.accessor(&[255, 51, 0, 255].repeat(4), UNSIGNED_BYTE, "VEC4", 4);
    let (picture, material) =
        (file.view(&png()), json!({ "baseColorTexture": { "index": 0 }, "roughnessFactor": 0.5 }));
    file.with_primitive("attributes", json!({ "POSITION": 0, "NORMAL": normals, "TEXCOORD_0": uvs, "COLOR_0": colors }))
        .with(&format!("/accessors/{colors}/normalized"), true)
        .with_primitive("material", 1)
        .with("/materials", json!([{}, { "pbrMetallicRoughness": material }]))
        .with("/textures", json!([{ "source": 0, "sampler": 0 }]))
        .with("/samplers", json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]))
        .with("/images", json!([{ "bufferView": picture, "mimeType": "image/png" }]))
}

#[test]
fn the_buffer_may_be_anywhere() {
    let file = File::tetrahedron();
    let embedded = file.text(&format!("data:application/octet-stream;base64,{}", STANDARD.encode(&file.binary)));
    for (name, bytes) in [
        ("a.GLB", file.glb()),
        ("a.gltf", file.glb()),
        ("a.gltf", format!("\u{feff}{embedded}").replace('\n', "\r\n").into()),
        ("a.gltf", embedded.replace("\"count\": 4", "\"count\": 4.0, \"extras\": 7").into()),
        ("a.gltf", file.text("caf%C3%A9/50%2525%20off.bin").into()),
        ("a.gltf", file.text("café/50%25 off.bin").into()),
    ] {
        let model = read(&[(name, &bytes), ("café/50%25 off.bin", &file.binary)]);
        assert_tetrahedron(&model, |point| point);
        assert!(model.appearance.is_empty() && model.warnings.is_empty());
    }
    assert_refused(&[("a.gltf", file.text("b.bin").as_bytes())], "buffers[0]: cannot read `b.bin`: no such file");
    assert_refused(&[("a.gltf", file.text("b.bin").as_bytes()), ("b.bin", &[0; 59])], "should hold 60 bytes");
    assert_refused(&[("a.gltf", file.text("data:;base64,*").as_bytes())], "not valid base64");
    let (result, asked) = try_read(&[("a.gltf", file.text("https://example.invalid/b%20.bin").as_bytes())]);
    assert!(result.unwrap_err().contains("it is a URL") && asked.is_empty());
}

#[test]
fn accessors_of_every_kind_give_the_same_triangles() {
    let mut file = File::tetrahedron();
    let shorts =
        file.accessor(INDICES.map(|i| u16::from(i).to_le_bytes()).as_flattened(), UNSIGNED_SHORT, "SCALAR", 12);
    let ints = file.accessor(INDICES.map(|i| u32::from(i).to_le_bytes()).as_flattened(), UNSIGNED_INT, "SCALAR", 12);
    let listed = file.vectors(&INDICES.map(|index| POINTS[index as usize]));
    let spaced = file.accessor(&floats(POINTS.iter().flat_map(|p| [9.0, p.x, p.y, p.z, 9.0])), FLOAT, "VEC3", 4);
    let wrong = file.vectors(&[Vec3::ZERO, Vec3::ONE, Vec3::NAN, Vec3::ONE]);
    let sparse = json!({
        "count": 3, "indices": { "bufferView": file.view(&[1, 2, 3]), "componentType": UNSIGNED_BYTE },
        "values": { "bufferView": 0, "byteOffset": 12 },
    });
    let zeros = file.push("accessors", json!({ "componentType": FLOAT, "type": "VEC3", "count": 4, "sparse": sparse }));
    let file = (file.with(&format!("/bufferViews/{spaced}/byteStride"), 20))
        .with(&format!("/accessors/{spaced}/byteOffset"), 4)
        .with(&format!("/accessors/{wrong}/sparse"), sparse);
    for (positions, indices) in
        [(0, Some(shorts)), (0, Some(ints)), (listed, None), (spaced, Some(1)), (wrong, Some(1)), (zeros, Some(1))]
    {
        let file = file.clone().with_primitive("attributes/POSITION", positions).with_primitive("indices", indices);
        assert_tetrahedron(&file.read(), |point| point);
    }
    let file = file.with_primitive("attributes/POSITION", zeros);
    file.clone().with(&format!("/accessors/{zeros}/count"), 3).assert_refused("sparse: its indices must rise");
    file.with(&format!("/accessors/{zeros}/count"), 3_000_000)
        .with_primitive("indices", Value::Null)
        .assert_refused("but the file holds 3");
}

#[test]
fn quantised_positions_follow_the_specification() {
    for (component, one, normalized, expected) in [
        (BYTE, &[0x80][..], true, -1.0),
        (BYTE, &[0xfe], false, -2.0),
        (UNSIGNED_BYTE, &[51], true, 0.2),
        (SHORT, &[0x01, 0x80], true, -1.0),
        (UNSIGNED_SHORT, &[0xff, 0xff], true, 1.0),
        (UNSIGNED_SHORT, &[0, 1], false, 256.0),
    ] {
        let coordinates = POINTS.iter().flat_map(Vec3::to_array);
        let bytes: Vec<u8> = coordinates.flat_map(|value| one.iter().map(move |&byte| byte * value as u8)).collect();
        let mut file = File::tetrahedron().with("/extensionsRequired", json!(["KHR_mesh_quantization"]));
        let positions = file.accessor(&bytes, component, "VEC3", 4);
        let file = file.with_primitive("attributes/POSITION", positions).with("/accessors/2/normalized", normalized);
        assert_tetrahedron(&file.read(), |point| point * expected);
    }
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let mut file = File::tetrahedron();
    let primitives = [(5, &[0, 2, 1, 3, 0, 2][..]), (6, &[3, 0, 1, 2, 0]), (4, &[0, 2, 1]), (1, &[0, 1])];
    let [strip, fan, base, line] = primitives.map(|(mode, indices)| {
        let indices = file.accessor(indices, UNSIGNED_BYTE, "SCALAR", indices.len());
        json!({ "attributes": { "POSITION": 0 }, "mode": mode, "indices": indices })
    });
    for primitives in [json!([strip, line]), json!([fan, line, base, line])] {
        let model = file.clone().with("/meshes/0/primitives", primitives).read();
        assert!(model.mesh.triangles.len() == 4 && model.mesh.welded().is_closed());
        assert_eq!(signed_volume(&model), 1.0 / 6.0);
        assert_one_warning(&model, "points and lines");
    }
}

#[test]
fn nested_transforms_place_a_mesh_and_never_turn_it_inside_out() {
    let mut random = Random::new(1);
    for _ in 0..100 {
        let (mut nodes, mut world) = (Vec::new(), Mat4::IDENTITY);
        for depth in 0..3 {
            let scale = random.unit_vector().signum() * (Vec3::ONE + random.in_box(Vec3::splat(0.5)));
            let (rotation, translation) = (random.rotation(), random.in_box(Vec3::ONE));
            let matrix = Mat4::from_translation(translation) * Mat4::from_quat(rotation) * Mat4::from_scale(scale);
            let mut node = match random.below(2) {
                0 => json!({ "matrix": matrix.to_cols_array() }),
                _ => {
                    json!({ "scale": scale.to_array(), "rotation": rotation.to_array(), "translation": translation.to_array() })
                }
            };
            node["children"] = json!([depth + 1]);
            nodes.push(node);
            world *= matrix;
        }
        nodes.push(json!({ "mesh": 0 }));
        let model = painted().with("/nodes", nodes).read();
        for (position, point) in model.mesh.positions.iter().zip(POINTS) {
            assert!(position.abs_diff_eq(world.transform_point3(point), 1e-4));
        }
        assert!((6.0 * signed_volume(&model) / world.determinant().abs() - 1.0).abs() < 1e-4);
        // The file's normals are those of the last face.
        let [a, b, c] = model.mesh.corners(3);
        for (position, corner) in [a, b, c].into_iter().zip(model.appearance.corners[3]) {
            assert!(corner.normal.abs_diff_eq((b - a).cross(c - a).normalize(), 1e-4));
            assert!(corner.uv.abs_diff_eq(world.inverse().transform_point3(position).truncate(), 1e-4));
        }
    }
}

#[test]
fn the_scene_chooses_the_instances() {
    let nodes = json!([{ "mesh": 0 }, { "mesh": 0, "translation": [5, 0, 0], "children": [2] }, { "mesh": 0, "translation": [0, 5, 0] }]);
    let file =
        File::tetrahedron().with("/nodes", nodes).with("/scenes", json!([{ "nodes": [0] }, {}, { "nodes": [1] }]));
    let origins = |file: File| file.read().mesh.positions.iter().step_by(4).map(|p| [p.x, p.y]).collect::<Vec<_>>();
    assert_one_warning(&file.read(), "only scenes[0] is read");
    assert_eq!(origins(file.clone().with("/scene", 2)), [[5.0, 0.0], [5.0, 5.0]]);
    let file = file.with("/scenes", json!([]));
    assert_eq!(origins(file.clone()), [[0.0, 0.0], [5.0, 0.0], [5.0, 5.0]]);
    assert_eq!(origins(file.with("/nodes", json!([]))), [[0.0, 0.0]]);

    let mut chain: Vec<Value> =
        (1..=50_000).map(|child| json!({ "children": [child], "translation": [1, 0, 0] })).collect();
    chain.push(json!({ "mesh": 0 }));
    assert_tetrahedron(&File::tetrahedron().with("/nodes", chain).read(), |point| point + 50_000.0 * Vec3::X);
}

#[test]
fn morph_targets_and_skins_are_in_their_default_pose() {
    let morphed = File::tetrahedron()
        .with_primitive("targets", json!([{ "POSITION": 0 }]))
        .with("/meshes/0/weights", json!([0.5]));
    assert_tetrahedron(&morphed.read(), |point| 1.5 * point);
    assert_tetrahedron(&morphed.with("/nodes/0/weights", json!([2])).read(), |point| 3.0 * point);

    let mut file = File::tetrahedron();
    let joints = file.accessor(&[0, 1, 9, 9].repeat(4), UNSIGNED_BYTE, "VEC4", 4);
    let weights = file.accessor(&floats([0.25, 0.75, 0.0, 0.0].repeat(4)), FLOAT, "VEC4", 4);
    let inverses = [Mat4::IDENTITY, Mat4::from_translation(-4.0 * Vec3::Z)];
    let inverses = file.accessor(&floats(inverses.iter().flat_map(Mat4::to_cols_array)), FLOAT, "MAT4", 2);
    let nodes = json!([{ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, { "translation": [4, 0, 0] }, { "translation": [0, 4, 0] }]);
    let file = (file.with_primitive("attributes", json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights })))
        .with("/nodes", nodes)
        .with("/skins", json!([{ "joints": [1, 2], "inverseBindMatrices": inverses }]));
    assert_tetrahedron(&file.read(), |point| point + Vec3::new(1.0, 3.0, -3.0));
    file.with("/skins/0/joints", json!([1])).assert_refused("vertex 0 uses joint 1");
}

#[test]
fn a_material_becomes_a_finish() {
    let Model { appearance, warnings, .. } = painted().read();
    assert!(warnings.is_empty() && appearance.finish_of_triangle == [Some(0); 4]);
    assert!(appearance.corners.as_flattened().iter().all(|corner| corner.color == Vec3::new(1.0, 0.2, 0.0)));
    let finish = &appearance.finishes[0];
    assert_eq!((finish.color, finish.roughness, finish.metallic), (Vec3::ONE, 0.5, 1.0));
    assert_eq!((finish.wrap, finish.pixelated), ([Wrap::Clamp, Wrap::Mirror], true));
    assert_eq!(finish.texture.as_ref().unwrap().pixels, PIXELS);

    let file = painted().with("/materials/1/pbrMetallicRoughness/baseColorFactor", json!([0.1, 0.2, 0.3, 0.4]));
    for (mode, expected) in [
        ("OPAQUE", (1.0, Transparency::Opaque)),
        ("MASK", (0.4, Transparency::CutOut(0.5))),
        ("BLEND", (0.4, Transparency::Blend)),
    ] {
        let finish = &file.clone().with("/materials/1/alphaMode", mode).read().appearance.finishes[0];
        assert_eq!((finish.color, (finish.opacity, finish.transparency)), (Vec3::new(0.1, 0.2, 0.3), expected));
    }
    let older =
        json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseFactor": [0, 1, 0, 1], "glossinessFactor": 0.75 } });
    let finish = &file.with("/materials/1/extensions", older).read().appearance.finishes[0];
    assert_eq!((finish.color, finish.roughness, finish.metallic), (Vec3::Y, 0.25, 0.0));

    let map = png_of((2, 1), png::ColorType::Rgb, png::BitDepth::Eight, &[0, 255, 0, 0, 0, 102]);
    let file = (painted().with("/materials/1/pbrMetallicRoughness/metallicRoughnessTexture", json!({ "index": 0 })))
        .with("/images", json!([{ "uri": format!("data:image/png;base64,{}", STANDARD.encode(map)) }]));
    let finish = &file.read().appearance.finishes[0];
    assert_eq!((finish.roughness, finish.metallic), (0.25, 0.2));
}

/// The example in `KHR_texture_transform`, which shows the lower left quarter of the picture, turned.
#[test]
fn a_texture_transform_moves_the_coordinates_of_its_set() {
    let transform =
        json!({ "offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 0.5], "texCoord": 1 });
    let model = (painted().with_primitive("attributes", json!({ "POSITION": 0, "TEXCOORD_1": 3 })))
        .with(
            "/materials/1/pbrMetallicRoughness/baseColorTexture/extensions",
            json!({ "KHR_texture_transform": transform }),
        )
        .read();
    for (corner, expected) in model.appearance.corners[0].iter().zip([[0.0, 1.0], [0.5, 1.0], [0.0, 0.5]]) {
        assert!(corner.uv.abs_diff_eq(Vec2::from(expected), 1e-6));
    }
}

#[test]
fn a_texture_that_cannot_be_had_is_a_warning() {
    for (pointer, value, expected) in [
        ("/images", json!([{ "uri": "gone.png" }]), "a.glb: the texture images[0], from `gone.png`, is left out"),
        ("/images/0/bufferView", json!(0), "neither PNG nor JPEG"),
        ("/textures", json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]), "no PNG or JPEG image"),
    ] {
        let model = painted().with(pointer, value).read();
        assert_one_warning(&model, expected);
        assert!(model.appearance.finishes[0].texture.is_none());
    }
}

#[test]
fn faults_are_named_with_their_place() {
    for (pointer, value, expected) in [
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "needs Draco compression"),
        ("/extensionsRequired", json!(["KHR_texture_transform", "EXT_meshopt_compression"]), "needs meshopt"),
        ("/extensionsRequired", json!(["NEW_thing"]), "needs an extension (`NEW_thing`)"),
        ("/asset/version", json!("1.0"), "this is glTF 1.0"),
        ("/nodes/0/children", json!([0]), "nodes[0]: its parents form a cycle"),
        ("/nodes", json!([{ "children": [1] }, { "children": [2] }, { "children": [1] }]), "nodes[1]: it is listed"),
        ("/nodes/0/mesh", json!(7), "meshes[7]: it is used, but the file has 1"),
        ("/nodes/0/scale", json!([1e39, 1, 1]), "has a coordinate that is NaN, infinite"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
        ("/accessors/0/count", json!(3), "meshes[0].primitives[0]: a triangle uses vertex 3, but there are 3"),
        ("/accessors/0/count", json!(-1), "accessors[0].count: invalid"),
        ("/accessors/0/count", json!(2_000_000_000), "accessors[0]: it claims 2000000000 elements"),
        ("/accessors/0/count", json!(u64::MAX), "accessors[0]: it claims"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "accessors[0]: it claims"),
        ("/accessors/0/type", json!("VEC2"), "does not suit positions"),
        ("/accessors/0/bufferView", Value::Null, "does not hold its positions"),
        ("/accessors/1/count", json!(11), "do not make whole triangles"),
        ("/accessors/2/count", json!(3), "it has 4 positions, but 3 normals"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "bufferViews[0]: it ends at byte"),
        ("/bufferViews/0/byteStride", json!(4), "overlap at a stride of 4"),
        ("/buffers/0/byteLength", json!(1u64 << 40), "buffers[0]: it is cut short"),
    ] {
        painted().with(pointer, value).assert_refused(expected);
    }
    assert_refused(&[("a.gltf", b"{\n\"asset\": oops")], "a.gltf:2: the JSON is damaged");
    assert_refused(&[("a.gltf", "{\"a\":".repeat(100_000).as_bytes())], "the JSON is damaged");
    assert_refused(&[("a.glb", b"<html>")], "not a glTF file");
}

#[test]
fn a_small_file_cannot_stand_for_billions_of_triangles() {
    let mut doubling: Vec<Value> = (1..60).map(|child| json!({ "children": [child, child] })).collect();
    doubling.push(json!({ "mesh": 0 }));
    File::tetrahedron().with("/nodes", doubling).assert_refused("must form trees");

    let mut file = File::tetrahedron().with("/scenes", json!([]));
    let indices = file.accessor(&INDICES.repeat(1000), UNSIGNED_BYTE, "SCALAR", 12_000);
    let primitives = vec![json!({ "attributes": { "POSITION": 0 }, "indices": indices }); 1000];
    let file = file.with("/meshes/0/primitives", primitives);
    file.clone().with("/nodes", vec![json!({ "mesh": 0 }); 1000]).assert_refused("4000000000 triangles are more than");
    file.with("/meshes/0/weights", vec![1; 1000]).assert_refused("morph targets are more than the limit");
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let file = painted();
    for bytes in [file.glb(), file.text("b.bin").into_bytes()] {
        for length in 0..bytes.len() {
            assert!(try_read(&[("a.gltf", &bytes[..length]), ("b.bin", &file.binary)]).0.is_err(), "{length}");
        }
    }
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().zip(0..).for_each(|(item, key)| pointers(item, format!("{at}/{key}"), found))
        }
        Value::Object(fields) => fields.iter().for_each(|(key, field)| pointers(field, format!("{at}/{key}"), found)),
        _ => {}
    }
    found.push(at);
}

/// `try_read` checks that whatever is accepted is sound.
#[test]
fn damaged_files_give_an_error_or_a_sound_model() {
    let (file, mut places, mut random) = (painted(), Vec::new(), Random::new(2));
    pointers(&file.json, String::new(), &mut places);
    let values = json!([null, 0, 1, 2, 3, 5, -1, 0.5, 5120, 5125, u32::MAX, u64::MAX, "MAT4", [], {}]);
    let mut accepted = 0;
    for place in &places {
        for value in values.as_array().unwrap() {
            let mut file = file.clone();
            *file.json.pointer_mut(place).unwrap() = value.clone();
            accepted += usize::from(try_read(&[("a.glb", &file.glb())]).0.is_ok());
        }
    }
    assert!(accepted > 0);
    let whole = file.glb();
    for _ in 0..5000 {
        let mut bytes = whole.clone();
        let reach = if random.below(4) == 0 { 20 } else { whole.len() };
        bytes[random.below(reach)] = random.below(256) as u8;
        assert!(try_read(&[("a.glb", &bytes)]).0.err().is_none_or(|message| message.starts_with("a.glb")));
    }
}
