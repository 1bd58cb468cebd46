//! What is on the menu. Everything is a large button on a grid, since a ray can neither drag nor scroll well.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContext;
use bevy_egui::egui::{self, Align, Label, Layout, RichText, Ui, UiBuilder};
use kerf_sim::Command;

use super::{Menu, SIZE};
use crate::app::panels::{theme, units};
use crate::app::session::Session;
use crate::app::vr::board;
use crate::app::vr::controls::{Holding, TOOLS, tool_name};
use crate::app::vr::hands::{Hands, Tracking, holding};
use crate::app::vr::hints::Hints;
use crate::app::vr::player::{Player, SNAP_TURN};

/// The grid, in points. Its first row has the tabs, and its last the clock's buttons.
const MARGIN: f32 = 12.0;
const GAP: f32 = 6.0;
const ROWS: usize = 8;

const SCENE_COLUMNS: usize = 4;
const SCENE_ROWS: usize = ROWS - 3;

const GRIP_STEP_DEG: f32 = 10.0;
const BENCH_STEP: f32 = 0.05;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    Bench,
    Scenes,
    Metrics,
}

#[derive(SystemParam)]
pub struct Desk<'w, 's> {
    menu: ResMut<'w, Menu>,
    session: ResMut<'w, Session>,
    player: ResMut<'w, Player>,
    hands: ResMut<'w, Hands>,
    hints: ResMut<'w, Hints>,
    tracking: Res<'w, Tracking>,
    time: Res<'w, Time<Real>>,
    page: Local<'s, Page>,
    first_scene: Local<'s, usize>,
    /// Real seconds for each drawn frame, smoothed.
    frame_time: Local<'s, f32>,
}

/// A place on the grid: a row, a column, and how many columns that row has.
#[derive(Clone, Copy)]
struct Cell(usize, usize, usize);

impl Cell {
    fn rect(self) -> egui::Rect {
        let Self(row, column, columns) = self;
        let pitch = (SIZE.points - 2.0 * MARGIN + GAP) / Vec2::new(columns as f32, ROWS as f32);
        let corner = MARGIN + pitch * Vec2::new(column as f32, row as f32);
        egui::Rect::from_min_size(egui::pos2(corner.x, corner.y), egui::vec2(pitch.x - GAP, pitch.y - GAP))
    }

    fn button(self, ui: &mut Ui, text: &str) -> bool {
        self.choice(ui, text, false)
    }

    fn choice(self, ui: &mut Ui, text: &str, is_chosen: bool) -> bool {
        ui.put(self.rect(), egui::Button::new(text).selected(is_chosen).truncate()).clicked()
    }

    fn label(self, ui: &mut Ui, text: impl Into<RichText>) {
        let place = UiBuilder::new().max_rect(self.rect()).layout(Layout::left_to_right(Align::Center));
        ui.new_child(place).add(Label::new(text.into()).truncate());
    }
}

pub fn show(mut contexts: Query<&mut EguiContext>, mut desk: Desk) {
    let seconds = desk.time.delta_secs();
    *desk.frame_time = desk.frame_time.lerp(seconds, (2.0 * seconds).min(1.0));
    let Ok(mut context) = contexts.get_mut(desk.menu.board.camera) else { return };
    if !desk.menu.is_open() {
        return;
    }
    board::show(context.get_mut(), SIZE, 0, |ui| {
        let tabs = [(Page::Bench, "Bench"), (Page::Scenes, "Scenes"), (Page::Metrics, "Metrics")];
        for (column, (page, title)) in tabs.into_iter().enumerate() {
            if Cell(0, column, tabs.len()).choice(ui, title, *desk.page == page) {
                *desk.page = page;
            }
        }
        for row in [1, ROWS - 1] {
            let rule = Cell(row, 0, 1).rect();
            ui.painter().hline(rule.x_range(), rule.top() - GAP / 2.0, (1.0, theme::ACCENT));
        }
        match *desk.page {
            Page::Bench => bench(ui, &mut desk),
            Page::Scenes => scenes(ui, &mut desk),
            Page::Metrics => metrics(ui, &desk),
        }
        clock(ui, &mut desk);
    });
}

fn bench(ui: &mut Ui, desk: &mut Desk) {
    let side = desk.menu.hand as usize;
    let held = holding(&desk.session.status.frame.hands[side]);
    for (column, tool) in TOOLS.into_iter().enumerate() {
        if Cell(1, column, TOOLS.len()).choice(ui, tool_name(tool), held == Holding::Tool(tool)) {
            desk.hands[side].equip(Some(tool));
        }
    }
    if Cell(2, 0, 3).button(ui, "Put down") {
        desk.hands[side].equip(None);
    }
    for (column, text, command) in
        [(1, "Fresh stock", Command::FreshStock), (2, "Clear offcuts", Command::ClearOffcuts)]
    {
        if Cell(2, column, 3).button(ui, text) {
            desk.session.command(vec![command], Duration::ZERO);
        }
    }

    let player = &mut *desk.player;
    if let Some(sign) =
        stepper(ui, 3, "Grip angle", format!("{:+.0}°", player.grip_angle_deg()), ["Tip down", "Tip up"])
    {
        player.tilt_grip(sign * GRIP_STEP_DEG);
    }
    let centimetres = (100.0 * player.bench_raise()).round() as i32;
    if let Some(sign) = stepper(ui, 4, "Bench height", format!("{centimetres:+} cm"), ["Lower", "Raise"]) {
        player.raise_bench(sign * BENCH_STEP);
    }
    let clicks =
        [(0, "Turn left"), (1, "Recentre"), (2, "Turn right")].map(|(at, text)| Cell(5, at, 3).button(ui, text));
    match (clicks, desk.tracking.head) {
        ([true, ..], Some(head)) => player.turn(head, SNAP_TURN),
        ([_, true, _], Some(head)) => player.recentre(head),
        ([.., true], Some(head)) => player.turn(head, -SNAP_TURN),
        _ => {}
    }
    desk.hints.are_wanted ^= Cell(6, 0, 1).choice(ui, "Show button hints when I look at a hand", desk.hints.are_wanted);
}

