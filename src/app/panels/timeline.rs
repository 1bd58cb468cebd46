//! The bar under the view: undo, and the run so far to scrub along.

use bevy_egui::egui::{Align, Button, Layout, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::{Desk, Wish, theme, units};
use crate::app::runner::REWIND_MEMORY;

/// In points.
const UNDO_WIDTH: f32 = 96.0;
const CLOCK_WIDTH: f32 = 128.0;
const KNOB_RADIUS: f32 = 6.0;

/// The latest deeds that get a tick.
const MOST_TICKS: usize = 200;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        if !desk.session.status.is_playback {
            let name = desk.session.next_undo();
            let undo = Button::new(name.map_or("Undo".into(), |name| format!("Undo {name}"))).truncate();
            let undo = ui.add_enabled_ui(name.is_some(), |ui| ui.add_sized([UNDO_WIDTH, 18.0], undo)).inner;
            desk.wishes.0.extend(
                undo.on_hover_text("Take back the last cut, blow or edit (Ctrl+Z)").clicked().then_some(Wish::Undo),
            );
        }
        track(ui, desk, (ui.available_width() - CLOCK_WIDTH).max(4.0 * KNOB_RADIUS));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let frame = &desk.session.status.frame;
            ui.weak(format!("step {}", units::grouped(frame.step)));
            ui.colored_label(theme::BRIGHT, format!("{:.2} s", frame.time));
        });
    });
}

fn track(ui: &mut Ui, desk: &mut Desk, width: f32) {
    let session = &mut *desk.session;
    // It takes no focus, or the keys would stop working after a click on it.
    let (area, response) = ui.allocate_exact_size(vec2(width, 18.0), Sense::CLICK | Sense::DRAG);
    let (ends, (first, last)) = (area.x_range().shrink(KNOB_RADIUS), session.status.span.clone().into_inner());
    let along = |place: u64| {
        ends.min + ends.span() * (place.saturating_sub(first) as f32 / (last - first).max(1) as f32).min(1.0)
    };
    let present = session.seeking().unwrap_or(session.status.place);
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = f64::from(((pointer.x - ends.min) / ends.span()).clamp(0.0, 1.0));
        let place = first + (share * (last - first) as f64).round() as u64;
        if place != present || !session.paused() {
            session.seek(place);
        }
    }

    let (painter, y) = (ui.painter(), area.center().y);
    let bar = |to: f32| Rect::from_x_y_ranges(ends.min..=to, y - 2.0..=y + 2.0);
    painter.rect_filled(bar(ends.max), 2.0, theme::LINE);
    painter.rect_filled(bar(along(session.status.place)), 2.0, theme::ACCENT.gamma_multiply(0.6));
    for deed in session.status.deeds.iter().rev().take(MOST_TICKS) {
        painter.vline(along(deed.step), y - 6.0..=y + 6.0, Stroke::new(1.0, theme::BRIGHT));
    }
    painter.circle_filled(
        pos2(along(present), y),
        KNOB_RADIUS,
        if session.seeking().is_some() { theme::FAINT } else { theme::ACCENT },
    );
    let [used, most] = [session.status.rewind_bytes, REWIND_MEMORY].map(|bytes| bytes.div_ceil(1 << 20));
    response.on_hover_text(match session.status.is_playback {
        true => "Drag to go to any moment of the recording.".into(),
        false => format!("Drag to go back, and play to carry on from there. The past takes {used} of {most} MiB."),
    });
}
