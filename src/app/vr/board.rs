//! A flat rectangle in the room with an egui interface drawn on it.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{ImageRenderTarget, RenderTarget};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::SystemParam;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_egui::egui::{self, FontId, Margin, TextStyle, Ui};
use bevy_egui::{EguiContext, EguiSchedule};
use bevy_mod_xr::session::XrTracker;
use kerf_geometry::Pose;

use crate::app::panels::theme;

/// There are no mipmaps, so a texture much finer than a headset's pixels would shimmer.
const PIXELS_PER_POINT: f32 = 1.5;

/// Points. At arm's length, a Vive shows about one pixel for each.
const TEXT_SIZE: f32 = 17.0;
const SMALL_TEXT_SIZE: f32 = 14.0;

#[derive(Clone, Copy)]
pub struct Size {
    pub points: Vec2,
    pub metres_per_point: f32,
}

impl Size {
    /// Where a ray along `aim`'s −Z meets the front of a board: how far along, and the place in points.
    pub fn hit(&self, board: Pose, aim: Pose) -> Option<(f32, Vec2)> {
        let aim = board.inverse() * aim;
        let direction = aim.rotation * Vec3::NEG_Z;
        let distance = -aim.position.z / direction.z;
        let offset = (aim.position + direction * distance).xy() / self.metres_per_point;
        let is_on_board = aim.position.z > 0.0 && distance > 0.0 && offset.abs().cmple(self.points / 2.0).all();
        is_on_board.then(|| (distance, self.points / 2.0 + offset * Vec2::new(1.0, -1.0)))
    }
}

#[derive(Clone, Copy)]
pub struct Board {
    /// Has the egui context, and draws it to the texture.
    pub camera: Entity,
    /// Shows the texture. It faces +Z.
    pub face: Entity,
}

#[derive(SystemParam)]
pub struct Joinery<'w, 's> {
    pub commands: Commands<'w, 's>,
    images: ResMut<'w, Assets<Image>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Joinery<'_, '_> {
    /// A hidden board whose interface is made by the systems of `pass`.
    pub fn board(&mut self, size: Size, pass: impl ScheduleLabel) -> Board {
        let pixels = (size.points * PIXELS_PER_POINT).as_uvec2();
        let handle =
            self.images.add(Image::new_target_texture(pixels.x, pixels.y, TextureFormat::Rgba8UnormSrgb, None));
        let mut context = EguiContext::default();
        enlarge_theme(context.get_mut());
        let camera = self.commands.spawn((
            (context, EguiSchedule::new(pass)),
            (Camera2d, Camera { order: -1, is_active: false, ..default() }),
            RenderTarget::Image(ImageRenderTarget { handle: handle.clone(), scale_factor: PIXELS_PER_POINT }),
            (RenderLayers::none(), Msaa::Off, Tonemapping::None),
        ));
        let camera = camera.id();

        let material = StandardMaterial { base_color_texture: Some(handle), unlit: true, ..default() };
        let face = self.commands.spawn((
            Mesh3d(self.meshes.add(Rectangle::from_size(size.points * size.metres_per_point))),
            MeshMaterial3d(self.materials.add(material)),
            (NotShadowCaster, NotShadowReceiver, Visibility::Hidden, XrTracker),
        ));
        Board { camera, face: face.id() }
    }
}

#[derive(SystemParam)]
pub struct Boards<'w, 's> {
    cameras: Query<'w, 's, &'static mut Camera>,
    faces: Query<'w, 's, (&'static mut Transform, &'static mut Visibility)>,
}

impl Boards<'_, '_> {
    /// Puts a board at a pose in the room, or hides it, after which it is not drawn to either.
    pub fn place(&mut self, board: Board, pose: Option<Pose>) {
        if let Ok(mut camera) = self.cameras.get_mut(board.camera) {
            camera.is_active = pose.is_some();
        }
        if let Ok((transform, visibility)) = self.faces.get_mut(board.face) {
            super::place(transform, visibility, pose);
        }
    }
}

/// Fills a board with the panels' background, and lets `add` fill that.
pub fn show(context: &egui::Context, size: Size, margin: i8, add: impl FnOnce(&mut Ui)) {
    let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.points.x, size.points.y));
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(whole);
    theme::side().inner_margin(Margin::same(margin)).show(
        &mut Ui::new(context.clone(), "board".into(), builder),
        |ui| {
            ui.set_min_size(ui.available_size());
            add(ui);
        },
    );
}

fn enlarge_theme(context: &egui::Context) {
    theme::apply(context);
    context.global_style_mut(|style| {
        let sizes = [(TextStyle::Body, TEXT_SIZE), (TextStyle::Button, TEXT_SIZE), (TextStyle::Small, SMALL_TEXT_SIZE)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_meets_only_the_front_of_a_board_and_counts_points_from_its_top_left() {
        let size = Size { points: Vec2::new(400.0, 200.0), metres_per_point: 0.001 };
        let board = Pose::new(Vec3::new(-2.0, 1.0, 0.0), Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
        let from = |x, y, z| board * Pose::from_position(Vec3::new(x, y, z));
        let (distance, point) = size.hit(board, from(-0.15, 0.08, 0.5)).unwrap();
        assert!((distance - 0.5).abs() < 1e-5 && point.distance(Vec2::new(50.0, 20.0)) < 0.01, "{distance} {point}");
        assert_eq!(size.hit(board, from(0.21, 0.0, 0.5)), None);
        assert_eq!(size.hit(board, from(0.0, 0.0, -0.5)), None);
        let from_behind = board * Pose::new(Vec3::NEG_Z, Quat::from_rotation_y(std::f32::consts::PI));
        assert_eq!(size.hit(board, from_behind), None);
    }
}
