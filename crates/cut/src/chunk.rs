//! One connected piece of a cut mesh, on its way to being a solid.

use glam::{DVec3, Vec3};
use kerf_geometry::triangle::{exit_count, girth};
use kerf_geometry::{Aabb, Appearance, Convex, HalfSpace, Hull, Lump, Part, Pose, Solid, Source, TriangleMesh, lumps};
use rustc_hash::FxHashMap;

use crate::stock::Stock;
use crate::tolerance::{HULL_SLACK, HULL_VERTICES};
use crate::voronoi::{Cut, Facet, Origin};

pub struct Chunk {
    /// In the stock's frame.
    pub positions: Vec<DVec3>,
    /// Their vertices index `positions`.
    facets: Vec<Facet>,
    pub volume: f64,
    pub girth: f64,
    pub bounds: Aabb,
    /// What it collides as, each about the centre of `bounds`.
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
        lumps.iter().map(|lump| Self::new(lump, own(lump))).collect()
    }

    fn new(lump: &Lump, (positions, facets): (Vec<DVec3>, Vec<Facet>)) -> Self {
        let bounds = Aabb { min: lump.min.as_vec3(), max: lump.max.as_vec3() };
        let mut chunk = Self { positions, facets, volume: lump.volume, girth: 0.0, bounds, parts: Vec::new() };
        chunk.girth = girth(chunk.volume, chunk.triangles());
        chunk
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.facets.iter().map(|facet| facet.vertices.map(|vertex| self.positions[vertex as usize]))
    }

    /// Where its own origin is in the stock's frame.
    pub fn origin(&self) -> Vec3 {
        self.bounds.center()
    }

    pub fn holds(&self, point: DVec3) -> bool {
        self.triangles().map(|corners| exit_count(point, corners)).sum::<i32>() > 0
    }

    fn about_origin(&self, points: &[DVec3]) -> Vec<Vec3> {
        let origin = self.origin().as_dvec3();
        points.iter().map(|&point| (point - origin).as_vec3()).collect()
    }

    /// A simple hull just inside that of `points`, about this chunk's origin.
    pub fn hull_of(&self, points: &[DVec3]) -> Option<Hull> {
        Hull::inscribed(&self.about_origin(points), HULL_VERTICES, (HULL_SLACK * self.girth) as f32).ok()
    }

    /// The faces of a hull that is about this chunk's origin, in the stock's frame.
    pub fn sides_of(&self, hull: &Hull) -> Vec<HalfSpace> {
        let origin = self.origin().as_dvec3();
        hull.planes().iter().map(HalfSpace::from).map(|side| side.shrunk(-side.normal.dot(origin))).collect()
    }

    /// Takes in a chunk that it touches. Their surfaces stay separate shells.
    pub fn absorb(&mut self, other: Self) {
        let (first, origins) = (self.positions.len() as u32, [self.origin(), other.origin()]);
        self.bounds = self.bounds.union(&other.bounds);
        let parts = [std::mem::take(&mut self.parts), other.parts];
        for (parts, origin) in parts.into_iter().zip(origins) {
            let shift = origin - self.origin();
            self.parts.extend(parts.iter().map(|part| shifted(part, shift)));
        }
        self.positions.extend(other.positions);
        let moved = |facet: &Facet| Facet { vertices: facet.vertices.map(|vertex| first + vertex), ..*facet };
        self.facets.extend(other.facets.iter().map(moved));
        self.girth = self.girth.max(other.girth);
        self.volume += other.volume;
    }

    /// The solid about its own origin. Cut faces, old and new, go last.
    pub fn into_solid(self, stock: &Stock, cut: &Cut) -> Solid {
        let looks = &stock.solid.appearance;
        let first_inside = (stock.triangles.len() - looks.inside) as u32;
        let has_looks = !looks.corners.is_empty() || !looks.finish_of_triangle.is_empty();
        let (mut triangles, mut inside, mut sources) = (Vec::with_capacity(self.facets.len()), Vec::new(), Vec::new());
        for facet in &self.facets {
            let source = match facet.origin {
                Origin::Whole(triangle) => Some(Source::whole(triangle)),
                Origin::Part(part) => {
                    let (triangle, corners) = cut.parts[part as usize];
                    Some(Source { triangle, corners })
                }
                Origin::Cap => None,
            };
            if source.is_some_and(|source| source.triangle < first_inside) {
                triangles.push(facet.vertices);
                sources.extend(has_looks.then_some(source));
            } else {
                inside.push(facet.vertices);
            }
        }
        let appearance = Appearance { inside: inside.len(), ..looks.remapped(&sources) };
        triangles.append(&mut inside);
        let surface = TriangleMesh { positions: self.about_origin(&self.positions), triangles };
        Solid { parts: self.parts, ..Solid::from_closed(surface, appearance, Vec::new()) }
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
    let mut numbers = FxHashMap::with_capacity_and_hasher(expected, Default::default());
    let mut positions = Vec::with_capacity(expected);
    let mut number = |vertex: u32| {
        *numbers.entry(vertex).or_insert_with(|| {
            positions.push(all[vertex as usize]);
            positions.len() as u32 - 1
        })
    };
    let facets = facets.map(|facet| Facet { vertices: facet.vertices.map(&mut number), ..facet }).collect();
    (positions, facets)
}
