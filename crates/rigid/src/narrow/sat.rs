//! The Separating Axis Test between two hulls, with no margin.
//!
//! Source: Erin Catto, "SIMD for Collision". The separation along an axis is the gap between the hulls' shadows on it.
//! Its greatest value over the face normals of both hulls and the cross products of their edges is the depth of overlap
//! if negative, and a lower bound on the distance if positive.
//!
//! The article tests every face and every edge pair. Here most are ruled out first, without changing the result: along
//! an outward normal of one hull, the other is no further away than any one of its points is, nor than its inner ball.

use glam::{Affine3A, Vec3};
use kerf_geometry::{Hull, Pose};
use kerf_lanes::{Kernel, Lanes, MAX_WIDTH, Mask, Simd};

use super::Axis;
use super::edge_pairs::{EdgePair, EdgePairs};
use super::lasting::Placed;
use crate::shape::polytope::{FACE_BULGE, Polytope, heights};
use crate::shape::table::Least;

/// A value for each face. Any `u8` is an index, and so is a register that starts at one.
type ByFace = [f32; 256 + MAX_WIDTH];

/// What gives the axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// A face of the first hull, and the deepest vertex of the second.
    FirstFace {
        face: u8,
        vertex: u8,
    },
    /// A face of the second hull, and the deepest vertex of the first.
    SecondFace {
        face: u8,
        vertex: u8,
    },
    Edges {
        first: u8,
        second: u8,
    },
}

/// Finds the axis of greatest separation, in the frame of the first hull.
pub struct HullQuery<'a> {
    pub first: &'a Polytope,
    pub second: &'a Polytope,
    pub second_in_first: &'a Pose,
    /// The first axis that separates by more than this ends the search.
    pub cutoff: f32,
    /// How much better the second hull's face must be than the first's, and an edge pair than either.
    pub slop: f32,
    /// What gave these hulls their axis before.
    pub hint: Option<Feature>,
    pub search: &'a mut Search,
}

/// Working memory.
#[derive(Default)]
pub struct Search {
    sides: [Side; 2],
    edge_pairs: EdgePairs,
}

/// What is known of one hull's faces and edges, from what lies inside the other hull.
struct Side {
    /// Of the other's centre, and of one of its vertices.
    center_heights: ByFace,
    vertex_heights: ByFace,
    /// Bounds on the separation, negated so that the most promising face is the least.
    depths: ByFace,
    edges: [u8; Hull::MAX_EDGES + 1],
}

impl Default for Side {
    fn default() -> Self {
        Self { center_heights: [0.0; _], vertex_heights: [0.0; _], depths: [0.0; _], edges: [0; _] }
    }
}

struct FaceQuery {
    face: u8,
    vertex: u8,
    separation: f32,
    /// That vertex, in the frame of the face's hull.
    deepest: Vec3,
}

impl HullQuery<'_> {
    pub fn solve(self, simd: Simd) -> (Axis, Feature) {
        simd.run(self)
    }

    #[inline(always)]
    fn search<L: Lanes>(self) -> (Axis, Feature) {
        let Self { first, second, second_in_first: pose, cutoff, slop, hint, search } = self;
        let Search { sides: [first_side, second_side], edge_pairs } = search;
        let to_first = Affine3A::from_rotation_translation(pose.rotation, pose.position);
        let turn_back = to_first.matrix3.transpose();
        let to_second = Affine3A { matrix3: turn_back, translation: -(turn_back * to_first.translation) };
        if let Some(hint) = hint
            && let Some(found) =
                (Placed { hulls: [first, second], into: [to_first, to_second] }).confirm::<L>(hint, cutoff)
        {
            return found;
        }

        let on_first = first_side.best_face::<L>([first, second], [&to_first, &to_second], f32::MIN, cutoff);
        let mut axis = Axis { normal: first.plane(on_first.face.into()).normal, separation: on_first.separation };
        let mut feature = Feature::FirstFace { face: on_first.face, vertex: on_first.vertex };
        if axis.separation > cutoff {
            return (axis, feature);
        }

        let to_beat = axis.separation + slop;
        let on_second = second_side.best_face::<L>([second, first], [&to_second, &to_first], to_beat, cutoff);
        if on_second.separation > to_beat {
            let normal = -to_first.transform_vector3(second.plane(on_second.face.into()).normal);
            axis = Axis { normal, separation: on_second.separation };
            feature = Feature::SecondFace { face: on_second.face, vertex: on_second.vertex };
            if axis.separation > cutoff {
                return (axis, feature);
            }
        }

        let to_beat = axis.separation + slop;
        let own = first_side.promising_edges::<L>(first, on_first.deepest, second.inner_radius, to_beat);
        if own.is_empty() {
            return (axis, feature);
        }
        let others = second_side.promising_edges::<L>(second, on_second.deepest, first.inner_radius, to_beat);
        if let Some(EdgePair { edges: [edge, other], normal, .. }) =
            edge_pairs.best::<L>([(first, own), (second, others)], &to_second, to_beat)
        {
            // Measured again over all vertices, since merged faces are planar only to a tolerance.
            let towards_second = -to_first.transform_vector3(normal);
            let separation = first.least_along::<L>(-towards_second)
                + second.least_along::<L>(-normal)
                + towards_second.dot(pose.position);
            if separation > axis.separation {
                return (Axis { normal: towards_second, separation }, Feature::Edges { first: edge, second: other });
            }
        }
        (axis, feature)
    }
}

