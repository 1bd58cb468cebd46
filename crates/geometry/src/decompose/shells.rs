//! Sorts a mesh into parts that can be decomposed one by one: each outer shell, with the cavities in it.

use super::tree::Tree;
use crate::tolerances::MAX_SEPARATE_PARTS;
use crate::{DisjointSets, TriangleMesh};

/// Each part is wound outwards. Too many to have hulls of their own stay together as one.
pub fn separate(mesh: &TriangleMesh) -> Vec<TriangleMesh> {
    let mut shells = connected_shells(mesh);
    if shells.iter().map(TriangleMesh::signed_volume).sum::<f64>() < 0.0 {
        shells.iter_mut().for_each(turn_inside_out);
    }
    let (mut parts, cavities): (Vec<_>, Vec<_>) = shells.into_iter().partition(|shell| shell.signed_volume() >= 0.0);
    if parts.len() + cavities.len() > MAX_SEPARATE_PARTS {
        return vec![parts.iter().chain(&cavities).fold(TriangleMesh::default(), joined)];
    }
    if cavities.is_empty() {
        return parts;
    }

    // A cavity belongs to the smallest shell round it.
    parts.sort_by_cached_key(|part| part.signed_volume().abs().to_bits());
    let outsides: Vec<_> = parts.iter().map(|part| (part.bounds(), Tree::new(part))).collect();
    for mut cavity in cavities {
        let (bounds, point) = (cavity.bounds(), cavity.positions[0].as_dvec3());
        match outsides.iter().position(|(outer, tree)| outer.contains(&bounds) && tree.contains(point)) {
            Some(owner) => parts[owner] = joined(std::mem::take(&mut parts[owner]), &cavity),
            None => {
                turn_inside_out(&mut cavity);
                parts.push(cavity);
            }
        }
    }
    parts
}

fn connected_shells(mesh: &TriangleMesh) -> Vec<TriangleMesh> {
    let mut sets = DisjointSets::new(mesh.positions.len());
    for &[a, b, c] in &mesh.triangles {
        sets.join(a as usize, b as usize);
        sets.join(a as usize, c as usize);
    }

    let mut shells: Vec<TriangleMesh> = Vec::new();
    let (mut shell_of_root, mut renumbered) = (vec![None; mesh.positions.len()], vec![None; mesh.positions.len()]);
    for triangle in &mesh.triangles {
        let index = *shell_of_root[sets.find(triangle[0] as usize)].get_or_insert_with(|| {
            shells.push(TriangleMesh::default());
            shells.len() - 1
        });
        let TriangleMesh { positions, triangles } = &mut shells[index];
        triangles.push(triangle.map(|vertex| {
            *renumbered[vertex as usize].get_or_insert_with(|| {
                positions.push(mesh.positions[vertex as usize]);
                positions.len() as u32 - 1
            })
        }));
    }
    shells
}

fn turn_inside_out(mesh: &mut TriangleMesh) {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
}

fn joined(mut mesh: TriangleMesh, other: &TriangleMesh) -> TriangleMesh {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(&other.positions);
    mesh.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    mesh
}
