//! From a scene's fluid to the engine's.

use kerf_fluid::{Body, Coupling, Fill, Kind, Settings, Solids, Source, World};
use kerf_geometry::TriangleMesh;
use kerf_rigid::BodyId;
use kerf_scene::{FluidKind, Holder, Scene};

use super::{Fluid, Probe};
use crate::state::State;
use crate::tuning::LEAST_CLOUD_CELLS;

impl State {
    /// Once the solids are there. `ids` are those of the scene's bodies.
    pub fn new_fluid(&self, scene: &Scene, ids: &[BodyId]) -> Option<Box<Fluid>> {
        let written = scene.fluid.as_ref()?;
        let fill = |fill: &kerf_scene::Fill| Fill {
            mesh: fill.mesh.clone(),
            velocity: fill.velocity,
            amount: fill.amount,
            vessel: fill.inside.map(|holder| surface_of(scene, holder)),
        };
        let source = |(source, is_drain): (&kerf_scene::Source, bool)| Source {
            mesh: source.mesh.clone(),
            velocity: source.velocity,
            amount: (!is_drain).then_some(source.amount),
            times: [source.start, source.stop],
        };
        let fills: Vec<Fill> = written.fills.iter().map(fill).collect();
        let sources = written.sources.iter().map(|source| (source, false));
        let sources: Vec<Source> =
            sources.chain(written.drains.iter().map(|drain| (drain, true))).map(source).collect();
        let bodies: Vec<Body> = self.bodies_in(written.bounds(), false).map(|(_, body)| body).collect();
        let solids = Solids { bodies: &bodies, cloth: self.whole_cloth() };
        Some(Box::new(Fluid {
            world: World::resumed(
                settings_of(written, &scene.world),
                written.start.as_deref(),
                &fills,
                &sources,
                &solids,
            ),
            color: written.color,
            least_cloud: written.dust.then_some(LEAST_CLOUD_CELLS * written.cell),
            probes: scene.probes.iter().map(|probe| Probe::new(probe, scene, ids)).collect(),
            touches: Vec::new(),
            near: Vec::new(),
            cloth_starts: Vec::new(),
            cloth_loads: Vec::new(),
        }))
    }
}

fn surface_of(scene: &Scene, holder: Holder) -> TriangleMesh {
    match holder {
        Holder::Cloth(cloth) => scene.cloths[cloth].mesh.clone(),
        Holder::Body(body) => {
            let (pose, mut surface) = (scene.bodies[body].pose, scene.bodies[body].solid.surface.clone());
            surface.positions.iter_mut().for_each(|position| *position = pose.transform_point(*position));
            surface
        }
    }
}

fn settings_of(fluid: &kerf_scene::Fluid, world: &kerf_scene::World) -> Settings {
    let kerf_scene::Fluid { min, cell, size, open, density, buoyancy, vorticity, fade, cfl, .. } = *fluid;
    let kerf_scene::Fluid { volume_correction, particles_per_cell, effective_velocity, .. } = *fluid;
    Settings {
        kind: match fluid.kind {
            FluidKind::Water => Kind::Water,
            FluidKind::Smoke => Kind::Smoke,
        },
        min,
        cell,
        size,
        is_octree: fluid.is_octree,
        most_cells: fluid.most_cells,
        open,
        density,
        gravity: world.gravity,
        wind: world.wind,
        buoyancy,
        vorticity,
        fade,
        volume_correction,
        particles_per_cell,
        cfl,
        coupling: match fluid.coupling {
            kerf_scene::Coupling::Full => Coupling::Full,
            kerf_scene::Coupling::Paper => Coupling::Paper,
            kerf_scene::Coupling::OneWay => Coupling::OneWay,
        },
        effective_velocity,
        most_iterations: fluid.max_iterations as usize,
        seed: world.seed,
    }
}
