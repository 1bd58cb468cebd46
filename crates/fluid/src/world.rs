//! A fluid, and the order of its sub-step.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3A};
use kerf_geometry::Aabb;
use kerf_lanes::Lanes;

use crate::advect::{Advection, Carrier, refill_pressure};
use crate::couple::Coupler;
use crate::fields::{Fields, nothing};
use crate::fill::{Fill, filled};
use crate::grid::{Bits, Scratch, Way};
use crate::picture::{Kind, Picture};
use crate::pressure::Equation;
use crate::refine::{Needs, Refiner};
use crate::settings::Settings;
use crate::shells::{Cut, END, START, Soup, Sweep, Walls};
use crate::smoke::{self, Forces};
use crate::solids::{Loads, Solids};
use crate::solver::{Goal, Outcome};
use crate::source::{Source, Spout, Touch};
use crate::tally::{Accounts, Solve, Tally};
use crate::transport::Transport;
use crate::tuning::*;
use crate::water::Water;

/// Water or smoke in a box.
#[derive(Clone)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) fields: Fields,
    /// Of the last projection, over density.
    pub(crate) pressure: Vec<f32>,
    pub(crate) water: Option<Water>,
    pub(crate) accounts: Accounts,
    /// Of the last step. The amounts are filled in when it is read.
    pub(crate) tally: Tally,
    pub(crate) refiner: Refiner,
    coupler: Coupler,
    sources: Vec<Spout>,
    touches: Vec<Spout>,
    /// In seconds.
    time: f64,
    /// The greatest in the fluid, and the root mean square.
    speeds: [f32; 2],
    /// Where the solids will be, from the projection until advection, if they have moved.
    arrival: Option<Arc<Soup>>,
    /// Of the solids' vertices in the sub-step before. They are kept only if the effective velocity is off.
    stale_velocities: Vec<DVec3>,
    work: Scratch<Work>,
}

#[derive(Default)]
struct Work {
    equation: Equation,
    forces: Forces,
    transport: Transport,
    advection: Advection,
    spare: Vec<f32>,
}

impl World {
    pub(crate) fn new_in<L: Lanes>(
        settings: Settings,
        start: Option<&Picture>,
        fills: &[Fill],
        sources: &[Source],
        solids: &Solids,
    ) -> Self {
        let (lattice, mut coupler) = (settings.lattice(), Coupler::default());
        let amounts = fills.iter().map(|fill| fill.amount).chain(sources.iter().filter_map(|source| source.amount));
        let amounts = amounts.chain(
            start.filter(|start| start.kind == Kind::Smoke).into_iter().flat_map(|start| start.values.iter().copied()),
        );
        let mut refiner = Refiner::new(amounts.filter(|&amount| amount > 0.0).reduce(f32::max).unwrap_or(1.0));
        coupler.meet(solids.bodies, lattice.cell);
        let mut fields = filled::<L>(&settings, (start, fills), coupler.soup(&lattice, solids, END), &mut refiner);
        let spray = start.map_or(&[][..], |start| &start.spray);
        let water = (settings.kind == Kind::Water).then(|| Water::new::<L>(&mut fields, &settings, spray));
        let flows = start.into_iter().flat_map(|start| &start.flow).map(|flow| flow.velocity);
        let velocities = fills.iter().map(|fill| fill.velocity).chain(flows);
        let speed = velocities.map(|velocity| lattice.rate(velocity).length()).fold(fields.ambient.length(), f32::max);
        let added = fields.total() + water.as_ref().map_or(0.0, |water| water.spray.volume());
        let mut world = Self {
            settings,
            pressure: Vec::new(),
            water,
            accounts: Accounts { added, ..Accounts::default() },
            tally: Tally::default(),
            fields,
            refiner,
            coupler,
            sources: sources.iter().map(|source| Spout::of_source::<L>(lattice, source)).collect(),
            touches: Vec::new(),
            time: 0.0,
            speeds: [speed; 2],
            arrival: None,
            stale_velocities: Vec::new(),
            work: Scratch::default(),
        };
        world.refine::<L>(solids, [0.0; 2]);
        world.lay_sweep();
        world.tally.cells = world.fields.wet::<L>().iter().map(Bits::count).sum();
        world
    }

