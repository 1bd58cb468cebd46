//! Winds neighbouring faces alike. Which way is out is settled later, once there are closed shells.

use std::collections::VecDeque;

use super::surface::Surface;
use super::tally::Tally;
use super::{RepairError, cuffs};
use crate::tolerances::TWISTED_SHARE;

/// For each side: the face across it, and whether the two disagree.
type Neighbors = [Option<(usize, bool)>];

/// Each stretch of faces that are joined by edges of two faces takes the winding that most of its area has. The few
/// faces of a twist, which no winding suits, are removed and leave a hole.
pub fn make_consistent(surface: &mut Surface, tally: &mut Tally) -> Result<(), RepairError> {
    let mut neighbors = vec![None; 3 * surface.faces.len()];
    for sides in surface.edges().iter() {
        if let [first, second] = sides {
            let disagree = first.is_rising == second.is_rising;
            neighbors[first.number()] = Some((second.face(), disagree));
            neighbors[second.number()] = Some((first.face(), disagree));
        }
    }
    let faces = 0..surface.faces.len();
    let mut opposes_seed = vec![None; faces.len()];
    for seed in faces.clone() {
        let patches = spread_from(seed, &neighbors, &mut opposes_seed);
        let stretch = || patches.iter().flatten().copied();
        let mut areas = [0.0; 2];
        stretch().for_each(|face| areas[usize::from(opposes_seed[face] == Some(true))] += surface.area(face));
        let seed_wins = areas[0] >= areas[1];
        stretch().filter(|&face| opposes_seed[face] == Some(seed_wins)).for_each(|face| surface.faces[face].turn());
        if patches.len() > 1 && stretch().any(|face| neighbors[3 * face..][..3].contains(&None)) {
            tally.cuffs += cuffs::detach(surface, &patches);
        }
    }

    let is_twisted = |&face: &usize| {
        let mut around = neighbors[3 * face..][..3].iter().flatten();
        around.any(|&(neighbor, disagree)| (opposes_seed[neighbor] != opposes_seed[face]) != disagree)
    };
    let twisted_area: f64 = faces.clone().filter(is_twisted).map(|face| surface.area(face)).sum();
    if twisted_area > TWISTED_SHARE * faces.map(|face| surface.area(face)).sum::<f64>() {
        return Err(RepairError::OneSided);
    }
    tally.twisted = surface.retain(|face| !is_twisted(&face));
    Ok(())
}

/// The faces that are newly reached, in patches that the file winds alike. Each patch is finished before the next is
/// begun, so that a twist's disagreement stays where the file has it.
fn spread_from(seed: usize, neighbors: &Neighbors, opposes_seed: &mut [Option<bool>]) -> Vec<Vec<usize>> {
    if opposes_seed[seed].is_some() {
        return Vec::new();
    }
    let (mut patches, mut starts) = (Vec::new(), VecDeque::from([(seed, false)]));
    while let Some((start, opposes)) = starts.pop_front() {
        let (mut patch, mut waiting) = (Vec::new(), vec![start]);
        while let Some(face) = waiting.pop() {
            if opposes_seed[face].is_none() {
                opposes_seed[face] = Some(opposes);
                patch.push(face);
                for &(neighbor, disagree) in neighbors[3 * face..][..3].iter().flatten() {
                    if disagree { starts.push_back((neighbor, !opposes)) } else { waiting.push(neighbor) }
                }
            }
        }
        if !patch.is_empty() {
            patches.push(patch);
        }
    }
    patches
}
