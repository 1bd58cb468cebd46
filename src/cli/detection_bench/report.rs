//! The tables and the plot of a detection benchmark.

use kerf_fastcd::{Culling, Method, Statistics};

use super::Workload;
use super::contender::{Contender, Sample};
use crate::Error;
use crate::cli::output;

/// A frame with a change of topology is compared with the median of this many after it.
const FRAMES_AFTER: usize = 10;

const PLOT_COLUMNS: usize = 90;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The first contender has the default settings. It is an error if one that cannot miss found anything else.
pub fn print(workload: Workload, threads: usize, contenders: &[Contender]) -> Result<(), Error> {
    let ours = &contenders[0].samples;
    let changes: Vec<usize> = (1..ours.len()).filter(|&frame| ours[frame].statistics.topology_changed).collect();
    let heading = format!(
        "{}: {} detection on {}, {} frames, {} to {} triangles, {} of topology, {} collisions",
        workload.name(),
        if workload.is_continuous() { "continuous" } else { "discrete" },
        output::counted(threads, "thread", "threads"),
        ours.len(),
        ours[0].statistics.triangles,
        ours[ours.len() - 1].statistics.triangles,
        output::counted(changes.len(), "change", "changes"),
        collisions(ours),
    );
    let sections =
        [heading, totals(contenders), plot(contenders, &changes), at_changes(contenders, &changes), metric(ours)];
    sections
        .iter()
        .filter(|section| !section.is_empty())
        .try_for_each(|section| output::print(&format!("{section}\n")))?;

    let differs = |other: &&Contender| other.samples.iter().zip(ours).any(|(a, b)| a.digest != b.digest);
    match contenders.iter().filter(|other| other.detector.settings.culling != Culling::Approximate).find(differs) {
        Some(other) => Err(Error::new(format!("`{}` found other collisions than the default", label(other)))),
        None => Ok(()),
    }
}

fn label(contender: &Contender) -> String {
    match contender.detector.settings {
        settings if settings.culling == Culling::default() => settings.method.name().to_owned(),
        settings => format!("{}, culling {}", settings.method.name(), settings.culling.name()),
    }
}

fn totals(contenders: &[Contender]) -> String {
    let total = |samples: &[Sample]| samples.iter().map(|sample| sample.ms).sum::<f64>();
    let ours = &contenders[0].samples;
    let rows = contenders.iter().map(|contender| {
        let samples = &contender.samples;
        let sum = |count: fn(&Statistics) -> u64| samples.iter().map(|sample| count(&sample.statistics)).sum::<u64>();
        let culled = sum(|step| step.culled_triangles) as f64 / sum(|step| step.cullable_triangles).max(1) as f64;
        vec![
            label(contender),
            format!("{:.0}", total(samples)),
            format!("{:.2}×", total(samples) / total(ours)),
            format!("{:.2}", median(samples)),
            format!("{:.1}", samples.iter().map(|sample| sample.ms).fold(0.0, f64::max)),
            (sum(Statistics::tests_made) / samples.len() as u64).to_string(),
            (sum(|step| step.leaf_pairs) / samples.len() as u64).to_string(),
            (sum(|step| step.triangles_rebuilt) / samples.len() as u64).to_string(),
            format!("{:.0}%", 100.0 * culled),
            collisions(ours).saturating_sub(collisions(samples)).to_string(),
        ]
    });
    let heading =
        ["method", "total ms", "of ours", "median", "worst", "tests", "leaf pairs", "rebuilt", "culled", "missed"];
    table(heading.map(str::to_owned).into(), rows)
        + "\n\nTests, leaf pairs and rebuilt triangles are means for a frame."
}

