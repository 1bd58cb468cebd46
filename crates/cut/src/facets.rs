//! A cut mesh, as both cutters leave it, and the steps that they share in closing it.

use glam::{DVec2, DVec3};
use kerf_geometry::{Appearance, Source, triangulate};

/// A triangle of the cut mesh.
#[derive(Clone, Copy)]
pub struct Facet {
    pub vertices: [u32; 3],
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum Origin {
    /// This triangle of the stock.
    Whole(u32),
    /// The part that is at this index of [`Cut::parts`].
    Part(u32),
    /// A cut face.
    Cap,
}

impl Origin {
    pub fn source(self, parts: &[Source]) -> Option<Source> {
        match self {
            Self::Whole(triangle) => Some(Source::whole(triangle)),
            Self::Part(part) => Some(parts[part as usize]),
            Self::Cap => None,
        }
    }
}

/// The surface of everything that is left.
#[derive(Default)]
pub struct Cut {
    /// The stock's, and then the new ones.
    pub positions: Vec<DVec3>,
    /// For each group of cells, and each lump of the stock that has anything in it.
    pub surfaces: Vec<Surface>,
    /// The parts of the stock's triangles.
    pub parts: Vec<Source>,
}

pub struct Surface {
    pub group: usize,
    pub facets: Vec<Facet>,
}

/// Facets, sorted into the outside and the cut faces, old and new.
#[derive(Default)]
pub struct Sorted {
    pub outer: Vec<[u32; 3]>,
    pub inside: Vec<[u32; 3]>,
    /// Of `outer`.
    pub looks: Appearance,
}

impl Sorted {
    /// `looks` are those of a stock of `count` triangles.
    pub fn new(facets: impl Iterator<Item = Facet>, parts: &[Source], looks: &Appearance, count: usize) -> Self {
        let first_inside = (count - looks.inside) as u32;
        let has_looks = !looks.corners.is_empty() || !looks.finish_of_triangle.is_empty();
        let (mut outer, mut inside, mut sources) = (Vec::with_capacity(facets.size_hint().0), Vec::new(), Vec::new());
        for facet in facets {
            let source = facet.origin.source(parts);
            if source.is_some_and(|source| source.triangle < first_inside) {
                outer.push(facet.vertices);
                sources.extend(has_looks.then_some(source));
            } else {
                inside.push(facet.vertices);
            }
        }
        Self { outer, inside, looks: looks.remapped(&sources) }
    }

    /// The triangles and looks of several as one mesh, with the cut faces last. Each comes with its first vertex there.
    pub fn joined(all: &[(&Self, u32)]) -> (Vec<[u32; 3]>, Appearance) {
        let lists = || {
            let outer = all.iter().map(|&(own, first)| (&own.outer, first));
            outer.chain(all.iter().map(|&(own, first)| (&own.inside, first)))
        };
        let mut triangles = Vec::with_capacity(lists().map(|(list, _)| list.len()).sum());
        for (list, first) in lists() {
            let start = triangles.len();
            triangles.extend_from_slice(list);
            if first > 0 {
                triangles[start..].as_flattened_mut().iter_mut().for_each(|vertex| *vertex += first);
            }
        }
        let looks = || all.iter().map(|(own, _)| &own.looks);
        let appearance = Appearance {
            corners: looks().map(|own| &*own.corners).collect::<Vec<_>>().concat(),
            finish_of_triangle: looks().map(|own| &*own.finish_of_triangle).collect::<Vec<_>>().concat(),
            finishes: looks().next().map(|own| own.finishes.clone()).unwrap_or_default(),
            inside: all.iter().map(|(own, _)| own.inside.len()).sum(),
        };
        (triangles, appearance)
    }
}

/// Pairs each way into a solid along a line (a step of 1) with a way out (−1) as brackets are paired, which also serves
/// where a mesh overlaps itself. `None` if they do not pair off.
pub fn pair_stretches(steps: impl Iterator<Item = (u32, i32)>, mut emit: impl FnMut([u32; 2])) -> Option<()> {
    let mut open: Vec<(u32, i32)> = Vec::new();
    for (vertex, step) in steps {
        match open.pop_if(|last| last.1 != step) {
            Some((opened, _)) => emit(if step < 0 { [opened, vertex] } else { [vertex, opened] }),
            None => open.push((vertex, step)),
        }
    }
    open.is_empty().then_some(())
}

/// The triangles within directed sides, which are sorted and have the material on their left. `None` if they do not
/// make loops.
pub fn fill(sides: &[[u32; 2]], flatten: impl Fn(u32) -> DVec2) -> Option<Vec<[u32; 3]>> {
    let (mut is_used, mut vertices) = (vec![false; sides.len()], Vec::with_capacity(sides.len()));
    let mut outlines = Vec::new();
    for first in 0..sides.len() {
        let (start, mut side) = (vertices.len(), first);
        while !std::mem::replace(&mut is_used[side], true) {
            let [from, to] = sides[side];
            vertices.push(from);
            if to == vertices[start] {
                outlines.push(start..vertices.len());
                break;
            }
            let leaving = sides.partition_point(|side| side[0] < to)..sides.len();
            side = leaving.take_while(|&side| sides[side][0] == to).find(|&side| !is_used[side])?;
        }
    }
    let mut triangles = triangulate(&vertices.iter().map(|&vertex| flatten(vertex)).collect::<Vec<_>>(), &outlines);
    triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = vertices[*corner as usize]);
    Some(triangles)
}
