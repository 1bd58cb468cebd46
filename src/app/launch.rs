//! Starting and ending Bevy, so that every failure comes back as a message.
//!
//! Bevy and winit panic when there is no display or graphics adapter, and wait for ever on an X server that accepts
//! a connection and then says nothing.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use bevy::app::PluginGroupBuilder;
use bevy::log::LogPlugin;
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{ErrorType, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::settings::{Backends, InstanceFlags, WgpuSettings};
use bevy::window::{WindowDestroyed, WindowResolution};
use bevy::winit::WinitPlugin;
use signal_hook::consts::SIGTERM;
use signal_hook::flag;

const DEFAULT_SIZE: (u32, u32) = (1280, 720);

/// How long an X server may take to answer: ample for one that is forwarded over a slow link.
const DISPLAY_PATIENCE: Duration = Duration::from_secs(10);

/// The status with which Bevy ends after Ctrl+C, which is an ordinary way to leave the sandbox.
const INTERRUPTED: u8 = 130;

/// What kind of window to open.
pub struct Plan {
    pub size: Option<(u32, u32)>,
    /// Nobody is watching: the size is in exact pixels, and a frame may wait for its shaders.
    pub unattended: bool,
    /// It shows what goes on in a headset.
    pub vr: bool,
}

/// How the window's life went.
pub struct Outcome {
    /// Whether a display and a graphics adapter were found, and a headset if one was wanted.
    pub opened: bool,
    pub result: Result<(), String>,
}

/// How far the window has come. Systems end the app with a message through [`Progress::fail`].
#[derive(Resource, Clone, Default, Deref)]
pub struct Progress(Arc<Milestones>);

#[derive(Default)]
pub struct Milestones {
    connected: AtomicBool,
    opened: AtomicBool,
    failure: OnceLock<String>,
    driver_error: OnceLock<String>,
    panic: OnceLock<String>,
    /// What a panic would mean just now.
    expected_failure: Mutex<Option<&'static str>>,
}

impl Progress {
    /// Keeps the first reason for failing, and gives the message that ends the app.
    pub fn fail(&self, reason: String) -> AppExit {
        self.failure.get_or_init(|| reason);
        AppExit::error()
    }

    /// Says what it means if the app panics before the next call, where a library has no other way to refuse.
    #[cfg(feature = "vr")]
    pub fn expect_failure(&self, reason: Option<&'static str>) {
        *self.expected_failure.lock().unwrap_or_else(PoisonError::into_inner) = reason;
    }

    fn note_panic(&self, info: &panic::PanicHookInfo) {
        let cause = info.payload_as_str().unwrap_or("a panic");
        if let Some(reason) = *self.expected_failure.lock().unwrap_or_else(PoisonError::into_inner) {
            self.fail(reason.into());
        } else if info.location().is_some_and(|place| place.file().contains("bevy_mod_openxr")) {
            let code = cause
                .split(|letter: char| letter != '_' && !letter.is_ascii_uppercase())
                .find(|word| word.starts_with("ERROR_"));
            self.fail(format!("the OpenXR runtime was closed, or has stopped working ({})", code.unwrap_or(cause)));
        }
        self.panic.get_or_init(|| cause.to_owned());
    }

    fn explain_failure(&self) -> String {
        let cause = self.panic.get().map_or("no reason was given", String::as_str);
        if let Some(failure) = self.failure.get().or(self.driver_error.get()) {
            failure.clone()
        } else if !self.connected.load(Ordering::Relaxed) {
            // winit's own words are a debug dump with its source paths; only a missing library is worth passing on.
            let detail = if cause.contains(".so") { cause } else { "no display server accepted the connection" };
            format!("cannot open a window{}: {detail}. `kerf run` simulates without one", on_display())
        } else if cause.contains("Unable to find a GPU") {
            "no graphics adapter was found. Install a driver for Vulkan, Metal or DirectX 12; on Debian, \
             mesa-vulkan-drivers works without a GPU. `kerf run` simulates without one"
                .into()
        } else {
            format!("the sandbox stopped on an internal error: {cause}")
        }
    }
}

/// Whether there is a display to try. On Linux that means X11, or XWayland.
pub fn display_available() -> bool {
    cfg!(any(target_os = "macos", windows)) || env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
}

/// Call before starting any thread. Mesa's layer for ordering GPUs tries Wayland, and where there is no desktop session
/// it prints an error that looks like ours. wgpu chooses its own GPU, so the layer is not needed. The OpenXR loader
/// prints a page about a missing runtime, where we have one line.
pub fn quieten_drivers() {
    let is_unset = |name| env::var_os(name).is_none();
    for (is_needed, name, value) in [
        (cfg!(target_os = "linux") && is_unset("XDG_RUNTIME_DIR"), "NODEVICE_SELECT", "1"),
        (is_unset("RUST_LOG"), "XR_LOADER_DEBUG", "none"),
    ] {
        if is_needed && is_unset(name) {
            // SAFETY: no other thread is at work yet, so none is reading the environment.
            unsafe { env::set_var(name, value) };
        }
    }
}

fn on_display() -> String {
    env::var("DISPLAY").map(|display| format!(" on DISPLAY={display}")).unwrap_or_default()
}

/// Opens the window, lets `configure` fill the app, and runs it to its end.
pub fn run(plan: Plan, configure: impl FnOnce(&mut App) -> Result<(), String> + Send + 'static) -> Outcome {
    guard(move |progress| {
        let mut app = new_app(window_plugins(&plan, progress), progress);
        if let Err(reason) = configure(&mut app) {
            return progress.fail(reason);
        }
        progress.opened.store(true, Ordering::Relaxed);
        app.run()
    })
}

/// Makes an app that has a renderer and no window, for `drive` to update frame by frame.
#[cfg(feature = "vr")]
pub fn run_off_screen<T: Send + 'static>(
    drive: impl FnOnce(&mut App) -> Result<T, String> + Send + 'static,
) -> Result<T, String> {
    use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
    use bevy::window::ExitCondition;

    let (sender, receiver) = std::sync::mpsc::channel();
    let outcome = guard(move |progress| {
        progress.connected.store(true, Ordering::Relaxed);
        let plugins = common_plugins(true)
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let _ = sender.send(drive(&mut new_app(plugins, progress)));
        AppExit::Success
    });
    outcome.result?;
    receiver.recv().map_err(|error| error.to_string())?
}

