//! Takes a prism out of the triangles near it.
//!
//! A new vertex is where a mesh edge goes through a face of the prism, or an edge of the prism through a triangle. Each
//! starts or ends a side along which a triangle meets a face, and says which by its signs alone. Every triangle and every
//! face is then filled from its own sides, so the result is closed by construction. If rounding has made the signs
//! disagree, the sides do not pair off, and the caller moves the prism by a hair.

use glam::{DVec2, DVec3};
use kerf_geometry::Source;
use rustc_hash::FxHashMap;

use super::band::Member;
use super::prism::{Crossing, Prism, turn, winding_step};
use crate::facets::{Facet, Origin, fill, pair_stretches};

/// What replaces the triangles near a slot.
#[derive(Default)]
pub struct Patch {
    /// New vertices, in the prism's coordinates. They are numbered after the band's.
    pub points: Vec<DVec3>,
    /// For each lump.
    pub facets: Vec<Vec<Facet>>,
    pub parts: Vec<Source>,
    /// The stock's triangles that have been cut or removed.
    pub touched: usize,
    /// The stretches of the prism's walls that are in the solid.
    pub floor: Vec<[DVec2; 2]>,
}

impl Patch {
    pub fn is_untouched(&self) -> bool {
        self.touched == 0 && self.points.is_empty()
    }
}

/// A vertex of the triangle in hand, with its barycentric weights.
#[derive(Clone, Copy)]
struct Node {
    vertex: u32,
    weights: DVec3,
}

/// An end of a side along which the triangle meets a face.
#[derive(Clone, Copy)]
struct End {
    face: usize,
    is_start: bool,
    /// Orders the ends on one cap.
    along: f64,
    node: u32,
}

/// Where an edge of the prism goes through the mesh.
struct Piercing {
    /// Three times its corner, plus 0 or 1 for the edge along the wall on either cap, or 2 for the one across.
    edge: usize,
    along: f64,
    vertex: u32,
    /// 1 where it goes into the solid.
    step: i32,
}

/// The subtraction from one lump.
struct Subtraction<'a> {
    prism: &'a Prism,
    /// The band's vertices, in the prism's coordinates.
    old: &'a [DVec3],
    patch: &'a mut Patch,
    facets: Vec<Facet>,
    on_edges: FxHashMap<([u32; 2], usize), u32>,
    /// Where the plane of each cap cuts the mesh. Seen from outside the prism, the solid is on the left.
    sections: [Vec<[DVec2; 2]>; 2],
    piercings: Vec<Piercing>,
    face_sides: Vec<(usize, [u32; 2])>,
    // For the triangle in hand.
    walls: Vec<usize>,
    crossings: Vec<Crossing>,
    nodes: Vec<Node>,
    ends: Vec<End>,
    sides: Vec<[u32; 2]>,
}

/// `bands` has, for each lump, every triangle that reaches between the planes of the caps. A shell gets no cut faces.
pub fn subtract(prism: &Prism, old: &[DVec3], bands: &[Vec<Member>], is_shell: bool) -> Option<Patch> {
    let mut patch = Patch::default();
    for band in bands {
        let (facets, on_edges, sections, piercings, face_sides) = Default::default();
        let (walls, crossings, nodes, ends, sides) = Default::default();
        let mut lump = Subtraction {
            prism,
            old,
            patch: &mut patch,
            facets,
            on_edges,
            sections,
            piercings,
            face_sides,
            walls,
            crossings,
            nodes,
            ends,
            sides,
        };
        band.iter().try_for_each(|&(triangle, vertices)| lump.cut_triangle(triangle, vertices))?;
        if !is_shell {
            lump.add_inner_edges()?;
            lump.fill_faces()?;
        }
        let facets = lump.facets;
        patch.facets.push(facets);
    }
    Some(patch)
}

