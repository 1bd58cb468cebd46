//! Gives a closed surface more triangles, and leaves its shape as it is.

use std::collections::HashMap;

use kerf_geometry::TriangleMesh;

/// Halves the longest edges, a few in each round, until the mesh has at least `triangles`.
pub fn refine(mesh: &mut TriangleMesh, triangles: usize) {
    while mesh.triangles.len() < triangles {
        let sides =
            mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[from, to]| from < to);
        let mut edges: Vec<(f32, [u32; 2])> = sides.map(|edge| (length(mesh, edge), edge)).collect();
        edges.sort_by(|a, b| b.0.total_cmp(&a.0));
        let wanted = (triangles - mesh.triangles.len()).div_ceil(2);
        let mut middles = HashMap::new();
        for &(_, [a, b]) in edges.iter().take(wanted).take_while(|(length, _)| *length >= 0.8 * edges[0].0) {
            middles.extend([[a, b], [b, a]].map(|edge| (edge, mesh.positions.len() as u32)));
            mesh.positions.push(mesh.positions[a as usize].midpoint(mesh.positions[b as usize]));
        }
        let mut open = std::mem::take(&mut mesh.triangles);
        while let Some([a, b, c]) = open.pop() {
            let halved = [[a, b, c], [b, c, a], [c, a, b]]
                .into_iter()
                .filter(|&[from, to, _]| middles.contains_key(&[from, to]));
            match halved.max_by(|p, q| length(mesh, [p[0], p[1]]).total_cmp(&length(mesh, [q[0], q[1]]))) {
                Some([from, to, apex]) => {
                    open.extend([[from, middles[&[from, to]], apex], [middles[&[from, to]], to, apex]])
                }
                None => mesh.triangles.push([a, b, c]),
            }
        }
    }
}

fn length(mesh: &TriangleMesh, [a, b]: [u32; 2]) -> f32 {
    mesh.positions[a as usize].distance(mesh.positions[b as usize])
}
