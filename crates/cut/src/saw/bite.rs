//! What stays the same for as long as a blade keeps to one plane: the solid as it was, split into a thin band of
//! triangles that the slot can reach, and the fixed rest. Only the band is found before the blade meets material.

use std::sync::{Arc, OnceLock};

use glam::{DMat3, DVec2, DVec3, Vec3};
use kerf_geometry::{Aabb, Random, Solid};

use super::band::{Band, Member};
use super::fixed::Fixed;
use super::hulls::SlotHulls;
use super::open_cut::Split;
use super::prism::Prism;
use super::subtract::{Patch, subtract};
use crate::facets::{Cut, Facet, Origin, Surface};
use crate::stock::{Stock, swollen};
use crate::tolerance::{CLEARANCE, CLEARANCE_TRIES};

/// The blade's plane: x and y are in it, and z is across it.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: DVec3,
    pub axes: DMat3,
}

impl Frame {
    pub fn flatten(&self, point: DVec3) -> DVec3 {
        self.axes.transpose() * (point - self.origin)
    }

    pub fn raise(&self, point: DVec3) -> DVec3 {
        self.origin + self.axes * point
    }

    #[inline]
    pub fn height(&self, position: Vec3) -> f64 {
        self.axes.z_axis.dot(position.as_dvec3() - self.origin)
    }
}

pub struct Bite {
    pub split: Arc<Split>,
    pub frame: Frame,
    pub kerf: f32,
    /// A few roundings of the solid's coordinates.
    pub hair: f64,
    /// Half the kerf, and enough hairs to clear any face that lies along the slot's.
    pub half_width: f64,
    pub hulls: SlotHulls,
    band: Band,
    interior: OnceLock<Interior>,
    stock: OnceLock<Stock>,
}

/// What it takes every triangle to find.
pub struct Interior {
    pub fixed: Fixed,
    pub volume: f64,
    /// The band's triangles in each lump.
    bands: Vec<Vec<Member>>,
}

impl Bite {
    /// `bounds` holds the solid, and `is_bend` is whether the slot goes on from another.
    pub fn new(solid: &Arc<Solid>, bounds: &Aabb, frame: Frame, kerf: f32, is_bend: bool, random: &mut Random) -> Self {
        let solid = swollen(solid);
        let hair = hair_of(bounds) * (1.0 + 0.2 * random.fraction());
        let heights = solid.surface.positions.iter().map(|&position| frame.height(position));
        let half_width = clear_width(heights, 0.5 * f64::from(kerf), hair);
        // With room for a retry to move the prism.
        let band = Band::new(&solid.surface, &frame, half_width + hair);
        let hulls = SlotHulls::new(&solid.parts, frame, half_width, is_bend);
        let split = Arc::new(Split { solid, band: band.triangles.iter().map(|&(triangle, _)| triangle).collect() });
        Self { split, frame, kerf, hair, half_width, hulls, band, interior: OnceLock::new(), stock: OnceLock::new() }
    }

    pub fn solid(&self) -> &Arc<Solid> {
        &self.split.solid
    }

    /// Points of the plane that surround all that the slot can meet there, of the mesh or of its hulls.
    pub fn footprint(&self) -> impl Iterator<Item = DVec2> {
        self.band.points.iter().map(|point| point.truncate()).chain(self.hulls.footprint())
    }

    pub fn stock(&self) -> &Stock {
        made_once(&self.stock, || Stock::as_it_is(self.solid()))
    }

    /// Not for a shell.
    pub fn interior(&self) -> &Interior {
        made_once(&self.interior, || {
            let fixed = Fixed::new(self.solid(), &self.band, self.solid().mass.center.as_dvec3());
            let whole = |&(triangle, vertices): &Member| Facet { vertices, origin: Origin::Whole(triangle) };
            let closures = fixed.closures(self.band.triangles.iter().map(whole), &self.positions(&[]));
            let bands = if closures.len() == 1 {
                vec![self.band.triangles.clone()]
            } else {
                let own = |triangles: &[u32]| {
                    let is_own = |(triangle, _): &Member| triangles.binary_search(triangle).is_ok();
                    self.band.triangles.iter().copied().filter(is_own).collect()
                };
                self.stock().lumps.iter().map(|lump| own(&lump.triangles)).collect()
            };
            Interior { fixed, volume: closures.iter().map(|closure| closure.moments.volume).sum(), bands }
        })
    }

