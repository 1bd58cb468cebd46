//! glTF materials as finishes. Only the base colour keeps its texture.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, Vec4};
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::validation::Checked;
use gltf_json::{Index, Material, Root};
use kerf_geometry::{Finish, Texture, Transparency, Wrap};

use super::accessor::Accessors;
use super::buffers::{describe_uri, read_uri};
use super::document::{entry, fault};
use crate::color::fraction;
use crate::error::{Fault, Location};
use crate::linked::Linked;

/// The opacity that stands in for glass, which transmits all light and is still seen by what it bends and reflects.
const GLASS_OPACITY: f32 = 0.3;

/// The base colour's factor and texture, which older files give as the diffuse colour of an extension.
fn base_color(material: &Material) -> (Vec4, Option<&Info>) {
    let core = &material.pbr_metallic_roughness;
    match material.extensions.as_ref().and_then(|extensions| extensions.pbr_specular_glossiness.as_ref()) {
        Some(older) => (older.diffuse_factor.0.into(), older.diffuse_texture.as_ref()),
        None => (core.base_color_factor.0.into(), core.base_color_texture.as_ref()),
    }
}

/// Which set of texture coordinates the base colour uses, and what `KHR_texture_transform` does to them.
pub(super) fn texture_mapping(root: &Root, material: Option<Index<Material>>) -> Result<(u32, Affine2), Fault> {
    let material = material.map(|index| entry(&root.materials, "materials", index)).transpose()?;
    let Some(info) = material.and_then(|material| base_color(material).1) else { return Ok((0, Affine2::IDENTITY)) };
    let Some(transform) = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) else {
        return Ok((info.tex_coord, Affine2::IDENTITY));
    };
    // Counter-clockwise as seen, with v running down.
    let (sine, cosine) = libm::sincosf(transform.rotation.0);
    let rotation = Mat2::from_cols(Vec2::new(cosine, -sine), Vec2::new(sine, cosine));
    let matrix = rotation * Mat2::from_diagonal(transform.scale.0.into());
    Ok((
        transform.tex_coord.unwrap_or(info.tex_coord),
        Affine2::from_mat2_translation(matrix, transform.offset.0.into()),
    ))
}

/// The finishes of the materials at `used`, in that order.
pub(super) fn finishes(
    used: &[Index<Material>],
    accessors: &mut Accessors,
    linked: &mut Linked,
) -> Result<Vec<Arc<Finish>>, Fault> {
    let root = accessors.root;
    let materials = used.iter().map(|&index| entry(&root.materials, "materials", index));
    let materials: Vec<&Material> = materials.collect::<Result<_, _>>()?;
    let mut finishes: Vec<Finish> = materials.iter().map(|material| finish(material, accessors, linked)).collect();
    // These come last, so that they are what the limit on pixels leaves out.
    let mut means = BTreeMap::new();
    for (finish, material) in finishes.iter_mut().zip(materials) {
        let Some(info) = &material.pbr_metallic_roughness.metallic_roughness_texture else { continue };
        let mean = picture(info, accessors, linked)
            .map(|picture| *means.entry(Arc::as_ptr(&picture)).or_insert_with(|| mean_pixel(&picture)));
        finish.roughness *= mean.map_or(1.0, |mean| mean.y);
        finish.metallic *= mean.map_or(0.0, |mean| mean.z);
    }
    Ok(finishes.into_iter().map(Arc::new).collect())
}

fn finish(material: &Material, accessors: &mut Accessors, linked: &mut Linked) -> Finish {
    let (root, core, extensions) = (accessors.root, &material.pbr_metallic_roughness, material.extensions.as_ref());
    let (color, info) = base_color(material);
    let (roughness, metallic) = match extensions.and_then(|extensions| extensions.pbr_specular_glossiness.as_ref()) {
        Some(older) if older.specular_glossiness_texture.is_some() => (Finish::default().roughness, 0.0),
        Some(older) => (1.0 - older.glossiness_factor.0, 0.0),
        None => (core.roughness_factor.0, core.metallic_factor.0),
    };
    let (mut opacity, mut transparency) = match material.alpha_mode {
        Checked::Valid(AlphaMode::Blend) => (fraction(color.w), Transparency::Blend),
        Checked::Valid(AlphaMode::Mask) => {
            (fraction(color.w), Transparency::CutOut(material.alpha_cutoff.unwrap_or_default().0))
        }
        _ => (1.0, Transparency::Opaque),
    };
    if let Some(glass) = extensions.and_then(|extensions| extensions.transmission.as_ref())
        && glass.transmission_factor.0 > 0.0
        && glass.transmission_texture.is_none()
    {
        opacity *= 1.0 - fraction(glass.transmission_factor.0) * (1.0 - GLASS_OPACITY);
        transparency = Transparency::Blend;
    }
    let sampler = info.and_then(|info| root.get(root.get(info.index)?.sampler?));
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Finish {
        color: color.truncate().map(fraction),
        roughness: fraction(roughness),
        metallic: fraction(metallic),
        opacity,
        transparency,
        texture: info.and_then(|info| picture(info, accessors, linked)),
        wrap: sampler.map(|sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)).unwrap_or_default(),
        pixelated: sampler.is_some_and(|sampler| sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest))),
    }
}

/// The picture of a texture, or `None` and a warning.
fn picture(info: &Info, accessors: &mut Accessors, linked: &mut Linked) -> Option<Arc<Texture>> {
    let root = accessors.root;
    let source = root.get(info.index).map(|texture| texture.source);
    let Some((index, image)) = source.and_then(|index| Some((index, root.get(index)?))) else {
        linked.warn(fault(&format!("textures[{}]", info.index), "it has no PNG or JPEG image, and is left out"));
        return None;
    };
    let key = format!("images[{index}]");
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) => {
            let label = format!("{key}, from {},", describe_uri(uri));
            linked.texture(key, &label, Location::File, |linked| read_uri(uri, linked))
        }
        (None, view) => linked.texture(key.clone(), &key, Location::File, |linked| {
            let view = view.ok_or("it has neither a `uri` nor a `bufferView`")?;
            accessors.buffers.view(view, linked).map_err(|fault| fault.cause().to_owned())
        }),
    }
}

fn mean_pixel(picture: &Texture) -> Vec4 {
    let mut sums = [0u64; 4];
    for pixel in &picture.pixels {
        sums = std::array::from_fn(|channel| sums[channel] + u64::from(pixel[channel]));
    }
    Vec4::from(sums.map(|sum| sum as f32)) / (picture.pixels.len() as f32 * f32::from(u8::MAX))
}