    /// Starts a step of `dt` seconds, in which hands touch the fluid like this. Returns how many sub-steps it needs.
    pub fn begin_step(&mut self, dt: f32, solids: &Solids, touches: &[Touch]) -> usize {
        let is_sound = |touch: &&Touch| (touch.center + touch.velocity + touch.radius).length_squared().is_finite();
        self.touches =
            touches.iter().filter(is_sound).filter_map(|touch| Spout::of_touch(&self.fields, touch)).collect();
        self.coupler.meet(solids.bodies, self.settings.cell);
        let (grid, fall) = (&self.fields.grid, self.fields.gravity.length());
        let pushes = self.spouts(dt).filter_map(|spout| spout.velocity).map(Vec3A::length);
        let flow = (pushes.fold(self.speeds[0], f32::max) + fall * dt) / self.settings.cfl;

        let bounds = grid.bounds();
        let bodies = solids.bodies.iter().filter(|body| self.coupler.blocks(body)).map(|body| {
            let (center, own) = (body.poses[END].transform_point(body.solid.mass.center), body.solid.surface.bounds());
            // No part of it that matters is further from its centre than it is itself, or than the box is.
            let reach = |bounds: Aabb, from: Vec3| (bounds.max - from).max(from - bounds.min).length();
            body.velocity.length() + body.spin.length() * reach(own, body.solid.mass.center).min(reach(bounds, center))
        });
        let cloth = solids.cloth.positions[END].iter().zip(solids.cloth.velocities);
        let cloth = cloth.filter(|(position, _)| position.clamp(bounds.min, bounds.max) == **position);
        let shells = bodies.chain(cloth.map(|(_, velocity)| velocity.length())).fold(0.0, f32::max) / grid.cell;
        let rate = flow.max(shells / SHELL_TRAVEL.max(0.5 * self.settings.cfl)).max(fall.sqrt() / WAVE_TIME);
        let substeps = ((rate * dt).ceil() as usize).clamp(1, if self.has_stopped() { 1 } else { MOST_SUBSTEPS });
        self.tally = Tally { substeps, cells: self.tally.cells, ..Tally::default() };
        substeps
    }

    pub(crate) fn couple_in<L: Lanes>(&mut self, solids: &Solids, dt: f32) -> Loads {
        self.place_walls::<L>(solids, END, dt);
        if self.has_stopped() {
            return Loads::default();
        }
        let mut loads = self.coupler.carry_motes(&mut self.fields, &self.settings, solids, dt);
        let (spouts, goal): (Vec<Spout>, Goal) = (self.spouts(dt).cloned().collect(), self.goal(dt));
        let Self { settings, fields, coupler, work: Scratch(work), .. } = self;
        spouts.iter().for_each(|spout| spout.push(fields));
        match settings.kind {
            Kind::Smoke => work.forces.apply::<L>(fields, settings, dt),
            Kind::Water => fields.accelerate(fields.gravity * dt),
        }
        if let Some(outcome) =
            coupler.solve::<L>((fields, settings), (solids, &mut loads), &mut work.equation, (dt, goal))
        {
            note(&mut self.tally.coupling, outcome, goal);
            self.pressure.clone_from(&coupler.pressure);
        }
        loads
    }

