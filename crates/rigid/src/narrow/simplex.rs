//! The Separating Axis Test between a hull and a point, a segment or a triangle, in the hull's frame.

use glam::Vec3;
use kerf_lanes::{Kernel, Lanes, Mask, Simd, Vectors};

use super::Axis;
use crate::shape::polytope::{Polytope, arc, heights};

/// The best axes that the hull's faces and the edge pairs give. A triangle's own normal is left to the caller.
pub struct SimplexAxes {
    pub face: usize,
    pub face_axis: Axis,
    /// Only if it separates more than the face does.
    pub edges: Option<EdgeAxis>,
}

pub struct EdgeAxis {
    pub hull_edge: usize,
    pub simplex_edge: usize,
    pub axis: Axis,
}

impl SimplexAxes {
    /// `edges` are the simplex's own. They are skipped when a face separates by more than `cutoff`.
    pub fn find(hull: &Polytope, corners: &[Vec3], edges: &[[Vec3; 2]], cutoff: f32, simd: Simd) -> Self {
        simd.run(Query { hull, corners, edges, cutoff })
    }

    pub fn best(&self) -> Axis {
        self.edges.as_ref().map_or(self.face_axis, |edges| edges.axis)
    }
}

struct Query<'a> {
    hull: &'a Polytope,
    corners: &'a [Vec3],
    edges: &'a [[Vec3; 2]],
    cutoff: f32,
}

impl Kernel for Query<'_> {
    type Output = SimplexAxes;

    fn run<L: Lanes>(self) -> SimplexAxes {
        L::enable(
            #[inline(always)]
            || {
                let (face, separation) = self.best_face::<L>();
                let edges = if separation > self.cutoff { None } else { self.best_edges::<L>(separation) };
                SimplexAxes { face, face_axis: Axis { normal: self.hull.plane(face).normal, separation }, edges }
            },
        )
    }
}

impl Query<'_> {
    #[inline(always)]
    fn best_face<L: Lanes>(&self) -> (usize, f32) {
        let mut best = (0, f32::MIN);
        for planes in self.hull.planes.groups::<L>() {
            let mut separation = L::splat(f32::MAX);
            for &corner in self.corners {
                separation = separation.lesser(heights(&planes, corner));
            }
            for lane in L::splat(best.1).below(separation).lanes() {
                let separation = separation.to_array()[lane];
                if separation > best.1 {
                    best = (planes.first + lane, separation);
                }
            }
        }
        best
    }

    /// Takes the point of each arc that is square to the simplex's edge, as the edge-pair kernel does.
    #[inline(always)]
    fn best_edges<L: Lanes>(&self, mut to_beat: f32) -> Option<EdgeAxis> {
        let mut best = None;
        for (simplex_edge, &[tail, head]) in self.edges.iter().enumerate() {
            let direction = Vectors::<L>::splat((head - tail).normalize_or_zero());
            for arcs in self.hull.arcs().groups::<L>() {
                let (from, to) = (arcs.vectors(arc::FIRST_NORMAL), arcs.vectors(arc::SECOND_NORMAL));
                let (from_along, to_along) = (from.dot(direction), to.dot(direction));
                let normal = from * to_along.abs() + to * from_along.abs();
                let length = normal.dot(normal).sqrt();
                let crosses = (from_along * to_along).below(L::zero()) & L::splat(1.0e-12).below(length);
                if !crosses.any() {
                    continue;
                }
                let normal = normal * (L::splat(1.0) / length);
                let mut separation = L::splat(f32::MAX);
                for &corner in self.corners {
                    separation = separation.lesser(normal.dot(Vectors::splat(corner) - arcs.vectors(arc::TAIL)));
                }
                for lane in (crosses & L::splat(to_beat).below(separation)).lanes() {
                    let separation = separation.to_array()[lane];
                    if separation > to_beat {
                        to_beat = separation;
                        let axis = Axis { normal: normal.lane(lane).into(), separation };
                        best = Some(EdgeAxis { hull_edge: arcs.first + lane, simplex_edge, axis });
                    }
                }
            }
        }
        best
    }
}
