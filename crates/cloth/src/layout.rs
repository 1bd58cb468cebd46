//! What follows from the mesh's triangles. It is made again after each tear or cut.

use std::sync::Arc;

use glam::Vec2;
use kerf_geometry::DisjointSets;

use crate::bend::Hinges;
use crate::mesh::Mesh;
use crate::stretch::Panels;

/// One cloth's triangles, in its own numbering. Tears and cuts add vertices and triangles at the ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topology {
    /// Indices into the cloth's positions.
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex.
    pub uvs: Vec<Vec2>,
    /// How many separate pieces it is in.
    pub pieces: usize,
    /// At rest, in m².
    pub area: f32,
    /// In kg.
    pub mass: f32,
}

/// A clone shares all but the masses.
#[derive(Clone)]
pub struct Layout {
    pub masses: Vec<f32>,
    /// Zero for a pin.
    pub inverse_masses: Vec<f32>,
    pub masses_per_area: Arc<[f32]>,
    /// Which connected piece each vertex is in, and how many there are.
    pub pieces: Arc<(Vec<usize>, usize)>,
    /// Each cloth's vertices in the mesh, in ascending order.
    pub members: Arc<[Vec<u32>]>,
    pub topologies: Vec<Arc<Topology>>,
    pub edges: Arc<[[u32; 2]]>,
    pub panels: Arc<Panels>,
    pub hinges: Arc<Hinges>,
}

impl Layout {
    /// A topology that is as it was in `earlier` stays the same allocation.
    pub fn new(mesh: &Mesh, earlier: &[Arc<Topology>]) -> Self {
        let (mut masses, mut sets) = (vec![0.0; mesh.knots.len()], DisjointSets::new(mesh.knots.len()));
        for &triangle in &mesh.triangles {
            let mass = mesh.rest_area(triangle) * mesh.sheet_of(triangle[0]).fabric.mass_per_area;
            triangle.iter().for_each(|&vertex| masses[vertex as usize] += mass / 3.0);
            sets.join_corners(triangle);
        }
        let inverse = |(knot, &mass): (&crate::mesh::Knot, &f32)| {
            if knot.is_pinned || !mass.is_normal() { 0.0 } else { 1.0 / mass }
        };
        let inverse_masses: Vec<f32> = mesh.knots.iter().zip(&masses).map(inverse).collect();
        let pieces = sets.into_labels();
        let (members, topologies) = part_cloths(mesh, &masses, &pieces);
        let share = |(index, topology): (usize, Topology)| match earlier.get(index) {
            Some(known) if **known == topology => known.clone(),
            _ => Arc::new(topology),
        };
        let topologies = topologies.into_iter().enumerate().map(share).collect();
        let (panels, (edges, hinges)) = rayon::join(
            || Panels::new(mesh, &inverse_masses),
            || {
                let sides = mesh.sides();
                let edges = sides.chunk_by(|a, b| a[..2] == b[..2]).map(|run| [run[0][0], run[0][1]]);
                (edges.collect(), Hinges::new(mesh, &sides, &inverse_masses))
            },
        );
        let masses_per_area =
            (0..masses.len() as u32).map(|vertex| mesh.sheet_of(vertex).fabric.mass_per_area).collect();
        let (pieces, members, panels, hinges) = (pieces.into(), members.into(), panels.into(), hinges.into());
        Self { masses, inverse_masses, masses_per_area, pieces, members, topologies, edges, panels, hinges }
    }
}

fn part_cloths(mesh: &Mesh, masses: &[f32], (pieces, count): &(Vec<usize>, usize)) -> (Vec<Vec<u32>>, Vec<Topology>) {
    let cloths = mesh.sheets.len();
    let (mut members, mut topologies) = (vec![Vec::new(); cloths], vec![Topology::default(); cloths]);
    let (mut own_index, mut is_counted, mut totals) = (Vec::new(), vec![false; *count], vec![0.0; cloths]);
    for (vertex, knot) in mesh.knots.iter().enumerate() {
        let cloth = knot.cloth as usize;
        own_index.push(members[cloth].len() as u32);
        members[cloth].push(vertex as u32);
        topologies[cloth].uvs.push(knot.uv);
        topologies[cloth].pieces += usize::from(!std::mem::replace(&mut is_counted[pieces[vertex]], true));
        totals[cloth] += f64::from(masses[vertex]);
    }
    for triangle in &mesh.triangles {
        let topology = &mut topologies[mesh.knots[triangle[0] as usize].cloth as usize];
        topology.triangles.push(triangle.map(|vertex| own_index[vertex as usize]));
    }
    for ((topology, sheet), mass) in topologies.iter_mut().zip(&mesh.sheets).zip(totals) {
        (topology.mass, topology.area) = (mass as f32, (mass / f64::from(sheet.fabric.mass_per_area)) as f32);
    }
    (members, topologies)
}
