//! Winds neighbouring faces alike. Which way is out is settled later, once there are closed shells.

use std::collections::VecDeque;

use super::RepairError;
use super::surface::Surface;
use crate::tolerances::TWISTED_SHARE;

/// For each side: the face across it, and whether the two disagree.
type Neighbors = [Option<(usize, bool)>];

/// Each stretch of faces that are joined by edges of two faces takes the winding that most of its area has. The few
/// faces of a twist, which no winding suits, are removed and leave a hole. Gives their number.
pub fn make_consistent(surface: &mut Surface) -> Result<usize, RepairError> {
    let mut neighbors = vec![None; 3 * surface.faces.len()];
    for sides in surface.edges().iter() {
        if let [first, second] = sides {
            let disagree = first.is_rising == second.is_rising;
            neighbors[first.number()] = Some((second.face(), disagree));
            neighbors[second.number()] = Some((first.face(), disagree));
        }
    }
    let mut opposes_seed = vec![None; surface.faces.len()];
    let mut is_twisted = vec![false; surface.faces.len()];
    for seed in 0..surface.faces.len() {
        let stretch = spread_from(seed, &neighbors, &mut opposes_seed);
        let mut areas = [0.0; 2];
        for &(face, opposes) in &stretch {
            areas[usize::from(opposes)] += surface.area(face);
            is_twisted[face] = (neighbors[3 * face..][..3].iter().flatten())
                .any(|&(neighbor, disagree)| opposes_seed[neighbor] != Some(opposes != disagree));
        }
        let seed_wins = areas[0] >= areas[1];
        for (face, _) in stretch.into_iter().filter(|&(_, opposes)| opposes == seed_wins) {
            surface.faces[face].turn();
        }
    }
    let faces = 0..surface.faces.len();
    let twisted_area: f64 = faces.clone().filter(|&face| is_twisted[face]).map(|face| surface.area(face)).sum();
    if twisted_area > TWISTED_SHARE * faces.map(|face| surface.area(face)).sum::<f64>() {
        return Err(RepairError::OneSided);
    }
    Ok(surface.retain(|face| !is_twisted[face]))
}

/// The faces that are newly reached, and whether each is wound against the seed. Edges on which the file agrees are
/// crossed first, so that a twist's disagreement stays where the file has it.
fn spread_from(seed: usize, neighbors: &Neighbors, opposes_seed: &mut [Option<bool>]) -> Vec<(usize, bool)> {
    let (mut stretch, mut waiting) = (Vec::new(), VecDeque::from([(seed, false)]));
    while let Some((face, opposes)) = waiting.pop_front() {
        if opposes_seed[face].is_none() {
            opposes_seed[face] = Some(opposes);
            stretch.push((face, opposes));
            for &(neighbor, disagree) in neighbors[3 * face..][..3].iter().flatten() {
                if disagree { waiting.push_back((neighbor, !opposes)) } else { waiting.push_front((neighbor, opposes)) }
            }
        }
    }
    stretch
}
