//! Impact zones, the fail-safe: vertices that impulses could not part move as one, so they cannot collide.
//!
//! A free zone keeps its momenta. One with a pin or a body in it goes with that, and carries any lighter body along, so
//! a body that would crush cloth against the floor is held up. Only a kinematic body cannot be: when it leaves the
//! cloth no room, it is given up, and passes through.

use glam::{Vec3, Vec3A};
use kerf_geometry::{DisjointSets, Pose};

use crate::drift::Momenta;
use crate::impacts::Pass;
use crate::nearest::Approach;
use crate::obstacle::Twist;
use crate::tuning::ZONE_TURN;

/// What a zone moves with.
#[derive(Clone, Copy, PartialEq)]
enum Leader {
    Itself,
    /// A pin, or a body that stays where it is.
    Ground,
    Body(usize),
}

/// A node is a vertex or, after those, a body that cloth can move.
pub struct Zones {
    sets: DisjointSets,
    /// By node. `None` outside the zones.
    leaders: Vec<Option<Leader>>,
    members: Vec<usize>,
    /// A vertex, and a body that it has met and that cloth cannot move.
    anchors: Vec<(usize, usize)>,
    is_given_up: Vec<bool>,
    /// Each vertex's move before there were zones.
    wanted: Vec<Vec3>,
    has_grown: bool,
}

impl Zones {
    pub fn new(pass: &Pass) -> Self {
        let nodes = pass.ends.len() + pass.bodies.len();
        Self {
            sets: DisjointSets::new(nodes),
            leaders: vec![None; nodes],
            members: Vec::new(),
            anchors: Vec::new(),
            is_given_up: vec![false; pass.bodies.len()],
            wanted: pass.ends.iter().zip(&pass.mesh.positions).map(|(&end, &start)| end - start).collect(),
            has_grown: false,
        }
    }

    pub fn given_up(&self) -> impl Iterator<Item = usize> {
        (0..self.is_given_up.len()).filter(|&body| self.is_given_up[body])
    }

    fn join(&mut self, first: usize, second: usize) {
        for node in [first, second] {
            if self.leaders[node].is_none() {
                (self.leaders[node], self.has_grown) = (Some(Leader::Itself), true);
                self.members.push(node);
            }
        }
        self.has_grown |= self.sets.find(first) != self.sets.find(second);
        self.sets.join(first, second);
    }

    pub fn join_all(&mut self) {
        (0..self.wanted.len()).for_each(|vertex| self.join(0, vertex));
    }

    /// Grows the zones over these impacts, and moves them. Returns false if all lay within zones already, which makes
    /// them false alarms.
    pub fn absorb(&mut self, pass: &mut Pass, impacts: &[Approach]) -> bool {
        let count = self.wanted.len();
        for impact in impacts {
            let body = pass.points.body_of(impact.points);
            if body.is_some_and(|body| self.is_given_up[body]) {
                continue;
            }
            let vertex = impact.points[0].min(impact.points[3]) as usize;
            let vertices = impact.points.map(|point| point as usize).into_iter().filter(|&point| point < count);
            let leader = self.leaders[vertex]
                .filter(|_| vertices.clone().all(|other| self.leaders[other] == self.leaders[vertex]));
            vertices.for_each(|other| self.join(vertex, other));
            match (body, leader) {
                (None, _) => {}
                (Some(body), _) if pass.bodies[body].is_movable() => self.join(vertex, count + body),
                (Some(body), Some(Leader::Ground)) if pass.bodies[body].is_fixed() => {}
                (Some(body), Some(Leader::Body(leader))) if leader == body => {}
                (Some(body), leader) => {
                    if let Some(Leader::Body(mover)) = leader {
                        self.is_given_up[mover] |= pass.bodies[body].is_fixed() && !pass.bodies[mover].is_movable();
                    }
                    self.anchors.push((vertex, body));
                    self.has_grown = true;
                }
            }
        }
        if self.has_grown {
            self.move_zones(pass);
        }
        std::mem::take(&mut self.has_grown)
    }

    /// Each zone's nodes, with the vertices first.
    fn grouped(&mut self) -> Vec<(usize, usize)> {
        let mut nodes: Vec<(usize, usize)> = self.members.iter().map(|&node| (self.sets.find(node), node)).collect();
        nodes.sort_unstable();
        nodes
    }

    fn move_zones(&mut self, pass: &mut Pass) {
        self.anchors.iter_mut().for_each(|(vertex, _)| *vertex = self.sets.find(*vertex));
        self.anchors.sort_unstable();
        self.anchors.dedup();
        let count = self.wanted.len();
        for zone in self.grouped().chunk_by(|a, b| a.0 == b.0) {
            let nodes: Vec<usize> = zone.iter().map(|&(_, node)| node).collect();
            let (vertices, carried) = nodes.split_at(nodes.partition_point(|&node| node < count));
            let carried: Vec<usize> = carried.iter().map(|node| node - count).collect();
            let leader = self.choose_leader(pass, vertices, &carried);
            nodes.iter().for_each(|&node| self.leaders[node] = Some(leader));
            self.move_zone(pass, vertices, &carried, leader);
        }
    }

