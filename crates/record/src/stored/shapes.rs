//! Solids and materials. They come back to the bit, since a spawned body is simulated again from them.

use std::sync::Arc;

use glam::{Mat3, Vec2, Vec3};
use kerf_geometry as live;
use kerf_scene::Pattern;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Placed, named, require};
use crate::assets::{Number, Shelf, Store};

#[derive(Serialize, Deserialize)]
struct Solid {
    parts: Vec<(Placed, Convex)>,
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// Texture coordinates, normal and colour.
    corners: Vec<[(Vec2, Vec3, Vec3); 3]>,
    finish_of_triangle: Vec<Option<u32>>,
    finishes: Vec<Finish>,
    inside: usize,
    mass: Mass,
    /// Mass for each square metre, area and outline.
    shell: Option<(f32, f32, Option<Convex>)>,
}

/// Volume, centre and inertia.
#[derive(Serialize, Deserialize)]
pub struct Mass(f32, Vec3, Mat3);

#[derive(Serialize, Deserialize)]
enum Convex {
    Sphere(f32),
    Capsule(f32, f32),
    Cylinder(f32, f32),
    Hull(Vec<Vec3>, Vec<Vec<u8>>),
}

#[derive(Serialize, Deserialize)]
struct Finish {
    color: Vec3,
    roughness: f32,
    metallic: f32,
    opacity: f32,
    blends: bool,
    cut_out: Option<f32>,
    texture: Option<Number>,
    /// Places in [`WRAPS`].
    wrap: [usize; 2],
    pixelated: bool,
}

const WRAPS: [live::Wrap; 3] = [live::Wrap::Repeat, live::Wrap::Mirror, live::Wrap::Clamp];

#[derive(Serialize, Deserialize)]
struct Material {
    name: String,
    /// Density, friction, restitution, hardness, roughness, metallic and opacity.
    numbers: [f32; 7],
    strength: Option<f32>,
    pattern: String,
    color: [f32; 3],
}

impl From<live::MassProperties> for Mass {
    fn from(mass: live::MassProperties) -> Self {
        Self(mass.volume, mass.center, mass.inertia)
    }
}

impl From<Mass> for live::MassProperties {
    fn from(Mass(volume, center, inertia): Mass) -> Self {
        Self { volume, center, inertia }
    }
}

pub fn store_solid(solid: &Arc<live::Solid>, shelf: &mut Shelf) -> Number {
    let live::Solid { parts, surface, appearance, mass, shell } = &**solid;
    shelf.share(solid, |shelf| Solid {
        parts: parts.iter().map(|part| (part.pose.into(), Convex::of(&part.convex))).collect(),
        positions: surface.positions.clone(),
        triangles: surface.triangles.clone(),
        corners: appearance.corners.iter().map(|own| own.map(|own| (own.uv, own.normal, own.color))).collect(),
        finish_of_triangle: appearance.finish_of_triangle.clone(),
        finishes: appearance.finishes.iter().map(|finish| Finish::of(finish, shelf)).collect(),
        inside: appearance.inside,
        mass: (*mass).into(),
        shell: shell.as_ref().map(|shell| (shell.mass_per_area, shell.area, shell.outline.as_ref().map(Convex::of))),
    })
}

pub fn restore_solid(number: Number, store: &mut Store) -> Result<Arc<live::Solid>, String> {
    store.share(number, |solid: Solid, store| {
        let Solid { parts, positions, triangles, corners, finish_of_triangle, finishes, inside, mass, shell } = solid;
        let is_sound = positions.iter().all(|position| position.is_finite())
            && triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < positions.len())
            && finish_of_triangle.iter().flatten().all(|&finish| (finish as usize) < finishes.len())
            && inside <= triangles.len()
            && !triangles.is_empty();
        require(is_sound, "a mesh")?;
        let corner = |(uv, normal, color)| live::Corner { uv, normal, color };
        let part = |(pose, convex): (Placed, Convex)| Ok(live::Part { pose: pose.into(), convex: convex.restored()? });
        let shell = shell.map(|(mass_per_area, area, outline): (_, _, Option<Convex>)| {
            outline.map(Convex::restored).transpose().map(|outline| live::Shell { mass_per_area, area, outline })
        });
        Ok(live::Solid {
            parts: parts.into_iter().map(part).collect::<Result<_, String>>()?,
            surface: live::TriangleMesh { positions, triangles },
            appearance: live::Appearance {
                corners: corners.into_iter().map(|own| own.map(corner)).collect(),
                finish_of_triangle,
                finishes: finishes.into_iter().map(|finish| finish.restored(store)).collect::<Result<_, _>>()?,
                inside,
            },
            mass: mass.into(),
            shell: shell.transpose()?,
        })
    })
}

