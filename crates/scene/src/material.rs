//! What bodies are made of, and the built-in set.

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::shading::Coat;
use kerf_geometry::{Finish, Transparency};

/// How a body weighs, slides, bounces and looks.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// What scene files call it.
    pub name: String,
    /// In kg/m³.
    pub density: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The share of its speed that a bounce keeps.
    pub restitution: f32,
    /// The stress at which it breaks, in Pa. `None` is unbreakable.
    pub strength: Option<f32>,
    /// The shape of its shards.
    pub pattern: Pattern,
    /// Resistance to sawing; pine is 1.
    pub hardness: f32,
    /// sRGB, from 0 to 1.
    pub color: [f32; 3],
    /// From 0 for a mirror to 1 for matt.
    pub roughness: f32,
    /// 1 for bare metal.
    pub metallic: f32,
    /// From 0 for invisible to 1 for opaque.
    pub opacity: f32,
}

/// How far a cut face's sRGB colour goes towards a pale tint of itself, and its roughness towards matt.
const INSIDE_PALENESS: f32 = 0.35;
const INSIDE_DULLNESS: f32 = 0.6;

impl Material {
    /// The look of one coat of a body that is made of it. `finishes` are those of the body's mesh.
    pub fn finish(&self, coat: Coat, finishes: &[Arc<Finish>]) -> Finish {
        let own = |color: [f32; 3], roughness| Finish {
            color: Vec3::from(color).map(kerf_formats::linear),
            roughness,
            metallic: self.metallic,
            ..Finish::default()
        };
        let finish = match coat {
            Coat::Plain => own(self.color, self.roughness),
            Coat::Colored => own([1.0; 3], self.roughness),
            Coat::Finish(index) => Finish::clone(&finishes[index as usize]),
            Coat::Inside => own(paler(self.color), self.roughness + (1.0 - self.roughness) * INSIDE_DULLNESS),
        };
        self.seen_through(finish)
    }

    /// A look, made as translucent as the material is.
    pub fn seen_through(&self, finish: Finish) -> Finish {
        match self.opacity {
            1.0.. => finish,
            opacity => Finish { opacity: finish.opacity * opacity, transparency: Transparency::Blend, ..finish },
        }
    }
}

/// The sRGB colour of a material where it has just been cut.
pub fn paler(color: [f32; 3]) -> [f32; 3] {
    // Towards its own hue at full brightness, half mixed with white: white alone would turn wood grey.
    let color = Vec3::from(color);
    let brightest = color / color.max_element().max(f32::MIN_POSITIVE);
    color.lerp(brightest.midpoint(Vec3::ONE), INSIDE_PALENESS).into()
}

/// The shape of a material's shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Blocks.
    Cells,
    /// Wedges round the point of impact.
    Radial,
    /// Long pieces along the grain.
    Splinters,
}

impl Pattern {
    /// Every one.
    pub const ALL: [Self; 3] = [Self::Cells, Self::Radial, Self::Splinters];

    /// The word that scene files use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Cells => "cells",
            Self::Radial => "radial",
            Self::Splinters => "splinters",
        }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: "default".to_owned(),
            density: 1000.0,
            friction: 0.6,
            restitution: 0.0,
            strength: None,
            pattern: Pattern::Cells,
            hardness: 1.0,
            color: color_from_hex(0xb9b4aa),
            roughness: 0.7,
            metallic: 0.0,
            opacity: 1.0,
        }
    }
}

/// Name; density, friction, restitution and hardness; strength; colour; roughness, metallic and opacity.
type Row = (&'static str, [f32; 4], Option<f32>, u32, [f32; 3]);

/// Typical figures, rounded. Friction is dry and against the same material. Strength is in tension for brittle
/// materials and in bending for wood; those that bend or stretch instead of breaking have none.
#[rustfmt::skip]
const BUILT_IN: &[Row] = &[
    ("pine",      [ 500.0, 0.5,  0.2,   1.0], Some(60e6),  0xd9b382, [0.7,  0.0, 1.0]),
    ("oak",       [ 750.0, 0.5,  0.2,   2.5], Some(100e6), 0x9c6b3f, [0.6,  0.0, 1.0]),
    ("cork",      [ 240.0, 0.7,  0.3,   0.2], Some(1e6),   0xc39a6b, [0.95, 0.0, 1.0]),
    ("stone",     [2600.0, 0.7,  0.1,  20.0], Some(8e6),   0x8f8c86, [0.9,  0.0, 1.0]),
    ("marble",    [2700.0, 0.5,  0.2,  15.0], Some(9e6),   0xe9e5dc, [0.25, 0.0, 1.0]),
    ("concrete",  [2400.0, 0.7,  0.05, 15.0], Some(3e6),   0xa9a8a2, [0.95, 0.0, 1.0]),
    ("brick",     [1900.0, 0.7,  0.05,  8.0], Some(2e6),   0xb0563c, [0.9,  0.0, 1.0]),
    ("ceramic",   [2400.0, 0.5,  0.3,  40.0], Some(25e6),  0xf2efe8, [0.15, 0.0, 1.0]),
    ("glass",     [2500.0, 0.5,  0.4,  40.0], Some(40e6),  0xb7dfe0, [0.05, 0.0, 0.35]),
    ("ice",       [ 917.0, 0.03, 0.05,  0.5], Some(1e6),   0xcfe9f7, [0.1,  0.0, 0.75]),
    ("steel",     [7850.0, 0.5,  0.3, 100.0], None,        0xb4b9c0, [0.4,  1.0, 1.0]),
    ("aluminium", [2700.0, 0.6,  0.2,  25.0], None,        0xd5d8dc, [0.45, 1.0, 1.0]),
    ("brass",     [8500.0, 0.4,  0.2,  45.0], None,        0xd6b25e, [0.35, 1.0, 1.0]),
    ("rubber",    [1100.0, 1.0,  0.8,   0.5], None,        0xc8443c, [0.8,  0.0, 1.0]),
    ("plastic",   [1050.0, 0.35, 0.3,   1.5], Some(40e6),  0x3f83c9, [0.4,  0.0, 1.0]),
    ("foam",      [  30.0, 0.7,  0.1,  0.05], Some(0.2e6), 0xf3e7b3, [1.0,  0.0, 1.0]),
];

/// The materials that every scene can name, with the default one first.
pub fn built_in_materials() -> Vec<Arc<Material>> {
    let listed = BUILT_IN.iter().map(|&(name, physics, strength, color, finish)| {
        let [density, friction, restitution, hardness] = physics;
        let [roughness, metallic, opacity] = finish;
        let (name, color) = (name.to_owned(), color_from_hex(color));
        let pattern = match name.as_str() {
            "pine" | "oak" => Pattern::Splinters,
            "glass" => Pattern::Radial,
            _ => Pattern::Cells,
        };
        Material {
            name,
            density,
            friction,
            restitution,
            strength,
            pattern,
            hardness,
            color,
            roughness,
            metallic,
            opacity,
        }
    });
    std::iter::once(Material::default()).chain(listed).map(Arc::new).collect()
}

/// Reads `#rrggbb`.
pub(crate) fn parse_color(text: &str) -> Option<[f32; 3]> {
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
    u32::from_str_radix(digits, 16).ok().map(color_from_hex)
}

/// Splits `0xrrggbb`.
fn color_from_hex(hex: u32) -> [f32; 3] {
    [16, 8, 0].map(|shift| f32::from((hex >> shift) as u8) / 255.0)
}