    fn choose_leader(&mut self, pass: &Pass, vertices: &[usize], carried: &[usize]) -> Leader {
        let is_pinned = vertices.iter().any(|&vertex| pass.layout.inverse_masses[vertex] == 0.0);
        let mut leader = is_pinned.then_some(Leader::Ground);
        let anchors = &self.anchors[self.anchors.partition_point(|&(root, _)| root < vertices[0])..];
        let anchors = anchors.iter().take_while(|&&(root, _)| root == vertices[0]).map(|&(_, body)| body);
        for mover in anchors.clone().filter(|&body| !pass.bodies[body].is_fixed()) {
            self.is_given_up[mover] |= leader.is_some();
            leader = leader.or((!self.is_given_up[mover]).then_some(Leader::Body(mover)));
        }
        let inverse_mass = |body: usize| pass.bodies[body].obstacle.inverse_mass;
        let mass: f32 = vertices.iter().map(|&vertex| pass.layout.masses[vertex]).sum();
        let heaviest = carried.iter().copied().min_by_key(|&body| inverse_mass(body).to_bits());
        leader
            .or(anchors.into_iter().any(|body| pass.bodies[body].is_fixed()).then_some(Leader::Ground))
            .or(heaviest.filter(|&body| inverse_mass(body) * mass < 1.0).map(Leader::Body))
            .unwrap_or(Leader::Itself)
    }

    fn move_zone(&self, pass: &mut Pass, vertices: &[usize], carried: &[usize], leader: Leader) {
        let starts = &pass.mesh.positions;
        let (carriage, velocity, center) = match leader {
            Leader::Ground => {
                vertices.iter().for_each(|&vertex| pass.ends[vertex] = starts[vertex]);
                (Pose::IDENTITY, Twist::default(), Vec3A::ZERO)
            }
            Leader::Body(body) => {
                let body = &pass.bodies[body];
                let [from, to] = body.poses;
                let carry = |point: Vec3| to.transform_point(from.inverse_transform_point(point));
                vertices.iter().for_each(|&vertex| pass.ends[vertex] = carry(starts[vertex]));
                (to * from.inverse(), body.velocity(), body.center())
            }
            Leader::Itself => {
                let mut momenta = Momenta::ZERO;
                vertices
                    .iter()
                    .for_each(|&vertex| momenta.add(pass.layout.masses[vertex], starts[vertex], self.wanted[vertex]));
                // Straight moves along a rigid velocity field are an affine map that is never singular.
                let mut drift = momenta.drift();
                drift.spin = if carried.is_empty() { drift.spin.clamp_length_max(ZONE_TURN) } else { Vec3::ZERO };
                vertices.iter().for_each(|&vertex| pass.ends[vertex] = starts[vertex] + drift.at(starts[vertex]));
                let velocity = Twist { linear: (drift.velocity / pass.span).into(), angular: Vec3A::ZERO };
                (Pose::from_position(drift.velocity), velocity, Vec3A::ZERO)
            }
        };
        for &index in carried.iter().filter(|&&body| leader != Leader::Body(body)) {
            let body = &mut pass.bodies[index];
            body.hold(
                carriage * body.poses[0],
                Twist { linear: velocity.at(body.center() - center), ..velocity },
                pass.share,
            );
        }
    }

    /// Gives the zones their velocities, and each body that led one the recoil. Returns how many vertices they held.
    pub fn finish(mut self, pass: &mut Pass) -> usize {
        let count = self.wanted.len();
        let mut nodes = self.grouped();
        nodes.retain(|&(_, node)| node < count);
        for zone in nodes.chunk_by(|a, b| a.0 == b.0) {
            let (mut mass, mut impulse) = (0.0, Vec3::ZERO);
            for &(_, vertex) in zone {
                let velocity = (pass.ends[vertex] - pass.mesh.positions[vertex]) / pass.span;
                mass += pass.layout.masses[vertex];
                impulse += pass.layout.masses[vertex] * (velocity - pass.mesh.velocities[vertex]);
                pass.mesh.velocities[vertex] = velocity;
            }
            if let Some(Leader::Body(body)) = self.leaders[zone[0].1] {
                let inverse_mass = pass.bodies[body].obstacle.inverse_mass;
                pass.bodies[body].gained.linear -= Vec3A::from(impulse) * (inverse_mass / (1.0 + inverse_mass * mass));
            }
        }
        nodes.len()
    }
}