/// A row with a value and two buttons. Gives −1 or 1 for the one that was clicked.
fn stepper(ui: &mut Ui, row: usize, name: &str, value: String, [less, more]: [&str; 2]) -> Option<f32> {
    Cell(row, 0, 4).label(ui, name);
    Cell(row, 1, 4).label(ui, RichText::new(value).color(theme::BRIGHT));
    let (less, more) = (Cell(row, 2, 4).button(ui, less), Cell(row, 3, 4).button(ui, more));
    (less || more).then_some(if more { 1.0 } else { -1.0 })
}

fn scenes(ui: &mut Ui, desk: &mut Desk) {
    const SHOWN: usize = SCENE_COLUMNS * SCENE_ROWS;
    let (library, first) = (&desk.session.library, *desk.first_scene);
    let mut clicked = None;
    for (place, entry) in library.entries.iter().skip(first).take(SHOWN).enumerate() {
        let cell = Cell(1 + place / SCENE_COLUMNS, place % SCENE_COLUMNS, SCENE_COLUMNS);
        if cell.choice(ui, &entry.title, first + place == library.current) {
            clicked = Some(first + place);
        }
    }
    let news = match (library.loading(), &desk.session.error) {
        _ if desk.session.question.is_some() => {
            theme::note("There are unsaved edits: see the window.").color(theme::ERROR)
        }
        (Some(entry), _) => theme::note(format!("Opening {}…", library.entries[entry].title)),
        (None, Some(error)) => theme::note(format!("{}: see the window.", error.heading)).color(theme::ERROR),
        (None, None) => theme::note(""),
    };
    Cell(1 + SCENE_ROWS, 0, 1).label(ui, news);
    if library.entries.len() > SHOWN && Cell(1 + SCENE_ROWS, SCENE_COLUMNS - 1, SCENE_COLUMNS).button(ui, "More") {
        *desk.first_scene = if first + SHOWN < library.entries.len() { first + SHOWN } else { 0 };
    }
    if let Some(entry) = clicked {
        desk.session.open(entry);
    }
}

fn metrics(ui: &mut Ui, desk: &Desk) {
    let (status, frame) = (&desk.session.status, &desk.session.status.frame);
    let step = desk.session.history.spread(|times| times.step_ms);
    let or_dash =
        |value: Option<f64>, unit| value.map_or("–".into(), |value| format!("{}{unit}", units::rounded(value)));
    let figures = [
        ("Drawing", or_dash(Some(f64::from(*desk.frame_time).recip()).filter(|rate| rate.is_finite()), " frames/s")),
        ("Speed", or_dash(status.ratio, "× real")),
        ("Step, mean", or_dash(step.map(|step| step.mean), " ms")),
        ("Step, 99%", or_dash(step.map(|step| step.p99), " ms")),
        ("Step rate", or_dash(Some(status.scene.world.step_hz), " Hz")),
        ("Step, worst", or_dash(step.map(|step| step.worst), " ms")),
        ("Bodies", units::grouped(frame.counts.bodies as u64)),
        ("Awake", units::grouped(frame.counts.awake as u64)),
        ("Cutting rate", format!("{}/s", units::volume(frame.sawing.rate.max(0.0) as f32))),
        ("Sawdust", units::volume(frame.sawing.sawdust as f32)),
        ("Bodies parted", units::grouped(frame.sawing.partings)),
        ("Fractures", units::grouped(frame.debris.fractures)),
    ];
    for (place, (name, value)) in figures.into_iter().enumerate() {
        let (row, column) = (1 + place / 2, 2 * (place % 2));
        Cell(row, column, 4).label(ui, name);
        Cell(row, column + 1, 4).label(ui, RichText::new(value).color(theme::BRIGHT));
    }
}

fn clock(ui: &mut Ui, desk: &mut Desk) {
    let paused = desk.session.paused();
    if Cell(ROWS - 1, 0, 4).choice(ui, if paused { "⏵ Play" } else { "⏸ Pause" }, paused) {
        desk.session.set_paused(!paused);
    }
    let undo = desk.session.next_undo();
    let label = undo.map_or("Undo".into(), |name| format!("Undo {name}"));
    if ui.add_enabled_ui(undo.is_some(), |ui| Cell(ROWS - 1, 1, 4).button(ui, &label)).inner {
        desk.session.undo();
    }
    if Cell(ROWS - 1, 2, 4).button(ui, "⟲ Reset") {
        desk.session.reset();
    }
    if Cell(ROWS - 1, 3, 4).button(ui, "Close") {
        desk.menu.pose = None;
    }
}
