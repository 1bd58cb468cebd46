//! The edge-pair kernel: one edge of the first hull against a register of the second's at a time.
//!
//! Two edges give a face of the Minkowski difference only if their arcs cross on the Gauss map, the first's negated:
//! each must straddle the other's great circle, on the same half of the sphere. That test runs in lanes, and passes
//! about one pair in fifty.
//!
//! An arc from normal `c` to normal `d` meets the great circle of an edge along `e` at `c |d·e| + d |c·e|`. That point is
//! used as the axis in place of the usual cross product. It needs no test for parallel edges, because rounding moves it
//! along the arc and never off it.

use glam::{Affine3A, Vec3, Vec3A};
use kerf_lanes::{Lanes, MAX_WIDTH, Mask, SetLanes, Vectors};

use crate::shape::polytope::{Edge, Polytope};

/// The [bulge](crate::shape::polytope::Arc::bulge) of an edge whose faces meet at 60°.
const KNIFE_BULGE: f32 = 2.0;

/// Working memory.
#[derive(Default)]
pub struct EdgePairs {
    /// Those of the first hull, in the second's frame.
    moved: Vec<Edge>,
    /// Places in `moved`, each with a bit for the lanes whose arcs it crosses.
    crossings: Vec<(usize, u32)>,
}

pub struct EdgePair {
    pub edges: [u8; 2],
    /// Of unit length, out of the second hull and in its frame.
    pub normal: Vec3,
    separation: f32,
}

impl EdgePairs {
    /// Of these edges of each hull, the pair that separates most, if that is by more than `to_beat`. Of equals, the
    /// lowest.
    #[inline(always)]
    pub fn best<L: Lanes>(
        &mut self,
        [(first, own), (second, others)]: [(&Polytope, &[u8]); 2],
        to_second: &Affine3A,
        to_beat: f32,
    ) -> Option<EdgePair> {
        self.moved.clear();
        for &edge in own {
            self.moved.push(first.edge(edge.into()).transformed(to_second));
        }
        self.crossings.resize(self.crossings.len().max(own.len()), (0, 0));
        let (mut best, mut least): (Option<EdgePair>, _) = (None, to_beat.next_up());
        for others in others.chunks(L::WIDTH) {
            let mut arcs = [&second.edges[0]; MAX_WIDTH];
            for lane in 0..L::WIDTH {
                arcs[lane] = &second.edges[usize::from(others[lane.min(others.len() - 1)])];
            }
            let normal = |lane: usize, side: usize| {
                let plane = second.plane(arcs[lane].faces[side].into());
                plane.normal.extend(plane.offset).to_array()
            };
            let (from, _) = Vectors::split(L::gather(|lane| normal(lane, 0)));
            let (to, _) = Vectors::split(L::gather(|lane| normal(lane, 1)));
            let (along, _) = Vectors::split(L::gather(|lane| arcs[lane].direction.extend(arcs[lane].bulge).to_array()));
            let in_use = L::mask((1 << others.len()) - 1);

            let mut count = 0;
            for (place, edge) in self.moved.iter().enumerate() {
                let direction = Vectors::<L>::splat(edge.direction);
                let from_along = from.dot(direction);
                let straddling = from_along * to.dot(direction);
                // Skipping ahead pays for one lane. In several, some lane nearly always straddles.
                if L::WIDTH == 1 && !straddling.below(L::zero()).any() {
                    continue;
                }
                let second_along = Vectors::<L>::splat(edge.normals[1]).dot(along);
                let straddled = Vectors::<L>::splat(edge.normals[0]).dot(along) * second_along;
                let crosses = straddling.greater(straddled).greater(from_along * second_along).below(L::zero());
                // With no branch, since which arcs cross follows no pattern.
                let lanes = (crosses & in_use).bits();
                self.crossings[count] = (place, lanes);
                count += usize::from(lanes != 0);
            }
            for &(place, lanes) in &self.crossings[..count] {
                for lane in SetLanes(lanes) {
                    let (edges, other) = ([own[place], others[lane]], second.edge(others[lane].into()));
                    if let Some((normal, separation)) = crossing(&self.moved[place], &other, arcs[lane].bulge, least)
                        && best.as_ref().is_none_or(|best| separation > best.separation || edges < best.edges)
                    {
                        (best, least) = (Some(EdgePair { edges, normal: normal.into(), separation }), separation);
                    }
                }
            }
        }
        best
    }
}

/// For arcs that seem to cross: the axis out of the second edge, and its separation if that is at least `least`.
#[inline(always)]
fn crossing(edge: &Edge, other: &Edge, other_bulge: f32, least: f32) -> Option<(Vec3A, f32)> {
    let [from, to] = other.normals;
    let mut normal = from * to.dot(edge.direction).abs() + to * from.dot(edge.direction).abs();
    // The normals of a knife edge all but cancel, and take the axis's precision with them. Its direction does not.
    if other_bulge > KNIFE_BULGE {
        let across = edge.direction.cross(other.direction);
        if across.length() * other_bulge > KNIFE_BULGE {
            normal = across * across.dot(normal).signum();
        }
    }
    let length = normal.length();
    let separation = normal.dot(edge.tail - other.tail) / length;
    (separation >= least && length > 0.0 && edge.supports(-normal)).then(|| (normal / length, separation))
}
