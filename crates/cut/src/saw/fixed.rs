//! The triangles that a slot cannot reach. They are sorted into connected sheets and weighed once, so that a step only
//! asks which sheets its patch joins, and copies them.

use glam::{DVec3, Vec3};
use kerf_geometry::triangle::each_corner;
use kerf_geometry::{Appearance, DisjointSets, Moments, Solid, Source, TriangleMesh};
use rayon::prelude::*;

use super::band::{Band, SIDES};
use crate::facets::{Facet, Origin, Sorted};

pub struct Fixed {
    sheets: Vec<Sheet>,
    /// Of each of the band's vertices.
    places: Vec<Place>,
    apex: DVec3,
}

struct Sheet {
    positions: Vec<Vec3>,
    triangles: Sorted,
    moments: Moments,
}

/// Where a vertex is among the sheets.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    sheet: u32,
    number: u32,
}

const NOWHERE: Place = Place { sheet: u32::MAX, number: u32::MAX };

/// Sheets and facets that close each other.
pub struct Closure {
    sheets: Vec<usize>,
    /// On the band's vertices, and the new ones after them.
    pub facets: Vec<Facet>,
    pub moments: Moments,
}

impl Closure {
    pub fn absorb(mut self, other: Self) -> Self {
        self.sheets.extend(other.sheets);
        self.facets.extend(other.facets);
        self.moments.include(&other.moments);
        self
    }
}

impl Fixed {
    /// `apex` is any point near the solid.
    pub fn new(solid: &Solid, band: &Band, apex: DVec3) -> Self {
        let beside = |side: u8| sheets_of(solid, band.beside(&solid.surface, side), apex);
        let ((mut sheets, above), (others, below)) = rayon::join(|| beside(SIDES[0]), || beside(SIDES[1]));
        let place = |&vertex: &u32| match below[vertex as usize] {
            NOWHERE => above[vertex as usize],
            place => Place { sheet: sheets.len() as u32 + place.sheet, ..place },
        };
        let places = band.vertices.iter().map(place).collect();
        sheets.extend(others);
        Self { sheets, places, apex }
    }

    fn place(&self, vertex: u32) -> Option<Place> {
        self.places.get(vertex as usize).copied().filter(|&place| place != NOWHERE)
    }

    /// The connected surfaces that the sheets make with `facets`, whose vertices are at `positions`.
    pub fn closures(&self, facets: impl Iterator<Item = Facet> + Clone, positions: &[DVec3]) -> Vec<Closure> {
        // The sheets, and then the vertices that are in none.
        let node = |vertex: u32| self.place(vertex).map_or(self.sheets.len() as u32 + vertex, |place| place.sheet);
        let count = self.sheets.len() + positions.len();
        let mut sets = DisjointSets::new(count);
        facets.clone().for_each(|facet| sets.join_corners(each_corner(facet.vertices, node)));

        let (mut closures, mut closure_of_root) = (Vec::new(), vec![None; count]);
        let mut closure_of = |node: usize, closures: &mut Vec<Closure>| {
            *closure_of_root[sets.find(node)].get_or_insert_with(|| {
                closures.push(Closure { sheets: Vec::new(), facets: Vec::new(), moments: Moments::about(self.apex) });
                closures.len() - 1
            })
        };
        for (index, sheet) in self.sheets.iter().enumerate() {
            let own = closure_of(index, &mut closures);
            closures[own].sheets.push(index);
            closures[own].moments.include(&sheet.moments);
        }
        for facet in facets {
            let own = closure_of(node(facet.vertices[0]) as usize, &mut closures);
            closures[own].facets.push(facet);
            closures[own].moments.add(each_corner(facet.vertices, |vertex| positions[vertex as usize]));
        }
        closures
    }

    /// A closure as one mesh. `solid` is the one that the sheets are of, and `parts` are those of its triangles.
    pub fn mesh_of(
        &self,
        closure: &Closure,
        positions: &[DVec3],
        parts: &[Source],
        solid: &Solid,
    ) -> (TriangleMesh, Appearance) {
        let count: usize = closure.sheets.iter().map(|&sheet| self.sheets[sheet].positions.len()).sum();
        let (mut own, mut firsts) = (Vec::with_capacity(count + positions.len()), vec![0; self.sheets.len()]);
        for &sheet in &closure.sheets {
            firsts[sheet] = own.len() as u32;
            own.extend_from_slice(&self.sheets[sheet].positions);
        }
        let mut numbers = vec![None; positions.len()];
        let mut number = |vertex: u32| match self.place(vertex) {
            Some(place) => firsts[place.sheet as usize] + place.number,
            None => *numbers[vertex as usize].get_or_insert_with(|| {
                own.push(positions[vertex as usize].as_vec3());
                own.len() as u32 - 1
            }),
        };
        let facets =
            closure.facets.iter().map(|&facet| Facet { vertices: each_corner(facet.vertices, &mut number), ..facet });
        let patch = Sorted::new(facets, parts, &solid.appearance, solid.surface.triangles.len());
        let sheets = closure.sheets.iter().map(|&sheet| (&self.sheets[sheet].triangles, firsts[sheet]));
        let (triangles, appearance) = Sorted::joined(&sheets.chain([(&patch, 0)]).collect::<Vec<_>>());
        (TriangleMesh { positions: own, triangles }, appearance)
    }
}

/// The connected sheets of some of a solid's triangles, and the place of each of its vertices.
fn sheets_of(solid: &Solid, chosen: Vec<u32>, apex: DVec3) -> (Vec<Sheet>, Vec<Place>) {
    let TriangleMesh { positions, triangles } = &solid.surface;
    let (mut sets, mut is_used) = (DisjointSets::new(positions.len()), vec![false; positions.len()]);
    for corners in chosen.iter().map(|&triangle| triangles[triangle as usize]) {
        each_corner(corners, |vertex| is_used[vertex as usize] = true);
        sets.join_corners(corners);
    }

    // A set goes by its lowest member, which is therefore placed first.
    let (mut places, mut own_positions) = (vec![NOWHERE; positions.len()], Vec::<Vec<Vec3>>::new());
    for vertex in (0..positions.len()).filter(|&vertex| is_used[vertex]) {
        let root = sets.find(vertex);
        let sheet = if root == vertex { own_positions.len() as u32 } else { places[root].sheet };
        own_positions.extend((root == vertex).then(Vec::new));
        places[vertex] = Place { sheet, number: own_positions[sheet as usize].len() as u32 };
        own_positions[sheet as usize].push(positions[vertex]);
    }
    let mut own_triangles = vec![Vec::new(); own_positions.len()];
    match &mut own_triangles[..] {
        [only] => *only = chosen,
        all => chosen.iter().for_each(|&at| all[places[triangles[at as usize][0] as usize].sheet as usize].push(at)),
    }

    let sheet = |(own_positions, own): (Vec<Vec3>, Vec<u32>)| {
        let facet = |&at: &u32| Facet {
            vertices: each_corner(triangles[at as usize], |vertex| places[vertex as usize].number),
            origin: Origin::Whole(at),
        };
        let sort = || Sorted::new(own.iter().map(facet), &[], &solid.appearance, triangles.len());
        let weigh = || {
            let mut moments = Moments::about(apex);
            for &at in &own {
                moments.add(each_corner(triangles[at as usize], |vertex| positions[vertex as usize].as_dvec3()));
            }
            moments
        };
        let (triangles, moments) = rayon::join(sort, weigh);
        Sheet { positions: own_positions, triangles, moments }
    };
    (own_positions.into_par_iter().zip(own_triangles).map(sheet).collect(), places)
}
