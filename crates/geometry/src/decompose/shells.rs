//! Sorts a mesh into parts that can be decomposed one by one: each outer shell, with the cavities in it.

use super::tree::Tree;
use crate::TriangleMesh;
use crate::tolerances::MAX_SEPARATE_PARTS;

/// Each part is wound outwards. Too many to have hulls of their own stay together as one.
pub fn separate(mesh: &TriangleMesh) -> Vec<TriangleMesh> {
    let mut shells = connected_shells(mesh);
    if shells.iter().map(signed_volume).sum::<f64>() < 0.0 {
        shells.iter_mut().for_each(turn_inside_out);
    }
    let (mut parts, cavities): (Vec<_>, Vec<_>) = shells.into_iter().partition(|shell| signed_volume(shell) >= 0.0);
    if parts.len() + cavities.len() > MAX_SEPARATE_PARTS {
        return vec![parts.iter().chain(&cavities).fold(TriangleMesh::default(), joined)];
    }
    if cavities.is_empty() {
        return parts;
    }

    // A cavity belongs to the smallest shell round it.
    parts.sort_by_cached_key(|part| signed_volume(part).abs().to_bits());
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

/// Negative for a mesh that is wound inwards.
pub fn signed_volume(mesh: &TriangleMesh) -> f64 {
    let origin = mesh.positions.first().map(|position| position.as_dvec3()).unwrap_or_default();
    let corners = (0..mesh.triangles.len()).map(|index| mesh.corners(index).map(|corner| corner.as_dvec3() - origin));
    corners.map(|[a, b, c]| a.cross(b).dot(c)).sum::<f64>() / 6.0
}

fn connected_shells(mesh: &TriangleMesh) -> Vec<TriangleMesh> {
    fn root(parents: &mut [usize], mut vertex: usize) -> usize {
        while parents[vertex] != vertex {
            parents[vertex] = parents[parents[vertex]];
            vertex = parents[vertex];
        }
        vertex
    }
    let mut parents: Vec<usize> = (0..mesh.positions.len()).collect();
    for triangle in &mesh.triangles {
        let roots = triangle.map(|vertex| root(&mut parents, vertex as usize));
        let lowest = roots[0].min(roots[1]).min(roots[2]);
        roots.into_iter().for_each(|other| parents[other] = lowest);
    }

    let mut shells: Vec<TriangleMesh> = Vec::new();
    let (mut shell_of_root, mut renumbered) = (vec![None; parents.len()], vec![None; parents.len()]);
    for triangle in &mesh.triangles {
        let index = *shell_of_root[root(&mut parents, triangle[0] as usize)].get_or_insert_with(|| {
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
