//! The triangles under a node, as a piece of surface.

use std::ops::Range;

use crate::tree::Face;

/// A mesh's faces in its tree's order, and who their neighbours are.
#[derive(Clone, Copy)]
pub struct Patches<'a> {
    pub faces: &'a [Face],
    pub neighbors: &'a [[u32; 3]],
    /// Where each triangle is among `faces`.
    pub places: &'a [u32],
}

/// A directed edge on a patch's contour.
#[derive(Clone, Copy)]
pub struct Rim {
    pub from: u32,
    pub to: u32,
    /// The place of the face beyond it, which is past every patch on the mesh's own boundary.
    pub beyond: usize,
}

impl Patches<'_> {
    pub fn rims(&self, patch: Range<usize>) -> Vec<Rim> {
        let mut rims = Vec::with_capacity(8 * patch.len().isqrt());
        for face in &self.faces[patch.clone()] {
            for (edge, beyond) in self.places_beside(face).into_iter().enumerate() {
                if !patch.contains(&beyond) {
                    rims.push(Rim { from: face.corners[edge], to: face.corners[(edge + 1) % 3], beyond });
                }
            }
        }
        rims
    }

    /// Whether edges join all its faces.
    pub fn is_connected(&self, patch: Range<usize>) -> bool {
        let (mut reached, mut open, mut count) = (vec![false; patch.len()], vec![patch.start], 0);
        reached[0] = true;
        while let Some(place) = open.pop() {
            count += 1;
            let beside = self.places_beside(&self.faces[place]).into_iter().filter(|beside| patch.contains(beside));
            open.extend(beside.filter(|beside| !std::mem::replace(&mut reached[beside - patch.start], true)));
        }
        count == patch.len()
    }

    #[inline(always)]
    fn places_beside(&self, face: &Face) -> [usize; 3] {
        let place = |triangle: u32| self.places.get(triangle as usize).map_or(usize::MAX, |&place| place as usize);
        self.neighbors[face.triangle as usize].map(place)
    }
}
