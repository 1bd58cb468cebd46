//! What there is to see of a cut that is still going on, as plain data in the solid's frame.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, Vec3};
use kerf_geometry::triangle::each_corner;
use kerf_geometry::{Aabb, Appearance, Part, Pose, Solid, Source, TriangleMesh};
use rustc_hash::FxHashMap;

use super::bite::Bite;
use super::subtract::Patch;
use crate::facets::Facet;

/// In hairs: how far the slot's floor can be from the edge that has just made it.
const FLOOR_HAIRS: f64 = 4.0;

/// A slot in a solid that is still one piece.
#[derive(Debug)]
pub struct OpenCut {
    /// The solid's surface, unless an offcut has gone as dust from beyond the band.
    pub surface: Option<PatchedSurface>,
    /// Takes X and Y into the blade's plane.
    pub frame: Pose,
    /// Of what has been removed, in `frame`.
    pub bounds: Aabb,
    /// What the slot has made of the hulls that it has entered.
    pub hulls: Vec<(HullRole, Part)>,
}

/// A surface as a large part that never changes while the slot grows, and a small part that does.
#[derive(Debug)]
pub struct PatchedSurface {
    /// The same allocation for every step of one slot.
    pub split: Arc<Split>,
    /// What is now in the place of the band.
    pub patch: Vec<PatchTriangle>,
}

/// A solid as it was when the blade bit.
#[derive(Debug)]
pub struct Split {
    /// The solid.
    pub solid: Arc<Solid>,
    /// Its triangles that the slot can reach, ascending.
    pub band: Vec<u32>,
}

/// A triangle near a slot.
#[derive(Clone, Copy, Debug)]
pub struct PatchTriangle {
    /// Counter-clockwise from outside.
    pub corners: [Vec3; 3],
    /// What part of which of the band's triangles it is. A face of the slot has none.
    pub source: Option<Source>,
}

/// Where a hull is in relation to a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HullRole {
    /// On the side that the normal of the blade's plane points to.
    Left,
    /// On the other side.
    Right,
    /// Between those, where the blade has not been.
    Bridge,
}

impl PatchedSurface {
    /// The surface in one piece, with the hulls and mass that the solid had when the blade bit.
    pub fn joined(&self) -> Solid {
        let (whole, band) = (&*self.split.solid, &self.split.band);
        let kept = (0..whole.surface.triangles.len() as u32).filter(|face| band.binary_search(face).is_err());
        let kept = kept.map(|face| (whole.surface.corners(face as usize), Some(Source::whole(face))));
        let first_cut = whole.surface.triangles.len() - whole.appearance.inside;
        let (outside, inside): (Vec<_>, Vec<_>) = (kept.chain(self.patch.iter().map(|own| (own.corners, own.source))))
            .partition(|(_, source)| source.is_some_and(|source| (source.triangle as usize) < first_cut));
        let (mut surface, mut numbers) = (TriangleMesh::default(), FxHashMap::default());
        for (corners, _) in outside.iter().chain(&inside) {
            let triangle = corners.map(|at: Vec3| {
                *numbers.entry(at.to_array().map(f32::to_bits)).or_insert_with(|| {
                    surface.positions.push(at);
                    surface.positions.len() as u32 - 1
                })
            });
            surface.triangles.push(triangle);
        }
        let sources: Vec<_> = outside.iter().map(|(_, source)| *source).collect();
        let appearance = Appearance { inside: inside.len(), ..whole.appearance.remapped(&sources) };
        Solid { parts: whole.parts.clone(), surface, appearance, mass: whole.mass, shell: whole.shell.clone() }
    }
}

impl OpenCut {
    /// `facets` are those of the patch that are still in `solid`, and have their vertices at `positions`.
    pub(super) fn new(
        bite: &Bite,
        patch: &Patch,
        (facets, positions): (&[Facet], &[DVec3]),
        hulls: Vec<(HullRole, Part)>,
        solid: &Solid,
    ) -> Self {
        let fixed = bite.solid().surface.triangles.len() - bite.split.band.len();
        let triangle = |facet: &Facet| PatchTriangle {
            corners: each_corner(facet.vertices, |vertex| positions[vertex as usize].as_vec3()),
            source: facet.origin.source(&patch.parts),
        };
        let surface = (fixed + facets.len() == solid.surface.triangles.len())
            .then(|| PatchedSurface { split: bite.split.clone(), patch: facets.iter().map(triangle).collect() });
        let frame = Pose::new(bite.frame.origin.as_vec3(), DQuat::from_mat3(&bite.frame.axes).as_quat());
        Self { surface, frame, bounds: Aabb::from_points(patch.points.iter().map(|point| point.as_vec3())), hulls }
    }
}

/// The stretches of an edge that are in the material once it has moved from `start` to `end`, each from heel to tip. If
/// it has come out on the far side, the one stretch is across what it went through.
pub(super) fn front(bite: &Bite, patch: &Patch, [start, end]: [[DVec2; 2]; 2]) -> Vec<[Vec3; 2]> {
    let offset = |[heel, tip]: [DVec2; 2], point: DVec2| (tip - heel).normalize_or_zero().perp_dot(point - heel);
    let along = |point: &DVec2| (end[1] - end[0]).dot(*point);
    let is_on_edge = |ends: &[DVec2; 2]| ends.iter().all(|&point| offset(end, point).abs() <= FLOOR_HAIRS * bite.hair);
    let mut stretches: Vec<[DVec2; 2]> = patch.floor.iter().copied().filter(is_on_edge).collect();
    if stretches.is_empty() {
        let rim = patch.points.iter().map(|point| point.truncate());
        let passed = rim.filter(|&point| offset(start, point) * offset(end, point) <= 0.0);
        let order = |a: &DVec2, b: &DVec2| along(a).total_cmp(&along(b));
        stretches.extend(passed.clone().min_by(order).zip(passed.max_by(order)).map(<[DVec2; 2]>::from));
    }
    let placed = |[a, b]: [DVec2; 2]| {
        let ends = if along(&a) <= along(&b) { [a, b] } else { [b, a] };
        ends.map(|point| bite.frame.raise(point.extend(0.0)).as_vec3())
    };
    stretches.into_iter().map(placed).collect()
}
