//! The scene's fluid: the solids that it meets, and the sub-steps that it divides a step into.

mod frame;
mod setup;

use std::sync::Arc;

use glam::Vec3;
use kerf_cloth::Load;
use kerf_fluid::{Body, BodyLoad, Mobility, Solids, Touch, VertexLoad};
use kerf_geometry::Aabb;
use kerf_lanes::Simd;
use kerf_rigid::{Bath, BodyId, Departures};

use crate::state::State;
use crate::tuning::CLOUD_GROWTH;
use frame::Probe;
pub use frame::{FluidAction, FluidFrame, ProbeFrame};

/// A scene's fluid, if it has one.
#[derive(Clone)]
pub struct Fluid {
    pub world: kerf_fluid::World,
    color: [f32; 3],
    /// Set if what breaks raises smoke: the radius of the smallest cloud.
    least_cloud: Option<f32>,
    probes: Vec<Probe>,
    /// What this step's commands do.
    touches: Vec<Touch>,
    /// The bodies that it was last shown.
    near: Vec<BodyId>,
    /// Where the cloth was when the sub-step began.
    cloth_starts: Vec<Vec3>,
    pub cloth_loads: Vec<Load>,
}

/// Where the solids were when a step of several sub-steps began.
pub struct Outset(Departures, Vec<Vec3>);

impl Fluid {
    /// Why it cannot go on, if it has outgrown the memory.
    pub fn shortfall(&self) -> Option<String> {
        let (needed, cell) = self.world.shortfall()?;
        let cell: f32 = format!("{cell:.1e}").parse().ok()?;
        Some(format!(
            "it needs {needed} cells in use, which is more than there is memory for; `cell = {cell}` should fit"
        ))
    }

    pub fn act(&mut self, FluidAction { center, radius, velocity, adds }: FluidAction) {
        self.touches.push(Touch { center, radius, velocity, adds });
    }

    /// A puff goes each way from a blow, since the point itself is on a solid. Those that start inside one do nothing.
    pub fn raise_dust(&mut self, point: Vec3, radius: f32) {
        if self.least_cloud.is_some_and(|least| radius >= least) {
            let puff = |way: Vec3| Touch {
                center: point + 0.5 * radius * way,
                radius: 0.5 * radius,
                velocity: CLOUD_GROWTH * radius * way,
                adds: true,
            };
            self.touches.extend(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(puff));
        }
    }
}

impl State {
    /// Returns how many sub-steps the step needs, and if that is more than one, what [`Self::end_substeps`] takes.
    pub fn begin_substeps(&mut self) -> (usize, Option<Outset>) {
        let dt = self.dt() as f32;
        let count = self
            .with_fluid(false, |fluid, solids| fluid.world.begin_step(dt, solids, &std::mem::take(&mut fluid.touches)));
        self.substeps = count.unwrap_or(1);
        (
            self.substeps,
            (self.substeps > 1).then(|| Outset(self.rigid.departures(), self.whole_cloth().positions[1].to_vec())),
        )
    }

    /// Saws and hands act once in a step, on the whole of each solid's move.
    pub fn end_substeps(&mut self, outset: Option<Outset>) {
        if let Some(Outset(bodies, vertices)) = outset {
            self.rigid.join_moves(&bodies);
            self.cloths.iter_mut().zip([vertices]).for_each(|(cloths, vertices)| cloths.world.join_moves(vertices));
        }
        let Some(fluid) = &mut self.fluid else { return };
        fluid.move_probes(&self.rigid);
        let has_converged = fluid.world.has_converged();
        if let Some(shortfall) = fluid.shortfall() {
            self.warn(format!("the fluid has stopped: {shortfall}"));
        }
        for (name, _) in ["projection", "coupling solve"].into_iter().zip(has_converged).filter(|(_, has)| !has) {
            self.warn(format!(
                "the fluid's {name} did not converge, so it may gain or lose volume; raise `fluid.max_iterations`"
            ));
        }
    }

