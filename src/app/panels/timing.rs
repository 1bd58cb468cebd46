//! What each phase of the step costs: a stacked plot of recent steps, and a table that is also its legend.

use bevy_egui::egui::{Align2, Color32, Rect, Sense, TextStyle, Ui, Vec2b, pos2, vec2};
use egui_plot::{FilledArea, Plot, VLine};
use kerf_sim::{Phase, StepTimes};

use super::{Desk, theme, units};
use crate::app::history::{History, Spread};

/// One for each phase, from a set that colour-blind readers can tell apart. It starts again if there are more.
const COLORS: [Color32; 6] = [
    Color32::from_rgb(204, 121, 167),
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(230, 159, 0),
    Color32::from_rgb(0, 178, 130),
    Color32::from_rgb(240, 228, 66),
    Color32::from_rgb(213, 94, 0),
];

const PLOT_HEIGHT: f32 = 116.0;
const COLUMN_WIDTH: f32 = 50.0;

/// The plot is at least this many steps wide, so that the first few are not stretched across it.
const FEWEST_STEPS: f64 = 60.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let history = &desk.session.history;
    plot(ui, history);
    ui.spacing_mut().item_spacing.y = 0.0;
    table_row(ui, None, "Time in ms", ["Mean", "p99", "Worst"].map(String::from), theme::FAINT);
    for layer in Layer::all() {
        let figures = figures(history.spread(|times| layer.time(times)));
        table_row(ui, Some(layer.color()), layer.name(), figures, ui.visuals().text_color());
    }
    table_row(ui, None, "Whole step", figures(history.spread(|times| times.step_ms)), theme::BRIGHT);
    ui.add_space(2.0);
    ui.label(theme::note(match history.comparable().count() {
        0 => "No step has been taken yet.".into(),
        steps if steps < history.samples().len() => format!("Over {} since the switch.", units::counted(steps, "step")),
        steps => format!("Over the last {}.", units::counted(steps, "step")),
    }));
}

/// A band of the plot. Together they make up the whole step.
#[derive(Clone, Copy)]
enum Layer {
    Phase(Phase),
    /// What lies between the phases, which is mostly waiting for threads to wake.
    Waiting,
}

impl Layer {
    fn all() -> impl Iterator<Item = Self> {
        Phase::ALL.map(Self::Phase).into_iter().chain([Self::Waiting])
    }

    fn name(self) -> &'static str {
        match self {
            Self::Phase(phase) => phase.name(),
            Self::Waiting => "Waiting",
        }
    }

    fn color(self) -> Color32 {
        match self {
            Self::Phase(phase) => COLORS[phase as usize % COLORS.len()],
            Self::Waiting => Color32::from_rgb(88, 96, 110),
        }
    }

    fn time(self, times: &StepTimes) -> f64 {
        match self {
            Self::Phase(phase) => times.phase_ms[phase as usize],
            Self::Waiting => (times.step_ms - times.phase_ms.iter().sum::<f64>()).max(0.0),
        }
    }
}

fn plot(ui: &mut Ui, history: &History) {
    let samples = history.samples();
    let steps: Vec<f64> = samples.iter().map(|sample| sample.step as f64).collect();
    let (first, last) = (steps.first().copied().unwrap_or(1.0), steps.last().copied().unwrap_or(1.0));
    // Scaled to all but the worst hundredth, or one spike would flatten the rest. The table gives the worst.
    let mut totals: Vec<f64> = samples.iter().map(|sample| sample.times.step_ms).collect();
    totals.sort_by(f64::total_cmp);
    let top = totals.get((totals.len() * 99 / 100).saturating_sub(1)).map_or(1.0, |total| (total * 1.25).max(0.01));

    let plot = Plot::new("step time")
        .height(PLOT_HEIGHT)
        .sense(Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .show_x(false)
        .show_y(false)
        .show_axes(Vec2b::new(false, false))
        .show_grid(Vec2b::new(false, true))
        .y_grid_spacer(move |_| marks(top).map(|value| egui_plot::GridMark { value, step_size: top }).collect())
        .grid_color(Color32::from_gray(90));
    let drawn = plot.show(ui, |plot| {
        plot.set_plot_bounds_x(first..=last.max(first + FEWEST_STEPS));
        plot.set_plot_bounds_y(0.0..=top);
        let mut floor = vec![0.0; steps.len()];
        for layer in Layer::all().filter(|_| steps.len() > 1) {
            let ceiling: Vec<f64> =
                samples.iter().zip(&floor).map(|(sample, below)| below + layer.time(&sample.times)).collect();
            plot.add(
                FilledArea::new(layer.name(), &steps, &floor, &ceiling).fill_color(layer.color()).allow_hover(false),
            );
            floor = ceiling;
        }
        for (before, after) in samples.iter().zip(samples.iter().skip(1)) {
            if before.engine != after.engine {
                plot.vline(VLine::new("switch", after.step as f64).color(theme::BRIGHT).allow_hover(false));
            }
        }
    });

    // The scale is written inside the plot, which leaves it the panel's whole width.
    for value in marks(top) {
        let place = drawn.transform.position_from_point(&[first, value].into());
        let text = format!("{} ms", (value * 1e4).round() / 1e4);
        let text = ui.painter().layout_no_wrap(text, TextStyle::Small.resolve(ui.style()), theme::BRIGHT);
        let rect = Align2::LEFT_CENTER.anchor_size(place + vec2(5.0, 0.0), text.size());
        ui.painter().rect_filled(rect.expand2(vec2(3.0, 0.0)), 2.0, ui.visuals().extreme_bg_color.gamma_multiply(0.85));
        ui.painter().galley(rect.min, text, theme::BRIGHT);
    }
}

/// Up to four round values, evenly spaced, that stay clear of `top`.
fn marks(top: f64) -> impl Iterator<Item = f64> {
    let decade = 10f64.powf((top / 5.0).log10().floor());
    let gap =
        [1.0, 2.0, 5.0].map(|digit| digit * decade).into_iter().find(|&gap| gap >= top / 5.0).unwrap_or(10.0 * decade);
    (1..).map(move |index| f64::from(index) * gap).take_while(move |&value| value < 0.94 * top)
}

fn figures(spread: Option<Spread>) -> [String; 3] {
    spread.map_or(["–"; 3].map(String::from), |spread| [spread.mean, spread.p99, spread.worst].map(units::rounded))
}

/// Painted at fixed places, so that columns stand still while their figures change.
fn table_row(ui: &mut Ui, swatch: Option<Color32>, name: &str, figures: [String; 3], color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let (painter, font) = (ui.painter(), TextStyle::Body.resolve(ui.style()));
    let mut start = rect.left_center();
    if let Some(swatch) = swatch {
        painter.rect_filled(Rect::from_center_size(start + vec2(4.5, 0.0), vec2(9.0, 9.0)), 2.0, swatch);
        start.x += 15.0;
    }
    painter.text(start, Align2::LEFT_CENTER, name, font.clone(), color);
    for (column, figure) in figures.into_iter().rev().enumerate() {
        let end = pos2(rect.right() - column as f32 * COLUMN_WIDTH, start.y);
        painter.text(end, Align2::RIGHT_CENTER, figure, font.clone(), color);
    }
}
