use glam::{Vec3, vec3};
use kerf_cut::{Blow, Pattern, Piece};

use crate::checks::*;
use crate::shapes::*;

fn center(piece: &Piece) -> Vec3 {
    piece.origin + piece.solid.mass.center
}

fn extent(piece: &Piece, direction: Vec3) -> f32 {
    let along = || piece.solid.surface.positions.iter().map(|position| position.dot(direction));
    along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

#[test]
fn shards_are_smallest_at_the_blow_and_about_as_many_as_asked() {
    for pattern in [Pattern::Cells, Pattern::Radial, Pattern::Splinters { grain: Vec3::X }] {
        for seed in 0..5 {
            let point = vec3(0.8, 0.3, 0.1);
            let mut pieces =
                checked_fracture(&cuboid(4.0, 2.0, 0.2), &Blow { pattern, ..blow(point, 80, seed) }).pieces;
            assert!((60..=110).contains(&pieces.len()), "{pattern:?}: {}", pieces.len());
            pieces.sort_by(|a, b| center(a).distance(point).total_cmp(&center(b).distance(point)));
            let typical = |pieces: &[Piece]| median(pieces.iter().map(|piece| piece.solid.mass.volume));
            let (near, far) = (typical(&pieces[..15]), typical(&pieces[pieces.len() - 15..]));
            assert!(far > 3.0 * near, "{pattern:?}: {near} near and {far} far");
        }
    }
}

#[test]
fn what_is_out_of_reach_stays_in_one_piece_with_a_hole() {
    for pattern in [Pattern::Cells, Pattern::Radial] {
        for seed in 0..10 {
            let point = vec3(0.5, 0.0, 0.1);
            let blow = Blow { radius: 0.5, direction: Vec3::NEG_Z, pattern, ..blow(point, 30, seed) };
            let fragments = checked_fracture(&cuboid(4.0, 2.0, 0.2), &blow);
            let (shards, whole): (Vec<_>, Vec<_>) = fragments.pieces.iter().partition(|piece| piece.is_shard);
            let [wall] = whole.as_slice() else { panic!("{pattern:?}, seed {seed}: {} walls", whole.len()) };
            assert!(shards.iter().all(|shard| center(shard).distance(point) < 0.7));
            assert_eq!(wall.solid.surface.positions.len() * 2, wall.solid.surface.triangles.len(), "one hole");
            let radius = ((1.6 - wall.solid.mass.volume) / 0.2 / std::f32::consts::PI).sqrt();
            assert!((0.4..0.62).contains(&radius), "{pattern:?}: {radius}");
        }
    }
}

#[test]
fn splinters_end_near_the_reach_of_the_blow() {
    for seed in 0..20 {
        let (point, pattern) = (vec3(2.0, 0.0, 0.1), Pattern::Splinters { grain: Vec3::X });
        let blow = Blow { radius: 0.5, direction: Vec3::NEG_Z * (seed % 2) as f32, pattern, ..blow(point, 30, seed) };
        for shard in checked_fracture(&cuboid(12.0, 3.0, 0.2), &blow).pieces.iter().filter(|piece| piece.is_shard) {
            let reach =
                shard.solid.surface.positions.iter().map(|&at| point.distance(at + shard.origin)).fold(0.0, f32::max);
            assert!(reach < 1.5, "seed {seed}: {reach}");
        }
    }
}

#[test]
fn a_rod_of_glass_needs_no_more_cells_than_one_of_stone() {
    let blow = Blow { pattern: Pattern::Radial, ..blow(Vec3::ZERO, 500, 0) };
    assert!(checked_fracture(&cuboid(3.0, 0.01, 0.01), &blow).cells.count() <= 4000);
}

#[test]
fn splinters_lie_along_the_grain() {
    for grain in [Vec3::X, Vec3::Y, vec3(0.6, 0.0, 0.8)] {
        let blow = Blow { pattern: Pattern::Splinters { grain }, ..blow(Vec3::ZERO, 100, 1) };
        let pieces = checked_fracture(&cuboid(1.0, 1.0, 1.0), &blow).pieces;
        let across = grain.any_orthonormal_vector();
        assert!(median(pieces.iter().map(|piece| extent(piece, grain) / extent(piece, across))) > 2.5, "{grain}");
    }
}

#[test]
fn the_cracks_of_a_pane_run_out_from_the_blow_and_round_it() {
    // The mean of |cos 2θ| between a crack and the radius is 1 for spokes and rings, and 0.64 for cracks at random.
    let alignment = |pattern| {
        let (mut aligned, mut total) = (0.0, 0.0);
        for piece in checked_fracture(&cuboid(2.0, 2.0, 0.006), &Blow { pattern, ..blow(Vec3::ZERO, 80, 2) }).pieces {
            let count = piece.solid.surface.triangles.len();
            for [a, b, c] in (count - piece.solid.appearance.inside..count).map(|at| piece.solid.surface.corners(at)) {
                let (normal, radius) = ((b - a).cross(c - a).truncate(), (piece.origin + (a + b + c) / 3.0).truncate());
                aligned +=
                    normal.length() * (2.0 * normal.normalize_or_zero().dot(radius.normalize()).powi(2) - 1.0).abs();
                total += normal.length();
            }
        }
        aligned / total
    };
    assert!(alignment(Pattern::Radial) > 0.85 && alignment(Pattern::Cells) < 0.72, "{}", alignment(Pattern::Radial));
}
