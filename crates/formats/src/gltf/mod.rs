//! glTF 2.0, as text or GLB. The meshes of the file's scene make one mesh, posed as a viewer shows them when no
//! animation plays: with their default morph weights, and with their skins' joints where the nodes put them.
//!
//! `gltf_json` gives the document's types. Every index, count and offset in it is checked here before it is used, and
//! the triangles of all instances are counted before any is made.

mod accessor;
mod animation;
mod buffers;
mod character;
mod document;
mod materials;
mod nodes;
mod primitive;
mod rig;
pub(crate) mod write;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DAffine3, DMat4};
use gltf_json::accessor::Type;
use gltf_json::{Index, Material, Mesh, Skin};
use kerf_geometry::{Appearance, TriangleMesh};

use crate::error::{Fault, Location};
use crate::limits::{MAX_MORPHED_TRIANGLES, MAX_TRIANGLES};
use crate::linked::Linked;
use accessor::Accessors;
pub(crate) use character::read_character;
pub use document::has_skin;
use document::{entry, fault};
use nodes::Instance;
use primitive::{Posing, Primitive};

/// Places copies of a node's mesh. Where it is optional, the file allows the mesh to be shown once in its stead.
const GPU_INSTANCING: &str = "EXT_mesh_gpu_instancing";

pub(crate) fn read(bytes: &[u8], linked: &mut Linked) -> Result<(TriangleMesh, Appearance), Fault> {
    let (root, binary_chunk) = document::parse(bytes)?;
    if root.extensions_used.iter().any(|name| name == GPU_INSTANCING) {
        linked.warn(Location::File.fault(format!("the copies that `{GPU_INSTANCING}` places are left out")));
    }
    let mut accessors = Accessors::new(&root, binary_chunk);
    let transforms = nodes::world_transforms(&root)?;
    let instances = nodes::instances(&root, &transforms, linked)?;

    let Parts { meshes, skins } = open_parts(&instances, &transforms, &mut accessors, linked)?;

    let has_corners = meshes.values().flat_map(|mesh| &mesh.primitives).any(Primitive::has_corners);
    let mut whole = Whole { has_corners, ..Whole::default() };
    for instance in &instances {
        let (mesh, own_morphs) = (&meshes[&instance.mesh], morphs_of_node(instance));
        let posing = Posing {
            morphs: own_morphs.as_ref().unwrap_or(&mesh.morphs),
            joints: instance.node.and_then(|node| node.skin).map_or(&[], |skin| &skins[&skin]),
            transform: instance.transform,
        };
        mesh.primitives.iter().try_for_each(|primitive| whole.add(primitive, &posing))?;
    }
    whole.finish(&mut accessors, linked)
}

/// The meshes and skins that a scene shows.
struct Parts<'a> {
    meshes: BTreeMap<Index<Mesh>, OpenMesh<'a>>,
    skins: BTreeMap<Index<Skin>, Vec<DMat4>>,
}

fn open_parts<'a>(
    instances: &[Instance],
    transforms: &[DAffine3],
    accessors: &mut Accessors<'a>,
    linked: &mut Linked,
) -> Result<Parts<'a>, Fault> {
    let (mut meshes, mut skins) = (BTreeMap::new(), BTreeMap::new());
    for instance in instances {
        if let Entry::Vacant(place) = meshes.entry(instance.mesh) {
            place.insert(OpenMesh::new(instance.mesh, accessors, linked)?);
        }
        if let Some(skin) = instance.node.and_then(|node| node.skin)
            && let Entry::Vacant(place) = skins.entry(skin)
        {
            place.insert(joint_matrices(skin, transforms, accessors, linked)?);
        }
    }
    check_size(instances, &meshes)?;
    Ok(Parts { meshes, skins })
}

struct OpenMesh<'a> {
    /// Those that have triangles.
    primitives: Vec<Primitive<'a>>,
    triangles: u64,
    morphs: Vec<(usize, f32)>,
}

impl<'a> OpenMesh<'a> {
    fn new(index: Index<Mesh>, accessors: &mut Accessors<'a>, linked: &mut Linked) -> Result<Self, Fault> {
        let mesh = entry(&accessors.root.meshes, "meshes", index)?;
        let mut primitives = Vec::new();
        for (place, primitive) in mesh.primitives.iter().enumerate() {
            let path = format!("meshes[{index}].primitives[{place}]");
            primitives.extend(Primitive::open(primitive, path, accessors, linked)?);
        }
        let triangles = primitives.iter().map(|primitive| primitive.triangle_count() as u64).sum();
        Ok(Self { primitives, triangles, morphs: morphs(mesh.weights.as_deref().unwrap_or_default()) })
    }
}

