//! Writes binary glTF: meshes with their materials, in nodes that may be animated.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use glam::{Quat, Vec3};
use kerf_geometry::shading::Triangles;
use kerf_geometry::{Finish, Pose, Texture, Transparency, Wrap};
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// A GLB file in the making. Meshes and nodes are numbered in the order of adding.
#[derive(Default)]
pub struct Glb {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    materials: Numbered,
    textures: Numbered,
    samplers: Numbered,
    images: Vec<Value>,
    /// By address, which the `Arc` keeps from being used again.
    image_numbers: HashMap<usize, (Arc<Texture>, usize)>,
    nodes: Vec<Value>,
    roots: Vec<usize>,
    channels: Vec<Value>,
    curves: Vec<Value>,
    time_accessors: HashMap<Vec<u32>, usize>,
}

/// Triangles, and their material's name and look.
pub struct Coated<'a> {
    /// At least one.
    pub triangles: &'a Triangles,
    /// `None` leaves the material to whoever reads the file.
    pub material: Option<(&'a str, Finish)>,
}

/// The value of one of a node's properties at each of some times.
pub enum Track<'a> {
    /// Straight between keys.
    Positions(&'a [Vec3]),
    /// Along the shorter arc between keys.
    Rotations(&'a [Quat]),
    /// Each holds until the next. glTF cannot hide a node, so it is scaled to nothing.
    Shown(&'a [bool]),
}

/// A list in which equal entries are one.
#[derive(Default)]
struct Numbered(Vec<Value>, HashMap<String, usize>);

impl Numbered {
    fn number(&mut self, entry: Value) -> usize {
        *self.1.entry(entry.to_string()).or_insert_with(|| {
            self.0.push(entry);
            self.0.len() - 1
        })
    }
}

impl Glb {
    /// The bytes of meshes, pictures and keys so far.
    pub fn size(&self) -> usize {
        self.binary.len()
    }

    /// Adds a mesh of at least one part, and gives its number.
    pub fn add_mesh(&mut self, name: &str, parts: &[Coated], is_two_sided: bool) -> usize {
        let primitives: Vec<Value> = parts.iter().map(|part| self.primitive(part, is_two_sided)).collect();
        self.meshes.push(json!({ "name": name, "primitives": primitives }));
        self.meshes.len() - 1
    }

    /// Adds a node, and gives its number.
    pub fn add_node(&mut self, name: &str, parent: Option<usize>, pose: Pose, mesh: Option<usize>) -> usize {
        let (number, mut node) = (self.nodes.len(), json!({ "name": name }));
        if pose != Pose::IDENTITY {
            node["translation"] = json!(pose.position.to_array());
            node["rotation"] = json!(pose.rotation.normalize().to_array());
        }
        mesh.into_iter().for_each(|mesh| node["mesh"] = mesh.into());
        self.nodes.push(node);
        match parent.map(|parent| &mut self.nodes[parent]["children"]) {
            Some(Value::Array(children)) => children.push(number.into()),
            Some(children) => *children = json!([number]),
            None => self.roots.push(number),
        }
        number
    }

    /// Adds a track to the file's one animation. `times` are in seconds, and increase.
    pub fn animate(&mut self, node: usize, times: &[f32], track: Track) {
        let bits: Vec<u32> = times.iter().map(|time| time.to_bits()).collect();
        let input = self.time_accessors.get(&bits).copied().unwrap_or_else(|| {
            let input = self.floats(times.iter().map(|&time| [time]), None);
            self.accessors[input]["min"] = json!([times[0]]);
            self.accessors[input]["max"] = json!([times[times.len() - 1]]);
            self.time_accessors.insert(bits, input);
            input
        });
        let (path, interpolation, output) = match track {
            Track::Positions(keys) => ("translation", "LINEAR", self.floats(keys.iter().map(Vec3::to_array), None)),
            Track::Rotations(keys) => {
                // Some programs blend the four numbers as they are, and would go the long way round.
                let near_side = |last: &mut Quat, &key: &Quat| {
                    *last = if key.dot(*last) < 0.0 { -key } else { key };
                    Some(last.normalize().to_array())
                };
                ("rotation", "LINEAR", self.floats(keys.iter().scan(keys[0], near_side), None))
            }
            Track::Shown(keys) => {
                self.nodes[node]["scale"] = json!([f32::from(keys[0]); 3].as_slice());
                ("scale", "STEP", self.floats(keys.iter().map(|&is_shown| [f32::from(is_shown); 3]), None))
            }
        };
        self.channels.push(json!({ "sampler": self.curves.len(), "target": { "node": node, "path": path } }));
        self.curves.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }

    /// `title` names the scene and its animation. The format holds at most 4 GiB.
    pub fn write(self, title: &str, mut out: impl Write) -> io::Result<()> {
        let mut scene = json!({ "name": title });
        if !self.roots.is_empty() {
            scene["nodes"] = self.roots.into();
        }
        let mut root = json!({ "asset": { "version": "2.0", "generator": "Kerf" }, "scene": 0, "scenes": [scene] });
        let buffer = (!self.binary.is_empty()).then(|| json!({ "byteLength": self.binary.len() }));
        let is_animated = !self.channels.is_empty();
        let animation =
            is_animated.then(|| json!({ "name": title, "channels": self.channels, "samplers": self.curves }));
        let lists = [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", self.materials.0),
            ("textures", self.textures.0),
            ("samplers", self.samplers.0),
            ("images", self.images),
            ("accessors", self.accessors),
            ("bufferViews", self.views),
            ("buffers", buffer.into_iter().collect()),
            ("animations", animation.into_iter().collect()),
        ];
        // The format forbids an empty list.
        lists.into_iter().filter(|(_, list)| !list.is_empty()).for_each(|(key, list)| root[key] = list.into());

        let mut text = serde_json::to_vec(&root)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", &text), (b"BIN\0", &self.binary)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let length = u32::try_from(12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>());
        let length = length.map_err(|_| io::Error::other("it is larger than the 4 GiB that a GLB file can hold"))?;
        out.write_all(&[*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].concat())?;
        for (kind, bytes) in chunks {
            out.write_all(&[(bytes.len() as u32).to_le_bytes(), *kind].concat())?;
            out.write_all(bytes)?;
        }
        Ok(())
    }

    fn primitive(&mut self, Coated { triangles, material }: &Coated, is_two_sided: bool) -> Value {
        let (corners, vertices) = (|| triangles.corners.iter(), Some(VERTEX_BUFFER));
        let positions = self.floats(triangles.positions.iter().map(Vec3::to_array), vertices);
        let bounds = kerf_geometry::Aabb::from_points(triangles.positions.iter().copied());
        self.accessors[positions]["min"] = json!(bounds.min.to_array());
        self.accessors[positions]["max"] = json!(bounds.max.to_array());
        let normals = self.floats(corners().map(|corner| corner.normal.to_array()), vertices);
        let view = self.view(triangles.indices.iter().flat_map(|index| index.to_le_bytes()), Some(INDEX_BUFFER));
        let indices = self.accessor(view, UNSIGNED_INT, 1, triangles.indices.len());

        let mut primitive = json!({ "attributes": { "POSITION": positions, "NORMAL": normals }, "indices": indices });
        if triangles.is_colored() {
            let colors = self.floats(corners().map(|corner| corner.color.to_array()), vertices);
            primitive["attributes"]["COLOR_0"] = colors.into();
        }
        if let Some((name, finish)) = material {
            if finish.texture.is_some() {
                let uvs = self.floats(corners().map(|corner| corner.uv.to_array()), vertices);
                primitive["attributes"]["TEXCOORD_0"] = uvs.into();
            }
            primitive["material"] = self.material(name, finish, is_two_sided).into();
        }
        primitive
    }

    fn material(&mut self, name: &str, finish: &Finish, is_two_sided: bool) -> usize {
        let mut look = json!({
            "baseColorFactor": finish.color.extend(finish.opacity).to_array(),
            "roughnessFactor": finish.roughness,
            "metallicFactor": finish.metallic,
        });
        if let Some(texture) = &finish.texture {
            let [across, down] = finish.wrap.map(|wrap| match wrap {
                Wrap::Repeat => 10497,
                Wrap::Mirror => 33648,
                Wrap::Clamp => 33071,
            });
            let filter = if finish.pixelated { 9728 } else { 9729 };
            let sampler = self.samplers.number(json!({ "wrapS": across, "wrapT": down, "magFilter": filter }));
            let source = self.image(texture);
            look["baseColorTexture"] =
                json!({ "index": self.textures.number(json!({ "sampler": sampler, "source": source })) });
        }
        let mut material = json!({ "name": name, "pbrMetallicRoughness": look, "doubleSided": is_two_sided });
        match finish.transparency {
            Transparency::Opaque => {}
            Transparency::Blend => material["alphaMode"] = "BLEND".into(),
            Transparency::CutOut(least) => {
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), least.into())
            }
        }
        self.materials.number(material)
    }

    fn image(&mut self, texture: &Arc<Texture>) -> usize {
        if let Some(&(_, number)) = self.image_numbers.get(&Arc::as_ptr(texture).addr()) {
            return number;
        }
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, texture.width, texture.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(texture.pixels.as_flattened()));
        written.expect("a texture has the pixels of its size");
        let view = self.view(bytes, None);
        self.image_numbers.insert(Arc::as_ptr(texture).addr(), (texture.clone(), self.images.len()));
        self.images.push(json!({ "bufferView": view, "mimeType": "image/png" }));
        self.images.len() - 1
    }

    fn floats<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        let view = self.view(values.flatten().flat_map(f32::to_le_bytes), target);
        self.accessor(view, FLOAT, N, (self.binary.len() - start) / size_of::<[f32; N]>())
    }

    fn accessor(&mut self, view: usize, component: u32, width: usize, count: usize) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }));
        self.accessors.len() - 1
    }

    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }
}
