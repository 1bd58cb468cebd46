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
use kerf_lanes::{Kernel, Lanes, MAX_WIDTH, Mask, Simd, Vectors};

use super::Axis;
use super::edge_pairs::{EdgePair, EdgePairs};
use crate::shape::polytope::{Polytope, arc, heights};
use crate::shape::table::Group;

/// By Euler's formula, since at least three edges meet at a vertex.
const MAX_FACES: usize = (2 * Hull::MAX_EDGES / 3).next_multiple_of(MAX_WIDTH);

/// What gives the axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// A face of the first hull, and the deepest vertex of the second.
    FirstFace {
        face: usize,
        vertex: usize,
    },
    /// A face of the second hull, and the deepest vertex of the first.
    SecondFace {
        face: usize,
        vertex: usize,
    },
    Edges {
        first: usize,
        second: usize,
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
    pub edge_pairs: &'a mut EdgePairs,
}

impl HullQuery<'_> {
    pub fn solve(self, simd: Simd) -> (Axis, Feature) {
        simd.run(self)
    }

    #[inline(always)]
    fn search<L: Lanes>(self) -> (Axis, Feature) {
        let Self { first, second, second_in_first: pose, cutoff, slop, edge_pairs } = self;
        let to_first = Affine3A::from_rotation_translation(pose.rotation, pose.position);
        let turn_back = to_first.matrix3.transpose();
        let to_second = Affine3A { matrix3: turn_back, translation: -(turn_back * to_first.translation) };

        let on_first = face_query::<L>(first, second, &to_first, &to_second, f32::MIN, cutoff);
        let mut axis = Axis { normal: first.plane(on_first.face).normal, separation: on_first.separation };
        let mut feature = Feature::FirstFace { face: on_first.face, vertex: on_first.vertex };
        if axis.separation > cutoff {
            return (axis, feature);
        }

        let on_second = face_query::<L>(second, first, &to_second, &to_first, axis.separation + slop, cutoff);
        if on_second.separation > axis.separation + slop {
            let normal = -to_first.transform_vector3(second.plane(on_second.face).normal);
            axis = Axis { normal, separation: on_second.separation };
            feature = Feature::SecondFace { face: on_second.face, vertex: on_second.vertex };
            if axis.separation > cutoff {
                return (axis, feature);
            }
        }

        let to_beat = axis.separation + slop;
        edge_pairs.clear();
        for arcs in first.arcs.groups::<L>() {
            for lane in on_first.witness.promising(&arcs, to_beat).lanes() {
                edge_pairs.add_first(first, arcs.first + lane);
            }
        }
        if !edge_pairs.has_first() {
            return (axis, feature);
        }
        for arcs in second.arcs.groups::<L>() {
            for lane in on_second.witness.promising(&arcs, to_beat).lanes() {
                edge_pairs.add_second(second, arcs.first + lane);
            }
        }
        if let Some(EdgePair { first: edge, second: other, normal }) = edge_pairs.best::<L>(first, &to_second, to_beat)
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

/// What is known to lie inside the other hull, in this hull's frame.
struct Witness {
    center: Vec3,
    inner_radius: f32,
    vertex: Vec3,
}

impl Witness {
    /// The edges that might give an axis which separates by more than `to_beat`.
    #[inline(always)]
    fn promising<L: Lanes>(&self, arcs: &Group<'_, { arc::COLUMNS }, L>, to_beat: f32) -> L::Mask {
        let by_ball = highest_over_arc(arcs, self.center) - L::splat(self.inner_radius);
        L::splat(to_beat).below(by_ball.lesser(highest_over_arc(arcs, self.vertex)))
    }
}

/// An upper bound on the height of `point` over an edge, along any normal on the edge's arc.
#[inline(always)]
fn highest_over_arc<L: Lanes>(arcs: &Group<'_, { arc::COLUMNS }, L>, point: Vec3) -> L {
    let offset = Vectors::splat(point) - arcs.vectors(arc::TAIL);
    let on_chord = arcs.vectors(arc::FIRST_NORMAL).dot(offset).greater(arcs.vectors(arc::SECOND_NORMAL).dot(offset));
    on_chord.greater(on_chord * arcs.column(arc::BULGE))
}

struct FaceQuery {
    face: usize,
    vertex: usize,
    separation: f32,
    witness: Witness,
}

/// The face of `hull` that `other` is furthest above, if that is more than `to_beat`; otherwise some lesser face.
///
/// Tries the face with the highest bound. The deepest vertex that this finds lowers the bounds of all the rest.
#[inline(always)]
fn face_query<L: Lanes>(
    hull: &Polytope,
    other: &Polytope,
    to_hull: &Affine3A,
    to_other: &Affine3A,
    to_beat: f32,
    cutoff: f32,
) -> FaceQuery {
    let center = to_hull.transform_point3(other.center);
    let witness = Witness { center, inner_radius: other.inner_radius, vertex: center };
    let mut best = FaceQuery { face: 0, vertex: 0, separation: f32::MIN, witness };

    // Negated, so that the most promising face is the least.
    let mut depths = [0.0; MAX_FACES];
    let mut least = L::splat(f32::MAX);
    for planes in hull.planes.groups::<L>() {
        let depth = L::splat(other.inner_radius) - heights(&planes, center);
        depth.store(&mut depths[planes.first..]);
        least = least.lesser(depth);
    }
    let mut shallowest = least.least();
    loop {
        let Some(face) = first_at_most::<L>(&depths, hull.planes.len(), shallowest) else { return best };
        let plane = hull.plane(face);
        let (vertex, height) = other.lowest_vertex_in::<L>(to_other.transform_vector3(plane.normal));
        let separation = height + plane.distance(to_hull.translation.into());
        let deepest = to_hull.transform_point3(other.hull.vertices()[vertex]);
        if separation > best.separation {
            best = FaceQuery { face, vertex, separation, witness: Witness { vertex: deepest, ..best.witness } };
            if separation > cutoff {
                return best;
            }
        }

        depths[face] = f32::MAX;
        least = L::splat(f32::MAX);
        for planes in hull.planes.groups::<L>() {
            let depth = L::load(&depths[planes.first..]).greater(-heights(&planes, deepest));
            depth.store(&mut depths[planes.first..]);
            least = least.lesser(depth);
        }
        shallowest = least.least();
        if -shallowest <= best.separation.max(to_beat) {
            return best;
        }
    }
}

#[inline(always)]
fn first_at_most<L: Lanes>(values: &[f32], len: usize, limit: f32) -> Option<usize> {
    for start in (0..len).step_by(L::WIDTH) {
        if let Some(lane) = L::load(&values[start..]).at_most(L::splat(limit)).lanes().next() {
            return Some(start + lane);
        }
    }
    None
}
