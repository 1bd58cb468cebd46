//! Bevy materials for the scene's, shared as widely as they can be so that bodies are drawn in batches.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Face, TextureDimension, TextureFormat};
use kerf_scene::Motion;
use kerf_sim::{BodyFrame, BodyInfo};

use super::Extent;
use super::model::Model;

/// What a copy's linear red, green and blue are multiplied by, so that neighbours in a pile can be told apart.
const SHADES: [[f32; 3]; 5] =
    [[1.0, 1.0, 1.0], [0.72, 0.73, 0.76], [1.22, 1.17, 1.08], [0.92, 0.84, 0.76], [1.06, 1.10, 1.14]];

/// A static body is a floor, and gets a grid, if it is this many bodies wide and this many times as wide as high.
const FLOOR_BODIES: f32 = 4.0;
const FLOOR_FLATNESS: f32 = 4.0;

/// Texels along one cell of the grid.
const GRID_SIDE: usize = 128;

/// What the sleep overlay says of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    Awake,
    Asleep,
    Fixed,
    SetAside,
}

impl Activity {
    pub const ALL: [Self; 4] = [Self::Awake, Self::Asleep, Self::Fixed, Self::SetAside];

    pub fn of(body: &BodyFrame) -> Self {
        match body.info.motion {
            _ if body.set_aside => Self::SetAside,
            Motion::Dynamic if body.asleep => Self::Asleep,
            Motion::Dynamic => Self::Awake,
            Motion::Static | Motion::Kinematic => Self::Fixed,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Awake => "Awake",
            Self::Asleep => "Asleep",
            Self::Fixed => "Not dynamic",
            Self::SetAside => "Set aside",
        }
    }

    pub fn color(self) -> Srgba {
        match self {
            Self::Awake => Srgba::rgb(0.95, 0.58, 0.20),
            Self::Asleep => Srgba::rgb(0.30, 0.48, 0.80),
            Self::Fixed => Srgba::rgb(0.58, 0.58, 0.58),
            Self::SetAside => Srgba::rgb(0.90, 0.20, 0.75),
        }
    }
}

/// Everything that tells one Bevy material from another, with numbers as their bits.
#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    color: [u32; 4],
    roughness: u32,
    metallic: u32,
    two_sided: bool,
    grid_cell: Option<u32>,
}

#[derive(Resource)]
pub struct Paints {
    known: HashMap<Recipe, Handle<StandardMaterial>>,
    grid: Handle<Image>,
}

impl FromWorld for Paints {
    fn from_world(world: &mut World) -> Self {
        Self { known: HashMap::new(), grid: world.add_asset(grid_image()) }
    }
}

impl Paints {
    /// The material for a body: its own, or the colour of its `activity` if that is given.
    pub fn get(
        &mut self,
        (info, model): (&BodyInfo, &Model),
        activity: Option<Activity>,
        extent: &Extent,
        materials: &mut Assets<StandardMaterial>,
    ) -> Handle<StandardMaterial> {
        let own = &info.material;
        let (color, roughness, metallic) = match activity {
            Some(activity) => (activity.color(), 0.9, 0.0),
            None => (Srgba::from_f32_array_no_alpha(own.color), own.roughness, own.metallic),
        };
        let color = (LinearRgba::from(color).to_vec3() * shade(info)).min(Vec3::ONE).extend(own.opacity);
        let grid_cell = is_floor(info, model, extent).then(|| extent.grid_cell());
        let recipe = Recipe {
            color: color.to_array().map(f32::to_bits),
            roughness: roughness.to_bits(),
            metallic: metallic.to_bits(),
            two_sided: model.two_sided,
            grid_cell: grid_cell.map(f32::to_bits),
        };
        let handle = self.known.entry(recipe).or_insert_with(|| {
            materials.add(StandardMaterial {
                base_color: LinearRgba::from_vec4(color).into(),
                base_color_texture: grid_cell.map(|_| self.grid.clone()),
                uv_transform: Affine2::from_scale(Vec2::splat(grid_cell.map_or(1.0, f32::recip))),
                perceptual_roughness: roughness,
                metallic,
                alpha_mode: if own.opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
                double_sided: model.two_sided,
                cull_mode: (!model.two_sided).then_some(Face::Back),
                ..default()
            })
        });
        handle.clone()
    }
}

/// A body that is one of a kind, or part of the scenery, has exactly its material's colour.
fn shade(info: &BodyInfo) -> Vec3 {
    if info.name == *info.source || info.motion != Motion::Dynamic {
        return Vec3::ONE;
    }
    let mut hasher = DefaultHasher::new();
    info.name.hash(&mut hasher);
    SHADES[hasher.finish() as usize % SHADES.len()].into()
}

fn is_floor(info: &BodyInfo, model: &Model, extent: &Extent) -> bool {
    let size = model.bounds.size();
    let least_width = (FLOOR_BODIES * extent.body_size).max(FLOOR_FLATNESS * size.y);
    info.motion == Motion::Static && size.x.min(size.z) >= least_width
}

/// One white cell with a faint line round it, and every smaller copy that keeps it from shimmering far away.
fn grid_image() -> Image {
    const LINE_DARKNESS: f32 = 0.22;
    let mut texels = Vec::new();
    for level in 0..=GRID_SIDE.ilog2() {
        let side = GRID_SIDE >> level;
        // The line is one texel of the largest copy along each border, so a coarser texel is covered in part.
        let cover = |at: usize| f32::from(u8::from(at == 0) + u8::from(at == side - 1)) / (1 << level) as f32;
        texels.extend((0..side * side).flat_map(|index| {
            let clear = (1.0 - cover(index % side)) * (1.0 - cover(index / side));
            LinearRgba::gray(1.0 - LINE_DARKNESS * (1.0 - clear)).to_u8_array()
        }));
    }
    let size = Extent3d { width: GRID_SIDE as u32, height: GRID_SIDE as u32, depth_or_array_layers: 1 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    image.data = Some(texels);
    image.texture_descriptor.mip_level_count = GRID_SIDE.ilog2() + 1;
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat).set_anisotropic_filter(8);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}
