//! The bodies of a run as one animated GLB file.
//!
//! Each name is a node that moves as the report says. A body that has one shape throughout is that node's mesh. One
//! that is sawn or partly broken has a child for each shape, and each is shown for its own time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use glam::{Quat, Vec3};
use kerf_formats::{Glb, Track};
use kerf_geometry::{Pose, Solid};
use kerf_scene::Material;
use kerf_sim::{BodyFrame, BodyInfo, Frame};

use super::model::{Plain, add_mesh};
use crate::{Error, files};

/// While a blade is in a body, its shape is taken at most this many times, and with at most this many triangles in
/// all, for each second.
const SHAPES_PER_SECOND: f32 = 30.0;
const TRIANGLES_PER_SECOND: f32 = 200_000.0;

/// The most that a GLB file holds, and the bytes of a key of a position and one of a rotation, with their times.
const MOST_BYTES: usize = u32::MAX as usize;
const KEY_BYTES: usize = 36;

pub struct Bake {
    path: PathBuf,
    title: String,
    actors: Vec<Actor>,
    /// By name: places in `actors`.
    cast: HashMap<String, usize>,
    meshes: Meshes,
    /// Of the first frame and of the last so far, in simulated seconds.
    times: Option<[f64; 2]>,
    keys: usize,
}

#[derive(Default)]
struct Meshes {
    glb: Glb,
    /// By the addresses of a solid and a material, which the `Weak`s keep from being used again.
    known: HashMap<[usize; 2], (Weak<Solid>, Weak<Material>, usize)>,
}

struct Actor {
    /// As it was last seen, and as it was when its shape was last taken.
    latest: Arc<BodyInfo>,
    shaped: Arc<BodyInfo>,
    last_seen: f32,
    positions: Keys<Vec3>,
    rotations: Keys<Quat>,
    /// From when it has each mesh, or is gone.
    shapes: Vec<(f32, Option<usize>)>,
}

/// A value that stands still has a key at each end of that time, and none between.
#[derive(Default)]
struct Keys<T> {
    times: Vec<f32>,
    values: Vec<T>,
}

impl<T: Copy + PartialEq> Keys<T> {
    /// Gives whether there is one more.
    fn add(&mut self, time: f32, value: T) -> bool {
        let is_later = self.times.last().is_none_or(|&last| time > last);
        if is_later && !self.values.ends_with(&[value; 2]) {
            self.times.push(time);
            self.values.push(value);
            return true;
        }
        let last = self.times.len() - 1;
        (self.times[last], self.values[last]) = (time.max(self.times[last]), value);
        false
    }

    fn moves(&self) -> bool {
        self.values.iter().any(|value| *value != self.values[0])
    }
}

impl Meshes {
    fn of(&mut self, info: &BodyInfo) -> usize {
        let known = self.known.entry([Arc::as_ptr(&info.solid).addr(), Arc::as_ptr(&info.material).addr()]);
        let new = || {
            (Arc::downgrade(&info.solid), Arc::downgrade(&info.material), add_mesh(&mut self.glb, info, Plain::Painted))
        };
        known.or_insert_with(new).2
    }
}

impl Bake {
    pub fn new(path: &Path, title: &str) -> Self {
        let (actors, cast, meshes) = Default::default();
        Self { path: path.to_owned(), title: title.to_owned(), actors, cast, meshes, times: None, keys: 0 }
    }

