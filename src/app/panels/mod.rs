//! The panels. They are docked round the view, so they never cover it or each other.
//!
//! A side panel is a list of [`Section`]s; a new kind of thing to show is one more entry.

mod crowd;
mod detection;
mod engine;
mod files;
mod fluid;
mod fracture;
mod help;
mod inspector;
mod lab;
mod marks;
mod notices;
mod outline;
mod plot;
mod sawing;
mod scenes;
mod status_bar;
pub(super) mod theme;
mod timeline;
mod timing;
mod toolbar;
mod tools;
pub(super) mod units;
mod viewing;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraOutputMode;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy_egui::egui::{self, Panel, Ui};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
};

use super::editor::Editor;
use super::filming::Filming;
use super::input::{Hand, Stock};
use super::screenshot;
use super::session::Session;
use super::settings::Settings;
use super::sound::Sound;
use super::view::{Bodies, Coverage, CrowdCost, Orbit, SliceScale, Stopwatch};
pub use files::{Wish, Wishes};

/// Widths in points. A window narrower than the last has room for one side panel only, which then has tabs.
const SANDBOX_WIDTH: f32 = 216.0;
const METRICS_WIDTH: f32 = 264.0;
const WIDTH_FOR_BOTH: f32 = 1050.0;

/// The room that the panels need, in points. In a smaller window they are drawn smaller, down to the least zoom.
const LEAST_ROOM: Vec2 = Vec2::new(720.0, 400.0);
const LEAST_ZOOM: f32 = 0.4;

/// A titled part of a side panel, which folds away.
struct Section(&'static str, fn(&mut Ui, &mut Desk));

/// Those that only a scene with cloth has, or one with a fluid, or one with people.
const DETECTION: &str = "Cloth collisions";
const FLUID: &str = "Fluid";
const PEOPLE: &str = "People";
const DETAIL: &str = "Level of detail";

/// Those that a recording has no use for.
const TOOLS: &str = "Tools";
const ENGINE: &str = "Engine";

const SANDBOX: [Section; 4] = [
    Section("Scenes", scenes::show),
    Section(TOOLS, tools::show),
    Section("Overlays", viewing::overlays),
    Section("View", viewing::view),
];

const METRICS: [Section; 10] = [
    Section(PEOPLE, crowd::show),
    Section(DETAIL, crowd::detail),
    Section(FLUID, fluid::show),
    Section("Step time", timing::show),
    Section(DETECTION, detection::show),
    Section("Fracture", fracture::show),
    Section("Sawing", sawing::show),
    Section("Speed", engine::speed),
    Section(ENGINE, engine::switches),
    Section("Counts", engine::counts),
];

const EDITING: [Section; 2] = [Section("Outline", outline::show), Section("Inspector", inspector::show)];

/// Everything that a panel may show or change.
#[derive(SystemParam)]
struct Desk<'w, 's> {
    session: ResMut<'w, Session>,
    settings: ResMut<'w, Settings>,
    stock: ResMut<'w, Stock>,
    orbit: ResMut<'w, Orbit>,
    hand: ResMut<'w, Hand>,
    editor: ResMut<'w, Editor>,
    wishes: ResMut<'w, Wishes>,
    filming: ResMut<'w, Filming>,
    bodies: Res<'w, Bodies>,
    coverage: Res<'w, Coverage>,
    slice_scale: Res<'w, SliceScale>,
    crowd_cost: Res<'w, CrowdCost>,
    stopwatch: Res<'w, Stopwatch>,
    sound: Res<'w, Sound>,
    screenshot: Option<Res<'w, screenshot::Order>>,
    time: Res<'w, Time<Real>>,
    /// Real seconds for each drawn frame, smoothed.
    frame_time: Local<'s, f32>,
    metrics_tab: Local<'s, bool>,
    lab: Local<'s, Option<lab::Lab>>,
    chooser: Local<'s, files::Chooser>,
    typing: Local<'s, Option<inspector::Typing>>,
}

impl Desk<'_, '_> {
    fn has_cloth(&self) -> bool {
        !self.session.status.frame.cloths.is_empty()
    }

    fn has_fluid(&self) -> bool {
        self.session.status.frame.fluid.is_some()
    }

    fn has_people(&self) -> bool {
        self.session.status.frame.crowd.is_some()
    }
}

/// The input that the panels keep for themselves, beyond what falls on them.
#[derive(Resource, Default)]
pub struct Claim {
    /// A menu is open, and the next click is for that.
    pub pointer: bool,
    /// A widget has the keyboard's focus.
    pub keyboard: bool,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None })
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, enable_ime: false, ..default() })
        .init_resource::<Claim>()
        .init_resource::<Wishes>()
        // Otherwise a letter that is new to the font's texture is missing for one frame.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(Startup, spawn_camera)
        .add_systems(EguiPrimaryContextPass, show);
}

/// The panels have a camera of their own, since the scene's covers only the space between them.
fn spawn_camera(mut commands: Commands) {
    let mut context = EguiContext::default();
    theme::apply(context.get_mut());
    let blend_state = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let camera = Camera {
        order: 1,
        output_mode: CameraOutputMode::Write { blend_state, clear_color: ClearColorConfig::None },
        clear_color: ClearColorConfig::Custom(Color::NONE),
        ..default()
    };
    commands.spawn((PrimaryEguiContext, context, Camera2d, camera, RenderLayers::none(), Msaa::Off, Tonemapping::None));
}

