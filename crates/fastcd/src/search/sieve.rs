//! Gathers the candidate pairs of two meshes, thins them in lanes, and gives the rest to the exact tests.

use glam::{Vec3, Vec3A};
use kerf_lanes::{Kernel, Lanes, Mask, Vectors};

use super::{Found, MeshPair, Query, Search};
use crate::bounds::{Path, points};
use crate::elementary::filters::{Triangles, always_parted, never_coplanar};
use crate::elementary::gap::{Gap, Shape};
use crate::elementary::{Nearest, first_touch, nearest, triangles_intersect};
use crate::{Features, Impact, Intersection, Moment, Pair, Proximity};

/// Enough candidates to keep the lanes full through every filter, and few enough to stay in the cache.
const BATCH: usize = 1024;

#[derive(Clone, Copy)]
struct Candidate {
    vertices: [u32; 4],
    /// Unused for two edges.
    face: u32,
}

pub struct Sieve {
    search: Search,
    /// By which of the two meshes has the vertex.
    vertex_faces: [Vec<Candidate>; 2],
    edges: Vec<Candidate>,
    triangles: Vec<[u32; 2]>,
    pub found: Found,
}

impl Sieve {
    pub fn new(search: Search) -> Self {
        Self {
            search,
            vertex_faces: Default::default(),
            edges: Vec::new(),
            triangles: Vec::new(),
            found: Found::default(),
        }
    }

    #[inline(always)]
    pub fn add_vertex_face(&mut self, side: usize, vertex: u32, [a, b, c]: [u32; 3], face: u32) {
        self.vertex_faces[side].push(Candidate { vertices: [vertex, a, b, c], face });
    }

    /// Rounding depends on the order of the edges, so it must not depend on how they were found.
    #[inline(always)]
    pub fn add_edges(&mut self, first: [u32; 2], second: [u32; 2], same_mesh: bool) {
        let swap = same_mesh & (second[0] < first[0]);
        let ([a, b], [c, d]) = std::hint::select_unpredictable(swap, (second, first), (first, second));
        self.edges.push(Candidate { vertices: [a, b, c, d], face: 0 });
    }

    #[inline(always)]
    pub fn add_triangles(&mut self, first: u32, second: u32) {
        self.triangles.push([first, second]);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.waiting() >= BATCH
    }

    #[inline(always)]
    fn waiting(&self) -> usize {
        self.edges.len() + self.triangles.len() + self.vertex_faces[0].len() + self.vertex_faces[1].len()
    }

    /// Tests all that has been added, which must be from these meshes.
    #[inline(never)]
    pub fn drain(&mut self, pair: &MeshPair) {
        self.found.counts.elementary_tests += self.triangles.len() as u64;
        let (Search { query, simd, marked_only, .. }, found, [a, b]) = (self.search, &mut self.found, *pair);
        let [forward, backward] = &mut self.vertex_faces;
        let lists = [
            (Shape::VertexFace, [a, b], forward),
            (Shape::VertexFace, [b, a], backward),
            (Shape::EdgeEdge, [a, b], &mut self.edges),
        ];
        for (shape, meshes, candidates) in lists.into_iter().filter(|(_, _, candidates)| !candidates.is_empty()) {
            let [first, second] = meshes.map(|(_, mesh)| mesh);
            let owners = [first, if shape == Shape::EdgeEdge { first } else { second }, second, second];
            if marked_only {
                candidates.retain(|pair| owners.iter().zip(pair.vertices).any(|(mesh, vertex)| mesh.is_marked(vertex)));
            }
            found.counts.elementary_tests += candidates.len() as u64;
            let paths = owners.map(|mesh| &mesh.paths[..]);
            simd.run(FeatureFilter { query, shape, paths, candidates });
            found.counts.exact_tests += candidates.len() as u64;
            for Candidate { vertices, face } in candidates.drain(..) {
                let features =
                    if shape == Shape::EdgeEdge { Features::EdgeEdge } else { Features::VertexFace { face } };
                let pair = Pair { meshes: meshes.map(|(id, _)| id), vertices, features };
                let path = |corner: usize| &paths[corner][vertices[corner] as usize];
                decide(query, shape, pair, [path(0), path(1), path(2), path(3)], found);
            }
        }

        simd.run(TriangleFilter { pair, candidates: &mut self.triangles });
        found.counts.exact_tests += self.triangles.len() as u64;
        for mut triangles in self.triangles.drain(..) {
            let corners = |side: usize| {
                let corner = |corner: usize| Vec3::from(end_of_corner(pair, side, triangles[side], corner));
                [corner(0), corner(1), corner(2)]
            };
            if triangles_intersect(corners(0), corners(1)) {
                if a.0 == b.0 {
                    triangles.sort_unstable();
                }
                found.intersections.push(Intersection { meshes: [a.0, b.0], triangles });
            }
        }
    }
}

