//! Carries out breaks: cuts the bodies, puts their pieces in the world, and throws the shards.

use std::time::Instant;

use glam::Vec3;
use kerf_cut::{Blow, Dust, Pattern, fracture};
use kerf_geometry::Pose;
use kerf_rigid::{BodyDefinition, BodyId, Shot};
use rayon::prelude::*;

use crate::debris::{Cause, FractureRecord};
use crate::frame::BodyInfo;
use crate::phases::milliseconds_since;
use crate::pieces::{Piece, grain_of, make_ready, velocity_at};
use crate::state::State;
use crate::tuning::PUSH_CORE;

/// One body to break. The point and direction are in its own frame.
#[derive(Clone, Copy, Debug)]
pub struct Break {
    pub body: BodyId,
    pub cause: Cause,
    pub point: Vec3,
    pub direction: Vec3,
    pub pieces: usize,
    pub radius: f32,
    pub push: Push,
}

/// What the loose shards get besides their parent's motion, in world space. The nearest to the blow get most.
#[derive(Clone, Copy, Debug)]
pub enum Push {
    /// Up to this velocity.
    Along(Vec3),
    /// This much impulse between them.
    Outward { from: Vec3, impulse: f32 },
    /// What a bullet has lost. It passes through them.
    Shot(Shot),
}

/// A body's pieces, ready to collide.
struct Pieces {
    pieces: Vec<Piece>,
    dust: Vec<Dust>,
    milliseconds: f64,
}

impl State {
    /// Breaks different bodies, side by side. Adds the new shards to `shards`.
    pub fn shatter(&mut self, breaks: &[Break], shards: &mut Vec<BodyId>) -> Vec<FractureRecord> {
        let seeds: Vec<u64> = breaks.iter().map(|_| self.random.next_u64()).collect();
        let cut = |(planned, seed): (&Break, u64)| {
            cut_up(self.infos[planned.body.index()].as_ref()?, &self.rigid.body(planned.body)?.pose, planned, seed)
        };
        let results: Vec<Option<Pieces>> = breaks.par_iter().zip(seeds).with_max_len(1).map(cut).collect();
        let replaced = breaks.iter().zip(results).filter_map(|(planned, pieces)| self.scatter(planned, pieces, shards));
        replaced.collect()
    }

    fn scatter(&mut self, planned: &Break, pieces: Option<Pieces>, shards: &mut Vec<BodyId>) -> Option<FractureRecord> {
        let start = Instant::now();
        let (parent, state) = (self.infos[planned.body.index()].clone()?, self.rigid.body(planned.body)?);
        let Some(Pieces { pieces, dust, milliseconds }) = pieces else {
            if planned.cause == Cause::Event {
                self.warn(format!(
                    "`{}` was not broken: too little of it is within the fracture's radius",
                    parent.name
                ));
            }
            return None;
        };
        let ids =
            self.replace(planned.body, &pieces, true, |infos, bodies| push(planned, &state.pose, infos, bodies))?;
        if let Some(fluid) = &mut self.fluid {
            let radius = planned.radius.min(libm::cbrtf(parent.solid.mass.volume));
            fluid.raise_dust(state.pose.transform_point(planned.point), radius);
        }
        let earlier_shards = shards.len();
        shards.extend(ids.iter().filter(|id| self.infos[id.index()].as_ref().is_some_and(|info| info.is_shard())));
        if let Push::Shot(shot) = planned.push {
            self.rigid.let_through(shot.bullet, if shot.is_through { &ids } else { &shards[earlier_shards..] });
        }
        for Dust { volume, position } in &dust {
            let (position, mass) = (state.pose.transform_point(*position), parent.material.density * *volume as f32);
            self.debris.add_dust(*volume, position, mass * velocity_at(&state, position));
        }
        self.debris.fractures += 1;
        Some(FractureRecord {
            time: self.time_at(self.step),
            body: parent.name.clone(),
            cause: planned.cause,
            pieces: ids.len(),
            triangles: parent.solid.surface.triangles.len(),
            milliseconds: milliseconds + milliseconds_since(start),
        })
    }
}

fn cut_up(info: &BodyInfo, pose: &Pose, planned: &Break, seed: u64) -> Option<Pieces> {
    let start = Instant::now();
    let pattern = match (grain_of(info), info.material.pattern) {
        (Some(grain), _) => Pattern::Splinters { grain },
        (None, kerf_scene::Pattern::Radial) => Pattern::Radial,
        (None, _) => Pattern::Cells,
    };
    let Break { point, direction, pieces, radius, .. } = *planned;
    let blow = Blow { point, direction, pieces, radius, pattern, seed };
    let fragments = fracture(&info.solid, &blow).filter(|_| pieces >= 2)?;
    let pieces = make_ready(fragments.pieces, info, pose);
    Some(Pieces { pieces, dust: fragments.dust, milliseconds: milliseconds_since(start) })
}

fn push(planned: &Break, parent: &Pose, infos: &[BodyInfo], definitions: &mut [BodyDefinition]) {
    let point = parent.transform_point(planned.point);
    let loose = infos.iter().zip(definitions).filter(|(info, _)| info.is_shard() && !info.anchored);
    let mut loose: Vec<_> =
        loose.map(|(info, body)| (info.mass, body.pose.transform_point(info.solid.mass.center), body)).collect();
    let core = PUSH_CORE * loose.iter().map(|(_, center, _)| center.distance(point)).fold(f32::MIN_POSITIVE, f32::max);
    let share = |center: Vec3| core / (core + center.distance(point));
    let total: f32 = loose.iter().map(|&(mass, center, _)| mass * share(center)).sum();
    for (_, center, body) in &mut loose {
        body.velocity += share(*center)
            * match planned.push {
                Push::Along(velocity) => velocity,
                Push::Outward { from, impulse } => (*center - from).normalize_or(Vec3::Y) * (impulse / total),
                Push::Shot(shot) => shot.impulse / total,
            };
    }
}
