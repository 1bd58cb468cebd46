//! What a convex cell holds of the solid.
//!
//! A piece has no caps. Each corner of its hull is either a vertex of the clipped surface, or a corner of the cell
//! that is inside the solid, so nothing has to be triangulated and no section is too tangled to cut. Triangles that
//! lie in a cutting plane are dropped, as a cap would be.

use glam::{DVec3, Vec3};

use super::body::Body;
use super::envelope::Envelope;
use super::samples::{Sample, spread};
use crate::tolerances::CUT_SAMPLES;
use crate::{HalfSpace, Polyhedron, TriangleMesh};

pub struct Piece {
    pub surface: Surface,
    pub samples: Vec<Sample>,
    pub envelope: Envelope,
    /// See [`Body::reach`].
    pub reach: f64,
    /// The integral over the surface of how far the piece rises above the tangent plane. Zero if it is convex.
    pub concavity: f64,
    cell: Polyhedron,
    /// The cell without the band round each cut in which points count as on it. Its corners are clearly in the solid
    /// or out of it, even where a cut follows a face.
    core: Polyhedron,
}

#[derive(Default)]
pub struct Surface {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Piece {
    /// `None` if the mesh is flat.
    pub fn whole(mesh: &TriangleMesh, body: &Body) -> Option<Self> {
        let points = mesh.positions.iter().map(|position| position.as_dvec3()).collect();
        let (bounds, margin) = (mesh.bounds(), 0.1 * body.size);
        let cell = || Polyhedron::cuboid(bounds.min.as_dvec3() - margin, bounds.max.as_dvec3() + margin);
        Self::new(Surface { points, triangles: mesh.triangles.clone() }, cell(), cell(), body)
    }

    fn new(surface: Surface, cell: Polyhedron, core: Polyhedron, body: &Body) -> Option<Self> {
        let is_solid = |corner: &&DVec3| {
            let away = |inner: &&DVec3| inner.distance_squared(**corner);
            core.corners.iter().min_by(|a, b| away(a).total_cmp(&away(b))).is_some_and(|&at| body.tree.contains(at))
        };
        let points = surface.points.iter().chain(cell.corners.iter().filter(is_solid));
        let envelope = Envelope::new(&points.map(|point| point.as_vec3()).collect::<Vec<Vec3>>())?;
        let samples = spread(&surface.points, &surface.triangles, CUT_SAMPLES);
        let rise = |sample: &Sample| {
            let heights = envelope.vertices().iter().map(|vertex| sample.normal.dot(vertex.as_dvec3() - sample.point));
            sample.area * heights.fold(0.0, f64::max)
        };
        let (concavity, reach) = (samples.iter().map(rise).sum(), body.reach(&envelope, f64::INFINITY));
        Some(Self { surface, samples, envelope, reach, concavity, cell, core })
    }

    /// What is on each side of the plane, if anything.
    pub fn split(&self, plane: HalfSpace, body: &Body) -> Vec<Self> {
        let half = |side: HalfSpace| {
            let core = self.core.clipped(side.shrunk(1.5 * body.on_cut));
            Self::new(self.surface.clipped(side, body.on_cut), self.cell.clipped(side), core, body)
        };
        [plane, plane.opposite()].into_iter().filter_map(half).collect()
    }
}

impl Surface {
    fn clipped(&self, side: HalfSpace, on_cut: f64) -> Self {
        let snapped = |height: f64| if height.abs() <= on_cut { 0.0 } else { height };
        let heights: Vec<f64> = self.points.iter().map(|&point| snapped(side.height(point))).collect();
        let (mut kept, mut renumbered) = (Self::default(), vec![None; heights.len()]);
        let mut polygon = Vec::new();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| index as usize);
            if heights[a].min(heights[b]).min(heights[c]) >= 0.0 {
                continue;
            }
            polygon.clear();
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if heights[from] <= 0.0 {
                    polygon.push(*renumbered[from].get_or_insert_with(|| kept.add(self.points[from])));
                }
                if heights[from] * heights[to] < 0.0 {
                    // Both triangles of an edge get the same bits.
                    let (from, to) = if heights[from] < 0.0 { (from, to) } else { (to, from) };
                    let share = heights[from] / (heights[from] - heights[to]);
                    polygon.push(kept.add(self.points[from].lerp(self.points[to], share)));
                }
            }
            kept.triangles.extend(polygon[1..].windows(2).map(|pair| [polygon[0], pair[0], pair[1]]));
        }
        kept
    }

    fn add(&mut self, point: DVec3) -> u32 {
        self.points.push(point);
        self.points.len() as u32 - 1
    }
}