#[inline]
fn decide(query: Query, shape: Shape, pair: Pair, [a, b, c, d]: [&Path; 4], found: &mut Found) {
    let at = |moment: Moment| [a.at(moment), b.at(moment), c.at(moment), d.at(moment)];
    let exact = |[a, b, c, d]: [Vec3A; 4]| [a.as_dvec3(), b.as_dvec3(), c.as_dvec3(), d.as_dvec3()];
    if let Query::Proximity { moment, .. } = query {
        let Nearest { distance, weights, normal } = nearest(shape, at(moment).map(Vec3::from));
        found.proximities.push(Proximity { pair, distance, weights, normal });
    } else if let Query::Near { .. } = query {
        found.near.push(pair);
    } else if let Some(touch) = first_touch(shape, exact(at(Moment::Start)), exact(at(Moment::End))) {
        let rounded = touch.time as f32;
        let time = if f64::from(rounded) > touch.time { rounded.next_down() } else { rounded };
        found.impacts.push(Impact { pair, time, weights: touch.weights, normal: touch.normal });
    }
}

/// Keeps the items whose bits `keep` sets, given a batch of at most one item a lane.
#[inline(always)]
fn retain<L: Lanes, T: Copy>(items: &mut Vec<T>, keep: impl Fn(&[T]) -> u32) {
    let (count, mut kept) = (items.len(), 0);
    let Some(&last) = items.last() else { return };
    items.resize(count.next_multiple_of(L::WIDTH), last);
    for start in (0..count).step_by(L::WIDTH) {
        let mut bits = keep(&items[start..][..L::WIDTH]) & ((1 << (count - start).min(L::WIDTH)) - 1);
        while bits != 0 {
            items[kept] = items[start + bits.trailing_zeros() as usize];
            (kept, bits) = (kept + 1, bits & (bits - 1));
        }
    }
    items.truncate(kept);
}

struct FeatureFilter<'a> {
    query: Query,
    shape: Shape,
    /// Of the mesh that each of a candidate's vertices is in.
    paths: [&'a [Path]; 4],
    candidates: &'a mut Vec<Candidate>,
}

impl Kernel for FeatureFilter<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { query, shape, paths, candidates } = self;
        L::enable(
            #[inline(always)]
            || {
                if let Query::Proximity { thickness, moment } = query {
                    return retain::<L, _>(
                        candidates,
                        #[inline(always)]
                        |batch| {
                            let gap = gaps::<L>(shape, &paths, batch, moment);
                            let (u, v) = gap.nearest(shape);
                            gap.length_squared(u, v).sqrt().below(L::splat(thickness)).bits()
                        },
                    );
                }
                let clearance = if let Query::Near { distance } = query { distance.max(0.0) } else { 0.0 };
                if query == Query::Continuous {
                    retain::<L, _>(
                        candidates,
                        #[inline(always)]
                        |batch| {
                            let start = gaps::<L>(shape, &paths, batch, Moment::Start);
                            !never_coplanar(&start, &gaps(shape, &paths, batch, Moment::End)).bits()
                        },
                    );
                }
                retain::<L, _>(
                    candidates,
                    #[inline(always)]
                    |batch| {
                        let start = gaps::<L>(shape, &paths, batch, Moment::Start);
                        !always_parted::<L, 1>(shape, &start, &gaps(shape, &paths, batch, Moment::End), clearance)
                            .bits()
                    },
                );
                if query == Query::Continuous {
                    retain::<L, _>(
                        candidates,
                        #[inline(always)]
                        |batch| {
                            let start = gaps::<L>(shape, &paths, batch, Moment::Start);
                            !always_parted::<L, 4>(shape, &start, &gaps(shape, &paths, batch, Moment::End), clearance)
                                .bits()
                        },
                    );
                }
            },
        );
    }
}

#[inline(always)]
fn gaps<L: Lanes>(shape: Shape, paths: &[&[Path]; 4], batch: &[Candidate], moment: Moment) -> Gap<L> {
    let mut corners = [Vectors::zero(); 4];
    for (corner, lanes) in corners.iter_mut().enumerate() {
        *lanes = points(
            #[inline(always)]
            |lane| paths[corner][batch[lane].vertices[corner] as usize].at(moment),
        );
    }
    Gap::new(shape, corners)
}

struct TriangleFilter<'a> {
    pair: &'a MeshPair<'a>,
    candidates: &'a mut Vec<[u32; 2]>,
}

impl Kernel for TriangleFilter<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { pair, candidates } = self;
        L::enable(
            #[inline(always)]
            || {
                retain::<L, _>(
                    candidates,
                    #[inline(always)]
                    |batch| !triangles::<L>(pair, batch).are_parted_by_a_plane().bits(),
                );
                retain::<L, _>(
                    candidates,
                    #[inline(always)]
                    |batch| !triangles::<L>(pair, batch).are_parted_by_a_side().bits(),
                );
            },
        );
    }
}

#[inline(always)]
fn triangles<L: Lanes>(pair: &MeshPair, batch: &[[u32; 2]]) -> Triangles<L> {
    let mut corners = [[Vectors::zero(); 3]; 2];
    for (side, triangle) in corners.iter_mut().enumerate() {
        for (corner, lanes) in triangle.iter_mut().enumerate() {
            *lanes = points(
                #[inline(always)]
                |lane| end_of_corner(pair, side, batch[lane][side], corner),
            );
        }
    }
    Triangles::new(corners[0], corners[1])
}

#[inline(always)]
fn end_of_corner(pair: &MeshPair, side: usize, triangle: u32, corner: usize) -> Vec3A {
    let mesh = pair[side].1;
    mesh.paths[mesh.surface.triangles[triangle as usize][corner] as usize].end
}
