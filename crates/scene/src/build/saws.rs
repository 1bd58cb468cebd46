//! The `[[saw]]` tables.

use crate::diagnostics::Diagnostics;
use crate::limits::SAME_POINT;
use crate::saw::Saw;
use crate::text::Fields;

pub(super) fn read(saw: Fields, diagnostics: &mut Diagnostics) -> Option<Saw> {
    let mut stroke: Vec<(f64, _)> = Vec::new();
    for key in saw.tables("stroke").into_iter().flatten() {
        let (Some(time), Some(heel), Some(tip)) = (key.number("time"), key.vector("heel"), key.vector("tip")) else {
            continue;
        };
        if let Some(&(previous, _)) = stroke.last().filter(|(previous, _)| time <= *previous) {
            diagnostics.error(
                key.place("time"),
                format!("a stroke's times must increase, but {time:?} comes after {previous:?}"),
            );
        }
        if heel.distance(tip) < SAME_POINT {
            diagnostics.error(key.place("tip"), "`heel` and `tip` are in one place, so the saw has no edge");
        }
        stroke.push((time, [heel.as_dvec3(), tip.as_dvec3()]));
    }
    Some(Saw { kerf: saw.number("kerf")? as f32, stroke })
}