/// One line of bars for each contender, on one logarithmic scale. A bar is the slowest of its frames.
fn plot(contenders: &[Contender], changes: &[usize]) -> String {
    let per_bar = contenders[0].samples.len().div_ceil(PLOT_COLUMNS);
    let slowest = |samples: &[Sample]| samples.iter().map(|sample| sample.ms).fold(1e-3, f64::max);
    let bars: Vec<Vec<f64>> = contenders.iter().map(|one| one.samples.chunks(per_bar).map(slowest).collect()).collect();
    let (low, high) = bars.iter().flatten().fold((f64::MAX, 0.0_f64), |(low, high), &ms| (low.min(ms), high.max(ms)));
    let bar = |ms: &f64| BARS[(((ms / low).ln() / (high / low).ln() * BARS.len() as f64) as usize).min(BARS.len() - 1)];
    let mut lines = vec![format!("Time for each frame, from {low:.2} to {high:.1} ms on a logarithmic scale:")];
    lines.extend(
        contenders
            .iter()
            .zip(&bars)
            .map(|(one, bars)| format!("{:28}{}", label(one), String::from_iter(bars.iter().map(bar)))),
    );
    let mark = |column: usize| if changes.iter().any(|frame| frame / per_bar == column) { '^' } else { ' ' };
    lines.extend(
        (!changes.is_empty())
            .then(|| format!("{:28}{}", "change of topology", String::from_iter((0..bars[0].len()).map(mark)))),
    );
    lines.join("\n")
}

fn at_changes(contenders: &[Contender], changes: &[usize]) -> String {
    let ours = &contenders[0].samples;
    let others = [Method::FullRebuild, Method::SpatialHash, Method::ContourTest];
    let mut heading = ["change at frame", "ours, ms", "of the next ten"].map(str::to_owned).to_vec();
    heading.extend(others.map(|method| format!("{} of ours", method.name())));
    let rows = changes.iter().filter(|&&frame| frame + 1 < ours.len()).map(|&frame| {
        let (ms, next) = (ours[frame].ms, &ours[frame + 1..ours.len().min(frame + 1 + FRAMES_AFTER)]);
        let mut row = vec![frame.to_string(), format!("{ms:.1}"), format!("{:.2}×", ms / median(next))];
        let others = contenders.iter().filter(|other| others.contains(&other.detector.settings.method));
        row.extend(others.map(|other| format!("{:.2}×", other.samples[frame].ms / ms)));
        row
    });
    if changes.is_empty() { String::new() } else { table(heading, rows) }
}

fn metric(samples: &[Sample]) -> String {
    let series = |of: fn(&Statistics) -> f64| samples.iter().map(|sample| of(&sample.statistics)).collect::<Vec<_>>();
    let (made, estimated) = (series(|step| step.tests_made() as f64), series(|step| step.tests_estimated));
    let with = |other: &[f64]| correlation(&made, other).map_or("none".to_owned(), |value| format!("{value:.2}"));
    format!(
        "Tests made are {:.2} times those estimated. Across frames, their correlation with the estimate is {}, with the \
         triangles {}, and with the triangles that are not culled {}.",
        made.iter().sum::<f64>() / estimated.iter().sum::<f64>().max(1.0),
        with(&estimated),
        with(&series(|step| step.triangles as f64)),
        with(&series(|step| (step.triangles - step.culled_triangles) as f64)),
    )
}

/// Pearson's. `None` if either series is constant.
fn correlation(a: &[f64], b: &[f64]) -> Option<f64> {
    let mean = |series: &[f64]| series.iter().sum::<f64>() / series.len() as f64;
    let covariance = |a: &[f64], b: &[f64]| {
        let (a_mean, b_mean) = (mean(a), mean(b));
        a.iter().zip(b).map(|(a, b)| (a - a_mean) * (b - b_mean)).sum::<f64>()
    };
    Some(covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()).filter(|value| value.is_finite())
}

fn collisions(samples: &[Sample]) -> usize {
    samples.iter().map(|sample| sample.collisions).sum()
}

fn median(samples: &[Sample]) -> f64 {
    let mut times: Vec<f64> = samples.iter().map(|sample| sample.ms).collect();
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}

/// In Markdown, with every column but the first set to the right.
fn table(heading: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut rows: Vec<Vec<String>> = std::iter::once(heading).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    rows.insert(
        1,
        widths
            .iter()
            .enumerate()
            .map(|(column, &width)| format!("{:->width$}", if column == 0 { "" } else { ":" }))
            .collect(),
    );
    let line = |row: &Vec<String>| {
        let rest: String = row.iter().zip(&widths).skip(1).map(|(cell, &width)| format!(" {cell:>width$} |")).collect();
        format!("| {:width$} |{rest}", row[0], width = widths[0])
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