impl Kernel for HullQuery<'_> {
    type Output = (Axis, Feature);

    fn run<L: Lanes>(self) -> Self::Output {
        L::enable(
            #[inline(always)]
            || self.search::<L>(),
        )
    }
}

impl Side {
    /// The face of `hull` that `other` is furthest above, if that is more than `to_beat`; otherwise some lesser face.
    ///
    /// Tries the face with the highest bound. The deepest vertex that this finds lowers the bounds of all the rest.
    #[inline(always)]
    fn best_face<L: Lanes>(
        &mut self,
        [hull, other]: [&Polytope; 2],
        [to_hull, to_other]: [&Affine3A; 2],
        to_beat: f32,
        cutoff: f32,
    ) -> FaceQuery {
        let center = to_hull.transform_point3(other.center);
        let mut best = FaceQuery { face: 0, vertex: 0, separation: f32::MIN, deepest: center };
        let mut least = Least::<L>::new();
        for planes in hull.planes.groups::<L>() {
            let (height, at) = (heights(&planes, center), usize::from(planes.first as u8));
            let depth = L::splat(other.inner_radius) - height;
            height.store(&mut self.center_heights[at..]);
            depth.store(&mut self.depths[at..]);
            least.offer(depth);
        }
        let (mut face, mut shallowest) = least.first();
        loop {
            let plane = hull.plane(face);
            let (vertex, height) = other.lowest_vertex_in::<L>(to_other.transform_vector3(plane.normal));
            let separation = height + plane.distance(to_hull.translation.into());
            let deepest = to_hull.transform_point3a(other.vertex(vertex)).into();
            if separation > best.separation {
                best = FaceQuery { face: face as u8, vertex: vertex as u8, separation, deepest };
            }
            if separation > cutoff || shallowest == f32::MAX {
                return best;
            }

            self.depths[face] = f32::MAX;
            least = Least::new();
            for planes in hull.planes.groups::<L>() {
                let depths = &mut self.depths[usize::from(planes.first as u8)..];
                let depth = (-heights(&planes, deepest)).greater(L::load(depths));
                depth.store(depths);
                least.offer(depth);
            }
            (face, shallowest) = least.first();
            if -shallowest <= best.separation.max(to_beat) {
                return best;
            }
        }
    }

    /// The edges that might give an axis which separates by more than `to_beat`, after [`Self::best_face`]. `vertex` and
    /// the ball of this radius are the other hull's.
    #[inline(always)]
    fn promising_edges<L: Lanes>(&mut self, hull: &Polytope, vertex: Vec3, radius: f32, to_beat: f32) -> &[u8] {
        let mut faces = [0_u64; 4];
        for planes in hull.planes.groups::<L>() {
            let (height, at) = (heights(&planes, vertex), usize::from(planes.first as u8));
            height.store(&mut self.vertex_heights[at..]);
            let is_promising = L::splat(to_beat).below(height.greater(height * planes.column(FACE_BULGE)));
            faces[at / 64] |= u64::from(is_promising.bits()) << (at % 64);
        }
        let mut count = 0;
        for (word, mut bits) in faces.into_iter().enumerate().take(hull.hull.planes().len().div_ceil(64)) {
            while bits != 0 {
                let face = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                for &edge in hull.edges_of_face(face) {
                    let arc = &hull.edges[usize::from(edge)];
                    let beyond = usize::from(arc.faces[0] ^ arc.faces[1] ^ face as u8);
                    // No normal on the arc sees a point higher than this.
                    let highest = |heights: &ByFace| {
                        let on_chord = heights[face].greater(heights[beyond]);
                        on_chord.greater(on_chord * arc.bulge)
                    };
                    let bound = highest(&self.vertex_heights).lesser(highest(&self.center_heights) - radius);
                    let is_listed = (beyond < face) & (faces[beyond / 64] >> (beyond % 64) & 1 == 1);
                    self.edges[count] = edge;
                    count += usize::from((bound > to_beat) & !is_listed);
                }
            }
        }
        &self.edges[..count]
    }
}
