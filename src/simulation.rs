//! The stable face of the engine: bodies by name, and plain arrays for vectors.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use kerf_lanes::Simd;
use kerf_rigid::BodyId;
use kerf_scene::Material;
use kerf_sim::{Frame, HandFrame};

use crate::command::pose;
use crate::input::finite;
use crate::report::Timings;
use crate::{Body, Command, Crowd, Error, Hand, HandState, Report, Scene, Shape, export};

/// A scene in motion.
pub struct Simulation {
    engine: kerf_sim::Simulation,
    timings: Timings,
    materials: Vec<Arc<Material>>,
}

/// Everything that a simulation needs to go on from one moment.
#[derive(Clone)]
pub struct Snapshot {
    engine: kerf_sim::Snapshot,
    timings: Timings,
    materials: Vec<Arc<Material>>,
}

/// Where a ray first meets a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The body's name.
    pub body: String,
    /// From the ray's origin, in metres.
    pub distance: f32,
    /// In world space.
    pub point: [f32; 3],
    /// The unit normal of the surface there.
    pub normal: [f32; 3],
}

impl Simulation {
    /// The scene at time zero, with threads and a SIMD level that suit this processor.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let engine = kerf_sim::Simulation::new(&scene.model, kerf_sim::default_threads(), Simd::best());
        let mut engine = engine.map_err(Error::new)?;
        engine.publish_picture(false);
        Ok(Self { engine, timings: Timings::default(), materials: scene.model.materials.clone() })
    }

    /// Sets the number of threads. It changes the speed and never the result.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        self.engine.set_threads(threads).map_err(Error::new)
    }

    /// Sets the SIMD level by its name, as for `--simd`. It changes the speed and never the result.
    pub fn set_simd(&mut self, level: &str) -> Result<(), Error> {
        self.engine.set_simd(level.parse().map_err(Error::new)?).map_err(Error::new)
    }

    /// Queues a command for the next step. A name that is unknown, or a number that is not finite, is an error. A
    /// spawned body has no name to go by until that step has been taken.
    pub fn send(&mut self, command: Command) -> Result<(), Error> {
        let command = command.resolve(&self.engine.frame(), &self.materials)?;
        self.engine.send(command);
        Ok(())
    }

    /// Applies the queued commands and advances by `1 / step_hz` seconds.
    pub fn step(&mut self) {
        self.timings.record(&self.engine.step(), &self.engine.frame());
    }

    /// Simulated seconds so far.
    pub fn time(&self) -> f64 {
        self.engine.frame().time
    }

    /// Every body, static ones too.
    pub fn bodies(&self) -> Vec<Body> {
        self.engine.frame().bodies.iter().map(Body::new).collect()
    }

    /// The body of this name. It searches them all, so use [`bodies`](Self::bodies) to read many.
    pub fn body(&self, name: &str) -> Option<Body> {
        self.engine.frame().bodies.iter().find(|body| body.info.name == name).map(Body::new)
    }

    /// What the probe of this name measures now: m³ of water, or the integral of the smoke's density over m³.
    pub fn probe(&self, name: &str) -> Option<f64> {
        self.engine.frame().probes.iter().find(|probe| &*probe.name == name).map(|probe| probe.value)
    }

    /// Every crowd as it is now, in the order of the scene.
    pub fn crowds(&self) -> Vec<Crowd> {
        Crowd::all(&self.engine)
    }

    /// What a hand held and felt in the last step.
    pub fn hand(&self, hand: Hand) -> HandState {
        let frame = self.engine.frame();
        let HandFrame { held, blade, .. } = frame.hands[hand.side() as usize];
        HandState {
            held: held.and_then(|body| name_of(&frame, body)),
            touching: blade.is_touching,
            guided: blade.is_guided,
            pressure: blade.pressure,
            cutting_rate: blade.cutting_rate,
            binding: blade.binding,
        }
    }

    /// The first body within `max_distance` along a ray. The direction may have any length but zero.
    pub fn cast_ray(&self, origin: [f32; 3], direction: [f32; 3], max_distance: f32) -> Result<Option<RayHit>, Error> {
        let origin = finite("a ray's origin", origin)?;
        let direction = finite("a ray's direction", direction)?.as_dvec3().try_normalize();
        let direction = direction.ok_or_else(|| Error::new("a ray's direction must not be zero"))?.as_vec3();
        if max_distance.is_nan() || max_distance < 0.0 {
            return Err(Error::new(format!("a ray's length must be zero or more, but is {max_distance}")));
        }
        Ok(self.engine.cast_ray(origin, direction, max_distance).and_then(|(id, hit)| {
            let (body, point) = (name_of(&self.engine.frame(), id)?, origin + hit.distance * direction);
            Some(RayHit { body, distance: hit.distance, point: point.into(), normal: hit.normal.into() })
        }))
    }

    /// The names of the bodies that a shape would overlap, placed at `position` and turned by a quaternion.
    pub fn overlapping(&self, shape: &Shape, position: [f32; 3], rotation: [f32; 4]) -> Result<Vec<String>, Error> {
        let (found, frame) =
            (self.engine.overlapping(&shape.to_solid()?, pose(position, rotation)?), self.engine.frame());
        Ok(found.into_iter().filter_map(|id| name_of(&frame, id)).collect())
    }

    /// Text that is equal for equal simulations by one version of Kerf, whatever the threads and SIMD level.
    pub fn state_hash(&self) -> String {
        self.engine.state_hash()
    }

    /// This moment, to come back to.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { engine: self.engine.snapshot(), timings: self.timings.clone(), materials: self.materials.clone() }
    }

    /// Goes back to a snapshot. The same commands and steps then give the same bits as they did before.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.engine.restore(&snapshot.engine);
        self.timings.clone_from(&snapshot.timings);
        self.materials.clone_from(&snapshot.materials);
    }

    /// The state now, and what each step took and measured.
    pub fn report(&self) -> Report {
        Report::new(&self.engine, &self.timings)
    }

    /// Writes `NAME.obj` for each body and cloth, and `water.obj` and `spray.obj` or `smoke.vdb`, in world space. The
    /// folder is made if it is not there.
    pub fn export(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        export::write(&self.engine.frame(), self.engine.picture().as_ref(), folder.as_ref(), &|_| Ok(()))
    }
}

fn name_of(frame: &Frame, id: BodyId) -> Option<String> {
    let index = frame.bodies.binary_search_by_key(&id, |body| body.id).ok()?;
    Some(frame.bodies[index].info.name.clone())
}

impl fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Simulation").field("time", &self.time()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Snapshot").finish_non_exhaustive()
    }
}
