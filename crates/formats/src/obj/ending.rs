//! Tells an OBJ file that was cut short. The format has no counts and no closing line, so this goes by signs, and only
//! in a file whose last line has no line break.

use kerf_geometry::TriangleMesh;

use crate::error::{Fault, Location};

/// Whole files leave some vertices unused too: scans a few in a hundred, and typed files a handful.
const USUAL_UNUSED_SHARE: f64 = 0.1;
const USUAL_UNUSED_COUNT: usize = 32;

/// A `v`, `vt`, `vn` or `f` that runs to the very end of the file.
pub(super) struct OpenEnd(pub Location);

impl OpenEnd {
    /// `added` is the outcome of reading the statement's `words`.
    pub(super) fn check_statement(&self, words: &[&str], added: Result<(), Fault>) -> Result<(), Fault> {
        added.map_err(with_hint)?;
        let numbers = |word: &str| word.split('/').filter(|number| !number.is_empty()).count();
        match words {
            [others @ .., last] if others.len() > 1 && others.iter().all(|other| numbers(other) > numbers(last)) => {
                Err(self.cut_short("its last corner is unfinished"))
            }
            _ => Ok(()),
        }
    }

    /// Passes on what was read, unless it is only the start of a mesh.
    pub(super) fn check_mesh<T>(&self, read: Result<(TriangleMesh, T), Fault>) -> Result<(TriangleMesh, T), Fault> {
        let (mesh, rest) = read.map_err(with_hint)?;
        let mut used = vec![false; mesh.positions.len()];
        mesh.triangles.as_flattened().iter().for_each(|&vertex| used[vertex as usize] = true);
        let (unused, all) = (used.iter().filter(|&&used| !used).count(), used.len());
        if unused > USUAL_UNUSED_COUNT && unused as f64 > USUAL_UNUSED_SHARE * all as f64 {
            return Err(self.cut_short(&format!("{unused} of its {all} vertices are in no face")));
        }
        Ok((mesh, rest))
    }

    fn cut_short(&self, sign: &str) -> Fault {
        let advice = "if it is whole, end it with a line break";
        self.0.fault(format!("the file is cut short: it stops within a line, and {sign}; {advice}"))
    }
}

fn with_hint(fault: Fault) -> Fault {
    fault.location().fault(format!("{}; the file may be cut short", fault.cause()))
}
