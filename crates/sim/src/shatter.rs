//! Replaces bodies by their pieces, which are ordinary bodies: they take over the motion, anchors, joints and name.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3;
use kerf_cut::{Blow, Dust, Pattern, fracture};
use kerf_geometry::{Aabb, Pose, Solid};
use kerf_rigid::{BodyDefinition, BodyId, BodyState, Shape, Shot};
use kerf_scene::MAX_BODIES;
use rayon::prelude::*;

use crate::debris::{Cause, FractureRecord};
use crate::frame::{BodyInfo, Lineage};
use crate::phases::milliseconds_since;
use crate::state::{State, definition_of};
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

struct Piece {
    solid: Arc<Solid>,
    shape: Arc<Shape>,
    /// In the parent's frame.
    origin: Vec3,
    is_shard: bool,
    anchored: bool,
}

impl State {
    /// Breaks different bodies, side by side. Adds the new shards to `shards`.
    pub fn shatter(&mut self, breaks: &[Break], shards: &mut Vec<BodyId>) -> Vec<FractureRecord> {
        let seeds: Vec<u64> = breaks.iter().map(|_| self.random.next_u64()).collect();
        let cut = |(planned, seed): (&Break, u64)| {
            cut_up(self.infos[planned.body.index()].as_ref()?, &self.rigid.body(planned.body)?.pose, planned, seed)
        };
        let results: Vec<Option<Pieces>> = breaks.par_iter().zip(seeds).with_max_len(1).map(cut).collect();
        let replaced = breaks.iter().zip(results).filter_map(|(planned, pieces)| self.replace(planned, pieces, shards));
        replaced.collect()
    }

    fn replace(&mut self, planned: &Break, pieces: Option<Pieces>, shards: &mut Vec<BodyId>) -> Option<FractureRecord> {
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
        if self.rigid.body_count() + pieces.len() > MAX_BODIES {
            self.warn(format!("`{}` was not broken: the world is at its limit of {MAX_BODIES} bodies", parent.name));
            return None;
        }

        let infos = self.infos_of(&parent, &pieces);
        let mut definitions: Vec<BodyDefinition> =
            pieces.iter().zip(&infos).map(|(piece, info)| inherit_motion(piece, info, &state)).collect();
        push(planned, &state.pose, &infos, &mut definitions);
        let heir = |point: Vec3| {
            nearest_solid(pieces.iter().map(|piece| (&*piece.solid, point - piece.origin))).map_or(0, |(heir, _)| heir)
        };
        self.infos[planned.body.index()] = None;
        let ids = self.rigid.split_body(planned.body, definitions, heir);
        let earlier_shards = shards.len();
        for (&id, info) in ids.iter().zip(infos) {
            shards.extend(info.is_shard().then_some(id));
            self.set_info(id, info);
        }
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

    /// The largest piece that the blow left whole keeps the parent's name.
    fn infos_of(&mut self, parent: &BodyInfo, pieces: &[Piece]) -> Vec<BodyInfo> {
        let left_whole = (0..pieces.len()).filter(|&index| !pieces[index].is_shard);
        let namesake = left_whole.max_by_key(|&index| pieces[index].solid.mass.volume.to_bits());
        let whole_name =
            parent.lineage.as_ref().map_or_else(|| parent.name.as_str().into(), |line| line.whole_name.clone());
        let (wanted, grain) = (format!("{whole_name}-piece"), grain_of(parent));
        let info = |(index, piece): (usize, &Piece)| {
            let is_namesake = namesake == Some(index);
            BodyInfo {
                name: if is_namesake { parent.name.clone() } else { self.claim_name(&wanted) },
                solid: piece.solid.clone(),
                mass: parent.material.density * piece.solid.mass.volume,
                anchored: piece.anchored,
                grain,
                lineage: Some(Lineage {
                    whole_name: Arc::clone(&whole_name),
                    whole_volume: parent.whole_volume(),
                    is_shard: piece.is_shard || parent.is_shard(),
                }),
                ..parent.clone()
            }
        };
        pieces.iter().enumerate().map(info).collect()
    }
}

/// Only a body that splinters has one.
fn grain_of(info: &BodyInfo) -> Option<Vec3> {
    let longest_side = || Vec3::AXES[info.solid.surface.bounds().size().max_position()];
    info.grain.or_else(|| (info.material.pattern == kerf_scene::Pattern::Splinters).then(longest_side))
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
    let ready = |kerf_cut::Piece { solid, origin, is_shard }| {
        let pose = *pose * Pose::from_position(origin);
        let anchored = info.anchored && info.anchors.iter().any(|region| solid.reaches_into(&pose, region));
        Piece { shape: Arc::new(Shape::new(&solid)), solid: Arc::new(solid), origin, is_shard, anchored }
    };
    let pieces = fragments.pieces.into_par_iter().map(ready).collect();
    Some(Pieces { pieces, dust: fragments.dust, milliseconds: milliseconds_since(start) })
}

fn velocity_at(body: &BodyState, point: Vec3) -> Vec3 {
    body.velocity + body.angular_velocity.cross(point - body.center_of_mass)
}

fn inherit_motion(piece: &Piece, info: &BodyInfo, parent: &BodyState) -> BodyDefinition {
    let pose = parent.pose * Pose::from_position(piece.origin);
    let velocity = velocity_at(parent, pose.transform_point(piece.solid.mass.center));
    definition_of(info, piece.shape.clone(), pose, [velocity, parent.angular_velocity])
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

/// Of some solids, each with a point in its own frame: the one that is nearest to its point, and where.
pub fn nearest_solid<'a>(placed: impl Iterator<Item = (&'a Solid, Vec3)>) -> Option<(usize, Vec3)> {
    let to_box = |bounds: Aabb, point: Vec3| point.clamp(bounds.min, bounds.max).distance(point);
    let bounded =
        placed.enumerate().map(|(index, (solid, point))| (to_box(solid.surface.bounds(), point), index, solid, point));
    let mut bounded: Vec<_> = bounded.collect();
    bounded.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut least, mut nearest) = (f32::INFINITY, None);
    for (bound, index, solid, point) in bounded {
        if bound >= least {
            break;
        }
        let found = solid.nearest_point(point);
        if found.distance(point) < least {
            (least, nearest) = (found.distance(point), Some((index, found)));
        }
    }
    nearest
}
