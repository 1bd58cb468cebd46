//! Prints `scenes/meshes/bag.obj`: a cube of even triangles that is blown up to a ball, 1 across and centred on its origin.
//!
//! `cargo run -p kerf-formats --example bag > scenes/meshes/bag.obj`

use std::collections::BTreeMap;

use glam::IVec3;
use kerf_geometry::{Pose, TriangleMesh};

/// Along half of each edge of the cube.
const CELLS: i32 = 6;

/// The bag.
pub fn bag() -> TriangleMesh {
    let (mut mesh, mut known) = (TriangleMesh::default(), BTreeMap::new());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
        let [out, across, up] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        for (column, row) in (-CELLS..CELLS).flat_map(|column| (-CELLS..CELLS).map(move |row| (column, row))) {
            let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| {
                let on_cube = side * (CELLS * out + (column + x) * across) + (row + y) * up;
                *known.entry(on_cube.to_array()).or_insert_with(|| {
                    // Five decimals keep the file small.
                    mesh.positions.push(((0.5e5 * on_cube.as_dvec3().normalize()).round() / 1e5 + 0.0).as_vec3());
                    mesh.positions.len() as u32 - 1
                })
            });
            // The diagonals point to the cube's corners, where they are the shorter.
            let halves = if (column < 0) == (row < 0) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
            mesh.triangles.extend(halves);
        }
    }
    mesh
}

fn main() -> std::io::Result<()> {
    kerf_formats::write_obj(std::io::stdout().lock(), "bag", &bag(), &Pose::IDENTITY)
}
