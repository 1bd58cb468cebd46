//! The bar along the top: the clock and its controls.

use bevy_egui::egui::{Align, Button, ComboBox, Layout, RichText, Ui, vec2};

use super::{Desk, Wish, files, theme};
use crate::app::session::SPEEDS;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.spacing_mut().interact_size.y = 24.0;
    ui.horizontal(|ui| {
        ui.label(RichText::new("Kerf").size(18.0).color(theme::ACCENT));
        ui.add_space(4.0);
        ui.menu_button("File", |ui| files::menu(ui, desk));
        let edit = ui.add_enabled(!desk.session.status.is_playback, Button::new("✏ Edit").selected(desk.editor.is_on));
        desk.wishes.0.extend(
            edit.on_hover_text("Edit the scene's files, or go back to the sandbox (Ctrl+E)")
                .clicked()
                .then_some(Wish::Edit),
        );
        ui.add_space(6.0);

        let (session, settings) = (&mut *desk.session, &mut *desk.settings);
        let paused = session.paused();
        let play = Button::new(if paused { "⏵ Play" } else { "⏸ Pause" }).selected(paused).min_size(vec2(72.0, 0.0));
        if ui.add(play).on_hover_text("Pause or play (Space)").clicked() {
            session.set_paused(!paused);
        }
        if ui.button("⏭ Step").on_hover_text("Take one step (full stop)").clicked() {
            session.advance(1);
        }
        if ui.button("⟲ Reset").on_hover_text("Go back to the scene's start (R)").clicked() {
            session.reset();
        }

        let mut speed = session.speed();
        let menu = ComboBox::from_id_salt("speed").width(104.0).show_index(ui, &mut speed, SPEEDS.len(), speed_label);
        if menu.on_hover_text("Slow motion (− and +)").changed() {
            session.set_speed(speed);
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            settings.help ^=
                ui.add(Button::new("Help").selected(settings.help)).on_hover_text("Show the controls (H)").clicked();
            let panels = if settings.panels { "Hide panels" } else { "Show panels" };
            settings.panels ^= ui.button(panels).on_hover_text("Make room for the view (P)").clicked();
            let silence = desk.sound.0.as_ref().err();
            let mute = Button::new(if settings.muted || silence.is_some() { "Sound off" } else { "Sound on" });
            let mute = ui.add_enabled(silence.is_none(), mute).on_hover_text("Mute the sound, or restore it (M)");
            settings.muted ^= mute.on_disabled_hover_text(silence.map_or("", String::as_str)).clicked();
            if let Some(file) = &session.status.taping {
                ui.colored_label(theme::RECORDING, "⏺ Rec").on_hover_text(format!("Recording to {}", file.display()));
            }
        });
    });
}

fn speed_label(index: usize) -> String {
    if index == 0 { "Full speed".into() } else { format!("1/{} speed", SPEEDS[index].recip().round()) }
}
