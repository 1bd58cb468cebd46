//! Kerf is a real-time physics sandbox. This library runs its simulations with no window.
//!
//! Open a [`Scene`], step a [`Simulation`] of it, act on it with [`Command`]s, and read [`Body`]s or a whole [`Report`].
//! Units are metres, kilograms and seconds, and Y is up. Vectors are `[x, y, z]`, and rotations are unit quaternions
//! `[x, y, z, w]`. Bodies are addressed by name.
//!
//! ```
//! use kerf::{Command, Scene, Shape, Simulation, Spawn};
//!
//! let mut simulation = Simulation::new(&Scene::open("boulders")?)?;
//! simulation.send(Command::Spawn(Spawn::new("ball", Shape::Sphere { radius: 0.5 }, [0.0, 500.0, 0.0])))?;
//! for _ in 0..10 {
//!     simulation.step();
//! }
//! let ball = simulation.body("ball").expect("it was spawned");
//! assert!(ball.position[1] < 500.0);
//! # Ok::<(), kerf::Error>(())
//! ```
//!
//! The same version, scene and commands give the same bits at any thread count and SIMD level. Depend on `kerf` with
//! `default-features = false` to leave the window, and Bevy's renderer, out of your build.

#[cfg(feature = "window")]
mod app;
mod body;
mod catalog;
mod cli;
mod cloth;
mod command;
mod crowd;
mod error;
mod export;
mod files;
mod fluid;
mod hand;
mod input;
mod interruption;
mod report;
mod scene;
mod shape;
mod simulation;
mod starter;
mod taping;

pub use body::{Body, Motion};
#[doc(hidden)]
pub use cli::main;
pub use cloth::Cloth;
pub use command::{Command, Explosion, Fracture, Spawn};
pub use crowd::Crowd;
pub use error::Error;
pub use fluid::Fluid;
pub use hand::{Hand, HandAction, HandState};
pub use report::Report;
pub use scene::Scene;
pub use shape::Shape;
pub use simulation::{RayHit, Simulation, Snapshot};
