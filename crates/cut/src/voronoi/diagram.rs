//! A Voronoi diagram, held as its dual: the Delaunay tetrahedra, by the insertion of Bowyer and Watson with exact
//! predicates. A tetrahedron is a corner of the diagram, its faces are edges, and its edges are faces.

use glam::{DMat3, DVec3};
use rayon::prelude::*;
use robust::{Coord3D, insphere, orient3d};

/// In radii of what is to be cut: how far away four more sites are. They bound every other cell, and their own cells
/// reach nothing that is cut.
const OUTER_DISTANCE: f64 = 24.0;

/// Vertices in one task. Each task starts its walk afresh, so this fixes the result.
const VERTICES_PER_TASK: usize = 4096;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Tetrahedron {
    /// In positive orientation.
    pub sites: [u32; 4],
    /// The tetrahedron across the face that is opposite each site.
    pub beyond: [u32; 4],
}

#[derive(Clone, Debug)]
pub struct Diagram {
    /// The four outer ones are last.
    pub sites: Vec<DVec3>,
    pub tetrahedra: Vec<Tetrahedron>,
    /// For each site but the outer ones, those of them that it shares a face with, nearest first.
    pub neighbors: Vec<Vec<u32>>,
}

fn exact(point: DVec3) -> Coord3D<f64> {
    Coord3D { x: point.x, y: point.y, z: point.z }
}

impl Diagram {
    /// `None` if two sites are equal.
    pub fn new(mut sites: Vec<DVec3>, radius: f64) -> Option<Self> {
        let count = sites.len() as u32;
        let far = OUTER_DISTANCE * sites.iter().map(|site| site.length()).fold(radius, f64::max);
        let outer = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
        sites.extend(outer.map(|corner| DVec3::from(corner) * far));
        let first = Tetrahedron { sites: [0, 1, 2, 3].map(|corner| count + corner), beyond: [NONE; 4] };
        let mut diagram = Self { sites, tetrahedra: vec![first], neighbors: vec![Vec::new(); count as usize] };

        let (mut free, mut last) = (Vec::new(), 0);
        for site in 0..count {
            last = diagram.insert(site, diagram.locate(site, last), &mut free)?;
        }
        for tetrahedron in diagram.tetrahedra.iter().filter(|tetrahedron| tetrahedron.sites[0] != NONE) {
            let inner = || tetrahedron.sites.into_iter().filter(|&site| site < count);
            for site in inner() {
                let known = &mut diagram.neighbors[site as usize];
                for other in inner().filter(|&other| other != site) {
                    if !known.contains(&other) {
                        known.push(other);
                    }
                }
            }
        }
        for (site, neighbors) in diagram.sites.iter().zip(&mut diagram.neighbors) {
            let distance = |other: u32| site.distance_squared(diagram.sites[other as usize]);
            neighbors.sort_unstable_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        }
        Some(diagram)
    }

    /// Whether a site is one of the four outer ones, or marks a tetrahedron that is gone.
    pub fn is_outer(&self, site: u32) -> bool {
        site as usize >= self.neighbors.len()
    }

    pub fn orientation(&self, sites: [u32; 4]) -> f64 {
        let [a, b, c, d] = sites.map(|site| exact(self.sites[site as usize]));
        orient3d(a, b, c, d)
    }

    /// Walks to the tetrahedron that holds a site. In a Delaunay mesh the walk cannot circle.
    fn locate(&self, site: u32, mut at: u32) -> u32 {
        loop {
            let Tetrahedron { sites, beyond } = self.tetrahedra[at as usize];
            match (0..4).find(|&face| self.orientation(replaced(sites, face, site)) < 0.0) {
                Some(face) => at = beyond[face],
                None => return at,
            }
        }
    }

    fn sphere_holds(&self, tetrahedron: u32, site: u32) -> bool {
        let [a, b, c, d] = self.tetrahedra[tetrahedron as usize].sites.map(|site| exact(self.sites[site as usize]));
        insphere(a, b, c, d, exact(self.sites[site as usize])) > 0.0
    }