/// Runs an app's whole life, and turns its panics into messages.
fn guard(life: impl FnOnce(&Progress) -> AppExit + Send + 'static) -> Outcome {
    let progress = Progress::default();
    let usual_hook = Arc::new(panic::take_hook());
    panic::set_hook(Box::new({
        let (progress, usual_hook) = (progress.clone(), usual_hook.clone());
        move |info| {
            progress.note_panic(info);
            if env::var_os("RUST_LOG").is_some() {
                usual_hook(info);
            }
        }
    }));

    let exit = supervise(&progress, {
        let progress = progress.clone();
        move || life(&progress)
    });
    panic::set_hook(Box::new(move |info| usual_hook(info)));

    let clean = exit.is_some_and(|exit| exit.is_success() || exit == AppExit::from_code(INTERRUPTED));
    let result = if clean && progress.failure.get().is_none() { Ok(()) } else { Err(progress.explain_failure()) };
    Outcome { opened: progress.opened.load(Ordering::Relaxed), result }
}

/// Runs the app, and gives None if it panics or the display never answers.
fn supervise(progress: &Progress, app: impl FnOnce() -> AppExit + Send + 'static) -> Option<AppExit> {
    if !cfg!(target_os = "linux") {
        // Elsewhere the window must be on the main thread, and there is no server to wait for.
        return panic::catch_unwind(AssertUnwindSafe(app)).ok();
    }
    // A main thread's stack, which the shader compiler needs when it is not optimised.
    let window = thread::Builder::new().name("window".into()).stack_size(8 << 20).spawn(app);
    let window = window.map_err(|error| progress.fail(format!("cannot start the window's thread: {error}"))).ok()?;
    let began = Instant::now();
    while !progress.connected.load(Ordering::Relaxed) && !window.is_finished() {
        if began.elapsed() > DISPLAY_PATIENCE {
            let seconds = DISPLAY_PATIENCE.as_secs();
            progress.fail(format!("cannot open a window{}: no answer in {seconds} seconds", on_display()));
            return None;
        }
        thread::sleep(Duration::from_millis(10));
    }
    window.join().ok()
}

/// Notes that the plugin before it, winit's, has reached the display.
struct Connected(Progress);

impl Plugin for Connected {
    fn build(&self, _: &mut App) {
        self.0.connected.store(true, Ordering::Relaxed);
    }
}

