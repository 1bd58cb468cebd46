//! What stays the same for as long as a blade keeps to one plane: the solid as it was, split into a thin band of
//! triangles that the slot can reach, and the fixed rest.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3};
use kerf_geometry::triangle::each_corner;
use kerf_geometry::{Aabb, DisjointSets, Moments, Random, Solid, TriangleMesh};
use rustc_hash::FxHashMap;

use super::hulls::SlotHulls;
use super::subtract::Patch;
use crate::facets::{Cut, Facet, Origin, Sorted, Surface};
use crate::stock::Stock;
use crate::tolerance::{CLEARANCE, CLEARANCE_TRIES, LEAST_CAVITY};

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
}

pub struct Bite {
    pub stock: Stock,
    pub frame: Frame,
    pub kerf: f32,
    /// A few roundings of the solid's coordinates.
    pub hair: f64,
    /// Half the kerf, and enough hairs to clear any face that lies along the slot's.
    pub half_width: f64,
    /// The stock's vertices in `frame`.
    pub points: Vec<DVec3>,
    /// For each lump.
    pub bands: Vec<Vec<u32>>,
    pub hulls: SlotHulls,
    fixed: Fixed,
}

/// The triangles that are out of the slot's reach, ready to be copied into each new solid.
struct Fixed {
    /// The vertices that the slot cannot remove, and for each of the stock's, its index among them if it is one.
    positions: Vec<Vec3>,
    numbers: Vec<u32>,
    triangles: Sorted,
    moments: Moments,
    /// Over the stock's vertices.
    shells: DisjointSets,
    /// A vertex of each of those shells, and its share of the volume.
    volumes: Vec<(usize, f64)>,
}

const REMOVABLE: u32 = u32::MAX;

impl Bite {
    pub fn new(solid: &Arc<Solid>, frame: Frame, kerf: f32, random: &mut Random) -> Self {
        let stock = Stock::new(solid);
        let hair = hair_of(&stock.bounds) * (1.0 + 0.2 * random.fraction());
        let points: Vec<DVec3> = stock.positions.iter().map(|&position| frame.flatten(position)).collect();
        let half_width = clear_width(&points, 0.5 * f64::from(kerf), hair);
        // With room for a retry to move the prism.
        let reach = half_width + hair;
        let is_in_band = |triangle: u32| {
            let heights =
                DVec3::from(each_corner(stock.triangles()[triangle as usize], |vertex| points[vertex as usize].z));
            heights.min_element() <= reach && heights.max_element() >= -reach
        };
        let (mut bands, mut rest) = (Vec::new(), Vec::with_capacity(stock.triangles().len()));
        for lump in &stock.lumps {
            let mut band = Vec::new();
            lump.triangles.iter().for_each(|&at| if is_in_band(at) { &mut band } else { &mut rest }.push(at));
            bands.push(band);
        }
        let fixed = Fixed::new(&stock, &rest, |vertex| points[vertex].z.abs() > reach);
        Self {
            hulls: SlotHulls::new(&stock, frame, half_width),
            stock,
            frame,
            kerf,
            hair,
            half_width,
            points,
            bands,
            fixed,
        }
    }

    fn position(&self, patch: &Patch, vertex: u32) -> DVec3 {
        let old = &self.stock.positions;
        old.get(vertex as usize).copied().unwrap_or_else(|| self.frame.raise(patch.points[vertex as usize - old.len()]))
    }

    /// The solid with this patch, and its volume, if it is plainly one piece. It has no parts yet.
    pub fn patched(&self, patch: &Patch) -> Option<(Solid, f64)> {
        let ([facets], fixed, old) = (patch.facets.as_slice(), &self.fixed, &self.stock.solid) else { return None };
        let (mut moments, mut shells) = (fixed.moments, fixed.shells.clone());
        shells.grow(patch.points.len());
        let mut volumes = fixed.volumes.clone();
        for &Facet { vertices: vertices @ [a, b, c], .. } in facets {
            volumes.push((a as usize, moments.add(vertices.map(|vertex| self.position(patch, vertex)))));
            shells.join(a as usize, b as usize);
            shells.join(a as usize, c as usize);
        }
        let least_cavity = LEAST_CAVITY * self.stock.volume;
        if by_shell(&mut shells, volumes).iter().filter(|shell| shell.1 > -least_cavity).count() != 1 {
            return None;
        }

        let (mut positions, mut numbers) = (fixed.positions.clone(), FxHashMap::default());
        let mut number = |vertex: u32| match fixed.numbers.get(vertex as usize) {
            Some(&number) if number != REMOVABLE => number,
            _ => *numbers.entry(vertex).or_insert_with(|| {
                positions.push(self.position(patch, vertex).as_vec3());
                positions.len() as u32 - 1
            }),
        };
        let facets = facets.iter().map(|&facet| Facet { vertices: facet.vertices.map(&mut number), ..facet });
        let own = Sorted::new(facets, &patch.parts, &old.appearance, old.surface.triangles.len());
        let (triangles, appearance) = Sorted::joined(&[&fixed.triangles, &own]);
        let (surface, mass) = (TriangleMesh { positions, triangles }, moments.mass_properties());
        Some((Solid { parts: Vec::new(), surface, appearance, mass, shell: None }, moments.volume))
    }

