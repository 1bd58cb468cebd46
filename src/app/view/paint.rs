//! Bevy materials for the scene's and its mesh files', shared as widely as they can be so that bodies are drawn in
//! batches.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use kerf_geometry::{Finish, Texture, Transparency};
use kerf_scene::Motion;
use kerf_sim::{BodyFrame, BodyInfo};

use super::figure::{Figure, Figured, Figures, Pigment};
use super::model::Model;
use super::pictures::{self, PictureId};
use super::surface::Coat;
use super::{Extent, Prepared};

/// What a copy's linear red, green and blue are multiplied by, so that neighbours in a pile can be told apart.
const SHADES: [[f32; 3]; 5] =
    [[1.0, 1.0, 1.0], [0.72, 0.73, 0.76], [1.22, 1.17, 1.08], [0.92, 0.84, 0.76], [1.06, 1.10, 1.14]];

/// A static body is a floor, and gets a grid, if it is this many bodies wide and this many times as wide as high.
const FLOOR_BODIES: f32 = 4.0;
const FLOOR_FLATNESS: f32 = 4.0;

/// What lets through more light than it stops casts no shadow, since a shadow can only be whole.
const LEAST_OPACITY_FOR_SHADOW: f32 = 0.5;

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
            Motion::Dynamic if body.info.anchored => Self::Fixed,
            Motion::Dynamic if body.asleep => Self::Asleep,
            Motion::Dynamic => Self::Awake,
            Motion::Static | Motion::Kinematic => Self::Fixed,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Awake => "Awake",
            Self::Asleep => "Asleep",
            Self::Fixed => "Fixed",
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

/// How to paint one coat of a body.
pub struct Look {
    finish: Finish,
    two_sided: bool,
    grid_cell: Option<f32>,
    figure: Option<Figure>,
}

impl Look {
    /// The coat's own look, or the colour of the body's `activity` if that is given.
    pub fn of(
        (info, model): (&BodyInfo, &Model),
        coat: Coat,
        activity: Option<Activity>,
        extent: &Extent,
        figures: &mut Figures,
    ) -> Self {
        let own = &info.material;
        let mut finish = match activity {
            Some(activity) => own.seen_through(Finish {
                color: LinearRgba::from(activity.color()).to_vec3(),
                roughness: 0.9,
                ..default()
            }),
            None => own.finish(coat, &info.solid.appearance.finishes),
        };
        if activity.is_some() || coat == Coat::Plain {
            finish.color = (finish.color * shade(info)).min(Vec3::ONE);
        }
        // The far side shows through the holes of a cut-out.
        let two_sided = model.two_sided || matches!(finish.transparency, Transparency::CutOut(_));
        let figure = if activity.is_none() { figures.get(info, coat) } else { None };
        let has_grid = coat == Coat::Plain && figure.is_none() && is_floor(info, model, extent);
        Self { finish, two_sided, grid_cell: has_grid.then(|| extent.grid_cell()), figure }
    }

    pub fn casts_shadow(&self) -> bool {
        self.finish.opacity >= LEAST_OPACITY_FOR_SHADOW
    }

    fn recipe(&self) -> Recipe {
        let Finish { color, roughness, metallic, opacity, transparency, .. } = self.finish;
        Recipe {
            numbers: [color.x, color.y, color.z, opacity, roughness, metallic].map(f32::to_bits),
            blends: transparency == Transparency::Blend,
            cut_out: if let Transparency::CutOut(least) = transparency { Some(least.to_bits()) } else { None },
            picture: PictureId::of(&self.finish),
            two_sided: self.two_sided,
            grid_cell: self.grid_cell.map(f32::to_bits),
            figure: self.figure.as_ref().map(Figure::bits),
        }
    }

    fn material(&self, picture: Option<Handle<Image>>) -> StandardMaterial {
        let Self { finish, two_sided, grid_cell, .. } = self;
        StandardMaterial {
            base_color: LinearRgba::from_vec4(finish.color.extend(finish.opacity)).into(),
            base_color_texture: picture,
            uv_transform: Affine2::from_scale(Vec2::splat(grid_cell.map_or(1.0, f32::recip))),
            perceptual_roughness: finish.roughness,
            metallic: finish.metallic,
            alpha_mode: match finish.transparency {
                Transparency::Opaque => AlphaMode::Opaque,
                Transparency::CutOut(least) => AlphaMode::Mask(least),
                Transparency::Blend => AlphaMode::Blend,
            },
            double_sided: *two_sided,
            cull_mode: (!two_sided).then_some(Face::Back),
            ..default()
        }
    }
}

