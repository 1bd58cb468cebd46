//! Where the cells of a fracture go: densest at the point of impact, and fenced in where the blow's reach ends.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::{DMat3, DVec3, Vec3};
use kerf_geometry::Random;

use super::{Blow, Cells, Pattern, samples};
use crate::stock::Stock;
use crate::tolerance::*;

/// Enough to tell which way a wall faces.
const LEAST_SAMPLES: usize = 96;

/// The sites of what stays whole, as rings about the blow's axis: how many, and their elevation in radians.
const FENCE: [(usize, f64); 5] = [(14, 0.0), (6, 0.95), (6, -0.95), (1, 1.55), (1, -1.55)];

/// In reaches of the blow: how far away those sites are. Their cells end halfway to the outermost shards' sites.
const FENCE_DISTANCE: f64 = 1.3;

/// The same for the shards' sites, at most. One that is near the fence would reach far out through its gaps.
const SITE_DISTANCE: f64 = 0.85;

/// Spokes for each ring of a radial pattern, and the power by which its rings draw apart.
const SPOKES_PER_RING: f64 = 3.5;
const RING_POWER: f64 = 1.6;

/// The place of a blow.
struct Crater {
    center: DVec3,
    radius: f64,
    /// Through the solid where it is thinnest, the way that the blow goes.
    axis: DVec3,
    /// Even through what breaks.
    samples: Vec<DVec3>,
    /// How far along the axis that begins and ends.
    faces: [f64; 2],
    /// Whether the blow goes through a wall that stays standing round it.
    is_hole: bool,
}

/// About `count` cells for the shards. `None` if the blow reaches nothing.
pub fn cells(stock: &Stock, blow: &Blow, count: usize, random: &mut Random) -> Option<Cells> {
    let center = blow.point.as_dvec3();
    let farthest = stock.farthest_from(center);
    let is_whole = f64::from(blow.radius) >= farthest;
    let radius = if is_whole { farthest } else { blow.radius.into() };
    let samples = samples::within(stock, center, radius, (SAMPLES_PER_SITE * count).max(LEAST_SAMPLES), random);
    if samples.len() < 2 {
        return None;
    }
    let axis = samples::thinnest_direction(&samples);
    let axis = if axis.dot(blow.direction.as_dvec3()) < 0.0 { -axis } else { axis };
    let depths = samples.iter().map(|&sample| axis.dot(sample - center));
    let [front, back] = depths.fold([f64::MAX, f64::MIN], |[front, back], depth| [front.min(depth), back.max(depth)]);
    let is_hole = !is_whole && back - front < THROUGH_DEPTH * radius;
    let mut crater = Crater { center, radius, axis, samples, faces: [front, back], is_hole };
    if is_hole && blow.direction != Vec3::ZERO {
        crater.press_onto_cone();
    }

    let metric = match blow.pattern {
        Pattern::Splinters { grain } => {
            let grain = grain.as_dvec3().normalize_or(DVec3::X);
            let along = DMat3::from_cols(grain * grain.x, grain * grain.y, grain * grain.z);
            DMat3::IDENTITY - along * (1.0 - 1.0 / if is_whole { SPLINTER_LENGTH } else { CRATER_SPLINTER_LENGTH })
        }
        Pattern::Cells | Pattern::Radial => DMat3::IDENTITY,
    };
    let web = if blow.pattern == Pattern::Radial { crater.web(count, random) } else { None };
    let mut sites = web.unwrap_or_else(|| crater.graded(count, metric, random));
    let loose = sites.len();
    if !is_whole {
        sites.iter_mut().for_each(|site| *site = center.lerp(*site, SITE_DISTANCE));
        sites.extend(crater.fence(random));
    }
    Cells::new(&sites, loose, metric, farthest + center.length())
}

impl Crater {
    /// The size of a shard at `point`, up to a factor.
    fn size_at(&self, point: DVec3) -> f64 {
        point.distance(self.center) + CORE_SHARE * self.radius
    }

    /// The point `radius` from the axis, `angle` round it and `depth` along it.
    fn around(&self, radius: f64, angle: f64, depth: f64) -> DVec3 {
        let ((across, up), (sine, cosine)) = (self.axis.any_orthonormal_pair(), libm::sincos(angle));
        self.center + (across * cosine + up * sine) * radius + self.axis * depth
    }

    fn press_onto_cone(&mut self) {
        let middle = self.faces[0].midpoint(self.faces[1]);
        for sample in &mut self.samples {
            let depth = self.axis.dot(*sample - self.center);
            let across = (*sample - self.center - self.axis * depth).length();
            *sample += self.axis * ((middle - depth) * (1.0 - HOLE_ROUGHNESS) + HOLE_CONE * (self.radius - across));
        }
    }

