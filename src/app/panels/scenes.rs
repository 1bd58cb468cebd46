//! The list of scenes.

use bevy_egui::egui::{Button, Frame, Margin, Ui, vec2};

use super::{Desk, theme};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let library = &desk.session.library;
    let mut clicked = None;
    (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(0.0, 0.0), 4.0);
    // In two columns, or the list would push the tools out of sight.
    let rows = library.entries.len().div_ceil(2);
    ui.columns(2, |columns| {
        for (index, entry) in library.entries.iter().enumerate() {
            let (ui, current) = (&mut columns[index / rows], index == library.current);
            let title =
                if library.loading() == Some(index) && !library.is_reloading() { "Loading…" } else { &entry.title };
            let response = ui.add(Button::selectable(current, title).truncate().min_size(vec2(0.0, 20.0)));
            if response.on_hover_text(if current { "Read this scene again" } else { &entry.description }).clicked() {
                clicked = Some(index);
            }
        }
    });
    // Below the list and not within it, so that no line moves from under the pointer when it is clicked.
    Frame::new().inner_margin(Margin { left: 4, top: 5, ..Margin::ZERO }).show(ui, |ui| {
        ui.label(theme::note(&library.entries[library.current].description));
    });
    if let Some(index) = clicked {
        desk.session.open(index);
    }
}
