//! The continuous test. It moves time forward only as far as it can prove that the features are apart.
//!
//! Two proofs take turns. The features are apart while the volume that they span is not zero. And they are apart while
//! every corner of their gap (see `gap`) lies beyond the origin in one fixed direction, which is linear in time and also
//! serves where they lie in one plane. A badly chosen direction can only shorten the advance, so the sole rounding that
//! matters is that of one dot product. Where neither proof advances, the features touch, to within `TOUCH`.

use glam::DVec3;
use kerf_lanes::Vectors;

use super::Touch;
use super::cubic::Volume;
use super::gap::{Gap, Shape};
use crate::tolerance::{MOST_ADVANCES, TOUCH};

pub fn first_touch(shape: Shape, start: [DVec3; 4], end: [DVec3; 4]) -> Option<Touch> {
    let (start, end) = (shape.spans(start), shape.spans(end));
    let size: f64 = (0..3).map(|span| start[span].abs().max_element() + end[span].abs().max_element()).sum();
    if !start.iter().chain(&end).all(|span| span.is_finite()) {
        return None;
    }
    let scale = size.max(f64::MIN_POSITIVE).recip();
    let change = each_span(|span| (end[span] - start[span]) * scale);
    let start = each_span(|span| start[span] * scale);
    let spans_at = |time: f64| each_span(|span| start[span] + change[span] * time);

    let volume = Volume::new(start, change);
    let velocities = corners(shape, change);
    let (mut time, mut came_from) = (0.0, DVec3::ZERO);
    for _ in 0..MOST_ADVANCES {
        let before = time;
        time = volume.next_zero(before)?;
        let spans = spans_at(time);
        if time > before {
            came_from = spans[1].cross(spans[2]) * volume.at(before).signum();
        }
        if let Some(place) = plain_touch(shape, spans) {
            return Some(describe(shape, time, place, spans, change, came_from));
        }
        let Some((advance, direction)) = longest_advance(shape, spans, &velocities, 1.0 - time) else { break };
        (time, came_from) = (time + advance, direction);
        if time > 1.0 {
            return None;
        }
    }
    let [offset, first, second] = spans_at(time).map(|span| Vectors::<f32>::splat(span.as_vec3()));
    Some(describe(shape, time, Gap { offset, first, second }.nearest(shape), spans_at(time), change, came_from))
}

/// `[0, 1, 2].map`, which is not inlined here.
#[inline(always)]
fn each_span(span: impl Fn(usize) -> DVec3) -> [DVec3; 3] {
    [span(0), span(1), span(2)]
}

/// The (u, v) of a touch well within both features, which most are. It only saves the search for a direction.
#[inline]
fn plain_touch(shape: Shape, [offset, first, second]: [DVec3; 3]) -> Option<(f32, f32)> {
    let normal = first.cross(second);
    let dual = normal * normal.length_squared().recip();
    let (u, v) = (offset.cross(second).dot(dual), first.cross(offset).dot(dual));
    let is_inside = (u >= 0.0) & (v >= 0.0) & (if shape == Shape::EdgeEdge { u.max(v) } else { u + v } <= 1.0);
    (is_inside && (offset - first * u - second * v).length_squared() <= TOUCH * TOUCH).then_some((u as f32, v as f32))
}

/// In order round the gap. A triangle repeats one.
fn corners(shape: Shape, [offset, first, second]: [DVec3; 3]) -> [DVec3; 4] {
    let far = if shape == Shape::EdgeEdge { offset - first - second } else { offset - second };
    [offset, offset - first, far, offset - second]
}

/// How long some direction keeps the features apart, and that direction. One that lasts for `enough` ends the search.
fn longest_advance(shape: Shape, spans: [DVec3; 3], velocities: &[DVec3; 4], enough: f64) -> Option<(f64, DVec3)> {
    let corners = corners(shape, spans);
    let mut best: Option<(f64, DVec3)> = None;
    for choice in 0..5 {
        let direction = match choice {
            4 => from_plane(spans),
            side => from_side(corners[side], corners[(side + 1) % 4]),
        };
        let height = |corner: usize| corners[corner].dot(direction);
        let heights = [height(0), height(1), height(2), height(3)];
        let touch = TOUCH * direction.abs().element_sum() + f64::MIN_POSITIVE;
        if heights.iter().fold(true, |all, &height| all & (height > touch)) {
            let falls = velocities.iter().map(|velocity| -velocity.dot(direction));
            let times =
                falls.zip(heights).filter(|&(fall, _)| fall > 0.0).map(|(fall, height)| (height - 0.5 * touch) / fall);
            let advance = times.fold(f64::INFINITY, f64::min);
            if best.is_none_or(|(longest, _)| advance > longest) {
                best = Some((advance, direction));
            }
            if advance > enough {
                break;
            }
        }
    }
    best
}

/// Towards the nearest point of a side. Cross products keep it square to the side however near that passes.
fn from_side(from: DVec3, to: DVec3) -> DVec3 {
    let side = to - from;
    match (from.dot(side) >= 0.0, to.dot(side) <= 0.0) {
        (true, _) => from,
        (_, true) => to,
        _ => side.cross(from.cross(side)),
    }
}

/// Towards the gap's plane, and square to both spans even where they are almost parallel.
fn from_plane([offset, first, second]: [DVec3; 3]) -> DVec3 {
    let normal = first.cross(second * first.length_squared() - first * first.dot(second));
    normal * normal.dot(offset).signum()
}

fn describe(
    shape: Shape,
    time: f64,
    (u, v): (f32, f32),
    spans: [DVec3; 3],
    change: [DVec3; 3],
    came_from: DVec3,
) -> Touch {
    let normal = came_from.try_normalize().unwrap_or_else(|| {
        // They touched from the start, so only their motion tells one side from the other.
        let velocity = change[0] - change[1] * f64::from(u) - change[2] * f64::from(v);
        let normal = spans[1].cross(spans[2]).try_normalize().unwrap_or(velocity.normalize_or_zero());
        if normal.dot(velocity) > 0.0 { -normal } else { normal }
    });
    Touch { time, weights: shape.weights(u, v), normal: normal.as_vec3() }
}
