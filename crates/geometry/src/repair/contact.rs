//! Which shells meet, by exact tests on their triangles.

use std::collections::BTreeMap;

use glam::DVec3;
use robust::{Coord3D, orient3d};

use super::RepairError;
use super::boxes::Boxes;
use super::shells::Shells;
use super::surface::Surface;
use crate::tolerances::MAX_CONTACTS;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contact {
    /// They may share points, and neither is known to pass through the other.
    Touching,
    /// A triangle of the file passes through another.
    Crossing,
}

/// By the two shells, the lower first. `boxes` holds the faces.
pub type Contacts = BTreeMap<[usize; 2], Contact>;

pub fn contacts(surface: &Surface, shells: &Shells, boxes: &Boxes) -> Result<Contacts, RepairError> {
    let (mut contacts, mut count) = (Contacts::new(), 0);
    // The largest shell need not search, since the others find it.
    let largest = (0..shells.list.len()).max_by_key(|&shell| shells.list[shell].faces.len());
    for (face, &shell) in shells.of_face.iter().enumerate().filter(|&(_, &shell)| Some(shell) != largest) {
        let near = surface.bounds_of(face);
        for other_face in boxes.find(|bounds| bounds.overlaps(&near)) {
            let other = shells.of_face[other_face];
            if (other > shell || Some(other) == largest)
                && let Some(contact) = contact(surface.corners(face), surface.corners(other_face))
            {
                let is_patch = surface.faces[face].source.is_none() || surface.faces[other_face].source.is_none();
                let known = contacts.entry([shell.min(other), shell.max(other)]).or_insert(Contact::Touching);
                *known = if is_patch { *known } else { contact.max(*known) };
                count += 1;
            }
        }
        if count > MAX_CONTACTS {
            return Err(RepairError::Tangled);
        }
    }
    Ok(contacts)
}

fn contact(first: [DVec3; 3], second: [DVec3; 3]) -> Option<Contact> {
    let sides_of = |points: [DVec3; 3], [a, b, c]: [DVec3; 3]| {
        Some(points.map(|point| side(a, b, c, point))).filter(|sides| sides.iter().sum::<i32>().abs() < 3)
    };
    let (first_sides, second_sides) = (sides_of(first, second)?, sides_of(second, first)?);
    if first_sides == [0; 3] && second_sides == [0; 3] {
        return (!is_beyond_a_side(first, second) && !is_beyond_a_side(second, first)).then_some(Contact::Touching);
    }
    edges_through(first, first_sides, second).max(edges_through(second, second_sides, first))
}

/// `sides` says where each of `corners` is from the triangle's plane.
fn edges_through(corners: [DVec3; 3], sides: [i32; 3], [a, b, c]: [DVec3; 3]) -> Option<Contact> {
    let through = |(from, to): (usize, usize)| {
        let turns = [(a, b), (b, c), (c, a)].map(|(start, end)| side(corners[from], corners[to], start, end));
        let is_clean = turns.iter().sum::<i32>().abs() == 3 && sides[from] * sides[to] < 0;
        let misses = turns.contains(&1) && turns.contains(&-1);
        (!misses).then_some(if is_clean { Contact::Crossing } else { Contact::Touching })
    };
    [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(from, to)| sides[from] != sides[to]).filter_map(through).max()
}

/// For triangles in one plane.
fn is_beyond_a_side(points: [DVec3; 3], [a, b, c]: [DVec3; 3]) -> bool {
    let above = a + (b - a).cross(c - a).normalize_or_zero() * a.distance(b);
    [(a, b, c), (b, c, a), (c, a, b)].into_iter().any(|(start, end, inside)| {
        points.iter().all(|&point| side(start, end, above, point) * side(start, end, above, inside) < 0)
    })
}

fn side(a: DVec3, b: DVec3, c: DVec3, point: DVec3) -> i32 {
    let [a, b, c, point] = [a, b, c, point].map(|DVec3 { x, y, z }| Coord3D { x, y, z });
    let volume = orient3d(a, b, c, point);
    i32::from(volume > 0.0) - i32::from(volume < 0.0)
}
