//! The nearest points of many pairs at once, in lanes, keeping those that touch or soon may.

use glam::{Vec3A, Vec4};
use kerf_lanes::{Kernel, Lanes, Mask, Simd, Vectors};
use rayon::prelude::*;

/// Pairs in one task.
const PAIRS_PER_TASK: usize = 2048;

/// Of a face or an edge: how far outside it a nearest point still counts as on it, so that no seam is left uncovered.
const SEAM: f32 = 1e-3;

/// The squared sine under which edges are parallel. Their ends then meet each other's faces.
const PARALLEL: f32 = 1e-4;

/// Pairs of features, as indices of points.
#[derive(Clone, Default)]
pub struct Pairs {
    /// A vertex, and a face's corners.
    pub vertex_face: Vec<[u32; 4]>,
    /// The ends of two edges.
    pub edge_edge: Vec<[u32; 4]>,
}

impl Pairs {
    /// Those that have one of some points, out of `count`.
    pub fn with_any_of(&self, points: &[u32], count: usize) -> Self {
        let mut is_listed = vec![false; count];
        points.iter().for_each(|&point| is_listed[point as usize] = true);
        let is_wanted = |pair: &&[u32; 4]| pair.iter().fold(false, |any, &point| any | is_listed[point as usize]);
        let [vertex_face, edge_edge] =
            [&self.vertex_face, &self.edge_edge].map(|pairs| pairs.iter().filter(is_wanted).copied().collect());
        Self { vertex_face, edge_edge }
    }
}

/// Where two features are nearest.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    pub points: [u32; 4],
    /// The weighted sum of the points goes from the second feature to the first.
    pub weights: Vec4,
    /// The same way, and of unit length. Where the two touch, it is the face's own.
    pub normal: Vec3A,
    pub distance: f32,
    pub is_vertex_face: bool,
    /// Whether the nearest points are inside both features.
    pub is_across: bool,
}

/// Which pairs are wanted.
#[derive(Clone, Copy)]
pub struct Sieve {
    /// Pairs that lie across each other, and may come this near within `span` seconds.
    pub reach: f32,
    pub span: f32,
    /// A vertex that is beside a face, and this near to it.
    pub rim: f32,
}

/// In the order of the pairs.
pub fn approaches(pairs: &Pairs, points: &[Vec4], velocities: &[Vec4], sieve: Sieve, simd: Simd) -> Vec<Approach> {
    let lists = [(&pairs.vertex_face, true), (&pairs.edge_edge, false)];
    let tasks = lists.into_iter().flat_map(|(list, is_vertex_face)| {
        list.chunks(PAIRS_PER_TASK).map(move |pairs| Task { pairs, is_vertex_face, points, velocities, sieve })
    });
    let found: Vec<Vec<Approach>> = tasks.collect::<Vec<_>>().into_par_iter().map(|task| simd.run(task)).collect();
    found.concat()
}

struct Task<'a> {
    pairs: &'a [[u32; 4]],
    is_vertex_face: bool,
    points: &'a [Vec4],
    velocities: &'a [Vec4],
    sieve: Sieve,
}

struct Nearest<L: Lanes> {
    weights: [L; 4],
    normal: Vectors<L>,
    distance: L,
    is_across: L::Mask,
}

impl Kernel for Task<'_> {
    type Output = Vec<Approach>;

    fn run<L: Lanes>(self) -> Vec<Approach> {
        L::enable(
            #[inline(always)]
            || {
                let mut found = Vec::new();
                let whole = self.pairs.chunks_exact(L::WIDTH);
                let mut last = [[0; 4]; kerf_lanes::MAX_WIDTH];
                let left = whole.remainder().len();
                last[..left].copy_from_slice(whole.remainder());
                for (pairs, live) in whole.map(|pairs| (pairs, L::WIDTH)).chain([(&last[..L::WIDTH], left)]) {
                    self.sift::<L>(pairs, live, &mut found);
                }
                found
            },
        )
    }
}

impl Task<'_> {
    #[inline(always)]
    fn sift<L: Lanes>(&self, pairs: &[[u32; 4]], live: usize, found: &mut Vec<Approach>) {
        let (pairs, Sieve { reach, span, rim }) = (&pairs[..L::WIDTH], self.sieve);
        let corners = gather::<L>(pairs, self.points);
        let Nearest { weights, normal, distance, is_across } =
            if self.is_vertex_face { vertex_face(corners) } else { edge_edge(corners) };
        let [a, b, c, d] = gather::<L>(pairs, self.velocities);
        let velocity = a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3];
        let closing = (-velocity.dot(normal)).greater(L::zero()) + velocity.dot(velocity).sqrt() * L::splat(0.25);
        let mut is_wanted = is_across & distance.below(L::splat(reach) + closing * L::splat(span));
        if self.is_vertex_face {
            is_wanted = is_wanted | distance.below(L::splat(rim));
        }
        if !is_wanted.any() {
            return;
        }
        let mut quads = [[[0.0; 4]; 2]; kerf_lanes::MAX_WIDTH];
        L::scatter(weights, |lane, quad| quads[lane][0] = quad);
        L::scatter(normal.join(distance), |lane, quad| quads[lane][1] = quad);
        for lane in is_wanted.lanes().take_while(|&lane| lane < live) {
            let [weights, normal] = [Vec4::from_array(quads[lane][0]), Vec4::from_array(quads[lane][1])];
            found.push(Approach {
                points: pairs[lane],
                weights,
                normal: Vec3A::from_vec4(normal),
                distance: normal.w,
                is_vertex_face: self.is_vertex_face,
                is_across: is_across.bits() >> lane & 1 == 1,
            });
        }
    }
}

