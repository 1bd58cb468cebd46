//! Images for materials: a mesh file's textures, the grid on floors, and the checks of cloth.

use std::sync::{Arc, LazyLock};

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use kerf_geometry::{Finish, Texture, Wrap};

/// Texels along one cell of the grid.
const GRID_SIDE: usize = 128;

/// Texels along one repeat of the checks.
const CHECK_SIDE: u32 = 32;

/// The most samples taken along a surface that is seen at a slant.
const ANISOTROPY: u16 = 8;

/// Whole steps of linear light. They are fine enough to tell the darkest sRGB values apart.
const LINEAR_STEPS: u16 = 8191;

/// Tells one image from another. It holds a texture's address, so whoever keeps it must keep the texture too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PictureId {
    texture: usize,
    wrap: [u8; 2],
    pixelated: bool,
}

impl PictureId {
    pub fn of(finish: &Finish) -> Option<Self> {
        let texture = Arc::as_ptr(finish.texture.as_ref()?).addr();
        Some(Self { texture, wrap: finish.wrap.map(|wrap| wrap as u8), pixelated: finish.pixelated })
    }
}

/// A finish's texture, with every smaller copy that keeps it from shimmering far away.
pub fn of_finish(finish: &Finish) -> Option<Image> {
    let whole = finish.texture.as_ref()?;
    let mut texels = whole.pixels.as_flattened().to_vec();
    for smaller in std::iter::successors(halved(whole), halved) {
        texels.extend_from_slice(smaller.pixels.as_flattened());
    }
    let mut sampler = ImageSamplerDescriptor::linear();
    [sampler.address_mode_u, sampler.address_mode_v] = finish.wrap.map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
    });
    if finish.pixelated {
        sampler.mag_filter = ImageFilterMode::Nearest;
    } else {
        sampler.set_anisotropic_filter(ANISOTROPY);
    }
    Some(mipmapped(UVec2::new(whole.width, whole.height), TextureFormat::Rgba8UnormSrgb, texels, sampler))
}

/// Each pixel is the mean light of four. A single pixel has no smaller copy.
fn halved(texture: &Texture) -> Option<Texture> {
    static TO_LINEAR: LazyLock<[u32; 256]> = LazyLock::new(|| {
        let linear = |srgb: usize| Srgba::gamma_function(srgb as f32 / 255.0);
        std::array::from_fn(|srgb| (linear(srgb) * f32::from(LINEAR_STEPS)).round() as u32)
    });
    static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let srgb = |step: u16| Srgba::gamma_function_inverse(f32::from(step) / f32::from(LINEAR_STEPS));
        (0..=LINEAR_STEPS).map(|step| (srgb(step) * 255.0).round() as u8).collect()
    });
    let (to_linear, to_srgb) = (&*TO_LINEAR, &TO_SRGB[..]);
    let (across, down, source) = (texture.width as usize, texture.height as usize, &texture.pixels[..]);
    let (width, height) = ((across / 2).max(1), (down / 2).max(1));
    if source.len() <= 1 {
        return None;
    }
    let (right, below) = (usize::from(across > 1), if down > 1 { across } else { 0 });
    let mut pixels = Vec::with_capacity(width * height);
    for first in (0..height).flat_map(|y| (0..width).map(move |x| 2 * (y * across + x))) {
        let [a, b, c, d] = [source[first], source[first + right], source[first + below], source[first + below + right]];
        let light = |value: u8| to_linear[value as usize];
        let mean = |at: usize| to_srgb[(light(a[at]) + light(b[at]) + light(c[at]) + light(d[at]) + 2) as usize / 4];
        let alpha = (a[3] as u32 + b[3] as u32 + c[3] as u32 + d[3] as u32 + 2) / 4;
        pixels.push([mean(0), mean(1), mean(2), alpha as u8]);
    }
    Some(Texture { width: width as u32, height: height as u32, pixels })
}

/// One white cell with a faint line round it, and every smaller copy that keeps it from shimmering far away.
pub fn grid() -> Image {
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
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat).set_anisotropic_filter(ANISOTROPY);
    mipmapped(UVec2::splat(GRID_SIDE as u32), TextureFormat::Rgba8Unorm, texels, sampler)
}

/// One repeat of gingham: a darker band each way, on white.
pub fn checks() -> Image {
    const BAND: f32 = 0.8;
    let sides = (0..=CHECK_SIDE.ilog2()).map(|level| CHECK_SIDE >> level);
    let texels = sides.flat_map(|side| {
        let shade = move |at: u32| if side == 1 { BAND.midpoint(1.0) } else { [1.0, BAND][(2 * at / side) as usize] };
        (0..side * side)
            .flat_map(move |index| LinearRgba::gray(shade(index % side) * shade(index / side)).to_u8_array())
    });
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    mipmapped(UVec2::splat(CHECK_SIDE), TextureFormat::Rgba8Unorm, texels.collect(), sampler)
}

/// `texels` holds every copy, from the largest down to one texel.
fn mipmapped(size: UVec2, format: TextureFormat, texels: Vec<u8>, sampler: ImageSamplerDescriptor) -> Image {
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(extent, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.data = Some(texels);
    image.texture_descriptor.mip_level_count = size.max_element().ilog2() + 1;
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_texture_of_any_size_gets_the_copies_that_a_graphics_card_expects() {
        for (width, height) in [(1, 1), (1, 9), (7, 1), (5, 3), (16, 16), (100, 37)] {
            let pixels = vec![[1, 77, 255, 9]; (width * height) as usize];
            let texture = Some(Arc::new(Texture { width, height, pixels }));
            let image = of_finish(&Finish { texture, ..default() }).unwrap();
            let sizes = (0..image.texture_descriptor.mip_level_count)
                .map(|level| image.texture_descriptor.mip_level_size(level).unwrap());
            let texels: u32 = sizes.map(|size| size.width * size.height).sum();
            assert_eq!(image.data.unwrap(), [1, 77, 255, 9].repeat(texels as usize));
        }
    }

    /// Half of white's light is 188 in sRGB, and not 128.
    #[test]
    fn smaller_copies_keep_the_mean_light() {
        let checks = Texture { width: 2, height: 2, pixels: vec![[0; 4], [255; 4], [255; 4], [0; 4]] };
        assert_eq!(halved(&checks).unwrap().pixels, [[188, 188, 188, 128]]);
    }
}
