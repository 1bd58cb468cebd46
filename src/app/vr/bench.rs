//! Two eyes' pictures drawn off screen, with no runtime or window, to see whether a GPU could keep up with a headset.

use std::path::Path;
use std::time::Instant;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use kerf_geometry::Pose;
use kerf_lanes::Simd;

use super::room::{NEAR_PLANE, stand};
use crate::app::Subject;
use crate::app::session::Session;
use crate::app::view::{Bodies, Eye, Readiness, WindowCamera};
use crate::app::{Quality, input, launch};
use crate::catalog::Loaded;

/// What SteamVR asks of each eye of a Vive, and about the angle from its bottom to its top.
pub const EYE_PIXELS: (u32, u32) = (1512, 1680);
const FIELD_OF_VIEW_DEG: f32 = 110.0;

/// Someone standing and looking down at a bench, in metres and radians.
const EYE_HEIGHT: f32 = 1.65;
const EYE_SPACING: f32 = 0.064;
const PITCH: f32 = -0.6;

/// Frames to time, on a GPU and on a software driver.
const FRAMES: u32 = 900;
const SOFTWARE_FRAMES: u32 = 5;

/// Frames to wait for the shaders. It takes about ten.
const MOST_WARM_UP: u32 = 600;

pub struct Measurement {
    pub adapter: String,
    pub is_software: bool,
    /// From the start of each frame until the GPU has finished it.
    pub frame_ms: Vec<f64>,
}

/// Draws a running scene from its stand, at the VR quality.
pub fn measure(name: &Path, scene: kerf_scene::Scene, frames: Option<u32>) -> Result<Measurement, String> {
    launch::quieten_drivers();
    let subject = Subject::Scene(name.into(), Box::new(Loaded { scene, origin: default(), stamps: Vec::new() }));
    let (runner, session) = crate::app::start(subject, (kerf_sim::default_threads(), Simd::best()), None, false)?;

    let measurement = launch::run_off_screen(move |app| {
        crate::app::add_view(app, session, Some(Quality::Vr), Quality::Vr);
        app.init_resource::<input::Hand>();
        app.finish();
        app.cleanup();
        draw(app)?;
        open_eyes(app.world_mut());
        time_frames(app, frames)
    });
    runner.finish();
    measurement
}

fn open_eyes(world: &mut World) {
    for mut camera in world.query_filtered::<&mut Camera, With<WindowCamera>>().iter_mut(world) {
        camera.is_active = false;
    }
    let stand = stand(world.resource::<Session>(), world.resource::<Bodies>());
    let gaze = Quat::from_rotation_y(stand.facing) * Quat::from_rotation_x(PITCH);
    let head = Pose::new(stand.position + Vec3::Y * EYE_HEIGHT, gaze);
    for side in [-0.5, 0.5] {
        let image = Image::new_target_texture(EYE_PIXELS.0, EYE_PIXELS.1, TextureFormat::Rgba8UnormSrgb, None);
        let target = RenderTarget::from(world.resource_mut::<Assets<Image>>().add(image));
        let lens = PerspectiveProjection {
            fov: FIELD_OF_VIEW_DEG.to_radians(),
            near: NEAR_PLANE,
            near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -NEAR_PLANE),
            ..default()
        };
        let place = super::transform_of(head * Pose::from_position(Vec3::X * side * EYE_SPACING));
        world.spawn((Camera3d::default(), Eye, target, Projection::from(lens), place));
    }
    world.resource::<Readiness>().start_again();
}

fn time_frames(app: &mut App, frames: Option<u32>) -> Result<Measurement, String> {
    let readiness = app.world().resource::<Readiness>().clone();
    for _ in (0..MOST_WARM_UP).take_while(|_| !readiness.is_drawn()) {
        draw(app)?;
    }
    if let Some(error) = readiness.shader_error() {
        return Err(format!("the graphics driver refused a shader: {error}"));
    } else if !readiness.is_drawn() {
        return Err(format!("the picture was still not drawn after {MOST_WARM_UP} frames"));
    }
    let adapter = app.world().resource::<RenderAdapterInfo>();
    let (adapter, is_software) = (adapter.name.clone(), crate::app::is_software(adapter));
    let frames = frames.unwrap_or(if is_software { SOFTWARE_FRAMES } else { FRAMES });
    let frame_ms = (0..frames).map(|_| draw(app)).collect::<Result<_, _>>()?;
    Ok(Measurement { adapter, is_software, frame_ms })
}

/// Draws one frame to its end, and gives the milliseconds that took.
fn draw(app: &mut App) -> Result<f64, String> {
    let start = Instant::now();
    app.update();
    let waited = app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely());
    waited.map_err(|error| format!("the graphics driver failed: {error}"))?;
    match app.should_exit() {
        Some(_) => Err("the benchmark was stopped".into()),
        None => Ok(start.elapsed().as_secs_f64() * 1e3),
    }
}
