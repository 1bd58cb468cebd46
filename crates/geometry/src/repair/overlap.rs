//! What closed shells mean to each other: which face the wrong way, which are hollows, and which overlap.
//!
//! A shell within a solid is a hollow if the file winds the two oppositely, or cannot be trusted to. Every other
//! shell bounds solid. Shells that meet or lie in one another form a cluster, which is replaced by its union if that
//! removes anything.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::RepairError;
use super::boxes::Boxes;
use super::contact::{Contact, Contacts, contacts};
use super::rays::hits_at;
use super::shells::{Shell, Shells};
use super::surface::Surface;
use super::tally::Tally;
use super::union::union;
use crate::DisjointSets;
use crate::tolerances::{DISPUTED_SHARE, NESTING_SAMPLES, NOTHING_REMOVED, OVERLAP_RAYS, SELF_OVERLAP_SHARE};

pub fn resolve(surface: &mut Surface, shells: &Shells, tally: &mut Tally) -> Result<(), RepairError> {
    let boxes = Boxes::new((0..surface.faces.len()).map(|face| surface.bounds_of(face)));
    let contacts = contacts(surface, shells, &boxes)?;
    let parents = parents(surface, shells, &boxes, &contacts);
    let is_hollow = hollows(&shells.list, &parents);
    for (shell, &is_hollow) in shells.list.iter().zip(&is_hollow) {
        let own = shell.faces.iter().map(|&face| &surface.faces[face]);
        tally.turned += own.filter(|face| face.is_turned && !face.is_two_sided).count();
        if (shell.volume < 0.0) != is_hollow {
            shell.faces.iter().for_each(|&face| surface.faces[face].turn());
            tally.inside_out += usize::from(is_trusted(shell));
        }
    }

    let overlaps_itself = overlap_themselves(surface, shells, &boxes, &is_hollow);
    let mut needs_union = overlaps_itself.clone();
    let mut clusters = DisjointSets::new(shells.list.len());
    for &[first, second] in contacts.keys() {
        clusters.join(first, second);
        needs_union[first] = true;
    }
    for (shell, parent) in parents.iter().enumerate().filter_map(|(shell, parent)| Some((shell, (*parent)?))) {
        clusters.join(shell, parent);
        needs_union[shell] |= !is_hollow[shell] && !is_hollow[parent];
    }
    let (cluster_of, count) = clusters.into_labels();
    let mut members = vec![Vec::new(); count];
    cluster_of.iter().enumerate().for_each(|(shell, &cluster)| members[cluster].push(shell));

    let mut is_replaced = vec![false; count];
    for (cluster, members) in members.iter().enumerate() {
        if members.iter().any(|&shell| needs_union[shell]) {
            let is_tangled = members.iter().any(|&shell| overlaps_itself[shell]);
            let members: Vec<&Shell> = members.iter().map(|&shell| &shells.list[shell]).collect();
            is_replaced[cluster] = add_union(surface, &members, is_tangled, tally)?;
        }
    }
    surface.retain(|face| shells.of_face.get(face).is_none_or(|&shell| !is_replaced[cluster_of[shell]]));
    Ok(())
}

/// Adds the faces of the shells' union, unless they merely touch. Where one overlaps itself, the union may only turn
/// some faces, and remove none.
fn add_union(
    surface: &mut Surface,
    shells: &[&Shell],
    is_tangled: bool,
    tally: &mut Tally,
) -> Result<bool, RepairError> {
    let faces: Vec<usize> = shells.iter().flat_map(|shell| shell.faces.iter().copied()).collect();
    let merged = union(surface, &faces)?;
    let area_after: f64 = (0..merged.faces.len()).map(|face| merged.area(face)).sum();
    let keeps_area = area_after >= (1.0 - NOTHING_REMOVED) * shells.iter().map(|shell| shell.area).sum::<f64>();
    if keeps_area && !is_tangled {
        return Ok(false);
    }
    match shells.len() {
        1 => tally.self_crossing += 1,
        count => tally.merged += count,
    }
    let first = surface.positions.len() as u32;
    surface.positions.extend(merged.positions);
    for mut face in merged.faces {
        face.vertices = face.vertices.map(|vertex| first + vertex);
        surface.faces.push(face);
    }
    Ok(true)
}

