//! The few lines that end a run with no window.

use kerf_sim::Phase;

use super::output::counted;
use crate::{Cloth, Motion, Report};

pub fn summary(scene_name: &str, report: &Report) -> String {
    let dynamic = report.bodies.iter().filter(|body| body.motion == Motion::Dynamic).count();
    let asleep = report.bodies.iter().filter(|body| body.asleep).count();
    let mut lines = vec![
        format!("scene    {scene_name}"),
        format!("bodies   {} ({dynamic} dynamic, {asleep} asleep)", report.bodies.len()),
        format!("steps    {} ({:.2} s simulated)", report.steps, report.time),
        format!("engine   {}, {}", counted(report.threads, "thread", "threads"), report.simd),
    ];
    if !report.cloths.is_empty() {
        let total = |count: fn(&Cloth) -> usize| report.cloths.iter().map(count).sum::<usize>();
        let triangles = counted(total(|cloth| cloth.triangles), "triangle", "triangles");
        let pieces = counted(total(|cloth| cloth.pieces), "piece", "pieces");
        lines.insert(2, format!("cloths   {} ({triangles} in {pieces})", report.cloths.len()));
    }
    if !report.step_ms.is_empty() {
        lines.extend(timing_lines(report));
    }
    lines.push(format!("state    {}", report.state_hash));
    lines.join("\n")
}

fn timing_lines(report: &Report) -> [String; 3] {
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    let mut sorted = report.step_ms.clone();
    sorted.sort_by(f64::total_cmp);
    let percentile = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1];
    let phases = Phase::ALL.map(|phase| format!("{} {:.3} ms", phase.name(), mean(&report.phase_ms[phase.name()])));
    let seconds = sorted.iter().sum::<f64>() / 1000.0;
    [
        format!("step     mean {:.3} ms, p99 {:.3} ms, worst {:.3} ms", mean(&sorted), percentile(99), percentile(100)),
        format!("phases   {}", phases.join(", ")),
        format!("speed    {:.2}× real time ({seconds:.2} s of stepping)", report.time / seconds),
    ]
}