fn window_plugins(plan: &Plan, progress: &Progress) -> PluginGroupBuilder {
    let (width, height) = plan.size.unwrap_or(DEFAULT_SIZE);
    let mut resolution = WindowResolution::new(width, height);
    resolution.set_scale_factor_override(plan.unattended.then_some(1.0));
    let window = Window {
        title: "Kerf".into(),
        name: Some("kerf".into()),
        resolution,
        resizable: !plan.unattended,
        ..default()
    };
    let plugins = common_plugins(plan.unattended)
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: plan.unattended, ..default() })
        .set(WinitPlugin { run_on_any_thread: true })
        .add_after::<WinitPlugin>(Connected(progress.clone()));
    match plan.vr {
        #[cfg(feature = "vr")]
        true => super::vr::with_openxr(plugins),
        _ => plugins,
    }
}

fn common_plugins(synchronous_pipeline_compilation: bool) -> PluginGroupBuilder {
    // The VR plugin compiles OpenGL in, which the renderer would fall back to and cannot draw with.
    let backends = Some(Backends::PRIMARY.with_env());
    let graphics = WgpuSettings { backends, instance_flags: InstanceFlags::empty().with_env(), ..default() };
    let plugins = DefaultPlugins
        .set(RenderPlugin { render_creation: graphics.into(), synchronous_pipeline_compilation, ..default() })
        .set(PbrPlugin { add_default_deferred_lighting_plugin: false, ..default() });
    if env::var_os("RUST_LOG").is_none() { plugins.disable::<LogPlugin>() } else { plugins }
}

fn new_app(plugins: PluginGroupBuilder, progress: &Progress) -> App {
    let mut app = App::new();
    app.add_plugins(plugins).insert_resource(progress.clone());
    app.insert_resource(RenderErrorHandler(|error, world, _| {
        let cause = match error.ty {
            ErrorType::DeviceLost => "the graphics device was lost, as when its driver is reset or it is unplugged",
            ErrorType::OutOfMemory => "the graphics device ran out of memory; `--quality low` takes less",
            ErrorType::Validation | ErrorType::Internal => "the graphics driver failed",
        };
        let reason = format!("{cause}: {}", error.description.trim()).trim_end_matches([':', ' ']).to_owned();
        world.resource::<Progress>().driver_error.get_or_init(|| reason);
        RenderErrorPolicy::StopRendering
    }));
    app.add_systems(First, end_when_drawing_cannot_go_on);
    end_cleanly_on_terminate(&mut app);
    app
}

/// A window that is destroyed from outside makes the driver fail too, but that is only a blunt way to close it.
fn end_when_drawing_cannot_go_on(
    mut destroyed: MessageReader<WindowDestroyed>,
    progress: Res<Progress>,
    mut exit: MessageWriter<AppExit>,
) {
    if destroyed.read().count() > 0 {
        exit.write(AppExit::Success);
    } else if let Some(reason) = progress.driver_error.get() {
        exit.write(progress.fail(reason.clone()));
    }
}

/// Makes SIGTERM act as Ctrl+C does, so that the report is still written. A second signal ends the process at once.
fn end_cleanly_on_terminate(app: &mut App) {
    let is_asked = Arc::new(AtomicBool::new(false));
    // If the system refuses, the signal ends the process as usual.
    let _ = flag::register_conditional_default(SIGTERM, is_asked.clone());
    let _ = flag::register(SIGTERM, is_asked.clone());
    app.add_systems(First, move |mut exit: MessageWriter<AppExit>| {
        if is_asked.load(Ordering::Relaxed) {
            exit.write(AppExit::Success);
        }
    });
}

#[cfg(all(test, feature = "vr", target_os = "linux"))]
mod tests {
    use bevy::render::renderer::RenderDevice;

    use super::*;

    #[test]
    fn a_lost_device_ends_the_app_with_a_message() {
        let outcome = run_off_screen(|app| {
            app.finish();
            app.cleanup();
            app.update();
            let device = app.world().resource::<RenderDevice>().wgpu_device();
            device.destroy();
            drop(device.poll(wgpu::PollType::wait_indefinitely()));
            (0..20).for_each(|_| app.update());
            Ok(())
        });
        assert!(outcome.as_ref().is_err_and(|reason| reason.contains("device was lost")), "{outcome:?}");
    }
}
