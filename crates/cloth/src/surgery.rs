//! Changes to the mesh's topology: splitting edges, and parting the triangles round a vertex.

use glam::Vec3;
use kerf_fastcd::elementary::triangles_intersect;
use kerf_geometry::{Aabb, DisjointSets, Random};

use crate::mesh::{Knot, Mesh};
use crate::tuning::{CRACK, CRACK_ATTEMPTS, ROUNDING};

/// A mesh that is being changed.
pub struct Surgery<'a> {
    pub mesh: &'a mut Mesh,
    /// The triangles round each vertex.
    fans: Vec<Vec<u32>>,
    /// Round each triangle, with room for its corners to be drawn back.
    bounds: Vec<Aabb>,
}

impl<'a> Surgery<'a> {
    pub fn new(mesh: &'a mut Mesh) -> Self {
        let mut fans = vec![Vec::new(); mesh.knots.len()];
        for (triangle, index) in mesh.triangles.iter().zip(0..) {
            triangle.iter().for_each(|&vertex| fans[vertex as usize].push(index));
        }
        let bounds = |triangle: &[u32; 3]| {
            let corners = triangle.iter().map(|&vertex| mesh.positions[vertex as usize]);
            Aabb::from_points(corners).expanded(10.0 * CRACK * mesh.sheet_of(triangle[0]).thickness)
        };
        Self { bounds: mesh.triangles.iter().map(bounds).collect(), mesh, fans }
    }

    pub fn fan(&self, vertex: u32) -> &[u32] {
        &self.fans[vertex as usize]
    }

    /// The vertices that share an edge with `vertex`, in ascending order, each once for every triangle on that edge.
    pub fn ring(&self, vertex: u32) -> Vec<u32> {
        let corners = self.fan(vertex).iter().flat_map(|&triangle| self.mesh.triangles[triangle as usize]);
        let mut ring: Vec<u32> = corners.filter(|&corner| corner != vertex).collect();
        ring.sort_unstable();
        ring
    }

    pub fn is_on_border(&self, vertex: u32) -> bool {
        self.ring(vertex).chunk_by(|a, b| a == b).any(|run| run.len() == 1)
    }

    fn add_vertex(&mut self, knot: Knot, position: Vec3, velocity: Vec3) -> u32 {
        self.mesh.knots.push(knot);
        self.mesh.positions.push(position);
        self.mesh.velocities.push(velocity);
        self.fans.push(Vec::new());
        self.fans.len() as u32 - 1
    }

    /// Adds a vertex `share` of the way along an edge, and makes two of each triangle on it.
    pub fn split_edge(&mut self, [from, to]: [u32; 2], share: f32) -> u32 {
        let (mesh, [a, b]) = (&*self.mesh, [from as usize, to as usize]);
        let (first, second) = (mesh.knots[a], mesh.knots[b]);
        let knot = Knot {
            rest: first.rest.lerp(second.rest, share),
            uv: first.uv.lerp(second.uv, share),
            is_pinned: first.is_pinned && second.is_pinned,
            is_cut_tip: false,
            ..first
        };
        let position = mesh.positions[a].lerp(mesh.positions[b], share);
        let middle = self.add_vertex(knot, position, mesh.velocities[a].lerp(mesh.velocities[b], share));
        for index in self.fans[a].clone() {
            let triangle = self.mesh.triangles[index as usize];
            if !triangle.contains(&to) {
                continue;
            }
            let with_middle_for = |old: u32| triangle.map(|vertex| if vertex == old { middle } else { vertex });
            let added = self.mesh.triangles.len() as u32;
            self.mesh.triangles[index as usize] = with_middle_for(to);
            self.mesh.triangles.push(with_middle_for(from));
            self.mesh.creeps.push(self.mesh.creeps[index as usize]);
            self.bounds.push(self.bounds[index as usize]);
            self.fans[b].retain(|&other| other != index);
            self.fans[middle as usize].push(index);
            with_middle_for(from).iter().for_each(|&vertex| self.fans[vertex as usize].push(added));
        }
        middle
    }

