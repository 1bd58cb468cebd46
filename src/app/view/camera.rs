//! Bevy's camera, kept where the [`Orbit`] says.

use bevy::camera::Viewport;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::light::{DirectionalLightShadowMap, ShadowFilteringMethod};
use bevy::prelude::*;

use super::Orbit;
use super::sky::Daylight;
use crate::app::Quality;
use crate::app::session::{SceneOpened, Session};
use crate::app::settings::Settings;

/// The near plane, as a share of a body's size or of the distance to the focus. Depth is a reversed float, so it can
/// be this close at no cost in precision.
const NEAR: f32 = 0.02;

/// The camera of the view between the panels.
#[derive(Component)]
pub struct WindowCamera;

/// A camera for one eye of a headset.
#[derive(Component)]
#[cfg_attr(not(feature = "vr"), allow(dead_code))]
pub struct Eye;

pub fn spawn(mut commands: Commands, mut clusters: ResMut<GlobalClusterSettings>) {
    // The sun is the only light, so there is nothing to sort into clusters.
    clusters.gpu_clustering = None;
    commands.spawn((Camera3d::default(), WindowCamera));
}

pub fn frame_new_scene(
    mut opened: MessageReader<SceneOpened>,
    session: Res<Session>,
    mut orbit: ResMut<Orbit>,
    mut window: Single<&mut Window>,
) {
    for opened in opened.read() {
        if opened.is_reload {
            orbit.ground = session.extent.ground;
        } else {
            orbit.go_home(session.status.scene.camera.as_ref(), &session.extent);
        }
    }
    let name = session.library.entries[session.library.current].title.replace(char::is_control, " ");
    let title = format!("Kerf: {name}{}", if session.document.is_edited() { " (unsaved)" } else { "" });
    if window.title != title {
        window.title = title;
    }
}

pub fn follow_orbit(
    orbit: Res<Orbit>,
    session: Res<Session>,
    window: Single<&Window>,
    camera: Single<(&mut Camera, &mut Transform, &mut Projection), With<WindowCamera>>,
) {
    let (mut camera, mut transform, mut projection) = camera.into_inner();
    transform.set_if_neq(Transform::from_translation(orbit.eye()).with_rotation(orbit.rotation()));

    // The area is from the last frame's panels, so the window may have shrunk since.
    let size = window.physical_size().max(UVec2::ONE);
    let min = (orbit.area.min * window.scale_factor()).floor().as_uvec2().min(size - 1);
    let max = (orbit.area.max * window.scale_factor()).ceil().as_uvec2().clamp(min + 1, size);
    camera.viewport = Some(Viewport { physical_position: min, physical_size: max - min, ..default() });

    if let Projection::Perspective(lens) = &mut *projection {
        let whole = session.extent.whole;
        lens.fov = orbit.vertical_field_of_view();
        lens.near = NEAR * orbit.distance.min(session.extent.body_size);
        lens.near_clip_plane = Vec4::new(0.0, 0.0, -1.0, -lens.near);
        // Only culling uses this. It leaves room for what is thrown far out of the scene.
        lens.far = 100.0 * (orbit.eye().distance(whole.center()) + whole.size().length());
    }
}

#[derive(Default)]
pub struct Applied {
    quality: Option<Quality>,
    /// Each with whether it is an eye.
    cameras: Vec<(Entity, bool)>,
}

/// Sets up every camera, and again when the quality changes or a headset's eyes come or go.
pub fn apply_quality(
    mut commands: Commands,
    settings: Res<Settings>,
    daylight: Res<Daylight>,
    cameras: Query<(Entity, Has<Eye>), With<Camera3d>>,
    mut applied: Local<Applied>,
) {
    if applied.quality == Some(settings.quality) && cameras.iter().eq(applied.cameras.iter().copied()) {
        return;
    }
    *applied = Applied { quality: Some(settings.quality), cameras: cameras.iter().collect() };
    let (msaa, filter, size) = match settings.quality {
        Quality::Low => (Msaa::Off, ShadowFilteringMethod::Hardware2x2, 2048),
        Quality::High => (Msaa::Sample4, ShadowFilteringMethod::Gaussian, 4096),
        Quality::Vr => (Msaa::Sample4, ShadowFilteringMethod::Hardware2x2, 2048),
    };
    let has_eyes = cameras.iter().any(|(_, is_eye)| is_eye);
    for (camera, is_eye) in cameras {
        // The window's time comes out of the headset's.
        let msaa = if has_eyes && !is_eye { Msaa::Off } else { msaa };
        // The light is too even to need tone mapping, which would shift the colours that a scene asks for.
        commands.entity(camera).insert((msaa, filter, Tonemapping::None, ClusterConfig::Single, daylight.seen()));
    }
    commands.insert_resource(DirectionalLightShadowMap { size });
}
