//! Makes the straight moves of a pass free of collisions, after Bridson, Fedkiw and Anderson 2002.
//!
//! What the continuous test finds is first answered with inelastic impulses. What still collides after a few searches
//! joins an impact zone, which moves rigidly. The pass ends only when a search finds nothing.

use glam::{Vec3, Vec3A, Vec4};
use kerf_geometry::Pose;
use kerf_lanes::Simd;

use crate::contacts::{inverse_mass_of, thickness_of};
use crate::detection::Detection;
use crate::layout::Layout;
use crate::mesh::Mesh;
use crate::nearest::{Approach, Pairs, Sieve, approaches};
use crate::obstacle::Body;
use crate::points::Points;
use crate::tangles::Tangles;
use crate::tuning::{IMPACT_GAP, IMPULSE_SEARCHES, IMPULSE_SWEEPS, LEAST_GAP, MOST_SEARCHES};
use crate::world::Counts;
use crate::zones::Zones;

/// A pass whose sub-steps are done.
pub struct Pass<'a, 'b> {
    /// With its positions at the start of the pass, and its velocities at the end.
    pub mesh: &'a mut Mesh,
    pub layout: &'a Layout,
    pub ends: Vec<Vec3>,
    pub bodies: &'a mut [Body<'b>],
    pub points: Points,
    pub pairs: Pairs,
    pub tangles: &'a Tangles,
    /// The share of the step at which it ends, and its length in seconds.
    pub share: f32,
    pub span: f32,
    /// Nearer than this, in metres, there is no telling which side a feature is on.
    pub rounding: f32,
}

/// Keeps the weighted sum of some vertices' ends, along a normal, above a floor.
struct Stop {
    impact: Approach,
    /// About the first point's start, and less what the points on a body add.
    floor: f32,
    origin: Vec3,
    inverse_mass: f32,
}

/// What a search saw, and the pairs that it found.
struct Searched {
    ends: Vec<Vec3>,
    poses: Vec<Pose>,
    pairs: Vec<[u32; 4]>,
}

impl Pass<'_, '_> {
    /// Moves the mesh to its ends, once they are safe.
    pub fn resolve(mut self, detection: &mut Detection, counts: &mut Counts, simd: Simd) {
        let (mut stops, mut zones) = (Vec::new(), None);
        let mut last: Option<Searched> = None;
        for search in 0.. {
            let impacts = self.search(detection, last.and_then(|last| self.unsettled(&last)).as_deref(), simd);
            let poses = self.bodies.iter().map(|body| body.poses[1]).collect();
            last = Some(Searched {
                ends: self.ends.clone(),
                poses,
                pairs: impacts.iter().map(|impact| impact.points).collect(),
            });
            counts.searches += 1;
            if impacts.is_empty() {
                break;
            } else if search < IMPULSE_SEARCHES {
                counts.impacts += impacts.len();
                stops.extend(impacts.into_iter().filter_map(|impact| self.stop(impact)));
                (0..IMPULSE_SWEEPS).for_each(|_| stops.iter().for_each(|stop| self.enforce(stop)));
                continue;
            }
            let zones = zones.get_or_insert_with(|| Zones::new(&self));
            if search == MOST_SEARCHES {
                zones.join_all();
            }
            if !zones.absorb(&mut self, &impacts) {
                break;
            }
        }
        if let Some(zones) = zones {
            zones.given_up().for_each(|body| detection.suspect(Some(body)));
            counts.zoned += zones.finish(&mut self);
        }
        self.mesh.positions = self.ends;
    }

    /// The vertices that have moved since a search, or that it found colliding. `None` if a body has moved too.
    fn unsettled(&self, last: &Searched) -> Option<Vec<u32>> {
        self.bodies.iter().map(|body| body.poses[1]).eq(last.poses.iter().copied()).then_some(())?;
        let count = self.points.cloth_count;
        let mut vertices: Vec<u32> =
            (0..count).filter(|&vertex| self.ends[vertex as usize] != last.ends[vertex as usize]).collect();
        vertices.extend(last.pairs.as_flattened().iter().filter(|&&point| point < count));
        vertices.sort_unstable();
        vertices.dedup();
        Some(vertices)
    }

    fn path(&self, point: u32) -> [Vec3; 2] {
        match self.ends.get(point as usize) {
            Some(&end) => [self.mesh.positions[point as usize], end],
            None => self.points.path(self.bodies, point),
        }
    }