    /// What replaces the band once the prism is out of it. `None` if rounding is in the way.
    pub fn patch(&self, prism: &Prism) -> Option<Patch> {
        let is_shell = self.solid().shell.is_some();
        let as_one_lump = || subtract(prism, &self.band.points, std::slice::from_ref(&self.band.triangles), is_shell);
        if self.interior.get().is_none() {
            let patch = as_one_lump();
            if is_shell || patch.as_ref().is_some_and(Patch::is_untouched) || self.interior().bands.len() == 1 {
                return patch;
            }
        }
        subtract(prism, &self.band.points, &self.interior().bands, false)
    }

    /// Of the band's vertices and then of some new `points`, in the solid's frame.
    pub fn positions(&self, points: &[DVec3]) -> Vec<DVec3> {
        let old = self.band.vertices.iter().map(|&vertex| self.solid().surface.positions[vertex as usize].as_dvec3());
        old.chain(points.iter().map(|&point| self.frame.raise(point))).collect()
    }

    /// Every triangle, with this patch.
    pub fn whole_cut(&self, patch: &Patch) -> Cut {
        let (stock, old) = (self.stock(), &self.band.vertices);
        let new = patch.points.iter().map(|&point| self.frame.raise(point));
        let positions = stock.positions.iter().copied().chain(new).collect();
        let number = |vertex: u32| {
            old.get(vertex as usize).copied().unwrap_or(vertex + (stock.positions.len() - old.len()) as u32)
        };
        let mut is_in_band = vec![false; stock.triangles().len()];
        self.split.band.iter().for_each(|&triangle| is_in_band[triangle as usize] = true);
        let lumps = stock.lumps.iter().zip(&patch.facets).map(|(lump, facets)| {
            let own = facets.iter().map(|&facet| Facet { vertices: facet.vertices.map(number), ..facet });
            let rest = lump.triangles.iter().filter(|&&triangle| !is_in_band[triangle as usize]);
            let rest = rest.map(|&at| Facet { vertices: stock.triangles()[at as usize], origin: Origin::Whole(at) });
            Surface { group: 0, facets: own.chain(rest).collect() }
        });
        Cut { positions, surfaces: lumps.collect(), parts: patch.parts.clone() }
    }
}

/// Made outside the lock: a thread that waits for `rayon` takes up other work, which may want the same value.
fn made_once<T>(place: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    place.get().unwrap_or_else(|| {
        let value = make();
        place.get_or_init(|| value)
    })
}

/// A few roundings of a solid's coordinates.
pub fn hair_of(bounds: &Aabb) -> f64 {
    CLEARANCE * f64::from(bounds.min.abs().max(bounds.max.abs()).max_element())
}

/// The least of a few widths that has fewest vertices within rounding of it. A cut along a face, or down an old slot,
/// then takes the face off cleanly and leaves no film of it.
fn clear_width(heights: impl Iterator<Item = f64>, half_kerf: f64, hair: f64) -> f64 {
    let mut counts = [0_usize; CLEARANCE_TRIES];
    let near = 0.0..=(CLEARANCE_TRIES as f64 + 1.0) * hair;
    for hairs in heights.map(|height| height.abs() - half_kerf).filter(|gap| near.contains(gap)).map(|gap| gap / hair) {
        (1..).zip(&mut counts).for_each(|(at, count)| *count += usize::from((hairs - f64::from(at)).abs() < 0.6));
    }
    half_kerf + hair * (0..CLEARANCE_TRIES).min_by_key(|&at| counts[at]).map_or(1.0, |at| at as f64 + 1.0)
}
