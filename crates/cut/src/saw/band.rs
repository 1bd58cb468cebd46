//! The triangles that a slot can reach, as a small mesh of their own in the slot's coordinates.

use glam::DVec3;
use kerf_geometry::TriangleMesh;
use kerf_geometry::triangle::each_corner;
use rustc_hash::FxHashMap;

use super::bite::Frame;

/// A triangle of the solid, and its corners among the band's vertices.
pub type Member = (u32, [u32; 3]);

pub struct Band {
    /// In the solid's order.
    pub triangles: Vec<Member>,
    /// Which of the solid's vertices each of its own is.
    pub vertices: Vec<u32>,
    /// Where they are in the frame.
    pub points: Vec<DVec3>,
}

impl Band {
    /// Every triangle that comes within `reach` of the frame's plane.
    pub fn new(mesh: &TriangleMesh, frame: &Frame, reach: f64) -> Self {
        let side = |height: f64| u8::from(height > reach) | u8::from(height < -reach) << 1;
        let sides: Vec<u8> = mesh.positions.iter().map(|&position| side(frame.height(position))).collect();
        let (mut triangles, mut vertices, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (triangle, &corners) in (0..).zip(&mesh.triangles) {
            let [a, b, c] = each_corner(corners, |vertex| sides[vertex as usize]);
            if a & b & c == 0 {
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
        Self { triangles, vertices, points }
    }

    /// The triangles of a mesh of `count` that are not in it.
    pub fn others(&self, count: usize) -> impl Iterator<Item = u32> {
        let own = || self.triangles.iter().map(|&(triangle, _)| triangle);
        let starts = std::iter::once(0).chain(own().map(|triangle| triangle + 1));
        starts.zip(own().chain([count as u32])).flat_map(|(start, end)| start..end)
    }
}
