//! Runs the scene's saws, and the knife, through whatever is in their way.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use kerf_cloth::Stroke;
use kerf_cut::{Edge, OpenCut, Piece, Sweep, Workpiece, saw};
use kerf_geometry::{Aabb, Pose, Solid};
use kerf_rigid::BodyId;
use kerf_scene::Saw;
use rayon::prelude::*;

use crate::frame::BodyInfo;
use crate::pieces::{grain_of, make_ready};
use crate::sawdust::{Chips, Spray, forget_settled};
use crate::state::State;

/// The saws, and the bodies that they are in.
#[derive(Clone)]
pub struct Sawing {
    saws: Arc<[Saw]>,
    workpieces: BTreeMap<BodyId, Workpiece>,
    /// What this step's commands have asked for.
    pub slices: Vec<Sweep>,
    /// Each body that a held blade is in, with what the blade takes out of it in this step, in the body's frame.
    pub strokes: Vec<(BodyId, Option<Sweep>)>,
    pub tally: SawTally,
    pub sprays: Vec<Arc<Spray>>,
}

/// What the saws have done.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SawTally {
    /// Bodies that lost material in the last step, or that have a blade resting in their slot.
    pub bodies: usize,
    /// The triangles that their slots have cut or removed.
    pub touched: usize,
    /// All the triangles of those bodies.
    pub triangles: usize,
    /// What they lost in that step, in m³/s.
    pub rate: f64,
    /// What has been sawn away so far, in m³. It is part of the dust.
    pub sawdust: f64,
    /// How many times a body has come apart.
    pub partings: u64,
}

impl SawTally {
    fn count(&mut self, solid: &Solid, touched: usize) {
        (self.bodies, self.touched) = (self.bodies + 1, self.touched + touched);
        self.triangles += solid.surface.triangles.len();
    }
}

/// A straight move of a blade in the world, between two fractions of the step.
struct Pass {
    fractions: [f32; 2],
    edges: [Edge; 2],
    kerf: f32,
}

/// What is left of a body, in its frame.
struct Sawn {
    pieces: Vec<(Piece, Workpiece)>,
    has_failed: bool,
    chips: Vec<Chips>,
}

impl Sawing {
    pub fn new(saws: &[Saw]) -> Self {
        let (workpieces, slices, strokes, tally, sprays) = Default::default();
        Self { saws: saws.into(), workpieces, slices, strokes, tally, sprays }
    }

    pub fn open_cuts(&self) -> Vec<(BodyId, Arc<OpenCut>)> {
        self.workpieces.iter().filter_map(|(&body, workpiece)| Some((body, workpiece.open_cut()?.clone()))).collect()
    }
}

impl State {
    /// After the solve, so that both ends of each body's own move are known.
    pub fn run_saws(&mut self) {
        let tally = self.sawing.tally;
        self.sawing.tally = SawTally { sawdust: tally.sawdust, partings: tally.partings, ..SawTally::default() };
        let passes = self.take_passes();
        self.cut_cloth(passes.iter().map(Pass::stroke));
        let mut workpieces = std::mem::take(&mut self.sawing.workpieces);
        let mut bodies: Vec<BodyId> = passes.iter().flat_map(|pass| self.rigid.bodies_near(bounds_of(pass))).collect();
        let strokes = std::mem::take(&mut self.sawing.strokes);
        bodies.extend(strokes.iter().map(|(body, _)| body));
        bodies.sort_unstable();
        bodies.dedup();

        let job = |body: BodyId| {
            let info = self.infos[body.index()].as_ref().filter(|info| info.can_be_cut())?;
            let known = workpieces.remove(&body).filter(|known| Arc::ptr_eq(known.solid(), &info.solid));
            Some((body, self.rigid.last_move(body)?, known.unwrap_or_else(|| Workpiece::new(info.solid.clone()))))
        };
        let jobs: Vec<_> = bodies.into_iter().filter_map(job).collect();
        let cut = |(body, poses, workpiece)| {
            let own = strokes.iter().filter(|(target, _)| *target == body).filter_map(|(_, sweep)| *sweep);
            (body, saw_body(workpiece, passes.iter().map(|pass| pass.seen_from(poses)).chain(own)))
        };
        let results: Vec<_> = jobs.into_par_iter().map(cut).collect();
        let partings = self.sawing.tally.partings;
        results.into_iter().for_each(|(body, sawn)| _ = self.take_over(body, sawn));
        if self.sawing.tally.partings > partings {
            self.limit_debris();
        }
        let end = self.time_at(self.step + 1);
        forget_settled(&mut self.sawing.sprays, end);
    }

