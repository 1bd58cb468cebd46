//! The bar along the bottom: what the mouse will do, and what it is over.

use bevy_egui::egui::{Align, CursorIcon, Label, Layout, Ui};
use kerf_scene::Motion;
use kerf_sim::BodyInfo;

use super::{Desk, theme, units};
use crate::app::input::is_dynamic;
use crate::app::settings::Tool;

pub fn show(ui: &mut Ui, desk: &Desk) {
    let (hand, tool, frame) = (&desk.hand, desk.settings.tool, &desk.session.status.frame);
    let held = frame.held.and_then(|held| frame.bodies.binary_search_by_key(&held.body, |body| body.id).ok());
    let body = held.map(|index| &frame.bodies[index].info).or(hand.hovered.as_ref().map(|hit| &hit.info));
    let hint = match (hand.is_holding(), desk.session.paused()) {
        (true, true) => "Paused. Press Space to play, or the full stop to take one step.".to_owned(),
        (true, false) => "Scroll to push it away or pull it closer. Let go on the move to throw it.".to_owned(),
        (false, _) => format!("{} Right-drag to orbit, scroll to zoom.", tool.hint()),
    };

    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(body) = body {
                ui.add(Label::new(theme::note(describe(body)).color(theme::BRIGHT)).truncate());
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(theme::note(hint)).truncate()));
        });
    });

    let icon = match (tool, &hand.hovered) {
        _ if hand.is_holding() => CursorIcon::Grabbing,
        (Tool::Grab, Some(hit)) if is_dynamic(hit) => CursorIcon::Grab,
        (Tool::Delete, Some(hit)) if !is_dynamic(hit) => CursorIcon::NotAllowed,
        (Tool::Shoot | Tool::Spawn | Tool::Delete, Some(_)) => CursorIcon::Crosshair,
        _ => return,
    };
    ui.ctx().set_cursor_icon(icon);
}

/// The name is left as it is, since that is how reports and exported files know the body.
fn describe(body: &BodyInfo) -> String {
    let weight = if body.motion == Motion::Dynamic { units::mass(body.mass) } else { units::words(body.motion.name()) };
    format!("{}  ·  {}  ·  {weight}", body.name, units::words(&body.material.name))
}
