//! Tearing: where threads are strained too far, a vertex parts along the edges that run across them.

use crate::mesh::Mesh;
use crate::surgery::Surgery;

/// A triangle whose threads break.
pub struct Rupture {
    triangle: u32,
    /// 0 for the warp, and 1 for the weft.
    thread: usize,
    /// Its strain over that of tearing.
    excess: f32,
}

/// The worst first.
pub fn ruptures(mesh: &Mesh, strains: &[[f32; 2]]) -> Vec<Rupture> {
    if mesh.sheets.iter().all(|sheet| sheet.fabric.tear_strain.is_none()) {
        return Vec::new();
    }
    let rupture = |(triangle, &[warp, weft]): (u32, &[f32; 2])| {
        let corners = mesh.triangles[triangle as usize];
        let limit = mesh.sheet_of(corners[0]).fabric.tear_strain.filter(|&limit| warp.max(weft) > limit)?;
        // Threads that yield all bear the same force, so the one that has stretched most goes first.
        let stretch = |side: usize| {
            let [a, b] = [corners[side] as usize, corners[(side + 1) % 3] as usize];
            mesh.positions[a].distance(mesh.positions[b]) / mesh.knots[a].rest.distance(mesh.knots[b].rest)
        };
        let excess = ((0..3).map(stretch).fold(0.0, f32::max) - 1.0) / limit;
        Some(Rupture { triangle, thread: usize::from(weft > warp), excess })
    };
    let mut ruptures: Vec<Rupture> = (0..).zip(strains).filter_map(rupture).collect();
    ruptures.sort_by(|a, b| b.excess.total_cmp(&a.excess).then(a.triangle.cmp(&b.triangle)));
    ruptures
}

pub fn tear(mesh: &mut Mesh, ruptures: &[Rupture]) {
    // A crack relieves its surroundings, which the next pass shows. Until then they are spared, or they would crumble.
    let mut is_relieved = vec![false; mesh.knots.len()];
    let mut surgery = Surgery::new(mesh);
    for rupture in ruptures {
        let mut corners = surgery.mesh.triangles[rupture.triangle as usize];
        if corners.iter().any(|&vertex| is_relieved.get(vertex as usize).is_none_or(|&is_relieved| is_relieved)) {
            continue;
        }
        let pull = surgery.mesh.threads(corners)[rupture.thread];
        // A crack runs on from its tip, which is the vertex on a border that has the most cloth round it.
        corners.sort_by_key(|&vertex| {
            std::cmp::Reverse(if surgery.is_on_border(vertex) { surgery.fan(vertex).len().max(4) } else { 4 })
        });
        for vertex in corners {
            let (mesh, ring) = (&*surgery.mesh, surgery.ring(vertex));
            let is_ahead = |&triangle: &u32| {
                let center = mesh.rest_corners(mesh.triangles[triangle as usize]).iter().sum::<glam::Vec3>() / 3.0;
                (center - mesh.knots[vertex as usize].rest).dot(pull) > 0.0
            };
            let ahead: Vec<u32> = surgery.fan(vertex).iter().copied().filter(is_ahead).collect();
            if surgery.part(vertex, |[a, b], _| ahead.contains(&a) == ahead.contains(&b)).is_empty() {
                continue;
            }
            for neighbor in ring.into_iter().chain([vertex]) {
                // Where the crack has met a border, the two sides would still hang by that vertex.
                surgery.part(neighbor, |_, _| true);
                is_relieved.get_mut(neighbor as usize).into_iter().for_each(|flag| *flag = true);
            }
            break;
        }
    }
}