    pub(crate) fn project_in<L: Lanes>(&mut self, solids: &Solids, dt: f32) -> Vec<usize> {
        self.place_walls::<L>(solids, START, dt);
        if self.has_stopped() {
            return Vec::new();
        }
        let (arrival, goal) = (self.coupler.soup(&self.fields.grid, solids, END), self.goal(dt));
        let across_cuts = self.speeds_across_cuts(&arrival, dt);
        let Self { settings, fields, pressure, work: Scratch(Work { equation, .. }), .. } = self;
        equation.assemble::<L>(fields);
        for (cut, speed) in fields.walls.cuts.iter().zip(&across_cuts) {
            equation.system.move_wall(cut.cell as usize, speed * cut.way.sign());
        }
        let outcome = equation.solve::<L>(fields, pressure, dt, goal);
        let fastest = equation.apply::<L>(fields, pressure, dt);
        note(&mut self.tally.projection, outcome, goal);
        let disturbed = self.coupler.learn((fields, settings), solids, pressure, dt);

        let soup = fields.walls.soup.clone();
        self.arrival = Some(arrival.clone()).filter(|arrival| *arrival != soup);
        if self.arrival.is_some() || !self.fields.sweep.is_still {
            self.refiner.follow_shells(&self.settings, [&soup, &arrival]);
        }
        self.refine::<L>(solids, [fastest * dt, dt]);
        let Self { settings, fields, work: Scratch(Work { equation, transport, .. }), .. } = self;
        transport.build::<L>(fields, &across_cuts, equation, dt);
        (self.speeds, self.tally.cells) = (transport.speeds, transport.wet_cells);
        (self.tally.speed, self.tally.sealed_regions) = (transport.speeds[0] * settings.cell, outcome.sealed_regions);
        disturbed
    }

    /// That of the solid along the axis of each cut, on its way to `arrival`.
    fn speeds_across_cuts(&mut self, arrival: &Soup, dt: f32) -> Vec<f32> {
        let walls = &self.fields.walls;
        let moves = arrival.vertices.iter().zip(&walls.soup.vertices);
        let mut velocities: Vec<DVec3> = moves.map(|(to, from)| (to - from) / f64::from(dt)).collect();
        if !self.settings.effective_velocity {
            self.stale_velocities.resize(velocities.len(), DVec3::ZERO);
            std::mem::swap(&mut self.stale_velocities, &mut velocities);
        }
        let across = |cut: &Cut| {
            let corners = walls.soup.triangles[cut.triangle as usize].into_iter().zip(cut.weights);
            let speed: f32 =
                corners.map(|(vertex, weight)| velocities[vertex as usize][cut.way.axis()] as f32 * weight).sum();
            speed.clamp(-MOST_TRAVEL / dt, MOST_TRAVEL / dt)
        };
        walls.cuts.iter().map(across).collect()
    }

    pub(crate) fn advect_in<L: Lanes>(&mut self, dt: f32) {
        if self.has_stopped() {
            return;
        }
        let (spouts, mut walls): (Vec<Spout>, _) = (self.spouts(dt).cloned().collect(), self.fields.walls.clone());
        if let Some(arrival) = self.arrival.take() {
            let grid = &self.fields.grid;
            let (sweep, next) =
                rayon::join(|| Sweep::new(grid, &walls.soup, &arrival), || Walls::new(grid, arrival.clone()));
            (self.fields.sweep, walls) = (Arc::new(sweep), Arc::new(next));
        } else {
            self.lay_sweep();
        }
        let Self { settings, fields, accounts, work: Scratch(Work { transport, advection, .. }), .. } = self;
        if fields.grid.has_coarse_leaves() {
            fields.restrict();
        }
        let (travel, links) = (self.speeds[0] * dt, &walls.links);
        let range = (travel.ceil() as i32).clamp(1, fields.stride);
        let carrier = Carrier { fields, transport, links, wary: &fields.sweep.within(range), range: range as f32, dt };
        advection
            .run::<L>(carrier, &|slot| self.water.as_ref().is_some_and(|water| !water.markers.tiles[slot].is_empty()));
        let strays = self.water.as_mut().map(|water| water.carry::<L>(carrier, advection, accounts));
        if strays.is_none() {
            accounts.drained += smoke::outflow(fields, dt);
        }
        std::mem::swap(&mut fields.values, &mut advection.values);
        std::mem::swap(&mut fields.faces, &mut advection.faces);
        fields.walls = walls;

        if let Some((water, strays)) = self.water.as_mut().zip(strays) {
            water.settle::<L>(fields, (&strays, advection), &spouts, [dt, travel], accounts);
        } else {
            smoke::settle(fields, &spouts, libm::expf(-settings.fade * dt), accounts);
        }
        for pressure in
            [&mut self.pressure, &mut self.coupler.pressure].into_iter().filter(|pressure| !pressure.is_empty())
        {
            refill_pressure(fields, &advection.traces.crossed, pressure);
        }
        self.time += f64::from(dt);
    }