    pub fn couple_fluid(&mut self, simd: Simd) {
        let dt = self.substep_dt();
        let loads = self.with_fluid(false, |fluid, solids| {
            let loads = fluid.world.couple(solids, dt, simd);
            let load = |&VertexLoad { force, ballast, includes_air }| Load { force, ballast, includes_air };
            fluid.cloth_loads = loads.cloth.iter().map(load).collect();
            fluid.cloth_starts = solids.cloth.positions[1].to_vec();
            let bath = |(&body, load): (&BodyId, Option<BodyLoad>)| {
                load.map(|BodyLoad { kick, fall, ballast }| (body, Bath { kick, fall, ballast }))
            };
            fluid.near.iter().zip(loads.bodies).filter_map(bath).collect::<Vec<_>>()
        });
        loads.into_iter().for_each(|baths| self.rigid.set_baths(baths.into_iter()));
    }

    /// After the solids' own sub-step.
    pub fn project_fluid(&mut self, simd: Simd) {
        let dt = self.substep_dt();
        let disturbed = self.with_fluid(true, |fluid, solids| {
            fluid.world.project(solids, dt, simd).into_iter().map(|index| fluid.near[index]).collect::<Vec<_>>()
        });
        disturbed.into_iter().flatten().for_each(|body| self.rigid.wake_body(body));
        if self.fluid.is_some() {
            self.rigid.set_baths(std::iter::empty());
        }
    }

    pub fn advect_fluid(&mut self, simd: Simd) {
        let dt = self.substep_dt();
        self.fluid.iter_mut().for_each(|fluid| fluid.world.advect(dt, simd));
    }

    /// Shows the fluid the solids, either where they are or on the move that they have just made.
    fn with_fluid<T>(&mut self, has_moved: bool, work: impl FnOnce(&mut Fluid, &Solids) -> T) -> Option<T> {
        let mut fluid = self.fluid.take()?;
        let (near, bodies): (Vec<BodyId>, Vec<Body>) = self.bodies_in(fluid.world.bounds(), has_moved).unzip();
        let (mut cloth, mut starts) = (self.whole_cloth(), Vec::new());
        if has_moved {
            // A vertex that a tear has just made came the way that it is going.
            starts = std::mem::take(&mut fluid.cloth_starts);
            let added = cloth.positions[1].iter().zip(cloth.velocities).skip(starts.len());
            starts.extend(added.map(|(position, velocity)| position - velocity * self.substep_dt()));
        }
        cloth.positions[0] = if has_moved { &starts } else { cloth.positions[1] };
        fluid.near = near;
        let result = work(&mut fluid, &Solids { bodies: &bodies, cloth });
        self.fluid = Some(fluid);
        Some(result)
    }

    /// In ascending order.
    fn bodies_in(&self, bounds: Aabb, has_moved: bool) -> impl Iterator<Item = (BodyId, Body)> {
        self.rigid.bodies_near(bounds).filter_map(move |id| {
            let (info, state, [before, now]) = (self.info(id)?, self.rigid.body(id)?, self.rigid.last_move(id)?);
            let mobility = match (self.rigid.inverse_inertia(id).0 > 0.0, state.asleep) {
                (false, _) => Mobility::Held,
                (true, false) => Mobility::Free,
                (true, true) => Mobility::Asleep,
            };
            let body = Body {
                key: id.key(),
                solid: Arc::clone(&info.solid),
                poses: [if has_moved { before } else { now }, now],
                velocity: state.velocity,
                spin: state.angular_velocity,
                density: info.material.density,
                mobility,
            };
            Some((id, body))
        })
    }

    /// At rest where it is.
    fn whole_cloth(&self) -> kerf_fluid::Cloth<'_> {
        self.cloths.as_ref().map_or_else(Default::default, |cloths| {
            let kerf_cloth::Whole { positions, velocities, masses_per_area, triangles } = cloths.world.whole();
            kerf_fluid::Cloth { positions: [positions; 2], velocities, masses_per_area, triangles }
        })
    }
}