fn show(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    window: Single<&Window>,
    mut desk: Desk,
    mut claim: ResMut<Claim>,
    #[cfg(feature = "vr")] mut headset: super::vr::Headset,
) {
    let context = context.get_mut();
    context.set_zoom_factor((window.size() / LEAST_ROOM).min_element().clamp(LEAST_ZOOM, 1.0));
    // Smoothed over about half a second, whatever the rate.
    let seconds = desk.time.delta_secs();
    *desk.frame_time = desk.frame_time.lerp(seconds, (2.0 * seconds).min(1.0));

    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut Ui::new(context.clone(), "window".into(), whole);
    if desk.filming.0.as_ref().is_some_and(|film| film.is_unattended) {
        desk.orbit.area = Rect::from_corners(Vec2::ZERO, window.size());
        return;
    }
    let is_free = desk.filming.0.is_none();
    Panel::top("toolbar")
        .frame(theme::bar())
        .show(ui, |ui| ui.add_enabled_ui(is_free, |ui| toolbar::show(ui, &mut desk)));
    Panel::bottom("status").frame(theme::bar()).show(ui, |ui| status_bar::show(ui, &mut desk));
    #[cfg(feature = "vr")]
    headset.show(ui, &mut desk.settings.quality);
    if desk.settings.panels {
        side_panels(ui, &mut desk);
    }
    Panel::bottom("timeline")
        .frame(theme::bar())
        .show(ui, |ui| ui.add_enabled_ui(is_free, |ui| timeline::show(ui, &mut desk)));
    if let Some(people) =
        desk.session.status.scene.people.as_ref().filter(|_| desk.settings.panels && desk.settings.lab)
    {
        let panel = Panel::bottom("lab")
            .resizable(false)
            .exact_size(lab::HEIGHT)
            .frame(theme::bar().fill(ui.visuals().panel_fill));
        panel.show(ui, |ui| lab::show(ui, &mut desk.lab, people, seconds));
    }
    if is_free {
        notices::show(ui, &mut desk.session);
    }

    let free = ui.available_rect_before_wrap();
    let corner = |at: egui::Pos2| Vec2::new(at.x, at.y) * context.zoom_factor();
    desk.orbit.area = Rect { min: corner(free.min), max: corner(free.max).max(corner(free.min) + 1.0) };
    if is_free {
        marks::show(&ui.painter_at(free), &desk);
    }
    if desk.settings.help {
        desk.settings.help = help::show(context);
    }
    inspector::commit_when_done(context, &mut desk);
    let is_asking = files::attend(context, &mut desk);
    *claim = Claim {
        pointer: is_asking || context.any_popup_open(),
        keyboard: is_asking || context.egui_wants_keyboard_input(),
    };
}

fn side_panels(ui: &mut Ui, desk: &mut Desk) {
    let fixed = |panel: Panel, width: f32| panel.resizable(false).exact_size(width).frame(theme::side());
    if ui.available_width() >= WIDTH_FOR_BOTH {
        let (left, right) = if desk.editor.is_on { EDITING.split_at(1) } else { (&SANDBOX[..], &METRICS[..]) };
        fixed(Panel::left("sandbox"), SANDBOX_WIDTH).show(ui, |ui| sections(ui, left, desk));
        fixed(Panel::right("metrics"), METRICS_WIDTH).show(ui, |ui| sections(ui, right, desk));
        return;
    }
    fixed(Panel::left("tabs"), METRICS_WIDTH).show(ui, |ui| {
        ui.add_space(6.0);
        let (tabs, lists) = match desk.editor.is_on {
            true => (["Outline", "Inspector"], [&EDITING[..1], &EDITING[1..]]),
            false => (["Sandbox", "Metrics"], [&SANDBOX[..], &METRICS[..]]),
        };
        theme::segments(ui, &mut *desk.metrics_tab, [(false, tabs[0]), (true, tabs[1])]);
        sections(ui, lists[usize::from(*desk.metrics_tab)], desk);
    });
}

fn sections(ui: &mut Ui, sections: &[Section], desk: &mut Desk) {
    egui::ScrollArea::vertical().id_salt(sections[0].0).auto_shrink(false).show(ui, |ui| {
        let (cloth, fluid, people) = (desk.has_cloth(), desk.has_fluid(), desk.has_people());
        let is_live = !desk.session.status.is_playback;
        let present = [
            (DETECTION, cloth && is_live),
            (FLUID, fluid),
            (PEOPLE, people),
            (DETAIL, people),
            (TOOLS, is_live),
            (ENGINE, is_live),
        ];
        if desk.filming.0.is_some() {
            ui.disable();
        }
        for Section(title, show) in sections.iter().filter(|section| !present.contains(&(section.0, false))) {
            ui.add_space(6.0);
            egui::CollapsingHeader::new(theme::title(title))
                .default_open(true)
                .show_unindented(ui, |ui| show(ui, desk));
        }
        ui.add_space(6.0);
    });
}
