//! The connected pieces of a closed, manifold surface, and which of them hold any volume.

use super::RepairError;
use super::surface::{Surface, tolerance};
use super::tally::Tally;
use crate::tolerances::{FLATNESS_PER_SIZE, SHEET_PATCH_SHARE};
use crate::{Aabb, DisjointSets};

#[derive(Clone, Default)]
pub struct Shell {
    pub faces: Vec<usize>,
    pub bounds: Aabb,
    /// Negative if it faces inwards.
    pub volume: f64,
    pub area: f64,
    /// The part of `area` that the file has.
    pub own_area: f64,
    /// The part that spans rims that are not flat.
    guessed_area: f64,
    /// The part that the file winds against the rest, or both ways.
    pub disputed_area: f64,
}

impl Shell {
    pub fn is_flat(&self) -> bool {
        self.volume.abs() <= self.area / 2.0 * tolerance(&self.bounds, FLATNESS_PER_SIZE) / 2.0
    }

    /// A sheet that is bent does hold something once its rim is spanned, but the patch is then its other side.
    pub fn is_sheet(&self) -> bool {
        self.is_flat() || self.guessed_area > SHEET_PATCH_SHARE * self.own_area
    }
}

pub struct Shells {
    pub list: Vec<Shell>,
    pub of_face: Vec<usize>,
}

impl Shells {
    pub fn of(surface: &Surface) -> Self {
        let mut sets = DisjointSets::new(surface.faces.len());
        let mut first_face = vec![None; surface.positions.len()];
        for (index, face) in surface.faces.iter().enumerate() {
            face.vertices
                .iter()
                .for_each(|&vertex| sets.join(index, *first_face[vertex as usize].get_or_insert(index)));
        }
        let (of_face, count) = sets.into_labels();
        let mut list = vec![Shell::default(); count];
        for (index, face) in surface.faces.iter().enumerate() {
            let (shell, area) = (&mut list[of_face[index]], surface.area(index));
            shell.faces.push(index);
            let apex = surface.corners(shell.faces[0])[0];
            let [a, b, c] = surface.corners(index).map(|corner| corner - apex);
            shell.volume += a.dot(b.cross(c)) / 6.0;
            shell.bounds = shell.bounds.union(&surface.bounds_of(index));
            shell.area += area;
            shell.own_area += if face.source.is_some() { area } else { 0.0 };
            shell.guessed_area += if face.is_guessed { area } else { 0.0 };
            shell.disputed_area += if face.is_turned || face.is_two_sided { area } else { 0.0 };
        }
        Self { list, of_face }
    }
}

/// Leaves out the shells that were sheets, unless they are most of the mesh. Gives the others.
pub fn drop_sheets(surface: &mut Surface, tally: &mut Tally) -> Result<Shells, RepairError> {
    let shells = Shells::of(surface);
    let (sheets, solids): (Vec<&Shell>, Vec<&Shell>) = shells.list.iter().partition(|shell| shell.is_sheet());
    let area = |shells: &[&Shell]| shells.iter().map(|shell| shell.own_area).sum::<f64>();
    if sheets.is_empty() {
        return Ok(shells);
    } else if solids.is_empty() {
        return Err(RepairError::Sheet);
    } else if area(&sheets) > area(&solids) {
        return Err(RepairError::MostlySheets);
    }
    tally.sheets = sheets.len();
    // A sheet's rim was no hole.
    tally.holes = tally.holes.saturating_sub(sheets.iter().filter(|sheet| sheet.own_area < sheet.area).count());
    let is_sheet: Vec<bool> = shells.list.iter().map(Shell::is_sheet).collect();
    surface.retain(|face| !is_sheet[shells.of_face[face]]);
    Ok(Shells::of(surface))
}
