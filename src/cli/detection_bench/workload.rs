//! The paper's three scenes at its sizes, made with Kerf's own simulation.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::Appearance;
use kerf_scene::{Action, Embedded, Event, Fracture, Motion, Scene};

use super::refine::refine;
use crate::{Error, catalog};

const SCENES: Embedded = Embedded(&[
    ("cloth-on-ball.toml", include_bytes!("cloth-on-ball.toml")),
    ("breaking-walls.toml", include_bytes!("breaking-walls.toml")),
]);

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    ClothOnBall,
    ExplodingStatue,
    BreakingWalls,
}

impl Workload {
    pub fn name(self) -> &'static str {
        match self {
            Self::ClothOnBall => "cloth-on-ball",
            Self::ExplodingStatue => "exploding-statue",
            Self::BreakingWalls => "breaking-walls",
        }
    }

    pub fn steps(self) -> u32 {
        match self {
            Self::ClothOnBall => 120,
            Self::ExplodingStatue => 90,
            Self::BreakingWalls => 180,
        }
    }

    /// The paper tests its walls only at the end of each step.
    pub fn is_continuous(self) -> bool {
        self != Self::BreakingWalls
    }

    pub fn has_rigid_pairs(self) -> bool {
        self != Self::ClothOnBall
    }

    pub fn scene(self) -> Result<Scene, Error> {
        let load = || kerf_scene::load(&SCENES, Path::new(&format!("{}.toml", self.name())), &[]).map_err(Error::new);
        let mut scene = match self {
            Self::ClothOnBall => load()?,
            Self::ExplodingStatue => with_triangles(exploding_statue()?, 252_000),
            Self::BreakingWalls => with_triangles(load()?, 42_000),
        };
        scene.world.sleep = false;
        Ok(scene)
    }
}

/// The built-in statue, with four charges: each after the first breaks the largest piece that is left.
fn exploding_statue() -> Result<Scene, Error> {
    let mut scene = catalog::open(Path::new("statue"), &[])?;
    let statue = scene.bodies.iter().position(|body| body.motion == Motion::Dynamic);
    let statue = statue.ok_or_else(|| Error::new("the statue scene has no dynamic body"))?;
    let charge = |(time, point, pieces, impulse)| Event {
        time,
        action: Action::Fracture(Fracture { bodies: statue..statue + 1, point, pieces, impulse, radius: None }),
    };
    let first = (0.2, Some(Vec3::new(0.0, 1.7, 0.0)), 40, 2000.0);
    scene.events = [first, (0.5, None, 20, 300.0), (0.8, None, 20, 300.0), (1.1, None, 20, 300.0)].map(charge).into();
    Ok(scene)
}

/// Shares the triangles among the dynamic bodies, and lets nothing but the scene's events break them.
fn with_triangles(mut scene: Scene, triangles: usize) -> Scene {
    let mut bodies: Vec<_> = scene.bodies.iter_mut().filter(|body| body.motion == Motion::Dynamic).collect();
    let each = triangles / bodies.len();
    for body in &mut bodies {
        let solid = Arc::make_mut(&mut body.solid);
        refine(&mut solid.surface, each);
        solid.appearance = Appearance::default();
        Arc::make_mut(&mut body.material).strength = None;
    }
    scene
}
