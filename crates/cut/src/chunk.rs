//! One connected piece of a cut mesh, on its way to being a solid.

use glam::{DVec3, Vec3};
use kerf_geometry::triangle::{each_corner, exit_count, girth};
use kerf_geometry::{Aabb, Convex, HalfSpace, Hull, Lump, Part, Pose, Solid, TriangleMesh, lumps};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::facets::{Cut, Facet, Origin, Sorted};
use crate::stock::Stock;
use crate::tolerance::{HULL_SLACK, HULL_VERTICES};

/// Positions in all, for each one that is used, up to which they are renumbered by a table.
const DENSE_SHARE: usize = 64;

pub struct Chunk {
    /// In the stock's frame.
    pub positions: Vec<DVec3>,
    /// Their vertices index `positions`.
    triangles: Vec<[u32; 3]>,
    /// Of each triangle. Empty in a chunk that was made of a finished mesh.
    origins: Vec<Origin>,
    pub volume: f64,
    pub girth: f64,
    pub bounds: Aabb,
    /// Further planes that it is known to be behind.
    pub walls: Vec<HalfSpace>,
    /// Where its own origin is in the stock's frame: at first, the middle of its box.
    pub origin: Vec3,
    /// What it collides as, about that origin.
    pub parts: Vec<Part>,
}

impl Chunk {
    /// The connected pieces of a closed surface, each with its cavities.
    pub fn all_of(facets: &[Facet], positions: &[DVec3]) -> Vec<Self> {
        let (positions, facets) = renumbered(facets.iter().copied(), positions);
        let triangles: Vec<[u32; 3]> = facets.iter().map(|facet| facet.vertices).collect();
        let lumps = lumps(&positions, &triangles);
        if let [only] = lumps.as_slice() {
            return vec![Self::new(only, (positions, facets))];
        }
        let own = |lump: &Lump| renumbered(lump.triangles.iter().map(|&facet| facets[facet as usize]), &positions);
        lumps.par_iter().map(|lump| Self::new(lump, own(lump))).collect()
    }

    fn new(lump: &Lump, (positions, facets): (Vec<DVec3>, Vec<Facet>)) -> Self {
        let bounds = Aabb { min: lump.min.as_vec3(), max: lump.max.as_vec3() };
        let (triangles, origins) = facets.iter().map(|facet| (facet.vertices, facet.origin)).unzip();
        Self { origins, ..Self::bare(positions, triangles, lump.volume, bounds) }
    }

    /// A closed mesh that is known to be one piece of this volume. It gets a wall at each end of `axis`.
    pub fn of_mesh(mesh: TriangleMesh, volume: f64, axis: DVec3) -> Self {
        let positions: Vec<DVec3> = mesh.positions.iter().map(|position| position.as_dvec3()).collect();
        let wall = |normal: DVec3| HalfSpace {
            normal,
            offset: positions.iter().map(|&at| normal.dot(at)).fold(f64::MIN, f64::max),
        };
        let (walls, bounds) = (vec![wall(axis), wall(-axis)], mesh.bounds());
        Self { walls, ..Self::bare(positions, mesh.triangles, volume, bounds) }
    }

    fn bare(positions: Vec<DVec3>, triangles: Vec<[u32; 3]>, volume: f64, bounds: Aabb) -> Self {
        let surface = triangles.iter().map(|&corners| each_corner(corners, |vertex| positions[vertex as usize]));
        let (girth, origin) = (girth(volume, surface), bounds.center());
        Self {
            positions,
            triangles,
            origins: Vec::new(),
            volume,
            girth,
            bounds,
            walls: Vec::new(),
            origin,
            parts: Vec::new(),
        }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.spread_triangles(usize::MAX)
    }

    /// About `count` of them, evenly through the list.
    pub fn spread_triangles(&self, count: usize) -> impl Iterator<Item = [DVec3; 3]> {
        let triangles = self.triangles.iter().step_by(self.triangles.len().div_ceil(count).max(1));
        triangles.map(|&corners| each_corner(corners, |vertex| self.positions[vertex as usize]))
    }

