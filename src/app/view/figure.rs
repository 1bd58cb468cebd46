//! Patterns that run through a solid: the rings of wood, and the specks and veins of stone.
//!
//! A pattern is laid out in the body as it was before any cut. The mesh of every piece is kept in that frame too, so all
//! of them share one material, and what a cut shows was there all along. `figure.wgsl` draws it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::asset::uuid_handle;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::shader::ShaderRef;
use kerf_geometry::{Aabb, Convex, Part, Solid};
use kerf_scene::Pattern;
use kerf_sim::BodyInfo;

use super::surface::{Coat, is_faceted};

const SHADER: Handle<Shader> = uuid_handle!("5b1f0c6e-7d43-4a8e-9c21-3e6f8a2d47b9");

/// A ring is this share of a solid's girth, so that a giant crate shows its grain too, and at least this many metres.
const RING_PER_GIRTH: f32 = 1.0 / 36.0;
const LEAST_RING: f32 = 0.005;

/// A board that is more rings wide than this is glued up of several staves.
const WIDEST_STAVE: f32 = 48.0;

/// The same for the specks of stone.
const SPECK_PER_GIRTH: f32 = 1.0 / 80.0;
const LEAST_SPECK: f32 = 0.002;

/// What breaks into blocks is stone if it is opaque, no metal, and at least this much harder than pine.
const LEAST_STONE_HARDNESS: f32 = 5.0;

pub type Figured = ExtendedMaterial<StandardMaterial, Pigment>;

#[derive(Asset, AsBindGroup, TypePath, Clone, Default)]
pub struct Pigment {
    #[uniform(100)]
    pub figure: Figure,
}

impl MaterialExtension for Pigment {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

/// Lengths are in rings, or in specks.
#[derive(ShaderType, Clone, Copy, Debug, Default)]
pub struct Figure {
    /// To where x is across the board, y through it, z along the grain, and the origin in its middle.
    pub from_mesh: Mat4,
    /// The width and thickness of each.
    stave: Vec2,
    staves: f32,
    /// 0 for a log, whose pith is on its axis, and 1 for a board, whose pith is behind one face.
    eccentricity: f32,
    is_wood: u32,
}

impl Figure {
    fn wood(build: &Build, solid: &Solid, grain: Option<Vec3>) -> Self {
        let size = build.bounds.size();
        let along = grain.and_then(Vec3::try_normalize).unwrap_or(Vec3::AXES[size.max_position()]);
        let widest = Vec3::AXES[(size * (1.0 - along.abs())).max_position()];
        let across = widest.reject_from(along).try_normalize().unwrap_or(along.any_orthonormal_vector());
        let axes = Mat3::from_cols(across, along.cross(across), along).transpose();
        let scaled = axes / (RING_PER_GIRTH * build.girth).max(LEAST_RING);
        let section = (scaled.abs() * size).truncate().max(Vec2::splat(f32::EPSILON));
        let is_log = is_log(solid, along);
        let staves = if is_log { 1.0 } else { (section.x / WIDEST_STAVE).ceil() };
        Self {
            from_mesh: Mat4::from_mat3(scaled) * Mat4::from_translation(-build.bounds.center()),
            stave: section / Vec2::new(staves, 1.0),
            staves,
            eccentricity: f32::from(!is_log),
            is_wood: 1,
        }
    }

    fn stone(build: &Build) -> Self {
        // Turned, so that no face of a block lies along the lattice of the noise.
        let turn = Quat::from_euler(EulerRot::XYZ, 0.5, 0.7, 0.3);
        let scale = Vec3::splat((SPECK_PER_GIRTH * build.girth).max(LEAST_SPECK).recip());
        Self { from_mesh: Mat4::from_scale_rotation_translation(scale, turn, Vec3::ZERO), ..default() }
    }

