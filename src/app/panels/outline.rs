//! The list of everything in the scene's files, with the buttons that add, duplicate and delete.

use bevy_egui::egui::{Button, RichText, ScrollArea, Ui, vec2};
use kerf_edit::Step;
use kerf_scene::keys::THINGS;

use super::{Desk, Wish, theme};
use crate::app::library::file_name;

/// In points.
const ROW_HEIGHT: f32 = 20.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    buttons(ui, desk);
    let (draft, mut clicked) = (&desk.session.document.draft, None);
    let (selected, main) = (desk.editor.selected(&desk.session), draft.main_file().map(|(path, _)| path));
    let height = (ui.clip_rect().bottom() - ui.cursor().top() - 10.0).max(ROW_HEIGHT);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut list = ScrollArea::vertical().id_salt("items").max_height(height).auto_shrink([false, true]);
    // A selection that is made in the view is brought into sight, once.
    let (row, id) =
        (selected.and_then(|own| draft.items().iter().position(|item| item.is_same(own))), ui.id().with("shown"));
    if let Some(row) = row.filter(|_| ui.data(|data| data.get_temp(id)) != Some(row)) {
        list = list.vertical_scroll_offset((row as f32 * ROW_HEIGHT - 0.5 * height).max(0.0));
    }
    list.show_rows(ui, ROW_HEIGHT, draft.items().len(), |ui, rows| {
        for (index, item) in rows.clone().zip(&draft.items()[rows]) {
            let kind = RichText::new(if item.label.starts_with(item.thing.noun) { "" } else { item.thing.noun })
                .small()
                .weak();
            let label = if Some(item.file.as_path()) == main {
                RichText::new(&item.label)
            } else {
                RichText::new(&item.label).italics()
            };
            let button = Button::selectable(row == Some(index), label).right_text(kind).truncate();
            let response = ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT)));
            if response.on_hover_text(format!("In {}", file_name(&item.file))).clicked() {
                clicked = Some((index, item.clone()));
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, clicked.as_ref().map(|(index, _)| *index).or(row)));
    if draft.items().is_empty() {
        ui.label(theme::note("The scene is empty. Add a body to begin."));
    }
    if let Some((_, item)) = clicked {
        desk.editor.select(Some(item));
    }
}

fn buttons(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        ui.menu_button("Add", |ui| {
            ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 120.0).show(ui, |ui| {
                for thing in &THINGS {
                    let button = ui.add_enabled(desk.session.document.draft.can_add(thing), Button::new(thing.noun));
                    if button.on_hover_text(thing.table().meaning).clicked() {
                        desk.editor.add(thing, &mut desk.session, (&desk.orbit, &desk.bodies));
                    }
                }
            });
        });
        let selected = desk.editor.selected(&desk.session);
        let has_peers =
            selected.is_some_and(|item| item.is("material") || matches!(item.address.last(), Some(Step::Index(_))));
        for (label, hint, is_possible, wish) in [
            ("Duplicate", "Put a copy beside it (Ctrl+D)", has_peers, Wish::Duplicate),
            ("Delete", "Delete it, and what depends on it (Delete)", selected.is_some(), Wish::Delete),
        ] {
            desk.wishes
                .0
                .extend(ui.add_enabled(is_possible, Button::new(label)).on_hover_text(hint).clicked().then_some(wish));
        }
    });
    ui.add_space(4.0);
}