    /// From a pair's second feature to its first, at the start.
    fn first_gap(&self, pair: &Approach) -> Vec3A {
        let starts = pair.points.map(|point| self.path(point)[0]);
        (1..4).map(|corner| Vec3A::from(starts[corner] - starts[0]) * pair.weights[corner]).sum()
    }

    /// What collides on the way, and what would end too near for rounding to keep it apart.
    fn search(&mut self, detection: &mut Detection, only: Option<&[u32]>, simd: Simd) -> Vec<Approach> {
        let mut impacts = detection.impacts([&self.mesh.positions, &self.ends], only, self.bodies, &mut self.points);
        for impact in &impacts {
            let list = if impact.is_vertex_face { &mut self.pairs.vertex_face } else { &mut self.pairs.edge_edge };
            list.push(impact.points);
        }
        let places = self.points.placed(self.ends.iter().map(|end| end.extend(0.0)), self.bodies, 1);
        let reach = LEAST_GAP * self.mesh.sheets.iter().map(|sheet| sheet.thickness).fold(0.0, f32::max);
        let mut known: Vec<[u32; 4]> = impacts.iter().map(|impact| impact.points).collect();
        known.sort_unstable();
        let narrowed = only.map(|vertices| self.pairs.with_any_of(vertices, places.len()));
        for near in approaches(
            narrowed.as_ref().unwrap_or(&self.pairs),
            &places,
            &places,
            Sieve { reach, span: 0.0, rim: reach },
            simd,
        ) {
            let (gap, least) = (self.first_gap(&near), LEAST_GAP * thickness_of(self.mesh, &self.points, &near));
            if near.distance < least.min(0.9 * gap.length()) && known.binary_search(&near.points).is_err() {
                impacts.push(near);
            }
        }
        impacts.retain(|impact| {
            let is_touching = self.first_gap(impact).length() <= self.rounding;
            if is_touching {
                detection.suspect(self.points.body_of(impact.points));
            }
            !is_touching && !self.tangles.excuses(&self.points, impact.points, impact.is_vertex_face)
        });
        impacts
    }

    fn stop(&self, impact: Approach) -> Option<Stop> {
        let thickness = thickness_of(self.mesh, &self.points, &impact);
        let wanted =
            self.first_gap(&impact).dot(impact.normal).min(IMPACT_GAP * thickness).max(3.0 * LEAST_GAP * thickness);
        let (origin, count) = (self.path(impact.points[0])[0], self.points.cloth_count);
        let corners = impact.points.into_iter().zip(impact.weights.to_array());
        let height = |(point, weight): (u32, f32)| weight * impact.normal.dot((self.path(point)[1] - origin).into());
        let floor = wanted - corners.clone().filter(|&(point, _)| point >= count).map(height).sum::<f32>();
        let inverse_masses = &self.layout.inverse_masses;
        let inverse_mass =
            inverse_mass_of(corners.filter_map(|(point, weight)| Some((*inverse_masses.get(point as usize)?, weight))));
        (inverse_mass > 0.0).then_some(Stop { impact, floor, origin, inverse_mass })
    }

    fn enforce(&mut self, Stop { impact, floor, origin, inverse_mass }: &Stop) {
        let (count, normal) = (self.points.cloth_count, Vec3::from(impact.normal));
        let corners = impact.points.into_iter().zip(impact.weights.to_array()).filter(|&(point, _)| point < count);
        let height: f32 =
            corners.clone().map(|(point, weight)| weight * normal.dot(self.ends[point as usize] - *origin)).sum();
        if height >= *floor {
            return;
        }
        let (push, mut on_cloth) = (normal * ((floor - height) / inverse_mass), Vec4::ZERO);
        for (vertex, weight) in corners.map(|(point, weight)| (point as usize, weight)) {
            let shift = push * (weight * self.layout.inverse_masses[vertex]);
            self.ends[vertex] += shift;
            self.mesh.velocities[vertex] += shift / self.span;
            on_cloth += self.ends[vertex].extend(1.0) * weight;
        }
        // The body keeps its pose, and feels the blow as a change of velocity.
        if let Some(body) =
            self.points.body_of(impact.points).map(|body| &mut self.bodies[body]).filter(|body| body.is_movable())
        {
            let arm = Vec3A::from_vec4(on_cloth / on_cloth.w) - body.center();
            let share = inverse_mass / (inverse_mass + body.inverse_mass_at(arm, impact.normal));
            body.gained = body.gained.plus(body.response(push.into(), arm), -on_cloth.w * share / self.span);
        }
    }
}
