//! Finds the rims of holes, and which of them bound one hole together, as those of a missing washer do.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3};

use super::boxes::Boxes;
use super::patch::{Rim, span, span_flat};
use super::separate::Separated;
use super::surface::{Face, Surface};
use crate::Aabb;

/// Covers every border. Gives the number of holes.
pub fn fill(surface: &mut Surface, separated: &Separated) -> usize {
    let rims: Vec<Rim> = trace(surface, separated).into_iter().map(|vertices| Rim::new(surface, vertices)).collect();
    let taken = edges_between_rim_vertices(surface, &rims);
    let (mut patches, mut holes) = (Vec::new(), 0);
    let mut add = |triangles: Vec<[u32; 3]>, is_guessed: bool| {
        patches.extend(triangles.into_iter().map(|vertices| Face { vertices, is_guessed, ..Face::default() }));
        holes += 1;
    };
    for group in group_with_islands(surface, &rims) {
        match (group.len() > 1).then(|| span_flat(surface, &group)).flatten() {
            Some(triangles) => add(triangles, false),
            None => group.iter().for_each(|rim| add(span(surface, rim, &taken), !rim.is_flat())),
        }
    }
    surface.faces.extend(patches);
    holes
}

/// Loops of vertices, each running as its patch will. A border that comes back to a point where it has been is two
/// holes that touch, so it is cut there, and the copies of that vertex are joined again.
fn trace(surface: &mut Surface, separated: &Separated) -> Vec<Vec<u32>> {
    let mut onwards: BTreeMap<u32, u32> =
        separated.borders.iter().map(|&side| surface.ends(side)).map(|[from, to]| (to, from)).collect();
    let mut names: Vec<u32> = (0..surface.positions.len() as u32).collect();
    let origin = |vertex: u32| separated.origins[vertex as usize];
    let mut loops = Vec::new();
    while let Some((&start, _)) = onwards.first_key_value() {
        let (mut path, mut place_of_origin) = (Vec::new(), BTreeMap::new());
        let mut vertex = start;
        while let Some(following) = onwards.remove(&vertex) {
            if let Some(&place) = place_of_origin.get(&origin(vertex)) {
                names[vertex as usize] = path[place];
                loops.push(path[place..].to_vec());
                path.drain(place + 1..).for_each(|left| _ = place_of_origin.remove(&origin(left)));
            } else {
                place_of_origin.insert(origin(vertex), path.len());
                path.push(vertex);
            }
            vertex = following;
        }
        loops.push(path);
    }
    surface.rename(&names);
    loops.retain(|vertices| vertices.len() >= 3);
    loops
}

/// Lower vertex first. A patch that used one of these again would touch the surface along it.
fn edges_between_rim_vertices(surface: &Surface, rims: &[Rim]) -> BTreeSet<[u32; 2]> {
    let mut is_on_rim = vec![false; surface.positions.len()];
    rims.iter().flat_map(|rim| &rim.vertices).for_each(|&vertex| is_on_rim[vertex as usize] = true);
    ((0..3 * surface.faces.len()).map(|side| surface.ends(side)))
        .filter(|ends| ends.iter().all(|&vertex| is_on_rim[vertex as usize]))
        .map(|[from, to]| [from.min(to), from.max(to)])
        .collect()
}

/// Each outer rim, followed by the rims that lie in its plane, within it, and run the other way.
fn group_with_islands<'a>(surface: &Surface, rims: &'a [Rim]) -> Vec<Vec<&'a Rim>> {
    let mut largest_first: Vec<&Rim> = rims.iter().collect();
    largest_first.sort_by(|a, b| b.area.total_cmp(&a.area));
    let boxes = Boxes::new(largest_first.iter().map(|rim| rim.bounds.expanded(rim.flatness as f32)));
    let mut groups: Vec<Vec<&Rim>> = vec![Vec::new(); rims.len()];
    for (index, &rim) in largest_first.iter().enumerate() {
        let larger =
            boxes.find(|bounds: &Aabb| bounds.contains(&rim.bounds)).into_iter().filter(|&other| other < index);
        let outer = (larger.rev().find(|&other| surrounds(surface, largest_first[other], rim)))
            .filter(|&outer| !groups[outer].is_empty() && largest_first[outer].normal.dot(rim.normal) < 0.0);
        groups[outer.unwrap_or(index)].push(rim);
    }
    groups
}

fn surrounds(surface: &Surface, outer: &Rim, inner: &Rim) -> bool {
    let is_in_plane = |point: DVec3| outer.height_of(point).abs() <= outer.flatness;
    if !outer.is_flat() || !inner.vertices.iter().all(|&vertex| is_in_plane(surface.point(vertex))) {
        return false;
    }
    let point = outer.project(surface.point(inner.vertices[0]));
    let corners: Vec<DVec2> =
        outer.vertices.iter().map(|&vertex| outer.project(surface.point(vertex)) - point).collect();
    let passes_on_the_right =
        |(a, b): &(&DVec2, &DVec2)| (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(**b) > 0.0) == (b.y > 0.0);
    !corners.iter().zip(corners.iter().cycle().skip(1)).filter(passes_on_the_right).count().is_multiple_of(2)
}