    /// Draws samples by the inverse square of the shard size (Efraimidis and Spirakis), and takes the best spaced of
    /// every few (Mitchell).
    fn graded(&self, count: usize, metric: DMat3, random: &mut Random) -> Vec<DVec3> {
        let keyed = |&sample: &DVec3| {
            (-libm::log(1.0 - random.fraction()) * self.size_at(sample) * self.size_at(sample), sample)
        };
        let mut drawn: Vec<(f64, DVec3)> = self.samples.iter().map(keyed).collect();
        drawn.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        // What is struck must be a shard, however few there are.
        let nearest = self.samples.iter().min_by(|a, b| self.size_at(**a).total_cmp(&self.size_at(**b))).copied();
        drawn.retain(|&(_, sample)| Some(sample) != nearest);
        let (mut sites, mut taken) = (Vec::with_capacity(count), Vec::<DVec3>::with_capacity(count));
        sites.extend(nearest);
        taken.extend(nearest.map(|site| metric * site));
        for candidates in drawn.chunks((drawn.len() / count).clamp(1, SITE_CANDIDATES)).take(count - 1) {
            let room = |&(_, sample): &(f64, DVec3)| {
                let at = metric * sample;
                let nearest = taken.iter().map(|site| site.distance_squared(at));
                let nearest = nearest.fold(f64::MAX, |least, next| if next < least { next } else { least });
                (nearest.sqrt() / self.size_at(sample), sample)
            };
            if let Some((_, best)) = candidates.iter().map(room).max_by(|a, b| a.0.total_cmp(&b.0)) {
                sites.push(best);
                taken.push(metric * best);
            }
        }
        sites
    }

    /// Sites on spokes and rings. A spoke keeps its angle from ring to ring, so that its cracks run on.
    fn web(&self, count: usize, random: &mut Random) -> Option<Vec<DVec3>> {
        let (spokes, rings) = self.web_size(count)?;
        let angles: Vec<f64> = (0..spokes).map(|spoke| spoke as f64 + 0.7 * random.fraction()).collect();
        let depth = self.faces[0].midpoint(self.faces[1]);
        let mut sites = Vec::with_capacity(spokes * rings);
        for ring in 0..rings {
            let step = ring as f64 + 0.55;
            // Neighbours at very different radii would turn a spoke's crack aside.
            let wobble = (2.0 * TAU / spokes as f64 * step / RING_POWER * 0.25).min(0.6);
            for angle in &angles {
                let step = step + wobble * (random.fraction() - 0.5);
                let radius = self.radius * libm::pow(step / rings as f64, RING_POWER);
                let angle = (angle + 0.1 * random.fraction()) * TAU / spokes as f64;
                sites.push(self.around(radius, angle, depth + 0.02 * radius * (random.fraction() - 0.5)));
            }
        }
        Some(sites)
    }

    /// The spokes and rings of a web that has about `count` cells in the solid.
    fn web_size(&self, count: usize) -> Option<(usize, usize)> {
        let (across, up) = self.axis.any_orthonormal_pair();
        let polar = |&sample: &DVec3| {
            let (x, y) = (across.dot(sample - self.center), up.dot(sample - self.center));
            (libm::atan2(y, x) / TAU + 0.5, libm::pow((x * x + y * y).sqrt() / self.radius, 1.0 / RING_POWER))
        };
        let places: Vec<(f64, f64)> = self.samples.iter().map(polar).collect();
        let size_for = |total: f64| {
            let rings = (total / SPOKES_PER_RING).sqrt().round().max(1.0);
            ((total / rings).round().max(3.0), rings)
        };
        // A cell with a sample in it is in the solid. So, mostly, are those between it and the centre.
        let (spokes, rings) = size_for(count as f64);
        let inwards =
            |&(turn, step): &(f64, f64)| (0..=(step * rings) as u32).map(move |at| ((turn * spokes) as u32, at));
        let filled = places.iter().flat_map(inwards).collect::<BTreeSet<_>>().len() as f64;
        let fill = (filled / (spokes * rings)).min(1.0);
        let (spokes, rings) = size_for(count as f64 / fill);
        (fill >= LEAST_WEB_FILL).then_some((spokes as usize, rings as usize))
    }

    /// Round a hole, the first ring is level with the struck face and those behind keep clear of the wall. Every side of
    /// the hole then leans outwards, as a real one does.
    fn fence(&self, random: &mut Random) -> Vec<DVec3> {
        let [front, back] = if self.is_hole { self.faces } else { [0.0; 2] };
        let mut sites = Vec::new();
        for (count, elevation) in FENCE {
            let (start, (rise, run)) = (random.fraction(), libm::sincos(elevation));
            for site in 0..count {
                let angle = TAU * (start + (site as f64 + 0.6 * random.fraction()) / count as f64);
                let distance = self.radius * (FENCE_DISTANCE + 0.3 * (random.fraction() - 0.5));
                let level =
                    if rise > 0.0 { 2.0 * back - front } else { front } - 0.01 * self.radius * random.fraction();
                sites.push(self.around(distance * run, angle, level + distance * rise));
            }
        }
        sites
    }
}