#[inline(always)]
fn gather<L: Lanes>(pairs: &[[u32; 4]], from: &[Vec4]) -> [Vectors<L>; 4] {
    [corner(pairs, 0, from), corner(pairs, 1, from), corner(pairs, 2, from), corner(pairs, 3, from)]
}

#[inline(always)]
fn corner<L: Lanes>(pairs: &[[u32; 4]], corner: usize, from: &[Vec4]) -> Vectors<L> {
    Vectors::split(L::gather(
        #[inline(always)]
        |lane| from[pairs[lane][corner] as usize].to_array(),
    ))
    .0
}

/// How far along `side` the point at `offset` is nearest, and the way from there to it.
#[inline(always)]
fn onto_side<L: Lanes>(offset: Vectors<L>, side: Vectors<L>) -> (L, Vectors<L>) {
    let share = (offset.dot(side) / side.dot(side)).greater(L::zero()).lesser(L::splat(1.0));
    (share, offset - side * share)
}

/// The unit normal on the side of `offset`, and the height along it.
#[inline(always)]
fn facing<L: Lanes>(normal: Vectors<L>, squared: L, offset: Vectors<L>) -> (Vectors<L>, L) {
    let normal = normal * (L::splat(1.0) / squared.sqrt());
    let height = normal.dot(offset);
    (Vectors::select(height.below(L::zero()), -normal, normal), height.abs())
}

#[inline(always)]
fn vertex_face<L: Lanes>([point, a, b, c]: [Vectors<L>; 4]) -> Nearest<L> {
    let (one, zero, seam) = (L::splat(1.0), L::zero(), L::splat(-SEAM));
    let (first, second, offset) = (b - a, c - a, point - a);
    let normal = first.cross(second);
    let squared = normal.dot(normal);
    let (v, w) = (offset.cross(second).dot(normal) / squared, first.cross(offset).dot(normal) / squared);
    let is_across = seam.at_most(v) & seam.at_most(w) & seam.at_most(one - v - w) & zero.below(squared);
    let (normal, height) = facing(normal, squared, offset);

    let ((along_first, to_first), (along_second, to_second)) = (onto_side(offset, first), onto_side(offset, second));
    let (along_third, to_third) = onto_side(point - b, c - b);
    let is_second = to_second.dot(to_second).below(to_first.dot(to_first));
    let (rim_v, rim_w) = (L::select(is_second, zero, along_first), L::select(is_second, along_second, zero));
    let to_rim = Vectors::select(is_second, to_second, to_first);
    let is_third = to_third.dot(to_third).below(to_rim.dot(to_rim));
    let (rim_v, rim_w) = (L::select(is_third, one - along_third, rim_v), L::select(is_third, along_third, rim_w));
    let to_rim = Vectors::select(is_third, to_third, to_rim);
    let gap = to_rim.dot(to_rim).sqrt();
    let outward = Vectors::select(zero.below(gap), to_rim * (one / gap), normal);

    let (v, w) = (L::select(is_across, v, rim_v), L::select(is_across, w, rim_w));
    Nearest {
        weights: [one, v + w - one, -v, -w],
        normal: Vectors::select(is_across, normal, outward),
        distance: L::select(is_across, height, gap),
        is_across,
    }
}

#[inline(always)]
fn edge_edge<L: Lanes>([a, b, c, d]: [Vectors<L>; 4]) -> Nearest<L> {
    let (one, seam) = (L::splat(1.0), L::splat(-SEAM));
    let (first, second, between) = (b - a, d - c, c - a);
    let normal = first.cross(second);
    let squared = normal.dot(normal);
    let (s, t) = (between.cross(second).dot(normal) / squared, between.cross(first).dot(normal) / squared);
    let is_askew = (first.dot(first) * second.dot(second) * L::splat(PARALLEL)).below(squared);
    let is_across = is_askew & seam.at_most(s) & seam.at_most(one - s) & seam.at_most(t) & seam.at_most(one - t);
    let (normal, distance) = facing(normal, squared, -between);
    Nearest { weights: [one - s, s, t - one, -t], normal, distance, is_across }
}