    /// Gives each run of triangles round `vertex` a vertex of its own. Two triangles on an edge stay in one run if
    /// `holds` says so of them and of the edge's other end. Returns the vertices that were added.
    pub fn part(&mut self, vertex: u32, holds: impl Fn([u32; 2], u32) -> bool) -> std::ops::Range<u32> {
        let (fan, first_added) = (self.fan(vertex).to_vec(), self.fans.len() as u32);
        let mut runs = DisjointSets::new(fan.len());
        for (second, first) in (0..fan.len()).flat_map(|second| (0..second).map(move |first| (second, first))) {
            let [a, b] = [first, second].map(|place| self.mesh.triangles[fan[place] as usize]);
            if a.iter().any(|&end| end != vertex && b.contains(&end) && holds([fan[first], fan[second]], end)) {
                runs.join(first, second);
            }
        }
        let (labels, count) = runs.into_labels();
        if count < 2 {
            return first_added..first_added;
        }
        let index = vertex as usize;
        self.mesh.knots[index].is_cut_tip = false;
        self.fans[index].clear();
        let mut copies = vec![vertex];
        for _ in 1..count {
            copies.push(self.add_vertex(
                self.mesh.knots[index],
                self.mesh.positions[index],
                self.mesh.velocities[index],
            ));
        }
        for (triangle, copy) in fan.into_iter().zip(labels.into_iter().map(|label| copies[label])) {
            let corners = &mut self.mesh.triangles[triangle as usize];
            *corners = corners.map(|corner| if corner == vertex { copy } else { corner });
            self.fans[copy as usize].push(triangle);
        }
        self.draw_back(&copies);
        first_added..self.fans.len() as u32
    }

    /// Moves each copy of a vertex a hair into its own triangles, so that the lips of a crack do not touch. In a crumpled
    /// spot that may take one lip through another, and then other directions are tried.
    fn draw_back(&mut self, copies: &[u32]) {
        let position = self.mesh.positions[copies[0] as usize];
        let distance =
            (CRACK * self.mesh.sheet_of(copies[0]).thickness).max(4.0 * ROUNDING * position.abs().max_element());
        let inwards: Vec<Vec3> = copies.iter().map(|&copy| self.inward(copy)).collect();
        let moved: Vec<u32> = copies.iter().flat_map(|&copy| self.fan(copy)).copied().collect();
        let reach = moved.iter().fold(Aabb::EMPTY, |reach, &triangle| reach.union(&self.bounds[triangle as usize]));
        let near: Vec<u32> =
            (0..).zip(&self.bounds).filter(|(_, bounds)| bounds.overlaps(&reach)).map(|(index, _)| index).collect();
        let mut random = Random::new(copies[0].into());
        // The first comes again last, in case none is clear.
        for attempt in (0..CRACK_ATTEMPTS).chain([0]) {
            let spread = (0.3 * attempt as f32).min(3.0);
            for (&copy, &inward) in copies.iter().zip(&inwards) {
                let direction = (inward + random.unit_vector() * spread).normalize_or_zero();
                self.mesh.positions[copy as usize] = position + direction * distance;
            }
            if !moved.iter().any(|&own| near.iter().any(|&other| self.cross(own, other))) {
                break;
            }
        }
    }

    fn inward(&self, vertex: u32) -> Vec3 {
        let position = self.mesh.positions[vertex as usize];
        let inward = |&triangle: &u32| {
            let others = self.mesh.triangles[triangle as usize].into_iter().filter(|&corner| corner != vertex);
            let mut sides = others.map(|corner| (self.mesh.positions[corner as usize] - position).normalize_or_zero());
            let (first, second) = (sides.next().unwrap_or_default(), sides.next().unwrap_or_default());
            // Along the bisector, and longer for a wider corner.
            (first + second).normalize_or_zero() * first.distance(second)
        };
        self.fan(vertex).iter().map(inward).sum::<Vec3>().normalize_or_zero()
    }

    /// Whether two triangles meet anywhere but in the vertices that they share.
    fn cross(&self, first: u32, second: u32) -> bool {
        let [a, b] = [first, second].map(|triangle| self.mesh.triangles[triangle as usize]);
        let place = |corners: [u32; 3]| corners.map(|vertex| self.mesh.positions[vertex as usize]);
        let far_side = |corners: [u32; 3], from: u32| {
            let at = corners.iter().position(|&corner| corner == from).unwrap_or(0);
            place([corners[(at + 1) % 3], corners[(at + 2) % 3], corners[(at + 2) % 3]])
        };
        let mut shared = a.into_iter().filter(|vertex| b.contains(vertex));
        self.bounds[first as usize].overlaps(&self.bounds[second as usize])
            && match (shared.next(), shared.next()) {
                (None, _) => triangles_intersect(place(a), place(b)),
                (Some(vertex), None) => {
                    triangles_intersect(far_side(a, vertex), place(b))
                        || triangles_intersect(far_side(b, vertex), place(a))
                }
                _ => false,
            }
    }
}