    pub fn move_origin(&mut self, origin: Vec3) {
        let shift = std::mem::replace(&mut self.origin, origin) - origin;
        self.parts.iter_mut().for_each(|part| *part = shifted(part, shift));
    }

    pub fn holds(&self, point: DVec3) -> bool {
        self.triangles().map(|corners| exit_count(point, corners)).sum::<i32>() > 0
    }

    fn about_origin(&self, points: &[DVec3]) -> Vec<Vec3> {
        let origin = self.origin.as_dvec3();
        points.iter().map(|&point| (point - origin).as_vec3()).collect()
    }

    /// A simple hull just inside that of `points`, about this chunk's origin.
    pub fn hull_of(&self, points: &[DVec3]) -> Option<Hull> {
        Hull::inscribed(&self.about_origin(points), HULL_VERTICES, (HULL_SLACK * self.girth) as f32).ok()
    }

    /// The faces of a hull that is about this chunk's origin, in the stock's frame.
    pub fn sides_of(&self, hull: &Hull) -> Vec<HalfSpace> {
        let origin = self.origin.as_dvec3();
        hull.planes().iter().map(HalfSpace::from).map(|side| side.shrunk(-side.normal.dot(origin))).collect()
    }

    /// Takes in a chunk that it touches. Their surfaces stay separate shells.
    pub fn absorb(&mut self, mut other: Self) {
        let first = self.positions.len() as u32;
        self.bounds = self.bounds.union(&other.bounds);
        self.move_origin(self.bounds.center());
        other.move_origin(self.origin);
        self.walls.clear();
        self.parts.extend(other.parts);
        self.positions.extend(other.positions);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
        self.origins.extend(other.origins);
        self.girth = self.girth.max(other.girth);
        self.volume += other.volume;
    }

    /// The solid about its own origin. Cut faces, old and new, go last.
    pub fn into_solid(self, stock: &Stock, cut: &Cut) -> Solid {
        let facets = self.triangles.iter().zip(&self.origins).map(|(&vertices, &origin)| Facet { vertices, origin });
        let sorted = Sorted::new(facets, &cut.parts, &stock.solid.appearance, stock.triangles().len());
        let (triangles, appearance) = Sorted::joined(&[(&sorted, 0)]);
        let surface = TriangleMesh { positions: self.about_origin(&self.positions), triangles };
        Solid { parts: self.parts, ..Solid::from_closed(surface, appearance, Vec::new()) }
    }

    /// The mesh about its own origin, with its triangles in their order, and the parts.
    pub fn into_mesh(self) -> (TriangleMesh, Vec<Part>) {
        (TriangleMesh { positions: self.about_origin(&self.positions), triangles: self.triangles }, self.parts)
    }
}

pub fn shifted(part: &Part, shift: Vec3) -> Part {
    match &part.convex {
        Convex::Hull(hull) => hull.transformed(&(Pose::from_position(shift) * part.pose)).into(),
        _ => Part { pose: Pose::from_position(shift) * part.pose, convex: part.convex.clone() },
    }
}

/// The facets with only the positions that they use, in order of first use.
fn renumbered(facets: impl ExactSizeIterator<Item = Facet>, all: &[DVec3]) -> (Vec<DVec3>, Vec<Facet>) {
    let expected = facets.len() / 2 + 2;
    // A table over all positions is quicker than a map, unless few of them are used.
    let is_dense = DENSE_SHARE * expected >= all.len();
    let mut table = vec![0_u32; if is_dense { all.len() } else { 0 }];
    let mut map = FxHashMap::with_capacity_and_hasher(if is_dense { 0 } else { expected }, Default::default());
    let mut positions = Vec::with_capacity(expected);
    let mut number = |vertex: u32| {
        let count = if is_dense { &mut table[vertex as usize] } else { map.entry(vertex).or_default() };
        if *count == 0 {
            positions.push(all[vertex as usize]);
            *count = positions.len() as u32;
        }
        *count - 1
    };
    let facets = facets.map(|facet| Facet { vertices: each_corner(facet.vertices, &mut number), ..facet }).collect();
    (positions, facets)
}
