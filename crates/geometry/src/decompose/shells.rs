//! Sorts a mesh into parts that can be decomposed one by one: each outer shell, with the cavities in it.

use glam::DVec3;

use crate::tolerances::MAX_SEPARATE_PARTS;
use crate::{Lump, TriangleMesh, lumps};

/// Each part is wound outwards. Too many to have hulls of their own stay together as one.
pub fn separate(mesh: &TriangleMesh) -> Vec<TriangleMesh> {
    let mut triangles = mesh.triangles.clone();
    if mesh.signed_volume() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let positions: Vec<DVec3> = mesh.positions.iter().map(|position| position.as_dvec3()).collect();
    let lumps = lumps(&positions, &triangles);
    if lumps.len() > MAX_SEPARATE_PARTS {
        return vec![TriangleMesh { positions: mesh.positions.clone(), triangles }];
    }

    let mut renumbered = vec![None; positions.len()];
    let part = |lump: &Lump| {
        let mut part = TriangleMesh::default();
        for [a, b, c] in lump.triangles.iter().map(|&triangle| triangles[triangle as usize]) {
            let corners = if lump.volume < 0.0 { [a, c, b] } else { [a, b, c] };
            part.triangles.push(corners.map(|vertex| {
                *renumbered[vertex as usize].get_or_insert_with(|| {
                    part.positions.push(mesh.positions[vertex as usize]);
                    part.positions.len() as u32 - 1
                })
            }));
        }
        part
    };
    lumps.iter().map(part).collect()
}