    pub(crate) fn carry_along_in<L: Lanes>(&mut self, velocity_at: &dyn Fn(Vec3) -> Vec3, dt: f32) {
        self.refine::<L>(&Solids::default(), [self.fields.stride as f32, dt]);
        let (fields, Scratch(Work { transport, equation, .. })) = (&mut self.fields, &mut self.work);
        let grid = fields.grid.clone();
        for cell in grid.slots().flat_map(|slot| grid.links[slot].room.cells_of(slot)) {
            for way in Way::ALL {
                let face = grid.place_in_world(grid.center(cell) + way.vector() * (0.5 * grid.width(cell)));
                fields.set_across(cell, way, velocity_at(face)[way.axis()] / grid.cell);
            }
        }
        transport.build::<L>(fields, &[], equation, dt);
        self.speeds = transport.speeds;
        self.advect_in::<L>(dt);
    }

    /// Gives the grid the tiles that a sub-step of `dt` seconds needs, in which the fluid may travel this far.
    fn refine<L: Lanes>(&mut self, solids: &Solids, [travel, dt]: [f32; 2]) {
        let spouts: Vec<Spout> = self.spouts(dt).cloned().collect();
        let mut boxes = self.coupler.mote_bounds(&self.fields.grid, solids);
        let lying = self.water.iter().flat_map(|water| &water.spray.drops).filter(|drop| drop.bed.is_some());
        boxes.extend(lying.map(|drop| [drop.place; 2]));
        let needs = Needs { spouts: &spouts, boxes, travel };
        if let Some(grid) = self.refiner.next_grid::<L>(&self.fields, &self.settings, needs) {
            let earlier =
                self.fields.move_to(grid, [&mut self.pressure, &mut self.coupler.pressure], &mut self.work.0.spare);
            self.water.iter_mut().for_each(|water| water.markers.move_to(&earlier));
        }
    }

    /// Makes the sweep that of solids at rest at the walls.
    fn lay_sweep(&mut self) {
        let Fields { grid, walls, sweep, .. } = &mut self.fields;
        if !sweep.is_still || !Arc::ptr_eq(&sweep.grid, grid) {
            *sweep = Arc::new(Sweep::new(grid, &walls.soup, &walls.soup));
        }
    }

    /// Those that are on in the next `dt` seconds.
    fn spouts(&self, dt: f32) -> impl Iterator<Item = &Spout> {
        // A little short, so that rounding never has one run for a sub-step more.
        let span = [0.001, 0.999].map(|share| self.time + share * f64::from(dt));
        self.sources.iter().filter(move |spout| spout.is_on(span)).chain(&self.touches)
    }

    fn goal(&self, dt: f32) -> Goal {
        let speed = self.speeds[1] + self.fields.grid.rate(self.settings.gravity).length() * dt;
        Goal { tolerance: TOLERANCE * speed.max(LEAST_SPEED), most_iterations: self.settings.most_iterations }
    }

    /// Rasterises the solids again if they are not as the last sub-step left them: one has come, gone, broken or torn.
    fn place_walls<L: Lanes>(&mut self, solids: &Solids, end: usize, dt: f32) {
        self.coupler.meet(solids.bodies, self.settings.cell);
        let soup = self.coupler.soup(&self.fields.grid, solids, end);
        if soup != self.fields.walls.soup && !self.has_stopped() {
            self.refiner.add_shells(&self.settings, &soup);
            self.refine::<L>(solids, [0.0, dt]);
            self.refiner.follow_shells(&self.settings, [&soup; 2]);
            let Fields { grid, kind, values, walls, sweep, .. } = &mut self.fields;
            (*sweep, *walls) = (Arc::new(Sweep::new(grid, &soup, &soup)), Arc::new(Walls::new(grid, soup)));
            walls.buried(grid).for_each(|cell| values[cell] = nothing(*kind));
        }
    }
}

fn note(solve: &mut Solve, outcome: Outcome, goal: Goal) {
    solve.iterations = solve.iterations.max(outcome.iterations);
    solve.error = solve.error.max(outcome.error / goal.tolerance * TOLERANCE);
    solve.has_failed |= outcome.error > goal.tolerance || outcome.error.is_nan();
}
