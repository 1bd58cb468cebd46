//! The bar along the bottom: what the mouse will do or how far a load has got, and what the mouse is over.

use std::time::Duration;

use bevy_egui::egui::{Align, CursorIcon, Label, Layout, ProgressBar, Ui};
use kerf_scene::Motion;
use kerf_sim::{BodyInfo, ClothFrame};

use super::{Desk, theme, units};
use crate::app::exports::Job;
use crate::app::input::is_dynamic;
use crate::app::library::{Decomposing, Library, file_name};
use crate::app::settings::Tool;

/// The progress bar's size, in points.
const BAR_WIDTH: f32 = 196.0;
const BAR_HEIGHT: f32 = 10.0;

/// How long what has just been done is told.
const NEWS_TIME: Duration = Duration::from_secs(5);

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.spacing_mut().interact_size.y = 14.0;
    let film = desk.filming.0.as_ref().map(|film| (file_name(&film.folder), film.done()));
    match film.or(desk.session.job.as_ref().map(|job| (file_name(&job.path), job.done()))) {
        Some((name, done)) => ui.horizontal(|ui| show_export(ui, &name, done, desk)).inner,
        None => show_hint(ui, desk),
    }
}

fn show_export(ui: &mut Ui, name: &str, done: f32, desk: &mut Desk) {
    show_bar(ui, done);
    ui.spacing_mut().button_padding.y = 0.0;
    if ui.button(theme::note("Cancel").color(theme::BRIGHT)).clicked() {
        desk.session.job.iter().filter(|_| desk.filming.0.is_none()).for_each(Job::cancel);
        desk.filming.stop(&mut desk.session);
    }
    ui.add(Label::new(theme::note(format!("Writing {name}: {:.0}%", 100.0 * done)).color(theme::BRIGHT)).truncate());
}

fn show_bar(ui: &mut Ui, share: f32) {
    ui.visuals_mut().extreme_bg_color = ui.visuals().widgets.inactive.bg_fill;
    ui.add(ProgressBar::new(share).desired_width(BAR_WIDTH).desired_height(BAR_HEIGHT).fill(theme::ACCENT));
}

fn show_hint(ui: &mut Ui, desk: &Desk) {
    let only_selects = desk.editor.is_on || desk.session.status.is_playback;
    let (hand, tool, frame) =
        (&desk.hand, if only_selects { Tool::Select } else { desk.settings.tool }, &desk.session.status.frame);
    let held = frame.held.and_then(|held| frame.bodies.binary_search_by_key(&held.body, |body| body.id).ok());
    let body = held.map(|index| &frame.bodies[index].info).or(hand.hovered.as_ref().map(|hit| &hit.info));
    let cloth = hand.hovered_cloth.and_then(|index| frame.cloths.get(index));
    let hint = match (hand.is_holding() || hand.is_sawing() || hand.is_ladling(), desk.session.paused()) {
        (true, true) => "Paused. Press Space to play, or the full stop to take one step.".to_owned(),
        (true, false) if hand.is_sawing() => "Stroke along the blade. Let go to lift the saw out.".to_owned(),
        (true, false) if hand.is_ladling() => "Scroll to push the ball away or pull it closer.".to_owned(),
        (true, false) => "Scroll to push it away or pull it closer. Let go on the move to throw it.".to_owned(),
        _ if desk.editor.is_on && frame.step > 0 => {
            "The handles are at the scene's start: press R to go there.".to_owned()
        }
        _ if desk.editor.is_on => {
            "Click to select. Drag an arrow to move or a ring to turn, with Ctrl for coarse steps.".to_owned()
        }
        (false, _) => format!("{} Right-drag to orbit, scroll to zoom.", tool.hint()),
    };

    let news = desk.session.news.as_ref().filter(|(_, since)| since.elapsed() < NEWS_TIME);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(text) = body.map(|body| describe(body)).or(cloth.map(describe_cloth)) {
                ui.add(Label::new(theme::note(text).color(theme::BRIGHT)).truncate());
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let note = match desk.session.library.loading() {
                    Some(entry) => theme::note(show_progress(ui, &desk.session.library, entry)).color(theme::BRIGHT),
                    None => news.map_or(theme::note(hint), |(news, _)| theme::note(news).color(theme::ACCENT)),
                };
                ui.add(Label::new(note).truncate());
            });
        });
    });

    let icon = match (tool, &hand.hovered) {
        _ if hand.is_holding() => CursorIcon::Grabbing,
        (Tool::Grab, None) if cloth.is_some() => CursorIcon::Grab,
        (Tool::Grab, Some(hit)) if hit.info.is_free() => CursorIcon::Grab,
        (Tool::Delete, Some(hit)) if !is_dynamic(hit) => CursorIcon::NotAllowed,
        (Tool::Hammer, Some(hit)) if !hit.info.can_break() => CursorIcon::NotAllowed,
        (Tool::Clamp, Some(hit)) if !hit.info.can_be_cut() => CursorIcon::NotAllowed,
        (Tool::Pour | Tool::Stir, _) if hand.ball.is_some() => CursorIcon::Crosshair,
        (Tool::Saw, _) if hand.aim.is_none() => return,
        (Tool::Grab | Tool::Select, _) | (_, None) => return,
        _ => CursorIcon::Crosshair,
    };
    ui.ctx().set_cursor_icon(icon);
}

/// Draws a bar while hulls are being made, or else a spinner, and gives the words to go beside it.
fn show_progress(ui: &mut Ui, library: &Library, entry: usize) -> String {
    let Some(Decomposing { mesh, share }) = library.decomposing() else {
        ui.spinner();
        return format!("Opening {}…", library.entries[entry].title);
    };
    show_bar(ui, share);
    format!("Making hulls for {mesh}: {:.0}%", 100.0 * share)
}

fn describe_cloth(cloth: &ClothFrame) -> String {
    format!("{}  ·  Cloth  ·  {}", cloth.info.name, units::mass(cloth.topology.mass))
}

/// The name is left as it is, since that is how reports and exported files know the body.
fn describe(body: &BodyInfo) -> String {
    let weight = if body.motion == Motion::Dynamic { units::mass(body.mass) } else { units::words(body.motion.name()) };
    let held = if body.clamped {
        ", clamped"
    } else if body.anchored {
        ", anchored"
    } else {
        ""
    };
    format!("{}  ·  {}  ·  {weight}{held}", body.name, units::words(&body.material.name))
}
