//! The solid that is being decomposed, and the two measures of how well hulls fit it.
//!
//! A hull's *reach* is the greatest distance from the solid of any point in the hull: how far from the surface
//! something can be stopped. The *excess* of some hulls is the volume that they add, as a share of the solid's.

use std::collections::VecDeque;

use glam::DVec3;

use super::envelope::Envelope;
use super::samples::spread;
use super::tree::Tree;
use crate::TriangleMesh;
use crate::hull::flatness;
use crate::tolerances::{AIR_PROBES, HULL_REACH, MAX_REACH_PROBES, ON_CUT, REACH_SLACK};
use crate::triangle::distance_squared;

pub struct Body {
    pub tree: Tree,
    pub volume: f64,
    /// The diagonal of its box.
    pub size: f64,
    pub allowed_reach: f64,
    /// Points this near to a cutting plane are on it.
    pub on_cut: f64,
    /// Points off the surface, each after its distance. They find cavities, which a hull's faces do not pass through.
    air: Vec<(f64, DVec3)>,
}

impl Body {
    pub fn new(mesh: &TriangleMesh) -> Self {
        let size = mesh.bounds().size().as_dvec3().length();
        let (tree, allowed_reach) = (Tree::new(mesh), HULL_REACH * size);
        let points: Vec<DVec3> = mesh.positions.iter().map(|position| position.as_dvec3()).collect();
        let samples = spread(&points, &mesh.triangles, AIR_PROBES);
        let lifts = [1.5, 3.0, 1.5, 10.0].into_iter().cycle();
        let lifted = samples.iter().zip(lifts).map(|(at, lift)| at.point + at.normal * lift * allowed_reach);
        // Only air inside the box can be inside a hull.
        let bounds = mesh.bounds();
        let in_box =
            |point: &DVec3| point.cmpgt(bounds.min.as_dvec3()).all() && point.cmplt(bounds.max.as_dvec3()).all();
        let air = lifted.filter(|point| in_box(point) && !tree.contains(*point));
        let air = air.map(|point| (tree.nearest(point).0, point)).collect();
        let on_cut = ON_CUT * size + flatness(&mesh.positions);
        Self { tree, volume: mesh.signed_volume(), size, allowed_reach, on_cut, air }
    }

    /// Where hulls overlap, the volume counts twice.
    pub fn excess<'a>(&self, envelopes: impl IntoIterator<Item = &'a Envelope>) -> f64 {
        envelopes.into_iter().map(|envelope| envelope.volume).sum::<f64>() / self.volume - 1.0
    }

    /// The hull's reach, or the first value found above `enough`.
    pub fn reach(&self, envelope: &Envelope, enough: f64) -> f64 {
        let mut reach = 0.0;
        for &(distance, point) in &self.air {
            if distance > reach && envelope.contains(point) {
                reach = distance;
            }
        }

        // A triangle is halved only while it could hold a farther point. There are two bounds: distance changes no
        // faster than position, and the distance from one triangle of the mesh is greatest at a corner.
        let mut triangles: VecDeque<[DVec3; 3]> = envelope.triangles().collect();
        for _ in 0..MAX_REACH_PROBES {
            let Some([a, b, c]) = triangles.pop_front().filter(|_| reach <= enough) else { break };
            let middle = (a + b + c) / 3.0;
            let radius =
                middle.distance_squared(a).max(middle.distance_squared(b)).max(middle.distance_squared(c)).sqrt();
            let (distance, nearest) = self.tree.nearest(middle);
            let side_matters = distance > reach || distance > 0.25 * radius;
            let distance = if side_matters && self.tree.contains(middle) { -distance } else { distance };
            reach = reach.max(distance);

            let bound = REACH_SLACK * reach.max(self.allowed_reach);
            let is_far = |corner: DVec3| distance_squared(corner, nearest) > bound * bound;
            if distance + radius > bound && (is_far(a) || is_far(b) || is_far(c)) {
                triangles.extend(halves([a, b, c]));
            }
        }
        reach
    }
}

/// Split across the longest side.
fn halves([a, b, c]: [DVec3; 3]) -> [[DVec3; 3]; 2] {
    let sides = DVec3::new(a.distance_squared(b), b.distance_squared(c), c.distance_squared(a));
    let [a, b, c] = [[a, b, c], [b, c, a], [c, a, b]][sides.max_position()];
    [[a, a.midpoint(b), c], [a.midpoint(b), b, c]]
}