    /// Replaces the tetrahedra whose spheres hold the site by a star round it, and returns one of the star.
    fn insert(&mut self, site: u32, holder: u32, free: &mut Vec<u32>) -> Option<u32> {
        let (mut cavity, mut walls) = (vec![self.sphere_holds(holder, site).then_some(holder)?], Vec::new());
        let mut visited = 0;
        while let Some(&at) = cavity.get(visited) {
            let Tetrahedron { sites, beyond } = self.tetrahedra[at as usize];
            for (face, other) in beyond.into_iter().enumerate() {
                if cavity.contains(&other) {
                    continue;
                }
                if other != NONE && self.sphere_holds(other, site) {
                    cavity.push(other);
                } else {
                    let back = |other: &Tetrahedron| other.beyond.iter().position(|&inner| inner == at);
                    let back = self.tetrahedra.get(other as usize).and_then(back);
                    walls.push((replaced(sites, face, site), face, other, back));
                }
            }
            visited += 1;
        }
        cavity.iter().for_each(|&gone| self.tetrahedra[gone as usize].sites = [NONE; 4]);
        free.extend(cavity);

        let (mut open_faces, mut made) = (Vec::with_capacity(3 * walls.len()), holder);
        for (sites, wall, other, back) in walls {
            let tetrahedron = Tetrahedron { sites, beyond: replaced([NONE; 4], wall, other) };
            made = free.pop().unwrap_or_else(|| {
                self.tetrahedra.push(tetrahedron);
                self.tetrahedra.len() as u32 - 1
            });
            self.tetrahedra[made as usize] = tetrahedron;
            if let Some(back) = back {
                self.tetrahedra[other as usize].beyond[back] = made;
            }
            for face in (0..4).filter(|&face| face != wall) {
                let mut edge = (0..4).filter(|&corner| corner != face && corner != wall).map(|corner| sites[corner]);
                let (a, b) = (edge.next()?, edge.next()?);
                open_faces.push((u64::from(a.min(b)) << 32 | u64::from(a.max(b)), made, face));
            }
        }
        open_faces.sort_unstable_by_key(|&(edge, ..)| edge);
        for &[(_, first, first_face), (_, second, second_face)] in open_faces.as_chunks().0 {
            self.tetrahedra[first as usize].beyond[first_face] = second;
            self.tetrahedra[second as usize].beyond[second_face] = first;
        }
        Some(made)
    }

    /// The corner of the diagram that a tetrahedron stands for: the centre of its sphere.
    pub fn corner(&self, tetrahedron: u32) -> DVec3 {
        let [first, rest @ ..] = self.tetrahedra[tetrahedron as usize].sites.map(|site| self.sites[site as usize]);
        let [a, b, c] = rest.map(|site| site - first);
        let weighted =
            b.cross(c) * a.length_squared() + c.cross(a) * b.length_squared() + a.cross(b) * c.length_squared();
        first + weighted / (2.0 * a.dot(b.cross(c)))
    }

    /// The cell that each point is in, after `metric`. Each walk starts where the one before ended.
    pub fn nearest_sites(&self, points: &[DVec3], metric: DMat3) -> Vec<u32> {
        let mut owners = vec![0; points.len()];
        owners.par_chunks_mut(VERTICES_PER_TASK).zip(points.par_chunks(VERTICES_PER_TASK)).for_each(
            |(owners, points)| {
                let mut site = 0;
                for (owner, &point) in owners.iter_mut().zip(points) {
                    site = self.walk(metric * point, site);
                    *owner = site;
                }
            },
        );
        owners
    }

    fn walk(&self, point: DVec3, mut site: u32) -> u32 {
        let mut least = point.distance_squared(self.sites[site as usize]);
        loop {
            let from = site;
            for &other in &self.neighbors[from as usize] {
                let distance = point.distance_squared(self.sites[other as usize]);
                if distance < least {
                    (site, least) = (other, distance);
                }
            }
            if site == from {
                return site;
            }
        }
    }
}

fn replaced(mut values: [u32; 4], index: usize, value: u32) -> [u32; 4] {
    values[index] = value;
    values
}
