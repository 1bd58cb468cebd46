//! The list of scenes.

use bevy_egui::egui::style::{ScrollAnimation, ScrollStyle};
use bevy_egui::egui::{Align, Button, Frame, Margin, ScrollArea, Ui, vec2};

use super::{Desk, theme};

/// In points.
const ROW: f32 = 20.0;

/// More would push the tools out of sight. The half shows that there is more to scroll to.
const ROWS_SHOWN: f32 = 9.5;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let library = &desk.session.library;
    let mut clicked = None;
    (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(0.0, 0.0), 4.0);
    // A second bar with room of its own would cut the longer titles short.
    ui.spacing_mut().scroll = ScrollStyle { dormant_handle_opacity: 0.5, ..ScrollStyle::floating() };
    let shown = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or("scene shown".into(), 0), library.current));
    let list = |columns: &mut [Ui]| {
        for (index, entry) in library.entries.iter().enumerate() {
            let (ui, current) = (&mut columns[index % 2], index == library.current);
            let title =
                if library.loading() == Some(index) && !library.is_reloading() { "Loading…" } else { &entry.title };
            let response = ui.add(Button::selectable(current, title).truncate().min_size(vec2(0.0, ROW)));
            if current && shown != index {
                response.scroll_to_me_animation(Some(Align::Center), ScrollAnimation::none());
            }
            if response.on_hover_text(if current { "Read this scene again" } else { &entry.description }).clicked() {
                clicked = Some(index);
            }
        }
    };
    ScrollArea::vertical()
        .max_height(ROWS_SHOWN * ROW)
        .min_scrolled_height(ROWS_SHOWN * ROW)
        .show(ui, |ui| ui.columns(2, list));
    // Below the list and not within it, so that no line moves from under the pointer when it is clicked.
    Frame::new().inner_margin(Margin { left: 4, top: 5, ..Margin::ZERO }).show(ui, |ui| {
        ui.label(theme::note(&library.entries[library.current].description));
    });
    if let Some(index) = clicked {
        desk.session.open(index);
    }
}
