//! Makes a surface manifold where it touches itself, by giving each fan of faces a vertex of its own.
//!
//! On an edge of more than two faces, each is paired with the one that bounds the same wedge of solid. Nothing moves.

use std::f64::consts::TAU;

use super::seams::{Cut, split_sides};
use super::surface::{Edges, Side, Surface, next};
use crate::DisjointSets;

pub struct Separated {
    /// Sides that have no partner. One of them leaves each vertex of a border.
    pub borders: Vec<usize>,
    /// For each vertex, the one that it is a copy of, or itself.
    pub origins: Vec<u32>,
    /// Edges that had more than two faces.
    pub crowded_edges: usize,
    /// Vertices where closed fans met, other than at the ends of those edges.
    pub pinches: usize,
}

pub fn separate(surface: &mut Surface) -> Separated {
    let edges = surface.edges();
    let crowded: Vec<&[Side]> = edges.iter().filter(|sides| sides.len() > 2).collect();
    let partners = pair(surface, &edges, &crowded);
    let borders: Vec<usize> = (0..partners.len()).filter(|&side| partners[side].is_none()).collect();

    let mut is_explained = vec![false; surface.positions.len()];
    for side in crowded.iter().map(|sides| sides[0].number()).chain(borders.iter().copied()) {
        surface.ends(side).iter().for_each(|&vertex| is_explained[vertex as usize] = true);
    }
    let origins = split_fans(surface, &partners);
    let mut pinches = 0;
    for &origin in &origins[is_explained.len()..] {
        pinches += usize::from(!std::mem::replace(&mut is_explained[origin as usize], true));
    }
    if borders.is_empty() && !crowded.is_empty() {
        split_shared_edges(surface, &partners);
    }
    Separated { borders, origins, crowded_edges: crowded.len(), pinches }
}

/// For each side, one that runs the other way on its edge.
fn pair(surface: &Surface, edges: &Edges, crowded: &[&[Side]]) -> Vec<Option<usize>> {
    let mut partners = vec![None; 3 * surface.faces.len()];
    let mut link =
        |a: &Side, b: &Side| (partners[a.number()], partners[b.number()]) = (Some(b.number()), Some(a.number()));
    let mut stretches = DisjointSets::new(surface.faces.len());
    for sides in edges.iter() {
        if let [first, second] = sides
            && first.is_rising != second.is_rising
        {
            link(first, second);
            stretches.join(first.face(), second.face());
        }
    }
    let (stretch_of, _) = stretches.into_labels();
    for sides in crowded {
        let (mut sides, mut rest) = (sides.to_vec(), Vec::new());
        sides.sort_by_key(|side| stretch_of[side.face()]);
        for of_one_stretch in sides.chunk_by(|a, b| stretch_of[a.face()] == stretch_of[b.face()]) {
            match of_one_stretch {
                [first, second] if first.is_rising != second.is_rising => link(first, second),
                _ => rest.extend(of_one_stretch),
            }
        }
        pair_round_edge(surface, &rest, &mut link);
    }
    partners
}

/// Turning about the edge from its lower vertex to its higher, a falling side opens solid and a rising one closes
/// it. They match like brackets.
fn pair_round_edge(surface: &Surface, sides: &[Side], link: &mut impl FnMut(&Side, &Side)) {
    let Some(first) = sides.first() else { return };
    let [from, to] = surface.ends(first.number());
    let (start, end) = (surface.point(from.min(to)), surface.point(from.max(to)));
    let (across, up) = (end - start).normalize_or(glam::DVec3::X).any_orthonormal_pair();
    let angle = |side: &Side| {
        let apex = surface.point(surface.vertex_at(next(next(side.number())))) - start;
        libm::atan2(apex.dot(up), apex.dot(across)).rem_euclid(TAU)
    };
    let mut round: Vec<(f64, &Side)> = sides.iter().map(|side| (angle(side), side)).collect();
    round.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.is_rising.cmp(&a.1.is_rising)));
    let (mut open, mut closed_early) = (Vec::new(), Vec::new());
    for (_, side) in round {
        if !side.is_rising {
            open.push(side);
        } else if let Some(opener) = open.pop() {
            link(opener, side);
        } else {
            closed_early.push(side);
        }
    }
    open.into_iter().rev().zip(closed_early).for_each(|(opener, closer)| link(opener, closer));
}

/// Gives each vertex's origin. The first fan at a vertex keeps it.
fn split_fans(surface: &mut Surface, partners: &[Option<usize>]) -> Vec<u32> {
    let mut fans = DisjointSets::new(partners.len());
    for (side, partner) in partners.iter().enumerate() {
        partner.iter().for_each(|&partner| fans.join(side, next(partner)));
    }
    let mut origins: Vec<u32> = (0..surface.positions.len() as u32).collect();
    let mut is_taken = vec![false; origins.len()];
    for corner in 0..partners.len() {
        let first = fans.find(corner);
        let mut vertex = surface.vertex_at(first);
        if first == corner && std::mem::replace(&mut is_taken[vertex as usize], true) {
            origins.push(vertex);
            vertex = surface.add_vertex(surface.positions[vertex as usize]);
        }
        surface.faces[corner / 3].vertices[corner % 3] = vertex;
    }
    origins
}

/// Two pairs of faces still share an edge if their fans join round both of its ends. A vertex in the middle of each
/// pair but the first tells them apart.
fn split_shared_edges(surface: &mut Surface, partners: &[Option<usize>]) {
    let mut cuts = Vec::new();
    for sides in surface.edges().iter().filter(|sides| sides.len() > 2) {
        for side in sides.iter().filter(|side| side.is_rising).skip(1).map(Side::number) {
            let [start, end] = surface.ends(side).map(|vertex| surface.point(vertex));
            let vertex = surface.add_vertex(start.midpoint(end).as_vec3());
            cuts.extend([Some(side), partners[side]].into_iter().flatten().map(|side| Cut {
                side,
                along: 0.5,
                vertex,
            }));
        }
    }
    split_sides(surface, &mut cuts);
}
