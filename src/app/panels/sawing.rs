//! What the saws are cutting, and how fast.

use bevy_egui::egui::Ui;
use kerf_sim::{Phase, SawTally, StepTimes};

use super::{Desk, theme, units};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let tally = &desk.session.status.frame.sawing;
    if desk.session.status.scene.saws.is_empty() && *tally == SawTally::default() {
        ui.label(theme::note("Nothing has been cut yet. Try a slice."));
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let [touched, triangles] = [tally.touched, tally.triangles].map(|count| units::grouped(count as u64));
    theme::figure(ui, "Bodies being cut", units::grouped(tally.bodies as u64));
    theme::figure(ui, "Triangles touched", format!("{touched} of {triangles}"))
        .on_hover_text("Those that the open slots have cut or removed, of all in those bodies");
    theme::figure(ui, "Cutting rate", format!("{}/s", units::volume(tally.rate.max(0.0) as f32)));
    let history = &desk.session.history;
    if let (Some(last), Some(spread)) = (history.samples().back(), history.spread(saw_time)) {
        let [last, worst] = [saw_time(&last.times), spread.worst].map(units::rounded);
        theme::figure(ui, "Saw time", format!("{last} ms, worst {worst}"))
            .on_hover_text("The Saw phase of the last step, and the worst of the steps in the plot");
    }
    theme::figure(ui, "Sawdust", units::volume(tally.sawdust as f32));
    theme::figure(ui, "Bodies parted", units::grouped(tally.partings));
}

fn saw_time(times: &StepTimes) -> f64 {
    times.phase_ms[Phase::Saw as usize]
}
