//! Where lines along Z pass through a closed surface. A line through an edge or a vertex meets each sheet once.

use glam::{DVec2, DVec3};
use robust::{Coord, orient2d};

use super::boxes::Boxes;
use super::surface::Surface;

pub struct Hit {
    pub z: f64,
    pub face: usize,
    /// What a rising line adds to the winding number here: 1 on its way in, and −1 on its way out.
    pub step: i32,
}

/// From the lowest up. `boxes` holds the faces.
pub fn hits_at(surface: &Surface, boxes: &Boxes, at: DVec2) -> Vec<Hit> {
    let near = boxes
        .find(|bounds| at.cmpge(bounds.min.truncate().into()).all() && at.cmple(bounds.max.truncate().into()).all());
    let mut hits: Vec<Hit> = near.into_iter().filter_map(|face| hit(surface, face, at)).collect();
    hits.sort_by(|a, b| a.z.total_cmp(&b.z));
    hits
}

fn hit(surface: &Surface, face: usize, at: DVec2) -> Option<Hit> {
    let [a, b, c] = surface.corners(face);
    let [(for_a, side), (for_b, second), (for_c, third)] = [turn(b, c, at), turn(c, a, at), turn(a, b, at)];
    let z = (for_a * a.z + for_b * b.z + for_c * c.z) / (for_a + for_b + for_c);
    (side != 0 && side == second && side == third).then_some(Hit { z, face, step: -side })
}

/// Twice the area that `at` makes with the edge, and its sign once `at` has moved by (ε, ε²).
fn turn(from: DVec3, to: DVec3, at: DVec2) -> (f64, i32) {
    let area = orient2d(Coord { x: from.x, y: from.y }, Coord { x: to.x, y: to.y }, Coord { x: at.x, y: at.y });
    let deciding = [area, from.y - to.y, to.x - from.x].into_iter().find(|&term| term != 0.0);
    (area, deciding.map_or(0, |term| term.signum() as i32))
}