/// The targets that have a weight.
fn morphs(weights: &[f32]) -> Vec<(usize, f32)> {
    weights.iter().copied().enumerate().filter(|&(_, weight)| weight != 0.0).collect()
}

fn morphs_of_node(instance: &Instance) -> Option<Vec<(usize, f32)>> {
    instance.node?.weights.as_deref().map(morphs)
}

fn check_size(instances: &[Instance], meshes: &BTreeMap<Index<Mesh>, OpenMesh>) -> Result<(), Fault> {
    let (mut triangles, mut morphed) = (0u64, 0u64);
    for instance in instances {
        let mesh = &meshes[&instance.mesh];
        let targets = morphs_of_node(instance).map_or(mesh.morphs.len(), |morphs| morphs.len());
        triangles = triangles.saturating_add(mesh.triangles);
        morphed = morphed.saturating_add(mesh.triangles.saturating_mul(targets as u64));
    }
    let cause = if triangles == 0 {
        "the file's scene has no triangles".to_owned()
    } else if triangles > MAX_TRIANGLES as u64 {
        format!("with every instance counted, {triangles} triangles are more than the limit of {MAX_TRIANGLES}")
    } else if morphed > MAX_MORPHED_TRIANGLES {
        format!("triangles times weighted morph targets are more than the limit of {MAX_MORPHED_TRIANGLES}")
    } else {
        return Ok(());
    };
    Err(Location::File.fault(cause))
}

/// From the mesh to the world, for each joint.
fn joint_matrices(
    index: Index<Skin>,
    transforms: &[DAffine3],
    accessors: &mut Accessors,
    linked: &mut Linked,
) -> Result<Vec<DMat4>, Fault> {
    let root = accessors.root;
    let skin = entry(&root.skins, "skins", index)?;
    let open = |index| accessors.open(index, ("inverse bind matrices", &[Type::Mat4]), linked);
    let inverses = skin.inverse_bind_matrices.map(open).transpose()?;
    if inverses.as_ref().is_some_and(|inverses| inverses.count() < skin.joints.len()) {
        return Err(fault(&format!("skins[{index}]"), "it has fewer inverse bind matrices than joints"));
    }
    let matrix = |(place, &joint)| {
        entry(&root.nodes, "nodes", joint)?;
        let inverse = inverses.as_ref().map(|inverses| DMat4::from_cols_array(&inverses.stored(place)));
        Ok(DMat4::from(transforms[joint.value()]) * inverse.unwrap_or(DMat4::IDENTITY))
    };
    skin.joints.iter().enumerate().map(matrix).collect()
}

/// The instances so far.
#[derive(Default)]
struct Whole {
    mesh: TriangleMesh,
    appearance: Appearance,
    has_corners: bool,
    /// The material of each finish, and the other way round.
    materials: Vec<Index<Material>>,
    finish_of_material: BTreeMap<Index<Material>, u32>,
}

impl Whole {
    fn finish(self, accessors: &mut Accessors, linked: &mut Linked) -> Result<(TriangleMesh, Appearance), Fault> {
        let Self { mesh, mut appearance, materials, .. } = self;
        appearance.finishes = materials::finishes(&materials, accessors, linked)?;
        if materials.is_empty() {
            appearance.finish_of_triangle = Vec::new();
        }
        Ok((mesh, appearance))
    }

    fn add(&mut self, primitive: &Primitive, posing: &Posing) -> Result<(), Fault> {
        let (used, triangles) = primitive.triangles()?;
        let vertices = used.iter().map(|&vertex| primitive.vertex(vertex as usize, posing));
        let vertices: Vec<_> = vertices.collect::<Result<_, _>>()?;
        let finish = primitive.material.map(|material| {
            *self.finish_of_material.entry(material).or_insert_with(|| {
                self.materials.push(material);
                self.materials.len() as u32 - 1
            })
        });
        let first = self.mesh.positions.len() as u32;
        self.mesh.positions.extend(vertices.iter().map(|vertex| vertex.position));
        for [a, b, c] in triangles {
            let triangle = if vertices[a as usize].mirrored { [a, c, b] } else { [a, b, c] };
            self.mesh.triangles.push(triangle.map(|vertex| first + vertex));
            self.appearance.finish_of_triangle.push(finish);
            if self.has_corners {
                self.appearance.corners.push(triangle.map(|vertex| vertices[vertex as usize].corner));
            }
        }
        Ok(())
    }
}
