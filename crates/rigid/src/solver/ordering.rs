//! From the pairs' manifolds to the lanes of batches. Only their colours affect the result.

use kerf_lanes::in_shares;

use super::batch::Constraint;
use super::coloring::{Palette, UNCOLORED};
use super::mirror::{UNMOVED, ZONES};
use crate::manifold::MAX_POINTS;
use crate::pairs::{Pairs, Run};

/// Zones are joined until they have about this many manifolds each.
const MANIFOLDS_PER_ZONE: usize = 512;

/// The constraints of one colour, by their number of points.
pub type Color<'a> = [Vec<Constraint<'a>>; MAX_POINTS];

/// The constraints of each of a colour's batches.
pub type Lineup<'a, 'b> = Vec<&'a mut [Constraint<'b>]>;

/// For each run, one for each manifold that has a body to move.
pub fn constraints_of<'a>(pairs: &'a mut Pairs, zones: &[u8]) -> Vec<Vec<Constraint<'a>>> {
    in_shares(pairs.runs_mut(), |run: &'a mut Run| {
        run.prefetch_contacts();
        let mut constraints = Vec::with_capacity(run.manifolds);
        for (bodies, manifolds) in run.manifolds_mut() {
            let zones = bodies.map(|end| zones[end as usize]);
            for manifold in manifolds.iter_mut().filter(|_| zones != [UNMOVED; 2]) {
                constraints.push(Constraint { bodies, zones, color: 0, points: manifold.len, manifold });
            }
        }
        constraints
    })
}

/// The colours that are used, in order, and what found none. One thread must do this, so it does no more.
pub fn color_contacts<'a>(palette: &mut Palette, mut runs: Vec<Vec<Constraint<'a>>>) -> (Vec<Color<'a>>, Color<'a>) {
    let mut counts = [[0; MAX_POINTS]; UNCOLORED as usize + 1];
    for constraint in runs.iter_mut().flatten() {
        constraint.color = palette.pick(constraint.bodies, constraint.zones.map(|zone| zone != UNMOVED));
        counts[usize::from(constraint.color)][usize::from(constraint.points) - 1] += 1;
    }
    let mut colors: Vec<Color> = counts.iter().map(|counts| counts.map(Vec::with_capacity)).collect();
    runs.into_iter().flatten().for_each(|constraint| {
        colors[usize::from(constraint.color)][usize::from(constraint.points) - 1].push(constraint);
    });
    let uncolored = colors.pop().unwrap_or_default();
    colors.retain(|color| color.iter().any(|alike| !alike.is_empty()));
    (colors, uncolored)
}

/// Each colour's batches are put in the order of their zones, so that a thread's share of one colour has much the same
/// bodies as its share of the next.
pub fn line_up<'a, 'b>(colors: &'a mut [Color<'b>], width: usize) -> Vec<Lineup<'a, 'b>> {
    let zones = (colors.iter().flatten().map(Vec::len).sum::<usize>() / MANIFOLDS_PER_ZONE).clamp(1, ZONES);
    let of_color = |color: &'a mut Color<'b>| {
        for alike in color.iter_mut().filter(|alike| zones > 1 && alike.len() > width) {
            *alike = sorted_by_zone(std::mem::take(alike), |constraint| constraint.zone() * zones / ZONES);
        }
        let lanes = color.iter_mut().flat_map(|alike| alike.chunks_mut(width)).collect();
        sorted_by_zone(lanes, |lanes| lanes[lanes.len() / 2].zone())
    };
    if zones > 1 { in_shares(colors, of_color) } else { colors.iter_mut().map(of_color).collect() }
}

/// A stable counting sort.
pub fn sorted_by_zone<T>(items: Vec<T>, zone: impl Fn(&T) -> usize) -> Vec<T> {
    let mut places = [0; ZONES + 1];
    items.iter().for_each(|item| places[zone(item)] += 1);
    places.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut sorted: Vec<Option<T>> = items.iter().map(|_| None).collect();
    for item in items {
        let place = &mut places[zone(&item)];
        sorted[*place] = Some(item);
        *place += 1;
    }
    sorted.into_iter().map(|item| item.expect("each place is filled once")).collect()
}
