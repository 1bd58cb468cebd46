//! The list of scenes.

use bevy_egui::egui::{Button, Frame, Margin, Ui, vec2};

use super::{Desk, theme};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let library = &desk.session.library;
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, entry) in library.entries.iter().enumerate() {
        let current = index == library.current;
        let state = if library.loading() == Some(index) { "Loading…" } else { "" };
        let button = Button::selectable(current, entry.title.as_str()).right_text(theme::note(state)).truncate();
        let response = ui.add(button.min_size(vec2(ui.available_width(), 20.0)));
        if response.on_hover_text(if current { "Read this scene again" } else { &entry.description }).clicked() {
            clicked = Some(index);
        }
    }
    // Below the list and not within it, so that no line moves from under the pointer when it is clicked.
    Frame::new().inner_margin(Margin { left: 7, top: 5, ..Margin::ZERO }).show(ui, |ui| {
        ui.label(theme::note(&library.entries[library.current].description));
    });
    if let Some(index) = clicked {
        desk.session.open(index);
    }
}
