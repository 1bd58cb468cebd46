//! From a file's triangles to a solid: closed, facing outwards, and with exactly two triangles on each edge.
//!
//! Each stage acts only where it finds its own fault, so a sound mesh comes back as it was. The stages up to the
//! filling of holes work on indices, and the rest on the space that each closed shell holds. No vertex moves further
//! than the widest of `WELD_REACHES`. Time is near linear, apart from the union of parts that cross in many places.

mod boxes;
mod contact;
mod cuffs;
mod duplicates;
mod holes;
mod overlap;
mod patch;
mod rays;
mod seams;
mod separate;
mod shells;
mod surface;
mod tally;
mod union;
mod winding;

use std::fmt;

use crate::tolerances::MAX_CONTACTS;
use crate::{Source, TriangleMesh};
use shells::Shells;
use surface::Surface;
use tally::Tally;

/// A mesh that is a solid, and how it came to be one.
#[derive(Clone, Debug, PartialEq)]
pub struct Repaired {
    /// Closed, outward and manifold by index. Where the surface touches itself, vertices share a position.
    pub mesh: TriangleMesh,
    /// Where each triangle came from. `None` is a patch over a hole.
    pub sources: Vec<Option<Source>>,
    /// What was done, in plain words.
    pub repairs: Vec<String>,
    /// Vertices that were joined to another at the very same position. `repairs` leaves that out, since some formats
    /// cannot help repeating them.
    pub repeated_vertices: usize,
    /// Separate pieces of the solid. A hollow is not one.
    pub parts: usize,
}

impl Repaired {
    /// The share of the area that is patches over holes.
    pub fn patched_share(&self) -> f64 {
        let (mut patched, mut whole) = (0.0, 0.0);
        for (triangle, source) in self.sources.iter().enumerate() {
            let [a, b, c] = self.mesh.corners(triangle).map(|corner| corner.as_dvec3());
            let doubled_area = (b - a).cross(c - a).length();
            whole += doubled_area;
            patched += if source.is_none() { doubled_area } else { 0.0 };
        }
        patched / whole
    }
}

/// Why a mesh cannot be made a solid. It displays as a clause about the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RepairError {
    /// A position is infinite or not a number.
    NotFinite,
    /// Every triangle is a point or a line.
    NoArea,
    /// It has no thickness.
    Sheet,
    /// Sheets that hold nothing make up most of its area.
    MostlySheets,
    /// It has no inside and outside.
    OneSided,
    /// Its parts touch or cross in more places than the limit.
    Tangled,
    /// The union of its parts could not be found.
    NoUnion,
}

impl fmt::Display for RepairError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite => write!(out, "a vertex is not a finite number"),
            Self::NoArea => write!(out, "none of its faces has any area"),
            Self::Sheet => write!(out, "it is a sheet with no thickness, so it encloses no volume"),
            Self::MostlySheets => write!(out, "most of it is sheets with no thickness, which enclose no volume"),
            Self::OneSided => write!(out, "its surface is one-sided, like a Möbius strip, so it has no inside"),
            Self::Tangled => write!(out, "its parts meet in more than the limit of {MAX_CONTACTS} pairs of triangles"),
            Self::NoUnion => write!(out, "its overlapping parts could not be merged"),
        }
    }
}

impl std::error::Error for RepairError {}

/// The solid that `mesh` stands for.
pub fn repair(mesh: &TriangleMesh) -> Result<Repaired, RepairError> {
    let mut surface = Surface::new(mesh)?;
    let mut tally = Tally::default();
    if !surface.is_sealed() {
        tally.repeated_vertices = surface.weld_equal();
        if !surface.is_sealed() {
            mend_seams(&mut surface, &mut tally);
        }
    }
    if surface.faces.is_empty() {
        return Err(RepairError::NoArea);
    }
    winding::make_consistent(&mut surface, &mut tally)?;
    close(&mut surface, &mut tally);
    let shells = shells::drop_sheets(&mut surface, &mut tally)?;
    overlap::resolve(&mut surface, &shells, &mut tally)?;

    let parts = Shells::of(&surface).list.iter().filter(|shell| shell.volume > 0.0).count();
    let (mesh, sources) = surface.into_mesh();
    Ok(Repaired { mesh, sources, repairs: tally.in_words(), repeated_vertices: tally.repeated_vertices, parts })
}

/// Leaves no border but the rims of true holes and sheets.
fn mend_seams(surface: &mut Surface, tally: &mut Tally) {
    let sweep = |surface: &mut Surface, tally: &mut Tally| {
        tally.degenerate += surface.drop_faces_without_area();
        duplicates::drop_duplicates(surface, tally);
    };
    sweep(surface, tally);
    tally.near_vertices = seams::weld_near(surface);
    if tally.near_vertices > 0 {
        sweep(surface, tally);
    }
    tally.junctions = seams::split_at_junctions(surface);
    if tally.junctions > 0 {
        sweep(surface, tally);
    }
}

/// From a consistently wound surface to closed, manifold shells.
fn close(surface: &mut Surface, tally: &mut Tally) {
    let separated = separate::separate(surface);
    (tally.crowded_edges, tally.pinches) = (separated.crowded_edges, separated.pinches);
    if !separated.borders.is_empty() {
        tally.holes = holes::fill(surface, &separated);
        separate::separate(surface);
    }
}
