//! The sub-steps of the cloth by itself: inertia, stretch and bending, in threads and lanes.

use glam::Vec4;
use kerf_lanes::{Kernel, Lanes, Simd};
use rayon::prelude::*;

use crate::batches::{BLOCK, first_vertex};
use crate::bend::{self, HingeBatch, HingeState};
use crate::layout::Layout;
use crate::mesh::Mesh;
use crate::stretch::{self, PanelBatch, PanelState};

/// How far each vertex has moved since the pass began. The fourth number of each is the vertex's inverse mass.
pub struct Motion {
    /// At the start of the latest sub-step.
    pub before: Vec<Vec4>,
    /// At its end.
    pub shifts: Vec<Vec4>,
    /// The length of a sub-step, in seconds.
    pub substep: f32,
}

impl Motion {
    pub fn new(mesh: &Mesh, layout: &Layout, substep: f32) -> Self {
        let moving = mesh.velocities.iter().zip(&layout.inverse_masses);
        Self {
            before: moving.map(|(&velocity, &inverse_mass)| (-velocity * substep).extend(inverse_mass)).collect(),
            shifts: layout.inverse_masses.iter().map(|&inverse_mass| Vec4::W * inverse_mass).collect(),
            substep,
        }
    }

    #[inline]
    pub fn velocity(&self, vertex: usize) -> Vec4 {
        (self.shifts[vertex] - self.before[vertex]) * self.substep.recip()
    }
}

/// The constraints of one block, or of the seam.
struct Group<'a> {
    panels: &'a [PanelBatch],
    panel_states: Vec<PanelState>,
    hinges: &'a [HingeBatch],
    hinge_states: Vec<HingeState>,
}

pub struct Elastic<'a> {
    groups: Vec<Group<'a>>,
    simd: Simd,
}

impl<'a> Elastic<'a> {
    /// For sub-steps of this many seconds.
    pub fn new(mesh: &Mesh, layout: &'a Layout, substep: f32, simd: Simd) -> Self {
        let weighed = mesh.positions.iter().zip(&layout.inverse_masses);
        let positions: Vec<Vec4> = weighed.map(|(position, &inverse_mass)| position.extend(inverse_mass)).collect();
        let (panels, hinges) = (&layout.panels.0, &layout.hinges.groups);
        let begin = |index: usize| {
            let positions = &positions[first_vertex(index, panels.len())..];
            simd.run(Begin { panels: &panels[index], hinges: &hinges[index], positions, creeps: &mesh.creeps, substep })
        };
        Self { groups: (0..panels.len()).into_par_iter().with_min_len(2).map(begin).collect(), simd }
    }

    /// `falls` is each vertex's acceleration times the sub-step squared. `bending` is the time that bending acts for.
    pub fn substep(&mut self, motion: &mut Motion, falls: &[Vec4], bending: Option<f32>) {
        let (Motion { before, shifts, substep }, simd) = (motion, self.simd);
        let Some((seam, blocks)) = self.groups.split_last_mut() else { return };
        let substep = *substep;
        let vertices = before.par_chunks_mut(BLOCK).zip(shifts.par_chunks_mut(BLOCK)).zip(falls.par_chunks(BLOCK));
        blocks.par_iter_mut().zip(vertices).for_each(|(group, ((before, shifts), falls))| {
            for ((before, shift), &fall) in before.iter_mut().zip(shifts.iter_mut()).zip(falls) {
                (*before, *shift) = (*shift, *shift + (*shift - *before + fall));
            }
            simd.run(Solve { group, before, shifts, substep, bending });
        });
        simd.run(Solve { group: seam, before, shifts, substep, bending });
    }

    /// Of the warp and weft of each of this many triangles, in the latest sub-step.
    pub fn strains(&self, triangles: usize) -> Vec<[f32; 2]> {
        let mut strains = vec![[0.0; 2]; triangles];
        for (batch, state) in self.groups.iter().flat_map(|group| group.panels.iter().zip(&group.panel_states)) {
            for (lane, &triangle) in batch.sources[..batch.count].iter().enumerate() {
                strains[triangle as usize] = state.strains(lane);
            }
        }
        strains
    }
}

struct Begin<'a, 'b> {
    panels: &'a [PanelBatch],
    hinges: &'a [HingeBatch],
    positions: &'b [Vec4],
    creeps: &'b [[f32; 2]],
    substep: f32,
}

impl<'a> Kernel for Begin<'a, '_> {
    type Output = Group<'a>;

    fn run<L: Lanes>(self) -> Group<'a> {
        let Self { panels, hinges, positions, creeps, substep } = self;
        L::enable(
            #[inline(always)]
            || Group {
                panels,
                panel_states: stretch::begin::<L>(panels, positions, creeps, substep.recip()),
                hinges,
                hinge_states: bend::begin::<L>(hinges, positions),
            },
        )
    }
}

struct Solve<'a, 'b> {
    group: &'b mut Group<'a>,
    before: &'b [Vec4],
    shifts: &'b mut [Vec4],
    substep: f32,
    bending: Option<f32>,
}

impl Kernel for Solve<'_, '_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { group, before, shifts, substep, bending } = self;
        L::enable(
            #[inline(always)]
            || {
                if let Some(span) = bending {
                    bend::solve::<L>((group.hinges, &group.hinge_states), before, shifts, [substep, span]);
                }
                stretch::solve::<L>(group.panels, &mut group.panel_states, shifts, substep.recip());
            },
        );
    }
}
