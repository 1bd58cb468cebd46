//! What has broken, into how many pieces, and what that cost.

use bevy_egui::egui::{Align, Label, Layout, RichText, Ui, vec2};

use super::{Desk, theme, units};

/// Fractures in the list, newest first.
const LISTED: usize = 5;

/// The widths of the columns after the body's name, in points.
const COLUMNS: [f32; 3] = [58.0, 42.0, 44.0];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let frame = &desk.session.status.frame;
    if frame.debris.fractures == 0 {
        ui.label(theme::note("Nothing has broken yet. Try the hammer."));
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let shards = frame.bodies.iter().filter(|body| body.info.is_loose_shard()).count();
    let [shards, limit] = [shards, frame.debris.limit].map(|count| units::grouped(count as u64));
    theme::figure(ui, "Fractures", units::grouped(frame.debris.fractures));
    theme::figure(ui, "Loose shards", format!("{shards} of {limit}"))
        .on_hover_text("Past the limit, the smallest turn to dust");
    theme::figure(ui, "Dust", units::volume(frame.debris.dust_volume as f32))
        .on_hover_text("Slivers that were too small to keep, and shards past the limit");

    ui.add_space(4.0);
    row(ui, ["Latest", "Cause", "Pieces", "ms"].map(theme::note));
    for record in frame.fractures.iter().rev().take(LISTED) {
        let (cause, pieces) = (units::words(record.cause.name()), units::grouped(record.pieces as u64));
        let cells = [record.body.clone(), cause, pieces, units::rounded(record.milliseconds)];
        let triangles = units::counted(record.triangles, "triangle");
        ui.scope(|ui| row(ui, cells.map(|cell| RichText::new(cell).small())))
            .response
            .on_hover_text(format!("At {:.2} s, with {triangles}", record.time));
    }
}

fn row(ui: &mut Ui, [name, figures @ ..]: [RichText; 4]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let name_width = ui.available_width() - COLUMNS.iter().sum::<f32>();
        let mut cell = |text: RichText, width: f32, layout: Layout| {
            ui.allocate_ui_with_layout(vec2(width, 16.0), layout, |ui| {
                ui.set_min_width(width);
                ui.add(Label::new(text).truncate());
            });
        };
        cell(name, name_width, Layout::left_to_right(Align::Center));
        for (text, width) in figures.into_iter().zip(COLUMNS) {
            cell(text, width, Layout::right_to_left(Align::Center));
        }
    });
}
