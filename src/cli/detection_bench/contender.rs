//! One detector that follows a simulation's frames, and what each cost it.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Instant;

use kerf_fastcd::{Detector, Kind, MeshId, Settings, Statistics};
use kerf_geometry::{Pose, Solid, rotation_from_vector};
use kerf_rigid::BodyId;
use kerf_sim::{BodyFrame, Frame};

pub struct Sample {
    /// From the first change to a mesh until the sorted results.
    pub ms: f64,
    pub statistics: Statistics,
    pub collisions: usize,
    /// Of the pairs that were found.
    pub digest: u64,
}

struct Body {
    mesh: MeshId,
    solid: Arc<Solid>,
    pose: Pose,
}

pub struct Contender {
    pub detector: Detector,
    body_kind: Kind,
    bodies: BTreeMap<BodyId, Body>,
    cloths: Vec<MeshId>,
    pub samples: Vec<Sample>,
}

impl Contender {
    pub fn new(settings: Settings, body_kind: Kind) -> Self {
        Self {
            detector: Detector::new(settings),
            body_kind,
            bodies: BTreeMap::new(),
            cloths: Vec::new(),
            samples: Vec::new(),
        }
    }

    /// For the step from the first frame to the second.
    pub fn detect(&mut self, [before, after]: [&Frame; 2], dt: f32, is_continuous: bool) {
        let began = Instant::now();
        self.detector.begin_step();
        self.follow_bodies(after, dt);
        self.follow_cloths(before, after);
        let (impacts, intersections) = if is_continuous {
            (self.detector.impacts(), Vec::new())
        } else {
            (Vec::new(), self.detector.intersections())
        };
        let ms = 1e3 * began.elapsed().as_secs_f64();

        let mut digest = DefaultHasher::new();
        impacts.iter().for_each(|impact| (impact.pair, impact.time.to_bits()).hash(&mut digest));
        intersections.hash(&mut digest);
        let (statistics, collisions) = (self.detector.statistics(), impacts.len() + intersections.len());
        self.samples.push(Sample { ms, statistics, collisions, digest: digest.finish() });
    }

    /// No cloth in the workloads tears.
    fn follow_cloths(&mut self, before: &Frame, after: &Frame) {
        let new = before.cloths[self.cloths.len()..].iter();
        self.cloths
            .extend(new.map(|cloth| self.detector.add(Kind::Deforming, &cloth.positions, &cloth.topology.triangles)));
        for ((&mesh, start), end) in self.cloths.iter().zip(&before.cloths).zip(&after.cloths) {
            self.detector.set_positions(mesh, &start.positions, &end.positions);
        }
    }

    fn follow_bodies(&mut self, frame: &Frame, dt: f32) {
        let mut old = std::mem::take(&mut self.bodies);
        for body in frame.bodies.iter() {
            let solid = &body.info.solid;
            let is_unchanged = old.get(&body.id).is_some_and(|known| Arc::ptr_eq(&known.solid, solid));
            let (mesh, start) = match is_unchanged.then(|| old.remove(&body.id)).flatten() {
                Some(known) => (known.mesh, known.pose),
                None => (
                    self.detector.add(self.body_kind, &solid.surface.positions, &solid.surface.triangles),
                    earlier_pose(body, dt),
                ),
            };
            self.detector.set_poses(mesh, &start, &body.pose);
            self.bodies.insert(body.id, Body { mesh, solid: solid.clone(), pose: body.pose });
        }
        old.values().for_each(|gone| self.detector.remove(gone.mesh));
    }
}

/// Where a new body was at the start of its first step, going by its velocity.
fn earlier_pose(body: &BodyFrame, dt: f32) -> Pose {
    let center = body.info.solid.mass.center;
    let rotation = rotation_from_vector(-dt * body.angular_velocity) * body.pose.rotation;
    Pose::new(body.pose.transform_point(center) - dt * body.velocity - rotation * center, rotation)
}