/// For each shell, the smallest that it lies within.
fn parents(surface: &Surface, shells: &Shells, boxes: &Boxes, contacts: &Contacts) -> Vec<Option<usize>> {
    let size = |shell: usize| shells.list[shell].volume.abs();
    let shell_boxes = Boxes::new(shells.list.iter().map(|shell| shell.bounds));
    let parent_of = |(index, shell): (usize, &Shell)| {
        // Patches are left out of this: those of a tube's two walls may cross.
        let own: Vec<usize> =
            shell.faces.iter().copied().filter(|&face| surface.faces[face].source.is_some()).collect();
        let mut candidates = shell_boxes.find(|bounds| bounds.contains(&shell.bounds));
        candidates.retain(|&other| {
            size(other) > (1.0 + NOTHING_REMOVED) * size(index)
                && contacts.get(&[index.min(other), index.max(other)]) != Some(&Contact::Crossing)
        });
        for &face in own.iter().step_by(own.len().div_ceil(NESTING_SAMPLES).max(1)) {
            if !candidates.is_empty() {
                let windings = windings_at(surface, shells, boxes, surface.corners(face).iter().sum::<DVec3>() / 3.0);
                candidates.retain(|other| windings.get(other).is_some_and(|&winding| winding != 0));
            }
        }
        candidates.into_iter().min_by(|&a, &b| size(a).total_cmp(&size(b)))
    };
    shells.list.iter().enumerate().map(parent_of).collect()
}

/// By shell.
fn windings_at(surface: &Surface, shells: &Shells, boxes: &Boxes, point: DVec3) -> BTreeMap<usize, i32> {
    let mut windings = BTreeMap::new();
    for hit in hits_at(surface, boxes, point.truncate()).iter().take_while(|hit| hit.z < point.z) {
        *windings.entry(shells.of_face[hit.face]).or_default() += hit.step;
    }
    windings
}

/// Whether the file's winding of it says anything.
fn is_trusted(shell: &Shell) -> bool {
    shell.disputed_area < DISPUTED_SHARE * shell.own_area
}

fn hollows(shells: &[Shell], parents: &[Option<usize>]) -> Vec<bool> {
    let mut largest_first: Vec<usize> = (0..shells.len()).collect();
    largest_first.sort_by(|&a, &b| shells[b].volume.abs().total_cmp(&shells[a].volume.abs()));
    let mut is_hollow = vec![false; shells.len()];
    for index in largest_first {
        is_hollow[index] = parents[index].is_some_and(|parent| {
            let (inner, outer) = (&shells[index], &shells[parent]);
            !is_hollow[parent] && (inner.volume * outer.volume < 0.0 || !is_trusted(inner) || !is_trusted(outer))
        });
    }
    is_hollow
}

/// For each shell, whether it counts enough space twice, or negatively, to matter. A grid of lines measures that far
/// sooner than a search for crossing triangles, and lets the tiny folds that most scans have go by.
fn overlap_themselves(surface: &Surface, shells: &Shells, boxes: &Boxes, is_hollow: &[bool]) -> Vec<bool> {
    #[derive(Clone, Default)]
    struct Lengths {
        winding: i32,
        last_z: f64,
        right: f64,
        wrong: f64,
    }
    let bounds = surface.bounds();
    let (min, max) = (bounds.min.truncate().as_dvec2(), bounds.max.truncate().as_dvec2());
    let mut lengths = vec![Lengths::default(); shells.list.len()];
    for ray in 0..OVERLAP_RAYS * OVERLAP_RAYS {
        let cell = DVec2::new((ray % OVERLAP_RAYS) as f64, (ray / OVERLAP_RAYS) as f64);
        for hit in hits_at(surface, boxes, min + (max - min) * (cell + 0.5) / OVERLAP_RAYS as f64) {
            let shell = shells.of_face[hit.face];
            let so_far = &mut lengths[shell];
            match so_far.winding {
                0 => {}
                1 => so_far.right += hit.z - so_far.last_z,
                _ => so_far.wrong += hit.z - so_far.last_z,
            }
            so_far.winding += if is_hollow[shell] { -hit.step } else { hit.step };
            so_far.last_z = hit.z;
        }
    }
    lengths.iter().map(|lengths| lengths.wrong > SELF_OVERLAP_SHARE * lengths.right).collect()
}
