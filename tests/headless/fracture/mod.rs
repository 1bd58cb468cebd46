//! Bodies that break in a running world.

mod contacts;
mod events;
mod scenes;

use glam::{DVec3, Vec3};
use kerf::{Body, Simulation};

use crate::support::Folder;

const NO_GRAVITY: &str = "[world]\ngravity = [0, 0, 0]\n";

fn start(pieces: &[&str]) -> Simulation {
    Folder::with_scene(pieces).simulation()
}

fn pieces_of(simulation: &Simulation, source: &str) -> Vec<Body> {
    simulation.bodies().into_iter().filter(|body| body.source == source).collect()
}

fn center(body: &Body) -> Vec3 {
    body.center_of_mass.into()
}

fn momentum(bodies: &[Body]) -> DVec3 {
    bodies.iter().map(|body| Vec3::from(body.velocity).as_dvec3() * f64::from(body.mass)).sum()
}

/// Of every body that is not static, and of the dust.
fn volume(simulation: &Simulation) -> f64 {
    let bodies = simulation.bodies().into_iter().filter(|body| body.motion != kerf::Motion::Static);
    bodies.map(|body| f64::from(body.volume)).sum::<f64>() + simulation.report().dust_volume
}

fn largest(bodies: &[Body]) -> &Body {
    bodies.iter().max_by(|a, b| a.volume.total_cmp(&b.volume)).unwrap()
}