impl Convex {
    fn of(convex: &live::Convex) -> Self {
        match *convex {
            live::Convex::Sphere { radius } => Self::Sphere(radius),
            live::Convex::Capsule { radius, height } => Self::Capsule(radius, height),
            live::Convex::Cylinder { radius, height } => Self::Cylinder(radius, height),
            live::Convex::Hull(ref hull) => Self::Hull(
                hull.vertices().into(),
                (0..hull.planes().len()).map(|face| hull.face(face).into()).collect(),
            ),
        }
    }

    fn restored(self) -> Result<live::Convex, String> {
        let length = |metres: f32| require(metres > 0.0 && metres.is_finite(), "a size").map(|()| metres);
        Ok(match self {
            Self::Sphere(radius) => live::Convex::Sphere { radius: length(radius)? },
            Self::Capsule(radius, height) => live::Convex::Capsule { radius: length(radius)?, height: length(height)? },
            Self::Cylinder(radius, height) => {
                live::Convex::Cylinder { radius: length(radius)?, height: length(height)? }
            }
            Self::Hull(vertices, faces) => {
                live::Convex::Hull(live::Hull::from_faces(vertices, &faces).ok_or("a hull is open")?)
            }
        })
    }
}

impl Finish {
    fn of(finish: &live::Finish, shelf: &mut Shelf) -> Self {
        let live::Finish { color, roughness, metallic, opacity, transparency, pixelated, .. } = *finish;
        let texture = finish.texture.as_ref().map(|texture| {
            shelf.share(texture, |_| (texture.width, texture.height, ByteBuf::from(texture.pixels.as_flattened())))
        });
        let blends = transparency == live::Transparency::Blend;
        let cut_out = if let live::Transparency::CutOut(least) = transparency { Some(least) } else { None };
        let wrap = finish.wrap.map(|wrap| WRAPS.iter().position(|&own| own == wrap).unwrap_or(0));
        Self { color, roughness, metallic, opacity, blends, cut_out, texture, wrap, pixelated }
    }

    fn restored(self, store: &mut Store) -> Result<Arc<live::Finish>, String> {
        let Self { color, roughness, metallic, opacity, blends, cut_out, texture, wrap, pixelated } = self;
        let picture = |(width, height, bytes): (u32, u32, ByteBuf), _: &mut Store| {
            let pixels = bytes.as_chunks().0.to_vec();
            require(!pixels.is_empty() && pixels.len() as u64 == u64::from(width) * u64::from(height), "a texture")?;
            Ok(live::Texture { width, height, pixels })
        };
        let texture = texture.map(|number| store.share(number, picture)).transpose()?;
        let uncut = if blends { live::Transparency::Blend } else { live::Transparency::Opaque };
        let (transparency, wrap) =
            (cut_out.map_or(uncut, live::Transparency::CutOut), wrap.map(|wrap| WRAPS[wrap % WRAPS.len()]));
        Ok(Arc::new(live::Finish { color, roughness, metallic, opacity, transparency, texture, wrap, pixelated }))
    }
}

pub fn store_material(material: &Arc<kerf_scene::Material>, shelf: &mut Shelf) -> Number {
    let kerf_scene::Material {
        ref name,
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
    } = **material;
    let numbers = [density, friction, restitution, hardness, roughness, metallic, opacity];
    shelf.share(material, |_| Material { name: name.clone(), numbers, strength, pattern: pattern.name().into(), color })
}

pub fn restore_material(number: Number, store: &mut Store) -> Result<Arc<kerf_scene::Material>, String> {
    store.share(number, |Material { name, numbers, strength, pattern, color }, _| {
        require(numbers.iter().chain(&color).all(|number| number.is_finite() && *number >= 0.0), "a material")?;
        let [density, friction, restitution, hardness, roughness, metallic, opacity] = numbers;
        let pattern = named(Pattern::ALL, Pattern::name, &pattern)?;
        Ok(kerf_scene::Material {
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
        })
    })
}
