//! Errors and warnings, in a strip below the view until they are dismissed.

use bevy_egui::egui::{Align, Label, Layout, Panel, RichText, ScrollArea, TextStyle, Ui, WidgetText};

use super::{theme, units};
use crate::app::session::Session;

/// The share of the view's height that the text may take before it scrolls.
const MOST_HEIGHT: f32 = 0.35;

/// Warnings listed. Each costs time in every frame, and the report has them all.
const MOST_WARNINGS: usize = 50;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let warnings = session.warnings();
    // Set in a fixed width, since both may quote a line of a file with a caret under it.
    let (heading, color, text) = match &session.error {
        Some(error) => (error.heading.to_owned(), theme::ERROR, error.detail.trim_end().to_owned()),
        None if warnings.is_empty() => return,
        None => {
            let listed = warnings[..warnings.len().min(MOST_WARNINGS)].join("\n");
            (units::counted(warnings.len(), "warning"), theme::ACCENT, listed)
        }
    };
    let text = RichText::new(text).monospace();
    let margins = theme::bar().total_margin().sum();
    let galley =
        WidgetText::from(text).into_galley(ui, None, ui.available_width() - margins.x - 14.0, TextStyle::Monospace);
    let height = galley.size().y.min(ui.available_height() * MOST_HEIGHT) + margins.y + 28.0;

    Panel::bottom("notices").resizable(false).exact_size(height).frame(theme::bar()).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.colored_label(color, format!("⚠ {heading}"));
            if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Dismiss").clicked()).inner {
                session.dismiss_notice();
            }
        });
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| ui.add(Label::new(galley)));
    });
}
