//! Closes each group's surface with the parts of the diagram's faces that are inside the solid.
//!
//! A cap is bounded by where the surface crosses its face, and by the stretches of the face's edges that are inside.
//! Those follow from counting piercings along the edges, from the outer corners inwards, so no point is ever tested
//! against the mesh. Each cap is triangulated once, and serves both of its cells.

use std::ops::Range;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::{Cutter, Name};
use crate::facets::{Facet, Origin, fill, pair_stretches};

/// Caps in one task.
const CAPS_PER_TASK: usize = 32;

/// Where the edge between three cells passes through the surface. The edge runs along the normal of its sites'
/// triangle, with the sites in ascending order.
#[derive(Clone, Copy)]
pub struct Piercing {
    pub sites: [u32; 3],
    pub vertex: u32,
    /// 1 where the edge goes in, and −1 where it comes out.
    pub step: i32,
}

/// An edge of the diagram, from one tetrahedron's corner to another's.
struct Edge {
    sites: [u32; 3],
    ends: [u32; 2],
    piercings: Range<usize>,
}

impl Cutter<'_> {
    pub(super) fn close_caps(&mut self) -> Option<()> {
        let (sites, metric, positions) = (&self.cells.diagram.sites, self.cells.metric, &self.cut.positions);
        let along = |piercing: &Piercing| {
            let [a, b, c] = piercing.sites.map(|site| sites[site as usize]);
            (b - a).cross(c - a).dot(metric * positions[piercing.vertex as usize])
        };
        self.piercings.sort_by(|a, b| a.sites.cmp(&b.sites).then_with(|| along(a).total_cmp(&along(b))));
        // With no edge through the surface, every corner is outside.
        if !self.piercings.is_empty() {
            let edges = self.edges();
            let windings = self.windings(&edges)?;
            edges.iter().try_for_each(|edge| self.add_inner_stretches(edge, &windings))?;
        }

        self.cap_sides.sort_unstable();
        let caps: Vec<_> = self.cap_sides.chunk_by(|a, b| a.0 == b.0).collect();
        let filled = caps.par_iter().with_min_len(CAPS_PER_TASK).map(|sides| {
            let [cell, other] = sides[0].0;
            fill_cap(sides, self.cells.side(cell, other).normal, &self.cut.positions)
        });
        for (sides, triangles) in caps.iter().zip(filled.collect::<Option<Vec<_>>>()?) {
            let [own, other] = sides[0].0.map(|cell| self.cells.group_of(cell));
            let facet = |vertices| Facet { vertices, origin: Origin::Cap };
            self.facets[own].extend(triangles.iter().map(|&vertices| facet(vertices)));
            self.facets[other].extend(triangles.iter().map(|&[a, b, c]| facet([a, c, b])));
        }
        Some(())
    }

    fn edges(&self) -> Vec<Edge> {
        let (diagram, mut edges) = (&self.cells.diagram, Vec::new());
        for (index, tetrahedron) in (0..).zip(&diagram.tetrahedra) {
            for (face, other) in tetrahedron.beyond.into_iter().enumerate().filter(|&(_, other)| other > index) {
                let mut sites = [1, 2, 3].map(|step| tetrahedron.sites[(face + step) % 4]);
                sites.sort_unstable();
                if diagram.is_outer(sites[2]) {
                    continue;
                }
                let is_behind = diagram.orientation([sites[0], sites[1], sites[2], tetrahedron.sites[face]]) > 0.0;
                let start = self.piercings.partition_point(|piercing| piercing.sites < sites);
                let count = self.piercings[start..].iter().take_while(|piercing| piercing.sites == sites).count();
                let ends = if is_behind { [index, other] } else { [other, index] };
                edges.push(Edge { sites, ends, piercings: start..start + count });
            }
        }
        edges
    }

    /// How often the surface winds round each corner. `None` if two ways of counting disagree.
    fn windings(&self, edges: &[Edge]) -> Option<Vec<i32>> {
        let diagram = &self.cells.diagram;
        let mut steps: Vec<(u32, u32, i32)> = Vec::with_capacity(2 * edges.len());
        for Edge { ends: [from, to], piercings, .. } in edges {
            let step: i32 = self.piercings[piercings.clone()].iter().map(|piercing| piercing.step).sum();
            steps.extend([(*from, *to, step), (*to, *from, -step)]);
        }
        steps.sort_unstable_by_key(|step| step.0);

        let is_outer = |sites: [u32; 4]| sites.into_iter().any(|site| diagram.is_outer(site));
        let mut windings: Vec<_> =
            diagram.tetrahedra.iter().map(|corner| is_outer(corner.sites).then_some(0)).collect();
        let mut known: Vec<u32> = (0..windings.len() as u32).filter(|&at| windings[at as usize].is_some()).collect();
        while let Some(at) = known.pop() {
            let (winding, first) = (windings[at as usize]?, steps.partition_point(|step| step.0 < at));
            for &(_, next, step) in steps[first..].iter().take_while(|step| step.0 == at) {
                match windings[next as usize].replace(winding + step) {
                    None => known.push(next),
                    Some(before) => (before == winding + step).then_some(())?,
                }
            }
        }
        windings.into_iter().collect()
    }

    fn add_inner_stretches(&mut self, edge: &Edge, windings: &[i32]) -> Option<()> {
        let ([a, b, c], cells) = (edge.sites, self.cells);
        let [first, last] = edge.ends.map(|end| windings[end as usize]);
        if cells.group_of(a) == cells.group_of(c) || first == 0 && edge.piercings.is_empty() {
            return Some(());
        }
        let mut corner = |tetrahedron: u32, count: i32| {
            let position = |_: &[DVec3]| cells.metric.inverse() * cells.diagram.corner(tetrahedron);
            let vertex = if count == 0 { 0 } else { self.vertex(Name::Inside { tetrahedron }, position).0 };
            std::iter::repeat_n((vertex, count.signum()), count.unsigned_abs() as usize)
        };
        let (start, end) = (corner(edge.ends[0], first), corner(edge.ends[1], -last));
        let piercings = self.piercings[edge.piercings.clone()].iter().map(|piercing| (piercing.vertex, piercing.step));

        pair_stretches(start.chain(piercings).chain(end), |[from, to]| {
            let sides = [([a, b], [from, to]), ([b, c], [from, to]), ([a, c], [to, from])];
            let parts_groups = |([cell, other], _): &([u32; 2], _)| cells.group_of(*cell) != cells.group_of(*other);
            self.cap_sides.extend(sides.into_iter().filter(parts_groups));
        })
    }
}

/// The triangles within one cap's sides.
fn fill_cap(sides: &[([u32; 2], [u32; 2])], normal: DVec3, positions: &[DVec3]) -> Option<Vec<[u32; 3]>> {
    let ((across, up), origin) = (normal.any_orthonormal_pair(), positions[sides[0].1[0] as usize]);
    fill(&sides.iter().map(|side| side.1).collect::<Vec<_>>(), |vertex| {
        let offset = positions[vertex as usize] - origin;
        DVec2::new(offset.dot(across), offset.dot(up))
    })
}