    /// Equal for equal figures.
    pub fn bits(&self) -> Vec<u32> {
        let rest = [self.stave.x, self.stave.y, self.staves, self.eccentricity];
        self.from_mesh.to_cols_array().into_iter().chain(rest).map(f32::to_bits).chain([self.is_wood]).collect()
    }
}

/// Whether it is turned or carved from a trunk, and not sawn from one.
fn is_log(solid: &Solid, grain: Vec3) -> bool {
    match &solid.parts[..] {
        [Part { pose, convex: Convex::Cylinder { .. } }] => (pose.rotation * Vec3::Y).dot(grain).abs() > 0.9,
        [_] => !is_faceted(solid),
        parts => !is_faceted(solid) && parts.iter().all(|part| matches!(part.convex, Convex::Hull(_))),
    }
}

/// What takes a visit to every triangle of an uncut solid.
struct Build {
    bounds: Aabb,
    girth: f32,
    /// Keeps the address that this is found by from being used again.
    _solid: Weak<Solid>,
}

#[derive(Default)]
pub struct Figures(HashMap<usize, Build>);

impl Figures {
    /// Wood shows wherever the body has its material's own look, and stone only inside.
    pub fn get(&mut self, info: &BodyInfo, coat: Coat) -> Option<Figure> {
        let (material, solid) = (&info.material, &info.uncut);
        let is_wood = material.pattern == Pattern::Splinters && matches!(coat, Coat::Plain | Coat::Inside);
        let is_stone = material.pattern == Pattern::Cells
            && coat == Coat::Inside
            && material.hardness >= LEAST_STONE_HARDNESS
            && (material.metallic, material.opacity) == (0.0, 1.0);
        (is_wood || is_stone).then(|| {
            let measure =
                || Build { bounds: solid.surface.bounds(), girth: solid.girth(), _solid: Arc::downgrade(solid) };
            let build = self.0.entry(Arc::as_ptr(solid).addr()).or_insert_with(measure);
            if is_wood { Figure::wood(build, solid, info.grain) } else { Figure::stone(build) }
        })
    }
}

pub fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("figure.wgsl"), "figure.wgsl");
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a UUID has no generation");
    app.add_plugins(MaterialPlugin::<Figured>::default()).add_systems(Startup, compile_early);
}

/// Draws a triangle of no size. Otherwise the first cut faces would be missing while their shader compiles.
fn compile_early(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<Figured>>) {
    let mesh = meshes.add(Triangle3d::new(Vec3::ZERO, Vec3::ZERO, Vec3::ZERO));
    commands.spawn((Mesh3d(mesh), MeshMaterial3d(materials.add(Figured::default())), NoFrustumCulling));
}

#[cfg(test)]
mod tests {
    use kerf_lanes::Simd;
    use kerf_sim::Simulation;

    use super::*;
    use crate::app::test_scene;

    fn figure(body: &str, coat: Coat) -> Option<Figure> {
        let frame = Simulation::new(&test_scene(&format!("[[body]]\n{body}")), 1, Simd::Scalar).unwrap().frame();
        Figures::default().get(&frame.bodies[0].info, coat)
    }

    #[test]
    fn a_log_has_its_pith_on_its_axis_and_a_plank_beside_its_longest_side() {
        let log = figure("material = 'oak'\nshape.cylinder = { radius = 0.1, height = 1 }", Coat::Inside).unwrap();
        let on_axis = log.from_mesh.transform_point3(Vec3::Y * 0.4);
        assert!(log.eccentricity == 0.0 && on_axis.truncate().length() < 1e-3 && on_axis.z > 10.0, "{on_axis}");

        let plank = figure("material = 'pine'\nshape.box.size = [0.02, 0.1, 2]", Coat::Plain).unwrap();
        let [across, along] = [Vec3::Y, Vec3::Z].map(|axis| plank.from_mesh.transform_vector3(axis).normalize());
        assert_eq!((plank.eccentricity, plank.staves, across, along), (1.0, 1.0, Vec3::X, Vec3::Z));
    }

    #[test]
    fn stone_has_a_pattern_only_inside_and_other_materials_and_finishes_have_none() {
        let has =
            |material: &str, coat| figure(&format!("material = '{material}'\nshape.sphere.radius = 1"), coat).is_some();
        assert!(has("marble", Coat::Inside) && !has("marble", Coat::Plain));
        assert!(!has("pine", Coat::Finish(0)) && !has("pine", Coat::Colored));
        assert!(["steel", "glass", "rubber"].iter().all(|material| !has(material, Coat::Inside)));
    }
}
