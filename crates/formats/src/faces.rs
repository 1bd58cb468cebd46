//! Gathers a file's vertices and faces, checks them against the limits, and makes triangles of the faces.

use glam::Vec3;
use kerf_geometry::TriangleMesh;

use crate::error::{Fault, Location};
use crate::limits::{MAX_CONCAVE_CORNERS, MAX_TRIANGLES, MAX_VERTICES};
use crate::polygon::triangulate;

/// A mesh being read. A face may come before its vertices, so indices are checked last.
#[derive(Default)]
pub(crate) struct Faces {
    positions: Vec<Vec3>,
    corners: Vec<u32>,
    /// Where each face ends in `corners`, and where it is in the file.
    ends: Vec<(usize, Location)>,
}

pub(crate) fn too_many_triangles(at: Location) -> Fault {
    at.fault(format!("the mesh has more than the limit of {MAX_TRIANGLES} triangles"))
}

impl Faces {
    pub(crate) fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn corner_count(&self) -> usize {
        self.corners.len()
    }

    pub(crate) fn add_vertex(&mut self, position: Vec3, at: Location) -> Result<(), Fault> {
        if !position.is_finite() {
            return Err(at.fault("a vertex has a coordinate that is NaN, infinite or too large for 32 bits"));
        }
        if self.positions.len() == MAX_VERTICES {
            return Err(at.fault(format!("the mesh has more than the limit of {MAX_VERTICES} vertices")));
        }
        self.positions.push(position);
        Ok(())
    }

    /// Adds a corner to the face that is being read. `index` counts from 0.
    pub(crate) fn add_corner(&mut self, index: u32, at: Location) -> Result<(), Fault> {
        // A face has two triangles fewer than it has corners.
        if self.corners.len() >= MAX_TRIANGLES + 2 * (self.ends.len() + 1) {
            return Err(too_many_triangles(at));
        }
        self.corners.push(index);
        Ok(())
    }

    /// Adds a corner with a vertex of its own.
    pub(crate) fn add_corner_at(&mut self, position: Vec3, at: Location) -> Result<(), Fault> {
        self.add_corner(self.positions.len() as u32, at)?;
        self.add_vertex(position, at)
    }

    pub(crate) fn end_face(&mut self, at: Location) -> Result<(), Fault> {
        let count = self.corners.len() - self.ends.last().map_or(0, |&(end, _)| end);
        if count < 3 {
            return Err(at.fault(format!("a face needs at least 3 corners, and this one has {count}")));
        }
        self.ends.push((self.corners.len(), at));
        Ok(())
    }

    /// `first_index` is what the format calls its first vertex.
    pub(crate) fn into_mesh(self, first_index: u64) -> Result<TriangleMesh, Fault> {
        self.into_traced_mesh(first_index).map(|(mesh, _)| mesh)
    }

    /// Also gives each triangle's corners, by the order in which [`Self::add_corner`] was given them.
    pub(crate) fn into_traced_mesh(self, first_index: u64) -> Result<(TriangleMesh, Vec<[u32; 3]>), Fault> {
        let Self { positions, corners, ends } = self;
        let count = positions.len();
        if ends.is_empty() {
            let hint = if count > 0 { "; points and curves alone make no surface" } else { "" };
            return Err(Location::File.fault(format!("the file has no faces{hint}")));
        }
        let mut traced = Vec::with_capacity(corners.len() - 2 * ends.len());
        let mut start = 0;
        for (end, at) in ends {
            let face = &corners[start..end];
            if let Some(&missing) = face.iter().find(|&&index| index as usize >= count) {
                let index = u64::from(missing) + first_index;
                return Err(at.fault(format!("a face uses vertex {index}, but the file has {count} vertices")));
            }
            let emit = |triangle: [usize; 3]| traced.push(triangle.map(|corner| (start + corner) as u32));
            triangulate(&positions, face, emit).map_err(|_| {
                at.fault(format!("a concave face has more than the limit of {MAX_CONCAVE_CORNERS} corners"))
            })?;
            start = end;
        }
        let triangles = traced.iter().map(|triangle| triangle.map(|corner| corners[corner as usize])).collect();
        Ok((TriangleMesh { positions, triangles }, traced))
    }
}
