//! Shares the mesh's triangles out among the cells.
//!
//! A triangle whose corners are in one cell is all in it. Any other is clipped by each cell that it meets, in
//! barycentric coordinates, which stay well behaved for a triangle with no area.

use glam::DVec3;
use kerf_geometry::Source;
use kerf_geometry::triangle::each_corner;

use super::caps::Piercing;
use super::{Cutter, Name};
use crate::facets::{Facet, Origin};
use crate::stock::Stock;

/// What a side of a clipped triangle lies on.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    /// The triangle's edge that starts at this corner.
    Edge(u8),
    /// The face towards this site.
    Face(u32),
}

/// A corner of a clipped triangle, and the side that starts at it.
#[derive(Clone, Copy)]
struct Corner {
    weights: DVec3,
    side: Side,
}

/// Kept from one triangle to the next.
#[derive(Default)]
struct Scratch {
    cells: Vec<u32>,
    polygon: Vec<Corner>,
    clipped: Vec<Corner>,
    vertices: Vec<u32>,
}

impl Cutter<'_> {
    /// Returns whether any triangle is in more than one cell.
    pub(super) fn cut_surface(&mut self, stock: &Stock, triangles: &[u32], owners: &[u32]) -> bool {
        let mut scratch = Scratch::default();
        for &triangle in triangles {
            let vertices = stock.triangles()[triangle as usize];
            let [a, b, c] = each_corner(vertices, |vertex| owners[vertex as usize]);
            if a == b && b == c {
                self.facets[self.cells.group_of(a)].push(Facet { vertices, origin: Origin::Whole(triangle) });
            } else {
                self.share_out(triangle, vertices, a, &mut scratch);
            }
        }
        !scratch.cells.is_empty()
    }

    fn share_out(&mut self, triangle: u32, vertices: [u32; 3], first_cell: u32, scratch: &mut Scratch) {
        let diagram = &self.cells.diagram;
        let corners = vertices.map(|vertex| self.cells.metric * self.cut.positions[vertex as usize]);
        let distances =
            |site: u32| DVec3::from(each_corner(corners, |at| at.distance_squared(diagram.sites[site as usize])));
        scratch.cells.clear();
        scratch.cells.push(first_cell);
        let mut done = 0;
        while let Some(&cell) = scratch.cells.get(done) {
            scratch.polygon.clear();
            scratch
                .polygon
                .extend((0..).zip(DVec3::AXES).map(|(at, weights)| Corner { weights, side: Side::Edge(at) }));
            let own = distances(cell);
            for &other in &diagram.neighbors[cell as usize] {
                let heights = own - distances(other);
                if heights.max_element() > 0.0 {
                    clip(&scratch.polygon, heights, other, &mut scratch.clipped);
                    std::mem::swap(&mut scratch.polygon, &mut scratch.clipped);
                }
            }
            for corner in &scratch.polygon {
                match corner.side {
                    Side::Face(other) if !scratch.cells.contains(&other) => scratch.cells.push(other),
                    _ => {}
                }
            }
            self.add_polygon(triangle, vertices, cell, scratch);
            done += 1;
        }
    }

    fn add_polygon(&mut self, triangle: u32, corners: [u32; 3], cell: u32, scratch: &mut Scratch) {
        let Scratch { polygon, vertices, .. } = scratch;
        vertices.clear();
        for (before, corner) in polygon.last().into_iter().chain(polygon.iter()).zip(polygon.iter()) {
            let position = |positions: &[DVec3]| {
                let [a, b, c] = corners.map(|vertex| positions[vertex as usize]);
                a + (b - a) * corner.weights.y + (c - a) * corner.weights.z
            };
            vertices.push(match (before.side, corner.side) {
                (Side::Edge(_), Side::Edge(start)) => corners[usize::from(start)],
                (Side::Edge(start), Side::Face(other)) | (Side::Face(other), Side::Edge(start)) => {
                    let ends = ascending([start, (start + 1) % 3].map(|end| corners[usize::from(end)]));
                    self.vertex(Name::OnEdge { ends, sites: ascending([cell, other]) }, position).0
                }
                (Side::Face(second), Side::Face(third)) => {
                    let sites = ascending([cell, second, third]);
                    let (vertex, is_new) = self.vertex(Name::InTriangle { triangle, sites }, position);
                    if is_new {
                        // Seen from outside, the three cells run counter-clockwise in this order.
                        let swaps = [cell > second, cell > third, second > third].iter().filter(|&&is| is).count();
                        self.piercings.push(Piercing { sites, vertex, step: if swaps % 2 == 0 { -1 } else { 1 } });
                    }
                    vertex
                }
            });
        }

        let group = self.cells.group_of(cell);
        for (index, corner) in polygon.iter().enumerate() {
            if let Side::Face(other) = corner.side
                && cell < other
                && group != self.cells.group_of(other)
            {
                self.cap_sides.push(([cell, other], [vertices[(index + 1) % vertices.len()], vertices[index]]));
            }
        }
        for fan in (2..polygon.len()).map(|last| [0, last - 1, last]) {
            let origin = Origin::Part(self.cut.parts.len() as u32);
            self.facets[group].push(Facet { vertices: fan.map(|corner| vertices[corner]), origin });
            self.cut.parts.push(Source { triangle, corners: fan.map(|corner| polygon[corner].weights.as_vec3()) });
        }
    }
}

fn ascending<const N: usize>(mut values: [u32; N]) -> [u32; N] {
    values.sort_unstable();
    values
}

/// Keeps where `heights`, which are given at the triangle's corners, are not positive.
fn clip(polygon: &[Corner], heights: DVec3, site: u32, kept: &mut Vec<Corner>) {
    kept.clear();
    for (from, to) in polygon.iter().zip(polygon.iter().skip(1).chain(polygon.first())) {
        let (start, end) = (heights.dot(from.weights), heights.dot(to.weights));
        if start <= 0.0 {
            kept.push(*from);
        }
        if (start <= 0.0) != (end <= 0.0) {
            let weights = from.weights.lerp(to.weights, start / (start - end));
            kept.push(Corner { weights, side: if start <= 0.0 { Side::Face(site) } else { from.side } });
        }
    }
}
