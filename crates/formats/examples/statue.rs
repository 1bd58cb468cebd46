//! Prints the mesh of the scene `statue`, in metres: a robed figure with a torch, which stands on y = 0 and faces +Z.
//!
//! `cargo run -p kerf-formats --example statue > scenes/meshes/statue.obj`
//!
//! The figure is a blend of tapered rods, and its surface is a net over a grid (Gibson, "Constrained Elastic Surface
//! Nets").

use std::collections::BTreeMap;
use std::io;

use glam::{DVec3, IVec3};
use kerf_geometry::{Pose, TriangleMesh};

const CELL: f64 = 0.034;

/// The grid's corners, in cells. Its planes lie half a cell off zero, so that the base falls between two.
const GRID: [IVec3; 2] = [IVec3::new(-18, -2, -15), IVec3::new(18, 74, 15)];

/// Both ends, each with its radius, and how far the rod blends into those before it.
#[rustfmt::skip]
const RODS: [([f64; 4], [f64; 4], f64); 15] = [
    ([0.0, 0.0, 0.0, 0.33],      [0.02, 1.05, 0.0, 0.17],   0.01), // robe
    ([0.12, 0.0, 0.17, 0.17],    [0.07, 0.95, 0.06, 0.1],   0.03), // its folds
    ([-0.17, 0.0, 0.14, 0.15],   [-0.06, 0.6, 0.17, 0.1],   0.03),
    ([-0.06, 0.6, 0.17, 0.1],    [-0.05, 1.0, 0.04, 0.11],  0.03),
    ([0.02, 1.05, 0.0, 0.15],    [0.0, 1.42, 0.01, 0.18],   0.05), // chest
    ([-0.18, 1.53, 0.0, 0.085],  [0.18, 1.5, 0.0, 0.085],   0.08), // shoulders
    ([0.0, 1.55, 0.0, 0.06],     [0.0, 1.72, 0.01, 0.055],  0.04), // neck
    ([0.0, 1.76, 0.035, 0.085],  [0.0, 1.82, 0.01, 0.11],   0.02), // head
    ([0.0, 1.84, -0.1, 0.07],    [0.0, 1.82, -0.14, 0.06],  0.02), // hair
    ([-0.21, 1.55, 0.0, 0.075],  [-0.35, 1.8, 0.04, 0.06],  0.03), // raised arm
    ([-0.35, 1.8, 0.04, 0.06],   [-0.37, 2.08, 0.08, 0.05], 0.02),
    ([-0.37, 2.08, 0.08, 0.045], [-0.38, 2.2, 0.09, 0.08],  0.01), // torch
    ([-0.38, 2.27, 0.09, 0.07],  [-0.36, 2.4, 0.07, 0.035], 0.01), // flame
    ([0.22, 1.48, 0.0, 0.075],   [0.42, 1.22, -0.04, 0.06], 0.03), // arm on the hip
    ([0.42, 1.22, -0.04, 0.06],  [0.2, 1.0, 0.05, 0.05],    0.02),
];

/// Roughly how far a point is outside the figure.
fn height(point: DVec3) -> f64 {
    let blend = |so_far: f64, &(from, to, reach): &([f64; 4], [f64; 4], f64)| {
        let (start, along) = (DVec3::from_slice(&from), DVec3::from_slice(&to) - DVec3::from_slice(&from));
        let share = ((point - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        let own = point.distance(start + along * share) - from[3] - share * (to[3] - from[3]);
        let overlap = (reach - (own - so_far).abs()).max(0.0);
        own.min(so_far) - overlap * overlap / (4.0 * reach)
    };
    RODS.iter().fold(f64::MAX, blend)
}

/// The middle of a cell, drawn onto the surface, or onto the base. Tenths of a millimetre keep the file small.
fn vertex_in(cell: IVec3) -> DVec3 {
    let mut point = (cell + 1).as_dvec3() * CELL;
    let is_on_base = cell.y < 0;
    for _ in 0..4 {
        let slope = DVec3::from(DVec3::AXES.map(|axis| height(point + axis * 1e-3) - height(point - axis * 1e-3)));
        let outwards = (if is_on_base { slope.with_y(0.0) } else { slope }).normalize_or_zero();
        let height = height(point);
        point -= outwards * if is_on_base && height < -0.5 * CELL { 0.0 } else { height };
    }
    (point * 1e4).round() / 1e4 + 0.0
}

/// 2.4 m tall.
pub fn statue() -> TriangleMesh {
    let is_inside = |node: IVec3| node.y >= 0 && height((node.as_dvec3() + 0.5) * CELL) < 0.0;
    let (mut mesh, mut vertices) = (TriangleMesh::default(), BTreeMap::new());
    let span = |axis: usize| GRID[0][axis]..GRID[1][axis];
    for node in span(1).flat_map(|y| span(2).flat_map(move |z| span(0).map(move |x| IVec3::new(x, y, z)))) {
        for axis in (0..3).filter(|&axis| is_inside(node) != is_inside(node + IVec3::AXES[axis])) {
            let [across, up] = [1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            let [a, b, c, d] = [node - across - up, node - up, node, node - across].map(|cell| {
                *vertices.entry(cell.to_array()).or_insert_with(|| {
                    mesh.positions.push(vertex_in(cell).as_vec3());
                    mesh.positions.len() as u32 - 1
                })
            });
            let [b, d] = if is_inside(node) { [b, d] } else { [d, b] };
            let length = |from: u32, to: u32| mesh.positions[from as usize].distance(mesh.positions[to as usize]);
            let halves = if length(a, c) < length(b, d) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
            mesh.triangles.extend(halves);
        }
    }
    mesh
}

fn main() -> io::Result<()> {
    kerf_formats::write_obj(io::stdout().lock(), "statue", &statue(), &Pose::IDENTITY)
}
