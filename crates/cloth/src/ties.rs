//! Vertices that are tied to a body or to the world, and those that a hand has taken.

use glam::{Vec3, Vec3A, Vec4};

use crate::elastic::Motion;
use crate::layout::Layout;
use crate::mesh::Mesh;
use crate::obstacle::Body;
use crate::tuning::{GRAB_SPEED, GRAB_STRAIN, TIE_SPEED, YIELD};

/// Keeps a vertex within a distance of a point.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    /// The index of a cloth.
    pub cloth: usize,
    /// In that cloth's own numbering.
    pub vertex: u32,
    /// An index into the step's obstacles, or `None` for the world.
    pub obstacle: Option<usize>,
    /// In the frame of that obstacle's solid, or of the world.
    pub point: Vec3,
    /// Of the cord, in metres. Zero fixes the vertex to the point.
    pub length: f32,
}

/// A pinch of cloth in a hand.
#[derive(Clone, Debug)]
pub struct Grab {
    /// The vertex that was taken and its neighbours, each with its offset from that vertex.
    pinch: Vec<(u32, Vec3)>,
    /// Where the pinch is wanted before this step and after it. It follows the target at a limited speed.
    path: [Vec3; 2],
    pub target: Vec3,
}

impl Grab {
    pub fn new(mesh: &Mesh, vertex: u32) -> Self {
        let mut ring: Vec<u32> =
            mesh.triangles.iter().filter(|corners| corners.contains(&vertex)).flatten().copied().collect();
        ring.sort_unstable();
        ring.dedup();
        ring.retain(|&other| other != vertex);
        let place = mesh.positions[vertex as usize];
        let pinch = [vertex].into_iter().chain(ring).map(|other| (other, mesh.positions[other as usize] - place));
        Self { pinch: pinch.collect(), path: [place; 2], target: place }
    }

    pub fn vertex(&self) -> u32 {
        self.pinch[0].0
    }

    pub fn follow(&mut self, dt: f32) {
        self.path = [self.path[1], self.path[1].move_towards(self.target, GRAB_SPEED * dt)];
    }
}

/// A tie or a grabbed vertex during one round.
struct Cord {
    vertex: usize,
    /// From the point to the vertex, less the vertex's displacement.
    offset: Vec3A,
    /// Of the point in each sub-step, if it is a hand's.
    travel: Vec3A,
    body: Option<(usize, Vec3A)>,
    /// What is allowed now, and what that shrinks by in each sub-step. A cord that is too long is wound in gently.
    length: f32,
    winding: f32,
    /// Its greatest impulse, times the sub-step.
    strength: f32,
}

pub struct Cords(Vec<Cord>);

impl Cords {
    /// For a round of `substeps` that starts at a share of a step of `dt` seconds.
    pub fn new<'a>(
        (mesh, layout): (&Mesh, &Layout),
        (ties, grabs): (&[Tie], impl Iterator<Item = &'a Grab>),
        (motion, bodies): (&Motion, &[Body]),
        (share, dt, substeps): (f32, f32, usize),
    ) -> Self {
        let cord = |vertex: u32, point: Vec3, wanted: f32| {
            let (vertex, offset) = (vertex as usize, Vec3A::from(mesh.positions[vertex as usize] - point));
            let length = (offset + Vec3A::from_vec4(motion.shifts[vertex])).length().max(wanted);
            let winding = (0.5 * (length - wanted) / substeps as f32).min(TIE_SPEED * motion.substep);
            Cord { vertex, offset, travel: Vec3A::ZERO, body: None, length, winding, strength: f32::MAX }
        };
        let tied = ties.iter().filter_map(|tie| {
            let vertex = *layout.members.get(tie.cloth)?.get(tie.vertex as usize)?;
            let Some(index) = tie.obstacle else { return Some(cord(vertex, tie.point, tie.length)) };
            let body = bodies.get(index)?;
            let point = body.poses[1].transform_point(tie.point);
            Some(Cord { body: Some((index, Vec3A::from(point) - body.center())), ..cord(vertex, point, tie.length) })
        });
        let grabbed = grabs.flat_map(|Grab { pinch, path: [from, to], .. }| {
            pinch.iter().map(move |&(vertex, offset)| {
                let sheet = mesh.sheet_of(vertex);
                let strain = sheet.fabric.tear_strain.map_or(GRAB_STRAIN, |strain| YIELD * strain);
                Cord {
                    travel: ((*to - *from) * (motion.substep / dt)).into(),
                    strength: sheet.fabric.stretch_stiffness * sheet.cell * strain * motion.substep * motion.substep,
                    ..cord(vertex, from.lerp(*to, share) + offset, 0.0)
                }
            })
        });
        Self(tied.chain(grabbed).collect())
    }

    /// One sub-step.
    pub fn solve(&mut self, shifts: &mut [Vec4], bodies: &mut [Body]) {
        for cord in &mut self.0 {
            (cord.offset, cord.length) = (cord.offset - cord.travel, cord.length - cord.winding);
            let (shift, body) = (&mut shifts[cord.vertex], cord.body.map(|(index, arm)| (&mut bodies[index], arm)));
            let carried = body.as_ref().map_or(Vec3A::ZERO, |(body, arm)| body.shift_at(*arm));
            let (direction, distance) = (cord.offset + Vec3A::from_vec4(*shift) - carried).normalize_and_length();
            let inverse_mass = shift.w + body.as_ref().map_or(0.0, |(body, arm)| body.inverse_mass_at(*arm, direction));
            if distance <= cord.length || inverse_mass == 0.0 {
                continue;
            }
            let impulse = direction * ((distance - cord.length) / inverse_mass).min(cord.strength);
            *shift -= (impulse * shift.w).extend(0.0);
            body.into_iter().for_each(|(body, arm)| body.take_kick(impulse, arm));
        }
    }
}
