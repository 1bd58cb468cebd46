//! The benchmark scenes, read by Kerf's own loader so that every engine gets the same bodies.

use std::path::PathBuf;

use kerf_geometry::{Convex, Hull, Part, Pose};
use kerf_scene::{Body, Disk, Motion, World};

use crate::{Result, rubble};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Benchmark {
    ConvexPile,
    Rubble,
    LargePyramid,
}

pub struct Workload {
    pub benchmark: Benchmark,
    pub world: World,
    pub bodies: Vec<Body>,
}

/// A body's shape. The peers have quicker paths for boxes, so a box is given to them as one.
pub enum Shape {
    Box { half: [f32; 3] },
    Hull { points: Vec<[f32; 3]> },
}

impl Benchmark {
    pub fn name(self) -> &'static str {
        match self {
            Self::ConvexPile => "convex-pile",
            Self::Rubble => "rubble",
            Self::LargePyramid => "large-pyramid",
        }
    }

    pub fn steps(self) -> u32 {
        match self {
            Self::ConvexPile | Self::Rubble => 500,
            Self::LargePyramid => 200,
        }
    }

    /// From this package's folder, which is where `scripts/peers` runs it.
    pub fn file(self) -> Result<PathBuf> {
        Ok(match self {
            Self::Rubble => std::env::current_exe()?.with_file_name("rubble.toml"),
            _ => format!("../../scenes/{}.toml", self.name()).into(),
        })
    }

    /// Writes its file, unless it is a built-in scene.
    pub fn prepare(self) -> Result<()> {
        if self == Self::Rubble {
            std::fs::write(self.file()?, rubble::scene(&rubble::stones(rubble::STONES)))?;
        }
        Ok(())
    }

    pub fn load(self) -> Result<Workload> {
        let scene = kerf_scene::load(&Disk, &self.file()?, &[])?;
        if !scene.joints.is_empty() || scene.bodies.iter().any(|body| body.motion == Motion::Kinematic) {
            return Err("joints and kinematic bodies are not passed on to the peers".into());
        }
        Ok(Workload { benchmark: self, world: scene.world, bodies: scene.bodies })
    }
}

impl Workload {
    fn with_motion(&self, motion: Motion) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(move |body| body.motion == motion)
    }

    /// The height of the highest centre of mass at the start.
    pub fn highest_start(&self) -> f32 {
        let height = |body: &Body| body.pose.transform_point(body.solid.mass.center).y;
        self.with_motion(Motion::Dynamic).map(height).fold(f32::MIN, f32::max)
    }

    /// The height of the top of the ground.
    pub fn ground(&self) -> f32 {
        let top = |body: &Body| body.solid.surface.bounds().transformed(&body.pose).max.y;
        self.with_motion(Motion::Static).map(top).fold(f32::MIN, f32::max)
    }

    /// The least height above the ground at which a centre of mass can rest.
    pub fn least_clearance(&self) -> f32 {
        let hulls =
            self.with_motion(Motion::Dynamic).filter_map(|body| Some((hull(body).ok()?, body.solid.mass.center)));
        let depths = hulls.flat_map(|(hull, center)| hull.planes().iter().map(move |plane| -plane.distance(center)));
        depths.fold(f32::MAX, f32::min)
    }
}

fn hull(body: &Body) -> Result<&Hull> {
    match &body.solid.parts[..] {
        [Part { pose, convex: Convex::Hull(hull) }] if *pose == Pose::IDENTITY => Ok(hull),
        _ => Err(format!("`{}` is neither a box nor a hull", body.name).into()),
    }
}

pub fn shape(body: &Body) -> Result<Shape> {
    let vertices = hull(body)?.vertices();
    let half = vertices[0].abs();
    Ok(if vertices.len() == 8 && vertices.iter().all(|vertex| vertex.abs() == half) {
        Shape::Box { half: half.into() }
    } else {
        Shape::Hull { points: vertices.iter().map(|vertex| vertex.to_array()).collect() }
    })
}
