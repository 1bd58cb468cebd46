//! `--screenshot`: take the steps, wait until everything is drawn, save the window, and exit.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::image::ImageFormat;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_egui::EguiPreUpdateSet;
use bevy_egui::input::EguiInputEvent;

use super::Stage;
use super::launch::Progress;
use super::session::Session;
use super::view::Readiness;

/// Frames to draw before giving up on a picture. It takes about ten.
pub const MOST_FRAMES: u32 = 600;

/// How long an empty frame yields the processor to the simulation.
const IDLE_FRAME: Duration = Duration::from_millis(20);

/// The screenshot that was asked for, and how far it has come.
#[derive(Resource)]
pub struct Order {
    path: PathBuf,
    steps: u64,
    frames_drawn: u32,
    requested: bool,
    saved: bool,
}

/// Makes the app save itself once the simulation has reached `steps`.
pub fn add(app: &mut App, path: PathBuf, steps: u64) {
    app.insert_resource(Order { path, steps, frames_drawn: 0, requested: false, saved: false })
        // A stray key or pointer must change neither the steps nor the picture.
        .configure_sets(Update, Stage::Input.run_if(|| false))
        .add_systems(
            PreUpdate,
            discard_panel_input
                .in_set(EguiPreUpdateSet::ProcessInput)
                .after(bevy_egui::EguiInputSet::ReadBevyMessages)
                .before(bevy_egui::EguiInputSet::WriteEguiEvents),
        )
        .add_systems(Update, capture_when_ready.in_set(Stage::Draw))
        .add_systems(Last, refuse_early_exit.after(bevy::window::ExitSystems));
}

fn discard_panel_input(mut events: ResMut<Messages<EguiInputEvent>>) {
    events.clear();
}

fn capture_when_ready(
    mut commands: Commands,
    mut order: ResMut<Order>,
    session: Res<Session>,
    readiness: Res<Readiness>,
    progress: Res<Progress>,
    mut cameras: Query<&mut Camera>,
) {
    // Nothing is drawn during the steps, so that the times in the picture are those of the simulation alone.
    let stepped = session.status.place >= order.steps;
    for mut camera in &mut cameras {
        camera.is_active = stepped;
    }
    if let Some(failure) = session.error.as_ref().filter(|_| !stepped && session.status.is_playback) {
        commands.write_message(progress.fail(failure.detail.clone()));
    } else if !stepped {
        readiness.start_again();
        std::thread::sleep(IDLE_FRAME);
    }
    if !stepped {
        return;
    }
    order.frames_drawn += 1;
    if order.frames_drawn > MOST_FRAMES {
        commands.write_message(progress.fail(format!("the picture was still not drawn after {MOST_FRAMES} frames")));
    } else if let Some(error) = readiness.shader_error() {
        commands.write_message(progress.fail(format!("the graphics driver refused a shader: {error}")));
    } else if readiness.is_drawn() && !order.requested {
        order.requested = true;
        commands.spawn(Screenshot::primary_window()).observe(save_and_exit);
    }
}

fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    mut order: ResMut<Order>,
    progress: Res<Progress>,
    mut exit: MessageWriter<AppExit>,
) {
    order.saved = true;
    exit.write(match save(captured.image.clone(), None, &order.path) {
        Ok(()) => AppExit::Success,
        Err(error) => progress.fail(error.to_string()),
    });
}

/// Writes a captured window, or a part of it, as a PNG.
pub fn save(image: Image, part: Option<URect>, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let format = ImageFormat::Png.as_image_crate_format().ok_or("this build cannot write PNG")?;
    let mut bytes = Cursor::new(Vec::new());
    let whole = image.try_into_dynamic()?;
    let part = part.map(|part| whole.crop_imm(part.min.x, part.min.y, part.width(), part.height()));
    part.unwrap_or(whole).to_rgb8().write_to(&mut bytes, format)?;
    Ok(crate::files::write(path, |out| out.write_all(bytes.get_ref()))?)
}

/// Ctrl+C or a closed window is a clean end for the sandbox, but here it means that there is no picture.
fn refuse_early_exit(mut exits: MessageReader<AppExit>, order: Res<Order>, progress: Res<Progress>) {
    if exits.read().any(|exit| *exit != AppExit::error()) && !order.saved {
        progress.fail(format!("stopped before {} was saved", order.path.display()));
    }
}
