//! Cuts a closed mesh along the faces of a Voronoi diagram, in one pass over its triangles.
//!
//! A new vertex is named by what made it: a mesh edge and two sites, a triangle and three, or four sites. Loops are
//! chained by those names and never by distance, so each group's surface is closed by construction, and neighbours
//! share the very same cut faces. The names agree unless a corner of the diagram is within rounding of the mesh. That
//! is detected, and the caller draws other sites.

mod caps;
mod diagram;
mod surface;

use glam::{DMat3, DVec3};
use kerf_geometry::HalfSpace;
use rustc_hash::FxHashMap;

use crate::facets::{Cut, Facet, Surface};
use crate::stock::Stock;
use diagram::Diagram;

/// Space, divided into convex cells that are gathered into groups.
#[derive(Clone, Debug)]
pub struct Cells {
    diagram: Diagram,
    /// Takes the solid's frame to the one in which cells hold what is nearest to their sites. It is symmetric.
    metric: DMat3,
    /// The first cells are a group each. The rest are one more group: what is left whole.
    pub(crate) loose: usize,
}

/// What names a new vertex within one lump. Sites are in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    OnEdge { ends: [u32; 2], sites: [u32; 2] },
    InTriangle { triangle: u32, sites: [u32; 3] },
    Inside { tetrahedron: u32 },
}

/// The cutting of one lump.
struct Cutter<'a> {
    cells: &'a Cells,
    cut: &'a mut Cut,
    named: FxHashMap<Name, u32>,
    facets: Vec<Vec<Facet>>,
    /// The sides of the caps, as the lower site's cell has them: both sites, and the vertices from and to.
    cap_sides: Vec<([u32; 2], [u32; 2])>,
    /// Where an edge of the diagram passes through the surface.
    piercings: Vec<caps::Piercing>,
}

impl Cells {
    /// The cells of `sites`, for a solid that is within `radius` of the origin. `None` if two sites are equal.
    pub(crate) fn new(sites: &[DVec3], loose: usize, metric: DMat3, radius: f64) -> Option<Self> {
        let sites = sites.iter().map(|&site| metric * site).collect();
        Some(Self { diagram: Diagram::new(sites, radius)?, metric, loose })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.diagram.neighbors.len()
    }

    /// What bounds a cell, with its nearest neighbours first.
    pub fn sides(&self, cell: usize) -> Vec<HalfSpace> {
        self.diagram.neighbors[cell].iter().map(|&other| self.side(cell as u32, other)).collect()
    }

    fn side(&self, cell: u32, other: u32) -> HalfSpace {
        let [site, other] = [cell, other].map(|site| self.diagram.sites[site as usize]);
        let normal = self.metric * (other - site);
        let length = normal.length();
        HalfSpace { normal: normal / length, offset: (other - site).dot(site.midpoint(other)) / length }
    }

    fn group_of(&self, cell: u32) -> usize {
        self.loose.min(cell as usize)
    }

    /// `None` if rounding has made the names disagree.
    pub(crate) fn cut(&self, stock: &Stock) -> Option<Cut> {
        let owners = self.diagram.nearest_sites(&stock.positions, self.metric);
        let mut cut = Cut { positions: stock.positions.clone(), surfaces: Vec::new(), parts: Vec::new() };
        for lump in &stock.lumps {
            let (named, cap_sides, piercings) = Default::default();
            let facets = vec![Vec::new(); self.loose + 1];
            let mut cutter = Cutter { cells: self, cut: &mut cut, named, facets, cap_sides, piercings };
            if cutter.cut_surface(stock, &lump.triangles, &owners) {
                cutter.close_caps()?;
            }
            for (group, facets) in cutter.facets.into_iter().enumerate().filter(|(_, facets)| !facets.is_empty()) {
                is_closed(&facets).then(|| cut.surfaces.push(Surface { group, facets }))?;
            }
        }
        Some(cut)
    }
}

impl Cutter<'_> {
    /// The vertex with this name, and whether it is new.
    fn vertex(&mut self, name: Name, position: impl FnOnce(&[DVec3]) -> DVec3) -> (u32, bool) {
        let next = self.cut.positions.len() as u32;
        let vertex = *self.named.entry(name).or_insert(next);
        if vertex == next {
            self.cut.positions.push(position(&self.cut.positions));
        }
        (vertex, vertex == next)
    }
}

/// Whether each edge is run as often one way as the other, by a checksum in which the two ways cancel.
fn is_closed(facets: &[Facet]) -> bool {
    let scrambled = |vertex: u32, multiplier: u64| {
        let bits = (u64::from(vertex) + 1).wrapping_mul(multiplier);
        bits ^ (bits >> 29)
    };
    let around = |facet: &Facet| {
        let [a, b, c] = facet.vertices.map(|vertex| scrambled(vertex, 0x9e37_79b9_7f4a_7c15));
        let [x, y, z] = facet.vertices.map(|vertex| scrambled(vertex, 0xbf58_476d_1ce4_e5b9));
        [(a, y, z), (b, z, x), (c, x, y)].map(|(own, next, previous)| own.wrapping_mul(next.wrapping_sub(previous)))
    };
    facets.iter().flat_map(around).fold(0, u64::wrapping_add) == 0
}