    fn take_passes(&mut self) -> Vec<Pass> {
        let (start, end) = (self.time_at(self.step), self.time_at(self.step + 1));
        let of_saw = |saw: &Saw| {
            let kerf = saw.kerf;
            let pass = move |[from, to]: [(f64, Edge); 2]| Pass {
                fractions: [from.0, to.0].map(|time| ((time - start) / (end - start)) as f32),
                edges: [from.1, to.1],
                kerf,
            };
            saw.moves(start, end).map(pass).collect::<Vec<_>>()
        };
        let at_once = |Sweep { from, to, kerf }| Pass { fractions: [1.0; 2], edges: [from, to], kerf };
        self.sawing.saws.iter().flat_map(of_saw).chain(self.sawing.slices.drain(..).map(at_once)).collect()
    }

    fn take_over(&mut self, body: BodyId, Sawn { mut pieces, has_failed, chips }: Sawn) -> Option<()> {
        let (info, state) = (self.infos[body.index()].clone()?, self.rigid.body(body)?);
        if has_failed {
            self.warn(format!("a saw could not cut `{}` cleanly, so it kept its last shape for that step", info.name));
        }
        let has_parted = !matches!(&pieces[..], [(only, _)] if only.origin == Vec3::ZERO);
        if !has_parted && Arc::ptr_eq(pieces[0].1.solid(), &info.solid) {
            let workpiece = pieces.remove(0).1;
            if workpiece.open_cut().is_some() {
                self.sawing.tally.count(&info.solid, workpiece.touched);
            }
            self.sawing.workpieces.insert(body, workpiece);
            return Some(());
        }
        let left: f64 = pieces.iter().map(|(piece, _)| f64::from(piece.solid.mass.volume)).sum();
        let touched: usize = pieces.iter().map(|(_, workpiece)| workpiece.touched).max().unwrap_or(0);
        let (pieces, workpieces): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        let ids = if has_parted {
            self.replace(body, &make_ready(pieces, &info, &state.pose), false, |_, _| ())?
        } else {
            let (solid, grain) = (pieces[0].solid.clone(), grain_of(&info));
            self.rigid.reshape_body(body, &info.solid, &solid);
            self.set_info(
                body,
                BodyInfo { mass: solid.mass_at(info.material.density), solid, grain, ..BodyInfo::clone(&info) },
            );
            vec![body]
        };
        self.sawing.workpieces.extend(ids.into_iter().zip(workpieces));

        let times = [self.step, self.step + 1].map(|step| self.time_at(step));
        let thrown = |chips: Chips| Arc::new(chips.thrown(times, &state.pose, state.velocity, info.material.color));
        self.sawing.sprays.extend(chips.into_iter().map(thrown));

        let (removed, tally) = (f64::from(info.solid.mass.volume) - left, &mut self.sawing.tally);
        tally.count(&info.solid, touched);
        (tally.rate, tally.sawdust) = (tally.rate + removed * self.step_hz, tally.sawdust + removed);
        tally.partings += u64::from(has_parted);
        let momentum = state.velocity * (info.material.density * removed as f32);
        self.debris.add_dust(removed, state.center_of_mass, momentum);
        Some(())
    }
}

fn bounds_of(pass: &Pass) -> Aabb {
    Aabb::from_points(pass.edges.as_flattened().iter().map(|point| point.as_vec3())).expanded(pass.kerf)
}

impl Pass {
    fn stroke(&self) -> Stroke {
        Stroke { edges: self.edges.map(|edge| edge.map(|end| end.as_vec3())), fractions: self.fractions }
    }

    /// In the frame of a body that has these poses at either end of the step.
    fn seen_from(&self, [start, end]: [Pose; 2]) -> Sweep {
        let [from, to] = [0, 1].map(|side| {
            let pose = match self.fractions[side] {
                ..=0.0 => start,
                1.0.. => end,
                fraction => start.interpolate(end, fraction),
            };
            let (inverse, position) = (pose.rotation.as_dquat().normalize().inverse(), pose.position.as_dvec3());
            self.edges[side].map(|point| inverse * (point - position))
        });
        Sweep { from, to, kerf: self.kerf }
    }
}

fn saw_body(workpiece: Workpiece, sweeps: impl Iterator<Item = Sweep>) -> Sawn {
    let volume_of =
        |pieces: &[(Piece, Workpiece)]| pieces.iter().map(|(piece, _)| f64::from(piece.solid.mass.volume)).sum::<f64>();
    let (mut pieces, mut has_failed, mut chips) = (workpiece.into_pieces(), false, Vec::new());
    for sweep in sweeps {
        let before = volume_of(&pieces);
        let (left, failed) = saw(pieces, sweep);
        (pieces, has_failed) = (left, has_failed || failed);
        let front = |(piece, workpiece): &mut (Piece, Workpiece)| {
            let origin = piece.origin;
            workpiece.take_front().into_iter().map(move |ends| ends.map(|end| origin + end))
        };
        let (stretches, volume) = (pieces.iter_mut().flat_map(front).collect::<Vec<_>>(), before - volume_of(&pieces));
        if sweep.kerf > 0.0 && volume > 0.0 && !stretches.is_empty() {
            chips.push(Chips { sweep, stretches, volume });
        }
    }
    Sawn { pieces, has_failed, chips }
}
