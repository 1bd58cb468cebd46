//! The triangles that a slot can reach, as a small mesh of their own in the slot's coordinates.

use glam::DVec3;
use kerf_geometry::TriangleMesh;
use kerf_geometry::triangle::each_corner;
use rustc_hash::FxHashMap;

use super::bite::Frame;

/// A triangle of the solid, and its corners among the band's vertices.
pub type Member = (u32, [u32; 3]);

/// Above the band and below it, as bits.
pub const SIDES: [u8; 2] = [1, 2];

pub struct Band {
    /// In the solid's order.
    pub triangles: Vec<Member>,
    /// Which of the solid's vertices each of its own is.
    pub vertices: Vec<u32>,
    /// Where they are in the frame.
    pub points: Vec<DVec3>,
    /// Of each of the solid's vertices.
    sides: Vec<u8>,
}

impl Band {
    /// Every triangle that comes within `reach` of the frame's plane.
    pub fn new(mesh: &TriangleMesh, frame: &Frame, reach: f64) -> Self {
        let side = |height: f64| SIDES[0] * u8::from(height > reach) + SIDES[1] * u8::from(height < -reach);
        let sides: Vec<u8> = mesh.positions.iter().map(|&position| side(frame.height(position))).collect();
        let (mut triangles, mut vertices, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (triangle, &corners) in (0..).zip(&mesh.triangles) {
            if side_of(corners, &sides) == 0 {
                let number = |vertex: u32| {
                    *numbers.entry(vertex).or_insert_with(|| {
                        vertices.push(vertex);
                        vertices.len() as u32 - 1
                    })
                };
                triangles.push((triangle, each_corner(corners, number)));
            }
        }
        let points = vertices.iter().map(|&vertex| frame.flatten(mesh.positions[vertex as usize].as_dvec3())).collect();
        Self { triangles, vertices, points, sides }
    }

    /// The triangles of the mesh that are all on one of [`SIDES`] of it.
    pub fn beside(&self, mesh: &TriangleMesh, side: u8) -> Vec<u32> {
        // Without a branch, which could not be predicted.
        let (mut found, mut count) = (vec![0; mesh.triangles.len()], 0);
        for (triangle, &corners) in (0..).zip(&mesh.triangles) {
            found[count] = triangle;
            count += usize::from(side_of(corners, &self.sides) == side);
        }
        found.truncate(count);
        found
    }
}

/// Zero for a triangle of the band.
#[inline]
fn side_of([a, b, c]: [u32; 3], sides: &[u8]) -> u8 {
    sides[a as usize] & sides[b as usize] & sides[c as usize]
}
