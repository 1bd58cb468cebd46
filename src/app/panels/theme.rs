//! The panels' colours and spacing, and the few widgets that several of them share.

use bevy::color::{ColorToPacked, Srgba};
use bevy_egui::egui::{
    self, Align, Button, Color32, Context, FontId, Frame, Layout, Margin, Response, RichText, Sense, Stroke, TextStyle,
    Ui, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(255, 184, 92);
pub const BRIGHT: Color32 = Color32::from_rgb(244, 246, 249);
pub const FAINT: Color32 = Color32::from_rgb(158, 166, 178);
pub const ERROR: Color32 = Color32::from_rgb(255, 128, 118);
pub const RECORDING: Color32 = Color32::from_rgb(255, 110, 150);
const TEXT: Color32 = Color32::from_rgb(216, 221, 228);
const BAR: Color32 = Color32::from_rgb(22, 25, 30);
const PANEL: Color32 = Color32::from_rgb(30, 34, 41);
pub const LINE: Color32 = Color32::from_rgb(52, 58, 68);

pub fn apply(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        for (kind, size) in [(TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Small, 11.5)] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        // On a slow renderer an animation is a few stray frames, and it would be caught half-way in a screenshot.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 3.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.tooltip_width = 280.0;
        style.spacing.scroll =
            egui::style::ScrollStyle { bar_width: 5.0, foreground_color: false, ..egui::style::ScrollStyle::solid() };

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BAR);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = Color32::from_rgb(92, 68, 36);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 214, 156));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (LINE, LINE);
        let lit = Color32::from_rgb(70, 78, 91);
        for state in [&mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (lit, lit, Stroke::NONE);
        }
    });
}

pub fn bar() -> Frame {
    Frame::new().fill(BAR).inner_margin(Margin::symmetric(10, 6))
}

pub fn side() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 0))
}

pub fn title(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).size(11.5).extra_letter_spacing(0.8).color(ACCENT)
}

pub fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(FAINT)
}

pub fn color(color: Srgba) -> Color32 {
    let [red, green, blue] = color.to_u8_array_no_alpha();
    Color32::from_rgb(red, green, blue)
}

/// A small square of colour, for a legend.
pub fn swatch(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(9.0, 9.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, color);
}

/// A row with a name on the left, and whatever `add` adds on the right.
pub fn row(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) -> Response {
    let row = ui.horizontal(|ui| {
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), add);
    });
    row.response
}

pub fn figure(ui: &mut Ui, name: &str, value: impl Into<String>) -> Response {
    row(ui, name, |ui| drop(ui.colored_label(BRIGHT, value.into())))
}

/// Buttons of equal width across the panel, of which one is chosen.
pub fn segments<T: Copy + PartialEq, const N: usize>(ui: &mut Ui, chosen: &mut T, choices: [(T, &str); N]) {
    const GAP: f32 = 2.0;
    let width = ((ui.available_width() + GAP) / N as f32 - GAP).floor();
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (GAP, 0.0);
        for (choice, label) in choices {
            if ui.add_sized([width, 22.0], Button::new(label).selected(*chosen == choice)).clicked() {
                *chosen = choice;
            }
        }
    });
}
