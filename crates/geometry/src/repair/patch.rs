//! Triangles that span a hole's rim, with no new vertices.
//!
//! A rim gets the triangulation of least area, by dynamic programming, as in Barequet and Sharir, "Filling gaps in
//! the boundary of a polyhedron" (1995). That restores a flat face exactly, and pulls a film across a bent rim. It
//! takes cubic time, so a long rim has its ears clipped in its mean plane, or else is halved first.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3};
use manifold_rust::linalg::Vec2;

use super::surface::{Surface, tolerance};
use crate::Aabb;
use crate::tolerances::{MAX_LEAST_AREA_RIM, RIM_FLATNESS, SLIVER_HEIGHT};

/// A loop of vertices, and its mean plane.
pub struct Rim {
    pub vertices: Vec<u32>,
    pub bounds: Aabb,
    pub normal: DVec3,
    /// Of its shadow on that plane.
    pub area: f64,
    /// How far from the plane a point may be and count as in it.
    pub flatness: f64,
    middle: DVec3,
    warp: f64,
}

impl Rim {
    pub fn new(surface: &Surface, vertices: Vec<u32>) -> Self {
        let points: Vec<DVec3> = vertices.iter().map(|&vertex| surface.point(vertex)).collect();
        let bounds = Aabb::from_points(points.iter().map(|point| point.as_vec3()));
        let middle = points.iter().sum::<DVec3>() / points.len() as f64;
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        let doubled_area: DVec3 = sides.map(|(&a, &b)| (a - middle).cross(b - middle)).sum();
        let (normal, area) = (doubled_area.normalize_or(DVec3::Z), doubled_area.length() / 2.0);
        let warp = points.iter().map(|&point| normal.dot(point - middle).abs()).fold(0.0, f64::max);
        Self { vertices, bounds, normal, area, flatness: tolerance(&bounds, RIM_FLATNESS), middle, warp }
    }

    pub fn is_flat(&self) -> bool {
        self.warp <= self.flatness
    }

    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.middle)
    }

    /// Into the mean plane, where the rim runs counter-clockwise.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let (across, up) = self.normal.any_orthonormal_pair();
        DVec2::new(across.dot(point - self.middle), up.dot(point - self.middle))
    }
}

/// `taken` lists edges that are best avoided, lower vertex first.
pub fn span(surface: &Surface, rim: &Rim, taken: &BTreeSet<[u32; 2]>) -> Vec<[u32; 3]> {
    if rim.vertices.len() <= MAX_LEAST_AREA_RIM {
        return span_least_area(surface, rim, taken);
    }
    span_flat(surface, &[rim]).unwrap_or_else(|| {
        let (vertices, half) = (&rim.vertices, rim.vertices.len() / 2);
        let chord = |start: &usize| surface.point(vertices[*start]).distance(surface.point(vertices[start + half]));
        let start = (0..half).min_by(|a, b| chord(a).total_cmp(&chord(b))).unwrap_or(0);
        let halves =
            [vertices[start..=start + half].to_vec(), [&vertices[start + half..], &vertices[..=start]].concat()];
        halves.into_iter().flat_map(|vertices| span(surface, &Rim::new(surface, vertices), taken)).collect()
    })
}

/// Spans the first rim round the others, as islands. `None` if their shadows on its plane cross.
pub fn span_flat(surface: &Surface, rims: &[&Rim]) -> Option<Vec<[u32; 3]>> {
    let shadow = |vertex: u32| rims[0].project(surface.point(vertex));
    let outline =
        |rim: &&Rim| rim.vertices.iter().map(|&vertex| shadow(vertex)).map(|at| Vec2::new(at.x, at.y)).collect();
    let vertices: Vec<u32> = rims.iter().flat_map(|rim| rim.vertices.iter().copied()).collect();
    let rounding = tolerance(&rims[0].bounds, 0.0);
    let triangles: Vec<[u32; 3]> =
        manifold_rust::polygon::triangulate(&rims.iter().map(outline).collect(), rounding, false)
            .iter()
            .map(|triangle| [triangle.x, triangle.y, triangle.z].map(|index| vertices[index as usize]))
            .collect();
    let folded_area: f64 = (triangles.iter().map(|triangle| triangle.map(shadow)))
        .map(|[a, b, c]| (c - a).perp_dot(b - a).max(0.0) / 2.0)
        .sum();
    let is_whole = triangles.len() + 4 == vertices.len() + 2 * rims.len();
    (is_whole && folded_area <= RIM_FLATNESS * rims[0].area).then_some(triangles)
}

fn span_least_area(surface: &Surface, rim: &Rim, taken: &BTreeSet<[u32; 2]>) -> Vec<[u32; 3]> {
    let (vertices, count) = (&rim.vertices, rim.vertices.len());
    let points: Vec<DVec3> = vertices.iter().map(|&vertex| surface.point(vertex)).collect();
    // More than the area of any patch, so that a fault is taken only where there is no other way.
    let fault = count as f64 * rim.bounds.min.as_dvec3().distance_squared(rim.bounds.max.as_dvec3());
    let cost_of = |[a, b, c]: [DVec3; 3]| {
        let area = (b - a).cross(c - a).length() / 2.0;
        // Among equal areas, as in a flat hole, this chooses short edges.
        let sliver = SLIVER_HEIGHT * (a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a));
        area + sliver + if area <= sliver { fault } else { 0.0 }
    };
    // For the vertices from `first` to `last`: the least cost, and the apex of the triangle on those two.
    let mut best = vec![(0.0, 0); count * count];
    for gap in 2..count {
        for (first, last) in (0..count - gap).map(|first| (first, first + gap)) {
            let with_apex = |apex: usize| {
                let below = best[first * count + apex].0 + best[apex * count + last].0;
                (below + cost_of([points[first], points[apex], points[last]]), apex)
            };
            let (cost, apex) = (first + 1..last).map(with_apex).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            let chord = [vertices[first].min(vertices[last]), vertices[first].max(vertices[last])];
            best[first * count + last] = (cost + if taken.contains(&chord) { fault } else { 0.0 }, apex);
        }
    }
    let (mut triangles, mut chords) = (Vec::new(), vec![(0, count - 1)]);
    while let Some((first, last)) = chords.pop() {
        if last > first + 1 {
            let apex = best[first * count + last].1;
            triangles.push([vertices[first], vertices[apex], vertices[last]]);
            chords.extend([(first, apex), (apex, last)]);
        }
    }
    triangles
}
