//! Sorts a closed mesh into lumps: each outer shell, with the cavities in it.

use glam::DVec3;

use crate::DisjointSets;
use crate::triangle::{each_corner, exit_count};

/// One connected piece of material.
#[derive(Clone, Debug)]
pub struct Lump {
    /// Indices into the mesh's triangles, ascending.
    pub triangles: Vec<u32>,
    /// Negative only for an inward shell that lies in no other.
    pub volume: f64,
    /// The least corner of its box.
    pub min: DVec3,
    /// The greatest.
    pub max: DVec3,
}

/// The lumps of a closed mesh that is wound outwards, in the order of their first triangles.
pub fn lumps(positions: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Lump> {
    let corners = |triangle: u32| triangles[triangle as usize].map(|vertex| positions[vertex as usize]);
    let mut shells = shells(positions, triangles);
    let outer: Vec<usize> = (0..shells.len()).filter(|&shell| shells[shell].volume >= 0.0).collect();
    let owner_of = |cavity: &Lump| {
        let point = corners(cavity.triangles[0]).iter().sum::<DVec3>() / 3.0;
        let holds = |shell: &Lump| {
            shell.min.cmple(cavity.min).all()
                && shell.max.cmpge(cavity.max).all()
                && shell.triangles.iter().map(|&triangle| exit_count(point, corners(triangle))).sum::<i32>() > 0
        };
        let around = outer.iter().copied().filter(|&shell| holds(&shells[shell]));
        around.min_by(|&a, &b| shells[a].volume.total_cmp(&shells[b].volume))
    };
    let cavities = (0..shells.len()).filter(|&shell| shells[shell].volume < 0.0);
    let nested: Vec<[usize; 2]> = cavities.filter_map(|cavity| Some([cavity, owner_of(&shells[cavity])?])).collect();
    for &[cavity, owner] in &nested {
        let (triangles, volume) = (std::mem::take(&mut shells[cavity].triangles), shells[cavity].volume);
        shells[owner].triangles.extend(triangles);
        shells[owner].volume += volume;
    }
    shells.retain(|shell| !shell.triangles.is_empty());
    if !nested.is_empty() {
        shells.iter_mut().for_each(|shell| shell.triangles.sort());
    }
    shells
}

fn shells(positions: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Lump> {
    let mut sets = DisjointSets::new(positions.len());
    triangles.iter().for_each(|&corners| sets.join_corners(corners));
    let (mut shells, mut shell_of_root) = (Vec::new(), vec![u32::MAX; positions.len()]);
    for (index, triangle) in (0..).zip(triangles) {
        let root = sets.find(triangle[0] as usize);
        let apex = positions[root];
        if shell_of_root[root] == u32::MAX {
            shell_of_root[root] = shells.len() as u32;
            shells.push(Lump { triangles: Vec::new(), volume: 0.0, min: apex, max: apex });
        }
        let shell = &mut shells[shell_of_root[root] as usize];
        let [a, b, c] = each_corner(*triangle, |vertex| positions[vertex as usize]);
        shell.triangles.push(index);
        shell.volume += (a - apex).dot((b - apex).cross(c - apex)) / 6.0;
        (shell.min, shell.max) = (shell.min.min(a).min(b).min(c), shell.max.max(a).max(b).max(c));
    }
    shells
}