/// Everything that tells one Bevy material from another, with numbers as their bits.
#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    numbers: [u32; 6],
    blends: bool,
    cut_out: Option<u32>,
    picture: Option<PictureId>,
    two_sided: bool,
    grid_cell: Option<u32>,
    figure: Option<Vec<u32>>,
}

/// A Bevy material of either kind.
#[derive(Clone)]
pub enum Paint {
    Even(Handle<StandardMaterial>),
    Figured(Handle<Figured>),
}

/// Where paints are kept.
#[derive(SystemParam)]
pub struct PaintAssets<'w> {
    even: ResMut<'w, Assets<StandardMaterial>>,
    figured: ResMut<'w, Assets<Figured>>,
    images: ResMut<'w, Assets<Image>>,
}

/// The materials and images of the running scene.
#[derive(Resource)]
pub struct Paints {
    known: HashMap<Recipe, Paint>,
    pub(super) figures: Figures,
    pictures: HashMap<PictureId, (Arc<Texture>, Handle<Image>)>,
    grid: Handle<Image>,
    /// Whether the driver is a software one, whose anisotropic filter speckles the edges of textured triangles.
    pub software: bool,
}

impl FromWorld for Paints {
    fn from_world(world: &mut World) -> Self {
        Self {
            known: HashMap::new(),
            figures: Figures::default(),
            pictures: HashMap::new(),
            grid: world.add_asset(pictures::grid()),
            software: false,
        }
    }
}

impl Paints {
    pub fn get(&mut self, look: &Look, prepared: &mut Prepared, assets: &mut PaintAssets) -> Paint {
        let recipe = look.recipe();
        if let Some(known) = self.known.get(&recipe) {
            return known.clone();
        }
        let grid = look.grid_cell.map(|_| self.grid.clone());
        let picture = grid.or_else(|| self.picture(&look.finish, prepared, &mut assets.images));
        let base = look.material(picture);
        let paint = match look.figure {
            Some(figure) => Paint::Figured(assets.figured.add(Figured { base, extension: Pigment { figure } })),
            None => Paint::Even(assets.even.add(base)),
        };
        self.known.entry(recipe).or_insert(paint).clone()
    }

    pub(super) fn picture(
        &mut self,
        finish: &Finish,
        prepared: &mut Prepared,
        images: &mut Assets<Image>,
    ) -> Option<Handle<Image>> {
        let id = PictureId::of(finish)?;
        if let Entry::Vacant(place) = self.pictures.entry(id) {
            let mut image = prepared.take_picture(finish)?;
            if self.software {
                image.sampler.get_or_init_descriptor().anisotropy_clamp = 1;
            }
            place.insert((finish.texture.clone()?, images.add(image)));
        }
        Some(self.pictures[&id].1.clone())
    }

    /// Lets each material and image go once no body has it.
    pub fn forget(&mut self) {
        self.known.clear();
        self.pictures.clear();
        self.figures = Figures::default();
    }
}

/// Different for each copy of a body, and the same for all of its pieces.
pub fn seed(info: &BodyInfo) -> u64 {
    let mut hasher = DefaultHasher::new();
    info.lineage.as_ref().map_or(info.name.as_str(), |lineage| &lineage.whole_name).hash(&mut hasher);
    hasher.finish()
}

/// A body that is one of a kind, a piece of another, or part of the scenery has exactly its material's colour.
fn shade(info: &BodyInfo) -> Vec3 {
    if info.name == *info.source || info.solid.appearance.inside > 0 || info.motion != Motion::Dynamic {
        return Vec3::ONE;
    }
    SHADES[seed(info) as usize % SHADES.len()].into()
}

fn is_floor(info: &BodyInfo, model: &Model, extent: &Extent) -> bool {
    let size = model.bounds.size();
    let least_width = (FLOOR_BODIES * extent.body_size).max(FLOOR_FLATNESS * size.y);
    info.motion == Motion::Static && size.x.min(size.z) >= least_width
}