impl Subtraction<'_> {
    fn add_vertex(&mut self, point: DVec3) -> u32 {
        self.patch.points.push(point);
        (self.old.len() + self.patch.points.len() - 1) as u32
    }

    fn point(&self, vertex: u32) -> DVec3 {
        self.old.get(vertex as usize).copied().unwrap_or_else(|| self.patch.points[vertex as usize - self.old.len()])
    }

    fn add_node(&mut self, vertex: u32, weights: DVec3) -> u32 {
        self.nodes.push(Node { vertex, weights });
        self.nodes.len() as u32 - 1
    }

    fn cut_triangle(&mut self, triangle: u32, vertices: [u32; 3]) -> Option<()> {
        let (prism, corners) = (self.prism, vertices.map(|vertex| self.old[vertex as usize]));
        let sections = [0, 1].map(|side| self.section(vertices, side));
        for (all, own) in self.sections.iter_mut().zip(sections) {
            all.extend(own.map(|ends| ends.map(|(at, _)| at)));
        }
        let [a, b, c] = corners.map(DVec3::truncate);
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let is_near = |[from, to]: [DVec2; 2]| from.min(to).cmple(max).all() && from.max(to).cmpge(min).all();
        self.nodes.clear();
        self.ends.clear();
        self.sides.clear();
        self.walls.clear();
        self.nodes.extend(vertices.into_iter().zip(DVec3::AXES).map(|(vertex, weights)| Node { vertex, weights }));

        let mut is_inside = [false; 3];
        if is_near([prism.min, prism.max]) {
            self.walls.extend((0..prism.corners.len()).filter(|&wall| is_near(prism.wall(wall))));
            is_inside = corners.map(|at| prism.is_level_with(at.z) && prism.covers(at.truncate()));
            let directions = sections.map(|ends| ends.map_or(DVec2::ZERO, |[from, to]| to.0 - from.0));
            (0..3).try_for_each(|edge| self.cut_edge(edge, vertices, is_inside, directions))?;
            self.pierce(corners, sections);
        }
        if self.ends.is_empty() && is_inside == [false; 3] {
            self.facets.push(Facet { vertices, origin: Origin::Whole(triangle) });
            return Some(());
        }
        self.patch.touched += 1;
        self.pair_ends()?;
        self.sides.sort_unstable();
        let nodes = &self.nodes;
        let flatten = |node: u32| DVec2::new(nodes[node as usize].weights.y, nodes[node as usize].weights.z);
        for corners in fill(&self.sides, flatten)?.into_iter().map(|corners| corners.map(|node| nodes[node as usize])) {
            let origin = Origin::Part(self.patch.parts.len() as u32);
            self.facets.push(Facet { vertices: corners.map(|node| node.vertex), origin });
            self.patch.parts.push(Source { triangle, corners: corners.map(|node| node.weights.as_vec3()) });
        }
        Some(())
    }

    /// An edge of a triangle from its lower vertex to its higher, so that both of its triangles get the same bits: the
    /// vertices, their places, and their corners in the triangle.
    fn rising_edge(&self, vertices: [u32; 3], edge: usize) -> ([u32; 2], [DVec3; 2], [usize; 2]) {
        let mut corners = [edge, (edge + 1) % 3];
        if vertices[corners[0]] > vertices[corners[1]] {
            corners.swap(0, 1);
        }
        let ends = [vertices[corners[0]], vertices[corners[1]]];
        (ends, [self.old[ends[0] as usize], self.old[ends[1] as usize]], corners)
    }

    /// Where a triangle meets the plane of a cap, from the edge that goes in to the edge that comes out.
    fn section(&self, vertices: [u32; 3], side: usize) -> Option<[(DVec2, DVec3); 2]> {
        let mut ends = [None; 2];
        for edge in 0..3 {
            let (_, points @ [from, to], corners) = self.rising_edge(vertices, edge);
            if let Some(share) = self.prism.share_to_level(points, side) {
                let enters = ((side == 1) == (from.z > to.z)) == (corners[0] == edge);
                let weights = DVec3::AXES[corners[0]].lerp(DVec3::AXES[corners[1]], share);
                ends[usize::from(!enters)] = Some((from.lerp(to, share).truncate(), weights));
            }
        }
        Some([ends[0]?, ends[1]?])
    }

    /// Keeps the stretches of an edge that are outside the prism.
    fn cut_edge(
        &mut self,
        edge: usize,
        vertices: [u32; 3],
        is_inside: [bool; 3],
        directions: [DVec2; 2],
    ) -> Option<()> {
        let (ends, points @ [from, to], corners) = self.rising_edge(vertices, edge);
        let mut crossings = std::mem::take(&mut self.crossings);
        self.prism.cross(points, &self.walls, &mut crossings);
        crossings.sort_unstable_by(|a, b| a.share.total_cmp(&b.share));

        let (first_node, is_forward) = (self.nodes.len() as u32, corners[0] == edge);
        for &Crossing { share, face, enters } in &crossings {
            let point = from.lerp(to, share);
            let known = self.on_edges.get(&(ends, face)).copied();
            let vertex = known.unwrap_or_else(|| self.add_vertex(point));
            self.on_edges.insert((ends, face), vertex);
            let node = self.add_node(vertex, DVec3::AXES[corners[0]].lerp(DVec3::AXES[corners[1]], share));
            let along = face.checked_sub(self.prism.cap(0)).map_or(0.0, |side| directions[side].dot(point.truncate()));
            self.ends.push(End { face, is_start: enters == is_forward, along, node });
        }
        let [start, end] =
            [(corners[0], 1), (corners[1], -1)].map(|(at, step)| (!is_inside[at]).then_some((at as u32, step)));
        let steps = (first_node..).zip(&crossings).map(|(node, crossing)| (node, if crossing.enters { -1 } else { 1 }));
        let keep = |[from, to]: [u32; 2]| self.sides.push(if is_forward { [from, to] } else { [to, from] });
        let paired = pair_stretches(start.into_iter().chain(steps).chain(end), keep);
        crossings.clear();
        self.crossings = crossings;
        paired
    }

    /// Finds the prism's edges that go through the triangle. At each, a side passes from one face to another.
    fn pierce(&mut self, corners: [DVec3; 3], sections: [Option<[(DVec2, DVec3); 2]>; 2]) {
        let prism = self.prism;
        for index in 0..self.walls.len() {
            let wall = self.walls[index];
            for (side, [from, to]) in (0..2).filter_map(|side| Some((side, sections[side]?))) {
                let Some((share, along_wall, enters)) = prism.wall_crossing(wall, [from.0, to.0]) else { continue };
                let point = from.0.lerp(to.0, share);
                let vertex = self.add_vertex(point.extend(prism.level(side)));
                let (node, along) = (self.add_node(vertex, from.1.lerp(to.1, share)), (to.0 - from.0).dot(point));
                self.ends.push(End { face: prism.cap(side), is_start: enters, along, node });
                self.ends.push(End { face: wall, is_start: !enters, along: 0.0, node });
                let step = if enters == (side == 0) { 1 } else { -1 };
                self.piercings.push(Piercing { edge: 3 * wall + side, along: along_wall, vertex, step });
            }

            let (at, [a, b, c]) = (prism.corners[wall], corners.map(DVec3::truncate));
            let areas = DVec3::new(turn(b, c, at), turn(c, a, at), turn(a, b, at));
            let (weights, faces_down) = (areas / areas.element_sum(), areas.max_element() < 0.0);
            let z = weights.dot(DVec3::from(corners.map(|corner| corner.z)));
            if (faces_down || areas.min_element() > 0.0) && prism.is_level_with(z) {
                let vertex = self.add_vertex(at.extend(z));
                let node = self.add_node(vertex, weights);
                self.ends.push(End { face: prism.previous[wall], is_start: !faces_down, along: 0.0, node });
                self.ends.push(End { face: wall, is_start: faces_down, along: 0.0, node });
                self.piercings.push(Piercing {
                    edge: 3 * wall + 2,
                    along: z,
                    vertex,
                    step: if faces_down { 1 } else { -1 },
                });
            }
        }
    }

    /// On each face, the first start goes with the first end, and so on.
    fn pair_ends(&mut self) -> Option<()> {
        self.ends
            .sort_unstable_by(|a, b| (a.face, a.is_start).cmp(&(b.face, b.is_start)).then(a.along.total_cmp(&b.along)));
        for on_face in self.ends.chunk_by(|a, b| a.face == b.face) {
            let (ends, starts) = on_face.split_at(on_face.partition_point(|end| !end.is_start));
            (starts.len() == ends.len()).then_some(())?;
            for side in starts.iter().zip(ends).map(|(start, end)| [start.node, end.node]) {
                self.sides.push(side);
                self.face_sides.push((on_face[0].face, side.map(|node| self.nodes[node as usize].vertex)));
            }
        }
        Some(())
    }

    /// Gives each face the stretches of its own edges that are inside the solid.
    fn add_inner_edges(&mut self) -> Option<()> {
        let prism = self.prism;
        let mut in_solid = |corner: usize, side: usize| {
            let at = prism.corners[corner];
            let winding = self.sections[side].iter().map(|&ends| winding_step(at, ends)).sum::<i32>() * [-1, 1][side];
            (if winding == 0 { 0 } else { self.add_vertex(at.extend(prism.level(side))) }, winding)
        };
        let corners: Vec<[(u32, i32); 2]> =
            (0..prism.corners.len()).map(|at| [0, 1].map(|side| in_solid(at, side))).collect();
        self.piercings.sort_by(|a, b| a.edge.cmp(&b.edge).then(a.along.total_cmp(&b.along)));

        let (mut rest, mut floor) = (self.piercings.as_slice(), Vec::new());
        for edge in 0..3 * corners.len() {
            let (corner, own) = (edge / 3, rest.split_off(..rest.partition_point(|piercing| piercing.edge == edge))?);
            let (next, before) = (prism.next[corner], prism.previous[corner]);
            // The first face runs along the edge, and the second against it.
            let (start, end, faces) = match edge % 3 {
                0 => (corners[corner][0], corners[next][0], [corner, prism.cap(0)]),
                1 => (corners[corner][1], corners[next][1], [prism.cap(1), corner]),
                _ => (corners[corner][0], corners[corner][1], [before, corner]),
            };
            let steps = |(vertex, count): (u32, i32)| {
                std::iter::repeat_n((vertex, count.signum()), count.unsigned_abs() as usize)
            };
            let all = steps(start).chain(own.iter().map(|own| (own.vertex, own.step))).chain(steps((end.0, -end.1)));
            pair_stretches(all, |[from, to]| {
                self.face_sides.extend([(faces[0], [from, to]), (faces[1], [to, from])]);
                floor.extend((edge % 3 < 2).then_some([from, to]));
            })?;
        }
        for ends in floor {
            self.patch.floor.push(ends.map(|vertex| self.point(vertex).truncate()));
        }
        Some(())
    }

    /// What is inside the solid of each face, turned to look into the slot.
    fn fill_faces(&mut self) -> Option<()> {
        let prism = self.prism;
        self.face_sides.sort_unstable();
        for on_face in self.face_sides.chunk_by(|a, b| a.0 == b.0) {
            let (face, sides) = (on_face[0].0, on_face.iter().map(|side| side.1).collect::<Vec<_>>());
            let [across, up] = match face.checked_sub(prism.cap(0)) {
                Some(0) => [DVec3::Y, DVec3::X],
                Some(_) => [DVec3::X, DVec3::Y],
                None => [(prism.wall(face)[1] - prism.wall(face)[0]).normalize().extend(0.0), DVec3::Z],
            };
            let triangles =
                fill(&sides, |vertex| DVec2::new(across.dot(self.point(vertex)), up.dot(self.point(vertex))))?;
            self.facets
                .extend(triangles.into_iter().map(|[a, b, c]| Facet { vertices: [a, c, b], origin: Origin::Cap }));
        }
        Some(())
    }
}