    /// Frames come in order, and the animation starts at the first.
    pub fn add(&mut self, frame: &Frame) -> Result<(), Error> {
        let [start, before] = self.times.unwrap_or([frame.time; 2]);
        let [before, now] = [before, frame.time].map(|time| (time - start) as f32);
        self.times = Some([start, frame.time]);
        for body in frame.bodies.iter() {
            let is_being_cut = frame.cuts.binary_search_by_key(&body.id, |cut| cut.0).is_ok();
            let index = self.cast.get(&body.info.name).copied().unwrap_or_else(|| {
                self.cast.insert(body.info.name.clone(), self.actors.len());
                self.actors.push(Actor::new(&body.info));
                self.actors.len() - 1
            });
            self.keys += usize::from(self.actors[index].follow(body, [before, now], is_being_cut, &mut self.meshes));
        }
        let gone = self.actors.iter_mut().filter(|actor| actor.last_seen < now && actor.is_shown());
        gone.for_each(|actor| actor.shapes.push((before.midpoint(now), None)));
        if self.meshes.glb.size() + KEY_BYTES * self.keys > MOST_BYTES {
            let fault = format!("by step {} it passes the 4 GiB that a GLB file can hold", frame.step);
            return Err(Error::new(format!("cannot write {}: {fault}", self.path.display())));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Error> {
        for mut actor in self.actors {
            // A cut that is still open at the end is as deep there as in the report.
            if actor.is_shown() && !Arc::ptr_eq(&actor.latest.solid, &actor.shaped.solid) {
                let before = actor.positions.times.iter().rev().nth(1).copied().unwrap_or_default();
                let since =
                    actor.shapes[actor.shapes.len() - 1].0.max(before).max(actor.last_seen - 0.5 / SHAPES_PER_SECOND);
                actor.shapes.push((since.midpoint(actor.last_seen), Some(self.meshes.of(&actor.latest))));
            }
            actor.write(&mut self.meshes.glb);
        }
        files::write(&self.path, |out| self.meshes.glb.write(&self.title, out))
    }
}

impl Actor {
    fn new(info: &Arc<BodyInfo>) -> Self {
        let (positions, rotations, shapes) = Default::default();
        Self { latest: info.clone(), shaped: info.clone(), last_seen: 0.0, positions, rotations, shapes }
    }

    fn is_shown(&self) -> bool {
        self.shapes.last().is_some_and(|(_, mesh)| mesh.is_some())
    }

    /// A change comes half-way between two steps, so that no rounding of a frame's time can miss it. Gives whether it
    /// has more keys.
    fn follow(&mut self, body: &BodyFrame, [before, now]: [f32; 2], is_being_cut: bool, meshes: &mut Meshes) -> bool {
        let (origin, change) =
            (|info: &BodyInfo| info.lineage.as_ref().map(|lineage| lineage.origin), before.midpoint(now));
        let jumps = !self.is_shown()
            || origin(&body.info) != origin(&self.latest)
            || !Arc::ptr_eq(&body.info.uncut, &self.latest.uncut);
        if jumps && let Some((&position, &rotation)) = self.positions.values.last().zip(self.rotations.values.last()) {
            self.add_pose(change - 0.01 * (now - before), Pose::new(position, rotation));
            self.add_pose(change + 0.01 * (now - before), body.pose);
        }
        let wait =
            (body.info.solid.surface.triangles.len() as f32 / TRIANGLES_PER_SECOND).max(SHAPES_PER_SECOND.recip());
        let is_due = !is_being_cut || self.shapes.last().is_some_and(|(since, _)| now - since >= wait);
        if jumps || is_due && !Arc::ptr_eq(&body.info.solid, &self.shaped.solid) {
            self.shapes.push((change, Some(meshes.of(&body.info))));
            self.shaped = body.info.clone();
        }
        (self.latest, self.last_seen) = (body.info.clone(), now);
        self.add_pose(now, body.pose)
    }

    fn add_pose(&mut self, time: f32, pose: Pose) -> bool {
        self.positions.add(time, pose.position) | self.rotations.add(time, pose.rotation)
    }

    fn write(&self, glb: &mut Glb) {
        let (name, pose) = (&self.latest.name, Pose::new(self.positions.values[0], self.rotations.values[0]));
        let shown = self.shapes.iter().enumerate().filter_map(|(index, (_, mesh))| Some((index, (*mesh)?)));
        let shown: Vec<(usize, usize)> = shown.collect();
        let node = glb.add_node(name, None, pose, (shown.len() == 1).then_some(shown[0].1));
        if self.positions.moves() {
            glb.animate(node, &self.positions.times, Track::Positions(&self.positions.values));
        }
        if self.rotations.moves() {
            glb.animate(node, &self.rotations.times, Track::Rotations(&self.rotations.values));
        }
        for (number, &(index, mesh)) in (1..).zip(&shown) {
            let own = if shown.len() == 1 {
                node
            } else {
                glb.add_node(&format!("{name}:{number}"), Some(node), Pose::IDENTITY, Some(mesh))
            };
            let mut keys = Keys::default();
            keys.add(0.0, false);
            keys.add(self.shapes[index].0, true);
            self.shapes.get(index + 1).into_iter().for_each(|&(until, _)| _ = keys.add(until, false));
            if keys.values != [true] {
                glb.animate(own, &keys.times, Track::Shown(&keys.values));
            }
        }
    }
}
