//! Indexed triangle meshes.

use glam::{DVec3, Vec3};

use crate::triangle::each_corner;
use crate::{Aabb, MassProperties, Source};

/// Triangles that share positions by index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TriangleMesh {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl TriangleMesh {
    /// The box round every position.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.positions.iter().copied())
    }

    /// The positions of one triangle.
    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        each_corner(self.triangles[triangle], |index| self.positions[index as usize])
    }

    /// The positions of every triangle, in `f64`.
    pub fn exact_triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|&triangle| each_corner(triangle, |index| self.positions[index as usize].as_dvec3()))
    }

    /// The mesh with one index for equal positions, and without unused vertices or triangles that repeat an index.
    /// What is left keeps its order.
    pub fn welded(&self) -> Self {
        let first_equal = first_equal_positions(&self.positions);
        let mut triangles: Vec<[u32; 3]> = (self.triangles.iter())
            .map(|triangle| triangle.map(|index| first_equal[index as usize]))
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .collect();

        let mut used = vec![false; self.positions.len()];
        for &index in triangles.as_flattened() {
            used[index as usize] = true;
        }
        let mut positions = Vec::new();
        let mut renumbered = vec![0; self.positions.len()];
        for index in (0..used.len()).filter(|&index| used[index]) {
            renumbered[index] = positions.len() as u32;
            positions.push(self.positions[index]);
        }
        for index in triangles.as_flattened_mut() {
            *index = renumbered[*index as usize];
        }
        Self { positions, triangles }
    }

    /// Where each triangle of [`Self::welded`] comes from.
    pub fn welded_sources(&self) -> Vec<Option<Source>> {
        let is_kept = |&triangle: &usize| {
            let [a, b, c] = self.corners(triangle);
            a != b && b != c && c != a
        };
        (0..self.triangles.len()).filter(is_kept).map(|triangle| Some(Source::whole(triangle as u32))).collect()
    }

    /// Whether it has triangles, and each edge is run as often one way as the other, so that it encloses a volume.
    /// Edges are compared by index: weld first.
    pub fn is_closed(&self) -> bool {
        let (mut rising, mut falling) = (Vec::new(), Vec::new());
        for &[a, b, c] in &self.triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from < to {
                    rising.push((from, to));
                } else if to < from {
                    falling.push((to, from));
                }
            }
        }
        rising.sort_unstable();
        falling.sort_unstable();
        !rising.is_empty() && rising == falling
    }

    /// What a closed mesh encloses, which is negative if it is inside out.
    pub fn signed_volume(&self) -> f64 {
        let apex = self.positions.first().copied().unwrap_or_default().as_dvec3();
        let corners = (0..self.triangles.len()).map(|triangle| self.corners(triangle).map(|at| at.as_dvec3() - apex));
        corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0
    }

    /// Of the volume that a closed mesh encloses. An inside-out mesh gives the same as one wound the right way.
    pub fn mass_properties(&self) -> MassProperties {
        let middle = if self.positions.is_empty() { Vec3::ZERO } else { self.bounds().center() };
        MassProperties::enclosed_by((0..self.triangles.len()).map(|triangle| self.corners(triangle)), middle)
    }
}

/// For each vertex, the lowest index that has its position.
pub(crate) fn first_equal_positions(positions: &[Vec3]) -> Vec<u32> {
    // Adding zero turns −0 into +0, so that equal numbers have equal bits.
    let bits = |position: &Vec3| (*position + 0.0).to_array().map(f32::to_bits);
    let mut sorted: Vec<([u32; 3], u32)> = positions.iter().map(bits).zip(0..).collect();
    sorted.sort_unstable();
    let mut first_equal = vec![0; sorted.len()];
    for run in sorted.chunk_by(|a, b| a.0 == b.0) {
        for &(_, index) in run {
            first_equal[index as usize] = run[0].1;
        }
    }
    first_equal
}
