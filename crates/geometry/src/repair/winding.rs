//! Winds neighbouring faces alike. Which way is out is settled later, once there are closed shells.

use super::RepairError;
use super::surface::Surface;

/// Each stretch of faces that are joined by edges of two faces takes the winding that most of its area has.
pub fn make_consistent(surface: &mut Surface) -> Result<(), RepairError> {
    // For each side: the face across it, and whether the two disagree.
    let mut neighbors = vec![None; 3 * surface.faces.len()];
    for sides in surface.edges().iter() {
        if let [first, second] = sides {
            let disagree = first.is_rising == second.is_rising;
            neighbors[first.number()] = Some((second.face(), disagree));
            neighbors[second.number()] = Some((first.face(), disagree));
        }
    }
    let mut opposes_seed = vec![None; surface.faces.len()];
    for seed in 0..surface.faces.len() {
        if opposes_seed[seed].is_some() {
            continue;
        }
        opposes_seed[seed] = Some(false);
        let (mut stretch, mut areas, mut visited) = (vec![(seed, false)], [0.0; 2], 0);
        while let Some(&(face, opposes)) = stretch.get(visited) {
            visited += 1;
            areas[usize::from(opposes)] += surface.area(face);
            for &(neighbor, disagree) in neighbors[3 * face..][..3].iter().flatten() {
                match opposes_seed[neighbor].replace(opposes != disagree) {
                    None => stretch.push((neighbor, opposes != disagree)),
                    Some(known) if known != (opposes != disagree) => return Err(RepairError::OneSided),
                    Some(_) => {}
                }
            }
        }
        let seed_wins = areas[0] >= areas[1];
        for (face, _) in stretch.into_iter().filter(|&(_, opposes)| opposes == seed_wins) {
            surface.faces[face].turn();
        }
    }
    Ok(())
}