    /// Every triangle, with this patch.
    pub fn whole_cut(&self, patch: Patch) -> Cut {
        let new = patch.points.iter().map(|&point| self.frame.raise(point));
        let positions = self.stock.positions.iter().copied().chain(new).collect();
        let lumps = self.stock.lumps.iter().zip(&self.bands).zip(patch.facets).map(|((lump, band), mut facets)| {
            let mut band = band.iter().peekable();
            let rest = lump.triangles.iter().filter(|triangle| band.next_if_eq(triangle).is_none());
            facets.extend(
                rest.map(|&at| Facet { vertices: self.stock.triangles()[at as usize], origin: Origin::Whole(at) }),
            );
            Surface { group: 0, facets }
        });
        Cut { positions, surfaces: lumps.collect(), parts: patch.parts }
    }
}

impl Fixed {
    fn new(stock: &Stock, triangles: &[u32], is_fixed: impl Fn(usize) -> bool) -> Self {
        let (mut positions, mut numbers) =
            (Vec::with_capacity(stock.positions.len()), vec![REMOVABLE; stock.positions.len()]);
        for vertex in (0..numbers.len()).filter(|&vertex| is_fixed(vertex)) {
            numbers[vertex] = positions.len() as u32;
            positions.push(stock.positions[vertex].as_vec3());
        }
        let vertices = || triangles.iter().map(|&at| stock.triangles()[at as usize]);
        let connect = || {
            let mut shells = DisjointSets::new(numbers.len());
            vertices()
                .for_each(|[a, b, c]| [b, c].into_iter().for_each(|other| shells.join(a as usize, other as usize)));
            shells
        };
        let weigh = || {
            let mut moments = Moments::about(stock.bounds.center().as_dvec3());
            let share = |corners: [u32; 3]| {
                (corners[0] as usize, moments.add(each_corner(corners, |vertex| stock.positions[vertex as usize])))
            };
            (vertices().map(share).collect(), moments)
        };
        let (mut shells, (volumes, moments)) = rayon::join(connect, weigh);
        let facet = |&at: &u32| Facet {
            vertices: each_corner(stock.triangles()[at as usize], |vertex| numbers[vertex as usize]),
            origin: Origin::Whole(at),
        };
        let triangles = Sorted::new(triangles.iter().map(facet), &[], &stock.solid.appearance, stock.triangles().len());
        Self { positions, numbers, triangles, moments, volumes: by_shell(&mut shells, volumes), shells }
    }
}

/// Adds up volumes that are each given with a vertex.
fn by_shell(shells: &mut DisjointSets, volumes: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
    let (mut sums, mut places, mut place) = (Vec::<(usize, f64)>::new(), FxHashMap::default(), 0);
    for (vertex, volume) in volumes {
        let root = shells.find(vertex);
        if sums.get(place).is_none_or(|&(known, _)| known != root) {
            place = *places.entry(root).or_insert(sums.len());
        }
        if place == sums.len() {
            sums.push((root, 0.0));
        }
        sums[place].1 += volume;
    }
    sums
}

/// A few roundings of a solid's coordinates.
fn hair_of(bounds: &Aabb) -> f64 {
    CLEARANCE * f64::from(bounds.min.abs().max(bounds.max.abs()).max_element())
}

/// The least of a few widths that has fewest vertices within rounding of it. A cut along a face, or down an old slot,
/// then takes the face off cleanly and leaves no film of it.
fn clear_width(points: &[DVec3], half_kerf: f64, hair: f64) -> f64 {
    let mut counts = [0_usize; CLEARANCE_TRIES];
    for hairs in points.iter().map(|point| (point.z.abs() - half_kerf) / hair) {
        if (0.0..=CLEARANCE_TRIES as f64 + 1.0).contains(&hairs) {
            (1..).zip(&mut counts).for_each(|(at, count)| *count += usize::from((hairs - f64::from(at)).abs() < 0.6));
        }
    }
    half_kerf + hair * (0..CLEARANCE_TRIES).min_by_key(|&at| counts[at]).map_or(1.0, |at| at as f64 + 1.0)
}
