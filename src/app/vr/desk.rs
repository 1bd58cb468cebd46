//! The window's bar for the headset, under the toolbar.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{Button, Label, Panel, Ui};

use super::lifecycle::Link;
use super::room::Spectator;
use crate::app::Quality;
use crate::app::panels::theme;

/// What the bar shows and changes. There is none without `--vr`.
#[derive(SystemParam)]
pub struct Headset<'w> {
    link: Option<ResMut<'w, Link>>,
    spectator: Option<ResMut<'w, Spectator>>,
}

impl Headset<'_> {
    pub fn show(&mut self, ui: &mut Ui, quality: &mut Quality) {
        let (Some(link), Some(spectator)) = (&mut self.link, &mut self.spectator) else { return };
        Panel::top("headset").frame(theme::bar()).show(ui, |ui| {
            ui.horizontal(|ui| {
                let button = Button::new(if link.is_wanted { "Leave VR" } else { "Enter VR" });
                let button = ui.add_enabled(link.can_toggle(), button);
                link.is_wanted ^= button.on_hover_text("Stop or start the headset's session (F9)").clicked();
                ui.selectable_value(quality, Quality::Vr, "VR quality");
                ui.checkbox(&mut spectator.follows_head, "Show the wearer's view");
                ui.add_space(10.0);
                ui.add(Label::new(theme::note(format!("{}: {}", link.headset, link.describe()))).truncate());
            });
        });
    }
}
