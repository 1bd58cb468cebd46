//! How fast the engine is going, its switches, and how much it has to do.

use std::sync::LazyLock;

use bevy_egui::egui::{ComboBox, Ui};
use kerf_lanes::Simd;
use kerf_sim::MAX_THREADS;

use super::{Desk, theme, units};

const MENU_WIDTH: f32 = 150.0;

/// The thread menu goes up to the processor's count, and at least this far, to show what too many threads cost.
const FEWEST_THREAD_CHOICES: usize = 4;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

pub fn speed(ui: &mut Ui, desk: &mut Desk) {
    let (session, world) = (&desk.session, &desk.session.status.scene.world);
    let times = |ratio: Option<f64>| ratio.map_or("–".into(), |ratio| format!("{}×", units::rounded(ratio)));
    ui.spacing_mut().item_spacing.y = 0.0;
    theme::figure(
        ui,
        "Simulated to real time",
        if session.paused() { "Paused".into() } else { times(session.status.ratio) },
    )
    .on_hover_text("Below the chosen speed when steps take longer than the time that they simulate");
    let fastest = session.history.spread(|times| times.step_ms).map(|step| 1000.0 / world.step_hz / step.mean);
    theme::figure(ui, "Fastest possible", times(fastest.filter(|ratio| ratio.is_finite())))
        .on_hover_text("The time that a step simulates, over the mean time that it takes");
    let substeps = units::counted(world.substeps as usize, "sub-step");
    theme::figure(ui, "Step rate", format!("{} Hz, {substeps}", (world.step_hz * 100.0).round() / 100.0));
    // A screenshot's few frames wait for their shaders, so their rate says nothing.
    if *desk.frame_time > 0.0 && desk.screenshot.is_none() {
        theme::figure(ui, "Drawing", format!("{} frames/s", units::rounded(desk.frame_time.recip().into())));
    }
}

pub fn switches(ui: &mut Ui, desk: &mut Desk) {
    let session = &desk.session;
    let (mut simd, mut threads) = (session.status.simd, session.status.threads);
    let menu = |name: &str, chosen: String| ComboBox::from_id_salt(name).selected_text(chosen).width(MENU_WIDTH);
    theme::row(ui, "Lanes", |ui| {
        menu("lanes", lanes_label(simd)).show_ui(ui, |ui| {
            for level in Simd::supported() {
                ui.selectable_value(&mut simd, level, lanes_label(level));
            }
        });
    });
    theme::row(ui, "Threads", |ui| {
        menu("threads", units::counted(threads, "thread")).show_ui(ui, |ui| {
            for count in 1..=CORES.max(FEWEST_THREAD_CHOICES).max(threads).min(MAX_THREADS) {
                ui.selectable_value(&mut threads, count, units::counted(count, "thread"));
            }
        });
    });
    if simd != session.status.simd {
        session.set_simd(simd);
    }
    if threads != session.status.threads {
        session.set_threads(threads);
    }
}

fn lanes_label(simd: Simd) -> String {
    let name = match simd {
        Simd::Scalar => return "Scalar".into(),
        Simd::Sse => "SSE",
        Simd::Avx2 => "AVX2",
        Simd::Avx512 => "AVX-512",
        Simd::Neon => "NEON",
    };
    format!("{name}, {}", units::counted(simd.width(), "lane"))
}

pub fn counts(ui: &mut Ui, desk: &mut Desk) {
    let counts = &desk.session.status.frame.counts;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (name, count) in [
        ("Bodies", counts.bodies),
        ("Awake", counts.awake),
        ("Asleep", counts.asleep),
        ("Nearby pairs", counts.pairs),
        ("Contact manifolds", counts.manifolds),
        ("Contact points", counts.points),
        ("Joints", counts.joints),
        ("Solver colours", counts.colors),
    ] {
        theme::figure(ui, name, units::grouped(count as u64));
    }
}
